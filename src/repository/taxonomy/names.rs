//! Compares names whatever their spelling.

/// Folds `Build Issue`, `build-issue` and `BuildIssue` into one spelling. `C++` and `C#` differ
/// from `C`.
fn squash(name: &str) -> impl Iterator<Item = char> {
    let is_kept = |c: &char| c.is_alphanumeric() || matches!(c, '+' | '#');
    name.chars().filter(is_kept).flat_map(char::to_lowercase)
}

/// Whether `name` spells one of the space-separated `names`.
pub fn is_one_of(name: &str, names: &str) -> bool {
    names.split_whitespace().any(|known| squash(known).eq(squash(name)))
}

/// Whether two labels differ only in letter case, spaces and punctuation.
pub fn same_label(one: &str, other: &str) -> bool {
    one == other || (squash(one).next().is_some() && squash(one).eq(squash(other)))
}
