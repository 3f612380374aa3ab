//! Defines [`Value`], an owned tree of values to write, and [`Offset`], a reference to an object
//! that is already written.

use std::sync::Arc;

use bytes::Bytes;

use super::numbers::ColumnFloats;
use crate::schema::{Scalar, TableDef};

/// A string or table that a [`Builder`](super::Builder) has written.
#[derive(Clone, Copy, Debug)]
pub struct Offset {
    /// Where the object starts, in bytes back from the end of the message.
    pub position: u32,
    /// The object's table type, or `None` for a string.
    pub table: Option<&'static TableDef>,
    /// The id of the builder that wrote the object.
    pub builder_id: u64,
}

impl Offset {
    /// The object's table type, or `None` for a string.
    pub fn table(self) -> Option<&'static TableDef> {
        self.table
    }
}

/// A value for any field. Cloning is cheap.
///
/// Numbers, strings, offsets, arrays, vectors and options convert with `into`. Give an enum member
/// by its name, and a struct as a list or a map of its fields.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum Value {
    /// Nothing: the field stays absent.
    #[default]
    Null,
    /// True or false.
    Bool(bool),
    /// An integer.
    Int(i128),
    /// A float.
    Float(f64),
    /// A float from a column, which may stand for an integer or for a missing value.
    ColumnFloat(f64, ColumnFloats),
    /// Text, or the name of an enum member.
    Text(Arc<str>),
    /// The contents of a vector of bytes (`[u8]`).
    Bytes(Bytes),
    /// A list: the elements of a vector, the fields of a struct in order, or the names of bit
    /// flags.
    List(Arc<[Value]>),
    /// The fields of a table or struct, each with its name.
    Map(Arc<[(Arc<str>, Value)]>),
    /// A string or table that a builder has written.
    Offset(Offset),
    /// A value that only [`snapshot`](super::snapshot()) makes.
    Copied(Arc<Copied>),
}

/// The kinds of value that only a snapshot of another `Input` contains.
#[derive(Debug)]
#[allow(missing_docs)]
pub enum Copied {
    /// Numbers of one type, as wire bytes. `is_flat` is false for an array of several dimensions.
    /// `column` is given if the numbers are in a column.
    Numbers { scalar: Scalar, bytes: Bytes, is_flat: bool, column: Option<ColumnFloats> },
    /// A decimal number, as text such as `-12.50` or `125E-1`.
    Decimal(String),
    /// The wire value of a scalar or an enum, from a field of the same type in a view.
    Bits(u64),
    /// The elements of an `Item::Set`, as a list.
    Set(Value),
    /// The elements of an `Item::SharedList`, and the id of the builder that made it.
    SharedList { builder_id: u64, list: Value },
    /// A list whose elements have names, such as a Python named tuple. `description` is for error
    /// messages.
    NamedList { names: Vec<String>, description: String, list: Value },
    /// A table from another buffer: a copy of that buffer, and the table's position in the copy.
    Table { def: &'static TableDef, buffer: Bytes, position: usize },
    /// A value that no field accepts, with its description for the error message.
    Other(String),
}

impl Value {
    /// A table or struct from the names and values of its fields.
    pub fn map<'a>(entries: impl IntoIterator<Item = (&'a str, Value)>) -> Self {
        Self::Map(entries.into_iter().map(|(name, value)| (name.into(), value)).collect())
    }

    pub(crate) fn copied(&self) -> Option<&Copied> {
        if let Self::Copied(copied) = self { Some(copied) } else { None }
    }

    /// The list inside a set, a shared list or a named list. Any other value is returned unchanged.
    pub(super) fn unwrapped(&self) -> &Self {
        match self.copied() {
            Some(
                Copied::Set(list)
                | Copied::SharedList { list, .. }
                | Copied::NamedList { list, .. },
            ) => list.unwrapped(),
            _ => self,
        }
    }

    /// A float, which follows the rules of `column` if it is in one.
    pub(super) fn float(value: f64, column: Option<ColumnFloats>) -> Self {
        column.map_or(Self::Float(value), |column| Self::ColumnFloat(value, column))
    }

    /// Decodes the wire value `bits` of a scalar, which may be in a column.
    pub(crate) fn of_scalar(scalar: Scalar, bits: u64, column: Option<ColumnFloats>) -> Self {
        match scalar {
            Scalar::Bool => Self::Bool(bits != 0),
            Scalar::F32 => Self::float(f32::from_bits(bits as u32).into(), column),
            Scalar::F64 => Self::float(f64::from_bits(bits), column),
            _ => Self::Int(scalar.decode_int(bits)),
        }
    }
}

impl From<Copied> for Value {
    fn from(copied: Copied) -> Self {
        Self::Copied(Arc::new(copied))
    }
}

macro_rules! convert {
    ($variant:ident: $($source:ty),*) => {$(
        impl From<$source> for Value {
            fn from(value: $source) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

convert!(Bool: bool);
convert!(Int: i8, u8, i16, u16, i32, u32, i64, u64);
convert!(Float: f32, f64);
convert!(Text: &str, String);
convert!(Bytes: Bytes);
convert!(Offset: Offset);

impl From<usize> for Value {
    fn from(value: usize) -> Self {
        Self::Int(value as i128)
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

impl<T: Into<Value>> From<Vec<T>> for Value {
    fn from(elements: Vec<T>) -> Self {
        elements.into_iter().collect()
    }
}

impl<T: Into<Value>, const N: usize> From<[T; N]> for Value {
    fn from(elements: [T; N]) -> Self {
        elements.into_iter().collect()
    }
}

impl<T: Into<Value>> FromIterator<T> for Value {
    fn from_iter<I: IntoIterator<Item = T>>(elements: I) -> Self {
        Self::List(elements.into_iter().map(Into::into).collect())
    }
}
