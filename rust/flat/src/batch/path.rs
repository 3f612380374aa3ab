//! Paths of fields, such as `out.desc.shape[0]`, and where they lead in a message.

use ttflat_support::{Error, Result, error, quoted};

use crate::read::{self, MAX_DEPTH, Table, Value, Vector};
use crate::schema::{Field, Revision, StructDef, TableDef, Type, UnionDef, short_name};
use crate::write::{self, find_field};

/// A level of tables takes at most a field, an index and a member of a union.
const MAX_SEGMENTS: usize = 3 * MAX_DEPTH;

/// One part of a path as it is spelt.
#[derive(Clone, Copy)]
pub(super) enum Segment<'a> {
    Name(&'a str),
    /// A negative one counts from the end.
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

/// One move on the way from a table to a value.
#[derive(Clone, Copy)]
enum Step {
    Field(&'static Field),
    /// Follows an offset to a table.
    Enter(&'static TableDef),
    /// Goes on only if the union holds the member at this position.
    Member(&'static UnionDef, usize),
    Element(&'static Type, isize),
    /// Moves so many bytes into a struct.
    Skip(usize),
}

/// What a path leads to in one message.
#[derive(Clone, Copy)]
pub(super) enum Place {
    Absent,
    /// The wire form of a scalar that is not stored.
    Default(u64),
    /// A scalar, or the `len` elements of a string or vector.
    At {
        position: u32,
        len: u32,
    },
}

/// A path that is resolved in one layout.
pub(super) struct Route {
    steps: Vec<Step>,
    /// The type at its end.
    pub ty: Type,
}

impl Route {
    pub fn new(def: &'static TableDef, revision: Revision, path: &str) -> Result<Self> {
        let mut route = Self { steps: Vec::new(), ty: Type::Table(def) };
        for segment in parse(path)? {
            route
                .push(segment, revision)
                .map_err(|error| error.explained(format_args!("in the path {}", quoted(path))))?;
        }
        Ok(route)
    }

    fn push(&mut self, segment: Segment<'_>, revision: Revision) -> Result<()> {
        match (self.ty, segment) {
            (Type::Table(def), Segment::Name(name)) => {
                let field = find_field::<write::Value>(def, name, revision)?;
                if !self.steps.is_empty() {
                    self.steps.push(Step::Enter(def));
                }
                self.steps.push(Step::Field(field));
                self.ty = field.ty;
            }
            (Type::Union(def), Segment::Name(name)) => {
                let index = member_index(def, name).ok_or_else(|| no_such_member(def, name))?;
                self.steps.push(Step::Member(def, index));
                self.ty = Type::Table(def.tables[index]);
            }
            (Type::Struct(def), Segment::Name(name)) => {
                let field = def.fields.iter().find(|field| field.name == name);
                let field = field.ok_or_else(|| no_such_struct_field(def, name))?;
                self.steps.push(Step::Skip(field.offset));
                self.ty = field.ty;
            }
            (Type::Vector(element), Segment::Index(index)) => {
                self.steps.push(Step::Element(element, index));
                self.ty = *element;
            }
            (Type::Vector(_), Segment::Name(name)) => {
                return Err(error!(
                    Type,
                    "a vector needs an index, such as [0], before {}",
                    quoted(name)
                ));
            }
            (ty, Segment::Name(name)) => {
                return Err(error!(Type, "a {ty} has no field {}", quoted(name)));
            }
            (ty, Segment::Index(_)) => {
                return Err(error!(Type, "a {ty} is no vector, and takes no index"));
            }
        }
        Ok(())
    }

    /// Where it ends, from `table`.
    pub fn follow(&self, mut table: Table<'_>) -> Result<Place> {
        let buf = table.buffer();
        let mut position = 0;
        let mut tag = None;
        for step in &self.steps {
            match *step {
                Step::Field(field) => {
                    let Some(stored) = table.locate(field.slot) else {
                        return Ok(field.default.map_or(Place::Absent, Place::Default));
                    };
                    position = stored;
                    tag = table.locate_tag(field);
                }
                Step::Enter(def) => table = Table::at(buf, read::follow(buf, position)?, def)?,
                Step::Member(def, index) => {
                    if stored_member(buf, tag, def)? != Some(index) {
                        return Ok(Place::Absent);
                    }
                }
                Step::Element(element, index) => {
                    let vector = Vector::at(buf, position, element, tag)?;
                    let start = if index < 0 { vector.len() } else { 0 };
                    let Some(index) =
                        start.checked_add_signed(index).filter(|&index| index < vector.len())
                    else {
                        return Ok(Place::Absent);
                    };
                    position = vector.start() + index * element.size();
                    tag = Some(vector.tag_position(index));
                }
                Step::Skip(bytes) => position += bytes,
            }
        }
        let (position, len) = match self.ty {
            Type::String => read::vector_at(buf, read::follow(buf, position)?, 1)?,
            Type::Vector(element) => {
                read::vector_at(buf, read::follow(buf, position)?, element.size())?
            }
            ty => read::slice_at(buf, position, ty.size()).map(|_| (position, 1))?,
        };
        Ok(Place::At { position: position as u32, len: len as u32 })
    }
}

/// The position in `def` of the member that the tag stored at `tag` names.
pub(super) fn stored_member(
    buf: &[u8],
    tag: Option<usize>,
    def: &'static UnionDef,
) -> Result<Option<usize>> {
    let Some(tag) = tag else { return Ok(None) };
    match Value::from_bits(Type::Tag(def), read::bits_at(buf, tag, 1)?)
        .map_err(|error| error.at(tag))?
    {
        Value::Enum(_, index) => Ok(Some(index)),
        _ => Ok(None),
    }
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

fn no_such_struct_field(def: &StructDef, name: &str) -> Error {
    error!(Type, "{} has no field {}", short_name(def.name), quoted(name))
}

/// The type of the column at `path`. A caller needs it to tell a list of rows from one vector.
pub fn column_type(def: &'static TableDef, revision: Revision, path: &str) -> Result<Type> {
    Ok(Route::new(def, revision, path)?.ty)
}
