//! The native side of `pack_checkpoint`: the state of a run, and the jobs that an executor can run
//! on other threads or processes.

use std::ffi::OsString;
use std::path::PathBuf;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyTuple};
use ttflat::cache::{self as library, ArrayReader, Job, Outcome, Status, Transform};
use ttflat::{cancel, error};

use super::checkpoint::{Checkpoint, entry_in_memory, to_array};
use super::recipe::Recipe;
use crate::buffers::InputArray;
use crate::errors::{Result, call_back, interruptible};

/// The arguments that pickle passes to `__new__` to rebuild a job or an outcome in another process.
type State<'py> = (Bound<'py, PyBytes>,);

fn to_state<'py>(py: Python<'py>, value: &impl serde::Serialize) -> Result<State<'py>> {
    let state = serde_json::to_vec(value).map_err(|cause| error!(Value, "{cause}"))?;
    Ok((PyBytes::new(py, &state),))
}

fn from_state<T: serde::de::DeserializeOwned>(state: &[u8]) -> Result<T> {
    let mismatch = |cause| error!(Value, "expected one release of ttflat on every worker: {cause}");
    Ok(serde_json::from_slice(state).map_err(mismatch)?)
}

/// Converts a job's outcome to a `ttflat.PackedFile`.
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
    fields.set_item("dtype", record.settings.dtype.name())?;
    fields.set_item("layout", record.settings.layout.name())?;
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

/// Calls the user's `function` with a tensor's name and values, on the thread that packs the
/// tensor.
fn call_transform(
    function: &Py<PyAny>,
    tensor: &str,
    values: ArrayReader,
) -> ttflat::Result<ArrayReader> {
    let place = || format!("transform({tensor:?})");
    let result = call_back(|py| {
        let result =
            function.bind(py).call1((tensor, to_array(py, values)?)).inspect_err(|exception| {
                let note = format!("while transforming the tensor '{tensor}'");
                let _python_3_10_has_no_notes =
                    exception.value(py).call_method1("add_note", (note,));
            })?;
        if result.is_none() {
            return Err(PyTypeError::new_err(format!(
                "{}: expected an array, found None",
                place()
            )));
        }
        Ok(InputArray::new(&result)
            .map_err(|failure| failure.map(|error| error.in_field(place())))?)
    })?;
    ArrayReader::open(&entry_in_memory(result, None)?)
}

/// Wraps the user's Python `function` as a `Transform` callback for the library.
fn as_transform(function: Option<&Py<PyAny>>) -> Option<Box<Transform<'_>>> {
    let function = function?;
    Some(Box::new(move |tensor, values| call_transform(function, tensor, values)))
}

/// A cancellation token, which stops the jobs that are running on the threads of the user's
/// executor.
#[pyclass(frozen, module = "ttflat._core")]
pub struct Token(cancel::Token);

#[pymethods]
impl Token {
    #[new]
    fn new() -> Self {
        Self(cancel::Token::new())
    }

    fn cancel(&self) {
        self.0.cancel();
    }
}

/// One call of `pack_checkpoint` in progress. Except in a dry run, the output folder stays locked
/// until `finish` or `close` is called.
#[pyclass(module = "ttflat._core")]
pub struct PackRun {
    run: Option<library::PackRun>,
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
        if !dry_run {
            interruptible(py, || run.open(&checkpoint.0, stale))?;
        }
        Ok(Self { run: Some(run) })
    }

    /// The folder that the files are written to, or `None` in a dry run.
    #[getter]
    fn target(&self) -> Option<OsString> {
        self.run.as_ref()?.target().map(Into::into)
    }

    /// The total number of bytes that the jobs will read from the checkpoint.
    fn size(&mut self) -> Result<u64> {
        Ok(self.run()?.size())
    }

    /// Runs every job on this machine's threads. `progress` is called with the number of bytes
    /// processed so far.
    fn execute(
        &mut self,
        py: Python<'_>,
        transform: Option<Py<PyAny>>,
        progress: Py<PyAny>,
    ) -> Result<()> {
        let transform = as_transform(transform.as_ref());
        let run = self.run()?;
        let report = |done, _total| call_back(|py| progress.call1(py, (done,)).map(drop));
        interruptible(py, || run.execute(transform.as_deref(), report))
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
        Ok(report.files.into_iter().map(|file| packed_file(py, file)).collect::<PyResult<_>>()?)
    }

    fn close(&mut self) {
        self.run = None;
    }
}

/// A job that makes one file of a cache. A pickled job holds paths and settings, but no tensor
/// data.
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

    /// The number of bytes that the job reads.
    #[getter]
    fn size(&self) -> u64 {
        self.0.size()
    }

    /// Writes the job's file into `folder`, or only plans the file if `folder` is `None`. The job
    /// can be stopped through `token` if given, and otherwise by Ctrl-C.
    fn run(
        &self,
        py: Python<'_>,
        folder: Option<PathBuf>,
        transform: Option<Py<PyAny>>,
        token: Option<&Token>,
    ) -> Result<PackOutcome> {
        let transform = as_transform(transform.as_ref());
        let run = || self.0.run(folder.as_deref(), transform.as_deref());
        let Some(Token(token)) = token else { return interruptible(py, run).map(PackOutcome) };
        // After a cancellation, `Token::run` discards the closure's return value. Keep the result
        // in a variable instead, so that a file that was finished at that moment is still recorded.
        let mut result = Err(ended());
        let _cancelled = py.detach(|| token.run(|| result = run()));
        Ok(PackOutcome(result?))
    }
}

/// The result of a `PackJob`, which a worker sends back to be recorded.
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
