//! The short comments: notices, hints, help, a reminder.

use super::findings;
use super::phrasing::{mention, names, small};
use crate::repository::taxonomy::Field;
use crate::text::commands::{COMMANDS, CommandSpec};
use crate::text::inert;
use crate::triage::case::Case;
use crate::triage::stage::Stage;
use crate::triage::state::{Message, Reply, State};

/// What `reply` adds to its message, or all that it says if it is a notice alone.
pub fn blocks(state: &State, reply: &Reply) -> Vec<String> {
    let notices = &reply.notices;
    let credential = notices.credential_of.as_ref().map(|owner| {
        let to = if *owner == reply.to { String::new() } else { mention(owner.as_str()) + " " };
        format!(
            "{to}What you posted seems to hold a credential. If it is real, please revoke it now: \
             an edit leaves it in the history and in the e-mails that have gone out."
        )
    });
    let duplicate = notices.has_duplicate.then(|| duplicate(state, reply));
    let blocks = duplicate.into_iter().flatten().chain(credential);
    blocks.chain(call(reply)).collect()
}

fn duplicate(state: &State, reply: &Reply) -> Vec<String> {
    let mut shown = state.shared_findings.iter().filter(|shared| shared.reply == reply.id);
    if !shown.any(|shared| shared.finding.breaks_silence()) {
        return vec!["I pointed to an older issue here, and have taken that back.".into()];
    }
    vec![
        "This may have been reported before.".into(),
        findings::related(state, Some(reply.id)),
        small("If yours is a different problem, say so and I'll take this back."),
    ]
}

fn call(reply: &Reply) -> Option<String> {
    let people: Vec<_> = reply.notices.calls.iter().map(|name| mention(name)).collect();
    let why = match reply.notices.is_security {
        true => "It may concern security.",
        false => "It reports critical harm.",
    };
    (!people.is_empty()).then(|| format!("{}, could you take a look? {why}", people.join(" ")))
}

/// Whether `reply` speaks only to those whom it calls.
pub fn is_call_alone(reply: &Reply) -> bool {
    reply.message == Message::Notice
        && reply.notices.credential_of.is_none()
        && !reply.notices.has_duplicate
}

pub fn private_reporting(case: &Case, state: &State, reply: &Reply) -> Vec<String> {
    if state.conversation(&reply.to).is_some_and(|one| one.stage() != Stage::Confidential) {
        return vec!["I had posted a notice here, and have taken it back.".into()];
    }
    let policy = match case.thread.issue.url.rsplit_once("/issues/") {
        Some((repository, _)) => format!("[security policy]({repository}/security/policy)"),
        None => "security policy".to_owned(),
    };
    vec![
        format!(
            "This may describe a security vulnerability, and this issue is public. Please report \
             it privately instead, through the repository's Security tab or as its {policy} says, \
             and consider removing the details here."
        ),
        small("If it is not a security issue, say so and I'll take this back."),
    ]
}

/// Where to find the answer for `field`: as the form or the configuration says, else the docs.
pub fn hint(case: &Case, state: &State, reply: &Reply, field: Field) -> Vec<String> {
    let mut shown = state.shared_findings.iter().filter(|shared| shared.reply == reply.id);
    let subject = names([field]);
    match case.checklist.hint(field) {
        Some(hint) => vec![
            format!("On the {subject}, this project says:"),
            format!("> {}", inert::inline(hint)),
        ],
        None if shown.any(|shared| shared.finding.is_answer()) => findings::answer(state, reply),
        None => vec![general_hint(field).map(str::to_owned).unwrap_or_else(|| {
            format!(
                "I couldn't find where this project shows the {subject}. Leave it out, and tell us \
                 what you can of the rest."
            )
        })],
    }
}

/// For a field that means the same in every project.
fn general_hint(field: Field) -> Option<&'static str> {
    Some(match field {
        Field::StepsToReproduce => {
            "List what you did, in order, up to the moment that it went wrong, so that someone \
             else can do the same."
        }
        Field::ErrorMessage | Field::StackTrace => {
            "I mean any message that appeared when it went wrong: in a window, a terminal or a \
             log. If you saw none, just say so."
        }
        Field::ActualBehavior => "Say what you saw, in your own words. A sentence is enough.",
        Field::OperatingSystem => {
            "I mean the system of your computer or phone, such as Windows 11 or Android 15."
        }
        _ => return None,
    })
}

pub fn help() -> Vec<String> {
    let row = |spec: &CommandSpec| {
        let usage = format!("{} {}", spec.spellings.first().unwrap_or(&""), spec.arguments);
        let who = if spec.is_for_maintainers { "Maintainers" } else { "Anyone" };
        format!("| `{}` | {who} | {} |", usage.trim().replace('|', "\\|"), spec.effect)
    };
    let rows: Vec<_> = COMMANDS.iter().map(row).collect();
    vec![
        "These are my commands:".into(),
        format!("| Command | Who | Effect |\n|---|---|---|\n{}", rows.join("\n")),
    ]
}

pub fn reminder(case: &Case) -> String {
    let unanswered = &case.policy.config.unanswered;
    let days_left = unanswered.close_after_days.zip(unanswered.remind_after_days);
    let warning = match days_left.map(|(close, remind)| close.saturating_sub(remind)) {
        None => String::new(),
        Some(..=1) => " Without one it will be closed in a day, and an answer reopens it.".into(),
        Some(days) => {
            format!(" Without one it will be closed in {days} days, and an answer reopens it.")
        }
    };
    format!("A reminder: this issue is waiting for your answer to the questions above.{warning}")
}
