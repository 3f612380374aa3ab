//! Compares names, and finds them among the fields of a table.

/// Tests `a == b`. Most names have at most 16 bytes, and those are compared without a call to
/// `memcmp`.
#[inline(always)]
pub(crate) fn same_name(a: &str, b: &str) -> bool {
    fn same_ends<const N: usize>(a: &[u8], b: &[u8]) -> bool {
        a.first_chunk::<N>() == b.first_chunk() && a.last_chunk::<N>() == b.last_chunk()
    }
    let a = a.as_bytes();
    let b = b.as_bytes();
    a.len() == b.len()
        && match a.len() {
            1 => a[0] == b[0],
            2..4 => same_ends::<2>(a, b),
            4..8 => same_ends::<4>(a, b),
            8..=16 => same_ends::<8>(a, b),
            _ => a == b,
        }
}

const BUCKETS: usize = 128;

/// A small hash index that says where to start the search for a name among a table's fields.
pub(super) struct NameIndex {
    /// For each bucket, the index of the first field whose name hashes to that bucket. The index is
    /// 255 if there is no such field among the first 255. A search may therefore start too early,
    /// but never too late.
    starts: [u8; BUCKETS],
}

#[inline(always)]
fn bucket(name: &str) -> usize {
    let bytes = name.as_bytes();
    let [first, last] = [bytes.first(), bytes.last()].map(|byte| byte.copied().unwrap_or(0));
    (usize::from(first) + 5 * usize::from(last) + 11 * bytes.len()) % BUCKETS
}

impl NameIndex {
    pub fn new<'n>(names: impl Iterator<Item = &'n str>) -> Self {
        let mut starts = [u8::MAX; BUCKETS];
        for (position, name) in (0..u8::MAX).zip(names) {
            let start = &mut starts[bucket(name)];
            *start = position.min(*start);
        }
        Self { starts }
    }

    /// The lowest index that a field called `name` can have.
    #[inline(always)]
    pub fn start(&self, name: &str) -> usize {
        self.starts[bucket(name)].into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn same_name_is_equality() {
        let changed = |len: usize| {
            (0..=len).map(move |at| (0..len).map(|i| if i == at { 'b' } else { 'a' }).collect())
        };
        let names: Vec<String> = (0..20).flat_map(changed).collect();
        for a in &names {
            names.iter().for_each(|b| assert_eq!(same_name(a, b), a == b, "{a} {b}"));
        }
    }

    #[test]
    fn no_search_starts_after_its_name() {
        let mut names: Vec<_> = (0..300).map(|number| format!("field_{number}")).collect();
        names.extend(["late".to_owned(), String::new()]);
        let index = NameIndex::new(names.iter().map(String::as_str));
        for (position, name) in names.iter().enumerate() {
            assert!(index.start(name) <= position, "{name}");
        }
    }
}
