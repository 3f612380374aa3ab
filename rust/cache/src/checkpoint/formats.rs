//! Recognizes the quantized formats that ttflat decodes, and joins each weight with its scales.
//!
//! Neither names nor types settle a format. DeepSeek-V4 keeps pairs of FP4 in int8, and several
//! libraries use the names of ModelOpt for codes in other orders. So wherever the tensors could
//! mean two things, the config must name the library.

use std::collections::{BTreeMap, BTreeSet};

use ttflat_kernels::Element;
use ttflat_support::{Result, error};
use ttflat_tensor::element_count;

use super::codes::{Codes, Fp8};
use super::entry::{Entry, Factor, NamedEntry, Scaling};
use super::quantization::{Block, FP8_BLOCK, MX_BLOCK, Method, NVFP4_BLOCK, Quantization, Scheme};
use super::reader::read_floats;
use crate::array::{ArrayHeader, ElementType};
use crate::report::in_tensor;

pub(super) type Tensors = BTreeMap<String, Entry>;

/// How the tensors of one weight are named. Each field is what follows a common stem.
struct Naming {
    codes: &'static str,
    /// The name of the decoded weight.
    weight: &'static str,
    /// Under any of these names, even `_scale_inv`, decoding multiplies by the scale.
    scales: &'static [&'static str],
}

/// compressed-tensors, for codes that are narrower than their tensor's type.
const PACKED: &str = "weight_packed";
/// gpt-oss as transformers loads it, which transposes each matrix.
const TRANSPOSED_BLOCKS: &str = "_blocks";
/// gpt-oss as its own code loads it.
const BLOCKS: &str = ".blocks";
/// The scale of ModelOpt's experts, of which one tensor holds several.
const EXPERT_SCALE: &str = "_weight_scale";

#[rustfmt::skip]
const NAMINGS: [Naming; 7] = [
    Naming { codes: "", weight: "", scales: &["_scale_inv", "_scale", EXPERT_SCALE] },
    Naming { codes: "weight", weight: "weight", scales: &["scale", "scale_weight", "qscale_weight"] },
    Naming { codes: PACKED, weight: "weight", scales: &["weight_scale"] },
    Naming { codes: TRANSPOSED_BLOCKS, weight: "", scales: &["_scales"] },
    Naming { codes: BLOCKS, weight: "", scales: &[".scales"] },
    // These are the FP8 weights of torchao and of Quanto.
    Naming { codes: "_weight_qdata", weight: "weight", scales: &["_weight_scale"] },
    Naming { codes: "weight._data", weight: "weight", scales: &["weight._scale"] },
];

/// A tensor that has a scale beside it, and so may hold the codes of a known format.
struct Candidate<'a> {
    tensors: &'a Tensors,
    quantization: &'a Quantization,
    naming: &'a Naming,
    name: &'a str,
    entry: &'a Entry,
    /// The name that the weight has once it is decoded.
    weight: String,
    scale_name: String,
    scale: &'a Entry,
    method: Method,
    schemes: BTreeSet<Scheme>,
}

fn has_type(entry: &Entry, element: Element) -> bool {
    entry.header.dtype == ElementType::Supported(element)
}

/// Returns `shape` with the axis that is `back` places from its end made `times` as long.
fn widened(shape: &[usize], back: usize, times: usize) -> Option<Vec<usize>> {
    let mut shape = shape.to_vec();
    let axis = shape.len().checked_sub(back)?;
    shape[axis] = shape[axis].checked_mul(times)?;
    Some(shape)
}

/// For each axis of `weight`, how many indices share one of the factors of the shape `factors`.
/// Returns `None` unless the shapes alone settle that, or `stated` fits them.
///
/// If `factors` has fewer axes than `weight`, they match its first axes: the experts, in a mixture
/// of experts, and then the output channels.
fn fitting_block(weight: &[usize], factors: &[usize], stated: Option<Block>) -> Option<Vec<usize>> {
    if factors.len() > weight.len() && element_count(factors) != 1 {
        return None;
    }
    let axis_block = |(axis, &length): (usize, &usize)| match factors.get(axis).map_or(1, |n| *n) {
        1 => Some(length.max(1)),
        count if count == length => Some(1),
        count => {
            let size = stated?[(axis + 2).checked_sub(weight.len())?];
            (length.div_ceil(size) == count).then_some(size)
        }
    };
    weight.iter().enumerate().map(axis_block).collect()
}

impl<'a> Candidate<'a> {
    fn find(tensors: &'a Tensors, name: &'a str, quantization: &'a Quantization) -> Option<Self> {
        let (naming, stem, scale_name) = NAMINGS.iter().find_map(|naming| {
            let stem = name.strip_suffix(naming.codes)?;
            let mut names = naming.scales.iter().map(|end| format!("{stem}{end}"));
            Some((naming, stem, names.find(|name| tensors.contains_key(name))?))
        })?;
        let weight = format!("{stem}{}", naming.weight);
        Some(Self {
            tensors,
            quantization,
            naming,
            name,
            entry: tensors.get(name)?,
            method: quantization.method_for(&scale_name),
            schemes: quantization.schemes_for(weight.rsplit_once('.').map_or("", |parts| parts.0)),
            weight,
            scale: &tensors[&scale_name],
            scale_name,
        })
    }

    fn is_from(&self, method: Method) -> bool {
        self.method == method
    }

    /// The tensor whose name is that of the scale, with `end` in place of the word `scale`.
    fn companion(&self, end: &str) -> Option<NamedEntry> {
        let name = format!("{}{end}", self.scale_name.strip_suffix("scale")?);
        Some(NamedEntry { entry: self.tensors.get(&name)?.clone(), name })
    }

    /// Whether the scales are powers of two, stored as their exponents. Publishers often store
    /// those as uint8, a type that others use for scales in another order.
    fn has_exponents(&self) -> bool {
        let is_known = !matches!(self.method, Method::Undeclared | Method::Other)
            || [PACKED, BLOCKS, TRANSPOSED_BLOCKS].contains(&self.naming.codes);
        self.scale.fp8 == Some(Fp8::E8m0fnu) || (is_known && has_type(self.scale, Element::U8))
    }

    /// The shape of the scales, with their axes where the weight's are.
    fn scale_shape(&self, weight: &[usize]) -> Vec<usize> {
        let is_modelopt_expert = self.scale_name.strip_prefix(self.name) == Some(EXPERT_SCALE);
        match (weight, &self.scale.header.shape[..]) {
            // ModelOpt keeps an axis of length 1 for the inside of each block.
            ([_, _], &[rows, 1, columns, 1]) => vec![rows, columns],
            // These experts have their output channels last, wherever the scales have them.
            (&[_, _, columns], &[experts, count, 1]) if self.is_from(Method::Fbgemm) => {
                if count == columns { vec![experts, 1, count] } else { vec![experts, count, 1] }
            }
            (&[_, _, columns], &[experts, count]) if is_modelopt_expert && count == columns => {
                vec![experts, 1, count]
            }
            (_, shape) => shape.to_vec(),
        }
    }

    /// The block that the format itself fixes for codes of one byte, if it does.
    fn block_of_format(&self, weight: &[usize]) -> Option<Block> {
        let is_stated =
            self.schemes.iter().any(|scheme| scheme.block.is_some() || scheme.is_unreadable);
        // transformers decodes by its default on a GPU, and by the ratio of the shapes elsewhere.
        // The two agree only if the blocks are whole.
        let is_whole = weight.iter().rev().take(2).all(|length| length % FP8_BLOCK[0] == 0);
        let is_default = self.is_from(Method::FineGrained) && !is_stated && is_whole;
        is_default.then_some(FP8_BLOCK)
    }

    /// The block of a weight whose codes take a byte each. Fails unless exactly one block fits.
    fn byte_block(&self, weight: &[usize]) -> Result<Vec<usize>> {
        let scales = self.scale_shape(weight);
        let fitting = |block| fitting_block(weight, &scales, block);
        let stated = self.schemes.iter().filter_map(|scheme| fitting(scheme.block));
        let mut blocks: BTreeSet<_> = stated.chain(fitting(self.block_of_format(weight))).collect();
        let is_readable = !self.schemes.iter().any(|scheme| scheme.is_unreadable);
        if blocks.is_empty() && is_readable && self.has_exponents() {
            blocks.extend(fitting(Some(MX_BLOCK)));
        }
        let problem = match blocks.pop_first() {
            Some(block) if blocks.is_empty() => return Ok(block),
            Some(_) => {
                "in more than one of the blocks that config.json states, as weight_block_size or \
                 for groups of modules"
            }
            None if self.schemes.iter().any(|scheme| scheme.block.is_some()) => {
                "in none of the blocks that config.json states, as weight_block_size or for the \
                 module's group"
            }
            None => &format!(
                "only in blocks, whose size {}; give the size as weight_block_size in its \
                 quantization_config, in a list of two numbers",
                if is_readable {
                    "config.json does not state"
                } else {
                    "in config.json cannot be read"
                }
            ),
        };
        Err(error!(
            Format,
            "scales of the shape {:?} fit the shape {weight:?} {problem}", self.scale.header.shape
        ))
    }

    fn scaling(&self, codes: Codes, block: Vec<usize>) -> Scaling {
        let tensor = NamedEntry { name: self.scale_name.clone(), entry: self.scale.clone() };
        let fp8 = if self.has_exponents() { Some(Fp8::E8m0fnu) } else { self.scale.fp8 };
        Scaling {
            stored: NamedEntry { name: self.name.to_owned(), entry: self.entry.clone() },
            codes,
            is_transposed: false,
            scale: Factor { tensor, fp8, block },
            zero_point: None,
            global_scale: None,
            global_scale_divides: false,
            casts_through_bfloat16: false,
            shape_name: None,
        }
    }

    /// Describes a weight whose codes take a byte each.
    fn of_bytes(&self, codes: Codes, shape: Vec<usize>) -> Result<Decoded> {
        if !(self.has_exponents() || self.scale.header.element().is_ok_and(Element::is_float)) {
            let found = &self.scale.header.dtype;
            let error = error!(
                Format,
                "expected float scales, or uint8 with a config that names the library, found {found}"
            );
            return Err(in_tensor(&self.scale_name)(error));
        }
        let block = self.byte_block(&shape).map_err(in_tensor(self.name))?;
        let mut scaling = self.scaling(codes, block.clone());
        // A zero point that is not taken here stays a tensor of its own, and gets the weight
        // refused. That is so for zero points that are themselves packed into int32.
        let zero_point = self.companion("zero_point").filter(|NamedEntry { entry, .. }| {
            let is_number =
                has_type(entry, Element::I8) || entry.header.element().is_ok_and(Element::is_float);
            self.is_from(Method::CompressedTensors)
                && is_number
                && entry.header.shape == self.scale.header.shape
        });
        scaling.zero_point =
            zero_point.map(|tensor| Factor { fp8: tensor.entry.fp8, tensor, block });
        Ok((shape, scaling))
    }

    /// Describes an int8 weight that compressed-tensors has packed into int32. The same tensors can
    /// hold narrower codes, which `weight_shape` tells apart.
    fn of_packed_int8(&self) -> Result<Option<Decoded>> {
        let shape = widened(&self.entry.header.shape, 1, 4);
        let Some((shape, stated)) = shape.zip(self.companion("shape")) else { return Ok(None) };
        let lengths = shape.iter().map(|&length| length as f32);
        if !self.schemes.iter().any(|scheme| scheme.bits == Some(8))
            || stated.entry.header.shape != [shape.len()]
            || !read_floats(&stated.entry)?.into_iter().eq(lengths)
        {
            return Ok(None);
        }
        let (shape, scaling) = self.of_bytes(Codes::OffsetInt8, shape)?;
        Ok(Some((shape, Scaling { shape_name: Some(stated.name), ..scaling })))
    }

    /// Describes a weight of FP4 codes with the shape `shape`, if the scales are one for each whole
    /// block of `size` codes along the axis that the codes are paired on.
    fn of_fp4(&self, codes: Codes, shape: Vec<usize>, size: usize) -> Option<Decoded> {
        let back = if codes == Codes::Fp4ByRows { 2 } else { 1 };
        let block = widened(&vec![1; shape.len()], back, size)?;
        let fits =
            size.is_multiple_of(2) && widened(&self.scale.header.shape, back, size)? == shape;
        fits.then(|| (shape, self.scaling(codes, block)))
    }

    /// Like [`Self::of_fp4`], for codes that are stored as they are paired.
    fn of_fp4_pairs(&self, size: usize) -> Option<Decoded> {
        let stored = &self.entry.header.shape;
        // safetensors counts the elements of its own FP4 type, and not their bytes.
        let per_element = if self.entry.header.element().is_ok() { 2 } else { 1 };
        let by_columns = self.of_fp4(Codes::Fp4ByColumns, widened(stored, 1, per_element)?, size);
        // ModelOpt transposes the experts of Llama 4 and gpt-oss back after it has paired them.
        let may_be_by_rows = self.is_from(Method::ModelOpt) && stored.len() == 3;
        let by_rows = || self.of_fp4(Codes::Fp4ByRows, widened(stored, 2, 2)?, size);
        by_columns.or_else(|| by_rows().filter(|_| may_be_by_rows && per_element == 2))
    }

    /// Describes a weight of gpt-oss, which has an axis of its own for the bytes of a block.
    fn of_mxfp4_blocks(&self) -> Option<Decoded> {
        let (&bytes, blocks) = self.entry.header.shape.split_last()?;
        let size = MX_BLOCK[1];
        let (mut shape, mut scaling) =
            self.of_fp4(Codes::Fp4ByColumns, widened(blocks, 1, size)?, size)?;
        if self.naming.codes == TRANSPOSED_BLOCKS {
            let row_axis = shape.len().checked_sub(2)?;
            shape.swap(row_axis, row_axis + 1);
            scaling.scale.block.swap(row_axis, row_axis + 1);
            scaling = Scaling { codes: Codes::Fp4ByRows, is_transposed: true, ..scaling };
        }
        (2 * bytes == size && self.has_exponents()).then_some((shape, scaling))
    }

    /// Describes an NVFP4 weight, whose FP8 scales have a scale of their own.
    fn of_nvfp4(&self) -> Option<Decoded> {
        let is_compressed_tensors = self.naming.codes == PACKED;
        let tensor =
            self.companion(if is_compressed_tensors { "global_scale" } else { "scale_2" })?;
        let stated = self.schemes.iter().filter_map(|scheme| scheme.block);
        let (shape, scaling) =
            stated.chain([NVFP4_BLOCK]).find_map(|[_, size]| self.of_fp4_pairs(size))?;
        let block = fitting_block(&shape, &tensor.entry.header.shape, None)?;
        let is_for_a_matrix = block.iter().zip(&shape).rev().take(2).all(|(a, b)| a >= b);
        let is_float = tensor.entry.header.element().is_ok_and(Element::is_float);
        let scaling = Scaling {
            global_scale: Some(Factor { fp8: tensor.entry.fp8, tensor, block }),
            global_scale_divides: is_compressed_tensors,
            casts_through_bfloat16: is_compressed_tensors,
            ..scaling
        };
        (is_for_a_matrix && is_float).then_some((shape, scaling))
    }

    /// Describes a weight with codes other than FP8, or returns `None` for an unknown format.
    fn of_integers(&self) -> Result<Option<Decoded>> {
        use Element::{I8, I32, U8};
        use Method::{CompressedTensors, FineGrained, ModelOpt, Mxfp4, Undeclared};
        let is_fp4 = self.entry.header.dtype == ElementType::Unsupported("F4".into());
        let element = if is_fp4 { Some(U8) } else { self.entry.header.element().ok() };
        let has_fp4_experts = self.quantization.has_fp4_experts || self.has_exponents();
        let has_float_scales =
            self.scale.fp8.is_none() && self.scale.header.element().is_ok_and(Element::is_float);
        let is_nvfp4 = self.scale.fp8 == Some(Fp8::E4m3fn);
        let mxfp4 = || self.of_fp4_pairs(MX_BLOCK[1]);
        Ok(match (self.naming.codes, element, self.method) {
            (BLOCKS | TRANSPOSED_BLOCKS, Some(U8), Mxfp4 | Undeclared) if !is_fp4 => {
                self.of_mxfp4_blocks()
            }
            (PACKED, Some(U8), CompressedTensors | Undeclared) | ("", Some(U8), ModelOpt) => {
                if is_nvfp4 {
                    self.of_nvfp4()
                } else {
                    mxfp4().filter(|_| self.has_exponents())
                }
            }
            (PACKED, Some(I32), CompressedTensors) => self.of_packed_int8()?,
            ("", Some(I8), CompressedTensors | ModelOpt) if has_float_scales => {
                Some(self.of_bytes(Codes::Int8, self.entry.header.shape.clone())?)
            }
            ("" | "weight", Some(I8 | U8), FineGrained) if element == Some(I8) || is_fp4 => {
                mxfp4().filter(|_| has_fp4_experts && (has_float_scales || self.has_exponents()))
            }
            _ => None,
        })
    }
}

/// The shape of a decoded weight, and how to decode it.
type Decoded = (Vec<usize>, Scaling);

/// If `name` has the codes of a known format, replaces that tensor and its scales with the decoded
/// weight. Only FP8 is decoded if `only_fp8` is set.
///
/// Fails, and changes nothing, if the format is known but the scales do not fit.
pub(super) fn join_with_scales(
    tensors: &mut Tensors,
    name: &str,
    quantization: &Quantization,
    only_fp8: bool,
) -> Result<()> {
    let Some(candidate) = Candidate::find(tensors, name, quantization) else { return Ok(()) };
    let Candidate { entry, weight, .. } = &candidate;
    let decoded = match entry.fp8 {
        _ if weight != name && tensors.contains_key(weight) => None,
        Some(fp8) => Some(candidate.of_bytes(Codes::Fp8(fp8), entry.header.shape.clone())?),
        None if only_fp8 => None,
        None => candidate.of_integers()?,
    };
    let Some((shape, scaling)) = decoded else { return Ok(()) };
    let weight = weight.clone();
    for name in scaling.names() {
        tensors.remove(name);
    }
    let header = ArrayHeader::new(Element::F32, &shape);
    let stored = scaling.stored.entry.clone();
    tensors.insert(weight, Entry { header, scaling: Some(Box::new(scaling)), ..stored });
    Ok(())
}
