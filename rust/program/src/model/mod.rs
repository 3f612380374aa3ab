//! A program as operations and the tensors that flow between them, in any revision.

mod names;
mod operands;
mod program;

pub use names::{is_operation, operation_body, operation_name};
pub(crate) use operands::is_reference;
pub use operands::{Operand, Operands, Role, operands};
pub use program::{Program, Step, TensorType, programs};
pub(crate) use program::{member_name, programs_within};
