//! The native class behind `ttflat.MetalProgram`, which writes a program for a `.ttm` file.

use pyo3::prelude::*;
use pyo3::types::PyType;
use ttflat::author::{self, Placement};

use super::arguments::{Any, kernel, tensor_desc};
use crate::buffers::InputArray;
use crate::buffers::shape::integers;
use crate::builders::handle::Handle;
use crate::builders::input::Object;
use crate::errors::Result;
use crate::tensors::arguments::data_type;
use crate::views::table::TableType;

#[pyclass(module = "ttflat._core")]
pub struct MetalProgram(pub author::MetalProgram);

#[pymethods]
impl MetalProgram {
    #[new]
    fn new(name: &str, private: bool, strict: bool) -> Result<Self> {
        let mut program = author::MetalProgram::new(name, private)?;
        program.set_strict(strict);
        Ok(Self(program))
    }

    fn count(&self) -> usize {
        self.0.command_count()
    }

    fn queue(&mut self, name: &str) -> Result<()> {
        Ok(self.0.queue(name)?)
    }

    fn input(&mut self, shape: &Any<'_>, dtype: &Any<'_>) -> Result<Handle> {
        Ok(Handle(self.0.input(&integers("shape", shape)?, data_type(dtype)?)?))
    }

    fn output(&mut self, buffer: &Handle) -> Result<()> {
        Ok(self.0.output(&buffer.0)?)
    }

    fn host_buffer(&mut self, shape: &Any<'_>, dtype: &Any<'_>) -> Result<Handle> {
        Ok(Handle(self.0.host_buffer(&integers("shape", shape)?, data_type(dtype)?)?))
    }

    fn constant(&mut self, array: &Any<'_>, dtype: Option<&Any<'_>>) -> Result<Handle> {
        let input = InputArray::new(array)?;
        Ok(Handle(self.0.constant(&input.array()?, dtype.map(data_type).transpose()?)?))
    }

    fn buffer(
        &mut self,
        shape: &Any<'_>,
        dtype: &Any<'_>,
        layout: &Any<'_>,
        memory: &Any<'_>,
        grid: [i64; 2],
        address: Option<u64>,
    ) -> Result<Handle> {
        let desc = tensor_desc(shape, dtype, layout, memory)?;
        Ok(Handle(self.0.buffer(&desc, Placement { grid, address })?))
    }

    fn copy(&mut self, source: &Handle, target: &Handle) -> Result<()> {
        Ok(self.0.copy(&source.0, &target.0)?)
    }

    fn launch(&mut self, kernels: Vec<Any<'_>>, buffers: Vec<Bound<'_, Handle>>) -> Result<()> {
        let mut read = Vec::new();
        for (index, object) in kernels.iter().enumerate() {
            let place = |error: ttflat::Error| error.in_item(index).in_field("kernels");
            read.push(kernel(object).map_err(|failure| failure.map(place))?);
        }
        let buffers: Vec<_> = buffers.iter().map(|buffer| buffer.get().0.clone()).collect();
        Ok(self.0.launch(&read, &buffers)?)
    }

    fn deallocate(&mut self, buffer: &Handle) -> Result<()> {
        Ok(self.0.deallocate(&buffer.0)?)
    }

    fn finish(&mut self) -> Result<()> {
        Ok(self.0.finish()?)
    }

    fn command(&mut self, table: &Bound<'_, PyType>, fields: Any<'_>) -> Result<()> {
        Ok(self.0.command(&TableType::of(table)?.name, &Object(fields))?)
    }
}
