//! Schemas as data: the types of a revision or of a loaded schema, and how their values are stored.
//!
//! [`load`] reads any FlatBuffers schema, and needs no flatc.
//!
//! ```
//! use ttflat::build::{Value, dumps_table};
//! use ttflat::read::read_message;
//!
//! let text = "table Job { id: uint64; name: string (required); }";
//! let schema = ttflat::schema::load_bytes(text.as_bytes(), &[])?;
//! let job = schema.table("Job")?;
//! let message = dumps_table(job, &Value::map([("name", "sweep".into())]), schema)?;
//! assert_eq!(read_message(&message, job, true)?.text("name")?, Some("sweep"));
//! # Ok::<(), ttflat::Error>(())
//! ```

pub use ttflat_catalog::{Declared, Revision, declared_types, field_names};
pub use ttflat_flat::load::{
    LoadedSchema, from_bytes as load_bytes, from_path as load, included_files,
};
pub use ttflat_flat::schema::{
    Action, ArrayDef, EnumDef, Field, Layout, OpenedFile, Plan, Scalar, Schema, SchemaSource, Step,
    StringHash, StructDef, StructField, TableDef, Type, UnionDef, short_name,
};

/// Schemas that the user has added, each for the files of one compiler.
pub mod added {
    pub use ttflat_catalog::add_schema as add;
    pub use ttflat_catalog::store::{folder, list, remove};
}
