//! The Triage agent: the category, the severity, the fields that a participant has supplied, and
//! what their last comment is. Each rests on a quote.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::critic::{self, Claim, Critique, Rubric, code_check};
use super::transcript::{Located, fenced, transcript};
use crate::model::strict_schema;
use crate::repository::taxonomy::{Category, Field, Kind, Severity, Standing};
use crate::rules::{self, Intent};
use crate::text::{one_line, shorten};
use crate::triage::case::{Assessment, Case};
use crate::triage::contribution::Statement;
use crate::triage::quote::Quote;
use crate::triage::record::Check;

/// A longer version or system name is a sentence that the model did not understand.
const MAX_NAME_BYTES: usize = 80;
const MAX_EXTRACTIONS: usize = 20;
const REPLY_PROPERTIES: [&str; 3] = ["message", "message_quote", "answers"];

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Reading {
    pub reasoning: String,
    pub category: Category,
    pub category_quote: String,
    pub severity: Severity,
    pub severity_quote: String,
    pub fields: Vec<Extraction>,
    #[serde(default)]
    #[schemars(with = "Intent")]
    pub message: Option<Intent>,
    #[serde(default)]
    pub message_quote: String,
    #[serde(default)]
    pub answers: Vec<QuotedAnswer>,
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

/// The comment whose kind the model is asked for.
pub fn last_comment<'a>(case: &'a Case) -> Option<&'a Statement> {
    case.contribution.for_model().next_back().filter(|statement| statement.comment.is_some())
}

pub fn instructions(case: &Case) -> String {
    let reply = last_comment(case).map(|_| include_str!("../../../prompts/triage/triage-reply.md"));
    let parts = [include_str!("../../../prompts/triage/triage.md")].into_iter().chain(reply);
    parts.collect::<Vec<_>>().join("\n")
}

pub fn schema(case: &Case) -> Value {
    let mut schema = strict_schema::<Reading>();
    if let Some(properties) = schema["properties"].as_object_mut() {
        let is_reply = last_comment(case).is_some();
        properties.retain(|name, _| is_reply || !REPLY_PROPERTIES.contains(&name.as_str()));
        schema["required"] = properties.keys().cloned().collect();
    }
    schema
}

/// `objections` are the checks that a first answer failed.
pub fn input(case: &Case, objections: &[Check]) -> String {
    // On a new issue the category may still change, and with it the checklist.
    let mut wanted = known_fields(case);
    wanted.retain(|field| last_comment(case).is_none() || case.checklist.item(*field).is_some());
    wanted.retain(|field| !rules_have(case, *field, None));
    let wanted = wanted.iter().map(|field| format!("- {}: {}\n", field.name(), field.meaning()));
    let input = format!("Fields:\n{}\n{}", wanted.collect::<String>(), transcript(case));

    let failed = objections.iter().filter(|check| !check.passed);
    let failed: Vec<_> = failed.map(|one| format!("{}: {}", one.name, one.evidence)).collect();
    if failed.is_empty() {
        return input;
    }
    format!("{input}\n\n{}", fenced("Your first answer failed these checks", &failed.join("\n")))
}

/// The part of a reading that the participant's text bears out, and the checks that say so.
#[derive(Debug, Default)]
pub struct GroundedReading {
    items: Vec<ReadItem>,
    pub checks: Vec<Check>,
}

#[derive(Debug)]
struct ReadItem {
    value: ReadValue,
    claim: Claim,
    /// The turn would go otherwise without it.
    is_news: bool,
}

#[derive(Debug, Clone)]
enum ReadValue {
    Category(Category),
    Severity(Severity, Quote),
    Intent(Intent, Quote),
    Field(Field, Quote),
    Answer(String, Quote),
}

impl GroundedReading {
    pub fn new(case: &Case, reading: &Reading) -> Self {
        let mut grounded = Self::default();
        let ruling = &case.state.ruling;
        if case.is_author() && ruling.category.is_none() {
            grounded.add_category(case, reading);
        }
        if case.is_author() && ruling.severity.is_none() {
            grounded.add_severity(case, reading);
        }
        grounded.add_fields(case, reading);
        if let Some(comment) = last_comment(case) {
            grounded.add_reply(case, comment, reading);
        }
        grounded
    }

    pub fn has_news(&self) -> bool {
        self.items.iter().any(|item| item.is_news)
    }

    pub fn fails_code(&self) -> bool {
        critic::score(&self.checks).is_failing()
    }

    /// What we knew already is not worth the critic's tokens, though the category always is. Nor is
    /// any of a reading that code has failed.
    pub fn keep_news(&mut self) {
        let is_sound = !self.fails_code();
        let is_category = |item: &ReadItem| matches!(item.value, ReadValue::Category(_));
        self.items.retain(|item| is_sound && (item.is_news || is_category(item)));
    }

    pub fn claims(&self) -> Vec<Claim> {
        self.items.iter().map(|item| item.claim.clone()).collect()
    }

    /// As if the critic had passed it all.
    pub fn assumed(&self) -> Assessment {
        assessment(self.items.iter())
    }

    /// To overrule the rules takes the critic's yes. Someone's own words are added unless it objects.
    pub fn approved(&self, critique: &Critique) -> Assessment {
        assessment(self.items.iter().filter(|item| {
            let only_adds = matches!(item.value, ReadValue::Field(..) | ReadValue::Answer(..));
            critique.verdict(&item.claim).unwrap_or(only_adds)
        }))
    }

    fn add(&mut self, name: &str, text: String, value: ReadValue, is_news: bool) {
        let essential = matches!(value, ReadValue::Category(_));
        let claim = Claim { rubric: Rubric::Reading, name: name.to_owned(), text, essential };
        self.items.push(ReadItem { value, claim, is_news });
    }

    fn add_category(&mut self, case: &Case, reading: &Reading) {
        let (category, settled) =
            (reading.category, case.policy.settled_kind(&case.classification));
        let objection = if category.kind() == case.category.kind() {
            None
        } else if settled.is_some_and(|kind| kind != category.kind()) {
            Some("The repository's forms, labels or history give another kind.".into())
        } else {
            let quote = Located::find(case, &reading.category_quote);
            quote.is_none().then(|| format!("No quote shows {category}."))
        };
        self.checks.push(code_check("category_is_backed", objection.as_slice(), false));
        if objection.is_none() {
            let (text, value) = (category.to_string(), ReadValue::Category(category));
            self.add("category_fits", text, value, category != case.category);
        }
    }

    fn add_severity(&mut self, case: &Case, reading: &Reading) {
        let severity = reading.severity;
        if reading.category.kind() != Kind::Bug || severity == case.severity().0 {
            return;
        }
        let found = Located::find(case, &reading.severity_quote);
        let unbacked = found.is_none().then(|| severity.name().to_owned());
        self.checks.push(code_check("severity_is_backed", unbacked.as_slice(), false));
        if let Some(found) = found {
            let text = format!("{}, by \"{}\"", severity.name(), found.words());
            self.add("severity_fits", text, ReadValue::Severity(severity, found.quote()), true);
        }
    }

    fn add_fields(&mut self, case: &Case, reading: &Reading) {
        let (fields, mut taken) = (known_fields(case), Vec::new());
        let (mut invented, mut misplaced) = (Vec::new(), Vec::new());
        let extractions = reading.fields.iter().filter(|one| !one.quote.trim().is_empty());
        for Extraction { field: name, quote, unknown } in extractions.take(MAX_EXTRACTIONS) {
            let offence = shorten(&one_line(&format!("{name}: {quote}")), 100).into_owned();
            let Some(found) = Located::find(case, quote) else {
                invented.push(offence);
                continue;
            };
            let field = fields.iter().copied().find(|field| field.name() == name);
            let Some(field) = field.filter(|it| fits(case, *it, *unknown, &found, &taken)) else {
                misplaced.push(offence);
                continue;
            };
            let quote = Quote { is_unknown: *unknown, ..found.quote() };
            let is_news = !rules_have(case, field, Some(found.statement))
                && case.conversation.case_packet.quotes.get(&field) != Some(&quote);
            taken.push((field, quote.clone()));
            let verb = if *unknown { "is not known to them" } else { "is" };
            let text = format!("{name} {verb} \"{}\"", found.words());
            let check = format!("field_{}_fits", taken.len());
            self.add(&check, text, ReadValue::Field(field, quote), is_news);
        }
        let is_mostly_wrong = taken.len() < invented.len() + misplaced.len();
        self.checks.push(code_check("quotes_are_in_the_text", &invented, is_mostly_wrong));
        self.checks.push(code_check("quotes_can_be_their_fields", &misplaced, is_mostly_wrong));
    }

    fn add_reply(&mut self, case: &Case, comment: &Statement, reading: &Reading) {
        let found = Located::within(comment, &reading.message_quote);
        if let Some((intent, found)) = reading.message.zip(found) {
            let text = format!("their last comment is {intent:?}, by \"{}\"", found.words());
            let value = ReadValue::Intent(intent, found.quote());
            self.add("message_fits", text, value, intent != comment.intent);
        }
        for (number, question) in comment.diagnostics() {
            let answer = reading.answers.iter().find(|answer| answer.number == number);
            let found = answer.and_then(|answer| Located::find(case, &answer.quote));
            if let Some(found) = found.filter(|it| it.statement.inquiry == comment.inquiry) {
                let text = format!("\"{}\" answers our question {number}", found.words());
                let known = case.conversation.case_packet.replies.answer(question);
                let is_news = known != Some(&found.quote());
                let value = ReadValue::Answer(question.to_owned(), found.quote());
                self.add(&format!("answer_{number}_fits"), text, value, is_news);
            }
        }
    }
}

fn assessment<'a>(items: impl Iterator<Item = &'a ReadItem>) -> Assessment {
    let mut assessment = Assessment::default();
    for item in items {
        match item.value.clone() {
            ReadValue::Category(category) => assessment.category = Some(category),
            ReadValue::Severity(severity, quote) => assessment.severity = Some((severity, quote)),
            ReadValue::Intent(intent, quote) => assessment.replies.intents.push((intent, quote)),
            ReadValue::Field(field, quote) => assessment.quotes.push((field, quote)),
            ReadValue::Answer(question, quote) => assessment.replies.set_answer(&question, quote),
        }
    }
    assessment
}

/// Ours, then the repository's own.
fn known_fields(case: &Case) -> Vec<Field> {
    let listed = case.checklist.items.iter().map(|item| item.field);
    Field::ALL.into_iter().chain(listed.filter(|field| !Field::ALL.contains(field))).collect()
}

/// Whether the rules have found the field, in `since` or a later statement.
fn rules_have(case: &Case, field: Field, since: Option<&Statement>) -> bool {
    let since = since.and_then(|statement| statement.comment);
    let statements = case.contribution.statements.iter().filter(|one| one.comment >= since);
    let mut facts = statements.flat_map(|statement| statement.facts.iter());
    facts
        .any(|(found, fact)| found == field && fact.standing == Standing::Given && !fact.is_implied)
}

/// A real quote can still be filed under the wrong field, which would make a thin report look
/// complete. These are the mistakes that code can see.
fn fits(
    case: &Case,
    field: Field,
    is_unknown: bool,
    found: &Located,
    taken: &[(Field, Quote)],
) -> bool {
    let (statement, words) = (found.statement, found.words());
    let was_asked = statement.asked.contains(&field);
    if is_unknown {
        return was_asked;
    }
    let is_reused = taken.iter().any(|(other, quote)| *other == field || *quote == found.quote());
    let is_another_fields = case.values.iter().any(|(other, claim)| {
        *other != field
            && claim.standing == Standing::Given
            && one_line(&claim.value) == one_line(words)
    });
    let is_title = statement.comment.is_none() && found.span.start < case.thread.issue.title.len();
    let is_name = words.len() <= MAX_NAME_BYTES && !words.contains('\n');
    let has_digit = words.contains(|c: char| c.is_ascii_digit());
    let is_phrase = words.split_whitespace().nth(2).is_some() || !words.is_ascii();
    let has_shape = match field {
        Field::Version | Field::RuntimeVersion => is_name && (has_digit || was_asked),
        Field::OperatingSystem => is_name && (was_asked || !is_phrase || has_digit),
        Field::StepsToReproduce | Field::UseCase => !is_title && (is_phrase || was_asked),
        Field::StackTrace => !rules::stack_frames(words).is_empty(),
        Field::ErrorMessage | Field::Configuration | Field::BuildCommand => !is_title,
        Field::DocLocation | Field::Dependencies | Field::InstallationMethod => true,
        _ => is_phrase || was_asked || !Field::ALL.contains(&field),
    };
    has_shape && !is_reused && !is_another_fields
}
