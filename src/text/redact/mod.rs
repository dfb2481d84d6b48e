//! Takes secrets and personal data out of text, before it goes anywhere else.
//!
//! A secret is known by its format or its place in a command (`patterns`), by the name that it
//! is given (`named`), or by what it is handed to (`unnamed`). Nothing is judged by looking random
//! alone, so commit hashes, checksums and versions stay as they are.

mod lists;
mod named;
mod names;
mod patterns;
mod personal;
mod private_keys;
mod scan;
#[cfg(test)]
mod tests;
mod unnamed;
mod values;
mod views;

use std::borrow::Cow;

pub use self::scan::MASK;
use self::scan::Secret;

/// A shorter value may well recur as something else.
const MIN_REMEMBERED_BYTES: usize = 8;
const MAX_REMEMBERED: usize = 20;

/// The text with each secret replaced by [`MASK`].
pub fn redact(text: &str) -> Cow<'_, str> {
    mask(text, find(text))
}

/// Redacts the texts of one thread, in order. A secret that one of them has shown to be such is
/// known wherever it stands again, with no name beside it.
#[derive(Default)]
pub struct Redactor {
    seen: Vec<String>,
}

impl Redactor {
    pub fn redact<'a>(&mut self, text: &'a str) -> Cow<'a, str> {
        let mut secrets = find(text);
        for value in secrets.iter().filter_map(|secret| text.get(secret.span.clone())) {
            let is_distinct = value.len() >= MIN_REMEMBERED_BYTES && values::is_mixed(value);
            if is_distinct
                && self.seen.len() < MAX_REMEMBERED
                && !self.seen.iter().any(|it| it == value)
            {
                self.seen.push(value.to_owned());
            }
        }
        for (at, value) in self.seen.iter().flat_map(|it| text.match_indices(it.as_str())) {
            secrets.push(Secret { span: at..at + value.len(), is_credential: false });
        }
        mask(text, secrets)
    }
}

/// Hides `secrets`, and personal data.
fn mask(text: &str, mut secrets: Vec<Secret>) -> Cow<'_, str> {
    personal::find(text, &mut secrets);
    if secrets.is_empty() {
        return Cow::Borrowed(text);
    }

    secrets.sort_by_key(|secret| secret.span.start);
    let mut clean = String::with_capacity(text.len());
    let mut done = 0;
    for Secret { span, .. } in secrets {
        // A span that starts inside the one before only extends it.
        if let Some(kept) = text.get(done..span.start) {
            clean.push_str(kept);
            clean.push_str(MASK);
        }
        done = done.max(span.end);
    }
    clean.push_str(text.get(done..).unwrap_or_default());
    Cow::Owned(clean)
}

/// Whether text that is not yet redacted holds what is all but surely a real credential: a vendor's
/// token, a private key, or a long random value under a secret's name.
pub fn holds_credential(text: &str) -> bool {
    let is_real = |secret: &Secret| text.get(secret.span.clone()).is_some_and(values::is_real);
    find(text).iter().any(|secret| secret.is_credential && is_real(secret))
}

fn find(text: &str) -> Vec<Secret> {
    let lower_case = text.to_ascii_lowercase();
    let mut found = find_as_written(text, &lower_case);
    let view = views::of(text, &lower_case);
    if !view.text.is_empty() {
        let in_view = find_as_written(&view.text, &view.text.to_ascii_lowercase()).into_iter();
        found.extend(
            in_view.filter_map(|it| Some(Secret { span: view.source_of(&it.span)?, ..it })),
        );
    }
    found
}

fn find_as_written(text: &str, lower_case: &str) -> Vec<Secret> {
    let mut found = Vec::new();
    private_keys::find(text, &mut found);
    patterns::find(text, lower_case, &mut found);
    named::find(text, lower_case, &mut found);
    unnamed::find(text, lower_case, &mut found);
    found
}
