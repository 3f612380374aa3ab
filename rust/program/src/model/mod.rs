//! A program as operations and the tensors that flow between them, in any revision.
//!
//! [`dataflows`] reads operations from their tables if the file's revision is known, and from their
//! MLIR text if the file is an outline. Either way, each program becomes a [`Dataflow`], which the
//! commands `check`, `diff`, `graph`, `ops` and `memory` work on. The authoring code also uses
//! [`Role`], [`TensorState`] and the [`memory`] module.

mod attribute;
mod buffers;
mod calls;
mod dataflow;
mod descriptor;
mod effects;
mod id_map;
mod lifetimes;
pub mod memory;
pub(crate) mod mlir;
mod operands;
pub(crate) mod ops;
mod program;
mod reader;

pub(crate) use attribute::attribute_of_value;
pub use attribute::{Attribute, Attributes};
pub use calls::called_programs;
pub(crate) use calls::callees_first;
pub use dataflow::{Body, Dataflow, Operation, Tensor, Use};
pub use descriptor::{TensorType, read_descriptor, read_memory_config};
pub(crate) use descriptor::{member_name, y_x};
pub(crate) use effects::AttributeLookup;
pub(crate) use id_map::{ByType, IdMap};
pub use lifetimes::{LifetimeFault, LifetimeProblem, Misuse, TensorState, lifetime_problems};
pub use mlir::ParsedOperation;
pub(crate) use mlir::{push_call, push_number};
pub use operands::{Operand, Operands, operands};
pub(crate) use operands::{is_callee_field, is_reference};
pub use ops::Role;
pub(crate) use program::{DEBUG_FIELD, module_text, programs_within, schema_name};
pub use program::{Program, Step, programs};
pub use program::{is_operation, operation_body, operation_name};
pub use reader::{DataflowReader, dataflows};
