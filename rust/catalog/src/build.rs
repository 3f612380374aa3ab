//! Writes a whole file from a tree of values, and infers the file's kind and revision from the
//! tree.

use bytes::Bytes;
use ttflat_flat::Framing;
use ttflat_flat::MessageType;
use ttflat_flat::json::Target;
use ttflat_flat::write::{Input, Item, dumps_message, mismatch};
use ttflat_support::{Error, ErrorKind, Result, error};

use crate::kind::Kind;
use crate::revision::Revision;
use crate::schema_id::{SchemaId, check_layout};

/// Writes a root table as a file's bytes. Equal strings, vectors and tables are stored once.
///
/// If `kind` or `revision` is `None`, it is inferred from the schema hash or commit in the tree. A
/// tree with no hash and no commit gets the newest revision.
pub fn dumps(tree: &impl Input, kind: Option<Kind>, revision: Option<Revision>) -> Result<Bytes> {
    let target = FileTarget { kind, revision, framing: Framing::SizePrefixed };
    dumps_message(target.message_type(tree)?, tree)
}

/// What the caller says about a file that is to be written. The rest is inferred as in [`dumps`].
#[derive(Clone, Copy, Debug)]
pub struct FileTarget {
    /// The kind of file.
    pub kind: Option<Kind>,
    /// The revision to write.
    pub revision: Option<Revision>,
    /// The framing. Tenstorrent's own tools read only size-prefixed files.
    pub framing: Framing,
}

impl Target for FileTarget {
    fn message_type(&self, tree: &impl Input) -> Result<MessageType> {
        let origin = Origin::of(tree)?;
        let kind = origin.kind(self.kind)?;
        let revision = origin.revision(kind, self.revision)?;
        Ok(MessageType::new(kind.root(), Some(revision))?.framed(self.framing))
    }
}

/// What the input for a root table reveals about its file: the kind, and the schema hash or commit.
#[derive(Default)]
struct Origin {
    /// The kind of file, as inferred from which fields the input has.
    kind: Option<Kind>,
    hash: Option<String>,
    commit: Option<String>,
}

impl Origin {
    fn of(tree: &impl Input) -> Result<Self> {
        match tree.item()? {
            Item::View(view, _) if Kind::with_root(view.def().name).is_some() => Ok(Self {
                kind: Kind::with_root(view.def().name),
                hash: view.text(SchemaId::HASH_FIELD)?.map(str::to_owned),
                commit: view.text(SchemaId::COMMIT_FIELD)?.map(str::to_owned),
            }),
            Item::Map => Self::of_map(tree),
            _ => Err(mismatch("the root table of a file", tree)),
        }
    }

    fn of_map(tree: &impl Input) -> Result<Self> {
        let mut origin = Self::default();
        let mut is_settled = false;
        let visited = tree.entries(|key, value| {
            let key = key.trim().to_ascii_lowercase();
            match (&key[..], value.item()?) {
                (SchemaId::HASH_FIELD, Item::Text(text)) => {
                    origin.hash = Some(text.trim().to_ascii_lowercase())
                }
                (SchemaId::COMMIT_FIELD, Item::Text(text)) => {
                    origin.commit = Some(text.trim().to_ascii_lowercase())
                }
                ("product_identifier", _) => origin.kind = Some(Kind::Ttsys),
                ("programs", Item::List) => origin.kind = kind_of_programs(value)?,
                _ => {}
            }
            // A known hash fixes the kind and the revision, so the rest of a long JSON text need
            // not be read. Returning an error is the only way to stop `entries` early.
            is_settled =
                origin.hash.as_deref().and_then(SchemaId::parse).and_then(SchemaId::kind).is_some();
            if is_settled { Err(Error::new(ErrorKind::Interrupted, "")) } else { Ok(()) }
        });
        if !is_settled {
            visited?;
        }
        Ok(origin)
    }

    fn schema_id(&self) -> Option<SchemaId<'_>> {
        SchemaId::parse(self.hash.as_ref().or(self.commit.as_ref())?)
    }

    fn kind(&self, wanted: Option<Kind>) -> Result<Kind> {
        match (wanted, self.schema_id().and_then(SchemaId::kind).or(self.kind)) {
            (Some(wanted), Some(own)) if wanted != own => Err(error!(
                Value,
                "expected the root of a .{wanted} file, found that of a .{own} file"
            )),
            (Some(kind), _) | (_, Some(kind)) => Ok(kind),
            (None, None) => Err(error!(
                Value,
                "the kind is needed (ttnn, ttm or ttsys), as nothing in the tree tells it"
            )),
        }
    }

    fn revision(&self, kind: Kind, wanted: Option<Revision>) -> Result<Revision> {
        let own = self.schema_id().map_or(Ok(None), |schema_id| schema_id.revision(kind))?;
        let revision = match (wanted.or(own), self.schema_id()) {
            (Some(revision), _) => revision,
            (None, Some(schema_id @ SchemaId::Hash(_))) => {
                return Err(error!(
                    Revision,
                    "no known revision has the {schema_id}; name the one to write"
                ));
            }
            (None, _) => Revision::newest(),
        };
        // Check now that the tree's own revision has the same layout as `revision`. That gives a
        // clearer error than failing later at the first field that does not fit.
        if let Some(own) = own {
            check_layout(own, revision, kind)?;
        }
        Ok(revision)
    }
}

/// Infers the kind of file from the field names of its programs: `operations` means ttnn, and
/// `device_programs` or `command_queues` means ttm.
fn kind_of_programs(programs: &impl Input) -> Result<Option<Kind>> {
    let mut kind = None;
    programs.elements(|program| {
        if kind.is_some() || !matches!(program.item()?, Item::Map) {
            return Ok(());
        }
        program.entries(|key, _| {
            match key {
                "operations" => kind = Some(Kind::Ttnn),
                "device_programs" | "command_queues" => kind = Some(Kind::Ttm),
                _ => {}
            }
            Ok(())
        })
    })?;
    Ok(kind)
}
