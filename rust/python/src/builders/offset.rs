//! `ttflat.Offset`: a string, vector or table in a builder.

use pyo3::prelude::*;
use ttflat::build::{self, Value};

use crate::cpython::{Family, Slots, State, state_of};
use crate::errors::Result;

/// The state of a `ttflat.Offset`.
pub enum Offset {
    Written(build::Offset),
    /// Plain numbers do not say how wide they are, so a vector is written when a field takes it.
    Vector(Value),
}

impl State for Offset {
    #[inline(always)]
    fn family() -> &'static Family<Self> {
        static FAMILY: Family<Offset> = Family::new();
        &FAMILY
    }
}

impl Offset {
    #[inline(always)]
    pub fn into_object(self, py: Python<'_>) -> Result<Bound<'_, PyAny>> {
        Ok(Self::family().root().instantiate(py, self)?)
    }
}

/// A string, vector or table in a `Builder`. It knows which, and in which builder.
#[pyclass(frozen, subclass, generic, module = "ttflat._core")]
struct OffsetMethods;

#[pymethods]
impl OffsetMethods {
    fn __repr__(slf: &Bound<'_, Self>) -> String {
        let what = match state_of(slf.as_any()) {
            Some(Offset::Written(offset)) => offset.table().map_or("string", |table| table.name),
            _ => "vector",
        };
        format!("<ttflat.Offset of a {what}>")
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add(
        "Offset",
        Offset::family().create_root::<OffsetMethods>(
            module.py(),
            "ttflat.Offset",
            Slots::new(),
        )?,
    )
}
