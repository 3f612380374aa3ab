//! A lock-free map for values that are computed once and kept for the life of the process.

use std::hash::{BuildHasher, Hash};

use foldhash::fast::FixedState;
use once_cell::race::OnceBox;

/// A hash map from which entries are never removed. It has `BUCKETS` buckets, each a linked list.
///
/// The map has no lock, so reads are fast and a forked child cannot inherit a lock that is held.
pub struct AppendMap<K, V, const BUCKETS: usize> {
    buckets: [OnceBox<Node<K, V>>; BUCKETS],
}

struct Node<K, V> {
    key: K,
    value: V,
    next: OnceBox<Node<K, V>>,
}

impl<K, V, const BUCKETS: usize> Default for AppendMap<K, V, BUCKETS> {
    fn default() -> Self {
        Self::new()
    }
}

impl<K, V, const BUCKETS: usize> AppendMap<K, V, BUCKETS> {
    /// An empty map.
    pub const fn new() -> Self {
        Self { buckets: [const { OnceBox::new() }; BUCKETS] }
    }

    /// Counts the entries, by walking all of them.
    pub fn count(&self) -> usize {
        let chain = |bucket| {
            std::iter::successors(OnceBox::get(bucket), |node: &&Node<K, V>| node.next.get())
        };
        self.buckets.iter().flat_map(chain).count()
    }
}

impl<K: Hash + Eq, V, const BUCKETS: usize> AppendMap<K, V, BUCKETS> {
    #[inline(always)]
    fn bucket(&self, key: &K) -> &OnceBox<Node<K, V>> {
        if BUCKETS == 1 {
            return &self.buckets[0];
        }
        &self.buckets[FixedState::default().hash_one(key) as usize % BUCKETS]
    }

    /// Returns the value stored for `key`, if any.
    #[inline(always)]
    pub fn get(&self, key: &K) -> Option<&V> {
        let mut node = self.bucket(key).get()?;
        while node.key != *key {
            node = node.next.get()?;
        }
        Some(&node.value)
    }

    /// Returns the value stored for `key`. If there is none, calls `make` and inserts the result.
    /// Threads that race to insert the same key all get the value that was inserted first.
    #[inline(always)]
    pub fn get_or_try_insert<E>(
        &self,
        key: K,
        make: impl FnOnce() -> Result<V, E>,
    ) -> Result<&V, E> {
        match self.get(&key) {
            Some(value) => Ok(value),
            None => self.make_and_insert(key, make),
        }
    }

    #[cold]
    #[inline(never)]
    fn make_and_insert<E>(&self, key: K, make: impl FnOnce() -> Result<V, E>) -> Result<&V, E> {
        Ok(self.insert(key, make()?))
    }

    /// Inserts `value` unless `key` already has a value, and returns the value that is in the map.
    pub fn insert(&self, key: K, value: V) -> &V {
        let mut link = self.bucket(&key);
        let mut new = Box::new(Node { key, value, next: OnceBox::new() });
        loop {
            let refused = link.set(new).err();
            let node = link.get().expect("it was set, by this thread or another");
            match refused {
                Some(refused) if refused.key != node.key => new = refused,
                _ => return &node.value,
            }
            link = &node.next;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn threads_that_race_get_the_same_values() {
        let map = AppendMap::<u32, usize, 4>::new();
        let fill = |thread| (0..200).map(|key| *map.insert(key, thread)).collect::<Vec<_>>();
        let (first, second) = std::thread::scope(|scope| {
            let other = scope.spawn(|| fill(1));
            (fill(2), other.join().unwrap())
        });
        assert_eq!(first, second);
        assert_eq!(map.count(), 200);
        assert_eq!(map.get(&200), None);
    }
}
