//! Compares names whatever their spelling.

/// Folds `Build Issue`, `build-issue` and `BuildIssue` into one spelling. `C++` and `C#` differ
/// from `C`.
fn squash(name: &str) -> String {
    let is_kept = |c: &char| c.is_alphanumeric() || matches!(c, '+' | '#');
    name.chars().filter(is_kept).flat_map(char::to_lowercase).collect()
}

/// Whether `name` spells one of the space-separated `names`.
pub fn is_one_of(name: &str, names: &str) -> bool {
    let name = squash(name);
    names.split_whitespace().any(|known| squash(known) == name)
}

/// Whether two labels differ only in letter case, spaces and punctuation.
pub fn same_label(one: &str, other: &str) -> bool {
    let squashed = squash(one);
    one == other || (!squashed.is_empty() && squashed == squash(other))
}
