//! Writes a slice as a new file that can run by itself.

use foldhash::{HashMap, HashSet};
use serde_json::json;
use ttflat_catalog::Binary;
use ttflat_flat::read::Table;
use ttflat_flat::write::{Editor, Encoder, Fields, FieldsSet};
use ttflat_support::{Error, Result, Severity, cancel, error};

use super::goldens::{KeptGolden, kept_goldens};
use super::piece::{Piece, SliceOptions};
use crate::model::memory::{CapacityProblem, capacity_problems};
use crate::model::{Dataflow, Use, called_programs, dataflows, is_callee_field};
use crate::rewrite::copy::copy_with;

/// The id by which the encoder refers to the source file.
const SOURCE: u64 = 0;

/// Returns a file with a range of the operations of one program.
///
/// The constants and semaphores that the range uses come along, and so do the programs that it
/// calls and its goldens. Other tensors from outside the range become inputs. Results that are
/// needed after the range, or that nothing reads, become outputs.
///
/// It is an error if the cut makes a program that the runtime would refuse. A fault that the source
/// has too is kept, since a slice is often meant to reproduce one.
pub fn slice(binary: &Binary, options: &SliceOptions<'_>) -> Result<Binary> {
    binary.exact_root().map_err(|error| error.explained(AS_MLIR))?;
    let flows = dataflows(binary)?;
    let piece = Piece::new(binary, &flows, options)?;
    if let Some(position) = piece.needs_semaphore {
        let cause =
            format!("operation {position} uses a semaphore that only a calling program creates");
        return Err(not_submittable(&cause));
    }
    ensure_whole_traces(&piece)?;
    let program = piece.flow.program.index;
    let programs: Vec<_> = [program].into_iter().chain(piece.callees.clone()).collect();
    let numbers = programs.iter().enumerate().map(|(new, &old)| (old, new)).collect();
    let goldens = kept_goldens(&piece, &flows)?;
    let sliced =
        copy_with(binary, SOURCE, &Slicer { flows: &flows, piece, programs, numbers, goldens })?;
    ensure_no_new_overflow(binary, &flows, program, &sliced)?;
    Ok(sliced)
}

const AS_MLIR: &str = "an outline can be sliced only as MLIR, with `-o PIECE.mlir` or slice_mlir";

fn not_submittable(cause: &str) -> Error {
    error!(
        Value,
        "this slice could not be submitted: {cause}; choose another range, or slice it as MLIR"
    )
}

/// Refuses a slice that overfills a memory in which its source, `flows[program]`, fits. That can
/// happen because the caller retains the new inputs.
fn ensure_no_new_overflow(
    binary: &Binary,
    flows: &[Dataflow<'_>],
    program: usize,
    sliced: &Binary,
) -> Result<()> {
    let is_error = |problem: &CapacityProblem| problem.severity == Severity::Error;
    for new in capacity_problems(sliced, &dataflows(sliced)?)?.into_iter().filter(is_error) {
        // The problem of a called program is reported for its caller.
        let is_called = called_programs(flows).contains(&program);
        let is_same = |old: &CapacityProblem| {
            is_error(old) && old.memory == new.memory && (is_called || old.program == program)
        };
        if !capacity_problems(binary, flows)?.iter().any(is_same) {
            return Err(not_submittable(&new.message));
        }
    }
    Ok(())
}

/// Refuses a piece that begins a trace and does not end it, or that uses a trace from outside.
fn ensure_whole_traces(piece: &Piece<'_, '_>) -> Result<()> {
    let mut begun = HashSet::default();
    let mut open = HashMap::default();
    for (&position, operation) in piece.positions.iter().zip(piece.operations()) {
        let ends =
            operation.table().is_some_and(|own| own.def().short_name() == "EndTraceCaptureOp");
        for used in operation.uses.iter().filter(|used| used.field == "trace_id") {
            let id = used.tensor.id;
            if used.is_result {
                begun.insert(id);
                open.insert(id, position);
            } else if !begun.contains(&id) {
                let cause = format!("operation {position} uses a trace that begins outside it");
                return Err(not_submittable(&cause));
            } else if ends {
                open.remove(&id);
            }
        }
    }
    match open.into_values().min() {
        Some(at) => {
            Err(not_submittable(&format!("operation {at} begins a trace that ends outside it")))
        }
        None => Ok(()),
    }
}

struct Slicer<'f, 'a> {
    flows: &'f [Dataflow<'a>],
    piece: Piece<'f, 'a>,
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

fn references<'u, 'a>(uses: &'u [&Use<'a>]) -> impl Iterator<Item = Table<'a>> + 'u {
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
        let sliced = self.piece.flow;
        let def = table.def();
        let mut fields = FieldWriter { encoder, table: copy, given: FieldsSet::new() };
        match def.short_name() {
            "TTNNBinary" => {
                let kept = self.programs.iter().map(|&index| self.flows[index].program.table);
                fields.tables("programs", kept)?;
            }
            "Program" if table.position() == sliced.program.table.position() => {
                let steps = self.piece.operations().map(|operation| operation.step.table);
                fields.tables("operations", steps)?;
                fields.tables("inputs", references(&self.piece.inputs))?;
                fields.tables("outputs", references(&self.piece.outputs))?;
                fields.tables("semaphore_inputs", [])?;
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
