//! The native class behind `ttflat.TTNNProgram`, which writes a program for a `.ttnn` file.

use pyo3::prelude::*;
use pyo3::types::PyType;
use ttflat::author::{self, LoadOptions, MatmulOptions};
use ttflat::tensor::model::Memory;

use super::arguments::{Any, compute_config, memory_of, operand, quant_params, tensor_desc};
use crate::buffers::shape::integers;
use crate::buffers::{InputArray, Unmasked};
use crate::builders::handle::Handle;
use crate::builders::input::Object;
use crate::errors::{Result, interruptible_attached};
use crate::tensors::arguments;
use crate::views::table::TableType;

#[pyclass(module = "ttflat._core")]
pub struct TTNNProgram(pub author::TtnnProgram);

fn inner(handle: Option<&Handle>) -> Option<&author::Handle> {
    handle.map(|handle| &handle.0)
}

fn matmul_options(transpose: [bool; 2], config: Option<&Any<'_>>) -> Result<MatmulOptions> {
    let mut options = MatmulOptions::default();
    [options.transpose_a, options.transpose_b] = transpose;
    options.compute_config = compute_config(config)?;
    Ok(options)
}

#[pymethods]
impl TTNNProgram {
    #[new]
    fn new(name: &str, private: bool, strict: bool) -> Result<Self> {
        let mut program = author::TtnnProgram::new(name, private)?;
        program.set_strict(strict);
        Ok(Self(program))
    }

    fn count(&self) -> usize {
        self.0.operation_count()
    }

    fn tensor(
        &mut self,
        shape: &Any<'_>,
        dtype: &Any<'_>,
        layout: &Any<'_>,
        memory: &Any<'_>,
    ) -> Result<Handle> {
        Ok(Handle(self.0.tensor(&tensor_desc(shape, dtype, layout, memory)?)?))
    }

    fn input(
        &mut self,
        shape: &Any<'_>,
        dtype: &Any<'_>,
        layout: &Any<'_>,
        memory: &Any<'_>,
    ) -> Result<Handle> {
        Ok(Handle(self.0.input(&tensor_desc(shape, dtype, layout, memory)?)?))
    }

    fn output(&mut self, tensor: &Handle) -> Result<()> {
        Ok(self.0.output(&tensor.0)?)
    }

    fn constant(
        &mut self,
        array: &Any<'_>,
        dtype: Option<&Any<'_>>,
        layout: &Any<'_>,
        memory: &Any<'_>,
    ) -> Result<Handle> {
        let input = InputArray::new(array)?;
        let dtype = dtype.map(arguments::data_type).transpose()?;
        let layout = arguments::layout(layout)?;
        Ok(Handle(self.0.constant(&input.array()?, dtype, layout, memory_of(memory)?)?))
    }

    fn load_tensor(
        &mut self,
        path: &str,
        shape: Option<&Any<'_>>,
        dtype: Option<&Any<'_>>,
        layout: Option<&Any<'_>>,
        memory: &Any<'_>,
    ) -> Result<Handle> {
        let mut options = LoadOptions::default();
        options.shape = shape.map(|shape| integers("shape", shape)).transpose()?;
        options.dtype = dtype.map(arguments::data_type).transpose()?;
        options.layout = layout.map(arguments::layout).transpose()?;
        let memory = memory_of(memory)?;
        let load = || self.0.load_tensor(path, &options.resolve(path, memory)?);
        Ok(Handle(interruptible_attached(load)?))
    }

    fn empty(
        &mut self,
        shape: &Any<'_>,
        dtype: &Any<'_>,
        layout: &Any<'_>,
        memory: &Any<'_>,
    ) -> Result<Handle> {
        Ok(Handle(self.0.empty(&tensor_desc(shape, dtype, layout, memory)?)?))
    }

    fn full(
        &mut self,
        shape: &Any<'_>,
        value: Unmasked<f64>,
        dtype: &Any<'_>,
        layout: &Any<'_>,
        memory: &Any<'_>,
    ) -> Result<Handle> {
        Ok(Handle(self.0.full(value.0, &tensor_desc(shape, dtype, layout, memory)?)?))
    }

    fn change_layout(&mut self, tensor: &Handle, layout: &Any<'_>) -> Result<Handle> {
        Ok(Handle(self.0.to_layout(&tensor.0, arguments::layout(layout)?)?))
    }

    fn typecast(&mut self, tensor: &Handle, dtype: &Any<'_>) -> Result<Handle> {
        Ok(Handle(self.0.typecast(&tensor.0, arguments::data_type(dtype)?)?))
    }

    fn move_to(&mut self, tensor: &Handle, memory: &Any<'_>) -> Result<Handle> {
        Ok(Handle(match memory_of(memory)? {
            Memory::Device(config) => self.0.to_device(&tensor.0, config)?,
            _ => self.0.to_host(&tensor.0)?,
        }))
    }

    fn deallocate(&mut self, tensor: &Handle, force: bool) -> Result<()> {
        Ok(self.0.deallocate(&tensor.0, force)?)
    }

    fn unary(
        &mut self,
        name: &str,
        tensor: &Handle,
        parameter: Option<Unmasked<f32>>,
    ) -> Result<Handle> {
        Ok(Handle(self.0.unary(name, &tensor.0, parameter.map(|number| number.0))?))
    }

    fn clamp(
        &mut self,
        tensor: &Handle,
        low: Unmasked<f64>,
        high: Unmasked<f64>,
    ) -> Result<Handle> {
        Ok(Handle(self.0.clamp(&tensor.0, low.0, high.0)?))
    }

    fn binary(&mut self, name: &str, a: &Any<'_>, b: &Any<'_>) -> Result<Handle> {
        Ok(Handle(self.0.binary(name, operand(a)?, operand(b)?)?))
    }

    fn select(&mut self, condition: &Handle, a: &Any<'_>, b: &Any<'_>) -> Result<Handle> {
        Ok(Handle(self.0.select(&condition.0, operand(a)?, operand(b)?)?))
    }

    fn matmul(
        &mut self,
        a: &Handle,
        b: &Handle,
        transpose_a: bool,
        transpose_b: bool,
        config: Option<&Any<'_>>,
    ) -> Result<Handle> {
        let options = matmul_options([transpose_a, transpose_b], config)?;
        Ok(Handle(self.0.matmul(&a.0, &b.0, &options)?))
    }

    fn linear(
        &mut self,
        x: &Handle,
        weight: &Handle,
        bias: Option<&Handle>,
        transpose_a: bool,
        transpose_b: bool,
        config: Option<&Any<'_>>,
    ) -> Result<Handle> {
        let options = matmul_options([transpose_a, transpose_b], config)?;
        Ok(Handle(self.0.linear(&x.0, &weight.0, inner(bias), &options)?))
    }

    fn embedding(&mut self, indices: &Handle, weight: &Handle) -> Result<Handle> {
        Ok(Handle(self.0.embedding(&indices.0, &weight.0)?))
    }

    fn softmax(
        &mut self,
        x: &Handle,
        dim: i64,
        numeric_stable: bool,
        config: Option<&Any<'_>>,
    ) -> Result<Handle> {
        Ok(Handle(self.0.softmax(&x.0, dim, numeric_stable, compute_config(config)?)?))
    }

    fn reduce(
        &mut self,
        name: &str,
        x: &Handle,
        dim: Option<&Any<'_>>,
        keepdim: bool,
        config: Option<&Any<'_>>,
    ) -> Result<Handle> {
        let dims = match dim {
            Some(dim) if dim.len().is_ok() => Some(integers("dim", dim)?),
            Some(dim) => Some(vec![dim.extract()?]),
            None => None,
        };
        let config = compute_config(config)?;
        Ok(Handle(self.0.reduce(name.parse()?, &x.0, dims.as_deref(), keepdim, config)?))
    }

    fn layer_norm(
        &mut self,
        x: &Handle,
        weight: Option<&Handle>,
        bias: Option<&Handle>,
        epsilon: Unmasked<f32>,
    ) -> Result<Handle> {
        Ok(Handle(self.0.layer_norm(&x.0, inner(weight), inner(bias), epsilon.0)?))
    }

    fn rms_norm(
        &mut self,
        x: &Handle,
        weight: Option<&Handle>,
        bias: Option<&Handle>,
        epsilon: Unmasked<f32>,
        config: Option<&Any<'_>>,
    ) -> Result<Handle> {
        let config = compute_config(config)?;
        Ok(Handle(self.0.rms_norm(&x.0, inner(weight), inner(bias), epsilon.0, config)?))
    }

    fn reshape(&mut self, x: &Handle, shape: &Any<'_>) -> Result<Handle> {
        Ok(Handle(self.0.reshape(&x.0, &integers("shape", shape)?)?))
    }

    fn permute(&mut self, x: &Handle, dims: &Any<'_>) -> Result<Handle> {
        Ok(Handle(self.0.permute(&x.0, &integers("dims", dims)?)?))
    }

    fn transpose(&mut self, x: &Handle, dim0: i64, dim1: i64) -> Result<Handle> {
        Ok(Handle(self.0.transpose(&x.0, dim0, dim1)?))
    }

    fn concat(&mut self, tensors: Vec<Bound<'_, Handle>>, dim: i64) -> Result<Handle> {
        let tensors: Vec<_> = tensors.iter().map(|tensor| &tensor.get().0).collect();
        Ok(Handle(self.0.concat(&tensors, dim)?))
    }

    fn slice(
        &mut self,
        x: &Handle,
        begins: &Any<'_>,
        ends: &Any<'_>,
        steps: Option<&Any<'_>>,
    ) -> Result<Handle> {
        let begins = integers("begins", begins)?;
        let ends = integers("ends", ends)?;
        let steps = steps.map(|steps| integers("steps", steps)).transpose()?;
        Ok(Handle(self.0.slice(&x.0, &begins, &ends, steps.as_deref())?))
    }

    fn repeat_interleave(&mut self, tensor: &Handle, repeats: i64, dim: i64) -> Result<Handle> {
        Ok(Handle(self.0.repeat_interleave(&tensor.0, repeats, dim)?))
    }

    fn quantize(
        &mut self,
        x: &Handle,
        scale: &Any<'_>,
        zero_point: &Any<'_>,
        axis: Option<i64>,
        dtype: &Any<'_>,
    ) -> Result<Handle> {
        let params = quant_params(x, scale, zero_point)?;
        Ok(Handle(self.0.quantize(&x.0, &params, axis, arguments::data_type(dtype)?)?))
    }

    fn dequantize(
        &mut self,
        q: &Handle,
        scale: &Any<'_>,
        zero_point: &Any<'_>,
        axis: Option<i64>,
        dtype: &Any<'_>,
    ) -> Result<Handle> {
        let params = quant_params(q, scale, zero_point)?;
        Ok(Handle(self.0.dequantize(&q.0, &params, axis, arguments::data_type(dtype)?)?))
    }

    #[allow(clippy::too_many_arguments)]
    fn requantize(
        &mut self,
        q: &Handle,
        in_scale: &Any<'_>,
        in_zero_point: &Any<'_>,
        out_scale: &Any<'_>,
        out_zero_point: &Any<'_>,
        axis: Option<i64>,
        dtype: &Any<'_>,
    ) -> Result<Handle> {
        let before = quant_params(q, in_scale, in_zero_point)?;
        let after = quant_params(q, out_scale, out_zero_point)?;
        let dtype = arguments::data_type(dtype)?;
        Ok(Handle(self.0.requantize(&q.0, &before, &after, axis, dtype)?))
    }

    fn op(&mut self, table: &Bound<'_, PyType>, fields: Any<'_>) -> Result<Vec<Handle>> {
        let results = self.0.op(&TableType::of(table)?.name, &Object(fields))?;
        Ok(results.into_iter().map(Handle).collect())
    }
}
