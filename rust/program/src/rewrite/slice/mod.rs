//! Cuts a run of operations out of a program, as a file that runs by itself.

mod boundary;
mod goldens;

use std::ops::Range;

use foldhash::HashMap;
use serde_json::json;
use ttflat_flat::Binary;
use ttflat_flat::read::Table;
use ttflat_flat::write::{Editor, Encoder, Fields, FieldsSet};
use ttflat_support::{Kind, Result, cancel, error};

use self::boundary::Boundary;
use super::copy::copy_with;
use crate::inspect::{Selector, select_programs};
use crate::model::{Dataflow, Use, dataflows, is_callee_field};

/// The number that the encoder knows the source by.
const SOURCE: u64 = 0;

/// A file with the operations from `start` up to `stop` of one program, by default the first
/// public one. A negative position counts from the end, and `None` is that end of the program.
///
/// The tensors that come from outside become its inputs. Those that are needed afterwards, or that
/// nothing reads, become its outputs. The programs that it calls come along.
pub fn slice(
    binary: &Binary,
    start: Option<i64>,
    stop: Option<i64>,
    program: Option<Selector<'_>>,
) -> Result<Binary> {
    binary.exact_root()?;
    if binary.kind() != Kind::Ttnn {
        return Err(error!(
            Value,
            "only a .ttnn file can be sliced, found a .{} file",
            binary.kind()
        ));
    }
    let flows = dataflows(binary)?;
    let flow = &flows[chosen_program(binary, program)?];
    let range = range_of(flow, start, stop)?;
    let boundary = Boundary::of(flow, &range)?;
    let programs = needed_programs(&flows, flow, &range)?;
    let numbers = programs.iter().enumerate().map(|(new, &old)| (old, new)).collect();
    let goldens = goldens::entries(flow, &range, &boundary)?;
    copy_with(
        binary,
        SOURCE,
        &Slicer { flows: &flows, range, boundary, programs, numbers, goldens },
    )
}

fn chosen_program(binary: &Binary, which: Option<Selector<'_>>) -> Result<usize> {
    let is_default = which.is_none();
    let found = select_programs(binary, which)?;
    let public = found.iter().find(|program| !matches!(program.table.int("private"), Ok(Some(1))));
    match &found[..] {
        [] => Err(error!(Value, "this file has no program")),
        [only] => Ok(only.index),
        [first, ..] if is_default => Ok(public.unwrap_or(first).index),
        several => Err(error!(Value, "expected one program, but {} have that name", several.len())),
    }
}

fn range_of(flow: &Dataflow<'_>, start: Option<i64>, stop: Option<i64>) -> Result<Range<usize>> {
    let count = flow.operations.len() as i64;
    let start = start.unwrap_or(0);
    let stop = stop.unwrap_or(count);
    let [first, end] = [start, stop].map(|at| if at < 0 { at.saturating_add(count) } else { at });
    if 0 <= first && first < end && end <= count {
        return Ok(first as usize..end as usize);
    }
    let name = flow.program.name;
    Err(error!(Value, "expected a run of the {count} operations of {name}, found {start}:{stop}"))
}

/// The numbers of the sliced program and then of those that it calls, directly or not.
fn needed_programs<'a>(
    flows: &[Dataflow<'a>],
    sliced: &Dataflow<'a>,
    range: &Range<usize>,
) -> Result<Vec<usize>> {
    let mut needed = vec![sliced.program.index];
    let mut is_needed = vec![false; flows.len()];
    let mut pending = vec![&sliced.operations[range.clone()]];
    while let Some(operations) = pending.pop() {
        for &callee in operations.iter().flat_map(|operation| &operation.callees) {
            if callee >= flows.len() || callee == sliced.program.index {
                return Err(error!(
                    Value,
                    "the slice calls program {callee}, which cannot come along"
                ));
            }
            if !std::mem::replace(&mut is_needed[callee], true) {
                needed.push(callee);
                pending.push(&flows[callee].operations);
            }
        }
    }
    needed[1..].sort_unstable();
    Ok(needed)
}

struct Slicer<'f, 'a> {
    flows: &'f [Dataflow<'a>],
    range: Range<usize>,
    boundary: Boundary<'a>,
    /// The source's numbers of the programs to keep, the sliced one first.
    programs: Vec<usize>,
    /// The new number of each of them.
    numbers: HashMap<usize, usize>,
    goldens: Vec<goldens::Entry<'a>>,
}

/// The new fields of the table under construction. One that its revision lacks is skipped.
struct NewFields<'e, 'w> {
    encoder: &'e mut Encoder<'w>,
    table: &'e mut Fields,
    given: FieldsSet,
}

impl NewFields<'_, '_> {
    fn value(&mut self, name: &str, value: serde_json::Value) -> Result<()> {
        let Some(field) = self.table.def().field(name) else { return Ok(()) };
        self.given.resize(self.table.def().fields().len(), false);
        self.given[field.index] = true;
        self.encoder.field(self.table, field, &&value)
    }

    fn positions(&mut self, name: &str, positions: &[u32]) -> Result<()> {
        self.value(name, serde_json::Value::Null)?;
        if let Some(field) = self.table.def().field(name) {
            let vector = self.encoder.writer.offset_vector(positions, field)?;
            self.table.put_offset(field, vector);
        }
        Ok(())
    }

    fn tables<'a>(
        &mut self,
        name: &str,
        tables: impl IntoIterator<Item = Table<'a>>,
    ) -> Result<()> {
        let mut positions = Vec::new();
        for table in tables {
            positions.push(self.encoder.copy(table.def(), &table, SOURCE)?);
        }
        self.positions(name, &positions)
    }
}

fn references<'u, 'a>(uses: &'u [Use<'a>]) -> impl Iterator<Item = Table<'a>> + 'u {
    uses.iter().filter_map(|used| used.tensor.reference)
}

impl Slicer<'_, '_> {
    fn golden_map(&self, fields: &mut NewFields<'_, '_>) -> Result<()> {
        let mut positions = Vec::new();
        for (key, entry) in &self.goldens {
            let mut table = Fields::new(entry.def());
            let mut copy =
                NewFields { encoder: fields.encoder, table: &mut table, given: FieldsSet::new() };
            copy.value("key", json!(key))?;
            // Earlier revisions have one tensor here, and later ones a tensor for each device.
            match (entry.child(&["value"])?, entry.def().field("value")) {
                (Some(tensor), Some(field)) => {
                    let position = copy.encoder.copy(tensor.def(), &tensor, SOURCE)?;
                    copy.table.put_offset(field, position);
                }
                _ => copy.tables("value", entry.tables("value")?)?,
            }
            positions.push(fields.encoder.writer.table(&mut table)?);
        }
        fields.positions("golden_map", &positions)
    }
}

impl Editor for Slicer<'_, '_> {
    fn apply(
        &self,
        encoder: &mut Encoder,
        copy: &mut Fields,
        table: &Table,
        _: u64,
    ) -> Result<FieldsSet> {
        cancel::tick()?;
        let sliced = &self.flows[self.programs[0]];
        let def = table.def();
        let mut fields = NewFields { encoder, table: copy, given: FieldsSet::new() };
        match def.short_name() {
            "TTNNBinary" => {
                let kept = self.programs.iter().map(|&index| self.flows[index].program.table);
                fields.tables("programs", kept)?;
            }
            "Program" if table.position() == sliced.program.table.position() => {
                let operations = &sliced.operations[self.range.clone()];
                fields.tables(
                    "operations",
                    operations.iter().map(|operation| operation.step.table),
                )?;
                fields.tables("inputs", references(&self.boundary.inputs))?;
                fields.tables("outputs", references(&self.boundary.outputs))?;
                fields.tables("semaphore_inputs", self.boundary.semaphores.iter().copied())?;
                fields.value("private", json!(false))?;
            }
            "Program" => fields.value("private", json!(true))?,
            // These texts describe the whole of the source.
            "MLIR" => fields.value("source", json!(""))?,
            "DebugInfo" => {
                fields.value("cpp", json!(""))?;
                fields.value("mlir_stages", json!([]))?;
            }
            "GoldenInfo" => self.golden_map(&mut fields)?,
            _ => {
                for field in def.fields().iter().filter(|field| is_callee_field(field.name)) {
                    let old = table.get(field)?.int().unwrap_or(0) as usize;
                    fields.value(field.name, json!(self.numbers.get(&old)))?;
                }
            }
        }
        Ok(fields.given)
    }
}
