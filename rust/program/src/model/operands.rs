//! Which tensors and buffers a step reads, defines or frees. The schema does not say, so this goes
//! by the names of fields.

use smallvec::SmallVec;
use ttflat_flat::read::{Table, Value};
use ttflat_flat::schema::{Field, TableDef, Type};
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

/// Whether a field of an operation holds the number of a program that it calls.
pub(crate) fn is_callee_field(name: &str) -> bool {
    name.ends_with("program_id") || name.ends_with("program_idx")
}

/// The `global_id` of a reference.
pub(super) fn id_of(reference: &Table<'_>) -> Result<u32> {
    Ok(reference.int("global_id")?.unwrap_or(0) as u32)
}

/// Whether `field` is one of the usual names for a result.
fn is_result(field: &str) -> bool {
    matches!(field, "out" | "outputs" | "outs" | "output")
        || field.starts_with("result")
        || field.ends_with("_out")
}

/// The tables that define tensors under other names than the usual ones, and those names.
const OTHER_RESULTS: &[(&str, &[&str])] = &[
    ("AllToAllDispatchMetadataOp", &["dispatched", "indices", "scores"]),
    ("AllToAllDispatchOp", &["dispatched", "metadata"]),
    ("BeginTraceCaptureOp", &["trace_id"]),
    (
        "MoeComputeOp",
        &[
            "per_expert_total_tokens",
            "expert_activation",
            "expert_to_token",
            "tilize_output",
            "matmul_output",
            "combine_output",
        ],
    ),
    ("MoeExpertTokenRemapOp", &["mapping", "reduced"]),
    ("MoeGptOp", &["token_counts", "activation_records", "token_indices", "tilize_out_rm"]),
    ("SDPABackwardOp", &["grad_query", "grad_key", "grad_value"]),
    ("SDPAForwardOp", &["intermediates"]),
    ("TopKRouterGptOp", &["expert_indices", "expert_weights"]),
];

/// The tables that have no result, and read whatever they do not update.
const WITHOUT_RESULTS: &[&str] = &[
    "BreakpointOp",
    "CopyOp",
    "DumpTensorOp",
    "EndTraceCaptureOp",
    "ExecuteTraceOp",
    "FillCacheOp",
    "MemorySnapshotOp",
    "PagedFillCacheOp",
    "PagedUpdateCacheOp",
    "PrintOp",
    "UpdateCacheOp",
    "WriteTensorOp",
];

/// The role of the tensors in `field`. `table` is the short name of `def`.
fn role(def: &TableDef, table: &str, field: &str) -> Role {
    match (table, field) {
        ("DeallocateOp" | "DeallocOp" | "DeallocateBufferCommand" | "HostDeallocCommand", _) => {
            Role::Frees
        }
        ("CreateBufferCommand" | "HostAllocCommand", _) => Role::Defines,
        ("ReturnCommand", _) | ("AdamWOp", "grad") | (_, "params") => Role::Reads,
        ("EnqueueProgramCommand" | "DispatchCommand" | "AdamWOp", _)
        | (_, "dst" | "cache" | "device_tensor") => Role::Updates,
        _ if is_result(field) => Role::Defines,
        _ => match OTHER_RESULTS.iter().find(|(name, _)| *name == table) {
            Some((_, results)) if results.contains(&field) => Role::Defines,
            Some(_) => Role::Reads,
            None if has_known_results(def, table) => Role::Reads,
            None => Role::Unknown,
        },
    }
}

/// Whether the fields of a table that are not named as results are known to be none.
fn has_known_results(def: &TableDef, table: &str) -> bool {
    def.fields().iter().any(|field| is_result(field.name))
        || table.ends_with("Command")
        || WITHOUT_RESULTS.contains(&table)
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

/// The fields of an operation's table that hold operands, each with their role.
pub(super) fn operand_fields(
    def: &'static TableDef,
) -> impl Iterator<Item = (&'static Field, Role)> {
    let fields = def.fields().iter().filter(|field| holds_operands(field.name, field.ty));
    fields.map(|field| (field, role(def, def.short_name(), field.name)))
}

/// The operands in the table of an operation's own fields.
pub fn operands<'a>(body: &Table<'a>) -> Result<Operands<'a>> {
    let mut found = Operands::new();
    for (field, role) in operand_fields(body.def()) {
        add_operands(body, field, role, &mut found)?;
    }
    Ok(found)
}

/// Adds the operands in one of the [`operand_fields`] of `body` to `found`.
pub(super) fn add_operands<'a>(
    body: &Table<'a>,
    field: &Field,
    role: Role,
    found: &mut Operands<'a>,
) -> Result<()> {
    collect(body.get(field)?, field.name, role, 0, found)
}

/// Per-axis scales lie deepest: in a member of a union, in a member of `params`.
const MAX_NESTING: usize = 2;

/// Adds the references in `value` to `found`.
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
            for inner in table.def().fields() {
                if matches!(inner.ty, Type::Table(_) | Type::Union(_)) {
                    collect(table.get(inner)?, inner.name, role, depth + 1, found)?;
                }
            }
        }
        Value::Vector(vector) => {
            for element in vector.iter() {
                collect(element?, field, role, depth, found)?;
            }
        }
        _ => {}
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use ttflat_flat::Revision;

    use super::*;

    fn has_field(table: &str, field: &str) -> bool {
        let name = format!("tt.target.ttnn.{table}");
        Revision::all()
            .any(|revision| revision.table(&name).is_ok_and(|def| def.field(field).is_some()))
    }

    #[test]
    fn the_listed_tables_and_fields_exist() {
        for (table, fields) in OTHER_RESULTS {
            for field in *fields {
                assert!(has_field(table, field), "{table}.{field}");
            }
        }
        for table in WITHOUT_RESULTS {
            Revision::newest().table(&format!("tt.target.ttnn.{table}")).unwrap();
        }
    }

    #[test]
    fn only_a_generic_operation_has_tensors_of_unknown_role() {
        let operation = Revision::newest().table("tt.target.ttnn.Operation").unwrap();
        let Type::Union(bodies) = operation.field("type").unwrap().ty else { unreachable!() };
        let mut unknown = Vec::new();
        for def in bodies.tables.iter() {
            if operand_fields(def).any(|(_, role)| role == Role::Unknown) {
                unknown.push(def.short_name());
            }
        }
        unknown.dedup();
        assert_eq!(unknown, ["GenericOp"]);
    }
}
