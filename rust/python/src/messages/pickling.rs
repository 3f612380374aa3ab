//! Pickles the methods of table classes, and vectors.

use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyList, PyTuple};
use ttflat::batch::MessageType;
use ttflat::schema::{Field, TableDef, Type};
use ttflat::{build, error};

use crate::builders::input::Object;
use crate::cpython::{State, state_of, to_bytes};
use crate::errors::{Result, interruptible_attached};
use crate::schema::schema_object;
use crate::views::names::classes;
use crate::views::table::TableType;
use crate::views::view::{TableView, VectorView};

/// The result of `__reduce__`: a function that restores an object, and its arguments.
pub type Reduced<'py> = (Bound<'py, PyAny>, Bound<'py, PyTuple>);

/// Pickles an object that a method of the class of `table` is bound to.
///
/// Python pickles such a method as `getattr(object, name)`. The class has the same method under the
/// same name, so the object is restored as the class.
pub fn reduce_to_class<'py>(py: Python<'py>, table: &TableType) -> PyResult<Reduced<'py>> {
    let arguments = (&table.name, schema_object(py, table.loaded)?);
    Ok((classes(py)?.getattr("restore_class")?, arguments.into_pyobject(py)?))
}

/// The table that has the field of `vector`, if `vector` holds tables, and a message of that table
/// can hold the vector alone and in its present order.
fn holder_of(vector: &VectorView) -> Option<&'static TableDef> {
    let field = vector.field;
    let holder = vector.message.schema().layout().table(field.table)?;
    let is_field = |other: &Field| std::ptr::eq(other, field);
    // The field of an outline belongs to no table of the revision.
    let fits = matches!(field.ty, Type::Vector(Type::Table(_)))
        && !field.is_sorted
        && holder.fields().iter().any(is_field)
        && holder.fields().iter().all(|other| is_field(other) || !other.is_required);
    fits.then_some(holder)
}

/// Pickles a vector as the list of its elements.
///
/// Tables travel in one message where they can, so that whatever they share is stored once. All the
/// programs of a file may refer to one MLIR text, for example.
#[pyfunction]
fn reduce_vector<'py>(object: &Bound<'py, PyAny>) -> Result<Reduced<'py>> {
    let py = object.py();
    let expected = || error!(Type, "expected a ttflat.Vector");
    let vector = state_of::<VectorView>(object).ok_or_else(expected)?;
    let elements = vector.to_list(py)?;
    let Some(holder) = holder_of(vector) else {
        return Ok((py.get_type::<PyList>().into_any(), (elements,).into_pyobject(py)?));
    };
    let (schema, field) = (vector.message.schema(), vector.field.name);
    let tree = Object([(field, elements)].into_py_dict(py)?.into_any());
    let write = || build::dumps_message(MessageType::of(holder, schema), &tree);
    let message = interruptible_attached(write);
    let message = message.map_err(|failure| vector.message.source.get().in_file(failure))?;
    let origin = schema_object(py, Some(schema))?;
    let arguments = (holder.name, to_bytes(py, &message)?, origin, field);
    Ok((classes(py)?.getattr("restore_vector")?, arguments.into_pyobject(py)?))
}

/// Call this after the classes `Table` and `Vector` are made.
pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    let py = module.py();
    // Pickle finds an unbound method, such as `Op.to_dict`, through the class that defines it.
    let methods = TableView::hierarchy().root().bind(py).bases().get_item(0)?;
    module.setattr("TableMethods", methods)?;
    // This is no `__reduce__` method, because the module of views cannot depend on the builders.
    let reducer =
        (VectorView::hierarchy().root().bind(py), wrap_pyfunction!(reduce_vector, module)?);
    py.import("copyreg")?.call_method1("pickle", reducer).map(drop)
}
