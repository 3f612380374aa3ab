//! Writes a tree of values: the [`Encoder`] checks an [`Input`] against each table's plan, and
//! passes wire bytes to the writer.
//!
//! The encoder's methods for views are in `copy.rs`, and those for unions are in `unions.rs`.

use foldhash::HashMap;
use smallvec::SmallVec;
use ttflat_support::{Error, Result, cancel, error};

use super::fields::{Fields, store};
use super::inline::{self, Packed};
use super::input::{FieldSink, Input, Item, each_element, find_loosely, mismatch};
use super::members::is_filler;
use super::writer::{Sharing, Writer};
use crate::read::{MAX_DEPTH, Table, too_deep, verify_given_nested};
use crate::schema::{
    Action, Field, Scalar, Schema, Step, StructDef, TableDef, Type, UnionDef, no_such_field,
    same_name,
};

/// The positions of the elements of a vector of strings or tables.
pub(crate) type Positions = SmallVec<[u32; 8]>;

/// The tag of a union, or the tags of a vector of unions.
pub(crate) type Tags = SmallVec<[u64; 4]>;

/// For each field of a table, whether it has been given.
pub type FieldsSet = SmallVec<[bool; 32]>;

/// A vector's elements are first collected in a temporary buffer. A buffer of at least this many
/// bytes is freed piece by piece as it is copied to the output, so that the data is never in memory
/// twice.
const LARGE_PAYLOAD: usize = 4 << 20;

/// The scratch buffer of `plain_vector` stops growing once it holds this many bytes.
const MAX_PLAIN_VECTOR: usize = 256 << 10;

/// Maps each object that has been copied to the position of its copy. The key is the source
/// buffer's id, the object's position in that buffer, and the object's type id.
pub(super) type Copies = HashMap<(u64, usize, usize), u32>;

/// Changes tables as they are copied.
pub trait Editor {
    /// Sets the edited fields of `table` in `copy`, and returns which fields it set. The other
    /// fields are then copied from `table`.
    fn apply(
        &self,
        encoder: &mut Encoder,
        copy: &mut Fields,
        table: &Table,
        source: u64,
    ) -> Result<FieldsSet>;
}

/// Converts inputs to wire bytes for a [`Writer`]. An encoder is short-lived: each call of `dumps`
/// or of a builder's method makes its own.
pub struct Encoder<'w> {
    /// The writer that stores the values.
    pub writer: &'w mut Writer,
    /// An optional hook that edits the tables that are copied from views.
    pub editor: Option<&'w dyn Editor>,
    /// The objects that have been copied from views. The map is allocated on first use.
    pub(super) copies: Option<Box<Copies>>,
    /// The nesting depth of the tables under construction.
    pub(crate) depth: usize,
}

/// Finds the field that `key` names. The key may have a trailing underscore, which Python callers
/// add to a name that is a keyword, such as `in_`.
pub(crate) fn find_field<I: Input>(
    def: &'static TableDef,
    key: &str,
    schema: Schema,
) -> Result<&'static Field> {
    if let Some(field) = def.field(key).or_else(|| def.field(key.strip_suffix('_')?)) {
        return Ok(field);
    }
    let names = def.fields().iter().map(|field| field.name);
    match find_loosely(names, key) {
        Some(index) if I::LENIENT => Ok(&def.fields()[index]),
        _ => Err(unknown_field(def, key, schema)),
    }
}

#[cold]
fn unknown_field(def: &TableDef, key: &str, schema: Schema) -> Error {
    let name = key.strip_suffix('_').unwrap_or(key);
    schema.lacks(def.name, name).unwrap_or_else(|| no_such_field(def, key))
}

#[cold]
fn from_another_schema(def: &TableDef) -> Error {
    let name = def.short_name();
    error!(Revision, "this {name} was built for a schema in which it has another layout")
}

/// Returns the tag field and the value field of a union, given either of the two.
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

    /// Writes the outermost table with [`Self::table`], and puts that table's name at the start of
    /// the path of any error.
    #[inline]
    pub fn root<I: Input>(&mut self, def: &'static TableDef, input: &I) -> Result<u32> {
        let position = input.item().and_then(|item| self.table(def, input, &item));
        position.map_err(|error| error.in_table(def.short_name()))
    }

    /// Writes a table from a map, an offset or a view. `item` must be the result of `input.item()`.
    pub fn table<I: Input>(
        &mut self,
        def: &'static TableDef,
        input: &I,
        item: &Item,
    ) -> Result<u32> {
        match *item {
            Item::Map => self.table_from_map(def, input),
            Item::Offset(offset) if offset.table.is_some_and(|table| table.name == def.name) => {
                self.writer.check_builder_id(offset.builder_id)?;
                if !offset.table.is_some_and(|table| table.same_rules(def)) {
                    return Err(from_another_schema(def));
                }
                Ok(offset.position)
            }
            Item::View(ref view, source) if view.def().name == def.name => {
                self.copy(def, view, source)
            }
            _ => Err(mismatch(format_args!("the table {}", def.name), input)),
        }
    }

    /// Sets one field in `fields` from `input`. The field must not be part of a union.
    pub fn field<I: Input>(&mut self, fields: &mut Fields, field: &Field, input: &I) -> Result<()> {
        self.step(fields, fields.plan.step(field), input)
    }

    /// Like [`Self::field`], for a caller that already has the field's step.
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
                if let Some(position) = self.plain_vector(step, scalar, input) {
                    fields.store(step, position?.into());
                    return Ok(());
                }
            }
            Type::Struct(def) => {
                if fast_struct(def, input, fields.store_struct(step)) {
                    return Ok(());
                }
                fields.remove(field);
            }
            Type::String => {
                if let Some(text) = input.fast_text() {
                    fields.store(step, self.writer.string(text, Some(field))?.into());
                    return Ok(());
                }
            }
            ty => {
                if let Some(bits) = inline::fast_bits(ty, input) {
                    fields.store_unless_default(step, bits);
                    return Ok(());
                }
            }
        }
        self.any_step(fields, step, input)
    }

    /// The slow path for setting a field. It accepts every kind of input, and reports what is wrong
    /// with a bad value.
    #[inline(never)]
    fn any_step<I: Input>(&mut self, fields: &mut Fields, step: &Step, input: &I) -> Result<()> {
        let (field, schema) = (step.field, self.writer.schema);
        match (field.ty, input.item()?) {
            (_, Item::Null) => {}
            _ if input.is_missing(field.ty, field.default.is_none()) => {}
            (Type::Struct(def), _) => {
                inline::write_struct(def, input, fields.store_struct(step), schema)?;
            }
            (ty, item) if ty.is_offset() => {
                fields.store(step, self.object(field, ty, input, &item)?.into());
            }
            (ty, item) => {
                let hashed = inline::hashed(field.hash, input);
                let bits = hashed.map_or_else(|| inline::bits(ty, input, item, schema), Ok)?;
                fields.store_unless_default(step, bits);
            }
        }
        Ok(())
    }

    /// The fast path for a list of plain integers or plain floats. Returns `None` for any other
    /// input, and for a list that is long enough to need checks for cancellation and memory.
    ///
    /// Without it, writing a model with a scale for each channel took 2.5 times as long.
    #[inline(always)]
    fn plain_vector(
        &mut self,
        step: &Step,
        scalar: Scalar,
        input: &impl Input,
    ) -> Option<Result<u32>> {
        let size = usize::from(step.element_size);
        let mut bytes = std::mem::take(&mut self.writer.scratch);
        let mut count = 0;
        // Each value is stored as a whole word, whose surplus the next value overwrites.
        let mut put = |bits: Option<u64>, count: &mut usize| {
            let start = *count * size;
            if bytes.len() < start + 8 && start < MAX_PLAIN_VECTOR {
                bytes.resize(2 * start + 64, 0);
            }
            let out = bytes.get_mut(start..).and_then(|rest| rest.first_chunk_mut());
            *count += 1;
            bits.zip(out).map(|(bits, out)| *out = bits.to_le_bytes()).is_some()
        };
        let is_fast = input.fast_ints(|value| put(scalar.encode_i64(value), &mut count))
            || count == 0 && input.fast_floats(|value| put(scalar.encode_float(value), &mut count));
        let position =
            is_fast.then(|| self.writer.vector(&bytes[..count * size], count, step.field));
        self.writer.scratch = bytes;
        position
    }

    /// Writes a string, table or vector of the type `ty` for `field`. `item` must be the result of
    /// `input.item()`.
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
                self.writer.check_builder_id(offset.builder_id).map(|()| offset.position)
            }
            (Type::Vector(Type::Scalar(Scalar::U8)), Item::Bytes(bytes)) => {
                let lent = self.writer.defers(bytes.len()).then(|| input.packed(Scalar::U8));
                match lent.transpose()?.flatten() {
                    Some(lent) => self.writer.lent_vector(lent, field),
                    None => self.writer.inline_vector(bytes, field),
                }
            }
            (Type::Nested(def), item) => self.nested(field, def, input, item),
            (Type::Vector(element), Item::List) => self.vector(field, *element, input),
            (Type::Vector(element), Item::SharedList(builder_id)) => {
                self.writer.check_builder_id(*builder_id)?;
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

    /// Writes a nested buffer, from a map or a view of its root table, or from its finished bytes.
    #[inline(never)]
    fn nested<I: Input>(
        &mut self,
        field: &'static Field,
        def: &'static TableDef,
        input: &I,
        item: &Item,
    ) -> Result<u32> {
        let packed = if let Item::List = item { input.packed(Scalar::U8)? } else { None };
        let bytes = match (item, &packed) {
            (Item::Map | Item::View(..), _) => {
                let depth = self.depth;
                return self.writer.nested_with(def, field, |writer| {
                    Encoder { depth, ..Encoder::new(writer) }.table(def, input, item)
                });
            }
            (Item::Bytes(bytes), _) => bytes,
            (_, Some(packed)) => packed.as_ref(),
            _ => {
                let expected = format_args!("a dict, a view or the plain buffer of a {}", def.name);
                return Err(mismatch(expected, input));
            }
        };
        verify_given_nested(bytes, def, self.depth)?;
        self.writer.nested(bytes, def, field)
    }

    /// Writes a vector from a list. The elements must not be unions.
    fn vector<I: Input>(&mut self, field: &'static Field, element: Type, list: &I) -> Result<u32> {
        if element.is_offset() {
            self.writer.defers_payloads &= !list.is_lazy();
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
            return self.writer.lent_vector(packed, field);
        }
        let size = element.size();
        let mut bytes = Packed::from([0; _]);
        let mut end = 0;
        each_element(list, |input| {
            if bytes.len() < end + size {
                self.grow_elements(&mut bytes, end + size, field)?;
            }
            end += size;
            let out = &mut bytes[end - size..end];
            inline::write_or_hash(element, field.hash, input, out, self.writer.schema)
        })?;
        bytes.truncate(end);
        if end >= LARGE_PAYLOAD {
            return self.writer.drain_vector(bytes.into_vec(), field);
        }
        self.writer.inline_vector(&bytes, field)
    }

    /// Grows the temporary buffer for a vector's elements to at least `size` bytes. The new bytes
    /// are zeros.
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

/// The fast path for a struct of plain integers: fills `out`, or returns false for any other input.
#[inline(always)]
fn fast_struct(def: &'static StructDef, input: &impl Input, out: &mut [u8]) -> bool {
    let mut members = def.fields.iter();
    let is_fast = input.fast_members(def, |value| {
        let Some((Type::Scalar(scalar), offset)) = members.next().map(|m| (m.ty, m.offset)) else {
            return false;
        };
        scalar
            .encode_i64(value)
            .map(|bits| store(bits, &mut out[offset..][..scalar.size()]))
            .is_some()
    });
    is_fast && members.next().is_none()
}

/// A table that is receiving its fields from an [`Input`], in any order and each at most once.
pub struct OpenTable<'t, 'w, I> {
    encoder: &'t mut Encoder<'w>,
    fields: &'t mut Fields,
    /// A bit for each of the first 64 slots that has been given.
    given: u64,
    /// The index after the last field that was found by name. Keys usually come in the schema's
    /// order, so the next search starts here.
    next: usize,
    /// A union's tag that is waiting for the union's value: the step of the tag field, and the tag.
    tag: Option<(&'static Step, u64)>,
    rare: Option<Box<RareState<I>>>,
    /// The union that this table is a member of, while the input may yet turn out to be a map of
    /// that union's members. It is taken when the input does.
    union: Option<&'static UnionDef>,
}

/// State that few tables need. It is boxed to keep [`OpenTable`] small.
struct RareState<I> {
    /// The numbers of the given slots that do not fit in the 64 bits of `OpenTable::given`.
    given: Vec<u16>,
    /// The unions for which only the tag or only the value has been given so far. Each item has the
    /// union's two fields (tag, then value) and the half that was given.
    halves: Vec<(&'static [Field], UnionHalf<I>)>,
}

enum UnionHalf<I> {
    Tags(Option<Tags>),
    Value(I),
}

#[cold]
fn given_twice(step: &Step) -> Error {
    error!(Value, "{} is given twice", step.field.name)
}

impl Encoder<'_> {
    #[inline(always)]
    pub(super) fn table_from_map<I: Input>(
        &mut self,
        def: &'static TableDef,
        map: &I,
    ) -> Result<u32> {
        self.write_map(def, map, &mut None)
    }

    /// Writes the member of `union` that has this index, if it is a table and `map` plainly has its
    /// fields. Returns `None`, and writes nothing, if `map` may have a key for each member instead.
    /// The keys are told apart only when one is no field, so a map of fields is read only once.
    #[inline(always)]
    pub(super) fn member_from_map<I: Input>(
        &mut self,
        union: &'static UnionDef,
        index: usize,
        map: &I,
    ) -> Result<Option<u32>> {
        let Type::Table(def) = union.types[index] else { return Ok(None) };
        if def.field(union.tags.members[index].0).is_some() {
            return Ok(None);
        }
        let mut union = Some(union);
        match self.write_map(def, map, &mut union) {
            Err(_) if union.is_none() => Ok(None),
            written => written.map(Some),
        }
    }

    /// Writes a table from a map. `union` is lent to [`OpenTable::union`].
    #[inline(never)]
    fn write_map<I: Input>(
        &mut self,
        def: &'static TableDef,
        map: &I,
        union: &mut Option<&'static UnionDef>,
    ) -> Result<u32> {
        if self.depth > MAX_DEPTH {
            return Err(too_deep());
        }
        self.depth += 1;
        let mut fields = Fields::new(def);
        let mut table = OpenTable::new(self, &mut fields);
        table.union = *union;
        if let Err(error) = map.fields(def, &mut table) {
            *union = table.union;
            table.encoder.depth -= 1;
            return Err(error);
        }
        table.close()?;
        drop(table);
        self.depth -= 1;
        self.writer.table(&mut fields)
    }

    /// Sets a field in `fields` for each name and value of `map`, and returns which fields were
    /// given. If a union's tag or its value was given, both of its fields count as given.
    pub fn fill<I: Input>(&mut self, fields: &mut Fields, map: &I) -> Result<FieldsSet> {
        let def = fields.def();
        let mut table = OpenTable::new(self, fields);
        map.entries(|key, value| table.set(key, value))?;
        let is_given = |field: &Field| {
            if field.is_union_part() {
                return union_pair(def, field).iter().any(|half| table.has(half));
            }
            table.has(field)
        };
        let given = def.fields().iter().map(is_given).collect();
        table.close().map(|()| given)
    }
}

impl<I: Input> FieldSink<I> for OpenTable<'_, '_, I> {
    fn set(&mut self, key: &str, value: &I) -> Result<()> {
        let def = self.fields.def();
        // Keys nearly always come in the schema's order.
        let field = match def.fields()[self.next..].iter().find(|field| same_name(field.name, key))
        {
            Some(field) => field,
            None if I::LENIENT && key == "$schema" => return Ok(()),
            None => match def.field(key) {
                Some(field) => field,
                None if is_filler(def, self.union, key, value)? => return Ok(()),
                None => self.find_inexactly(key).map_err(|error| value.locate(error))?,
            },
        };
        self.next = field.index + 1;
        self.set_step(self.fields.plan.step(field), value)
    }

    #[inline(always)]
    fn set_bits(&mut self, step: &Step, bits: u64) -> Result<()> {
        self.mark_given(step)?;
        self.fields.store_unless_default(step, bits);
        Ok(())
    }

    #[inline(always)]
    fn set_step(&mut self, step: &'static Step, value: &I) -> Result<()> {
        self.mark_given(step).map_err(|error| value.locate(error))?;
        match step.action {
            Action::Tag(_) | Action::Union(_) | Action::Objects(Type::Tag(_) | Type::Union(_)) => {
                self.set_union_part(step, value)
            }
            _ => self.encoder.step(self.fields, step, value),
        }
    }
}

impl<'t, 'w, I: Input> OpenTable<'t, 'w, I> {
    #[inline(always)]
    pub(super) fn new(encoder: &'t mut Encoder<'w>, fields: &'t mut Fields) -> Self {
        Self { encoder, fields, given: 0, next: 0, tag: None, rare: None, union: None }
    }

    /// Finds the field for a key that is not exactly a field's name. If the key names a member of
    /// `self.union` and nothing has been written, this takes the union and fails.
    #[inline(never)]
    fn find_inexactly(&mut self, key: &str) -> Result<&'static Field> {
        let is_blank = self.fields.presence().iter().all(|&word| word == 0);
        if self.union.take_if(|union| is_blank && union.tags.value(key).is_some()).is_some() {
            return Err(error!(Type, "expected a field, found the member {key}"));
        }
        find_field::<I>(self.fields.def(), key, self.encoder.writer.schema)
    }

    #[cold]
    fn rare(&mut self) -> &mut RareState<I> {
        let empty = || Box::new(RareState { given: Vec::new(), halves: Vec::new() });
        self.rare.get_or_insert_with(empty)
    }

    pub(super) fn has(&self, field: &Field) -> bool {
        match field.slot {
            ..64 => self.given >> field.slot & 1 != 0,
            slot => self.rare.as_ref().is_some_and(|rare| rare.given.contains(&slot)),
        }
    }

    #[inline(always)]
    fn mark_given(&mut self, step: &Step) -> Result<()> {
        if step.slot < 64 && self.given >> step.slot & 1 == 0 {
            self.given |= 1 << step.slot;
            return Ok(());
        }
        if self.has(step.field) {
            return Err(given_twice(step));
        }
        self.rare().given.push(step.slot);
        Ok(())
    }

    /// Sets the tag or the value of a union. The usual input is a member's name followed by a map.
    /// That input takes a fast path, which only has to remember the tag until the map arrives.
    #[inline(never)]
    fn set_union_part(&mut self, step: &'static Step, input: &I) -> Result<()> {
        match (step.action, self.tag) {
            (Action::Tag(def), None) if self.rare.is_none() => {
                if let Some(tag) = input.fast_member(&def.tags) {
                    self.tag = Some((step, tag));
                    return Ok(());
                }
            }
            (Action::Union(def), Some((tag_step, tag))) if tag_step.slot + 1 == step.slot => {
                if let Some(index) = def.tags.position(tag).filter(|_| input.is_plain_map())
                    && let Some(position) = (self.encoder.member_from_map(def, index, input))
                        .map_err(|error| input.locate(error).in_field(step.field.name))?
                {
                    self.tag = None;
                    self.fields.store(tag_step, tag);
                    self.fields.store(step, position.into());
                    return Ok(());
                }
            }
            _ => {}
        }
        self.set_half(step.field, input)
    }

    /// The slow path for a union's tag or value. The union is written as soon as both are known, so
    /// that a streaming input is read only once.
    fn set_half(&mut self, field: &'static Field, input: &I) -> Result<()> {
        self.keep_tag();
        let pair = union_pair(self.fields.def(), field);
        let tags = match field.slot == pair[0].slot {
            true => Some(self.encoder.tags(field, input)?),
            false => None,
        };
        let halves = &mut self.rare().halves;
        let other = halves.iter().position(|(other, _)| other[0].slot == pair[0].slot);
        match (tags, other.map(|index| halves.remove(index).1)) {
            (Some(tags), Some(UnionHalf::Value(value))) => {
                self.write_union(pair, tags, Some(&value))
            }
            (None, Some(UnionHalf::Tags(tags))) => self.write_union(pair, tags, Some(input)),
            (tags, _) => {
                halves.push((
                    pair,
                    tags.map_or_else(|| UnionHalf::Value(input.clone()), UnionHalf::Tags),
                ));
                Ok(())
            }
        }
    }

    /// Hands the waiting `self.tag`, if any, from the fast path to the slow path, by moving it into
    /// `RareState::halves`.
    fn keep_tag(&mut self) {
        if let Some((step, tag)) = self.tag.take() {
            let pair = union_pair(self.fields.def(), step.field);
            self.rare().halves.push((pair, UnionHalf::Tags(Some(Tags::from_slice(&[tag])))));
        }
    }

    fn write_union(
        &mut self,
        pair: &'static [Field],
        tags: Option<Tags>,
        value: Option<&I>,
    ) -> Result<()> {
        self.encoder.union(self.fields, pair, tags.as_deref(), value)
    }

    /// Finishes the table by writing the unions for which only the tag or only the value was given.
    #[inline(always)]
    pub(super) fn close(&mut self) -> Result<()> {
        if self.tag.is_none() && self.rare.is_none() { Ok(()) } else { self.write_halves() }
    }

    #[inline(never)]
    fn write_halves(&mut self) -> Result<()> {
        self.keep_tag();
        let mut halves = std::mem::take(&mut self.rare().halves);
        halves.sort_by_key(|(pair, _)| pair[0].slot);
        halves.into_iter().try_for_each(|(pair, half)| match half {
            UnionHalf::Tags(tags) => self.write_union(pair, tags, None),
            UnionHalf::Value(value) => self.write_union(pair, None, Some(&value)),
        })
    }
}
