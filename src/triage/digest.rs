//! The digests that tell us that a text has changed. They are stored, so their definition is fixed:
//! it depends on GitHub's text alone, and on no rule and no redaction.

use crate::text;

const DIGITS: usize = 12;
/// Digests without it are of version 1, and were taken of redacted text.
const VERSION_2: &str = "2:";

/// Of the words of `text`, so a change of white space is no change.
pub fn of_words(text: &str) -> String {
    text::digest(text::one_line(text), DIGITS)
}

/// Of several texts, in order.
pub fn of_texts<'a>(texts: impl IntoIterator<Item = &'a str>) -> String {
    let words: Vec<_> = texts.into_iter().map(text::one_line).collect();
    format!("{VERSION_2}{}", text::digest(words.join("\0"), DIGITS))
}

/// Whether texts have changed since `stored` was taken. `current` is their digest now.
///
/// A digest of version 1 also differs when only our redaction has changed, so it shows an edit only
/// if GitHub has reported one.
pub fn shows_edit(stored: &str, current: &str, redacted: &[&str], is_reported: bool) -> bool {
    if stored.starts_with(VERSION_2) {
        stored != current
    } else {
        is_reported && stored != of_words(&redacted.join("\0"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_definitions_are_fixed() {
        assert_eq!(of_words(" Export\r\n crashes"), "19bbcb4edbb2");
        assert_eq!(of_texts(["Export  crashes", "It crashes.\n"]), "2:198068fb5f38");
    }

    #[test]
    fn a_change_of_redaction_is_no_edit() {
        let stored = of_words("Title\0key: [redacted]");
        assert!(!shows_edit(&stored, "", &["Title", "key: value"], false));
        assert!(!shows_edit(&stored, "", &["Title", "key: [redacted]"], true));
        assert!(shows_edit(&stored, "", &["Title", "Other words"], true));
    }
}
