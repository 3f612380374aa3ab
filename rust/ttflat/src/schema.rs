//! Revisions as data: which types each one has, and how they are stored.

pub use ttflat_flat::schema::{
    Action, Declared, EnumDef, Field, Layout, Plan, Revision, Scalar, Step, StructDef, StructField,
    TableDef, Type, UnionDef, declared_types, field_names, flatc, revisions_with, short_name,
};

/// Schemas that the user has added, each for the files of one compiler.
pub mod added {
    pub use ttflat_flat::add_schema as add;
    pub use ttflat_flat::schema::store::{folder, list, remove};
}

/// Compiled schemas.
pub mod bfbs {
    pub use ttflat_flat::schema::bfbs::blocks;
}
