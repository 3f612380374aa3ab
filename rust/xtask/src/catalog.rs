//! Adds the current commit of a tt-mlir checkout to `rust/catalog/data`, as a new revision.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, absolute};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use imara_diff::{Algorithm, Diff, InternedInput};
use sha2::{Digest, Sha256};
use ttflat_catalog::sources::root_schemas;
use ttflat_catalog::{Kind, Revision};

use crate::tools::{require_flatc, root};

/// A schema hash is the SHA-256 of a C++ header that flatc generates. Reproducing the hash needs
/// exactly this version of flatc, and the flags below.
const HASHING_VERSION: &str = "24.3.25";
const HASHING_FLAGS: [&str; 7] = [
    "--cpp",
    "--cpp-std",
    "c++17",
    "--bfbs-gen-embed",
    "--scoped-enums",
    "--keep-prefix",
    "--gen-name-strings",
];

/// Each line of `types.txt` starts with a range of revision numbers, padded to this width.
const RANGE_WIDTH: usize = 9;

fn git(checkout: &Path, arguments: &[&str]) -> Result<String> {
    let output = Command::new("git").arg("-C").arg(checkout).args(arguments).output()?;
    ensure!(
        output.status.success(),
        "git {arguments:?}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(String::from_utf8(output.stdout)?.trim().to_owned())
}

/// Computes the schema hash of one root `.fbs` file. The header that flatc generates depends on how
/// the schema's path is spelt. So flatc is run as in tt-mlir's build: in the schema's folder, with
/// the bare file name.
fn schema_hash(flatc: &Path, checkout: &Path, schema: &Path) -> Result<String> {
    let (folder, name) = schema.parent().zip(schema.file_name()).context("a schema is a file")?;
    let output = tempfile::tempdir()?;
    let status = Command::new(absolute(flatc)?)
        .current_dir(folder)
        .args(HASHING_FLAGS)
        .arg("-I")
        .arg(absolute(checkout)?.join("include"))
        .arg("-o")
        .arg(output.path())
        .arg(name)
        .status()?;
    ensure!(status.success(), "flatc failed on {}", schema.display());
    let header = format!("{}_bfbs_generated.h", Path::new(name).with_extension("").display());
    let digest = Sha256::digest(fs::read(output.path().join(header))?);
    Ok(digest.iter().map(|byte| format!("{byte:02x}")).collect())
}

/// Adds the current commit of `checkout` to the catalog. `hashing_flatc` is the path of a flatc
/// whose version is [`HASHING_VERSION`].
pub fn add(checkout: &Path, hashing_flatc: &Path) -> Result<()> {
    require_flatc(hashing_flatc, HASHING_VERSION)?;
    ensure!(
        git(checkout, &["status", "--porcelain", "--", "*.fbs"])?.is_empty(),
        "the checkout's schemas have changes"
    );
    let commit_and_date = git(checkout, &["log", "-1", "--format=%H %cs"])?;
    let tag = git(checkout, &["describe", "--tags", "--abbrev=0", "--match", "v[0-9]*.[0-9]*"])?;
    let patch: u32 = git(checkout, &["rev-list", "--count", &format!("{tag}..HEAD")])?.parse()?;
    let newest = Revision::newest();
    ensure!(patch > newest.patch(), "{commit_and_date} is not newer than revision {newest}");

    let mut hashes = Vec::new();
    for (kind, schema) in Kind::ALL.into_iter().zip(root_schemas(checkout)?) {
        let schema =
            schema.with_context(|| format!("the checkout has no root schema for .{kind}"))?;
        let hash = schema_hash(hashing_flatc, checkout, &schema)?;
        hashes.push(if newest.schema_hash(kind) == Some(&hash) { "\"".to_owned() } else { hash });
    }
    ensure!(
        hashes.iter().any(|hash| hash != "\""),
        "{commit_and_date} has the hashes of revision {newest}"
    );

    let (folder, number) = (root().join("rust/catalog/data"), newest.number() + 1);
    let blocks = Revision::from_path(checkout)?.layout().blocks();
    let types = update_types(&fs::read_to_string(folder.join("types.txt"))?, &blocks, number);
    let row = format!("{number} {commit_and_date} {patch} {}\n", hashes.join(" "));
    fs::write(
        folder.join("revisions.txt"),
        fs::read_to_string(folder.join("revisions.txt"))? + &row,
    )?;
    fs::write(folder.join("types.txt"), types)?;
    println!(
        "Added revision {number}. Now bring schemas/*.fbs in line, and run `cargo xtask generate`."
    );
    Ok(())
}

/// Updates the text of `types.txt` for the new revision `number`, whose types are `blocks`. Each
/// line has a range of revisions. If the new revision drops a line, the line's range now ends at
/// `number`. If it adds a line, the line's range starts at `number`.
fn update_types(listing: &str, blocks: &BTreeMap<&str, &[&str]>, number: usize) -> String {
    let (mut text, mut name) = (String::new(), "");
    let mut history = BTreeMap::<_, Vec<_>>::new();
    for line in listing.lines() {
        if line.starts_with('#') {
            text.extend([line, "\n"]);
            continue;
        }
        let (range, row) = line.split_at(RANGE_WIDTH);
        name = row.split(' ').nth(1).filter(|_| !row.starts_with(' ')).unwrap_or(name);
        history.entry(name).or_default().push((range.trim_end(), row));
    }
    let mut put = |range: &str, row: &str| text.push_str(&format!("{range:RANGE_WIDTH$}{row}\n"));
    for name in history.keys().chain(blocks.keys()).collect::<BTreeSet<_>>() {
        let (old, new) = (
            history.get(name).map_or(&[][..], Vec::as_slice),
            blocks.get(name).copied().unwrap_or_default(),
        );
        let mut input = InternedInput::default();
        input.update_before(old.iter().filter(|line| line.0.ends_with("..")).map(|line| line.1));
        input.update_after(new.iter().copied());
        let diff = Diff::compute(Algorithm::MyersMinimal, &input);
        let (mut live, mut coming) = (0, (0..).zip(new));
        for &(range, row) in old {
            let is_live = range.ends_with("..");
            if is_live && diff.is_removed(live) {
                put(&format!("{range}{number}"), row);
            } else {
                // Added lines are inserted just before the next line that the new revision keeps.
                for (_, added) in coming
                    .by_ref()
                    .take(if is_live { usize::MAX } else { 0 })
                    .take_while(|line| diff.is_added(line.0))
                {
                    put(&format!("{number}.."), added);
                }
                put(range, row);
            }
            live += u32::from(is_live);
        }
        coming.for_each(|(_, added)| put(&format!("{number}.."), added));
    }
    text
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_the_lines_that_differ_change() {
        let listing = "# note\n0..      table A\n0..1       w u8\n0..        x u8\n0..        y u8\n0..      table B\n";
        let blocks =
            [("A", &["table A", "  n u8", "  y u8", "  z u8"][..]), ("AA", &["table AA"])].into();
        let expected = "# note\n0..      table A\n0..1       w u8\n0..2       x u8\n2..        n u8\n0..        y u8\n\
                        2..        z u8\n2..      table AA\n0..2     table B\n";
        assert_eq!(super::update_types(listing, &blocks, 2), expected);
    }
}
