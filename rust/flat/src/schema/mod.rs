//! Revisions as data: which types each one has, and how they lie on the wire.

pub mod added;
pub mod bfbs;
mod catalog;
pub mod changes;
mod export;
pub mod flatc;
mod layout;
mod listing;
mod revision;
mod scalar;

pub use catalog::{Declared, declared_types, revisions_with};
pub use layout::{
    EnumDef, Field, Layout, StructDef, StructField, TableDef, Type, UnionDef, same_name, short_name,
};
pub use revision::{Revision, Stamp};
pub use scalar::Scalar;
