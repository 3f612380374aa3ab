//! Which tensors and buffers a step reads, defines or frees. The schema does not say, so this goes
//! by the names of fields.

use smallvec::SmallVec;
use ttflat_flat::read::{Table, Value};
use ttflat_flat::schema::{TableDef, Type};
use ttflat_support::Result;

/// What a step does with a tensor or buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    /// It is an input.
    Reads,
    /// It exists already, and may be written in place.
    Updates,
    /// It is a result.
    Defines,
    /// It is gone afterwards.
    Frees,
    /// It may be an input or a result.
    Unknown,
}

/// One use of a tensor or buffer.
#[derive(Clone, Copy, Debug)]
pub struct Operand<'a> {
    /// The field that refers to it.
    pub field: &'static str,
    /// What happens to it.
    pub role: Role,
    /// Its `global_id`.
    pub id: u32,
    /// Its `TensorRef` or `BufferRef`.
    pub reference: Table<'a>,
}

/// The operands of one step, in the order of its fields.
pub type Operands<'a> = SmallVec<[Operand<'a>; 4]>;

/// Whether `def` refers to a tensor or buffer by its id.
pub(crate) fn is_reference(def: &TableDef) -> bool {
    def.fields().first().is_some_and(|field| field.name == "global_id")
        && (def.name.ends_with(".TensorRef") || def.name.ends_with(".BufferRef"))
}

/// The `global_id` of a reference.
pub(super) fn id_of(reference: &Table<'_>) -> Result<u32> {
    Ok(reference.int("global_id")?.unwrap_or(0) as u32)
}

fn is_result(field: &str) -> bool {
    matches!(field, "out" | "outputs" | "outs" | "output")
        || field.starts_with("result")
        || field.ends_with("_out")
}

fn role(def: &TableDef, table: &str, field: &str) -> Role {
    match (table, field) {
        ("DeallocateOp" | "DeallocOp" | "DeallocateBufferCommand" | "HostDeallocCommand", _) => {
            Role::Frees
        }
        ("CreateBufferCommand" | "HostAllocCommand" | "BeginTraceCaptureOp", _) => Role::Defines,
        ("ReturnCommand", _) => Role::Reads,
        ("EnqueueProgramCommand" | "DispatchCommand", _)
        | (_, "dst" | "cache" | "device_tensor") => Role::Updates,
        _ if is_result(field) => Role::Defines,
        // These have results under other names, beside any under the usual ones.
        ("MoeGptOp", _) | ("SDPAForwardOp", "intermediates") => Role::Unknown,
        (
            "BreakpointOp" | "CopyOp" | "DumpTensorOp" | "EndTraceCaptureOp" | "ExecuteTraceOp"
            | "FillCacheOp" | "MemorySnapshotOp" | "PagedFillCacheOp" | "PagedUpdateCacheOp"
            | "PrintOp" | "UpdateCacheOp" | "WriteTensorOp",
            _,
        ) => Role::Reads,
        _ if table.ends_with("Command")
            || def.fields().iter().any(|field| is_result(field.name)) =>
        {
            Role::Reads
        }
        _ => Role::Unknown,
    }
}

/// Whether a field of an operation holds references, directly or in its parameters.
fn holds_operands(name: &str, ty: Type) -> bool {
    match ty.element() {
        Type::Table(def) => is_reference(def) || name == "cbs",
        Type::Union(def) => {
            name == "params" || def.tables.iter().any(|member| is_reference(member))
        }
        _ => false,
    }
}

/// The operands in the table of an operation's own fields.
pub fn operands<'a>(body: &Table<'a>) -> Result<Operands<'a>> {
    let (def, mut found) = (body.def(), Operands::new());
    let table = def.short_name();
    for field in def.fields().iter().filter(|field| holds_operands(field.name, field.ty)) {
        let role = if field.name == "params" { Role::Reads } else { role(def, table, field.name) };
        collect(body.get(field)?, field.name, role, 0, &mut found)?;
    }
    Ok(found)
}

/// Per-axis scales lie deepest: in a member of a union, in a member of `params`.
const MAX_NESTING: usize = 2;

fn collect<'a>(
    value: Value<'a>,
    field: &'static str,
    role: Role,
    depth: usize,
    found: &mut Operands<'a>,
) -> Result<()> {
    match value {
        Value::Table(reference) if is_reference(reference.def()) => {
            found.push(Operand { field, role, id: id_of(&reference)?, reference });
        }
        Value::Table(table) if depth < MAX_NESTING => {
            for inner in table
                .def()
                .fields()
                .iter()
                .filter(|inner| matches!(inner.ty, Type::Table(_) | Type::Union(_)))
            {
                collect(table.get(inner)?, inner.name, role, depth + 1, found)?;
            }
        }
        Value::Vector(vector) => {
            vector.iter().try_for_each(|element| collect(element?, field, role, depth, found))?;
        }
        _ => {}
    }
    Ok(())
}
