//! How much device memory a program's live tensors take over time, and whether they fit.
//!
//! The `memory` report, `check` and authoring all use this module to measure memory. [`Footprint`]
//! is the size of a tensor, [`Capacity`] is the room on a chip, and [`usage`] adds up the tensors
//! that are live at each operation.

mod fit;
mod footprint;
mod usage;

pub use fit::{CapacityProblem, capacity_problems};
pub(crate) use fit::{MemoryLog, TensorSize};
pub use footprint::{Capacity, DeviceMemory, Footprint, byte_size};
pub use usage::{Allocation, Lifetime, Usage, called_programs, lifetimes, usage};
