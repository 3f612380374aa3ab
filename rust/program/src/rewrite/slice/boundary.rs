//! What a run of operations takes from the rest of its program, and gives to it.

use std::ops::Range;

use foldhash::HashSet;
use ttflat_flat::read::{Table, Value};
use ttflat_support::{Result, cancel};

use crate::model::{Dataflow, Operation, Role, Use};

pub(super) struct Boundary<'a> {
    /// The tensors that it uses but does not define, in the order of their first use.
    pub inputs: Vec<Use<'a>>,
    /// The tensors that it writes and leaves live, and that are needed later or by nobody.
    pub outputs: Vec<Use<'a>>,
    /// The global semaphores that it uses but does not create.
    pub semaphores: Vec<Table<'a>>,
}

fn ids_read_by(operations: &[Operation<'_>]) -> HashSet<u32> {
    let operands = operations.iter().flat_map(Operation::operands);
    operands.filter(|used| used.role != Role::Frees).map(|used| used.tensor.id).collect()
}

impl<'a> Boundary<'a> {
    pub fn of(flow: &Dataflow<'a>, range: &Range<usize>) -> Result<Self> {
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
