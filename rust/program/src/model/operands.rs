//! Finds the tensors and buffers in the table of an operation or command. The tensors' roles come
//! from the operation's [`OpSpec`], because the schema has no roles.

use smallvec::SmallVec;
use ttflat_flat::read::{Table, Value};
use ttflat_flat::schema::{Field, TableDef, Type};
use ttflat_support::Result;

use super::ops::{OpSpec, Role};

/// One use of a tensor or buffer.
#[derive(Clone, Copy, Debug)]
pub struct Operand<'a> {
    /// The field that refers to the tensor.
    pub field: &'static str,
    /// What the operation does with the tensor.
    pub role: Role,
    /// The tensor's `global_id`.
    pub id: u32,
    /// The tensor's `TensorRef` or `BufferRef`.
    pub reference: Table<'a>,
}

/// The operands of one step, in the order of its fields.
pub type Operands<'a> = SmallVec<[Operand<'a>; 4]>;

/// Whether `def` is a `TensorRef` or `BufferRef` table, which refers to a tensor or buffer by id.
pub(crate) fn is_reference(def: &TableDef) -> bool {
    def.fields().first().is_some_and(|field| field.name == "global_id")
        && (def.name.ends_with(".TensorRef") || def.name.ends_with(".BufferRef"))
}

/// Whether a field of an operation holds the index of a program that the operation calls.
pub(crate) fn is_callee_field(name: &str) -> bool {
    name.ends_with("program_id") || name.ends_with("program_idx")
}

/// The `global_id` in a `TensorRef` or `BufferRef`, or 0 if the field is absent.
pub(super) fn id_of(reference: &Table<'_>) -> Result<u32> {
    Ok(reference.int("global_id")?.unwrap_or(0) as u32)
}

/// Whether a field of an operation holds references to tensors, directly or in a nested table such
/// as `params`.
fn holds_operands(name: &str, ty: Type) -> bool {
    match ty.element() {
        Type::Table(def) => is_reference(def) || name == "cbs",
        Type::Union(def) => {
            name == "params" || def.tables().any(|(_, member)| is_reference(member))
        }
        _ => false,
    }
}

/// The fields of an operation's table that hold operands, each with the role of those operands.
pub(super) fn operand_fields(
    def: &'static TableDef,
) -> impl Iterator<Item = (&'static Field, Role)> {
    let fields = def.fields().iter().filter(|field| holds_operands(field.name, field.ty));
    let spec = OpSpec::of_table(def);
    fields.map(move |field| (field, spec.role_of_field(def, field.name)))
}

/// Finds the tensors and buffers that an operation uses, including its results. `body` is the table
/// in the operation's `type` union, such as a `MatmulOp`.
pub fn operands<'a>(body: &Table<'a>) -> Result<Operands<'a>> {
    let mut found = Operands::new();
    for (field, role) in operand_fields(body.def()) {
        add_operands(body, field, role, &mut found)?;
    }
    Ok(found)
}

/// Appends the operands in `field` to `found`. `field` must be one of the [`operand_fields`] of
/// `body`.
pub(super) fn add_operands<'a>(
    body: &Table<'a>,
    field: &Field,
    role: Role,
    found: &mut Operands<'a>,
) -> Result<()> {
    collect(body.get(field)?, field.name, role, 0, found)
}

/// How many levels of nested tables are searched for tensor references. The deepest references are
/// per-axis quantization scales, which are in a union member inside `params`.
const MAX_OPERAND_DEPTH: usize = 2;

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
        Value::Table(table) if depth < MAX_OPERAND_DEPTH => {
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
    use ttflat_catalog::Revision;

    use super::*;

    #[test]
    fn every_tensor_of_the_newest_revision_has_a_known_role() {
        let operation = Revision::newest().table("tt.target.ttnn.Operation").unwrap();
        let Type::Union(bodies) = operation.field("type").unwrap().ty else { unreachable!() };
        let mut unknown = Vec::new();
        for (_, def) in bodies.tables() {
            if operand_fields(def).any(|(_, role)| role == Role::Unknown) {
                unknown.push(def.short_name());
            }
        }
        assert_eq!(unknown, [""; 0]);
    }
}
