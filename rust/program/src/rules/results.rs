//! Whether an operation's axes and declared result fit its operands. This holds for every runtime.

use ttflat_flat::read::Value;
use ttflat_tensor::model::{DataType, Shape, TensorDesc};

use super::call::Call;
use super::operations::{Family, Rule};
use super::violation::Checked;
use super::{quantization, shapes};

/// Checks the axes and shapes of a call. What its source does not tell is not checked.
pub(crate) fn shapes_agree(rule: &Rule, call: &Call<'_>) -> Checked {
    let is_undescribed = |desc: &&TensorDesc| desc.dtype == DataType::Unknown;
    if call.operands.iter().chain(&call.result).any(is_undescribed) {
        return Ok(());
    }
    let checked =
        expected_shape(rule.family, call).and_then(|expected| match call.result.zip(expected) {
            Some((result, expected)) => shapes::agree(&result.shape, &expected),
            None => Ok(()),
        });
    checked.map_err(|violation| match rule.family {
        Family::Repeat | Family::RepeatInterleave => violation.under("repeat"),
        Family::Quantization => violation.under("quantization"),
        _ => violation,
    })
}

/// Unwraps an attribute or operand, or else ends the function with an unknown shape.
macro_rules! known {
    ($option:expr) => {
        match $option {
            Some(value) => value,
            None => return Ok(None),
        }
    };
}

fn expected_shape(family: Family, call: &Call<'_>) -> Checked<Option<Shape>> {
    let operand = |index: usize| call.operands.get(index).map(|desc| &desc.shape);
    if family == Family::Creation {
        return Ok(call.numbers("shape").or_else(|| call.numbers("size")).map(Shape::from_vec));
    }
    let input = known!(operand(0));
    let shape = match family {
        Family::Unary | Family::Move | Family::Creation => input.clone(),
        Family::Binary => shapes::broadcast(input, known!(operand(1)))?,
        Family::Ternary => {
            let values = shapes::broadcast(known!(operand(1)), known!(operand(2)))?;
            shapes::broadcast(input, &values)?
        }
        Family::AlongAxis(name) => {
            shapes::axis(name, known!(call.number(name)), input)?;
            input.clone()
        }
        Family::HasAxis => {
            shapes::axis("dim", known!(call.number("dim")), input)?;
            return Ok(None);
        }
        Family::Concat => shapes::concat(&call.operands, known!(call.number("dim")))?,
        Family::Embedding => shapes::embedding(input, known!(operand(1)))?,
        Family::Matmul => {
            let transpose = [call.is_set("transpose_a"), call.is_set("transpose_b")];
            let product = shapes::matmul(input, known!(operand(1)), transpose)?;
            match operand(2) {
                Some(bias) => shapes::broadcast(&product, bias)?,
                None => product,
            }
        }
        Family::Norm => {
            shapes::axis("dim", -1, input)?;
            if let Value::Float(epsilon) = call.stored("epsilon") {
                shapes::epsilon(epsilon as f32)?;
            }
            for parameter in &call.operands[1..] {
                shapes::norm_parameter(input, parameter)?;
            }
            input.clone()
        }
        Family::Pad => shapes::pad(input, &known!(call.numbers("padding")))?,
        Family::Permute => shapes::permute(input, &known!(call.numbers("permutation")))?,
        Family::Quantization => {
            quantization::well_formed(call)?;
            input.clone()
        }
        Family::Reduction => {
            let dims =
                if call.has("dim_arg") { known!(call.numbers("dim_arg")) } else { Vec::new() };
            shapes::reduce(input, &dims, call.is_set("keep_dim"))?
        }
        Family::Repeat => {
            let factors = known!(call.numbers("repeat_dims").or_else(|| call.numbers("shape")));
            let factors = known!(Some(factors).filter(|factors| factors.len() == input.len()));
            input
                .iter()
                .zip(factors)
                .map(|(length, factor)| length.saturating_mul(factor))
                .collect()
        }
        Family::RepeatInterleave => {
            let repeats = known!(call.number("repeats"));
            shapes::repeat_interleave(input, repeats, known!(call.number("dim")))?
        }
        Family::Reshape => shapes::reshape(input, &known!(call.numbers("shape")))?,
        Family::Slice => {
            let begins = known!(call.numbers("begins"));
            let ends = known!(call.numbers("ends"));
            shapes::slice(input, &begins, &ends, &known!(call.numbers("step")))?.shape
        }
        Family::Transpose => {
            shapes::transpose(input, known!(call.number("dim0")), known!(call.number("dim1")))?
        }
    };
    Ok(Some(shape))
}
