//! Writes a whole message or file from a tree of values. For a file, this module also infers the
//! kind and the revision from the tree.

use std::cell::Cell;

use bytes::Bytes;
use ttflat_support::{Error, ErrorKind, Kind, Result, error};

use super::encoder::Encoder;
use super::input::{Input, Item, mismatch};
use super::writer::{Sharing, Writer};
use crate::schema::{Revision, SchemaId, TableDef, check_layout};

/// Writes a root table as a file's bytes. Equal strings, vectors and tables are stored once.
///
/// If `kind` or `revision` is `None`, it is inferred from the schema hash or commit in the tree. A
/// tree with no hash and no commit gets the newest revision.
pub fn dumps(tree: &impl Input, kind: Option<Kind>, revision: Option<Revision>) -> Result<Bytes> {
    dumps_with_room(tree, kind, revision, 0)
}

/// Like [`dumps`], but reserves `room` bytes for the result first.
pub(crate) fn dumps_with_room(
    tree: &impl Input,
    kind: Option<Kind>,
    revision: Option<Revision>,
    room: usize,
) -> Result<Bytes> {
    let origin = Origin::of(tree)?;
    let kind = origin.kind(kind)?;
    let revision = origin.revision(kind, revision)?;
    let mut writer = Writer::new(revision, Sharing::Always);
    writer.reserve(room)?;
    write_message(&mut writer, revision.table(kind.root())?, tree)?;
    Ok(writer.into_bytes())
}

/// Writes any table of `revision` as a message.
///
/// If the table is the root of a file, equal objects are stored once. For any other table, equal
/// objects are merged only after the first 4 KiB of the message.
pub fn dumps_table(def: &'static TableDef, tree: &impl Input, revision: Revision) -> Result<Bytes> {
    let mut writer = Writer::new(revision, sharing_for(def));
    write_message(&mut writer, def, tree)?;
    Ok(writer.into_bytes())
}

/// Chooses when to merge equal objects in a message whose root table is `def`.
#[inline(always)]
fn sharing_for(def: &TableDef) -> Sharing {
    if def.root_of.is_some() { Sharing::Always } else { Sharing::WhenLarge }
}

/// Like [`dumps_table`], but passes the bytes to `keep` and returns its result. This is faster for
/// many small messages, because the next call reuses the buffer.
#[inline]
pub fn with_message<T>(
    def: &'static TableDef,
    tree: &impl Input,
    revision: Revision,
    keep: impl FnOnce(&[u8]) -> T,
) -> Result<T> {
    with_writer(def, revision, |writer| write_message(writer, def, tree).map(keep))
}

/// Runs `work` with this thread's writer, set up for messages of `def`. The writer keeps its buffer
/// and its caches from one call to the next.
#[inline(always)]
pub(crate) fn with_writer<T>(
    def: &TableDef,
    revision: Revision,
    work: impl FnOnce(&mut Writer) -> T,
) -> T {
    /// A buffer that has grown past this size is freed instead of reused.
    const MAX_REUSED: usize = 64 << 10;
    thread_local!(static SPARE: Cell<Option<Box<Writer>>> = const { Cell::new(None) });

    let sharing = sharing_for(def);
    let mut writer = SPARE.take().unwrap_or_else(|| Box::new(Writer::new(revision, sharing)));
    (writer.revision, writer.sharing) = (revision, sharing);
    let result = work(&mut writer);
    writer.shrink_to(MAX_REUSED);
    SPARE.set(Some(writer));
    result
}

/// Writes `tree` as the next message of `writer`.
#[inline(always)]
pub(crate) fn write_message<'w>(
    writer: &'w mut Writer,
    def: &'static TableDef,
    tree: &impl Input,
) -> Result<&'w [u8]> {
    writer.clear();
    let position = Encoder::new(writer).root(def, tree)?;
    writer.finish(position, def)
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
            Item::View(view, _) if view.def().root_of.is_some() => Ok(Self {
                kind: view.def().root_of,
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
