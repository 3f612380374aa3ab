//! Reads the schema at a path. `.fbs` files are compiled with the user's own flatc.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use ttflat_support::{Kind, Result, error, files};
use walkdir::WalkDir;

use super::bfbs::{self, Blocks};
use super::layout::short_name;
use super::library;

/// Where a tt-mlir checkout keeps its schemas.
const IN_CHECKOUT: &str = "include/ttmlir/Target";

/// How many levels below a folder to search for root schemas.
const MAX_FOLDER_DEPTH: usize = 3;

/// The flatc program to run: the value of the environment variable `FLATC`, or else `flatc` from
/// `PATH`.
pub fn program() -> PathBuf {
    std::env::var_os("FLATC").map_or("flatc".into(), PathBuf::from)
}

/// Runs [`program`] on `schema`, and returns the contents of the output file whose name ends in
/// `suffix`.
pub fn compile(schema: impl AsRef<Path>, flags: &[&str], suffix: &str) -> Result<Vec<u8>> {
    let schema = std::path::absolute(schema)?;
    let folder = tempfile::tempdir()?;
    let mut command = Command::new(program());
    command.args(flags);
    // The `include` paths in tt-mlir's schemas are relative to a folder above the schema. Which
    // folder varies with the revision, so several are offered.
    for above in schema.ancestors().skip(1).take(5) {
        command.arg("-I").arg(above);
    }
    command.arg("-o").arg(folder.path()).arg(&schema).stdin(Stdio::null());
    let output = command.output().map_err(|cause| {
        error!(
            Revision,
            "reading .fbs files needs flatc, and {} cannot be run ({cause}); put it on PATH (conda-forge \
             and most systems call it flatbuffers), name it in FLATC, or pass a .bfbs instead",
            program().display()
        )
    })?;
    let mut written = folder.path().read_dir()?.flatten();
    if output.status.success()
        && let Some(file) =
            written.find(|file| file.file_name().to_string_lossy().ends_with(suffix))
    {
        return Ok(std::fs::read(file.path())?);
    }
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    let complaint = said.rsplit_once("error:\n").map_or(&said[..], |(_, last)| last);
    Err(error!(
        Format,
        "flatc says: {}",
        complaint.split_whitespace().collect::<Vec<_>>().join(" ")
    ))
}

/// Reads the `root_type` that the `.fbs` file at `path` declares, and returns the kind of binary
/// that has this root table, if any.
fn root_kind(path: &Path) -> Result<Option<Kind>> {
    let bytes = std::fs::read(path)?;
    let text = String::from_utf8_lossy(&bytes);
    let declared =
        text.lines().find_map(|line| line.trim().strip_prefix("root_type")?.split(';').next());
    let declared = declared.map(|name| short_name(name.trim()));
    Ok(Kind::ALL.into_iter().find(|kind| declared == Some(short_name(kind.root()))))
}

/// Searches a tt-mlir checkout, or any folder of schemas, for the `.fbs` files that declare the
/// root tables. The result has one entry for each kind of binary.
pub fn root_schemas(folder: impl AsRef<Path>) -> Result<[Option<PathBuf>; 3]> {
    let inner = folder.as_ref().join(IN_CHECKOUT);
    let top = if inner.is_dir() { &inner } else { folder.as_ref() };
    top.read_dir()?;
    let mut roots = [const { None::<PathBuf> }; 3];
    for entry in
        WalkDir::new(top).max_depth(MAX_FOLDER_DEPTH).follow_links(true).into_iter().flatten()
    {
        let path = entry.path();
        if entry.file_type().is_file()
            && is_fbs(path)
            && let Some(kind) = root_kind(path)?
            && let Some(other) = roots[kind as usize].replace(path.to_owned())
        {
            return Err(error!(
                Revision,
                "both {} and {} are a root for .{kind}; name one",
                other.display(),
                path.display()
            ));
        }
    }
    Ok(roots)
}

fn is_fbs(path: &Path) -> bool {
    path.extension().is_some_and(|suffix| suffix.eq_ignore_ascii_case("fbs"))
        && !ttflat_support::files::is_sidecar(path)
}

fn compile_all(schemas: &[PathBuf]) -> Result<Blocks> {
    let mut blocks = Blocks::new();
    for schema in schemas {
        let compiled = compile(schema, &["--binary", "--schema", "--bfbs-builtins"], ".bfbs")?;
        blocks.append(&mut bfbs::blocks(&compiled, &Kind::ALL.map(Kind::root))?);
    }
    Ok(blocks)
}

fn folder_blocks(folder: &Path) -> Result<Blocks> {
    let schemas: Vec<_> = root_schemas(folder)?.into_iter().flatten().collect();
    if schemas.is_empty() {
        return library::blocks_in_folder(folder);
    }
    match compile_all(&schemas) {
        // An installed package may have both `.fbs` files and a library that embeds them. The
        // library can be read without flatc.
        Err(error) if !folder.join(".git").exists() => {
            library::blocks_in_folder(folder).map_err(|_| error)
        }
        compiled => compiled,
    }
}

/// Reads the schema at `path`, and returns its listing (the text form of a layout). `path` is a
/// `.bfbs`, a shared library, a root `.fbs`, or a folder that has libraries or root `.fbs` files.
pub fn listing(path: impl AsRef<Path>) -> Result<String> {
    let path = path.as_ref();
    let blocks = if std::fs::metadata(path)?.is_dir() {
        folder_blocks(path)?
    } else if is_fbs(path) {
        compile_all(&[path.to_owned()])?
    } else {
        match files::load(path)? {
            bytes if library::is_library(&bytes) => library::blocks(&bytes)?,
            bytes => bfbs::blocks(&bytes, &Kind::ALL.map(Kind::root))?,
        }
    };
    Ok(blocks.into_values().collect())
}
