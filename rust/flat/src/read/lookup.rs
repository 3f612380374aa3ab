//! Reads fields by their names, for code that knows what a field should be in any revision.
//!
//! A field that a revision lacks reads as absent, so that one piece of code serves all revisions.
//! `tests/project/test_field_names.py` holds every name that ttflat looks up against the catalog.

use ttflat_support::Result;

use super::view::{Table, Value, Vector};

impl<'a> Table<'a> {
    /// A field by name. One that the revision does not have is absent; see [`Self::require`].
    pub fn field(&self, name: &str) -> Result<Value<'a>> {
        let Some(field) = self.def().field(name) else { return Ok(Value::Absent) };
        self.get(field).map_err(|error| error.in_table(self.def().short_name()))
    }

    /// [`Self::field`], but it is an error if this table has no such field in its revision.
    pub fn require(&self, name: &str) -> Result<Value<'a>> {
        if self.def().field(name).is_none() {
            return Err(crate::schema::no_such_field(self.def(), name));
        }
        self.field(name)
    }

    /// The table at the end of a path of fields.
    pub fn child(&self, path: &[&str]) -> Result<Option<Self>> {
        let mut table = *self;
        for name in path {
            let Value::Table(child) = table.field(name)? else { return Ok(None) };
            table = child;
        }
        Ok(Some(table))
    }

    /// A string, or the name of an enum value or union tag.
    pub fn text(&self, name: &str) -> Result<Option<&'a str>> {
        Ok(self.field(name)?.text())
    }

    /// An integer or a `bool`.
    pub fn int(&self, name: &str) -> Result<Option<i64>> {
        Ok(self.field(name)?.int())
    }

    /// The tables of a vector; none if it is absent.
    pub fn tables(&self, name: &str) -> Result<Vec<Self>> {
        self.elements(name, Value::table)
    }

    /// The integers of a vector; none if it is absent.
    pub fn ints(&self, name: &str) -> Result<Vec<i64>> {
        self.elements(name, Value::int)
    }

    /// The bytes of a `[u8]`.
    pub fn payload(&self, name: &str) -> Result<Option<&'a [u8]>> {
        Ok(match self.field(name)? {
            Value::Vector(vector) if vector.is_bytes() => Some(vector.bytes()),
            _ => None,
        })
    }

    /// What `pick` makes of the elements of a vector.
    pub fn elements<T>(&self, name: &str, pick: impl Fn(Value<'a>) -> Option<T>) -> Result<Vec<T>> {
        let Value::Vector(vector) = self.field(name)? else { return Ok(Vec::new()) };
        let place = |error: ttflat_support::Error| {
            error.in_field(name.to_owned()).in_table(self.def().short_name())
        };
        let mut picked = Vec::new();
        for index in 0..vector.len() {
            picked.extend(pick(vector.get(index).map_err(place)?));
        }
        Ok(picked)
    }
}

impl<'a> Value<'a> {
    /// The table, if this is one.
    pub fn table(self) -> Option<Table<'a>> {
        if let Self::Table(table) = self { Some(table) } else { None }
    }

    /// The vector, if this is one.
    pub fn vector(self) -> Option<Vector<'a>> {
        if let Self::Vector(vector) = self { Some(vector) } else { None }
    }

    /// An integer or a `bool`. A `u64` saturates.
    pub fn int(self) -> Option<i64> {
        match self {
            Self::Bool(value) => Some(value.into()),
            Self::Int(value) => Some(value),
            Self::UInt(value) => Some(value.try_into().unwrap_or(i64::MAX)),
            _ => None,
        }
    }

    /// A field of a struct, by name; absent for anything else.
    pub fn member(self, name: &str) -> Self {
        let Self::Struct(value) = self else { return Self::Absent };
        let field = value.def().fields.iter().find(|field| field.name == name);
        field.and_then(|field| value.get(field).ok()).unwrap_or(Self::Absent)
    }

    /// The `y` and `x` of a `Dim2d` or `CoreCoord`.
    pub fn y_x(self) -> Option<(i64, i64)> {
        self.member("y").int().zip(self.member("x").int())
    }

    /// A string, or the name of an enum value or union tag.
    pub fn text(self) -> Option<&'a str> {
        match self {
            Self::Text(text) => Some(text),
            Self::Enum(def, index) => Some(def.members[index].0),
            _ => None,
        }
    }
}
