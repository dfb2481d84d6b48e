//! The report that a person builds in a chat. It is stored, so a new field needs a default.

use serde::{Deserialize, Serialize};

use crate::repository::taxonomy::Field;
use crate::rules::{Context, Intent, read_comment};
use crate::text::lines::{Line, Style, lines};
use crate::text::markup::list_item;
use crate::text::redact::redact;
use crate::text::sentences::sentences;
use crate::text::{BODY_LIMIT, digest, inert, one_line, shorten};
use crate::time::Timestamp;
use crate::triage::marker::FILED;

const MAX_TITLE_CHARS: usize = 100;
/// Leaves room for the lines that end the issue.
const MAX_BYTES: usize = BODY_LIMIT - 1_000;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ReportDraft {
    /// Random. The filed issue carries it, to be found by.
    pub key: String,
    pub messages: Vec<DraftMessage>,
    /// Every field that we have asked for.
    pub asked: Vec<Field>,
    /// Those that their next message answers.
    pub questions: Vec<String>,
    pub rounds: u8,
    /// The addresses of the findings that they have seen.
    pub shown: Vec<String>,
    /// Whether one of those was an answer.
    pub is_answered: bool,
    pub filing: Filing,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct DraftMessage {
    /// What it answers.
    pub questions: Vec<String>,
    /// Redacted.
    pub text: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Filing {
    #[default]
    Open,
    /// A request to open the issue may have landed.
    Attempted {
        first_at: Timestamp,
        last_at: Timestamp,
    },
    Filed {
        url: String,
    },
}

#[derive(Debug, PartialEq)]
pub enum MessagePurpose {
    Greeting,
    Thanks,
    /// What we showed them has helped.
    Solved,
    /// It belongs in the report.
    Report,
}

impl ReportDraft {
    /// While a question is open, even "ok" or "it works there" may be its answer.
    pub fn purpose_of(&self, message: &str) -> MessagePurpose {
        match read_comment(message, &Context::after(&[])).intent {
            _ if message.trim().is_empty() => MessagePurpose::Greeting,
            _ if !self.questions.is_empty() => MessagePurpose::Report,
            Intent::Chatter if self.messages.is_empty() => MessagePurpose::Greeting,
            Intent::Chatter => MessagePurpose::Thanks,
            Intent::Solved if !self.shown.is_empty() => MessagePurpose::Solved,
            _ => MessagePurpose::Report,
        }
    }

    /// `None` if the issue would be too long for GitHub.
    pub fn with(mut self, text: &str) -> Option<Self> {
        let questions = std::mem::take(&mut self.questions);
        self.messages.push(DraftMessage { questions, text: redact(text.trim()).into_owned() });
        (self.body(inert_text).len() <= MAX_BYTES).then_some(self)
    }

    /// Changes with each message, so that a button confirms only the report that it came with.
    pub fn revision(&self) -> String {
        digest(format!("{} {}", self.key, self.messages.len()), 16)
    }

    /// The first sentence that is more than a greeting.
    pub fn title(&self) -> String {
        let lines = lines(self.messages.first().map_or("", |message| &message.text));
        let prose = lines.iter().filter(|line| line.style == Style::Prose);
        let mut sentences = prose.flat_map(|line| sentences(line.text));
        let title =
            sentences.find(|it| it.chars().count() >= 12).or(lines.first().map(|it| it.text));
        let title = one_line(title.unwrap_or("Report from a chat").trim_end_matches(['.', ':']));
        // A title can mention people too.
        shorten(&title, MAX_TITLE_CHARS).replace('@', &format!("@{}", inert::WORD_JOINER))
    }

    /// What triage reads.
    pub fn text(&self) -> String {
        self.body(str::to_owned)
    }

    /// What is filed. The bot is its author, so the person's words must not mention, link or embed.
    pub fn issue_body(&self, platform: &str, name: &str) -> String {
        let (text, name) = (self.body(inert_text), inert::code(&shorten(name, 64)));
        format!(
            "{text}\n\n<sub>Reported in {platform} by {name}, who is not notified of comments here.</sub>\n\n{}",
            self.marker()
        )
    }

    pub fn marker(&self) -> String {
        format!("{FILED}{} -->", self.key)
    }

    /// Each answer stands below our questions, quoted.
    fn body(&self, render: impl Fn(&str) -> String) -> String {
        let parts = self.messages.iter().map(|DraftMessage { questions, text }| {
            let quoted = (1..)
                .zip(questions)
                .map(|(number, it)| format!("> {number}. {}\n", inert::inline(it)));
            format!("{}\n{}", quoted.collect::<String>(), render(text)).trim().to_owned()
        });
        parts.collect::<Vec<_>>().join("\n\n")
    }
}

/// Keeps paragraphs, headings, lists and code, and fences what reads as code.
fn inert_text(text: &str) -> String {
    // A chat showed this as text, so it hides nothing here either.
    let text = text.replace("<!--", &format!("<{}!--", inert::WORD_JOINER));
    let lines = lines(&text);
    let blocks = lines.chunk_by(|a, b| a.style == b.style && !b.opens_block).map(|block| {
        let joined =
            |render: fn(&Line) -> String| Vec::from_iter(block.iter().map(render)).join("\n");
        match block.first().map(|line| line.style) {
            Some(Style::Code) => inert::fenced("", &joined(|line| line.text.into())),
            Some(Style::Quoted) => joined(|line| format!("> {}", inert::inline(line.text))),
            _ => joined(|line| match list_item(line.text) {
                Some((Some(number), item)) => format!("{number}. {}", inert::inline(item)),
                Some((None, item)) => format!("- {}", inert::inline(item)),
                None => match line.text.trim_start_matches('#').strip_prefix(' ') {
                    Some(heading) => format!("### {}", inert::inline(heading)),
                    None => inert::inline(line.text),
                },
            }),
        }
    });
    blocks.collect::<Vec<_>>().join("\n\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn draft(text: &str) -> ReportDraft {
        ReportDraft { key: "k".into(), ..Default::default() }.with(text).unwrap()
    }

    #[test]
    fn the_title_is_the_first_sentence_that_says_something() {
        assert_eq!(
            draft("Hi all! Export crashes on start. Why?").title(),
            "Export crashes on start"
        );
        assert_eq!(draft("```\nError: no disk\n```").title(), "Error: no disk");
    }

    #[test]
    fn the_issue_keeps_the_layout_and_none_of_the_powers_of_what_was_written() {
        let mut first =
            draft("Ask @org/team, see ![x](http://a.test)\r\npassword=hunter2abc9\n\n1. Run it");
        first.questions = vec!["Which error?".into()];
        let body =
            first.with("```\n<!-- a -->\n  at b\n```").unwrap().issue_body("Discord", "`ann");
        assert_eq!(
            body.replace(inert::WORD_JOINER, "^"),
            "Ask @^org/team, see `![x](http://a.test)`\npassword=\\[redacted\\]\n\n1. Run it\n\n\
             > 1. Which error?\n\n```\n<^!-- a --^>\n  at b\n```\n\n\
             <sub>Reported in Discord by `` `ann ``, who is not notified of comments here.</sub>\n\n\
             <!-- concierge:filed v1 k -->"
        );
    }

    #[test]
    fn what_would_open_a_comment_hides_nothing() {
        let text = inert_text("## Steps\nType <!-- and wait").replace(inert::WORD_JOINER, "");
        assert_eq!(text, "### Steps\nType &lt;!-- and wait");
    }

    #[test]
    fn small_talk_stays_out_of_the_report_unless_it_may_be_an_answer() {
        let asking = ReportDraft { questions: vec!["Does it work?".into()], ..draft("It fails") };
        let answered = ReportDraft { shown: vec!["url".into()], ..draft("How do I export?") };
        for (draft, message, purpose) in [
            (&ReportDraft::default(), "hello", MessagePurpose::Greeting),
            (&answered, "Thanks!", MessagePurpose::Thanks),
            (&answered, "That solved it.", MessagePurpose::Solved),
            (&asking, "That solved it.", MessagePurpose::Report),
        ] {
            assert_eq!(draft.purpose_of(message), purpose, "{message}");
        }
    }

    #[test]
    fn a_message_that_would_not_fit_is_refused() {
        assert!(draft("Export crashes").with(&"<".repeat(20_000)).is_none());
    }

    #[test]
    fn the_first_stored_version_still_opens() {
        let stored = include_str!("../../tests/fixtures/handoff/draft-v1.json");
        let draft: ReportDraft = serde_json::from_str(stored).unwrap();
        assert_eq!(draft.text(), "Export crashes.\n\n> 1. Which version?\n\n2.4.1");
        assert_eq!((draft.asked, draft.rounds), (vec![Field::Version], 1));
        assert!(matches!(draft.filing, Filing::Attempted { .. }));
    }
}
