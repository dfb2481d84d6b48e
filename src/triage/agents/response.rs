//! The Response agent. The Orchestrator has chosen to ask or to sum up; the agent writes the
//! [`questions`](super::questions) or the [`summary`](super::summary), in the right language.

use std::collections::BTreeMap;

use super::critic::{Claim, Critique};
use super::grounding::is_english;
use crate::repository::taxonomy::{Field, Item, Need};
use crate::triage::case::Case;
use crate::triage::inquiry::Inquiry;
use crate::triage::record::Check;
use crate::triage::state::{BriefKind, Message};

/// A model's words that passed every check. Where there are none, ours are used.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Wording {
    pub questions: BTreeMap<Field, String>,
    pub inquiry: Inquiry,
    pub summary: Option<String>,
    pub is_translation: bool,
}

impl Wording {
    /// For a comment that is written again with no model: ours, and the questions that it added.
    pub fn of_diagnostics(inquiry: Option<&Inquiry>) -> Self {
        let inquiry = inquiry.filter(|inquiry| !inquiry.diagnostics.is_empty()).cloned();
        let inquiry = Inquiry { guesses: BTreeMap::new(), ..inquiry.unwrap_or_default() };
        Self { inquiry, ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.questions.is_empty() && self.inquiry.diagnostics.is_empty() && self.summary.is_none()
    }

    /// The question for `field`: the model's, or else the category's own.
    fn question(&self, case: &Case, field: Field) -> String {
        self.questions.get(&field).cloned().unwrap_or_else(|| stock_question(case, field))
    }

    /// Those for `fields`, then the model's own.
    pub fn all_questions(&self, case: &Case, fields: &[Field]) -> Vec<String> {
        let listed = fields.iter().map(|field| self.question(case, *field));
        listed.chain(self.inquiry.diagnostics.iter().cloned()).collect()
    }
}

/// What there is to write in a message.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum WritingTask<'a> {
    Questions(&'a [Field]),
    Summary,
}

pub fn task<'a>(case: &Case, message: &'a Message) -> Option<WritingTask<'a>> {
    match message {
        Message::Questions { fields, .. } => Some(WritingTask::Questions(fields)),
        Message::Brief(BriefKind::Short) if writes_english(case) && wants_english(case) => None,
        Message::Brief(_) | Message::Escalation { .. } => Some(WritingTask::Summary),
        _ => None,
    }
}

/// What passed the guard and awaits the critic, and the checks that say why the rest did not.
#[derive(Debug, Default)]
pub struct GuardedWriting {
    pub pieces: Vec<(Piece, Claim)>,
    pub checks: Vec<Check>,
}

#[derive(Debug, Clone)]
pub enum Piece {
    /// With the implied value that it asks them to confirm, if any.
    Question {
        field: Field,
        text: String,
        guess: Option<String>,
    },
    Diagnostic(String),
    Summary {
        text: String,
        is_translation: bool,
    },
}

impl GuardedWriting {
    pub fn claims(&self) -> Vec<Claim> {
        self.pieces.iter().map(|(_, claim)| claim.clone()).collect()
    }

    /// The pieces that the critic passed and that `task` still calls for.
    pub fn approved(self, case: &Case, task: WritingTask, critique: &Critique) -> Wording {
        let mut wording = Wording::default();
        let passed = self.pieces.into_iter().filter(|(_, it)| critique.verdict(it) == Some(true));
        for (piece, _) in passed {
            match (piece, task) {
                (Piece::Question { field, text, guess }, WritingTask::Questions(fields))
                    if fields.contains(&field) =>
                {
                    wording.questions.insert(field, text);
                    wording.inquiry.guesses.extend(guess.map(|guess| (field, guess)));
                }
                (Piece::Diagnostic(text), WritingTask::Questions(fields))
                    if wording.inquiry.diagnostics.len() < room(case, fields) =>
                {
                    wording.inquiry.diagnostics.push(text);
                }
                (Piece::Summary { text, is_translation }, WritingTask::Summary) => {
                    (wording.summary, wording.is_translation) = (Some(text), is_translation);
                }
                _ => {}
            }
        }
        if !wording.is_empty() && task != WritingTask::Summary {
            wording.inquiry.through = case.through;
            wording.inquiry.digest = case.thread.words_digest(&case.who, case.through);
        }
        wording
    }
}

/// How many questions of its own the model may add to those for `fields`.
pub fn room(case: &Case, fields: &[Field]) -> usize {
    const MAX_DIAGNOSTICS: usize = 2;
    let in_all = case.policy.config.limits.questions_in_all();
    in_all.saturating_sub(fields.len()).min(MAX_DIAGNOSTICS)
}

pub fn stock_question(case: &Case, field: Field) -> String {
    let general = || Item::new(field, 0, Need::Noted).question;
    case.checklist
        .question(field, &case.known())
        .map_or_else(|| general().into_owned(), str::to_owned)
}

pub fn writes_english(case: &Case) -> bool {
    let mut statements = case.contribution.for_model().filter(|one| !one.text.trim().is_empty());
    is_english(statements.next().map_or(case.issue_text(), |first| &first.text))
}

pub fn wants_english(case: &Case) -> bool {
    case.policy.config.language.eq_ignore_ascii_case("english")
}
