//! [`Layout`], which holds every type of one schema and finds them by name.

use std::collections::BTreeMap;

use foldhash::HashMap;
use ttflat_support::{Result, error, quoted};

use super::types::{TableDef, Type};

/// Every type of one schema.
#[derive(Debug)]
pub struct Layout {
    pub(super) types: HashMap<&'static str, Type>,
    pub(super) lines: Vec<&'static str>,
}

#[allow(clippy::len_without_is_empty)]
impl Layout {
    /// The number of named types in the layout.
    pub fn len(&self) -> usize {
        self.types.len()
    }

    /// Looks up a table by its qualified name.
    #[inline]
    pub fn table(&self, name: &str) -> Option<&'static TableDef> {
        if let Some(Type::Table(def)) = self.types.get(name) { Some(def) } else { None }
    }

    /// Every table, in no particular order.
    pub fn tables(&self) -> impl Iterator<Item = &'static TableDef> {
        self.types.keys().filter_map(|name| self.table(name))
    }

    /// The qualified name of every type, in alphabetical order.
    pub fn names(&self) -> Vec<&'static str> {
        let mut names: Vec<_> = self.types.keys().copied().collect();
        names.sort_unstable();
        names
    }

    /// Looks up any type. `name` may leave out the start of the type's namespace, or all of it, as
    /// long as only one type matches. Returns `None` if no type matches.
    pub fn find(&self, name: &str) -> Result<Option<Type>> {
        if let Some(&ty) = self.types.get(name) {
            return Ok(Some(ty));
        }
        let is_match = |full: &&str| full.strip_suffix(name).is_some_and(|it| it.ends_with('.'));
        let mut matches: Vec<_> = self.types.keys().copied().filter(is_match).collect();
        matches.sort_unstable();
        match matches[..] {
            [] => Ok(None),
            [only] => Ok(Some(self.types[only])),
            [first, second, ..] => Err(error!(
                Value,
                "{} could be {first} or {second}; give the name with its namespace",
                quoted(name)
            )),
        }
    }

    /// The lines of [`Self::listing`].
    pub fn lines(&self) -> &[&'static str] {
        &self.lines
    }

    /// The layout as text. `docs/architecture.md` gives the syntax.
    pub fn listing(&self) -> String {
        self.lines.iter().flat_map(|line| [line, "\n"]).collect()
    }

    /// Splits [`Self::listing`] by type. The result maps each type's qualified name to its lines.
    pub fn blocks(&self) -> BTreeMap<&'static str, &[&'static str]> {
        let blocks = self.lines.chunk_by(|_, next| next.starts_with(' '));
        blocks.map(|block| (block[0].split(' ').nth(1).unwrap_or_default(), block)).collect()
    }
}
