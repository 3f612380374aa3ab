//! Reads tables by field name. Every access is bounds-checked, even in unverified bytes.
//!
//! A field that a revision lacks reads as absent, so that one piece of code serves all revisions.
//! [`Table::require`] returns an error for such a field instead.
//!
//! ```
//! use ttflat::build::{Value, dumps_table};
//! use ttflat::read::read_message;
//!
//! let revision = ttflat::Revision::newest();
//! let def = revision.table("tt.target.ttnn.TensorDesc")?;
//! let message = dumps_table(def, &Value::map([("shape", [4, 8].into())]), revision)?;
//!
//! let desc = read_message(&message, def, true)?;
//! assert_eq!(desc.ints("shape")?, [4, 8]);
//! assert!(desc.require("shap").is_err());
//! assert!(read_message(&message[..message.len() - 1], def, true).is_err());
//! # Ok::<(), ttflat::Error>(())
//! ```

pub use ttflat_catalog::needs_revision;
pub use ttflat_flat::read::{
    BYTES_PER_VALUE, Budget, DEFAULT_MAX_EXPANSION, MAX_DEPTH, MAX_SIZE, Struct, Table, Value,
    Vector, VectorLocation, Visitor, bits_at, check_expansion, extent, message_size, read_framed,
    read_message,
};
pub use ttflat_program::model::{is_operation, operation_body, operation_name};
