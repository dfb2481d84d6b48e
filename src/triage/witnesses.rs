//! What bystanders have supplied of the things that the author's report lacks. They get no reply,
//! and the author is not asked for what the thread already has.

use super::contribution::{Contribution, Participant, Statement};
use super::overheard;
use super::state::{CasePacket, State};
use super::thread::{Thread, ThreadComment};
use crate::ids::Login;
use crate::repository::taxonomy::{Field, Standing};
use crate::rules::{Context, Endorsement, Intent};

/// The comments that earlier turns drew on, as they are now.
pub fn recall(thread: &Thread, state: &State, context: &Context) -> Vec<Participant> {
    let comments = state.witnesses.iter().filter_map(|(id, _)| thread.comment(*id));
    comments.map(|comment| read(comment, context)).collect()
}

/// The new comments that supply one of the `missing` fields, and those that the author points to.
pub fn find<'a>(
    (thread, state): (&Thread, &State),
    maintainers: &[Login],
    authors_news: impl Iterator<Item = &'a Statement>,
    context: &Context,
    mut missing: Vec<Field>,
) -> Vec<Participant> {
    let endorsed = authors_news.filter_map(|one| endorsed(thread, one)).map(|it| (it, true));
    // A maintainer who names a version or a step is more likely asking than telling.
    let unheard = overheard::unheard(thread, state)
        .filter(|comment| overheard::is_bystander(thread, state, &comment.author))
        .filter(|comment| !maintainers.contains(&comment.author));
    let mut found = Vec::new();
    for (comment, is_endorsed) in endorsed.chain(unheard.map(|comment| (comment, false))) {
        if missing.is_empty() {
            break;
        }
        let witness = read(comment, context);
        let tells = witness.contribution.statements.iter().all(|statement| {
            matches!(statement.intent, Intent::Information | Intent::ForSomeoneElse)
                && !statement.is_vulnerability
                && !statement.is_unaffected
                && (is_endorsed || !statement.asks_reporter)
        });
        if tells && missing.extract_if(.., |field| witness.values.contains_key(field)).count() > 0 {
            found.push(witness);
        }
    }
    found
}

fn read(comment: &ThreadComment, context: &Context) -> Participant {
    let contribution = Contribution::of_bystander(comment, context);
    let mut values = contribution.values(&CasePacket::default());
    values.retain(|_, entry| entry.standing > Standing::Unknown);
    Participant { contribution, values }
}

/// The comment meant by "exactly what @bob said".
fn endorsed<'a>(thread: &'a Thread, statement: &Statement) -> Option<&'a ThreadComment> {
    let endorsement = statement.endorses.as_ref()?;
    let mut earlier = thread.comments.iter().rev().filter(|one| Some(one.id) < statement.comment);
    earlier.find(|comment| match endorsement {
        Endorsement::Person(name) => comment.author == Login::new(name),
        Endorsement::Previous => comment.author != thread.issue.author,
    })
}
