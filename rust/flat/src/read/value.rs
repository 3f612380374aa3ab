//! What a field or element reads as.

use ttflat_support::{Error, Result, error};

use super::{Table, Vector, wire};
use crate::schema::{EnumDef, Scalar, StructDef, StructField, TableDef, Type, UnionDef};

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
fn undeclared(def: &EnumDef, bits: u64) -> Error {
    error!(Format, "expected a member of {}, found the undeclared number {bits}", def.name)
}

#[cold]
pub(super) fn never_guessed() -> Error {
    error!(
        Revision,
        "this file is of no known revision, so the tags and bodies of its operations cannot be read; \
         add its schema with `ttflat schema add`, or name one with revision="
    )
}

/// The table that the union tag at `pos` names, or `None` for the tag `NONE`.
#[inline]
pub(super) fn member_at(
    buf: &[u8],
    pos: usize,
    def: &UnionDef,
) -> Result<Option<&'static TableDef>> {
    match wire::bits_at(buf, pos, 1)? {
        0 => Ok(None),
        tag => match def.tags.position(tag) {
            Some(index) => Ok(Some(def.tables[index])),
            None => Err(undeclared(&def.tags, tag).at(pos)),
        },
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
                if def.members.iter().fold(bits, |rest, member| rest & !member.1) != 0 {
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
    pub(super) fn read(buf: &'a [u8], pos: usize, ty: Type, tag: Option<usize>) -> Result<Self> {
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

    /// The table, if this is one.
    pub fn table(self) -> Option<Table<'a>> {
        if let Self::Table(table) = self { Some(table) } else { None }
    }

    /// The vector, if this is one.
    pub fn vector(self) -> Option<Vector<'a>> {
        if let Self::Vector(vector) = self { Some(vector) } else { None }
    }

    /// An integer or a `bool`. A `u64` saturates.
    pub fn int(self) -> Option<i64> {
        match self {
            Self::Bool(value) => Some(value.into()),
            Self::Int(value) => Some(value),
            Self::UInt(value) => Some(value.try_into().unwrap_or(i64::MAX)),
            _ => None,
        }
    }

    /// A field of a struct, by name; absent for anything else.
    pub fn member(self, name: &str) -> Self {
        let Self::Struct(value) = self else { return Self::Absent };
        let field = value.def.fields.iter().find(|field| field.name == name);
        field.and_then(|field| value.get(field).ok()).unwrap_or(Self::Absent)
    }

    /// The `y` and `x` of a `Dim2d` or `CoreCoord`.
    pub fn y_x(self) -> Option<(i64, i64)> {
        self.member("y").int().zip(self.member("x").int())
    }

    /// A string, or the name of an enum value or union tag.
    pub fn text(self) -> Option<&'a str> {
        match self {
            Self::Text(text) => Some(text),
            Self::Enum(def, index) => Some(def.members[index].0),
            _ => None,
        }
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
    pub fn get(self, field: &StructField) -> Result<Value<'a>> {
        Value::read(self.buf, self.pos + field.offset, field.ty, None)
            .map_err(|error| error.in_field(field.name))
    }

    #[doc(hidden)]
    pub fn bytes(self) -> &'a [u8] {
        &self.buf[self.pos..][..self.def.size]
    }
}
