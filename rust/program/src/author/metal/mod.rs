//! TTMetal programs: buffers, kernels and the commands of queues.

mod buffers;
mod kernels;
mod program;

pub use buffers::Placement;
pub use kernels::{BufferArg, Kernel, KernelArg, Processor};
pub use program::MetalProgram;
