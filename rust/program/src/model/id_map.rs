//! Maps keyed by small integers: the ids of a program's tensors, or of a schema's table types.

use foldhash::HashMap;
use ttflat_flat::schema::TableDef;

/// An id goes into the vector only if its index there is at most twice the number of insertions
/// plus this margin. That keeps the vector's size proportional to the input.
const MAX_GAP: usize = 256;

/// A map keyed by tensor id. Compilers number tensors consecutively, so most values are kept in a
/// vector, where neighbouring ids share a cache line. An id that would leave the vector mostly
/// empty goes into a hash map.
pub(crate) struct IdMap<T> {
    /// The id of the first element of `dense`.
    first: u32,
    dense: Vec<Option<T>>,
    sparse: HashMap<u32, T>,
    insertions: usize,
}

impl<T> Default for IdMap<T> {
    fn default() -> Self {
        Self { first: 0, dense: Vec::new(), sparse: HashMap::default(), insertions: 0 }
    }
}

impl<T> IdMap<T> {
    #[inline]
    fn place(&self, id: u32) -> usize {
        id.wrapping_sub(self.first) as usize
    }

    #[inline]
    pub fn get(&self, id: u32) -> Option<&T> {
        let dense = self.dense.get(self.place(id)).and_then(Option::as_ref);
        dense.or_else(|| self.sparse.get(&id))
    }

    #[inline]
    pub fn get_or_insert(&mut self, id: u32, value: T) -> &mut T {
        if self.insertions == 0 {
            self.first = id;
        }
        let place = self.place(id);
        if place > 2 * self.insertions + MAX_GAP || self.sparse.contains_key(&id) {
            return self.sparse.entry(id).or_insert(value);
        }
        if place >= self.dense.len() {
            self.dense.resize_with(place + 1, || None);
        }
        self.insertions += usize::from(self.dense[place].is_none());
        self.dense[place].get_or_insert(value)
    }

    #[inline]
    pub fn insert(&mut self, id: u32, value: T) {
        self.remove(id);
        self.get_or_insert(id, value);
    }

    #[inline]
    pub fn remove(&mut self, id: u32) {
        let place = self.place(id);
        if self.dense.get_mut(place).and_then(Option::take).is_none() && !self.sparse.is_empty() {
            self.sparse.remove(&id);
        }
    }
}

/// A cache of values that depend only on a table's type, so that a walk over a million tables
/// computes them once for each type. All the types must come from one schema layout, because type
/// ids are unique only within a layout.
pub(crate) struct ByType<T>(Vec<Option<T>>);

impl<T> Default for ByType<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> ByType<T> {
    /// The cached value for the table type `def`. `make` computes the value on the first call for
    /// that type.
    #[inline]
    pub fn get(&mut self, def: &'static TableDef, make: fn(&'static TableDef) -> T) -> &T {
        if def.id >= self.0.len() {
            self.0.resize_with(def.id + 1, || None);
        }
        self.0[def.id].get_or_insert_with(|| make(def))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_a_hash_map_and_stays_small() {
        let mut random = fastrand::Rng::with_seed(1);
        for (start, spread) in [(0, 50), (7000, 3000), (u32::MAX - 20, 900), (0, u32::MAX)] {
            let mut ours = IdMap::default();
            let mut theirs = HashMap::default();
            for step in 0..5000 {
                let id = start.wrapping_add(random.u32(..spread));
                match random.u8(..4) {
                    0 => {
                        ours.remove(id);
                        theirs.remove(&id);
                    }
                    1 => {
                        ours.insert(id, step);
                        theirs.insert(id, step);
                    }
                    _ => assert_eq!(ours.get_or_insert(id, step), theirs.entry(id).or_insert(step)),
                }
                assert_eq!(ours.get(id), theirs.get(&id));
                assert!(ours.dense.len() <= 2 * step + MAX_GAP + 1);
            }
            assert!(theirs.iter().all(|(&id, value)| ours.get(id) == Some(value)));
        }
    }
}
