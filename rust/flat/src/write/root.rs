//! Whole files: choosing their revision, and stamping them so that they reopen as it.

use std::cell::Cell;

use bytes::Bytes;
use ttflat_support::{Kind, Result, error};

use super::encode::Encoder;
use super::input::mismatch;
use super::writer::Writer;
use super::{Input, Item};
use crate::Revision;
use crate::read::string_at;
use crate::schema::{Stamp, TableDef};

/// Writes a root table as a file's bytes. Equal strings, vectors and tables are stored once.
///
/// Without `kind` or `revision`, they follow from the tree's own hash or commit. A tree that has
/// neither gets the newest revision.
pub fn dumps(tree: &impl Input, kind: Option<Kind>, revision: Option<Revision>) -> Result<Bytes> {
    let (own_kind, text) = origin(tree)?;
    let stamp = Stamp::parse(&text);
    let own_kind = stamp.and_then(Stamp::kind).or(own_kind);
    let Some(kind) = kind.or(own_kind) else {
        return Err(error!(
            Value,
            "the kind is needed (ttnn, ttm or ttsys), as nothing in the tree tells it"
        ));
    };
    if let Some(own) = own_kind.filter(|&own| own != kind) {
        return Err(error!(
            Value,
            "expected the root of a .{kind} file, found that of a .{own} file"
        ));
    }
    let own = stamp.map_or(Ok(None), |stamp| stamp.revision(kind))?;
    let revision = match (revision.or(own), stamp) {
        (Some(revision), _) => revision,
        (None, Some(stamp @ Stamp::Hash(_))) => {
            return Err(error!(
                Revision,
                "no known revision has the {stamp}; name the one to write"
            ));
        }
        (None, _) => Revision::newest(),
    };
    // Said now, this is clearer than the first field that does not fit.
    own.map_or(Ok(()), |own| check_layout(own, revision, kind))?;
    dumps_table(revision.table(kind.root())?, tree, revision)
}

/// Writes any table of `revision` as a message. Equal objects are stored once.
pub fn dumps_table(def: &'static TableDef, tree: &impl Input, revision: Revision) -> Result<Bytes> {
    let mut writer = Writer::new(revision, true);
    writer.message(def, tree)?;
    Ok(writer.into_bytes())
}

/// [`dumps_table`] for many small messages: `keep` borrows the bytes, and their memory is reused.
pub fn with_message<T>(
    def: &'static TableDef,
    tree: &impl Input,
    revision: Revision,
    keep: impl FnOnce(&[u8]) -> T,
) -> Result<T> {
    /// A writer that has grown past this is freed.
    const MAX_REUSED: usize = 4 << 10;
    thread_local!(static SPARE: Cell<Option<Box<Writer>>> = const { Cell::new(None) });

    let mut writer = SPARE.take().unwrap_or_else(|| Box::new(Writer::new(revision, true)));
    writer.revision = revision;
    let kept = keep(writer.message(def, tree)?);
    if writer.written().len() <= MAX_REUSED {
        writer.reset();
        SPARE.set(Some(writer));
    }
    Ok(kept)
}

/// The kind that has a field of this tree, or of one of its programs, to itself.
fn kind_by_shape(tree: &impl Input, is_root: bool) -> Option<Kind> {
    let mut kind = None;
    let visited = tree.entries(|key, value| {
        match (key, value.item()?) {
            ("product_identifier", _) => kind = Some(Kind::Ttsys),
            ("operations", _) => kind = Some(Kind::Ttnn),
            ("device_programs" | "command_queues", _) => kind = Some(Kind::Ttm),
            ("programs", Item::List) if is_root => value.elements(|program| {
                if kind.is_none() && matches!(program.item()?, Item::Map) {
                    kind = kind_by_shape(program, false);
                }
                Ok(())
            })?,
            _ => {}
        }
        Ok(())
    });
    visited.ok().and(kind)
}

/// The kind of a view or tree, and its hash or else its commit.
fn origin(tree: &impl Input) -> Result<(Option<Kind>, String)> {
    let names = [Stamp::HASH_FIELD, Stamp::COMMIT_FIELD];
    let mut found = [None, None];
    let kind = match tree.item()? {
        Item::View(view, _) if view.def().root_of.is_some() => {
            for (name, found) in names.iter().zip(&mut found) {
                *found = view.field(name)?.text().map(str::to_owned);
            }
            view.def().root_of
        }
        Item::Map => {
            tree.entries(|key, value| {
                let index = names.iter().position(|name| name.eq_ignore_ascii_case(key.trim()));
                if let (Some(index), Ok(Item::Text(text))) = (index, value.item()) {
                    found[index] = Some(text.trim().to_ascii_lowercase());
                }
                Ok(())
            })?;
            kind_by_shape(tree, true)
        }
        _ => return Err(mismatch("the root table of a file", tree)),
    };
    Ok((kind, found.into_iter().flatten().next().unwrap_or_default()))
}

fn check_layout(own: Revision, target: Revision, kind: Kind) -> Result<()> {
    if own.table(kind.root())?.same_layout(target.table(kind.root())?) {
        return Ok(());
    }
    Err(error!(
        Revision,
        "this tree is of revision {own}, whose layout differs from that of {target}; \
         use convert to change revisions"
    ))
}

/// The error for a schema that has no hash to stamp a file with.
pub fn no_hash(revision: Revision, kind: Kind) -> ttflat_support::Error {
    error!(
        Revision,
        "the schema {revision} has no hash to write into .{kind} files; give it one with \
         `ttflat schema add PATH --like FILE`"
    )
}

impl Writer {
    fn message(&mut self, def: &'static TableDef, tree: &impl Input) -> Result<&[u8]> {
        let position = tree.item().and_then(|item| Encoder::new(self).table(def, tree, &item));
        Ok(self.finish(position.map_err(|error| error.in_table(def.short_name()))?, def))
    }

    /// Makes the root table under construction say which revision it is of.
    pub(super) fn stamp(&mut self, def: &'static TableDef, kind: Kind, first: usize) -> Result<()> {
        let wanted = self.revision.stamp(kind)?;
        if let Some(index) = self.cells[first..].iter().position(|cell| cell.slot == Stamp::SLOT) {
            let written = self.written();
            let given =
                string_at(written, written.len() - self.cells[first + index].bits as usize)?;
            if Some(given) == wanted {
                return Ok(());
            }
            let own = Stamp::parse(given).map_or(Ok(None), |stamp| stamp.revision(kind))?;
            own.map_or(Ok(()), |own| check_layout(own, self.revision, kind))?;
            // A schema from a path has no hash of its own, so the tree's is the best there is.
            if own == Some(self.revision) || wanted.is_none() {
                return Ok(());
            }
            self.cells.remove(first + index);
        }
        let field = &def.fields()[usize::from(Stamp::SLOT)];
        let wanted = wanted.ok_or_else(|| no_hash(self.revision, kind))?;
        let position = self.string(wanted, Some(field))?;
        self.put_offset(field, position);
        Ok(())
    }
}
