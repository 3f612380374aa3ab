//! Finds the quantized weights of a checkpoint that ttflat cannot decode.
//!
//! Publishers describe quantization in many places, or nowhere. So the types and names of the
//! tensors count as well as any config.

use std::collections::BTreeMap;
use std::ops::Bound;

use serde_json::Value;
use ttflat_kernels::Element;
use ttflat_support::{Result, allocate, error, quoted};

use super::entry::Entry;
use super::reader::ArrayReader;
use super::scales::{Tensors, has_scale_word, is_scale_name, pair_scales, split_module};
use crate::{Control, about};

/// What becomes of quantized weights that ttflat cannot decode.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Undecoded {
    /// The checkpoint is an error.
    #[default]
    Refuse,
    /// Their codes and scales are tensors like any other, except that no scale is rounded.
    Keep,
}

/// The ends of names that only codes have, and the format that each belongs to.
const CODE_NAMES: [(&str, &str); 8] = [
    ("qweight", "GPTQ or AWQ"),
    ("weight_packed", "compressed-tensors"),
    ("_blocks", "MXFP4"),
    (".blocks", "MXFP4"),
    (".w_q", "HQQ"),
    (".q_weight", "EXL2"),
    (".trellis", "EXL3"),
    (".qidxs", "QuIP#"),
];

/// Whether `entry` has a type that quantized weights are stored in.
pub(super) fn may_hold_codes(entry: &Entry) -> bool {
    use Element::{I8, I16, I32, U8, U16, U32};
    entry.fp8.is_some() || matches!(entry.form.element(), Ok(I8 | U8 | I16 | U16 | I32 | U32))
}

fn is_all_zero(entry: &Entry) -> Result<bool> {
    let mut values = allocate::zeroed(ttflat_tensor::count(&entry.form.shape).saturating_mul(4))?;
    ArrayReader::open(entry, &Control::default())?.read_all(Element::F32, &mut values)?;
    Ok(values.as_chunks().0.iter().all(|&value| f32::from_le_bytes(value) == 0.0))
}

/// The tensors of a checkpoint whose FP8 weights have been paired with their scales.
struct Survey<'a> {
    tensors: &'a Tensors,
    /// For each module, the name of one scale in it.
    scale_of_module: BTreeMap<&'a str, &'a str>,
    /// Whether a config says that the checkpoint is quantized.
    is_declared: bool,
    /// Some checkpoints are plain casts to FP8, and have no scales at all.
    has_scaled_fp8: bool,
}

impl<'a> Survey<'a> {
    fn new(tensors: &'a Tensors, is_declared: bool) -> Self {
        let scales = tensors.keys().filter(|name| is_scale_name(name));
        let is_of_a_weight =
            |name: &String| ["weight_scale", "scale_weight"].iter().any(|word| name.contains(word));
        Self {
            tensors,
            scale_of_module: scales.map(|name| (split_module(name).0, &**name)).collect(),
            is_declared,
            has_scaled_fp8: tensors
                .iter()
                .any(|(name, entry)| entry.scale.is_some() || is_of_a_weight(name)),
        }
    }

    /// The scales that are named after `name`, as `NAME_scale_2` and `NAME.absmax` are.
    fn scales_of(&self, name: &'a str) -> impl Iterator<Item = (&'a String, &'a Entry)> {
        let later = self.tensors.range::<str, _>((Bound::Excluded(name), Bound::Unbounded));
        later.take_while(move |(other, _)| other.starts_with(name)).filter(move |(other, _)| {
            let rest = &other[name.len()..];
            rest.starts_with(['.', '_']) && has_scale_word(rest)
        })
    }

    /// Why the tensor `name` does not hold the weights' own values, if it does not.
    fn why_undecoded(&self, name: &'a str, entry: &Entry) -> Result<Option<String>> {
        let (module, last) = split_module(name);
        let beside = |scale: &str| format!("its values need {} to decode them", quoted(scale));
        if is_scale_name(name) {
            return Ok(None);
        }
        if entry.fp8.is_some() {
            for (scale, scale_entry) in self.scales_of(name) {
                // Symmetric formats may store a zero point of 0.
                if !(scale.ends_with("zero_point") && is_all_zero(scale_entry)?) {
                    return Ok(Some(beside(scale)));
                }
            }
            let smoothing = format!("{module}pre_quant_scale");
            if self.tensors.contains_key(&smoothing) {
                return Ok(Some(beside(&smoothing)));
            }
            let needs_scale = self.is_declared
                || self.has_scaled_fp8
                || (entry.form.shape.len() >= 2 && self.scale_of_module.contains_key(module));
            let text = "it is FP8, and its scale was not found";
            return Ok((needs_scale && entry.scale.is_none()).then(|| text.to_owned()));
        }
        let lower = name.to_ascii_lowercase();
        let is_matrix = entry.form.shape.len() >= 2;
        if entry.form.element().is_ok_and(Element::is_float) {
            // Codes can be stored in floats, or be cast to floats with their scales left beside.
            let ends = ["_scale", "_scale_inv", ".absmax"];
            let of_module = self.is_declared.then(|| format!("{module}scales"));
            let mut scales = ends.into_iter().map(|end| format!("{name}{end}")).chain(of_module);
            let scale = scales.find(|scale| self.tensors.contains_key(scale));
            return Ok(scale.filter(|_| is_matrix && last == "weight").map(|scale| beside(&scale)));
        }
        if let Some((_, format)) =
            CODE_NAMES.iter().find(|(end, _)| lower.ends_with(end) && is_matrix)
        {
            return Ok(Some(format!("it holds codes, as in {format}")));
        }
        let is_weight = last.contains("weight") || ["kernel", "codes", "_data"].contains(&last);
        let in_module = self.scale_of_module.get(module).copied().filter(|_| is_weight);
        let scale = self.scales_of(name).map(|(scale, _)| &**scale).next().or(in_module);
        let is_bytes = matches!(entry.form.element(), Ok(Element::I8 | Element::U8));
        Ok(match scale {
            Some(scale) if may_hold_codes(entry) => Some(beside(scale)),
            _ if self.is_declared && is_matrix && (is_weight || is_bytes) => {
                Some(format!("it holds {} codes", entry.form.dtype))
            }
            _ => None,
        })
    }
}

/// Pairs FP8 weights with their scales, and deals with any other quantized weights as `undecoded`
/// says. `quantization` is what the config says about it.
pub(super) fn recognize(
    tensors: &mut Tensors,
    quantization: Option<&Value>,
    undecoded: Undecoded,
) -> Result<()> {
    let settings = quantization.unwrap_or(&Value::Null);
    pair_scales(tensors, settings)?;
    let survey = Survey::new(tensors, quantization.is_some());
    let mut reasons = tensors
        .iter()
        .filter_map(|(name, entry)| Some((name, survey.why_undecoded(name, entry).transpose()?)));
    let Some((name, reason)) = reasons.next() else { return Ok(()) };
    let reason = reason?;
    if undecoded == Undecoded::Refuse {
        let method =
            settings["quant_method"].as_str().map(|method| format!(" (quant_method {method})"));
        return Err(about(name)(error!(
            Format,
            "it is quantized{} in a way that ttflat does not decode: {reason}; take the unquantized \
             model, or keep codes and scales as they are with --keep-quantized (keep_quantized=True)",
            method.unwrap_or_default()
        )));
    }
    for (name, entry) in tensors {
        // MLX calls its zero points biases.
        entry.holds_scales = is_scale_name(name) || name.ends_with(".biases");
    }
    Ok(())
}
