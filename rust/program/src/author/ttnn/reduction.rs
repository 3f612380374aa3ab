//! Reductions, softmax and norms: the operations that combine elements along an axis.

use std::str::FromStr;

use ttflat_generated::ttnn;
use ttflat_support::{Error, Result, error};
use ttflat_tensor::model::Layout;

use super::program::{TtnnProgram, constraints_of, operation};
use crate::author::compute::ComputeConfig;
use crate::author::state::Handle;
use crate::rules::shapes;

/// The default `epsilon` of a norm, as in the TTNN dialect. The schema's default is 0, which would
/// divide by zero for a constant row.
pub const DEFAULT_EPSILON: f32 = 1e-12;

/// How [`TtnnProgram::reduce`] combines elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reduction {
    /// The sum.
    Sum,
    /// The mean.
    Mean,
    /// The largest element.
    Max,
    /// The smallest element.
    Min,
}

impl FromStr for Reduction {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name {
            "sum" => Ok(Self::Sum),
            "mean" => Ok(Self::Mean),
            "max" => Ok(Self::Max),
            "min" => Ok(Self::Min),
            _ => Err(error!(Value, "there is no such reduction as {name}")),
        }
    }
}

/// The operands of a norm, converted to a form that the device accepts.
struct NormOperands {
    input: Handle,
    weight: Option<Handle>,
    bias: Option<Handle>,
}

impl NormOperands {
    fn all(&self) -> Vec<&Handle> {
        [&self.input].into_iter().chain(&self.weight).chain(&self.bias).collect()
    }
}

impl TtnnProgram {
    /// Converts `tensor` to interleaved tiles of a type that the operation `name` takes.
    fn tiles_for(&mut self, name: &str, tensor: &Handle) -> Result<Handle> {
        let constraints = constraints_of(name)?;
        self.expect_operand(name, &constraints, tensor)?;
        let tiles =
            self.prepared(tensor, constraints.working_type(tensor.desc.dtype), Layout::TILE)?;
        self.state.record_violation(constraints.check_operands(name, &[&tiles.desc]));
        Ok(tiles)
    }

    /// Combines the elements along `dims`, or along every axis if `dims` is `None`. The sum of a
    /// uint8 or uint16 tensor has the type int32.
    pub fn reduce(
        &mut self,
        reduction: Reduction,
        tensor: &Handle,
        dims: Option<&[i64]>,
        keep_dim: bool,
        compute_config: Option<ComputeConfig>,
    ) -> Result<Handle> {
        let (name, type_) = match reduction {
            Reduction::Sum => ("ttnn.sum", ttnn::ReductionOpType::Sum),
            Reduction::Mean => ("ttnn.mean", ttnn::ReductionOpType::Mean),
            Reduction::Max => ("ttnn.max", ttnn::ReductionOpType::Max),
            Reduction::Min => ("ttnn.min", ttnn::ReductionOpType::Min),
        };
        if dims.is_some_and(<[i64]>::is_empty) {
            return Err(error!(Value, "expected at least one dim to reduce, or none for all"));
        }
        let shape = shapes::reduce(&tensor.desc.shape, dims.unwrap_or(&[]), keep_dim)?;
        let dims = dims.map(|dims| shapes::axes("dim", dims, &tensor.desc.shape)).transpose()?;
        self.call(|this| {
            let input = this.tiles_for(name, tensor)?;
            let result = this.own_result(&input.desc.with_shape(&shape))?;
            let fbb = this.state.fbb()?;
            let dim_arg =
                dims.map(|dims| fbb.create_vector_from_iter(dims.iter().map(|&dim| dim as i32)));
            let compute_config = compute_config.map(|config| config.write(fbb));
            let in_ = input.reference();
            let result = operation!(this, name, [&input] => result,
                ReductionOp(ReductionOpArgs { type_, in_, dim_arg, keep_dim, compute_config }))?;
            let is_wider = reduction == Reduction::Sum && tensor.desc.dtype.is_integer();
            let dtype = if is_wider { result.desc.dtype } else { tensor.desc.dtype };
            this.converted(&result, dtype, tensor.desc.layout)
        })
    }

    /// Adds a softmax along `dim`. With `numeric_stable`, the largest element is subtracted first.
    pub fn softmax(
        &mut self,
        tensor: &Handle,
        dim: i64,
        numeric_stable: bool,
        compute_config: Option<ComputeConfig>,
    ) -> Result<Handle> {
        const NAME: &str = "ttnn.softmax";
        shapes::axis("dim", dim, &tensor.desc.shape)?;
        self.call(|this| {
            let input = this.tiles_for(NAME, tensor)?;
            let result = this.own_result(&input.desc)?;
            let fbb = this.state.fbb()?;
            let compute_config = compute_config.map(|config| config.write(fbb));
            let result = operation!(this, NAME, [&input] => result, SoftmaxOp(SoftmaxOpArgs {
                in_: input.reference(),
                dimension: dim as i32,
                numeric_stable,
                compute_config,
            }))?;
            this.restored(result, tensor)
        })
    }

    fn norm_operands(
        &mut self,
        name: &str,
        tensor: &Handle,
        parameters: [Option<&Handle>; 2],
        epsilon: f32,
    ) -> Result<NormOperands> {
        shapes::epsilon(epsilon)?;
        shapes::axis("dim", -1, &tensor.desc.shape)?;
        let input = self.tiles_for(name, tensor)?;
        let mut prepare = |parameter: &Handle| -> Result<Handle> {
            let parameter = self.tiles_for(name, parameter)?;
            shapes::norm_parameter(&input.desc.shape, &parameter.desc)?;
            Ok(parameter)
        };
        let weight = parameters[0].map(&mut prepare).transpose()?;
        let bias = parameters[1].map(&mut prepare).transpose()?;
        Ok(NormOperands { input, weight, bias })
    }

    /// Normalizes the last axis to a mean of 0 and a variance of 1, then scales and shifts it.
    pub fn layer_norm(
        &mut self,
        tensor: &Handle,
        weight: Option<&Handle>,
        bias: Option<&Handle>,
        epsilon: f32,
    ) -> Result<Handle> {
        const NAME: &str = "ttnn.layer_norm";
        self.call(|this| {
            let operands = this.norm_operands(NAME, tensor, [weight, bias], epsilon)?;
            let result = this.own_result(&operands.input.desc)?;
            let result = operation!(this, NAME, operands.all() => result, LayerNormOp(LayerNormOpArgs {
                input: operands.input.reference(),
                weight: operands.weight.as_ref().and_then(Handle::reference),
                bias: operands.bias.as_ref().and_then(Handle::reference),
                epsilon,
                memory_config: result.config,
            }))?;
            this.restored(result, tensor)
        })
    }

    /// Divides the last axis by its root mean square, then scales and shifts it.
    pub fn rms_norm(
        &mut self,
        tensor: &Handle,
        weight: Option<&Handle>,
        bias: Option<&Handle>,
        epsilon: f32,
        compute_config: Option<ComputeConfig>,
    ) -> Result<Handle> {
        const NAME: &str = "ttnn.rms_norm";
        self.call(|this| {
            let operands = this.norm_operands(NAME, tensor, [weight, bias], epsilon)?;
            let result = this.own_result(&operands.input.desc)?;
            let fbb = this.state.fbb()?;
            let compute_config = compute_config.map(|config| config.write(fbb));
            let result = operation!(this, NAME, operands.all() => result, RMSNormOp(RMSNormOpArgs {
                input: operands.input.reference(),
                weight: operands.weight.as_ref().and_then(Handle::reference),
                bias: operands.bias.as_ref().and_then(Handle::reference),
                epsilon,
                memory_config: result.config,
                compute_config,
            }))?;
            this.restored(result, tensor)
        })
    }
}
