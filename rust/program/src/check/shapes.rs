//! Whether the result of a repeat or a quantization fits its input and parameters.

use ttflat_flat::read::{Table, Value};
use ttflat_support::Result;

use crate::model::TensorType;

fn type_of(table: &Table<'_>, fields: &[&str]) -> Result<Option<TensorType>> {
    for field in fields {
        if let Some(reference) = table
            .child(&[field])?
            .filter(|reference| reference.child(&["desc"]).is_ok_and(|d| d.is_some()))
        {
            return TensorType::of(&reference).map(Some);
        }
    }
    Ok(None)
}

/// The position of an axis that may count from the end.
pub(crate) fn position(name: &str, axis: i64, shape: &[i64]) -> Result<usize, String> {
    let rank = shape.len() as i64;
    let found = (-rank..rank).contains(&axis).then(|| axis.rem_euclid(rank) as usize);
    found.ok_or_else(|| format!("{name} {axis} is outside the shape {shape:?}"))
}

fn disagreement(out: &TensorType, expected: &[i64]) -> Option<String> {
    (out.shape != expected)
        .then(|| format!("expected out to have the shape {expected:?}, found {:?}", out.shape))
}

/// The rule that an operation's own table breaks, if any, and how.
pub(crate) fn check(op: &Table<'_>) -> Result<Option<(&'static str, String)>> {
    Ok(match op.def().short_name() {
        "RepeatOp" | "RepeatInterleaveOp" => repeat(op)?.map(|text| ("repeat", text)),
        "EltwiseQuantizationOp" => quantization(op)?.map(|text| ("quantization", text)),
        _ => None,
    })
}

fn repeat(op: &Table<'_>) -> Result<Option<String>> {
    let (Some(input), Some(out)) = (type_of(op, &["input", "in"])?, type_of(op, &["out"])?) else {
        return Ok(None);
    };
    let mut expected = input.shape;
    if let (Some(repeats), Some(dim)) = (op.int("repeats")?, op.int("dim")?) {
        match position("dim", dim, &expected) {
            Ok(axis) => expected[axis] = expected[axis].saturating_mul(repeats),
            Err(problem) => return Ok(Some(problem)),
        }
    } else {
        let factors = [op.ints("repeat_dims")?, op.ints("shape")?].concat();
        if factors.len() != expected.len() {
            return Ok(None);
        }
        expected
            .iter_mut()
            .zip(factors)
            .for_each(|(length, factor)| *length = length.saturating_mul(factor));
    }
    Ok(disagreement(&out, &expected))
}

fn quantization(op: &Table<'_>) -> Result<Option<String>> {
    let (Some(input), Some(out)) = (type_of(op, &["in"])?, type_of(op, &["out"])?) else {
        return Ok(None);
    };
    let length = match op.int("axis")?.map(|axis| position("axis", axis, &input.shape)).transpose()
    {
        Ok(axis) => axis.map(|axis| input.shape[axis]),
        Err(problem) => return Ok(Some(problem)),
    };
    if let (Some(asked), Some(found)) = (op.text("output_dtype")?, out.dtype)
        && asked != found
    {
        return Ok(Some(format!("output_dtype is {asked}, but out is {found}")));
    }
    let kind = op.text("type")?.unwrap_or("");
    let wanted =
        if kind == "Requantize" { "RequantizeOpParams" } else { "QuantizeDequantizeOpParams" };
    let Some(params) = op.child(&["params"])?.filter(|params| params.def().short_name() == wanted)
    else {
        return Ok(Some(format!("a {kind} needs {wanted} as its params")));
    };
    for field in params.def().fields().iter().filter(|field| !field.name.ends_with("_type")) {
        let mut value = params.get(field)?;
        // Since there have been per-axis parameters, each is wrapped in a table of one field.
        if let Value::Table(wrapper) = value {
            value = wrapper
                .def()
                .fields()
                .first()
                .map_or(Ok(Value::Absent), |inner| wrapper.get(inner))?;
        }
        let name = field.name;
        let problem = match (value, length) {
            (Value::Absent, _) => Some(format!("{name} is missing")),
            (Value::Float(scale), _) if scale == 0.0 || !scale.is_finite() => {
                Some(format!("{name} is {scale}"))
            }
            (Value::Table(_), None) => Some(format!("{name} is per axis, but there is no axis")),
            (Value::Table(tensor), Some(length)) => {
                let count = TensorType::of(&tensor)?
                    .shape
                    .iter()
                    .fold(1_i64, |count, &n| count.saturating_mul(n));
                (count != length).then(|| {
                    format!("expected {name} to have {length} values for the axis, found {count}")
                })
            }
            _ => None,
        };
        if problem.is_some() {
            return Ok(problem);
        }
    }
    Ok(disagreement(&out, &input.shape))
}
