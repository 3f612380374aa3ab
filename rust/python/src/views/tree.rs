//! `to_dict`: a table as plain Python objects, in the shape of flatc's JSON.

use foldhash::HashMap;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyInt, PyList, PyString};
use ttflat::json::is_left_out;
use ttflat::read::{Table, Value, Vector, check_expansion};
use ttflat::schema::Type;

use crate::errors::Result;
use crate::views::classes::Classes;
use crate::views::source::plain;

/// Strings and payloads this long are made once, however often the file refers to them.
const SHARED_FROM: usize = 256;

struct Tree<'py> {
    py: Python<'py>,
    classes: &'static Classes,
    shared: HashMap<(*const u8, bool), Bound<'py, PyAny>>,
}

pub fn to_dict<'py>(
    py: Python<'py>,
    classes: &'static Classes,
    table: Table<'_>,
    max_expansion: usize,
) -> Result<Bound<'py, PyAny>> {
    check_expansion(table, max_expansion)?;
    let tree = Tree { py, classes, shared: HashMap::default() }.table(&table);
    tree.map_err(|failure| failure.map(|error| error.in_table(table.def().short_name())))
}

impl<'py> Tree<'py> {
    fn table(&mut self, table: &Table<'_>) -> Result<Bound<'py, PyAny>> {
        let (dict, fields) = (PyDict::new(self.py), table.def().fields());
        let keys =
            self.classes.names(self.py, table.def().id, fields.iter().map(|field| field.name));
        for (field, key) in fields.iter().zip(keys) {
            let value = table.get(field)?;
            if !is_left_out(field, &value) {
                let value = self.value(&value, field.ty);
                dict.set_item(
                    key,
                    value.map_err(|failure| failure.map(|e| e.in_field(field.name)))?,
                )?;
            }
        }
        Ok(dict.into_any())
    }

    #[inline(always)]
    fn value(&mut self, value: &Value<'_>, ty: Type) -> Result<Bound<'py, PyAny>> {
        let py = self.py;
        Ok(match *value {
            Value::Table(ref table) => self.table(table)?,
            Value::Vector(ref vector) => self.vector(vector)?,
            Value::Struct(value) => self.structure(value)?,
            Value::Enum(def, index) => {
                let names =
                    self.classes.names(py, def.id, def.members.iter().map(|member| member.0));
                names[index].bind(py).clone().into_any()
            }
            Value::Absent if matches!(ty, Type::Tag(_)) => intern!(py, "NONE").clone().into_any(),
            Value::Flags(_, 0) => PyInt::new(py, 0).into_any(),
            Value::Flags(def, bits) => {
                PyString::new(py, &def.flags(bits).collect::<Vec<_>>().join(" ")).into_any()
            }
            Value::Text(text) if text.len() >= SHARED_FROM => {
                self.shared.entry((text.as_ptr(), true)).or_insert_with(|| plain(py, value)).clone()
            }
            _ => plain(py, value),
        })
    }

    fn structure(&mut self, value: ttflat::read::Struct<'_>) -> Result<Bound<'py, PyAny>> {
        let (dict, fields) = (PyDict::new(self.py), &value.def().fields);
        let keys =
            self.classes.names(self.py, value.def().id, fields.iter().map(|field| field.name));
        for (field, key) in fields.iter().zip(keys) {
            dict.set_item(key, self.value(&value.get(field)?, field.ty)?)?;
        }
        Ok(dict.into_any())
    }

    fn vector(&mut self, vector: &Vector<'_>) -> Result<Bound<'py, PyAny>> {
        let py = self.py;
        if vector.is_bytes() {
            let copy = || PyBytes::new(py, vector.bytes()).into_any();
            return Ok(match vector.len() < SHARED_FROM {
                true => copy(),
                false => {
                    self.shared.entry((vector.bytes().as_ptr(), false)).or_insert_with(copy).clone()
                }
            });
        }
        let list = PyList::empty(py);
        for index in 0..vector.len() {
            let element = self.value(&vector.get(index)?, vector.element());
            list.append(element.map_err(|failure| failure.map(|error| error.in_item(index)))?)?;
        }
        Ok(list.into_any())
    }
}
