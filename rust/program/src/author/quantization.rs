//! TTNN's quantization operations, per tensor and per axis.

use flatbuffers::{UnionWIPOffset, WIPOffset};
use ttflat_generated::common::DataType;
use ttflat_generated::ttnn::{
    self, EltwiseQuantizationOpParams as Params, EltwiseQuantizationOpType as Type,
};
use ttflat_kernels::{Array, Element};
use ttflat_support::{Result, error};
use ttflat_tensor::MemoryConfig;

use super::operations::axis_of;
use super::ttnn::operation;
use super::{Form, Handle, Memory, TtnnProgram};

/// Scales and zero points. Each is one value or, with an axis, one for each index along it.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Steps {
    pub scales: Vec<f32>,
    pub zero_points: Vec<i64>,
}

type Member = Option<WIPOffset<UnionWIPOffset>>;

impl Steps {
    /// `integers` is the quantized tensor, and `length` that of the axis.
    fn check(&self, integers: &Form, length: Option<usize>) -> Result<()> {
        let range = integers
            .element()
            .filter(|element| matches!(element, Element::I8 | Element::U8 | Element::I32));
        let Some(range) = range.and_then(Element::range) else {
            return Err(error!(
                Value,
                "expected int8, uint8 or int32 as the quantized type, found {}",
                integers.dtype_name()
            ));
        };
        for (name, count) in [("scale", self.scales.len()), ("zero_point", self.zero_points.len())]
        {
            match length {
                _ if count == 1 || Some(count) == length => {}
                Some(length) => {
                    return Err(error!(
                        Value,
                        "expected {name} to have {length} values for the axis, found {count}"
                    ));
                }
                None => {
                    return Err(error!(Value, "{name} has {count} values, so it needs an axis"));
                }
            }
        }
        if let Some(scale) = self.scales.iter().find(|scale| **scale == 0.0 || !scale.is_finite()) {
            return Err(error!(Value, "expected a finite scale other than 0, found {scale}"));
        }
        match self.zero_points.iter().find(|point| !range.contains(point)) {
            Some(point) => {
                Err(error!(Value, "the zero point {point} is outside {}", integers.dtype_name()))
            }
            None => Ok(()),
        }
    }
}

impl TtnnProgram {
    fn per_axis(
        &mut self,
        words: impl Iterator<Item = [u8; 4]> + Clone,
        element: Element,
        length: usize,
    ) -> Result<super::ttnn::Reference> {
        let bytes: Vec<_> = words.cycle().take(length).flatten().collect();
        let array = Array::contiguous(&bytes, element, &[length])?;
        let tensor = self.constant(&array, None, true, Memory::Device(MemoryConfig::default()))?;
        self.on_device(&tensor)
    }

    /// The scale and zero point as union members. Per axis, they become constants.
    fn write_steps(
        &mut self,
        steps: &Steps,
        length: Option<usize>,
    ) -> Result<(ttnn::QuantizationScale, Member, ttnn::QuantizationZeroPoint, Member)> {
        let Some(length) = length else {
            let fbb = self.script.fbb()?;
            let scale = ttnn::PerTensorScale::create(
                fbb,
                &ttnn::PerTensorScaleArgs { scale: steps.scales[0] },
            );
            let point = ttnn::PerTensorZeroPoint::create(
                fbb,
                &ttnn::PerTensorZeroPointArgs { zero_point: steps.zero_points[0] as i32 },
            );
            let types = (
                ttnn::QuantizationScale::PerTensorScale,
                ttnn::QuantizationZeroPoint::PerTensorZeroPoint,
            );
            return Ok((
                types.0,
                Some(scale.as_union_value()),
                types.1,
                Some(point.as_union_value()),
            ));
        };
        let scale = self.per_axis(
            steps.scales.iter().map(|scale| scale.to_le_bytes()),
            Element::F32,
            length,
        )?;
        let zero_point = self.per_axis(
            steps.zero_points.iter().map(|&point| (point as i32).to_le_bytes()),
            Element::I32,
            length,
        )?;
        let fbb = self.script.fbb()?;
        let scale = ttnn::PerAxisScale::create(fbb, &ttnn::PerAxisScaleArgs { scale });
        let point = ttnn::PerAxisZeroPoint::create(fbb, &ttnn::PerAxisZeroPointArgs { zero_point });
        let types =
            (ttnn::QuantizationScale::PerAxisScale, ttnn::QuantizationZeroPoint::PerAxisZeroPoint);
        Ok((types.0, Some(scale.as_union_value()), types.1, Some(point.as_union_value())))
    }

    /// Quantizes if there is only `after`, dequantizes if there is only `before`, and with both
    /// requantizes. `before` describes the integers of `tensor`, and `after` those of the result.
    pub fn quantization(
        &mut self,
        tensor: &Handle,
        [before, after]: [Option<&Steps>; 2],
        axis: Option<i64>,
        dtype: DataType,
    ) -> Result<Handle> {
        let (in_, source) = (self.on_device(tensor)?, tensor.form());
        let (form, axis) = (
            Form { dtype, ..source.clone() },
            axis.map(|axis| axis_of("axis", axis, source)).transpose()?,
        );
        let length = axis.map(|axis| source.shape[axis] as usize);
        for (steps, form, side) in [(before, source, "input"), (after, &form, "result")] {
            match steps {
                Some(steps) => steps.check(form, length)?,
                None if form.is_float() => form.checked_shape().map(drop)?,
                None => {
                    return Err(error!(
                        Value,
                        "expected floats as the {side}, found {}",
                        form.dtype_name()
                    ));
                }
            }
        }
        let first =
            before.or(after).ok_or_else(|| error!(Value, "expected a scale and a zero point"))?;
        let (scale_type, scale, zero_point_type, zero_point) = self.write_steps(first, length)?;
        let (type_, name, params_type, params) = if let Some(after) = before.and(after) {
            let (out_scale_type, out_scale, out_zero_point_type, out_zero_point) =
                self.write_steps(after, length)?;
            let params = ttnn::RequantizeOpParamsArgs {
                in_scale_type: scale_type,
                in_scale: scale,
                in_zero_point_type: zero_point_type,
                in_zero_point: zero_point,
                out_scale_type,
                out_scale,
                out_zero_point_type,
                out_zero_point,
            };
            let params = ttnn::RequantizeOpParams::create(self.script.fbb()?, &params);
            (
                Type::Requantize,
                "ttnn.requantize",
                Params::RequantizeOpParams,
                params.as_union_value(),
            )
        } else {
            let params = ttnn::QuantizeDequantizeOpParamsArgs {
                scale_type,
                scale,
                zero_point_type,
                zero_point,
            };
            let params = ttnn::QuantizeDequantizeOpParams::create(self.script.fbb()?, &params);
            let (type_, name) = if after.is_some() {
                (Type::Quantize, "ttnn.quantize")
            } else {
                (Type::Dequantize, "ttnn.dequantize")
            };
            (type_, name, Params::QuantizeDequantizeOpParams, params.as_union_value())
        };
        let (result, out, memory_config) = self.result(form)?;
        operation!(
            self,
            name,
            EltwiseQuantizationOp,
            EltwiseQuantizationOpArgs {
                type_,
                in_,
                axis: axis.map(|axis| axis as i32),
                output_dtype: Some(dtype),
                memory_config,
                out,
                params_type,
                params: Some(params),
            }
        );
        Ok(result)
    }
}
