//! The operations that each instruction set provides, with a portable version of each operation.

use std::ops::RangeInclusive;

use bytemuck::cast;

use crate::array::{round_to_bf16, widen_bf16};
use crate::block::{self, Group};

/// An algorithm that is compiled once for each instruction set. `run` and everything that it calls
/// must be inlined, because a function that is not inlined is compiled without the instruction set.
pub(crate) trait Kernel {
    type Output;
    fn run<I: Isa>(self, isa: I) -> Self::Output;
}

/// The size of a cache line in bytes.
pub(crate) const CACHE_LINE: usize = 64;

/// The shared exponents that [`Isa::decode`] supports. In this range, its scale factor and all its
/// nonzero results are normal floats.
pub(crate) const NORMAL_EXPONENTS: RangeInclusive<u32> = 8..=228;

/// The 8-bit shared exponents of four groups.
#[derive(Clone, Copy, Default)]
pub(crate) struct SharedExponents {
    /// The result of [`block::scale_of`] for each exponent.
    pub scales: [f32; 4],
    /// The four exponents, one in each byte. The first group's exponent is in the lowest byte.
    pub exponents: u32,
    /// Whether any of the groups is too large or too small to scale. All four are then encoded by
    /// the slow [`block::encode`].
    pub is_extreme: bool,
}

/// The most sets of four quads that [`Isa::encode_rows`] takes.
pub(crate) const MAX_FOURS: usize = 4;

/// The operations that deserve hand-written vector code. The defaults are the portable path.
pub(crate) trait Isa: Copy {
    /// Whether [`Self::encode_columns`] is implemented.
    const ENCODES_COLUMNS: bool = false;

    /// Converts bfloat16 to float32.
    #[inline(always)]
    fn widen(self, halves: &[u8; 32]) -> Group {
        let mut values = [0; 16];
        for (value, half) in values.iter_mut().zip(halves.as_chunks().0) {
            *value = widen_bf16(*half);
        }
        values
    }

    /// Rounds float32 to the nearest bfloat16.
    #[inline(always)]
    fn round(self, mut values: Group) -> [u8; 32] {
        for value in &mut values {
            *value = u32::from(round_to_bf16(*value)) << 16;
        }
        self.truncate(values)
    }

    /// Converts float32 to bfloat16 by dropping the low 16 bits of each value.
    #[inline(always)]
    fn truncate(self, values: Group) -> [u8; 32] {
        let mut halves = [0_u16; 16];
        for (half, value) in halves.iter_mut().zip(values) {
            *half = (value >> 16) as u16;
        }
        cast(halves)
    }

    /// Converts int32 to int8, saturating.
    #[inline(always)]
    fn narrow(self, groups: [Group; 4]) -> [u8; 64] {
        let mut bytes = [0; 64];
        for (byte, value) in bytes.iter_mut().zip(groups.as_flattened()) {
            *byte = (*value as i32).clamp(-128, 127) as u8;
        }
        bytes
    }

    /// Finds the shared exponents of four groups.
    #[inline(always)]
    fn shared_exponents(self, groups: [Group; 4]) -> SharedExponents {
        let mut shared = SharedExponents::default();
        for (index, group) in groups.into_iter().enumerate() {
            let exponent = block::shared_exponent(group);
            let scale = block::scale_of(exponent);
            shared.scales[index] = scale.unwrap_or_default();
            shared.exponents |= u32::from(exponent) << (8 * index);
            shared.is_extreme |= scale.is_none();
        }
        shared
    }

    /// Encodes four groups into `8 * BITS` bytes of `codes`, as [`block::encode_by_scaling`] does.
    #[inline(always)]
    fn encode<const BITS: usize>(self, groups: [Group; 4], scales: &[f32; 4], codes: &mut [u8]) {
        for (index, group) in groups.into_iter().enumerate() {
            block::encode_by_scaling::<BITS>(group, scales[index], &mut codes[2 * BITS * index..]);
        }
    }

    /// Encodes the quads of four rows, in 8 or 4 bits. The rows have up to [`MAX_FOURS`] times four
    /// groups of `IN` bytes: 32 for bfloat16, and 64 for float32. `between` is called once for each
    /// quad, and `write` gets each quad's number, exponents and codes.
    ///
    /// Writes nothing and returns false if a group is extreme, or if this instruction set has no
    /// faster way than [`Self::encode`].
    #[inline(always)]
    fn encode_rows<const BITS: usize, const IN: usize>(
        self,
        _rows: [&[[[u8; IN]; 4]]; 4],
        _between: impl FnMut(),
        _write: impl FnMut([usize; 2], [u8; 4], &[u8]),
    ) -> bool {
        false
    }

    /// Like [`Self::encode_rows`], for a face that is given as its columns. Each group then has a
    /// lane to itself, and only its codes are transposed. `between` is called three times, spread
    /// over the work.
    ///
    /// Writes the `32 * BITS` bytes of `codes` and returns the exponents, or else does nothing.
    #[inline(always)]
    fn encode_columns<const BITS: usize, const IN: usize>(
        self,
        _columns: [&[u8; IN]; 16],
        _between: impl FnMut(),
        _codes: &mut [u8],
    ) -> Option<[u8; 16]> {
        None
    }

    /// Decodes a group whose 8-bit exponent is in [`NORMAL_EXPONENTS`].
    #[inline(always)]
    fn decode<const BITS: usize>(self, exponent: u32, codes: &[u8]) -> Group {
        block::decode::<BITS>(exponent as u8, false, codes)
    }

    /// Interleaves the `SIZE`-byte elements of `a` and `b`, separately within each 16-byte lane.
    /// The first result comes from the lower half of each lane, and the second from the upper half.
    #[inline(always)]
    fn interleave<const SIZE: usize>(self, a: [u8; 32], b: [u8; 32]) -> [[u8; 32]; 2] {
        let mut mixed = [[0; 32]; 2];
        for (half, mixed) in mixed.iter_mut().enumerate() {
            for (pair, out) in mixed.chunks_exact_mut(2 * SIZE).enumerate() {
                let at = pair * SIZE / 8 * 16 + pair * SIZE % 8 + 8 * half;
                out[..SIZE].copy_from_slice(&a[at..][..SIZE]);
                out[SIZE..].copy_from_slice(&b[at..][..SIZE]);
            }
        }
        mixed
    }

    /// Returns a function that interleaves sixteen cache lines, taking one element of `SIZE` bytes
    /// from each line in turn. Returns `None` if this instruction set cannot do that faster than
    /// repeated calls of [`Self::interleave`].
    #[inline(always)]
    fn interleave_sixteen<const SIZE: usize>(
        self,
    ) -> Option<impl Fn([[u8; CACHE_LINE]; 16]) -> [[u8; CACHE_LINE]; 16]> {
        None::<fn(_) -> _>
    }

    /// Hints to the CPU that the byte at `address` will be used soon. The address need not be
    /// valid.
    #[inline(always)]
    fn prefetch(self, _address: *const u8) {}

    /// Prefetches `bytes` bytes from `start`, one cache line at a time.
    #[inline(always)]
    fn prefetch_all(self, start: *const u8, bytes: usize) {
        for line in 0..bytes.div_ceil(CACHE_LINE) {
            self.prefetch(start.wrapping_add(line * CACHE_LINE));
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Portable;

impl Isa for Portable {}

#[inline(always)]
pub(crate) fn load(bytes: &[u8; 64]) -> Group {
    cast(*bytes)
}

#[inline(always)]
pub(crate) fn store(values: Group) -> [u8; 64] {
    cast(values)
}

// `load`, `store` and the vector code assume that memory is little-endian.
const _: () = assert!(cfg!(target_endian = "little"));

/// Prefetches a series of runs, each `length` bytes long and starting `stride` bytes after the
/// previous run. The addresses need not be valid.
///
/// Each run is prefetched to its end before the next, even if the caller reads several runs side by
/// side. One sequential stream loads almost twice as fast as several interleaved streams.
#[derive(Clone, Copy)]
pub(crate) struct Prefetcher {
    next: *const u8,
    /// The bytes that remain of the current run.
    left: isize,
    length: isize,
    stride: isize,
}

impl Prefetcher {
    /// Creates a prefetcher whose first run begins `offset` bytes after the start of `bytes`.
    #[inline(always)]
    pub fn new(bytes: &[u8], offset: isize, length: usize, stride: isize) -> Self {
        let length = length as isize;
        Self { next: bytes.as_ptr().wrapping_offset(offset), left: length, length, stride }
    }

    /// Prefetches the next `bytes` bytes.
    #[inline(always)]
    pub fn advance(&mut self, isa: impl Isa, bytes: usize) {
        let start = self.take(isa, bytes);
        isa.prefetch_all(start, bytes);
    }

    /// Returns the address of the next `bytes` bytes, which the caller is to prefetch. Moves on to
    /// the next run if the current run is finished.
    #[inline(always)]
    pub fn take(&mut self, isa: impl Isa, bytes: usize) -> *const u8 {
        let start = self.next;
        self.next = self.next.wrapping_add(bytes);
        self.left -= bytes as isize;
        if self.left <= 0 {
            // A run that is not aligned reaches into one more cache line.
            isa.prefetch(self.next.wrapping_offset(self.left - 1));
            let jump = self.stride.wrapping_add(self.left - self.length);
            self.next = self.next.wrapping_offset(jump);
            self.left = self.length;
        }
        start
    }
}
