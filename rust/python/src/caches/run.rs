//! One run of `pack_checkpoint`, and the jobs that it gives to an executor.

use std::ffi::OsString;
use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyTuple};
use ttflat::cache::{self as library, ArrayHeader, ArrayReader, Job, Outcome, Status};
use ttflat::error;

use super::checkpoint::{Checkpoint, read, warn_all};
use super::recipe::Recipe;
use crate::buffers::arrays::Input;
use crate::errors::{Result, call_back, interruptible};

/// The arguments from which pickle makes a job or an outcome again, in another process.
type State<'py> = (Bound<'py, PyBytes>,);

fn to_state<'py>(py: Python<'py>, value: &impl serde::Serialize) -> Result<State<'py>> {
    let state = serde_json::to_vec(value).map_err(|cause| error!(Value, "{cause}"))?;
    Ok((PyBytes::new(py, &state),))
}

fn from_state<T: serde::de::DeserializeOwned>(state: &[u8]) -> Result<T> {
    let mismatch = |cause| error!(Value, "expected one release of ttflat on every worker: {cause}");
    Ok(serde_json::from_slice(state).map_err(mismatch)?)
}

/// The `ttflat.PackedFile` for `outcome`.
fn packed_file(py: Python<'_>, outcome: Outcome) -> PyResult<Bound<'_, PyAny>> {
    let Outcome { file, status, record } = outcome;
    let status = match status {
        Status::Planned => "planned",
        Status::Packed => "packed",
        Status::Kept => "kept",
    };
    let fields = PyDict::new(py);
    fields.set_item("file", file)?;
    fields.set_item("tensor", record.source.name)?;
    fields.set_item("status", status)?;
    fields.set_item("dtype", record.settings.dtype)?;
    fields.set_item("layout", record.settings.layout)?;
    fields.set_item("shape", PyTuple::new(py, record.settings.shape)?)?;
    fields.set_item("mesh", PyTuple::new(py, record.settings.mesh)?)?;
    fields.set_item("shard_dims", PyTuple::new(py, record.settings.shard_dims)?)?;
    fields.set_item("size", record.size)?;
    fields.set_item("largest_error", record.error.map(|loss| loss.largest))?;
    fields.set_item("relative_rms", record.error.map(|loss| loss.relative_rms))?;
    fields.set_item("correlation", record.error.and_then(|loss| loss.correlation))?;
    fields.set_item("not_finite", record.error.map(|loss| loss.not_finite))?;
    py.import("ttflat")?.getattr("PackedFile")?.call((), Some(&fields))
}

#[pyfunction]
pub fn default_workers() -> Result<usize> {
    Ok(library::default_workers()?)
}

#[pyclass(frozen, module = "ttflat._core")]
#[derive(Default)]
pub struct Control(library::Control);

#[pymethods]
impl Control {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    fn stop(&self) {
        self.0.stop();
    }

    #[getter]
    fn done(&self) -> u64 {
        self.0.done()
    }
}

/// A run holds the folder's lock until it is finished or closed.
#[pyclass(module = "ttflat._core")]
pub struct PackRun {
    run: Option<library::PackRun>,
    /// The folder to write to, or `None` in a dry run.
    target: Option<PathBuf>,
}

fn ended() -> ttflat::Error {
    error!(Value, "this run has ended")
}

impl PackRun {
    fn run(&mut self) -> Result<&mut library::PackRun> {
        Ok(self.run.as_mut().ok_or_else(ended)?)
    }
}

#[pymethods]
impl PackRun {
    #[new]
    fn new(
        py: Python<'_>,
        checkpoint: &Checkpoint,
        recipe: &Recipe,
        folder: PathBuf,
        transformed: bool,
        dry_run: bool,
        stale: &str,
    ) -> Result<Self> {
        let stale = stale.parse()?;
        let mut run = interruptible(py, || {
            library::PackRun::new(&checkpoint.0, &folder, &recipe.0, transformed)
        })?;
        warn_all(py, &run.take_warnings())?;
        if !dry_run {
            interruptible(py, || run.open(&checkpoint.0, stale))?;
            warn_all(py, &run.take_warnings())?;
        }
        let target = (!dry_run).then(|| run.folder().to_owned());
        Ok(Self { run: Some(run), target })
    }

    #[getter]
    fn target(&self) -> Option<OsString> {
        self.target.clone().map(Into::into)
    }

    /// The bytes that all jobs read.
    fn size(&mut self) -> Result<u64> {
        Ok(self.run()?.jobs().iter().map(Job::size).sum())
    }

    /// Carries out every job on this machine's threads. `progress` gets the bytes done.
    fn execute(&mut self, py: Python<'_>, progress: Py<PyAny>) -> Result<()> {
        let run = self.run()?;
        let report = |done, _total| call_back(|py| progress.call1(py, (done,)).map(drop));
        interruptible(py, || run.execute(report))
    }

    fn jobs(&mut self) -> Result<Vec<PackJob>> {
        Ok(self.run()?.jobs().iter().cloned().map(PackJob).collect())
    }

    fn record(&mut self, outcome: &PackOutcome) -> Result<()> {
        Ok(self.run()?.record(outcome.0.clone())?)
    }

    fn finish<'py>(&mut self, py: Python<'py>) -> Result<Vec<Bound<'py, PyAny>>> {
        let run = self.run.take().ok_or_else(ended)?;
        let report = interruptible(py, || run.finish())?;
        warn_all(py, &report.warnings)?;
        Ok(report.files.into_iter().map(|file| packed_file(py, file)).collect::<PyResult<_>>()?)
    }

    fn close(&mut self) {
        self.run = None;
    }
}

/// One file to make. It pickles as paths and settings.
#[pyclass(frozen, module = "ttflat._core")]
pub struct PackJob(Job);

#[pymethods]
impl PackJob {
    #[new]
    fn new(state: &[u8]) -> Result<Self> {
        from_state(state).map(Self)
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> Result<State<'py>> {
        if self.0.entry.is_in_memory() {
            return Err(error!(Type, "a state dict cannot be sent to another process").into());
        }
        to_state(py, &self.0)
    }

    #[getter]
    fn tensor(&self) -> &str {
        &self.0.tensor
    }

    /// The bytes that it reads.
    #[getter]
    fn size(&self) -> u64 {
        self.0.size()
    }

    fn read<'py>(&self, py: Python<'py>, control: &Control) -> Result<Bound<'py, PyAny>> {
        read(py, &self.0.entry, py.detach(|| self.0.values(&control.0))?)
    }

    /// Packs `array`, or else the checkpoint's tensor. With no folder, it only plans.
    fn run(
        &self,
        py: Python<'_>,
        array: Option<&Bound<'_, PyAny>>,
        folder: Option<PathBuf>,
        control: &Control,
    ) -> Result<PackOutcome> {
        let job = &self.0;
        let control = &control.0;
        let in_transform =
            |error: ttflat::Error| error.in_field(format!("transform({:?})", job.tensor));
        let input = array.map(Input::new).transpose().map_err(|error| error.map(in_transform))?;
        let array = input.as_ref().map(Input::array).transpose()?;
        let outcome = py.detach(|| match (&array, &folder) {
            (None, None) => job.planned(),
            (Some(array), None) => job.dry_run(&ArrayHeader::new(array.element(), array.shape())),
            (None, Some(folder)) => job.run(job.values(control)?, folder, control),
            (Some(array), Some(folder)) => {
                job.run(ArrayReader::from_array(array)?, folder, control)
            }
        })?;
        Ok(PackOutcome(outcome))
    }
}

/// What a worker sends back for a job.
#[pyclass(frozen, module = "ttflat._core")]
pub struct PackOutcome(Outcome);

#[pymethods]
impl PackOutcome {
    #[new]
    fn new(state: &[u8]) -> Result<Self> {
        from_state(state).map(Self)
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> Result<State<'py>> {
        to_state(py, &self.0)
    }
}
