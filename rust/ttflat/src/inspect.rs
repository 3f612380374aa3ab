//! Describes what a binary contains, for a file of any revision.
//!
//! [`dataflows`] gives each program as operations and tensors, from the tables of an exact file or
//! from the MLIR text of an outline. The reports here are made from those dataflows.
//!
//! ```
//! use ttflat::inspect::{dataflows, memory};
//! use ttflat::{Binary, OpenOptions};
//!
//! # let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/compiled/mlp.ttnn");
//! let binary = Binary::open(std::path::Path::new(path), OpenOptions::default())?;
//! let main = &dataflows(&binary)?[0];
//! let matmul = main.operations.iter().find(|op| op.name == Some("ttnn.matmul")).unwrap();
//! assert_eq!(matmul.operands().count(), 2);
//! assert_eq!(matmul.results().next().unwrap().tensor.desc.shape[..], [32, 256]);
//! assert!(memory(&binary)?[0].dram.peak > 32 * 256 * 2);
//! # Ok::<(), ttflat::Error>(())
//! ```

pub use ttflat_program::inspect::{
    Contents, CorePeak, Extracted, Filter, Item, LineStyle, LiveTensor, LocatedPayload, Machine,
    OPERATION_COLUMNS, OperationRange, OperationRow, Payload, Peak, ProgramMemory, RowTensors,
    Selector, Share, Signature, Sizes, Summary, TensorDetails, byte_size, constants, extract,
    extract_to, goldens, graph, listing, memory, memory_by_name, memory_plot, operation_lines,
    operations, ops_schema, select_programs, shard_text, short_location, size, summary,
    tensor_bytes,
};
pub use ttflat_program::model::memory::{Breakdown, Footprint, Purpose, Usage};
pub use ttflat_program::model::{
    Attribute, Attributes, Body, Dataflow, Operand, Operands, Operation, ParsedOperation, Program,
    Role, Step, Tensor, TensorType, Use, dataflows, operands, programs,
};
