//! A table inside a buffer.

use std::fmt;

use ttflat_support::Result;

use super::{Value, wire};
use crate::schema::{Field, TableDef, Type};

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
        match (self.locate(field.slot), field.default) {
            (Some(pos), _) => Value::read(self.buf, pos, field.ty, self.locate_tag(field)),
            (None, Some(default)) => Value::from_bits(field.ty, default),
            (None, None) if matches!(field.ty, Type::Unknown) => Err(super::value::never_guessed()),
            (None, None) => Ok(Value::Absent),
        }
        .map_err(|error| error.in_field(field.name))
    }

    /// The wire form of a scalar or enum, stored or default.
    #[doc(hidden)]
    pub fn bits(&self, field: &Field) -> Result<Option<u64>> {
        let stored =
            self.locate(field.slot).map(|pos| wire::bits_at(self.buf, pos, field.ty.size()));
        Ok(stored.transpose()?.or(field.default))
    }

    /// The bytes of a string or `[u8]`, unread; none if it is absent.
    #[doc(hidden)]
    pub fn raw(&self, field: &Field) -> Result<&'a [u8]> {
        let Some(pos) = self.locate(field.slot) else { return Ok(&[]) };
        let (start, len) = wire::vector_at(self.buf, wire::follow(self.buf, pos)?, 1)?;
        wire::slice_at(self.buf, start, len)
    }

    /// A field by name. One that the revision does not have is absent.
    pub fn field(&self, name: &str) -> Result<Value<'a>> {
        let value = self.def.field(name).map_or(Ok(Value::Absent), |field| self.get(field));
        value.map_err(|error| error.in_table(self.def.short_name()))
    }
}

/// Shorthands for code that knows what a field should be, in any revision that has it.
impl<'a> Table<'a> {
    /// The table at the end of a path of fields.
    pub fn child(&self, path: &[&str]) -> Result<Option<Self>> {
        let step = |table: Option<Self>, name: &&str| {
            table.map_or(Ok(None), |t| Ok(t.field(name)?.table()))
        };
        path.iter().try_fold(Some(*self), step)
    }

    /// A string, or the name of an enum value or union tag.
    pub fn text(&self, name: &str) -> Result<Option<&'a str>> {
        Ok(self.field(name)?.text())
    }

    /// An integer or a `bool`.
    pub fn int(&self, name: &str) -> Result<Option<i64>> {
        Ok(self.field(name)?.int())
    }

    /// The tables of a vector; none if it is absent.
    pub fn tables(&self, name: &str) -> Result<Vec<Self>> {
        self.elements(name, Value::table)
    }

    /// The integers of a vector; none if it is absent.
    pub fn ints(&self, name: &str) -> Result<Vec<i64>> {
        self.elements(name, Value::int)
    }

    /// The bytes of a `[u8]`.
    pub fn payload(&self, name: &str) -> Result<Option<&'a [u8]>> {
        Ok(self
            .field(name)?
            .vector()
            .filter(|vector| vector.is_bytes())
            .map(|vector| vector.bytes()))
    }

    /// What `pick` makes of the elements of a vector.
    pub fn elements<T>(&self, name: &str, pick: impl Fn(Value<'a>) -> Option<T>) -> Result<Vec<T>> {
        let elements = self.field(name)?.vector().into_iter().flat_map(|vector| vector.iter());
        let picked: Result<_> =
            elements.filter_map(|element| element.map(&pick).transpose()).collect();
        picked.map_err(|error| error.in_field(name.to_owned()).in_table(self.def.short_name()))
    }
}

impl fmt::Debug for Table<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at byte {}", self.def.name, self.pos)
    }
}
