//! Opens a whole `.ttnn`, `.ttm` or `.ttsys` file, and identifies its revision.
//!
//! The file may be inside tt-xla's `TTSERv00` container, which also holds two MLIR texts.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};

use bytes::Bytes;
use ttflat_flat::Framing;
use ttflat_flat::read::{self, Envelope, Table};
use ttflat_flat::schema::{Layout, OpenedFile, TableDef, short_name};
use ttflat_support::{Error, Result, error, files, quoted, sniff, warnings};

use crate::kind::Kind;
use crate::revision::Revision;
use crate::schema_id::SchemaId;
use crate::store;

const VERSION_SLOT: u16 = 0;

/// The warning for a file whose revision is unknown, so that it opens as an outline. The text tells
/// the user how to add the missing schema.
pub const OUTLINE_WARNING: &str = "its schema is unknown, so it opens as an outline; to read \
    all of it, run `ttflat schema add INSTALLED_RUNTIME --like FILE`";

/// How to open a [`Binary`].
#[derive(Clone, Copy, Debug)]
pub struct OpenOptions {
    /// The revision to read the file with. Opening fails if the file's schema id identifies a
    /// revision with a different layout.
    pub revision: Option<Revision>,
    /// Whether to verify the whole file first. If false, bad bytes cause an error only when they
    /// are read.
    pub verify: bool,
}

impl Default for OpenOptions {
    fn default() -> Self {
        Self { revision: None, verify: true }
    }
}

/// An opened file. Cloning shares its bytes.
#[derive(Clone)]
pub struct Binary {
    bytes: Bytes,
    texts: Vec<(&'static str, Bytes)>,
    path: Option<PathBuf>,
    kind: Kind,
    revision: Revision,
    layout: &'static Layout,
    root: &'static TableDef,
}

impl Binary {
    /// Memory-maps the file at `path` and opens it.
    pub fn open(path: impl AsRef<Path>, options: OpenOptions) -> Result<Self> {
        let path = path.as_ref();
        Self::from_named_bytes(files::load(path)?, Some(path), options)
    }

    /// Opens bytes that are already in memory, without copying them.
    pub fn from_bytes(bytes: impl Into<Bytes>, options: OpenOptions) -> Result<Self> {
        Self::from_named_bytes(bytes.into(), None, options)
    }

    /// Like [`Self::from_bytes`], for the contents of the file `path`. Errors and warnings name
    /// that path.
    pub fn from_named_bytes(
        bytes: Bytes,
        path: Option<&Path>,
        options: OpenOptions,
    ) -> Result<Self> {
        let binary = Self::without_warning(bytes, path, options)?;
        if !binary.is_exact() {
            let file = path.map(|path| format!("{}: ", path.display())).unwrap_or_default();
            warnings::warn(format_args!("{file}{OUTLINE_WARNING}"))?;
        }
        Ok(binary)
    }

    /// Like [`Self::from_named_bytes`], but gives no warning if the file opens as an outline.
    pub fn without_warning(
        bytes: Bytes,
        path: Option<&Path>,
        options: OpenOptions,
    ) -> Result<Self> {
        let binary = Self::identify(bytes, Framing::SizePrefixed, options)
            .map_err(|error| error.in_file(path))?;
        Ok(Self { path: path.map(Path::to_owned), ..binary })
    }

    /// Wraps bytes that ttflat has just written in `revision`, without verifying them.
    pub fn written(bytes: Bytes, revision: Revision) -> Result<Self> {
        Self::identify(
            bytes,
            Framing::SizePrefixed,
            OpenOptions { revision: Some(revision), verify: false },
        )
    }

    /// Finds the revision and the root table of a file. Unless `framing` is size-prefixed, the
    /// result is no real `Binary`, and only [`open_message`] may use it.
    fn identify(whole: Bytes, framing: Framing, options: OpenOptions) -> Result<Self> {
        let Container { binary: bytes, texts } = Container::open(whole)?;
        let kind = kind_in(&bytes, framing).ok_or_else(|| foreign(&bytes, framing))?;
        let header = Header::read(&bytes, kind, framing)?;
        let schema_id = SchemaId::parse(&header.schema_id);
        if schema_id.and_then(SchemaId::kind).is_some_and(|other| other != kind) {
            let error = error!(Format, "expected the hash of a .{kind} file, found another kind's");
            return Err(error.at(header.schema_id_position));
        }
        let own = match options.revision {
            Some(_) => schema_id.and_then(|schema_id| schema_id.catalog_revision(kind)),
            None => schema_id.map_or(Ok(None), |schema_id| schema_id.revision(kind))?,
        };
        let known = options.revision.or(own);
        let revision = known.unwrap_or_else(|| Revision::nearest(header.patch, schema_id));
        let layout = if known.is_some() { revision.layout() } else { revision.outline() };
        let root = layout.table(kind.root()).unwrap_or(revision.table(kind.root())?);

        // A compiler may have been built with uncommitted schema changes, so the commit in a file
        // does not prove its layout. A schema from the user may therefore differ from that commit's
        // revision.
        let is_own_schema =
            revision.source().is_some() && matches!(schema_id, Some(SchemaId::Commit(_)));
        if let Some(own) = own.filter(|&own| own != revision && !is_own_schema)
            && !own.table(kind.root())?.same_layout(root)
        {
            return Err(error!(
                Revision,
                "revision {own} wrote this file, and revision {revision} has another layout; leave \
                 the revision out, or use convert to rewrite the file for it"
            ));
        }
        if known.is_some() && revision.source().is_none() {
            check_identifier(&bytes, framing, revision, kind)?;
        }
        read::read_without_advice(&bytes, root, framing, options.verify).map_err(|error| {
            match known {
                Some(_) => error,
                None => error.explained(format_args!(
                    "{}, and the nearest, {revision}, does not fit",
                    header.unknown()
                )),
            }
        })?;
        Ok(Self { bytes, texts, path: None, kind, revision, layout, root })
    }

    /// The kind of file that `bytes` hold, according to their file identifier.
    pub fn kind_of(bytes: &[u8]) -> Option<Kind> {
        kind_in(bytes, Framing::SizePrefixed)
    }

    /// Whether the file is a `.ttnn`, a `.ttm` or a `.ttsys`.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// Whether the file's revision is known, so that every field can be read. If not, the file is
    /// an outline, whose operations cannot be read.
    pub fn is_exact(&self) -> bool {
        std::ptr::eq(self.layout, self.revision.layout())
    }

    /// The layout that the file is read with. If the file is not exact, this is an outline layout,
    /// in which the tags and bodies of operations are unreadable.
    pub fn layout(&self) -> &'static Layout {
        self.layout
    }

    /// The MLIR texts in the file's tt-xla container, each with the name of its dialect. The slice
    /// is empty if the file had no container.
    pub fn container_texts(&self) -> &[(&'static str, Bytes)] {
        &self.texts
    }

    /// The file's schema hash or, in early revisions, the commit of its compiler.
    pub fn schema_id(&self) -> Result<&str> {
        let header = Header::read(&self.bytes, self.kind, Framing::SizePrefixed)?;
        if header.schema_id.is_empty() {
            Ok("")
        } else {
            read::string_at(&self.bytes, header.schema_id_position)
        }
    }

    /// Copies the file's bytes, and replaces only the schema id (with `schema_id`) and the file
    /// identifier (with the identifier of revision `to`). Returns `None` if the new id differs in
    /// length from the old id.
    pub fn with_schema_id(&self, to: Revision, schema_id: &str) -> Option<Bytes> {
        let header = Header::read(&self.bytes, self.kind, Framing::SizePrefixed)
            .ok()
            .filter(|h| h.schema_id.len() == schema_id.len())?;
        if SchemaId::parse(&header.schema_id).and_then(|own| own.catalog_revision(self.kind))
            == Some(to)
        {
            return Some(self.bytes.clone());
        }
        let mut bytes = self.bytes.to_vec();
        bytes[header.schema_id_position + 4..][..schema_id.len()]
            .copy_from_slice(schema_id.as_bytes());
        bytes[identifier_range(Framing::SizePrefixed)].copy_from_slice(to.identifier(self.kind));
        Some(bytes.into())
    }

    /// The root table, for work that needs every field. Fails if the file is an outline.
    pub fn exact_root(&self) -> Result<Table<'_>> {
        if self.is_exact() {
            return self.root();
        }
        let error = error!(
            Revision,
            "this file is of no known revision, so only its outline can be read; \
             add its schema with `ttflat schema add`, or name one with revision="
        );
        Err(error.in_file(self.path()))
    }

    /// The revision that the file is read with. For an outline, this is the nearest known revision.
    pub fn revision(&self) -> Revision {
        self.revision
    }

    /// The path that the file was opened from, if any.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// The bytes of the file.
    pub fn bytes(&self) -> &Bytes {
        &self.bytes
    }

    /// Returns a view of the file's root table. This also works for an outline.
    pub fn root(&self) -> Result<Table<'_>> {
        read::read_message(&self.bytes, self.root, false).map_err(|e| e.in_file(self.path()))
    }

    /// Writes the file to `path` atomically.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        files::save_bytes(path.as_ref(), &self.bytes)
    }
}

impl fmt::Debug for Binary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Binary")
            .field("kind", &self.kind)
            .field("revision", &self.revision)
            .field("is_exact", &self.is_exact())
            .field("size", &self.bytes.len())
            .field("path", &self.path)
            .finish()
    }
}

/// Opens a file in any framing, as a message of a batch or of a table's `loads`. Fails if `kind` is
/// given and the file is of another kind.
pub(crate) fn open_message(
    message: Bytes,
    kind: Option<Kind>,
    framing: Framing,
    options: OpenOptions,
) -> Result<OpenedFile> {
    let check_kind = |bytes| match kind.zip(kind_in(bytes, framing)) {
        Some((kind, found)) if kind != found => {
            let error = error!(Format, "expected a .{kind} file, found a .{found} file");
            Err(error.at(identifier_range(framing).start))
        }
        _ => Ok(()),
    };
    check_kind(&message)?;
    let binary = Binary::identify(message.clone(), framing, options)?;
    // The file in a container shows its kind only once the container is open.
    check_kind(&binary.bytes)?;
    Ok(OpenedFile {
        message: binary.bytes.clone(),
        def: binary.root,
        schema: binary.revision.into(),
        warning: (!binary.is_exact()).then_some(OUTLINE_WARNING),
    })
}

/// Where the file identifier lies in a file with this framing.
fn identifier_range(framing: Framing) -> Range<usize> {
    let start = framing.buffer_start() + framing.root_offset() + 4;
    start..start + 4
}

fn kind_in(bytes: &[u8], framing: Framing) -> Option<Kind> {
    Kind::from_identifier(bytes.get(identifier_range(framing))?)
}

fn check_identifier(bytes: &[u8], framing: Framing, revision: Revision, kind: Kind) -> Result<()> {
    let expected = revision.identifier(kind);
    let found = &bytes[identifier_range(framing)];
    if expected == found {
        return Ok(());
    }
    let error = error!(
        Format,
        "expected the identifier {} of {revision}, found {}",
        expected.escape_ascii(),
        found.escape_ascii()
    );
    Err(error.at(identifier_range(framing).start))
}

/// The first two fields of the root table, which are the same in every revision and so can be read
/// before the revision is known.
struct Header {
    patch: u32,
    /// The text of the schema id field, truncated if it is far too long to be an id.
    schema_id: String,
    schema_id_position: usize,
}

impl Header {
    fn read(bytes: &[u8], kind: Kind, framing: Framing) -> Result<Self> {
        Self::read_slots(Envelope::open(bytes, framing)?).map_err(|error| {
            error.shifted(framing.buffer_start()).in_table(short_name(kind.root()))
        })
    }

    fn read_slots(Envelope { buffer: bytes, root }: Envelope<'_>) -> Result<Self> {
        let patch = match read::slot_position(bytes, root, VERSION_SLOT)? {
            Some(version) => read::bits_at(bytes, version + 4, 4)? as u32,
            None => 0,
        };
        let Some(offset) = read::slot_position(bytes, root, SchemaId::SLOT)? else {
            return Ok(Self { patch, schema_id: String::new(), schema_id_position: root });
        };
        let schema_id_position = read::follow(bytes, offset)?;
        let schema_id = read::string_at(bytes, schema_id_position)?.chars().take(400).collect();
        Ok(Self { patch, schema_id, schema_id_position })
    }

    fn unknown(&self) -> String {
        match SchemaId::parse(&self.schema_id) {
            Some(schema_id) => format!("no known revision has the {schema_id}"),
            None => format!("no known revision writes {} as its hash", quoted(&self.schema_id)),
        }
    }
}

fn foreign(bytes: &[u8], framing: Framing) -> Error {
    let expected = "expected a .ttnn, .ttm or .ttsys file";
    let described = sniff::describe_foreign(bytes).or_else(|| {
        let unprefixed = kind_in(bytes, Framing::Plain);
        unprefixed.map(|_| "one without its size prefix; flatc needs --size-prefixed")
    });
    let tensor = sniff::is_tensor_file(bytes)
        .then_some("a tensor file, which ttflat.load_tensor and `ttflat info` read");
    match (described.or(tensor), bytes.get(identifier_range(framing))) {
        (Some(found), _) => error!(Format, "{expected}, found {found}").at(0),
        (None, Some(identifier)) => {
            let found = identifier.escape_ascii();
            error!(Format, "{expected}, found the identifier \"{found}\"")
                .at(identifier_range(framing).start)
        }
        (None, None) => error!(Format, "{expected}, found only {} bytes", bytes.len()).at(0),
    }
}

const CONTAINER_MAGIC: &[u8] = b"TTSERv00";
const CONTAINER_PARTS: [&str; 3] = ["ttir", "ttnn", "binary"];

/// A container's header has the magic bytes, and then an offset and a size for each part. The
/// offsets count from the end of the header.
const CONTAINER_HEADER_SIZE: usize = 56;

struct Container {
    binary: Bytes,
    texts: Vec<(&'static str, Bytes)>,
}

impl Container {
    /// Splits a container into its binary and its MLIR texts. If `bytes` are not a container, they
    /// are all taken as the binary.
    fn open(bytes: Bytes) -> Result<Self> {
        if !bytes.starts_with(CONTAINER_MAGIC) {
            return Ok(Self { binary: bytes, texts: Vec::new() });
        }
        let part = |index: usize| {
            let entry = CONTAINER_MAGIC.len() + 16 * index;
            let offset = read::bits_at(&bytes, entry, 8)?;
            let size = read::bits_at(&bytes, entry + 8, 8)?;
            let end = offset.saturating_add(size).saturating_add(CONTAINER_HEADER_SIZE as u64);
            if end > bytes.len() as u64 {
                let expected =
                    format!("the container's {} to end at {end}", CONTAINER_PARTS[index]);
                let error =
                    error!(Format, "truncated: expected {expected}, found {} bytes", bytes.len());
                return Err(error.at(entry));
            }
            Ok(bytes.slice((end - size) as usize..end as usize))
        };
        Ok(Self {
            texts: vec![(CONTAINER_PARTS[0], part(0)?), (CONTAINER_PARTS[1], part(1)?)],
            binary: part(2)?,
        })
    }
}

/// Saves `schema` in the user's data folder, under the schema hash of the example file `like`.
/// Files with that hash then open with `schema`. Fails unless `like` verifies under `schema`.
pub fn add_schema(schema: Revision, like: impl AsRef<Path>) -> Result<Revision> {
    let like = like.as_ref();
    let binary = Binary::open(like, OpenOptions { revision: Some(schema), verify: true })?;
    let kind = binary.kind();
    let text = binary.schema_id()?;
    let Some(schema_id) = SchemaId::parse(text) else {
        let error = error!(Value, "it has no hash to remember a schema by, only {}", quoted(text));
        return Err(error.in_file(like));
    };
    if let (SchemaId::Hash(_), Some(known)) = (schema_id, schema_id.catalog_revision(kind)) {
        return Err(error!(Value, "its hash is already known, as revision {known}").in_file(like));
    }
    let stored = schema.with_schema_id(kind, text)?;
    store::save(stored, kind, text)?;
    Ok(stored)
}
