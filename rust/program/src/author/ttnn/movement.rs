//! Operations that move data without computing: they convert, rearrange, join, cut or free tensors.

use ttflat_generated::ttnn;
use ttflat_support::{Result, error};
use ttflat_tensor::model::{DataType, Layout, Memory, MemoryConfig, Shape};

use super::options::layout_for;
use super::program::{TtnnProgram, constraints_of, is_sharded, operation, reshaped, widened};
use crate::author::state::Handle;
use crate::model::{Attribute, Role};
use crate::rules::{runtime, shapes};

impl TtnnProgram {
    /// Converts a tensor to the tile or the row-major layout.
    pub fn to_layout(&mut self, tensor: &Handle, layout: Layout) -> Result<Handle> {
        self.state.expect_live(tensor)?;
        self.call(|this| {
            let wanted = this.own_options().and_then(|options| options.dtype);
            if let Some(dtype) = wanted.filter(|&dtype| layout_for(dtype, layout) != layout) {
                return Err(error!(Value, "{dtype} needs the tile layout"));
            }
            let mut desc = tensor.desc.with_layout(layout);
            // ttnn changes the type only while it makes tiles on the device. If the layout stays,
            // it ignores the memory config too.
            let makes_tiles = layout.is_tiled() && !tensor.desc.layout.is_tiled();
            let dtype =
                this.wanted_float(desc.dtype).filter(|_| makes_tiles && desc.memory.is_device());
            desc.dtype = dtype.unwrap_or(desc.dtype);
            let result = match layout == tensor.desc.layout {
                true => this
                    .call(|this| this.result_or_view("ttnn.to_layout", tensor, &desc, &|_| None))?,
                false => this.own_result(&desc)?,
            };
            this.is_main_next |= this.own_options().is_some();
            operation!(this, "ttnn.to_layout", [tensor] => result, ToLayoutOp(ToLayoutOpArgs {
                in_: tensor.reference(),
                layout: layout.into(),
                dtype: dtype.map(DataType::try_into).transpose()?,
                memcfg: result.config,
            }))
        })
    }

    /// Converts a tensor to another type.
    pub fn typecast(&mut self, tensor: &Handle, dtype: DataType) -> Result<Handle> {
        self.state.expect_live(tensor)?;
        self.call(|this| {
            let result = this.own_result(&tensor.desc.with_dtype(dtype))?;
            operation!(this, "ttnn.typecast", [tensor] => result, TypecastOp(TypecastOpArgs {
                in_: tensor.reference(),
                dtype: dtype.try_into()?,
                memcfg: result.config,
            }))
        })
    }

    /// Moves a host tensor to the device, or a device tensor to another memory.
    pub fn to_device(&mut self, tensor: &Handle, config: MemoryConfig) -> Result<Handle> {
        self.state.expect_live(tensor)?;
        let desc = tensor.desc.with_memory(Memory::Device(config));
        self.call(|this| {
            if tensor.desc.memory.is_device() {
                let result =
                    this.result_or_view("ttnn.to_memory_config", tensor, &desc, &|_| None)?;
                let memcfg = result.config;
                return operation!(this, "ttnn.to_memory_config", [tensor] => result,
                    ToMemoryConfigOp(ToMemoryConfigOpArgs { in0: tensor.reference(), memcfg }));
            }
            let result = this.own_result(&desc)?;
            let memcfg = result.config;
            let device = this.device_for(&desc)?;
            operation!(this, "ttnn.to_device", [tensor] => result,
                ToDeviceOp(ToDeviceOpArgs { in_: tensor.reference(), device, memcfg }))
        })
    }

    /// Moves a tensor to the host.
    pub fn to_host(&mut self, tensor: &Handle) -> Result<Handle> {
        self.expect_on_device(tensor)?;
        self.call(|this| {
            let result = this.own_result(&tensor.desc.with_memory(Memory::Host))?;
            operation!(this, "ttnn.from_device", [tensor] => result,
                FromDeviceOp(FromDeviceOpArgs { in_: tensor.reference() }))
        })
    }

    /// Frees a tensor. It cannot be used afterwards.
    pub fn deallocate(&mut self, tensor: &Handle, force: bool) -> Result<()> {
        self.state.expect_live(tensor)?;
        let args = ttnn::DeallocateOpArgs { in_: tensor.reference(), force };
        let body = ttnn::DeallocateOp::create(self.state.fbb()?, &args);
        let uses = [(tensor.id, Role::Frees)];
        self.push(ttnn::OpType::DeallocateOp, body, Some("ttnn.deallocate"), &uses)?;
        self.record_release(tensor.id, Role::Frees, force);
        Ok(())
    }

    /// Converts `tensor` to `dtype` and `layout`, adding only the operations that are needed.
    pub(super) fn converted(
        &mut self,
        tensor: &Handle,
        dtype: DataType,
        layout: Layout,
    ) -> Result<Handle> {
        let mut tensor = tensor.clone();
        // Block floats exist only in tiles. So a tensor is tiled before the cast, and untiled after
        // it.
        if layout.is_tiled() && tensor.desc.layout != layout {
            tensor = self.to_layout(&tensor, layout)?;
        }
        if tensor.desc.dtype != dtype {
            tensor = self.typecast(&tensor, dtype)?;
        }
        if tensor.desc.layout != layout {
            tensor = self.to_layout(&tensor, layout)?;
        }
        Ok(tensor)
    }

    /// Moves `tensor` to interleaved DRAM if it is sharded, because most operations accept a
    /// sharded operand only if they have a program config tuned for that sharding.
    pub(super) fn interleaved(&mut self, tensor: &Handle) -> Result<Handle> {
        if is_sharded(&tensor.desc) {
            return self.to_device(tensor, MemoryConfig::default());
        }
        Ok(tensor.clone())
    }

    /// Makes `tensor` interleaved if it is sharded, and then converts it to `dtype` and `layout`.
    pub(super) fn prepared(
        &mut self,
        tensor: &Handle,
        dtype: DataType,
        layout: Layout,
    ) -> Result<Handle> {
        let tensor = self.interleaved(tensor)?;
        self.converted(&tensor, dtype, layout)
    }

    /// Converts `result` back to the type and layout of `like`, which is the caller's original
    /// operand.
    pub(super) fn restored(&mut self, result: Handle, like: &Handle) -> Result<Handle> {
        if result.desc.dtype == like.desc.dtype && result.desc.layout == like.desc.layout {
            return Ok(result);
        }
        self.converted(&result, like.desc.dtype, like.desc.layout)
    }

    /// Reshapes `tensor` to `shape`. No operation is added if it already has that shape.
    pub(super) fn with_shape(&mut self, tensor: &Handle, shape: &[i64]) -> Result<Handle> {
        if *tensor.desc.shape == *shape { Ok(tensor.clone()) } else { self.reshape(tensor, shape) }
    }

    /// Gives the same elements another shape. One length may be -1, and is then inferred.
    pub fn reshape(&mut self, tensor: &Handle, shape: &[i64]) -> Result<Handle> {
        self.state.expect_live(tensor)?;
        let shape = shapes::reshape(&tensor.desc.shape, shape)?;
        let dtype = constraints_of("ttnn.reshape")?.working_type(tensor.desc.dtype);
        self.call(|this| {
            let input = this.prepared(tensor, dtype, tensor.desc.layout)?;
            let desc = input.desc.with_shape(&shape);
            let result = this.result_or_view("ttnn.reshape", &input, &desc, &|_| None)?;
            let lengths = shape.iter().map(|&length| length as i32);
            let lengths = this.state.fbb()?.create_vector_from_iter(lengths);
            let result = operation!(this, "ttnn.reshape", [&input] => result, ReshapeOp(ReshapeOpArgs {
                in_: input.reference(),
                shape: Some(lengths),
                memory_config: result.config,
            }))?;
            this.restored(result, tensor)
        })
    }

    /// Reorders the axes: axis `i` of the result is axis `dims[i]` of `tensor`.
    pub fn permute(&mut self, tensor: &Handle, dims: &[i64]) -> Result<Handle> {
        self.expect_on_device(tensor)?;
        let shape = shapes::permute(&tensor.desc.shape, dims)?;
        let dims = shapes::axes("dim", dims, &tensor.desc.shape)?;
        self.call(|this| {
            let input = this.interleaved(tensor)?;
            let order = |_: &str| {
                Some(Attribute::List(dims.iter().map(|&dim| Attribute::Int(dim.into())).collect()))
            };
            let result = this.result_or_view(
                "ttnn.permute",
                &input,
                &input.desc.with_shape(&shape),
                &order,
            )?;
            let permutation = Some(this.state.fbb()?.create_vector(&dims));
            operation!(this, "ttnn.permute", [&input] => result, PermuteOp(PermuteOpArgs {
                in_: input.reference(),
                permutation,
                memory_config: result.config,
                pad_value: 0.0,
            }))
        })
    }

    /// Swaps two axes.
    pub fn transpose(&mut self, tensor: &Handle, dim0: i64, dim1: i64) -> Result<Handle> {
        self.expect_on_device(tensor)?;
        let shape = shapes::transpose(&tensor.desc.shape, dim0, dim1)?;
        // The device cannot transpose a tiled tensor of rank 1, so an identity permutation is used
        // instead.
        if shape.len() == 1 {
            return self.permute(tensor, &[0]);
        }
        self.call(|this| {
            let input = this.interleaved(tensor)?;
            let axis = |name: &str| match name {
                "dim0" => Some(Attribute::Int(dim0.into())),
                "dim1" => Some(Attribute::Int(dim1.into())),
                _ => None,
            };
            let result = this.result_or_view(
                "ttnn.transpose",
                &input,
                &input.desc.with_shape(&shape),
                &axis,
            )?;
            operation!(this, "ttnn.transpose", [&input] => result, TransposeOp(TransposeOpArgs {
                in_: input.reference(),
                dim0: dim0 as i32,
                dim1: dim1 as i32,
            }))
        })
    }

    /// Joins tensors along `dim`.
    pub fn concat(&mut self, tensors: &[&Handle], dim: i64) -> Result<Handle> {
        let descs: Vec<_> = tensors.iter().map(|tensor| tensor.desc()).collect();
        let shape = shapes::concat(&descs, dim)?;
        let axis = shapes::axis("dim", dim, &shape)?;
        let first = tensors[0];
        let mut dtype = first.desc.dtype;
        for tensor in tensors {
            self.expect_on_device(tensor)?;
            dtype = widened(dtype, tensor.desc.dtype)?;
        }
        let result_type = if dtype.is_integer() { dtype } else { first.desc.dtype };
        if dtype.is_block_float() && !runtime::joins_whole_tiles(&descs, axis) {
            dtype = DataType::BFloat16;
        }
        self.call(|this| {
            let mut inputs = Vec::new();
            for tensor in tensors {
                inputs.push(this.prepared(tensor, dtype, first.desc.layout)?);
            }
            let result = this.result_or_view(
                "ttnn.concat",
                &inputs[0],
                &inputs[0].desc.with_shape(&shape),
                &|_| None,
            )?;
            let references: Vec<_> = inputs.iter().filter_map(Handle::reference).collect();
            let list =
                this.state.writer.generated(4 * references.len())?.create_vector(&references);
            let operands = Vec::from_iter(&inputs);
            let result = operation!(this, "ttnn.concat", operands => result, ConcatOp(ConcatOpArgs {
                inputs: Some(list),
                dim: axis as i32,
                memory_config: result.config,
            }))?;
            this.converted(&result, result_type, first.desc.layout)
        })
    }

    /// Takes the elements from `begins` up to `ends` on each axis. A negative index counts from the
    /// end.
    pub fn slice(
        &mut self,
        tensor: &Handle,
        begins: &[i64],
        ends: &[i64],
        steps: Option<&[i64]>,
    ) -> Result<Handle> {
        self.expect_on_device(tensor)?;
        let ones = Shape::from_elem(1, tensor.desc.shape.len());
        let steps = steps.unwrap_or(&ones);
        let slice = shapes::slice(&tensor.desc.shape, begins, ends, steps)?;
        let dtype = match tensor.desc.dtype {
            DataType::UInt8 | DataType::UInt16 if *steps != *ones => DataType::UInt32,
            dtype if dtype.is_block_float() && !runtime::cuts_whole_tiles(&slice.begins, steps) => {
                DataType::BFloat16
            }
            dtype => dtype,
        };
        self.call(|this| {
            let input = this.prepared(tensor, dtype, tensor.desc.layout)?;
            let desc = input.desc.with_shape(&slice.shape);
            let result = this.result_or_view("ttnn.slice_static", &input, &desc, &|_| None)?;
            let fbb = this.state.fbb()?;
            let params = ttnn::SliceStaticOpParamsArgs {
                begins: Some(fbb.create_vector(&slice.begins)),
                ends: Some(fbb.create_vector(&slice.ends)),
            };
            let params = ttnn::SliceStaticOpParams::create(fbb, &params);
            let step = Some(fbb.create_vector(steps));
            let result = operation!(this, "ttnn.slice_static", [&input] => result, SliceOp(SliceOpArgs {
                type_: ttnn::SliceOpType::SliceStaticOp,
                in_: input.reference(),
                step,
                params_type: ttnn::SliceOpParams::SliceStaticOpParams,
                params: Some(params.as_union_value()),
            }))?;
            this.restored(result, tensor)
        })
    }

    /// Repeats each element along `dim`.
    pub fn repeat_interleave(&mut self, tensor: &Handle, repeats: i64, dim: i64) -> Result<Handle> {
        self.expect_on_device(tensor)?;
        let shape = shapes::repeat_interleave(&tensor.desc.shape, repeats, dim)?;
        let dtype =
            if runtime::can_interleave(&tensor.desc) { tensor.desc.dtype } else { DataType::Int32 };
        self.call(|this| {
            let input = this.converted(tensor, dtype, tensor.desc.layout)?;
            let result = this.result_or_view(
                "ttnn.repeat_interleave",
                &input,
                &reshaped(&input.desc, &shape),
                &|_| None,
            )?;
            let result = operation!(this, "ttnn.repeat_interleave", [&input] => result,
            RepeatInterleaveOp(RepeatInterleaveOpArgs {
                input: input.reference(),
                repeats: repeats as u32,
                dim: dim as i32,
                memory_config: result.config,
            }))?;
            this.restored(result, tensor)
        })
    }
}
