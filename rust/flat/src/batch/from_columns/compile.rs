//! Matches the columns of one job with the steps of its table's plan.
//!
//! No value is read here, and a column that is null in all of the job's rows is left out with all
//! that lies below it. So a member of a union costs only the rows that hold it.

use arrow_buffer::NullBuffer;
use ttflat_support::{Error, Result, error};

use super::array::{Ranges, Spans};
use super::leaves::{Record, Rows, Scalars, Vectors, is_valid, span_of, texts};
use super::source::Source;
use crate::batch::path::member_index;
use crate::read::{MAX_DEPTH, too_deep};
use crate::schema::{Step, TableDef, Type, UnionDef};
use crate::write::{Value, find_field};

/// How to read one value of a row.
pub(super) enum Node<'a> {
    Scalar(Scalars<'a>),
    Struct(Record<'a>),
    Text(Spans<'a>),
    Vector(Vectors<'a>),
    Table(TableNode<'a>),
    Union(UnionNode<'a>),
    /// A vector of strings, tables or unions, with a column for each element.
    Elements(Vec<Feed<'a>>),
    /// The same from lists, with the first and the count of the elements of the job's rows.
    List(Ranges<'a>, Box<Feed<'a>>, usize, usize),
    /// What only the encoder can take, as a tree.
    Any,
}

/// The column of a field, of a member of a union or of an element.
pub(super) struct Feed<'a> {
    pub node: Node<'a>,
    pub nulls: Option<NullBuffer>,
    pub source: Source<'a>,
}

pub(super) struct TableNode<'a> {
    pub def: &'static TableDef,
    pub entries: Vec<Entry<'a>>,
}

/// One field of a table. For a union, or a vector of them, it is the field of the value.
pub(super) struct Entry<'a> {
    pub step: &'static Step,
    pub feed: Feed<'a>,
    /// For a union, the column of its tag, which is `Unset` if none was given.
    pub tag: Option<Box<Feed<'a>>>,
}

/// What [`UnionNode::choices`] has for a row with no member, and for a row with several.
pub(super) const NO_MEMBER: u16 = u16::MAX;
pub(super) const SEVERAL_MEMBERS: u16 = u16::MAX - 1;

/// A union that has a column for each member.
pub(super) struct UnionNode<'a> {
    pub def: &'static UnionDef,
    /// The members that occur, each with its position in the union.
    pub members: Vec<(usize, Feed<'a>)>,
    /// For each row, the index of its member among those.
    pub choices: Vec<u16>,
}

/// `columns` are those of the fields of `def`.
pub(super) fn table<'a>(
    def: &'static TableDef,
    columns: Vec<(&str, Source<'a>)>,
    rows: Rows<'_>,
    depth: usize,
) -> Result<TableNode<'a>> {
    if depth > MAX_DEPTH {
        return Err(too_deep());
    }
    // By field, so that the bytes do not depend on the order of the columns.
    let mut given = vec![None; def.fields().len()];
    for (name, source) in columns {
        let field = find_field::<Value>(def, name, rows.revision)?;
        if given[field.index].replace(source).is_some() {
            return Err(error!(Value, "{} is given twice", field.name));
        }
    }
    let mut entries = Vec::new();
    for field in def.fields().iter().filter(|field| !matches!(field.ty.element(), Type::Tag(_))) {
        let mut feed_of = |index: usize| {
            let field = &def.fields()[index];
            let feed = given[index].take().map(|source| feed(field.ty, source, rows, depth));
            feed.transpose().map(Option::flatten).map_err(|error| error.in_field(field.name))
        };
        let step = def.plan().step(field);
        if field.is_union_part() {
            // A tag without a value must still be checked.
            let (tag, value) = (feed_of(field.index - 1)?, feed_of(field.index)?);
            if tag.is_some() || value.is_some() {
                let [tag, feed] = [tag, value].map(|feed| feed.unwrap_or_else(Feed::unset));
                entries.push(Entry { step, feed, tag: Some(Box::new(tag)) });
            }
        } else if let Some(feed) = feed_of(field.index)? {
            entries.push(Entry { step, feed, tag: None });
        }
    }
    Ok(TableNode { def, entries })
}

impl Node<'_> {
    /// Whether it is read as bytes, with nothing below it.
    #[inline(always)]
    pub fn is_leaf(&self) -> bool {
        matches!(self, Self::Scalar(_) | Self::Struct(_) | Self::Text(_) | Self::Vector(_))
    }
}

impl Feed<'_> {
    /// Whether it is the same in all rows.
    #[inline(always)]
    pub fn is_constant(&self) -> bool {
        matches!(self.source, Source::Constant(_) | Source::Unset)
    }

    /// Whether a row has a value.
    #[inline(always)]
    pub fn is_in(&self, row: usize) -> bool {
        is_valid(self.nulls.as_ref(), row) && !matches!(self.source, Source::Unset)
    }

    fn unset() -> Self {
        Self { node: Node::Any, nulls: None, source: Source::Unset }
    }
}

/// `None` if no row has a value. Without any rows, the names of the columns are still checked.
fn feed<'a>(
    ty: Type,
    source: Source<'a>,
    rows: Rows<'_>,
    depth: usize,
) -> Result<Option<Feed<'a>>> {
    if rows.len > 0 && source.is_all_null() {
        return Ok(None);
    }
    let nulls = source.nulls(rows.len, rows.parent)?;
    if nulls.as_ref().is_some_and(|nulls| nulls.null_count() == rows.len) {
        return Ok(None);
    }
    let node = node(ty, source, Rows { parent: nulls.as_ref().or(rows.parent), ..rows }, depth)?;
    Ok(Some(Feed { node: node.unwrap_or(Node::Any), nulls, source }))
}

fn node<'a>(
    ty: Type,
    source: Source<'a>,
    rows: Rows<'_>,
    depth: usize,
) -> Result<Option<Node<'a>>> {
    Ok(match ty {
        Type::Scalar(_) | Type::Enum(_) | Type::Tag(_) => {
            Scalars::new(ty, source, rows.revision).map(Node::Scalar)
        }
        Type::Struct(_) => Record::new(ty, source, rows)?.map(Node::Struct),
        Type::String => texts(source).map(Node::Text),
        Type::Table(def) => {
            let columns = source.fields();
            columns
                .map(|columns| table(def, columns, rows, depth + 1))
                .transpose()?
                .map(Node::Table)
        }
        Type::Union(def) => union(def, source, rows, depth)?.map(Node::Union),
        Type::Vector(&element) if element.is_offset() => objects(element, source, rows, depth)?,
        Type::Vector(Type::Tag(_)) | Type::Unknown => None,
        Type::Vector(&element) => Vectors::new(element, source, rows)?.map(Node::Vector),
    })
}

/// `None` unless the columns are named by members. They may be the fields of one, as in a dict.
fn union<'a>(
    def: &'static UnionDef,
    source: Source<'a>,
    rows: Rows<'_>,
    depth: usize,
) -> Result<Option<UnionNode<'a>>> {
    let columns = source.fields().filter(|columns| !columns.is_empty());
    let indexed = |(name, source)| Some((member_index(def, name)?, source));
    let given =
        columns.and_then(|columns| columns.into_iter().map(indexed).collect::<Option<Vec<_>>>());
    let Some(given) = given else { return Ok(None) };
    let mut members = Vec::new();
    let mut choices = vec![NO_MEMBER; rows.len];
    for (index, source) in given {
        let member = feed(Type::Table(def.tables[index]), source, rows, depth);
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
    Ok(Some(UnionNode { def, members, choices }))
}

/// A vector of strings, tables or unions.
fn objects<'a>(
    element: Type,
    source: Source<'a>,
    rows: Rows<'_>,
    depth: usize,
) -> Result<Option<Node<'a>>> {
    let element_feed =
        |source, rows| Ok(feed(element, source, rows, depth)?.unwrap_or_else(Feed::unset));
    if let Some(sources) = source.elements() {
        let feeds = sources.into_iter().enumerate().map(|(index, source)| {
            element_feed(source, rows).map_err(|error: Error| error.in_item(index))
        });
        return Ok(Some(Node::Elements(feeds.collect::<Result<_>>()?)));
    }
    let Source::Array(array) = source else { return Ok(None) };
    let Some((ranges, elements)) = array.lists() else { return Ok(None) };
    let Some((first, len)) = span_of(&ranges, rows.len) else { return Ok(None) };
    // Lists that are all empty need no names checked, which would cost the whole type for each job.
    let feed = match len == 0 && rows.len > 0 {
        true => Feed::unset(),
        false => {
            element_feed(Source::Array(elements.skip(first)), Rows { len, parent: None, ..rows })?
        }
    };
    Ok(Some(Node::List(ranges, Box::new(feed), first, len)))
}
