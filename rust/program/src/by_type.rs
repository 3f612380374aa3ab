//! A cache of values that depend only on a table's type, so that a walk over a million tables
//! computes them once for each type.

use ttflat_flat::schema::TableDef;

/// A value for each type of table, indexed by the type's id. All the types must come from one
/// schema layout, because ids are unique only within a layout.
pub(crate) struct ByType<T>(Vec<Option<T>>);

impl<T> Default for ByType<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> ByType<T> {
    /// The value for `def`. `make` computes it on the first call for that type.
    #[inline]
    pub fn get(&mut self, def: &'static TableDef, make: fn(&'static TableDef) -> T) -> &T {
        if def.id >= self.0.len() {
            self.0.resize_with(def.id + 1, || None);
        }
        self.0[def.id].get_or_insert_with(|| make(def))
    }
}
