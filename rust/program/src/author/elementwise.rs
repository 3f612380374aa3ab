//! TTNN's elementwise operations, by their names in MLIR.

use flatbuffers::{UnionWIPOffset, WIPOffset};
use ttflat_generated::ttnn;
use ttflat_support::{Result, error, quoted};

use super::ttnn::operation;
use super::{Fbb, Form, Handle, TtnnProgram, member};

/// A tensor, or a number that stands for one with that value everywhere.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum Operand {
    Tensor(Handle),
    Number(f64),
}

/// The names in MLIR that the schema's members do not spell.
const ALIASES: [(&str, &str); 7] = [
    ("eq", "Equal"),
    ("ne", "NotEqual"),
    ("ge", "GreaterEqual"),
    ("gt", "GreaterThan"),
    ("le", "LessEqual"),
    ("lt", "LessThan"),
    ("pow_tensor", "Pow"),
];

/// The operations of one tensor that are not just for floats.
const FOR_ANY_TYPE: [&str; 6] = ["abs", "neg", "sign", "relu", "relu6", "logical_not"];

/// The shape that two shapes broadcast to, as in NumPy.
pub(super) fn broadcast(a: &[i64], b: &[i64]) -> Result<Vec<i64>> {
    let rank = a.len().max(b.len());
    let length = |shape: &[i64], axis: usize| {
        (axis + shape.len()).checked_sub(rank).map_or(1, |axis| shape[axis])
    };
    let common = |axis| match (length(a, axis), length(b, axis)) {
        (1, length) | (length, 1) => Ok(length),
        (x, y) if x == y => Ok(x),
        _ => Err(error!(Value, "the shapes {a:?} and {b:?} do not broadcast")),
    };
    (0..rank).map(common).collect()
}

/// A number as the union that tensors of `form` take.
pub(super) fn number(
    fbb: &mut Fbb,
    value: f64,
    form: &Form,
) -> Result<(ttnn::NumberType, Option<WIPOffset<UnionWIPOffset>>)> {
    let range = form.element().and_then(|element| element.range()).unwrap_or(i64::MIN..=i64::MAX);
    if form.is_float() && (value as f32).is_finite() == value.is_finite() {
        let table = ttnn::FloatingPointType::create(
            fbb,
            &ttnn::FloatingPointTypeArgs { value: value as f32 },
        );
        Ok((ttnn::NumberType::FP, Some(table.as_union_value())))
    } else if f64::from(value as i32) == value && range.contains(&(value as i64)) {
        let table =
            ttnn::IntegralType::create(fbb, &ttnn::IntegralTypeArgs { value: value as i32 });
        Ok((ttnn::NumberType::I32, Some(table.as_union_value())))
    } else {
        Err(error!(Value, "{value} cannot be a value for a tensor of {}", form.dtype_name()))
    }
}

fn check_type(name: &str, form: &Form, takes_any: bool) -> Result<()> {
    let is_for_integers = name.starts_with("bitwise") || name.ends_with("shift");
    match (is_for_integers, form.is_float()) {
        (true, true) => Err(error!(Value, "{name} needs integers, found {form}")),
        (false, false) if !takes_any => Err(error!(Value, "{name} needs floats, found {form}")),
        _ => Ok(()),
    }
}

fn unknown(name: &str) -> ttflat_support::Error {
    error!(Value, "there is no such elementwise operation as {}", quoted(name))
}

impl TtnnProgram {
    /// An operation of one tensor, such as `relu`. Only `leaky_relu` has a `parameter`.
    pub fn unary(&mut self, name: &str, tensor: &Handle, parameter: Option<f32>) -> Result<Handle> {
        let (in_, text) = (self.on_device(tensor)?, format!("ttnn.{name}"));
        check_type(name, tensor.form(), FOR_ANY_TYPE.contains(&name))?;
        let (result, out, memory_config) = self.result(tensor.form().clone())?;
        if let Some(type_) = member!(ttnn::EltwiseUnaryOpType, name) {
            let fbb = self.script.fbb()?;
            let params = parameter.map(|parameter| {
                ttnn::EltwiseOpWithFloatParams::create(
                    fbb,
                    &ttnn::EltwiseOpWithFloatParamsArgs { parameter },
                )
                .as_union_value()
            });
            let params_type = params.map_or(ttnn::EltwiseUnaryOpParams::NONE, |_| {
                ttnn::EltwiseUnaryOpParams::EltwiseOpWithFloatParams
            });
            operation!(
                self,
                &text,
                EltwiseUnaryOp,
                EltwiseUnaryOpArgs { type_, in_, memory_config, out, params_type, params }
            );
        } else {
            let type_ = member!(ttnn::EltwiseUnaryCompositeOpType, name)
                .filter(|_| !name.starts_with("clamp"));
            let type_ = type_.ok_or_else(|| unknown(name))?;
            operation!(
                self,
                &text,
                EltwiseUnaryCompositeOp,
                EltwiseUnaryCompositeOpArgs {
                    type_,
                    in_,
                    memory_config,
                    out,
                    ..Default::default()
                }
            );
        }
        Ok(result)
    }

    /// Limits each element to a range.
    pub fn clamp(&mut self, tensor: &Handle, low: f64, high: f64) -> Result<Handle> {
        let (in_, fbb) = (self.on_device(tensor)?, self.script.fbb()?);
        if low > high || low.is_nan() || high.is_nan() {
            return Err(error!(Value, "expected min to be at most max, found {low} and {high}"));
        }
        let ((min_type, min), (max_type, max)) =
            (number(fbb, low, tensor.form())?, number(fbb, high, tensor.form())?);
        let params = ttnn::ClampScalarOpParams::create(
            fbb,
            &ttnn::ClampScalarOpParamsArgs { min_type, min, max_type, max },
        );
        let (result, out, memory_config) = self.result(tensor.form().clone())?;
        operation!(
            self,
            "ttnn.clamp_scalar",
            EltwiseUnaryCompositeOp,
            EltwiseUnaryCompositeOpArgs {
                type_: ttnn::EltwiseUnaryCompositeOpType::ClampScalar,
                in_,
                memory_config,
                out,
                params_type: ttnn::EltwiseUnaryCompositeOpParams::ClampScalarOpParams,
                params: Some(params.as_union_value()),
            }
        );
        Ok(result)
    }

    /// The form of the result of two operands: that of the first tensor, with the common shape.
    fn common_form(&mut self, operands: [&Operand; 2], otherwise: Option<&Handle>) -> Result<Form> {
        let tensors: Vec<_> = operands
            .iter()
            .filter_map(
                |operand| if let Operand::Tensor(tensor) = operand { Some(tensor) } else { None },
            )
            .collect();
        let first = tensors
            .first()
            .copied()
            .or(otherwise)
            .ok_or_else(|| error!(Type, "expected a tensor, found only numbers"))?;
        let mut form = first.form().clone();
        for tensor in tensors {
            self.on_device(tensor)?;
            if tensor.form().is_float() != form.is_float() {
                return Err(error!(
                    Value,
                    "{form} and {} do not mix; use typecast first",
                    tensor.form()
                ));
            }
            form = form.reshaped(broadcast(&form.shape, &tensor.form().shape)?);
        }
        for operand in operands {
            if let Operand::Number(value) = operand {
                number(self.script.fbb()?, *value, &form)?;
            }
        }
        Ok(form)
    }

    fn reference(&mut self, operand: &Operand, form: &Form) -> Result<super::ttnn::Reference> {
        let tensor = match operand {
            Operand::Tensor(tensor) => tensor,
            Operand::Number(value) => {
                &self.full(*value, form.reshaped(vec![1; form.shape.len()]))?
            }
        };
        self.on_device(tensor)
    }

    /// An operation of two operands, such as `add`. Shapes broadcast, and the result has the type
    /// of the first tensor, comparisons included.
    pub fn binary(&mut self, name: &str, left: &Operand, right: &Operand) -> Result<Handle> {
        let (form, text) = (self.common_form([left, right], None)?, format!("ttnn.{name}"));
        check_type(name, &form, name != "atan2")?;
        let member = ALIASES.iter().find(|alias| alias.0 == name).map_or(name, |alias| alias.1);
        let (plain, composite) = (
            member!(ttnn::EltwiseBinaryOpType, member),
            member!(ttnn::EltwiseBinaryCompositeOpType, member),
        );
        if plain.is_none() && composite.is_none() {
            return Err(unknown(name));
        }
        let (lhs, rhs) = (self.reference(left, &form)?, self.reference(right, &form)?);
        let (output_dtype, (result, out, memory_config)) = (Some(form.dtype), self.result(form)?);
        if let Some(type_) = plain {
            operation!(
                self,
                &text,
                EltwiseBinaryOp,
                EltwiseBinaryOpArgs { type_, lhs, rhs, output_dtype, memory_config, out }
            );
        } else if let Some(type_) = composite {
            operation!(
                self,
                &text,
                EltwiseBinaryCompositeOp,
                EltwiseBinaryCompositeOpArgs { type_, lhs, rhs, memory_config, out }
            );
        }
        Ok(result)
    }

    /// `chosen` where `condition` is not zero, and `other` elsewhere.
    pub fn select(
        &mut self,
        condition: &Handle,
        chosen: &Operand,
        other: &Operand,
    ) -> Result<Handle> {
        let (first, form) =
            (self.on_device(condition)?, self.common_form([chosen, other], Some(condition))?);
        let form = form.reshaped(broadcast(&condition.form().shape, &form.shape)?);
        let (second, third) = (self.reference(chosen, &form)?, self.reference(other, &form)?);
        let (result, out, memory_config) = self.result(form)?;
        operation!(
            self,
            "ttnn.where",
            EltwiseTernaryWhereOp,
            EltwiseTernaryWhereOpArgs { first, second, third, memory_config, out }
        );
        Ok(result)
    }
}
