//! Checks that the `.fbs` files and the catalog describe the same layouts.

use anyhow::{Result, bail};
use ttflat::schema::bfbs;
use ttflat::{Kind, Revision};

use crate::{flatc, root};

/// The earlier tables that have generated code, by revision.
const EARLIER: [(&str, &str); 3] = [
    ("4b6791a342", "tt.target.ttnn.MemoryDesc"),
    ("5d11b85987", "tt.target.ttnn.EmptyOp"),
    ("0ee309b33b", "tt.target.metal.Program"),
];

pub fn check() -> Result<()> {
    compare("all.fbs", Revision::newest(), &Kind::ALL.map(Kind::root))?;
    EARLIER
        .iter()
        .try_for_each(|(id, table)| compare(&format!("earlier/{id}.fbs"), id.parse()?, &[table]))
}

/// Each type's lines, as one text.
fn blocks(listing: &str) -> Vec<String> {
    listing.replace("\n ", " |").lines().map(str::to_owned).collect()
}

/// Equal roots reach equal names, so it is enough that each block of the schema is in the catalog.
fn compare(schema: &str, revision: Revision, roots: &[&str]) -> Result<()> {
    let path = root().join("schemas").join(schema);
    let compiled = flatc::compile(&path, &["--binary", "--schema", "--bfbs-builtins"])?;
    let declared = blocks(&bfbs::listing(&compiled, roots)?);
    let catalog = blocks(&revision.layout().listing());
    if let Some(root) =
        roots.iter().find(|root| !declared.iter().any(|b| b.starts_with(&format!("table {root} "))))
    {
        bail!("schemas/{schema} lacks {root}");
    }
    if let Some(block) = declared.iter().find(|block| !catalog.contains(block)) {
        bail!("schemas/{schema} and revision {revision} of the catalog disagree on: {block}");
    }
    Ok(())
}
