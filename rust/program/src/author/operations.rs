//! TTNN operations that make, move, reshape or multiply tensors.

use ttflat_generated::common::DataType;
use ttflat_generated::ttnn;
use ttflat_kernels::Array;
use ttflat_support::{Result, error};
use ttflat_tensor::MemoryConfig;

use super::elementwise::{broadcast, number};
use super::form::{constant_bytes, shape_of};
use super::ttnn::operation;
use super::{Form, Handle, Memory, TtnnProgram};
use crate::check::shapes::position;

pub(super) fn axis_of(name: &str, axis: i64, form: &Form) -> Result<usize> {
    position(name, axis, &form.shape).map_err(|problem| error!(Value, "{problem}"))
}

impl TtnnProgram {
    /// A tensor with the values of `array`, in `dtype` or else in the nearest type that devices have.
    pub fn constant(
        &mut self,
        array: &Array,
        dtype: Option<DataType>,
        tiled: bool,
        memory: Memory,
    ) -> Result<Handle> {
        let (input_dtype, bytes) = constant_bytes(array, dtype)?;
        let form =
            Form { shape: shape_of(array), dtype: dtype.unwrap_or(input_dtype), tiled, memory };
        let (result, out, memcfg) = self.result(form.clone())?;
        let input =
            Some(self.script.writer.payload(&bytes, "tt.target.ttnn.ConstantOp", "input")?);
        let (device, dtype, layout) =
            (self.device_for(&form)?, Some(form.dtype), Some(form.layout()));
        operation!(
            self,
            "ttnn.constant",
            ConstantOp,
            ConstantOpArgs { device, input, input_dtype, dtype, layout, memcfg, out }
        );
        Ok(result)
    }

    /// A tensor that the runtime reads from a `.tensorbin` file.
    pub fn load_tensor(&mut self, path: &str, form: Form) -> Result<Handle> {
        let (result, out, _) = self.result(form)?;
        let file_path = Some(self.script.writer.generated(path.len())?.create_string(path));
        let device = self.device_for(result.form())?;
        operation!(
            self,
            "ttnn.load_tensor",
            LoadTensorOp,
            LoadTensorOpArgs { file_path, device, out }
        );
        Ok(result)
    }

    /// A tensor with no values yet.
    pub fn empty(&mut self, form: Form) -> Result<Handle> {
        let (result, out, memcfg) = self.result(form.clone())?;
        let (device, shape) =
            (self.device_for(&form)?, Some(self.script.fbb()?.create_vector(&form.shape)));
        operation!(
            self,
            "ttnn.empty",
            EmptyOp,
            EmptyOpArgs { device, shape, dtype: form.dtype, layout: form.layout(), memcfg, out }
        );
        Ok(result)
    }

    /// A tensor with one value everywhere.
    pub fn full(&mut self, value: f64, form: Form) -> Result<Handle> {
        let (fill_value_type, fill_value) = number(self.script.fbb()?, value, &form)?;
        let (result, out, memcfg) = self.result(form.clone())?;
        let (device, shape) =
            (self.device_for(&form)?, Some(self.script.fbb()?.create_vector(&form.shape)));
        let (dtype, layout) = (Some(form.dtype), Some(form.layout()));
        operation!(
            self,
            "ttnn.full",
            FullOp,
            FullOpArgs { device, shape, fill_value_type, fill_value, dtype, layout, memcfg, out }
        );
        Ok(result)
    }

    /// The same values in tiles, or row-major.
    pub fn to_layout(&mut self, tensor: &Handle, tiled: bool) -> Result<Handle> {
        let in_ = self.script.live(tensor)?;
        let (result, out, memcfg) = self.result(Form { tiled, ..tensor.form().clone() })?;
        operation!(
            self,
            "ttnn.to_layout",
            ToLayoutOp,
            ToLayoutOpArgs { in_, layout: result.form().layout(), dtype: None, memcfg, out }
        );
        Ok(result)
    }

    /// The same values in another type.
    pub fn typecast(&mut self, tensor: &Handle, dtype: DataType) -> Result<Handle> {
        let in_ = self.script.live(tensor)?;
        let (result, out, memcfg) = self.result(Form { dtype, ..tensor.form().clone() })?;
        operation!(self, "ttnn.typecast", TypecastOp, TypecastOpArgs { in_, dtype, memcfg, out });
        Ok(result)
    }

    /// Moves a tensor to the device or, if it is there, to another memory.
    pub fn to_device(&mut self, tensor: &Handle, config: MemoryConfig) -> Result<Handle> {
        let in_ = self.script.live(tensor)?;
        let (result, out, memcfg) =
            self.result(Form { memory: Memory::Device(config), ..tensor.form().clone() })?;
        if tensor.form().config().is_some() {
            operation!(
                self,
                "ttnn.to_memory_config",
                ToMemoryConfigOp,
                ToMemoryConfigOpArgs { in0: in_, memcfg, out }
            );
        } else {
            let device = self.device_for(result.form())?;
            operation!(
                self,
                "ttnn.to_device",
                ToDeviceOp,
                ToDeviceOpArgs { in_, device, memcfg, out }
            );
        }
        Ok(result)
    }

    /// Moves a tensor to the host.
    pub fn to_host(&mut self, tensor: &Handle) -> Result<Handle> {
        let in_ = self.on_device(tensor)?;
        let (result, out, _) =
            self.result(Form { memory: Memory::Host, ..tensor.form().clone() })?;
        operation!(self, "ttnn.from_device", FromDeviceOp, FromDeviceOpArgs { in_, out });
        Ok(result)
    }

    /// Frees a tensor. It cannot be used afterwards.
    pub fn deallocate(&mut self, tensor: &Handle, force: bool) -> Result<()> {
        let in_ = self.script.live(tensor)?;
        operation!(self, "ttnn.deallocate", DeallocateOp, DeallocateOpArgs { in_, force });
        Ok(())
    }

    /// Repeats each element along `dim`.
    pub fn repeat_interleave(&mut self, tensor: &Handle, repeats: i64, dim: i64) -> Result<Handle> {
        let (input, axis) = (self.on_device(tensor)?, axis_of("dim", dim, tensor.form())?);
        let Some(repeats) = u32::try_from(repeats).ok().filter(|&repeats| repeats > 0) else {
            return Err(error!(Value, "expected repeats from 1 to 2^32 - 1, found {repeats}"));
        };
        let mut shape = tensor.form().shape.clone();
        shape[axis] *= i64::from(repeats);
        let (result, out, memory_config) = self.result(tensor.form().reshaped(shape))?;
        operation!(
            self,
            "ttnn.repeat_interleave",
            RepeatInterleaveOp,
            RepeatInterleaveOpArgs { input, out, repeats, dim: dim as i32, memory_config }
        );
        Ok(result)
    }

    /// The matrix product, with NumPy's rules for vectors and batches.
    pub fn matmul(
        &mut self,
        left: &Handle,
        right: &Handle,
        transpose: [bool; 2],
    ) -> Result<Handle> {
        let (a, b) = (self.on_device(left)?, self.on_device(right)?);
        let mut shapes = [left, right].map(|tensor| tensor.form().shape.clone());
        for (side, (tensor, shape)) in [left, right].iter().zip(&mut shapes).enumerate() {
            let (form, rank) = (tensor.form(), shape.len());
            if !form.is_float() || !form.tiled || rank == 0 {
                return Err(error!(
                    Value,
                    "matmul needs tiled floats of rank 1 or more, found {form}"
                ));
            }
            match rank {
                1 => shape.insert(side, 1),
                _ if transpose[side] => shape.swap(rank - 2, rank - 1),
                _ => {}
            }
        }
        let [(batch_a, matrix_a), (batch_b, matrix_b)] =
            shapes.each_ref().map(|shape| shape.split_at(shape.len() - 2));
        if matrix_a[1] != matrix_b[0] {
            let [a, b] = &shapes;
            return Err(error!(
                Value,
                "the shapes {a:?} and {b:?} cannot be multiplied: {} is not {}",
                matrix_a[1],
                matrix_b[0]
            ));
        }
        let mut shape = broadcast(batch_a, batch_b)?;
        shape.extend((left.form().shape.len() > 1).then_some(matrix_a[0]));
        shape.extend((right.form().shape.len() > 1).then_some(matrix_b[1]));
        let (result, out, _) = self.result(left.form().reshaped(shape))?;
        let [transpose_a, transpose_b] = transpose;
        operation!(
            self,
            "ttnn.matmul",
            MatmulOp,
            MatmulOpArgs { a, b, out, transpose_a, transpose_b, ..Default::default() }
        );
        Ok(result)
    }
}
