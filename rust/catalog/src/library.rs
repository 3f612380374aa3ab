//! Extracts the schemas that `flatc --bfbs-gen-embed` embedded in a runtime's shared library.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use ttflat_flat::load::{self, Declarations};
use ttflat_support::{Result, cancel, error, files};
use walkdir::WalkDir;

use crate::history::declared_types;
use crate::kind::Kind;

/// The listing text of each type, by the type's qualified name.
pub(crate) type Blocks = BTreeMap<String, String>;

/// The size limit for an embedded schema. tt-mlir's schemas have about 100 KB.
const MAX_SCHEMA_SIZE: usize = 8 << 20;

/// At most this many occurrences of the file identifier `BFBS` are tried as schemas. A runtime
/// library has only a few.
const MAX_CANDIDATES: usize = 256;

/// How many levels below a package's folder to search for libraries.
const MAX_FOLDER_DEPTH: usize = 6;

/// The name of the tt-mlir library that embeds the schemas. If a folder has this library, no other
/// library is read.
const RUNTIME: &str = "libTTMLIRRuntime";

/// The listing of each type that is reachable from tt-mlir's root tables.
pub(crate) fn root_blocks(declarations: &Declarations) -> Blocks {
    declarations.reachable_from(&Kind::ALL.map(Kind::root)).blocks()
}

/// Like [`root_blocks`], for the `.bfbs` at the start of `bytes`.
pub(crate) fn compiled_blocks(bytes: &[u8]) -> Result<Blocks> {
    let mut declarations = load::read_bfbs(bytes)?;
    // flatc records `bit_flags` only when run with --bfbs-builtins. So an enum also counts as flags
    // if the catalog declares the same name as flags.
    declarations
        .mark_flags(|name| declared_types().iter().any(|d| d.name == name && d.keyword == "flags"));
    Ok(root_blocks(&declarations))
}

/// Whether `bytes` start as an ELF or Mach-O file does.
pub(crate) fn is_library(bytes: &[u8]) -> bool {
    let magics: [&[u8]; 3] = [b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"];
    magics.iter().any(|magic| bytes.starts_with(magic))
}

/// Adds the types in `blocks` to `all`. Fails if both have a type of the same name with different
/// contents.
fn merge(all: &mut Blocks, blocks: Blocks) -> Result<()> {
    for (name, block) in blocks {
        if *all.entry(name.clone()).or_insert_with(|| block.clone()) != block {
            return Err(error!(
                Revision,
                "it embeds schemas that disagree on {name}; name a library that has one"
            ));
        }
    }
    Ok(())
}

/// Searches `library` for embedded schemas, and collects the types that are reachable from
/// tt-mlir's root tables. The result may be empty.
fn embedded(library: &[u8]) -> Result<Blocks> {
    let mut all = Blocks::new();
    for identifier in memchr::memmem::find_iter(library, b"BFBS").take(MAX_CANDIDATES) {
        cancel::check()?;
        // Try the schema without and with a size prefix, because the prefix changes the alignment
        // of everything after it. Bytes that are no schema are skipped.
        let starts = [4, 8].into_iter().filter_map(|before| identifier.checked_sub(before));
        let mut candidates =
            starts.map(|start| &library[start..library.len().min(start + MAX_SCHEMA_SIZE)]);
        if let Some(blocks) = candidates.find_map(|bytes| compiled_blocks(bytes).ok()) {
            merge(&mut all, blocks)?;
        }
    }
    Ok(all)
}

/// Returns the listing of each tt-mlir type that `library` embeds. Fails if there are none.
pub(crate) fn blocks(library: &[u8]) -> Result<Blocks> {
    let blocks = embedded(library)?;
    if blocks.is_empty() {
        return Err(error!(Format, "this library embeds no schema of tt-mlir; {RUNTIME}.so does"));
    }
    Ok(blocks)
}

fn libraries_in(folder: &Path) -> Vec<PathBuf> {
    let walk =
        WalkDir::new(folder).max_depth(MAX_FOLDER_DEPTH).follow_links(true).sort_by_file_name();
    let mut runtimes = Vec::new();
    let mut others = Vec::new();
    for entry in walk.into_iter().flatten() {
        let name = entry.file_name().to_string_lossy();
        let is_shared = name.ends_with(".so") || name.contains(".so.") || name.ends_with(".dylib");
        if is_shared && entry.file_type().is_file() {
            let list = if name.starts_with(RUNTIME) { &mut runtimes } else { &mut others };
            list.push(entry.into_path());
        }
    }
    if runtimes.is_empty() { others } else { runtimes }
}

/// Returns the listing of each tt-mlir type that the libraries below `folder` embed. Fails if there
/// are none.
pub(crate) fn blocks_in_folder(folder: &Path) -> Result<Blocks> {
    let mut all = Blocks::new();
    for path in libraries_in(folder) {
        let blocks = embedded(&files::load(&path)?).map_err(|error| error.in_file(&*path))?;
        merge(&mut all, blocks)?;
    }
    if all.is_empty() {
        return Err(error!(
            Format,
            "expected a schema with one of the root tables of tt-mlir, but this folder has no such \
             .fbs file and no library that embeds one, as {RUNTIME}.so does"
        ));
    }
    Ok(all)
}
