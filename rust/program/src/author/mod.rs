//! Writes programs in a few calls, through flatc's generated builders.
//!
//! Ids, shapes, descriptors and the device are filled in as the compiler does it, by the same
//! rules that `check` applies. Each program grows in a buffer of its own, in its final form, and
//! [`assemble`] puts those buffers into a file.

mod embed;
mod file;
mod goldens;
mod handle;
mod lists;
mod metal;
mod names;
mod state;
mod ttnn;

pub use file::{Contents, Programs, System, assemble};
pub use goldens::{Golden, GoldenKey};
pub use handle::Handle;
pub use metal::{BufferArg, Kernel, KernelArg, MetalProgram, Placement, Processor};
pub use names::math_fidelity;
pub use ttnn::{
    ComputeConfig, DEFAULT_EPSILON, MatmulOptions, Operand, QuantParams, Reduction, TtnnProgram,
    stored_tensor,
};
