//! Reports on what a binary contains. They work for a file of any revision.

mod extract;
mod graph;
mod listing;
mod memory;
mod plot;
mod summary;

pub use extract::{Contents, Extracted, extract, extract_to};
pub use graph::graph;
pub use listing::{
    LineStyle, Selector, listing, operation_lines, operations, select_programs, shard_text,
    short_location, tensor_bytes,
};
pub(crate) use memory::memory_of;
pub use memory::{CorePeak, LiveTensor, Peak, ProgramMemory, memory};
pub use plot::memory_plot;
pub use summary::{Item, Machine, Signature, Sizes, Summary, memory_by_name, size, summary};

pub use crate::model::memory::byte_size;
pub use crate::payloads::{LocatedPayload, Payload, constants, goldens};
