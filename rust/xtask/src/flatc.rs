//! Runs the pinned flatc.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

/// Must be the version of the `flatbuffers` crate in `Cargo.toml`.
const VERSION: &str = "25.12.19";

/// Compiles `schema` with `flags`, and returns the one file that flatc writes.
pub fn compile(schema: &Path, flags: &[&str]) -> Result<Vec<u8>> {
    let program = std::env::var_os("FLATC").map_or(PathBuf::from("flatc"), PathBuf::from);
    let version = (Command::new(&program).arg("--version").output()).with_context(|| {
        format!("cannot run flatc {VERSION}; put it on PATH or name it in FLATC")
    })?;
    let version = String::from_utf8_lossy(&version.stdout);
    ensure!(
        version.trim().ends_with(VERSION),
        "expected flatc {VERSION}, found {}",
        version.trim()
    );

    let folder = tempfile::tempdir()?;
    let output =
        Command::new(&program).args(flags).arg("-o").arg(folder.path()).arg(schema).output()?;
    ensure!(output.status.success(), "flatc failed: {}", String::from_utf8_lossy(&output.stderr));
    let written = std::fs::read_dir(folder.path())?.next().context("flatc wrote nothing")??;
    Ok(std::fs::read(written.path())?)
}
