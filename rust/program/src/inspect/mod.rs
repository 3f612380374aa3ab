//! Reports on what a binary contains. They work for a file of any revision.

mod extract;
mod graph;
mod labels;
mod listing;
mod memory;
mod ops_table;
mod plot;
mod rows;
mod selection;
mod summary;

pub use extract::{Contents, Extracted, extract, extract_to};
pub use graph::graph;
pub use labels::{shard_text, short_location};
pub use listing::{LineStyle, listing, operation_lines, tensor_bytes};
pub(crate) use memory::memory_of;
pub use memory::{CorePeak, LiveTensor, Peak, ProgramMemory, Share, memory, memory_by_name};
pub use ops_table::{OpsBuilder, OpsWriter, ops_schema};
pub use plot::memory_plot;
pub use rows::{OPERATION_COLUMNS, OperationRow, RowTensors, TensorDetails};
pub(crate) use selection::select_one;
pub use selection::{Filter, OperationRange, Selector, has_program, operations, select_programs};
pub use summary::{Item, Machine, Signature, Sizes, Summary, size, summary};

pub use crate::model::memory::byte_size;
pub use crate::payloads::{LocatedPayload, Payload, constants, goldens};
