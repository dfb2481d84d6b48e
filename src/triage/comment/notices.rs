//! The short comments: notices, hints, help, a reminder.

use super::findings;
use super::phrasing::{mention, names, small};
use super::sentences::Sentence;
use super::writer::Writer;
use crate::repository::taxonomy::Field;
use crate::research::ResearchFinding;
use crate::text::commands::{COMMANDS, CommandSpec};
use crate::text::inert;
use crate::triage::reading::Reading;
use crate::triage::reply::{Message, Reply};

/// What `reply` adds to its message, or all that it says if it is a notice alone.
pub fn blocks(writer: Writer, reply: &Reply) -> Vec<String> {
    let notices = &reply.notices;
    let credential = notices.credential_of.as_ref().map(|owner| {
        if *owner == reply.to {
            return writer.say(reply, Sentence::RevokeCredential);
        }
        format!("{} {}", mention(owner.as_str()), Sentence::RevokeCredential.english())
    });
    let duplicate = notices.has_duplicate.then(|| duplicate(writer, reply));
    let blocks = duplicate.into_iter().flatten().chain(credential);
    blocks.chain(call(reply)).collect()
}

fn duplicate(writer: Writer, reply: &Reply) -> Vec<String> {
    let cited = writer.cited_by(reply);
    if !cited.iter().any(|finding| matches!(finding, ResearchFinding::Issue { .. })) {
        return vec!["I pointed to an older issue here, and have taken that back.".into()];
    }
    let is_fixed = cited.iter().any(|finding| finding.is_missing_fix());
    let opening =
        writer.say(reply, if is_fixed { Sentence::FixedAlready } else { Sentence::ReportedBefore });
    let closing = small(&writer.say(reply, Sentence::IfDifferent));
    [
        vec![opening, findings::related(writer, &cited)],
        findings::explained(writer, reply),
        vec![closing],
    ]
    .concat()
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

pub fn private_reporting(writer: Writer, reply: &Reply) -> Vec<String> {
    if writer.state.conversation(&reply.to).is_some_and(|one| !one.is_confidential()) {
        return vec!["I had posted a notice here, and have taken it back.".into()];
    }
    let how = match writer.case.thread.issue.url.rsplit_once("/issues/") {
        Some((repository, _)) => {
            format!(
                "Use the Security tab, or see the [security policy]({repository}/security/policy)."
            )
        }
        None => "Use the Security tab, or see the security policy.".to_owned(),
    };
    vec![
        format!("{} {how}", writer.say(reply, Sentence::ReportPrivately)),
        small("If it is not a security issue, say so and I'll take this back."),
    ]
}

/// Where to find the answer for `field`: as a model, the form or the configuration says, else the
/// docs.
pub fn hint(writer: Writer, reply: &Reply, field: Field) -> Vec<String> {
    match (writer.reading.checklist.hint(field), general_hint(field)) {
        _ if reply.is_tailored => findings::answer(writer, reply),
        (Some(hint), _) => vec![
            format!("On the {}, this project says:", names([field])),
            format!("> {}", inert::inline(hint)),
        ],
        (None, Some(hint)) if !writer.cited_by(reply).iter().any(|it| it.is_answer()) => {
            vec![hint.to_owned()]
        }
        (None, _) => findings::answer(writer, reply),
    }
}

/// Whether we can say where to find `field` without any research.
pub fn has_hint(reading: &Reading, field: Field) -> bool {
    reading.checklist.hint(field).or(general_hint(field)).is_some()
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

pub fn reminder(writer: Writer, reply: &Reply) -> String {
    let warning = match writer.case.policy.config.unanswered.days_after_reminder() {
        None => String::new(),
        Some(_) if let Some(translation) = writer.translation(reply, Sentence::ClosingSoon) => {
            format!(" {translation}")
        }
        Some(..=1) => " Without one it will be closed in a day, and an answer reopens it.".into(),
        Some(days) => {
            format!(" Without one it will be closed in {days} days, and an answer reopens it.")
        }
    };
    writer.say(reply, Sentence::Reminding) + &warning
}
