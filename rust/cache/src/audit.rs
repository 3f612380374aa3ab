//! Checks a weight cache, ours or anybody's.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use ttflat_support::{Error, Result};
use ttflat_tensor::{Tensor, count};

use crate::packed::Packed;
use crate::survey::{Item, Survey};
use crate::{Checkpoint, Control, against, names};

/// How much a finding matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// The cache should not be used.
    Error,
    /// It may be as intended.
    Warning,
    /// A measurement against the checkpoint.
    Note,
}

/// Something that [`audit`] found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// How much it matters.
    pub severity: Severity,
    /// A fixed name for the kind of finding.
    pub rule: &'static str,
    /// The file or folder that it is about.
    pub file: PathBuf,
    /// What was found.
    pub message: String,
}

impl Finding {
    pub(crate) fn error(rule: &'static str, file: &Path, message: impl Display) -> Self {
        Self { severity: Severity::Error, rule, file: file.into(), message: message.to_string() }
    }

    pub(crate) fn warning(rule: &'static str, file: &Path, message: impl Display) -> Self {
        Self { severity: Severity::Warning, ..Self::error(rule, file, message) }
    }

    pub(crate) fn note(rule: &'static str, file: &Path, message: impl Display) -> Self {
        Self { severity: Severity::Note, ..Self::error(rule, file, message) }
    }

    /// `error` as a finding about its own file, or else about `file`.
    pub(crate) fn failure(rule: &'static str, file: &Path, error: &Error) -> Self {
        let (file, text) = (error.file().unwrap_or(file), error.to_string());
        let named = format!("{}: ", ttflat_support::printable(&file.to_string_lossy()));
        Self::error(rule, file, text.strip_prefix(&named).unwrap_or(&text))
    }
}

/// What is wrong with a tensor file, or with the tensor files in and below a folder.
///
/// With a `checkpoint`, each file is also measured against the tensor that it was made from.
pub fn audit(
    path: &Path,
    checkpoint: Option<&Checkpoint>,
    control: &Control,
) -> Result<Vec<Finding>> {
    let Survey { items, mut findings } = Survey::new(path)?;
    let mut meshes = Vec::new();
    for (found, mesh) in control.map(&items, |item| examine(item, checkpoint, control))? {
        findings.extend(found);
        meshes.push(mesh);
    }
    findings.extend(mixed_meshes(&items, &meshes));
    findings.extend(stale(&items));
    if let Some(checkpoint) = checkpoint.filter(|_| !items.is_empty()) {
        findings.extend(against::coverage(path, &items, checkpoint));
    }
    findings.sort_by(|a, b| a.file.cmp(&b.file));
    Ok(findings)
}

/// What is wrong with one file, and its mesh if that has several devices.
fn examine(
    item: &Item,
    checkpoint: Option<&Checkpoint>,
    control: &Control,
) -> (Vec<Finding>, Option<Vec<usize>>) {
    let path = &*item.path;
    let mut packed = match Packed::open(path) {
        Ok(packed) => packed,
        Err(error) => return (vec![Finding::failure("damaged", path, &error)], None),
    };
    let mut findings = framing(item, &packed.tensor);
    let verified = item.verify(control);
    findings.extend(verified.as_ref().err().map(|error| Finding::failure("checksum", path, error)));
    match packed.scan(control) {
        Err(error) => findings.push(Finding::failure("damaged", path, &error)),
        Ok(tally) if tally.nan + tally.infinite > 0 => {
            let text = format!("{} values are NaN and {} are infinite", tally.nan, tally.infinite);
            // Masks hold infinities on purpose.
            let finding = if tally.nan > 0 { Finding::error } else { Finding::warning };
            findings.push(finding("not-finite", path, text));
        }
        Ok(tally) if tally.is_all_zero() => {
            findings.push(Finding::warning("all-zero", path, "every value is 0"));
        }
        Ok(_) => {}
    }
    if let Some(checkpoint) = checkpoint {
        let finding = against::measure((item, verified.is_ok()), &mut packed, checkpoint, control);
        findings.push(finding.unwrap_or_else(|error| Finding::failure("against", path, &error)));
    }
    (findings, Some(packed.tensor.mesh().to_vec()).filter(|mesh| count(mesh) > 1))
}

/// What the header and the name show.
fn framing(item: &Item, tensor: &Tensor) -> Vec<Finding> {
    let (path, spec, mut findings) = (&*item.path, tensor.spec(), Vec::new());
    let dtype = spec.dtype().name().to_uppercase();
    let layout = if spec.tile().is_some() { "TILE" } else { "ROW_MAJOR" };
    // ttnn writes "None" for what its caller left to the default.
    let differs = |named: &str, found: &str| named != "None" && !named.eq_ignore_ascii_case(found);
    if let Some((_, named_dtype, named_layout)) = names::split(&item.name)
        && (differs(named_dtype, &dtype) || differs(named_layout, layout))
    {
        let text = format!("named {named_dtype} {named_layout}, but it holds {dtype} {layout}");
        findings.push(Finding::error("name", path, text));
    }
    if let Some(alignment @ ..64) = tensor.file().map(|file| file.alignment) {
        let text = format!("aligned to {alignment} bytes, not 64; `ttflat convert` rewrites it");
        findings.push(Finding::warning("alignment", path, text));
    }
    if let Err(error) = tensor.pieces() {
        let finding = Finding::failure("shards", path, &error);
        findings.push(Finding { severity: Severity::Warning, ..finding });
    }
    if item.has_manifest && item.record.is_none() {
        let text = "the manifest does not list this file, so it has no checksum";
        findings.push(Finding::warning("unlisted", path, text));
    }
    findings
}

/// The files of each cache that are for another mesh than most. One device goes with any mesh.
fn mixed_meshes(items: &[Item], meshes: &[Option<Vec<usize>>]) -> Vec<Finding> {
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
            |group: &[&Item]| (group.iter().filter(|i| i.is_current()).count(), group.len());
        let Some((usual, most)) = groups.iter().max_by_key(|group| weight(group.1)) else {
            continue;
        };
        for (mesh, group) in groups.iter().filter(|group| group.0 != usual) {
            let text = format!("made for a {mesh} mesh, beside {} made for {usual}", most.len());
            findings.extend(group.iter().map(|item| {
                // A recipe may ask for several meshes.
                let finding = if item.is_current() { Finding::warning } else { Finding::error };
                finding("mixed-mesh", &item.path, &text)
            }));
        }
    }
    findings
}

/// The files that an earlier run made from other values than the last run saw.
fn stale(items: &[Item]) -> Vec<Finding> {
    let sources = || {
        let sources = items.iter().filter_map(|item| Some((item, &item.record.as_ref()?.source)));
        sources.filter(|(_, source)| !source.transformed)
    };
    let current: BTreeMap<_, _> = (sources().filter(|(item, _)| item.is_current()))
        .map(|(item, source)| ((&item.cache, &source.name), &source.digest))
        .collect();
    let text = "left from an earlier run, and made from other values than the last run packed";
    sources()
        .filter(|(item, source)| {
            current.get(&(&item.cache, &source.name)).is_some_and(|now| **now != source.digest)
        })
        .map(|(item, _)| Finding::warning("stale", &item.path, text))
        .collect()
}
