//! The native class behind `ttflat.TTNNProgram`, which writes a program for a `.ttnn` file.

use pyo3::prelude::*;
use pyo3::types::{PyTuple, PyType};
use ttflat::author::{self, LoadOptions, MatmulOptions};
use ttflat::tensor::model::Memory;

use super::arguments::{
    Any, compute_config, memory_of, operand, quant_params, result_options, tensor_desc,
};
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

/// The arguments `dtype`, `memory` and `name` of an operation.
type Wanted<'a, 'py> = &'a Bound<'py, PyTuple>;

impl TTNNProgram {
    fn add(
        &mut self,
        result: Wanted<'_, '_>,
        method: impl FnOnce(&mut author::TtnnProgram) -> ttflat::Result<author::Handle>,
    ) -> Result<Handle> {
        Ok(Handle(self.0.with(result_options(result)?, method)?))
    }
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
        result: Wanted<'_, '_>,
    ) -> Result<Handle> {
        let input = InputArray::new(array)?;
        let dtype = dtype.map(arguments::data_type).transpose()?;
        let layout = arguments::layout(layout)?;
        let array = input.array()?;
        let memory = memory_of(memory)?;
        self.add(result, |program| program.constant(&array, dtype, layout, memory))
    }

    fn load_tensor(
        &mut self,
        path: &str,
        shape: Option<&Any<'_>>,
        dtype: Option<&Any<'_>>,
        layout: Option<&Any<'_>>,
        memory: &Any<'_>,
        result: Wanted<'_, '_>,
    ) -> Result<Handle> {
        let mut options = LoadOptions::default();
        options.shape = shape.map(|shape| integers("shape", shape)).transpose()?;
        options.dtype = dtype.map(arguments::data_type).transpose()?;
        options.layout = layout.map(arguments::layout).transpose()?;
        let memory = memory_of(memory)?;
        let wanted = result_options(result)?;
        let load = || {
            let desc = options.resolve(path, memory)?;
            self.0.with(wanted, |program| program.load_tensor(path, &desc))
        };
        Ok(Handle(interruptible_attached(load)?))
    }

    fn empty(
        &mut self,
        shape: &Any<'_>,
        dtype: &Any<'_>,
        layout: &Any<'_>,
        memory: &Any<'_>,
        result: Wanted<'_, '_>,
    ) -> Result<Handle> {
        let desc = tensor_desc(shape, dtype, layout, memory)?;
        self.add(result, |program| program.empty(&desc))
    }

    fn full(
        &mut self,
        shape: &Any<'_>,
        value: Unmasked<f64>,
        dtype: &Any<'_>,
        layout: &Any<'_>,
        memory: &Any<'_>,
        result: Wanted<'_, '_>,
    ) -> Result<Handle> {
        let desc = tensor_desc(shape, dtype, layout, memory)?;
        self.add(result, |program| program.full(value.0, &desc))
    }

    fn change_layout(
        &mut self,
        tensor: &Handle,
        layout: &Any<'_>,
        result: Wanted<'_, '_>,
    ) -> Result<Handle> {
        let layout = arguments::layout(layout)?;
        self.add(result, |program| program.to_layout(&tensor.0, layout))
    }

    fn typecast(
        &mut self,
        tensor: &Handle,
        dtype: &Any<'_>,
        result: Wanted<'_, '_>,
    ) -> Result<Handle> {
        let dtype = arguments::data_type(dtype)?;
        self.add(result, |program| program.typecast(&tensor.0, dtype))
    }

    fn move_to(
        &mut self,
        tensor: &Handle,
        memory: &Any<'_>,
        result: Wanted<'_, '_>,
    ) -> Result<Handle> {
        let memory = memory_of(memory)?;
        self.add(result, |program| match memory {
            Memory::Device(config) => program.to_device(&tensor.0, config),
            _ => program.to_host(&tensor.0),
        })
    }

    fn deallocate(&mut self, tensor: &Handle, force: bool) -> Result<()> {
        Ok(self.0.deallocate(&tensor.0, force)?)
    }

    fn unary(
        &mut self,
        name: &str,
        tensor: &Handle,
        parameter: Option<Unmasked<f32>>,
        result: Wanted<'_, '_>,
    ) -> Result<Handle> {
        self.add(result, |program| program.unary(name, &tensor.0, parameter.map(|number| number.0)))
    }

    fn clamp(
        &mut self,
        tensor: &Handle,
        low: Unmasked<f64>,
        high: Unmasked<f64>,
        result: Wanted<'_, '_>,
    ) -> Result<Handle> {
        self.add(result, |program| program.clamp(&tensor.0, low.0, high.0))
    }

    fn binary(
        &mut self,
        name: &str,
        a: &Any<'_>,
        b: &Any<'_>,
        result: Wanted<'_, '_>,
    ) -> Result<Handle> {
        let a = operand(a)?;
        let b = operand(b)?;
        self.add(result, |program| program.binary(name, a, b))
    }

    fn select(
        &mut self,
        condition: &Handle,
        a: &Any<'_>,
        b: &Any<'_>,
        result: Wanted<'_, '_>,
    ) -> Result<Handle> {
        let a = operand(a)?;
        let b = operand(b)?;
        self.add(result, |program| program.select(&condition.0, a, b))
    }

    fn matmul(
        &mut self,
        a: &Handle,
        b: &Handle,
        transpose_a: bool,
        transpose_b: bool,
        config: Option<&Any<'_>>,
        result: Wanted<'_, '_>,
    ) -> Result<Handle> {
        let options = matmul_options([transpose_a, transpose_b], config)?;
        self.add(result, |program| program.matmul(&a.0, &b.0, &options))
    }

    #[allow(clippy::too_many_arguments)]
    fn linear(
        &mut self,
        x: &Handle,
        weight: &Handle,
        bias: Option<&Handle>,
        transpose_a: bool,
        transpose_b: bool,
        config: Option<&Any<'_>>,
        result: Wanted<'_, '_>,
    ) -> Result<Handle> {
        let options = matmul_options([transpose_a, transpose_b], config)?;
        self.add(result, |program| program.linear(&x.0, &weight.0, inner(bias), &options))
    }

    fn embedding(
        &mut self,
        indices: &Handle,
        weight: &Handle,
        result: Wanted<'_, '_>,
    ) -> Result<Handle> {
        self.add(result, |program| program.embedding(&indices.0, &weight.0))
    }

    fn softmax(
        &mut self,
        x: &Handle,
        dim: i64,
        numeric_stable: bool,
        config: Option<&Any<'_>>,
        result: Wanted<'_, '_>,
    ) -> Result<Handle> {
        let config = compute_config(config)?;
        self.add(result, |program| program.softmax(&x.0, dim, numeric_stable, config))
    }

    fn reduce(
        &mut self,
        name: &str,
        x: &Handle,
        dim: Option<&Any<'_>>,
        keepdim: bool,
        config: Option<&Any<'_>>,
        result: Wanted<'_, '_>,
    ) -> Result<Handle> {
        let dims = match dim {
            Some(dim) if dim.len().is_ok() => Some(integers("dim", dim)?),
            Some(dim) => Some(vec![dim.extract()?]),
            None => None,
        };
        let config = compute_config(config)?;
        let reduction = name.parse()?;
        self.add(result, |program| {
            program.reduce(reduction, &x.0, dims.as_deref(), keepdim, config)
        })
    }

    fn layer_norm(
        &mut self,
        x: &Handle,
        weight: Option<&Handle>,
        bias: Option<&Handle>,
        epsilon: Unmasked<f32>,
        result: Wanted<'_, '_>,
    ) -> Result<Handle> {
        self.add(result, |program| program.layer_norm(&x.0, inner(weight), inner(bias), epsilon.0))
    }

    fn rms_norm(
        &mut self,
        x: &Handle,
        weight: Option<&Handle>,
        bias: Option<&Handle>,
        epsilon: Unmasked<f32>,
        config: Option<&Any<'_>>,
        result: Wanted<'_, '_>,
    ) -> Result<Handle> {
        let config = compute_config(config)?;
        self.add(result, |program| {
            program.rms_norm(&x.0, inner(weight), inner(bias), epsilon.0, config)
        })
    }

    fn reshape(&mut self, x: &Handle, shape: &Any<'_>, result: Wanted<'_, '_>) -> Result<Handle> {
        let shape = integers("shape", shape)?;
        self.add(result, |program| program.reshape(&x.0, &shape))
    }

    fn permute(&mut self, x: &Handle, dims: &Any<'_>, result: Wanted<'_, '_>) -> Result<Handle> {
        let dims = integers("dims", dims)?;
        self.add(result, |program| program.permute(&x.0, &dims))
    }

    fn transpose(
        &mut self,
        x: &Handle,
        dim0: i64,
        dim1: i64,
        result: Wanted<'_, '_>,
    ) -> Result<Handle> {
        self.add(result, |program| program.transpose(&x.0, dim0, dim1))
    }

    fn concat(
        &mut self,
        tensors: Vec<Bound<'_, Handle>>,
        dim: i64,
        result: Wanted<'_, '_>,
    ) -> Result<Handle> {
        let tensors: Vec<_> = tensors.iter().map(|tensor| &tensor.get().0).collect();
        self.add(result, |program| program.concat(&tensors, dim))
    }

    fn slice(
        &mut self,
        x: &Handle,
        begins: &Any<'_>,
        ends: &Any<'_>,
        steps: Option<&Any<'_>>,
        result: Wanted<'_, '_>,
    ) -> Result<Handle> {
        let begins = integers("begins", begins)?;
        let ends = integers("ends", ends)?;
        let steps = steps.map(|steps| integers("steps", steps)).transpose()?;
        self.add(result, |program| program.slice(&x.0, &begins, &ends, steps.as_deref()))
    }

    fn repeat_interleave(
        &mut self,
        tensor: &Handle,
        repeats: i64,
        dim: i64,
        result: Wanted<'_, '_>,
    ) -> Result<Handle> {
        self.add(result, |program| program.repeat_interleave(&tensor.0, repeats, dim))
    }

    fn quantize(
        &mut self,
        x: &Handle,
        scale: &Any<'_>,
        zero_point: &Any<'_>,
        axis: Option<i64>,
        dtype: &Any<'_>,
        result: Wanted<'_, '_>,
    ) -> Result<Handle> {
        let params = quant_params(x, scale, zero_point)?;
        let dtype = arguments::data_type(dtype)?;
        self.add(result, |program| program.quantize(&x.0, &params, axis, dtype))
    }

    fn dequantize(
        &mut self,
        q: &Handle,
        scale: &Any<'_>,
        zero_point: &Any<'_>,
        axis: Option<i64>,
        dtype: &Any<'_>,
        result: Wanted<'_, '_>,
    ) -> Result<Handle> {
        let params = quant_params(q, scale, zero_point)?;
        let dtype = arguments::data_type(dtype)?;
        self.add(result, |program| program.dequantize(&q.0, &params, axis, dtype))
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
        result: Wanted<'_, '_>,
    ) -> Result<Handle> {
        let before = quant_params(q, in_scale, in_zero_point)?;
        let after = quant_params(q, out_scale, out_zero_point)?;
        let dtype = arguments::data_type(dtype)?;
        self.add(result, |program| program.requantize(&q.0, &before, &after, axis, dtype))
    }

    fn op(
        &mut self,
        table: &Bound<'_, PyType>,
        fields: Any<'_>,
        result: Wanted<'_, '_>,
    ) -> Result<Vec<Handle>> {
        let results = self.0.op_with(
            result_options(result)?,
            &TableType::of(table)?.name,
            &Object(fields),
        )?;
        Ok(results.into_iter().map(Handle).collect())
    }
}
