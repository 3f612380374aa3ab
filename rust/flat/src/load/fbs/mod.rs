//! Parses the text of a schema (`.fbs`) as flatc does.
//!
//! Checks that flatc makes only for the sake of generated code are left out, such as that no field
//! has the name of a table.

mod attributes;
mod enums;
mod fields;
mod lexer;
mod numbers;
mod parser;
mod scope;
mod sources;

use std::path::{Path, PathBuf};

use ttflat_support::Result;

use super::Declarations;
pub(super) use numbers::parse_size;
use parser::Schema;
use sources::Sources;

/// Parses `bytes`, which came from the file `path` if there is one, and the files that they
/// include.
pub(super) fn read(bytes: &[u8], path: Option<&Path>, include: &[PathBuf]) -> Result<Declarations> {
    let mut sources = Sources::new(include);
    let first = sources.add_first(bytes, path)?;
    let parsed = Schema::parse(&mut sources, &first).map_err(|error| sources.locate(error))?;
    Ok(Declarations { included: sources.paths.into_iter().collect(), ..parsed })
}
