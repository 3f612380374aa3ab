//! Columns as a tree that follows their paths.

use std::ops::Range;
use std::sync::Arc;

use arrow_array::ArrayRef;
use arrow_buffer::{BooleanBuffer, NullBuffer};
use arrow_data::ArrayData;
use ttflat_support::{Result, error};

use super::array::{Array, map_without_nulls};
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
    /// The same, in one or more chunks. They need not have been validated, since each value is
    /// checked as it is read.
    Chunks(Vec<ArrayData>),
    /// A value for each row.
    Values(Arc<[Value]>),
    /// One value for all rows.
    Constant(Value),
}

impl Column {
    pub(super) fn len(&self) -> Option<usize> {
        match self {
            Self::Array(array) => Some(array.len()),
            Self::Chunks(chunks) => Some(chunks.iter().map(ArrayData::len).sum()),
            Self::Values(values) => Some(values.len()),
            Self::Constant(_) => None,
        }
    }
}

/// The columns below one path.
#[derive(Clone)]
pub(super) enum Tree {
    /// Each chunk with the row that it starts at, and how many rows of it are skipped.
    Chunks(Vec<(usize, ArrayData)>, usize),
    Values(Arc<[Value]>),
    Constant(Value),
    /// The columns whose paths go on with a name. A row in which all are null is null.
    Fields(Vec<(String, Tree)>),
    /// The columns whose paths go on with an index. An index with no column has `Unset`.
    Elements(Vec<Tree>),
    Unset,
}

impl From<Column> for Tree {
    fn from(column: Column) -> Self {
        match column {
            Column::Array(array) => Self::Chunks(vec![(0, array.to_data())], 0),
            Column::Chunks(chunks) => {
                let mut end = 0;
                let with_start = |chunk: ArrayData| {
                    end += chunk.len();
                    (end - chunk.len(), chunk)
                };
                Self::Chunks(chunks.into_iter().map(with_start).collect(), 0)
            }
            Column::Values(values) => Self::Values(values),
            Column::Constant(value) => Self::Constant(value),
        }
    }
}

impl Tree {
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

    /// Adds the row at which each chunk of each column starts.
    pub fn chunk_starts(&self, starts: &mut Vec<usize>) {
        match self {
            Self::Chunks(chunks, _) => starts.extend(chunks.iter().map(|(start, _)| start)),
            Self::Fields(fields) => fields.iter().for_each(|(_, field)| field.chunk_starts(starts)),
            Self::Elements(elements) => elements.iter().for_each(|tree| tree.chunk_starts(starts)),
            Self::Values(_) | Self::Constant(_) | Self::Unset => {}
        }
    }

    /// Whether any of its arrays has a buffer among these addresses.
    pub fn lies_in(&self, memory: &Range<usize>) -> bool {
        fn array_lies_in(data: &ArrayData, memory: &Range<usize>) -> bool {
            let mut buffers = data.buffers().iter().chain(data.nulls().map(NullBuffer::buffer));
            buffers.any(|buffer| {
                let start = buffer.as_ptr().addr();
                start.max(memory.start) < (start + buffer.len()).min(memory.end)
            }) || data.child_data().iter().any(|child| array_lies_in(child, memory))
        }
        match self {
            Self::Chunks(chunks, _) => chunks.iter().any(|(_, data)| array_lies_in(data, memory)),
            Self::Fields(fields) => fields.iter().any(|(_, field)| field.lies_in(memory)),
            Self::Elements(elements) => elements.iter().any(|element| element.lies_in(memory)),
            Self::Values(_) | Self::Constant(_) | Self::Unset => false,
        }
    }

    /// Its rows from `first` on, up to the next at which a chunk starts.
    pub fn rows(&self, first: usize) -> Source<'_> {
        match self {
            Self::Chunks(chunks, skipped) => {
                let earlier = &chunks[..chunks.partition_point(|(start, _)| *start <= first)];
                earlier.last().map_or(Source::Unset, |(start, data)| {
                    Source::Array(Array::new(data).skip(skipped + first - start))
                })
            }
            Self::Values(values) => Source::Values(&values[first..]),
            Self::Constant(value) => Source::Constant(value),
            Self::Fields(fields) => Source::Fields(fields, first),
            Self::Elements(elements) => Source::Elements(elements, first),
            Self::Unset => Source::Unset,
        }
    }
}

/// Where the values of a field come from, for the rows of one job.
#[derive(Clone, Copy)]
pub(super) enum Source<'a> {
    Array(Array<'a>),
    Values(&'a [Value]),
    Constant(&'a Value),
    /// Some columns, and the first of their rows.
    Fields(&'a [(String, Tree)], usize),
    Elements(&'a [Tree], usize),
    Unset,
}

impl<'a> Source<'a> {
    /// Its fields by name, if it is a group of columns, an Arrow struct or one map for all rows.
    pub fn fields(self) -> Option<Vec<(&'a str, Self)>> {
        match self {
            Self::Fields(fields, first) => {
                Some(fields.iter().map(|(name, field)| (&name[..], field.rows(first))).collect())
            }
            Self::Array(array) => {
                Some(array.fields()?.map(|(name, field)| (name, Self::Array(field))).collect())
            }
            Self::Constant(Value::Map(entries)) => Some(
                entries.iter().map(|(name, value)| (&name[..], Self::Constant(value))).collect(),
            ),
            _ => None,
        }
    }

    /// Its elements, if it has a column for each.
    pub fn elements(self) -> Option<Vec<Self>> {
        let Self::Elements(elements, first) = self else { return None };
        Some(elements.iter().map(|element| element.rows(first)).collect())
    }

    /// Whether all rows are null, as far as that can be told without looking at them.
    pub fn is_all_null(self) -> bool {
        match self {
            Self::Array(array) => array.is_all_null(),
            other => matches!(other, Self::Constant(Value::Null) | Self::Unset),
        }
    }

    /// Which of its `len` rows are null. `None` stands for none, or for none but those of `parent`.
    pub fn nulls(self, len: usize, parent: Option<&NullBuffer>) -> Result<Option<NullBuffer>> {
        let parts = match self {
            Self::Array(array) => return array.nulls(len, parent),
            Self::Values(values) => {
                return Ok(nulls_where(len, |row| !matches!(values[row], Value::Null)));
            }
            Self::Constant(Value::Null) | Self::Unset => Vec::new(),
            Self::Constant(_) => return Ok(None),
            Self::Fields(..) => {
                self.fields().into_iter().flatten().map(|(_, field)| field).collect()
            }
            Self::Elements(..) => self.elements().unwrap_or_default(),
        };
        let mut valid = BooleanBuffer::new_unset(len);
        for part in parts {
            let Some(nulls) = part.nulls(len, None)? else { return Ok(None) };
            valid = &valid | nulls.inner();
        }
        Ok(Some(NullBuffer::new(valid)).filter(|nulls| nulls.null_count() > 0))
    }

    /// One row as a tree for the encoder.
    pub fn value(self, row: usize) -> Result<Value> {
        Ok(match self {
            Self::Array(array) => array.value(row, 0)?,
            Self::Values(values) => values[row].clone(),
            Self::Constant(value) => value.clone(),
            Self::Unset => Value::Null,
            Self::Fields(..) => {
                let fields = self.fields().into_iter().flatten();
                match map_without_nulls(fields.map(|(name, field)| (name, field.value(row))))? {
                    Value::Map(entries) if entries.is_empty() => Value::Null,
                    map => map,
                }
            }
            Self::Elements(..) => {
                let elements = self.elements().into_iter().flatten();
                let mut values =
                    elements.map(|element| element.value(row)).collect::<Result<Vec<_>>>()?;
                // Nulls at the end make a shorter vector.
                while values.pop_if(|value| matches!(value, Value::Null)).is_some() {}
                if values.is_empty() { Value::Null } else { values.into() }
            }
        })
    }
}
