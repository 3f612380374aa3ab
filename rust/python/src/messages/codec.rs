//! Implements the methods of a table class that write or read one message.

use bytes::Bytes;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use ttflat::batch::MessageType;
use ttflat::build::{self, FileTarget, Signature};
use ttflat::json::Target;
use ttflat::read::{needs_revision, read_framed};
use ttflat::schema::OpenedFile;
use ttflat::{Framing, Kind, Revision, Schema, warnings};

use super::pickling::{Reduced, reduce_to_class};
use crate::buffers;
use crate::builders::files::json_to_message;
use crate::builders::input::Object;
use crate::cpython::{join_bytes, to_bytes};
use crate::errors::{Result, interruptible, interruptible_attached};
use crate::views::source::{Message, Source};
use crate::views::table::{TableType, framing_argument};
use crate::views::view::ViewClass;

type Any<'py> = Bound<'py, PyAny>;

/// A message of at least this many bytes is verified without the GIL, and can be interrupted. Most
/// such messages are a few large vectors, which take no time to verify, so the limit is high.
const DETACH_FROM: usize = 4 << 20;

/// Writes and reads the messages of one table.
#[pyclass(frozen, module = "ttflat._core")]
pub struct Codec {
    table: TableType,
    signature: Signature,
    /// If the table is the root of one of tt-mlir's files, the kind of that file.
    root_of: Option<Kind>,
}

impl Codec {
    pub fn new(table: TableType) -> Self {
        let root_of = Kind::with_root(&table.name).filter(|_| table.loaded.is_none());
        Self { signature: Signature::new(table.name.clone(), Vec::new()), table, root_of }
    }

    /// The type of a message that is not a file. A table of the catalog is looked up in `revision`.
    #[inline(always)]
    fn message_type(
        &self,
        revision: impl FnOnce() -> ttflat::Result<Revision>,
        framing: Option<Framing>,
    ) -> Result<(MessageType, Schema)> {
        let schema = self.table.loaded.map_or_else(|| revision().map(Schema::from), Ok)?;
        let def = self.signature.resolve(schema)?.def;
        Ok((MessageType::of(def, schema).framed(framing.unwrap_or(def.framing)), schema))
    }

    /// What is known about the file to write, if the table is the root of a file.
    #[inline(always)]
    fn file(&self, revision: Option<Revision>, framing: Option<Framing>) -> Option<FileTarget> {
        let framing = framing.unwrap_or(Framing::SizePrefixed);
        self.root_of.map(|kind| FileTarget { kind: Some(kind), revision, framing })
    }

    /// Implements `Table.from_json`.
    pub fn dumps_json<'py>(
        &self,
        source: &Any<'py>,
        revision: Option<&Any<'py>>,
        framing: Option<&str>,
    ) -> Result<Bound<'py, PyBytes>> {
        let (revision, framing) = (self.table.revision(revision)?, framing_argument(framing)?);
        let message = match self.file(revision, framing) {
            Some(file) => json_to_message(source, file)?,
            None => {
                let revision = || Ok(revision.unwrap_or_else(Revision::newest));
                json_to_message(source, self.message_type(revision, framing)?.0)?
            }
        };
        to_bytes(source.py(), &message)
    }
}

/// Opens a message that is a whole file, and warns if the file is an outline.
fn open_file(bytes: Bytes, ty: MessageType, verify: bool) -> ttflat::Result<OpenedFile> {
    let file = ty.open_file(bytes, verify)?;
    file.warning.map(|warning| warnings::warn(format_args!("{warning}"))).transpose()?;
    Ok(file)
}

#[pymethods]
impl Codec {
    /// Writes one table of this class, from a dict or a view, as a message.
    ///
    /// `framing` defaults to "plain" for a loaded schema, and otherwise to "size_prefixed". Only
    /// messages whose framing has a length can be concatenated.
    #[pyo3(signature = (tree, *, revision = None, framing = None))]
    pub fn dumps<'py>(
        &self,
        tree: &Any<'py>,
        revision: Option<&Any<'py>>,
        framing: Option<&str>,
    ) -> Result<Bound<'py, PyBytes>> {
        let py = tree.py();
        let tree: &Object<'_> = bytemuck::TransparentWrapper::wrap_ref(tree);
        let (revision, framing) = (self.table.revision(revision)?, framing_argument(framing)?);
        if let Some(file) = self.file(revision, framing) {
            let write = || build::dumps_message(file.message_type(tree)?, tree);
            return to_bytes(py, &interruptible_attached(write)?);
        }
        let revision = || Ok(revision.or_else(|| tree.revision()).unwrap_or_else(Revision::newest));
        let (ty, _) = self.message_type(revision, framing)?;
        build::with_message(ty, tree, |message| match message.as_slice() {
            Some(bytes) => to_bytes(py, bytes),
            None => join_bytes(py, message.pieces()),
        })?
    }

    /// Returns a view of the one message in `buffer`. Only a writable buffer is copied.
    ///
    /// Only a whole file records its revision, so any other table of the catalog needs `revision`.
    #[pyo3(signature = (buffer, *, revision = None, verify = true, framing = None))]
    pub fn loads<'py>(
        &self,
        buffer: &Any<'py>,
        revision: Option<&Any<'py>>,
        verify: bool,
        framing: Option<&str>,
    ) -> Result<Any<'py>> {
        let py = buffer.py();
        let (revision, framing) = (self.table.revision(revision)?, framing_argument(framing)?);
        let bytes = buffers::borrow_or_copy(buffer)?;
        let (bytes, def, schema, framing, verify) = match self.file(revision, framing) {
            Some(FileTarget { framing, .. }) => {
                let ty = MessageType::new(&self.table.name, revision)?.framed(framing);
                let file = interruptible(py, || open_file(bytes, ty, verify))?;
                (file.message, file.def, file.schema, framing, false)
            }
            None => {
                let revision = || revision.ok_or_else(|| needs_revision(&self.table.name));
                let (ty, schema) = self.message_type(revision, framing)?;
                (bytes, ty.def(), schema, ty.framing(), verify)
            }
        };
        let read = || read_framed(&bytes, def, framing, verify);
        let table = if bytes.len() < DETACH_FROM { read()? } else { interruptible(py, read)? };
        let (start, position) = (framing.buffer_start(), table.position());
        let end = start + table.buffer().len();
        let message = Message { source: Py::new(py, Source::new(bytes, schema))?, start, end };
        ViewClass::of(py, def, schema)?.view(py, message, position)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Reduced<'py>> {
        reduce_to_class(py, &self.table)
    }
}
