//! Whole messages and files from a tree, and the revision that a tree says it is of.

use std::cell::Cell;

use bytes::Bytes;
use ttflat_support::{Error, ErrorKind, Kind, Result, error};

use super::encoder::Encoder;
use super::input::{Input, Item, mismatch};
use super::stamp::check_layout;
use super::writer::{Sharing, Writer};
use crate::schema::{Revision, SchemaId, TableDef};

/// Writes a root table as a file's bytes. Equal strings, vectors and tables are stored once.
///
/// Without `kind` or `revision`, they follow from the tree's own hash or commit. A tree that has
/// neither gets the newest revision.
pub fn dumps(tree: &impl Input, kind: Option<Kind>, revision: Option<Revision>) -> Result<Bytes> {
    dumps_with_room(tree, kind, revision, 0)
}

/// [`dumps`] into a buffer that starts with `room` bytes.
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
/// Equal objects are stored once in the root of a file, and beyond the first 4 KiB of any other.
pub fn dumps_table(def: &'static TableDef, tree: &impl Input, revision: Revision) -> Result<Bytes> {
    let mut writer = Writer::new(revision, sharing_for(def));
    write_message(&mut writer, def, tree)?;
    Ok(writer.into_bytes())
}

/// How much is shared in a message of this table.
#[inline(always)]
fn sharing_for(def: &TableDef) -> Sharing {
    if def.root_of.is_some() { Sharing::Always } else { Sharing::WhenLarge }
}

/// [`dumps_table`] for many small messages: `keep` borrows the bytes, and their memory is reused.
#[inline]
pub fn with_message<T>(
    def: &'static TableDef,
    tree: &impl Input,
    revision: Revision,
    keep: impl FnOnce(&[u8]) -> T,
) -> Result<T> {
    with_writer(def, revision, |writer| write_message(writer, def, tree).map(keep))
}

/// Lends this thread's writer, for messages of `def`. It keeps its memory, and all that it has
/// worked out from plans, from one call to the next.
#[inline(always)]
pub(crate) fn with_writer<T>(
    def: &TableDef,
    revision: Revision,
    work: impl FnOnce(&mut Writer) -> T,
) -> T {
    /// A buffer that has grown past this is freed.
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

/// What the root of a file says about itself.
#[derive(Default)]
struct Origin {
    /// The kind that its fields give away.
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
            // A known hash fixes the revision, so a long text need not be read to its end. The
            // visit can only be stopped by an error.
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
        let own = self.schema_id().map_or(Ok(None), |stamp| stamp.revision(kind))?;
        let revision = match (wanted.or(own), self.schema_id()) {
            (Some(revision), _) => revision,
            (None, Some(stamp @ SchemaId::Hash(_))) => {
                return Err(error!(
                    Revision,
                    "no known revision has the {stamp}; name the one to write"
                ));
            }
            (None, _) => Revision::newest(),
        };
        // Said now, this is clearer than the first field that does not fit.
        if let Some(own) = own {
            check_layout(own, revision, kind)?;
        }
        Ok(revision)
    }
}

/// The kind that has a field of these programs to itself.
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
