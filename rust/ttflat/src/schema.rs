//! Schema revisions as data: the types of each revision, and how their values are stored.

pub use ttflat_flat::schema::{
    Action, Declared, EnumDef, Field, Layout, Plan, Revision, Scalar, Step, StructDef, StructField,
    TableDef, Type, UnionDef, declared_types, field_names, flatc, revisions_with, short_name,
};

/// Schemas that the user has added, each for the files of one compiler.
pub mod added {
    pub use ttflat_flat::add_schema as add;
    pub use ttflat_flat::schema::store::{folder, list, remove};
}

/// Reads compiled schemas (`.bfbs` files).
pub mod bfbs {
    pub use ttflat_flat::schema::bfbs::blocks;
}
