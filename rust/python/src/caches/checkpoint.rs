//! What `ttflat._caches` needs from the library. Jobs and outcomes cross as JSON, which any
//! executor can carry.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use pyo3::exceptions::PyKeyError;
use pyo3::prelude::*;
use ttflat::checkpoint::{self as library, Entry, Form, Job, Outcome, Severity, Values};
use ttflat::error;
use ttflat::kernels::Element;

use crate::buffers::arrays::{Input, Writable};
use crate::buffers::shape::lengths;
use crate::errors::{Result, warn};
use crate::tensors::tensor::{data_type, plain_type};

/// How long Ctrl-C may go unnoticed.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

fn to_json(value: &impl serde::Serialize) -> Result<String> {
    Ok(serde_json::to_string(value).map_err(|cause| error!(Value, "{cause}"))?)
}

fn from_json<T: serde::de::DeserializeOwned>(text: &str) -> Result<T> {
    Ok(serde_json::from_str(text).map_err(|cause| error!(Value, "{cause}"))?)
}

/// Does `work` on another thread, so that this one can answer Ctrl-C.
fn interruptible<T: Send>(
    py: Python<'_>,
    work: impl FnOnce(&library::Control) -> ttflat::Result<T> + Send,
) -> Result<T> {
    let control = &library::Control::default();
    py.detach(|| {
        std::thread::scope(|scope| {
            let (alive, ended) = mpsc::channel::<()>();
            let worker = std::thread::Builder::new().spawn_scoped(scope, move || {
                let _until_the_end = alive;
                work(control)
            });
            let worker = worker.map_err(ttflat::Error::from)?;
            while ended.recv_timeout(SIGNAL_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                Python::attach(|py| py.check_signals()).inspect_err(|_| control.stop())?;
            }
            Ok(worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?)
        })
    })
}

/// A new array. NumPy has no bfloat16, so that is widened.
fn read<'py>(py: Python<'py>, entry: &Entry, mut values: Values) -> Result<Bound<'py, PyAny>> {
    let element = match entry.form.element()? {
        Element::Bf16 => Element::F32,
        element => element,
    };
    let (array, mut out) = Writable::array(py, (&entry.form.shape, element), None, &[])?;
    py.detach(|| values.read_all(element, out.bytes()))?;
    Ok(array)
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

#[pyclass(frozen, module = "ttflat._core")]
pub struct Checkpoint(library::Checkpoint);

#[pymethods]
impl Checkpoint {
    #[new]
    fn new(py: Python<'_>, path: PathBuf) -> Result<Self> {
        Ok(Self(py.detach(|| library::Checkpoint::open(&path))?))
    }

    fn names(&self) -> Vec<&String> {
        self.0.tensors.keys().collect()
    }

    fn read<'py>(&self, py: Python<'py>, name: &str) -> Result<Bound<'py, PyAny>> {
        let entry = self.0.tensors.get(name).ok_or_else(|| PyKeyError::new_err(name.to_owned()))?;
        read(py, entry, interruptible(py, |control| Values::open(entry, control))?)
    }
}

#[pyclass(frozen, module = "ttflat._core")]
pub struct Recipe {
    recipe: library::Recipe,
    file: Option<PathBuf>,
}

#[pymethods]
impl Recipe {
    #[new]
    fn new(json: &str, file: Option<PathBuf>) -> Result<Self> {
        let recipe = library::Recipe::from_json(json.as_bytes());
        Ok(Self { recipe: recipe.map_err(|error| error.in_file(file.as_deref()))?, file })
    }
}

/// The jobs of one run, and the manifest that they go into.
#[pyclass(module = "ttflat._core")]
pub struct PackRun {
    jobs: Vec<Job>,
    ledger: Option<library::Ledger>,
}

#[pymethods]
impl PackRun {
    #[new]
    fn new(
        py: Python<'_>,
        checkpoint: &Checkpoint,
        recipe: &Recipe,
        transformed: bool,
    ) -> Result<Self> {
        let plan = || library::plan(&checkpoint.0, &recipe.recipe, transformed);
        let jobs = py.detach(plan).map_err(|error| error.in_file(recipe.file.as_deref()))?;
        Ok(Self { jobs, ledger: None })
    }

    /// Takes the folder, and gives a path to it that holds on every worker.
    fn open(&mut self, py: Python<'_>, folder: PathBuf) -> Result<OsString> {
        let folder = std::path::absolute(&folder)
            .map_err(|_| error!(Value, "expected the name of a folder, found {folder:?}"))?;
        let mut ledger = py.detach(|| library::Ledger::open(&folder))?;
        if let Some(damage) = &ledger.damage {
            warn(py, &format!("{damage}; every tensor is packed again"))?;
        }
        py.detach(|| ledger.brief(&mut self.jobs))?;
        self.ledger = Some(ledger);
        Ok(folder.into())
    }

    /// The bytes of each job's tensor in the checkpoint.
    fn sizes(&self) -> Vec<u64> {
        self.jobs.iter().map(|job| job.entry.form.size()).collect()
    }

    /// The file that a job reads, and the rest of it.
    fn job(&self, index: usize) -> Result<(OsString, String)> {
        let job = self.jobs.get(index).ok_or_else(|| error!(Value, "there is no job {index}"))?;
        Ok((job.entry.path.clone().into(), to_json(job)?))
    }

    fn record(&mut self, outcome: &str) -> Result<()> {
        let Outcome { file, record, .. } = from_json(outcome)?;
        Ok(self.ledger.as_mut().map_or(Ok(()), |ledger| ledger.record(&file, record))?)
    }

    fn finish(&mut self, py: Python<'_>) -> Result<Vec<String>> {
        Ok(py.detach(|| self.ledger.take().map_or(Ok(Vec::new()), library::Ledger::finish))?)
    }

    fn close(&mut self) {
        self.ledger = None;
    }
}

/// One job, where it is carried out.
#[pyclass(frozen, module = "ttflat._core")]
pub struct PackJob(Job);

#[pymethods]
impl PackJob {
    #[new]
    fn new(source: PathBuf, job: &str) -> Result<Self> {
        let mut job: Job = from_json(job)?;
        job.entry.path = source;
        Ok(Self(job))
    }

    #[getter]
    fn tensor(&self) -> &str {
        &self.0.tensor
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
    ) -> Result<String> {
        let (job, control) = (&self.0, &control.0);
        let in_transform =
            |error: ttflat::Error| error.in_field(format!("transform({:?})", job.tensor));
        let input = array.map(Input::new).transpose().map_err(|error| error.map(in_transform))?;
        let array = input.as_ref().map(Input::array).transpose()?;
        to_json(&py.detach(|| match (&array, &folder) {
            (None, None) => job.foresee(&job.entry.form),
            (Some(array), None) => job.foresee(&Form::new(array.element(), array.shape())),
            (None, Some(folder)) => job.run(job.values(control)?, folder, control),
            (Some(array), Some(folder)) => job.run(Values::from_array(array)?, folder, control),
        })?)
    }
}

/// ttnn's name for a type in any of its spellings.
#[pyfunction]
pub fn type_name(dtype: &Bound<'_, PyAny>) -> Result<&'static str> {
    Ok(data_type(dtype)?.name())
}

#[pyfunction]
pub fn default_workers() -> Result<usize> {
    Ok(library::default_workers()?)
}

/// The severity, rule, message and file of each finding.
#[pyfunction]
pub fn audit_cache(
    py: Python<'_>,
    path: PathBuf,
    against: Option<&Checkpoint>,
) -> Result<Vec<(&'static str, &'static str, String, OsString)>> {
    let against = against.map(|checkpoint| &checkpoint.0);
    let findings = interruptible(py, |control| library::audit(&path, against, control))?;
    let fields = |finding: library::Finding| {
        let severity = match finding.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "note",
        };
        (severity, finding.rule, finding.message, finding.file.into())
    };
    Ok(findings.into_iter().map(fields).collect())
}

#[pyfunction]
pub fn unpack_cache(path: PathBuf, output: PathBuf, dtype: &Bound<'_, PyAny>) -> Result<usize> {
    let floats = plain_type(dtype)?;
    interruptible(dtype.py(), |control| library::unpack(&path, &output, floats, control))
}

#[pyfunction]
pub fn convert_cache(
    py: Python<'_>,
    path: PathBuf,
    output: PathBuf,
    mesh: Option<Bound<'_, PyAny>>,
    shard_dims: Option<Vec<Option<i32>>>,
) -> Result<usize> {
    let mesh = mesh.map(|mesh| lengths("mesh", &mesh)).transpose()?;
    let to = mesh.map(|mesh| library::Remesh { mesh, shard_dims });
    let (count, warnings) =
        interruptible(py, |control| library::convert(&path, &output, to.as_ref(), control))?;
    warnings.iter().try_for_each(|warning| warn(py, warning))?;
    Ok(count)
}
