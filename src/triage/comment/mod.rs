//! Every word that the bot says on an issue. Other people's text enters only through `inert`.

mod answers;
mod brief;
mod findings;
mod notices;
mod phrasing;
mod quoting;

pub use self::brief::summary;
use self::phrasing::{helpers, mention, names, small};
use super::agents::response::Wording;
use super::case::Case;
use super::gate::{COMMENTS_BEFORE_PAUSE, MAX_COMMENTS};
use super::state::{Message, Reply, State};
use crate::repository::taxonomy::{Field, Kind, Need};
use crate::text::inert;

/// What people see of `reply`, given the `state` that its turn leaves.
pub fn render(case: &Case, state: &State, reply: &Reply, wording: &Wording) -> String {
    let mut blocks = match &reply.message {
        Message::Questions { round, of, fields } => {
            questions(case, state, reply, (*round, *of), fields, wording)
        }
        Message::Passage => findings::answer(state, reply),
        Message::Brief(kind) => brief::brief(case, state, &reply.to, *kind, wording),
        Message::Escalation { cause, mentions } => {
            brief::escalation(case, state, &reply.to, *cause, mentions, wording)
        }
        Message::PrivateReporting => notices::private_reporting(case, state, reply),
        Message::Stopped => vec![
            "Understood, I won't ask you anything more here. `/diagnose` brings me back.".into(),
        ],
        Message::Resumed { round, of, .. } => vec![
            "I'm listening again, and my questions above still stand.".into(),
            small(&format!("Loop {round} of {of}")),
        ],
        Message::Hint { field } => notices::hint(case, state, reply, *field),
        Message::Help => notices::help(),
        Message::Reminder => vec![notices::reminder(case)],
        Message::Closing => vec![
            "No answer has come, so I'm closing this for now. Answer in a comment, and it reopens."
                .into(),
        ],
        Message::Notice | Message::Inherited { .. } => Vec::new(),
    };
    blocks.extend(notices::blocks(state, reply));
    blocks.extend(limit_notice(case, state, reply).map(small));
    blocks.retain(|block| !block.is_empty());
    if notices::is_call_alone(reply) {
        return blocks.join("\n\n");
    }
    format!("{} {}", address(state, reply), blocks.join("\n\n"))
}

/// Someone who has said `/stop` is named but not notified, except to tell them that we heard it.
fn address(state: &State, reply: &Reply) -> String {
    let is_stopped = state.conversation(&reply.to).is_some_and(|one| one.is_stopped());
    if is_stopped && reply.message != Message::Stopped {
        inert::inline(&format!("@{}", reply.to))
    } else {
        mention(reply.to.as_str())
    }
}

fn questions(
    case: &Case,
    state: &State,
    reply: &Reply,
    (round, of): (u8, u8),
    fields: &[Field],
    wording: &Wording,
) -> Vec<String> {
    let is_author = reply.to == case.thread.issue.author;
    let questions = wording.all_questions(case, fields);
    let details = if questions.len() == 1 { "One detail" } else { "A few details" };
    let opening = match (round, case.category.kind()) {
        (1, _) if !is_author => {
            format!("Thanks for joining in. {details} of your case would help:")
        }
        (1, _) if let Some(greeting) = &case.policy.config.greeting => {
            format!("{greeting}\n\n{details} would help:")
        }
        (1, Kind::Feature) => format!("Thanks for the idea. {details} would help others weigh it:"),
        (1, Kind::Question) => format!("Thanks for asking. {details} would help others answer:"),
        (1, _) => format!("Thanks for the report. {details} would help the maintainers:"),
        _ if questions.len() == 1 => "Thanks. One more question:".to_owned(),
        _ => "Thanks. A few more questions:".to_owned(),
    };
    let list = questions.iter().enumerate().map(|(index, question)| {
        let hint = fields.get(index).and_then(|field| case.checklist.hint(*field));
        let hint = hint.map(|hint| small(&inert::inline(hint)));
        let hint = hint.map(|hint| format!("\n   {hint}")).unwrap_or_default();
        format!("{}. {}{hint}", index + 1, inert::inline(question))
    });
    let overdue = case.missing().into_iter().filter(|field| {
        !fields.contains(field)
            && case.conversation.asked_fields.contains(field)
            && case.checklist.item(*field).is_some_and(|item| item.need == Need::Required)
    });
    let reminder = match names(overdue) {
        overdue if overdue.is_empty() || round == 1 => String::new(),
        overdue => format!("Still open from before: {overdue}."),
    };
    let how = match (round, is_author) {
        (1, true) => {
            "Reply here or edit the issue; \"I don't know\" is a fine answer. \
             `/stop` ends my questions, and others can join with `/diagnose`."
        }
        (1, false) => "\"I don't know\" is a fine answer. `/stop` ends my questions.",
        _ if round >= of => "After this I hand over to the maintainers. `/stop` ends my questions.",
        _ => "`/stop` ends my questions.",
    };
    vec![
        opening,
        list.collect::<Vec<_>>().join("\n"),
        reminder,
        findings::related(state, Some(reply.id)),
        small(&format!("Loop {round} of {of} · {}{how}", helpers(case, state))),
    ]
}

/// Our last comment before a limit says so, so that people know why we stop.
fn limit_notice(case: &Case, state: &State, reply: &Reply) -> Option<&'static str> {
    let earlier =
        case.thread.replies.iter().take_while(|posted| posted.reply.id != reply.id).count();
    match earlier + case.thread.damaged.len() + 1 {
        COMMENTS_BEFORE_PAUSE if !state.is_extended => Some(
            "That is ten comments from me, so I pause until a maintainer says `/bot loop-again`.",
        ),
        MAX_COMMENTS => Some("This is my last comment on this issue."),
        _ => None,
    }
}
