//! Puts programs into a file.

use pyo3::prelude::*;
use ttflat::author::{self, Contents, Golden, GoldenKey, Programs, System};
use ttflat::error;

use super::arguments::Any;
use super::metal::MetalProgram;
use super::ttnn::TTNNProgram;
use crate::buffers::InputArray;
use crate::builders::handle::Handle;
use crate::errors::{Result, interruptible};
use crate::programs::rewrite::Conversion;
use crate::revision::Revision;
use crate::views::binary::Binary;

#[derive(FromPyObject)]
pub enum ProgramList<'py> {
    Ttnn(Vec<PyRef<'py, TTNNProgram>>),
    Metal(Vec<PyRef<'py, MetalProgram>>),
}

pub struct GoldenArgument<'py> {
    key: Any<'py>,
    device: u32,
    array: Any<'py>,
}

impl<'py> FromPyObject<'_, 'py> for GoldenArgument<'py> {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        Ok(Self {
            key: object.getattr("key")?,
            device: object.getattr("device")?.extract()?,
            array: object.getattr("array")?,
        })
    }
}

fn golden_key(key: &Any<'_>) -> Result<GoldenKey> {
    if let Ok(handle) = key.cast::<Handle>() {
        return Ok(GoldenKey::Handle(handle.get().0.clone()));
    }
    let refuse = |_| error!(Type, "expected a Handle or a location as the key of a golden");
    Ok(GoldenKey::Location(key.extract().map_err(refuse)?))
}

/// Makes a file of programs. `system` is the name of a system, or a `Binary` that has a system
/// descriptor.
#[pyfunction]
pub fn assemble(
    programs: ProgramList<'_>,
    system: &Any<'_>,
    goldens: Vec<GoldenArgument<'_>>,
    revision: &Revision,
    allowed: Option<Vec<String>>,
) -> Result<Conversion> {
    let inputs =
        goldens.iter().map(|golden| InputArray::new(&golden.array)).collect::<Result<Vec<_>>>()?;
    let arrays = inputs.iter().map(InputArray::array).collect::<Result<Vec<_>>>()?;
    let mut expected = Vec::new();
    for (given, array) in goldens.iter().zip(&arrays) {
        let mut golden = Golden::new(golden_key(&given.key)?, array);
        golden.device = given.device;
        expected.push(golden);
    }
    let programs = match &programs {
        ProgramList::Ttnn(all) => Programs::Ttnn(all.iter().map(|program| &program.0).collect()),
        ProgramList::Metal(all) => Programs::Metal(all.iter().map(|program| &program.0).collect()),
    };
    let py = system.py();
    let system = match system.cast::<Binary>() {
        Ok(file) => System::File(&file.get().inner),
        Err(_) => System::Preset(system.extract()?),
    };
    let mut contents = Contents::new(programs, system);
    contents.goldens = &expected;
    let conversion = interruptible(py, || author::assemble(&contents, revision.0))?;
    Conversion::accept(py, conversion, allowed, None)
}
