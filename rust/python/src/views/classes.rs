//! The Python objects that depend only on a layout: interned names, classes and enum members.
//! Each is made once for each revision, on first use.

use std::sync::{Mutex, PoisonError};

use foldhash::HashMap;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyString, PyTuple};
use ttflat::schema::{EnumDef, Layout, StructDef, TableDef};

pub struct TableClass {
    pub def: &'static TableDef,
    pub class: Py<PyAny>,
    /// The interned attribute name of each field.
    pub attributes: Vec<Py<PyString>>,
}

/// Each list is indexed by the id of a type.
pub struct Classes {
    names: Vec<PyOnceLock<Vec<Py<PyString>>>>,
    tables: Vec<PyOnceLock<Box<TableClass>>>,
    /// An enum's members, or a struct's class alone.
    objects: Vec<PyOnceLock<Vec<Py<PyAny>>>>,
}

fn facade(py: Python<'_>) -> PyResult<Bound<'_, PyModule>> {
    py.import("ttflat._tables.classes")
}

fn slots<T>(layout: &Layout) -> Vec<PyOnceLock<T>> {
    (0..layout.len()).map(|_| PyOnceLock::new()).collect()
}

impl Classes {
    pub fn of(layout: &'static Layout) -> &'static Self {
        static ALL: Mutex<Option<HashMap<usize, &'static Classes>>> = Mutex::new(None);
        let mut all = ALL.lock().unwrap_or_else(PoisonError::into_inner);
        all.get_or_insert_default().entry(std::ptr::from_ref(layout).addr()).or_insert_with(|| {
            Box::leak(Box::new(Self {
                names: slots(layout),
                tables: slots(layout),
                objects: slots(layout),
            }))
        })
    }

    /// The schema's names for the fields or members of the type `id`.
    #[inline]
    pub fn names(
        &self,
        py: Python<'_>,
        id: usize,
        names: impl Iterator<Item = &'static str>,
    ) -> &[Py<PyString>] {
        self.names[id]
            .get_or_init(py, || names.map(|name| PyString::intern(py, name).unbind()).collect())
    }

    #[inline]
    pub fn table(&self, py: Python<'_>, def: &'static TableDef) -> PyResult<&TableClass> {
        let class = self.tables[def.id].get_or_try_init(py, || {
            let facade = facade(py)?;
            let attribute = |field: &ttflat::schema::Field| {
                let name = facade.call_method1("attribute_name", (field.name,))?;
                Ok(PyString::intern(py, name.extract()?).unbind())
            };
            let attributes = def.fields().iter().map(attribute).collect::<PyResult<_>>()?;
            let class = facade.call_method1("table_class", (def.name,))?.unbind();
            PyResult::Ok(Box::new(TableClass { def, class, attributes }))
        });
        Ok(class?)
    }

    #[inline]
    pub fn members(&self, py: Python<'_>, def: &EnumDef) -> PyResult<&[Py<PyAny>]> {
        let members = self.objects[def.id].get_or_try_init(py, || {
            let names: Vec<_> = def.members.iter().map(|member| member.0).collect();
            facade(py)?.call_method1("enum_members", (def.name, names))?.extract()
        });
        Ok(members?)
    }

    pub fn struct_class(&self, py: Python<'_>, def: &StructDef) -> PyResult<&Py<PyAny>> {
        let class = self.objects[def.id].get_or_try_init(py, || {
            let names = PyTuple::new(py, def.fields.iter().map(|field| field.name))?;
            PyResult::Ok(vec![
                facade(py)?.call_method1("struct_class", (def.name, names))?.unbind(),
            ])
        });
        Ok(&class?[0])
    }
}

/// The catalog's declarations in one namespace: name, keyword, and members of all revisions (for
/// a struct, of the last).
#[pyfunction]
pub fn declared_types(namespace: &str) -> Vec<(&'static str, &'static str, Vec<&'static str>)> {
    let types = ttflat::schema::declared_types().iter();
    let inside = types
        .filter(|declared| declared.name.rsplit_once('.').is_some_and(|name| name.0 == namespace));
    let members = |declared: &ttflat::schema::Declared| match declared.keyword {
        "struct" => declared.last_members().collect(),
        _ => declared.members().collect(),
    };
    inside.map(|declared| (declared.name, declared.keyword, members(declared))).collect()
}

/// The fields that any revision gives a table, union tags included.
#[pyfunction]
pub fn field_names(table: &str) -> Vec<String> {
    let declared =
        ttflat::schema::declared_types().iter().filter(|d| d.name == table && d.keyword == "table");
    let with_tag = |name: &str| [format!("{name}_type"), name.to_owned()];
    let mut names: Vec<_> =
        declared.flat_map(|declared| declared.members()).flat_map(with_tag).collect();
    names.retain(|name| ttflat::schema::revisions_with(table, Some(name)).is_some());
    names
}
