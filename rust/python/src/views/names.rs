//! The Python objects that depend only on a layout: interned names, classes and enum members.
//!
//! Each is made on first use, and kept by the address of its definition. A name in source code is
//! interned too, so its address alone tells which field or member it is.

use once_cell::race::OnceBox;
use pyo3::prelude::*;
use pyo3::types::{PyString, PyTuple, PyType};
use ttflat::AppendMap;
use ttflat::schema::Step;
use ttflat::schema::{EnumDef, Field, StructDef, TableDef, Type};

type ByAddress<T> = AppendMap<usize, T, 4096>;

fn address<T>(def: &'static T) -> usize {
    std::ptr::from_ref(def).addr()
}

/// The Python module that makes the classes.
pub fn classes(py: Python<'_>) -> PyResult<Bound<'_, PyModule>> {
    py.import("ttflat._tables.classes")
}

fn intern(py: Python<'_>, name: &str) -> Py<PyString> {
    PyString::intern(py, name).unbind()
}

pub struct FieldNames {
    pub field: &'static Field,
    pub step: &'static Step,
    /// The schema's name.
    pub key: Py<PyString>,
    /// The same, with an underscore after a keyword or the name of a method.
    pub attribute: Py<PyString>,
    /// For an enum or the tag of a union, its members.
    pub members: Option<&'static EnumNames>,
}

pub struct TableNames {
    pub def: &'static TableDef,
    pub fields: Box<[FieldNames]>,
}

impl TableNames {
    #[inline(always)]
    pub fn of(py: Python<'_>, def: &'static TableDef) -> PyResult<&'static Self> {
        static ALL: ByAddress<TableNames> = AppendMap::new();
        ALL.get_or_try_insert(address(def), || Self::new(py, def))
    }

    fn new(py: Python<'_>, def: &'static TableDef) -> PyResult<Self> {
        let mut fields = Vec::new();
        for field in def.fields() {
            let attribute = classes(py)?.call_method1("attribute_name", (field.name,))?;
            let members = match field.ty {
                Type::Enum(def) => Some(EnumNames::of(py, def)?),
                Type::Tag(def) => Some(EnumNames::of(py, &def.tags)?),
                _ => None,
            };
            let attribute = intern(py, attribute.extract()?);
            let (step, key) = (def.plan().step(field), intern(py, field.name));
            fields.push(FieldNames { field, step, key, attribute, members });
        }
        Ok(Self { def, fields: fields.into() })
    }

    /// The field whose attribute is the string at this address.
    #[inline(always)]
    pub fn by_attribute(&self, address: usize) -> Option<&FieldNames> {
        self.fields.iter().find(|names| names.attribute.as_ptr().addr() == address)
    }

    /// The field whose key is the string at this address.
    #[inline(always)]
    pub fn by_key(&self, address: usize) -> Option<&FieldNames> {
        self.fields.iter().find(|names| names.key.as_ptr().addr() == address)
    }
}

pub struct EnumNames {
    def: &'static EnumDef,
    /// The name of each member, as a plain string.
    pub names: Box<[Py<PyString>]>,
    /// The address of each of those, and its wire value.
    values: Box<[(usize, u64)]>,
    members: OnceBox<Vec<Py<PyAny>>>,
}

impl EnumNames {
    #[inline(always)]
    pub fn of(py: Python<'_>, def: &'static EnumDef) -> PyResult<&'static Self> {
        static ALL: ByAddress<EnumNames> = AppendMap::new();
        ALL.get_or_try_insert(address(def), || {
            let names: Box<[_]> = def.members.iter().map(|(name, _)| intern(py, name)).collect();
            let addresses = names.iter().map(|name| name.as_ptr().addr());
            let values = addresses.zip(def.members.iter().map(|member| member.1)).collect();
            Ok(Self { def, names, values, members: OnceBox::new() })
        })
    }

    /// The wire value of the member whose name is the string at this address.
    #[inline(always)]
    pub fn value(&self, address: usize) -> Option<u64> {
        self.values.iter().find(|(name, _)| *name == address).map(|&(_, value)| value)
    }

    /// Each member, as an instance of the enum's class.
    #[inline(always)]
    pub fn members(&self, py: Python<'_>) -> PyResult<&[Py<PyAny>]> {
        let make = || {
            classes(py)?
                .call_method1("enum_members", (self.def.name, &self.names[..]))?
                .extract()
                .map(Box::new)
        };
        Ok(self.members.get_or_try_init(make)?)
    }
}

pub struct StructNames {
    def: &'static StructDef,
    pub keys: Box<[Py<PyString>]>,
    class: OnceBox<Py<PyType>>,
}

impl StructNames {
    #[inline(always)]
    pub fn of(py: Python<'_>, def: &'static StructDef) -> PyResult<&'static Self> {
        static ALL: ByAddress<StructNames> = AppendMap::new();
        ALL.get_or_try_insert(address(def), || {
            let keys = def.fields.iter().map(|field| intern(py, field.name)).collect();
            Ok(Self { def, keys, class: OnceBox::new() })
        })
    }

    /// Its named tuple.
    pub fn class(&self, py: Python<'_>) -> PyResult<&Py<PyType>> {
        self.class.get_or_try_init(|| {
            let arguments = (self.def.name, PyTuple::new(py, &self.keys[..])?);
            Ok(Box::new(
                classes(py)?.call_method1("struct_class", arguments)?.cast_into()?.unbind(),
            ))
        })
    }
}
