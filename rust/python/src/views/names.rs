//! Caches the Python objects that all views of a type share: interned names, struct classes and
//! enum members. This module also lists the catalog's types, so that Python can make their classes.
//!
//! Each object is made on first use, and cached by the address of its definition. Python interns
//! the names that appear in source code too, so such a name can be matched to a field or member by
//! comparing string addresses.

use once_cell::race::OnceBox;
use pyo3::prelude::*;
use pyo3::types::{PyString, PyTuple, PyType};
use ttflat::schema::{self, EnumDef, Field, Step, StructDef, TableDef, Type};
use ttflat::{AppendMap, Schema};

use crate::schema::Schema as SchemaObject;

type ByAddress<T> = AppendMap<usize, T, 4096>;

fn address<T>(def: &'static T) -> usize {
    std::ptr::from_ref(def).addr()
}

/// The Python module that makes the classes of structs and enums.
pub fn classes(py: Python<'_>) -> PyResult<Bound<'_, PyModule>> {
    py.import("ttflat._tables.classes")
}

/// The methods of a table class. A field with one of these names gets a trailing underscore in its
/// attribute name. `xtask/src/stubs/names.rs` has the same list, for the stubs.
const METHODS: [&str; 11] = [
    "arrow_schema",
    "create",
    "dumps",
    "dumps_many",
    "from_json",
    "iter_loads",
    "loads",
    "loads_many",
    "to_dict",
    "to_json",
    "write_json",
];

/// The Python attribute for a field or enum member. A name that is a Python keyword, a method of a
/// table class or a special name such as `__class__` gets a trailing underscore.
#[pyfunction]
pub fn attribute_name(py: Python<'_>, name: &str) -> PyResult<String> {
    let is_reserved = METHODS.contains(&name)
        || name.starts_with("__") && name.ends_with("__")
        || py.import("keyword")?.call_method1("iskeyword", (name,))?.is_truthy()?;
    Ok(if is_reserved { format!("{name}_") } else { name.to_owned() })
}

/// The Python module that has the class for the type with this qualified name.
#[pyfunction]
pub fn module_of(name: &str) -> &'static str {
    match name.rsplit_once('.') {
        Some(("tt.target", _)) => "ttflat.common",
        Some(("tt.target.ttnn", _)) => "ttflat.ttnn",
        Some(("tt.target.metal", _)) => "ttflat.metal",
        _ => "ttflat",
    }
}

fn intern(py: Python<'_>, name: &str) -> Py<PyString> {
    PyString::intern(py, name).unbind()
}

pub struct FieldNames {
    pub field: &'static Field,
    pub step: &'static Step,
    /// The field's name in the schema.
    pub key: Py<PyString>,
    /// The field's attribute name; see [`attribute_name`].
    pub attribute: Py<PyString>,
    /// The enum's members, if the field is an enum or the tag of a union.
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
            let members = match field.ty {
                Type::Enum(def) => Some(EnumNames::of(py, def)?),
                Type::Tag(def) => Some(EnumNames::of(py, &def.tags)?),
                _ => None,
            };
            let mut attribute = attribute_name(py, field.name)?;
            while attribute != field.name && def.field(&attribute).is_some() {
                attribute.push('_');
            }
            let attribute = intern(py, &attribute);
            let (step, key) = (def.plan().step(field), intern(py, field.name));
            fields.push(FieldNames { field, step, key, attribute, members });
        }
        Ok(Self { def, fields: fields.into() })
    }

    /// Finds the field whose interned attribute name is the Python string at `address`.
    #[inline(always)]
    pub fn by_attribute(&self, address: usize) -> Option<&FieldNames> {
        self.fields.iter().find(|names| names.attribute.as_ptr().addr() == address)
    }

    /// Finds the field whose interned schema name is the Python string at `address`.
    #[inline(always)]
    pub fn by_key(&self, address: usize) -> Option<&FieldNames> {
        self.fields.iter().find(|names| names.key.as_ptr().addr() == address)
    }
}

pub struct EnumNames {
    def: &'static EnumDef,
    /// The name of each member, as a plain string.
    pub names: Box<[Py<PyString>]>,
    /// For each member, the address of its string in `names` and the number that a file stores for
    /// it.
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

    /// Returns the stored number of the member whose interned name is the Python string at
    /// `address`.
    #[inline(always)]
    pub fn value(&self, address: usize) -> Option<u64> {
        self.values.iter().find(|(name, _)| *name == address).map(|&(_, value)| value)
    }

    /// Returns the members as instances of the enum's Python class, in the same order as `names`.
    /// `schema` is the schema that the enum belongs to.
    #[inline(always)]
    pub fn members(&self, py: Python<'_>, schema: Schema) -> PyResult<&[Py<PyAny>]> {
        let make = || {
            let arguments = (self.def.name, &self.names[..], SchemaObject::object(py, schema)?);
            classes(py)?.call_method1("enum_members", arguments)?.extract().map(Box::new)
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

    /// The named tuple class for this struct, which belongs to `schema`.
    pub fn class(&self, py: Python<'_>, schema: Schema) -> PyResult<&Py<PyType>> {
        self.class.get_or_try_init(|| {
            let arguments = (
                self.def.name,
                PyTuple::new(py, &self.keys[..])?,
                SchemaObject::object(py, schema)?,
            );
            Ok(Box::new(
                classes(py)?.call_method1("struct_class", arguments)?.cast_into()?.unbind(),
            ))
        })
    }
}

/// Describes one type that the catalog's schemas declare, so that Python can make a class for it.
#[pyclass(frozen, get_all, module = "ttflat._core")]
pub struct Declared {
    /// The qualified name.
    name: &'static str,
    /// "table", "struct", "enum", "flags" or "union".
    keyword: &'static str,
    /// The names of the fields or members in all revisions. For a struct, only the fields of its
    /// last revision are listed.
    members: Vec<&'static str>,
}

/// Lists the catalog's types in `namespace`. A type that changed kind, for example from an enum to
/// a union, is listed once per kind, with the newer kind last.
#[pyfunction]
pub fn declared_types(namespace: &str) -> Vec<Declared> {
    let mut found = Vec::new();
    for declared in schema::declared_types() {
        if declared.name.rsplit_once('.').is_some_and(|(own, _)| own == namespace) {
            let members = match declared.keyword {
                "struct" => declared.last_members().collect(),
                _ => declared.members().collect(),
            };
            found.push(Declared { name: declared.name, keyword: declared.keyword, members });
        }
    }
    found
}

/// The names of all fields that a table has in any revision, including union tags.
#[pyfunction]
pub fn field_names(table: &str) -> Vec<String> {
    schema::field_names(table)
}
