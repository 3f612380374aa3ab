//! The loops that apply a formula to each element, with that element's parameters.

use super::params::QuantParams;
use crate::convert::CHUNK;
use crate::element::Element;
use crate::simd::Isa;
use crate::traverse::Run;

/// How many bytes ahead of its use the input is prefetched.
const PREFETCH_DISTANCE: usize = 4096;

/// The elements that are converted at once.
const BLOCK: usize = 64;

impl<Z: Copy + PartialEq> QuantParams<Z> {
    /// Converts each element of `IN` bytes to one of `OUT` bytes.
    #[inline(always)]
    pub fn apply<const IN: usize, const OUT: usize>(
        &self,
        run: Run,
        formula: impl Fn([u8; IN], f32, Z) -> [u8; OUT],
    ) {
        for (Run { from, to, .. }, entry) in self.split(run, IN, OUT) {
            let elements = from.as_chunks().0.iter().zip(to.as_chunks_mut().0);
            let scales = &self.scales[entry..];
            let offsets = &self.offsets[entry..];
            if self.has_entry_per_element() {
                for ((from, to), (&scale, &offset)) in elements.zip(scales.iter().zip(offsets)) {
                    *to = formula(*from, scale, offset);
                }
            } else {
                let (scale, offset) = (scales[0], offsets[0]);
                for (from, to) in elements {
                    *to = formula(*from, scale, offset);
                }
            }
        }
    }

    /// Converts each float32 to `target`, int8 or uint8, saturating the result of `formula`.
    #[inline(always)]
    pub fn apply_narrowing(
        &self,
        isa: impl Isa,
        run: Run,
        target: Element,
        formula: impl Fn(f32, f32, Z) -> i32,
    ) {
        // A uint8 is saturated as the int8 that is 128 lower.
        let bias = if target == Element::U8 { 128 } else { 0 };

        for (Run { from, to, next, .. }, entry) in self.split(run, 4, 1) {
            let scales = &self.scales[entry..];
            let offsets = &self.offsets[entry..];
            let (blocks, last_inputs) = from.as_chunks().0.as_chunks::<BLOCK>();
            let (results, last_results) = to.as_chunks_mut::<BLOCK>();

            // This is a macro so that each way to find the parameters gets a loop of its own.
            macro_rules! each_block {
                (|$block:pat_param, $lane:pat_param| $parameters:expr) => {
                    for (index, (block, result)) in blocks.iter().zip(results).enumerate() {
                        prefetch_block(isa, from, index, next);
                        let mut wide = [0; BLOCK];
                        for lane in 0..BLOCK {
                            let ($block, $lane) = (index, lane);
                            let (scale, offset) = $parameters;
                            let x = f32::from_le_bytes(block[lane]);
                            wide[lane] = formula(x, scale, offset) - bias;
                        }
                        *result = isa.narrow(bytemuck::cast(wide));
                        for byte in result {
                            *byte ^= bias as u8;
                        }
                    }
                };
            }
            let (scale, offset) = (scales[0], offsets[0]);
            if self.has_entry_per_element() {
                let scales = &scales.as_chunks::<BLOCK>().0[..blocks.len()];
                let offsets = &offsets.as_chunks::<BLOCK>().0[..blocks.len()];
                // Reading both lists would push the data out of the L1 cache.
                if self.has_one_offset {
                    each_block!(|block, lane| (scales[block][lane], offset));
                } else {
                    each_block!(|block, lane| (scales[block][lane], offsets[block][lane]));
                }
            } else {
                each_block!(|_, _| (scale, offset));
            }

            let done = blocks.len() * BLOCK;
            for (index, (x, result)) in last_inputs.iter().zip(last_results).enumerate() {
                let entry = if self.has_entry_per_element() { done + index } else { 0 };
                let wide = formula(f32::from_le_bytes(*x), scales[entry], offsets[entry]);
                *result = wide.clamp(bias - 128, bias + 127) as u8;
            }
        }
    }
}

/// A formula that is costly to compute exactly, but has a cheap estimate that is nearly always
/// right. Its arguments are an element, its scale and its offset.
pub(super) trait Estimated: Copy {
    /// The result, and whether it is sure to equal [`Self::exact`].
    fn estimate(self, x: f32, scale: f32, offset: f32) -> (i32, bool);
    fn exact(self, x: f32, scale: f32, offset: f32) -> i32;
}

impl QuantParams<f32> {
    /// Converts each float32 to an integer of `OUT` bytes, which must hold the formula's result.
    /// A block of elements is computed exactly only if one of its estimates is in doubt.
    #[inline(always)]
    pub fn apply_estimated<const OUT: usize>(
        &self,
        isa: impl Isa,
        run: Run,
        formula: impl Estimated,
    ) {
        for (Run { from, to, next, .. }, entry) in self.split(run, 4, OUT) {
            let mut scales = [self.scales[entry]; BLOCK];
            let mut offsets = [self.offsets[entry]; BLOCK];
            let blocks = from.chunks(4 * BLOCK).zip(to.chunks_mut(OUT * BLOCK));
            for (index, (input, output)) in blocks.enumerate() {
                prefetch_block(isa, from, index, next);
                let mut values = [0_f32; BLOCK];
                copy_block(input, bytemuck::cast_slice_mut(&mut values));
                if self.has_entry_per_element() {
                    let entries = entry + index * BLOCK..entry + index * BLOCK + input.len() / 4;
                    copy_block(&self.scales[entries.clone()], &mut scales);
                    copy_block(&self.offsets[entries], &mut offsets);
                }

                let mut results = [0; BLOCK];
                let mut doubts = 0;
                for lane in 0..BLOCK {
                    let (result, is_sure) =
                        formula.estimate(values[lane], scales[lane], offsets[lane]);
                    results[lane] = result;
                    doubts |= u32::from(!is_sure);
                }
                if doubts != 0 {
                    for lane in 0..BLOCK {
                        results[lane] = formula.exact(values[lane], scales[lane], offsets[lane]);
                    }
                }

                let mut bytes = [[0; OUT]; BLOCK];
                for lane in 0..BLOCK {
                    bytes[lane].copy_from_slice(&results[lane].to_le_bytes()[..OUT]);
                }
                copy_block(bytes.as_flattened(), output);
            }
        }
    }
}

/// Copies as much as both slices hold. One of them is a whole block, and nearly always both are,
/// so that case gets a copy of fixed length.
#[inline(always)]
fn copy_block<T: Copy>(from: &[T], to: &mut [T]) {
    if from.len() == to.len() {
        return to.copy_from_slice(from);
    }
    copy_partial_block(from, to);
}

#[cold]
#[inline(never)]
fn copy_partial_block<T: Copy>(from: &[T], to: &mut [T]) {
    let count = from.len().min(to.len());
    to[..count].copy_from_slice(&from[..count]);
}

/// Prefetches the input some way after block `index` of `from`, going on into the `next` run.
#[inline(always)]
fn prefetch_block(isa: impl Isa, from: &[u8], index: usize, next: isize) {
    let at = 4 * BLOCK * index + PREFETCH_DISTANCE.min(from.len());
    let jump = if at < from.len() { 0 } else { next.wrapping_sub(from.len() as isize) };
    isa.prefetch_all(from.as_ptr().wrapping_add(at).wrapping_offset(jump), 4 * BLOCK);
}

/// Converts a run of `source` elements to `target` in two steps, through a buffer of float32.
pub(super) fn via_float32(
    run: Run,
    source: Element,
    target: Element,
    to_floats: impl Fn(Run),
    from_floats: impl Fn(Run),
) {
    const COUNT: usize = 4 * CHUNK;
    let mut floats = [0; 4 * COUNT];
    let inputs = run.from.chunks(COUNT * source.size());
    let outputs = run.to.chunks_mut(COUNT * target.size());
    for (index, (from, to)) in inputs.zip(outputs).enumerate() {
        let position = run.position + index * COUNT;
        let floats = &mut floats[..from.len() / source.size() * 4];
        to_floats(Run { from, to: floats, position, next: 0 });
        from_floats(Run { from: floats, to, position, next: 0 });
    }
}
