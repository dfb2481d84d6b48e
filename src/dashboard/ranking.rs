//! Picks the top of a list. The lists are short, and each use of `sort` adds kilobytes to the bundle.

/// The `limit` items of highest rank, in that order. Equals keep their order.
pub fn highest<T, R: Ord>(
    items: impl IntoIterator<Item = T>,
    limit: usize,
    rank: impl Fn(&T) -> R,
) -> Vec<T> {
    let mut top = Vec::new();
    for item in items {
        top.insert(top.partition_point(|other| rank(other) >= rank(&item)), item);
        top.truncate(limit);
    }
    top
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_highest_come_first_and_equals_keep_their_order() {
        assert_eq!(
            highest(["a", "bb", "ccc", "dd", "e"], 3, |word| word.len()),
            ["ccc", "bb", "dd"]
        );
    }
}
