//! Describes which fields to read from each row, and their Arrow types. The description depends
//! only on the layout and the paths, not on the data.

use std::sync::Arc;

use arrow_array::{ArrayRef, StringArray};
use arrow_schema::{DataType, Field as ArrowField, Fields};
use foldhash::HashMap;
use ttflat_support::{Result, error};

use crate::batch::arrow_types::number_type;
use crate::batch::path::{self, ResolvedSegment, Segment};
use crate::read::{MAX_DEPTH, too_deep, unreadable};
use crate::schema::{EnumDef, Scalar, Schema, TableDef, Type};
use crate::write::PLACEHOLDER;

/// The most leaf fields that an Arrow type may have. Without a limit, a schema that reuses tables
/// could describe a type too large for memory.
const MAX_LEAVES: usize = 1 << 20;

/// How a value is read.
pub(in crate::batch) enum SelectionKind {
    Number(Scalar),
    /// An enum or a union's tag. It is read as a dictionary key, an index into `names`.
    Member {
        def: &'static EnumDef,
        names: ArrayRef,
        is_tag: bool,
    },
    Flags(&'static EnumDef),
    Text,
    /// Selected fields of a table or struct, or selected members of a union.
    Parts(Vec<(ResolvedSegment, Arc<Selection>)>),
    /// All elements of a vector or a fixed array.
    List(&'static Type, Arc<Selection>),
    /// One element of a vector or a fixed array.
    Element(isize, Arc<Selection>),
}

/// Says which parts of a value of the type `ty` to read, and which Arrow type they become.
pub(in crate::batch) struct Selection {
    pub ty: Type,
    pub kind: SelectionKind,
    pub data_type: DataType,
    pub leaves: usize,
}

/// Makes selections. The selection for a whole table, struct or enum is made once and then shared.
#[derive(Default)]
struct Selector {
    /// The selection for each whole named type, by type id. `None` marks a table whose selection
    /// is still being made. Meeting such a table again means that it contains itself.
    by_type: HashMap<usize, Option<Arc<Selection>>>,
    depth: usize,
}

impl Selection {
    /// Selects the fields at `paths` and keeps their nesting. With no paths, all fields are
    /// selected. A path must not index a vector: `inputs.desc` selects `desc` in every element of
    /// `inputs`.
    pub fn nested(def: &'static TableDef, schema: Schema, paths: &[&str]) -> Result<Arc<Self>> {
        let through_vectors = |ty: Type, segment: Segment<'_>| match segment {
            Segment::Name(_) => Ok(ty.list_element().copied().unwrap_or(ty)),
            Segment::Index(_) => {
                Err(error!(Value, "Arrow takes whole vectors, so leave the index out"))
            }
        };
        let resolve = |path: &&str| path::resolve(def, schema, path, through_vectors);
        let paths = paths.iter().map(resolve).collect::<Result<Vec<_>>>()?;
        let paths: Vec<_> = paths.iter().map(Vec::as_slice).collect();
        let selection = Selector::default().some(Type::Table(def), &paths);
        selection.map_err(|error| error.in_table(def.short_name()))
    }

    /// Selects each of `paths` as a separate top-level part, even if paths share a prefix. Each
    /// part is a chain of single-field selections that ends at the path's value.
    pub fn flat(def: &'static TableDef, paths: &[Vec<ResolvedSegment>]) -> Result<Arc<Self>> {
        let mut selector = Selector::default();
        let mut parts = Vec::new();
        for resolved in paths {
            let mut selection = selector.all(resolved[resolved.len() - 1].ty())?;
            for pair in resolved.windows(2).rev() {
                let kind = match pair[1] {
                    ResolvedSegment::Element(_, index) => SelectionKind::Element(index, selection),
                    segment => SelectionKind::Parts(vec![(segment, selection)]),
                };
                selection = Self::new(pair[0].ty(), kind)?;
            }
            parts.push((resolved[0], selection));
        }
        Self::new(Type::Table(def), SelectionKind::Parts(parts))
    }

    /// The fields of this selection's Arrow struct, or no fields if its type is not a struct.
    pub fn fields(&self) -> Fields {
        if let DataType::Struct(fields) = &self.data_type {
            fields.clone()
        } else {
            Fields::empty()
        }
    }

    fn new(ty: Type, kind: SelectionKind) -> Result<Arc<Self>> {
        let (data_type, leaves) = match &kind {
            SelectionKind::Number(scalar) => (number_type(*scalar), 1),
            SelectionKind::Member { .. } => {
                (DataType::Dictionary(Box::new(DataType::Int16), Box::new(DataType::Utf8)), 1)
            }
            SelectionKind::Flags(_) | SelectionKind::Text => (DataType::Utf8, 1),
            SelectionKind::Parts(parts) if parts.is_empty() => (
                DataType::Struct(
                    vec![ArrowField::new(PLACEHOLDER, DataType::Boolean, true)].into(),
                ),
                1,
            ),
            SelectionKind::Parts(parts) => {
                let field = |(segment, part): &(ResolvedSegment, Arc<Self>)| {
                    ArrowField::new(segment.name(), part.data_type.clone(), true)
                };
                let leaves = parts.iter().map(|(_, part)| part.leaves).sum();
                (DataType::Struct(parts.iter().map(field).collect()), leaves)
            }
            SelectionKind::List(_, element) => {
                (DataType::new_list(element.data_type.clone(), true), element.leaves)
            }
            SelectionKind::Element(_, element) => (element.data_type.clone(), element.leaves),
        };
        if leaves > MAX_LEAVES {
            return Err(error!(
                Limit,
                "its Arrow type has over {MAX_LEAVES} leaves; name some paths"
            ));
        }
        Ok(Arc::new(Self { ty, kind, data_type, leaves }))
    }
}

impl Selector {
    /// Selects `paths` within a value of the type `ty`. Fields are ordered as they first appear in
    /// `paths`. An empty path, or an empty list of paths, selects the whole value.
    fn some(&mut self, ty: Type, paths: &[&[ResolvedSegment]]) -> Result<Arc<Selection>> {
        if paths.is_empty() || paths.iter().any(|path| path.is_empty()) {
            return self.all(ty);
        }
        if let Some(element) = ty.list_element() {
            return Selection::new(ty, SelectionKind::List(element, self.some(*element, paths)?));
        }
        let mut parts: Vec<(ResolvedSegment, _)> = Vec::new();
        for segment in paths.iter().map(|path| path[0]) {
            if parts.iter().all(|(earlier, _)| earlier.name() != segment.name()) {
                let own = paths.iter().filter(|path| path[0].name() == segment.name());
                let part = self.some(segment.ty(), &own.map(|path| &path[1..]).collect::<Vec<_>>());
                parts.push((segment, part.map_err(|error| error.in_field(segment.name()))?));
            }
        }
        Selection::new(ty, SelectionKind::Parts(parts))
    }

    fn all(&mut self, ty: Type) -> Result<Arc<Selection>> {
        let id = match ty {
            Type::Table(def) => def.id,
            Type::Struct(def) => def.id,
            // A table and a nested buffer of that table are read in different ways.
            Type::Nested(def) => usize::MAX - def.id,
            Type::Enum(def) => def.id,
            _ => return Selection::new(ty, self.kind(ty)?),
        };
        match self.by_type.get(&id) {
            Some(Some(known)) => return Ok(Arc::clone(known)),
            Some(None) => {
                let advice = "name the paths that you need";
                return Err(error!(
                    Type,
                    "a {ty} can hold itself, so it has no Arrow type; {advice}"
                ));
            }
            None if self.depth > MAX_DEPTH => return Err(too_deep()),
            None => self.by_type.insert(id, None),
        };
        self.depth += 1;
        let selection = Selection::new(ty, self.kind(ty)?)?;
        self.depth -= 1;
        self.by_type.insert(id, Some(Arc::clone(&selection)));
        Ok(selection)
    }

    fn kind(&mut self, ty: Type) -> Result<SelectionKind> {
        let member = |def: &'static EnumDef, is_tag| {
            let names = StringArray::from_iter_values(def.members.iter().map(|member| member.0));
            SelectionKind::Member { def, names: Arc::new(names), is_tag }
        };
        match ty {
            Type::Scalar(scalar) => Ok(SelectionKind::Number(scalar)),
            Type::Enum(def) if def.is_flags => Ok(SelectionKind::Flags(def)),
            Type::Enum(def) => Ok(member(def, false)),
            Type::Tag(def) => Ok(member(&def.tags, true)),
            Type::String => Ok(SelectionKind::Text),
            Type::Vector(element) => Ok(SelectionKind::List(element, self.all(*element)?)),
            Type::Array(def) => Ok(SelectionKind::List(&def.element, self.all(def.element)?)),
            Type::Table(def) | Type::Nested(def) => {
                self.parts(def.fields().iter().map(ResolvedSegment::Field))
            }
            Type::Struct(def) => self.parts(def.fields.iter().map(ResolvedSegment::StructField)),
            Type::Union(def) => {
                self.parts((0..def.types.len()).map(|at| ResolvedSegment::Member(def, at)))
            }
            Type::Unknown(reason) => Err(unreadable(reason)),
        }
    }

    fn parts(&mut self, resolved: impl Iterator<Item = ResolvedSegment>) -> Result<SelectionKind> {
        let part = |segment: ResolvedSegment| {
            Ok((segment, self.all(segment.ty()).map_err(|error| error.in_field(segment.name()))?))
        };
        resolved.map(part).collect::<Result<_>>().map(SelectionKind::Parts)
    }
}
