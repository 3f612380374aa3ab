//! Reads tt-mlir's schemas from a path: a root `.fbs`, a `.bfbs`, a shared library or a folder.

use std::path::{Path, PathBuf};

use ttflat_flat::load;
use ttflat_flat::schema::short_name;
use ttflat_support::{Result, error, files};
use walkdir::WalkDir;

use crate::kind::Kind;
use crate::library::{self, Blocks, root_blocks};

/// Where a tt-mlir checkout keeps its schemas.
const IN_CHECKOUT: &str = "include/ttmlir/Target";

/// How many levels below a folder to search for root schemas.
const MAX_FOLDER_DEPTH: usize = 3;

/// The `include` paths in tt-mlir's schemas are relative to a folder above the schema. Which folder
/// varies with the revision, so this many are searched.
const FOLDERS_ABOVE: usize = 5;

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

fn parse_all(schemas: &[PathBuf]) -> Result<Blocks> {
    let mut blocks = Blocks::new();
    for schema in schemas {
        let absolute = std::path::absolute(schema)?;
        let above = absolute.ancestors().skip(1).take(FOLDERS_ABOVE);
        let include: Vec<_> = above.map(Path::to_owned).collect();
        blocks.append(&mut root_blocks(&load::read_path(schema, &include)?));
    }
    Ok(blocks)
}

fn folder_blocks(folder: &Path) -> Result<Blocks> {
    let schemas: Vec<_> = root_schemas(folder)?.into_iter().flatten().collect();
    if schemas.is_empty() {
        return library::blocks_in_folder(folder);
    }
    match parse_all(&schemas) {
        // An installed package may have both `.fbs` files and a library that embeds them. The
        // library is whole even if the package lacks some of the included files.
        Err(error) if !folder.join(".git").exists() => {
            library::blocks_in_folder(folder).map_err(|_| error)
        }
        parsed => parsed,
    }
}

/// Reads the schema at `path`, and returns its listing (the text form of a layout). `path` is a
/// `.bfbs`, a shared library, a root `.fbs`, or a folder that has libraries or root `.fbs` files.
pub fn listing(path: impl AsRef<Path>) -> Result<String> {
    let path = path.as_ref();
    let blocks = if std::fs::metadata(path)?.is_dir() {
        folder_blocks(path)?
    } else if is_fbs(path) {
        parse_all(&[path.to_owned()])?
    } else {
        match files::load(path)? {
            bytes if library::is_library(&bytes) => library::blocks(&bytes)?,
            bytes if bytes.get(4..8) == Some(b"BFBS") => library::compiled_blocks(&bytes)?,
            _ => {
                let expected =
                    "a .bfbs, a library that embeds one, a root .fbs or a tt-mlir checkout";
                return Err(error!(Format, "expected a schema: {expected}").at(4));
            }
        }
    };
    Ok(blocks.into_values().collect())
}
