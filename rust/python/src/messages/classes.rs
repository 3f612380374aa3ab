//! Makes the Python class of each table, such as `ttflat.ttnn.MemoryDesc`, and of its builder.
//!
//! One class represents a table of the catalog in all revisions. A table of a loaded schema has a
//! class of its own, even if the catalog has a table of that name. A class has all its attributes
//! set before Python code can see it.

use pyo3::prelude::*;
use pyo3::types::PyType;
use ttflat::schema::{field_names, short_name};
use ttflat::{AppendMap, Revision, Schema};

use super::codec::Codec;
use super::pickling::{Reduced, reduce_to_class};
use crate::builders::builder::{Creator, TableBuilder, define_add_methods};
use crate::cpython::{self, Arguments, Callee, Class, State};
use crate::errors::Result;
use crate::schema::Schema as SchemaObject;
use crate::views::names::{attribute_name, module_of};
use crate::views::table::TableType;
use crate::views::view::{TABLE_CLASS, TableView};

/// The tables that represent an operation. Their views get an extra property, `name`.
const OPERATIONS: [&str; 2] = ["tt.target.ttnn.Operation", "tt.target.metal.Command"];

/// The object that the `create` of a table class is bound to.
#[pyclass(frozen, module = "ttflat._core")]
struct Create {
    table: TableType,
    creator: Py<Creator>,
}

impl Callee for Create {
    type Receiver = Self;

    #[inline(always)]
    fn call<'py>(
        create: &Bound<'py, Self>,
        arguments: Arguments<'_, 'py>,
    ) -> Result<Bound<'py, PyAny>> {
        Creator::call(create.get().creator.bind(create.py()), arguments)
    }
}

#[pymethods]
impl Create {
    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Reduced<'py>> {
        reduce_to_class(py, &self.table)
    }
}

/// Returns the subclass of `ttflat.Table` for the table with this qualified name, and makes the
/// class on first use. `schema` may be any revision, or `None`, for a table of the catalog.
fn table_class(
    py: Python<'_>,
    name: &str,
    schema: Option<Schema>,
) -> PyResult<&'static Class<TableView>> {
    static ALL: AppendMap<(Option<usize>, String), Class<TableView>, 512> = AppendMap::new();
    let loaded = schema.filter(|&schema| Revision::of_schema(schema).is_none());
    let table = TableType { name: name.to_owned(), loaded };
    ALL.get_or_try_insert((loaded.map(Schema::key), name.to_owned()), || new_table_class(py, table))
}

/// The names of a table's fields. For a table of the catalog, these are the names of all revisions.
fn fields_of(table: &TableType) -> Vec<String> {
    let Some(schema) = table.loaded else { return field_names(&table.name) };
    let fields = schema.layout().table(&table.name).map(|def| def.fields()).unwrap_or_default();
    fields.iter().map(|field| field.name.to_owned()).collect()
}

/// If `class` belongs to a loaded schema, records that schema in the class, and makes the class
/// picklable. `key` is the class's name in the schema.
fn adopt(class: &Bound<'_, PyType>, table: &TableType, key: &str) -> PyResult<()> {
    let py = class.py();
    let Some(loaded) = table.loaded else { return Ok(()) };
    let schema = SchemaObject::object(py, loaded)?;
    class.setattr("_schema", schema)?;
    py.import("ttflat._tables.loaded")?.call_method1("register", (class, schema, key)).map(drop)
}

fn new_table_class(py: Python<'_>, table: TableType) -> PyResult<Class<TableView>> {
    let name = &table.name[..];
    let fields = fields_of(&table);
    let attributes = fields.iter().map(|field| attribute_name(py, field));
    let attributes = attributes.collect::<PyResult<Vec<_>>>()?;
    let listed = if fields.is_empty() { "none".to_owned() } else { attributes.join(", ") };
    let scope = if table.loaded.is_none() { ", over all revisions" } else { "" };
    let doc = format!("A view of a `{name}`. Its fields{scope}: {listed}.");
    let result = TableView::hierarchy().subclass(py, &class_name(name), &doc)?;
    let class = result.bind(py);
    class.setattr("_name", name)?;
    adopt(class, &table, name)?;

    let star = if fields.is_empty() { "" } else { "*, " };
    let keywords: String = attributes.iter().flat_map(|name| [name, "=None, "]).collect();
    let doc = format!(
        "create($self, fbb, /, {star}{keywords}**others)\n--\n\n\
         Write this table into `fbb` from its fields, and return its offset."
    );
    let creator = Py::new(py, Creator::new(&table, fields))?;
    let create = Bound::new(py, Create { table: table.clone(), creator })?;
    class.setattr("create", cpython::function::<Create>(&create, "create", &doc)?)?;

    // `Table.dumps` and `Table.loads` look the table up by name at each call, which is a noticeable
    // part of the time for a small message. So each class replaces both methods with those of its
    // own `Codec`.
    let codec = Bound::new(py, Codec::new(table.clone()))?;
    class.setattr("dumps", codec.getattr("dumps")?)?;
    class.setattr("loads", codec.getattr("loads")?)?;

    if table.loaded.is_none() && OPERATIONS.contains(&name) {
        let doc = "The operation's name in its MLIR text, or else the name of its table.";
        let arguments = (class.getattr("_operation_name")?, py.None(), py.None(), doc);
        class.setattr("name", py.import("builtins")?.call_method1("property", arguments)?)?;
    }
    Ok(result)
}

/// The name of a table's class, with its module in front.
fn class_name(table: &str) -> String {
    format!("{}.{}", module_of(table), short_name(table))
}

/// The class of the table with this qualified name, in a loaded `schema` or else in the catalog.
#[pyfunction(name = "table_class", signature = (name, schema = None))]
fn python_table_class<'py>(
    py: Python<'py>,
    name: &str,
    schema: Option<&SchemaObject>,
) -> PyResult<Bound<'py, PyType>> {
    Ok(table_class(py, name, schema.map(|schema| schema.0))?.bind(py).clone())
}

/// Makes a subclass of `TableBuilder` for the table `name`, with an `add_*` method for each of
/// `fields`.
#[pyfunction(signature = (name, fields, schema = None))]
fn new_builder_class<'py>(
    py: Python<'py>,
    name: &str,
    fields: Vec<String>,
    schema: Option<&SchemaObject>,
) -> PyResult<Bound<'py, PyType>> {
    let table = TableType { name: name.to_owned(), loaded: schema.map(|schema| schema.0) };
    let doc = format!("Builds a `{name}` in a Builder: call `add_FIELD`, then `finish`.");
    let base = py.get_type::<TableBuilder>();
    let class = cpython::plain_subclass(&base, &(class_name(name) + "Builder"), &doc)?;
    adopt(&class, &table, &format!("{name}Builder"))?;
    let creator = Creator::new(&table, fields);
    define_add_methods(&class, &creator)?;
    class.setattr("_creator", creator)?;
    class.setattr("Table", table_class(py, name, table.loaded)?.bind(py))?;
    Ok(class)
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    TABLE_CLASS.get_or_init(|| Box::new(table_class));
    module.add_function(wrap_pyfunction!(python_table_class, module)?)?;
    module.add_function(wrap_pyfunction!(new_builder_class, module)?)
}
