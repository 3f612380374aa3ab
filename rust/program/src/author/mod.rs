//! Writes programs in a few calls, through flatc's generated builders.
//!
//! Ids, shapes, descriptors and the device are filled in as the compiler fills them in, by the same
//! rules that `check` applies. Each program writes its tables straight into a FlatBuffer of its
//! own, and [`assemble`] puts those buffers into a file.

mod compute;
mod file;
mod goldens;
mod metal;
mod state;
mod ttnn;

pub use compute::{ComputeConfig, math_fidelity};
pub use file::{Contents, Programs, System, assemble};
pub use goldens::{Golden, GoldenKey};
pub use metal::{BufferArg, Kernel, KernelArg, MetalProgram, Placement, Processor};
pub use state::Handle;
pub use ttnn::{
    DEFAULT_EPSILON, DEFAULT_LEAKY_SLOPE, LoadOptions, MatmulOptions, Operand, QuantParams,
    Reduction, TtnnProgram,
};
