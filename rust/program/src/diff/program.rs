//! Compares two programs after aligning their operations, so that an inserted operation is one
//! difference.

use serde::Serialize;
use smallvec::SmallVec;
use ttflat_catalog::changes::canonical_member;
use ttflat_flat::read::Table;
use ttflat_support::{Result, cancel};
use xxhash_rust::xxh3::xxh3_64;

use super::fields::{
    FieldComparer, FieldDifference, PathSegment, compare_attributes, compare_descriptors,
    normalized_text, same_type,
};
use super::pairing::{OperationHasher, Origin, Pairing, ProgramKeys, Provenance};
use super::values::compare_values;
use crate::model::mlir::{Dense, Elements, Module, resource_names};
use crate::model::{Body, Dataflow, Operation, ParsedOperation, Use, is_callee_field};
use crate::payloads::{Payload, values_field};

/// One difference between two files. It is either a program or operation that was added, removed or
/// changed, or a changed field outside any program.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Difference<'a> {
    /// `added`, `removed` or `changed`.
    pub kind: &'static str,
    /// The name of the program.
    pub program: Option<&'a str>,
    /// The name of the operation, or the path of a field outside any program.
    pub name: Option<String>,
    /// The operation's position in the first file's program.
    pub a: Option<usize>,
    /// The operation's position in the second file's program.
    pub b: Option<usize>,
    /// The operation's source location.
    pub location: Option<&'a str>,
    /// The fields that differ.
    pub fields: Vec<FieldDifference>,
}

/// Compares the programs of two files, pair by pair.
pub(super) struct ProgramComparer<'p> {
    /// For each program of the old file, the position of the matching program in the new file.
    partners: &'p [Option<usize>],
    /// Whether the operations were read from their MLIR text.
    by_text: bool,
    /// The MLIR module of each file. An operation's own MLIR text leaves out large values.
    modules: [Module<'p>; 2],
    /// The number of pairs of constants that were not compared, because one of the modules leaves
    /// out their values.
    pub uncompared_constants: usize,
    hashers: [OperationHasher; 2],
    comparer: FieldComparer,
}

/// An operation, with the provenance of each tensor that it uses.
#[derive(Clone, Copy)]
struct TracedOperation<'s, 'a> {
    operation: &'s Operation<'a>,
    sources: &'s [Provenance],
}

/// One use of a tensor, and where that tensor comes from.
#[derive(Clone, Copy)]
struct TracedUse<'s, 'a> {
    used: &'s Use<'a>,
    source: Provenance,
}

impl<'s, 'a> TracedOperation<'s, 'a> {
    fn uses(self) -> impl DoubleEndedIterator<Item = TracedUse<'s, 'a>> {
        let uses = self.operation.uses.iter().zip(self.sources);
        uses.map(|(used, &source)| TracedUse { used, source })
    }
}

impl<'p> ProgramComparer<'p> {
    /// If `modules` gives the MLIR modules of both files, operations are compared by their text and
    /// not by their tables.
    pub fn new(partners: &'p [Option<usize>], modules: Option<[&'p str; 2]>) -> Self {
        Self {
            partners,
            by_text: modules.is_some(),
            modules: modules.unwrap_or_default().map(Module::new),
            uncompared_constants: 0,
            hashers: Default::default(),
            comparer: FieldComparer::for_programs(),
        }
    }

    /// Adds the differences between two programs to `found`, in order.
    pub fn programs<'a>(
        &mut self,
        old: &Dataflow<'a>,
        new: &Dataflow<'a>,
        found: &mut Vec<Difference<'a>>,
    ) -> Result<()> {
        let keys = [self.hashers[0].program(old)?, self.hashers[1].program(new)?];
        let pairing = Pairing::of(&keys);
        // Cancelling leaves the pairing incomplete, so it must not be used.
        cancel::check()?;
        let program = Some(new.program.name);
        self.signatures(old, new, &keys, &pairing)?;
        let fields = self.comparer.take_found();
        if !fields.is_empty() {
            found.push(Difference { kind: "changed", program, fields, ..Default::default() });
        }

        let mut add = |kind, a, b, operation: &Operation<'a>, fields| -> Result<()> {
            let name = operation.name.map(str::to_owned);
            let location = Some(operation.step.location()?).filter(|text| !text.is_empty());
            found.push(Difference { kind, program, name, a, b, location, fields });
            Ok(())
        };
        let mut next = 0;
        for (index, operation) in old.operations.iter().enumerate() {
            cancel::tick()?;
            let Some(partner) = pairing.partner(index) else {
                add("removed", Some(index), None, operation, Vec::new())?;
                continue;
            };
            for added in next..partner {
                add("added", None, Some(added), &new.operations[added], Vec::new())?;
            }
            next = partner + 1;
            let counterpart = &new.operations[partner];
            let a = TracedOperation { operation, sources: &keys[0].operations[index].sources };
            let b = TracedOperation {
                operation: counterpart,
                sources: &keys[1].operations[partner].sources,
            };
            self.operations(a, b, &pairing)?;
            if self.by_text {
                let names = [old.program.name, new.program.name];
                self.printed_values(names, [operation.step.mlir()?, counterpart.step.mlir()?])?;
            }
            let fields = self.comparer.take_found();
            if !fields.is_empty() {
                add("changed", Some(index), Some(partner), counterpart, fields)?;
            }
        }
        for added in next..new.operations.len() {
            add("added", None, Some(added), &new.operations[added], Vec::new())?;
        }
        Ok(())
    }

    fn signatures(
        &mut self,
        old: &Dataflow<'_>,
        new: &Dataflow<'_>,
        keys: &[ProgramKeys; 2],
        pairing: &Pairing,
    ) -> Result<()> {
        for field in ["name", "private", "mesh_shape", "dylibs"] {
            self.comparer.field(&old.program.table, &new.program.table, field)?;
        }
        let by_text = self.by_text;
        let sides = [("inputs", &old.inputs, &new.inputs), ("outputs", &old.outputs, &new.outputs)];
        for (side, old, new) in sides {
            if old.len() != new.len() {
                let [old, new] = [old, new].map(|all| Some(format!("{} tensors", all.len())));
                self.comparer.report_inside(side.into(), old, new);
                continue;
            }
            for (index, (old, new)) in old.iter().zip(new).enumerate() {
                let mut sources = [Provenance::default(); 2];
                if side == "outputs" {
                    sources = keys.each_ref().map(|keys| keys.outputs[index]);
                }
                let old = TracedUse { used: old, source: sources[0] };
                let new = TracedUse { used: new, source: sources[1] };
                self.comparer.inside_item(side, index, |comparer| {
                    compare_uses(comparer, old, new, pairing, by_text)
                })?;
            }
        }
        Ok(())
    }

    fn operations(
        &mut self,
        a: TracedOperation<'_, '_>,
        b: TracedOperation<'_, '_>,
        pairing: &Pairing,
    ) -> Result<()> {
        match (&a.operation.body, &b.operation.body) {
            (Body::Table(old), Body::Table(new)) if same_type(old, new) => {
                self.comparer.tables(old, new)?;
                self.stored_values(old, new)?;
                if !a.operation.callees.is_empty() {
                    self.callees(old, new)?;
                }
                self.uses_by_field(old.def().name, a, b, pairing)
            }
            (Body::Text(old), Body::Text(new)) => {
                self.texts(a.operation, b.operation, old, new)?;
                self.uses_by_position("operands", false, a, b, pairing)?;
                self.uses_by_position("results", true, a, b, pairing)
            }
            _ => {
                let old = normalized_text(a.operation.step.mlir()?);
                let new = normalized_text(b.operation.step.mlir()?);
                self.comparer.report_if_changed("mlir".into(), Some(old), Some(new));
                Ok(())
            }
        }
    }

    /// Describes the change by its values, if the bytes of two constants' tables differ.
    fn stored_values(&mut self, old: &Table<'_>, new: &Table<'_>) -> Result<()> {
        if self.comparer.found_count() == 0 || !self.comparer.has_reported(values_field(old)) {
            return Ok(());
        }
        if let (Some(a), Some(b)) = (Payload::of(old)?, Payload::of(new)?)
            && let (Ok(a), Ok(b)) = (a.array(), b.array())
            && let Some(difference) = compare_values(&a, &b)?
        {
            self.comparer.report_values(values_field(old), difference);
        }
        Ok(())
    }

    /// Compares the values of two constants by their MLIR `texts`, and by each file's MLIR module
    /// where a text leaves them out. `programs` names the program of each operation.
    fn printed_values(&mut self, programs: [&str; 2], texts: [&str; 2]) -> Result<()> {
        let is_elided = texts.iter().any(|text| resource_names(text).next().is_some());
        if !is_elided && !self.comparer.has_reported("value") {
            return Ok(());
        }
        let [Some(old), Some(new)] =
            [0, 1].map(|side| Dense::of(texts[side], &self.modules[side], programs[side]))
        else {
            self.uncompared_constants += usize::from(is_elided);
            return Ok(());
        };
        if old.literal == new.literal {
            return Ok(());
        }
        let elements = [old, new].map(|dense| dense.elements());
        // Two splats of any size are a few bytes of text, which says all that there is to say.
        if !elements.iter().flatten().all(Elements::is_splat)
            && let [Some(a), Some(b)] =
                elements.each_ref().map(|own| own.as_ref().and_then(Elements::array))
            && let Some(difference) = compare_values(&a, &b)?
        {
            self.comparer.report_values("value", difference);
        } else if !self.comparer.has_reported("value") {
            let [old, new] = [old, new].map(|dense| {
                Some(format!("values with the digest {:016x}", xxh3_64(dense.literal.as_bytes())))
            });
            self.comparer.report_inside("value".into(), old, new);
        }
        Ok(())
    }

    /// Checks that two operations call the same programs. A callee's number may change, as long as
    /// the two numbers refer to matching programs.
    fn callees(&mut self, a: &Table<'_>, b: &Table<'_>) -> Result<()> {
        for field in a.def().fields().iter().filter(|field| is_callee_field(field.name)) {
            let (Some(old), Some(new)) = (a.get(field)?.int(), b.int(field.name)?) else {
                continue;
            };
            let is_same = match self.partners.get(old as usize) {
                Some(partner) => *partner == Some(new as usize),
                None => old == new,
            };
            if !is_same {
                let [old, new] = [old, new].map(|index| Some(format!("program {index}")));
                self.comparer.report_inside(field.name.into(), old, new);
            }
        }
        Ok(())
    }

    /// Compares the callees and attributes in the MLIR text of two operations. Their tensors are
    /// compared separately.
    fn texts(
        &mut self,
        a: &Operation<'_>,
        b: &Operation<'_>,
        old: &ParsedOperation<'_>,
        new: &ParsedOperation<'_>,
    ) -> Result<()> {
        let [old_callee, new_callee] =
            [old, new].map(|text| Some(text.symbols.join(", ")).filter(|names| !names.is_empty()));
        self.comparer.report_if_changed("callee".into(), old_callee, new_callee);
        if old.dictionaries == new.dictionaries {
            return Ok(());
        }
        let before = self.comparer.found_count();
        compare_attributes(&mut self.comparer, &a.attributes()?, &b.attributes()?)?;
        if self.comparer.found_count() == before {
            // The texts differ although all attribute values are equal. The difference must be in a
            // type or in the name of a config, so the whole texts are reported.
            let [old, new] = [old, new].map(|text| Some(text.dictionaries.join(", ")));
            self.comparer.report_inside("attributes".into(), old, new);
        }
        Ok(())
    }

    /// Compares the tensors that two operations' tables use. Tensors are paired by the name of
    /// their field, and within a field by their order.
    fn uses_by_field(
        &mut self,
        table: &'static str,
        a: TracedOperation<'_, '_>,
        b: TracedOperation<'_, '_>,
        pairing: &Pairing,
    ) -> Result<()> {
        let name = |used: &Use<'_>| canonical_member(table, used.field);
        // The list is reversed, so that the partner is usually the last element, which is cheap to
        // remove.
        let mut unpaired: SmallVec<[_; 4]> = b.uses().rev().collect();
        for TracedUse { used: old, source } in a.uses() {
            let is_partner = |new: &Use<'_>| new.field == old.field || name(new) == name(old);
            let Some(position) = unpaired.iter().rposition(|new| is_partner(new.used)) else {
                self.comparer.report_inside(old.field.into(), Some(source.describe()), None);
                continue;
            };
            let partner = unpaired.remove(position);
            self.comparer.inside(old.field.into(), |comparer| {
                compare_uses(comparer, TracedUse { used: old, source }, partner, pairing, false)
            })?;
        }
        for TracedUse { used: new, source } in unpaired.into_iter().rev() {
            self.comparer.report_inside(new.field.into(), None, Some(source.describe()));
        }
        Ok(())
    }

    /// Compares the tensors of two operations that were read from MLIR text, pairing them by
    /// position. `is_result` selects the results or the operands.
    fn uses_by_position(
        &mut self,
        name: &'static str,
        is_result: bool,
        a: TracedOperation<'_, '_>,
        b: TracedOperation<'_, '_>,
        pairing: &Pairing,
    ) -> Result<()> {
        let mut old = a.uses().filter(|traced| traced.used.is_result == is_result);
        let mut new = b.uses().filter(|traced| traced.used.is_result == is_result);
        for index in 0.. {
            let describe = |traced: TracedUse<'_, '_>| traced.source.describe();
            match (old.next(), new.next()) {
                (None, None) => break,
                (Some(old), Some(new)) => self.comparer.inside_item(name, index, |comparer| {
                    compare_uses(comparer, old, new, pairing, true)
                })?,
                (old, new) => self.comparer.inside(name.into(), |comparer| {
                    comparer.report_inside(
                        PathSegment::Item(index),
                        old.map(describe),
                        new.map(describe),
                    );
                    Ok(())
                })?,
            }
        }
        Ok(())
    }
}

/// Compares two uses of a tensor. Descriptors are compared only where the tensor first appears, so
/// that a change is reported once. For later uses, only the origins are compared.
fn compare_uses(
    comparer: &mut FieldComparer,
    old: TracedUse<'_, '_>,
    new: TracedUse<'_, '_>,
    pairing: &Pairing,
    by_text: bool,
) -> Result<()> {
    if old.source.origin != Origin::New || new.source.origin != Origin::New {
        if pairing.is_rewired(old.source, new.source) {
            let [old, mut new] = [old, new].map(|traced| traced.source.describe());
            if old == new {
                new += ", but the first file has another operation there";
            }
            comparer.report(Some(old), Some(new));
        }
        return Ok(());
    }
    let (old, new) = (&old.used.tensor, &new.used.tensor);
    match (&old.reference, &new.reference) {
        (Some(old), Some(new)) if !by_text => comparer.descriptors(old, new)?,
        _ => compare_descriptors(comparer, &old.desc, &new.desc),
    }
    Ok(())
}
