//! Reads the MLIR text that the compiler stores with each operation, and for the whole file.
//!
//! This is not a general MLIR parser. It knows only the syntax of what the compiler prints, and the
//! tensor types of tt-mlir's dialects. Its time is linear in the length of the text.

mod attributes;
mod dense;
mod location;
mod module;
mod operation;
mod syntax;
mod types;

pub(super) use attributes::parse_dictionary;
pub(crate) use dense::{Dense, Elements};
pub(crate) use location::{Location, LocationPart, push_escaped};
pub(super) use module::SEMAPHORE_TYPE;
pub(crate) use module::{
    Function, Module, Parameter, Signature, alias_names, around_operands, resource_names, words,
};
pub use operation::ParsedOperation;
pub(crate) use operation::{TypedValue, ValueName, push_call, push_number};
pub(super) use types::{is_tensor_type, parse_tensor_type};
