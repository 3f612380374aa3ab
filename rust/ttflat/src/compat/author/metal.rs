//! The released `MetalProgram`, whose kernels name their parts by strings.

use ttflat_flat::write::Input;
use ttflat_generated::common::DataType;
use ttflat_kernels::Array;
use ttflat_program::author::{self, Placement, Processor, math_fidelity};
use ttflat_support::Result;

use super::tensors::{Form, Handle};

#[derive(Clone, Debug)]
pub enum KernelArg {
    Buffer(String, Handle),
    Named(String, u32),
}

impl KernelArg {
    fn current(&self) -> Result<author::KernelArg> {
        Ok(match self {
            Self::Buffer(what, buffer) => {
                author::KernelArg::Buffer(what.parse()?, buffer.inner.clone())
            }
            Self::Named(name, value) => author::KernelArg::Named(name.clone(), *value),
        })
    }
}

#[derive(Clone, Debug)]
pub struct Kernel {
    pub source: String,
    pub processor: String,
    pub name: String,
    pub cores: Option<Vec<[i32; 4]>>,
    pub ct_args: Vec<KernelArg>,
    pub rt_args: Vec<KernelArg>,
    pub math_fidelity: String,
    pub fp32_dest_acc: bool,
}

impl Kernel {
    fn current(&self) -> Result<author::Kernel> {
        let mut kernel = author::Kernel::new(&*self.source, self.processor.parse()?);
        kernel.name.clone_from(&self.name);
        kernel.cores.clone_from(&self.cores);
        kernel.ct_args = self.ct_args.iter().map(KernelArg::current).collect::<Result<_>>()?;
        kernel.rt_args = self.rt_args.iter().map(KernelArg::current).collect::<Result<_>>()?;
        if kernel.processor == Processor::Compute {
            kernel.math_fidelity = math_fidelity(&self.math_fidelity)?;
        }
        kernel.fp32_dest_acc = self.fp32_dest_acc;
        Ok(kernel)
    }
}

#[derive(Debug)]
pub struct MetalProgram(pub(super) author::MetalProgram);

impl MetalProgram {
    pub fn new(name: &str, is_private: bool) -> Result<Self> {
        author::MetalProgram::new(name, is_private).map(Self)
    }

    pub fn command_count(&self) -> usize {
        self.0.command_count()
    }

    pub fn queue(&mut self, name: &str) {
        // Only a handler of warnings can fail this, and the first release had none.
        let _infallible = self.0.queue(name);
    }

    pub fn input(&mut self, shape: Vec<i64>, dtype: DataType) -> Result<Handle> {
        Handle::new(self.0.input(&shape, dtype.into())?)
    }

    pub fn output(&mut self, buffer: &Handle) -> Result<()> {
        self.0.output(&buffer.inner)
    }

    pub fn host_buffer(&mut self, shape: Vec<i64>, dtype: DataType) -> Result<Handle> {
        Handle::new(self.0.host_buffer(&shape, dtype.into())?)
    }

    pub fn constant(&mut self, array: &Array, dtype: Option<DataType>) -> Result<Handle> {
        Handle::new(self.0.constant(array, dtype.map(Into::into))?)
    }

    pub fn buffer(&mut self, form: Form, placement: Placement) -> Result<Handle> {
        Handle::new(self.0.buffer(&form.desc(), placement)?)
    }

    pub fn copy(&mut self, source: &Handle, target: &Handle) -> Result<()> {
        self.0.copy(&source.inner, &target.inner)
    }

    pub fn launch(&mut self, kernels: &[Kernel], buffers: &[Handle]) -> Result<()> {
        let kernels: Vec<_> = kernels.iter().map(Kernel::current).collect::<Result<_>>()?;
        let buffers: Vec<_> = buffers.iter().map(|buffer| buffer.inner.clone()).collect();
        self.0.launch(&kernels, &buffers)
    }

    pub fn deallocate(&mut self, buffer: &Handle) -> Result<()> {
        self.0.deallocate(&buffer.inner)
    }

    pub fn finish(&mut self) -> Result<()> {
        self.0.finish()
    }

    pub fn command(&mut self, table: &str, fields: &impl Input) -> Result<()> {
        self.0.command(table, fields)
    }
}
