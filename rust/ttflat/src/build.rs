//! Builds messages and files by field name, for any revision.
//!
//! [`dumps`] and [`dumps_table`] write a whole tree of [`Value`]s. A [`Builder`] writes one table
//! at a time, and returns [`Offset`]s that can be used as field values.
//!
//! ```
//! use ttflat::Revision;
//! use ttflat::build::{Builder, Value};
//!
//! let mut builder = Builder::new(Revision::newest());
//! let mut repeat = builder.start("tt.target.ttnn.RepeatInterleaveOp")?;
//! builder.add(&mut repeat, "repeats", &Value::from(3))?;
//! builder.add(&mut repeat, "memory_config", &Value::map([("buffer_type", "L1".into())]))?;
//! let repeat = builder.end_table(&repeat)?;
//!
//! // An offset knows the type of its table, so the union's tag is set automatically.
//! let fields = Value::map([("type", repeat.into())]);
//! let operation = builder.create_table("tt.target.ttnn.Operation", &fields)?;
//! let def = operation.table().unwrap();
//! let table = ttflat::read::read_message(builder.finish(operation)?, def, true)?;
//! assert_eq!(table.text("type_type")?, Some("RepeatInterleaveOp"));
//! # Ok::<(), ttflat::Error>(())
//! ```

pub use ttflat_catalog::{FileTarget, dumps};
pub use ttflat_flat::write::{
    Builder, ColumnFloats, Copied, FieldSink, Input, Item, Message, NanMeaning, Offset, OpenTable,
    Resolved, Signature, TableBuilder, Value, dumps_message, dumps_table, snapshot,
    snapshot_column, with_message,
};
