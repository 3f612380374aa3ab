//! Checks that the `.fbs` files and the catalog describe the same layouts.

use anyhow::{Result, ensure};
use ttflat_flat::Revision;
use ttflat_flat::schema::bfbs;
use ttflat_support::Kind;

use crate::checkout::root;
use crate::flatc;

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

/// Equal roots reach equal names, so it is enough that each type of the schema is in the catalog.
fn compare(schema: &str, revision: Revision, roots: &[&str]) -> Result<()> {
    let path = root().join("schemas").join(schema);
    let compiled = flatc::compile(&path, &["--binary", "--schema", "--bfbs-builtins"], ".bfbs")?;
    let (declared, catalog) = (bfbs::blocks(&compiled, roots)?, revision.layout().blocks());
    ensure!(
        roots.iter().all(|&root| declared.contains_key(root)),
        "schemas/{schema} lacks one of {roots:?}"
    );
    for (name, ours) in declared {
        let theirs = catalog.get(name.as_str()).copied().unwrap_or_default().join("\n");
        ensure!(
            ours.trim_end() == theirs,
            "schemas/{schema} has\n{ours}but revision {revision} has\n{theirs}"
        );
    }
    Ok(())
}
