//! Finds a tensor under the other names that a recipe's `prefix` and `tied` allow it.

use std::collections::BTreeSet;

use ttflat_support::{Result, error, quoted};

use super::syntax::Recipe;
use crate::checkpoint::open::Checkpoint;
use crate::checkpoint::steps::{Input, Step};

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
        let pairs = self.tied.iter().filter(|pair| pair.iter().any(|member| member == name));
        let mut names = [name].into_iter().chain(pairs.flatten().map(String::as_str));
        names.find_map(|name| self.own_name(name, checkpoint))
    }

    /// The names that the rules are applied to. Each tensor has the spelling of its name to which
    /// `first_rule` gives the lowest number. The member of a tied pair that the checkpoint lacks is
    /// added.
    pub(super) fn names_to_match(
        &self,
        checkpoint: &Checkpoint,
        first_rule: impl Fn(&str) -> Option<usize>,
    ) -> Result<Vec<String>> {
        let mut names = BTreeSet::new();
        for stored in checkpoint.tensors.keys() {
            // A spelling that would lead to another tensor is not this one's.
            let is_own = |name: &String| self.own_name(name, checkpoint) == Some(stored);
            let spellings = self.spellings(stored).filter(is_own);
            let best = spellings.min_by_key(|name| first_rule(name).unwrap_or(usize::MAX));
            names.extend(best);
        }
        for pair @ [first, second] in &self.tied {
            if self.stored_name(first, checkpoint).is_none() {
                let (first, second) = (quoted(first), quoted(second));
                return Err(error!(Value, "tied: the checkpoint has neither {first} nor {second}"));
            }
            names.extend(
                pair.iter().filter(|name| self.own_name(name, checkpoint).is_none()).cloned(),
            );
        }
        Ok(names.into_iter().collect())
    }

    /// Gives the tensors of `input` the names that they have in the checkpoint. The manifest then
    /// has names that `check --against` finds without the recipe.
    pub(super) fn use_stored_names(&self, input: &mut Input, checkpoint: &Checkpoint) {
        if let Some(stored) = self.stored_name(&input.tensor, checkpoint) {
            input.tensor = stored.to_owned();
        }
        for step in &mut input.steps {
            if let Step::Fuse { with, .. } = step {
                with.iter_mut().for_each(|input| self.use_stored_names(input, checkpoint));
            }
        }
    }
}
