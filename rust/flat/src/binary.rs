//! A whole `.ttnn`, `.ttm` or `.ttsys` file, and how its revision is told.

use std::path::{Path, PathBuf};

use bytes::Bytes;
use ttflat_support::{Error, Kind, Result, error, files, quoted, sniff};

use crate::container::Container;
use crate::read::Table;
use crate::schema::{Layout, Stamp, TableDef, short_name};
use crate::{Revision, read};

const IDENTIFIER: std::ops::Range<usize> = 8..12;
const VERSION_SLOT: u16 = 0;

/// How to open a [`Binary`].
#[derive(Clone, Copy, Debug)]
pub struct OpenOptions {
    /// Read with this revision, whatever the file says.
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
    warning: Option<String>,
}

impl Binary {
    /// Maps and opens a file.
    pub fn open(path: &Path, options: OpenOptions) -> Result<Self> {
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
        let stamp = Stamp::parse(header.stamp);
        if stamp.and_then(Stamp::kind).is_some_and(|other| other != kind) {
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

        let (expected, found) = (revision.identifier(kind), &bytes[IDENTIFIER]);
        if expected != found && known.is_some() && revision.source().is_none() {
            let (expected, found) = (expected.escape_ascii(), found.escape_ascii());
            let error =
                error!(Format, "expected the identifier {expected} of {revision}, found {found}");
            return Err(error.at(IDENTIFIER.start));
        }
        read::read_message(&bytes, root, options.verify).map_err(|error| match known {
            Some(_) => error,
            None => error.explained(format_args!(
                "{}, and the nearest, {revision}, does not fit",
                header.unknown()
            )),
        })?;

        let contradicted =
            own.filter(|own| !own.table(kind.root()).is_ok_and(|t| t.same_layout(root)));
        let warning = match (known, contradicted) {
            (None, _) => Some(format!(
                "{}, so this comes from a newer compiler, a branch or a fork. It opens as an outline, by the \
                 nearest revision, {revision}. To read all of it, run `ttflat schema add TT_MLIR_CHECKOUT --like FILE`",
                header.unknown()
            )),
            (_, Some(own)) => Some(format!(
                "revision {own} wrote this file, so values read as revision {revision} may be wrong"
            )),
            _ => None,
        };
        Ok(Self { bytes, texts, path: None, kind, revision, layout, root, warning })
    }

    /// The same file over a copy of its bytes, which nobody else can change.
    #[doc(hidden)]
    pub fn copied(&self) -> Result<Self> {
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(self.bytes.len()).map_err(std::io::Error::from)?;
        bytes.extend_from_slice(&self.bytes);
        let mut texts = self.texts.clone();
        for (_, text) in &mut texts {
            *text = Bytes::copy_from_slice(text);
        }
        Ok(Self { bytes: bytes.into(), texts, ..self.clone() })
    }

    /// The kind that the identifier in `bytes` names.
    pub fn kind_of(bytes: &[u8]) -> Option<Kind> {
        sniff::binary_kind(bytes)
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
    pub fn stamp(&self) -> Result<&str> {
        Ok(Header::read(&self.bytes, self.kind)?.stamp)
    }

    /// Its bytes with nothing changed but the stamp, if the new one is as long as the old.
    #[doc(hidden)]
    pub fn restamped(&self, to: Revision, stamp: &str) -> Option<Bytes> {
        let header =
            Header::read(&self.bytes, self.kind).ok().filter(|h| h.stamp.len() == stamp.len())?;
        if Stamp::parse(header.stamp).and_then(|own| own.catalog_revision(self.kind)) == Some(to) {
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

    /// What the user should be told before trusting its values.
    pub fn warning(&self) -> Option<&str> {
        self.warning.as_deref()
    }

    /// The root table.
    pub fn root(&self) -> Result<Table<'_>> {
        read::read_message(&self.bytes, self.root, false).map_err(|e| e.in_file(self.path()))
    }

    /// Writes it to a file, whole or not at all.
    pub fn save(&self, path: &Path) -> Result<()> {
        files::save_bytes(path, &self.bytes)
    }
}

/// The two slots that every root has had since the first revision.
struct Header<'a> {
    patch: u32,
    stamp: &'a str,
    stamp_position: usize,
}

impl<'a> Header<'a> {
    fn read(bytes: &'a [u8], kind: Kind) -> Result<Self> {
        let read = || {
            let root = read::root_position(bytes)?;
            let version = read::slot_position(bytes, root, VERSION_SLOT)?;
            let patch = version.map_or(Ok(0), |pos| read::bits_at(bytes, pos + 4, 4))? as u32;
            let Some(offset) = read::slot_position(bytes, root, Stamp::SLOT)? else {
                return Ok(Self { patch, stamp: "", stamp_position: root });
            };
            let stamp_position = read::follow(bytes, offset)?;
            Ok(Self { patch, stamp: read::string_at(bytes, stamp_position)?, stamp_position })
        };
        read().map_err(|error: Error| error.in_table(short_name(kind.root())))
    }

    fn unknown(&self) -> String {
        match Stamp::parse(self.stamp) {
            Some(stamp) => format!("no known revision has the {stamp}"),
            None => format!("no known revision writes {} as its hash", quoted(self.stamp)),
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
