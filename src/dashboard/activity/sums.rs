//! Sums by key. They are stored as a list of pairs.

use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

/// In the order of their keys.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Sums<K, V = u64>(Vec<(K, V)>);

impl<K: Copy + Ord, V: Copy + Default + AddAssign> Sums<K, V> {
    pub fn add(&mut self, key: K, value: V) {
        let index = self.0.partition_point(|(other, _)| *other < key);
        match self.0.get_mut(index) {
            Some((other, sum)) if *other == key => *sum += value,
            _ => self.0.insert(index, (key, value)),
        }
    }

    pub fn merge(&mut self, other: &Self) {
        other.iter().for_each(|(key, value)| self.add(key, value));
    }

    pub fn get(&self, key: K) -> V {
        self.iter().find(|(other, _)| *other == key).map(|(_, sum)| sum).unwrap_or_default()
    }

    pub fn total(&self) -> V {
        let mut total = V::default();
        self.iter().for_each(|(_, sum)| total += sum);
        total
    }

    pub fn iter(&self) -> impl Iterator<Item = (K, V)> {
        self.0.iter().copied()
    }
}

impl<K: Copy + Ord> Sums<K> {
    /// How often each key occurs.
    pub fn counting(keys: impl IntoIterator<Item = K>) -> Self {
        let mut sums = Self::default();
        keys.into_iter().for_each(|key| sums.add(key, 1));
        sums
    }
}

impl<K, V> Default for Sums<K, V> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sums_merge_and_stay_in_order() {
        let mut sums = Sums::counting([3, 1, 3]);
        sums.merge(&Sums::counting([2, 3, 4]));
        assert_eq!(Vec::from_iter(sums.iter()), [(1, 1), (2, 1), (3, 3), (4, 1)]);
        assert_eq!([sums.get(3), sums.get(9), sums.total()], [3, 0, 6]);
    }
}
