//! Feeds the writer from a tree: it walks an [`Input`] beside each table's plan.
//!
//! `open_table.rs`, `union.rs` and `copy.rs` have the encoder's methods for maps, unions and views.

use foldhash::HashMap;
use smallvec::SmallVec;
use ttflat_support::{Error, Result, cancel, error};

use super::fields::{Fields, store};
use super::inline::{self, Packed};
use super::input::{Input, Item, each_element, find_loosely, mismatch};
use super::writer::{Sharing, Writer};
use crate::read::Table;
use crate::schema::{
    Action, Field, Revision, Scalar, Step, StructDef, TableDef, Type, no_such_field, revisions_with,
};

/// The positions of the elements of a vector of strings or tables.
pub(crate) type Positions = SmallVec<[u32; 8]>;

/// For each field of a table, whether it has been given.
pub type FieldsSet = SmallVec<[bool; 32]>;

/// A vector with this many bytes is freed while it is written.
const LARGE_PAYLOAD: usize = 4 << 20;

/// Where each copied object went, by its buffer, its position there and the type it was read as.
pub(super) type Copies = HashMap<(u64, usize, usize), u32>;

/// Changes tables as they are copied.
pub trait Editor {
    /// Gives `copy` the new fields of `table`, and returns which those are.
    fn apply(
        &self,
        encoder: &mut Encoder,
        copy: &mut Fields,
        table: &Table,
        source: u64,
    ) -> Result<FieldsSet>;
}

/// The state of one call into a builder.
pub struct Encoder<'w> {
    /// Where the values go.
    pub writer: &'w mut Writer,
    /// What changes the tables that are copied.
    pub editor: Option<&'w dyn Editor>,
    /// What has been copied from views, once there is something.
    pub(super) copies: Option<Box<Copies>>,
    /// How many tables are under construction.
    pub(crate) depth: usize,
}

/// The field that a caller means by `key`, which may carry Python's trailing underscore.
pub(crate) fn find_field<I: Input>(
    def: &'static TableDef,
    key: &str,
    revision: Revision,
) -> Result<&'static Field> {
    if let Some(field) = def.field(key).or_else(|| def.field(key.strip_suffix('_')?)) {
        return Ok(field);
    }
    let names = def.fields().iter().map(|field| field.name);
    match find_loosely(names, key) {
        Some(index) if I::FORGIVING => Ok(&def.fields()[index]),
        _ => Err(unknown_field(def, key, revision)),
    }
}

#[cold]
fn unknown_field(def: &TableDef, key: &str, revision: Revision) -> Error {
    let name = key.strip_suffix('_').unwrap_or(key);
    if revisions_with(def.name, Some(name)).is_some() {
        return revision.lacks(def.name, Some(name));
    }
    no_such_field(def, key)
}

/// The field of a union's tag and that of its value, given either.
#[inline]
pub(crate) fn union_pair(def: &'static TableDef, part: &Field) -> &'static [Field] {
    let is_value = matches!(part.ty.element(), Type::Union(_));
    &def.fields()[part.index - usize::from(is_value)..][..2]
}

impl<'w> Encoder<'w> {
    /// An encoder that writes into `writer`.
    #[inline(always)]
    pub fn new(writer: &'w mut Writer) -> Self {
        Self { writer, copies: None, editor: None, depth: 0 }
    }

    /// Starts the writer's next message.
    #[inline]
    pub(crate) fn restart(&mut self) {
        self.writer.clear();
        (self.copies, self.depth) = (None, 0);
    }

    /// [`Self::table`] for the outermost table, whose name starts the path of an error.
    #[inline]
    pub fn root<I: Input>(&mut self, def: &'static TableDef, input: &I) -> Result<u32> {
        let position = input.item().and_then(|item| self.table(def, input, &item));
        position.map_err(|error| error.in_table(def.short_name()))
    }

    /// A table from a map, an offset or a view. `item` is that of `input`.
    pub fn table<I: Input>(
        &mut self,
        def: &'static TableDef,
        input: &I,
        item: &Item,
    ) -> Result<u32> {
        match *item {
            Item::Map => self.table_from_map(def, input),
            Item::Offset(offset) if offset.table.is_some_and(|table| table.name == def.name) => {
                self.writer.check_token(offset.token).map(|()| offset.position)
            }
            Item::View(ref view, source) if view.def().name == def.name => {
                self.copy(def, view, source)
            }
            _ => Err(mismatch(format_args!("the table {}", def.name), input)),
        }
    }

    /// Gives `fields` any field that is not part of a union.
    pub fn field<I: Input>(&mut self, fields: &mut Fields, field: &Field, input: &I) -> Result<()> {
        self.step(fields, fields.plan.step(field), input)
    }

    /// [`Self::field`] for a caller that has the field's step at hand.
    #[inline(always)]
    pub(crate) fn step<I: Input>(
        &mut self,
        fields: &mut Fields,
        step: &Step,
        input: &I,
    ) -> Result<()> {
        let written = match step.action {
            Action::Table(def) if input.is_plain_map() => {
                self.table_from_map(def, input).map(|position| fields.store(step, position.into()))
            }
            _ => self.other_step(fields, step, input),
        };
        written.map_err(|error| input.locate(error).in_field(step.field.name))
    }

    #[inline(never)]
    fn other_step<I: Input>(&mut self, fields: &mut Fields, step: &Step, input: &I) -> Result<()> {
        let field = step.field;
        match field.ty {
            Type::Vector(&Type::Scalar(scalar)) => {
                if let Some(position) = self.short_vector(step, scalar, input) {
                    fields.store(step, position?.into());
                    return Ok(());
                }
            }
            Type::Struct(def) => {
                if quick_struct(def, input, fields.store_struct(step)) {
                    return Ok(());
                }
                fields.remove(field);
            }
            Type::String => {
                if let Some(text) = input.quick_text() {
                    fields.store(step, self.writer.string(text, Some(field))?.into());
                    return Ok(());
                }
            }
            ty => {
                if let Some(bits) = inline::quick_bits(ty, input) {
                    fields.store_unless_default(step, bits);
                    return Ok(());
                }
            }
        }
        self.any_step(fields, step, input)
    }

    /// The general way for any field, which says what is wrong with a value.
    #[inline(never)]
    fn any_step<I: Input>(&mut self, fields: &mut Fields, step: &Step, input: &I) -> Result<()> {
        let (field, revision) = (step.field, self.writer.revision);
        match (field.ty, input.item()?) {
            (_, Item::Null) => {}
            (Type::Struct(def), _) => {
                inline::write_struct(def, input, fields.store_struct(step), revision)?;
            }
            (ty, item) if ty.is_offset() => {
                fields.store(step, self.object(field, ty, input, &item)?.into());
            }
            (ty, item) => {
                fields.store_unless_default(step, inline::bits(ty, input, item, revision)?)
            }
        }
        Ok(())
    }

    /// A vector of a few plain integers, such as a shape; `None` for anything else.
    #[inline(always)]
    fn short_vector(
        &mut self,
        step: &Step,
        scalar: Scalar,
        input: &impl Input,
    ) -> Option<Result<u32>> {
        let size = usize::from(step.element_size);
        let mut bytes = [0; 72];
        let mut count = 0;
        let is_quick = input.quick_ints(|value| {
            let out = bytes[count * size..].first_chunk_mut();
            let (Some(bits), Some(out)) = (scalar.encode_i64(value), out) else { return false };
            *out = bits.to_le_bytes();
            count += 1;
            true
        });
        let align = step.element_align.into();
        is_quick.then(|| self.writer.vector(&bytes[..count * size], count, align, step.field))
    }

    /// A string, table or vector of the type `ty`, for `field`. `item` is that of `input`.
    pub(crate) fn object<I: Input>(
        &mut self,
        field: &'static Field,
        ty: Type,
        input: &I,
        item: &Item,
    ) -> Result<u32> {
        match (ty, item) {
            (Type::Table(def), item) => self.table(def, input, item),
            (Type::String, Item::Text(text)) if !input.is_bare_word() => {
                self.writer.string(text, Some(field))
            }
            (Type::String, Item::Offset(offset)) if offset.table.is_none() => {
                self.writer.check_token(offset.token).map(|()| offset.position)
            }
            (Type::Vector(Type::Scalar(Scalar::U8)), Item::Bytes(bytes)) => {
                self.writer.inline_vector(bytes, field)
            }
            (Type::Vector(element), Item::List) => self.vector(field, *element, input),
            (Type::Vector(element), Item::SharedList(token)) => {
                self.writer.check_token(*token)?;
                let sharing = std::mem::replace(&mut self.writer.sharing, Sharing::Always);
                let position = match input.owned() {
                    Some(list) => self.vector(field, *element, list),
                    None => self.vector(field, *element, input),
                };
                self.writer.sharing = sharing;
                position
            }
            (Type::String, _) => Err(mismatch("a string", input)),
            _ => Err(mismatch(format_args!("a vector {ty}"), input)),
        }
    }

    /// A vector of anything but unions, from a list.
    fn vector<I: Input>(&mut self, field: &'static Field, element: Type, list: &I) -> Result<u32> {
        if element.is_offset() {
            let mut positions = Positions::new();
            each_element(list, |input| {
                cancel::tick()?;
                positions.push(match element {
                    Type::Table(def) if input.is_plain_map() => self.table_from_map(def, input)?,
                    _ => self.object(field, element, input, &input.item()?)?,
                });
                Ok(())
            })?;
            return self.writer.offset_vector(&positions, field);
        }
        if let Type::Scalar(scalar) = element
            && let Some(packed) = list.packed(scalar)?
        {
            return self.writer.inline_vector(packed.as_ref(), field);
        }
        let size = element.size();
        let mut bytes = Packed::from([0; _]);
        let mut end = 0;
        each_element(list, |input| {
            if bytes.len() < end + size {
                self.grow_elements(&mut bytes, end + size, field)?;
            }
            end += size;
            inline::write(element, input, &mut bytes[end - size..end], self.writer.revision)
        })?;
        bytes.truncate(end);
        if end >= LARGE_PAYLOAD {
            return self.writer.drain_vector(bytes.into_vec(), field);
        }
        self.writer.inline_vector(&bytes, field)
    }

    /// Gives the elements of a vector at least `size` zeroed bytes.
    #[cold]
    fn grow_elements(
        &mut self,
        bytes: &mut Packed,
        size: usize,
        field: &'static Field,
    ) -> Result<()> {
        cancel::tick()?;
        self.writer.check_payload(size, field)?;
        let len = size + size.min(4096);
        let refusal = |_| error!(OutOfMemory, "cannot allocate {len} bytes");
        bytes.try_reserve(len - bytes.len()).map_err(refusal)?;
        bytes.resize(len, 0);
        Ok(())
    }
}

/// Fills `out` with a struct of plain integers. Returns false for anything else.
#[inline(always)]
fn quick_struct(def: &'static StructDef, input: &impl Input, out: &mut [u8]) -> bool {
    let mut members = def.fields.iter();
    let is_quick = input.quick_members(def, |value| {
        let Some((Type::Scalar(scalar), offset)) = members.next().map(|m| (m.ty, m.offset)) else {
            return false;
        };
        scalar
            .encode_i64(value)
            .map(|bits| store(bits, &mut out[offset..][..scalar.size()]))
            .is_some()
    });
    is_quick && members.next().is_none()
}
