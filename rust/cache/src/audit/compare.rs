//! Measures a cache against the checkpoint that it should have come from.

use crate::checkpoint::steps::{Input, Step};
use crate::finding;
use std::collections::BTreeSet;
use std::path::Path;

use ttflat_kernels::Format;
use ttflat_support::{Result, quoted};

use crate::array::grid::Grid;
use crate::checkpoint::reader::view;
use crate::folder::scan::CacheFile;
use crate::tiles::encode::encode;
use crate::tiles::file::{TensorFile, Tiling};
use crate::tiles::loss::LossSums;
use crate::{ArrayHeader, ArrayReader, Checkpoint, Control, Finding, Loss, first_few};

/// The most that rounding to bfloat16 first, as some of ttnn's paths do, changes a value by.
const BFLOAT16_ROUNDING: f64 = 1.0 / 256.0;

/// How much more than a fresh packing a file may have lost.
const MARGIN: f64 = 1.1;

/// The same, for a file that the manifest says was rounded twice.
const MARGIN_TWICE: f64 = 2.5;

/// The checkpoint's name for a file's tensor. Models often drop these ends from a cache name.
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

/// How an array of `form` would lie under a tensor of `shape`, if only leading ones differ.
fn fitted(form: &ArrayHeader, transposed: bool, shape: &[usize]) -> Option<Grid> {
    let mut form = form.clone();
    while form.shape.len() > shape.len() && form.shape[0] == 1 {
        form.shape.remove(0);
    }
    view(&form, transposed, shape.len()).ok().filter(|view| view.0 == shape).map(|view| view.1)
}

fn compare(
    (values, grid): (&mut ArrayReader, &Grid),
    (packed, tiling): (&mut TensorFile, &Tiling),
    control: &Control,
) -> Result<LossSums> {
    let element = tiling.common_element(values.element);
    let mut sums = LossSums::default();
    let mut staged = Vec::new();
    for region in tiling.chunking.slabs(&grid.order) {
        control.check()?;
        let slab = values.read(grid, &region)?;
        for (band, place) in tiling.bands(&region) {
            let stored = packed.read(tiling, (&band, place), element)?;
            sums.add(element, &slab.band(&band, element, &mut staged)?, stored);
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

/// A note with the error of one file, or what is wrong with it.
pub(crate) fn measure(
    (item, is_intact): (&CacheFile, bool),
    packed: &mut TensorFile,
    checkpoint: &Checkpoint,
    control: &Control,
) -> Result<Finding> {
    let (path, record) = (&*item.path, item.record.as_ref());
    let Some(name) = source_name(item, checkpoint) else {
        let text = format!("the checkpoint has no tensor {}", quoted(item.tensor()));
        return Ok(finding::error("not-compared", path, text));
    };
    if item.is_from_transform() {
        let text = "a transform made its values, so they cannot be compared";
        return Ok(finding::error("not-compared", path, text));
    }
    let tiling = packed.tiling()?;
    let mut input = item.steps.clone().unwrap_or(Input { tensor: name.into(), steps: Vec::new() });
    let stored = &checkpoint.tensors[name].form;
    let whole = &tiling.chunking.whole;
    let fits =
        [false, true].into_iter().any(|transposed| fitted(stored, transposed, whole).is_some());
    // Models store a vector, such as a norm, as rows of 32.
    if record.is_none()
        && !fits
        && ttflat_tensor::count(&stored.shape) == ttflat_tensor::count(whole)
    {
        input
            .steps
            .push(Step::Reshape { shape: whole.iter().map(|&length| length as i64).collect() });
    }
    let mut values = input.open(&|name| match checkpoint.tensors.get(name) {
        Some(entry) => ArrayReader::open(entry, control),
        None => Err(ttflat_support::error!(Value, "the checkpoint has no tensor {}", quoted(name))),
    })?;
    let form = values.form.clone();
    let name = input.tensors().into_iter().map(quoted).collect::<Vec<_>>().join(", ");
    let mut closest = None::<(LossSums, Grid, bool)>;
    // Without a manifest, only the values can tell whether a square matrix was transposed.
    for transposed in [false, true] {
        if record.is_none_or(|record| record.settings.transpose == transposed)
            && let Some(grid) = fitted(&form, transposed, &tiling.chunking.whole)
        {
            let sums = compare((&mut values, &grid), (packed, &tiling), control)?;
            let error = |sums: &LossSums| sums.loss().relative_rms;
            if closest.as_ref().is_none_or(|other| error(&sums) < error(&other.0)) {
                closest = Some((sums, grid, transposed));
            }
        }
    }
    let Some((sums, grid, transposed)) = closest else {
        let found = packed.tensor.shape()?;
        let expected = &form.shape;
        let text = format!("its shape is {found:?}, but that of {name} is {expected:?}");
        return Ok(finding::error("against", path, text));
    };
    let loss = sums.loss();
    let text =
        format!("{name}{}: {}", if transposed { ", transposed" } else { "" }, describe(&loss));
    let is_as_recorded = match record {
        Some(record) if record.source.form == form => {
            if record.source.digest != values.digest(control)? {
                return Ok(finding::error(
                    "against",
                    path,
                    format!("made from other values than {text}"),
                ));
            }
            is_intact && record.error.is_some()
        }
        _ => false,
    };
    // This also fails if the checkpoint has changed meanwhile.
    values.digest(control)?;
    if !is_as_recorded {
        let via = record.is_some_and(|record| record.settings.via_bfloat16);
        let fresh = encode((&mut values, &grid), &tiling, via, |_| control.check(), |_, _| Ok(()))?;
        let is_block = matches!(tiling.spec.dtype().format(), Format::Block(_));
        let margin = if record.is_some_and(|r| r.error.is_none()) { MARGIN_TWICE } else { MARGIN };
        let due = fresh.loss().relative_rms;
        let allowed = margin * due + if is_block { BFLOAT16_ROUNDING } else { 0.0 };
        if loss.relative_rms > allowed || sums.one_sided > fresh.one_sided {
            let text =
                format!("differs from {text}; rounding explains a relative RMS of {due:.3e}");
            return Ok(finding::error("against", path, text));
        }
    }
    Ok(finding::note("against", path, format!("matches {text}")))
}

/// An error if no file was compared; or else which of the checkpoint's tensors have no file.
pub(crate) fn coverage(
    path: &Path,
    items: &[CacheFile],
    checkpoint: &Checkpoint,
    has_compared: bool,
) -> Option<Finding> {
    if !has_compared {
        let text = "nothing was compared: no file here holds a tensor of the checkpoint as it is";
        return Some(finding::error("against", path, text));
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
        finding::note("not-packed", path, format!("no file holds {}", first_few(&absent, ", ")))
    })
}
