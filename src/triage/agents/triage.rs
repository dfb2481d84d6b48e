//! The Triage agent: a category, a severity and the fields that a participant has supplied.

use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{check, fenced, grounding, transcript};
use crate::repository::taxonomy::{Category, Field, Severity, Standing};
use crate::text::{one_line, shorten};
use crate::triage::case::{Assessment, Case};
use crate::triage::contribution::Statement;
use crate::triage::quote::Quote;
use crate::triage::record::Check;

const MAX_QUOTE_BYTES: usize = 1_500;
/// A longer version or system name is a sentence that the model did not understand.
const MAX_NAME_BYTES: usize = 80;

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Reading {
    /// One or two sentences on why this category.
    pub reasoning: String,
    pub category: Category,
    pub severity: Severity,
    /// The person's exact words that show the severity.
    pub severity_quote: String,
    pub fields: Vec<Extraction>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Extraction {
    pub field: Field,
    /// The person's exact words.
    pub quote: String,
    /// True if the words say that they do not know.
    pub unknown: bool,
}

pub fn instructions() -> String {
    let fields = Field::ALL.map(|field| format!("- {}: {}", field.name(), field.meaning()));
    format!("{}\n{}\n", include_str!("../../../prompts/triage/triage.md"), fields.join("\n"))
}

/// `objections` are the checks that a first answer failed.
pub fn input(case: &Case, objections: &[Check]) -> String {
    let failed = objections.iter().filter(|check| !check.passed);
    let failed: Vec<_> = failed.map(|one| format!("{}: {}", one.name, one.evidence)).collect();
    if failed.is_empty() {
        return transcript(case);
    }
    let failed = fenced("Your first answer failed these checks", &failed.join("\n"));
    format!("{}\n\n{failed}", transcript(case))
}

/// The part of `reading` that the participant's text bears out, and the checks that say so.
pub fn ground(case: &Case, reading: &Reading) -> (Assessment, Vec<Check>) {
    let mut quotes: Vec<(Field, Quote)> = Vec::new();
    let (mut invented, mut misplaced) = (Vec::new(), Vec::new());
    let extractions = reading.fields.iter().filter(|one| !one.quote.trim().is_empty());
    let extractions: Vec<_> = extractions.take(Field::ALL.len()).collect();
    for extraction in &extractions {
        let Extraction { field, quote, unknown } = extraction;
        let offence = || format!("{}: {}", field.name(), shorten(&one_line(quote), 80));
        match find(case, quote) {
            None => invented.push(offence()),
            Some((statement, span)) if fits(case, extraction, statement, &span, &quotes) => {
                quotes.push((*field, Quote { is_unknown: *unknown, ..point(statement, span) }));
            }
            Some(_) => misplaced.push(offence()),
        }
    }
    let is_mostly_wrong = quotes.len() * 2 < extractions.len();

    let rules = &case.classification;
    let contradicts = rules.confident && reading.category.kind() != rules.category.kind();
    let contradiction = contradicts.then(|| rules.reason.clone());
    let is_near = |severity: Severity| (severity as i8 - rules.severity as i8).abs() <= 1;
    let severity = find(case, &reading.severity_quote)
        .filter(|_| is_near(reading.severity))
        .map(|(statement, span)| (reading.severity, point(statement, span)));
    let unbacked = severity.is_none().then(|| reading.severity.name().to_owned());

    let checks = vec![
        check("quotes_are_in_the_text", &invented, is_mostly_wrong),
        check("quotes_can_be_their_fields", &misplaced, is_mostly_wrong),
        check("category_agrees_with_plain_signs", contradiction.as_slice(), false),
        check("severity_is_backed", unbacked.as_slice(), false),
    ];
    let category = Some(reading.category).filter(|_| !contradicts);
    (Assessment { category, severity, quotes }, checks)
}

/// The newest statement that holds `quote`.
fn find<'a>(case: &'a Case, quote: &str) -> Option<(&'a Statement, Range<usize>)> {
    let quote = Some(quote).filter(|quote| quote.len() <= MAX_QUOTE_BYTES)?;
    let mut statements = case.contribution.for_model().rev();
    statements.find_map(|statement| Some((statement, grounding::locate(&statement.text, quote)?)))
}

fn point(statement: &Statement, span: Range<usize>) -> Quote {
    Quote::new(statement.comment, &statement.text, span)
}

/// A real quote can still be filed under the wrong field, which would make a thin report look
/// complete. These are the mistakes that code can see.
fn fits(
    case: &Case,
    extraction: &Extraction,
    statement: &Statement,
    span: &Range<usize>,
    taken: &[(Field, Quote)],
) -> bool {
    let field = extraction.field;
    let words = statement.text.get(span.clone()).unwrap_or_default();
    if extraction.unknown {
        return statement.asked.contains(&field);
    }
    let is_reused = taken.iter().any(|(other, quote)| {
        *other == field || (quote.comment == statement.comment && (quote.start..quote.end) == *span)
    });
    let is_another_fields = case.values.iter().any(|(other, claim)| {
        *other != field
            && claim.standing == Standing::Given
            && one_line(&claim.value) == one_line(words)
    });
    let is_title = statement.comment.is_none() && span.start < case.thread.issue.title.len();
    let is_name = words.len() <= MAX_NAME_BYTES && !words.contains('\n');
    let has_digit = words.contains(|c: char| c.is_ascii_digit());
    let is_phrase = words.split_whitespace().nth(2).is_some() || !words.is_ascii();
    let was_asked = statement.asked.contains(&field);
    let has_shape = match field {
        Field::Version | Field::RuntimeVersion => is_name && (has_digit || was_asked),
        Field::OperatingSystem => is_name && (was_asked || !is_phrase || has_digit),
        Field::StepsToReproduce | Field::UseCase => !is_title && (is_phrase || was_asked),
        Field::StackTrace => !crate::rules::stack_frames(words).is_empty(),
        Field::ErrorMessage | Field::Configuration | Field::BuildCommand => !is_title,
        Field::DocLocation | Field::Dependencies | Field::InstallationMethod => true,
        _ => is_phrase || was_asked,
    };
    has_shape && !is_reused && !is_another_fields
}
