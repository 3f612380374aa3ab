//! Writes a batch file, one record batch at a time.

use std::fmt;
use std::io::{BufWriter, IntoInnerError, Write};
use std::path::Path;
use std::sync::Arc;

use arrow_array::{BinaryArray, RecordBatch};
use arrow_buffer::{Buffer, OffsetBuffer};
use arrow_ipc::writer::{FileWriter, IpcWriteOptions};
use arrow_schema::{ArrowError, DataType, Field, Schema};
use ttflat_support::files::OutputFile;
use ttflat_support::sniff::Content;
use ttflat_support::{Error, ErrorKind, Result, cancel, error};
use xxhash_rust::xxh3::xxh3_64;

use super::metadata::{Entry, FileMetadata, INDEX_KEY, Index};
use crate::batch::arrow_types::from_arrow;
use crate::batch::compression::{Compression, MAX_DECOMPRESSED};
use crate::batch::messages::{Batch, in_row};
use crate::batch::to_messages::Staging;
use crate::batch::write::Prepared;
use crate::framing::Framing;
use crate::read::first_message;
use crate::schema::MessageType;

/// The name of the column of messages.
const COLUMN: &str = "message";

/// About how many bytes of messages go into one record batch. Reading any row costs this much, and
/// each record batch adds about 400 bytes to the file.
const CHUNK_SIZE: usize = 1 << 20;

/// The largest message that a compressed record batch has room for, beside its other buffers.
const MAX_COMPRESSED_MESSAGE: usize = MAX_DECOMPRESSED - 64;

/// Writes a batch file to a stream of bytes. The file is complete only after [`Self::finish`].
pub struct BatchWriter<W: Write> {
    file: FileWriter<BufWriter<W>>,
    ty: MessageType,
    compression: Option<Compression>,
    index: Index,
    /// The messages of the next record batch, and the offsets of their ends after a first 0.
    messages: Vec<u8>,
    offsets: Vec<i32>,
    rows: usize,
    /// Whether a call failed after it had added some of its rows.
    is_broken: bool,
}

fn from_writer(cause: ArrowError) -> Error {
    match cause {
        ArrowError::IoError(_, cause) => cause.into(),
        other => from_arrow(other),
    }
}

impl<W: Write> BatchWriter<W> {
    /// Starts a file of messages of the type `ty`.
    pub fn new(sink: W, ty: MessageType, compression: Option<Compression>) -> Result<Self> {
        let metadata = FileMetadata::of(ty);
        let index = Index { metadata_checksum: metadata.checksum(), entries: Vec::new() };
        let column = Field::new(COLUMN, DataType::Binary, false);
        let schema = Schema::new_with_metadata(vec![column], metadata.0);
        let options =
            IpcWriteOptions::default().try_with_compression(compression.map(Compression::codec));
        let file = options
            .and_then(|it| FileWriter::try_new_with_options(BufWriter::new(sink), &schema, it));
        Ok(Self {
            file: file.map_err(from_writer)?,
            ty: ty.framed(Framing::SizePrefixed),
            compression,
            index,
            messages: Vec::new(),
            offsets: vec![0],
            rows: 0,
            is_broken: false,
        })
    }

    /// The type of the file's messages.
    pub fn message_type(&self) -> MessageType {
        self.ty
    }

    /// The number of rows so far.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// Appends the rows of `batch`, whose table must have the layout of the file's. Memory stays
    /// bounded, however large the batch is.
    ///
    /// If the call fails after it has added some rows, every later call fails too.
    pub fn write(&mut self, batch: &Batch) -> Result<()> {
        self.ty.accept(batch.ty)?;
        self.all_or_nothing(|this| Staging::default().each_piece(batch, |piece| this.add(piece)))
    }

    /// Like [`Self::write`], for size-prefixed messages of [`Self::message_type`].
    pub fn write_prepared(&mut self, messages: &Prepared) -> Result<()> {
        self.all_or_nothing(|this| this.add(messages.bytes()))
    }

    /// Writes the footer, and returns the stream.
    pub fn finish(mut self) -> Result<W> {
        self.all_or_nothing(Self::flush)?;
        self.file.write_metadata(INDEX_KEY, self.index.to_string());
        let sink = self.file.into_inner().map_err(from_writer)?;
        Ok(sink.into_inner().map_err(IntoInnerError::into_error)?)
    }

    fn all_or_nothing(&mut self, work: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        if self.is_broken {
            return Err(error!(
                Value,
                "an earlier write stopped after some of its rows, so this file cannot be completed"
            ));
        }
        let before = self.rows;
        let result = work(self);
        self.is_broken |= result.is_err() && self.rows != before;
        result
    }

    fn add(&mut self, mut messages: &[u8]) -> Result<()> {
        while !messages.is_empty() {
            let message = first_message(messages, Framing::SizePrefixed)?;
            messages = &messages[message.len()..];
            if self.compression.is_some() && message.len() > MAX_COMPRESSED_MESSAGE {
                let error = error!(Limit, "a message of 1 GiB or more cannot be stored compressed");
                return Err(in_row(error, self.rows));
            }
            if self.messages.len() + message.len() > CHUNK_SIZE {
                self.flush()?;
            }
            self.messages.try_reserve(message.len())?;
            self.messages.extend_from_slice(message);
            self.offsets.push(self.messages.len() as i32);
            self.rows += 1;
        }
        Ok(())
    }

    /// Writes the pending messages as a record batch.
    fn flush(&mut self) -> Result<()> {
        let (rows, size) = (self.offsets.len() - 1, self.messages.len());
        if rows == 0 {
            return Ok(());
        }
        cancel::check()?;
        self.is_broken = true;
        self.index.entries.push(Entry { rows, size, checksum: xxh3_64(&self.messages) });
        let values = Buffer::from_vec(std::mem::take(&mut self.messages));
        let offsets = OffsetBuffer::new(std::mem::replace(&mut self.offsets, vec![0]).into());
        let column = Arc::new(BinaryArray::new(offsets, values.clone(), None));
        RecordBatch::try_new(Arc::clone(self.file.schema()), vec![column])
            .and_then(|batch| self.file.write(&batch))
            .map_err(from_writer)?;
        // The memory is used again, because fresh pages would cost more than the copy into them.
        self.messages = values.into_vec().unwrap_or_default();
        self.messages.clear();
        self.is_broken = false;
        Ok(())
    }
}

impl<W: Write> fmt::Debug for BatchWriter<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "BatchWriter of {}, after {} rows", self.ty.def.short_name(), self.rows)
    }
}

impl Batch {
    /// Writes the rows as a batch file, which appears whole or not at all. A file of another kind
    /// is not replaced.
    pub fn save(&self, path: impl AsRef<Path>, compression: Option<Compression>) -> Result<()> {
        let path = path.as_ref();
        let save = || {
            let file = OutputFile::create_for(path, Content::Batch)?;
            let mut writer = BatchWriter::new(file, self.ty, compression)?;
            writer.write(self)?;
            writer.finish()?.finish()
        };
        save().map_err(|error| {
            if let ErrorKind::Io(_) = error.kind() { error.in_file(path) } else { error }
        })
    }
}
