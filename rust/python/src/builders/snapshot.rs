//! Copies of values that a builder writes later, when the caller may have changed them.

use foldhash::HashMap;
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes, PyDict, PyFrozenSet, PyList, PyMemoryView};
use ttflat::build::{Input, Item};
use ttflat::read::MAX_DEPTH;

use crate::buffers::arrays::as_ndarray;
use crate::builders::input::Object;
use crate::views::vector::Vector;

type Any<'py> = Bound<'py, PyAny>;

/// `value`, with all that could change in it copied.
pub fn snapshot<'py>(value: &Any<'py>) -> PyResult<Any<'py>> {
    // A level of tables is a dict and perhaps a list. What lies deeper is refused when written.
    Copies::default().of(value, 2 * MAX_DEPTH + 4)
}

/// Each original and its copy, by address, so that shared and circular values are copied once.
#[derive(Default)]
struct Copies<'py>(HashMap<usize, [Any<'py>; 2]>);

impl<'py> Copies<'py> {
    fn of(&mut self, value: &Any<'py>, depth: usize) -> PyResult<Any<'py>> {
        let (py, object) = (value.py(), Object(value.clone()));
        let is_map = match object.item() {
            Ok(Item::Map) if depth > 0 => true,
            Ok(Item::List) if depth > 0 && !value.is_instance_of::<Vector>() => false,
            Ok(Item::Set) => return py.get_type::<PyFrozenSet>().call1((value,)),
            _ => return Ok(object.0),
        };
        if let Some([_, copy]) = self.0.get(&value.as_ptr().addr()) {
            return Ok(copy.clone());
        }
        if is_map {
            let (entries, copy) = (PyDict::new(py), PyDict::new(py));
            entries.call_method1("update", (value,))?;
            self.remember(value, &copy);
            for (key, entry) in entries {
                copy.set_item(key, self.of(&entry, depth - 1)?)?;
            }
            return Ok(copy.into_any());
        }
        if let Some(array) = as_ndarray(value) {
            return Ok(self.remember(value, &array.call_method0("copy")?));
        }
        if value.is_instance_of::<PyByteArray>() || value.is_instance_of::<PyMemoryView>() {
            return Ok(self.remember(value, &py.get_type::<PyBytes>().call1((value,))?));
        }
        if object.field_names().is_some() {
            return Ok(object.0);
        }
        let copy = PyList::empty(py);
        self.remember(value, &copy);
        for element in value.try_iter()? {
            copy.append(self.of(&element?, depth - 1)?)?;
        }
        Ok(copy.into_any())
    }

    fn remember(&mut self, original: &Any<'py>, copy: &Any<'py>) -> Any<'py> {
        self.0.insert(original.as_ptr().addr(), [original.clone(), copy.clone()]);
        copy.clone()
    }
}
