//! Reads matrices of bytes that are stored column by column as if they were stored row by row.

use ttflat_kernels::{Array, Element};
use ttflat_support::{Result, cancel};

use super::entry::ByteSource;
use crate::array::{grow_to, in_order};

/// The most bytes that are transposed at once, unless a single row is longer. A band of rows takes
/// one read for each column, so bands are large. This size holds one expert of gpt-oss.
const MAX_BAND: usize = 8 << 20;

/// A source of matrices of `height` rows and `width` columns, whose transposes `source` holds.
pub(super) struct Transposed {
    source: Box<dyn ByteSource>,
    height: usize,
    width: usize,
    band_height: usize,
    /// The band of rows that was read last: its offset in this source, its size, and its bytes.
    start: usize,
    size: usize,
    band: Vec<u8>,
    stored: Vec<u8>,
}

impl Transposed {
    pub fn new(source: Box<dyn ByteSource>, height: usize, width: usize) -> Self {
        let band_height = (MAX_BAND / width.max(1)).max(1);
        let (band, stored) = Default::default();
        Self { source, height, width, band_height, start: 0, size: 0, band, stored }
    }

    /// Reads the band that has the byte at `offset`.
    fn load(&mut self, offset: usize) -> Result<()> {
        let Self { height, width, .. } = *self;
        let row = offset / width % height;
        let matrix_start = (offset / width - row) * width;
        let first_row = row - row % self.band_height;
        let rows = self.band_height.min(height - first_row);
        self.size = 0;
        let stored = grow_to(&mut self.stored, rows * width);
        if rows == height {
            self.source.read_at(matrix_start as u64, stored)?;
        } else {
            for (column, run) in stored.chunks_mut(rows).enumerate() {
                cancel::tick()?;
                self.source.read_at((matrix_start + column * height + first_row) as u64, run)?;
            }
        }
        let array = Array::strided(stored, Element::U8, &[rows, width], &[1, rows as isize])?;
        in_order(&array, Element::U8, &mut self.band, false)?;
        (self.start, self.size) = (matrix_start + first_row * width, rows * width);
        Ok(())
    }
}

impl ByteSource for Transposed {
    fn read_at(&mut self, offset: u64, mut out: &mut [u8]) -> Result<()> {
        let mut offset = offset as usize;
        while !out.is_empty() {
            if !(self.start..self.start + self.size).contains(&offset) {
                self.load(offset)?;
            }
            let available = &self.band[offset - self.start..self.size];
            let part;
            (part, out) = out.split_at_mut(available.len().min(out.len()));
            part.copy_from_slice(&available[..part.len()]);
            offset += part.len();
        }
        Ok(())
    }

    fn verify(&self) -> Result<()> {
        self.source.verify()
    }
}

#[cfg(test)]
mod tests {
    use bytes::Bytes;

    use super::*;

    #[test]
    fn any_range_reads_as_the_transposes_whatever_the_band() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let [count, height, width] = [3, 40, 40].map(|most| random.usize(1..=most));
            let stored: Vec<_> = (0..count * height * width).map(|_| random.u8(..)).collect();
            let mut source = Transposed::new(Box::new(Bytes::from(stored.clone())), height, width);
            source.band_height = random.usize(1..=height + 1);
            for _ in 0..5 {
                let start = random.usize(..stored.len());
                let mut found = vec![0; random.usize(..=stored.len() - start)];
                source.read_at(start as u64, &mut found).unwrap();
                let expected = (start..start + found.len()).map(|index| {
                    let (row, column) = (index / width, index % width);
                    stored[(row / height * width + column) * height + row % height]
                });
                assert_eq!(found, Vec::from_iter(expected));
            }
        }
    }
}
