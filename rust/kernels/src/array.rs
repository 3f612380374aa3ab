//! The input of every kernel: a strided view of a borrowed array, and the types of its elements.

use std::ops::RangeInclusive;

use ttflat_support::{Result, error};

/// The type of an array's elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Element {
    Bool,
    U8,
    I8,
    U16,
    I16,
    F16,
    Bf16,
    U32,
    I32,
    F32,
    U64,
    I64,
    F64,
}

use Element::*;

impl Element {
    /// Every element type.
    pub const ALL: [Self; 13] = [Bool, U8, I8, U16, I16, F16, Bf16, U32, I32, F32, U64, I64, F64];

    /// The size of one element in bytes.
    #[inline]
    pub fn size(self) -> usize {
        match self {
            Bool | U8 | I8 => 1,
            U16 | I16 | F16 | Bf16 => 2,
            U32 | I32 | F32 => 4,
            U64 | I64 | F64 => 8,
        }
    }

    /// NumPy's name for the type.
    pub fn name(self) -> &'static str {
        const NAMES: [&str; 13] = [
            "bool", "uint8", "int8", "uint16", "int16", "float16", "bfloat16", "uint32", "int32",
            "float32", "uint64", "int64", "float64",
        ];
        NAMES[self as usize]
    }

    /// Whether this is a floating-point type.
    pub fn is_float(self) -> bool {
        matches!(self, F16 | Bf16 | F32 | F64)
    }

    /// The range of an integer type of up to 32 bits, or `None` for any other type.
    pub fn range(self) -> Option<RangeInclusive<i64>> {
        let bits = 8 * self.size();
        match self {
            U8 | U16 | U32 => Some(0..=(1 << bits) - 1),
            I8 | I16 | I32 => Some(-(1 << (bits - 1))..=(1 << (bits - 1)) - 1),
            _ => None,
        }
    }
}

/// Rounds the bits of a float32 to the nearest bfloat16, ties to even. As in ttnn, every NaN
/// becomes 0x7FC0.
#[inline(always)]
pub(crate) fn round_to_bf16(bits: u32) -> u16 {
    let rounded = bits.wrapping_add(0x7FFF + (bits >> 16 & 1)) >> 16;
    if f32::from_bits(bits).is_nan() { 0x7FC0 } else { rounded as u16 }
}

#[inline(always)]
pub(crate) fn widen_bf16(bytes: [u8; 2]) -> u32 {
    u32::from(u16::from_le_bytes(bytes)) << 16
}

/// A view of an array of any rank and strides. Every element has been checked to lie within
/// `bytes`.
#[derive(Clone, Debug)]
pub struct Array<'a> {
    pub(crate) bytes: &'a [u8],
    /// The offset in `bytes` of the element whose indices are all zero.
    pub(crate) origin: usize,
    pub(crate) shape: Vec<usize>,
    pub(crate) strides: Vec<isize>,
    pub(crate) element: Element,
    pub(crate) big_endian: bool,
}

/// The strides, in bytes, of a C-contiguous array whose elements have `size` bytes.
pub(crate) fn contiguous_strides(shape: &[usize], size: usize) -> Vec<isize> {
    let mut strides = vec![size as isize; shape.len()];
    for axis in (1..shape.len()).rev() {
        strides[axis - 1] = strides[axis].saturating_mul(shape[axis] as isize);
    }
    strides
}

impl<'a> Array<'a> {
    /// Measures the memory that a strided array covers. Returns the number of bytes before the
    /// first element, which is nonzero only with negative strides, and the total span in bytes.
    /// Returns `None` if the span overflows.
    pub fn extent(shape: &[usize], strides: &[isize], element: Element) -> Option<(usize, usize)> {
        if shape.contains(&0) {
            return Some((0, 0));
        }
        let mut before = 0;
        let mut span = element.size();
        for (&length, &stride) in shape.iter().zip(strides) {
            let reach = (length - 1).checked_mul(stride.unsigned_abs())?;
            span = span.checked_add(reach)?;
            if stride < 0 {
                before += reach;
            }
        }
        Some((before, span))
    }

    /// Views `bytes` as an array with the given `strides`, which are in bytes. `bytes` must start
    /// at the element with the lowest address.
    pub fn strided(
        bytes: &'a [u8],
        element: Element,
        shape: &[usize],
        strides: &[isize],
    ) -> Result<Self> {
        match Self::extent(shape, strides, element) {
            Some((origin, span)) if span <= bytes.len() && shape.len() == strides.len() => {
                Ok(Self {
                    bytes,
                    origin,
                    shape: shape.to_vec(),
                    strides: strides.to_vec(),
                    element,
                    big_endian: false,
                })
            }
            _ => Err(error!(
                Value,
                "an array of shape {shape:?} and strides {strides:?} does not fit in {} bytes",
                bytes.len()
            )),
        }
    }

    /// Views `bytes` as a C-contiguous array, in which the last index changes fastest.
    pub fn contiguous(bytes: &'a [u8], element: Element, shape: &[usize]) -> Result<Self> {
        Self::strided(bytes, element, shape, &contiguous_strides(shape, element.size()))
    }

    /// Sets whether the elements are big-endian. They are little-endian by default.
    pub fn big_endian(self, big_endian: bool) -> Self {
        Self { big_endian, ..self }
    }

    /// The length of each axis.
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// The type of the elements.
    pub fn element(&self) -> Element {
        self.element
    }

    /// A view of the sub-array that has `shape` and begins at the indices `start`.
    pub fn part(&self, start: &[usize], shape: &[usize]) -> Result<Self> {
        let fits = |axis: usize| start[axis].saturating_add(shape[axis]) <= self.shape[axis];
        let rank = self.shape.len();
        ensure!(
            start.len() == rank && shape.len() == rank && (0..rank).all(fits),
            "a part of shape {shape:?} at {start:?} is outside {:?}",
            self.shape
        );
        let mut origin = self.origin;
        for (&index, &stride) in start.iter().zip(&self.strides) {
            origin = origin.wrapping_add_signed(stride.wrapping_mul(index as isize));
        }
        Ok(Self { origin, shape: shape.to_vec(), strides: self.strides.clone(), ..*self })
    }

    /// The array's bytes, if the elements are already C-contiguous and little-endian.
    pub(crate) fn as_contiguous(&self) -> Option<&'a [u8]> {
        if self.big_endian || self.shape.contains(&0) {
            return None;
        }
        let flat = self.coalesced();
        let size = self.element.size();
        let count = match (&flat.shape[..], &flat.strides[..]) {
            ([], []) => 1,
            (&[length], &[stride]) if stride == size as isize => length,
            _ => return None,
        };
        Some(&self.bytes[self.origin..][..count * size])
    }

    /// Merges axes where the strides allow, so that rows are as long as possible. The elements keep
    /// their order.
    pub(crate) fn coalesced(&self) -> Self {
        let mut shape: Vec<usize> = Vec::with_capacity(self.shape.len());
        let mut strides = Vec::with_capacity(self.shape.len());
        for (&length, &stride) in self.shape.iter().zip(&self.strides) {
            if length == 1 {
                continue;
            }
            match (shape.last_mut(), strides.last_mut()) {
                (Some(outer_length), Some(outer_stride))
                    if Some(*outer_stride) == stride.checked_mul(length as isize) =>
                {
                    *outer_length = outer_length.saturating_mul(length);
                    *outer_stride = stride;
                }
                _ => {
                    shape.push(length);
                    strides.push(stride);
                }
            }
        }
        Self { shape, strides, ..*self }
    }

    /// A view with the axes in the order `axes`.
    pub(crate) fn permuted(&self, axes: &[usize]) -> Self {
        let shape = axes.iter().map(|&axis| self.shape[axis]).collect();
        let strides = axes.iter().map(|&axis| self.strides[axis]).collect();
        Self { shape, strides, ..*self }
    }

    /// The length of the last axis.
    pub(crate) fn columns(&self) -> usize {
        self.shape.last().copied().unwrap_or(1)
    }

    /// The distance in bytes between rows, or 0 if each matrix has only one row.
    pub(crate) fn row_stride(&self) -> isize {
        self.stride_from_end(2).unwrap_or(0)
    }

    /// The distance in bytes between columns.
    pub(crate) fn column_stride(&self) -> isize {
        self.stride_from_end(1).unwrap_or(self.element.size() as isize)
    }

    /// The stride of an axis counted from the end: `back` is 1 for the last axis. Returns `None` if
    /// the axis does not exist or has length 1, since its stride is then meaningless.
    fn stride_from_end(&self, back: usize) -> Option<isize> {
        let axis = self.shape.len().checked_sub(back)?;
        (self.shape[axis] > 1).then(|| self.strides[axis])
    }

    /// Whether the elements of each row are adjacent and little-endian.
    pub(crate) fn has_contiguous_rows(&self) -> bool {
        self.column_stride() == self.element.size() as isize && !self.big_endian
    }

    /// Whether the elements of each column, rather than each row, are adjacent and little-endian.
    pub(crate) fn has_contiguous_columns(&self) -> bool {
        self.row_stride() == self.element.size() as isize
            && !self.big_endian
            && !self.has_contiguous_rows()
    }
}

/// Converts a flat row-major `position` to one index for each axis of `shape`.
pub fn unravel(mut position: usize, shape: &[usize]) -> Vec<usize> {
    let mut index = vec![0; shape.len()];
    for (index, length) in index.iter_mut().zip(shape).rev() {
        *index = position % length;
        position /= length;
    }
    index
}
