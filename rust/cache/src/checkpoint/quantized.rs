//! Pairs FP8 weights with their scales, and finds the quantized weights that ttflat cannot decode.
//!
//! Publishers describe quantization in many different files, or not at all. So this module looks at
//! the types and names of the tensors as well as at any config. *Codes* are the stored values of a
//! quantized weight. A *module* is a tensor's name without its last part, as in PyTorch.

use std::collections::BTreeMap;
use std::ops::Bound;

use serde_json::Value;
use ttflat_kernels::Element;
use ttflat_support::{Result, allocate, error, quoted};

use super::entry::{Entry, Scale};
use super::reader::ArrayReader;
use crate::report::in_tensor;

type Tensors = BTreeMap<String, Entry>;

/// In most published FP8 models, a block that shares one scale has this length along each axis.
const USUAL_BLOCK: usize = 128;

/// The name endings of scales, zero points and other tensors that are needed to decode weights.
#[rustfmt::skip]
const SCALE_ENDS: [&str; 19] = [
    "scale", "scales", "scale_inv", "scale_2", "scale_ub", "scale_weight", "qscale_weight",
    "scale_input", "absmax", "amax", "scb", "zero", "zeros", "qzeros", "zero_point", "quant_map",
    "codebook", "codebooks", "lookup_table",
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
    last.ends_with("zero_point")
        || last.split_once("_scale").is_some_and(|(of, _)| is_activation(of))
}

/// The names that publishers use for the scale of `weight`. Under any of these names, even
/// `_scale_inv`, decoding multiplies the weight by the scale.
fn scale_names(weight: &str) -> Vec<String> {
    let mut names = vec![format!("{weight}_scale_inv"), format!("{weight}_scale")];
    if let Some(module) = weight.strip_suffix("weight") {
        names
            .extend(["scale", "scale_weight", "qscale_weight"].map(|end| format!("{module}{end}")));
    }
    names
}

/// Every block shape that the config's `quantization` states.
fn stated_blocks(quantization: &Value) -> impl Iterator<Item = &Value> {
    let groups = quantization["config_groups"].as_object().into_iter().flatten();
    let of_groups = groups.map(|(_, group)| &group["weights"]["block_structure"]);
    [&quantization["weight_block_size"]]
        .into_iter()
        .chain(of_groups)
        .filter(|block| block.is_array())
}

/// Infers the shape of the block of weights that shares one scale, from the shapes `weight` and
/// `scale`. `stated` is a block shape from the config, or null. Returns `None` if `stated` does not
/// fit, or if it is null and the block shape is ambiguous.
fn fitting_block(weight: &[usize], scale: &[usize], stated: &Value) -> Option<Vec<usize>> {
    let mut block = Vec::new();
    for (axis, &length) in weight.iter().enumerate() {
        // If the scale has fewer axes than the weight, its axes match the weight's first axes: the
        // experts (in a mixture of experts), then the output channels.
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
            // An ambiguous size is refused: four scales for 224 rows could be for blocks of 56 or
            // 64.
            None => length.checked_div(blocks).filter(|size| {
                fits(size) && (size.is_power_of_two() || !fits(&size.next_power_of_two()))
            })?,
        });
    }
    Some(block)
}

/// Returns the shape of the block of weights that shares one scale. Tries every block shape in the
/// config, and fails unless there is exactly one result.
fn block_shape(weight: &[usize], scale: &[usize], quantization: &Value) -> Result<Vec<usize>> {
    let mut stated: Vec<_> = stated_blocks(quantization).collect();
    if stated.is_empty() {
        stated.push(&Value::Null);
    }
    let mut blocks: Vec<_> =
        stated.into_iter().filter_map(|stated| fitting_block(weight, scale, stated)).collect();
    blocks.dedup();
    let has_rank = ttflat_tensor::element_count(scale) == 1 || scale.len() <= weight.len();
    match blocks.pop() {
        Some(block) if has_rank && blocks.is_empty() => Ok(block),
        _ => Err(error!(
            Format,
            "scales of the shape {scale:?} do not fit the shape {weight:?} in one way only; \
             config.json can state the weight_block_size"
        )),
    }
}

/// Moves the scale of each FP8 weight out of `tensors` and into that weight's entry. A scale that
/// does not fit its weight stays in `tensors`. The remaining weights are still paired, and then the
/// first error is returned.
fn pair_scales(tensors: &mut Tensors, quantization: &Value) -> Result<()> {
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
    let header = &tensors[&name].header;
    if !header.element().is_ok_and(Element::is_float) {
        return Err(in_tensor(&name)(error!(
            Format,
            "expected float scales, found {}", header.dtype
        )));
    }
    let block = block_shape(&tensors[weight].header.shape, &header.shape, quantization)
        .map_err(in_tensor(weight))?;
    if let Some((entry, weight)) = tensors.remove(&name).zip(tensors.get_mut(weight)) {
        weight.scale = Some(Box::new(Scale { name, entry, block }));
    }
    Ok(())
}

/// What becomes of quantized weights that ttflat cannot decode.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Undecoded {
    /// Opening the checkpoint fails.
    #[default]
    Refuse,
    /// The quantized values and their scales are packed like other tensors, but are not rounded.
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
    entry.fp8.is_some() || matches!(entry.header.element(), Ok(I8 | U8 | I16 | U16 | I32 | U32))
}

fn is_all_zero(entry: &Entry) -> Result<bool> {
    let mut values =
        allocate::zeroed(ttflat_tensor::element_count(&entry.header.shape).saturating_mul(4))?;
    ArrayReader::open(entry)?.read_all(Element::F32, &mut values)?;
    Ok(values.as_chunks().0.iter().all(|&value| f32::from_le_bytes(value) == 0.0))
}

/// Finds the tensors that hold quantized codes, after FP8 weights have been paired with scales.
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
            tensors.iter().any(|(name, entry)| entry.scale.is_some() || marks_scaling(name));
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
            _ if entry.fp8.is_some() => self.of_fp8(name, entry),
            Ok(element) if element.is_float() => Ok(self.of_floats(name, entry)),
            Ok(Element::Bool) => Ok(None),
            _ => Ok(self.of_integers(name, entry)),
        }
    }

    fn of_fp8(&self, name: &'a str, entry: &Entry) -> Result<Option<String>> {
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
        if let Some(smoothing) =
            self.find(module, &["pre_quant_scale", "input_quantizer._pre_quant_scale"])
        {
            return Ok(Some(needs(&smoothing)));
        }
        let needs_scale = self.is_declared
            || self.has_scaled_fp8
            || (entry.header.shape.len() >= 2 && self.scale_of_module.contains_key(module));
        let text = "it is FP8, and its scale was not found";
        Ok((needs_scale && entry.scale.is_none()).then(|| text.to_owned()))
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

/// Pairs FP8 weights with their scales. Any other quantized weights are refused or kept, as
/// `undecoded` says. `quantization` is the quantization section of the model's config.
pub(super) fn recognize(
    tensors: &mut Tensors,
    quantization: Option<&Value>,
    undecoded: Undecoded,
) -> Result<()> {
    let settings = quantization.unwrap_or(&Value::Null);
    let paired = pair_scales(tensors, settings);
    if undecoded == Undecoded::Refuse {
        paired?;
    }
    let finder = CodeFinder::new(tensors, quantization.is_some());
    let mut found = Vec::new();
    for (name, entry) in tensors.iter() {
        found.extend(finder.why_undecoded(name, entry)?.map(|reason| (name.clone(), reason)));
    }
    let Some((name, reason)) = found.first() else { return Ok(()) };
    if undecoded == Undecoded::Refuse {
        let method =
            settings["quant_method"].as_str().map(|method| format!(" (quant_method {method})"));
        return Err(in_tensor(name)(error!(
            Format,
            "it is quantized{} in a way that ttflat does not decode: {reason}; take the unquantized \
             model, or keep codes and scales as they are with --keep-quantized (keep_quantized=True)",
            method.unwrap_or_default()
        )));
    }
    for (name, _) in &found {
        let Some(entry) = tensors.get_mut(name) else { continue };
        // A weight that is not decoded keeps its stored values. So if a scale was paired with this
        // weight, the scale becomes a separate tensor again.
        entry.is_undecoded = true;
        if let Some(scale) = entry.scale.take() {
            tensors.insert(scale.name, scale.entry);
        }
    }
    for (name, entry) in tensors {
        // Scales and zero points must not be rounded either. MLX calls its zero points "biases".
        entry.is_undecoded |= is_scale_name(name) || name.ends_with(".biases");
    }
    Ok(())
}
