//! Schemas as data: the types of a schema, and how their values are stored.

mod export;
mod hash;
mod layout;
pub(crate) mod limits;
mod listing;
mod names;
mod plan;
mod scalar;
mod source;
mod traits;
mod types;

pub use hash::StringHash;
pub use layout::Layout;
pub use listing::{Conventions, Root};
pub(crate) use names::same_name;
pub use scalar::Scalar;
pub use source::{MessageType, OpenedFile, Schema, SchemaSource};
pub(crate) use types::no_such_field;
pub use types::{
    Action, ArrayDef, EnumDef, Field, Plan, Step, StructDef, StructField, TableDef, Type, UnionDef,
    short_name,
};
