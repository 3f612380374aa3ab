//! Generates `rust/generated/src/flatc` and the type stubs. Also checks that the generated files
//! are up to date, and that the catalog agrees with `schemas/`. flatc's output is never edited; the
//! schemas are adapted before flatc reads them instead.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use regex_lite::{Captures, Regex};
use ttflat_catalog::{Kind, Revision};
use ttflat_flat::load;

use crate::stubs;
use crate::tools::{root, run_flatc};

/// Each file in `schemas/` that is compiled, and the name of the Rust module generated from it.
const MODULES: [(&str, &str); 5] = [
    ("all.fbs", "newest"),
    ("earlier/4b6791a342.fbs", "r4b6791a342"),
    ("earlier/5d11b85987.fbs", "r5d11b85987"),
    ("earlier/0ee309b33b.fbs", "r0ee309b33b"),
    ("tensorbin.fbs", "tensorbin"),
];

pub fn write() -> Result<()> {
    outputs()?.into_iter().try_for_each(|(path, code)| Ok(fs::write(path, code)?))
}

pub fn check() -> Result<()> {
    for (path, code) in outputs()? {
        let name = path.strip_prefix(root())?.display();
        ensure!(fs::read(&path)? == code, "{name} has drifted; run `cargo xtask generate`");
    }
    Ok(())
}

fn outputs() -> Result<Vec<(PathBuf, Vec<u8>)>> {
    let adapted = tempfile::tempdir()?;
    copy_adapted(&root().join("schemas"), adapted.path())?;
    let compile = |(schema, module): &(&str, &str)| {
        let code = run_flatc(&adapted.path().join(schema), &["--rust", "--gen-all"], ".rs")?;
        Ok((root().join(format!("rust/generated/src/flatc/{module}.rs")), code))
    };
    MODULES.iter().map(compile).chain(stubs::outputs().into_iter().map(Ok)).collect()
}

fn copy_adapted(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() {
            copy_adapted(&from, &to)?;
        } else if from.extension().is_some_and(|extension| extension == "fbs") {
            fs::write(to, adapt(&fs::read_to_string(from)?)?)?;
        }
    }
    Ok(())
}

/// flatc's Rust back end refuses some declarations, such as vectors of unions. This replaces them
/// with declarations that are stored in the same way. `rust/generated/src/shim.rs` gives the
/// affected fields their real types back.
fn adapt(schema: &str) -> Result<String> {
    let mut schema = (schema.replace("union Storage { Extent }\n", ""))
        .replace("  buffer: Storage;", "  buffer_type: uint8;\n  buffer: uint32;");
    let declarations = Regex::new(r"(?m)^union (\w+)")?;
    let unions: Vec<_> =
        declarations.captures_iter(&schema).map(|found| found[1].to_owned()).collect();
    for union in unions {
        let fields = Regex::new(&format!(r"(?m)^  (\w+): \[{union}\];"))?;
        if fields.is_match(&schema) {
            let split =
                |found: &Captures| format!("  {0}_type: [uint8];\n  {0}: [Any{union}];", &found[1]);
            schema = (fields.replace_all(&schema, split)).replace(
                &format!("union {union} "),
                &format!("table Any{union} {{}}\nunion {union} "),
            );
        }
    }
    Ok(schema)
}

/// The tables of older revisions that have generated code, as pairs of revision id and table name.
/// Their schemas are in `schemas/earlier`.
const EARLIER: [(&str, &str); 3] = [
    ("4b6791a342", "tt.target.ttnn.MemoryDesc"),
    ("5d11b85987", "tt.target.ttnn.EmptyOp"),
    ("0ee309b33b", "tt.target.metal.Program"),
];

/// Checks that the `.fbs` files and the catalog describe the same layouts.
pub fn check_catalog() -> Result<()> {
    compare("all.fbs", Revision::newest(), &Kind::ALL.map(Kind::root))?;
    EARLIER
        .iter()
        .try_for_each(|(id, table)| compare(&format!("earlier/{id}.fbs"), id.parse()?, &[table]))
}

/// Compares the file `schema` with `revision` of the catalog. Each type that is reachable from
/// `roots` in the file must be identical in the catalog. The catalog cannot reach any further
/// types, because identical declarations refer to the same type names.
fn compare(schema: &str, revision: Revision, roots: &[&str]) -> Result<()> {
    let path = root().join("schemas").join(schema);
    let compiled = run_flatc(&path, &["--binary", "--schema", "--bfbs-builtins"], ".bfbs")?;
    let (declared, catalog) =
        (load::read_bfbs(&compiled)?.reachable_from(roots).blocks(), revision.layout().blocks());
    ensure!(
        roots.iter().all(|&root| declared.contains_key(root)),
        "schemas/{schema} lacks one of {roots:?}"
    );
    for (name, ours) in declared {
        let theirs = catalog.get(name.as_str()).copied().unwrap_or_default().join("\n");
        ensure!(
            ours.trim_end() == theirs,
            "schemas/{schema} has\n{ours}but revision {revision} has\n{theirs}"
        );
    }
    Ok(())
}
