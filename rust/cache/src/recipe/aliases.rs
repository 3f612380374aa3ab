//! Finds a tensor under the other names that a recipe's `prefix` and `tied` allow it.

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

    /// The names that the rules are applied to. Each tensor has the first spelling of its name for
    /// which `is_matched` holds. The member of a tied pair that the checkpoint lacks is added.
    pub(super) fn names_to_match(
        &self,
        checkpoint: &Checkpoint,
        is_matched: impl Fn(&str) -> bool,
    ) -> Vec<String> {
        let spell = |stored: &String| {
            let is_free = |name: &String| name == stored || !checkpoint.tensors.contains_key(name);
            let mut spellings = self.spellings(stored).filter(is_free);
            spellings.find(|name| is_matched(name)).unwrap_or_else(|| stored.clone())
        };
        let absent = self.tied.iter().flatten().filter(|name| {
            self.own_name(name, checkpoint).is_none()
                && self.stored_name(name, checkpoint).is_some()
        });
        let mut names: Vec<_> =
            checkpoint.tensors.keys().map(spell).chain(absent.cloned()).collect();
        names.sort();
        names.dedup();
        names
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
