//! The revisions of tt-mlir's schemas, and the `.ttnn`, `.ttm` and `.ttsys` files that they
//! describe. This crate gives `ttflat-flat` a schema for each revision, and tells which revision a
//! file or some Arrow data is of.
//!
//! This crate is internal. Use `ttflat`.

pub mod batch;
mod binary;
mod build;
pub mod changes;
mod history;
pub mod json;
mod kind;
mod library;
mod resolve;
mod revision;
mod schema_id;
mod schema_source;
pub mod sources;
pub mod store;
mod typed;
mod vocabulary;

pub use binary::{Binary, OUTLINE_WARNING, OpenOptions, add_schema};
pub use build::{FileTarget, dumps};
pub use history::{Declared, declared_types, field_names, revisions_with};
pub use kind::Kind;
pub use revision::Revision;
pub use schema_id::{SchemaId, no_hash};
pub use schema_source::needs_revision;
pub use typed::TypedRoot;
