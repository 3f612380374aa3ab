//! Reads Arrow arrays of whatever type a producer chose, and trusts nothing in them.
//!
//! Validating an array costs as much as the whole of it, however few of its rows a slice has, and
//! however many of them are null. So each offset, key and text is checked when it is read instead.

use arrow_array::ArrowPrimitiveType;
use arrow_array::types::Float16Type;
use arrow_buffer::{BooleanBuffer, NullBuffer};
use arrow_data::ArrayData;
use arrow_schema::DataType;
use bytes::Bytes;
use ttflat_support::{Error, Result, allocate, cancel, error};

use crate::batch::arrow_types::{PLACEHOLDER, nulls_where, number_type};
use crate::read::{MAX_DEPTH, too_deep, word};
use crate::schema::Scalar;
use crate::write::{Copied, Value};

/// The rows of an Arrow array from `first` on.
#[derive(Clone, Copy)]
pub(super) struct Array<'a> {
    pub data: &'a ArrayData,
    pub first: usize,
}

/// Numbers of one type, or offsets or keys.
#[derive(Clone, Copy)]
pub(super) struct Numbers<'a> {
    pub bytes: &'a [u8],
    pub scalar: Scalar,
    /// The size of a number, as a power of two.
    shift: u32,
    /// The bits of a 64-bit word that a number does not fill.
    spare: u32,
    is_signed: bool,
}

impl<'a> Numbers<'a> {
    fn new(bytes: &'a [u8], scalar: Scalar) -> Self {
        let is_signed = matches!(scalar, Scalar::I8 | Scalar::I16 | Scalar::I32 | Scalar::I64);
        let size = scalar.size() as u32;
        Self { bytes, scalar, shift: size.ilog2(), spare: 64 - 8 * size, is_signed }
    }

    /// The wire form of a number.
    #[inline(always)]
    pub fn bits(&self, index: usize) -> Option<u64> {
        let rest = self.bytes.get(index << self.shift..)?;
        match rest.first_chunk() {
            Some(&word) => Some(u64::from_le_bytes(word) << self.spare >> self.spare),
            None => rest.get(..1 << self.shift).map(word),
        }
    }

    /// An integer; `None` also for a `u64` that no `i64` holds.
    #[inline(always)]
    pub fn int(&self, index: usize) -> Option<i64> {
        let bits = self.bits(index)?;
        if self.is_signed {
            Some((bits << self.spare) as i64 >> self.spare)
        } else {
            bits.try_into().ok()
        }
    }

    /// An offset, size or key.
    #[inline(always)]
    pub fn index(&self, index: usize) -> Option<usize> {
        // No array is as long as this, so whatever it indexes is out of bounds.
        self.int(index).map(|value| usize::try_from(value).unwrap_or(usize::MAX).min(1 << 56))
    }
}

/// Where the elements of each list, or the bytes of each string, start and end.
#[derive(Clone, Copy)]
pub(super) enum Ranges<'a> {
    Offsets(Numbers<'a>),
    /// Each has `size`, and the first starts at `start`.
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
    /// The start and the length for a row.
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

/// Strings or binary values.
pub(super) enum Spans<'a> {
    Ranges(Ranges<'a>, &'a [u8]),
    /// Arrow's views of 16 bytes, and the buffers that they point into.
    Views(&'a [[u8; 16]], &'a [arrow_buffer::Buffer]),
    Dictionary(Numbers<'a>, Box<Spans<'a>>),
    Constant(&'a [u8]),
}

impl<'a> Spans<'a> {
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

    /// The rows from `first` on.
    pub fn skip(self, first: usize) -> Self {
        Self { first: self.first + first, ..self }
    }

    /// Where its first row lies in its buffers and children.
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

    /// Its values, if they are integers, `f32`s or `f64`s.
    pub fn numbers(self) -> Option<Numbers<'a>> {
        self.numbers_of(self.data.data_type())
    }

    /// Its bits and the index of its first, if it holds booleans.
    pub fn booleans(self) -> Option<(&'a [u8], usize)> {
        let bits =
            self.data.buffers().first().filter(|_| self.data.data_type() == &DataType::Boolean);
        Some((bits?, self.start()))
    }

    /// Its keys and values, if it is a dictionary.
    pub fn dictionary(self) -> Option<(Numbers<'a>, Self)> {
        let DataType::Dictionary(key_type, _) = self.data.data_type() else { return None };
        Some((self.numbers_of(key_type)?, Self::new(self.data.child_data().first()?)))
    }

    /// The bytes of its strings, which have yet to be checked for UTF-8.
    pub fn texts(self) -> Option<Spans<'a>> {
        match self.data.data_type() {
            DataType::Utf8 | DataType::LargeUtf8 | DataType::Utf8View => self.spans(),
            _ => {
                let (keys, values) = self.dictionary()?;
                Some(Spans::Dictionary(keys, Box::new(values.texts()?)))
            }
        }
    }

    /// The bytes of its binary values.
    pub fn binaries(self) -> Option<Spans<'a>> {
        use DataType::{Binary, BinaryView, FixedSizeBinary, LargeBinary};
        matches!(self.data.data_type(), Binary | LargeBinary | BinaryView | FixedSizeBinary(_))
            .then(|| self.spans())?
    }

    fn spans(self) -> Option<Spans<'a>> {
        let buffers = self.data.buffers();
        let with_offsets =
            |scalar| Some(Spans::Ranges(Ranges::Offsets(self.buffer(0, scalar)?), buffers.get(1)?));
        match self.data.data_type() {
            DataType::Utf8 | DataType::Binary => with_offsets(Scalar::I32),
            DataType::LargeUtf8 | DataType::LargeBinary => with_offsets(Scalar::I64),
            &DataType::FixedSizeBinary(size) => {
                Some(Spans::Ranges(self.fixed(size)?, buffers.first()?))
            }
            _ => {
                let (views, buffers) = buffers.split_first()?;
                Some(Spans::Views(views.as_chunks().0.get(self.start()..)?, buffers))
            }
        }
    }

    fn fixed(self, size: i32) -> Option<Ranges<'a>> {
        let size = usize::try_from(size).ok()?;
        Some(Ranges::Fixed { start: self.start().checked_mul(size)?, size })
    }

    /// The range of each row and the array of all elements, if it holds lists.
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

    /// Its fields by name, if it is a struct.
    pub fn fields(self) -> Option<impl Iterator<Item = (&'a str, Self)>> {
        let DataType::Struct(fields) = self.data.data_type() else { return None };
        let is_placeholder = matches!(&fields[..], [only] if only.name() == PLACEHOLDER);
        let children =
            self.data.child_data().iter().map(move |data| Self { data, first: self.start() });
        Some(fields.iter().map(|field| &field.name()[..]).zip(children).skip(is_placeholder.into()))
    }

    /// Which of its first `len` rows are null. `None` stands for none, or for none but those of
    /// `parent`.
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

    /// Whether all of its rows are null, as far as that can be told without looking at them.
    pub fn is_all_null(self) -> bool {
        self.data.data_type() == &DataType::Null || self.data.null_count() == self.data.len()
    }

    fn is_null(self, row: usize) -> bool {
        self.data.data_type() == &DataType::Null || self.data.is_null(self.first + row)
    }

    /// One row as a tree. Whatever the quick readers decline goes this way, to be converted or to
    /// be refused by the encoder.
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
            return Ok(Value::of_scalar(
                numbers.scalar,
                numbers.bits(row).ok_or_else(out_of_bounds)?,
            ));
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
                <Float16Type as ArrowPrimitiveType>::Native::from_bits(bits).to_f64().into()
            }
            (_, other) => Copied::Other(format!("a value of the Arrow type {other}")).into(),
        })
    }
}

#[inline(always)]
pub(super) fn bit(bits: &[u8], index: usize) -> Option<bool> {
    Some(bits.get(index / 8)? >> (index % 8) & 1 != 0)
}

/// A null field is left out, since a struct may have the fields of several members of a union.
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
