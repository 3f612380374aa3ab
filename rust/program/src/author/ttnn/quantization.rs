//! Quantization operations, per tensor and per axis.

use flatbuffers::{UnionWIPOffset, WIPOffset};
use ttflat_generated::ttnn;
use ttflat_kernels::{Array, Element};
use ttflat_support::Result;
use ttflat_tensor::model::{DataType, Layout, Memory};

use super::program::{TtnnProgram, operation};
use crate::author::state::Handle;
use crate::rules::{Checked, quantization, shapes, tensors};

/// The scales and zero points of a quantized tensor. Each list has a single value or, for per-axis
/// quantization, one value for each index along the axis.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct QuantParams {
    /// The difference in real value between two neighbouring integers.
    pub scales: Vec<f32>,
    /// The quantized integer that stands for the real value 0.
    pub zero_points: Vec<i64>,
}

impl QuantParams {
    /// Makes parameters from scales and zero points.
    pub fn new(scales: impl Into<Vec<f32>>, zero_points: impl Into<Vec<i64>>) -> Self {
        Self { scales: scales.into(), zero_points: zero_points.into() }
    }

    /// Checks the parameters. `dtype` is the type of the quantized tensor, and `length` is the
    /// length of the quantization axis, or `None` for per-tensor quantization.
    fn check(&self, dtype: DataType, length: Option<i64>) -> Checked {
        for (name, count) in [("scale", self.scales.len()), ("zero_point", self.zero_points.len())]
        {
            if count != 1 {
                quantization::per_axis(name, count as i64, length)?;
            }
        }
        for &scale in &self.scales {
            quantization::scale(scale)?;
        }
        for &point in &self.zero_points {
            quantization::zero_point(point, dtype)?;
        }
        Ok(())
    }
}

/// [`QuantParams`] that have been written: the tag and value of the scale union, and those of the
/// zero point union.
struct WrittenParams {
    scale_type: ttnn::QuantizationScale,
    scale: Option<WIPOffset<UnionWIPOffset>>,
    zero_point_type: ttnn::QuantizationZeroPoint,
    zero_point: Option<WIPOffset<UnionWIPOffset>>,
}

/// The kind of quantization operation, and its parameters. `Requantize` has the input's parameters
/// first, and then the result's.
#[derive(Clone, Copy)]
enum Direction<'a> {
    Quantize(&'a QuantParams),
    Dequantize(&'a QuantParams),
    Requantize(&'a QuantParams, &'a QuantParams),
}

impl TtnnProgram {
    /// Quantizes floats to `dtype`. With an `axis`, the scales and zero points are added to the
    /// program as constant tensors.
    pub fn quantize(
        &mut self,
        tensor: &Handle,
        params: &QuantParams,
        axis: Option<i64>,
        dtype: DataType,
    ) -> Result<Handle> {
        self.call(|this| this.quantization(tensor, Direction::Quantize(params), axis, dtype))
    }

    /// Turns quantized integers back into floats of `dtype`.
    pub fn dequantize(
        &mut self,
        tensor: &Handle,
        params: &QuantParams,
        axis: Option<i64>,
        dtype: DataType,
    ) -> Result<Handle> {
        self.call(|this| this.quantization(tensor, Direction::Dequantize(params), axis, dtype))
    }

    /// Converts quantized integers from the parameters `before` to the parameters `after`.
    pub fn requantize(
        &mut self,
        tensor: &Handle,
        before: &QuantParams,
        after: &QuantParams,
        axis: Option<i64>,
        dtype: DataType,
    ) -> Result<Handle> {
        self.call(|this| {
            this.quantization(tensor, Direction::Requantize(before, after), axis, dtype)
        })
    }

    /// Adds a constant vector of `length` 32-bit values. If `words` has a single value, that value
    /// fills the vector.
    fn per_axis(&mut self, words: &[[u8; 4]], element: Element, length: usize) -> Result<Handle> {
        self.state.writer.generated(length.saturating_mul(4))?;
        let bytes: Vec<_> = words.iter().cycle().take(length).flatten().copied().collect();
        let array = Array::contiguous(&bytes, element, &[length])?;
        self.constant(&array, None, Layout::TILE, Memory::dram())
    }

    /// Writes one set of parameters. Per-axis parameters become constant tensors, which are added
    /// to `operands`.
    fn write_params(
        &mut self,
        params: &QuantParams,
        length: Option<i64>,
        operands: &mut Vec<Handle>,
    ) -> Result<WrittenParams> {
        let Some(length) = length else {
            let fbb = self.state.fbb()?;
            let scale = ttnn::PerTensorScaleArgs { scale: params.scales[0] };
            let point = ttnn::PerTensorZeroPointArgs { zero_point: params.zero_points[0] as i32 };
            return Ok(WrittenParams {
                scale_type: ttnn::QuantizationScale::PerTensorScale,
                scale: Some(ttnn::PerTensorScale::create(fbb, &scale).as_union_value()),
                zero_point_type: ttnn::QuantizationZeroPoint::PerTensorZeroPoint,
                zero_point: Some(ttnn::PerTensorZeroPoint::create(fbb, &point).as_union_value()),
            });
        };
        let scales: Vec<_> = params.scales.iter().map(|scale| scale.to_le_bytes()).collect();
        let points: Vec<_> = params.zero_points.iter().map(|&p| (p as i32).to_le_bytes()).collect();
        let scales = self.per_axis(&scales, Element::F32, length as usize)?;
        let points = self.per_axis(&points, Element::I32, length as usize)?;
        let scale = ttnn::PerAxisScaleArgs { scale: scales.reference() };
        let point = ttnn::PerAxisZeroPointArgs { zero_point: points.reference() };
        operands.extend([scales, points]);
        let fbb = self.state.fbb()?;
        Ok(WrittenParams {
            scale_type: ttnn::QuantizationScale::PerAxisScale,
            scale: Some(ttnn::PerAxisScale::create(fbb, &scale).as_union_value()),
            zero_point_type: ttnn::QuantizationZeroPoint::PerAxisZeroPoint,
            zero_point: Some(ttnn::PerAxisZeroPoint::create(fbb, &point).as_union_value()),
        })
    }

    /// Writes the operation's `params`, and returns the union's tag and value.
    fn write_direction(
        &mut self,
        direction: Direction<'_>,
        length: Option<i64>,
        operands: &mut Vec<Handle>,
    ) -> Result<(ttnn::EltwiseQuantizationOpParams, WIPOffset<UnionWIPOffset>)> {
        match direction {
            Direction::Quantize(params) | Direction::Dequantize(params) => {
                let WrittenParams { scale_type, scale, zero_point_type, zero_point } =
                    self.write_params(params, length, operands)?;
                let args = ttnn::QuantizeDequantizeOpParamsArgs {
                    scale_type,
                    scale,
                    zero_point_type,
                    zero_point,
                };
                let table = ttnn::QuantizeDequantizeOpParams::create(self.state.fbb()?, &args);
                let tag = ttnn::EltwiseQuantizationOpParams::QuantizeDequantizeOpParams;
                Ok((tag, table.as_union_value()))
            }
            Direction::Requantize(before, after) => {
                let before = self.write_params(before, length, operands)?;
                let after = self.write_params(after, length, operands)?;
                let args = ttnn::RequantizeOpParamsArgs {
                    in_scale_type: before.scale_type,
                    in_scale: before.scale,
                    in_zero_point_type: before.zero_point_type,
                    in_zero_point: before.zero_point,
                    out_scale_type: after.scale_type,
                    out_scale: after.scale,
                    out_zero_point_type: after.zero_point_type,
                    out_zero_point: after.zero_point,
                };
                let table = ttnn::RequantizeOpParams::create(self.state.fbb()?, &args);
                Ok((ttnn::EltwiseQuantizationOpParams::RequantizeOpParams, table.as_union_value()))
            }
        }
    }

    fn quantization(
        &mut self,
        tensor: &Handle,
        direction: Direction<'_>,
        axis: Option<i64>,
        dtype: DataType,
    ) -> Result<Handle> {
        use ttnn::EltwiseQuantizationOpType as Type;
        let (name, type_, before, after) = match direction {
            Direction::Quantize(after) => ("ttnn.quantize", Type::Quantize, None, Some(after)),
            Direction::Dequantize(before) => {
                ("ttnn.dequantize", Type::Dequantize, Some(before), None)
            }
            Direction::Requantize(before, after) => {
                ("ttnn.requantize", Type::Requantize, Some(before), Some(after))
            }
        };
        self.expect_on_device(tensor)?;
        tensors::well_formed(&tensor.desc.with_dtype(dtype))?;
        let axis = axis.map(|axis| shapes::axis("axis", axis, &tensor.desc.shape)).transpose()?;
        let length = axis.map(|axis| tensor.desc.shape[axis]);
        for (side, dtype, params) in
            [("input", tensor.desc.dtype, before), ("result", dtype, after)]
        {
            quantization::side_type(side, dtype, params.is_some())?;
            if let Some(params) = params {
                params.check(dtype, length)?;
            }
        }

        let input = self.converted(tensor, tensor.desc.dtype, Layout::TILE)?;
        let working = if dtype.is_block_float() { DataType::Float32 } else { dtype };
        self.state.record_violation(quantization::supported(
            name,
            &input.desc,
            working,
            axis.is_some(),
        ));
        let mut operands = vec![input.clone()];
        let (params_type, params) = self.write_direction(direction, length, &mut operands)?;
        let result = self.own_result(&input.desc.with_dtype(working))?;
        let result = operation!(self, name, Vec::from_iter(&operands) => result,
        EltwiseQuantizationOp(EltwiseQuantizationOpArgs {
            type_,
            in_: input.reference(),
            axis: axis.map(|axis| axis as i32),
            output_dtype: Some(working.try_into()?),
            memory_config: result.config,
            params_type,
            params: Some(params),
        }))?;
        self.converted(&result, dtype, tensor.desc.layout)
    }
}
