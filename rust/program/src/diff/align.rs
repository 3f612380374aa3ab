//! Pairs the items of two sequences, by ever looser keys.

use imara_diff::{Algorithm, Diff, InternedInput};

/// The key of an item, by its side (0 or 1) and its index.
pub(super) type Key<'k> = &'k dyn Fn(usize, usize) -> u64;

/// Adds pairs of `a` and `b`, in order. What the first key leaves unpaired goes to the next.
pub(super) fn align(a: &[usize], b: &[usize], keys: &[Key<'_>], pairs: &mut Vec<(usize, usize)>) {
    let Some((key, looser)) = keys.split_first().filter(|_| !a.is_empty() && !b.is_empty()) else {
        return;
    };
    if a.len() == b.len() && a.iter().zip(b).all(|(&a, &b)| key(0, a) == key(1, b)) {
        return pairs.extend(a.iter().copied().zip(b.iter().copied()));
    }
    let mut input = InternedInput::default();
    input.update_before(a.iter().map(|&index| key(0, index)));
    input.update_after(b.iter().map(|&index| key(1, index)));
    let mut done = (0, 0);
    for hunk in Diff::compute(Algorithm::Myers, &input).hunks() {
        let [old, new] =
            [hunk.before, hunk.after].map(|range| range.start as usize..range.end as usize);
        pairs.extend(a[done.0..old.start].iter().copied().zip(b[done.1..].iter().copied()));
        done = (old.end, new.end);
        align(&a[old], &b[new], looser, pairs);
    }
    pairs.extend(a[done.0..].iter().copied().zip(b[done.1..].iter().copied()));
}
