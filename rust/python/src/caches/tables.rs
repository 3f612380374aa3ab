//! Turns the dicts that stand for a recipe or a `config.json` into JSON values.

use pyo3::prelude::*;
use pyo3::types::{PyBool, PyFloat, PyInt, PyList, PyMapping, PyString, PyTuple};
use serde_json::{Map, Value};
use ttflat::error;

use crate::errors::Result;
use crate::tensors::arguments::{data_type, layout};

/// The maximum nesting depth of dicts and lists. The limit prevents endless recursion into a dict
/// that contains itself.
const MAX_DEPTH: usize = 128;

/// Whether a dict is converted literally, or as a recipe, in which some keys are treated specially.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Keys {
    AsTheyAre,
    /// The keys `dtype`, `cast` and `layout` may hold a type or layout object from NumPy, torch or
    /// ttnn. Such an object is replaced by its name.
    OfRecipe,
}

/// Converts a Python mapping to a JSON object.
pub(super) fn to_table(mapping: &Bound<'_, PyAny>, keys: Keys) -> Result<Map<String, Value>> {
    match to_json(mapping, "", keys, 0)? {
        Value::Object(table) => Ok(table),
        _ => Err(error!(Type, "expected a dict, found {mapping:?}").into()),
    }
}

/// Parses the argument `shard_dims`, which may have any form that is valid in a recipe.
pub(super) fn shard_dims_of(dims: &Bound<'_, PyAny>) -> Result<Vec<Option<i32>>> {
    Ok(ttflat::cache::parse_shard_dims(&to_json(dims, "", Keys::AsTheyAre, 0)?)?)
}

/// Converts `value` to JSON. `key` is the dict key that holds `value`, or empty if there is none.
/// An object that has no JSON equivalent is converted with `str()`.
fn to_json(value: &Bound<'_, PyAny>, key: &str, keys: Keys, depth: usize) -> Result<Value> {
    if depth > MAX_DEPTH {
        return Err(error!(Limit, "dicts and lists may be nested at most {MAX_DEPTH} deep").into());
    }
    Ok(if value.is_none() {
        Value::Null
    } else if value.is_instance_of::<PyBool>() {
        value.is_truthy()?.into()
    } else if let Ok(text) = value.cast::<PyString>() {
        text.to_str()?.into()
    } else if value.is_instance_of::<PyInt>() || value.is_instance_of::<PyFloat>() {
        match (value.extract::<i64>(), value.extract::<u64>()) {
            (Ok(integer), _) => integer.into(),
            (_, Ok(integer)) => integer.into(),
            _ => match value.extract::<f64>() {
                Ok(float) if float.is_finite() => float.into(),
                // Keep NaN and infinity as text. JSON would turn them into null, which in a recipe
                // means "replicate" or "the default".
                _ => value.str()?.to_str()?.into(),
            },
        }
    } else if value.is_instance_of::<PyList>() || value.is_instance_of::<PyTuple>() {
        let items = value.try_iter()?.map(|item| to_json(&item?, "", keys, depth + 1));
        items.collect::<Result<_>>()?
    } else if let Ok(mapping) = value.cast::<PyMapping>() {
        let mut table = Map::new();
        for pair in mapping.items()? {
            let key = pair.get_item(0)?.str()?.to_str()?.to_owned();
            let item = to_json(&pair.get_item(1)?, &key, keys, depth + 1)?;
            table.insert(key, item);
        }
        table.into()
    } else if keys == Keys::OfRecipe && matches!(key, "dtype" | "cast") {
        data_type(value)?.name().into()
    } else if keys == Keys::OfRecipe && key == "layout" {
        layout(value)?.name().into()
    } else if value.hasattr("tolist")? {
        to_json(&value.call_method0("tolist")?, key, keys, depth + 1)?
    } else {
        value.str()?.to_str()?.into()
    })
}
