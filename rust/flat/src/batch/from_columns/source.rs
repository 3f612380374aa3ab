//! The columns that the caller gave, arranged as a tree by their paths.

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

/// The most elements that a vector can have when each element is a separate column.
const MAX_ELEMENTS: usize = 1 << 16;

/// The values of one field, for all rows. A null leaves the field absent in its row.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Column {
    /// A value for each row, of any Arrow type that the field can take.
    Array(ArrayRef),
    /// Like [`Self::Array`], but split into one or more chunks. The chunks need not be validated,
    /// because each value is checked when it is read.
    Chunks(Vec<ArrayData>),
    /// A `Value` for each row, for data that is not in Arrow's format.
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

/// A node in the tree of columns: either one column, or all columns whose paths start with the same
/// prefix.
#[derive(Clone)]
pub(super) enum ColumnTree {
    /// A column of Arrow chunks, each paired with the row at which it starts. The second field is
    /// the number of rows to skip at the start of the Arrow data.
    Chunks(Vec<(usize, ArrayData)>, usize),
    Values(Arc<[Value]>),
    Constant(Value),
    /// The children of a node whose next path segment is a name, as in `.shape`. The node is null
    /// in a row if all of its children are null in that row.
    Fields(Vec<(String, ColumnTree)>),
    /// The children of a node whose next path segment is an index, as in `[0]`. An index that has
    /// no column is `Unset`.
    Elements(Vec<ColumnTree>),
    Unset,
}

impl From<Column> for ColumnTree {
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

impl ColumnTree {
    /// Inserts `column` into the tree at `path`, and creates any missing nodes on the way.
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

    /// Whether some column gives the value at `path`, or a part of it.
    pub fn has(&self, path: &[Segment<'_>]) -> bool {
        match (self, path) {
            (Self::Fields(fields), [Segment::Name(name), rest @ ..]) => {
                fields.iter().any(|(known, field)| known == name && field.has(rest))
            }
            (Self::Elements(elements), [Segment::Index(index), rest @ ..]) => {
                elements.get(*index as usize).is_some_and(|element| element.has(rest))
            }
            _ => !matches!(self, Self::Unset),
        }
    }

    /// Appends to `starts` the first row of every chunk in the tree.
    pub fn chunk_starts(&self, starts: &mut Vec<usize>) {
        match self {
            Self::Chunks(chunks, _) => starts.extend(chunks.iter().map(|(start, _)| start)),
            Self::Fields(fields) => fields.iter().for_each(|(_, field)| field.chunk_starts(starts)),
            Self::Elements(elements) => elements.iter().for_each(|tree| tree.chunk_starts(starts)),
            Self::Values(_) | Self::Constant(_) | Self::Unset => {}
        }
    }

    /// Whether any Arrow buffer in the tree overlaps the address range `memory`.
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

    /// A slice that starts at the row `first`. It may be read only up to the next chunk boundary.
    pub fn rows(&self, first: usize) -> ColumnSlice<'_> {
        match self {
            Self::Chunks(chunks, skipped) => {
                let earlier = &chunks[..chunks.partition_point(|(start, _)| *start <= first)];
                earlier.last().map_or(ColumnSlice::Unset, |(start, data)| {
                    ColumnSlice::Array(Array::new(data).skip(skipped + first - start))
                })
            }
            Self::Values(values) => ColumnSlice::Values(&values[first..]),
            Self::Constant(value) => ColumnSlice::Constant(value),
            Self::Fields(fields) => ColumnSlice::Fields(fields, first),
            Self::Elements(elements) => ColumnSlice::Elements(elements, first),
            Self::Unset => ColumnSlice::Unset,
        }
    }
}

/// The columns of one job after `like` has been laid under them.
pub(super) enum Overlay<'a> {
    /// Columns to which `like` adds nothing.
    Given(ColumnSlice<'a>),
    Constant(Value),
    Values(Vec<Value>),
    Group(Group<'a>),
}

/// The parts of a value, some of them given and some from `like`.
pub(super) struct Group<'a> {
    pub parts: Parts<'a>,
    /// The rows in which the value is absent. In any other row it is present, even if all of its
    /// parts are null.
    pub nulls: Option<NullBuffer>,
}

pub(super) enum Parts<'a> {
    Fields(Vec<(&'a str, Overlay<'a>)>),
    Elements(Vec<Overlay<'a>>),
}

impl Overlay<'_> {
    pub fn slice(&self) -> ColumnSlice<'_> {
        match self {
            Self::Given(slice) => *slice,
            Self::Constant(value) => ColumnSlice::Constant(value),
            Self::Values(values) => ColumnSlice::Values(values),
            Self::Group(group) => ColumnSlice::Group(group),
        }
    }
}

/// The part of a [`ColumnTree`] that covers the rows of one job.
#[derive(Clone, Copy)]
pub(super) enum ColumnSlice<'a> {
    Array(Array<'a>),
    Values(&'a [Value]),
    Constant(&'a Value),
    /// A group of named columns, and the row at which the slice starts.
    Fields(&'a [(String, ColumnTree)], usize),
    Elements(&'a [ColumnTree], usize),
    Group(&'a Group<'a>),
    Unset,
}

impl<'a> ColumnSlice<'a> {
    /// The name and slice of each field, if this is a group of columns, an Arrow struct or a
    /// constant map.
    pub fn fields(self) -> Option<Vec<(&'a str, Self)>> {
        match self {
            Self::Fields(fields, first) => {
                Some(fields.iter().map(|(name, field)| (&name[..], field.rows(first))).collect())
            }
            Self::Group(Group { parts: Parts::Fields(fields), .. }) => {
                Some(fields.iter().map(|(name, field)| (*name, field.slice())).collect())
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

    /// The slice of each element, if this is a vector with one column for each element.
    pub fn elements(self) -> Option<Vec<Self>> {
        match self {
            Self::Elements(elements, first) => {
                Some(elements.iter().map(|element| element.rows(first)).collect())
            }
            Self::Group(Group { parts: Parts::Elements(elements), .. }) => {
                Some(elements.iter().map(Overlay::slice).collect())
            }
            _ => None,
        }
    }

    /// Whether all rows are known to be null without reading them.
    pub fn is_all_null(self) -> bool {
        match self {
            Self::Array(array) => array.is_all_null(),
            other => matches!(other, Self::Constant(Value::Null) | Self::Unset),
        }
    }

    /// The null buffer for the first `len` rows. Returns `None` if no row is null, or if this is an
    /// Arrow array that shares the null buffer `parent`.
    pub fn nulls(self, len: usize, parent: Option<&NullBuffer>) -> Result<Option<NullBuffer>> {
        let parts = match self {
            Self::Array(array) => return array.nulls(len, parent),
            Self::Values(values) => {
                return Ok(nulls_where(len, |row| !matches!(values[row], Value::Null)));
            }
            Self::Constant(Value::Null) | Self::Unset => Vec::new(),
            Self::Constant(_) => return Ok(None),
            Self::Group(group) => return Ok(group.nulls.clone()),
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

    /// Converts one row to a `Value` for the encoder.
    pub fn value(self, row: usize) -> Result<Value> {
        Ok(match self {
            Self::Array(array) => array.value(row, 0)?,
            Self::Values(values) => values[row].clone(),
            Self::Constant(value) => value.clone(),
            Self::Unset => Value::Null,
            Self::Group(group) if group.nulls.as_ref().is_some_and(|nulls| nulls.is_null(row)) => {
                Value::Null
            }
            Self::Group(Group { parts: Parts::Fields(_), .. }) => self.map(row)?,
            Self::Group(_) => self.list(row)?.into(),
            Self::Fields(..) => match self.map(row)? {
                Value::Map(entries) if entries.is_empty() => Value::Null,
                map => map,
            },
            Self::Elements(..) => Some(self.list(row)?).filter(|list| !list.is_empty()).into(),
        })
    }

    fn map(self, row: usize) -> Result<Value> {
        let fields = self.fields().into_iter().flatten();
        map_without_nulls(fields.map(|(name, field)| (name, field.value(row))))
    }

    fn list(self, row: usize) -> Result<Vec<Value>> {
        let elements = self.elements().into_iter().flatten();
        let mut values = elements.map(|element| element.value(row)).collect::<Result<Vec<_>>>()?;
        // Trailing null elements are dropped, which gives a shorter vector.
        while values.pop_if(|value| matches!(value, Value::Null)).is_some() {}
        Ok(values)
    }
}
