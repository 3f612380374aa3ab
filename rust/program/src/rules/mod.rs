//! The rules that a program must follow. Authoring and `check` both apply them.
//!
//! The table in [`crate::model::ops`] says which result rule and which operand constraints each
//! operation has. The files here apply them:
//!
//! | File | Checks |
//! |---|---|
//! | `tables.rs`, `required_fields.txt` | one table, and the fields that it must have |
//! | `tensors.rs` | one tensor, and the types and layouts of an operation's operands |
//! | `shapes.rs`, `results.rs` | the shape of a result |
//! | `quantization.rs` | scales and zero points |
//! | `runtime.rs`, `commands.rs` | whatever else the TTNN and the TTMetal runtime refuse |

mod call;
pub(crate) mod commands;
pub(crate) mod quantization;
mod results;
pub(crate) mod runtime;
pub(crate) mod shapes;
pub(crate) mod tables;
pub(crate) mod tensors;
mod violation;

pub(crate) use call::{AttributeSource, Call};
pub(crate) use results::{shapes_agree, shapes_agree_as_of};
pub(crate) use tables::{RequiredFields, body_violation, is_required};
pub(crate) use tensors::{Grids, common_type};
pub(crate) use violation::{Checked, Rule, Violation};
