//! What a model answers in its one call. Each part is explained in `prompts/triage/`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::repository::config::ReplyStep;
use crate::repository::taxonomy::{Category, Severity};
use crate::rules::{Intent, Nature};
use crate::triage::record::Confidence;

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct TriageAnswer {
    pub reasoning: String,
    pub nature: Nature,
    #[schemars(with = "Category")]
    pub category: Option<Category>,
    pub category_quote: String,
    #[schemars(with = "Severity")]
    pub severity: Option<Severity>,
    pub severity_quote: String,
    pub vulnerability_quote: String,
    pub fields: Vec<Extraction>,
    pub wrong_fields: Vec<String>,
    #[serde(default)]
    pub labels: Vec<String>,
    #[serde(default)]
    #[schemars(with = "Intent")]
    pub message: Option<Intent>,
    #[serde(default)]
    pub message_quote: String,
    #[serde(default)]
    pub answers: Vec<QuotedAnswer>,
    #[serde(default)]
    pub disputes_match: bool,
    pub step: ReplyStep,
    pub confidence: Confidence,
    pub sources: Vec<Citation>,
    #[serde(default)]
    pub saved_reply: String,
    pub questions: Vec<WrittenQuestion>,
    pub text: String,
    #[serde(default)]
    pub summary: String,
    #[serde(default)]
    pub translations: Vec<Translation>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Extraction {
    pub field: String,
    pub quote: String,
    #[serde(default)]
    pub unknown: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct QuotedAnswer {
    pub number: usize,
    pub quote: String,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Citation {
    /// Such as #12 or doc1.
    pub id: String,
    pub quote: String,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct WrittenQuestion {
    #[serde(default)]
    pub field: String,
    pub text: String,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Translation {
    pub name: String,
    pub text: String,
}
