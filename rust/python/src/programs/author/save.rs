//! Assembles programs, their goldens and a system descriptor into a binary.

use pyo3::prelude::*;
use ttflat::author::{self, Contents, Golden, GoldenKey, Programs, System};
use ttflat::error;

use super::arguments::Any;
use super::metal::MetalProgram;
use super::ttnn::TTNNProgram;
use crate::buffers::InputArray;
use crate::builders::handle::Handle;
use crate::errors::{Result, interruptible};
use crate::programs::rewrite::{Converted, accept};
use crate::revision::Revision;
use crate::views::binary::Binary;

#[derive(FromPyObject)]
pub enum ProgramList<'py> {
    Ttnn(Vec<PyRef<'py, TTNNProgram>>),
    Metal(Vec<PyRef<'py, MetalProgram>>),
}

/// A golden as Python passes it: a tuple of its key, device number and array.
type GoldenRow<'py> = (Any<'py>, u32, Any<'py>);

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
    goldens: Vec<GoldenRow<'_>>,
    revision: &Revision,
    allowed: Option<Vec<String>>,
) -> Result<Converted> {
    let inputs =
        goldens.iter().map(|(.., array)| InputArray::new(array)).collect::<Result<Vec<_>>>()?;
    let arrays = inputs.iter().map(InputArray::array).collect::<Result<Vec<_>>>()?;
    let mut expected = Vec::new();
    for ((key, device, _), array) in goldens.iter().zip(&arrays) {
        let mut golden = Golden::new(golden_key(key)?, array);
        golden.device = *device;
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
    accept(py, conversion, allowed, None)
}
