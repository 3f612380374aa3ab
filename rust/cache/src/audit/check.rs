//! Checks a weight cache, ours or anybody's.

use std::collections::BTreeMap;
use std::path::Path;

use ttflat_support::{Finding, Result, Severity};
use ttflat_tensor::{Tensor, count};

use super::compare;
use crate::folder::scan::{CacheFile, CacheScan};
use crate::tiles::file::TensorFile;
use crate::{Checkpoint, Control, finding, names};

/// What is wrong with a tensor file, or with the tensor files in and below a folder.
///
/// With a `checkpoint`, each file is also measured against the tensor that it was made from.
pub fn audit(
    path: impl AsRef<Path>,
    checkpoint: Option<&Checkpoint>,
    control: &Control,
) -> Result<Vec<Finding>> {
    let path = path.as_ref();
    let CacheScan { items, mut findings, .. } = CacheScan::new(path, None)?;
    let mut meshes = Vec::new();
    for (found, mesh) in control.map(&items, |item| examine(item, checkpoint, control))? {
        findings.extend(found);
        meshes.push(mesh);
    }
    findings.extend(mixed_meshes(&items, &meshes));
    if let Some(checkpoint) = checkpoint {
        let has_compared = findings.iter().any(|found| found.rule == "against");
        findings.extend(compare::coverage(path, &items, checkpoint, has_compared));
    }
    findings.sort_by(|a, b| a.file.cmp(&b.file));
    Ok(findings)
}

/// What is wrong with one file, and its mesh if that has several devices.
fn examine(
    item: &CacheFile,
    checkpoint: Option<&Checkpoint>,
    control: &Control,
) -> (Vec<Finding>, Option<Vec<usize>>) {
    let path = &*item.path;
    let mut packed = match TensorFile::open(path) {
        Ok(packed) => packed,
        Err(error) => return (vec![finding::failure("damaged", path, &error)], None),
    };
    let mut findings = check_header(item, &packed.tensor);
    let verified = item.verify(control);
    findings.extend(verified.as_ref().err().map(|error| finding::failure("checksum", path, error)));
    let mut is_all_zero = false;
    match packed.scan(control) {
        Err(error) => findings.push(finding::failure("damaged", path, &error)),
        Ok(sums) if sums.nan + sums.infinite > 0 => {
            let text = format!("{} values are NaN and {} are infinite", sums.nan, sums.infinite);
            // Masks hold infinities on purpose.
            let finding = if sums.nan > 0 { finding::error } else { finding::warning };
            findings.push(finding("not-finite", path, text));
        }
        Ok(sums) if sums.is_all_zero() => {
            is_all_zero = true;
            findings.push(finding::warning("all-zero", path, "every value is 0"));
        }
        Ok(_) => {}
    }
    if let Some(checkpoint) = checkpoint {
        let finding = compare::measure((item, verified.is_ok()), &mut packed, checkpoint, control);
        let finding = finding.unwrap_or_else(|error| finding::failure("against", path, &error));
        // No checkpoint has the empty KV cache that a model keeps among its weights.
        if !(finding.rule == "not-compared" && is_all_zero && item.may_be_kv_cache()) {
            findings.push(finding);
        }
    }
    (findings, Some(packed.tensor.mesh().to_vec()).filter(|mesh| count(mesh) > 1))
}

/// What the header and the name show.
fn check_header(item: &CacheFile, tensor: &Tensor) -> Vec<Finding> {
    let path = &*item.path;
    let spec = tensor.spec();
    let mut findings = Vec::new();
    let dtype = spec.dtype().name().to_uppercase();
    let layout = if spec.tile().is_some() { "TILE" } else { "ROW_MAJOR" };
    // ttnn writes "None" for what its caller left to the default.
    let differs = |named: &str, found: &str| named != "None" && !named.eq_ignore_ascii_case(found);
    if let Some((_, named_dtype, named_layout)) = names::split(&item.name)
        && (differs(named_dtype, &dtype) || differs(named_layout, layout))
    {
        let text = format!("named {named_dtype} {named_layout}, but it holds {dtype} {layout}");
        findings.push(finding::error("name", path, text));
    }
    if let Some(alignment @ ..64) = tensor.file().map(|file| file.alignment) {
        let text = format!("aligned to {alignment} bytes, not 64; `ttflat convert` rewrites it");
        findings.push(finding::warning("alignment", path, text));
    }
    if let Err(error) = tensor.pieces() {
        let mut found = finding::failure("shards", path, &error);
        found.severity = Severity::Warning;
        findings.push(found);
    }
    if let count @ 1.. = tensor.trailing_bytes() {
        findings.push(finding::warning(
            "trailing-bytes",
            path,
            format!("{count} bytes follow the tensor"),
        ));
    }
    if item.has_manifest && item.record.is_none() {
        let text = "the manifest does not list this file, so it has no checksum";
        findings.push(finding::warning("unlisted", path, text));
    }
    findings
}

/// The files of each cache that are for another mesh than most. One device goes with any mesh.
fn mixed_meshes(items: &[CacheFile], meshes: &[Option<Vec<usize>>]) -> Vec<Finding> {
    let mut caches = BTreeMap::<_, BTreeMap<_, Vec<_>>>::new();
    for (item, mesh) in items.iter().zip(meshes) {
        if let Some(mesh) = mesh {
            let mesh = mesh.iter().map(usize::to_string).collect::<Vec<_>>().join("x");
            caches.entry(&item.cache).or_default().entry(mesh).or_default().push(item);
        }
    }
    let mut findings = Vec::new();
    for groups in caches.values() {
        let weight =
            |group: &[&CacheFile]| (group.iter().filter(|i| i.is_current()).count(), group.len());
        let Some((usual, most)) = groups.iter().max_by_key(|group| weight(group.1)) else {
            continue;
        };
        for (mesh, group) in groups.iter().filter(|group| group.0 != usual) {
            let text = format!("made for a {mesh} mesh, beside {} made for {usual}", most.len());
            findings.extend(group.iter().map(|item| {
                // A recipe may ask for several meshes.
                let finding = if item.is_current() { finding::warning } else { finding::error };
                finding("mixed-mesh", &item.path, &text)
            }));
        }
    }
    findings
}
