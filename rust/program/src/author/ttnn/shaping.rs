//! Operations that rearrange, join or cut tensors.

use ttflat_generated::ttnn;
use ttflat_support::Result;
use ttflat_tensor::model::{DataType, Shape};

use super::program::{TtnnProgram, needs_of, operation, reshaped, widened};
use crate::author::handle::Handle;
use crate::rules::{runtime, shapes};

impl TtnnProgram {
    /// `tensor` itself if it has this shape, and else its reshape.
    pub(super) fn with_shape(&mut self, tensor: &Handle, shape: &[i64]) -> Result<Handle> {
        if *tensor.desc.shape == *shape { Ok(tensor.clone()) } else { self.reshape(tensor, shape) }
    }

    /// The same elements in another shape, one length of which may be -1.
    pub fn reshape(&mut self, tensor: &Handle, shape: &[i64]) -> Result<Handle> {
        self.state.expect_live(tensor)?;
        let shape = shapes::reshape(&tensor.desc.shape, shape)?;
        let dtype = needs_of("reshape")?.working_type(tensor.desc.dtype);
        self.call(|this| {
            let input = this.prepared(tensor, dtype, tensor.desc.layout)?;
            let result = this.result(&input.desc.with_shape(&shape))?;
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
            let result = this.result(&input.desc.with_shape(&shape))?;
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
        // The device transposes no vector in tiles, but it does permute one.
        if shape.len() == 1 {
            return self.permute(tensor, &[0]);
        }
        self.call(|this| {
            let input = this.interleaved(tensor)?;
            let result = this.result(&input.desc.with_shape(&shape))?;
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
            let result = this.result(&inputs[0].desc.with_shape(&shape))?;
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

    /// The elements from `begins` up to `ends` on each axis. A negative index counts from the end.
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
            let result = this.result(&input.desc.with_shape(&slice.shape))?;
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
            let result = this.result(&reshaped(&input.desc, &shape))?;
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
