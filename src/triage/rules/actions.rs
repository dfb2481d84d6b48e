//! Tells a sentence on what someone did from one on how things are.

use super::words::{Phrases, fold};

const MAX_WORDS: usize = 60;

const VERBS: Phrases = Phrases(
    "open*, click*, press*, tap, taps, tapp*, drag*, drop, run, runs, running, ran, start*, launch*, call*, type, typed, typing, \
     enter*, select*, creat*, add, adds, added, adding, delet*, remov*, load*, save, saved, saving, upload*, download*, import*, \
     export*, send*, sent, pass, passing, set, setting, scroll*, resiz*, switch*, go, going, went, navigat*, log, logging, sign, \
     signing, submit*, paste*, pasting, make, making, connect*, restart*, put, hit, hover*, visit*, choose, choosing, chose, pick*, \
     edit, editing, chang*, mov*, copy*, renam*, sort*, filter*, search*, sync*, push*, pull*, deploy*, execut*, enabl*, disabl*, \
     toggl*, clos*, refresh*, reload*, play*, rotat*, swip*, zoom*, writ*, pars*, convert*, print*, turn, plug*, leave, clone*",
);
/// What stands before a verb that someone does, or is told to do.
const LEAD_INS: Phrases = Phrases(
    "i, im, am, ive, we, you, someone, user, users, just, simply, then, when, after, by, double, right, try, first",
);
/// What people did about a fault, and not to bring it on.
const NO_STEP: Phrases = Phrases(
    "tried, checked, noticed, looked, need, needed, expected, wanted, asked, reported, mentioned, installed, reinstalled, \
     upgraded, updated, downgraded, cleared, used, hoped, attached, tested, confirmed, realized, realised, figured, reverted",
);
/// After one of these, a sentence's first word was a noun: "Export is blank".
const PREDICATES: Phrases = Phrases(
    "is, are, was, isnt, arent, does, doesnt, has, fails, still, never, wont, just, only, shows, gives, button, page, screen, of",
);
const CIRCUMSTANCES: Phrases = Phrases(
    "happens when, happens if, happens after, happens with, occurs when, only when, only with, only if, whenever, every time i",
);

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
    follows_lead_in
        || opens_with_action(&folded)
        || CIRCUMSTANCES.iter().any(|it| folded.contains(it))
}

/// "Open a file", or "Sorting by date loses a row". `folded` is one sentence.
pub fn opens_with_action(folded: &str) -> bool {
    let mut words = folded.split(' ');
    words.next().is_some_and(|first| VERBS.lists(first))
        && words.next().is_some_and(|second| !PREDICATES.lists(second))
}
