//! Matches the columns of a chunk with the fields of its table.

use arrow_buffer::NullBuffer;
use ttflat_support::{Result, error};

use super::arrays::lists;
use super::keys::Keys;
use super::source::Source;
use super::wire::{self, Extent, Leaf, Rows, is_valid};
use crate::batch::path::member_index;
use crate::read::{MAX_DEPTH, too_deep};
use crate::schema::{Field, Revision, TableDef, Type, UnionDef};
use crate::write::{Value, find_field, union_pair};

/// How to write one value of a row.
pub(super) enum Node {
    /// An index into [`Plan::leaves`].
    Leaf(usize),
    /// What the encoder takes as it is, and checks.
    Any(Source),
    Table(TableNode),
    /// The members of a union, of which each row may have one.
    Union(Vec<Member>),
    /// A vector of strings, tables or unions, with a node for each element.
    Elements(Vec<Member>),
    /// The same, with one node whose rows are the elements of all rows.
    List {
        offsets: Vec<usize>,
        element: Box<Member>,
    },
}

pub(super) struct TableNode {
    pub def: &'static TableDef,
    pub entries: Vec<Entry>,
}

/// One field of a table. For a union, or a vector of them, it is the field of the value.
pub(super) struct Entry {
    pub field: &'static Field,
    pub nulls: Option<NullBuffer>,
    pub node: Node,
    /// The column for the tag of a union, if one was given.
    pub tag: Option<Source>,
}

/// How to write the rows of one chunk.
pub(super) struct Plan {
    pub revision: Revision,
    pub len: usize,
    pub root: TableNode,
    pub leaves: Vec<Leaf>,
    /// `None` if a row's message depends on more than its leaves and the features in these keys.
    pub keys: Option<Keys>,
}

impl Plan {
    /// `source` is a group of columns with `len` rows.
    pub fn new(
        def: &'static TableDef,
        revision: Revision,
        source: &Source,
        len: usize,
    ) -> Result<Self> {
        let mut planner = Planner { leaves: Vec::new(), keys: Some(Keys::new(len)), depth: 0 };
        let rows = Rows { len, skipped: None, revision };
        let root = planner.table(def, source.fields().unwrap_or_default(), rows);
        let root = root.map_err(|error| error.in_table(def.short_name()))?;
        Ok(Self { revision, len, root, leaves: planner.leaves, keys: planner.keys })
    }
}

struct Planner {
    leaves: Vec<Leaf>,
    keys: Option<Keys>,
    depth: usize,
}

impl Planner {
    fn add_feature(&mut self, feature: impl Fn(usize) -> u32) {
        if let Some(keys) = &mut self.keys {
            keys.add(feature);
        }
    }

    /// The rows in which `source` is null or is not used. Their shapes differ from the others'.
    fn nulls(&mut self, source: &Source, rows: Rows<'_>) -> Option<NullBuffer> {
        let Some(own) = source.nulls(rows.len) else { return rows.skipped.cloned() };
        let nulls = NullBuffer::union(Some(&own), rows.skipped)?;
        if nulls.null_count() < rows.len
            && Some(nulls.null_count()) != rows.skipped.map(NullBuffer::null_count)
        {
            self.add_feature(|row| nulls.is_valid(row).into());
        }
        Some(nulls)
    }

    fn any(&mut self, source: Source) -> Node {
        if !matches!(source, Source::Constant(_)) {
            self.keys = None;
        }
        Node::Any(source)
    }

    fn table(
        &mut self,
        def: &'static TableDef,
        columns: Vec<(String, Source)>,
        rows: Rows<'_>,
    ) -> Result<TableNode> {
        if self.depth > MAX_DEPTH {
            return Err(too_deep());
        }
        if def.root_of.is_some() {
            // The writer checks the hash in a root, so each row must pass through it.
            self.keys = None;
        }
        // By field, so that the bytes do not depend on the order of the columns.
        let mut given = vec![None; def.fields().len()];
        for (name, source) in columns {
            let field = find_field::<Value>(def, &name, rows.revision)?;
            if given[field.index].replace(source).is_some() {
                return Err(error!(Value, "{} is given twice", field.name));
            }
        }
        self.depth += 1;
        let mut entries = Vec::new();
        for field in def.fields().iter().filter(|field| !matches!(field.ty.element(), Type::Tag(_)))
        {
            let mut tag = None;
            if field.is_union_part() {
                tag = given[union_pair(def, field)[0].index].take();
            }
            let source = match given[field.index].take() {
                Some(source) => source,
                // A tag without a value must still be checked.
                None if tag.is_some() => Source::Unset,
                None => continue,
            };
            entries.extend(
                self.entry(field, source, tag, rows).map_err(|error| error.in_field(field.name))?,
            );
        }
        self.depth -= 1;
        Ok(TableNode { def, entries })
    }

    /// `None` if no row has a value for the field.
    fn entry(
        &mut self,
        field: &'static Field,
        source: Source,
        tag: Option<Source>,
        rows: Rows<'_>,
    ) -> Result<Option<Entry>> {
        let nulls = self.nulls(&source, rows);
        if tag.is_none()
            && rows.len > 0
            && nulls.as_ref().is_some_and(|nulls| nulls.null_count() == rows.len)
        {
            return Ok(None);
        }
        if tag.as_ref().is_some_and(|tag| !matches!(tag, Source::Constant(_))) {
            self.keys = None;
        }
        let node = self.node(field.ty, source, Rows { skipped: nulls.as_ref(), ..rows })?;
        Ok(Some(Entry { field, nulls, node, tag }))
    }

    /// `rows` skips those in which `source` is null.
    fn node(&mut self, ty: Type, source: Source, rows: Rows<'_>) -> Result<Node> {
        if matches!(source, Source::Constant(_)) {
            return Ok(self.any(source));
        }
        let planned = match (ty, source.fields()) {
            (Type::Table(def), Some(columns)) => Some(Node::Table(self.table(def, columns, rows)?)),
            (Type::Union(def), Some(columns)) => self.union(def, columns, rows)?,
            (Type::Vector(&element), _) if element.is_offset() => {
                self.vector(element, &source, rows)?
            }
            (Type::Table(_) | Type::Union(_) | Type::Unknown, _) => None,
            _ => wire::leaf(ty, &source, rows).map(|leaf| self.leaf(leaf)),
        };
        Ok(planned.unwrap_or_else(|| self.any(source)))
    }

    fn leaf(&mut self, leaf: Leaf) -> Node {
        if let Extent::Offsets(offsets) = &leaf.extent {
            // A longer one is refused when its first row is written.
            self.add_feature(|row| {
                (offsets[row + 1] - offsets[row]).try_into().unwrap_or(u32::MAX)
            });
        }
        self.leaves.push(leaf);
        Node::Leaf(self.leaves.len() - 1)
    }

    /// `None` unless the columns are named by members. They may be the fields of one, as in a dict.
    fn union(
        &mut self,
        def: &'static UnionDef,
        columns: Vec<(String, Source)>,
        rows: Rows<'_>,
    ) -> Result<Option<Node>> {
        let member =
            |(name, source): &(String, Source)| Some((member_index(def, name)?, source.clone()));
        let Some(given) = columns
            .iter()
            .map(member)
            .collect::<Option<Vec<_>>>()
            .filter(|given| !given.is_empty())
        else {
            return Ok(None);
        };
        let mut members = Vec::new();
        for (index, source) in given {
            let nulls = self.nulls(&source, rows);
            let node = self.node(
                Type::Table(def.tables[index]),
                source,
                Rows { skipped: nulls.as_ref(), ..rows },
            );
            members.push(Member {
                index,
                nulls,
                node: node.map_err(|error| error.in_field(def.tags.members[index].0))?,
            });
        }
        Ok(Some(Node::Union(members)))
    }

    fn vector(&mut self, element: Type, source: &Source, rows: Rows<'_>) -> Result<Option<Node>> {
        match source {
            Source::Elements(sources) => {
                let mut elements = Vec::new();
                for (index, source) in sources.iter().enumerate() {
                    let nulls = self.nulls(source, rows);
                    let node = self.node(
                        element,
                        source.clone(),
                        Rows { skipped: nulls.as_ref(), ..rows },
                    );
                    elements.push(Member {
                        index,
                        nulls,
                        node: node.map_err(|error| error.in_item(index))?,
                    });
                }
                Ok(Some(Node::Elements(elements)))
            }
            Source::Array(array) => {
                let Some(lists) = lists(array) else { return Ok(None) };
                self.keys = None;
                let len = lists.elements.len();
                let source = Source::Array(lists.elements);
                let nulls = source.nulls(len);
                let node =
                    self.node(element, source, Rows { len, skipped: nulls.as_ref(), ..rows })?;
                Ok(Some(Node::List {
                    offsets: lists.offsets,
                    element: Box::new(Member { index: 0, nulls, node }),
                }))
            }
            _ => Ok(None),
        }
    }
}

/// A member of a union or an element of a vector, with its position there.
pub(super) struct Member {
    pub index: usize,
    pub nulls: Option<NullBuffer>,
    pub node: Node,
}

impl Member {
    pub fn is_in(&self, row: usize) -> bool {
        is_valid(self.nulls.as_ref(), row)
    }
}
