//! Readers that give a column's scalars, structs and vectors as wire bytes, one row at a time.
//!
//! A reader returns `None` for a value that it cannot convert. That value then goes to the encoder
//! as a `Value`, and the encoder converts it or reports the error.

use std::ops::Range;

use arrow_buffer::NullBuffer;
use ttflat_support::Result;

use super::array::{Array, ByteSlices, Numbers, Ranges, bit};
use super::source::ColumnSlice;
use crate::read::{MAX_SIZE, wire};
use crate::schema::{EnumDef, Scalar, Schema, Type};
use crate::write::{ColumnFloats, Input, Item, Packed, Value, inline, store};

/// For an Arrow dictionary with up to this many enum names, each name is converted to its wire
/// value once, in advance. For a larger dictionary, the conversion is done for each row.
const SMALL_DICTIONARY: usize = 256;

/// A vector that is the same in all rows is converted only once if it has at most this many
/// elements.
const SHORT_CONSTANT: usize = 256;

#[inline(always)]
pub(super) fn is_valid(nulls: Option<&NullBuffer>, row: usize) -> bool {
    nulls.is_none_or(|nulls| nulls.is_valid(row))
}

/// A reader for a column of numbers, enums or union tags.
pub(super) enum Scalars<'a> {
    /// Numbers of the field's own type.
    Same(Numbers<'a>),
    /// Integers of another type than the field's. The other values are the field's minimum, its
    /// maximum, and a bit mask that cuts a number to the field's width.
    Integers(Numbers<'a>, i64, i64, u64),
    /// `f64`s for a field of `f32`.
    Doubles(Numbers<'a>),
    /// Floats for a field of this integer type.
    Wholes(Numbers<'a>, Scalar),
    Booleans(&'a [u8], usize),
    /// Keys into a dictionary of names, and the wire value of each name.
    Keys(Numbers<'a>, Vec<Option<u64>>),
    Names(ByteSlices<'a>, &'static EnumDef),
    Values(&'a [Value], Type, Schema),
    /// Any other Arrow values, such as decimals. Each is converted by way of a `Value`.
    Other(Array<'a>, Type, Schema),
    Constant(u64),
}

/// The wire value of a member's name, or of the names of several flags.
fn member(def: &EnumDef, name: &[u8]) -> Option<u64> {
    let name = str::from_utf8(name).ok()?;
    if def.is_flags {
        return name.split_whitespace().try_fold(0, |bits, flag| Some(bits | def.value(flag)?));
    }
    def.value(name)
}

/// The wire value of `value`, if it is a valid scalar, enum or tag of the type `ty`.
pub(super) fn bits_of(ty: Type, value: &Value, schema: Schema) -> Option<u64> {
    inline::bits(ty, value, value.item().ok()?, schema).ok()
}

impl<'a> Scalars<'a> {
    pub fn new(ty: Type, source: ColumnSlice<'a>, schema: Schema) -> Option<Self> {
        match (ty, source) {
            (_, ColumnSlice::Constant(value)) => bits_of(ty, value, schema).map(Self::Constant),
            (_, ColumnSlice::Values(values)) => Some(Self::Values(values, ty, schema)),
            (_, ColumnSlice::Array(array)) => match ty {
                Type::Scalar(scalar) => Self::numbers(scalar, array),
                Type::Enum(def) => Self::members(def, array),
                Type::Tag(def) => Self::members(&def.tags, array),
                _ => return None,
            }
            // Only the encoder knows the fields that take a string and store its hash.
            .or_else(|| array.texts().is_none().then_some(Self::Other(array, ty, schema))),
            _ => None,
        }
    }

    fn numbers(scalar: Scalar, array: Array<'a>) -> Option<Self> {
        if scalar == Scalar::Bool {
            return array.booleans().map(|(bits, first)| Self::Booleans(bits, first));
        }
        let numbers = array.numbers()?;
        match (numbers.scalar, scalar) {
            (own, _) if own == scalar => Some(Self::Same(numbers)),
            (Scalar::F64, Scalar::F32) => Some(Self::Doubles(numbers)),
            _ if scalar.is_float() => None,
            (own, _) if own.is_float() => Some(Self::Wholes(numbers, scalar)),
            _ => {
                let (least, most) = scalar.range().into_inner();
                let most = most.try_into().unwrap_or(i64::MAX);
                Some(Self::Integers(
                    numbers,
                    least as i64,
                    most,
                    u64::MAX >> (64 - 8 * scalar.size()),
                ))
            }
        }
    }

    fn members(def: &'static EnumDef, array: Array<'a>) -> Option<Self> {
        match array.dictionary().filter(|(_, names)| names.data.len() <= SMALL_DICTIONARY) {
            Some((keys, names)) => {
                let texts = names.texts()?;
                // Dictionaries that ttflat exported list the members in order, so try that position
                // first.
                let value = |key| match (def.members.get(key), texts.get(key)?) {
                    (Some(&(name, value)), text) if name.as_bytes() == text => Some(value),
                    (_, text) => member(def, text),
                };
                Some(Self::Keys(keys, (0..names.data.len()).map(value).collect()))
            }
            None => Some(Self::Names(array.texts()?, def)),
        }
    }

    /// The wire value for `row`, which must not be null. Returns `None` if the value needs the
    /// encoder.
    #[inline(always)]
    pub fn get(&self, row: usize) -> Option<u64> {
        match self {
            Self::Same(numbers) => numbers.bits(row),
            Self::Keys(keys, values) => *values.get(keys.index(row)?)?,
            &Self::Constant(bits) => Some(bits),
            &Self::Integers(ref numbers, least, most, bits) => numbers
                .int(row)
                .filter(|value| (least..=most).contains(value))
                .map(|n| n as u64 & bits),
            other => other.get_rare(row),
        }
    }

    #[inline(never)]
    fn get_rare(&self, row: usize) -> Option<u64> {
        match self {
            Self::Doubles(numbers) => Scalar::F32.encode_float(f64::from_bits(numbers.bits(row)?)),
            Self::Booleans(bits, first) => bit(bits, first + row).map(u64::from),
            Self::Names(names, def) => member(def, names.get(row)?),
            Self::Wholes(numbers, scalar) => {
                let value = match (numbers.scalar, numbers.bits(row)?) {
                    (Scalar::F32, bits) => f32::from_bits(bits as u32).into(),
                    (_, bits) => f64::from_bits(bits),
                };
                scalar.encode_i64(ColumnFloats::of(numbers.scalar).integer(value)?)
            }
            &Self::Values(values, ty, schema) => match values.get(row)? {
                value @ (Value::Text(_) | Value::Int(_)) => inline::fast_bits(ty, value),
                value => bits_of(ty, value, schema),
            },
            &Self::Other(array, ty, schema) => bits_of(ty, &array.value(row, 0).ok()?, schema),
            _ => None,
        }
    }
}

/// A reader for one scalar within the value that an [`InlineReader`] writes, such as one field of a
/// struct.
pub(super) struct Member<'a> {
    pub offset: usize,
    pub size: usize,
    pub values: Scalars<'a>,
    pub nulls: Option<NullBuffer>,
}

/// A reader for one fixed array within the value that an [`InlineReader`] writes.
struct ArrayMember<'a> {
    place: Range<usize>,
    values: Vectors<'a>,
    nulls: Option<NullBuffer>,
}

/// A reader for inline values, such as structs. Each value consists of scalars, none of which may
/// be null.
pub(super) struct InlineReader<'a> {
    pub size: usize,
    pub members: Vec<Member<'a>>,
    arrays: Vec<ArrayMember<'a>>,
}

/// The rows of the job that a reader is made for.
#[derive(Clone, Copy)]
pub(super) struct JobRows<'n> {
    pub len: usize,
    /// The null buffer of an enclosing column. The rows that are null there are never read.
    pub parent: Option<&'n NullBuffer>,
    pub schema: Schema,
}

impl<'a> InlineReader<'a> {
    fn empty(size: usize) -> Self {
        Self { size, members: Vec::new(), arrays: Vec::new() }
    }

    /// A reader for a column that has a scalar, an enum or a struct in each row.
    pub fn new(ty: Type, source: ColumnSlice<'a>, rows: JobRows<'_>) -> Result<Option<Self>> {
        let mut record = Self::empty(ty.size());
        Ok(record.add(0, ty, source, rows)?.then_some(record))
    }

    /// Adds readers for the scalars of a value of the type `ty` at `offset`. Returns false if some
    /// scalar has no reader.
    fn add(
        &mut self,
        offset: usize,
        ty: Type,
        source: ColumnSlice<'a>,
        rows: JobRows<'_>,
    ) -> Result<bool> {
        let nulls = source.nulls(rows.len, rows.parent)?;
        if let Type::Array(def) = ty {
            let (place, values) =
                (offset..offset + ty.size(), Vectors::new(def.element, source, rows)?);
            let array = values.map(|values| ArrayMember { place, values, nulls });
            return Ok(array.map(|array| self.arrays.push(array)).is_some());
        }
        let Type::Struct(def) = ty else {
            let values = Scalars::new(ty, source, rows.schema);
            let member = values.map(|values| Member { offset, size: ty.size(), values, nulls });
            return Ok(member.map(|member| self.members.push(member)).is_some());
        };
        if let ColumnSlice::Constant(value) = source {
            let mut bytes: Packed = inline::zeroed(def.size);
            let is_written = inline::write_struct(def, value, &mut bytes, rows.schema).is_ok();
            for (index, piece) in bytes.chunks(def.align.min(8)).enumerate() {
                let (size, values) = (piece.len(), Scalars::Constant(wire::word(piece)));
                self.members.push(Member {
                    offset: offset + index * size,
                    size,
                    values,
                    nulls: None,
                });
            }
            return Ok(is_written);
        }
        let Some(given) = source.fields().filter(|given| given.len() == def.fields.len()) else {
            return Ok(false);
        };
        if nulls.is_some() {
            // This member has size 0. It exists only to record the rows in which the struct is
            // null.
            self.members.push(Member { offset, size: 0, values: Scalars::Constant(0), nulls });
        }
        for field in &def.fields {
            let Some(&(_, member)) = given.iter().find(|(name, _)| *name == field.name) else {
                return Ok(false);
            };
            if !self.add(offset + field.offset, field.ty, member, rows)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Writes the value of `row` into `out`, which the caller has zeroed.
    #[inline(always)]
    pub fn write(&self, row: usize, out: &mut [u8]) -> Option<()> {
        for member in &self.members {
            let bits = member.values.get(row).filter(|_| is_valid(member.nulls.as_ref(), row))?;
            if member.size > 0 {
                store(bits, &mut out[member.offset..][..member.size]);
            }
        }
        if self.arrays.is_empty() { Some(()) } else { self.write_arrays(row, out) }
    }

    #[inline(never)]
    fn write_arrays(&self, row: usize, out: &mut [u8]) -> Option<()> {
        let mut scratch = Vec::new();
        for ArrayMember { place, values, nulls } in &self.arrays {
            let (_, bytes) = values.get(row, &mut scratch)?;
            if bytes.len() != place.len() || !is_valid(nulls.as_ref(), row) {
                return None;
            }
            out[place.clone()].copy_from_slice(bytes);
        }
        Some(())
    }
}

/// A reader for vectors of scalars, enums or structs.
pub(super) enum Vectors<'a> {
    /// Lists whose elements are already in wire format, with the size of one element.
    Same(Ranges<'a>, &'a [u8], usize),
    /// Lists whose elements need converting. The two numbers are the index of the job's first
    /// element, and the job's number of elements.
    Lists(Ranges<'a>, InlineReader<'a>, usize, usize),
    /// Vectors with the same number of elements in every row. One reader writes all of the
    /// elements.
    Fixed(usize, InlineReader<'a>),
    Binaries(ByteSlices<'a>),
}

/// Finds the elements that the first `len` lists cover, and returns the index of the first element
/// and the number of elements. Returns `None` unless the lists are contiguous.
pub(super) fn span_of(ranges: &Ranges<'_>, len: usize) -> Option<(usize, usize)> {
    if matches!(ranges, Ranges::Views { .. }) {
        return None;
    }
    let Some(last) = len.checked_sub(1) else { return Some((0, 0)) };
    let (first, (start, count)) = (ranges.get(0)?.0, ranges.get(last)?);
    Some((first, (start + count).checked_sub(first)?))
}

impl<'a> Vectors<'a> {
    pub fn new(element: Type, source: ColumnSlice<'a>, rows: JobRows<'_>) -> Result<Option<Self>> {
        let elements = match source {
            ColumnSlice::Array(array) => return Self::of_array(element, array, rows),
            ColumnSlice::Constant(Value::List(values)) if values.len() <= SHORT_CONSTANT => {
                values.iter().map(ColumnSlice::Constant).collect()
            }
            _ => match source.elements() {
                Some(elements) => elements,
                None => return Ok(None),
            },
        };
        let mut record = InlineReader::empty(elements.len() * element.size());
        for (index, &source) in elements.iter().enumerate() {
            if !record.add(index * element.size(), element, source, rows)? {
                return Ok(None);
            }
        }
        Ok(Some(Self::Fixed(elements.len(), record)))
    }

    fn of_array(element: Type, array: Array<'a>, rows: JobRows<'_>) -> Result<Option<Self>> {
        if let (Type::Scalar(Scalar::U8), Some(binaries)) = (element, array.binaries()) {
            return Ok(Some(Self::Binaries(binaries)));
        }
        let Some((ranges, elements)) = array.lists() else { return Ok(None) };
        if let (Type::Scalar(scalar), Some(numbers)) = (element, elements.numbers())
            && numbers.scalar == scalar
            && elements.data.null_count() == 0
        {
            let bytes =
                numbers.bytes.get(..elements.data.len() * scalar.size()).unwrap_or_default();
            return Ok(Some(Self::Same(ranges, bytes, scalar.size())));
        }
        let Some((first, len)) = span_of(&ranges, rows.len) else { return Ok(None) };
        let source = ColumnSlice::Array(elements.skip(first));
        let record = InlineReader::new(element, source, JobRows { len, parent: None, ..rows })?;
        Ok(record.map(|record| Self::Lists(ranges, record, first, len)))
    }

    /// How many elements a row has.
    #[inline(always)]
    pub fn count(&self, row: usize) -> Option<usize> {
        match self {
            Self::Same(ranges, ..) | Self::Lists(ranges, ..) => Some(ranges.get(row)?.1),
            Self::Fixed(count, _) => Some(*count),
            Self::Binaries(binaries) => binaries.get(row).map(<[u8]>::len),
        }
    }

    /// Returns the element count and the wire bytes of a row's vector. Elements that need
    /// converting are written to `scratch`.
    #[inline(always)]
    pub fn get<'s>(&'s self, row: usize, scratch: &'s mut Vec<u8>) -> Option<(usize, &'s [u8])> {
        match self {
            Self::Same(ranges, bytes, size) => {
                let (start, count) = ranges.get(row)?;
                Some((count, bytes.get(start * size..(start + count) * size)?))
            }
            other => other.convert(row, scratch),
        }
    }

    fn convert<'s>(&'s self, row: usize, scratch: &'s mut Vec<u8>) -> Option<(usize, &'s [u8])> {
        scratch.clear();
        match self {
            Self::Binaries(binaries) => binaries.get(row).map(|bytes| (bytes.len(), bytes)),
            Self::Fixed(count, record) => {
                scratch.resize(record.size, 0);
                record.write(row, scratch).map(|()| (*count, &scratch[..]))
            }
            Self::Lists(ranges, record, first, len) => {
                let (start, count) = ranges.get(row)?;
                let start = start.checked_sub(*first).filter(|start| start + count <= *len)?;
                let size = count.checked_mul(record.size).filter(|&size| size <= MAX_SIZE)?;
                scratch.try_reserve(size).ok()?;
                scratch.resize(size, 0);
                let mut elements = scratch.chunks_exact_mut(record.size).zip(start..);
                elements.try_for_each(|(out, index)| record.write(index, out))?;
                Some((count, &scratch[..]))
            }
            Self::Same(..) => None,
        }
    }
}

/// A reader for the column's strings, if the column is an Arrow array of strings or a constant
/// string.
pub(super) fn texts(source: ColumnSlice<'_>) -> Option<ByteSlices<'_>> {
    match source {
        ColumnSlice::Array(array) => array.texts(),
        ColumnSlice::Constant(value) => match value.item() {
            Ok(Item::Text(text)) => Some(ByteSlices::Constant(text.as_bytes())),
            _ => None,
        },
        _ => None,
    }
}
