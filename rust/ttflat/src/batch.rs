//! Writes many messages of one table type from rows or columns, and reads them as views or Arrow
//! data.
//!
//! The bytes are ordinary messages that start with their length, one after another. Use Arrow
//! through the [`arrow_array`] that this module exports, so that your code and ttflat use the same
//! version of Arrow.
//!
//! ```
//! use std::sync::Arc;
//!
//! use ttflat::Revision;
//! use ttflat::batch::arrow_array::{UInt32Array, cast::AsArray, types::UInt32Type};
//! use ttflat::batch::{self, Batch, Column, Columns, LoadOptions, MessageType};
//!
//! let revision = Revision::newest();
//! let ty = MessageType::new("tt.target.ttnn.RepeatInterleaveOp", Some(revision))?;
//!
//! let mut columns = Columns::new();
//! columns.insert("out.global_id", Column::Array(Arc::new(UInt32Array::from(vec![7, 8, 9]))))?;
//! columns.insert("memory_config.buffer_type", Column::Constant("L1".into()))?;
//! let bytes = batch::dumps_columns(ty.def(), revision, &columns)?;
//!
//! let batch = Batch::from_bytes(bytes, ty, LoadOptions::default())?;
//! let ids = &batch.columns(["out.global_id"])?[0];
//! assert_eq!(ids.as_primitive::<UInt32Type>().values(), &[7, 8, 9]);
//! # Ok::<(), ttflat::Error>(())
//! ```

pub use ttflat_catalog::batch::{
    load_batch, open_batch, revision_for_arrow, select, type_for_rows, write_batch, write_rows,
};
pub use ttflat_flat::MessageType;
pub use ttflat_flat::batch::{
    Batch, BatchWriter, Column, ColumnRequest, Columns, Compression, Decoder, Fill, Framer,
    LoadOptions, Location, MAX_DECOMPRESSED, Output, OutputMemory, Prepared, WINDOW, arrow_array,
    arrow_schema, check_arrow_format, column_type, dumps_columns, dumps_rows, number_array,
    number_type, write_columns,
};
