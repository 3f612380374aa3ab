//! Extracts a range of a program's operations into a new file that can run by itself.

use std::ops::Range;

use foldhash::{HashMap, HashSet};
use serde_json::json;
use ttflat_catalog::{Binary, Kind};
use ttflat_flat::read::{Table, Value};
use ttflat_flat::write::{Editor, Encoder, Fields, FieldsSet};
use ttflat_support::{Result, cancel, error};

use super::copy::copy_with;
use crate::inspect::{Selector, select_programs};
use crate::model::{Dataflow, Operation, Role, Use, dataflows, is_callee_field};

/// The id by which the encoder refers to the source file.
const SOURCE: u64 = 0;

/// Returns a file with the operations `start..stop` of one program. `program` defaults to the first
/// public program. A negative position counts from the end. `None` means the start or the end of
/// the program.
///
/// Tensors that are defined outside the range become inputs. Results that are needed after the
/// range, or that nothing reads, become outputs. The programs that the range calls are copied too.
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
    let goldens = kept_goldens(flow, &range, &boundary)?;
    copy_with(
        binary,
        SOURCE,
        &Slicer { flows: &flows, range, boundary, programs, numbers, goldens },
    )
}

fn chosen_program(binary: &Binary, which: Option<Selector<'_>>) -> Result<usize> {
    let is_default = which.is_none();
    let found = select_programs(binary, which)?;
    let public = found.iter().find(|program| !program.is_private().unwrap_or(false));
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
    Err(error!(
        Value,
        "expected a range of one or more of the {count} operations of {name}, found {start}:{stop}"
    ))
}

/// The numbers of the programs to keep: the sliced program first, and then the programs that the
/// range calls, directly or indirectly.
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
    /// The programs to keep, by their numbers in the source file. The sliced program is first.
    programs: Vec<usize>,
    /// Maps a kept program's number in the source file to its number in the new file.
    numbers: HashMap<usize, usize>,
    goldens: Vec<KeptGolden<'a>>,
}

/// Sets fields of the table that is being written. A field that the revision lacks is skipped.
struct FieldWriter<'e, 'w> {
    encoder: &'e mut Encoder<'w>,
    table: &'e mut Fields,
    given: FieldsSet,
}

impl FieldWriter<'_, '_> {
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
    fn golden_map(&self, fields: &mut FieldWriter<'_, '_>) -> Result<()> {
        let mut positions = Vec::new();
        for (key, entry) in &self.goldens {
            let mut table = Fields::new(entry.def());
            let mut copy =
                FieldWriter { encoder: fields.encoder, table: &mut table, given: FieldsSet::new() };
            copy.value("key", json!(key))?;
            // Earlier revisions store one tensor here, and later ones store a tensor for each
            // device.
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
        let mut fields = FieldWriter { encoder, table: copy, given: FieldsSet::new() };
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
            // The MLIR and C++ texts describe the whole source program, so they would be wrong for
            // the slice.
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

/// What a range of operations takes from the rest of its program, and what it gives back.
struct Boundary<'a> {
    /// The tensors that the range uses but does not define, in the order of their first use.
    inputs: Vec<Use<'a>>,
    /// The tensors that the range writes and does not free. Intermediate results are left out:
    /// those that are read inside the range, not needed after it, and not updated in place.
    outputs: Vec<Use<'a>>,
    /// The global semaphores that the range uses but does not create.
    semaphores: Vec<Table<'a>>,
}

fn ids_read_by(operations: &[Operation<'_>]) -> HashSet<u32> {
    let operands = operations.iter().flat_map(Operation::operands);
    operands.filter(|used| used.role != Role::Frees).map(|used| used.tensor.id).collect()
}

impl<'a> Boundary<'a> {
    fn of(flow: &Dataflow<'a>, range: &Range<usize>) -> Result<Self> {
        let inside = &flow.operations[range.clone()];
        let mut known = HashSet::default();
        let mut freed = HashSet::default();
        let mut inputs = Vec::new();
        let mut written = Vec::new();
        for operation in inside {
            for used in operation.operands().chain(operation.results()) {
                if known.insert(used.tensor.id) && !used.is_result {
                    inputs.push(used.clone());
                }
                if used.role == Role::Frees {
                    freed.insert(used.tensor.id);
                } else if used.is_result || used.role == Role::Updates {
                    written.push(used);
                }
            }
        }

        let read_inside = ids_read_by(inside);
        let mut needed = ids_read_by(&flow.operations[range.end..]);
        needed.extend(flow.outputs.iter().map(|used| used.tensor.id));
        let mut listed = HashSet::default();
        let mut outputs = Vec::new();
        for used in written {
            let id = used.tensor.id;
            let is_wanted = needed.contains(&id) || !read_inside.contains(&id) || !used.is_result;
            if is_wanted && !freed.contains(&id) && listed.insert(id) {
                outputs.push(used.clone());
            }
        }
        Ok(Self { inputs, outputs, semaphores: semaphore_inputs(inside)? })
    }
}

fn semaphore_inputs<'a>(operations: &[Operation<'a>]) -> Result<Vec<Table<'a>>> {
    let mut known = HashSet::default();
    let mut inputs = Vec::new();
    for body in operations.iter().filter_map(Operation::table) {
        cancel::tick()?;
        for field in body.def().fields() {
            let tables = match body.get(field)? {
                Value::Table(table) => vec![table],
                Value::Vector(vector) if vector.element().is_offset() => body.tables(field.name)?,
                _ => continue,
            };
            for table in tables {
                if table.def().short_name() == "GlobalSemaphoreRef"
                    && known.insert(table.int("global_id")?)
                    && field.name != "out"
                {
                    inputs.push(table);
                }
            }
        }
    }
    Ok(inputs)
}

/// A golden's key in the slice, and its `GoldenKV` table in the source.
type KeptGolden<'a> = (String, Table<'a>);

/// Lists the goldens that still apply to the slice, each with its key in the new file.
fn kept_goldens<'a>(
    flow: &Dataflow<'a>,
    range: &Range<usize>,
    boundary: &Boundary<'a>,
) -> Result<Vec<KeptGolden<'a>>> {
    let Some(info) = flow.program.table.child(&["debug_info", "golden_info"])? else {
        return Ok(Vec::new());
    };
    let mut by_key = HashMap::default();
    for entry in info.tables("golden_map")? {
        by_key.insert(entry.text("key")?.unwrap_or(""), entry);
    }

    // A golden is stored under a location. If several operations have that location, the golden
    // belongs to the last of them.
    let mut writers = HashMap::default();
    for operation in &flow.operations {
        if let Some(result) = operation.results().next() {
            writers.insert(operation.step.location()?, result.tensor.id);
        }
    }
    let mut by_tensor = HashMap::default();
    for (location, id) in writers {
        by_tensor.extend(by_key.get(location).map(|entry| (id, *entry)));
    }
    if !flow.program.is_private()? {
        for (side, tensors) in [("input", &flow.inputs), ("output", &flow.outputs)] {
            for (number, used) in tensors.iter().enumerate() {
                let entry = by_key.get(format!("{side}_{number}").as_str());
                by_tensor.extend(entry.map(|entry| (used.tensor.id, *entry)));
            }
        }
    }

    let mut entries = Vec::new();
    let mut kept = HashSet::default();
    for operation in &flow.operations[range.clone()] {
        let location = operation.step.location()?;
        if let Some(entry) = by_key.get(location).filter(|_| kept.insert(location)) {
            entries.push((location.to_owned(), *entry));
        }
    }
    // `ttrt run` needs a golden for every input. The output goldens are valid only for those input
    // values. So if any input lacks a golden, no `input_N` or `output_N` key is written.
    let golden_of = |used: &Use<'a>| by_tensor.get(&used.tensor.id).copied();
    if boundary.inputs.iter().all(|used| golden_of(used).is_some()) {
        for (side, tensors) in [("input", &boundary.inputs), ("output", &boundary.outputs)] {
            let goldens = tensors.iter().map_while(golden_of).enumerate();
            entries.extend(goldens.map(|(number, entry)| (format!("{side}_{number}"), entry)));
        }
    }
    Ok(entries)
}
