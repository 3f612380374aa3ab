//! Operations that make a tensor: from an array, from one value, or from a `.tensorbin` file.

use std::path::Path;

use flatbuffers::{UnionWIPOffset, WIPOffset};
use ttflat_generated::ttnn;
use ttflat_kernels::Array;
use ttflat_support::{Result, error};
use ttflat_tensor::Tensor;
use ttflat_tensor::model::{DataType, Layout, Memory, TensorDesc};

use super::program::{TtnnProgram, operation};
use crate::author::state::{Fbb, Handle};
use crate::payloads::{payload_bytes, stored_element};
use crate::rules::{shapes, tensors};

/// A scalar as a member of the schema's union `NumberType`.
#[derive(Clone, Copy)]
pub(super) enum Number {
    Float(f32),
    Integer(i32),
}

impl Number {
    /// Converts `value` for a tensor of `dtype`, or fails if that type cannot hold it. A uint32 is
    /// stored as the int32 with the same bits, as the compiler stores it.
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
    /// Adds a tensor with the values of `array`. Without `dtype`, the tensor gets the array's type,
    /// or the nearest supported type if devices lack that type.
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
            let result = this.own_result(&desc)?;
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

    /// Adds a tensor with no values yet.
    pub fn empty(&mut self, desc: &TensorDesc) -> Result<Handle> {
        self.call(|this| {
            let result = this.own_result(desc)?;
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

    /// Adds a tensor whose elements are all `value`.
    pub fn full(&mut self, value: f64, desc: &TensorDesc) -> Result<Handle> {
        let number = Number::new(value, desc.dtype)?;
        self.call(|this| {
            let result = this.own_result(desc)?;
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

/// Reads the descriptor of the tensor in the `.tensorbin` file at `path`, as it will be once the
/// runtime has loaded it onto a device. Fails if the file is for several devices.
fn stored_tensor(path: &Path) -> Result<TensorDesc> {
    let tensor = Tensor::load(path)?;
    if tensor.shards().len() > 1 {
        let mesh = tensor.mesh();
        let advice = "gather it with `ttflat convert --mesh 1x1`";
        let error = error!(Value, "it is for a mesh of {mesh:?}, not for one device; {advice}");
        return Err(error.in_file(path));
    }
    // A file written by one host of a multi-host job can also have a single shard, but holds only
    // part of a tensor. `shape` fails for such a file, which is why it is called here.
    tensor.shape()?;
    Ok(tensor.spec().desc())
}

/// The descriptor that the `LoadTensorOp` must declare: that of the file at `path`, or `wanted` if
/// the file does not exist yet.
fn expected_in(path: &Path, wanted: &TensorDesc) -> Result<TensorDesc> {
    if path.symlink_metadata().is_err() {
        return Ok(wanted.clone());
    }
    let mut stored = stored_tensor(path)?;
    if shapes::volume(&stored.shape) != shapes::volume(&wanted.shape) {
        let (found, wanted) = (&stored.shape, &wanted.shape);
        let error = error!(Value, "it holds the shape {found:?}, which cannot become {wanted:?}");
        return Err(error.in_file(path));
    }
    if wanted.memory == Memory::Host {
        stored.memory = Memory::Host;
    }
    Ok(stored)
}

/// The wanted shape, type and layout of the result of [`TtnnProgram::load_tensor`].
/// [`Self::resolve`] fills in the unset options from the `.tensorbin` file.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LoadOptions {
    /// The wanted shape. `None` keeps the shape stored in the file.
    pub shape: Option<Vec<i64>>,
    /// The wanted data type. `None` keeps the type stored in the file.
    pub dtype: Option<DataType>,
    /// The wanted layout. `None` keeps the layout stored in the file, unless both `shape` and
    /// `dtype` are set. In that case it means tiles.
    pub layout: Option<Layout>,
}

impl LoadOptions {
    /// Builds the descriptor of the wanted tensor in `memory`. Options that are `None` are read
    /// from the file at `path`. If both `shape` and `dtype` are set, the file is not read and the
    /// layout defaults to tiles.
    pub fn resolve(&self, path: impl AsRef<Path>, memory: Memory) -> Result<TensorDesc> {
        let default = match (&self.shape, self.dtype) {
            (Some(_), Some(_)) => TensorDesc::default().with_layout(Layout::TILE),
            _ => stored_tensor(path.as_ref())?,
        };
        Ok(TensorDesc::new(
            self.shape.as_deref().unwrap_or(&default.shape),
            self.dtype.unwrap_or(default.dtype),
            self.layout.unwrap_or(default.layout),
            memory,
        ))
    }
}

impl TtnnProgram {
    /// Adds a tensor that the runtime reads from a `.tensorbin` file.
    ///
    /// The runtime loads the tensor exactly as it is stored, so further operations are added to
    /// convert it to `wanted`. A file that does not exist yet is assumed to hold `wanted`.
    pub fn load_tensor(&mut self, path: &str, wanted: &TensorDesc) -> Result<Handle> {
        let stored = expected_in(Path::new(path), wanted)?;
        self.call(|this| {
            let result = this.own_result(&stored)?;
            let file_path = Some(this.state.writer.generated(path.len())?.create_string(path));
            let device = this.device_for(&stored)?;
            let mut tensor = operation!(this, "ttnn.load_tensor", [] => result,
                LoadTensorOp(LoadTensorOpArgs { file_path, device }))?;
            if stored.with_memory(wanted.memory.clone()) != *wanted {
                tensor = this.prepared(&tensor, wanted.dtype, wanted.layout)?;
                tensor = this.with_shape(&tensor, &wanted.shape)?;
            }
            match &wanted.memory {
                Memory::Device(config) if tensor.desc.memory != wanted.memory => {
                    this.to_device(&tensor, config.clone())
                }
                _ => Ok(tensor),
            }
        })
    }
}
