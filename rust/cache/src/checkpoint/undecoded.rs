//! Finds the quantized weights that ttflat cannot decode, and refuses or keeps them.
//!
//! Publishers describe quantization in many different files, or not at all. So this module looks at
//! the types and names of the tensors as well as at any config. *Codes* are the stored values of a
//! quantized weight. A *module* is a tensor's name without its last part, as in PyTorch.

use std::collections::BTreeMap;
use std::ops::Bound;

use ttflat_kernels::Element;
use ttflat_support::{Result, cancel, error, printable, quoted};

use super::entry::Entry;
use super::formats::{Tensors, join_with_scales};
use super::quantization::{Method, Quantization};
use super::reader::read_floats;
use crate::array::ElementType;
use crate::report::in_tensor;

/// The name endings of scales, zero points and other tensors that are needed to decode weights.
#[rustfmt::skip]
const SCALE_ENDS: [&str; 20] = [
    "scale", "scales", "scale_inv", "scale_2", "scale_ub", "scale_weight", "qscale_weight",
    "scale_input", "absmax", "amax", "scb", "zero", "zeros", "qzeros", "zero_point", "quant_map",
    "codebook", "codebooks", "lookup_table", "g_idx",
];

/// A scale with one of these words in its name applies to a layer's input, and not to a weight.
const LAYER_INPUTS: [&str; 2] = ["input", "activation"];

/// Words that mark the scales of other activations. They also occur in the names of weight scales,
/// such as EXL2's `q_scale`, so `scales_of` does not use them to rule out a scale.
const OTHER_ACTIVATIONS: [&str; 6] = ["output", "q", "k", "v", "kv", "prob"];

/// Splits a tensor's name into its module, including the final dot or slash, and its last part.
fn split_module(name: &str) -> (&str, &str) {
    name.split_at(name.rfind(['.', '/']).map_or(0, |separator| separator + 1))
}

fn is_scale_name(name: &str) -> bool {
    let last = split_module(name).1.to_ascii_lowercase();
    let mut stems = SCALE_ENDS.iter().filter_map(|end| last.strip_suffix(end));
    stems.any(|stem| stem.is_empty() || stem.ends_with('_')) || name.contains(".quant_state")
}

/// Whether `name` is a tensor that is not needed once the weights are decoded: a zero point, or a
/// scale for activations or for the KV cache.
pub(crate) fn is_activation_scale(name: &str) -> bool {
    let last = name.rsplit('.').next().unwrap_or(name);
    let is_activation = |word| LAYER_INPUTS.contains(&word) || OTHER_ACTIVATIONS.contains(&word);
    let scaled = last.split_once("_scale").map(|(of, _)| of.trim_end_matches("_global"));
    last.ends_with("zero_point") || scaled.is_some_and(is_activation)
}

/// What becomes of quantized weights that ttflat cannot decode.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Undecoded {
    /// Opening the checkpoint fails.
    #[default]
    Refuse,
    /// The quantized values and their scales are packed like other tensors, but are not rounded.
    /// This is for code that decodes them itself, so of the known formats only FP8 is decoded.
    Keep,
}

/// Name suffixes that identify a tensor of quantized codes, each with the format that uses it.
const CODE_NAMES: [(&str, &str); 9] = [
    ("qweight", "GPTQ or AWQ"),
    ("weight_packed", "compressed-tensors"),
    ("_blocks", "MXFP4"),
    (".blocks", "MXFP4"),
    ("_quantized", "ONNX"),
    (".w_q", "HQQ"),
    (".q_weight", "EXL2"),
    (".trellis", "EXL3"),
    (".qidxs", "QuIP#"),
];

/// Whether `entry` has a type that quantized weights are stored in.
pub(super) fn may_hold_codes(entry: &Entry) -> bool {
    use Element::{I8, I16, I32, U8, U16, U32};
    entry.fp8.is_some()
        || matches!(entry.header.element(), Ok(I8 | U8 | I16 | U16 | I32 | U32))
        || entry.header.dtype == ElementType::Unsupported("F4".into())
}

fn is_all_zero(entry: &Entry) -> Result<bool> {
    Ok(read_floats(entry)?.into_iter().all(|value| value == 0.0))
}

/// The names of tensors that change a layer's input or its codes in a way that decoding leaves out.
const UNDECODED_FACTORS: [&str; 4] = [
    "pre_quant_scale",
    "input_quantizer._pre_quant_scale",
    "_weight_act_pre_scale",
    "_weight_zero_point",
];

/// Finds the tensors that hold quantized codes, after the known formats have been decoded.
struct CodeFinder<'a> {
    tensors: &'a Tensors,
    /// For each module, the name of one scale in it.
    scale_of_module: BTreeMap<&'a str, &'a str>,
    /// Whether a config says that the checkpoint is quantized.
    is_declared: bool,
    /// Whether any FP8 weight has a scale. A checkpoint that is a plain cast to FP8 has none.
    has_scaled_fp8: bool,
}

impl<'a> CodeFinder<'a> {
    fn new(tensors: &'a Tensors, is_declared: bool) -> Self {
        let mut scale_of_module = BTreeMap::new();
        for name in tensors.keys().filter(|name| is_scale_name(name)) {
            let (mut module, last) = split_module(name);
            if let Some(quantizer) = module.strip_suffix("quantizer.") {
                module = split_module(quantizer).0;
            }
            // These two names do not imply quantization, since unquantized models use them too.
            if !matches!(last, "logit_scale" | "layer_scale") {
                scale_of_module.insert(module, &**name);
            }
        }
        let marks_scaling = |name: &String| {
            ["weight_scale", "scale_weight", "scaled_fp8"].iter().any(|end| name.ends_with(end))
                || name.starts_with("scales.")
        };
        let has_scaled_fp8 =
            tensors.iter().any(|(name, entry)| entry.scaling.is_some() || marks_scaling(name));
        Self { tensors, scale_of_module, is_declared, has_scaled_fp8 }
    }

    /// The scales that are named after the weight `name`, such as `NAME_scale_2` and `NAME.absmax`.
    fn scales_of(&self, name: &'a str) -> impl Iterator<Item = (&'a String, &'a Entry)> {
        let later = self.tensors.range::<str, _>((Bound::Excluded(name), Bound::Unbounded));
        later.take_while(move |(other, _)| other.starts_with(name)).filter(move |(other, _)| {
            let rest = &other[name.len()..];
            let is_of_activations = LAYER_INPUTS.iter().any(|word| rest.contains(word));
            rest.starts_with(['.', '_', '/']) && is_scale_name(other) && !is_of_activations
        })
    }

    /// Appends each of `ends` to `start`, and returns the first result that is the name of a
    /// tensor.
    fn find(&self, start: &str, ends: &[&str]) -> Option<String> {
        ends.iter().map(|end| format!("{start}{end}")).find(|name| self.tensors.contains_key(name))
    }

    /// The reason why the tensor `name` needs decoding, or `None` if it holds plain values.
    fn why_undecoded(&self, name: &'a str, entry: &Entry) -> Result<Option<String>> {
        match entry.header.element() {
            _ if is_scale_name(name) => Ok(None),
            _ if entry.fp8.is_some() || entry.scaling.is_some() => self.of_decoded(name, entry),
            Ok(element) if element.is_float() => Ok(self.of_floats(name, entry)),
            Ok(Element::Bool) => Ok(None),
            _ => Ok(self.of_integers(name, entry)),
        }
    }

    /// The reason why decoding does not give the values of a weight, if it does not.
    fn of_decoded(&self, name: &'a str, entry: &Entry) -> Result<Option<String>> {
        for (scale, scale_entry) in self.scales_of(name) {
            // Two kinds of tensor do not affect the values: the range that a quantizer observed
            // (`amax`), and the zero point of 0 that a symmetric format may store.
            let is_idle = scale.ends_with("amax")
                || (scale.ends_with("zero_point") && is_all_zero(scale_entry)?);
            if !is_idle {
                return Ok(Some(needs(scale)));
            }
        }
        let module = split_module(name).0;
        if let Some(factor) = self.find(module, &UNDECODED_FACTORS) {
            return Ok(Some(needs(&factor)));
        }
        let needs_scale = self.is_declared
            || self.has_scaled_fp8
            || (entry.header.shape.len() >= 2 && self.scale_of_module.contains_key(module));
        let text = "it is FP8, and its scale was not found";
        Ok((needs_scale && entry.scaling.is_none()).then(|| text.to_owned()))
    }

    /// The reason why a float tensor needs decoding, if it does. A float matrix that has a scale
    /// may hold codes that were cast to floats.
    fn of_floats(&self, name: &str, entry: &Entry) -> Option<String> {
        let (module, last) = split_module(name);
        let mut scale = self.find(name, &["_scale_inv", ".absmax"]);
        if last == "weight" {
            scale = scale.or(self.find(module, &["weight_scale", "scale_weight"]));
            scale = scale.or(self.find(module, &["scale", "scales"]).filter(|_| self.is_declared));
        }
        scale.filter(|_| entry.header.shape.len() >= 2).map(|scale| needs(&scale))
    }

    fn of_integers(&self, name: &'a str, entry: &Entry) -> Option<String> {
        let (module, last) = split_module(name);
        let is_matrix = entry.header.shape.len() >= 2;
        let is_weight = last.contains("weight");
        // Integer tensors with these names hold masks or indices, and not codes. Old models call
        // their causal mask `bias`.
        let is_buffer = ["bias", "mask", "ids"].iter().any(|end| last.ends_with(end));
        if is_buffer || !(may_hold_codes(entry) || (is_weight && is_matrix)) {
            return None;
        }
        let lower = name.to_ascii_lowercase();
        if let Some((_, format)) =
            CODE_NAMES.iter().find(|(end, _)| is_matrix && lower.ends_with(end))
        {
            return Some(format!("it holds codes, as in {format}"));
        }
        let in_module = self.scale_of_module.get(module).copied();
        let in_module = in_module.filter(|_| is_weight || (is_matrix && !module.is_empty()));
        if let Some(scale) = self.scales_of(name).map(|(scale, _)| &**scale).next().or(in_module) {
            return Some(needs(scale));
        }
        let is_bytes = matches!(entry.header.element(), Ok(Element::I8 | Element::U8));
        let is_codes = self.is_declared && is_matrix && (is_weight || is_bytes);
        is_codes.then(|| format!("it holds {} codes", entry.header.dtype))
    }
}

fn needs(scale: &str) -> String {
    format!("its values need {} to decode them", quoted(scale))
}

/// Joins the weights of known formats with their scales. Any other quantized weights are refused or
/// kept, as `undecoded` says.
pub(super) fn recognize(
    tensors: &mut Tensors,
    quantization: &Quantization,
    undecoded: Undecoded,
) -> Result<()> {
    let is_weight =
        |(name, entry): &(&String, &Entry)| may_hold_codes(entry) && !is_scale_name(name);
    let weights: Vec<_> = tensors.iter().filter(is_weight).map(|(name, _)| name.clone()).collect();
    let keeps = undecoded == Undecoded::Keep;
    for weight in weights {
        cancel::tick()?;
        match join_with_scales(tensors, &weight, quantization, keeps) {
            // A weight whose scales do not fit is kept beside them, like any unknown format.
            Err(_) if keeps => {}
            joined => joined?,
        }
    }
    let is_declared = quantization.method != Method::Undeclared;
    let finder = CodeFinder::new(tensors, is_declared);
    let mut found = Vec::new();
    for (name, entry) in tensors.iter() {
        found.extend(finder.why_undecoded(name, entry)?.map(|reason| (name.clone(), reason)));
    }
    let Some((name, reason)) = found.first() else { return Ok(()) };
    if !keeps {
        let method = match &quantization.method_name {
            Some(name) => format!(" (quant_method {})", printable(name)),
            None if is_declared => String::new(),
            None => " (with no config that says how)".into(),
        };
        return Err(in_tensor(name)(error!(
            Format,
            "it is quantized{method} in a way that ttflat does not decode: {reason}; take the unquantized \
             model, let its own code load it under `ttflat run`, or keep codes and scales as they \
             are with --keep-quantized (keep_quantized=True)"
        )));
    }
    for (name, _) in &found {
        let Some(mut entry) = tensors.remove(name) else { continue };
        let mut name = name.clone();
        // A weight that is not decoded keeps its stored values. So if it was joined with scales,
        // those become separate tensors again.
        if let Some(scaling) = entry.scaling {
            tensors.extend(scaling.tensors().map(|part| (part.name.clone(), part.entry.clone())));
            (name, entry) = (scaling.stored.name, scaling.stored.entry);
        }
        tensors.insert(name, Entry { is_undecoded: true, ..entry });
    }
    for (name, entry) in tensors {
        // Scales and zero points must not be rounded either. MLX calls its zero points "biases".
        entry.is_undecoded |= is_scale_name(name) || name.ends_with(".biases");
    }
    Ok(())
}
