//! Decodes 8-bit floats, and multiplies them by their scales as they are read.

use safetensors::Dtype;
use ttflat_support::Result;

use super::entry::{ByteSource, Fp8};
use crate::array::{at_least_2d, grow_to};

impl Fp8 {
    pub(super) fn of(dtype: Dtype) -> Option<Self> {
        match dtype {
            Dtype::F8_E4M3 => Some(Self::E4m3fn),
            Dtype::F8_E5M2 => Some(Self::E5m2),
            Dtype::F8_E4M3FNUZ => Some(Self::E4m3fnuz),
            Dtype::F8_E5M2FNUZ => Some(Self::E5m2fnuz),
            Dtype::F8_E8M0 => Some(Self::E8m0fnu),
            _ => None,
        }
    }

    fn value(self, code: u8) -> f32 {
        let magnitude = i32::from(code & 0x7F);
        let sign = if code >= 0x80 { -1.0 } else { 1.0 };
        let (fraction_bits, bias) = match self {
            Self::E8m0fnu if code == 0xFF => return f32::NAN,
            Self::E8m0fnu => return 2_f64.powi(i32::from(code) - 127) as f32,
            Self::E4m3fn if magnitude == 0x7F => return f32::NAN,
            Self::E5m2 if magnitude == 0x7C => return sign * f32::INFINITY,
            Self::E5m2 if magnitude > 0x7C => return f32::NAN,
            Self::E4m3fnuz | Self::E5m2fnuz if code == 0x80 => return f32::NAN,
            Self::E4m3fn => (3, 7),
            Self::E5m2 => (2, 15),
            Self::E4m3fnuz => (3, 8),
            Self::E5m2fnuz => (2, 16),
        };
        let exponent = magnitude >> fraction_bits;
        let fraction = magnitude & ((1 << fraction_bits) - 1);
        let leading_one = if exponent == 0 { 0 } else { 1 << fraction_bits };
        sign * (leading_one + fraction) as f32 * 2_f32.powi(exponent.max(1) - bias - fraction_bits)
    }
}

/// A source of float32 values: each FP8 code's value times the scale of its block.
pub(super) struct Dequantized {
    codes: Box<dyn ByteSource>,
    /// The float value of each of the 256 FP8 bit patterns.
    table: [f32; 256],
    shape: Vec<usize>,
    scales: Vec<f32>,
    block: Vec<usize>,
    buffer: Vec<u8>,
}

impl Dequantized {
    /// `scales` holds a float32 for each block, in row-major order.
    pub fn new(
        codes: Box<dyn ByteSource>,
        kind: Fp8,
        shape: &[usize],
        scales: &[u8],
        block: &[usize],
    ) -> Self {
        Self {
            codes,
            table: std::array::from_fn(|code| kind.value(code as u8)),
            shape: at_least_2d(shape),
            scales: scales.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect(),
            block: at_least_2d(block),
            buffer: Vec::new(),
        }
    }

    /// Returns the scale of the element at the flat index `position`. Also returns the number of
    /// elements from there to the end of the block within the same row, which all have that scale.
    fn scale_at(&self, position: usize) -> (f32, usize) {
        let mut number = 0;
        let mut stride = 1;
        let mut rest = position;
        for (length, block) in self.shape.iter().zip(&self.block).rev() {
            number += rest % length / block * stride;
            stride *= length.div_ceil(*block);
            rest /= length;
        }
        let last = self.shape.len() - 1;
        let column = position % self.shape[last];
        let to_block_end = self.block[last] - column % self.block[last];
        (self.scales[number], to_block_end.min(self.shape[last] - column))
    }
}

impl ByteSource for Dequantized {
    fn read_at(&mut self, offset: u64, out: &mut [u8]) -> Result<()> {
        let floats = out.as_chunks_mut::<4>().0;
        let first = offset / 4;
        self.codes.read_at(first, grow_to(&mut self.buffer, floats.len()))?;
        let mut done = 0;
        while done < floats.len() {
            let (scale, length) = self.scale_at(first as usize + done);
            let end = floats.len().min(done + length);
            for (float, &code) in floats[done..end].iter_mut().zip(&self.buffer[done..end]) {
                *float = (self.table[usize::from(code)] * scale).to_le_bytes();
            }
            done = end;
        }
        Ok(())
    }

    fn verify(&self) -> Result<()> {
        self.codes.verify()
    }
}
