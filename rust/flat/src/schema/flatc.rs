//! Compiles a user's `.fbs` files with their own flatc.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use ttflat_support::{Kind, Result, error, files};

use super::{bfbs, short_name};

/// Where a tt-mlir checkout keeps its schemas.
const IN_CHECKOUT: &str = "include/ttmlir/Target";

/// How far below a folder its root schemas may lie.
const MAX_FOLDER_DEPTH: usize = 2;

/// The program named in `FLATC`, or else `flatc` on the path.
pub fn program() -> PathBuf {
    std::env::var_os("FLATC").map_or("flatc".into(), PathBuf::from)
}

/// Runs [`program`] on `schema`, and returns the one file of its output whose name ends in `suffix`.
pub fn compile(schema: &Path, flags: &[&str], suffix: &str) -> Result<Vec<u8>> {
    let (schema, folder) = (std::path::absolute(schema)?, tempfile::tempdir()?);
    // tt-mlir's includes are relative to one of the folders above, which one depending on its age.
    let includes =
        schema.ancestors().skip(1).take(5).flat_map(|above| [OsStr::new("-I"), above.as_os_str()]);
    let flatc = program();
    let mut command = Command::new(&flatc);
    command
        .args(flags)
        .args(includes)
        .arg("-o")
        .arg(folder.path())
        .arg(&schema)
        .stdin(Stdio::null());
    let output = command.output().map_err(|cause| {
        error!(
            Revision,
            "reading .fbs files needs flatc, and {} cannot be run ({cause}); put it on PATH (conda-forge \
             and most systems call it flatbuffers), name it in FLATC, or pass a .bfbs instead",
            flatc.display()
        )
    })?;
    let written = folder
        .path()
        .read_dir()?
        .flatten()
        .find(|file| file.file_name().to_string_lossy().ends_with(suffix));
    match written.filter(|_| output.status.success()) {
        Some(file) => Ok(std::fs::read(file.path())?),
        None => {
            let said =
                String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
            let complaint = said.rsplit_once("error:\n").map_or(&said[..], |split| split.1);
            Err(error!(
                Format,
                "flatc says: {}",
                complaint.split_whitespace().collect::<Vec<_>>().join(" ")
            ))
        }
    }
}

/// The file that declares each kind's root, in a tt-mlir checkout or any folder of schemas.
pub fn root_schemas(folder: &Path) -> Result<[Option<PathBuf>; 3]> {
    let inner = folder.join(IN_CHECKOUT);
    let mut pending = vec![(if inner.is_dir() { inner } else { folder.to_owned() }, 0)];
    let mut roots = [const { None::<PathBuf> }; 3];
    while let Some((folder, depth)) = pending.pop() {
        for path in folder.read_dir()?.flatten().map(|entry| entry.path()) {
            if path.is_dir() && depth < MAX_FOLDER_DEPTH {
                pending.push((path, depth + 1));
            } else if path.is_file() && is_fbs(&path) {
                let text = String::from_utf8_lossy(&std::fs::read(&path)?).into_owned();
                let declared = text
                    .lines()
                    .find_map(|line| line.trim().strip_prefix("root_type")?.split(';').next());
                let is_root = |kind: &Kind| {
                    declared.is_some_and(|name| short_name(name.trim()) == short_name(kind.root()))
                };
                if let Some(kind) = Kind::ALL.into_iter().find(is_root)
                    && let Some(other) = roots[kind as usize].replace(path.clone())
                {
                    let (first, second) = (other.display(), path.display());
                    return Err(error!(
                        Revision,
                        "both {first} and {second} are a root for .{kind}; name one"
                    ));
                }
            }
        }
    }
    Ok(roots)
}

fn is_fbs(path: &Path) -> bool {
    path.extension().is_some_and(|suffix| suffix.eq_ignore_ascii_case("fbs"))
}

/// The listing of a `.bfbs`, of a root `.fbs`, or of the roots in a folder.
pub fn listing(path: &Path) -> Result<String> {
    let roots = Kind::ALL.map(Kind::root);
    let schemas = match std::fs::metadata(path)?.is_dir() {
        true => root_schemas(path)?.into_iter().flatten().collect(),
        false if is_fbs(path) => vec![path.to_owned()],
        false => return Ok(bfbs::blocks(&files::load(path)?, &roots)?.into_values().collect()),
    };
    let mut blocks = BTreeMap::new();
    for schema in schemas {
        let compiled = compile(&schema, &["--binary", "--schema", "--bfbs-builtins"], ".bfbs")?;
        blocks.append(&mut bfbs::blocks(&compiled, &roots)?);
    }
    Ok(blocks.into_values().collect())
}
