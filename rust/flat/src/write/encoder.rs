//! Walks an [`Input`] beside a table's definition, and writes what it finds.
//!
//! `union.rs` and `copy.rs` have the encoder's methods for unions and for views.

use foldhash::HashMap;
use smallvec::SmallVec;
use ttflat_support::{Error, Result, cancel, error};

use super::inline::{self, Packed, zeroed};
use super::input::{FieldSink, Input, Item, each_element, find_loosely, mismatch};
use super::writer::Writer;
use crate::read::{MAX_DEPTH, Table, too_deep};
use crate::schema::{
    Field, Revision, Scalar, StructDef, TableDef, Type, no_such_field, revisions_with, same_name,
};

/// The positions of the elements of a vector of strings or tables.
pub(crate) type Positions = SmallVec<[u32; 8]>;

/// For each field of a table, whether it has been given.
pub type FieldsSet = SmallVec<[bool; 32]>;

/// Where each copied object went, by its buffer, its position there and the type it was read as.
pub type Copies = HashMap<(u64, usize, usize), u32>;

/// A vector with this many bytes is freed while it is written.
const LARGE_PAYLOAD: usize = 4 << 20;

/// Changes tables as they are copied.
pub trait Editor {
    /// Gives the copy of `table` its new fields, and returns which those are.
    fn apply(
        &self,
        encoder: &mut Encoder,
        def: &'static TableDef,
        table: &Table,
        source: u64,
    ) -> Result<FieldsSet>;
}

/// The state of one call into a builder.
pub struct Encoder<'w> {
    /// Where the values go.
    pub writer: &'w mut Writer,
    /// What has been copied from views, once there is something.
    pub copies: Option<Copies>,
    /// What changes the tables that are copied.
    pub editor: Option<&'w dyn Editor>,
    /// How many tables are under construction.
    pub depth: usize,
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

#[cold]
fn given_twice(field: &Field) -> Error {
    error!(Value, "{} is given twice", field.name)
}

/// A table under construction that takes its fields one by one, each at most once.
pub struct OpenTable<'e, 'w, I> {
    encoder: &'e mut Encoder<'w>,
    def: &'static TableDef,
    /// A bit for each of the first 64 fields that has been given.
    given: u64,
    /// The indices of any later fields that have been given.
    given_later: Vec<usize>,
    /// The index after that of the last field that was found by name.
    next: usize,
    /// Tags and values of unions whose other half has not come.
    waiting: SmallVec<[(&'static Field, I); 1]>,
}

impl<'e, 'w, I: Input> OpenTable<'e, 'w, I> {
    #[inline(always)]
    pub(super) fn new(encoder: &'e mut Encoder<'w>, def: &'static TableDef) -> Self {
        Self { encoder, def, given: 0, given_later: Vec::new(), next: 0, waiting: SmallVec::new() }
    }

    #[inline(always)]
    fn has(&self, index: usize) -> bool {
        if index < 64 { self.given >> index & 1 != 0 } else { self.given_later.contains(&index) }
    }

    #[inline(always)]
    fn mark_given(&mut self, field: &Field) -> Result<()> {
        if self.has(field.index) {
            return Err(given_twice(field));
        }
        if field.index < 64 {
            self.given |= 1 << field.index;
        } else {
            self.given_later.push(field.index);
        }
        Ok(())
    }

    /// Writes a union as soon as both halves are known, so that an input which streams is read once.
    #[inline(never)]
    fn set_union_part(&mut self, field: &'static Field, input: &I) -> Result<()> {
        let pair = union_pair(self.def, field);
        let is_other_half =
            |(other, _): &(&Field, I)| union_pair(self.def, other)[0].index == pair[0].index;
        let Some(index) = self.waiting.iter().position(is_other_half) else {
            self.waiting.push((field, input.clone()));
            return Ok(());
        };
        let (_, other) = self.waiting.remove(index);
        if field.index == pair[0].index {
            self.encoder.union(pair, Some(input), Some(&other))
        } else {
            self.encoder.union(pair, Some(&other), Some(input))
        }
    }

    /// Writes the unions of which only one half was given.
    #[inline(always)]
    pub(super) fn close(&mut self) -> Result<()> {
        self.encoder.unions(self.def, &self.waiting)
    }
}

impl<I: Input> FieldSink<I> for OpenTable<'_, '_, I> {
    #[inline(always)]
    fn set_bits(&mut self, field: &'static Field, bits: u64) -> Result<()> {
        self.mark_given(field)?;
        self.encoder.writer.put_scalar(field, bits);
        Ok(())
    }

    #[inline(always)]
    fn set_field(&mut self, field: &'static Field, value: &I) -> Result<()> {
        self.mark_given(field).map_err(|error| value.locate(error))?;
        if field.is_union_part() {
            return self.set_union_part(field, value);
        }
        self.encoder.field(field, value)
    }

    fn set(&mut self, key: &str, value: &I) -> Result<()> {
        // Keys nearly always come in the schema's order.
        let expected = &self.def.fields()[self.next..];
        let field = match expected.iter().find(|field| same_name(field.name, key)) {
            Some(field) => field,
            None if I::FORGIVING && key == "$schema" => return Ok(()),
            None => find_field::<I>(self.def, key, self.encoder.writer.revision)
                .map_err(|error| value.locate(error))?,
        };
        self.next = field.index + 1;
        self.set_field(field, value)
    }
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

    #[inline(never)]
    fn table_from_map<I: Input>(&mut self, def: &'static TableDef, map: &I) -> Result<u32> {
        if self.depth > MAX_DEPTH {
            return Err(too_deep());
        }
        self.depth += 1;
        let first = self.writer.cells.len();
        let mut table = OpenTable::new(self, def);
        map.fields(def, &mut table)?;
        table.close()?;
        drop(table);
        self.depth -= 1;
        self.writer.end_table(def, first)
    }

    /// Gives the table under construction the fields of a map. Half a union counts as all of it.
    pub fn fill<I: Input>(&mut self, def: &'static TableDef, map: &I) -> Result<FieldsSet> {
        let mut table = OpenTable::new(self, def);
        map.entries(|key, value| table.set(key, value))?;
        table.close()?;
        let is_given = |field: &Field| {
            if field.is_union_part() {
                return union_pair(def, field).iter().any(|half| table.has(half.index));
            }
            table.has(field.index)
        };
        Ok(def.fields().iter().map(is_given).collect())
    }

    /// Gives the table under construction any field that is not part of a union.
    #[inline(always)]
    pub fn field<I: Input>(&mut self, field: &'static Field, input: &I) -> Result<()> {
        let written = match field.ty {
            Type::Table(def) if input.is_plain_map() => self
                .table_from_map(def, input)
                .map(|position| self.writer.put_offset(field, position)),
            Type::Struct(def) => self.struct_field(field, def, input),
            ty => match inline::quick_bits(ty, input) {
                Some(bits) => {
                    self.writer.put_scalar(field, bits);
                    Ok(())
                }
                None => self.any_field(field, input),
            },
        };
        written.map_err(|error| input.locate(error).in_field(field.name))
    }

    #[inline(never)]
    fn struct_field<I: Input>(
        &mut self,
        field: &'static Field,
        def: &'static StructDef,
        input: &I,
    ) -> Result<()> {
        let first = self.writer.cells.len();
        let mut members = def.fields.iter();
        let is_quick = input.quick_members(def, |value| match members.next() {
            Some(member) => self.writer.put_member(field, member, value),
            None => false,
        });
        if is_quick && members.next().is_none() {
            return Ok(());
        }
        self.writer.cells.truncate(first);
        if !matches!(input.item()?, Item::Null) {
            let mut bytes: Packed = zeroed(def.size);
            inline::write_struct(def, input, &mut bytes, self.writer.revision)?;
            self.writer.put_struct(field, &bytes);
        }
        Ok(())
    }

    #[inline(never)]
    fn any_field<I: Input>(&mut self, field: &'static Field, input: &I) -> Result<()> {
        if let Some(position) = self.short_vector(field, input) {
            self.writer.put_offset(field, position?);
            return Ok(());
        }
        match input.item()? {
            Item::Null => {}
            item if field.ty.is_offset() => {
                let position = self.object(field, field.ty, input, &item)?;
                self.writer.put_offset(field, position);
            }
            item => {
                let bits = inline::bits(field.ty, input, item, self.writer.revision)?;
                self.writer.put_scalar(field, bits);
            }
        }
        Ok(())
    }

    /// A vector of a few plain integers, such as a shape; `None` for anything else.
    #[inline(always)]
    fn short_vector<I: Input>(&mut self, field: &'static Field, input: &I) -> Option<Result<u32>> {
        let Type::Vector(&Type::Scalar(scalar)) = field.ty else { return None };
        let mut bytes = [0; 72];
        let mut end = 0;
        let is_quick = input.quick_ints(|value| {
            let (Some(bits), Some(out)) =
                (scalar.encode_i64(value), bytes[end..].first_chunk_mut())
            else {
                return false;
            };
            *out = bits.to_le_bytes();
            end += scalar.size();
            true
        });
        is_quick.then(|| self.writer.inline_vector(&bytes[..end], field))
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
                let sharing = std::mem::replace(&mut self.writer.sharing, true);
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
    pub fn vector<I: Input>(
        &mut self,
        field: &'static Field,
        element: Type,
        list: &I,
    ) -> Result<u32> {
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
            && let Some(packed) = list.packed(scalar)
        {
            return self.writer.inline_vector(packed.as_ref(), field);
        }
        let size = element.size();
        let mut bytes = Packed::from([0; _]);
        let mut end = 0;
        each_element(list, |input| {
            if bytes.len() < end + size {
                self.grow_elements(&mut bytes, end + size)?;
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
    fn grow_elements(&self, bytes: &mut Packed, size: usize) -> Result<()> {
        cancel::tick()?;
        self.writer.check_room(size)?;
        let len = size + size.min(4096);
        let refusal = |_| error!(OutOfMemory, "cannot allocate {len} bytes");
        bytes.try_reserve(len - bytes.len()).map_err(refusal)?;
        bytes.resize(len, 0);
        Ok(())
    }
}
