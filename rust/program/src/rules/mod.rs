//! What each operation needs, for authoring, `op()` and `check` alike.
//!
//! | File | Says |
//! |---|---|
//! | `required_fields.txt` | which fields of each table must be there |
//! | `operations.rs` | for each operation, its family and the types and layout of its operands |
//! | `shapes.rs`, `results.rs` | the shape of each family's result |
//! | `declared.rs` | the type and layout of each family's result |
//! | `tensors.rs`, `placement.rs` | which tensors can exist, and on which machine |
//! | `runtime.rs`, `commands.rs` | what else the TTNN and the TTMetal runtime refuse |

mod call;
pub(crate) mod commands;
mod declared;
mod fields;
mod names;
mod needs;
mod operations;
mod placement;
pub(crate) mod quantization;
mod results;
pub(crate) mod runtime;
pub(crate) mod shapes;
pub(crate) mod tables;
pub(crate) mod tensors;
pub(crate) mod text;
mod violation;

pub(crate) use call::{Call, Settings};
pub(crate) use fields::{RequiredFields, is_required};
pub(crate) use names::{mlir_name, mlir_name_of, schema_name};
pub(crate) use needs::{Needs, common_type};
pub(crate) use operations::{Family, Rule, rule};
pub(crate) use placement::Grids;
pub(crate) use results::shapes_agree;
pub(crate) use tables::body_violation;
pub(crate) use violation::{Checked, Violation};
