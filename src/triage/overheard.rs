//! What we take from comments that are not written to us. The rules read them, and no model does.

use super::cause::{AuthorsMove, Circumstances};
use super::orders;
use super::state::State;
use super::thread::{Thread, ThreadComment};
use crate::ids::Login;
use crate::repository::config::Config;
use crate::repository::taxonomy::Category;
use crate::rules::{self, Context, Intent, SeverityClaim};

/// Of the comments that are new in one turn, we read the newest.
const MAX_COMMENTS: usize = 10;

/// What maintainers have said since the last turn.
#[derive(Debug, Clone, Default)]
pub struct MaintainersWord {
    pub category: Option<Category>,
    pub severity: Option<SeverityClaim>,
    pub denies_vulnerability: bool,
    pub denies_duplicate: bool,
    /// The last of them says that nothing more is needed.
    pub is_satisfied: bool,
    /// The last of them has taken the issue up, and asks nothing of the author.
    pub has_enough: bool,
}

impl MaintainersWord {
    pub fn read(thread: &Thread, state: &State, config: &Config, known: &Circumstances) -> Self {
        let mut word = Self::default();
        let context = Context { reporter: thread.issue.author.to_string(), ..Context::after(&[]) };
        for comment in unheard(thread, state).filter(|one| known.maintainers.contains(&one.author))
        {
            let reading = rules::read_comment(&comment.body, &context);
            let commands = || comment.commands.iter();
            let severity = commands().find_map(orders::severity).map(SeverityClaim::Is);
            word.category =
                commands().find_map(orders::category).or(reading.category).or(word.category);
            word.severity = severity.or(reading.severity).or(word.severity);
            word.denies_vulnerability |= reading.denies_vulnerability;
            word.denies_duplicate |= reading.denies_duplicate;
            if comment.commands.is_empty() && comment.author != thread.issue.author {
                let takes_over = !config.keep_asking_after_maintainer
                    && !reading.asks_reporter
                    && !matches!(reading.intent, Intent::Chatter | Intent::AutoReply);
                word.is_satisfied = reading.is_satisfied;
                word.has_enough = reading.is_satisfied || takes_over;
            }
        }
        word
    }
}

/// The comments that came after the last turn, oldest first.
pub fn unheard<'a>(
    thread: &'a Thread,
    state: &State,
) -> impl DoubleEndedIterator<Item = &'a ThreadComment> + use<'a> {
    let heard = state.overheard_through.max(state.settled_through);
    let first = thread.comments.partition_point(|comment| comment.id <= heard);
    thread.comments.iter().skip(first.max(thread.comments.len().saturating_sub(MAX_COMMENTS)))
}

/// Whether `who` is neither the author nor a participant.
pub fn is_bystander(thread: &Thread, state: &State, who: &Login) -> bool {
    *who != thread.issue.author && state.conversation(who).is_none()
}

/// The bystanders who have spoken since we last obeyed a maintainer, the latest first.
pub fn bystanders<'a>(thread: &'a Thread, state: &'a State) -> impl Iterator<Item = &'a Login> {
    (thread.comments.iter().rev())
        .filter(|comment| comment.id > state.ordered_through && comment.commands.is_empty())
        .map(|comment| &comment.author)
        .filter(|who| is_bystander(thread, state, who))
}

/// Whether the author has answered whoever asked them for more, and how.
pub fn answer(thread: &Thread, done: AuthorsMove) -> Option<Intent> {
    let AuthorsMove::Comment(comment) = done else { return Some(Intent::Information) };
    let context = Context { is_awaited: true, ..Context::after(&[]) };
    let reading = rules::read_comment(&thread.comment(comment)?.body, &context);
    let informs = reading.intent.is_news()
        || reading.intent == Intent::ForSomeoneElse
        // "Why was this closed?" shows that they have not gone.
        || (reading.intent == Intent::Question && thread.issue.is_closed)
        || !reading.facts.is_empty()
        || !reading.attachments.is_empty();
    (informs && reading.noise.is_none()).then_some(reading.intent)
}

/// Someone who has pasted a credential into new or changed text, and has had no notice of it.
pub fn credential_owner<'a>(
    thread: &'a Thread,
    state: &State,
    with_issue: bool,
) -> Option<&'a Login> {
    let edited = thread.reported_edits.iter().flatten().filter_map(|id| thread.comment(*id));
    let comments = unheard(thread, state).chain(edited).filter(|one| one.has_credential);
    let issue = (with_issue && thread.issue.has_credential).then_some(&thread.issue.author);
    let mut owners = issue.into_iter().chain(comments.map(|comment| &comment.author));
    owners.find(|who| !state.warned.contains(who))
}
