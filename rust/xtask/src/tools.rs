//! Helpers that the tasks share: finding the root of this checkout, and running a pinned version of
//! flatc.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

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
    let flatc = std::env::var_os("FLATC").map_or("flatc".into(), PathBuf::from);
    require_flatc(&flatc, FLATC_VERSION).context("put it on PATH, or name it in FLATC")?;
    let folder = tempfile::tempdir()?;
    let mut command = Command::new(flatc);
    // The files in `schemas/` include one another by their paths below that folder.
    for above in schema.ancestors().skip(1).take(2) {
        command.arg("-I").arg(above);
    }
    let status = command.args(flags).arg("-o").arg(folder.path()).arg(schema).status()?;
    ensure!(status.success(), "flatc failed on {}", schema.display());
    let mut written = folder.path().read_dir()?.flatten();
    let file = written.find(|file| file.file_name().to_string_lossy().ends_with(suffix));
    Ok(std::fs::read(file.with_context(|| format!("flatc wrote no {suffix} file"))?.path())?)
}
