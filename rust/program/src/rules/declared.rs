//! Whether an operation's result has the type and layout that its descriptor declares.
//!
//! The runtime mostly ignores that descriptor, so a wrong one fails only in a later operation.

use ttflat_tensor::model::{DataType, Layout, TensorDesc};

use super::call::Call;
use super::operations::{Family, Rule};
use super::violation::{Checked, violation};

/// Whether it divides int32 into float32, which the device does with no cast.
pub(super) fn is_true_division(rule: &Rule, call: &Call<'_>) -> bool {
    rule.name == "ttnn.divide"
        && call.result.is_some_and(|result| result.dtype == DataType::Float32)
        && call.operands.iter().all(|operand| operand.dtype == DataType::Int32)
}

/// The type of the result, or `None` where the runtime follows the descriptor or nothing is known.
fn given_type(rule: &Rule, call: &Call<'_>) -> Option<DataType> {
    if let Some(asked) = call.member_name("dtype").or(call.member_name("output_dtype")) {
        return Some(DataType::from_schema_name(asked));
    }
    match rule.family {
        Family::Quantization if rule.name == "ttnn.dequantize" => Some(DataType::BFloat16),
        Family::Quantization => Some(DataType::Int32),
        Family::Creation | Family::Embedding | Family::HasAxis => None,
        Family::Matmul | Family::Norm => None,
        _ if rule.name == "ttnn.typecast" || is_true_division(rule, call) => None,
        _ => call.operands.first().map(|input| input.dtype),
    }
}

/// The layout of the result, or `None` where nothing is known.
fn given_layout(rule: &Rule, call: &Call<'_>) -> Option<Layout> {
    if let Some(asked) = call.member_name("layout") {
        return Some(Layout::from_schema_name(asked));
    }
    match rule.family {
        Family::Creation | Family::Embedding | Family::HasAxis | Family::Pad => None,
        _ if rule.name == "ttnn.to_layout" => None,
        _ => call.operands.first().map(|input| input.layout),
    }
}

pub(super) fn result_is_as_declared(rule: &Rule, call: &Call<'_>, result: &TensorDesc) -> Checked {
    let name = rule.name;
    if let Some(given) = given_type(rule, call)
        && given != result.dtype
        && given != DataType::Unknown
    {
        let declared = result.dtype;
        return Err(violation!("type", "{name} gives {given}, but its result says {declared}"));
    }
    if let Some(given) = given_layout(rule, call)
        && given != result.layout
        && given != Layout::Unknown
    {
        let declared = result.layout;
        return Err(violation!("layout", "{name} gives {given}, but its result says {declared}"));
    }
    Ok(())
}
