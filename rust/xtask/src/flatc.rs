//! Runs a pinned flatc.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use ttflat_flat::schema::flatc;

/// Must be the version of the `flatbuffers` crate in `Cargo.toml`.
const VERSION: &str = "25.12.19";

pub fn require(program: &Path, version: &str) -> Result<()> {
    let output = (Command::new(program).arg("--version").output())
        .with_context(|| format!("cannot run flatc {version} as {}", program.display()))?;
    let found = String::from_utf8_lossy(&output.stdout);
    ensure!(found.trim().ends_with(version), "expected flatc {version}, found {}", found.trim());
    Ok(())
}

/// Compiles `schema` with `flags`, and returns the file that ends in `suffix`.
pub fn compile(schema: &Path, flags: &[&str], suffix: &str) -> Result<Vec<u8>> {
    require(&flatc::program(), VERSION).context("put it on PATH, or name it in FLATC")?;
    Ok(flatc::compile(schema, flags, suffix)?)
}
