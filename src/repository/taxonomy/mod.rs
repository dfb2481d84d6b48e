//! The vocabulary of triage: what sort of issue this is, how bad, and which facts it needs.

mod category;
mod checklist;
mod field;

pub use category::{Category, Kind, Severity};
pub use checklist::{Checklist, Item, Known, Need, Standing};
pub use field::Field;

/// Folds `Build Issue`, `build-issue` and `BuildIssue` into one spelling.
fn squash(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
}

/// Whether `name` spells one of the space-separated `names`.
fn is_one_of(name: &str, names: &str) -> bool {
    let name = squash(name);
    names.split_whitespace().any(|known| squash(known) == name)
}
