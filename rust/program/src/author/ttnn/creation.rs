//! Operations that make a tensor.

use flatbuffers::{UnionWIPOffset, WIPOffset};
use ttflat_generated::ttnn;
use ttflat_kernels::Array;
use ttflat_support::{Result, error};
use ttflat_tensor::model::{DataType, Layout, Memory, TensorDesc};

use super::program::{TtnnProgram, operation};
use crate::arrays::{payload_bytes, stored_element};
use crate::author::handle::Handle;
use crate::author::state::Fbb;
use crate::rules::tensors;

/// A number as the tables hold it.
#[derive(Clone, Copy)]
pub(super) enum Number {
    Float(f32),
    Integer(i32),
}

impl Number {
    /// `value` for a tensor of `dtype`. A uint32 is stored as its bits, as the compiler does it.
    pub fn new(value: f64, dtype: DataType) -> Result<Self> {
        if dtype.is_float() && (value as f32).is_finite() == value.is_finite() {
            return Ok(Self::Float(value as f32));
        }
        let integer = value as i64;
        let range = dtype.element().and_then(|element| element.range());
        let has_32_bits = dtype == DataType::UInt32 || i32::try_from(integer).is_ok();
        if integer as f64 == value && has_32_bits && range.is_none_or(|r| r.contains(&integer)) {
            return Ok(Self::Integer(integer as i32));
        }
        Err(error!(Value, "{value} cannot be a value for a tensor of {dtype}"))
    }

    pub fn write(self, fbb: &mut Fbb) -> (ttnn::NumberType, Option<WIPOffset<UnionWIPOffset>>) {
        match self {
            Self::Float(value) => {
                let args = ttnn::FloatingPointTypeArgs { value };
                let table = ttnn::FloatingPointType::create(fbb, &args);
                (ttnn::NumberType::FP, Some(table.as_union_value()))
            }
            Self::Integer(value) => {
                let table = ttnn::IntegralType::create(fbb, &ttnn::IntegralTypeArgs { value });
                (ttnn::NumberType::I32, Some(table.as_union_value()))
            }
        }
    }
}

impl TtnnProgram {
    /// A tensor with the values of `array`, in `dtype` or else in the nearest type that devices have.
    pub fn constant(
        &mut self,
        array: &Array,
        dtype: Option<DataType>,
        layout: Layout,
        memory: Memory,
    ) -> Result<Handle> {
        let element = stored_element(array.element(), dtype);
        let mut desc = TensorDesc::of_array(array.shape(), dtype.unwrap_or(element.into()));
        desc.layout = layout;
        desc.memory = memory;
        tensors::well_formed(&desc)?;
        let bytes = payload_bytes(array, element, "ConstantOp.input")?;
        self.call(|this| {
            let result = this.result(&desc)?;
            let input = this.state.payload(&bytes, "tt.target.ttnn.ConstantOp", "input")?;
            let device = this.device_for(&desc)?;
            operation!(this, "ttnn.constant", [] => result, ConstantOp(ConstantOpArgs {
                device,
                input: Some(input),
                input_dtype: DataType::from(element).try_into()?,
                dtype: Some(desc.dtype.try_into()?),
                layout: Some(layout.into()),
                memcfg: result.config,
            }))
        })
    }

    /// A tensor with no values yet.
    pub fn empty(&mut self, desc: &TensorDesc) -> Result<Handle> {
        self.call(|this| {
            let result = this.result(desc)?;
            let device = this.device_for(desc)?;
            let shape = this.state.fbb()?.create_vector(&desc.shape);
            operation!(this, "ttnn.empty", [] => result, EmptyOp(EmptyOpArgs {
                device,
                shape: Some(shape),
                dtype: desc.dtype.try_into()?,
                layout: desc.layout.into(),
                memcfg: result.config,
            }))
        })
    }

    /// A tensor with one value everywhere.
    pub fn full(&mut self, value: f64, desc: &TensorDesc) -> Result<Handle> {
        let number = Number::new(value, desc.dtype)?;
        self.call(|this| {
            let result = this.result(desc)?;
            let device = this.device_for(desc)?;
            let fbb = this.state.fbb()?;
            let (fill_value_type, fill_value) = number.write(fbb);
            let shape = fbb.create_vector(&desc.shape);
            operation!(this, "ttnn.full", [] => result, FullOp(FullOpArgs {
                device,
                shape: Some(shape),
                fill_value_type,
                fill_value,
                dtype: Some(desc.dtype.try_into()?),
                layout: Some(desc.layout.into()),
                memcfg: result.config,
            }))
        })
    }
}
