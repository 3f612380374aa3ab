//! Walks an [`Input`] beside a table's definition, and writes what it finds.

use smallvec::SmallVec;
use ttflat_support::{Error, Result, error, quoted};

use super::copy::Copies;
use super::inline::{self, Packed, zeroed};
use super::input::{each_element, loosely, mismatch};
use super::writer::Writer;
use super::{Input, Item};
use crate::Revision;
use crate::read::{MAX_DEPTH, Table, too_deep};
use crate::schema::{Field, Scalar, TableDef, Type, revisions_with, same_name};

pub type Positions = SmallVec<[u32; 8]>;

/// For each field of a table, whether it has been given.
pub type Given = SmallVec<[bool; 32]>;

/// Changes tables as they are copied.
pub trait Editor {
    /// Gives the copy of `table` its new fields, and returns which those are.
    fn apply(
        &self,
        encoder: &mut Encoder,
        def: &'static TableDef,
        table: &Table,
        source: u64,
    ) -> Result<Given>;
}

/// The state of one call into a builder.
pub struct Encoder<'w> {
    pub writer: &'w mut Writer,
    pub copies: Option<Copies>,
    pub editor: Option<&'w dyn Editor>,
    pub depth: usize,
}

/// The field that a caller means by `key`, which may carry Python's trailing underscore.
#[inline]
pub fn find_field<I: Input>(
    def: &'static TableDef,
    key: &str,
    revision: Revision,
) -> Result<&'static Field> {
    let loose = || loosely(def.fields().iter().map(|field| field.name), key);
    (def.field(key))
        .or_else(|| def.field(key.strip_suffix('_')?))
        .or_else(|| loose().filter(|_| I::FORGIVING).map(|index| &def.fields()[index]))
        .ok_or_else(|| unknown_field(def, key, revision))
}

#[cold]
fn unknown_field(def: &TableDef, key: &str, revision: Revision) -> Error {
    let name = key.strip_suffix('_').unwrap_or(key);
    if revisions_with(def.name, Some(name)).is_some() {
        return revision.lacks(def.name, Some(name));
    }
    let fields: Vec<_> = def.fields().iter().map(|field| field.name).collect();
    let (table, key, fields) = (def.short_name(), quoted(key), fields.join(", "));
    error!(Type, "{table} has no field {key}; its fields are: {fields}")
}

/// The fields that the table under construction has been given by name.
pub struct Filling<I> {
    def: &'static TableDef,
    given: Given,
    /// The index after that of the last field.
    next: usize,
    union_parts: SmallVec<[(&'static Field, I); 2]>,
}

impl<I: Input> Filling<I> {
    #[inline(always)]
    pub fn new(def: &'static TableDef) -> Self {
        Self { def, given: zeroed(def.fields().len()), next: 0, union_parts: SmallVec::new() }
    }

    #[inline(always)]
    pub fn set(&mut self, encoder: &mut Encoder, key: &str, value: &I) -> Result<()> {
        // Keys nearly always come in the schema's order.
        let mut rest = &self.def.fields()[self.next..];
        while rest.first().is_some_and(|field| !same_name(field.name, key)) {
            rest = &rest[1..];
        }
        let field = match rest.first() {
            Some(field) => field,
            None => find_field::<I>(self.def, key, encoder.writer.revision)
                .map_err(|e| value.locate(e))?,
        };
        self.next = field.index + 1;
        self.set_field(encoder, field, value)
    }

    #[inline(always)]
    pub fn set_field(
        &mut self,
        encoder: &mut Encoder,
        field: &'static Field,
        value: &I,
    ) -> Result<()> {
        if std::mem::replace(&mut self.given[field.index], true) {
            return Err(value.locate(error!(Value, "{} is given twice", field.name)));
        }
        if field.is_union_part() {
            self.union_parts.push((field, value.clone()));
            return Ok(());
        }
        encoder.field(field, value)
    }

    #[inline(always)]
    pub fn finish(&self, encoder: &mut Encoder) -> Result<()> {
        if self.union_parts.is_empty() {
            Ok(())
        } else {
            encoder.unions(self.def, &self.union_parts)
        }
    }

    #[inline(always)]
    fn fill(&mut self, encoder: &mut Encoder, map: &I) -> Result<()> {
        map.entries(|key, value| self.set(encoder, key, value))?;
        self.finish(encoder)
    }
}

impl<'w> Encoder<'w> {
    pub fn new(writer: &'w mut Writer) -> Self {
        Self { writer, copies: None, editor: None, depth: 0 }
    }

    /// A table from a map, an offset or a view.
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

    fn table_from_map<I: Input>(&mut self, def: &'static TableDef, map: &I) -> Result<u32> {
        if self.depth > MAX_DEPTH {
            return Err(too_deep());
        }
        self.depth += 1;
        let first = self.writer.cells.len();
        Filling::new(def).fill(self, map)?;
        self.depth -= 1;
        self.writer.end_table(def, first)
    }

    /// Gives the table under construction the fields of a map.
    pub fn fill<I: Input>(&mut self, def: &'static TableDef, map: &I) -> Result<Given> {
        let mut filling = Filling::new(def);
        filling.fill(self, map)?;
        for (part, _) in &filling.union_parts {
            let is_tag = matches!(part.ty.element(), Type::Tag(_));
            filling.given[if is_tag { part.index + 1 } else { part.index - 1 }] = true;
        }
        Ok(filling.given)
    }

    /// Gives the table under construction any field that is not part of a union.
    #[inline(always)]
    pub fn field<I: Input>(&mut self, field: &'static Field, input: &I) -> Result<()> {
        self.unplaced_field(field, input).map_err(|error| input.locate(error).in_field(field.name))
    }

    #[inline(always)]
    fn unplaced_field<I: Input>(&mut self, field: &'static Field, input: &I) -> Result<()> {
        if let Some(bits) = inline::quick_bits(field.ty, input) {
            self.writer.put_scalar(field, bits);
            return Ok(());
        }
        let (item, revision) = (input.item(), self.writer.revision);
        match (field.ty, &item) {
            (_, Ok(Item::Null)) => {}
            (Type::Struct(def), _) => {
                let mut bytes: Packed = zeroed(def.size);
                inline::write_struct(def, input, &mut bytes, revision)?;
                self.writer.put_struct(field, &bytes);
            }
            (ty, Ok(item)) if ty.is_offset() => {
                let position = self.object(field, ty, input, item)?;
                self.writer.put_offset(field, position);
            }
            (ty, _) => self.writer.put_scalar(field, inline::bits(ty, input, item?, revision)?),
        }
        Ok(())
    }

    /// A string, table or vector.
    fn object<I: Input>(
        &mut self,
        field: &'static Field,
        ty: Type,
        input: &I,
        item: &Item,
    ) -> Result<u32> {
        match (ty, item) {
            (Type::Table(def), item) => self.table(def, input, item),
            (Type::String, Item::Text(text)) => self.writer.string(text, Some(field)),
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
                let position = self.vector(field, *element, input);
                self.writer.sharing = sharing;
                position
            }
            (Type::String, _) => Err(mismatch("a string", input)),
            _ => Err(mismatch(format_args!("a vector {ty}"), input)),
        }
    }

    pub fn vector<I: Input>(
        &mut self,
        field: &'static Field,
        element: Type,
        list: &I,
    ) -> Result<u32> {
        if element.is_offset() {
            let mut positions = Positions::new();
            each_element(list, |input| {
                positions.push(self.object(field, element, input, &input.item()?)?);
                Ok(())
            })?;
            return self.writer.offset_vector(&positions, field);
        }
        if let Type::Scalar(scalar) = element
            && let Some(packed) = list.packed(scalar)
        {
            return self.writer.inline_vector(packed.as_ref(), field);
        }
        let (mut bytes, size) = (Packed::from([0; _]), element.size());
        let mut end = 0;
        each_element(list, |input| {
            if bytes.len() < end + size {
                bytes.resize(end + size.max(Packed::new().inline_size()), 0);
            }
            end += size;
            inline::write(element, input, &mut bytes[end - size..end], self.writer.revision)
        })?;
        self.writer.inline_vector(&bytes[..end], field)
    }
}
