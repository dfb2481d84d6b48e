//! The Response agent. The Orchestrator has chosen what to ask or that it is time for a brief; the
//! agent words the questions or the summary, in the right language.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::grounding::{self, Vocabulary};
use super::{check, critic, transcript};
use crate::repository::taxonomy::{Field, Item, Kind, Need};
use crate::text::redact::redact;
use crate::text::shorten;
use crate::triage::case::Case;
use crate::triage::record::{Check, Score};
use crate::triage::state::{BriefKind, Message};

pub const QUESTIONS_PROMPT: &str = include_str!("../../../prompts/triage/questions.md");
pub const SUMMARY_PROMPT: &str = include_str!("../../../prompts/triage/summary.md");

const MAX_QUESTION_CHARS: usize = 220;
const MAX_SUMMARY_CHARS: usize = 400;

/// A model's words that passed every check. Where there are none, ours are used.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Wording {
    pub questions: BTreeMap<Field, String>,
    pub summary: Option<String>,
    /// Code could check only its numbers and names, so it needs the critic's approval.
    pub is_translation: bool,
}

impl Wording {
    pub fn is_empty(&self) -> bool {
        self.questions.is_empty() && self.summary.is_none()
    }

    /// The question for `field`: the model's, or else the category's own.
    pub fn question(&self, case: &Case, field: Field) -> String {
        self.questions.get(&field).cloned().unwrap_or_else(|| stock_question(case, field))
    }

    /// What is left of it after the critic's `score`. Code's `checks` count even with no score.
    pub fn approved(self, score: Score, checks: &[Check]) -> Self {
        let is_rejected =
            critic::score(checks).is_failing() || (self.is_translation && score == Score::Unscored);
        if is_rejected { Self::default() } else { self }
    }
}

/// What there is to word in a message.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum WritingTask<'a> {
    Questions(&'a [Field]),
    Summary,
}

pub fn task<'a>(case: &Case, message: &'a Message) -> Option<WritingTask<'a>> {
    match message {
        Message::Questions { fields, .. } => Some(WritingTask::Questions(fields)),
        Message::Brief(BriefKind::Short) if !needs_translation(case) => None,
        Message::Brief(_) | Message::Escalation { .. } => Some(WritingTask::Summary),
        _ => None,
    }
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct WordedQuestions {
    /// One sentence on what you changed, and why.
    pub reasoning: String,
    pub questions: Vec<Question>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Question {
    pub field: Field,
    pub text: String,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct WrittenSummary {
    /// One sentence on what you kept and left out.
    pub reasoning: String,
    pub summary: String,
}

pub fn input(case: &Case, task: WritingTask) -> String {
    let request = match task {
        WritingTask::Questions(fields) => {
            let stock = |field: &Field| format!("- {field}: {}", stock_question(case, *field));
            format!("Questions:\n{}", fields.iter().map(stock).collect::<Vec<_>>().join("\n"))
        }
        WritingTask::Summary => format!("Write in: {}", case.policy.config.language),
    };
    format!("Category: {}\n{request}\n\n{}", case.category, transcript(case))
}

fn stock_question(case: &Case, field: Field) -> String {
    let general = || Item::new(field, 0, Need::Noted).question;
    case.checklist
        .question(field, &case.known())
        .map_or_else(|| general().into_owned(), str::to_owned)
}

/// The questions that may be posted, and the checks that say why the others may not.
pub fn ground_questions(
    case: &Case,
    fields: &[Field],
    answer: &WordedQuestions,
) -> (Wording, Vec<Check>) {
    let is_translation = !writes_english(case);
    let mut questions = BTreeMap::new();
    let [mut uncalled, mut risky, mut ungrounded] = [const { Vec::new() }; 3];
    for Question { field, text } in answer.questions.iter().take(Field::ALL.len()) {
        let (text, stock) = (text.trim(), stock_question(case, *field));
        let offence = |why: &str| format!("{field} ({why}): {}", shorten(text, 80));
        let is_off_topic = field.is_debugging() && case.category.kind() != Kind::Bug;
        if !fields.contains(field) || questions.contains_key(field) {
            let why = if is_off_topic { "debugging" } else { "answered, asked or not needed" };
            uncalled.push(offence(why));
        } else if text != stock && (!is_plain(text) || grounding::names_a_secret(text)) {
            risky.push(offence("markup or a secret"));
        } else if let Some(why) = flaw_in_question(case, text, &stock, *field, is_translation) {
            ungrounded.push(offence(&why));
        } else {
            questions.insert(*field, text.to_owned());
        }
    }
    let absent = fields.iter().filter(|field| !questions.contains_key(field));
    let absent: Vec<_> = absent.map(|field| field.name().to_owned()).collect();
    let checks = vec![
        check("asks_only_for_what_is_missing", &uncalled, true),
        check("has_no_links_mentions_or_secrets", &risky, true),
        check("assumes_nothing", &ungrounded, false),
        check("covers_every_field", &absent, questions.is_empty()),
    ];
    (Wording { questions, summary: None, is_translation }, checks)
}

fn flaw_in_question(
    case: &Case,
    text: &str,
    stock: &str,
    field: Field,
    is_translation: bool,
) -> Option<String> {
    let vocabulary = Vocabulary::of(own_words(case).chain([stock, field.meaning(), field.title()]));
    if text.chars().count() > MAX_QUESTION_CHARS.max(stock.len()) {
        return Some("too long".into());
    }
    if text != stock && !text.contains(['?', '？', '؟', '。', ';']) {
        return Some("no question".into());
    }
    // A translation into English is no translation, and gets the full check.
    if is_translation && !reads_as_english(text) {
        return vocabulary.unknown_literal(text).map(|word| format!("nobody said {word}"));
    }
    let is_off_topic = !grounding::share_a_topic(stock, text);
    let unknown = vocabulary.unknown_word(text).map(|word| format!("nobody said {word}"));
    unknown.or_else(|| is_off_topic.then(|| "about something else".into()))
}

/// The summary, if it may be posted.
pub fn ground_summary(case: &Case, answer: &WrittenSummary) -> (Wording, Vec<Check>) {
    let text = answer.summary.trim();
    let vocabulary = Vocabulary::of(own_words(case));
    let is_translation = needs_translation(case) && vocabulary.unknown_word(text).is_some();
    let unknown = if is_translation {
        vocabulary.unknown_literal(text)
    } else {
        vocabulary.unknown_word(text)
    };
    let length = text.chars().count();
    let is_sized = (10..=MAX_SUMMARY_CHARS).contains(&length);
    let misfit = (!is_sized).then(|| format!("{length} characters"));
    let markup = (!is_plain(text)).then(|| shorten(text, 80).into_owned());
    let invention = unknown.map(|word| format!("nobody said {word}"));
    let checks = vec![
        check("is_a_sentence_or_two", misfit.as_slice(), true),
        check("has_no_links_mentions_or_secrets", markup.as_slice(), true),
        check("assumes_nothing", invention.as_slice(), true),
    ];
    let summary = checks.iter().all(|check| check.passed).then(|| text.to_owned());
    (Wording { summary, is_translation, ..Wording::default() }, checks)
}

fn is_plain(text: &str) -> bool {
    !grounding::has_markup(text) && redact(text) == text
}

/// Unlike a whole report, one question is too short to get the benefit of the doubt.
fn reads_as_english(question: &str) -> bool {
    question.split_whitespace().count() >= 6 && grounding::is_english(question)
}

fn own_words<'a>(case: &'a Case) -> impl Iterator<Item = &'a str> {
    let statements = case.contribution.for_model().map(|statement| statement.text.as_str());
    statements.chain([case.thread.issue.title.as_str()])
}

fn writes_english(case: &Case) -> bool {
    let mut statements = case.contribution.for_model().filter(|one| !one.text.trim().is_empty());
    grounding::is_english(statements.next().map_or(case.issue_text(), |first| &first.text))
}

fn needs_translation(case: &Case) -> bool {
    !case.policy.config.language.eq_ignore_ascii_case("english") || !writes_english(case)
}
