//! What is worked out once for each type of table.

use ttflat_flat::schema::TableDef;

/// A value for each type of table that was met. All types must be of one layout.
pub(crate) struct ByType<T>(Vec<Option<T>>);

impl<T> Default for ByType<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> ByType<T> {
    /// The value for `def`, which `make` gives the first time.
    #[inline]
    pub fn get(&mut self, def: &'static TableDef, make: fn(&'static TableDef) -> T) -> &T {
        if def.id >= self.0.len() {
            self.0.resize_with(def.id + 1, || None);
        }
        self.0[def.id].get_or_insert_with(|| make(def))
    }
}
