//! Converts a column to the bytes that its values have in a message.
//!
//! A conversion that meets a wrong value gives `None`. The column then goes through the encoder
//! row by row, which finds the first row at fault and says what is wrong with it.

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, downcast_integer_array};
use arrow_buffer::{ArrowNativeType, BooleanBufferBuilder, Buffer, NullBuffer, ScalarBuffer};

use super::arrays::{lists, text_at};
use super::source::Source;
use crate::batch::arrow_types::{Cells, number_type};
use crate::batch::from_rows::append;
use crate::schema::{EnumDef, Revision, Scalar, StructDef, Type};
use crate::write::{Input, Item, copy_short, inline, store};

/// The wire bytes of one column: scalars, structs, strings, or vectors of scalars or structs.
pub(super) struct Leaf {
    pub bytes: Buffer,
    pub extent: Extent,
}

/// Which bytes of a [`Leaf`] each row has.
pub(super) enum Extent {
    /// So many, for every row.
    Fixed(usize),
    /// Where each row starts, and where the last one ends.
    Offsets(Vec<usize>),
}

impl Extent {
    fn of_offsets(offsets: Vec<usize>) -> Self {
        let size = offsets.get(1).copied().unwrap_or(0);
        let is_fixed = offsets.iter().enumerate().all(|(row, &offset)| offset == row * size);
        if is_fixed { Self::Fixed(size) } else { Self::Offsets(offsets) }
    }
}

impl Leaf {
    /// The bytes of a row.
    pub fn get(&self, row: usize) -> &[u8] {
        match &self.extent {
            Extent::Fixed(size) => &self.bytes[row * size..][..*size],
            Extent::Offsets(offsets) => &self.bytes[offsets[row]..offsets[row + 1]],
        }
    }
}

#[inline]
pub(super) fn is_valid(nulls: Option<&NullBuffer>, row: usize) -> bool {
    nulls.is_none_or(|nulls| nulls.is_valid(row))
}

/// The rows of a column that are to be converted.
#[derive(Clone, Copy)]
pub(super) struct Rows<'a> {
    pub len: usize,
    /// The rows whose values are never used, and may be anything.
    pub skipped: Option<&'a NullBuffer>,
    pub revision: Revision,
}

impl Rows<'_> {
    fn used(self) -> impl Iterator<Item = usize> {
        (0..self.len).filter(move |&row| is_valid(self.skipped, row))
    }

    /// Whether `source` has a value in each row that is used.
    fn are_all_in(self, source: &Source) -> bool {
        source.nulls(self.len).is_none_or(|nulls| self.used().all(|row| nulls.is_valid(row)))
    }
}

/// The column `source` as values of `ty`, which is neither a table nor a union nor a vector of any.
pub(super) fn leaf(ty: Type, source: &Source, rows: Rows<'_>) -> Option<Leaf> {
    let (bytes, extent) = match ty {
        Type::String => texts(source, rows)?,
        Type::Vector(&element) => vectors(element, source, rows)?,
        _ => (values(ty, source, rows)?, Extent::Fixed(ty.size())),
    };
    Some(Leaf { bytes, extent })
}

/// Scalars, enums or structs.
fn values(ty: Type, source: &Source, rows: Rows<'_>) -> Option<Buffer> {
    if !rows.are_all_in(source) {
        return None;
    }
    let quick = match (ty, source) {
        (Type::Scalar(scalar), Source::Array(array)) => numbers(scalar, array),
        (Type::Enum(def), Source::Array(array)) => members(def, array, rows),
        (Type::Struct(def), _) => structs(def, source, rows),
        _ => None,
    };
    quick.or_else(|| values_one_by_one(ty, source, rows))
}

fn values_one_by_one(ty: Type, source: &Source, rows: Rows<'_>) -> Option<Buffer> {
    let size = ty.size();
    let mut cells = Cells::new(rows.len, size).ok()?;
    let bytes = cells.bytes();
    for row in rows.used() {
        inline::write(
            ty,
            &source.value(row).ok()?,
            &mut bytes[row * size..][..size],
            rows.revision,
        )
        .ok()?;
    }
    Some(cells.into_buffer())
}

/// Numbers that are of the type `scalar` already, or integers that all fit it.
fn numbers(scalar: Scalar, array: &ArrayRef) -> Option<Buffer> {
    if scalar == Scalar::Bool {
        return Some(array.as_boolean_opt()?.values().iter().map(u8::from).collect());
    }
    if array.data_type() == &number_type(scalar) {
        let data = array.to_data();
        return Some(
            data.buffers()[0]
                .slice_with_length(data.offset() * scalar.size(), data.len() * scalar.size()),
        );
    }
    if scalar.is_float() {
        return None;
    }
    downcast_integer_array!(
        array => narrowed(scalar, array.values()),
        _ => None,
    )
}

fn narrowed<T: ArrowNativeType + Ord + Into<i128>>(
    scalar: Scalar,
    values: &ScalarBuffer<T>,
) -> Option<Buffer> {
    let first = *values.first()?;
    let (least, most) = values
        .iter()
        .fold((first, first), |(least, most), &value| (least.min(value), most.max(value)));
    if !scalar.range().contains(&least.into()) || !scalar.range().contains(&most.into()) {
        return None;
    }
    let wide = values.iter().map(|&value| value.into());
    Some(match scalar.size() {
        1 => Buffer::from_vec(wide.map(|value| value as u8).collect()),
        2 => Buffer::from_vec(wide.map(|value| value as u16).collect()),
        4 => Buffer::from_vec(wide.map(|value| value as u32).collect()),
        _ => Buffer::from_vec(wide.map(|value| value as u64).collect()),
    })
}

/// Members of an enum by their names, as text or as a dictionary of text.
fn members(def: &EnumDef, array: &ArrayRef, rows: Rows<'_>) -> Option<Buffer> {
    let size = def.base.size();
    let mut cells = Cells::new(rows.len, size).ok()?;
    let bytes = cells.bytes();
    let member = |names: &ArrayRef, index| def.value(text_at(names, index)?);
    match array.as_any_dictionary_opt() {
        Some(dictionary) if (1..=rows.len).contains(&dictionary.values().len()) => {
            let names = dictionary.values();
            let values: Vec<_> = (0..names.len()).map(|key| member(names, key)).collect();
            let keys = dictionary.normalized_keys();
            for row in rows.used() {
                store(values[keys[row]]?, &mut bytes[row * size..][..size]);
            }
        }
        _ => {
            for row in rows.used() {
                store(member(array, row)?, &mut bytes[row * size..][..size]);
            }
        }
    }
    Some(cells.into_buffer())
}

/// Structs from a column for each member.
fn structs(def: &StructDef, source: &Source, rows: Rows<'_>) -> Option<Buffer> {
    let given = source.fields().filter(|given| given.len() == def.fields.len())?;
    let mut members = Vec::new();
    for field in &def.fields {
        let (_, source) = given.iter().find(|(name, _)| name == field.name)?;
        members.push((field.offset, field.ty, source));
    }
    side_by_side(&members, def.size, rows)
}

/// Rows of `size` bytes, with each column's value at its offset.
fn side_by_side(columns: &[(usize, Type, &Source)], size: usize, rows: Rows<'_>) -> Option<Buffer> {
    let mut cells = Cells::new(rows.len, size).ok()?;
    for &(offset, ty, source) in columns {
        let values = values(ty, source, rows)?;
        for (out, value) in cells.bytes().chunks_exact_mut(size).zip(values.chunks_exact(ty.size()))
        {
            copy_short(value, &mut out[offset..][..value.len()]);
        }
    }
    Some(cells.into_buffer())
}

fn texts(source: &Source, rows: Rows<'_>) -> Option<(Buffer, Extent)> {
    concatenated(rows, |row, bytes| {
        if let Source::Array(array) = source
            && let Some(text) = text_at(array, row)
        {
            return append(bytes, text.as_bytes()).ok();
        }
        let value = source.value(row).ok()?;
        let Item::Text(text) = value.item().ok()? else { return None };
        append(bytes, text.as_bytes()).ok()
    })
}

fn vectors(element: Type, source: &Source, rows: Rows<'_>) -> Option<(Buffer, Extent)> {
    let size = element.size();
    let quick = match source {
        Source::Array(array) => arrow_lists(element, array, rows),
        Source::Elements(elements) => {
            let columns: Vec<_> = elements
                .iter()
                .enumerate()
                .map(|(index, source)| (index * size, element, source))
                .collect();
            let row_size = columns.len() * size;
            side_by_side(&columns, row_size, rows).map(|bytes| (bytes, Extent::Fixed(row_size)))
        }
        _ => None,
    };
    quick.or_else(|| {
        concatenated(rows, |row, bytes| {
            append_vector(element, &source.value(row).ok()?, bytes, rows.revision)
        })
    })
}

fn arrow_lists(element: Type, array: &ArrayRef, rows: Rows<'_>) -> Option<(Buffer, Extent)> {
    let mut lists = lists(array)?;
    let skipped = rows.skipped.map(|skipped| {
        let mut used = BooleanBufferBuilder::new(lists.elements.len());
        (0..rows.len).for_each(|row| used.append_n(lists.range(row).len(), skipped.is_valid(row)));
        NullBuffer::new(used.finish())
    });
    let elements = Rows { len: lists.elements.len(), skipped: skipped.as_ref(), ..rows };
    let bytes = values(element, &Source::Array(lists.elements), elements)?;
    lists.offsets.iter_mut().for_each(|offset| *offset *= element.size());
    Some((bytes, Extent::of_offsets(lists.offsets)))
}

fn append_vector(
    element: Type,
    list: &impl Input,
    bytes: &mut Vec<u8>,
    revision: Revision,
) -> Option<()> {
    if let Type::Scalar(scalar) = element
        && let Some(packed) = list.packed(scalar)
    {
        return append(bytes, packed.as_ref()).ok();
    }
    let Item::List = list.item().ok()? else { return None };
    let written = list.elements(|value| {
        let start = bytes.len();
        bytes.try_reserve(element.size())?;
        bytes.resize(start + element.size(), 0);
        inline::write(element, value, &mut bytes[start..], revision)
    });
    written.ok()
}

/// What `write` appends for each row that is used.
fn concatenated(
    rows: Rows<'_>,
    write: impl Fn(usize, &mut Vec<u8>) -> Option<()>,
) -> Option<(Buffer, Extent)> {
    let mut bytes = Vec::new();
    let mut offsets = vec![0];
    for row in 0..rows.len {
        if is_valid(rows.skipped, row) {
            write(row, &mut bytes)?;
        }
        offsets.push(bytes.len());
    }
    Some((Buffer::from_vec(bytes), Extent::of_offsets(offsets)))
}
