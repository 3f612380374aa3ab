//! Transposes a small block of elements.
#![allow(unsafe_code)]

use super::isa::{CACHE_LINE, Isa, Kernel};

/// Lines that lie a fixed distance apart. A line is a row or column whose elements are contiguous.
#[derive(Clone, Copy)]
pub(crate) struct Lines<'a> {
    pub bytes: &'a [u8],
    /// The offset in `bytes` of the first line.
    pub origin: usize,
    /// The distance in bytes from one line to the next.
    pub stride: isize,
    pub count: usize,
    /// The number of elements in each line.
    pub length: usize,
    /// The size of an element in bytes.
    pub size: usize,
}

impl Lines<'_> {
    /// The offset in `bytes` of element number `element` in line number `line`. Neither index is
    /// checked, so the offset may be out of bounds.
    #[inline(always)]
    pub fn at(&self, line: usize, element: usize) -> usize {
        let line = self.stride.wrapping_mul(line as isize);
        self.origin.wrapping_add_signed(line).wrapping_add(element * self.size)
    }

    /// The bytes of line number `line`.
    #[inline(always)]
    pub fn line(&self, line: usize) -> &[u8] {
        &self.bytes[self.at(line, 0)..][..self.length * self.size]
    }
}

/// Whether `count` byte ranges all lie within `0..end`. Each range is `length` bytes long. The
/// first starts at `origin`, and the starts are `stride` bytes apart.
#[inline(always)]
fn fits(origin: usize, stride: isize, count: usize, length: usize, end: usize) -> bool {
    let Ok(steps) = isize::try_from(count - 1) else { return false };
    let Some(reach) = steps.checked_mul(stride) else { return false };
    let Some(last) = origin.checked_add_signed(reach) else { return false };
    last.max(origin).checked_add(length).is_some_and(|top| top <= end)
}

/// The kernel that writes each input line as a column of `out`. The rows of `out` are `pitch` bytes
/// apart.
pub(crate) struct Transpose<'a> {
    pub lines: Lines<'a>,
    pub out: &'a mut [u8],
    pub pitch: usize,
}

impl Kernel for Transpose<'_> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self, isa: I) {
        match self.lines.size {
            _ if self.lines.count == 0 || self.lines.length == 0 => {}
            1 => self.transpose::<1, 16>(isa),
            2 => self.transpose::<2, 8>(isa),
            4 => self.transpose::<4, 4>(isa),
            _ => self.transpose::<8, 2>(isa),
        }
    }
}

impl Transpose<'_> {
    /// Transposes elements of `SIZE` bytes. `N` is the number of elements in a 16-byte lane. Each
    /// step reads two lanes (`2 * N` elements) from each of `N` lines.
    #[inline(always)]
    fn transpose<const SIZE: usize, const N: usize>(self, isa: impl Isa) {
        let Self { lines, out, pitch } = self;
        let Lines { bytes, origin, stride, count, length, .. } = lines;
        assert!(fits(origin, stride, count, length.saturating_mul(SIZE), bytes.len()));
        assert!(fits(0, pitch as isize, length, count.saturating_mul(SIZE), out.len()));

        if let Some(interleave) = isa.interleave_sixteen::<SIZE>()
            && count.is_multiple_of(16)
            && length.is_multiple_of(CACHE_LINE / SIZE)
        {
            for line in (0..count / 16).map(|step| step * 16) {
                for element in (0..length * SIZE / CACHE_LINE).map(|step| step * CACHE_LINE / SIZE)
                {
                    let mut from = bytes.as_ptr().wrapping_add(lines.at(line, element));
                    let mut block = [[0; CACHE_LINE]; 16];
                    for part in &mut block {
                        // SAFETY: these are whole elements of a line, which lies within `bytes`.
                        *part = unsafe { from.cast::<[u8; CACHE_LINE]>().read() };
                        from = from.wrapping_offset(stride);
                    }
                    let mut to = out.as_mut_ptr().wrapping_add(element * pitch + line * SIZE);
                    for row in interleave(block).as_flattened().chunks_exact(16 * SIZE) {
                        // SAFETY: these are 16 elements of a row, which lies within `out`.
                        unsafe { to.copy_from_nonoverlapping(row.as_ptr(), row.len()) };
                        to = to.wrapping_add(pitch);
                    }
                }
            }
            return;
        }

        let whole_lines = count / N * N;
        let whole_length = length / (2 * N) * (2 * N);
        for line in (0..count / N).map(|step| step * N) {
            for element in (0..length / (2 * N)).map(|step| step * 2 * N) {
                let from = bytes.as_ptr().wrapping_add(origin + element * SIZE);
                let mut rows = [[0; 32]; N];
                for (index, row) in rows.iter_mut().enumerate() {
                    let from = from.wrapping_offset((line + index) as isize * stride);
                    // SAFETY: these are `2 * N` elements of a line, which lies within `bytes`.
                    *row = unsafe { from.cast::<[u8; 32]>().read() };
                }
                // To transpose an N-by-N square, interleave its top rows with its bottom rows, and
                // repeat until that has been done log2(N) times.
                for _ in 0..N.ilog2() {
                    let old = rows;
                    for (index, pair) in rows.as_chunks_mut().0.iter_mut().enumerate() {
                        *pair = isa.interleave::<SIZE>(old[index], old[index + N / 2]);
                    }
                }
                for (index, row) in rows.into_iter().enumerate() {
                    let lanes: [[u8; 16]; 2] = bytemuck::cast(row);
                    for (lane, values) in lanes.into_iter().enumerate() {
                        let at = (element + lane * N + index) * pitch + line * SIZE;
                        // SAFETY: these are `N` elements of a row, which lies within `out`.
                        unsafe { out.as_mut_ptr().add(at).cast::<[u8; 16]>().write(values) };
                    }
                }
            }
        }

        // The elements that are left over at the edges are copied one at a time.
        let first = if whole_length == length { whole_lines } else { 0 };
        for line in first..count {
            let start = if line < whole_lines { whole_length } else { 0 };
            for element in start..length {
                out[element * pitch + line * SIZE..][..SIZE]
                    .copy_from_slice(&bytes[lines.at(line, element)..][..SIZE]);
            }
        }
    }
}
