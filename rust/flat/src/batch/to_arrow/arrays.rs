//! Builds Arrow arrays from many tables, one field at a time.
//!
//! Offsets and vtables are followed only in *examples*, one for all rows of a shape. Each value is
//! then read from its own row, at the position that it has in the example. A row whose shape is
//! not known is its own example.

use std::sync::Arc;

use arrow_array::{ArrayRef, ListArray, StringArray, StructArray, new_null_array};
use arrow_buffer::{Buffer, NullBuffer, OffsetBuffer};
use arrow_schema::{DataType, FieldRef, Fields};
use ttflat_support::{Result, allocate, cancel, error};

use crate::batch::arrow_types::{self, Cells, KEY_WIDTH, from_arrow, nulls_where};
use crate::batch::from_rows::append;
use crate::batch::path::{member_index, stored_member};
use crate::read::{self, Table, Vector};
use crate::schema::{EnumDef, Field, Scalar, StructDef, TableDef, Type, UnionDef};
use crate::write::{copy_short, store, word};

/// One entry of an array.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    /// Where its message starts in the buffer.
    pub start: usize,
    /// The index of its example.
    pub example: usize,
}

/// The entries of one array, and the buffer that their messages lie in.
#[derive(Clone, Copy)]
pub(super) struct Entries<'a> {
    pub bytes: &'a [u8],
    pub all: &'a [Entry],
}

/// What an example has for one value.
#[derive(Clone, Copy)]
enum Slot<'a> {
    Absent,
    /// The wire form of a scalar that is not stored.
    Default(u64),
    /// `tag` is where the tag of a union lies.
    At {
        buf: &'a [u8],
        position: usize,
        tag: Option<usize>,
    },
}

impl<'a> Slot<'a> {
    fn of(table: &Table<'a>, field: &Field) -> Self {
        match table.locate(field.slot) {
            Some(position) => {
                Self::At { buf: table.buffer(), position, tag: table.locate_tag(field) }
            }
            None => field.default.map_or(Self::Absent, Self::Default),
        }
    }

    /// What `read` makes of its buffer, its position and its tag's position, if it is stored.
    fn read<T>(
        self,
        read: impl FnOnce(&'a [u8], usize, Option<usize>) -> Result<T>,
    ) -> Result<Option<T>> {
        let Self::At { buf, position, tag } = self else { return Ok(None) };
        read(buf, position, tag).map(Some)
    }
}

/// What `read` makes of each slot that is stored.
fn read_all<'a, T>(
    slots: &[Slot<'a>],
    read: impl Fn(&'a [u8], usize, Option<usize>) -> Result<T>,
) -> Result<Vec<Option<T>>> {
    let mut results = allocate::with_capacity(slots.len())?;
    for slot in slots {
        results.push(slot.read(&read)?);
    }
    Ok(results)
}

impl Entries<'_> {
    /// One array for each of `fields`, which are named as those of `def` are.
    pub fn fields(
        self,
        def: &'static TableDef,
        fields: &Fields,
        examples: &[Option<Table<'_>>],
    ) -> Result<Vec<ArrayRef>> {
        let mut arrays = Vec::new();
        let mut slots = allocate::with_capacity(examples.len())?;
        for arrow_field in fields {
            cancel::check()?;
            let field = def.field(arrow_field.name()).expect("the schema was made from this table");
            slots.clear();
            slots.extend(
                examples
                    .iter()
                    .map(|table| table.map_or(Slot::Absent, |table| Slot::of(&table, field))),
            );
            let array = self.array(field.ty, arrow_field.data_type(), &slots);
            arrays.push(array.map_err(|error| error.in_field(field.name))?);
        }
        Ok(arrays)
    }

    /// A null for each entry whose example is not present.
    fn nulls<T>(self, examples: &[T], is_present: impl Fn(&T) -> bool) -> Option<NullBuffer> {
        if examples.iter().all(&is_present) {
            return None;
        }
        nulls_where(self.all.len(), |index| is_present(&examples[self.all[index].example]))
    }

    fn array(self, ty: Type, data_type: &DataType, slots: &[Slot<'_>]) -> Result<ArrayRef> {
        let is_present = |slot: &Slot<'_>| !matches!(slot, Slot::Absent);
        if !slots.iter().any(is_present) {
            return Ok(new_null_array(data_type, self.all.len()));
        }
        if !ty.is_offset() {
            slots.iter().try_for_each(|slot| {
                slot.read(|buf, position, _| read::slice_at(buf, position, ty.size())).map(drop)
            })?;
        }
        let nulls = self.nulls(slots, is_present);
        match (ty, data_type) {
            (Type::Scalar(scalar), _) => {
                Ok(arrow_types::numbers(scalar, self.cells(slots, scalar)?, nulls))
            }
            (Type::Enum(def), _) if def.is_flags => self.flags(def, slots, nulls),
            (Type::Enum(def), _) => self.members(def, slots, nulls),
            (Type::String, _) => self.texts(slots, nulls),
            (Type::Struct(def), DataType::Struct(fields)) => {
                self.structs(def, fields, slots, nulls)
            }
            (Type::Table(def), DataType::Struct(fields)) => {
                let tables = read_all(slots, |buf, position, _| {
                    Table::at(buf, read::follow(buf, position)?, def)
                })?;
                self.struct_array(fields, self.fields(def, fields, &tables)?, nulls)
            }
            (Type::Union(def), DataType::Struct(fields)) => self.unions(def, fields, slots),
            (Type::Vector(element), DataType::List(field)) => {
                self.vectors(element, field, slots, nulls)
            }
            _ => Ok(new_null_array(data_type, self.all.len())),
        }
    }

    /// The wire bytes of each value. Those of an absent one are zero.
    fn cells(self, slots: &[Slot<'_>], scalar: Scalar) -> Result<Cells> {
        let mut cells = Cells::new(self.all.len(), scalar.size())?;
        match scalar.size() {
            1 => self.gather::<1>(slots, cells.bytes()),
            2 => self.gather::<2>(slots, cells.bytes()),
            4 => self.gather::<4>(slots, cells.bytes()),
            _ => self.gather::<8>(slots, cells.bytes()),
        }
        Ok(cells)
    }

    /// [`Self::array`] has checked that each value lies within its message.
    fn gather<const SIZE: usize>(self, slots: &[Slot<'_>], cells: &mut [u8]) {
        for (cell, entry) in cells.as_chunks_mut::<SIZE>().0.iter_mut().zip(self.all) {
            match slots[entry.example] {
                Slot::Absent => {}
                Slot::Default(bits) => store(bits, cell),
                Slot::At { position, .. } => {
                    cell.copy_from_slice(&self.bytes[entry.start + position..][..SIZE])
                }
            }
        }
    }

    fn members(
        self,
        def: &'static EnumDef,
        slots: &[Slot<'_>],
        nulls: Option<NullBuffer>,
    ) -> Result<ArrayRef> {
        let mut values = self.cells(slots, def.base)?;
        let mut keys = Cells::new(self.all.len(), KEY_WIDTH)?;
        let pairs = keys
            .bytes()
            .as_chunks_mut::<KEY_WIDTH>()
            .0
            .iter_mut()
            .zip(values.bytes().chunks_exact(def.base.size()));
        for (index, (key, value)) in pairs.enumerate() {
            match def.position(word(value)) {
                Some(position) => store(position as u64, key),
                None if nulls.as_ref().is_some_and(|nulls| nulls.is_null(index)) => {}
                None => return Err(read::undeclared(def, word(value))),
            }
        }
        arrow_types::members(def, keys, nulls)
    }

    fn flags(
        self,
        def: &'static EnumDef,
        slots: &[Slot<'_>],
        nulls: Option<NullBuffer>,
    ) -> Result<ArrayRef> {
        let size = def.base.size();
        let values = self.cells(slots, def.base)?.into_buffer();
        self.string_array(nulls, |index, bytes| {
            append(
                bytes,
                arrow_types::flag_names(def, word(&values[index * size..][..size]))?.as_bytes(),
            )
        })
    }

    fn texts(self, slots: &[Slot<'_>], nulls: Option<NullBuffer>) -> Result<ArrayRef> {
        let spans = read_all(slots, |buf, position, _| {
            read::vector_at(buf, read::follow(buf, position)?, 1)
        })?;
        self.string_array(nulls, |index, bytes| {
            let entry = self.all[index];
            let (position, len) = spans[entry.example].unwrap_or_default();
            append(bytes, &self.bytes[entry.start + position..][..len])
        })
    }

    /// The text that `write` gives for each entry. Arrow checks the copy for UTF-8.
    fn string_array(
        self,
        nulls: Option<NullBuffer>,
        write: impl Fn(usize, &mut Vec<u8>) -> Result<()>,
    ) -> Result<ArrayRef> {
        let mut bytes = Vec::new();
        let offsets = self.offsets(|index| write(index, &mut bytes).map(|()| bytes.len()))?;
        Ok(Arc::new(
            StringArray::try_new(offsets, Buffer::from_vec(bytes), nulls).map_err(from_arrow)?,
        ))
    }

    /// The offsets of a list or string array, from where each entry ends.
    fn offsets(self, mut end_of: impl FnMut(usize) -> Result<usize>) -> Result<OffsetBuffer<i32>> {
        let too_many = |_| {
            error!(Limit, "this has over 2^31 elements in one record batch; take a smaller slice")
        };
        let mut offsets = allocate::with_capacity(self.all.len() + 1)?;
        offsets.push(0);
        for index in 0..self.all.len() {
            offsets.push(i32::try_from(end_of(index)?).map_err(too_many)?);
        }
        Ok(OffsetBuffer::new(offsets.into()))
    }

    fn struct_array(
        self,
        fields: &Fields,
        arrays: Vec<ArrayRef>,
        nulls: Option<NullBuffer>,
    ) -> Result<ArrayRef> {
        Ok(Arc::new(
            StructArray::try_new_with_length(fields.clone(), arrays, nulls, self.all.len())
                .map_err(from_arrow)?,
        ))
    }

    fn structs(
        self,
        def: &StructDef,
        fields: &Fields,
        slots: &[Slot<'_>],
        nulls: Option<NullBuffer>,
    ) -> Result<ArrayRef> {
        let mut arrays = Vec::new();
        let mut members = allocate::with_capacity(slots.len())?;
        for (member, field) in def.fields.iter().zip(fields) {
            members.clear();
            members.extend(slots.iter().map(|&slot| match slot {
                Slot::At { buf, position, tag } => {
                    Slot::At { buf, position: position + member.offset, tag }
                }
                other => other,
            }));
            arrays.push(
                self.array(member.ty, field.data_type(), &members)
                    .map_err(|error| error.in_field(member.name))?,
            );
        }
        self.struct_array(fields, arrays, nulls)
    }

    fn unions(
        self,
        def: &'static UnionDef,
        fields: &Fields,
        slots: &[Slot<'_>],
    ) -> Result<ArrayRef> {
        let held = read_all(slots, |buf, _, tag| stored_member(buf, tag, def))?;
        let mut arrays = Vec::new();
        let mut own = allocate::with_capacity(slots.len())?;
        for field in fields {
            let index =
                member_index(def, field.name()).expect("the schema was made from this union");
            own.clear();
            own.extend(slots.iter().zip(&held).map(|(&slot, held)| {
                if held.flatten() == Some(index) { slot } else { Slot::Absent }
            }));
            let member = self.array(Type::Table(def.tables[index]), field.data_type(), &own);
            arrays.push(member.map_err(|error| error.in_field(def.tags.members[index].0))?);
        }
        self.struct_array(fields, arrays, self.nulls(&held, |held| held.flatten().is_some()))
    }

    fn vectors(
        self,
        element: &'static Type,
        field: &FieldRef,
        slots: &[Slot<'_>],
        nulls: Option<NullBuffer>,
    ) -> Result<ArrayRef> {
        let vectors = read_all(slots, |buf, position, tags| {
            Ok((buf, Vector::at(buf, position, element, tags)?))
        })?;
        let spans: Vec<_> = vectors
            .iter()
            .map(|vector| vector.map_or((0, 0), |(_, vector)| (vector.start(), vector.len())))
            .collect();
        let mut count = 0;
        let offsets = self.offsets(|index| {
            count += spans[self.all[index].example].1;
            Ok(count)
        })?;
        let values = match *element {
            Type::Scalar(scalar) => self.numbers(scalar, &spans, count)?,
            _ => self.elements(*element, field.data_type(), &vectors, count)?,
        };
        Ok(Arc::new(
            ListArray::try_new(Arc::clone(field), offsets, values, nulls).map_err(from_arrow)?,
        ))
    }

    /// The `count` numbers of all vectors. `spans` has the start and length of each example's.
    fn numbers(self, scalar: Scalar, spans: &[(usize, usize)], count: usize) -> Result<ArrayRef> {
        let size = scalar.size();
        let mut cells = Cells::new(count, size)?;
        let mut rest = cells.bytes();
        for entry in self.all {
            let (position, len) = spans[entry.example];
            let bytes = &self.bytes[entry.start + position..][..len * size];
            copy_short(bytes, rest.split_off_mut(..bytes.len()).unwrap_or_default());
        }
        Ok(arrow_types::numbers(scalar, cells, None))
    }

    /// The `count` elements of all vectors. Each element of an example becomes an example.
    fn elements(
        self,
        ty: Type,
        data_type: &DataType,
        vectors: &[Option<(&[u8], Vector<'_>)>],
        count: usize,
    ) -> Result<ArrayRef> {
        let mut slots = Vec::new();
        let mut ranges = allocate::with_capacity(vectors.len())?;
        for vector in vectors {
            let first = slots.len();
            if let &Some((buf, vector)) = vector {
                let slot = |index| Slot::At {
                    buf,
                    position: vector.start() + index * ty.size(),
                    tag: Some(vector.tag_position(index)),
                };
                slots.try_reserve(vector.len())?;
                slots.extend((0..vector.len()).map(slot));
            }
            ranges.push(first..slots.len());
        }
        let mut all = allocate::with_capacity(count)?;
        for &entry in self.all {
            all.extend(ranges[entry.example].clone().map(|example| Entry { example, ..entry }));
        }
        Entries { all: &all, ..self }.array(ty, data_type, &slots)
    }
}
