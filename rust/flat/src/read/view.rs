//! Views of what a buffer holds. Tables, vectors and structs all read as a [`Value`], which may be
//! another of them.

use std::fmt;

use ttflat_support::{Error, Result, error};

use super::wire;
use crate::schema::{EnumDef, Field, Scalar, StructDef, StructField, TableDef, Type, UnionDef};

/// A value read from a buffer.
#[derive(Clone, Copy, Debug)]
pub enum Value<'a> {
    /// An absent table, string, vector, struct, optional scalar, union or union tag.
    Absent,
    /// A `bool`.
    Bool(bool),
    /// Any integer but a `u64`.
    Int(i64),
    /// A `u64`.
    UInt(u64),
    /// A float, widened exactly.
    Float(f64),
    /// An enum value or union tag, as its position in [`EnumDef::members`].
    Enum(&'static EnumDef, usize),
    /// Bit flags, all of them declared.
    Flags(&'static EnumDef, u64),
    /// A struct.
    Struct(Struct<'a>),
    /// A string.
    Text(&'a str),
    /// A table, or the value of a union.
    Table(Table<'a>),
    /// A vector.
    Vector(Vector<'a>),
}

#[cold]
pub(crate) fn undeclared(def: &EnumDef, bits: u64) -> Error {
    error!(Format, "expected a member of {}, found the undeclared number {bits}", def.name)
}

#[cold]
pub(crate) fn never_guessed() -> Error {
    error!(
        Revision,
        "this file is of no known revision, so the tags and bodies of its operations cannot be read; \
         add its schema with `ttflat schema add`, or name one with revision="
    )
}

/// The table that the union tag at `pos` names, or `None` for the tag `NONE`.
#[inline(always)]
pub(crate) fn member_at(
    buf: &[u8],
    pos: usize,
    def: &UnionDef,
) -> Result<Option<&'static TableDef>> {
    let tag = wire::bits_at(buf, pos, 1)?;
    match def.member(tag as u8) {
        None if tag != 0 => Err(undeclared(&def.tags, tag).at(pos)),
        member => Ok(member),
    }
}

impl<'a> Value<'a> {
    /// The value of a scalar, enum or tag whose wire form is `bits`.
    #[inline]
    #[doc(hidden)]
    pub fn from_bits(ty: Type, bits: u64) -> Result<Self> {
        let member = |def: &'static EnumDef| {
            def.position(bits)
                .map(|index| Self::Enum(def, index))
                .ok_or_else(|| undeclared(def, bits))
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
                    return Err(undeclared(def, bits));
                }
                Self::Flags(def, bits)
            }
            Type::Enum(def) => member(def)?,
            Type::Tag(def) if bits != 0 => member(&def.tags)?,
            _ => Self::Absent,
        })
    }

    /// The value stored at `pos`. `tag` is where the tag of a union lies.
    #[inline(always)]
    pub(crate) fn read(buf: &'a [u8], pos: usize, ty: Type, tag: Option<usize>) -> Result<Self> {
        Ok(match ty {
            Type::Scalar(_) | Type::Enum(_) | Type::Tag(_) => {
                Self::from_bits(ty, wire::bits_at(buf, pos, ty.size())?).map_err(|e| e.at(pos))?
            }
            Type::Struct(def) => {
                wire::slice_at(buf, pos, def.size)?;
                Self::Struct(Struct { buf, pos, def })
            }
            Type::String => Self::Text(wire::string_at(buf, wire::follow(buf, pos)?)?),
            Type::Table(def) => Self::Table(Table::at(buf, wire::follow(buf, pos)?, def)?),
            Type::Union(def) => match tag.map_or(Ok(None), |tag| member_at(buf, tag, def))? {
                Some(member) => Self::Table(Table::at(buf, wire::follow(buf, pos)?, member)?),
                None => Self::Absent,
            },
            Type::Vector(element) => Self::Vector(Vector::at(buf, pos, element, tag)?),
            Type::Unknown => return Err(never_guessed()),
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
    /// Its definition.
    pub fn def(self) -> &'static StructDef {
        self.def
    }

    /// One of the fields of [`Self::def`].
    #[inline]
    pub fn get(self, field: &StructField) -> Result<Value<'a>> {
        Value::read(self.buf, self.pos + field.offset, field.ty, None)
            .map_err(|error| error.in_field(field.name))
    }

    /// Its bytes as they are stored.
    #[doc(hidden)]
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
    /// The table of type `def` that starts at `pos`.
    #[inline]
    pub fn at(buf: &'a [u8], pos: usize, def: &'static TableDef) -> Result<Self> {
        Ok(Self { buf, pos, vtable: wire::vtable_at(buf, pos)?.1, def })
    }

    /// Its definition.
    #[inline]
    pub fn def(&self) -> &'static TableDef {
        self.def
    }

    /// Where it starts in its buffer.
    #[inline]
    pub fn position(&self) -> usize {
        self.pos
    }

    #[inline]
    #[doc(hidden)]
    pub fn buffer(&self) -> &'a [u8] {
        self.buf
    }

    #[inline]
    pub(crate) fn vtable(&self) -> &'a [u8] {
        self.vtable
    }

    /// Where the value of a slot lies, if it is stored.
    #[inline]
    #[doc(hidden)]
    pub fn locate(&self, slot: u16) -> Option<usize> {
        let offset = wire::slot_offset(self.vtable, slot);
        (offset != 0).then_some(self.pos + offset)
    }

    /// Where the tag of a union, or the tags of a vector of unions, are stored.
    #[inline]
    #[doc(hidden)]
    pub fn locate_tag(&self, field: &Field) -> Option<usize> {
        matches!(field.ty.element(), Type::Union(_)).then(|| self.locate(field.slot - 1)).flatten()
    }

    /// One of the fields of [`Self::def`]. An error's path starts at that field.
    #[inline(always)]
    pub fn get(&self, field: &Field) -> Result<Value<'a>> {
        self.value(field).map_err(|error| error.in_field(field.name))
    }

    /// [`Self::get`] for a caller that puts the field into the path itself.
    #[doc(hidden)]
    #[inline(always)]
    pub fn value(&self, field: &Field) -> Result<Value<'a>> {
        match (self.locate(field.slot), field.default) {
            (Some(pos), _) => Value::read(self.buf, pos, field.ty, self.locate_tag(field)),
            (None, Some(default)) => Value::from_bits(field.ty, default),
            (None, None) if matches!(field.ty, Type::Unknown) => Err(never_guessed()),
            (None, None) => Ok(Value::Absent),
        }
    }

    /// The wire form of a scalar or enum, stored or default.
    #[doc(hidden)]
    #[inline(always)]
    pub fn bits(&self, field: &Field) -> Result<Option<u64>> {
        let stored =
            self.locate(field.slot).map(|pos| wire::bits_at(self.buf, pos, field.ty.size()));
        Ok(stored.transpose()?.or(field.default))
    }

    /// The bytes of a string or `[u8]`, unread; none if it is absent.
    #[doc(hidden)]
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

/// A [`Vector`] without its buffer, for holders that cannot keep a borrow.
#[derive(Clone, Copy, Debug)]
pub struct VectorPlace {
    start: u32,
    len: u32,
    /// Where the tags of a vector of unions start.
    tags: u32,
    element: &'static Type,
}

impl VectorPlace {
    /// The vector again. With any other buffer than its own, its reads give nonsense or errors.
    #[inline]
    pub fn within(self, buf: &[u8]) -> Vector<'_> {
        Vector { buf, place: self }
    }
}

/// A view of one vector. Elements are read on demand.
#[derive(Clone, Copy)]
pub struct Vector<'a> {
    buf: &'a [u8],
    place: VectorPlace,
}

impl<'a> Vector<'a> {
    /// The vector that the offset at `pos` leads to. `tags` is the offset to a union's tags.
    #[inline(always)]
    pub(crate) fn at(
        buf: &'a [u8],
        pos: usize,
        element: &'static Type,
        tags: Option<usize>,
    ) -> Result<Self> {
        let (start, len) = wire::vector_at(buf, wire::follow(buf, pos)?, element.size())?;
        let (tags, tag_count) = match tags {
            Some(tags) => wire::vector_at(buf, wire::follow(buf, tags)?, 1)?,
            None => (0, 0),
        };
        if matches!(element, Type::Union(_)) && tag_count != len {
            let error =
                error!(Format, "expected a tag for each of {len} values, found {tag_count}");
            return Err(error.at(start - 4));
        }
        let place =
            VectorPlace { start: start as u32, len: len as u32, tags: tags as u32, element };
        Ok(Self { buf, place })
    }

    /// What finds this vector again in the same buffer.
    #[inline]
    pub fn place(&self) -> VectorPlace {
        self.place
    }

    /// Where its first element lies in the buffer.
    #[inline]
    pub fn start(&self) -> usize {
        self.place.start as usize
    }

    /// How many elements it has.
    #[inline]
    pub fn len(&self) -> usize {
        self.place.len as usize
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The type of its elements.
    #[inline]
    pub fn element(&self) -> Type {
        *self.place.element
    }

    /// Whether it is a payload: a plain `[u8]`.
    #[inline]
    pub fn is_bytes(&self) -> bool {
        matches!(self.element(), Type::Scalar(Scalar::U8))
    }

    /// Its elements as they are stored.
    #[inline]
    pub fn bytes(&self) -> &'a [u8] {
        self.buf.get(self.start()..self.start() + self.len() * self.element().size()).unwrap_or(&[])
    }

    #[doc(hidden)]
    pub fn tag_position(&self, index: usize) -> usize {
        self.place.tags as usize + index
    }

    /// An element; absent past the end. An error's path starts at its index.
    #[inline(always)]
    pub fn get(&self, index: usize) -> Result<Value<'a>> {
        if index >= self.len() {
            return Ok(Value::Absent);
        }
        let pos = self.start() + index * self.element().size();
        Value::read(self.buf, pos, self.element(), Some(self.tag_position(index)))
            .map_err(|error| error.in_item(index))
    }

    /// Its elements in order.
    pub fn iter(self) -> impl ExactSizeIterator<Item = Result<Value<'a>>> {
        (0..self.len()).map(move |index| self.get(index))
    }
}

impl fmt::Debug for Vector<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{}; {}] at byte {}", self.element(), self.len(), self.start())
    }
}
