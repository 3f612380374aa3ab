//! Makes the Python class of each table, such as `ttflat.ttnn.MemoryDesc`, and of its builder.
//!
//! One class represents a table in all revisions, and is identified by the table's qualified name.
//! A class has all its attributes set before Python code can see it.

use pyo3::prelude::*;
use pyo3::types::PyType;
use ttflat::AppendMap;
use ttflat::build::Signature;
use ttflat::schema::{field_names, short_name};

use super::codec::Codec;
use crate::builders::builder::{Creator, TableBuilder, define_add_methods};
use crate::cpython::{self, Class, State};
use crate::views::names::{attribute_name, module_of};
use crate::views::view::{TABLE_CLASS, TableView};

/// The tables that represent an operation. Their views get an extra property, `name`.
const OPERATIONS: [&str; 2] = ["tt.target.ttnn.Operation", "tt.target.metal.Command"];

/// Returns the subclass of `ttflat.Table` for the table with this qualified name, and makes the
/// class on first use.
fn table_class(py: Python<'_>, name: &str) -> PyResult<&'static Class<TableView>> {
    static ALL: AppendMap<String, Class<TableView>, 512> = AppendMap::new();
    ALL.get_or_try_insert(name.to_owned(), || new_table_class(py, name))
}

fn new_table_class(py: Python<'_>, name: &str) -> PyResult<Class<TableView>> {
    let fields = field_names(name);
    let attributes = fields.iter().map(|field| attribute_name(py, field));
    let attributes = attributes.collect::<PyResult<Vec<_>>>()?;
    let listed = if fields.is_empty() { "none".to_owned() } else { attributes.join(", ") };
    let doc = format!("A view of a `{name}`. Its fields, over all revisions: {listed}.");
    let result = TableView::hierarchy().subclass(py, &class_name(name), &doc)?;
    let class = result.bind(py);
    class.setattr("_name", name)?;

    let star = if fields.is_empty() { "" } else { "*, " };
    let keywords: String = attributes.iter().flat_map(|name| [name, "=None, "]).collect();
    let doc = format!(
        "create($self, fbb, /, {star}{keywords}**others)\n--\n\n\
         Write this table into `fbb` from its fields, and return its offset."
    );
    let creator = Bound::new(py, Creator(Signature::new(name.to_owned(), fields)))?;
    class.setattr("create", cpython::function::<Creator>(&creator, "create", &doc)?)?;

    // `Table.dumps` and `Table.loads` look the table up by name at each call, which is a noticeable
    // part of the time for a small message. So each class replaces both methods with those of its
    // own `Codec`.
    let codec = Bound::new(py, Codec::new(name.to_owned()))?;
    class.setattr("dumps", codec.getattr("dumps")?)?;
    class.setattr("loads", codec.getattr("loads")?)?;

    if OPERATIONS.contains(&name) {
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

/// The class of the table with this qualified name.
#[pyfunction(name = "table_class")]
fn python_table_class<'py>(py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyType>> {
    Ok(table_class(py, name)?.bind(py).clone())
}

/// Makes a subclass of `TableBuilder` for the table `name`, with an `add_*` method for each of
/// `fields`.
#[pyfunction]
fn new_builder_class<'py>(
    py: Python<'py>,
    name: &str,
    fields: Vec<String>,
) -> PyResult<Bound<'py, PyType>> {
    let doc = format!("Builds a `{name}` in a Builder: call `add_FIELD`, then `finish`.");
    let base = py.get_type::<TableBuilder>();
    let class = cpython::plain_subclass(&base, &(class_name(name) + "Builder"), &doc)?;
    let creator = Creator(Signature::new(name.to_owned(), fields));
    define_add_methods(&class, &creator)?;
    class.setattr("_creator", creator)?;
    class.setattr("Table", table_class(py, name)?.bind(py))?;
    Ok(class)
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    TABLE_CLASS.get_or_init(|| Box::new(table_class));
    module.add_function(wrap_pyfunction!(python_table_class, module)?)?;
    module.add_function(wrap_pyfunction!(new_builder_class, module)?)
}
