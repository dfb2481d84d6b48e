//! Tells whether a participant's comment is written to us or to another person.

use super::case::Case;
use super::contribution::Statement;
use super::thread::{Thread, ThreadComment};
use crate::ids::Login;
use crate::repository::taxonomy::Standing;
use crate::rules::{Intent, denies_an_error};
use crate::text::words::fold;

/// Of the comments between ours and theirs, we read the newest.
const MAX_BETWEEN: usize = 5;
/// A shorter quote could be anyone's words.
const MIN_QUOTED_WORDS: usize = 4;
const MAX_QUOTED_LINES: usize = 20;

/// A comment answers whoever last spoke to its writer, unless it says otherwise.
pub fn is_for_us(case: &Case, statement: &Statement) -> bool {
    let thread = case.thread;
    let Some(comment) = statement.comment.and_then(|id| thread.comment(id)) else { return true };
    if addresses_us(thread, comment) {
        return true;
    }
    let who = &comment.author;
    let mut ours = thread.replies_to(who).map(|posted| posted.position);
    let last_of_ours = ours.find(|position| *position < comment.id).unwrap_or_default();
    let (maintainers, others): (Vec<_>, Vec<_>) = (thread.comments.iter().rev())
        .skip_while(|other| other.id >= comment.id)
        .take_while(|other| other.id > last_of_ours)
        .filter(|other| other.author != *who && other.commands.is_empty())
        .partition(|other| case.maintainers.contains(&other.author));
    if !maintainers.is_empty() && !case.policy.config.keep_asking_after_maintainer {
        return false;
    }
    let turns_to_them = |other: &&ThreadComment| mentions(other, who) || other.asks();
    statement.endorses.is_some()
        || (statement.intent != Intent::ForSomeoneElse
            && (answers_us(statement) || !others.iter().take(MAX_BETWEEN).any(turns_to_them)))
}

/// A bare "no" or one sentence fits anyone's question, so it takes two answers where we asked for two.
fn answers_us(statement: &Statement) -> bool {
    let facts = statement.asked.iter().filter_map(|field| statement.facts.get(*field));
    let given = facts.filter(|it| it.standing > Standing::Unknown && !denies_an_error(&it.value));
    given.count() >= statement.asked.len().clamp(1, 2)
}

/// Whether it gives us a command, names us or quotes us.
fn addresses_us(thread: &Thread, comment: &ThreadComment) -> bool {
    let quoted = comment.body.lines().filter_map(|line| line.trim_start().strip_prefix('>'));
    let quotes: Vec<_> = (quoted.take(MAX_QUOTED_LINES).map(fold))
        .filter(|quote| quote.split(' ').count() >= MIN_QUOTED_WORDS)
        .collect();
    // A brief repeats their own words, which they may quote to anyone.
    let mut ours = (thread.replies.iter())
        .filter(|posted| !quotes.is_empty() && posted.position < comment.id)
        .map(|posted| fold(&own_lines(&posted.text).collect::<Vec<_>>().join(" ")));
    // With a personal token, our name is a person's too.
    !comment.commands.is_empty()
        || (thread.bot.is_app() && mentions(comment, &thread.bot))
        || ours.any(|text| quotes.iter().any(|quote| text.contains(quote)))
}

fn mentions(comment: &ThreadComment, who: &Login) -> bool {
    let name = who.as_str().trim_end_matches("[bot]");
    own_lines(&comment.body).flat_map(|line| line.split('@').skip(1)).any(|rest| {
        let mut login = rest.split(|c: char| !c.is_ascii_alphanumeric() && c != '-' && c != '_');
        login.next().is_some_and(|login| login.eq_ignore_ascii_case(name))
    })
}

fn own_lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter(|line| !line.trim_start().starts_with('>'))
}
