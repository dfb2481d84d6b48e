//! The one next step that a reading proposes, whether the rules or a model chose it.

use std::collections::BTreeMap;

use crate::repository::config::{Config, ReplyDelivery, ReplyStep};
use crate::repository::taxonomy::{Checklist, Field};
use crate::research::ResearchFinding;

#[derive(Debug, Clone, PartialEq)]
pub struct Proposal {
    pub step: ReplyStep,
    pub is_sure: bool,
    /// False while maintainers take back too many comments of this step.
    pub is_trusted: bool,
    /// The fields to ask for, in order.
    pub fields: Vec<Field>,
    /// What the comment cites or quotes.
    pub findings: Vec<ResearchFinding>,
    /// `None` for a proposal of the rules.
    pub wording: Option<Wording>,
}

/// A model's words that have passed the guards.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Wording {
    /// In place of the checklist's question for a field.
    pub questions: BTreeMap<Field, String>,
    pub own_questions: Vec<String>,
    /// An answer, or what ties the findings to this issue.
    pub remark: Option<String>,
    /// The name of the maintainers' stock answer that it chose.
    pub saved_reply: Option<String>,
}

impl Proposal {
    pub fn new(step: ReplyStep) -> Self {
        let (fields, findings) = Default::default();
        Self { step, is_sure: true, is_trusted: true, fields, findings, wording: None }
    }

    /// A rule's proposal to ask for `fields`.
    pub fn asking(fields: Vec<Field>) -> Self {
        Self { fields, ..Self::new(ReplyStep::Ask) }
    }

    /// The step that these findings make, if they are worth a comment.
    pub fn citing(findings: Vec<ResearchFinding>) -> Self {
        let step = if findings.iter().any(ResearchFinding::is_answer) {
            ReplyStep::Answer
        } else if findings.iter().any(ResearchFinding::is_missing_fix) {
            ReplyStep::Fixed
        } else if findings.iter().any(ResearchFinding::breaks_silence) {
            ReplyStep::Duplicate
        } else {
            ReplyStep::Ready
        };
        Self { findings, ..Self::new(step) }
    }

    /// Whether the comment is posted, kept for a maintainer, or not written at all.
    pub fn delivery(&self, config: &Config) -> ReplyDelivery {
        let is_saved = self.wording.as_ref().is_some_and(|it| it.saved_reply.is_some());
        let is_quoted = is_saved || self.findings.iter().any(ResearchFinding::is_answer);
        let by_default = match self.step {
            ReplyStep::Answer if !is_quoted => ReplyDelivery::Draft,
            ReplyStep::Elsewhere if !is_saved => ReplyDelivery::Draft,
            _ => ReplyDelivery::Post,
        };
        match config.replies.of(self.step).unwrap_or(by_default) {
            ReplyDelivery::Post if !self.is_sure || !self.is_trusted => ReplyDelivery::Draft,
            delivery => delivery,
        }
    }

    pub fn add_question(&mut self, field: Option<Field>, text: &str) {
        let wording = self.wording.get_or_insert_default();
        self.fields.extend(field);
        match field {
            Some(field) => wording.questions.extend([(field, text.to_owned())]),
            None => wording.own_questions.push(text.to_owned()),
        }
    }

    pub fn question_texts(&self, checklist: &Checklist) -> Vec<String> {
        let wording = self.wording.clone().unwrap_or_default();
        question_texts(checklist, &self.fields, &wording.questions, &wording.own_questions)
    }

    pub fn has_questions(&self) -> bool {
        !self.fields.is_empty() || !self.own_questions().is_empty()
    }

    pub fn own_questions(&self) -> &[String] {
        self.wording.as_ref().map_or(&[], |wording| &wording.own_questions)
    }
}

/// A round in its order: the questions for `fields`, in a model's `wording` where there is one, and
/// then the model's `own`.
pub fn question_texts(
    checklist: &Checklist,
    fields: &[Field],
    wording: &BTreeMap<Field, String>,
    own: &[String],
) -> Vec<String> {
    let text = |field: &Field| {
        wording.get(field).cloned().unwrap_or_else(|| checklist.question(*field).into())
    };
    fields.iter().map(text).chain(own.iter().cloned()).collect()
}
