//! Reads values from Arrow arrays of any type, without assuming that the arrays are valid.
//!
//! Arrow's validation checks all of an array's buffers, even for a small slice or for rows that are
//! null. To avoid that cost, each offset, key and string is checked when it is read.

use arrow_array::ArrowPrimitiveType;
use arrow_array::types::Float16Type;
use arrow_buffer::{BooleanBuffer, NullBuffer, i256};
use arrow_data::ArrayData;
use arrow_schema::DataType;
use bytes::Bytes;
use ttflat_support::{Error, Result, allocate, cancel, error};

use crate::batch::arrow_types::{nulls_where, number_type};
use crate::read::{MAX_DEPTH, too_deep, word};
use crate::schema::Scalar;
use crate::write::{ColumnFloats, Copied, NanMeaning, PLACEHOLDER, Value};

type Half = <Float16Type as ArrowPrimitiveType>::Native;

/// An Arrow array, without the rows before `first`.
#[derive(Clone, Copy)]
pub(super) struct Array<'a> {
    pub data: &'a ArrayData,
    pub first: usize,
}

/// A buffer of numbers of one type: values, offsets or dictionary keys.
#[derive(Clone, Copy)]
pub(super) struct Numbers<'a> {
    pub bytes: &'a [u8],
    pub scalar: Scalar,
    /// The base-2 logarithm of a number's size in bytes.
    shift: u32,
    /// The number of bits of a 64-bit word that one number leaves unused.
    spare: u32,
    is_signed: bool,
}

impl<'a> Numbers<'a> {
    fn new(bytes: &'a [u8], scalar: Scalar) -> Self {
        let is_signed = matches!(scalar, Scalar::I8 | Scalar::I16 | Scalar::I32 | Scalar::I64);
        let size = scalar.size() as u32;
        Self { bytes, scalar, shift: size.ilog2(), spare: 64 - 8 * size, is_signed }
    }

    /// The number at `index`, as its bytes zero-extended to 64 bits.
    #[inline(always)]
    pub fn bits(&self, index: usize) -> Option<u64> {
        let rest = self.bytes.get(index << self.shift..)?;
        match rest.first_chunk() {
            Some(&word) => Some(u64::from_le_bytes(word) << self.spare >> self.spare),
            None => rest.get(..1 << self.shift).map(word),
        }
    }

    /// The integer at `index`. Returns `None` if `index` is out of bounds or the value exceeds
    /// `i64::MAX`.
    #[inline(always)]
    pub fn int(&self, index: usize) -> Option<i64> {
        let bits = self.bits(index)?;
        if self.is_signed {
            Some((bits << self.spare) as i64 >> self.spare)
        } else {
            bits.try_into().ok()
        }
    }

    /// The number at `index`, for use as an offset, a size or a dictionary key.
    #[inline(always)]
    pub fn index(&self, index: usize) -> Option<usize> {
        // Clamp a negative or huge number to 2^56, which exceeds the length of any array. A bad
        // number then fails the caller's bounds check, and sums of such numbers cannot overflow.
        self.int(index).map(|value| usize::try_from(value).unwrap_or(usize::MAX).min(1 << 56))
    }
}

/// Where the elements of each list, or the bytes of each string, start and end.
#[derive(Clone, Copy)]
pub(super) enum Ranges<'a> {
    Offsets(Numbers<'a>),
    /// Every row has `size` elements, and the first row starts at `start`.
    Fixed {
        start: usize,
        size: usize,
    },
    Views {
        starts: Numbers<'a>,
        sizes: Numbers<'a>,
    },
}

impl Ranges<'_> {
    /// The start and the length of the list or string in `row`. Returns `None` if the offsets are
    /// missing or descend.
    #[inline(always)]
    pub fn get(&self, row: usize) -> Option<(usize, usize)> {
        match self {
            Self::Offsets(offsets) => {
                let start = offsets.index(row)?;
                Some((start, offsets.index(row + 1)?.checked_sub(start)?))
            }
            Self::Fixed { start, size } => Some((start + row * size, *size)),
            Self::Views { starts, sizes } => starts.index(row).zip(sizes.index(row)),
        }
    }
}

/// A reader that gives the bytes of each row, for a column of strings or binary values.
pub(super) enum ByteSlices<'a> {
    Ranges(Ranges<'a>, &'a [u8]),
    /// The 16-byte views of a `Utf8View` or `BinaryView` array, and the buffers that they point
    /// into.
    Views(&'a [[u8; 16]], &'a [arrow_buffer::Buffer]),
    Dictionary(Numbers<'a>, Box<ByteSlices<'a>>),
    Constant(&'a [u8]),
}

impl<'a> ByteSlices<'a> {
    #[inline]
    pub fn get(&self, row: usize) -> Option<&'a [u8]> {
        match self {
            Self::Ranges(ranges, bytes) => {
                let (start, len) = ranges.get(row)?;
                bytes.get(start..start + len)
            }
            Self::Views(views, buffers) => {
                let view = views.get(row)?;
                let [len, _, buffer, start] =
                    bytemuck::cast::<_, [u32; 4]>(*view).map(|n| n as usize);
                if len <= 12 {
                    Some(&view[4..4 + len])
                } else {
                    buffers.get(buffer)?.get(start..start + len)
                }
            }
            Self::Dictionary(keys, values) => values.get(keys.index(row)?),
            Self::Constant(bytes) => Some(bytes),
        }
    }
}

#[cold]
pub(super) fn unreadable(cause: &str) -> Error {
    error!(Value, "this Arrow data cannot be read: {cause}")
}

impl<'a> Array<'a> {
    pub fn new(data: &'a ArrayData) -> Self {
        Self { data, first: 0 }
    }

    /// The same array without its first `first` rows.
    pub fn skip(self, first: usize) -> Self {
        Self { first: self.first + first, ..self }
    }

    /// The index of the first row within the array's buffers and children.
    fn start(self) -> usize {
        self.data.offset() + self.first
    }

    fn buffer(self, index: usize, scalar: Scalar) -> Option<Numbers<'a>> {
        let bytes =
            self.data.buffers().get(index)?.get(self.start().checked_mul(scalar.size())?..)?;
        Some(Numbers::new(bytes, scalar))
    }

    fn numbers_of(self, data_type: &DataType) -> Option<Numbers<'a>> {
        let is_it = |scalar: &&Scalar| &number_type(**scalar) == data_type;
        self.buffer(0, *Scalar::ALL[1..].iter().find(is_it)?)
    }

    /// The values, if the array holds integers, `f32`s or `f64`s.
    pub fn numbers(self) -> Option<Numbers<'a>> {
        self.numbers_of(self.data.data_type())
    }

    /// The bitmap and the index of the first row's bit, if the array holds booleans.
    pub fn booleans(self) -> Option<(&'a [u8], usize)> {
        let bits =
            self.data.buffers().first().filter(|_| self.data.data_type() == &DataType::Boolean);
        Some((bits?, self.start()))
    }

    /// The keys and the values, if the array is a dictionary.
    pub fn dictionary(self) -> Option<(Numbers<'a>, Self)> {
        let DataType::Dictionary(key_type, _) = self.data.data_type() else { return None };
        Some((self.numbers_of(key_type)?, Self::new(self.data.child_data().first()?)))
    }

    /// The bytes of each row, if the array holds strings. The caller must check that they are
    /// UTF-8.
    pub fn texts(self) -> Option<ByteSlices<'a>> {
        match self.data.data_type() {
            DataType::Utf8 | DataType::LargeUtf8 | DataType::Utf8View => self.spans(),
            _ => {
                let (keys, values) = self.dictionary()?;
                Some(ByteSlices::Dictionary(keys, Box::new(values.texts()?)))
            }
        }
    }

    /// The bytes of each row, if the array holds binary values.
    pub fn binaries(self) -> Option<ByteSlices<'a>> {
        use DataType::{Binary, BinaryView, FixedSizeBinary, LargeBinary};
        matches!(self.data.data_type(), Binary | LargeBinary | BinaryView | FixedSizeBinary(_))
            .then(|| self.spans())?
    }

    fn spans(self) -> Option<ByteSlices<'a>> {
        let buffers = self.data.buffers();
        let with_offsets = |scalar| {
            Some(ByteSlices::Ranges(Ranges::Offsets(self.buffer(0, scalar)?), buffers.get(1)?))
        };
        match self.data.data_type() {
            DataType::Utf8 | DataType::Binary => with_offsets(Scalar::I32),
            DataType::LargeUtf8 | DataType::LargeBinary => with_offsets(Scalar::I64),
            &DataType::FixedSizeBinary(size) => {
                Some(ByteSlices::Ranges(self.fixed(size)?, buffers.first()?))
            }
            _ => {
                let (views, buffers) = buffers.split_first()?;
                Some(ByteSlices::Views(views.as_chunks().0.get(self.start()..)?, buffers))
            }
        }
    }

    fn fixed(self, size: i32) -> Option<Ranges<'a>> {
        let size = usize::try_from(size).ok()?;
        Some(Ranges::Fixed { start: self.start().checked_mul(size)?, size })
    }

    /// The range of each row and the array of all elements, if the array holds lists.
    pub fn lists(self) -> Option<(Ranges<'a>, Self)> {
        let views = |scalar| {
            Some(Ranges::Views { starts: self.buffer(0, scalar)?, sizes: self.buffer(1, scalar)? })
        };
        let ranges = match self.data.data_type() {
            DataType::List(_) => Ranges::Offsets(self.buffer(0, Scalar::I32)?),
            DataType::LargeList(_) => Ranges::Offsets(self.buffer(0, Scalar::I64)?),
            DataType::ListView(_) => views(Scalar::I32)?,
            DataType::LargeListView(_) => views(Scalar::I64)?,
            &DataType::FixedSizeList(_, size) => self.fixed(size)?,
            _ => return None,
        };
        Some((ranges, Self::new(self.data.child_data().first()?)))
    }

    /// The name and the array of each field, if the array holds structs.
    pub fn fields(self) -> Option<impl Iterator<Item = (&'a str, Self)>> {
        let DataType::Struct(fields) = self.data.data_type() else { return None };
        let is_placeholder = matches!(&fields[..], [only] if only.name() == PLACEHOLDER);
        let children =
            self.data.child_data().iter().map(move |data| Self { data, first: self.start() });
        Some(fields.iter().map(|field| &field.name()[..]).zip(children).skip(is_placeholder.into()))
    }

    /// The null buffer for the first `len` rows. Returns `None` if no row is null. Also returns
    /// `None` if the array shares the null buffer `parent`, because the caller already skips those
    /// rows.
    pub fn nulls(self, len: usize, parent: Option<&NullBuffer>) -> Result<Option<NullBuffer>> {
        if self.first.saturating_add(len) > self.data.len() {
            return Err(unreadable("an array is shorter than the one that holds it"));
        }
        if self.data.data_type() == &DataType::Null {
            return Ok(Some(NullBuffer::new(BooleanBuffer::new_unset(len))));
        }
        if let Some((keys, values)) = self.dictionary()
            && (values.data.null_count() > 0 || values.data.data_type() == &DataType::Null)
        {
            let is_null = |key| key < values.data.len() && values.is_null(key);
            return Ok(nulls_where(len, |row| {
                !self.is_null(row) && !keys.index(row).is_some_and(is_null)
            }));
        }
        let is_parents = |own: &NullBuffer| {
            parent.is_some_and(|parent| {
                parent.validity().as_ptr() == own.validity().as_ptr()
                    && parent.offset() == own.offset() + self.first
            })
        };
        let own = self.data.nulls().filter(|own| !is_parents(own));
        Ok(own.map(|own| own.slice(self.first, len)).filter(|own| own.null_count() > 0))
    }

    /// Whether the array's type or null count shows that all rows are null. No row is read.
    pub fn is_all_null(self) -> bool {
        self.data.data_type() == &DataType::Null || self.data.null_count() == self.data.len()
    }

    fn is_null(self, row: usize) -> bool {
        self.data.data_type() == &DataType::Null || self.data.is_null(self.first + row)
    }

    /// Converts one row to a [`Value`]. This is the slow path for values that the column readers
    /// cannot convert: the encoder then converts the `Value` or reports the error.
    pub fn value(self, row: usize, depth: usize) -> Result<Value> {
        let out_of_bounds = || unreadable("an offset or a key is out of bounds");
        cancel::tick()?;
        if depth > 3 * MAX_DEPTH {
            return Err(too_deep());
        }
        if self.first.saturating_add(row) >= self.data.len() {
            return Err(out_of_bounds());
        }
        if self.is_null(row) {
            return Ok(Value::Null);
        }
        if let Some(numbers) = self.numbers() {
            let (scalar, bits) = (numbers.scalar, numbers.bits(row).ok_or_else(out_of_bounds)?);
            return Ok(Value::of_scalar(scalar, bits, Some(ColumnFloats::of(scalar))));
        }
        if let Some((keys, values)) = self.dictionary() {
            return values.value(keys.index(row).ok_or_else(out_of_bounds)?, depth + 1);
        }
        if let Some(texts) = self.texts() {
            let text = str::from_utf8(texts.get(row).ok_or_else(out_of_bounds)?);
            return Ok(text.map_err(|_| unreadable("a string is not UTF-8"))?.into());
        }
        if let Some(binaries) = self.binaries() {
            return Ok(
                Bytes::from(allocate::copy(binaries.get(row).ok_or_else(out_of_bounds)?)?).into()
            );
        }
        if let Some((ranges, elements)) = self.lists() {
            let (start, len) = ranges.get(row).ok_or_else(out_of_bounds)?;
            return (start..start + len).map(|index| elements.value(index, depth + 1)).collect();
        }
        if let Some(fields) = self.fields() {
            return map_without_nulls(
                fields.map(|(name, field)| (name, field.value(row, depth + 1))),
            );
        }
        Ok(match (self.booleans(), self.data.data_type()) {
            (Some((bits, first)), _) => bit(bits, first + row).ok_or_else(out_of_bounds)?.into(),
            (_, DataType::Float16) => {
                let bits = self.buffer(0, Scalar::U16).and_then(|numbers| numbers.bits(row));
                let bits = bits.ok_or_else(out_of_bounds)? as u16;
                let floats = ColumnFloats { digits: Half::MANTISSA_DIGITS, nan: NanMeaning::Value };
                Value::ColumnFloat(Half::from_bits(bits).to_f64(), floats)
            }
            (
                _,
                &(DataType::Decimal32(_, scale)
                | DataType::Decimal64(_, scale)
                | DataType::Decimal128(_, scale)
                | DataType::Decimal256(_, scale)),
            ) => self.decimal(row, scale).ok_or_else(out_of_bounds)?,
            (_, other) => Copied::Other(format!("a value of the Arrow type {other}")).into(),
        })
    }

    /// The decimal in `row`, which is stored as an integer that is 10^`scale` times as large.
    fn decimal(self, row: usize, scale: i8) -> Option<Value> {
        let size = self.data.data_type().primitive_width()?;
        let start = (self.start() + row).checked_mul(size)?;
        let bytes = self.data.buffers().first()?.get(start..)?.get(..size)?;
        let mut wide = [if bytes.last()? & 0x80 == 0 { 0 } else { 0xff }; 32];
        wide[..size].copy_from_slice(bytes);
        let digits = i256::from_le_bytes(wide);
        Some(match digits.to_i128() {
            // An integer becomes an `f32` by way of an `f64`, which must not round it first.
            Some(whole) if scale == 0 && whole.unsigned_abs() <= 1 << f64::MANTISSA_DIGITS => {
                Value::Int(whole)
            }
            _ if scale == 0 => Copied::Decimal(digits.to_string()).into(),
            _ => Copied::Decimal(format!("{digits}E{}", -i32::from(scale))).into(),
        })
    }
}

#[inline(always)]
pub(super) fn bit(bits: &[u8], index: usize) -> Option<bool> {
    Some(bits.get(index / 8)? >> (index % 8) & 1 != 0)
}

/// Builds a map from names and values, and leaves out the nulls. One Arrow struct may hold the
/// fields of several members of a union, and a row's member would reject the other members' fields.
pub(super) fn map_without_nulls<'a>(
    entries: impl Iterator<Item = (&'a str, Result<Value>)>,
) -> Result<Value> {
    let mut kept = Vec::new();
    for (name, value) in entries {
        match value? {
            Value::Null => {}
            value => kept.push((name, value)),
        }
    }
    Ok(Value::map(kept))
}
