//! What is inside a binary, in terms that hold for every revision.

mod extract;
mod graph;
mod listing;
mod memory;
mod payloads;
mod plot;
mod select;
mod size;
mod summary;

pub use extract::{Contents, Extracted, extract};
pub use graph::graph;
pub use listing::{
    LineStyle, operation_lines, operations, shard_text, short_location, tensor_bytes,
};
pub(crate) use memory::memory_of;
pub use memory::{CorePeak, LiveTensor, Peak, ProgramMemory, memory};
pub use payloads::{Payload, Placed, constants, element_of, goldens};
pub use plot::memory_plot;
pub use select::{Selector, select_programs};
pub use size::{Item, Sizes, size};
pub use summary::{Machine, Signature, Summary, summary};
