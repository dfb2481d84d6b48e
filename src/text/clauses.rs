//! Splits a sentence into clauses, and tells whether a clause denies what it mentions.

use super::phrases::negation::{
    ATTACHED, CONJUNCTIONS, DENIED_AFTER, DENIERS, ENDS_SCOPE, LIST_ENDS, OPINIONS,
};

/// A denial reaches this many words.
const SCOPE_WORDS: usize = 7;
/// An item of "no crash, hang or data loss" is no longer than this.
const MAX_ITEM_WORDS: usize = 5;

/// Each clause is a slice of the sentence, without the conjunction that brings it in.
pub fn clauses(sentence: &str) -> Vec<&str> {
    let mut found = Vec::new();
    let (mut start, mut end) = (0, 0);
    for piece in sentence.split_inclusive([' ', '，', '；', '、', '—']) {
        let word = piece.trim_end();
        let before = end;
        end += piece.len();
        let is_joint = matches!(word, "-" | "–") || CONJUNCTIONS.lists(&word.to_lowercase());
        if is_joint || word.starts_with('(') {
            found.push(&sentence[start..before]);
            start = if is_joint { end } else { before };
        } else if word.ends_with([';', '，', '；', '、', '—'])
            || (word.ends_with(',')
                && !(denies(&sentence[start..end]) && is_list(&sentence[end..])))
        {
            found.push(&sentence[start..end]);
            start = end;
        }
    }
    found.push(&sentence[start..]);
    found.into_iter().map(str::trim).filter(|clause| !clause.is_empty()).collect()
}

fn denies(clause: &str) -> bool {
    let mut words = clause.rsplit(' ').take(SCOPE_WORDS);
    words.any(|word| DENIERS.lists(&word.to_lowercase().replace(['\'', '’'], "")))
}

/// Whether what follows a comma goes on with a list that ends in "or".
fn is_list(rest: &str) -> bool {
    let words = rest.split(' ').take(MAX_ITEM_WORDS).map(str::to_lowercase);
    words.take_while(|word| !ENDS_SCOPE.lists(word)).any(|word| LIST_ENDS.lists(&word))
}

/// Whether a folded clause denies the phrase that stands between `before` and `after`.
pub(super) fn is_denied(before: &str, after: &str) -> bool {
    let words = || before.split_whitespace().rev().take(SCOPE_WORDS);
    // "I don't think it is a bug" denies the bug.
    let is_opinion = words().any(|word| OPINIONS.lists(word));
    let mut scope = words().take_while(|word| is_opinion || !ENDS_SCOPE.lists(word));
    let after = after.trim_start_matches(char::is_alphanumeric).trim_start();
    scope.any(|word| DENIERS.lists(word) || ATTACHED.iter().any(|it| word.ends_with(it)))
        || DENIED_AFTER.any_starts(after)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_denied_list_stays_one_clause() {
        assert_eq!(
            clauses("No crash, hang or data loss, but it flickers (a lot) and blurs"),
            ["No crash, hang or data loss,", "it flickers", "(a lot)", "blurs"]
        );
    }
}
