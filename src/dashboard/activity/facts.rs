//! Tells learning what came of a conversation, from its records.

use crate::learning::ConversationFacts;
use crate::repository::taxonomy::Field;
use crate::triage::record::RunRecord;
use crate::triage::stage::Stage;

/// `None` if the issue was never triaged. A question or a match counts only once it is on GitHub:
/// nobody can answer or dispute a draft.
pub fn facts_of(runs: &[RunRecord]) -> Option<ConversationFacts> {
    let first = runs.iter().find(|run| run.category.is_some())?;
    // The first person we talk to, who is the author, speaks for the issue.
    let is_authors =
        |run: &&RunRecord| run.category.is_some() && run.participant == first.participant;
    let authors: Vec<_> = runs.iter().filter(is_authors).collect();
    let mut facts = ConversationFacts {
        began_at: first.at,
        missing: first.missing.clone(),
        is_briefed: authors.iter().any(|run| run.stage == Some(Stage::Briefed)),
        is_disputed: runs.iter().any(|run| !run.disputed.is_empty()),
        ..ConversationFacts::default()
    };
    for (index, run) in authors.iter().enumerate().filter(|(_, run)| run.comment_id.is_some()) {
        // A record shows no answer to a question of last resort, which is never listed as missing.
        for &field in run.asked.iter().filter(|field| run.missing.contains(field)) {
            add(&mut facts.asked, field);
            if is_answered(field, run, &authors[index + 1..]) {
                add(&mut facts.answered, field);
            }
        }
        run.duplicates.iter().for_each(|number| add(&mut facts.matches, *number));
    }
    Some(facts)
}

/// Another category has another checklist, which may simply not want the field.
fn is_answered(field: Field, asking: &RunRecord, later: &[&RunRecord]) -> bool {
    later.iter().any(|run| run.category == asking.category && !run.missing.contains(&field))
}

fn add<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        list.push(item);
    }
}
