//! Finds the lowest free address in one core's L1 or one DRAM bank.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// Every buffer starts at a multiple of this.
pub(super) const ALIGNMENT: u64 = 64;

/// Counts the buffers at each address. Those that the user placed may overlap.
pub(super) struct Allocator {
    space: Range<u64>,
    /// The start of each run of addresses, and how many buffers cover it. Neighbours differ.
    runs: BTreeMap<u64, u32>,
    /// The starts of the runs that nothing covers, by their length.
    gaps: BTreeMap<u64, BTreeSet<u64>>,
}

impl Allocator {
    pub fn new(space: Range<u64>) -> Self {
        let runs = BTreeMap::from([(space.start, 0)]);
        let gaps = BTreeMap::from([(space.end - space.start, BTreeSet::from([space.start]))]);
        Self { space, runs, gaps }
    }

    /// The lowest address with `size` free bytes. It takes a step for each distinct length of gap.
    pub fn lowest_free(&self, size: u64) -> Option<u64> {
        self.gaps.range(size..).filter_map(|(_, starts)| starts.first().copied()).min()
    }

    pub fn take(&mut self, address: u64, size: u64) {
        self.change(address, size, 1);
    }

    pub fn release(&mut self, address: u64, size: u64) {
        self.change(address, size, -1);
    }

    fn run_at(&self, address: u64) -> (u64, u32) {
        let found = self.runs.range(..=address).next_back();
        found.map_or((self.space.start, 0), |(&start, &count)| (start, count))
    }

    /// The gaps that start in `starts`, as their lengths and starts.
    fn gaps_from(&self, starts: &Range<u64>) -> Vec<(u64, u64)> {
        let mut gaps = Vec::new();
        for (&start, _) in self.runs.range(starts.clone()).filter(|run| *run.1 == 0) {
            let end = self.runs.range(start + 1..).next().map_or(self.space.end, |next| *next.0);
            gaps.push((end - start, start));
        }
        gaps
    }

    fn change(&mut self, address: u64, size: u64, delta: i32) {
        let start = (address - address % ALIGNMENT).max(self.space.start);
        let end = address.saturating_add(size).min(self.space.end).next_multiple_of(ALIGNMENT);
        if start >= end {
            return;
        }
        // The runs on either side may be split or merged too.
        let affected = self.run_at(start.saturating_sub(1)).0..end + 1;
        for (length, start) in self.gaps_from(&affected) {
            let starts = self.gaps.entry(length).or_default();
            starts.remove(&start);
            if starts.is_empty() {
                self.gaps.remove(&length);
            }
        }
        for edge in [start, end].into_iter().filter(|&edge| edge < self.space.end) {
            self.runs.insert(edge, self.run_at(edge).1);
        }
        for (_, count) in self.runs.range_mut(start..end) {
            *count = count.saturating_add_signed(delta);
        }
        for edge in [start, end] {
            if edge > self.space.start && self.runs.get(&edge) == Some(&self.run_at(edge - 1).1) {
                self.runs.remove(&edge);
            }
        }
        for (length, start) in self.gaps_from(&affected) {
            self.gaps.entry(length).or_default().insert(start);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_a_search_of_every_address() {
        let space = 640..64 * 200;
        let mut rng = fastrand::Rng::with_seed(3);
        let mut allocator = Allocator::new(space.clone());
        let mut buffers: Vec<(u64, u64)> = Vec::new();
        for _ in 0..3000 {
            let size = rng.u64(1..700);
            let is_free = |&address: &u64| {
                let is_apart = |&(start, length): &(u64, u64)| {
                    address + size <= start - start % ALIGNMENT || start + length <= address
                };
                address + size <= space.end && buffers.iter().all(is_apart)
            };
            let lowest = space.clone().step_by(ALIGNMENT as usize).find(is_free);
            assert_eq!(allocator.lowest_free(size), lowest);
            let address = if rng.u8(..5) == 0 { Some(rng.u64(..14_000)) } else { lowest };
            match address.filter(|_| buffers.is_empty() || rng.u8(..100) < 52) {
                Some(address) => {
                    allocator.take(address, size);
                    buffers.push((address, size));
                }
                None => {
                    let (address, size) = buffers.swap_remove(rng.usize(..buffers.len()));
                    allocator.release(address, size);
                }
            }
        }
    }
}
