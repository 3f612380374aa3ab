//! `to_dict`: a table as plain Python objects, in the shape of flatc's JSON.

use foldhash::HashMap;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyInt, PyString};
use ttflat::json::is_left_out;
use ttflat::read::{MAX_DEPTH, Struct, Table, Value, Vector, check_expansion};
use ttflat::schema::Type;
use ttflat_flat::read::{TableMemo, too_deep};

use super::names::{EnumNames, StructNames, TableNames};
use super::quick::quick_value;
use super::view::plain;
use crate::cpython::{new_list, to_bytes};
use crate::errors::{Result, interruptible_attached};
use crate::once::intern;

type Object<'py> = Bound<'py, PyAny>;

/// Strings and payloads this long are made once, however often the file refers to them.
const SHARED_FROM: usize = 256;

/// So many values are made before the whole tree is measured against its limit. That spares a
/// small message the measuring. It is also how many are made between two looks for Ctrl-C.
const VALUES_PER_CHECK: usize = 4096;

struct TreeMaker<'a, 'py> {
    py: Python<'py>,
    /// The root and its limit, until it has been measured.
    unmeasured: Option<(Table<'a>, usize)>,
    values_until_check: usize,
    /// Long strings and payloads, by their address and whether they are text.
    shared: HashMap<(*const u8, bool), Object<'py>>,
    /// The dicts of recent tables. Copying one is quicker than filling another.
    recent: TableMemo<Option<Bound<'py, PyDict>>>,
}

pub fn to_dict<'py>(
    py: Python<'py>,
    table: Table<'_>,
    max_expansion: usize,
) -> Result<Object<'py>> {
    let mut maker = TreeMaker {
        py,
        unmeasured: Some((table, max_expansion)),
        values_until_check: VALUES_PER_CHECK,
        shared: HashMap::default(),
        recent: TableMemo::default(),
    };
    if max_expansion == 0 || table.buffer().len() > VALUES_PER_CHECK {
        maker.check()?;
    }
    let tree = maker.table(&table, 0);
    tree.map_err(|failure| failure.map(|error| error.in_table(table.def().short_name())))
}

impl<'py> TreeMaker<'_, 'py> {
    #[inline(always)]
    fn count(&mut self, values: usize) -> Result<()> {
        match self.values_until_check.checked_sub(values) {
            Some(left) => self.values_until_check = left,
            None => self.check()?,
        }
        Ok(())
    }

    #[cold]
    fn check(&mut self) -> Result<()> {
        self.values_until_check = VALUES_PER_CHECK;
        if let Some((root, max_expansion)) = self.unmeasured.take() {
            interruptible_attached(|| check_expansion(root, max_expansion))?;
        }
        Ok(self.py.check_signals()?)
    }

    fn table(&mut self, table: &Table<'_>, depth: usize) -> Result<Object<'py>> {
        if depth > MAX_DEPTH {
            return Err(too_deep().into());
        }
        let fields = &TableNames::of(self.py, table.def())?.fields;
        self.count(1 + fields.len())?;
        let earlier = self.recent.get(table, 0).flatten();
        let dict = match &earlier {
            Some(earlier) => earlier.copy()?,
            None => PyDict::new(self.py),
        };
        for names in fields {
            let field = names.field;
            // A copy already has the right numbers and strings, but must not share a dict or list.
            if earlier.is_some()
                && matches!(field.ty, Type::Scalar(_) | Type::Enum(_) | Type::Tag(_) | Type::String)
            {
                continue;
            }
            if field.ty.is_offset() && table.locate(field.slot).is_none() {
                continue;
            }
            let py = self.py;
            let name = |names: &EnumNames, index: usize| {
                Some(names.names[index].bind(py).clone().into_any())
            };
            let is_shared = matches!(field.ty, Type::String)
                && table.raw(field).is_ok_and(|text| text.len() >= SHARED_FROM);
            if !is_shared && let Some(value) = quick_value(py, table, names, name) {
                dict.set_item(&names.key, value)?;
                continue;
            }
            let value = table.get(field)?;
            if !is_left_out(field, &value) {
                let value = self.value(&value, field.ty, depth);
                dict.set_item(
                    &names.key,
                    value.map_err(|failure| failure.map(|error| error.in_field(field.name)))?,
                )?;
            }
        }
        if earlier.is_none() && self.unmeasured.is_none() {
            self.recent.put(table, 0, Some(dict.clone()));
        }
        Ok(dict.into_any())
    }

    #[inline(always)]
    fn value(&mut self, value: &Value<'_>, ty: Type, depth: usize) -> Result<Object<'py>> {
        let py = self.py;
        match *value {
            Value::Table(ref table) => self.table(table, depth + 1),
            Value::Vector(ref vector) if vector.is_bytes() => self.payload(vector.bytes()),
            Value::Vector(ref vector) => self.vector(vector, depth),
            Value::Struct(value) => self.structure(value),
            Value::Enum(def, index) => {
                Ok(EnumNames::of(py, def)?.names[index].bind(py).clone().into_any())
            }
            Value::Absent if matches!(ty, Type::Tag(_)) => {
                Ok(intern!(py, "NONE").clone().into_any())
            }
            Value::Flags(_, 0) => Ok(PyInt::new(py, 0).into_any()),
            Value::Flags(def, bits) => {
                Ok(PyString::new(py, &def.flags(bits).collect::<Vec<_>>().join(" ")).into_any())
            }
            Value::Text(text) if text.len() >= SHARED_FROM => {
                self.once((text.as_ptr(), true), || plain(py, value))
            }
            _ => plain(py, value),
        }
    }

    fn once(
        &mut self,
        key: (*const u8, bool),
        make: impl FnOnce() -> Result<Object<'py>>,
    ) -> Result<Object<'py>> {
        if let Some(made) = self.shared.get(&key) {
            return Ok(made.clone());
        }
        let made = make()?;
        self.shared.insert(key, made.clone());
        Ok(made)
    }

    fn structure(&mut self, value: Struct<'_>) -> Result<Object<'py>> {
        let dict = PyDict::new(self.py);
        for (field, key) in
            value.def().fields.iter().zip(&StructNames::of(self.py, value.def())?.keys)
        {
            dict.set_item(key, self.value(&value.get(field)?, field.ty, 0)?)?;
        }
        Ok(dict.into_any())
    }

    fn payload(&mut self, bytes: &[u8]) -> Result<Object<'py>> {
        let py = self.py;
        if bytes.len() < SHARED_FROM {
            return Ok(PyBytes::new(py, bytes).into_any());
        }
        self.once((bytes.as_ptr(), false), || Ok(to_bytes(py, bytes)?.into_any()))
    }

    fn vector(&mut self, vector: &Vector<'_>, depth: usize) -> Result<Object<'py>> {
        self.count(vector.len())?;
        let py = self.py;
        let list = new_list(py, vector.len(), |index| {
            let element = self.value(&vector.get(index)?, vector.element(), depth);
            element.map_err(|failure| failure.map(|error| error.in_item(index)))
        });
        Ok(list?.into_any())
    }
}
