//! What has been gathered for one array.
//!
//! A node takes memory only once it has something other than zeros to hold. So a field that is
//! absent or 0 in all rows, and a member of a union that does not occur, cost nothing for each row.

use ttflat_support::{Result, error};

use crate::batch::arena::{Arena, Region};
use crate::write::copy_short;

/// The entries of an array: how many there are so far, and how many there will probably be.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub len: usize,
    pub expected: usize,
}

#[derive(Default)]
pub(super) struct Node {
    /// The first row that has a value.
    pub first: Option<usize>,
    /// A bit for each later row that has no value although its parent has one.
    pub missing: Region,
    /// For a member of a union, a bit for each row that holds it.
    pub chosen: Region,
    /// A number or key for each row, or the offsets of strings and lists.
    pub values: Region,
    /// The bytes of strings, or of lists of numbers.
    pub data: Region,
    /// How many rows have their offsets, and the last of those.
    pub rows_with_offsets: usize,
    pub end: usize,
    /// One for each part of its selection, once it has a value.
    pub children: Vec<Node>,
}

/// Sets the bit of each of `rows`.
pub(super) fn set_bits(
    arena: &mut Arena,
    bits: &mut Region,
    extent: Extent,
    rows: impl Iterator<Item = usize>,
) -> Result<()> {
    let bytes = arena.grow(bits, extent.len.div_ceil(8), extent.expected.div_ceil(8))?;
    rows.for_each(|row| bytes[row / 8] |= 1 << (row % 8));
    Ok(())
}

impl Node {
    /// Stores the values of some rows, in `width` bytes each. Any other row keeps its 0.
    pub fn store(
        &mut self,
        arena: &mut Arena,
        extent: Extent,
        width: usize,
        values: &[(u32, u64)],
    ) -> Result<()> {
        fn scatter<const WIDTH: usize>(bytes: &mut [u8], values: &[(u32, u64)]) {
            let cells = bytes.as_chunks_mut::<WIDTH>().0;
            for &(row, value) in values {
                cells[row as usize].copy_from_slice(&value.to_le_bytes()[..WIDTH]);
            }
        }
        if !values.is_empty() {
            let bytes =
                arena.grow(&mut self.values, extent.len * width, extent.expected * width)?;
            match width {
                1 => scatter::<1>(bytes, values),
                2 => scatter::<2>(bytes, values),
                4 => scatter::<4>(bytes, values),
                _ => scatter::<8>(bytes, values),
            }
        }
        Ok(())
    }

    /// Gives some rows, in ascending order, a string or list of so many elements. The rows between
    /// them get empty ones. `total` is the sum of the lengths.
    pub fn add_lengths(
        &mut self,
        arena: &mut Arena,
        extent: Extent,
        total: usize,
        lengths: impl Iterator<Item = (u32, usize)>,
    ) -> Result<()> {
        if self.end + total > i32::MAX as usize {
            let advice = "take a smaller slice";
            return Err(error!(Limit, "this has over 2^31 elements in one record batch; {advice}"));
        }
        if total == 0 {
            return Ok(());
        }
        let bytes = arena.grow(&mut self.values, 4 * extent.len + 4, 4 * extent.expected + 4)?;
        let ends = &mut bytes.as_chunks_mut::<4>().0[1..];
        let (mut next, mut end) = (self.rows_with_offsets, self.end as u32);
        for (row, len) in lengths {
            let row = row as usize;
            if next < row {
                ends[next..row].fill(end.to_le_bytes());
            }
            end += len as u32;
            ends[row] = end.to_le_bytes();
            next = row + 1;
        }
        (self.rows_with_offsets, self.end) = (next, end as usize);
        Ok(())
    }

    /// Gives some rows their strings, or their vectors of numbers of `size` bytes. `total` is the
    /// sum of their bytes, and `expected` what all rows will probably have.
    pub fn add_spans(
        &mut self,
        arena: &mut Arena,
        extent: Extent,
        size: usize,
        (total, expected): (usize, usize),
        spans: &[(u32, &[u8])],
    ) -> Result<()> {
        let shift = size.trailing_zeros();
        let start = self.end << shift;
        let lengths = spans.iter().map(|&(row, span)| (row, span.len() >> shift));
        self.add_lengths(arena, extent, total >> shift, lengths)?;
        let mut rest = &mut arena.grow(&mut self.data, start + total, expected)?[start..];
        for (_, span) in spans {
            copy_short(span, rest.split_off_mut(..span.len()).unwrap_or_default());
        }
        Ok(())
    }
}
