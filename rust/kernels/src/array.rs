//! A strided view of somebody else's array.

use std::borrow::Cow;

use crate::{Element, Format, Geometry, Result, ensure};

/// An array of any rank and strides, checked to lie within its bytes.
#[derive(Clone, Debug)]
pub struct Array<'a> {
    pub(crate) bytes: &'a [u8],
    /// Where the element with all-zero indices lies.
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
        let (mut before, mut span) = (0_usize, element.size());
        for (&length, &stride) in shape.iter().zip(strides) {
            let reach = (length - 1).checked_mul(stride.unsigned_abs())?;
            span = span.checked_add(reach)?;
            before += if stride < 0 { reach } else { 0 };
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
        let extent = Self::extent(shape, strides, element).filter(|&(_, span)| span <= bytes.len());
        ensure!(
            shape.len() == strides.len() && extent.is_some(),
            "an array of shape {shape:?} and strides {strides:?} does not fit in {} bytes",
            bytes.len()
        );
        let (origin, shape, strides) =
            (extent.map_or(0, |e| e.0), shape.to_vec(), strides.to_vec());
        Ok(Self { bytes, origin, shape, strides, element, big_endian: false })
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
            "a part of shape {shape:?} at {start:?} is outside {:?}",
            self.shape
        );
        let shift: isize =
            start.iter().zip(&self.strides).map(|(&i, stride)| i as isize * stride).sum();
        Ok(Self {
            origin: self.origin.wrapping_add_signed(shift),
            shape: shape.to_vec(),
            ..self.clone()
        })
    }

    /// Its elements in order and little-endian, copied only if they do not already lie so.
    pub fn to_contiguous(&self) -> Result<Cow<'a, [u8]>> {
        let (flat, size) = (self.coalesced(), self.element.size());
        if !self.big_endian
            && !self.shape.contains(&0)
            && flat.strides.iter().all(|&s| s == size as isize)
            && flat.shape.len() <= 1
        {
            return Ok(Cow::Borrowed(
                &self.bytes[self.origin..][..flat.shape.first().map_or(1, |&n| n) * size],
            ));
        }
        let geometry = Geometry::new(&self.shape, &[], None, Format::Plain(self.element))?;
        let mut bytes = vec![0; geometry.bytes()];
        crate::pack(self, &geometry, Default::default(), &mut bytes)?;
        Ok(Cow::Owned(bytes))
    }

    /// The same elements in the same order with as few axes as possible, so rows are long.
    pub(crate) fn coalesced(&self) -> Self {
        let (shape, strides) = coalesce(&self.shape, &self.strides);
        Self { shape, strides, ..*self }
    }

    /// Whether the elements of each row are adjacent and little-endian.
    pub(crate) fn has_plain_rows(&self) -> bool {
        self.matrix_strides().1 == self.element.size() as isize && !self.big_endian
    }

    /// Whether it is the elements of each column that are adjacent and little-endian.
    pub(crate) fn has_plain_columns(&self) -> bool {
        self.matrix_strides().0 == self.element.size() as isize
            && !self.big_endian
            && !self.has_plain_rows()
    }

    /// The same elements with the axes in another order.
    pub(crate) fn permuted(&self, axes: &[usize]) -> Self {
        let (shape, strides) =
            axes.iter().map(|&axis| (self.shape[axis], self.strides[axis])).unzip();
        Self { shape, strides, ..*self }
    }

    /// The strides of the last two axes: between rows, then between columns.
    pub(crate) fn matrix_strides(&self) -> (isize, isize) {
        let size = self.element.size() as isize;
        let last =
            |back: usize| self.shape.len().checked_sub(back).filter(|&axis| self.shape[axis] > 1);
        (
            last(2).map_or(0, |axis| self.strides[axis]),
            last(1).map_or(size, |axis| self.strides[axis]),
        )
    }
}

pub(crate) fn coalesce(shape: &[usize], strides: &[isize]) -> (Vec<usize>, Vec<isize>) {
    let mut axes: Vec<(usize, isize)> = Vec::with_capacity(shape.len());
    for (&length, &stride) in shape.iter().zip(strides).filter(|axis| *axis.0 != 1) {
        match axes.last_mut() {
            Some(outer) if Some(outer.1) == stride.checked_mul(length as isize) => {
                *outer = (outer.0.saturating_mul(length), stride);
            }
            _ => axes.push((length, stride)),
        }
    }
    axes.into_iter().unzip()
}
