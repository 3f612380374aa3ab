//! Binds the columns of one job to the fields of a table, and chooses a reader for each column.
//!
//! No value is read here. A column that is null in all of the job's rows is dropped together with
//! its nested columns, so a union member costs nothing in a job that does not use it.

use arrow_buffer::NullBuffer;
use ttflat_support::{Error, Result, error};

use super::array::{ByteSlices, Ranges};
use super::leaves::{InlineReader, JobRows, Scalars, Vectors, is_valid, span_of, texts};
use super::source::ColumnSlice;
use crate::batch::path::member_index;
use crate::read::{MAX_DEPTH, too_deep};
use crate::schema::{Step, TableDef, Type, UnionDef};
use crate::write::{Value, find_field};

/// How to read a column's value for one row.
pub(super) enum Reader<'a> {
    Scalar(Scalars<'a>),
    Struct(InlineReader<'a>),
    Text(ByteSlices<'a>),
    Vector(Vectors<'a>),
    Table(TableReader<'a>),
    /// The root table of a nested buffer.
    Nested(TableReader<'a>),
    Union(UnionReader<'a>),
    /// A vector of strings, tables or unions, with a column for each element.
    Elements(Vec<BoundColumn<'a>>),
    /// A vector of strings, tables or unions that comes from Arrow lists. The fields are each
    /// list's range, the column of all elements, the index of the job's first element, and the
    /// job's number of elements.
    List(Ranges<'a>, Box<BoundColumn<'a>>, usize, usize),
    /// A column that has no fast reader. Each value is converted to a `Value` for the encoder.
    Any,
}

/// A column together with the reader that was chosen for it. The column supplies a field, a union
/// member or a vector element.
pub(super) struct BoundColumn<'a> {
    pub reader: Reader<'a>,
    pub nulls: Option<NullBuffer>,
    pub source: ColumnSlice<'a>,
}

pub(super) struct TableReader<'a> {
    pub def: &'static TableDef,
    pub entries: Vec<BoundField<'a>>,
}

/// One field of a table, with its column. For a union or a vector of unions, `step` is the step of
/// the value field.
pub(super) struct BoundField<'a> {
    pub step: &'static Step,
    pub column: BoundColumn<'a>,
    /// For a union, the column of its tag, which is `Unset` if none was given.
    pub tag: Option<Box<BoundColumn<'a>>>,
}

/// Markers in [`UnionReader::choices`]: `NO_MEMBER` for a row that holds no member, and
/// `SEVERAL_MEMBERS` for a row that wrongly holds more than one.
pub(super) const NO_MEMBER: u16 = u16::MAX;
pub(super) const SEVERAL_MEMBERS: u16 = u16::MAX - 1;

/// A union that has a column for each member.
pub(super) struct UnionReader<'a> {
    pub def: &'static UnionDef,
    /// The column of each member that occurs in the job's rows, with the member's index in `def`.
    pub members: Vec<(usize, BoundColumn<'a>)>,
    /// For each row, the index in `members` of the member that the row holds.
    pub choices: Vec<u16>,
}

/// Binds each of `columns` to the field of `def` that has the same name.
pub(super) fn table<'a>(
    def: &'static TableDef,
    columns: Vec<(&str, ColumnSlice<'a>)>,
    rows: JobRows<'_>,
    depth: usize,
) -> Result<TableReader<'a>> {
    if depth > MAX_DEPTH {
        return Err(too_deep());
    }
    // Order the columns by field, so that the bytes do not depend on the order in which the caller
    // gave the columns.
    let mut given = vec![None; def.fields().len()];
    for (name, source) in columns {
        let field = find_field::<Value>(def, name, rows.schema)?;
        if given[field.index].replace(source).is_some() {
            return Err(error!(Value, "{} is given twice", field.name));
        }
    }
    let mut entries = Vec::new();
    for field in def.fields().iter().filter(|field| !matches!(field.ty.element(), Type::Tag(_))) {
        let mut column_of = |index: usize| {
            let field = &def.fields()[index];
            let column =
                given[index].take().map(|source| bind_column(field.ty, source, rows, depth));
            column.transpose().map(Option::flatten).map_err(|error| error.in_field(field.name))
        };
        let step = def.plan().step(field);
        if field.is_union_part() {
            // A tag without a value must still be checked.
            let (tag, value) = (column_of(field.index - 1)?, column_of(field.index)?);
            if tag.is_some() || value.is_some() {
                let [tag, column] =
                    [tag, value].map(|column| column.unwrap_or_else(BoundColumn::unset));
                entries.push(BoundField { step, column, tag: Some(Box::new(tag)) });
            }
        } else if let Some(column) = column_of(field.index)? {
            entries.push(BoundField { step, column, tag: None });
        }
    }
    Ok(TableReader { def, entries })
}

impl Reader<'_> {
    /// Whether the value is a scalar, a struct, a string or a vector of inline values, and so
    /// contains no table.
    #[inline(always)]
    pub fn is_leaf(&self) -> bool {
        matches!(self, Self::Scalar(_) | Self::Struct(_) | Self::Text(_) | Self::Vector(_))
    }
}

impl BoundColumn<'_> {
    /// Whether the column has the same value in all rows.
    #[inline(always)]
    pub fn is_constant(&self) -> bool {
        matches!(self.source, ColumnSlice::Constant(_) | ColumnSlice::Unset)
    }

    /// Whether a row has a value.
    #[inline(always)]
    pub fn is_in(&self, row: usize) -> bool {
        is_valid(self.nulls.as_ref(), row) && !matches!(self.source, ColumnSlice::Unset)
    }

    fn unset() -> Self {
        Self { reader: Reader::Any, nulls: None, source: ColumnSlice::Unset }
    }
}

/// Chooses a reader for a column of the type `ty`. Returns `None` if the column is null in every
/// row. A job with no rows still binds its columns, so that their names are checked.
fn bind_column<'a>(
    ty: Type,
    source: ColumnSlice<'a>,
    rows: JobRows<'_>,
    depth: usize,
) -> Result<Option<BoundColumn<'a>>> {
    if rows.len > 0 && source.is_all_null() {
        return Ok(None);
    }
    let nulls = source.nulls(rows.len, rows.parent)?;
    if nulls.as_ref().is_some_and(|nulls| nulls.null_count() == rows.len) {
        return Ok(None);
    }
    let reader =
        new_reader(ty, source, JobRows { parent: nulls.as_ref().or(rows.parent), ..rows }, depth)?;
    Ok(Some(BoundColumn { reader: reader.unwrap_or(Reader::Any), nulls, source }))
}

fn new_reader<'a>(
    ty: Type,
    source: ColumnSlice<'a>,
    rows: JobRows<'_>,
    depth: usize,
) -> Result<Option<Reader<'a>>> {
    Ok(match ty {
        Type::Scalar(_) | Type::Enum(_) | Type::Tag(_) => {
            Scalars::new(ty, source, rows.schema).map(Reader::Scalar)
        }
        Type::Struct(_) => InlineReader::new(ty, source, rows)?.map(Reader::Struct),
        Type::String => texts(source).map(Reader::Text),
        Type::Table(def) | Type::Nested(def) => {
            let reader = source.fields().map(|columns| table(def, columns, rows, depth + 1));
            reader.transpose()?.map(if let Type::Table(_) = ty {
                Reader::Table
            } else {
                Reader::Nested
            })
        }
        Type::Union(def) => union(def, source, rows, depth)?.map(Reader::Union),
        Type::Vector(&element) if element.is_offset() => objects(element, source, rows, depth)?,
        Type::Vector(Type::Tag(_)) | Type::Array(_) | Type::Unknown(_) => None,
        Type::Vector(&element) => Vectors::new(element, source, rows)?.map(Reader::Vector),
    })
}

/// Binds a union that has one column for each member. Returns `None` if some column is not named
/// after a member. The columns may then be the fields of a single member, which the encoder handles
/// as it would a dict.
fn union<'a>(
    def: &'static UnionDef,
    source: ColumnSlice<'a>,
    rows: JobRows<'_>,
    depth: usize,
) -> Result<Option<UnionReader<'a>>> {
    // The encoder sees a constant together with its tag, and so can tell the two forms apart.
    let is_constant = matches!(source, ColumnSlice::Constant(_));
    let columns = source.fields().filter(|columns| !columns.is_empty() && !is_constant);
    let indexed = |(name, source)| Some((member_index(def, name)?, source));
    let given =
        columns.and_then(|columns| columns.into_iter().map(indexed).collect::<Option<Vec<_>>>());
    let Some(given) = given else { return Ok(None) };
    let mut members = Vec::new();
    let mut choices = vec![NO_MEMBER; rows.len];
    for (index, source) in given {
        let member = bind_column(def.types[index], source, rows, depth);
        let Some(member) = member.map_err(|error| error.in_field(def.tags.members[index].0))?
        else {
            continue;
        };
        let choice = members.len().min(SEVERAL_MEMBERS.into()) as u16;
        let choose = |row: usize| {
            choices[row] = if choices[row] == NO_MEMBER { choice } else { SEVERAL_MEMBERS };
        };
        match &member.nulls {
            Some(nulls) => nulls.valid_indices().for_each(choose),
            None => (0..rows.len).for_each(choose),
        }
        members.push((index, member));
    }
    Ok(Some(UnionReader { def, members, choices }))
}

/// Binds a vector of strings, tables or unions.
fn objects<'a>(
    element: Type,
    source: ColumnSlice<'a>,
    rows: JobRows<'_>,
    depth: usize,
) -> Result<Option<Reader<'a>>> {
    let element_column = |source, rows| {
        Ok(bind_column(element, source, rows, depth)?.unwrap_or_else(BoundColumn::unset))
    };
    if let Some(sources) = source.elements() {
        let columns = sources.into_iter().enumerate().map(|(index, source)| {
            element_column(source, rows).map_err(|error: Error| error.in_item(index))
        });
        return Ok(Some(Reader::Elements(columns.collect::<Result<_>>()?)));
    }
    let ColumnSlice::Array(array) = source else { return Ok(None) };
    let Some((ranges, elements)) = array.lists() else { return Ok(None) };
    let Some((first, len)) = span_of(&ranges, rows.len) else { return Ok(None) };
    // If all lists are empty, skip the element column. Binding it would walk the whole element type
    // in every job.
    let column = match len == 0 && rows.len > 0 {
        true => BoundColumn::unset(),
        false => element_column(
            ColumnSlice::Array(elements.skip(first)),
            JobRows { len, parent: None, ..rows },
        )?,
    };
    Ok(Some(Reader::List(ranges, Box::new(column), first, len)))
}
