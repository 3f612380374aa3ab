//! Adds elementwise operations, which the caller selects by their MLIR names.

use foldhash::HashMap;
use once_cell::race::OnceBox;
use ttflat_generated::ttnn;
use ttflat_support::{Result, error, quoted};
use ttflat_tensor::model::{DataType, Layout, Shape, TensorDesc};

use super::creation::Number;
use super::options::layout_for;
use super::program::{PendingResult, TtnnProgram, constraints_of, operation, reshaped, widened};
use crate::author::compute::normalized;
use crate::author::state::Handle;
use crate::model::ops::{OpSpec, OperandConstraints};
use crate::rules::{runtime, shapes};

/// The slope that `leaky_relu` gives to negative elements unless the caller gives another.
pub const DEFAULT_LEAKY_SLOPE: f32 = 0.01;

/// An operand: a tensor, or a number, which stands for a tensor whose elements all have that value.
#[derive(Clone, Copy, Debug)]
pub enum Operand<'a> {
    /// A tensor.
    Tensor(&'a Handle),
    /// A number.
    Number(f64),
}

impl<'a> From<&'a Handle> for Operand<'a> {
    fn from(tensor: &'a Handle) -> Self {
        Self::Tensor(tensor)
    }
}

impl From<f64> for Operand<'_> {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl<'a> Operand<'a> {
    fn tensor(self) -> Option<&'a Handle> {
        if let Self::Tensor(tensor) = self { Some(tensor) } else { None }
    }
}

/// How an elementwise operation is stored. The variant selects the table type, and its value goes
/// into that table's `type` field.
#[derive(Clone, Copy)]
enum ElementwiseType {
    Unary(ttnn::EltwiseUnaryOpType),
    UnaryComposite(ttnn::EltwiseUnaryCompositeOpType),
    Binary(ttnn::EltwiseBinaryOpType),
    BinaryComposite(ttnn::EltwiseBinaryCompositeOpType),
}

#[derive(Clone, Copy)]
struct Function {
    name: &'static str,
    member: ElementwiseType,
    constraints: OperandConstraints,
}

/// Builds the map of all elementwise operations. Each has two keys: its MLIR name without the
/// dialect, such as `eq`, and its [`normalized`] schema name, such as `equal`.
fn functions_by_name() -> HashMap<String, Function> {
    let mut members = Vec::new();
    for &member in ttnn::EltwiseUnaryOpType::ENUM_VALUES {
        members.push((member.variant_name(), ElementwiseType::Unary(member)));
    }
    for member in
        [ttnn::EltwiseUnaryCompositeOpType::Cbrt, ttnn::EltwiseUnaryCompositeOpType::Log1p]
    {
        members.push((member.variant_name(), ElementwiseType::UnaryComposite(member)));
    }
    for &member in ttnn::EltwiseBinaryOpType::ENUM_VALUES {
        members.push((member.variant_name(), ElementwiseType::Binary(member)));
    }
    for &member in ttnn::EltwiseBinaryCompositeOpType::ENUM_VALUES {
        members.push((member.variant_name(), ElementwiseType::BinaryComposite(member)));
    }
    let mut functions = HashMap::default();
    for (schema_name, member) in members {
        if let Some(schema_name) = schema_name
            && let &OpSpec { mlir_name: name, constraints: Some(constraints), .. } =
                OpSpec::of_schema_name(schema_name)
        {
            let function = Function { name, member, constraints };
            functions.insert(name.trim_start_matches("ttnn.").to_owned(), function);
            functions.insert(normalized(schema_name), function);
        }
    }
    functions
}

fn unknown(name: &str) -> ttflat_support::Error {
    error!(Value, "there is no such elementwise operation as {}", quoted(name))
}

fn function(name: &str) -> Result<&'static Function> {
    static FUNCTIONS: OnceBox<HashMap<String, Function>> = OnceBox::new();
    let functions = FUNCTIONS.get_or_init(|| Box::new(functions_by_name()));
    functions.get(name).or_else(|| functions.get(&normalized(name))).ok_or_else(|| unknown(name))
}

/// The layout that an operand with `desc` must have for the device to compute on it.
fn working_layout(constraints: &OperandConstraints, desc: &TensorDesc) -> Layout {
    if constraints.needs_tiles && !desc.layout.is_tiled() { Layout::TILE } else { desc.layout }
}

/// Two operands that have been converted so that the device can compute on them.
struct Prepared {
    /// The type of the result that the caller gets.
    dtype: DataType,
    /// The layout of the result that the caller gets. It is the layout of the first tensor operand.
    layout: Layout,
    left: Handle,
    right: Handle,
    /// The descriptor of the result that the device computes, before it is converted back.
    result: TensorDesc,
}

impl TtnnProgram {
    /// Like [`Self::own_result`], but the result may be in any shards that the caller asked for.
    fn elementwise_result(&mut self, desc: &TensorDesc) -> Result<PendingResult> {
        let desc = self.claim_result(desc, true);
        self.result(&desc)
    }

    /// Converts `tensor` to a type and layout that the unary operation `name` takes.
    fn prepare_one(
        &mut self,
        name: &str,
        constraints: &OperandConstraints,
        tensor: &Handle,
    ) -> Result<Handle> {
        self.expect_operand(name, constraints, tensor)?;
        let dtype = constraints.working_type(tensor.desc.dtype);
        let input = self.converted(tensor, dtype, working_layout(constraints, &tensor.desc))?;
        self.state.record_violation(constraints.check_operands(name, &[&input.desc]));
        Ok(input)
    }

    /// Adds a unary operation, such as `relu`. `parameter` is the slope of `leaky_relu`, and is
    /// an error for any other operation.
    pub fn unary(&mut self, name: &str, tensor: &Handle, parameter: Option<f32>) -> Result<Handle> {
        let function = function(name)?;
        if parameter.is_some() && function.name != "ttnn.leaky_relu" {
            return Err(error!(Value, "{} takes no parameter", function.name));
        }
        // The device has no `neg` for uint32, and no signed type holds every uint32. Subtracting
        // from 0 wraps around, as `neg` should.
        if function.name == "ttnn.neg" && tensor.desc.dtype == DataType::UInt32 {
            return self.binary("subtract", 0.0, tensor);
        }
        // The device has `sign` only for floats.
        if function.name == "ttnn.sign" && tensor.desc.dtype.is_integer() {
            return match tensor.desc.dtype {
                DataType::Int32 => self.clamp(tensor, -1.0, 1.0),
                _ => self.binary("ne", tensor, 0.0),
            };
        }
        self.call(|this| {
            let input = this.prepare_one(function.name, &function.constraints, tensor)?;
            let result = this.elementwise_result(&input.desc)?;
            let in_ = input.reference();
            let memory_config = result.config;
            let result = match function.member {
                ElementwiseType::Unary(type_) => {
                    let is_leaky = type_ == ttnn::EltwiseUnaryOpType::LeakyRelu;
                    let mut params_type = ttnn::EltwiseUnaryOpParams::NONE;
                    let mut params = None;
                    if let Some(parameter) = parameter.or(is_leaky.then_some(DEFAULT_LEAKY_SLOPE)) {
                        let args = ttnn::EltwiseOpWithFloatParamsArgs { parameter };
                        let table = ttnn::EltwiseOpWithFloatParams::create(this.state.fbb()?, &args);
                        params_type = ttnn::EltwiseUnaryOpParams::EltwiseOpWithFloatParams;
                        params = Some(table.as_union_value());
                    }
                    operation!(this, function.name, [&input] => result, EltwiseUnaryOp(
                        EltwiseUnaryOpArgs { type_, in_, memory_config, params_type, params }
                    ))
                }
                ElementwiseType::UnaryComposite(type_) => {
                    operation!(this, function.name, [&input] => result, EltwiseUnaryCompositeOp(
                        EltwiseUnaryCompositeOpArgs { type_, in_, memory_config, ..Default::default() }
                    ))
                }
                _ => Err(unknown(name)),
            }?;
            this.restored(result, tensor)
        })
    }

    /// Limits each element to a range.
    pub fn clamp(&mut self, tensor: &Handle, low: f64, high: f64) -> Result<Handle> {
        const NAME: &str = "ttnn.clamp_scalar";
        if low > high || low.is_nan() || high.is_nan() {
            return Err(error!(Value, "expected min to be at most max, found {low} and {high}"));
        }
        let low = Number::new(low, tensor.desc.dtype)?;
        let high = Number::new(high, tensor.desc.dtype)?;
        self.call(|this| {
            let input = this.prepare_one(NAME, &constraints_of(NAME)?, tensor)?;
            let fbb = this.state.fbb()?;
            let (min_type, min) = low.write(fbb);
            let (max_type, max) = high.write(fbb);
            let params = ttnn::ClampScalarOpParamsArgs { min_type, min, max_type, max };
            let params = ttnn::ClampScalarOpParams::create(fbb, &params);
            let result = this.elementwise_result(&input.desc)?;
            let result = operation!(this, NAME, [&input] => result,
            EltwiseUnaryCompositeOp(EltwiseUnaryCompositeOpArgs {
                type_: ttnn::EltwiseUnaryCompositeOpType::ClampScalar,
                in_: input.reference(),
                memory_config: result.config,
                params_type: ttnn::EltwiseUnaryCompositeOpParams::ClampScalarOpParams,
                params: Some(params.as_union_value()),
            }))?;
            this.restored(result, tensor)
        })
    }

    /// Converts two operands to types and a layout that the operation `name` takes. For a `where`,
    /// `condition` is the mask. The operands are broadcast with the mask, and if both are numbers
    /// they take the mask's type and layout.
    fn prepare_two<'a>(
        &mut self,
        name: &str,
        constraints: &OperandConstraints,
        operands: [Operand<'a>; 2],
        condition: Option<&'a Handle>,
    ) -> Result<Prepared> {
        let [left, right] = operands.map(Operand::tensor);
        let Some(like) = left.or(right).or(condition) else {
            return Err(error!(Type, "expected a tensor, found only numbers"));
        };
        let other = right.unwrap_or(like);
        self.expect_on_device(other)?;
        self.expect_operand(name, constraints, like)?;
        let is_integer = like.desc.dtype.is_integer() && other.desc.dtype.is_integer();
        let common = match is_integer && name == "ttnn.divide" {
            // As in ttnn and NumPy, the quotient of two integers is a float.
            true => DataType::Float32,
            false => widened(like.desc.dtype, other.desc.dtype)?,
        };
        let dtype = if is_integer { common } else { like.desc.dtype };
        let mut shape = shapes::broadcast(&like.desc.shape, &other.desc.shape)?;
        if let Some(condition) = condition {
            shape = shapes::broadcast(&condition.desc.shape, &shape)?;
        }

        let can_mix = !is_integer && constraints.can_mix(like.desc.dtype, other.desc.dtype);
        let working = |dtype| constraints.working_type(if can_mix { dtype } else { common });
        let mut result = reshaped(&like.desc, &shape);
        result.dtype = working(like.desc.dtype);
        result.layout = working_layout(constraints, &like.desc);
        let mut prepare = |operand| match operand {
            Operand::Tensor(tensor) => {
                self.converted(tensor, working(tensor.desc.dtype), result.layout)
            }
            Operand::Number(value) => {
                Number::new(value, dtype)?;
                self.full(value, &reshaped(&result, &Shape::from_elem(1, shape.len())))
            }
        };
        let left = prepare(operands[0])?;
        let right = prepare(operands[1])?;
        self.state.record_violation(constraints.check_operands(name, &[&left.desc, &right.desc]));
        Ok(Prepared { dtype, layout: like.desc.layout, left, right, result })
    }

    /// Adds a binary operation, such as `add`. The shapes are broadcast. The result has the type of
    /// the first tensor operand, even for a comparison. There are two exceptions: different integer
    /// types give the wider type, and `divide` on integers gives float32.
    pub fn binary<'a>(
        &mut self,
        name: &str,
        left: impl Into<Operand<'a>>,
        right: impl Into<Operand<'a>>,
    ) -> Result<Handle> {
        let function = function(name)?;
        let operands = [left.into(), right.into()];
        self.call(|this| {
            let Prepared { mut dtype, mut layout, left, right, mut result } =
                this.prepare_two(function.name, &function.constraints, operands, None)?;
            // Only the table of a plain binary operation has a field for the type of its result.
            if let ElementwiseType::Binary(_) = function.member
                && let Some(wanted) = this.wanted_float(result.dtype)
            {
                (dtype, result.dtype, layout) = (wanted, wanted, layout_for(wanted, layout));
            }
            this.state.record_violation(runtime::broadcasts(&left.desc.shape, &right.desc.shape));
            let output_dtype = Some(result.dtype.try_into()?);
            let result = this.elementwise_result(&result)?;
            let lhs = left.reference();
            let rhs = right.reference();
            let memory_config = result.config;
            let result = match function.member {
                ElementwiseType::Binary(type_) => {
                    operation!(this, function.name, [&left, &right] => result, EltwiseBinaryOp(
                        EltwiseBinaryOpArgs { type_, lhs, rhs, output_dtype, memory_config }
                    ))
                }
                ElementwiseType::BinaryComposite(type_) => {
                    operation!(this, function.name, [&left, &right] => result, EltwiseBinaryCompositeOp(
                        EltwiseBinaryCompositeOpArgs { type_, lhs, rhs, memory_config }
                    ))
                }
                _ => Err(unknown(name)),
            }?;
            this.converted(&result, dtype, layout)
        })
    }

    /// Adds a `where`, whose result is `chosen` where `condition` is not zero, and `other`
    /// elsewhere.
    pub fn select<'a>(
        &mut self,
        condition: &'a Handle,
        chosen: impl Into<Operand<'a>>,
        other: impl Into<Operand<'a>>,
    ) -> Result<Handle> {
        const NAME: &str = "ttnn.where";
        self.expect_on_device(condition)?;
        let operands = [chosen.into(), other.into()];
        self.call(|this| {
            let Prepared { dtype, layout, left, right, result } =
                this.prepare_two(NAME, &constraints_of(NAME)?, operands, Some(condition))?;
            // The mask is cast to the result's type. A cast to integers or block floats could turn
            // a small nonzero value into 0, so in that case the mask is first replaced by
            // `mask != 0`.
            let keeps_truth = matches!(result.dtype, DataType::Float32 | DataType::BFloat16);
            let mut mask = condition.clone();
            if mask.desc.dtype != result.dtype && !keeps_truth {
                mask = this.binary("ne", condition, 0.0)?;
            }
            let mask = this.converted(&mask, result.dtype, result.layout)?;
            let result = this.elementwise_result(&result)?;
            let result = operation!(this, NAME, [&mask, &left, &right] => result,
            EltwiseTernaryWhereOp(EltwiseTernaryWhereOpArgs {
                first: mask.reference(),
                second: left.reference(),
                third: right.reference(),
                memory_config: result.config,
            }))?;
            this.converted(&result, dtype, layout)
        })
    }
}
