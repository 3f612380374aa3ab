//! Recipes, and the presets that write them.

use std::ffi::OsString;
use std::path::PathBuf;

use pyo3::prelude::*;
use ttflat::cache as library;
use ttflat::error;

use super::checkpoint::{Checkpoint, ModelConfig, warn_all};
use crate::errors::{Result, interruptible_attached};

#[pyclass(frozen, module = "ttflat._core")]
pub struct Recipe(pub library::Recipe);

fn from_dict(table: &Bound<'_, PyAny>) -> Result<library::Recipe> {
    let table =
        pythonize::depythonize(table).map_err(|cause| error!(Value, "in the recipe: {cause}"))?;
    Ok(library::Recipe::from_table(table)?)
}

#[pymethods]
impl Recipe {
    /// The recipe in `table` or `file`, with the settings of `overrides` in place of its own.
    #[new]
    #[pyo3(signature = (overrides, *, table=None, file=None))]
    fn new(
        overrides: &Bound<'_, PyAny>,
        table: Option<&Bound<'_, PyAny>>,
        file: Option<PathBuf>,
    ) -> Result<Self> {
        let overrides = from_dict(overrides)?;
        let recipe = match (table, file) {
            (Some(table), _) => from_dict(table)?,
            (None, Some(file)) => interruptible_attached(|| library::Recipe::load(file))?,
            (None, None) => {
                overrides.check_meshes()?;
                library::Recipe::default()
            }
        };
        Ok(Self(recipe.merge(overrides)))
    }

    #[staticmethod]
    fn from_toml(text: &str) -> Result<Self> {
        Ok(Self(library::Recipe::from_toml(text)?))
    }

    fn root_of(&self, named: PathBuf) -> Result<OsString> {
        Ok(self.0.root_of(&named)?.into())
    }
}

#[pyclass(frozen, module = "ttflat._core")]
pub struct Preset(library::TtTransformers);

#[pymethods]
impl Preset {
    #[new]
    fn new(system: &str, hf_model: &str, accuracy: bool, hf_rope: bool) -> Self {
        let mut preset = library::TtTransformers::new(system, hf_model);
        preset.accuracy = accuracy;
        preset.hf_rope = hf_rope;
        Self(preset)
    }

    fn recipe(&self, config: &ModelConfig) -> Result<String> {
        Ok(self.0.recipe(&config.0)?)
    }

    fn verify(&self, py: Python<'_>, config: &ModelConfig, checkpoint: &Checkpoint) -> Result<()> {
        warn_all(py, &self.0.verify(&config.0, &checkpoint.0)?)
    }
}
