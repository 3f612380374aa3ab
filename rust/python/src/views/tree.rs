//! Implements `to_dict`, which converts a table to plain Python objects, in the shape of flatc's
//! JSON.

use foldhash::HashMap;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyInt, PyString};
use ttflat::json::is_left_out;
use ttflat::read::{Budget, Struct, Table, Value, Vector, Visitor, check_expansion};
use ttflat::schema::Type;
use ttflat::{ErrorKind, Result};

use super::names::{EnumNames, StructNames, TableNames};
use super::view::scalar_to_python;
use crate::cpython::{new_list, to_bytes};
use crate::errors::{carry, interruptible_attached};
use crate::once::intern;

type Any<'py> = Bound<'py, PyAny>;

/// A string or byte vector of at least this many bytes is converted only once. All references to it
/// in the file then share one Python object.
const SHARED_FROM: usize = 256;

/// Shared tables can make the result far larger than the buffer, and checking for that takes an
/// extra pass. A buffer up to this size is first converted with a small budget of values instead,
/// and gets the extra pass only if that budget runs out.
const SMALL_BUFFER: usize = 16 << 10;

struct TreeMaker<'py> {
    py: Python<'py>,
    budget: Budget,
    /// The Python objects already made for long strings and byte vectors. The key is the data's
    /// address, and whether the data is text.
    shared: HashMap<(*const u8, bool), Any<'py>>,
}

pub fn to_dict<'py>(py: Python<'py>, table: Table<'_>, max_expansion: usize) -> Result<Any<'py>> {
    let make = |budget| {
        let mut maker = TreeMaker { py, budget, shared: HashMap::default() };
        maker.table(&table).map_err(|error| error.in_table(table.def().short_name()))
    };
    if table.buffer().len() <= SMALL_BUFFER {
        match make(Budget::new(0, max_expansion.min(1))) {
            Err(error) if matches!(error.kind(), ErrorKind::Limit) => {}
            tree => return tree,
        }
    }
    interruptible_attached(|| check_expansion(table, max_expansion))?;
    make(Budget::unlimited())
}

impl Visitor<'_> for TreeMaker<'_> {
    #[inline(always)]
    fn budget(&mut self) -> &mut Budget {
        &mut self.budget
    }

    fn checkpoint(&mut self) -> Result<()> {
        self.py.check_signals().map_err(carry)
    }
}

impl<'py> TreeMaker<'py> {
    fn table(&mut self, table: &Table<'_>) -> Result<Any<'py>> {
        let py = self.py;
        let names = &TableNames::of(py, table.def()).map_err(carry)?.fields;
        let dict = PyDict::new(py);
        self.fields(
            table,
            #[inline(always)]
            |this, field, value| {
                if is_left_out(field, &value) {
                    return Ok(());
                }
                dict.set_item(&names[field.index].key, this.value(&value, field.ty)?).map_err(carry)
            },
        )?;
        Ok(dict.into_any())
    }

    #[inline(always)]
    fn value(&mut self, value: &Value<'_>, ty: Type) -> Result<Any<'py>> {
        let py = self.py;
        match *value {
            Value::Table(ref table) => self.table(table),
            Value::Vector(ref vector) if vector.is_bytes() => self.payload(vector.bytes()),
            Value::Vector(ref vector) => self.vector(vector),
            Value::Struct(value) => self.structure(value),
            Value::Enum(def, index) => {
                Ok(EnumNames::of(py, def).map_err(carry)?.names[index].bind(py).clone().into_any())
            }
            Value::Absent if matches!(ty, Type::Tag(_)) => {
                Ok(intern!(py, "NONE").clone().into_any())
            }
            Value::Flags(_, 0) => Ok(PyInt::new(py, 0).into_any()),
            Value::Flags(def, bits) => {
                Ok(PyString::new(py, &def.flags(bits).collect::<Vec<_>>().join(" ")).into_any())
            }
            Value::Text(text) if text.len() >= SHARED_FROM => {
                self.once((text.as_ptr(), true), || Ok(scalar_to_python(py, value)?))
            }
            _ => Ok(scalar_to_python(py, value)?),
        }
    }

    fn once(
        &mut self,
        key: (*const u8, bool),
        make: impl FnOnce() -> Result<Any<'py>>,
    ) -> Result<Any<'py>> {
        if let Some(made) = self.shared.get(&key) {
            return Ok(made.clone());
        }
        let made = make()?;
        self.shared.insert(key, made.clone());
        Ok(made)
    }

    fn structure(&mut self, value: Struct<'_>) -> Result<Any<'py>> {
        let keys = &StructNames::of(self.py, value.def()).map_err(carry)?.keys;
        let dict = PyDict::new(self.py);
        for (field, key) in value.def().fields.iter().zip(keys) {
            dict.set_item(key, self.value(&value.get(field)?, field.ty)?).map_err(carry)?;
        }
        Ok(dict.into_any())
    }

    fn payload(&mut self, bytes: &[u8]) -> Result<Any<'py>> {
        let py = self.py;
        if bytes.len() < SHARED_FROM {
            return Ok(PyBytes::new(py, bytes).into_any());
        }
        self.once((bytes.as_ptr(), false), || Ok(to_bytes(py, bytes)?.into_any()))
    }

    fn vector(&mut self, vector: &Vector<'_>) -> Result<Any<'py>> {
        self.charge(vector.len())?;
        let list = new_list(self.py, vector.len(), |index| {
            self.value(&vector.get(index)?, vector.element()).map_err(|error| error.in_item(index))
        });
        Ok(list?.into_any())
    }
}
