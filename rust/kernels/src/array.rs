//! A strided view of somebody else's array.

use crate::element::Element;
use crate::error::{Error, ErrorKind, Result, ensure};

/// An array of any rank and strides, checked to lie within its bytes.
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

/// The strides, in bytes, of an array whose last index runs fastest.
pub(crate) fn contiguous_strides(shape: &[usize], size: usize) -> Vec<isize> {
    let mut strides = vec![size as isize; shape.len()];
    for axis in (1..shape.len()).rev() {
        strides[axis - 1] = strides[axis].saturating_mul(shape[axis] as isize);
    }
    strides
}

impl<'a> Array<'a> {
    /// How far an array reaches before its origin, and how many bytes it spans in all.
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

    /// An array with `strides` in bytes. `bytes` starts at its lowest address.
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
            _ => Err(Error::new(
                ErrorKind::Shape,
                format_args!(
                    "an array of shape {shape:?} and strides {strides:?} does not fit in {} bytes",
                    bytes.len()
                ),
            )),
        }
    }

    /// An array whose last index runs fastest.
    pub fn contiguous(bytes: &'a [u8], element: Element, shape: &[usize]) -> Result<Self> {
        Self::strided(bytes, element, shape, &contiguous_strides(shape, element.size()))
    }

    /// The same array, with the byte order of its elements stated.
    pub fn big_endian(self, big_endian: bool) -> Self {
        Self { big_endian, ..self }
    }

    /// Its shape.
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// The type of its elements.
    pub fn element(&self) -> Element {
        self.element
    }

    /// The part of the given shape that begins at the indices `start`.
    pub fn part(&self, start: &[usize], shape: &[usize]) -> Result<Self> {
        let fits = |axis: usize| start[axis].saturating_add(shape[axis]) <= self.shape[axis];
        let rank = self.shape.len();
        ensure!(
            start.len() == rank && shape.len() == rank && (0..rank).all(fits),
            Shape,
            "a part of shape {shape:?} at {start:?} is outside {:?}",
            self.shape
        );
        let mut origin = self.origin;
        for (&index, &stride) in start.iter().zip(&self.strides) {
            origin = origin.wrapping_add_signed(stride.wrapping_mul(index as isize));
        }
        Ok(Self { origin, shape: shape.to_vec(), strides: self.strides.clone(), ..*self })
    }

    /// Its bytes, if its elements already lie in order and are little-endian.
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

    /// The same elements in the same order with as few axes as possible, so that rows are long.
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

    /// The same elements with the axes in another order.
    pub(crate) fn permuted(&self, axes: &[usize]) -> Self {
        let shape = axes.iter().map(|&axis| self.shape[axis]).collect();
        let strides = axes.iter().map(|&axis| self.strides[axis]).collect();
        Self { shape, strides, ..*self }
    }

    /// The length of a row.
    pub(crate) fn columns(&self) -> usize {
        self.shape.last().copied().unwrap_or(1)
    }

    /// The bytes from one row to the next, or 0 if each matrix has only one row.
    pub(crate) fn row_stride(&self) -> isize {
        self.stride_from_end(2).unwrap_or(0)
    }

    /// The bytes from one column to the next.
    pub(crate) fn column_stride(&self) -> isize {
        self.stride_from_end(1).unwrap_or(self.element.size() as isize)
    }

    /// The stride of an axis that counts from the end. That of an axis of length 1 means nothing.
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
