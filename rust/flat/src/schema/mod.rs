//! Schema revisions as data: the types of each revision, and how their values are stored.

pub mod bfbs;
mod catalog;
pub mod changes;
mod export;
pub mod flatc;
mod layout;
mod library;
mod listing;
mod resolve;
mod revision;
mod scalar;
mod schema_id;
pub mod store;

pub(crate) use catalog::no_such_field;
pub use catalog::{Declared, declared_types, field_names, revisions_with};
pub(crate) use layout::same_name;
pub use layout::{Action, Plan, Step};
pub use layout::{
    EnumDef, Field, Layout, StructDef, StructField, TableDef, Type, UnionDef, short_name,
};
pub use revision::Revision;
pub use scalar::Scalar;
pub use schema_id::{SchemaId, no_hash};
pub(crate) use schema_id::{check_layout, schema_id_to_write};
