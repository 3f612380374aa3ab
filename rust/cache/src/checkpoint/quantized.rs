//! Recognises quantized checkpoints: pairs FP8 weights with their scales, and names other formats.

use std::collections::BTreeMap;

use serde_json::Value;
use ttflat_kernels::Element;
use ttflat_support::{Result, error, quoted};

use super::entry::{Entry, Scale};
use crate::{about, first_few};

type Tensors = BTreeMap<String, Entry>;

/// The block length of most published FP8 models.
const USUAL_BLOCK: usize = 128;

fn is_scale_name(name: &str) -> bool {
    let last_part = name.rsplit('.').next().unwrap_or(name);
    ["scale", "absmax", "zero"].iter().any(|word| last_part.contains(word))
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

/// For each axis of `weight`, how many indices share one scale.
fn block_shape(weight: &[usize], scale: &[usize], quantization: &Value) -> Result<Vec<usize>> {
    let mismatch =
        || error!(Format, "scales of the shape {scale:?} do not fit the shape {weight:?}");
    if ttflat_tensor::count(scale) != 1 && scale.len() > weight.len() {
        return Err(mismatch());
    }
    let mut configured = &quantization["weight_block_size"];
    if configured.is_null() {
        configured = &quantization["config_groups"]["group_0"]["weights"]["block_structure"];
    }
    let mut block = Vec::new();
    for (axis, &length) in weight.iter().enumerate() {
        // A scale of lower rank belongs to the first axes: the experts, then the output channels.
        let blocks = scale.get(axis).copied().unwrap_or(1);
        let fits = |size: usize| size > 0 && length.div_ceil(size) == blocks;
        let stated = (axis + 2).checked_sub(weight.len()).and_then(|at| configured[at].as_u64());
        block.push(match stated {
            _ if blocks == 1 => length.max(1),
            _ if blocks == length => 1,
            Some(size) if fits(size as usize) => size as usize,
            None if fits(USUAL_BLOCK) => USUAL_BLOCK,
            None if length > 0 && length.is_multiple_of(blocks) => length / blocks,
            _ => return Err(mismatch()),
        });
    }
    Ok(block)
}

/// The name of the quantized format of `tensors`, unless there is none or it is FP8 alone.
fn other_format(tensors: &Tensors, quantization: &Value) -> Option<String> {
    let has = |suffix: &str| tensors.keys().any(|name| name.ends_with(suffix));
    let by_names = if has("qweight") {
        Some(if has("g_idx") { "GPTQ" } else { "AWQ or GPTQ" })
    } else if has("weight_packed") {
        Some("compressed-tensors")
    } else {
        (has("blocks") && has("scales")).then_some("MXFP4")
    };
    let is_fp8 = tensors.values().any(|entry| entry.scale.is_some());
    match quantization["quant_method"].as_str() {
        None => by_names.map(String::from),
        Some(method) if by_names.is_none() && (is_fp8 || method == "fp8") => None,
        Some(method @ ("gptq" | "awq" | "mxfp4")) => {
            Some(format!("{} (quant_method {method})", method.to_uppercase()))
        }
        Some(method) => Some(method.to_owned()),
    }
}

/// Moves the scale of each FP8 weight into that weight's entry, and marks the scales of any other
/// format. `quantization` is from `config.json`. Returns warnings.
pub(super) fn recognize(tensors: &mut Tensors, quantization: &Value) -> Result<Vec<String>> {
    let is_weight = |(name, entry): &(&String, &Entry)| entry.fp8.is_some() && !is_scale_name(name);
    let weights: Vec<_> = tensors.iter().filter(is_weight).map(|(name, _)| name.clone()).collect();
    let expects_scales = !quantization.is_null() || tensors.keys().any(|name| is_scale_name(name));
    let mut unscaled = Vec::new();
    for weight_name in weights {
        let found = scale_names(&weight_name).iter().find_map(|name| tensors.remove_entry(name));
        let (Some((name, entry)), Some(weight)) = (found, tensors.get_mut(&weight_name)) else {
            unscaled.push(quoted(&weight_name));
            continue;
        };
        if !entry.form.element().is_ok_and(Element::is_float) {
            return Err(about(&name)(error!(
                Format,
                "expected float scales, found {}", entry.form.dtype
            )));
        }
        let block = block_shape(&weight.form.shape, &entry.form.shape, quantization)
            .map_err(about(&weight_name))?;
        weight.scale = Some(Box::new(Scale { name, entry, block }));
    }
    let mut warnings = Vec::new();
    // Some checkpoints are plain casts to FP8. Those have no scales at all.
    if expects_scales && !unscaled.is_empty() {
        let names = first_few(&unscaled, ", ");
        warnings.push(format!("found no scale for the FP8 values of {names}; they are unscaled"));
    }
    if let Some(format) = other_format(tensors, quantization) {
        warnings.push(format!(
            "its weights are quantized as {format}, which ttflat does not decode: they are kept as \
             stored, so model code that expects floats cannot use them; take the unquantized model"
        ));
        for (name, entry) in tensors {
            entry.holds_scales = is_scale_name(name);
        }
    }
    Ok(warnings)
}
