//! A round of questions: the checklist's, fitted to the case, and the model's own beside them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::critic::{Claim, Rubric, code_check};
use super::grounding::{ask_the_same, locate, topics};
use super::guard::Guard;
use super::response::{GuardedWriting, Piece, room, stock_question, writes_english};
use super::transcript::{Located, fenced, own_words, transcript};
use crate::repository::taxonomy::Field;
use crate::research::ResearchFinding;
use crate::text::{one_line, shorten};
use crate::triage::case::Case;

pub const INSTRUCTIONS: &str = include_str!("../../../prompts/triage/questions.md");

const MAX_QUESTIONS_READ: usize = 10;
const MAX_FINDINGS: usize = 4;
const MAX_FINDING_CHARS: usize = 500;

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct WrittenQuestions {
    pub reasoning: String,
    pub questions: Vec<WrittenQuestion>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct WrittenQuestion {
    #[serde(default)]
    pub field: String,
    #[serde(default)]
    pub rests_on: String,
    #[serde(default)]
    pub guess: String,
    pub text: String,
}

pub fn input(case: &Case, fields: &[Field]) -> String {
    let stock = |field: &Field| format!("- {}: {}\n", field.name(), stock_question(case, *field));
    let stock: String = fields.iter().map(stock).collect();
    let mut input = format!("Questions:\n{stock}Room for your own: {}\n\n", room(case, fields));
    let findings = findings(case);
    if !findings.is_empty() {
        input += &format!("{}\n\n", fenced("Findings", &findings));
    }
    input + &transcript(case)
}

/// What research has found for this issue, one finding a line.
fn findings(case: &Case) -> String {
    let earlier = case.state.shared_findings.iter().map(|shared| &shared.finding);
    let all = case.findings.iter().chain(earlier.filter(|it| !case.findings.contains(it)));
    let line = |finding: &ResearchFinding| match finding {
        ResearchFinding::Passage { text, .. } | ResearchFinding::Answer { text, .. } => {
            format!("{}: {}", finding.label(), shorten(&one_line(text), MAX_FINDING_CHARS))
        }
        _ => finding.label(),
    };
    all.take(MAX_FINDINGS).map(line).collect::<Vec<_>>().join("\n")
}

/// The questions that may go to the critic. A bad one costs only itself.
pub fn guard(case: &Case, fields: &[Field], answer: &WrittenQuestions) -> GuardedWriting {
    let mut round = Round::new(case, fields);
    let mut writing = GuardedWriting::default();
    for (number, question) in (1..).zip(answer.questions.iter().take(MAX_QUESTIONS_READ)) {
        let outcome = round.admit(question);
        let text = question.text.trim();
        let offence = outcome.as_ref().err().map(|why| format!("{why}: {}", shorten(text, 80)));
        let name = format!("question_{number}_passes_the_guard");
        writing.checks.push(code_check(&name, offence.as_slice(), true));
        if let Ok(Some(piece)) = outcome {
            let text = match &piece {
                Piece::Question { field, .. } => format!("(for {}) {text}", field.name()),
                _ => text.to_owned(),
            };
            let name = format!("question_{number}_is_sound");
            let claim = Claim { rubric: Rubric::Questions, name, text, essential: true };
            writing.pieces.push((piece, claim));
        }
    }
    writing
}

/// What the next question is held to.
struct Round<'a> {
    case: &'a Case<'a>,
    guard: Guard,
    findings: String,
    /// The fields that have no wording yet.
    open: Vec<Field>,
    /// In this round and in earlier ones.
    asked: Vec<String>,
}

impl<'a> Round<'a> {
    fn new(case: &'a Case<'a>, fields: &[Field]) -> Self {
        let stock = fields.iter().chain(&case.conversation.asked_fields);
        let earlier = case.contribution.statements.iter().flat_map(|it| &it.inquiry.diagnostics);
        let asked: Vec<_> =
            stock.map(|field| stock_question(case, *field)).chain(earlier.cloned()).collect();
        let findings = findings(case);
        let hints = fields.iter().filter_map(|field| case.checklist.hint(*field));
        let words = own_words(case);
        let read = [&words, &findings, &case.thread.issue.url].into_iter().chain(&asked);
        let guard = Guard::new(read.map(String::as_str).chain(hints), writes_english(case));
        Self { case, guard, findings, open: fields.to_vec(), asked }
    }

    /// `None` for our own words, which need no critic.
    fn admit(&mut self, question: &WrittenQuestion) -> Result<Option<Piece>, String> {
        let text = question.text.trim().to_owned();
        let piece = if question.field.trim().is_empty() {
            self.check_basis(question)?;
            if self.asked.iter().any(|asked| ask_the_same(asked, &text)) {
                return Err("it has been asked".into());
            }
            Piece::Diagnostic(text.clone())
        } else {
            let at = self.open.iter().position(|field| field.name() == question.field.trim());
            let field = self.open.remove(at.ok_or("its field is answered, asked or not needed")?);
            if text == stock_question(self.case, field) {
                return Ok(None);
            }
            Piece::Question { field, guess: self.guess(field, question)?, text: text.clone() }
        };
        self.guard.question(&text).map_err(|breach| breach.to_string())?;
        self.asked.push(text);
        Ok(Some(piece))
    }

    fn check_basis(&self, question: &WrittenQuestion) -> Result<(), &'static str> {
        let quote = question.rests_on.trim().trim_matches(['"', '“', '”']);
        let is_found =
            Located::find(self.case, quote).is_some() || locate(&self.findings, quote).is_some();
        let is_backed = is_found && (quote.contains(' ') || !topics(quote).is_empty());
        if is_backed { Ok(()) } else { Err("it rests on no quote and no finding") }
    }

    /// The value that a question for `field` asks them to confirm, if it has one.
    fn guess(
        &self,
        field: Field,
        question: &WrittenQuestion,
    ) -> Result<Option<String>, &'static str> {
        let text = &question.text;
        if let Some(span) = locate(text, &question.guess) {
            self.check_basis(question)?;
            return Ok(text.get(span).map(str::to_owned));
        }
        let stock = stock_question(self.case, field);
        let known = [own_words(self.case).as_str(), stock.as_str(), field.meaning(), field.title()]
            .join(" ");
        if writes_english(self.case) && topics(&known).is_disjoint(&topics(text)) {
            return Err("it is about something else");
        }
        Ok(None)
    }
}
