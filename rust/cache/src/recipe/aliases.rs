//! Finds a tensor under the other names that a recipe's `prefix` and `tied` allow it.

use std::collections::{BTreeMap, BTreeSet};

use ttflat_support::{Result, error, quoted};

use super::patterns::PatternIndex;
use super::syntax::Recipe;
use crate::checkpoint::open::Checkpoint;
use crate::checkpoint::steps::Input;
use crate::report::first_few;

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

    /// The patterns that match the tensor `name`, by their indices, each with the spelling that it
    /// matches.
    ///
    /// Another spelling counts only for a pattern that spells out how the name starts after its
    /// prefix. Otherwise `model.*` would match every tensor.
    pub(super) fn matching_patterns(
        &self,
        name: &str,
        checkpoint: &Checkpoint,
        index: &PatternIndex,
    ) -> BTreeMap<usize, String> {
        let mut matches = BTreeMap::new();
        for spelling in self.spellings(name) {
            // A spelling that would lead to another tensor is not this one's.
            if self.own_name(&spelling, checkpoint).is_some_and(|own| own != name) {
                continue;
            }
            let added = spelling.len().saturating_sub(name.len());
            for id in index.matching(&spelling) {
                if spelling == name || index.literal_start(id).len() > added {
                    matches.entry(id).or_insert_with(|| spelling.clone());
                }
            }
        }
        matches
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
