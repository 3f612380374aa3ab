//! Checks the scales, zero points and data types of quantize, dequantize and requantize operations.

use ttflat_flat::read::{Table, Value};
use ttflat_flat::schema::Type;
use ttflat_support::Result;
use ttflat_tensor::model::{DataType, TensorDesc};

use super::call::Call;
use super::shapes;
use super::violation::{Checked, violation};
use crate::model::read_descriptor;

pub(crate) fn scale(scale: f32) -> Checked {
    if scale != 0.0 && scale.is_finite() {
        return Ok(());
    }
    Err(violation!(Quantization, "expected a finite scale other than 0, found {scale}"))
}

/// Checks that the integer type `dtype` can hold the zero point.
pub(crate) fn zero_point(point: i64, dtype: DataType) -> Checked {
    match dtype.element().and_then(|element| element.range()) {
        Some(range) if !range.contains(&point) => {
            Err(violation!(Quantization, "the zero point {point} is outside {dtype}"))
        }
        _ => Ok(()),
    }
}

/// Checks that a per-axis scale or zero point has one value for each index along the axis. `count`
/// is the number of values in the parameter `name`. `length` is the axis's length, or `None` if the
/// operation has no axis, which is an error.
pub(crate) fn per_axis(name: &str, count: i64, length: Option<i64>) -> Checked {
    match length {
        Some(length) if length == count => Ok(()),
        Some(length) => Err(violation!(
            Quantization,
            "expected {name} to have {length} values for the axis, found {count}"
        )),
        None => Err(violation!(
            Quantization,
            "{name} has {count} values, so it needs an axis, but there is no axis"
        )),
    }
}

/// Checks the data type of an operation's input or result. It must be int8, uint8 or int32 if
/// `is_quantized`, and a float otherwise. `side` is `input` or `result`, for the message.
pub(crate) fn side_type(side: &str, dtype: DataType, is_quantized: bool) -> Checked {
    if is_quantized && !matches!(dtype, DataType::Int8 | DataType::UInt8 | DataType::Int32) {
        let expected = "expected int8, uint8 or int32 as the quantized type";
        return Err(violation!(Type, "{expected}, found {dtype}"));
    }
    if !is_quantized && !dtype.is_float() {
        return Err(violation!(Type, "expected floats as the {side}, found {dtype}"));
    }
    Ok(())
}

/// Checks that the device can run the operation `name` on `input` and produce the data type
/// `result`.
pub(crate) fn supported(
    name: &str,
    input: &TensorDesc,
    result: DataType,
    has_axis: bool,
) -> Checked {
    let is_dequantize = name == "ttnn.dequantize";
    side_type("input", input.dtype, name != "ttnn.quantize")?;
    side_type("result", result, !is_dequantize)?;
    if is_dequantize && result.is_block_float() {
        return Err(violation!(Type, "{name} gives only bfloat16 or float32, found {result}"));
    }
    if !is_dequantize && has_axis && result != DataType::Int32 {
        return Err(violation!(Type, "with an axis, {name} gives only int32, found {result}"));
    }
    if !input.memory.is_device() {
        return Err(violation!(Placement, "{name} needs a tensor on the device, found {input}"));
    }
    Ok(())
}

/// Checks that an operation's axis, scales and zero points are valid for its input and result.
pub(super) fn well_formed(call: &Call<'_>) -> Checked {
    let (Some(input), Some(result)) = (call.operands.first(), call.result) else { return Ok(()) };
    let length = match call.number("axis") {
        Some(axis) => Some(input.shape[shapes::axis("axis", axis, &input.shape)?]),
        None => None,
    };
    let Some(table) = call.table() else { return Ok(()) };
    let found = result.dtype.schema_name();
    if let Some(asked) = call.member_name("output_dtype").filter(|&asked| asked != found) {
        return Err(violation!(Quantization, "output_dtype is {asked}, but out is {found}"));
    }
    let kind = call.member_name("type").unwrap_or("");
    let wanted =
        if kind == "Requantize" { "RequantizeOpParams" } else { "QuantizeDequantizeOpParams" };
    let params = table.child(&["params"]).ok().flatten();
    let Some(params) = params.filter(|params| params.def().short_name() == wanted) else {
        return Err(violation!(Quantization, "a {kind} needs {wanted} as its params"));
    };
    for field in params.def().fields().iter().filter(|field| !matches!(field.ty, Type::Tag(_))) {
        let name = field.name;
        let describes_input = kind == "Dequantize" || name.starts_with("in_");
        match parameter(&params, name) {
            Ok(Value::Absent) => return Err(violation!(Quantization, "{name} is missing")),
            Ok(Value::Float(value)) => scale(value as f32)?,
            Ok(Value::Int(point)) if describes_input => zero_point(point, input.dtype)?,
            Ok(Value::Int(point)) => zero_point(point, result.dtype)?,
            Ok(Value::Table(tensor)) => {
                let shape = read_descriptor(&tensor).unwrap_or_default().shape;
                per_axis(name, shapes::volume(&shape), length)?;
            }
            _ => {}
        }
    }
    Ok(())
}

/// Reads a scale or zero point from `params`. The value is a number or, for per-axis quantization,
/// a tensor. Most revisions wrap the value in a table with a single field.
fn parameter<'a>(params: &Table<'a>, name: &str) -> Result<Value<'a>> {
    match params.field(name)? {
        Value::Table(wrapper) => match wrapper.def().fields().first() {
            Some(inner) => wrapper.get(inner),
            None => Ok(Value::Absent),
        },
        value => Ok(value),
    }
}
