//! Chooses the revision that a file is written for.

use ttflat_flat::schema::store;
use ttflat_flat::write::no_hash;
use ttflat_flat::{Binary, Revision};
use ttflat_support::{Kind, Result, error};

/// The revision that writes files of `kind` in the layout of `layout`, with the stamp `hash`.
///
/// A bare hash that no revision has is taken to mean the newest layout. That is a guess, and is
/// made only for descriptors, whose layout seldom changes.
pub fn target(kind: Kind, layout: Option<Revision>, hash: Option<&str>) -> Result<Revision> {
    let Some(hash) = hash else { return Ok(layout.unwrap_or_else(Revision::newest)) };
    let revision = match layout {
        Some(layout) => layout.with_schema_id(kind, hash)?,
        None => Revision::for_hash(kind, hash)?,
    };
    let is_known = hash.parse::<Revision>().is_ok_and(|known| known == revision);
    let is_own_schema = layout.is_some_and(|layout| layout.source().is_some());
    if kind == Kind::Ttsys || is_known || is_own_schema {
        return Ok(revision);
    }
    Err(error!(
        Revision,
        "no known revision has that hash, and a program under the hash of another layout would be \
         misread; give the path of that compiler's schema as the target too"
    ))
}

/// [`target`] with the hash of the file `like`, and its layout unless `layout` is given.
pub fn target_like(kind: Kind, layout: Option<Revision>, like: &Binary) -> Result<Revision> {
    let own = like.kind();
    let chosen = if own == kind {
        target(kind, layout.or(Some(like.revision())), Some(like.schema_id()?))
    } else if like.is_exact() && layout.is_none() {
        Ok(like.revision())
    } else {
        Err(error!(Value, "a .{own} file does not tell the hash of .{kind} files"))
    };
    chosen.map_err(|error| error.in_file(like.path()))
}

/// A schema from a path has no hash. This finds it one, if the user has added the same layout or
/// the newest revision has it, and fails otherwise. Any other revision comes back as it is.
pub(crate) fn with_known_stamp(kind: Kind, revision: Revision) -> Result<Revision> {
    if revision.schema_id(kind)?.is_some() {
        return Ok(revision);
    }
    let root = revision.table(kind.root())?;
    let mut candidates = store::list("")?;
    candidates.push(Revision::newest());
    for candidate in candidates {
        if candidate.schema_id(kind)?.is_some() && candidate.table(kind.root())?.same_layout(root) {
            return Ok(candidate);
        }
    }
    Err(no_hash(revision, kind))
}
