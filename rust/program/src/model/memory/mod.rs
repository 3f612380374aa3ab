//! How much of the device's memory a program's live tensors take, over time.

mod capacity;
mod fit;
mod usage;

pub use capacity::{Capacity, DeviceMemory, Footprint, byte_size};
pub use fit::{CapacityProblem, capacity_problems};
pub use usage::{Lifetime, Usage, called_programs, lifetimes, usage};
