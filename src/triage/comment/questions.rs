//! A round of questions.

use super::findings;
use super::phrasing::{helpers, names, small};
use super::sentences::Sentence;
use super::writer::Writer;
use crate::repository::taxonomy::{Kind, Need};
use crate::text::inert;
use crate::triage::reading::question_texts;
use crate::triage::reply::Reply;

pub fn round(writer: Writer, reply: &Reply, round: u8, of: u8) -> Vec<String> {
    let wording = &reply.inquiry.questions;
    let (case, checklist, fields) = (writer.case, &writer.reading.checklist, reply.message.asked());
    let questions = question_texts(checklist, fields, wording, &reply.inquiry.diagnostics);
    let list = questions.iter().enumerate().map(|(index, question)| {
        let hint = fields.get(index).filter(|field| !wording.contains_key(field));
        let hint = hint.and_then(|field| checklist.hint(*field));
        let hint = hint.map(|hint| format!("\n   {}", small(&inert::inline(hint))));
        format!("{}. {}{}", index + 1, inert::inline(question), hint.unwrap_or_default())
    });
    let overdue = checklist.missing(&writer.reading.known(case)).into_iter().filter(|field| {
        !fields.contains(field)
            && case.conversation.asked_fields.contains(field)
            && checklist.item(*field).is_some_and(|item| item.need == Need::Required)
    });
    let reminder = match names(overdue) {
        overdue if overdue.is_empty() || round == 1 || reply.is_tailored => String::new(),
        overdue => format!("Still open from before: {overdue}."),
    };
    vec![
        opening(writer, reply, round, questions.len()),
        list.collect::<Vec<_>>().join("\n"),
        reminder,
        findings::related(writer, &writer.cited_by(reply)),
        small(&format!(
            "Loop {round} of {of} · {}{}",
            helpers(writer),
            how_to_answer(writer, reply, round, of)
        )),
    ]
}

fn opening(writer: Writer, reply: &Reply, round: u8, count: usize) -> String {
    let details = if count == 1 { "One detail" } else { "A few details" };
    let sentence = if round == 1 { Sentence::Asking } else { Sentence::AskingAgain };
    match (round, writer.reading.kind.category.kind()) {
        _ if let Some(translation) = writer.translation(reply, sentence) => translation,
        (1, _) if reply.to != writer.case.thread.issue.author => {
            format!("Thanks for joining in. {details} of your case would help:")
        }
        (1, _) if let Some(greeting) = &writer.case.policy.config.greeting => {
            format!("{greeting}\n\n{details} would help:")
        }
        (1, Kind::Feature) => format!("Thanks for the idea. {details} would help others weigh it:"),
        (1, Kind::Question) => format!("Thanks for asking. {details} would help others answer:"),
        (1, _) => format!("Thanks for the report. {details} would help the maintainers:"),
        _ if count == 1 => "Thanks. One more question:".to_owned(),
        _ => sentence.english().to_owned(),
    }
}

fn how_to_answer(writer: Writer, reply: &Reply, round: u8, of: u8) -> String {
    let say = |sentence| writer.say(reply, sentence);
    let stop = say(Sentence::HowToStop);
    match round {
        1 if reply.to != writer.case.thread.issue.author => {
            format!("\"I don't know\" is a fine answer. {stop}")
        }
        1 if stop == Sentence::HowToStop.english() => {
            let answer = say(Sentence::HowToAnswer);
            format!("{answer} `/stop` ends my questions, and others can join with `/diagnose`.")
        }
        1 => format!("{} {stop}", say(Sentence::HowToAnswer)),
        _ if round >= of => format!("{} {stop}", say(Sentence::LastRound)),
        _ => stop,
    }
}
