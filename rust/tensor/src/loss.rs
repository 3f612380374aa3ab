//! Measures how far a tensor's stored values are from their source.

use serde::{Deserialize, Serialize};
use ttflat_kernels::{Element, Level};

const LANES: usize = 4;

/// How many elements are summed between two checks for values that are not finite.
const BLOCK: usize = 1024;

/// How far a tensor's stored values are from its source values. The measures cover only the
/// elements that are finite both in the source and as stored.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Loss {
    /// The largest absolute difference.
    pub largest: f64,
    /// The root mean square (RMS) of the differences, divided by the RMS of the source values. It
    /// is 1 if the source is all zeros and the stored values are not.
    pub relative_rms: f64,
    /// The Pearson correlation between the source and the stored values. It is 1 if no value
    /// changed. Otherwise it is `None` if the source or the stored values are constant.
    pub correlation: Option<f64>,
    /// How many elements are infinite or NaN as stored.
    pub not_finite: u64,
}

/// The running sums from which a `Loss` is computed. `x` is a source value, and `d` is the stored
/// value minus `x`. Summing differences keeps a correlation precise when it is very near 1.
#[derive(Clone, Debug, Default)]
pub struct LossSums {
    /// The sums of x, d, x², d² and xd.
    sums: [f64; 5],
    largest: f64,
    finite: u64,
    /// The number of stored elements that are NaN.
    pub nan: u64,
    /// The number of stored elements that are infinite.
    pub infinite: u64,
    /// The number of elements that are finite in the source or as stored, but not in both.
    pub one_sided: u64,
}

impl LossSums {
    /// Adds pairs of source and stored values to the sums. Both slices have the type `element`,
    /// which must be a type that a `.tensorbin` can hold.
    pub fn add(&mut self, element: Element, source: &[u8], stored: &[u8]) {
        Level::best().vectorized(
            #[inline(always)]
            || self.add_any(element, source, stored),
        );
    }

    #[inline(always)]
    fn add_any(&mut self, element: Element, x: &[u8], y: &[u8]) {
        let widen = |bytes| f32::from_bits(u32::from(u16::from_le_bytes(bytes)) << 16);
        match element {
            Element::Bf16 => self.add_as(x, y, |bytes| widen(bytes).into()),
            Element::F32 => self.add_as(x, y, |bytes| f32::from_le_bytes(bytes).into()),
            Element::I32 => self.add_as(x, y, |bytes| i32::from_le_bytes(bytes).into()),
            Element::U32 => self.add_as(x, y, |bytes| u32::from_le_bytes(bytes).into()),
            Element::U16 => self.add_as(x, y, |bytes| u16::from_le_bytes(bytes).into()),
            Element::I8 => self.add_as(x, y, |bytes| i8::from_le_bytes(bytes).into()),
            _ => self.add_as(x, y, |[byte]| byte.into()),
        }
    }

    #[inline(always)]
    fn add_as<const N: usize>(&mut self, x: &[u8], y: &[u8], read: impl Fn([u8; N]) -> f64) {
        let (mut xs, mut ys) = ([0.0; BLOCK], [0.0; BLOCK]);
        for (x, y) in x.as_chunks().0.chunks(BLOCK).zip(y.as_chunks().0.chunks(BLOCK)) {
            for ((to_x, to_y), (x, y)) in xs.iter_mut().zip(&mut ys).zip(x.iter().zip(y)) {
                (*to_x, *to_y) = (read(*x), read(*y));
            }
            // Pad to a multiple of `LANES` with zeros, which change no sum.
            let padded = x.len().next_multiple_of(LANES);
            xs[x.len()..padded].fill(0.0);
            ys[x.len()..padded].fill(0.0);
            self.finite += x.len() as u64;
            if !self.add_finite(&xs[..padded], &ys[..padded]) {
                self.count_and_zero_non_finite(&mut xs[..padded], &mut ys[..padded]);
                self.add_finite(&xs[..padded], &ys[..padded]);
            }
        }
    }

    /// Adds the values to the sums. If any value is not finite, adds nothing and returns false.
    #[inline(always)]
    fn add_finite(&mut self, xs: &[f64], ys: &[f64]) -> bool {
        let (mut sums, mut largest) = ([[0.0; LANES]; 5], [0.0; LANES]);
        for (x, y) in xs.as_chunks::<LANES>().0.iter().zip(ys.as_chunks::<LANES>().0) {
            for lane in 0..LANES {
                let (x, d) = (x[lane], y[lane] - x[lane]);
                sums[0][lane] += x;
                sums[1][lane] += d;
                sums[2][lane] += x * x;
                sums[3][lane] += d * d;
                sums[4][lane] += x * d;
                largest[lane] = if d.abs() > largest[lane] { d.abs() } else { largest[lane] };
            }
        }
        self.merge(&sums, &largest)
    }

    /// Adds the per-lane sums to the totals, or returns false if a value was not finite. This is
    /// not inlined, so that the loop in `add_finite` keeps each sum in a vector register.
    #[inline(never)]
    fn merge(&mut self, sums: &[[f64; LANES]; 5], largest: &[f64; LANES]) -> bool {
        let is_finite = sums[3].iter().all(|sum| sum.is_finite());
        if is_finite {
            self.sums.iter_mut().zip(sums).for_each(|(all, new)| *all += new.iter().sum::<f64>());
            self.largest = largest.iter().copied().fold(self.largest, f64::max);
        }
        is_finite
    }

    #[cold]
    fn count_and_zero_non_finite(&mut self, xs: &mut [f64], ys: &mut [f64]) {
        for (x, y) in xs.iter_mut().zip(ys).filter(|(x, y)| !(x.is_finite() && y.is_finite())) {
            self.finite -= 1;
            self.nan += u64::from(y.is_nan());
            self.infinite += u64::from(y.is_infinite());
            self.one_sided += u64::from(x.is_finite() != y.is_finite());
            (*x, *y) = (0.0, 0.0);
        }
    }

    /// Whether at least one element was added, and every source value was zero.
    pub fn is_all_zero(&self) -> bool {
        self.finite > 0 && self.sums[2] == 0.0 && self.nan + self.infinite == 0
    }

    /// The measures of all the elements that were added.
    pub fn loss(&self) -> Loss {
        let ([x, d, xx, dd, xd], n) = (self.sums, self.finite as f64);
        let (spread, shared) = (xx - x * x / n, xd - x * d / n);
        let stored_spread = spread + 2.0 * shared + (dd - d * d / n);
        // A spread below this threshold is only the rounding error of the sums.
        let varies = spread.min(stored_spread) > 1e-12 * xx.max(dd);
        let correlation = ((spread + shared) / (spread * stored_spread).sqrt()).clamp(-1.0, 1.0);
        Loss {
            largest: self.largest,
            relative_rms: if xx > 0.0 { (dd / xx).sqrt() } else { f64::from(dd > 0.0) },
            correlation: if dd == 0.0 { Some(1.0) } else { varies.then_some(correlation) },
            not_finite: self.nan + self.infinite,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_vector_path_and_the_portable_one_agree_bit_for_bit() {
        let mut random = fastrand::Rng::with_seed(2);
        let mut bytes =
            || std::iter::repeat_with(|| random.u8(..)).take(20_012).collect::<Vec<_>>();
        for element in [Element::Bf16, Element::F32, Element::I32, Element::U8] {
            let (x, y, mut best, mut plain) =
                (bytes(), bytes(), LossSums::default(), LossSums::default());
            best.add(element, &x, &y);
            plain.add_any(element, &x, &y);
            assert_eq!(best.loss(), plain.loss());
        }
    }
}
