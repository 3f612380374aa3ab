//! Python bindings for recipes, and for the presets that generate recipes.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::PyMapping;
use ttflat::cache::{self as library, TtTransformers};

use super::checkpoint::{Checkpoint, ModelConfig};
use super::folders::settings_error;
use super::tables::{Keys, to_table};
use crate::errors::{Result, interruptible_attached};

#[pyclass(frozen, module = "ttflat._core")]
pub struct Recipe(pub library::Recipe);

#[pymethods]
impl Recipe {
    /// Reads a recipe from `source`, which is a dict, a path, or `None` for the default recipe.
    /// Then applies `overrides`.
    #[new]
    fn new(source: Option<&Bound<'_, PyAny>>, overrides: &Bound<'_, PyAny>) -> Result<Self> {
        let read_overrides = || -> Result<library::Recipe> {
            let read = library::Recipe::from_table(to_table(overrides, Keys::OfRecipe)?)?;
            read.check_as_overrides(source.is_some())?;
            Ok(read)
        };
        let overrides =
            read_overrides().map_err(|failure| settings_error(overrides.py(), failure))?;
        let recipe = match source {
            None => library::Recipe::default(),
            Some(table) if table.cast::<PyMapping>().is_ok() => {
                library::Recipe::from_table(to_table(table, Keys::OfRecipe)?)?
            }
            Some(path) => {
                let path: PathBuf = path.extract()?;
                if path.to_string_lossy().contains('\n') && !path.exists() {
                    let message =
                        "expected the path of a recipe, found its text; save it to a file";
                    return Err(ttflat::error!(Value, "{message}").into());
                }
                interruptible_attached(|| library::Recipe::load(path))?
            }
        };
        Ok(Self(recipe.with_overrides(overrides)))
    }

    fn to_toml(&self) -> String {
        self.0.to_string()
    }
}

#[pyclass(frozen, module = "ttflat._core")]
pub struct Preset(TtTransformers);

#[pymethods]
impl Preset {
    #[new]
    fn new(
        name: &str,
        system: Option<&str>,
        hf_model: &str,
        precision: Option<&str>,
        hf_rope: bool,
    ) -> Result<Self> {
        let mut preset = TtTransformers::from_names(name, system, hf_model)?;
        preset.precision = precision.map(str::parse).transpose()?.unwrap_or_default();
        preset.hf_rope = hf_rope;
        Ok(Self(preset))
    }

    #[staticmethod]
    fn hf_model_of(path: PathBuf) -> Result<String> {
        Ok(TtTransformers::hf_model_of(&path)?)
    }

    fn description(&self) -> String {
        self.0.description()
    }

    fn recipe(&self, config: &ModelConfig) -> Result<Recipe> {
        Ok(Recipe(self.0.recipe(&config.0)?))
    }

    fn verify(&self, config: &ModelConfig, checkpoint: &Checkpoint) -> Result<()> {
        Ok(self.0.verify(&config.0, &checkpoint.0)?)
    }

    fn environment(
        &self,
        recipe: &Recipe,
        folder: PathBuf,
    ) -> Result<BTreeMap<&'static str, OsString>> {
        Ok(self.0.environment(&recipe.0, &folder)?.into())
    }
}
