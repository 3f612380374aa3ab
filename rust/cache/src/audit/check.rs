//! Checks a weight cache that ttflat or ttnn wrote, and compares it with its checkpoint.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use ttflat_kernels::Format;
use ttflat_support::{Finding, Result, Severity, cancel, parallel, quoted};
use ttflat_tensor::{Tensor, element_count};

use crate::array::{ArrayHeader, Grid};
use crate::checkpoint::entry::Scaling;
use crate::checkpoint::open::Checkpoint;
use crate::checkpoint::reader::{ArrayReader, storage_layout};
use crate::checkpoint::steps::{Input, Step};
use crate::folder::manifest::ManifestCache;
use crate::folder::scan::{CacheFile, CacheScan};
use crate::names;
use crate::report::{CacheFinding, CacheRule, first_few};
use crate::tiles::{TensorFile, Tiling, encode};
use ttflat_tensor::{Loss, LossSums};

/// Returns what is wrong with a tensor file, or with the tensor files in and below a folder.
///
/// If a `checkpoint` is given, each file is also compared with its source tensor there.
pub fn audit(path: impl AsRef<Path>, checkpoint: Option<&Checkpoint>) -> Result<Vec<Finding>> {
    audit_with(path.as_ref(), checkpoint, &ManifestCache::default())
}

/// Like [`audit`], for a caller that checks many paths. Pass the same `manifests` to every call, so
/// that a cache's manifest is not read again for each of its files.
pub fn audit_with(
    path: &Path,
    checkpoint: Option<&Checkpoint>,
    manifests: &ManifestCache,
) -> Result<Vec<Finding>> {
    let CacheScan { items, mut findings, .. } = CacheScan::with_manifests(path, None, manifests)?;
    let mut meshes = Vec::new();
    for (found, mesh) in parallel::map_jobs(&items, |item| Ok(examine(item, checkpoint)))? {
        findings.extend(found);
        meshes.push(mesh);
    }
    findings.extend(mixed_meshes(&items, &meshes));
    if let Some(checkpoint) = checkpoint {
        let has_compared = findings.iter().any(|found| found.rule == CacheRule::Against);
        findings.extend(coverage(path, &items, checkpoint, has_compared));
        findings.extend(kept_codes(path, &items, checkpoint));
    }
    findings.sort_by(|a, b| a.file.cmp(&b.file));
    Ok(findings.into_iter().map(Finding::from).collect())
}

/// Returns the findings for one file. Also returns the file's mesh, if the mesh has several
/// devices.
fn examine(
    item: &CacheFile,
    checkpoint: Option<&Checkpoint>,
) -> (Vec<CacheFinding>, Option<Vec<usize>>) {
    let path = &*item.path;
    let mut packed = match TensorFile::open(path) {
        Ok(packed) => packed,
        Err(error) => return (vec![CacheRule::Damaged.failure(path, &error)], None),
    };
    let mut findings = check_header(item, &packed.tensor);
    let verified = item.verify();
    findings.extend(verified.as_ref().err().map(|error| CacheRule::Checksum.failure(path, error)));
    let mut is_all_zero = false;
    match packed.scan() {
        Err(error) => findings.push(CacheRule::Damaged.failure(path, &error)),
        Ok(sums) if sums.nan + sums.infinite > 0 => {
            let text = format!("{} values are NaN and {} are infinite", sums.nan, sums.infinite);
            // Infinities are only a warning, since attention masks hold them on purpose.
            let severity = if sums.nan > 0 { Severity::Error } else { Severity::Warning };
            findings.push(CacheRule::NotFinite.finding(severity, path, text));
        }
        Ok(sums) if sums.is_all_zero() => {
            is_all_zero = true;
            findings.push(CacheRule::AllZero.warning(path, "every value is 0"));
        }
        Ok(_) => {}
    }
    if let Some(checkpoint) = checkpoint {
        let finding = measure(item, verified.is_ok(), &mut packed, checkpoint);
        let finding = finding.unwrap_or_else(|error| CacheRule::Against.failure(path, &error));
        // A model's empty KV cache is in no checkpoint, so it is not reported as uncompared.
        if !(finding.rule == CacheRule::NotCompared && is_all_zero && item.may_be_kv_cache()) {
            findings.push(finding);
        }
    }
    (findings, Some(packed.tensor.mesh().to_vec()).filter(|mesh| element_count(mesh) > 1))
}

/// Runs the checks that need only the file's header, name and manifest record, and not its values.
fn check_header(item: &CacheFile, tensor: &Tensor) -> Vec<CacheFinding> {
    let path = &*item.path;
    let spec = tensor.spec();
    let mut findings = Vec::new();
    let dtype = spec.dtype().name().to_uppercase();
    let layout = if spec.tile().is_some() { "TILE" } else { "ROW_MAJOR" };
    // In a file's name, ttnn writes "None" for a type or layout that was left to the default.
    let differs = |named: &str, found: &str| named != "None" && !named.eq_ignore_ascii_case(found);
    if let Some((_, named_dtype, named_layout)) = names::split(&item.name)
        && (differs(named_dtype, &dtype) || differs(named_layout, layout))
    {
        let text = format!("named {named_dtype} {named_layout}, but it holds {dtype} {layout}");
        findings.push(CacheRule::Name.error(path, text));
    }
    if let Some(alignment @ ..64) = tensor.file().map(|file| file.alignment) {
        let text = format!("aligned to {alignment} bytes, not 64; `ttflat convert` rewrites it");
        findings.push(CacheRule::Alignment.warning(path, text));
    }
    if let Err(error) = tensor.pieces() {
        findings.push(CacheRule::Shards.warning(path, error.without_file()));
    }
    if let count @ 1.. = tensor.trailing_bytes() {
        findings.push(
            CacheRule::TrailingBytes.warning(path, format!("{count} bytes follow the tensor")),
        );
    }
    if item.has_manifest && item.record.is_none() {
        let text = "the manifest does not list this file, so it has no checksum";
        findings.push(CacheRule::Unlisted.warning(path, text));
    }
    findings
}

/// Reports each file whose mesh differs from the most common mesh in its cache. Single-device files
/// are ignored, since they suit any mesh. The files of the last run count before all others.
fn mixed_meshes(items: &[CacheFile], meshes: &[Option<Vec<usize>>]) -> Vec<CacheFinding> {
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
                // One recipe may ask for several meshes, so a mismatch is only a warning if the
                // last run made or kept the file.
                let severity = if item.is_current() { Severity::Warning } else { Severity::Error };
                CacheRule::MixedMesh.finding(severity, &item.path, &text)
            }));
        }
    }
    findings
}

/// The largest relative error that rounding to bfloat16 can add. Some of ttnn's code paths round to
/// bfloat16 before they pack.
const BFLOAT16_ROUNDING: f64 = 1.0 / 256.0;

/// A file still matches the checkpoint if its error is at most this many times the error of a fresh
/// packing of the same tensor.
const MARGIN: f64 = 1.1;

/// Replaces [`MARGIN`] for a file whose values a conversion may have rounded a second time.
const MARGIN_TWICE: f64 = 2.5;

/// Finds the name of the checkpoint's tensor that a file was made from. Without a manifest record,
/// the name is guessed: models often drop `model.` and `.weight` from their cache names.
fn source_name<'a>(item: &CacheFile, checkpoint: &'a Checkpoint) -> Option<&'a str> {
    let name = item.record.as_ref().map_or(item.tensor(), |record| &record.source.name);
    let own = name.rsplit('/').next().unwrap_or(name);
    let guesses = [name, own].into_iter().flat_map(|name| {
        [
            name.into(),
            format!("{name}.weight"),
            format!("model.{name}"),
            format!("model.{name}.weight"),
        ]
    });
    let mut guesses = guesses.take(if item.record.is_some() { 1 } else { usize::MAX });
    guesses.find_map(|guess: String| Some(&**checkpoint.tensors.get_key_value(&guess)?.0))
}

/// Returns the grid for reading the array that `header` describes as a tensor of `shape`. Returns
/// `None` if the two shapes differ, apart from leading axes of length 1.
fn fitting_grid(header: &ArrayHeader, transposed: bool, shape: &[usize]) -> Option<Grid> {
    let mut header = header.clone();
    while header.shape.len() > shape.len() && header.shape[0] == 1 {
        header.shape.remove(0);
    }
    storage_layout(&header, transposed, shape.len())
        .ok()
        .filter(|(found, _)| found == shape)
        .map(|(_, grid)| grid)
}

fn compare(
    values: &mut ArrayReader,
    grid: &Grid,
    packed: &mut TensorFile,
    tiling: &Tiling,
) -> Result<LossSums> {
    let element = tiling.common_element(values.element);
    let mut sums = LossSums::default();
    let mut converted = Vec::new();
    for region in tiling.chunking.chunks(&grid.order) {
        cancel::check()?;
        let chunk = values.read(grid, &region)?;
        for (subchunk, place) in tiling.subchunks(&region) {
            let stored = packed.read(tiling, &subchunk, place, element)?;
            sums.add(element, &chunk.subchunk(&subchunk, element, &mut converted)?, stored);
        }
    }
    Ok(sums)
}

fn describe(loss: &Loss) -> String {
    let correlation = loss.correlation.map_or("undefined".into(), |value| format!("{value:.6}"));
    let Loss { largest, relative_rms, .. } = loss;
    format!(
        "largest error {largest:.3e}, relative RMS {relative_rms:.3e}, correlation {correlation}"
    )
}

/// Compares one file with its source tensor in `checkpoint`. If the values match, the finding is a
/// note that gives the rounding error. Otherwise the finding is an error. `is_intact` says that the
/// file passed its checksum test.
fn measure(
    item: &CacheFile,
    is_intact: bool,
    packed: &mut TensorFile,
    checkpoint: &Checkpoint,
) -> Result<CacheFinding> {
    let (path, record) = (&*item.path, item.record.as_ref());
    let Some(name) = source_name(item, checkpoint) else {
        let text = format!("the checkpoint has no tensor {}", quoted(item.tensor()));
        return Ok(CacheRule::NotCompared.error(path, text));
    };
    if item.is_from_transform() {
        let text = "a transform made its values, so they cannot be compared";
        return Ok(CacheRule::NotCompared.error(path, text));
    }
    let tiling = packed.tiling()?;
    let mut input = item.steps.clone().unwrap_or(Input { tensor: name.into(), steps: Vec::new() });
    let stored = &checkpoint.tensors[name].header;
    let whole = &tiling.chunking.whole;
    let fits = [false, true]
        .into_iter()
        .any(|transposed| fitting_grid(stored, transposed, whole).is_some());
    // Model code reshapes some vectors, such as a norm's weight, to rows of 32. So if only the
    // element counts agree, compare the values in the file's shape.
    if record.is_none() && !fits && element_count(&stored.shape) == element_count(whole) {
        input
            .steps
            .push(Step::Reshape { shape: whole.iter().map(|&length| length as i64).collect() });
    }
    let mut values = input.open(&|name| match checkpoint.tensors.get(name) {
        Some(entry) => ArrayReader::open(entry),
        None => Err(ttflat_support::error!(Value, "the checkpoint has no tensor {}", quoted(name))),
    })?;
    let header = values.header.clone();
    let name = input.tensors().into_iter().map(quoted).collect::<Vec<_>>().join(", ");
    let mut closest = None::<(LossSums, Grid, bool)>;
    // Without a manifest, only the values can tell whether a square matrix was transposed.
    for transposed in [false, true] {
        if record.is_none_or(|record| record.settings.transpose == transposed)
            && let Some(grid) = fitting_grid(&header, transposed, &tiling.chunking.whole)
        {
            let sums = compare(&mut values, &grid, packed, &tiling)?;
            let error = |sums: &LossSums| sums.loss().relative_rms;
            if closest.as_ref().is_none_or(|other| error(&sums) < error(&other.0)) {
                closest = Some((sums, grid, transposed));
            }
        }
    }
    let Some((sums, grid, transposed)) = closest else {
        let found = packed.tensor.shape()?;
        let expected = &header.shape;
        let text = format!("its shape is {found:?}, but that of {name} is {expected:?}");
        return Ok(CacheRule::Against.error(path, text));
    };
    let loss = sums.loss();
    let text =
        format!("{name}{}: {}", if transposed { ", transposed" } else { "" }, describe(&loss));
    let is_as_recorded = match record {
        Some(record) if record.source.header == header => {
            if record.source.digest != values.digest()? {
                return Ok(
                    CacheRule::Against.error(path, format!("made from other values than {text}"))
                );
            }
            is_intact && record.error.is_some()
        }
        _ => false,
    };
    // Finishing the digest fails if the checkpoint has changed while it was read.
    values.digest()?;
    if !is_as_recorded {
        let via = record.is_some_and(|record| record.settings.via_bfloat16);
        let fresh = encode(&mut values, &grid, &tiling, via, |_| cancel::check(), |_, _| Ok(()))?;
        let is_block = matches!(tiling.spec.dtype().format(), Format::Block(_));
        let margin = if record.is_some_and(|r| r.error.is_none()) { MARGIN_TWICE } else { MARGIN };
        let unavoidable = fresh.loss().relative_rms;
        let allowed = margin * unavoidable + if is_block { BFLOAT16_ROUNDING } else { 0.0 };
        if loss.relative_rms > allowed || sums.one_sided > fresh.one_sided {
            let text = format!(
                "differs from {text}; rounding explains a relative RMS of {unavoidable:.3e}"
            );
            return Ok(CacheRule::Against.error(path, text));
        }
    }
    Ok(CacheRule::Against.note(path, format!("matches {text}")))
}

/// Says why files cannot be compared that hold the codes or scales of a weight that `checkpoint`
/// decodes.
fn kept_codes(path: &Path, items: &[CacheFile], checkpoint: &Checkpoint) -> Option<CacheFinding> {
    let scalings = checkpoint.tensors.values().filter_map(|entry| entry.scaling.as_deref());
    // FP8 is decoded whatever the options.
    let optional = scalings.filter(|scaling| scaling.stored.entry.fp8.is_none());
    let mut replaced: BTreeSet<_> = optional.flat_map(Scaling::names).collect();
    replaced.retain(|name| !checkpoint.tensors.contains_key(*name));
    let name = items.iter().map(CacheFile::tensor).find(|name| replaced.contains(name))?;
    let text = format!(
        "a file holds {}, which is part of a quantized weight; to compare codes and scales without \
         decoding them, pass --keep-quantized, or compare with load_checkpoint(..., \
         keep_quantized=True)",
        quoted(name)
    );
    Some(CacheRule::NotCompared.error(path, text))
}

/// Reports an error if no file was compared. Otherwise, for a folder, returns a note that lists any
/// tensors of the checkpoint that no file holds.
fn coverage(
    path: &Path,
    items: &[CacheFile],
    checkpoint: &Checkpoint,
    has_compared: bool,
) -> Option<CacheFinding> {
    if !has_compared {
        let text = "nothing was compared: no file here holds a tensor of the checkpoint as it is";
        return Some(CacheRule::Against.error(path, text));
    }
    if !path.is_dir() {
        return None;
    }
    let mut found = BTreeSet::new();
    for item in items {
        found.extend(source_name(item, checkpoint));
        found.extend(item.steps.iter().flat_map(Input::tensors));
    }
    let absent = checkpoint.tensors.keys().filter(|name| !found.contains(name.as_str()));
    let absent: Vec<_> = absent.map(|name| quoted(name)).collect();
    (!absent.is_empty()).then(|| {
        CacheRule::NotPacked.note(path, format!("no file holds {}", first_few(&absent, ", ")))
    })
}
