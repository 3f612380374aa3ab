//! Zero-copy views of the tables, vectors and structs in a buffer.
//!
//! When a field is looked up by name and the table lacks it, the field reads as absent. One piece
//! of code can therefore serve all versions of a schema.

use std::fmt;

use ttflat_support::{Error, Result, error};

use super::wire;
use crate::schema::{
    ArrayDef, EnumDef, Field, Scalar, StructDef, StructField, TableDef, Type, UnionDef,
};

/// A value read from a buffer.
// With a narrower tag, a `bool` lies right after the tag, and each move of a value then has
// unaligned loads that stall the processor.
#[derive(Clone, Copy, Debug)]
#[repr(u64)]
pub enum Value<'a> {
    /// An absent table, string, vector, struct, optional scalar, union or union tag.
    Absent,
    /// A `bool`.
    Bool(bool),
    /// Any integer but a `u64`. An open enum's number that no member has is an integer too.
    Int(i64),
    /// A `u64`.
    UInt(u64),
    /// An `f64`, or an `f32` converted to `f64` without rounding.
    Float(f64),
    /// An enum value or union tag, as its position in [`EnumDef::members`].
    Enum(&'static EnumDef, usize),
    /// Bit flags. Every bit that is set is a declared flag.
    Flags(&'static EnumDef, u64),
    /// A struct.
    Struct(Struct<'a>),
    /// A string.
    Text(&'a str),
    /// A table, or the root of a nested buffer.
    Table(Table<'a>),
    /// A vector or a fixed array.
    Vector(Vector<'a>),
}

#[cold]
pub(crate) fn undeclared(def: &EnumDef, bits: u64) -> Error {
    error!(Format, "expected a member of {}, found the undeclared number {bits}", def.name)
}

#[cold]
pub(crate) fn unreadable(reason: &str) -> Error {
    error!(Revision, "{reason}")
}

/// Reads the union tag at `pos`, and returns the type of the member that it selects. Returns `None`
/// for the tag `NONE`.
#[inline(always)]
pub(crate) fn member_at(buf: &[u8], pos: usize, def: &UnionDef) -> Result<Option<Type>> {
    let tag = wire::bits_at(buf, pos, def.tags.base.size())?;
    match def.member(tag) {
        None if tag != 0 => Err(undeclared(&def.tags, tag).at(pos)),
        member => Ok(member),
    }
}

impl<'a> Value<'a> {
    /// Decodes the wire value `bits` as the type `ty`, which is a scalar, an enum or a union tag.
    #[inline(always)]
    pub fn from_bits(ty: Type, bits: u64) -> Result<Self> {
        let member = |def: &'static EnumDef| {
            def.position(bits)
                .map_or_else(|| Self::no_member(def, bits), |at| Ok(Self::Enum(def, at)))
        };
        Ok(match ty {
            Type::Scalar(Scalar::Bool) => Self::Bool(bits != 0),
            Type::Scalar(Scalar::I8) => Self::Int((bits as i8).into()),
            Type::Scalar(Scalar::I16) => Self::Int((bits as i16).into()),
            Type::Scalar(Scalar::I32) => Self::Int((bits as i32).into()),
            Type::Scalar(Scalar::U64) => Self::UInt(bits),
            Type::Scalar(Scalar::F32) => Self::Float(f32::from_bits(bits as u32).into()),
            Type::Scalar(Scalar::F64) => Self::Float(f64::from_bits(bits)),
            Type::Scalar(_) => Self::Int(bits as i64),
            Type::Enum(def) if def.is_flags => {
                if !def.declares(bits) {
                    return Self::no_member(def, bits);
                }
                Self::Flags(def, bits)
            }
            Type::Enum(def) => member(def)?,
            Type::Tag(def) if bits != 0 => member(&def.tags)?,
            _ => Self::Absent,
        })
    }

    /// The value of an enum or flags whose stored number no member has.
    #[cold]
    #[inline(never)]
    fn no_member(def: &EnumDef, bits: u64) -> Result<Self> {
        if def.is_open {
            Self::from_bits(Type::Scalar(def.base), bits)
        } else {
            Err(undeclared(def, bits))
        }
    }

    /// Reads a value of a kind that few schemas have: a fixed array, a nested buffer, or the struct
    /// or string in a union.
    #[inline(never)]
    fn read_rare(buf: &'a [u8], pos: usize, ty: Type) -> Result<Self> {
        Ok(match ty {
            Type::Array(def) => Self::Vector(Vector::of_array(buf, pos, def)?),
            Type::Nested(def) => {
                Self::Table(Table::at(buf, wire::follow_to_nested(buf, pos)?, def)?)
            }
            Type::Struct(def) => {
                Self::Struct(Struct { buf, pos: wire::follow_to_struct(buf, pos, def.size)?, def })
            }
            _ => Self::Text(wire::string_at(buf, wire::follow(buf, pos)?)?),
        })
    }

    /// Reads the value stored at `pos`. For a union, `tag` is the position of its tag.
    #[inline(always)]
    pub(crate) fn read(buf: &'a [u8], pos: usize, ty: Type, tag: Option<usize>) -> Result<Self> {
        Ok(match ty {
            Type::Scalar(_) | Type::Enum(_) | Type::Tag(_) => {
                Self::from_bits(ty, wire::bits_at(buf, pos, ty.size())?).map_err(|e| e.at(pos))?
            }
            Type::Struct(def) => Self::Struct(Struct::at(buf, pos, def)?),
            Type::String => Self::Text(wire::string_at(buf, wire::follow(buf, pos)?)?),
            Type::Table(def) => Self::Table(Table::at(buf, wire::follow(buf, pos)?, def)?),
            Type::Union(def) => match tag.map_or(Ok(None), |tag| member_at(buf, tag, def))? {
                Some(Type::Table(def)) => {
                    Self::Table(Table::at(buf, wire::follow(buf, pos)?, def)?)
                }
                Some(member) => Self::read_rare(buf, pos, member)?,
                None => Self::Absent,
            },
            Type::Vector(element) => Self::Vector(Vector::at(buf, pos, element, tag)?),
            Type::Array(_) | Type::Nested(_) => Self::read_rare(buf, pos, ty)?,
            Type::Unknown(reason) => return Err(unreadable(reason)),
        })
    }
}

/// A struct inside a buffer.
#[derive(Clone, Copy, Debug)]
pub struct Struct<'a> {
    buf: &'a [u8],
    pos: usize,
    def: &'static StructDef,
}

impl<'a> Struct<'a> {
    /// The struct's definition.
    pub fn def(self) -> &'static StructDef {
        self.def
    }

    /// Reads `field`, which must be a field of [`Self::def`].
    #[inline]
    pub fn get(self, field: &StructField) -> Result<Value<'a>> {
        Value::read(self.buf, self.pos + field.offset, field.ty, None)
            .map_err(|error| error.in_field(field.name))
    }

    /// A view of the struct that starts at `pos` and has the type `def`.
    pub(crate) fn at(buf: &'a [u8], pos: usize, def: &'static StructDef) -> Result<Self> {
        wire::slice_at(buf, pos, def.size).map(|_| Self { buf, pos, def })
    }

    /// The struct's bytes as they are stored.
    pub fn bytes(self) -> &'a [u8] {
        &self.buf[self.pos..][..self.def.size]
    }
}

/// A view of one table. It copies nothing.
#[derive(Clone, Copy)]
pub struct Table<'a> {
    buf: &'a [u8],
    pos: usize,
    vtable: &'a [u8],
    def: &'static TableDef,
}

impl<'a> Table<'a> {
    /// Creates a view of the table that starts at `pos` and has the type `def`.
    #[inline]
    pub fn at(buf: &'a [u8], pos: usize, def: &'static TableDef) -> Result<Self> {
        Ok(Self { buf, pos, vtable: wire::vtable_at(buf, pos)?.1, def })
    }

    /// The table's definition.
    #[inline]
    pub fn def(&self) -> &'static TableDef {
        self.def
    }

    /// The position of the table in its buffer.
    #[inline]
    pub fn position(&self) -> usize {
        self.pos
    }

    /// The whole buffer that holds the table.
    #[inline]
    pub fn buffer(&self) -> &'a [u8] {
        self.buf
    }

    #[inline]
    pub(crate) fn vtable(&self) -> &'a [u8] {
        self.vtable
    }

    /// The position in the buffer of a slot's value, or `None` if the value is not stored.
    #[inline]
    pub fn locate(&self, slot: u16) -> Option<usize> {
        let offset = wire::slot_offset(self.vtable, slot);
        (offset != 0).then_some(self.pos + offset)
    }

    /// If `field` is a union or a vector of unions, returns the position of its tag field in the
    /// buffer.
    #[inline]
    pub(crate) fn locate_tag(&self, field: &Field) -> Option<usize> {
        matches!(field.ty.element(), Type::Union(_)).then(|| self.locate(field.slot - 1)).flatten()
    }

    /// Reads `field`, which must be a field of [`Self::def`]. An absent string or vector reads as
    /// its default, if the schema gives it one. On an error, the field's name is added to the front
    /// of the error's path.
    #[inline(always)]
    pub fn get(&self, field: &Field) -> Result<Value<'a>> {
        if let Some(text) = field.default_text.filter(|_| self.locate(field.slot).is_none()) {
            return Ok(match field.ty {
                Type::String => Value::Text(text),
                Type::Vector(element) => {
                    let location = VectorLocation { start: 0, len: 0, tags: 0, element };
                    Value::Vector(location.within(self.buf))
                }
                _ => Value::Absent,
            });
        }
        self.value(field).map_err(|error| error.in_field(field.name))
    }

    /// Reads `field` as flatc's JSON shows it, which has defaults only for scalars and enums. The
    /// field is not added to the path of an error.
    #[inline(always)]
    pub fn value(&self, field: &Field) -> Result<Value<'a>> {
        match (self.locate(field.slot), field.default) {
            (Some(pos), _) => Value::read(self.buf, pos, field.ty, self.locate_tag(field)),
            (None, Some(default)) => Value::from_bits(field.ty, default),
            (None, None) => match field.ty {
                Type::Unknown(reason) => Err(unreadable(reason)),
                _ => Ok(Value::Absent),
            },
        }
    }

    /// The wire value of a scalar or enum field: the stored value, or else the default.
    #[inline(always)]
    pub fn bits(&self, field: &Field) -> Result<Option<u64>> {
        let stored =
            self.locate(field.slot).map(|pos| wire::bits_at(self.buf, pos, field.ty.size()));
        Ok(stored.transpose()?.or(field.default))
    }

    /// The bytes of a string or `[u8]` field, not checked for UTF-8. The slice is empty if the
    /// field is absent.
    #[inline(always)]
    pub fn raw(&self, field: &Field) -> Result<&'a [u8]> {
        let Some(pos) = self.locate(field.slot) else { return Ok(&[]) };
        wire::elements_at(self.buf, wire::follow(self.buf, pos)?, 1)
    }
}

impl fmt::Debug for Table<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at byte {}", self.def.name, self.pos)
    }
}

/// The location of a [`Vector`] in its buffer, for callers that cannot keep a borrow.
#[derive(Clone, Copy, Debug)]
pub struct VectorLocation {
    start: u32,
    len: u32,
    /// For a vector of unions, the position of the first tag.
    tags: u32,
    element: &'static Type,
}

impl VectorLocation {
    /// Recreates the view of the vector. `buf` must be the buffer that this location came from, or
    /// reads give wrong values or errors.
    #[inline]
    pub fn within(self, buf: &[u8]) -> Vector<'_> {
        Vector { buf, location: self }
    }
}

/// A view of one vector. Elements are read on demand.
#[derive(Clone, Copy)]
pub struct Vector<'a> {
    buf: &'a [u8],
    location: VectorLocation,
}

impl<'a> Vector<'a> {
    /// Creates a view of the vector that the offset at `pos` points to. A vector of unions has a
    /// second vector for its tags, and `tags` is the position of the offset to that second vector.
    /// Any other vector ignores `tags`.
    #[inline(always)]
    pub(crate) fn at(
        buf: &'a [u8],
        pos: usize,
        element: &'static Type,
        tags: Option<usize>,
    ) -> Result<Self> {
        let (start, len) = wire::vector_at(buf, wire::follow(buf, pos)?, element.size())?;
        let (tags, tag_count) = match (tags, element) {
            (Some(tags), Type::Union(def)) => {
                wire::vector_at(buf, wire::follow(buf, tags)?, def.tags.base.size())?
            }
            _ => (0, 0),
        };
        if matches!(element, Type::Union(_)) && tag_count != len {
            let error =
                error!(Format, "expected a tag for each of {len} values, found {tag_count}");
            return Err(error.at(start - 4));
        }
        let location =
            VectorLocation { start: start as u32, len: len as u32, tags: tags as u32, element };
        Ok(Self { buf, location })
    }

    /// Creates a view of the fixed array that starts at `pos`.
    pub(crate) fn of_array(buf: &'a [u8], pos: usize, def: &'static ArrayDef) -> Result<Self> {
        wire::slice_at(buf, pos, def.size)?;
        let (start, len) = (pos as u32, def.len as u32);
        Ok(VectorLocation { start, len, tags: 0, element: &def.element }.within(buf))
    }

    /// The vector's location, from which the view can be made again.
    #[inline]
    pub fn location(&self) -> VectorLocation {
        self.location
    }

    /// The position of the first element in the buffer.
    #[inline]
    pub fn start(&self) -> usize {
        self.location.start as usize
    }

    /// The number of elements.
    #[inline]
    pub fn len(&self) -> usize {
        self.location.len as usize
    }

    /// Whether the vector has no elements.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The type of the elements.
    #[inline]
    pub fn element(&self) -> Type {
        *self.location.element
    }

    /// Whether the vector is a plain `[u8]`, which ttflat calls a payload.
    #[inline]
    pub fn is_bytes(&self) -> bool {
        matches!(self.element(), Type::Scalar(Scalar::U8))
    }

    /// The bytes of the elements as they are stored.
    #[inline(always)]
    pub fn bytes(&self) -> &'a [u8] {
        self.buf.get(self.start()..self.start() + self.len() * self.element().size()).unwrap_or(&[])
    }

    /// The position of an element's tag. The result means nothing unless the elements are unions.
    #[inline(always)]
    pub(crate) fn tag_position(&self, index: usize) -> usize {
        let Type::Union(def) = self.location.element else { return 0 };
        self.location.tags as usize + index * def.tags.base.size()
    }

    /// Reads one element, or returns `Absent` if `index` is past the end. On an error, the index is
    /// added to the front of the error's path.
    #[inline(always)]
    pub fn get(&self, index: usize) -> Result<Value<'a>> {
        if index >= self.len() {
            return Ok(Value::Absent);
        }
        let pos = self.start() + index * self.element().size();
        Value::read(self.buf, pos, self.element(), Some(self.tag_position(index)))
            .map_err(|error| error.in_item(index))
    }

    /// The elements in order.
    pub fn iter(self) -> impl ExactSizeIterator<Item = Result<Value<'a>>> {
        (0..self.len()).map(move |index| self.get(index))
    }
}

impl fmt::Debug for Vector<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{}; {}] at byte {}", self.element(), self.len(), self.start())
    }
}

impl<'a> Table<'a> {
    /// Reads a field by name. A field that the table does not have reads as absent; see
    /// [`Self::require`].
    pub fn field(&self, name: &str) -> Result<Value<'a>> {
        let Some(field) = self.def().field(name) else { return Ok(Value::Absent) };
        self.get(field).map_err(|error| error.in_table(self.def().short_name()))
    }

    /// Like [`Self::field`], but fails if the table has no such field.
    pub fn require(&self, name: &str) -> Result<Value<'a>> {
        if self.def().field(name).is_none() {
            return Err(crate::schema::no_such_field(self.def(), name));
        }
        self.field(name)
    }

    /// Follows the field names in `path` through nested tables, and returns the last table. Returns
    /// `None` if any field on the way is absent or is not a table.
    pub fn child(&self, path: &[&str]) -> Result<Option<Self>> {
        let mut table = *self;
        for name in path {
            let Value::Table(child) = table.field(name)? else { return Ok(None) };
            table = child;
        }
        Ok(Some(table))
    }

    /// Reads a string field, or the name of an enum value or union tag.
    pub fn text(&self, name: &str) -> Result<Option<&'a str>> {
        Ok(self.field(name)?.text())
    }

    /// Reads an integer or `bool` field.
    pub fn int(&self, name: &str) -> Result<Option<i64>> {
        Ok(self.field(name)?.int())
    }

    /// Reads a field that is a vector of tables. The result is empty if the field is absent.
    pub fn tables(&self, name: &str) -> Result<Vec<Self>> {
        self.elements(name, Value::table)
    }

    /// Reads a field that is a vector of integers. The result is empty if the field is absent.
    pub fn ints(&self, name: &str) -> Result<Vec<i64>> {
        self.elements(name, Value::int)
    }

    /// The bytes of a `[u8]` field.
    pub fn payload(&self, name: &str) -> Result<Option<&'a [u8]>> {
        Ok(match self.field(name)? {
            Value::Vector(vector) if vector.is_bytes() => Some(vector.bytes()),
            _ => None,
        })
    }

    /// Applies `pick` to each element of a vector field, and collects the results that are not
    /// `None`.
    pub fn elements<T>(&self, name: &str, pick: impl Fn(Value<'a>) -> Option<T>) -> Result<Vec<T>> {
        let Value::Vector(vector) = self.field(name)? else { return Ok(Vec::new()) };
        let place = |error: ttflat_support::Error| {
            error.in_field(name.to_owned()).in_table(self.def().short_name())
        };
        let mut picked = Vec::new();
        for index in 0..vector.len() {
            picked.extend(pick(vector.get(index).map_err(place)?));
        }
        Ok(picked)
    }
}

impl<'a> Value<'a> {
    /// Returns the table, or `None` if this value is not a table.
    pub fn table(self) -> Option<Table<'a>> {
        if let Self::Table(table) = self { Some(table) } else { None }
    }

    /// Returns the vector, or `None` if this value is not a vector.
    pub fn vector(self) -> Option<Vector<'a>> {
        if let Self::Vector(vector) = self { Some(vector) } else { None }
    }

    /// The value of an integer or a `bool`. A `u64` saturates at `i64::MAX`.
    pub fn int(self) -> Option<i64> {
        match self {
            Self::Bool(value) => Some(value.into()),
            Self::Int(value) => Some(value),
            Self::UInt(value) => Some(value.try_into().unwrap_or(i64::MAX)),
            _ => None,
        }
    }

    /// Reads a field of a struct by name. Returns `Absent` if this value is not a struct or has no
    /// such field.
    pub fn member(self, name: &str) -> Self {
        let Self::Struct(value) = self else { return Self::Absent };
        let field = value.def().fields.iter().find(|field| field.name == name);
        field.and_then(|field| value.get(field).ok()).unwrap_or(Self::Absent)
    }

    /// Returns the text of a string, or the name of an enum value or union tag.
    pub fn text(self) -> Option<&'a str> {
        match self {
            Self::Text(text) => Some(text),
            Self::Enum(def, index) => Some(def.members[index].0),
            _ => None,
        }
    }
}
