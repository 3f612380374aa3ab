//! Compares two programs, so that one inserted operation is one difference.

use serde::Serialize;
use smallvec::SmallVec;
use ttflat_flat::read::Table;
use ttflat_flat::schema::changes::canonical_member;
use ttflat_support::{Result, cancel};
use xxhash_rust::xxh3::xxh3_64;

use super::fields::{Comparer, FieldDifference, Segment, same_type};
use super::keys::{Hasher, Origin, ProgramKeys, Source};
use super::pairing::Pairing;
use super::text::{compare_attributes, compare_descriptors, neutral_text};
use crate::model::{
    Body, Dataflow, ModuleConstants, Operation, ParsedOperation, Use, is_callee_field,
};

/// A program or operation that was added, removed or changed, or a field outside any program.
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
    /// Its position in the second's.
    pub b: Option<usize>,
    /// Where in the source it came from.
    pub location: Option<&'a str>,
    /// What changed.
    pub fields: Vec<FieldDifference>,
}

/// Compares the programs of two files, pair by pair.
pub(super) struct Differ<'p> {
    /// For each old program, the position of the new one.
    partners: &'p [Option<usize>],
    /// Whether the operations were read from their MLIR text.
    by_text: bool,
    /// The values that the text of each file's operations leaves out.
    constants: [ModuleConstants<'p>; 2],
    /// How many pairs of constants had values that one of the modules does not show.
    pub uncompared_constants: usize,
    hashers: [Hasher; 2],
    comparer: Comparer,
}

/// An operation, and where the tensor of each of its uses comes from.
#[derive(Clone, Copy)]
struct Side<'s, 'a> {
    operation: &'s Operation<'a>,
    sources: &'s [Source],
}

impl<'s, 'a> Side<'s, 'a> {
    fn uses(self) -> impl DoubleEndedIterator<Item = (&'s Use<'a>, Source)> {
        self.operation.uses.iter().zip(self.sources.iter().copied())
    }
}

impl<'p> Differ<'p> {
    /// With `modules`, the MLIR of both files, operations are compared by their text.
    pub fn new(partners: &'p [Option<usize>], modules: Option<[&'p str; 2]>) -> Self {
        Self {
            partners,
            by_text: modules.is_some(),
            constants: modules.unwrap_or_default().map(ModuleConstants::new),
            uncompared_constants: 0,
            hashers: Default::default(),
            comparer: Comparer::for_programs(),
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
        // A pairing that was cancelled is incomplete.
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
            let became = &new.operations[partner];
            let a = Side { operation, sources: &keys[0].operations[index].sources };
            let b = Side { operation: became, sources: &keys[1].operations[partner].sources };
            self.operations(a, b, &pairing)?;
            if self.by_text {
                let names = [old.program.name, new.program.name];
                self.elided_values(names, [operation.step.mlir()?, became.step.mlir()?]);
            }
            let fields = self.comparer.take_found();
            if !fields.is_empty() {
                add("changed", Some(index), Some(partner), became, fields)?;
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
                let mut sources = [Source::default(); 2];
                if side == "outputs" {
                    sources = keys.each_ref().map(|keys| keys.outputs[index]);
                }
                self.comparer.inside_item(side, index, |comparer| {
                    compare_uses(comparer, (old, sources[0]), (new, sources[1]), pairing, by_text)
                })?;
            }
        }
        Ok(())
    }

    fn operations(&mut self, a: Side<'_, '_>, b: Side<'_, '_>, pairing: &Pairing) -> Result<()> {
        match (&a.operation.body, &b.operation.body) {
            (Body::Table(old), Body::Table(new)) if same_type(old, new) => {
                self.comparer.tables(old, new)?;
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
                let old = neutral_text(a.operation.step.mlir()?);
                let new = neutral_text(b.operation.step.mlir()?);
                self.comparer.report_if_changed("mlir".into(), Some(old), Some(new));
                Ok(())
            }
        }
    }

    /// Compares the values that the `texts` of two operations in these `programs` leave out.
    fn elided_values(&mut self, programs: [&str; 2], texts: [&str; 2]) {
        if !texts.into_iter().all(ModuleConstants::is_needed_for) {
            return;
        }
        match [0, 1].map(|side| self.constants[side].values_of(programs[side], texts[side])) {
            [Some(old), Some(new)] if old == new => {}
            [Some(old), Some(new)] => {
                let [old, new] = [old, new].map(|values| {
                    Some(format!(
                        "values with the digest {:016x}",
                        xxh3_64(values.concat().as_bytes())
                    ))
                });
                self.comparer.report_inside("value".into(), old, new);
            }
            _ => self.uncompared_constants += 1,
        }
    }

    /// A program's number may change, as long as it is still the same program.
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

    /// Compares all that two texts say, but for their tensors.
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
            // The values are equal, so the texts differ in a type or in the name of a config.
            let [old, new] = [old, new].map(|text| Some(text.dictionaries.join(", ")));
            self.comparer.report_inside("attributes".into(), old, new);
        }
        Ok(())
    }

    /// Compares the tensors of two tables, each with the next one in the field of the same name.
    fn uses_by_field(
        &mut self,
        table: &'static str,
        a: Side<'_, '_>,
        b: Side<'_, '_>,
        pairing: &Pairing,
    ) -> Result<()> {
        let name = |used: &Use<'_>| canonical_member(table, used.field);
        // Reversed, so that the usual partner is the last and costs nothing to remove.
        let mut unpaired: SmallVec<[_; 4]> = b.uses().rev().collect();
        for (old, source) in a.uses() {
            let is_partner = |new: &Use<'_>| new.field == old.field || name(new) == name(old);
            let Some(position) = unpaired.iter().rposition(|(new, _)| is_partner(new)) else {
                self.comparer.report_inside(old.field.into(), Some(source.describe()), None);
                continue;
            };
            let partner = unpaired.remove(position);
            self.comparer.inside(old.field.into(), |comparer| {
                compare_uses(comparer, (old, source), partner, pairing, false)
            })?;
        }
        for (new, source) in unpaired.into_iter().rev() {
            self.comparer.report_inside(new.field.into(), None, Some(source.describe()));
        }
        Ok(())
    }

    /// Compares the operands, or the results, of two texts.
    fn uses_by_position(
        &mut self,
        name: &'static str,
        is_result: bool,
        a: Side<'_, '_>,
        b: Side<'_, '_>,
        pairing: &Pairing,
    ) -> Result<()> {
        let mut old = a.uses().filter(|(used, _)| used.is_result == is_result);
        let mut new = b.uses().filter(|(used, _)| used.is_result == is_result);
        for index in 0.. {
            let describe = |(_, source): (&Use<'_>, Source)| source.describe();
            match (old.next(), new.next()) {
                (None, None) => break,
                (Some(old), Some(new)) => self.comparer.inside_item(name, index, |comparer| {
                    compare_uses(comparer, old, new, pairing, true)
                })?,
                (old, new) => self.comparer.inside(name.into(), |comparer| {
                    comparer.report_inside(
                        Segment::Item(index),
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

/// A tensor's descriptor is compared where it first appears, and after that only its origin.
fn compare_uses(
    comparer: &mut Comparer,
    (old, old_source): (&Use<'_>, Source),
    (new, new_source): (&Use<'_>, Source),
    pairing: &Pairing,
    by_text: bool,
) -> Result<()> {
    if old_source.origin != Origin::New || new_source.origin != Origin::New {
        if pairing.is_rewired(old_source, new_source) {
            comparer.report(Some(old_source.describe()), Some(new_source.describe()));
        }
        return Ok(());
    }
    match (&old.tensor.reference, &new.tensor.reference) {
        (Some(old), Some(new)) if !by_text => comparer.descriptors(old, new)?,
        _ => compare_descriptors(comparer, &old.tensor.desc, &new.tensor.desc),
    }
    Ok(())
}
