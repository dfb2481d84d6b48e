//! What a model adds to a comment of ours, and what it makes of the replies. Both are stored.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::digest;
use super::quote::Quote;
use crate::ids::CommentId;
use crate::repository::taxonomy::Field;
use crate::rules::Intent;

const MAX_INTENTS: usize = 10;

/// The model's part of one comment. It holds only words that the comment shows.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct Inquiry {
    /// Its wording of the checklist's questions.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub questions: BTreeMap<Field, String>,
    /// Its own questions, which are numbered on from the checklist's.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub diagnostics: Vec<String>,
    /// The implied values that a model of release 0.2.0 asked the participant to confirm.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub guesses: BTreeMap<Field, String>,
    /// An answer, or what ties the findings to this issue.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remark: Option<String>,
    /// The head of a brief, and whether that is a translation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub summary: Option<(String, bool)>,
    /// Our fixed sentences in the reporter's language, by their names.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub translations: BTreeMap<String, String>,
    /// The last of the participant's comments that the model had read.
    pub through: CommentId,
    /// Of the issue and those comments. Once they change, its words are withdrawn.
    pub digest: String,
}

/// Where a model read a participant's comments otherwise than the rules, or found an answer.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct ReplyNotes {
    /// What a comment is, with the words that show it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub intents: Vec<(Intent, Quote)>,
    /// By the digest of the diagnostic question.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    answers: BTreeMap<String, Quote>,
}

impl ReplyNotes {
    pub fn answer(&self, question: &str) -> Option<&Quote> {
        self.answers.get(&digest::of_words(question))
    }

    pub fn set_answer(&mut self, question: &str, quote: Quote) {
        self.answers.insert(digest::of_words(question), quote);
    }

    pub fn extend(&mut self, newer: Self) {
        self.answers.extend(newer.answers);
        self.intents.extend(newer.intents);
        self.intents.drain(..self.intents.len().saturating_sub(MAX_INTENTS));
    }
}
