//! The wildcard patterns that choose a rule's tensors, and the templates that name its files.

use std::collections::HashMap;

use aho_corasick::AhoCorasick;
use ttflat_support::{Result, error, quoted};
use wildcard::Wildcard;

/// A pattern for the whole name of a tensor: `*` matches any text, and `?` one ASCII character.
#[derive(Clone, Debug)]
pub(super) struct Pattern {
    pub text: String,
    wildcard: Wildcard<'static>,
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Pattern {
    pub fn new(text: String) -> Result<Self> {
        let wildcard = Wildcard::from_owned(text.clone().into_bytes())
            .map_err(|cause| error!(Value, "in the pattern {}: {cause}", quoted(&text)))?;
        Ok(Self { text, wildcard })
    }

    /// Returns the text that each wildcard matched in `name`.
    pub fn captures(&self, name: &str) -> Vec<String> {
        let captures = self.wildcard.captures(name.as_bytes()).unwrap_or_default();
        captures.into_iter().map(|bytes| String::from_utf8_lossy(bytes).into()).collect()
    }

    /// The literal text before, between and after the wildcards.
    fn pieces(&self) -> impl Iterator<Item = &str> {
        self.text.split(['*', '?', '\\'])
    }

    /// The pieces that are not empty. Every matching name contains all of them.
    fn literals(&self) -> impl Iterator<Item = &str> {
        self.pieces().filter(|literal| !literal.is_empty())
    }
}

/// Finds the patterns that match a name, without trying every pattern. Each pattern is indexed by
/// its rarest literal, so one search for those literals in a name gives a few candidates.
/// `benches/growth.py` checks that planning time stays linear when each tensor has its own rule.
pub(super) struct PatternIndex<'a> {
    patterns: Vec<&'a Pattern>,
    searcher: AhoCorasick,
    /// For each literal in `searcher`, the index of the pattern that it came from.
    owners: Vec<usize>,
    /// The patterns that have no literal, and so are candidates for every name.
    always: Vec<usize>,
}

impl<'a> PatternIndex<'a> {
    pub fn new(patterns: Vec<&'a Pattern>) -> Result<Self> {
        let mut counts = HashMap::new();
        for literal in patterns.iter().flat_map(|pattern| pattern.literals()) {
            *counts.entry(literal).or_insert(0) += 1;
        }
        let mut literals = Vec::new();
        let mut owners = Vec::new();
        let mut always = Vec::new();
        for (id, pattern) in patterns.iter().enumerate() {
            let rarity = |literal: &&str| (counts[literal], std::cmp::Reverse(literal.len()));
            if let Some(literal) = pattern.literals().min_by_key(rarity) {
                literals.push(literal);
                owners.push(id);
            } else {
                always.push(id);
            }
        }
        let searcher = AhoCorasick::new(literals).map_err(|cause| error!(Limit, "{cause}"))?;
        Ok(Self { patterns, searcher, owners, always })
    }

    /// The text before the first wildcard of the pattern with the index `id`.
    pub fn literal_start(&self, id: usize) -> &str {
        self.patterns[id].pieces().next().unwrap_or_default()
    }

    /// The indices of the patterns that match `name`, in ascending order.
    pub fn matching(&self, name: &str) -> Vec<usize> {
        let mut ids = self.always.clone();
        for found in self.searcher.find_overlapping_iter(name) {
            ids.push(self.owners[found.pattern().as_usize()]);
        }
        ids.sort_unstable();
        ids.dedup();
        ids.retain(|&id| self.patterns[id].wildcard.is_match(name.as_bytes()));
        ids
    }
}

/// Describes one of the files into which a split step divides a tensor.
#[derive(Clone, Copy, Default)]
pub(crate) struct SplitPart {
    /// The index of this file, counted from 0.
    pub part: usize,
    /// The number of files that the tensor is split into.
    pub parts: usize,
    /// This file's length along the axis that was split.
    pub length: usize,
}

/// Replaces the placeholders in `template`. `{name}` becomes `tensor`, and `{1}`, `{2}`... become
/// the `captures`. `{part}`, `{parts}` and `{length}` become those fields of `split`.
pub(super) fn fill(
    template: &str,
    tensor: &str,
    captures: &[String],
    split: Option<SplitPart>,
) -> Result<String> {
    let mut pieces = template.split('{');
    let mut name = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (key, rest) = piece.split_once('}').unwrap_or(("", piece));
        let capture = key.parse().ok().and_then(|n: usize| captures.get(n.checked_sub(1)?));
        let split =
            || split.ok_or_else(|| error!(Value, "in a name, {{{key}}} needs a split step"));
        match (key, capture) {
            ("name", _) => name += tensor,
            ("part", _) => name += &split()?.part.to_string(),
            ("parts", _) => name += &split()?.parts.to_string(),
            ("length", _) => name += &split()?.length.to_string(),
            (_, Some(capture)) => name += capture,
            _ => {
                let (count, found) = (captures.len(), quoted(template));
                return Err(error!(
                    Value,
                    "expected {{name}} or the number of one of {count} wildcards in braces, \
                     found {found}"
                ));
            }
        }
        name += rest;
    }
    Ok(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_index_finds_what_trying_every_pattern_finds() {
        let mut random = fastrand::Rng::with_seed(3);
        let mut text = |parts: &[&str]| -> String {
            (0..random.usize(..6)).map(|_| parts[random.usize(..parts.len())]).collect()
        };
        let patterns: Vec<_> =
            (0..200).map(|_| Pattern::new(text(&["a", "b", "*", "?", "\\*"])).unwrap()).collect();
        let index = PatternIndex::new(patterns.iter().collect()).unwrap();
        for _ in 0..200 {
            let name = text(&["a", "b", "*"]);
            let expected: Vec<_> =
                (0..200).filter(|&id| patterns[id].wildcard.is_match(name.as_bytes())).collect();
            assert_eq!(index.matching(&name), expected);
        }
    }
}
