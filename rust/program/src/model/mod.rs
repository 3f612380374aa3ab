//! A program as operations and the tensors that flow between them, in any revision.
//!
//! [`dataflows`] gives the same [`Dataflow`] for an exact file, from its tables, as for an outline,
//! from the MLIR text of its operations. `check`, `diff`, `graph`, `ops` and `memory` work on
//! that, and authoring shares its [`Role`] and [`TensorState`].

mod attribute;
mod dataflow;
mod descriptor;
mod from_tables;
mod from_text;
mod id_map;
mod lifetimes;
pub mod memory;
mod mlir;
mod names;
mod operands;
mod program;
mod reader;
mod text_roles;

pub use attribute::{Attribute, Attributes};
pub use dataflow::{Body, Dataflow, Operation, Tensor, Use};
pub(crate) use descriptor::member_name;
pub use descriptor::{TensorType, read_descriptor, read_memory_config};
pub(crate) use id_map::IdMap;
pub use lifetimes::{LifetimeFault, LifetimeProblem, Misuse, TensorState, lifetime_problems};
pub(crate) use mlir::ModuleConstants;
pub use mlir::{MAX_NESTING, MAX_TEXT, ParsedOperation};
pub use names::{is_operation, operation_body, operation_name};
pub use operands::{Operand, Operands, Role, operands};
pub(crate) use operands::{is_callee_field, is_reference};
pub use program::{Program, Step, programs};
pub(crate) use program::{module_text, programs_within};
pub use reader::{DataflowReader, dataflows};
