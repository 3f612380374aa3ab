//! `dumps`, `loads` and `iter_loads` of one table.

use std::sync::Mutex;

use pyo3::prelude::*;
use pyo3::types::PyBytes;
use ttflat::build::{self, Signature};
use ttflat::read::read_message;
use ttflat::schema::TableDef;
use ttflat::{Kind, OpenOptions, Revision};
use ttflat_flat::read::ShapeCache;

use super::reader::{read_bare, read_root};
use super::stream::{Contents, Messages};
use crate::buffers::arrays;
use crate::builders::input::Object;
use crate::cpython::state_of;
use crate::cpython::to_bytes;
use crate::errors::{Result, interruptible_attached};
use crate::revision;
use crate::views::source::{Message, Source};
use crate::views::view::TableView;

type Any<'py> = Bound<'py, PyAny>;

/// How many shapes of message the `loads` of one table learns.
const MAX_SHAPES: u16 = 64;

/// Writes and reads the messages of one table, in any revision.
#[pyclass(frozen, module = "ttflat._core")]
pub struct Codec {
    signature: Signature,
    /// The kind of file that the table is the root of.
    root_of: Option<Kind>,
    /// For the revision that `loads` was last given. Nobody waits for this lock.
    shapes: Mutex<Option<ShapeCache>>,
}

impl Codec {
    /// Writes one message, and lends its bytes to `keep`. Without `revision`, a view keeps its own.
    #[inline(always)]
    pub fn write<T>(
        &self,
        tree: &Object<'_>,
        revision: Option<Revision>,
        keep: impl FnOnce(&[u8]) -> T,
    ) -> Result<T> {
        if self.root_of.is_some() {
            return Ok(keep(&interruptible_attached(|| {
                build::dumps(tree, self.root_of, revision)
            })?));
        }
        let revision = revision.unwrap_or_else(|| own_or_newest(tree));
        Ok(build::with_message(self.signature.resolve(revision)?.def, tree, revision, keep)?)
    }

    /// The revision that [`Self::write`] chooses for `tree`, unless that is a file, which names its own.
    pub fn default_revision(&self, tree: &Object<'_>) -> Option<Revision> {
        self.root_of.is_none().then(|| own_or_newest(tree))
    }

    fn bare(&self, revision: Option<Revision>) -> Result<(&'static TableDef, Revision)> {
        let revision = revision.ok_or_else(|| ttflat_flat::read::needs_revision(self.table()))?;
        Ok((self.signature.resolve(revision)?.def, revision))
    }
}

#[inline(always)]
fn own_or_newest(tree: &Object<'_>) -> Revision {
    state_of::<TableView>(&tree.0)
        .map_or_else(Revision::newest, |view| view.message.source.get().revision)
}

#[pymethods]
impl Codec {
    #[new]
    pub fn new(table: String) -> Self {
        let root_of = Kind::ALL.into_iter().find(|kind| kind.root() == table);
        Self { signature: Signature::new(table, Vec::new()), root_of, shapes: Mutex::new(None) }
    }

    /// The qualified name of the table.
    #[getter]
    pub fn table(&self) -> &str {
        self.signature.table()
    }

    /// One table of this class, from a dict or a view, as a size-prefixed message.
    ///
    /// Its size is a multiple of 8, so messages can be concatenated.
    #[pyo3(signature = (tree, *, revision = None))]
    pub fn dumps<'py>(
        &self,
        tree: &Any<'py>,
        revision: Option<&Any<'py>>,
    ) -> Result<Bound<'py, PyBytes>> {
        let object = bytemuck::TransparentWrapper::wrap_ref(tree);
        self.write(object, revision::optional(revision)?, |bytes| to_bytes(tree.py(), bytes))?
    }

    /// A view of the one message in `buffer`, which is copied only if it is writable.
    ///
    /// A bare table has no hash, so `revision` is needed for all but the root of a file.
    #[pyo3(signature = (buffer, *, revision = None, verify = true))]
    pub fn loads<'py>(
        &self,
        buffer: &Any<'py>,
        revision: Option<&Any<'py>>,
        verify: bool,
    ) -> Result<Any<'py>> {
        let py = buffer.py();
        let revision = revision::optional(revision)?;
        if let Some(kind) = self.root_of {
            return read_root(py, arrays::buffer(buffer)?, kind, OpenOptions { revision, verify });
        }
        let (def, revision) = self.bare(revision)?;
        let message = Message::whole(Py::new(py, Source::new(arrays::buffer(buffer)?, revision))?);
        if verify {
            match self.shapes.try_lock() {
                Ok(mut shapes) => {
                    shapes.take_if(|shapes| !std::ptr::eq(shapes.def(), def));
                    shapes
                        .get_or_insert_with(|| ShapeCache::new(def, MAX_SHAPES))
                        .verify(message.bytes())?;
                }
                Err(_) => _ = read_message(message.bytes(), def, true)?,
            }
        }
        read_bare(py, message, def, None)
    }

    /// Views of the concatenated messages in a buffer, or in a binary stream that has `read`.
    #[pyo3(signature = (source, *, revision = None, verify = true))]
    pub fn iter_loads(
        &self,
        source: &Any<'_>,
        revision: Option<&Any<'_>>,
        verify: bool,
    ) -> Result<Messages> {
        let revision = revision::optional(revision)?;
        let contents = match self.root_of {
            Some(kind) => Contents::Files(kind, OpenOptions { revision, verify }),
            None => {
                let (def, revision) = self.bare(revision)?;
                Contents::bare(def, revision, verify)
            }
        };
        Messages::new(contents, source)
    }
}
