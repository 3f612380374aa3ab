//! Aligns two sequences in roughly linear time. Items are matched by a strict key first, and the
//! items left over are matched by ever looser keys.

use std::ops::Range;

use foldhash::HashMap;
use imara_diff::{Algorithm, Diff, InternedInput};
use ttflat_support::cancel;

/// A function that returns an item's key. Its arguments are the item's side (0 for the first
/// sequence, 1 for the second) and the item's index.
pub(super) type Key<'k> = &'k dyn Fn(usize, usize) -> u64;

/// The positions of an item of the first sequence and of its partner in the second.
pub(super) type Pair = (usize, usize);

/// Myers' algorithm is run on windows of at most this many items from each side. Its cost is the
/// length times the number of changes, which would be too high for a whole program.
const WINDOW: usize = 1024;

/// Appends to `pairs` the matching items of `a` and `b`, in order. Items that the first key leaves
/// unpaired are tried with the next key.
///
/// If the work is cancelled, this returns early with some pairs missing.
pub(super) fn align(a: &[usize], b: &[usize], keys: &[Key<'_>], pairs: &mut Vec<Pair>) {
    let Some((key, looser)) = keys.split_first() else { return };
    if a.is_empty() || b.is_empty() || cancel::tick().is_err() {
        return;
    }
    let old: Vec<_> = a.iter().map(|&index| key(0, index)).collect();
    let new: Vec<_> = b.iter().map(|&index| key(1, index)).collect();
    let mut done = (0, 0);
    for (i, j) in equal_items(&old, &new) {
        align(&a[done.0..i], &b[done.1..j], looser, pairs);
        pairs.push((a[i], b[j]));
        done = (i + 1, j + 1);
    }
    align(&a[done.0..], &b[done.1..], looser, pairs);
}

/// Returns pairs of positions with equal keys. The pairs ascend on both sides.
fn equal_items(a: &[u64], b: &[u64]) -> Vec<Pair> {
    let mut matcher = Matcher { a, b, pairs: Vec::new() };
    let mut done = (0, 0);
    let start = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    let (a_rest, b_rest) = (&a[start..], &b[start..]);
    let end = a_rest.iter().rev().zip(b_rest.iter().rev()).take_while(|(a, b)| a == b).count();
    // Split long sequences at anchors, which are items whose key is unique on both sides. That is
    // not needed if the part between the common prefix and the common suffix fits in one window.
    if a_rest.len().max(b_rest.len()) - end > WINDOW {
        for (i, j) in anchors(a, b) {
            matcher.match_ranges(done.0..i, done.1..j);
            matcher.pairs.push((i, j));
            done = (i + 1, j + 1);
        }
    }
    matcher.match_ranges(done.0..a.len(), done.1..b.len());
    matcher.pairs
}

/// Among the keys that occur exactly once on each side, finds the longest series that is in the
/// same order on both sides, as patience diff does.
fn anchors(a: &[u64], b: &[u64]) -> Vec<Pair> {
    let unique_positions = |keys: &[u64]| {
        let mut positions = HashMap::default();
        for (position, &key) in keys.iter().enumerate() {
            positions.entry(key).and_modify(|known| *known = None).or_insert(Some(position));
        }
        positions
    };
    let (in_a, in_b) = (unique_positions(a), unique_positions(b));
    // Each candidate pair, with the index of its predecessor in the longest series that ends in it.
    let mut candidates: Vec<(Pair, Option<usize>)> = Vec::new();
    // `ends[n]` is the last candidate of the best series of length `n + 1` so far. The best series
    // is the one that ends earliest in `b`.
    let mut ends: Vec<usize> = Vec::new();
    for key in a {
        let (Some(&Some(i)), Some(&Some(j))) = (in_a.get(key), in_b.get(key)) else { continue };
        let length = ends.partition_point(|&end| candidates[end].0.1 < j);
        let previous = length.checked_sub(1).map(|shorter| ends[shorter]);
        match ends.get_mut(length) {
            Some(end) => *end = candidates.len(),
            None => ends.push(candidates.len()),
        }
        candidates.push(((i, j), previous));
    }
    let backward = std::iter::successors(ends.last().copied(), |&end| candidates[end].1);
    let mut run: Vec<_> = backward.map(|end| candidates[end].0).collect();
    run.reverse();
    run
}

struct Matcher<'k> {
    a: &'k [u64],
    b: &'k [u64],
    pairs: Vec<Pair>,
}

impl Matcher<'_> {
    /// Pairs the equal keys of two ranges. The common prefix and suffix are paired directly, and
    /// the rest one window at a time.
    fn match_ranges(&mut self, mut old: Range<usize>, mut new: Range<usize>) {
        while !old.is_empty() && !new.is_empty() && self.a[old.start] == self.b[new.start] {
            self.pairs.push((old.start, new.start));
            old.start += 1;
            new.start += 1;
        }
        let ends = (old.end, new.end);
        while !old.is_empty() && !new.is_empty() && self.a[old.end - 1] == self.b[new.end - 1] {
            old.end -= 1;
            new.end -= 1;
        }
        while !old.is_empty() && !new.is_empty() && cancel::check().is_ok() {
            let a = &self.a[old.start..old.end.min(old.start + WINDOW)];
            let b = &self.b[new.start..new.end.min(new.start + WINDOW)];
            let mut found = window_pairs(a, b);
            let is_last = a.len() == old.len() && b.len() == new.len();
            if !is_last {
                // Pairs near the end of a window may be wrong, because the algorithm did not see
                // the items that follow. The next window finds those pairs again.
                found.retain(|&(i, j)| i.min(j) < WINDOW / 2);
            }
            self.pairs.extend(found.iter().map(|(i, j)| (old.start + i, new.start + j)));
            let (i, j) = match found.last() {
                _ if is_last => break,
                Some(&(i, j)) => (i + 1, j + 1),
                // No usable pair was found. If one side has many more items left, it may hold a
                // long insertion, so only that side advances.
                None if old.len() >= new.len() + WINDOW / 2 => (WINDOW / 2, 0),
                None if new.len() >= old.len() + WINDOW / 2 => (0, WINDOW / 2),
                None => (a.len().min(WINDOW / 2), b.len().min(WINDOW / 2)),
            };
            old.start += i;
            new.start += j;
        }
        self.pairs.extend((old.end..ends.0).zip(new.end..ends.1));
    }
}

/// Finds as many pairs of equal keys as possible. On a tie, it prefers to pair items at equal
/// positions. Otherwise, one changed item in a run of equal items could be reported as an insertion
/// in one place and a removal in another.
fn window_pairs(a: &[u64], b: &[u64]) -> Vec<Pair> {
    let mut input = InternedInput::default();
    input.update_before(a.iter().copied());
    input.update_after(b.iter().copied());
    let diff = Diff::compute(Algorithm::Myers, &input);
    let kept = (0..a.len()).filter(|&index| !diff.is_removed(index as u32));
    let pairs: Vec<_> = kept.zip((0..b.len()).filter(|&i| !diff.is_added(i as u32))).collect();
    if a.len() != b.len() {
        return pairs;
    }
    let in_place: Vec<_> = (0..a.len()).filter(|&i| a[i] == b[i]).map(|i| (i, i)).collect();
    if in_place.len() >= pairs.len() { in_place } else { pairs }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_valid(a: &[u64], b: &[u64], pairs: &[Pair]) {
        assert!(pairs.iter().all(|&(i, j)| a[i] == b[j]));
        assert!(pairs.windows(2).all(|two| two[0].0 < two[1].0 && two[0].1 < two[1].1));
    }

    #[test]
    fn changes_in_a_long_run_of_like_items_stay_in_place() {
        let a = vec![0; 10 * WINDOW];
        let b: Vec<_> = (0..a.len()).map(|index| u64::from(index % 20 == 7)).collect();
        let pairs = equal_items(&a, &b);
        assert_eq!(pairs.len(), b.iter().filter(|&&key| key == 0).count());
        assert!(pairs.iter().all(|(i, j)| i == j));
    }

    #[test]
    fn a_unique_item_that_moves_a_little_leaves_its_neighbours_paired() {
        let (before, after) = (vec![0; WINDOW], vec![1; WINDOW]);
        let a = [&before[..], &[9], &[2; 20], &after].concat();
        let b = [&before[..], &[2; 20], &[9], &after].concat();
        assert_eq!(equal_items(&a, &b).len(), a.len() - 1);
    }

    #[test]
    fn insertions_longer_than_a_window_leave_the_rest_paired() {
        let a: Vec<u64> = (0..5 * WINDOW as u64).map(|index| index % 7).collect();
        let block = vec![99; 3 * WINDOW];
        let b = [&a[..900], &block, &a[900..4000], &block, &a[4000..]].concat();
        let pairs = equal_items(&a, &b);
        assert_valid(&a, &b, &pairs);
        assert_eq!(pairs.len(), a.len());
    }

    #[test]
    fn random_edits_lose_few_more_pairs_than_they_must() {
        let mut random = fastrand::Rng::with_seed(1);
        for kinds in [2, 30, 1 << 40] {
            let a: Vec<_> = (0..4 * WINDOW).map(|_| random.u64(..kinds)).collect();
            let mut b = a.clone();
            for _ in 0..100 {
                b.remove(random.usize(..b.len()));
                b.insert(random.usize(..b.len()), random.u64(..kinds));
            }
            let pairs = equal_items(&a, &b);
            assert_valid(&a, &b, &pairs);
            assert!(pairs.len() >= a.len() - 110, "{kinds}: {}", pairs.len());
        }
    }
}
