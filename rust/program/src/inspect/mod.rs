//! Reports on what a binary contains. They work for a file of any revision.

mod extract;
mod graph;
mod listing;
mod memory;
mod ops_table;
mod plot;
mod rows;
mod summary;

pub use extract::{Contents, Extracted, extract, extract_to};
pub use graph::graph;
pub use listing::{
    LineStyle, Selector, has_program, listing, operation_lines, operations, select_programs,
    shard_text, short_location, tensor_bytes,
};
pub(crate) use memory::memory_of;
pub use memory::{CorePeak, LiveTensor, Peak, ProgramMemory, memory};
pub use ops_table::{OpsBuilder, OpsWriter, ops_schema};
pub use plot::memory_plot;
pub use rows::{OPERATION_COLUMNS, OperationRow, RowTensors, TensorDetails};
pub use summary::{Item, Machine, Signature, Sizes, Summary, memory_by_name, size, summary};

pub use crate::model::memory::byte_size;
pub use crate::payloads::{LocatedPayload, Payload, constants, goldens};
