//! Compares names whatever their spelling.

/// Folds `Build Issue`, `build-issue` and `BuildIssue` into one spelling.
fn squash(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
}

/// Whether `name` spells one of the space-separated `names`.
pub fn is_one_of(name: &str, names: &str) -> bool {
    let name = squash(name);
    names.split_whitespace().any(|known| squash(known) == name)
}
