//! Every word that the bot says in a support chat.

use serde::{Deserialize, Serialize};

use super::draft::ReportDraft;
use crate::handoff::markup::markdown;
use crate::handoff::rich_text::RichSpan::{Bold, Link, Text};
use crate::handoff::rich_text::{RichBlock, RichText, quoted, words};
use crate::ids::Repo;
use crate::repository::taxonomy::Field;
use crate::research::ResearchFinding;

const MAX_FINDINGS: usize = 3;
const MAX_LINE_CHARS: usize = 200;
const MAX_QUOTE_CHARS: usize = 700;
/// Discord's limit, which is the lower.
const MAX_CHARS: usize = 2_000;

pub const HELP: &str = "Tell me what went wrong, or what you would like to know. I look for an \
    answer, and otherwise help you write a report. Nothing goes to GitHub until you confirm it.";
pub const FORM_HINT: &str = "What went wrong, your question, or your answers to mine.";
pub const UNMAPPED: &str =
    "I'm not set up to give support here. Whoever runs me knows this chat as";
pub const SWITCHED_OFF: &str = "Support is switched off for now.";
pub const TOO_MANY_MESSAGES: &str =
    "That is more than I take from one person in an hour. Please come back later.";
pub const TOO_MANY_ISSUES: &str =
    "I have filed as many reports for you as I may in a day. Please try again tomorrow.";
pub const TOO_LONG: &str = "That would make the report too long for GitHub, so I left it out.";
pub const CHANGED: &str =
    "That button is of an earlier report. Use the newest one, or describe the problem again.";
pub const DISCARDED: &str = "All right, I have dropped that report. Nothing was filed.";
pub const NOTED: &str = "Write more to go on, or use the buttons above.";
pub const NO_REPORT: &str = "I can't make a report of that. Tell me of a problem with the project, or ask a question about it.";
pub const NOT_NAMED: &str = "I can't give support for that repository in this chat.";
pub const NO_ISSUES: &str = "That repository takes no issues, so I can't file your report there.";
pub const FAILED: &str = "Sorry, I can't reach the repository. Please try again later.";

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct SupportReply {
    pub text: RichText,
    pub buttons: Vec<ChatButton>,
}

/// Each that changes a draft has its revision.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum ChatButton {
    /// Opens a form, where a chat has no other way to write to us.
    Write,
    File(String),
    Discard(String),
}

impl ChatButton {
    pub fn label(&self) -> &'static str {
        match self {
            Self::Write => "Reply",
            Self::File(_) => "File on GitHub",
            Self::Discard(_) => "Discard",
        }
    }

    /// What the chat sends back when it is pressed.
    pub fn id(&self) -> String {
        match self {
            Self::Write => "write".into(),
            Self::File(revision) => format!("file {revision}"),
            Self::Discard(revision) => format!("discard {revision}"),
        }
    }
}

/// What triage made of a draft.
pub struct DraftReading {
    pub findings: Vec<ResearchFinding>,
    pub questions: Vec<String>,
    /// Those that the questions ask for.
    pub fields: Vec<Field>,
}

impl SupportReply {
    pub fn saying(text: &str) -> Self {
        Self::linking(text, None)
    }

    pub fn filed(url: &str) -> Self {
        Self::linking("It is filed. The maintainers will answer there: ", Some(url.into()))
    }

    pub fn private_reporting(repository_url: &str) -> Self {
        let text = "This may describe a security vulnerability, so I won't file it or keep it. \
                    Please report it privately, as the security policy says: ";
        Self::linking(text, Some(format!("{repository_url}/security/policy")))
    }

    fn linking(text: &str, url: Option<String>) -> Self {
        let mut reply = Self::default();
        reply.text.push_line([Text(text.into())].into_iter().chain(url.map(Link)));
        reply
    }

    /// An answer that they have not seen, else triage's questions, else the offer to
    /// file. `draft` notes what was said. `name` is how the issue would name them.
    pub fn next(draft: &mut ReportDraft, reading: DraftReading, repo: &Repo, name: &str) -> Self {
        let is_news = |it: &&ResearchFinding| {
            it.breaks_silence() && !draft.shown.iter().any(|url| url == it.url())
        };
        let news: Vec<_> = reading.findings.iter().filter(is_news).take(MAX_FINDINGS).collect();
        draft.shown.extend(news.iter().map(|finding| finding.url().to_owned()));

        let mut text = RichText::default();
        let mut buttons = vec![ChatButton::Write, ChatButton::Discard(draft.revision())];
        if news.iter().any(|finding| finding.is_answer()) {
            text.push_line([Text("If that doesn't help, reply with what you tried.".into())]);
            draft.is_answered = true;
        } else if reading.questions.is_empty() {
            text = offer(draft, repo, name, !news.is_empty());
            buttons.insert(0, ChatButton::File(draft.revision()));
        } else {
            text = questions(&reading.questions);
            draft.asked.extend(reading.fields);
            draft.questions = reading.questions;
            draft.rounds += 1;
        }
        // What we ask comes last, and must not be what is cut.
        let render = |text: &RichText| markdown(text, "\n");
        let room = MAX_CHARS.saturating_sub(render(&text).encode_utf16().count() + 1);
        let findings = RichText(news.into_iter().flat_map(finding).collect()).within(room, render);
        Self { text: RichText([findings.0, text.0].concat()), buttons }
    }
}

fn questions(questions: &[String]) -> RichText {
    let details = if questions.len() == 1 { "One detail" } else { "A few details" };
    let mut text = RichText::default();
    text.push_line([Text(format!("{details} would help. \"I don't know\" is a fine answer."))]);
    for (number, question) in (1..).zip(questions) {
        text.push_line(
            [Text(format!("{number}. "))].into_iter().chain(words(question, MAX_LINE_CHARS)),
        );
    }
    text
}

/// Says all that they agree to by pressing the button.
fn offer(draft: &ReportDraft, repo: &Repo, name: &str, follows_findings: bool) -> RichText {
    let opening = if follows_findings {
        "If yours is another problem, I can pass it on."
    } else {
        "I have no questions."
    };
    let readers = if repo.private { "its members" } else { "anyone" };
    let offer = format!(
        "{opening} Shall I file what you wrote as an issue in {}, where {readers} can read it, with your name ",
        repo.name
    );
    let mut text = RichText::default();
    text.push_line([Text(offer)].into_iter().chain(words(name, 64)).chain([Text("?".into())]));
    text.push_line(
        [Bold("Title:".into()), Text(" ".into())]
            .into_iter()
            .chain(words(&draft.title(), MAX_LINE_CHARS)),
    );
    text
}

fn finding(finding: &ResearchFinding) -> Vec<RichBlock> {
    let (opening, quote) = match finding {
        ResearchFinding::Passage { text, .. } => {
            ("The documentation may answer this: ", Some(text))
        }
        ResearchFinding::Answer { text, .. } => {
            ("A maintainer answered a similar question: ", Some(text))
        }
        ResearchFinding::Issue { closed: true, .. } => {
            ("This looks like an issue that was closed: ", None)
        }
        _ => ("This may be known already: ", None),
    };
    let line = RichBlock::Line(vec![Text(opening.into()), Link(finding.url().into())]);
    [line].into_iter().chain(quoted(quote.map_or("", String::as_str), MAX_QUOTE_CHARS)).collect()
}
