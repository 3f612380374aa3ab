//! Revisions as data: which types each one has, and how they lie on the wire.

mod added;
pub mod bfbs;
mod catalog;
pub mod changes;
mod declared;
mod export;
pub mod flatc;
mod layout;
mod library;
mod listing;
mod name_index;
mod plan;
mod resolve;
mod revision;
mod scalar;
mod stamp;
pub mod store;

pub(crate) use declared::no_such_field;
pub use declared::{Declared, declared_types, revisions_with};
pub use layout::{Action, Plan, Step};
pub use layout::{
    EnumDef, Field, Layout, StructDef, StructField, TableDef, Type, UnionDef, short_name,
};
pub(crate) use name_index::same_name;
pub use revision::Revision;
pub use scalar::Scalar;
pub use stamp::SchemaId;
