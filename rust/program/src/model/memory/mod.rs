//! How much device memory a program's live tensors take over time, and whether they fit.
//!
//! The `memory` report, `check` and authoring all use this module to measure memory. [`Footprint`]
//! is the size of a tensor, [`Capacity`] is the room on a chip, and [`usage`] adds up the tensors
//! that are live at each operation.

mod cache;
mod fit;
mod footprint;
mod lifetimes;
mod log;
mod tracker;
mod usage;

pub use fit::{CapacityProblem, capacity_problems};
pub use footprint::{Capacity, DeviceMemory, Footprint, byte_size};
pub use lifetimes::{Lifetime, Purpose};
pub(crate) use log::{MemoryLog, TensorSize};
pub use tracker::lifetimes;
pub(crate) use tracker::{FreedRead, buffer_histories};
pub use usage::{Breakdown, Usage, usage};
