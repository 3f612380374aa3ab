//! What ttflat knows about each operation beyond what the schema says.
//!
//! The schema gives only the fields of an operation. An [`OpSpec`] adds the operation's name in
//! MLIR, its effect on tensors and memory, the operand types and layouts that the device accepts,
//! and the rule that its result follows. To teach ttflat about an operation, add a row in
//! `rows.rs`. The fields that the runtime requires are listed in `rules/required_fields.txt`.

mod lookup;
mod rows;
mod spec;

pub(crate) use lookup::mlir_name_of;
pub(crate) use rows::RUNTIME_TYPES;
pub use spec::Role;
pub(crate) use spec::{Domain, OpSpec, OperandConstraints, ResultRule};
pub(super) use spec::{Flag, ResultMemory, Roles};
