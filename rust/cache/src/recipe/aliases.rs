//! Finds a tensor under the other names that a recipe's `prefix` and `tied` allow it.

use std::collections::{BTreeMap, BTreeSet};

use ttflat_support::{Result, error, quoted};

use super::patterns::PatternIndex;
use super::syntax::Recipe;
use crate::checkpoint::open::Checkpoint;
use crate::checkpoint::steps::Input;
use crate::report::first_few;

/// The patterns that match one tensor.
pub(super) struct Matches {
    /// The spelling that the recipe knows the tensor by.
    pub name: String,
    /// The index of each pattern, with the spelling that it matches.
    pub patterns: BTreeMap<usize, String>,
}

impl Recipe {
    /// `name` itself, then `name` without the prefix if it has that, and then with the prefix.
    fn spellings(&self, name: &str) -> impl Iterator<Item = String> {
        let prefix = self.prefix.as_deref();
        let without = prefix.and_then(|prefix| name.strip_prefix(prefix)).map(str::to_owned);
        let with = prefix.map(|prefix| format!("{prefix}{name}"));
        [Some(name.to_owned()), without, with].into_iter().flatten()
    }

    /// The checkpoint's name for the tensor that the recipe calls `name`, ignoring `tied`.
    pub(super) fn own_name<'a>(&self, name: &str, checkpoint: &'a Checkpoint) -> Option<&'a str> {
        self.spellings(name).find_map(|name| Some(&**checkpoint.tensors.get_key_value(&name)?.0))
    }

    /// The name of the checkpoint's tensor that has the values of what the recipe calls `name`.
    pub(super) fn stored_name<'a>(
        &self,
        name: &str,
        checkpoint: &'a Checkpoint,
    ) -> Option<&'a str> {
        let lists = self.tied.iter().filter(|list| list.iter().any(|member| member == name));
        let mut names = [name].into_iter().chain(lists.flatten().map(String::as_str));
        names.find_map(|name| self.own_name(name, checkpoint))
    }

    /// The names that the rules are applied to: those of the checkpoint, and the tied names that it
    /// lacks.
    pub(super) fn names_to_match<'a>(&'a self, checkpoint: &'a Checkpoint) -> Result<Vec<&'a str>> {
        let mut names: BTreeSet<_> = checkpoint.tensors.keys().map(String::as_str).collect();
        for list in &self.tied {
            for name in list.iter().filter(|name| self.own_name(name, checkpoint).is_none()) {
                if self.stored_name(name, checkpoint).is_none() {
                    let list: Vec<_> = list.iter().map(|name| quoted(name)).collect();
                    return Err(error!(
                        Value,
                        "tied: the checkpoint has none of {}; names that share one tensor belong \
                         in one list",
                        first_few(&list, ", ")
                    ));
                }
                names.insert(name);
            }
        }
        Ok(names.into_iter().collect())
    }

    /// `name` without the prefix if it has that, and else with it. Also returns the length of that
    /// spelling up to the first dot after any added prefix.
    fn other_spelling(&self, name: &str, checkpoint: &Checkpoint) -> Option<(String, usize)> {
        let other = self.spellings(name).nth(1)?;
        let added = other.len().saturating_sub(name.len());
        let start = other[added..].find('.').map_or(other.len(), |dot| added + dot);
        // A spelling that would lead to another tensor is not this one's.
        self.own_name(&other, checkpoint).is_none_or(|own| own == name).then_some((other, start))
    }

    /// Finds the patterns that match the tensor `name`. `packs` says of a pattern's index whether
    /// it belongs to a rule that makes a file.
    ///
    /// The other spelling counts only for a pattern that spells out its start, or `model.*` would
    /// match every tensor. But if the first rule that packs the tensor needs that spelling, the
    /// tensor is known by it, and every pattern is tried on it.
    pub(super) fn matches(
        &self,
        name: &str,
        checkpoint: &Checkpoint,
        index: &PatternIndex,
        packs: impl Fn(usize) -> bool,
    ) -> Matches {
        let patterns = index.matching(name).into_iter().map(|id| (id, name.to_owned())).collect();
        let mut found = Matches { name: name.to_owned(), patterns };
        let Some((other, start)) = self.other_spelling(name, checkpoint) else { return found };
        let ids = index.matching(&other);
        for &id in ids.iter().filter(|&&id| index.literal_start(id).len() >= start) {
            found.patterns.entry(id).or_insert_with(|| other.clone());
        }
        if found.patterns.iter().find(|(id, _)| packs(**id)).is_some_and(|first| *first.1 == other)
        {
            found.patterns.extend(ids.into_iter().map(|id| (id, other.clone())));
            found.name = other;
        }
        found
    }

    /// Gives the tensors of `input` the names that they have in the checkpoint. The manifest then
    /// has names that `check --against` finds without the recipe.
    pub(super) fn use_stored_names(&self, input: &mut Input, checkpoint: &Checkpoint) {
        input.for_each_mut(&|input| {
            if let Some(stored) = self.stored_name(&input.tensor, checkpoint) {
                input.tensor = stored.to_owned();
            }
        });
    }
}
