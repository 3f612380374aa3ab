//! Chooses a target revision, and rewrites a file for it.

use std::path::Path;

use serde_json::json;
use ttflat_catalog::{Binary, Kind, OpenOptions, Revision, SchemaId, no_hash, store};
use ttflat_flat::read::Table;
use ttflat_flat::write::{Sharing, Writer};
use ttflat_support::{Result, error, files};

use super::changes::{Change, ChangeKind, Conversion};
use super::converter::Converter;
use super::copy::set_fields;
use super::hashes::missing_hashes;
use crate::system::Producer;

/// Rewrites `binary` for the revision `to`. Tables that were shared stay shared.
pub fn convert(binary: &Binary, to: Revision) -> Result<Conversion> {
    convert_with_descriptor(binary, to, None).map_err(|error| error.in_file(binary.path()))
}

/// Like [`convert`], but if `descriptor` is given, that `SystemDesc` replaces the file's own.
pub(crate) fn convert_with_descriptor(
    binary: &Binary,
    to: Revision,
    descriptor: Option<Table<'_>>,
) -> Result<Conversion> {
    let root = binary.exact_root()?;
    let kind = binary.kind();
    let to = ensure_schema_id(kind, to)?;
    let def = to.table(kind.root())?;
    let schema_id = to.schema_id(kind)?.ok_or_else(|| no_hash(to, kind))?;

    let is_same = descriptor.is_none() && def.same_rules(root.def());
    let patched = if is_same { binary.with_schema_id(to, schema_id) } else { None };
    let mut conversion = match patched {
        Some(bytes) => Conversion { binary: Binary::written(bytes, to)?, changes: Vec::new() },
        None => {
            let mut writer = Writer::new(to, Sharing::Never);
            let mut converter = Converter::new(&mut writer, descriptor);
            let position = converter.table(&root, def)?;
            let changes = converter.into_changes();
            writer.finish(position, def, def.framing)?;
            Conversion { binary: Binary::written(writer.into_bytes(), to)?, changes }
        }
    };
    derive_hashes(&mut conversion)?;
    make_version_match_layout(&mut conversion, schema_id)?;
    Ok(conversion)
}

/// Fills in `LoadCachedOp.program_hash` if the source revision did not have that field.
fn derive_hashes(conversion: &mut Conversion) -> Result<()> {
    if conversion.changes.iter().any(|change| change.field == "LoadCachedOp.program_hash") {
        conversion.binary = set_fields(&conversion.binary, &missing_hashes(&conversion.binary)?)?;
    }
    Ok(())
}

/// A reader that does not know a file's hash chooses the layout from the file's `version`. If the
/// source's version would lead such a reader to the wrong layout, this replaces the version.
fn make_version_match_layout(conversion: &mut Conversion, schema_id: &str) -> Result<()> {
    let binary = &conversion.binary;
    let wanted = Producer::of(binary.revision()).patch;
    if binary.revision().source().is_none() || wanted == 0 {
        return Ok(());
    }
    let root = binary.root()?;
    let patch = root.field("version")?.member("patch").int().unwrap_or(0);
    let suggested = Revision::nearest(patch as u32, SchemaId::parse(schema_id));
    if suggested.table(root.def().name)?.same_layout(root.def()) {
        return Ok(());
    }
    conversion.changes.push(Change {
        kind: ChangeKind::Harmless,
        field: format!("{}.version", root.def().short_name()),
        path: "version".to_owned(),
        count: 1,
        message: format!("it becomes 0.0.{wanted}, which tells the layout under an unknown hash"),
    });
    conversion.binary = set_fields(binary, &[(root, json!({"version": [0, 0, wanted]}))])?;
    Ok(())
}

/// Chooses the target revision for a file of `kind`. `layout` supplies the table definitions, and
/// `hash` is the schema id to write into the file.
///
/// If only `hash` is given and no revision has it, the newest layout is assumed. That guess is
/// allowed only for system descriptors, whose layout seldom changes.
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

/// Chooses a target revision as [`target`] does, but takes the schema hash from the file `like`.
/// The layout is also taken from that file, unless `layout` is given.
pub fn target_like(kind: Kind, layout: Option<Revision>, like: &Binary) -> Result<Revision> {
    let own = like.kind();
    let chosen = if own == kind {
        target(kind, layout.or(Some(like.revision())), Some(like.schema_id()?))
    } else if like.is_exact() && layout.is_none() {
        Ok(like.revision())
    } else {
        Err(error!(
            Value,
            "a .{own} file does not tell the hash of .{kind} files; give a .{kind} file or the hash itself"
        ))
    };
    chosen.map_err(|error| error.in_file(like.path()))
}

/// Opens the file at `path` for [`target_like`]. An unknown hash gives no warning here, because
/// writing for a compiler that ttflat does not know is the usual reason to copy a hash.
pub fn open_like(path: &Path, layout: Option<Revision>) -> Result<Binary> {
    let options = OpenOptions { revision: layout, verify: true };
    Binary::without_warning(files::load(path)?, Some(path), options)
}

/// Returns `revision` if it has a schema id to write into files, or else an equivalent revision
/// that has one.
///
/// A schema that was loaded from a path has no id. For such a schema, the schemas added with
/// `ttflat schema add` and the newest revision are searched for the same layout. It is an error if
/// none matches.
pub(crate) fn ensure_schema_id(kind: Kind, revision: Revision) -> Result<Revision> {
    if revision.schema_id(kind)?.is_some() {
        return Ok(revision);
    }
    let root = revision.table(kind.root())?;
    let mut candidates = store::list("")?;
    candidates.push(Revision::newest());
    for candidate in candidates {
        if candidate.schema_id(kind)?.is_some() && candidate.table(kind.root())?.same_rules(root) {
            return Ok(candidate);
        }
    }
    Err(no_hash(revision, kind))
}
