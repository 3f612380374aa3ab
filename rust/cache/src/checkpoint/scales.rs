//! Tells scales by their names, and pairs each FP8 weight with its own.

use std::collections::BTreeMap;

use serde_json::Value;
use ttflat_kernels::Element;
use ttflat_support::{Result, error};

use super::entry::{Entry, Scale};
use crate::about;

pub(super) type Tensors = BTreeMap<String, Entry>;

/// The block length of most published FP8 models.
const USUAL_BLOCK: usize = 128;

/// The last words in the names of the tensors that give codes their values.
#[rustfmt::skip]
const SCALE_ENDS: [&str; 19] = [
    "scale", "scales", "scale_inv", "scale_2", "scale_ub", "scale_weight", "qscale_weight",
    "scale_input", "absmax", "amax", "scb", "zero", "zeros", "qzeros", "zero_point", "quant_map",
    "codebook", "codebooks", "lookup_table",
];

/// A name's module, with its dot or slash, and its last part.
pub(super) fn split_module(name: &str) -> (&str, &str) {
    name.split_at(name.rfind(['.', '/']).map_or(0, |separator| separator + 1))
}

pub(super) fn is_scale_name(name: &str) -> bool {
    let last = split_module(name).1.to_ascii_lowercase();
    let mut stems = SCALE_ENDS.iter().filter_map(|end| last.strip_suffix(end));
    stems.any(|stem| stem.is_empty() || stem.ends_with('_')) || name.contains(".quant_state")
}

/// The names that publishers give to the scale of `weight`. Each is a factor, despite `_inv`.
fn scale_names(weight: &str) -> Vec<String> {
    let mut names = vec![format!("{weight}_scale_inv"), format!("{weight}_scale")];
    if let Some(module) = weight.strip_suffix("weight") {
        names
            .extend(["scale", "scale_weight", "qscale_weight"].map(|end| format!("{module}{end}")));
    }
    names
}

/// Every shape of a block that `quantization` states.
fn stated_blocks(quantization: &Value) -> impl Iterator<Item = &Value> {
    let groups = quantization["config_groups"].as_object().into_iter().flatten();
    let of_groups = groups.map(|(_, group)| &group["weights"]["block_structure"]);
    [&quantization["weight_block_size"]]
        .into_iter()
        .chain(of_groups)
        .filter(|block| block.is_array())
}

/// For each axis of `weight`, how many indices share one scale, if blocks as `stated` fit.
fn fitting_block(weight: &[usize], scale: &[usize], stated: &Value) -> Option<Vec<usize>> {
    let mut block = Vec::new();
    for (axis, &length) in weight.iter().enumerate() {
        // A scale of lower rank belongs to the first axes: the experts, then the output channels.
        let blocks = scale.get(axis).copied().unwrap_or(1);
        let fits = |size: &usize| *size > 0 && length.div_ceil(*size) == blocks;
        let stated = (axis + 2).checked_sub(weight.len()).and_then(|at| stated.get(at));
        block.push(match stated {
            _ if blocks == 1 => length.max(1),
            _ if blocks == length => 1,
            Some(size) => {
                Some(size.as_f64().filter(|size| size.fract() == 0.0)? as usize).filter(fits)?
            }
            None if fits(&USUAL_BLOCK) => USUAL_BLOCK,
            // Four scales for 224 rows could be for blocks of 56 or of 64.
            None => length.checked_div(blocks).filter(|size| {
                fits(size) && (size.is_power_of_two() || !fits(&size.next_power_of_two()))
            })?,
        });
    }
    Some(block)
}

/// For each axis of `weight`, how many indices share one scale.
fn block_shape(weight: &[usize], scale: &[usize], quantization: &Value) -> Result<Vec<usize>> {
    let mut stated: Vec<_> = stated_blocks(quantization).collect();
    if stated.is_empty() {
        stated.push(&Value::Null);
    }
    let mut blocks: Vec<_> =
        stated.into_iter().filter_map(|stated| fitting_block(weight, scale, stated)).collect();
    blocks.dedup();
    let has_rank = ttflat_tensor::count(scale) == 1 || scale.len() <= weight.len();
    match blocks.pop() {
        Some(block) if has_rank && blocks.is_empty() => Ok(block),
        _ => Err(error!(
            Format,
            "scales of the shape {scale:?} do not fit the shape {weight:?} in one way only; \
             config.json can state the weight_block_size"
        )),
    }
}

/// Moves the scale of each FP8 weight into that weight's entry. A scale that does not suit its weight
/// stays where it is, and the first such fault is returned once the others are paired.
pub(super) fn pair_scales(tensors: &mut Tensors, quantization: &Value) -> Result<()> {
    let is_weight = |(name, entry): &(&String, &Entry)| entry.fp8.is_some() && !is_scale_name(name);
    let weights: Vec<_> = tensors.iter().filter(is_weight).map(|(name, _)| name.clone()).collect();
    let mut status = Ok(());
    for weight in weights {
        status = status.and(pair_scale(tensors, &weight, quantization));
    }
    status
}

fn pair_scale(tensors: &mut Tensors, weight: &str, quantization: &Value) -> Result<()> {
    let found = scale_names(weight).into_iter().find(|name| tensors.contains_key(name));
    let Some(name) = found else { return Ok(()) };
    let form = &tensors[&name].form;
    if !form.element().is_ok_and(Element::is_float) {
        return Err(about(&name)(error!(Format, "expected float scales, found {}", form.dtype)));
    }
    let block = block_shape(&tensors[weight].form.shape, &form.shape, quantization)
        .map_err(about(weight))?;
    if let Some((entry, weight)) = tensors.remove(&name).zip(tensors.get_mut(weight)) {
        weight.scale = Some(Box::new(Scale { name, entry, block }));
    }
    Ok(())
}
