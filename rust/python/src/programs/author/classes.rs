//! Programs that are being written. `ttflat.TTNNProgram` and `ttflat.MetalProgram` wrap these.

use pyo3::prelude::*;
use pyo3::types::PyType;
use ttflat::build::author::{
    self, Contents, Form, Golden, GoldenKey, KernelArg, Memory, Operand, Placement, Programs, Steps,
};
use ttflat::error;
use ttflat::generated::common::DataType;

use crate::buffers::arrays::Input;
use crate::buffers::shape::integers;
use crate::builders::handle::Handle;
use crate::builders::input::Object;
use crate::errors::Result;
use crate::programs::rewrite::accept;
use crate::revision::Revision;
use crate::tensors::memory;
use crate::tensors::tensor::dtype_text;
use crate::views::binary::Binary;
use crate::views::table::table_name;

type Any<'py> = Bound<'py, PyAny>;

fn data_type(dtype: &Any<'_>) -> Result<DataType> {
    Ok(author::data_type(dtype_text(dtype)?)?)
}

fn is_tiled(layout: &str) -> Result<bool> {
    Ok(ttflat::tensor::layout_tile(layout, Default::default())?.is_some())
}

/// `None` is the host.
fn memory(config: Option<Any<'_>>) -> Result<Memory> {
    config.map_or(Ok(Memory::Host), |config| memory::from_python(&config).map(Memory::Device))
}

/// Shape, type, layout and memory config.
type FormArgs<'py> = (Any<'py>, Any<'py>, String, Option<Any<'py>>);

fn form((shape, dtype, layout, config): FormArgs<'_>) -> Result<Form> {
    Ok(Form {
        shape: integers("shape", &shape)?,
        dtype: data_type(&dtype)?,
        tiled: is_tiled(&layout)?,
        memory: memory(config)?,
    })
}

fn operand(object: &Any<'_>) -> Result<Operand> {
    let tensor = object.cast::<Handle>().map(|handle| Operand::Tensor(handle.get().0.clone()));
    let operand = tensor.or_else(|_| object.extract().map(Operand::Number));
    let found = || object.get_type().name().map(|name| name.to_string()).unwrap_or_default();
    Ok(operand.map_err(|_| error!(Type, "expected a Handle or a number, found {}", found()))?)
}

#[pyclass(module = "ttflat._core")]
pub struct TTNNProgram(author::TtnnProgram);

#[pymethods]
impl TTNNProgram {
    #[new]
    fn new(name: &str, private: bool) -> Result<Self> {
        Ok(Self(author::TtnnProgram::new(name, private)?))
    }

    fn count(&self) -> usize {
        self.0.operation_count()
    }

    fn tensor(&mut self, args: FormArgs<'_>) -> Result<Handle> {
        Ok(Handle(self.0.tensor(form(args)?)?))
    }

    fn input(&mut self, args: FormArgs<'_>) -> Result<Handle> {
        Ok(Handle(self.0.input(form(args)?)?))
    }

    fn output(&mut self, tensor: &Handle) -> Result<()> {
        Ok(self.0.output(&tensor.0)?)
    }

    fn constant(
        &mut self,
        array: &Any<'_>,
        dtype: Option<&Any<'_>>,
        layout: &str,
        config: Option<Any<'_>>,
    ) -> Result<Handle> {
        let (input, dtype) = (Input::new(array)?, dtype.map(data_type).transpose()?);
        Ok(Handle(self.0.constant(&input.array()?, dtype, is_tiled(layout)?, memory(config)?)?))
    }

    fn load_tensor(&mut self, path: &str, args: FormArgs<'_>) -> Result<Handle> {
        Ok(Handle(self.0.load_tensor(path, form(args)?)?))
    }

    fn empty(&mut self, args: FormArgs<'_>) -> Result<Handle> {
        Ok(Handle(self.0.empty(form(args)?)?))
    }

    fn full(&mut self, value: f64, args: FormArgs<'_>) -> Result<Handle> {
        Ok(Handle(self.0.full(value, form(args)?)?))
    }

    fn change_layout(&mut self, tensor: &Handle, layout: &str) -> Result<Handle> {
        Ok(Handle(self.0.to_layout(&tensor.0, is_tiled(layout)?)?))
    }

    fn typecast(&mut self, tensor: &Handle, dtype: &Any<'_>) -> Result<Handle> {
        Ok(Handle(self.0.typecast(&tensor.0, data_type(dtype)?)?))
    }

    fn move_to(&mut self, tensor: &Handle, config: Option<Any<'_>>) -> Result<Handle> {
        Ok(Handle(match memory(config)? {
            Memory::Host => self.0.to_host(&tensor.0),
            Memory::Device(config) => self.0.to_device(&tensor.0, config),
        }?))
    }

    fn deallocate(&mut self, tensor: &Handle, force: bool) -> Result<()> {
        Ok(self.0.deallocate(&tensor.0, force)?)
    }

    fn repeat_interleave(&mut self, tensor: &Handle, repeats: i64, dim: i64) -> Result<Handle> {
        Ok(Handle(self.0.repeat_interleave(&tensor.0, repeats, dim)?))
    }

    fn matmul(&mut self, a: &Handle, b: &Handle, transpose: [bool; 2]) -> Result<Handle> {
        Ok(Handle(self.0.matmul(&a.0, &b.0, transpose)?))
    }

    fn unary(&mut self, name: &str, tensor: &Handle, parameter: Option<f32>) -> Result<Handle> {
        Ok(Handle(self.0.unary(name, &tensor.0, parameter)?))
    }

    fn clamp(&mut self, tensor: &Handle, low: f64, high: f64) -> Result<Handle> {
        Ok(Handle(self.0.clamp(&tensor.0, low, high)?))
    }

    fn binary(&mut self, name: &str, a: &Any<'_>, b: &Any<'_>) -> Result<Handle> {
        Ok(Handle(self.0.binary(name, &operand(a)?, &operand(b)?)?))
    }

    fn select(&mut self, condition: &Handle, a: &Any<'_>, b: &Any<'_>) -> Result<Handle> {
        Ok(Handle(self.0.select(&condition.0, &operand(a)?, &operand(b)?)?))
    }

    fn quantization(
        &mut self,
        tensor: &Handle,
        steps: [Option<(Vec<f32>, Vec<i64>)>; 2],
        axis: Option<i64>,
        dtype: &Any<'_>,
    ) -> Result<Handle> {
        let steps =
            steps.map(|steps| steps.map(|(scales, zero_points)| Steps { scales, zero_points }));
        Ok(Handle(self.0.quantization(
            &tensor.0,
            steps.each_ref().map(Option::as_ref),
            axis,
            data_type(dtype)?,
        )?))
    }

    fn op(&mut self, table: &Bound<'_, PyType>, fields: Any<'_>) -> Result<Vec<Handle>> {
        Ok(self
            .0
            .op(table_name(table)?.to_str()?, &Object(fields))?
            .into_iter()
            .map(Handle)
            .collect())
    }
}

/// Reads a `ttflat.Kernel`.
fn kernel(object: &Any<'_>) -> Result<author::Kernel> {
    let argument = |(name, value): (String, Any<'_>)| match value.cast::<Handle>() {
        Ok(buffer) => Ok(KernelArg::Buffer(name, buffer.get().0.clone())),
        Err(_) => match value.extract() {
            Ok(value) => Ok(KernelArg::Named(name, value)),
            Err(_) => Err(error!(
                Value,
                "expected a Handle or a 32-bit unsigned number as {name}, found {value}"
            )),
        },
    };
    let arguments = |name| {
        Result::Ok(
            memory::field::<Vec<_>>(object, name)?
                .into_iter()
                .map(argument)
                .collect::<ttflat::Result<_>>()?,
        )
    };
    Ok(author::Kernel {
        source: memory::field(object, "source")?,
        processor: memory::field(object, "processor")?,
        name: memory::field(object, "name")?,
        cores: memory::field(object, "cores")?,
        ct_args: arguments("ct_args")?,
        rt_args: arguments("rt_args")?,
        math_fidelity: memory::field(object, "math_fidelity")?,
        fp32_dest_acc: memory::field(object, "fp32_dest_acc")?,
    })
}

#[pyclass(module = "ttflat._core")]
pub struct MetalProgram(author::MetalProgram);

#[pymethods]
impl MetalProgram {
    #[new]
    fn new(name: &str, private: bool) -> Result<Self> {
        Ok(Self(author::MetalProgram::new(name, private)?))
    }

    fn count(&self) -> usize {
        self.0.command_count()
    }

    fn queue(&mut self, name: &str) {
        self.0.queue(name);
    }

    fn input(&mut self, shape: &Any<'_>, dtype: &Any<'_>) -> Result<Handle> {
        let shape = integers("shape", shape)?;
        Ok(Handle(self.0.input(shape, data_type(dtype)?)?))
    }

    fn output(&mut self, buffer: &Handle) -> Result<()> {
        Ok(self.0.output(&buffer.0)?)
    }

    fn host_buffer(&mut self, shape: &Any<'_>, dtype: &Any<'_>) -> Result<Handle> {
        let shape = integers("shape", shape)?;
        Ok(Handle(self.0.host_buffer(shape, data_type(dtype)?)?))
    }

    fn constant(&mut self, array: &Any<'_>, dtype: Option<&Any<'_>>) -> Result<Handle> {
        Ok(Handle(
            self.0.constant(&Input::new(array)?.array()?, dtype.map(data_type).transpose()?)?,
        ))
    }

    fn buffer(
        &mut self,
        args: FormArgs<'_>,
        grid: [i64; 2],
        address: Option<u64>,
    ) -> Result<Handle> {
        Ok(Handle(self.0.buffer(form(args)?, Placement { grid, address })?))
    }

    fn copy(&mut self, source: &Handle, target: &Handle) -> Result<()> {
        Ok(self.0.copy(&source.0, &target.0)?)
    }

    fn launch(&mut self, kernels: Vec<Any<'_>>, buffers: Vec<Bound<'_, Handle>>) -> Result<()> {
        let buffers: Vec<_> = buffers.iter().map(|buffer| buffer.get().0.clone()).collect();
        Ok(self.0.launch(&kernels.iter().map(kernel).collect::<Result<Vec<_>>>()?, &buffers)?)
    }

    fn deallocate(&mut self, buffer: &Handle) -> Result<()> {
        Ok(self.0.deallocate(&buffer.0)?)
    }

    fn finish(&mut self) -> Result<()> {
        Ok(self.0.finish()?)
    }

    fn command(&mut self, table: &Bound<'_, PyType>, fields: Any<'_>) -> Result<()> {
        Ok(self.0.command(table_name(table)?.to_str()?, &Object(fields))?)
    }
}

#[derive(FromPyObject)]
pub enum ProgramList<'py> {
    Ttnn(Vec<PyRef<'py, TTNNProgram>>),
    Metal(Vec<PyRef<'py, MetalProgram>>),
}

/// The file, and the changes of its conversion as JSON.
#[pyfunction]
pub fn assemble(
    programs: ProgramList<'_>,
    system: &Bound<'_, Binary>,
    goldens: Vec<(Any<'_>, u32, Any<'_>)>,
    revision: &Revision,
    allowed: Option<Vec<String>>,
) -> Result<(Binary, String)> {
    let inputs: Vec<_> =
        goldens.iter().map(|golden| Input::new(&golden.2)).collect::<Result<_>>()?;
    let mut arrays = Vec::new();
    for ((key, device, _), input) in goldens.iter().zip(&inputs) {
        let handle = key.cast::<Handle>().map(|handle| GoldenKey::Handle(handle.get().0.clone()));
        let key = handle.or_else(|_| key.extract().map(GoldenKey::Location));
        let key = key
            .map_err(|_| error!(Type, "expected a Handle or a location as the key of a golden"))?;
        arrays.push(Golden { key, device: *device, array: input.array()? });
    }
    let programs = match &programs {
        ProgramList::Ttnn(programs) => {
            Programs::Ttnn(programs.iter().map(|program| &program.0).collect())
        }
        ProgramList::Metal(programs) => {
            Programs::Metal(programs.iter().map(|program| &program.0).collect())
        }
    };
    let (py, contents) =
        (system.py(), Contents { programs, system: &system.get().inner, goldens: &arrays });
    accept(py, py.detach(|| author::assemble(&contents, revision.0))?, allowed, None)
}
