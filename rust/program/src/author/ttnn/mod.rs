//! TTNN programs. `program.rs` defines [`TtnnProgram`], and each of the other files adds a group of
//! methods to that type.

mod creation;
mod descriptors;
mod elementwise;
mod generic;
mod matmul;
mod movement;
mod options;
mod program;
mod quantization;
mod reduction;

pub use creation::LoadOptions;
pub use elementwise::{DEFAULT_LEAKY_SLOPE, Operand};
pub use matmul::MatmulOptions;
pub use program::{ResultOptions, TtnnProgram};
pub use quantization::QuantParams;
pub use reduction::{DEFAULT_EPSILON, Reduction};
