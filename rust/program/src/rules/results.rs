//! Checks that an operation's axes and declared result fit its operands. Each rule applies to the
//! revisions whose compiler followed it.

use std::ops::Range;

use ttflat_flat::read::Value;
use ttflat_tensor::model::{DataType, Shape, TensorDesc};

use super::call::Call;
use super::violation::{Checked, Rule};
use super::{quantization, shapes};
use crate::model::ops::{OpSpec, ResultRule};

/// Checks that an operation's axes are valid and that its result has the expected shape. The check
/// is skipped if a descriptor or a needed attribute is unknown.
pub(crate) fn shapes_agree(spec: &OpSpec, call: &Call<'_>) -> Checked {
    let Some(result_rule) = spec.result_rule else { return Ok(()) };
    let is_undescribed = |desc: &&TensorDesc| desc.dtype == DataType::Unknown;
    if call.operands.iter().chain(&call.result).any(is_undescribed) {
        return Ok(());
    }
    let checked =
        expected_shape(result_rule, call).and_then(|expected| match call.result.zip(expected) {
            Some((result, expected)) => shapes::agree(&result.shape, &expected),
            None => Ok(()),
        });
    checked.map_err(|violation| match result_rule {
        ResultRule::Repeat | ResultRule::RepeatInterleave => violation.with_rule(Rule::Repeat),
        ResultRule::Quantization => violation.with_rule(Rule::Quantization),
        _ => violation,
    })
}

/// The compilers of these dates dropped a broadcast before any operation, and left that operation
/// with the smaller operand.
const DROPPED_BROADCASTS: Range<&str> = "2024-09-12".."2025-01-09";

/// Like [`shapes_agree`], for a file whose revision has this `date`. A rule that the compiler of
/// that time did not follow is skipped.
pub(crate) fn shapes_agree_as_of(date: &str, spec: &OpSpec, call: &Call<'_>) -> Checked {
    let rank = call.result.map_or(0, |result| result.shape.len());
    let could_broadcast = |own: &&TensorDesc| own.shape.contains(&1) || own.shape.len() < rank;
    let violation = shapes_agree(spec, call).err().filter(|violation| {
        let lost_broadcast =
            DROPPED_BROADCASTS.contains(&date) && call.operands.iter().any(could_broadcast);
        !lost_broadcast && (violation.rule == Rule::Axis || date >= spec.rule_since)
    });
    violation.map_or(Ok(()), Err)
}

/// Unwraps an attribute or operand. If it is absent, the enclosing function returns `Ok(None)`,
/// which means that the shape is unknown.
macro_rules! known {
    ($option:expr) => {
        match $option {
            Some(value) => value,
            None => return Ok(None),
        }
    };
}

fn expected_shape(result_rule: ResultRule, call: &Call<'_>) -> Checked<Option<Shape>> {
    let operand = |index: usize| call.operands.get(index).map(|desc| &desc.shape);
    if result_rule == ResultRule::Creation {
        return Ok(call.numbers("shape").or_else(|| call.numbers("size")).map(Shape::from_vec));
    }
    if result_rule == ResultRule::Arange {
        let [start, end, step] = ["start", "end", "step"].map(|name| call.real(name));
        let declared = known!(call.result.and_then(|result| result.shape.last()));
        return Ok(shapes::arange(known!(start), known!(end), known!(step), *declared));
    }
    let input = known!(operand(0));
    let shape = match result_rule {
        ResultRule::Unary | ResultRule::Move | ResultRule::Creation | ResultRule::Arange => {
            input.clone()
        }
        ResultRule::Binary => shapes::broadcast(input, known!(operand(1)))?,
        ResultRule::Ternary => {
            let values = shapes::broadcast(known!(operand(1)), known!(operand(2)))?;
            shapes::broadcast(input, &values)?
        }
        ResultRule::AlongAxis(name) => {
            shapes::axis(name, known!(call.number(name)), input)?;
            input.clone()
        }
        ResultRule::HasAxis => {
            shapes::axis("dim", known!(call.number("dim")), input)?;
            return Ok(None);
        }
        ResultRule::Concat => shapes::concat(&call.operands, known!(call.number("dim")))?,
        ResultRule::Embedding => shapes::embedding(input, known!(operand(1)))?,
        ResultRule::Matmul => {
            let transpose = [call.is_set("transpose_a"), call.is_set("transpose_b")];
            let product = shapes::matmul(input, known!(operand(1)), transpose)?;
            match operand(2) {
                // The dialect lets the result have the shape of the product, or that of the sum.
                Some(bias) => {
                    let sum = shapes::broadcast(&product, bias)?;
                    if call.result.is_some_and(|own| own.shape == product) { product } else { sum }
                }
                None => product,
            }
        }
        ResultRule::Norm => {
            shapes::axis("dim", -1, input)?;
            if let Value::Float(epsilon) = call.stored("epsilon") {
                shapes::epsilon(epsilon as f32)?;
            }
            for parameter in &call.operands[1..] {
                shapes::norm_parameter(input, parameter)?;
            }
            input.clone()
        }
        ResultRule::Pad => shapes::pad(input, &known!(call.numbers("padding")))?,
        ResultRule::Permute => shapes::permute(input, &known!(call.numbers("permutation")))?,
        ResultRule::Quantization => {
            quantization::well_formed(call)?;
            input.clone()
        }
        ResultRule::Reduction => {
            let dims =
                if call.has("dim_arg") { known!(call.numbers("dim_arg")) } else { Vec::new() };
            shapes::reduce(input, &dims, call.is_set("keep_dim"))?
        }
        ResultRule::Repeat => {
            let factors = known!(call.numbers("repeat_dims").or_else(|| call.numbers("shape")));
            let factors = known!(Some(factors).filter(|factors| factors.len() == input.len()));
            input
                .iter()
                .zip(factors)
                .map(|(length, factor)| length.saturating_mul(factor))
                .collect()
        }
        ResultRule::RepeatInterleave => {
            let repeats = known!(call.number("repeats"));
            shapes::repeat_interleave(input, repeats, known!(call.number("dim")))?
        }
        ResultRule::Reshape => shapes::reshape(input, &known!(call.numbers("shape")))?,
        ResultRule::Slice => {
            let [begins, ends, steps] = ["begins", "ends", "step"].map(|name| call.numbers(name));
            let (mut begins, mut ends, mut steps) = (known!(begins), known!(ends), known!(steps));
            // The dialect also allows an empty range anywhere, and a range that runs backward.
            for ((begin, end), step) in begins.iter_mut().zip(&mut ends).zip(&mut steps) {
                if begin == end {
                    (*begin, *end) = (0, 0);
                }
                if *step < 0 {
                    (*begin, *end, *step) = (*end, *begin, step.saturating_neg());
                }
            }
            shapes::slice(input, &begins, &ends, &steps)?.shape
        }
        ResultRule::Transpose => {
            shapes::transpose(input, known!(call.number("dim0")), known!(call.number("dim1")))?
        }
    };
    Ok(Some(shape))
}
