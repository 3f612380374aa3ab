//! Reads the MLIR text that the compiler stores with each operation.
//!
//! This is not a general MLIR parser. It knows only the syntax of one printed operation, and the
//! tensor types of tt-mlir's dialects. Its time is linear in the length of the text.

mod attributes;
mod operation;
mod syntax;
mod types;

pub(super) use attributes::parse_dictionary;
pub use operation::ParsedOperation;
pub(crate) use operation::{ModuleConstants, push_call, push_number};
pub(super) use operation::{TypedValue, ValueName, returned_values};
pub(super) use types::{is_tensor_type, parse_tensor_type};
