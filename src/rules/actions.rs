//! Tells a sentence on what someone did from one on how things are.

use crate::text::phrases::action::{CIRCUMSTANCES, LEAD_INS, NO_STEP, PREDICATES, VERBS};
use crate::text::words::fold;

const MAX_WORDS: usize = 60;

pub fn tells_an_action(sentence: &str) -> bool {
    let folded = fold(sentence);
    let words: Vec<&str> = folded.split(' ').take(MAX_WORDS).collect();
    let follows_lead_in = words.windows(2).any(|pair| match pair {
        [before, verb] => {
            (LEAD_INS.lists(before) && VERBS.lists(verb))
                || (matches!(*before, "i" | "we") && verb.ends_with("ed") && !NO_STEP.lists(verb))
        }
        _ => false,
    });
    follows_lead_in || opens_with_action(&folded) || CIRCUMSTANCES.any_in(&folded)
}

/// "Open a file", or "Sorting by date loses a row". `folded` is one sentence.
pub fn opens_with_action(folded: &str) -> bool {
    let mut words = folded.split(' ');
    words.next().is_some_and(|first| VERBS.lists(first))
        && words.next().is_some_and(|second| !PREDICATES.lists(second))
}
