//! A number for each row that is equal only for rows whose messages have the same shape.

use foldhash::HashMap;

/// The keys of a chunk's rows. Each thing that a shape depends on, such as a length or a null,
/// takes as many bits of them as its values need.
pub(super) struct Keys {
    len: usize,
    /// Empty while all rows have one shape.
    keys: Vec<u64>,
    bits_used: u32,
}

impl Keys {
    pub fn new(len: usize) -> Self {
        Self { len, keys: Vec::new(), bits_used: 0 }
    }

    /// Tells rows apart by `feature`.
    pub fn add(&mut self, feature: impl Fn(usize) -> u32) {
        let bounds = |(least, most): (u32, u32), value: u32| (least.min(value), most.max(value));
        let (least, most) = (0..self.len).map(&feature).fold((u32::MAX, 0), bounds);
        if least >= most {
            return;
        }
        let bits = (most - least).ilog2() + 1;
        if self.bits_used + bits > u64::BITS {
            let (numbers, _) = self.number();
            self.keys = numbers.into_iter().map(u64::from).collect();
            self.bits_used = self.len.ilog2() + 1;
        }
        self.keys.resize(self.len, 0);
        for (row, key) in self.keys.iter_mut().enumerate() {
            *key |= u64::from(feature(row) - least) << self.bits_used;
        }
        self.bits_used += bits;
    }

    /// The number of each row's shape, and the first row of each shape in ascending order. The
    /// numbers are left out if all rows have one shape.
    pub fn number(&self) -> (Vec<u32>, Vec<usize>) {
        if self.keys.is_empty() {
            return (Vec::new(), (0..self.len.min(1)).collect());
        }
        let mut first_rows = Vec::new();
        let mut known = HashMap::default();
        let number = |(row, &key)| {
            *known.entry(key).or_insert_with(|| {
                first_rows.push(row);
                first_rows.len() as u32 - 1
            })
        };
        let numbers = self.keys.iter().enumerate().map(number).collect();
        (numbers, first_rows)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_stay_apart_when_their_features_pass_64_bits() {
        let mut keys = Keys::new(40);
        for feature in 0..20 {
            keys.add(|row| if row / 2 == feature { u32::MAX } else { 0 });
        }
        let (numbers, first_rows) = keys.number();
        assert!(numbers.iter().enumerate().all(|(row, &number)| number as usize == row / 2));
        assert_eq!(first_rows, (0..40).step_by(2).collect::<Vec<_>>());
    }
}
