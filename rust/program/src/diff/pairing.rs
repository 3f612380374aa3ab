//! Finds, for each operation of one program, the operation of another that it became.

use std::collections::VecDeque;
use std::ops::Range;

use foldhash::HashMap;

use super::align::{Pair, align};
use super::keys::{Origin, ProgramKeys, Source, hash};

/// Which operations of two programs are the same one.
pub(super) struct Pairing {
    /// For each operation of the first program, the one that it became. These keep their order.
    partners: Vec<Option<u32>>,
    /// For each operation of each side, its partner or, if it only moved, its twin.
    counterparts: [Vec<Option<u32>>; 2],
}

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
        let counterparts = sides.each_ref().map(|side| vec![None; side.operations.len()]);
        let mut pairing = Self { partners: counterparts[0].clone(), counterparts };
        let computations = pair_computations(sides);
        pairing.add(&computations);
        pairing.link_moved(sides);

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
            self.partners[a] = Some(b as u32);
            self.link(a, b);
        }
    }

    fn link(&mut self, a: usize, b: usize) {
        self.counterparts[0][a] = Some(b as u32);
        self.counterparts[1][b] = Some(a as u32);
    }

    /// Links the operations that compute the same in another place. Each is still a removal and an
    /// addition, but whatever reads it can be followed: `b - a` converts `b` first.
    fn link_moved(&mut self, sides: &[ProgramKeys; 2]) {
        let [old, new] = [0, 1].map(|side| {
            let mut unpaired = positions(&sides[side], 0..sides[side].operations.len(), false);
            unpaired.retain(|&index| self.counterparts[side][index].is_none());
            unpaired
        });
        let mut added = HashMap::<_, VecDeque<_>>::default();
        for index in new {
            added.entry(sides[1].operations[index].history).or_default().push_back(index);
        }
        for index in old {
            let twins = added.get_mut(&sides[0].operations[index].history);
            if let Some(twin) = twins.and_then(VecDeque::pop_front) {
                self.link(index, twin);
            }
        }
    }

    /// The operation of the second program that one of the first became.
    pub fn partner(&self, operation: usize) -> Option<usize> {
        self.partners[operation].map(|partner| partner as usize)
    }

    /// An origin in the terms of the first side; `None` if its operation has no counterpart.
    fn shared_origin(&self, side: usize, origin: Origin) -> Option<Origin> {
        let Origin::Result(operation, place) = origin else { return Some(origin) };
        let counterpart = self.counterparts[side][operation as usize]?;
        Some(Origin::Result(if side == 0 { operation } else { counterpart }, place))
    }

    /// Whether an operand now comes from elsewhere. A tensor from an added or removed operation is
    /// part of that difference, not one of its own.
    pub fn is_rewired(&self, a: Source, b: Source) -> bool {
        let origins = self.shared_origin(0, a.origin).zip(self.shared_origin(1, b.origin));
        origins.is_some_and(|(old, new)| old != new) && a.history != b.history
    }
}
