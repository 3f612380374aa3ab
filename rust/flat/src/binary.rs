//! A whole `.ttnn`, `.ttm` or `.ttsys` file, and how its revision is told.

use std::fmt;
use std::path::{Path, PathBuf};

use bytes::Bytes;
use ttflat_support::{Error, Kind, Result, error, files, printable, quoted, sniff, warnings};

use crate::container::Container;
use crate::read;
use crate::read::Table;
use crate::schema::{Layout, Revision, SchemaId, TableDef, short_name};

const IDENTIFIER: std::ops::Range<usize> = 8..12;
const VERSION_SLOT: u16 = 0;

/// What a user can do about a file that opens as an outline.
pub const OUTLINE_WARNING: &str = "its schema is unknown, so it opens as an outline; to read \
    all of it, run `ttflat schema add INSTALLED_RUNTIME --like FILE`";

/// How to open a [`Binary`].
#[derive(Clone, Copy, Debug)]
pub struct OpenOptions {
    /// Read with this revision. It is an error if the file names one with another layout.
    pub revision: Option<Revision>,
    /// Check the whole structure first. Without it, bad bytes fail when they are read.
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
    /// Maps and opens a file.
    pub fn open(path: impl AsRef<Path>, options: OpenOptions) -> Result<Self> {
        let path = path.as_ref();
        Self::from_named_bytes(files::load(path)?, Some(path), options)
    }

    /// Opens bytes that are already in memory, without copying them.
    pub fn from_bytes(bytes: impl Into<Bytes>, options: OpenOptions) -> Result<Self> {
        Self::from_named_bytes(bytes.into(), None, options)
    }

    /// [`Self::from_bytes`] for the contents of the file `path`, which errors will name.
    pub fn from_named_bytes(
        bytes: Bytes,
        path: Option<&Path>,
        options: OpenOptions,
    ) -> Result<Self> {
        let binary = Self::without_warning(bytes, path, options)?;
        if !binary.is_exact() {
            let file = path.map(|path| format!("{}: ", path.display())).unwrap_or_default();
            warnings::warn(printable(&format!("{file}{OUTLINE_WARNING}")))?;
        }
        Ok(binary)
    }

    /// [`Self::from_named_bytes`] for a caller that deals with an outline itself.
    pub fn without_warning(
        bytes: Bytes,
        path: Option<&Path>,
        options: OpenOptions,
    ) -> Result<Self> {
        let binary = Self::identify(bytes, options).map_err(|error| error.in_file(path))?;
        Ok(Self { path: path.map(Path::to_owned), ..binary })
    }

    /// A file that this crate has just written.
    #[doc(hidden)]
    pub fn written(bytes: Bytes, revision: Revision) -> Result<Self> {
        Self::identify(bytes, OpenOptions { revision: Some(revision), verify: false })
    }

    fn identify(whole: Bytes, options: OpenOptions) -> Result<Self> {
        let Container { binary: bytes, texts } = Container::open(whole)?;
        let kind = Self::kind_of(&bytes).ok_or_else(|| foreign(&bytes))?;
        read::check_prefix(&bytes)?;
        let header = Header::read(&bytes, kind)?;
        let stamp = SchemaId::parse(&header.stamp);
        if stamp.and_then(SchemaId::kind).is_some_and(|other| other != kind) {
            let error = error!(Format, "expected the hash of a .{kind} file, found another kind's");
            return Err(error.at(header.stamp_position));
        }
        let own = match options.revision {
            Some(_) => stamp.and_then(|stamp| stamp.catalog_revision(kind)),
            None => stamp.map_or(Ok(None), |stamp| stamp.revision(kind))?,
        };
        let known = options.revision.or(own);
        let revision = known.unwrap_or_else(|| Revision::nearest(header.patch, stamp));
        let layout = if known.is_some() { revision.layout() } else { revision.outline() };
        let root = layout.table(kind.root()).unwrap_or(revision.table(kind.root())?);

        // A commit does not show changes that were never committed, so the user's schema wins.
        let is_own_schema =
            revision.source().is_some() && matches!(stamp, Some(SchemaId::Commit(_)));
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
            check_identifier(&bytes, revision, kind)?;
        }
        read::read_message(&bytes, root, options.verify).map_err(|error| match known {
            Some(_) => error,
            None => error.explained(format_args!(
                "{}, and the nearest, {revision}, does not fit",
                header.unknown()
            )),
        })?;
        Ok(Self { bytes, texts, path: None, kind, revision, layout, root })
    }

    /// The kind that the identifier in `bytes` names.
    pub fn kind_of(bytes: &[u8]) -> Option<Kind> {
        sniff::binary_kind(bytes)
    }

    /// Fails if `bytes` are a file of another kind than `kind`.
    #[doc(hidden)]
    pub fn check_kind(bytes: &[u8], kind: Kind) -> Result<()> {
        let Some(found) = Self::kind_of(bytes).filter(|&found| found != kind) else {
            return Ok(());
        };
        Err(error!(Format, "expected a .{kind} file, found a .{found} file").at(IDENTIFIER.start))
    }

    /// Which of the three kinds it is.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// Whether its revision is known, so that every field can be read.
    pub fn is_exact(&self) -> bool {
        std::ptr::eq(self.layout, self.revision.layout())
    }

    /// The types that it is read with: those of its revision, or their outline.
    pub fn layout(&self) -> &'static Layout {
        self.layout
    }

    /// The MLIR texts of the tt-xla container that it came in, by dialect.
    pub fn container_texts(&self) -> &[(&'static str, Bytes)] {
        &self.texts
    }

    /// Its schema hash or, in early revisions, its compiler's commit.
    pub fn schema_id(&self) -> Result<&str> {
        let header = Header::read(&self.bytes, self.kind)?;
        if header.stamp.is_empty() {
            Ok("")
        } else {
            read::string_at(&self.bytes, header.stamp_position)
        }
    }

    /// Its bytes with nothing changed but the stamp, if the new one is as long as the old.
    #[doc(hidden)]
    pub fn with_schema_id(&self, to: Revision, stamp: &str) -> Option<Bytes> {
        let header =
            Header::read(&self.bytes, self.kind).ok().filter(|h| h.stamp.len() == stamp.len())?;
        if SchemaId::parse(&header.stamp).and_then(|own| own.catalog_revision(self.kind))
            == Some(to)
        {
            return Some(self.bytes.clone());
        }
        let mut bytes = self.bytes.to_vec();
        bytes[header.stamp_position + 4..][..stamp.len()].copy_from_slice(stamp.as_bytes());
        bytes[IDENTIFIER].copy_from_slice(to.identifier(self.kind));
        Some(bytes.into())
    }

    /// The root table, for work that needs every field, which an outline cannot give.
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

    /// The revision that it is read with; for an outline, the nearest.
    pub fn revision(&self) -> Revision {
        self.revision
    }

    /// The file that it came from, if any.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// All of its bytes.
    pub fn bytes(&self) -> &Bytes {
        &self.bytes
    }

    /// The root table.
    pub fn root(&self) -> Result<Table<'_>> {
        read::read_message(&self.bytes, self.root, false).map_err(|e| e.in_file(self.path()))
    }

    /// Writes it to a file, whole or not at all.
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

fn check_identifier(bytes: &[u8], revision: Revision, kind: Kind) -> Result<()> {
    let expected = revision.identifier(kind);
    let found = &bytes[IDENTIFIER];
    if expected == found {
        return Ok(());
    }
    let error = error!(
        Format,
        "expected the identifier {} of {revision}, found {}",
        expected.escape_ascii(),
        found.escape_ascii()
    );
    Err(error.at(IDENTIFIER.start))
}

/// The two slots that every root has had since the first revision.
struct Header {
    patch: u32,
    /// It is cut short if it is too long for a stamp.
    stamp: String,
    stamp_position: usize,
}

impl Header {
    fn read(bytes: &[u8], kind: Kind) -> Result<Self> {
        Self::read_slots(bytes).map_err(|error| error.in_table(short_name(kind.root())))
    }

    fn read_slots(bytes: &[u8]) -> Result<Self> {
        let root = read::root_position(bytes)?;
        let patch = match read::slot_position(bytes, root, VERSION_SLOT)? {
            Some(version) => read::bits_at(bytes, version + 4, 4)? as u32,
            None => 0,
        };
        let Some(offset) = read::slot_position(bytes, root, SchemaId::SLOT)? else {
            return Ok(Self { patch, stamp: String::new(), stamp_position: root });
        };
        let stamp_position = read::follow(bytes, offset)?;
        let stamp = read::string_at(bytes, stamp_position)?.chars().take(400).collect();
        Ok(Self { patch, stamp, stamp_position })
    }

    fn unknown(&self) -> String {
        match SchemaId::parse(&self.stamp) {
            Some(stamp) => format!("no known revision has the {stamp}"),
            None => format!("no known revision writes {} as its hash", quoted(&self.stamp)),
        }
    }
}

fn foreign(bytes: &[u8]) -> Error {
    let expected = "expected a .ttnn, .ttm or .ttsys file";
    let described = sniff::describe_foreign(bytes).or_else(|| {
        let unprefixed = bytes.get(4..8).and_then(Kind::from_identifier);
        unprefixed.map(|_| "one without its size prefix; flatc needs --size-prefixed")
    });
    let tensor = sniff::is_tensor_file(bytes)
        .then_some("a tensor file, which ttflat.load_tensor and `ttflat info` read");
    match (described.or(tensor), bytes.get(IDENTIFIER)) {
        (Some(found), _) => error!(Format, "{expected}, found {found}").at(0),
        (None, Some(identifier)) => {
            let found = identifier.escape_ascii();
            error!(Format, "{expected}, found the identifier \"{found}\"").at(IDENTIFIER.start)
        }
        (None, None) => error!(Format, "{expected}, found only {} bytes", bytes.len()).at(0),
    }
}
