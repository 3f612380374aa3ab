//! `ttflat.Builder`, and the two ways to write a table into it: a table's `create` function, and
//! `ttflat.TableBuilder`.

use bytemuck::TransparentWrapper;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList, PyType};
use ttflat::build::{
    self, Copied, FieldSink, Input, Item, OpenTable, Resolved, Signature, snapshot,
};
use ttflat::error;

use super::input::{Object, Offset, fast_bits};
use crate::cpython::{self, Arguments, Callee, classify, state_of, to_bytes};
use crate::errors::{Failure, Result};
use crate::once::intern;
use crate::revision::{self, Revision};
use crate::schema::Schema;
use crate::views::names::{TableNames, attribute_name};
use crate::views::table::{TableType, framing_argument};

/// Builds one message, a table at a time. `revision` is the revision, or the loaded schema, in
/// which the tables of the catalog are looked up. It defaults to the newest revision.
#[pyclass(module = "ttflat")]
pub struct Builder(pub build::Builder);

#[pymethods]
impl Builder {
    #[new]
    #[pyo3(signature = (revision = None))]
    fn new(revision: Option<&Bound<'_, PyAny>>) -> Result<Self> {
        if let Some(schema) = revision.and_then(|revision| revision.cast_exact::<Schema>().ok()) {
            return Ok(Self(build::Builder::new(schema.get().0)));
        }
        let revision = revision::optional(revision)?.unwrap_or_else(ttflat::Revision::newest);
        Ok(Self(build::Builder::new(revision)))
    }

    /// The revision that the builder writes, or `None` if the builder was made for a loaded schema.
    #[getter]
    fn revision(&self) -> Option<Revision> {
        ttflat::Revision::of_schema(self.0.schema()).map(Revision)
    }

    /// Writes a string, and returns an offset that several fields can share.
    fn create_string<'py>(&mut self, py: Python<'py>, text: &str) -> Result<Bound<'py, PyAny>> {
        Offset::Written(self.0.create_string(text)?).into_object(py)
    }

    /// Returns the offset of a vector that several fields can share. The elements are checked when
    /// a field takes the offset.
    fn create_vector<'py>(
        slf: &Bound<'py, Self>,
        values: Bound<'py, PyAny>,
    ) -> Result<Bound<'py, PyAny>> {
        let py = values.py();
        let values = Object(values);
        let list = match values.item()? {
            Item::Text(_) | Item::Map => {
                return Err(error!(Type, "expected a sequence, found {}", values.describe()).into());
            }
            Item::List | Item::Bytes(_) => values,
            _ => Object(py.get_type::<PyList>().call1((values.0,))?),
        };
        // The Python code that yields the values may use this builder, so the builder must not stay
        // borrowed during the snapshot.
        let borrow = || PyClassGuard::try_from(slf).map_err(PyErr::from);
        let schema = borrow()?.0.schema();
        let list = snapshot(&list, schema)?;
        let builder_id = borrow()?.0.builder_id();
        Offset::Vector(Copied::SharedList { builder_id, list }.into()).into_object(py)
    }

    /// Finishes the message with `root` as its root table, and returns its bytes. If `root` is the
    /// root table of a file format, the file identifier is written too.
    #[pyo3(signature = (root, *, framing = None))]
    fn finish<'py>(
        &mut self,
        root: Bound<'py, PyAny>,
        framing: Option<&str>,
    ) -> Result<Bound<'py, PyBytes>> {
        let framing = framing_argument(framing)?;
        match state_of(&root) {
            Some(&Offset::Written(offset)) => {
                to_bytes(root.py(), self.0.finish_framed(offset, framing)?)
            }
            Some(Offset::Vector(_)) => Err(error!(Type, "expected a table, found a vector").into()),
            None => Err(error!(
                Type,
                "expected the Offset of a table, found {}",
                Object(root).describe()
            )
            .into()),
        }
    }

    /// Starts a new message in the same memory. Offsets from before the reset become invalid, and
    /// using them raises an error.
    fn reset(&mut self) {
        self.0.reset();
    }

    fn __repr__(&self) -> String {
        format!("<ttflat.{:?}>", self.0)
    }
}

/// The data that a table's `create` function and builder class need: the table's name, the names
/// of its fields in all revisions, and its schema if that is a loaded one.
#[pyclass(frozen, module = "ttflat._core")]
pub struct Creator {
    signature: Signature,
    loaded: Option<ttflat::Schema>,
}

impl Creator {
    pub fn new(table: &TableType, fields: Vec<String>) -> Self {
        Self { signature: Signature::new(table.name.clone(), fields), loaded: table.loaded }
    }

    /// The table's definition for `builder`. A table of a loaded schema is the same in every
    /// builder.
    #[inline(always)]
    fn resolve(&self, builder: &build::Builder) -> ttflat::Result<&Resolved> {
        self.signature.resolve(self.loaded.unwrap_or(builder.schema()))
    }

    /// Sets a field by looking up its name as text. This is the slow path, for a keyword argument
    /// whose address matches none of the table's interned attribute names.
    #[inline(never)]
    fn set_by_name<'py>(
        &self,
        table: &mut OpenTable<Object<'py>>,
        name: &Object<'py>,
        value: &Object<'py>,
    ) -> ttflat::Result<()> {
        let name = name.field_name()?;
        let is_known = |known: &String| known == name || Some(&known[..]) == name.strip_suffix('_');
        // `None` is the default of every keyword, so accept it even for a field that this revision
        // lacks.
        if value.0.is_none() && self.signature.names().iter().any(is_known) {
            return Ok(());
        }
        table.set(name, value)
    }
}

impl Callee for Creator {
    type Receiver = Self;

    #[inline(always)]
    fn call<'py>(
        creator: &Bound<'py, Self>,
        arguments: Arguments<'_, 'py>,
    ) -> Result<Bound<'py, PyAny>> {
        let py = creator.py();
        let [fbb] = arguments.positional else {
            return Err(error!(Type, "create takes a Builder, and then the fields by name").into());
        };
        let Ok(fbb) = fbb.cast_exact::<Builder>() else {
            return Err(error!(
                Type,
                "expected a Builder, found {}",
                Object::wrap_ref(fbb).describe()
            )
            .into());
        };
        let mut builder = PyClassGuardMut::try_from(fbb).map_err(PyErr::from)?;
        let resolved = creator.get().resolve(&builder.0)?;
        let names = TableNames::of(py, resolved.def)?;
        let offset = builder.0.create_resolved(resolved, |table| {
            for (keyword, value) in arguments.keywords() {
                match names.by_attribute(keyword.as_ptr().addr()) {
                    Some(names) => match fast_bits(names, &classify(value)) {
                        Some(bits) => table.set_bits(names.step, bits)?,
                        None if value.is_none() => {}
                        None => table.set_step(names.step, Object::wrap_ref(value))?,
                    },
                    None => creator.get().set_by_name(
                        table,
                        Object::wrap_ref(&keyword),
                        Object::wrap_ref(value),
                    )?,
                }
            }
            Ok(())
        })?;
        Offset::Written(offset).into_object(py)
    }
}

/// Builds one table with `add_FIELD` calls and then `finish`.
#[pyclass(subclass, module = "ttflat")]
pub struct TableBuilder {
    builder: Py<Builder>,
    creator: Py<Creator>,
    table_builder: build::TableBuilder,
    is_finished: bool,
}

impl TableBuilder {
    #[inline(always)]
    fn check_open(&self) -> Result<()> {
        if self.is_finished {
            return Err(error!(
                Value,
                "this {}Builder is already finished",
                self.table_builder.def().short_name()
            )
            .into());
        }
        Ok(())
    }

    /// Sets one field to `value`. `index` is the field's position in the creator's list of names.
    fn add<'py>(
        slf: &Bound<'py, Self>,
        index: usize,
        value: &Bound<'py, PyAny>,
    ) -> Result<Bound<'py, PyAny>> {
        let py = slf.py();
        let this = &mut *PyClassGuardMut::try_from(slf).map_err(PyErr::from)?;
        this.check_open()?;
        let builder = &mut PyClassGuardMut::try_from(this.builder.bind(py)).map_err(PyErr::from)?.0;
        let creator = this.creator.get();
        let signature = &creator.signature;
        let value = Object::wrap_ref(value);
        let Some(&field) = creator.resolve(builder)?.fields.get(index) else {
            return Err(no_field(signature, index));
        };
        match field {
            Some(field) => builder.add_resolved(&mut this.table_builder, field, value)?,
            None => _ = builder.add(&mut this.table_builder, &signature.names()[index], value)?,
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
        // Only the builder class of a table has a creator. `TableBuilder` itself has none.
        let creator = creator.map_err(|error| TableType::of(class).err().unwrap_or(error))?;
        let creator = creator.cast_into_exact::<Creator>().map_err(PyErr::from)?;
        let table_builder = {
            let builder = &PyClassGuard::try_from(&fbb).map_err(PyErr::from)?.0;
            builder.start_resolved(creator.get().resolve(builder)?)
        };
        Ok(Self {
            builder: fbb.unbind(),
            creator: creator.unbind(),
            table_builder,
            is_finished: false,
        })
    }

    /// Sets the field with this index. The `add_*` method of a field calls this if the index is too
    /// large for `ADD_METHODS`.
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
        let offset = builder.end_table(&self.table_builder)?;
        self.is_finished = true;
        Offset::Written(offset).into_object(py)
    }

    fn __repr__(&self) -> String {
        let state = if self.is_finished { "finished" } else { "open" };
        format!("<{state} {}Builder>", self.table_builder.def().short_name())
    }
}

/// The `add_*` method for the field with this index. CPython passes no extra data to a C method, so
/// each index needs its own function.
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

/// Functions that make the fast `add_*` methods for a table's first 48 fields. No table in the
/// catalog has that many fields, even over all revisions. Any further field gets a slower method.
const ADD_METHODS: [MakeMethod; 48] = add_methods!(
    0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23
    24 25 26 27 28 29 30 31 32 33 34 35 36 37 38 39 40 41 42 43 44 45 46 47
);

/// Gives `class`, a subclass of `TableBuilder`, an `add_*` method for each field of `creator`.
pub fn define_add_methods(class: &Bound<'_, PyType>, creator: &Creator) -> PyResult<()> {
    for (index, field) in creator.signature.names().iter().enumerate() {
        let attribute = attribute_name(class.py(), field)?;
        for spelling in [field].into_iter().chain((attribute != *field).then_some(&attribute)) {
            let name = format!("add_{spelling}");
            let doc =
                format!("{name}($self, value)\n--\n\nSet `{field}`, replacing any earlier value.");
            let method = match ADD_METHODS.get(index) {
                Some(make) => make(class, &name, &doc)?,
                None => {
                    let functools = class.py().import("functools")?;
                    functools.call_method1("partialmethod", (class.getattr("_add")?, index))?
                }
            };
            class.setattr(&name, method)?;
        }
    }
    Ok(())
}
