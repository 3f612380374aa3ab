//! Measures a cache against the checkpoint that it should have come from.

use std::collections::BTreeSet;
use std::path::Path;

use ttflat_kernels::Format;
use ttflat_support::{Result, quoted};

use crate::encode::encode;
use crate::grid::Grid;
use crate::loss::Tally;
use crate::packed::{Packed, Tiling};
use crate::survey::Item;
use crate::values::view;
use crate::{Checkpoint, Control, Finding, Form, Loss, Values, some_of};

/// The most that rounding to bfloat16 first, as some of ttnn's paths do, changes a value by.
const BFLOAT16_ROUNDING: f64 = 1.0 / 256.0;

/// How much more than a fresh packing a file may have lost.
const MARGIN: f64 = 1.1;

/// The same, for a file that the manifest says was rounded twice.
const MARGIN_TWICE: f64 = 2.5;

/// The checkpoint's name for a file's tensor. Models often drop these ends from a cache name.
fn source_name<'a>(item: &Item, checkpoint: &'a Checkpoint) -> Option<&'a str> {
    let name = item.tensor();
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
fn fitted(form: &Form, transposed: bool, shape: &[usize]) -> Option<Grid> {
    let mut form = form.clone();
    while form.shape.len() > shape.len() && form.shape[0] == 1 {
        form.shape.remove(0);
    }
    view(&form, transposed, shape.len()).ok().filter(|view| view.0 == shape).map(|view| view.1)
}

fn compare(
    (values, grid): (&mut Values, &Grid),
    (packed, tiling): (&mut Packed, &Tiling),
    control: &Control,
) -> Result<Tally> {
    let (element, mut tally, mut staged) =
        (tiling.common_element(values.element), Tally::default(), Vec::new());
    for region in tiling.cuts.slabs(&grid.order) {
        control.check()?;
        let slab = values.read(grid, &region)?;
        for (band, place) in tiling.bands(&region) {
            let stored = packed.read(tiling, (&band, place), element)?;
            tally.add(element, &slab.band(&band, element, &mut staged)?, stored);
        }
    }
    Ok(tally)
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
    (item, is_intact): (&Item, bool),
    packed: &mut Packed,
    checkpoint: &Checkpoint,
    control: &Control,
) -> Result<Finding> {
    let (path, record) = (&*item.path, item.record.as_ref());
    let Some(name) = source_name(item, checkpoint) else {
        let text = format!("the checkpoint has no tensor {}", quoted(item.tensor()));
        return Ok(Finding::warning("not-compared", path, text));
    };
    if record.is_some_and(|record| record.source.transformed) {
        let text = "a transform made its values, so they cannot be compared";
        return Ok(Finding::warning("not-compared", path, text));
    }
    let (entry, name, tiling) = (&checkpoint.tensors[name], quoted(name), packed.tiling()?);
    let (mut values, mut closest) = (Values::open(entry, control)?, None::<(Tally, Grid, bool)>);
    // Without a manifest, only the values can tell whether a square matrix was transposed.
    for transposed in [false, true] {
        if record.is_none_or(|record| record.settings.transpose == transposed)
            && let Some(grid) = fitted(&entry.form, transposed, &tiling.cuts.whole)
        {
            let tally = compare((&mut values, &grid), (packed, &tiling), control)?;
            let error = |tally: &Tally| tally.loss().relative_rms;
            if closest.as_ref().is_none_or(|other| error(&tally) < error(&other.0)) {
                closest = Some((tally, grid, transposed));
            }
        }
    }
    let Some((tally, grid, transposed)) = closest else {
        let (found, expected) = (packed.tensor.shape(), &entry.form.shape);
        let text = format!("its shape is {found:?}, but that of {name} is {expected:?}");
        return Ok(Finding::error("against", path, text));
    };
    let loss = tally.loss();
    let text =
        format!("{name}{}: {}", if transposed { ", transposed" } else { "" }, describe(&loss));
    let is_as_recorded = match record {
        Some(record) if record.source.form == entry.form => {
            if record.source.digest != values.digest(control)? {
                return Ok(Finding::error(
                    "against",
                    path,
                    format!("made from other values than {text}"),
                ));
            }
            is_intact && record.error.is_some()
        }
        _ => false,
    };
    if !is_as_recorded {
        let via = record.is_some_and(|record| record.settings.via_bfloat16);
        let fresh = encode((&mut values, &grid), &tiling, via, |_| control.check(), |_, _| Ok(()))?;
        let is_block = matches!(tiling.spec.dtype().format(), Format::Block(_));
        let margin = if record.is_some_and(|r| r.error.is_none()) { MARGIN_TWICE } else { MARGIN };
        let due = fresh.loss().relative_rms;
        let allowed = margin * due + if is_block { BFLOAT16_ROUNDING } else { 0.0 };
        if loss.relative_rms > allowed || tally.one_sided > fresh.one_sided {
            let text =
                format!("differs from {text}; rounding explains a relative RMS of {due:.3e}");
            return Ok(Finding::error("against", path, text));
        }
    }
    Ok(Finding::note("against", path, format!("matches {text}")))
}

/// Which of the checkpoint's tensors have no file.
pub(crate) fn coverage(path: &Path, items: &[Item], checkpoint: &Checkpoint) -> Option<Finding> {
    let found: BTreeSet<_> =
        items.iter().filter_map(|item| source_name(item, checkpoint)).collect();
    if found.is_empty() {
        return Some(Finding::error(
            "against",
            path,
            "no file is named for a tensor of the checkpoint",
        ));
    }
    let absent = checkpoint.tensors.keys().filter(|name| !found.contains(name.as_str()));
    let absent: Vec<_> = absent.map(|name| quoted(name)).collect();
    (path.is_dir() && !absent.is_empty()).then(|| {
        Finding::note("not-packed", path, format!("no file holds {}", some_of(&absent, ", ")))
    })
}
