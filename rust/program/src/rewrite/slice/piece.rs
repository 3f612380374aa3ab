//! Decides which operations a slice has, and what it takes from and gives to the rest of its
//! program.

use std::collections::BTreeSet;
use std::ops::Range;

use foldhash::{HashMap, HashSet};
use ttflat_catalog::{Binary, Kind};
use ttflat_flat::read::Value;
use ttflat_support::{Result, cancel, error};

use super::constants::constant_operations;
use super::writes::Writes;
use crate::inspect::{OperationRange, Selector, select_one, select_programs};
use crate::model::mlir::ValueName;
use crate::model::{Body, Dataflow, Operation, Role, Use};

/// What to cut out of a file.
#[derive(Clone, Copy, Debug, Default)]
pub struct SliceOptions<'a> {
    /// The positions of the operations. They must lie within the program.
    pub range: OperationRange,
    /// The program. The default is the first public one.
    pub program: Option<Selector<'a>>,
    /// Whether the constants from before the range become inputs. By default, the operations that
    /// make them come along.
    pub constants_as_inputs: bool,
}

/// The operations of a slice, and its boundary.
pub(super) struct Piece<'f, 'a> {
    /// The program that is sliced.
    pub flow: &'f Dataflow<'a>,
    pub writes: Writes<'f, 'a>,
    pub range: Range<usize>,
    /// The positions of all operations of the slice: those that come along, and then the range.
    pub positions: Vec<usize>,
    /// The tensors that the slice uses but does not define, in the order of their first use.
    pub inputs: Vec<&'f Use<'a>>,
    /// The tensors that the range writes and does not free. Intermediate results are left out:
    /// those that are read inside the range, not needed after it, and not updated in place.
    pub outputs: Vec<&'f Use<'a>>,
    /// The programs that the slice calls, directly or indirectly, in the order of the file.
    pub callees: Vec<usize>,
    /// The position of an operation that uses a semaphore which the program's caller creates.
    pub needs_semaphore: Option<usize>,
}

/// A device or a global semaphore: an operand that is no tensor.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Resource<'a> {
    Device(Option<i64>),
    Semaphore(Option<i64>),
    Value(ValueName<'a>),
}

impl<'f, 'a> Piece<'f, 'a> {
    /// `flows` must be all the programs of `binary`.
    pub fn new(
        binary: &Binary,
        flows: &'f [Dataflow<'a>],
        options: &SliceOptions<'_>,
    ) -> Result<Self> {
        if binary.kind() != Kind::Ttnn {
            let kind = binary.kind();
            return Err(error!(Value, "only a .ttnn file can be sliced, found a .{kind} file"));
        }
        let flow = &flows[chosen_program(binary, options.program)?];
        let range = range_of(flow, options.range)?;
        let writes = Writes::new(flows, flow.program.index);
        let mut positions = BTreeSet::from_iter(range.clone());
        if !options.constants_as_inputs {
            positions.extend(constant_operations(flow, &writes, &range)?);
        }
        // Runtimes look a device up by its id only in the revisions from before schema hashes.
        let brings_devices = binary.revision().schema_hash(Kind::Ttnn).is_none();
        let needs_semaphore = add_resources(flow, &mut positions, brings_devices)?;
        let mut piece = Self {
            flow,
            writes,
            range,
            positions: positions.into_iter().collect(),
            inputs: Vec::new(),
            outputs: Vec::new(),
            callees: Vec::new(),
            needs_semaphore,
        };
        (piece.inputs, piece.outputs) = (piece.find_inputs(), piece.find_outputs());
        piece.ensure_views_stay_shared()?;
        piece.callees = piece.find_callees(flows)?;
        Ok(piece)
    }

    pub fn operations(&self) -> impl Iterator<Item = &'f Operation<'a>> + use<'_, 'f, 'a> {
        self.positions.iter().map(|&position| &self.flow.operations[position])
    }

    fn find_inputs(&self) -> Vec<&'f Use<'a>> {
        let mut known = HashSet::default();
        let uses = self.operations().flat_map(|own| own.operands().chain(own.results()));
        uses.filter(|used| known.insert(used.tensor.id) && !used.is_result).collect()
    }

    fn find_outputs(&self) -> Vec<&'f Use<'a>> {
        let inside = &self.flow.operations[self.range.clone()];
        let uses = || inside.iter().flat_map(|own| own.operands().chain(own.results()));
        let read_inside = ids_read_by(inside);
        let mut needed = ids_read_by(&self.flow.operations[self.range.end..]);
        needed.extend(self.flow.outputs.iter().map(|used| used.tensor.id));
        let mut left_out: HashSet<_> =
            uses().filter(|used| used.ends_tensor()).map(|used| used.tensor.id).collect();
        let mut written = self.writes.buffers(self.range.clone());
        let is_output = |used: &&Use<'a>| {
            let id = used.tensor.id;
            if left_out.contains(&id) || self.writes.is_freed_before(used, self.range.end) {
                return false;
            }
            let is_wanted = used.is_result && (needed.contains(&id) || !read_inside.contains(&id));
            // One tensor is enough to return a written buffer.
            (written.remove(&self.writes.buffer(used)) || is_wanted) && left_out.insert(id)
        };
        uses().filter(is_output).collect()
    }

    /// Refuses a piece that writes a buffer which it reaches through an input and through another
    /// tensor from before the range. The input would have a buffer of its own.
    fn ensure_views_stay_shared(&self) -> Result<()> {
        let written = self.writes.buffers(self.range.clone());
        let read = ids_read_by(&self.flow.operations[self.range.clone()]);
        let is_affected = |used: &&Use<'_>| {
            read.contains(&used.tensor.id) && written.contains(&self.writes.buffer(used))
        };
        let brought = self.operations().take(self.positions.len() - self.range.len());
        let constants = brought.flat_map(Operation::results).filter(is_affected);
        let mut holders: HashMap<_, _> =
            constants.map(|used| (self.writes.buffer(used), used.tensor.id)).collect();
        for input in self.inputs.iter().copied().filter(is_affected) {
            let id = input.tensor.id;
            if let Some(other) = holders.insert(self.writes.buffer(input), id) {
                return Err(error!(
                    Value,
                    "%{other} and %{id} share a buffer that the slice writes, and would not in the \
                     slice; begin the range before the operation that makes the view"
                ));
            }
        }
        Ok(())
    }

    fn find_callees(&self, flows: &[Dataflow<'a>]) -> Result<Vec<usize>> {
        let mut needed = BTreeSet::new();
        let mut pending: Vec<_> = self.operations().flat_map(|own| &own.callees).collect();
        while let Some(&callee) = pending.pop() {
            if callee >= flows.len() || callee == self.flow.program.index {
                return Err(error!(
                    Value,
                    "the slice calls program {callee}, which cannot come along"
                ));
            }
            if needed.insert(callee) {
                pending.extend(flows[callee].operations.iter().flat_map(|own| &own.callees));
            }
        }
        Ok(needed.into_iter().collect())
    }
}

fn chosen_program(binary: &Binary, which: Option<Selector<'_>>) -> Result<usize> {
    match select_programs(binary, which)?[..] {
        ref several @ [_, _, ..] if which.is_some() => {
            Err(error!(Value, "expected one program, but {} have that name", several.len()))
        }
        ref found => Ok(select_one(found, None)?.index),
    }
}

fn range_of(flow: &Dataflow<'_>, range: OperationRange) -> Result<Range<usize>> {
    let (count, name) = (flow.operations.len(), flow.program.name);
    match range.ends(count) {
        [start, stop] if 0 <= start && start < stop && stop <= count as i64 => {
            Ok(start as usize..stop as usize)
        }
        _ => Err(error!(
            Value,
            "expected a range of one or more of the {count} operations of {name}, found {range}"
        )),
    }
}

fn ids_read_by(operations: &[Operation<'_>]) -> HashSet<u32> {
    let operands = operations.iter().flat_map(Operation::operands);
    operands.filter(|used| used.role != Role::Frees).map(|used| used.tensor.id).collect()
}

/// The resources of an operation, each with whether the operation creates it.
fn resources<'a>(operation: &Operation<'a>) -> Result<Vec<(Resource<'a>, bool)>> {
    let mut found = Vec::new();
    if let Body::Text(parsed) = &operation.body {
        for (values, is_created) in [(&parsed.operands, false), (&parsed.results, true)] {
            let own = values.iter().filter(|value| value.ty.starts_with('!'));
            found.extend(own.map(|value| (Resource::Value(value.name), is_created)));
        }
    }
    let Some(body) = operation.table() else { return Ok(found) };
    for field in body.def().fields() {
        let tables = match body.get(field)? {
            Value::Table(table) => vec![table],
            Value::Vector(vector) if vector.element().is_offset() => body.tables(field.name)?,
            _ => continue,
        };
        for table in tables {
            let resource = match table.def().short_name() {
                "DeviceRef" => Resource::Device,
                "GlobalSemaphoreRef" => Resource::Semaphore,
                _ => continue,
            };
            found.push((resource(table.int("global_id")?), field.name == "out"));
        }
    }
    Ok(found)
}

/// Adds to `positions` the earlier operations that create the resources which those at `positions`
/// use. Returns the position of an operation with a semaphore that no operation creates.
fn add_resources(
    flow: &Dataflow<'_>,
    positions: &mut BTreeSet<usize>,
    brings_devices: bool,
) -> Result<Option<usize>> {
    let mut wanted = HashMap::default();
    let last = positions.last().copied().unwrap_or(0);
    for (position, operation) in flow.operations[..=last].iter().enumerate().rev() {
        cancel::tick()?;
        let mut own = resources(operation)?;
        own.retain(|(resource, _)| brings_devices || !matches!(resource, Resource::Device(_)));
        for (created, _) in own.iter().filter(|(_, is_created)| *is_created) {
            positions.extend(wanted.remove(created).map(|_| position));
        }
        if positions.contains(&position) {
            let used = own.into_iter().filter(|(_, is_created)| !is_created);
            wanted.extend(used.map(|(resource, _)| (resource, position)));
        }
    }
    wanted.retain(|resource, _| matches!(resource, Resource::Semaphore(_)));
    Ok(wanted.into_values().min())
}
