//! Revisions as data: which types each one has, and how they are stored.

pub use ttflat_flat::schema::{
    Declared, EnumDef, Field, Layout, Revision, Scalar, StructDef, StructField, TableDef, Type,
    UnionDef, added, bfbs, declared_types, flatc, revisions_with, short_name,
};
