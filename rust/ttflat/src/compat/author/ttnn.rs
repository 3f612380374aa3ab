//! The released `TtnnProgram`.

use ttflat_flat::write::Input;
use ttflat_generated::common::DataType;
use ttflat_kernels::Array;
use ttflat_program::author::{self, MatmulOptions, QuantParams};
use ttflat_support::{Result, error};
use ttflat_tensor::model::MemoryConfig;

use super::tensors::{Form, Handle, Memory, layout};

#[derive(Clone, Debug)]
pub enum Operand {
    Tensor(Handle),
    Number(f64),
}

impl<'a> From<&'a Operand> for author::Operand<'a> {
    fn from(operand: &'a Operand) -> Self {
        match operand {
            Operand::Tensor(tensor) => Self::Tensor(&tensor.inner),
            Operand::Number(number) => Self::Number(*number),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Steps {
    pub scales: Vec<f32>,
    pub zero_points: Vec<i64>,
}

#[derive(Debug)]
pub struct TtnnProgram(pub(super) author::TtnnProgram);

impl TtnnProgram {
    pub fn new(name: &str, is_private: bool) -> Result<Self> {
        author::TtnnProgram::new(name, is_private).map(Self)
    }

    pub fn operation_count(&self) -> usize {
        self.0.operation_count()
    }

    pub fn tensor(&mut self, form: Form) -> Result<Handle> {
        Handle::new(self.0.tensor(&form.desc())?)
    }

    pub fn input(&mut self, form: Form) -> Result<Handle> {
        Handle::new(self.0.input(&form.desc())?)
    }

    pub fn output(&mut self, tensor: &Handle) -> Result<()> {
        self.0.output(&tensor.inner)
    }

    pub fn op(&mut self, table: &str, fields: &impl Input) -> Result<Vec<Handle>> {
        self.0.op(table, fields)?.into_iter().map(Handle::new).collect()
    }

    pub fn constant(
        &mut self,
        array: &Array,
        dtype: Option<DataType>,
        tiled: bool,
        memory: Memory,
    ) -> Result<Handle> {
        Handle::new(self.0.constant(array, dtype.map(Into::into), layout(tiled), memory.into())?)
    }

    pub fn load_tensor(&mut self, path: &str, form: Form) -> Result<Handle> {
        Handle::new(self.0.load_tensor(path, &form.desc())?)
    }

    pub fn empty(&mut self, form: Form) -> Result<Handle> {
        Handle::new(self.0.empty(&form.desc())?)
    }

    pub fn full(&mut self, value: f64, form: Form) -> Result<Handle> {
        Handle::new(self.0.full(value, &form.desc())?)
    }

    pub fn to_layout(&mut self, tensor: &Handle, tiled: bool) -> Result<Handle> {
        Handle::new(self.0.to_layout(&tensor.inner, layout(tiled))?)
    }

    pub fn typecast(&mut self, tensor: &Handle, dtype: DataType) -> Result<Handle> {
        Handle::new(self.0.typecast(&tensor.inner, dtype.into())?)
    }

    pub fn to_device(&mut self, tensor: &Handle, config: MemoryConfig) -> Result<Handle> {
        Handle::new(self.0.to_device(&tensor.inner, config)?)
    }

    pub fn to_host(&mut self, tensor: &Handle) -> Result<Handle> {
        Handle::new(self.0.to_host(&tensor.inner)?)
    }

    pub fn deallocate(&mut self, tensor: &Handle, force: bool) -> Result<()> {
        self.0.deallocate(&tensor.inner, force)
    }

    pub fn repeat_interleave(&mut self, tensor: &Handle, repeats: i64, dim: i64) -> Result<Handle> {
        Handle::new(self.0.repeat_interleave(&tensor.inner, repeats, dim)?)
    }

    pub fn matmul(
        &mut self,
        left: &Handle,
        right: &Handle,
        transpose: [bool; 2],
    ) -> Result<Handle> {
        let mut options = MatmulOptions::default();
        [options.transpose_a, options.transpose_b] = transpose;
        Handle::new(self.0.matmul(&left.inner, &right.inner, &options)?)
    }

    pub fn unary(&mut self, name: &str, tensor: &Handle, parameter: Option<f32>) -> Result<Handle> {
        Handle::new(self.0.unary(name, &tensor.inner, parameter)?)
    }

    pub fn clamp(&mut self, tensor: &Handle, low: f64, high: f64) -> Result<Handle> {
        Handle::new(self.0.clamp(&tensor.inner, low, high)?)
    }

    pub fn binary(&mut self, name: &str, left: &Operand, right: &Operand) -> Result<Handle> {
        Handle::new(self.0.binary(name, left, right)?)
    }

    pub fn select(
        &mut self,
        condition: &Handle,
        chosen: &Operand,
        other: &Operand,
    ) -> Result<Handle> {
        Handle::new(self.0.select(&condition.inner, chosen, other)?)
    }

    pub fn quantization(
        &mut self,
        tensor: &Handle,
        steps: [Option<&Steps>; 2],
        axis: Option<i64>,
        dtype: DataType,
    ) -> Result<Handle> {
        let params = |steps: &Steps| QuantParams::new(&*steps.scales, &*steps.zero_points);
        let tensor = &tensor.inner;
        let dtype = dtype.into();
        Handle::new(match steps.map(|steps| steps.map(params)) {
            [None, Some(after)] => self.0.quantize(tensor, &after, axis, dtype),
            [Some(before), None] => self.0.dequantize(tensor, &before, axis, dtype),
            [Some(before), Some(after)] => self.0.requantize(tensor, &before, &after, axis, dtype),
            [None, None] => Err(error!(Value, "expected a scale and a zero point")),
        }?)
    }
}
