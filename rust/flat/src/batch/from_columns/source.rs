//! Columns as a tree that follows their paths.

use std::ops::Range;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef};
use arrow_buffer::NullBuffer;
use ttflat_support::{Result, error};

use super::arrays::{map_without_nulls, value_at};
use crate::batch::arrow_types::nulls_where;
use crate::batch::path::Segment;
use crate::write::Value;

/// A vector that is given element by element has at most so many.
const MAX_ELEMENTS: usize = 1 << 16;

/// The values of one field, for all rows. A null leaves the field absent in its row.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Column {
    /// A value for each row, of any Arrow type that the field can take.
    Array(ArrayRef),
    /// A value for each row.
    Values(Arc<[Value]>),
    /// One value for all rows.
    Constant(Value),
}

impl Column {
    pub(super) fn len(&self) -> Option<usize> {
        match self {
            Self::Array(array) => Some(array.len()),
            Self::Values(values) => Some(values.len()),
            Self::Constant(_) => None,
        }
    }
}

/// Where the values of a field come from.
#[derive(Clone)]
pub(super) enum Source {
    Array(ArrayRef),
    Values(Arc<[Value]>, Range<usize>),
    Constant(Value),
    /// The columns whose paths go on with a name. A row in which all are null is null.
    Fields(Vec<(String, Source)>),
    /// The columns whose paths go on with an index. An index with no column has `Unset`.
    Elements(Vec<Source>),
    Unset,
}

impl From<Column> for Source {
    fn from(column: Column) -> Self {
        match column {
            Column::Array(array) => Self::Array(array),
            Column::Values(values) => Self::Values(Arc::clone(&values), 0..values.len()),
            Column::Constant(value) => Self::Constant(value),
        }
    }
}

impl Source {
    /// Puts `column` at the end of `path`.
    pub fn insert(&mut self, path: &[Segment<'_>], column: Self) -> Result<()> {
        if let Self::Unset = self {
            match path.first() {
                Some(Segment::Name(_)) => *self = Self::Fields(Vec::new()),
                Some(Segment::Index(_)) => *self = Self::Elements(Vec::new()),
                None => {
                    *self = column;
                    return Ok(());
                }
            }
        }
        match (self, path) {
            (Self::Fields(fields), [Segment::Name(name), rest @ ..]) => {
                let index =
                    fields.iter().position(|(known, _)| known == name).unwrap_or_else(|| {
                        fields.push(((*name).to_owned(), Self::Unset));
                        fields.len() - 1
                    });
                fields[index].1.insert(rest, column)
            }
            (Self::Elements(elements), [Segment::Index(index), rest @ ..]) => {
                let Some(index) =
                    usize::try_from(*index).ok().filter(|&index| index < MAX_ELEMENTS)
                else {
                    return Err(error!(
                        Value,
                        "expected an index from 0 to {}, found {index}",
                        MAX_ELEMENTS - 1
                    ));
                };
                elements.resize(elements.len().max(index + 1), Self::Unset);
                elements[index].insert(rest, column)
            }
            _ => Err(error!(Value, "another column gives this field too")),
        }
    }

    /// Its rows `range`.
    pub fn slice(&self, range: Range<usize>) -> Self {
        match self {
            Self::Array(array) => Self::Array(array.slice(range.start, range.len())),
            Self::Values(values, own) => {
                Self::Values(Arc::clone(values), own.start + range.start..own.start + range.end)
            }
            Self::Fields(fields) => Self::Fields(
                fields
                    .iter()
                    .map(|(name, field)| (name.clone(), field.slice(range.clone())))
                    .collect(),
            ),
            Self::Elements(elements) => Self::Elements(
                elements.iter().map(|element| element.slice(range.clone())).collect(),
            ),
            Self::Constant(_) | Self::Unset => self.clone(),
        }
    }

    /// Its fields by name, if it is a group of columns or an Arrow struct.
    pub fn fields(&self) -> Option<Vec<(String, Self)>> {
        match self {
            Self::Fields(fields) => Some(fields.clone()),
            Self::Array(array) => {
                let array = array.as_struct_opt()?;
                let names = array.fields().iter().map(|field| field.name().clone());
                Some(names.zip(array.columns().iter().cloned().map(Self::Array)).collect())
            }
            _ => None,
        }
    }

    /// Which of its `len` rows are null; `None` if none is.
    pub fn nulls(&self, len: usize) -> Option<NullBuffer> {
        match self {
            Self::Array(array) => array.logical_nulls().filter(|nulls| nulls.null_count() > 0),
            Self::Values(values, range) => {
                nulls_where(len, |row| !matches!(values[range.start + row], Value::Null))
            }
            Self::Constant(Value::Null) | Self::Unset => nulls_where(len, |_| false),
            Self::Constant(_) => None,
            Self::Fields(fields) => all_null(fields.iter().map(|(_, field)| field), len),
            Self::Elements(elements) => all_null(elements.iter(), len),
        }
    }

    /// One row as a value for the encoder.
    pub fn value(&self, row: usize) -> Result<Value> {
        Ok(match self {
            Self::Array(array) => value_at(array, row)?,
            Self::Values(values, range) => values[range.start + row].clone(),
            Self::Constant(value) => value.clone(),
            Self::Unset => Value::Null,
            Self::Fields(fields) => {
                match map_without_nulls(
                    fields.iter().map(|(name, field)| (name.as_str(), field.value(row))),
                )? {
                    Value::Map(entries) if entries.is_empty() => Value::Null,
                    map => map,
                }
            }
            Self::Elements(elements) => {
                let mut values = elements
                    .iter()
                    .map(|element| element.value(row))
                    .collect::<Result<Vec<_>>>()?;
                // Nulls at the end make a shorter vector.
                while values.pop_if(|value| matches!(value, Value::Null)).is_some() {}
                if values.is_empty() { Value::Null } else { values.into() }
            }
        })
    }
}

/// The rows in which every one of `sources` is null.
fn all_null<'a>(sources: impl Iterator<Item = &'a Source>, len: usize) -> Option<NullBuffer> {
    let mut valid = arrow_buffer::BooleanBuffer::new_unset(len);
    for source in sources {
        valid = &valid | source.nulls(len)?.inner();
    }
    Some(NullBuffer::new(valid)).filter(|nulls| nulls.null_count() > 0)
}
