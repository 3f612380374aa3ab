//! Extracts the schemas that `flatc --bfbs-gen-embed` embedded in a runtime's shared library.

use std::path::{Path, PathBuf};

use ttflat_support::{Kind, Result, cancel, error, files};
use walkdir::WalkDir;

use super::bfbs::{self, Blocks};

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

/// Whether `bytes` start as an ELF or Mach-O file does.
pub(super) fn is_library(bytes: &[u8]) -> bool {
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
    let roots = Kind::ALL.map(Kind::root);
    let mut all = Blocks::new();
    for identifier in memchr::memmem::find_iter(library, b"BFBS").take(MAX_CANDIDATES) {
        cancel::check()?;
        // Try the schema with and without a size prefix, because the prefix changes the alignment
        // of everything after it.
        for (before, is_prefixed) in [(4, false), (8, true)] {
            let Some(start) = identifier.checked_sub(before) else { continue };
            let candidate = library[start..library.len().min(start + MAX_SCHEMA_SIZE)].to_vec();
            if let Ok(schema) = bfbs::verified(&candidate, is_prefixed) {
                merge(&mut all, bfbs::list(schema, &roots)?)?;
                break;
            }
        }
    }
    Ok(all)
}

/// Returns the listing of each tt-mlir type that `library` embeds. Fails if there are none.
pub(super) fn blocks(library: &[u8]) -> Result<Blocks> {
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
pub(super) fn blocks_in_folder(folder: &Path) -> Result<Blocks> {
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
