//! Finds, for each operation of one program, the operation of another that it became.

use std::ops::Range;

use super::align::{Pair, align};
use super::keys::{Origin, ProgramKeys, Source, hash};

/// For each operation of each side, the operation of the other side that it is paired with.
pub(super) struct Pairing([Vec<Option<u32>>; 2]);

/// The operations in `range` that only free tensors, or those that do more.
fn positions(keys: &ProgramKeys, range: Range<usize>, only_frees: bool) -> Vec<usize> {
    range.filter(|&index| keys.operations[index].only_frees == only_frees).collect()
}

/// Pairs the operations that are not deallocations.
fn pair_computations(sides: &[ProgramKeys; 2]) -> Vec<Pair> {
    let keys = |side: usize, index: usize| &sides[side].operations[index];
    let history = |side, index| keys(side, index).history;
    let content = |side, index| keys(side, index).content;
    let kind = |side, index| keys(side, index).kind;
    let content_here = |side, index| hash((content(side, index), keys(side, index).location));
    let kind_here = |side, index| hash((kind(side, index), keys(side, index).location));
    let unchanged =
        |pairs: &[Pair]| pairs.iter().filter(|&&(a, b)| content(0, a) == content(1, b)).count();
    let [old, new] = sides.each_ref().map(|side| positions(side, 0..side.operations.len(), false));

    // Locations tell like operations apart, but mislead where they count positions.
    let mut by_location = Vec::new();
    align(&old, &new, &[&history, &content_here, &content, &kind_here, &kind], &mut by_location);
    if unchanged(&by_location) == old.len().min(new.len()) {
        return by_location;
    }
    let mut by_content = Vec::new();
    align(&old, &new, &[&history, &content, &kind], &mut by_content);
    let score = |pairs: &[Pair]| (unchanged(pairs), pairs.len());
    if score(&by_content) > score(&by_location) { by_content } else { by_location }
}

impl Pairing {
    pub fn of(sides: &[ProgramKeys; 2]) -> Self {
        let mut pairing = Self(sides.each_ref().map(|side| vec![None; side.operations.len()]));
        let computations = pair_computations(sides);
        pairing.add(&computations);

        // Deallocations all look alike, so they go by what they free, which is known only now.
        let freed = |side: usize, index: usize| {
            let source = sides[side].operations[index].sources.first();
            hash(source.map(|source| pairing.shared_origin(side, source.origin)))
        };
        let kind = |side: usize, index: usize| sides[side].operations[index].kind;
        let ends = (sides[0].operations.len(), sides[1].operations.len());
        let mut deallocations = Vec::new();
        let mut start = (0, 0);
        for &end in computations.iter().chain([&ends]) {
            let old = positions(&sides[0], start.0..end.0, true);
            let new = positions(&sides[1], start.1..end.1, true);
            align(&old, &new, &[&freed, &kind], &mut deallocations);
            start = (end.0 + 1, end.1 + 1);
        }
        pairing.add(&deallocations);
        pairing
    }

    fn add(&mut self, pairs: &[Pair]) {
        for &(a, b) in pairs {
            self.0[0][a] = Some(b as u32);
            self.0[1][b] = Some(a as u32);
        }
    }

    /// The operation of the second program that one of the first became.
    pub fn partner(&self, operation: usize) -> Option<usize> {
        self.0[0][operation].map(|partner| partner as usize)
    }

    /// An origin in the terms of the first side; `None` if its operation has no partner.
    fn shared_origin(&self, side: usize, origin: Origin) -> Option<Origin> {
        let Origin::Result(operation, place) = origin else { return Some(origin) };
        let partner = self.0[side][operation as usize]?;
        Some(Origin::Result(if side == 0 { operation } else { partner }, place))
    }

    /// Whether an operand now comes from elsewhere. A tensor from an added or removed operation is
    /// part of that difference, not one of its own.
    pub fn is_rewired(&self, a: Source, b: Source) -> bool {
        let origins = self.shared_origin(0, a.origin).zip(self.shared_origin(1, b.origin));
        origins.is_some_and(|(old, new)| old != new) && a.history != b.history
    }
}
