//! Flattens a small tree into its shape and its values, without writing anything.
//!
//! Trees that have the same shape differ only in values of the same sizes, so `replay` can patch
//! those into a ready message. A tree that is large, unusual or wrong is declined. The encoder then
//! takes it, and says what is wrong.

use ttflat_support::{Error, Result};

use super::inline;
use super::input::{FieldSink, Input, Item};
use crate::schema::{Field, Revision, StructDef, TableDef, Type, same_name};

/// The longest shape. Each table takes two words, so this also keeps nesting below its limit.
const MAX_WORDS: usize = 160;
const MAX_DATA: usize = 1024;

/// The word of a shape that ends a table.
pub(super) const END: u16 = u16::MAX;

/// The shape of a tree and its values, in the order of its keys.
///
/// For each field that is stored, the shape has its index. After that comes the length of a string
/// or vector, the tag of a union, or the fields of a table and then [`END`].
pub(super) struct Trace {
    shape: [u16; MAX_WORDS],
    shape_len: usize,
    /// The wire bytes of the values, with room to store a whole word at the end.
    data: [u8; MAX_DATA + 8],
    data_len: usize,
    is_declined: bool,
    revision: Revision,
}

impl Trace {
    pub fn new(revision: Revision) -> Self {
        Self {
            shape: [0; _],
            shape_len: 0,
            data: [0; _],
            data_len: 0,
            is_declined: false,
            revision,
        }
    }

    #[inline(always)]
    pub fn shape(&self) -> &[u16] {
        &self.shape[..self.shape_len]
    }

    #[inline(always)]
    pub fn data(&self) -> &[u8] {
        &self.data[..self.data_len]
    }

    /// Replaces it with the trace of `tree`. Returns false if that is declined.
    #[inline(always)]
    pub fn record(
        &mut self,
        def: &'static TableDef,
        tree: &impl Input,
        revision: Revision,
    ) -> Result<bool> {
        self.shape_len = 0;
        self.data_len = 0;
        self.is_declined = false;
        self.revision = revision;
        match self.table(def, tree) {
            Err(error) if error.is_fatal() => Err(error),
            recorded => Ok(recorded.is_ok() && !self.is_declined),
        }
    }

    #[inline(always)]
    fn push_word(&mut self, word: u16) {
        match self.shape.get_mut(self.shape_len) {
            Some(place) => {
                *place = word;
                self.shape_len += 1;
            }
            None => self.is_declined = true,
        }
    }

    /// Returns false if there is no room.
    #[inline(always)]
    fn push_bits(&mut self, bits: u64, size: usize) -> bool {
        if self.data_len + size > MAX_DATA {
            self.is_declined = true;
            return false;
        }
        self.data[self.data_len..][..8].copy_from_slice(&bits.to_le_bytes());
        self.data_len += size;
        true
    }

    #[inline(always)]
    fn scalar(&mut self, field: &Field, bits: u64) {
        if field.default != Some(bits) {
            self.push_word(field.index as u16);
            self.push_bits(bits, field.ty.size());
        }
    }

    #[inline(never)]
    fn table<I: Input>(&mut self, def: &'static TableDef, map: &I) -> Result<()> {
        // The writer checks the hash in a root, so that must pass through it.
        if self.is_declined
            || !map.is_plain_map()
            || def.root_of.is_some()
            || def.fields().len() > 64
        {
            return Err(declined());
        }
        let mut table = TracedTable { trace: self, def, given: 0, member: None };
        map.fields(def, &mut table)?;
        if table.member.is_some() {
            return Err(declined());
        }
        self.push_word(END);
        Ok(())
    }

    /// Any field but a table, a union or a plain number.
    #[inline(never)]
    fn other<I: Input>(&mut self, field: &'static Field, value: &I) -> Result<()> {
        if let Type::Scalar(_) | Type::Enum(_) = field.ty {
            let bits = match inline::quick_bits(field.ty, value) {
                Some(bits) => bits,
                None => inline::bits(field.ty, value, value.item()?, self.revision)?,
            };
            self.scalar(field, bits);
            return Ok(());
        }
        self.push_word(field.index as u16);
        let is_taken = match field.ty {
            Type::Struct(def) => self.members(def, value),
            Type::String => value.quick_text().is_some_and(|text| self.text(text.as_bytes())),
            Type::Vector(&Type::Scalar(scalar)) => {
                let mut count = 0;
                let is_taken = value.quick_ints(|int| {
                    count += 1;
                    scalar.encode_i64(int).is_some_and(|bits| self.push_bits(bits, scalar.size()))
                });
                self.push_word(count);
                is_taken
            }
            Type::Vector(&Type::Table(def)) if matches!(value.item()?, Item::List) => {
                return self.tables(def, value);
            }
            _ => false,
        };
        if is_taken { Ok(()) } else { Err(declined()) }
    }

    /// A struct of integers that has no padding.
    #[inline(always)]
    fn members(&mut self, def: &'static StructDef, value: &impl Input) -> bool {
        let start = self.data_len;
        let mut members = def.fields.iter();
        let is_taken =
            value.quick_members(def, |int| match members.next().map(|member| member.ty) {
                Some(Type::Scalar(scalar)) => {
                    scalar.encode_i64(int).is_some_and(|bits| self.push_bits(bits, scalar.size()))
                }
                _ => false,
            });
        is_taken && members.next().is_none() && self.data_len - start == def.size
    }

    fn text(&mut self, text: &[u8]) -> bool {
        let Some(room) = self.data[..MAX_DATA][self.data_len..].get_mut(..text.len()) else {
            return false;
        };
        room.copy_from_slice(text);
        self.data_len += text.len();
        self.push_word(text.len() as u16);
        true
    }

    fn tables(&mut self, def: &'static TableDef, list: &impl Input) -> Result<()> {
        let count = self.shape_len;
        self.push_word(0);
        list.elements(|element| {
            // This fails if there was no room for the count.
            self.table(def, element)?;
            self.shape[count] += 1;
            Ok(())
        })
    }
}

/// Stops the walk. Nobody sees this error.
#[cold]
fn declined() -> Error {
    Error::new(ttflat_support::ErrorKind::Value, "")
}

/// Takes the fields of one table into a trace.
struct TracedTable<'t> {
    trace: &'t mut Trace,
    def: &'static TableDef,
    /// A bit for each field that has been given.
    given: u64,
    /// The field of a union's value, its tag and its table, if the tag has come and the value not.
    member: Option<(usize, u16, &'static TableDef)>,
}

impl TracedTable<'_> {
    #[inline(always)]
    fn mark_given(&mut self, field: &Field) {
        self.trace.is_declined |= self.given >> field.index & 1 != 0;
        self.given |= 1 << field.index;
    }

    /// A union is taken only if its tag comes before its value, as in `to_dict`.
    #[inline(never)]
    fn union_part<I: Input>(&mut self, field: &'static Field, value: &I) -> Result<()> {
        match (field.ty, self.member.take()) {
            (Type::Tag(_), None) if value.quick_text() == Some("NONE") => Ok(()),
            (Type::Tag(def), None) => {
                let tag = value.quick_member(&def.tags).ok_or_else(declined)?;
                let table = def.tables[def.tags.position(tag).ok_or_else(declined)?];
                self.member = Some((field.index + 1, tag as u16, table));
                Ok(())
            }
            (Type::Union(_), Some((index, tag, table))) if index == field.index => {
                self.trace.push_word(field.index as u16);
                self.trace.push_word(tag);
                self.trace.table(table, value)
            }
            _ => Err(declined()),
        }
    }
}

impl<I: Input> FieldSink<I> for TracedTable<'_> {
    #[inline(always)]
    fn set_bits(&mut self, field: &'static Field, bits: u64) -> Result<()> {
        self.mark_given(field);
        self.trace.scalar(field, bits);
        Ok(())
    }

    #[inline(always)]
    fn set_field(&mut self, field: &'static Field, value: &I) -> Result<()> {
        self.mark_given(field);
        match field.ty {
            Type::Table(def) if value.is_plain_map() => {
                self.trace.push_word(field.index as u16);
                self.trace.table(def, value)
            }
            _ if value.is_null() => Ok(()),
            _ if field.is_union_part() => self.union_part(field, value),
            _ => self.trace.other(field, value),
        }
    }

    fn set(&mut self, key: &str, value: &I) -> Result<()> {
        let field = self.def.fields().iter().find(|field| same_name(field.name, key));
        self.set_field(field.ok_or_else(declined)?, value)
    }
}
