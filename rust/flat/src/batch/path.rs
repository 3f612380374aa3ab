//! Parses paths of fields, such as `out.desc.shape[0]`, and resolves them in a layout.

use ttflat_support::{Error, Result, error, quoted};

use crate::read::{self, MAX_DEPTH};
use crate::schema::{Field, Schema, StructDef, StructField, TableDef, Type, UnionDef, short_name};
use crate::write::{self, find_field};

/// The most segments in a path. Each level of nested tables needs at most three: a field, an index
/// and a union member.
const MAX_SEGMENTS: usize = 3 * MAX_DEPTH;

/// One name or index of a path, as the caller wrote it.
#[derive(Clone, Copy)]
pub(super) enum Segment<'a> {
    Name(&'a str),
    /// An index into a vector. A negative index counts from the end.
    Index(isize),
}

pub(super) fn parse(path: &str) -> Result<Vec<Segment<'_>>> {
    let malformed =
        || error!(Value, "expected a path such as out.desc.shape[0], found {}", quoted(path));
    let mut segments = Vec::new();
    for part in path.split('.') {
        let mut pieces = part.split('[').map(str::trim);
        let name = pieces.next().filter(|name| !name.is_empty()).ok_or_else(malformed)?;
        segments.push(Segment::Name(name));
        for piece in pieces {
            let index = piece.strip_suffix(']').and_then(|index| index.trim().parse().ok());
            segments.push(Segment::Index(index.ok_or_else(malformed)?));
        }
        if segments.len() > MAX_SEGMENTS {
            return Err(read::too_deep());
        }
    }
    Ok(segments)
}

/// The position in `def` of the member with this name.
pub(super) fn member_index(def: &UnionDef, name: &str) -> Option<usize> {
    def.tags.members.iter().position(|member| member.0 == name)
}

/// One segment of a path, resolved in a layout.
#[derive(Clone, Copy)]
pub(super) enum ResolvedSegment {
    Field(&'static Field),
    /// A member of a union, given by its index among the union's members.
    Member(&'static UnionDef, usize),
    StructField(&'static StructField),
    /// An element of a vector, by its type and its index.
    Element(&'static Type, isize),
}

impl ResolvedSegment {
    /// Resolves `segment` within a value of the type `ty`.
    pub fn new(ty: Type, segment: Segment<'_>, schema: Schema) -> Result<Self> {
        match (ty, segment) {
            (Type::Table(def) | Type::Nested(def), Segment::Name(name)) => {
                find_field::<write::Value>(def, name, schema).map(Self::Field)
            }
            (Type::Union(def), Segment::Name(name)) => member_index(def, name)
                .map(|index| Self::Member(def, index))
                .ok_or_else(|| no_such_member(def, name)),
            (Type::Struct(def), Segment::Name(name)) => {
                let field = def.fields.iter().find(|field| field.name == name);
                field.map(Self::StructField).ok_or_else(|| no_such_struct_field(def, name))
            }
            (Type::Vector(element), Segment::Index(index)) => Ok(Self::Element(element, index)),
            (Type::Array(def), Segment::Index(index)) => Ok(Self::Element(&def.element, index)),
            (Type::Vector(_) | Type::Array(_), Segment::Name(name)) => {
                Err(error!(Type, "a vector needs an index, such as [0], before {}", quoted(name)))
            }
            (Type::Unknown(reason), _) => Err(read::unreadable(reason)),
            (_, Segment::Name(name)) => Err(error!(Type, "a {ty} has no field {}", quoted(name))),
            (_, Segment::Index(_)) => Err(error!(Type, "a {ty} is no vector, and takes no index")),
        }
    }

    /// The type of the value that the segment selects.
    pub fn ty(self) -> Type {
        match self {
            Self::Field(field) => field.ty,
            Self::Member(def, index) => def.types[index],
            Self::StructField(field) => field.ty,
            Self::Element(element, _) => *element,
        }
    }

    /// The name of the selected field or member. It is empty for a vector element.
    pub fn name(self) -> &'static str {
        match self {
            Self::Field(field) => field.name,
            Self::Member(def, index) => def.tags.members[index].0,
            Self::StructField(field) => field.name,
            Self::Element(..) => "",
        }
    }
}

/// Resolves each segment of `path`. The result is never empty. Before each segment, `through` may
/// replace the current type, for example to step into a vector's elements.
pub(super) fn resolve(
    def: &'static TableDef,
    schema: Schema,
    path: &str,
    through: impl Fn(Type, Segment<'_>) -> Result<Type>,
) -> Result<Vec<ResolvedSegment>> {
    let mut resolved: Vec<ResolvedSegment> = Vec::new();
    for segment in parse(path)? {
        let ty = resolved.last().map_or(Type::Table(def), |last| last.ty());
        let next = through(ty, segment).and_then(|ty| ResolvedSegment::new(ty, segment, schema));
        resolved.push(next.map_err(|e| e.explained(format_args!("in the path {}", quoted(path))))?);
    }
    Ok(resolved)
}

fn no_such_member(def: &UnionDef, name: &str) -> Error {
    let union = short_name(def.tags.name);
    let example = def.tags.members.first().map_or("", |member| member.0);
    error!(
        Type,
        "expected a member of the union {union}, such as {example}, found {}",
        quoted(name)
    )
}

pub(super) fn no_such_struct_field(def: &StructDef, name: &str) -> Error {
    error!(Type, "{} has no field {}", short_name(def.name), quoted(name))
}

/// The type of the field at `path`. When a column is given as a list, this type tells whether the
/// list is one vector for all rows or has one value for each row.
pub fn column_type(def: &'static TableDef, schema: Schema, path: &str) -> Result<Type> {
    let resolved = resolve(def, schema, path, |ty, _| Ok(ty))?;
    Ok(resolved.last().map_or(Type::Table(def), |last| last.ty()))
}
