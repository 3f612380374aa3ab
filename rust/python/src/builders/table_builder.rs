//! `ttflat.TableBuilder`, and the `add_*` methods of each table's builder.

use std::collections::BTreeMap;

use bytemuck::TransparentWrapper;
use pyo3::prelude::*;
use pyo3::types::PyType;
use ttflat::build::{self, Signature};
use ttflat::error;

use super::builder::Builder;
use super::creator::Creator;
use super::input::Object;
use super::offset::Offset;
use crate::cpython::{self, Arguments, Callee};
use crate::errors::{Failure, Result};
use crate::once::intern;
use crate::views::table::table_name;

/// Builds one table with `add_FIELD` calls and then `finish`.
#[pyclass(subclass, module = "ttflat")]
pub struct TableBuilder {
    builder: Py<Builder>,
    creator: Py<Creator>,
    draft: build::TableBuilder,
    is_finished: bool,
}

impl TableBuilder {
    #[inline(always)]
    fn check_open(&self) -> Result<()> {
        if self.is_finished {
            return Err(error!(
                Value,
                "this {}Builder is already finished",
                self.draft.def().short_name()
            )
            .into());
        }
        Ok(())
    }

    /// Sets the field whose name has this index in the creator's signature.
    fn add<'py>(
        slf: &Bound<'py, Self>,
        index: usize,
        value: &Bound<'py, PyAny>,
    ) -> Result<Bound<'py, PyAny>> {
        let py = slf.py();
        let this = &mut *PyClassGuardMut::try_from(slf).map_err(PyErr::from)?;
        this.check_open()?;
        let builder = &mut PyClassGuardMut::try_from(this.builder.bind(py)).map_err(PyErr::from)?.0;
        let signature = &this.creator.get().0;
        let value = Object::wrap_ref(value);
        let Some(&field) = signature.resolve(builder.revision())?.fields.get(index) else {
            return Err(no_field(signature, index));
        };
        match field {
            Some(field) => builder.add_resolved(&mut this.draft, field, value)?,
            None => _ = builder.add(&mut this.draft, &signature.names()[index], value)?,
        }
        Ok(py.None().into_bound(py))
    }
}

#[cold]
fn no_field(signature: &Signature, index: usize) -> Failure {
    error!(Value, "{} has no field with the index {index}", signature.table()).into()
}

#[cold]
fn value_by_keyword<'a, 'py>(arguments: &Arguments<'a, 'py>) -> Result<&'a Bound<'py, PyAny>> {
    match &arguments.keywords().collect::<Vec<_>>()[..] {
        [(name, value)] if arguments.positional.is_empty() && name.eq("value")? => Ok(value),
        _ => Err(error!(Type, "expected one argument, the field's value").into()),
    }
}

#[pymethods]
impl TableBuilder {
    #[new]
    #[classmethod]
    fn new(class: &Bound<'_, PyType>, fbb: Bound<'_, Builder>) -> Result<Self> {
        let creator = class.getattr(intern!(class.py(), "_creator"));
        let creator = creator.map_err(|error| table_name(class).err().unwrap_or(error))?;
        let creator = creator.cast_into_exact::<Creator>().map_err(PyErr::from)?;
        let draft = {
            let builder = &PyClassGuard::try_from(&fbb).map_err(PyErr::from)?.0;
            builder.start_resolved(creator.get().0.resolve(builder.revision())?.def)
        };
        Ok(Self { builder: fbb.unbind(), creator: creator.unbind(), draft, is_finished: false })
    }

    /// The `add_*` of any field, for those beyond `ADD_METHODS`.
    fn _add<'py>(
        slf: &Bound<'py, Self>,
        index: usize,
        value: &Bound<'py, PyAny>,
    ) -> Result<Bound<'py, PyAny>> {
        Self::add(slf, index, value)
    }

    /// Writes the table, and returns its offset.
    fn finish<'py>(&mut self, py: Python<'py>) -> Result<Bound<'py, PyAny>> {
        self.check_open()?;
        let builder = &mut PyClassGuardMut::try_from(self.builder.bind(py)).map_err(PyErr::from)?.0;
        let offset = builder.end_table(&self.draft)?;
        self.is_finished = true;
        Offset::Written(offset).into_object(py)
    }

    fn __repr__(&self) -> String {
        let state = if self.is_finished { "finished" } else { "open" };
        format!("<{state} {}Builder>", self.draft.def().short_name())
    }
}

/// The `add_*` of the field with this index. CPython tells a method nothing but its receiver, so
/// each index needs a function of its own.
struct Add<const INDEX: usize>;

impl<const INDEX: usize> Callee for Add<INDEX> {
    type Receiver = TableBuilder;

    #[inline(always)]
    fn call<'py>(
        slf: &Bound<'py, TableBuilder>,
        arguments: Arguments<'_, 'py>,
    ) -> Result<Bound<'py, PyAny>> {
        let value = match arguments.positional {
            [value] if !arguments.has_keywords() => value,
            _ => value_by_keyword(&arguments)?,
        };
        TableBuilder::add(slf, INDEX, value)
    }
}

type MakeMethod = for<'py> fn(&Bound<'py, PyType>, &str, &str) -> PyResult<Bound<'py, PyAny>>;

macro_rules! add_methods {
    ($($index:literal)*) => { [$(cpython::method::<Add<$index>>),*] };
}

/// More than any table of the catalog has fields, over all revisions. Later fields get a slower
/// method.
const ADD_METHODS: [MakeMethod; 48] = add_methods!(
    0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23
    24 25 26 27 28 29 30 31 32 33 34 35 36 37 38 39 40 41 42 43 44 45 46 47
);

/// A new subclass of `TableBuilder`. `methods` has the index of each method's field in `creator`.
#[pyfunction]
pub fn new_builder_class<'py>(
    name: &str,
    doc: &str,
    creator: &Bound<'py, Creator>,
    methods: BTreeMap<String, usize>,
) -> PyResult<Bound<'py, PyType>> {
    let class = cpython::plain_subclass(&creator.py().get_type::<TableBuilder>(), name, doc)?;
    class.setattr("_creator", creator)?;
    for (method, index) in methods {
        let signature = &creator.get().0;
        let field = signature.names().get(index).ok_or_else(|| no_field(signature, index))?;
        let doc =
            format!("{method}($self, value)\n--\n\nSet `{field}`, replacing any earlier value.");
        let adder = match ADD_METHODS.get(index) {
            Some(make) => make(&class, &method, &doc)?,
            None => {
                let functools = class.py().import("functools")?;
                functools.call_method1("partialmethod", (class.getattr("_add")?, index))?
            }
        };
        class.setattr(&method, adder)?;
    }
    Ok(class)
}
