//! Helpers that the tasks share: finding the root of this checkout, and running a pinned version of
//! flatc.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use ttflat_flat::schema::flatc;

/// The root folder of ttflat's own checkout.
pub fn root() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))
}

/// The version of flatc that generates the code. It must equal the version of the `flatbuffers`
/// crate in `Cargo.toml`.
const FLATC_VERSION: &str = "25.12.19";

/// Fails unless `program` is flatc of this `version`.
pub fn require_flatc(program: &Path, version: &str) -> Result<()> {
    let output = (Command::new(program).arg("--version").output())
        .with_context(|| format!("cannot run flatc {version} as {}", program.display()))?;
    let found = String::from_utf8_lossy(&output.stdout);
    ensure!(found.trim().ends_with(version), "expected flatc {version}, found {}", found.trim());
    Ok(())
}

/// Compiles `schema` with `flags`, and returns the contents of the output whose name ends in
/// `suffix`.
pub fn run_flatc(schema: &Path, flags: &[&str], suffix: &str) -> Result<Vec<u8>> {
    require_flatc(&flatc::program(), FLATC_VERSION)
        .context("put it on PATH, or name it in FLATC")?;
    Ok(flatc::compile(schema, flags, suffix)?)
}
