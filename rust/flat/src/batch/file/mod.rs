//! Batch files: Arrow IPC files with a size-prefixed message in each row, whose metadata says what
//! the messages are. `docs/architecture.md` specifies the format.

mod footer;
mod metadata;
mod reader;
mod writer;

pub use self::metadata::FileMetadata;
pub use self::writer::BatchWriter;
