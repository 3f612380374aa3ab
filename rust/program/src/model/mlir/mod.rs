//! Reads the MLIR text that the compiler stores with each operation.
//!
//! This is no general MLIR parser. It knows the shape of one printed operation, and the tensor
//! types of tt-mlir's dialects. It takes time in proportion to the text.

mod attributes;
mod module;
mod operation;
mod syntax;
mod types;

pub(super) use attributes::parse_dictionary;
pub(crate) use module::ModuleConstants;
pub(super) use module::returned_values;
pub use operation::{MAX_TEXT, ParsedOperation};
pub(super) use operation::{TypedValue, ValueName};
pub use syntax::MAX_NESTING;
pub(super) use types::{is_tensor_type, parse_tensor_type};
