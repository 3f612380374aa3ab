//! Implements the methods `dumps` and `loads` of a table class.

use pyo3::prelude::*;
use pyo3::types::PyBytes;
use ttflat::build::{self, Signature};
use ttflat::read::{needs_revision, read_message};
use ttflat::{Kind, OpenOptions, Revision};

use crate::buffers;
use crate::builders::input::Object;
use crate::cpython::to_bytes;
use crate::errors::{Result, interruptible_attached};
use crate::revision;
use crate::views::binary::Binary;
use crate::views::source::{Message, Source};
use crate::views::view::ViewClass;

type Any<'py> = Bound<'py, PyAny>;

/// Writes and reads the messages of one table, in any revision.
#[pyclass(frozen, module = "ttflat._core")]
pub struct Codec {
    signature: Signature,
    /// If the table is the root of a file format, the kind of that file.
    root_of: Option<Kind>,
}

impl Codec {
    pub fn new(table: String) -> Self {
        let root_of = Kind::ALL.into_iter().find(|kind| kind.root() == table);
        Self { signature: Signature::new(table, Vec::new()), root_of }
    }

    fn table(&self) -> &str {
        self.signature.table()
    }
}

#[pymethods]
impl Codec {
    /// Writes one table of this class, from a dict or a view, as a size-prefixed message.
    ///
    /// The size of a message is a multiple of 8, so messages can be concatenated.
    #[pyo3(signature = (tree, *, revision = None))]
    pub fn dumps<'py>(
        &self,
        tree: &Any<'py>,
        revision: Option<&Any<'py>>,
    ) -> Result<Bound<'py, PyBytes>> {
        let py = tree.py();
        let tree: &Object<'_> = bytemuck::TransparentWrapper::wrap_ref(tree);
        let revision = revision::optional(revision)?;
        if self.root_of.is_some() {
            let file = interruptible_attached(|| build::dumps(tree, self.root_of, revision))?;
            return to_bytes(py, &file);
        }
        let revision = revision.or_else(|| tree.revision()).unwrap_or_else(Revision::newest);
        let def = self.signature.resolve(revision)?.def;
        build::with_message(def, tree, revision, |message| to_bytes(py, message))?
    }

    /// Returns a view of the one message in `buffer`. Only a writable buffer is copied.
    ///
    /// Only a whole file records its revision, so any other table needs `revision`.
    #[pyo3(signature = (buffer, *, revision = None, verify = true))]
    pub fn loads<'py>(
        &self,
        buffer: &Any<'py>,
        revision: Option<&Any<'py>>,
        verify: bool,
    ) -> Result<Any<'py>> {
        let py = buffer.py();
        let revision = revision::optional(revision)?;
        let bytes = buffers::borrow_or_copy(buffer)?;
        if let Some(kind) = self.root_of {
            ttflat::Binary::check_kind(&bytes, kind)?;
            return Binary::open_bytes(py, bytes, OpenOptions { revision, verify })?.root(py);
        }
        let revision = revision.ok_or_else(|| needs_revision(self.table()))?;
        let def = self.signature.resolve(revision)?.def;
        let position = read_message(&bytes, def, verify)?.position();
        let message = Message::whole(Py::new(py, Source::new(bytes, revision))?);
        ViewClass::of(py, def)?.view(py, message, position)
    }
}
