//! Rewrites a file for another revision, by name, and accounts for all that does not carry over.

mod converter;
mod log;
mod report;
mod values;

pub(crate) use converter::Converter;
pub use report::{Change, ChangeKind, Conversion};
use serde_json::json;
use ttflat_flat::read::Table;
use ttflat_flat::schema::SchemaId;
use ttflat_flat::write::{Sharing, Writer, no_hash};
use ttflat_flat::{Binary, Revision};
use ttflat_support::Result;

use super::copy::set_fields;
use super::hashes::missing_hashes;
use super::target::with_known_stamp;
use crate::system::Producer;

/// Rewrites `binary` for the revision `to`. What was shared stays shared.
pub fn convert(binary: &Binary, to: Revision) -> Result<Conversion> {
    convert_with_descriptor(binary, to, None).map_err(|error| error.in_file(binary.path()))
}

/// [`convert`], with the `SystemDesc` of another file in place of the file's own.
pub(crate) fn convert_with_descriptor(
    binary: &Binary,
    to: Revision,
    descriptor: Option<Table<'_>>,
) -> Result<Conversion> {
    let root = binary.exact_root()?;
    let kind = binary.kind();
    let to = with_known_stamp(kind, to)?;
    let def = to.table(kind.root())?;
    let stamp = to.schema_id(kind)?.ok_or_else(|| no_hash(to, kind))?;

    let is_same = descriptor.is_none() && def.same_layout(root.def());
    let relabelled = if is_same { binary.with_schema_id(to, stamp) } else { None };
    let mut conversion = match relabelled {
        Some(bytes) => Conversion { binary: Binary::written(bytes, to)?, changes: Vec::new() },
        None => {
            let mut writer = Writer::new(to, Sharing::Never);
            let mut converter = Converter::new(&mut writer, descriptor);
            let position = converter.table(&root, def)?;
            let changes = converter.into_changes();
            writer.finish(position, def)?;
            Conversion { binary: Binary::written(writer.into_bytes(), to)?, changes }
        }
    };
    derive_hashes(&mut conversion)?;
    name_the_layout(&mut conversion, stamp)?;
    Ok(conversion)
}

/// Gives each call of a cached function the hash that its source revision did not have.
fn derive_hashes(conversion: &mut Conversion) -> Result<()> {
    if conversion.changes.iter().any(|change| change.field == "LoadCachedOp.program_hash") {
        conversion.binary = set_fields(&conversion.binary, &missing_hashes(&conversion.binary)?)?;
    }
    Ok(())
}

/// A file with an unknown hash is opened with the layout that its version suggests. So the
/// source's version is replaced where it would suggest the wrong one.
fn name_the_layout(conversion: &mut Conversion, stamp: &str) -> Result<()> {
    let binary = &conversion.binary;
    let wanted = Producer::of(binary.revision()).patch;
    if binary.revision().source().is_none() || wanted == 0 {
        return Ok(());
    }
    let root = binary.root()?;
    let patch = root.field("version")?.member("patch").int().unwrap_or(0);
    let suggested = Revision::nearest(patch as u32, SchemaId::parse(stamp));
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
