//! What the people who are not talking to us have said. The rules read it, and no model does.

use super::participant::Participant;
use super::statement::{Round, Statement};
use crate::ids::Login;
use crate::repository::taxonomy::{Field, Standing};
use crate::rules::{Intent, denies_an_error};
use crate::text::lines::{is_quoted, prose};
use crate::text::markup::mentions;
use crate::text::words::fold;
use crate::triage::case::Case;
use crate::triage::thread::{Thread, ThreadComment};

/// A shorter quote could be anyone's words.
const MIN_QUOTED_WORDS: usize = 4;
const MAX_QUOTED_LINES: usize = 20;

/// A comment by a maintainer or a bystander.
#[derive(Debug, Clone)]
pub struct OtherComment<'a> {
    pub comment: &'a ThreadComment,
    pub statement: Statement,
    pub is_by_maintainer: bool,
}

/// The comments of everyone but the author that came after the last turn, oldest first.
pub fn unheard<'a>(case: &Case<'a>) -> Vec<OtherComment<'a>> {
    let author = &case.thread.issue.author;
    let comments = case.thread.unheard(&case.state);
    let others = comments.filter(|it| it.author != *author || case.is_maintainer(author));
    let read = |comment: &'a ThreadComment| OtherComment {
        comment,
        statement: read(case.thread, comment),
        is_by_maintainer: case.is_maintainer(&comment.author),
    };
    others.map(read).collect()
}

/// As an answer to our last questions to the author.
pub fn read(thread: &Thread, comment: &ThreadComment) -> Statement {
    let fields = thread.questions_to(&thread.issue.author).next().unwrap_or_default().to_vec();
    let round = Round { fields, own: Vec::new() };
    Statement::of_comment(comment, round, Vec::new(), thread.bot.as_str())
}

/// The bystanders whose comments supply what the author's report lacks: those that earlier turns
/// drew on, and the new ones that give one of the `missing` fields.
pub fn suppliers(
    case: &Case,
    unheard: &[OtherComment],
    mut missing: Vec<Field>,
) -> Vec<Participant> {
    let thread = case.thread;
    let earlier = case.state.bystander_comments.iter().filter_map(|(id, _)| thread.comment(*id));
    let mut found: Vec<_> =
        earlier.map(|it| Participant::of_bystander(read(thread, it), &it.author)).collect();
    missing.retain(|field| !found.iter().any(|one| one.values.contains_key(field)));
    for OtherComment { comment, statement, is_by_maintainer } in unheard {
        // A maintainer who names a version or a step is more likely asking than telling.
        let tells = !is_by_maintainer && !statement.asks && !statement.is_vulnerability;
        if tells && thread.is_bystander(&case.state, &comment.author) {
            let bystander = Participant::of_bystander(statement.clone(), &comment.author);
            if missing.extract_if(.., |field| bystander.values.contains_key(field)).count() > 0 {
                found.push(bystander);
            }
        }
    }
    found
}

/// Whether a participant's comment is written to us. A comment answers whoever last spoke to its
/// writer, unless it says otherwise.
pub fn is_for_us(case: &Case, statement: &Statement) -> bool {
    let thread = case.thread;
    let Some(comment) = statement.comment.and_then(|id| thread.comment(id)) else { return true };
    if addresses_us(thread, comment) {
        return true;
    }
    let who = &comment.author;
    let mut ours = thread.replies_to(who).map(|posted| posted.position);
    let last_of_ours = ours.find(|position| *position < comment.id).unwrap_or_default();
    let (maintainers, others): (Vec<_>, Vec<_>) = (thread.comments.iter())
        .filter(|other| last_of_ours < other.id && other.id < comment.id)
        .filter(|other| other.author != *who && other.commands.is_empty())
        .partition(|other| case.is_maintainer(&other.author));
    if !maintainers.is_empty() && !case.policy.config.keep_asking_after_maintainer {
        return false;
    }
    let turns_to_them =
        |other: &&ThreadComment| names(other, who) || prose(&other.body).any(|it| it.contains('?'));
    statement.intent != Intent::ForSomeoneElse
        && (answers_us(statement) || !others.iter().any(turns_to_them))
}

/// A bare "no" or one sentence fits anyone's question, so it takes two answers where we asked for two.
fn answers_us(statement: &Statement) -> bool {
    let asked = &statement.round.fields;
    let facts = asked.iter().filter_map(|field| statement.facts.get(*field));
    let given = facts.filter(|it| it.standing == Standing::Given && !denies_an_error(&it.value));
    given.count() + statement.answers.len() >= asked.len().clamp(1, 2)
}

/// Whether the comment gives us a command, names us or quotes us.
fn addresses_us(thread: &Thread, comment: &ThreadComment) -> bool {
    let quoted = comment.body.lines().filter(|line| is_quoted(line)).take(MAX_QUOTED_LINES);
    let mut quotes = quoted.map(fold).filter(|quote| quote.split(' ').count() >= MIN_QUOTED_WORDS);
    // A brief repeats the writer's own words, which they may quote to anyone.
    let is_ours = |quote: String| {
        let mut earlier = thread.replies.iter().filter(|posted| posted.position < comment.id);
        earlier.any(|it| fold(&prose(&it.text).collect::<Vec<_>>().join(" ")).contains(&quote))
    };
    // With a personal token, our name is a person's too.
    !comment.commands.is_empty()
        || (thread.bot.is_app() && names(comment, &thread.bot))
        || quotes.any(is_ours)
}

fn names(comment: &ThreadComment, who: &Login) -> bool {
    let name = who.as_str().trim_end_matches("[bot]");
    prose(&comment.body).flat_map(mentions).any(|login| login.eq_ignore_ascii_case(name))
}
