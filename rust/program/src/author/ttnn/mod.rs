//! TTNN programs. `program.rs` has the type, and each other file some of its operations.

mod compute;
mod creation;
mod descriptors;
mod elementwise;
mod footprint;
mod generic;
mod loading;
mod matmul;
mod movement;
mod program;
mod quantization;
mod reduction;
mod shaping;

pub use compute::ComputeConfig;
pub use elementwise::Operand;
pub use loading::stored_tensor;
pub use matmul::MatmulOptions;
pub use program::TtnnProgram;
pub use quantization::QuantParams;
pub use reduction::{DEFAULT_EPSILON, Reduction};
