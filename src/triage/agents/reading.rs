//! Checks what a model has read in the speaker's text. Each part rests on a quote.

use super::answer::{Extraction, TriageAnswer};
use super::checked::{CheckedAnswer, Part, Weight};
use super::grounding::{locate, topics};
use super::input::ModelInput;
use super::transcript::Located;
use crate::repository::taxonomy::{Field, Kind, Severity, Standing};
use crate::text::{one_line, shorten};
use crate::triage::digest;
use crate::triage::quote::Quote;
use crate::triage::reading::Statement;
use crate::triage::record::Agent;

/// A longer version or system name is a sentence that the model did not understand.
const MAX_NAME_BYTES: usize = 80;
const MAX_EXTRACTIONS: usize = 20;
const MAX_LABELS: usize = 3;

pub fn check(shown: ModelInput, answer: &TriageAnswer, checked: &mut CheckedAnswer) {
    if shown.case.is_author() {
        checked.unclaimed.nature = answer.nature;
        checked.unclaimed.labels = labels(shown, answer);
        category(shown, answer, checked);
        severity(shown, answer, checked);
    }
    if let Some(found) = find(shown, &answer.vulnerability_quote) {
        let text = format!("\"{}\" reports an undisclosed vulnerability", found.words());
        checked.claim(
            Part::Vulnerability(found.quote()),
            Weight::Decides,
            "is_vulnerability",
            text,
        );
    }
    fields(shown, answer, checked);
    wrong_fields(shown, answer, checked);
    if let Some(comment) = shown.last_comment() {
        reply(shown, comment, answer, checked);
    }
}

fn find<'a>(shown: ModelInput<'a>, quote: &str) -> Option<Located<'a>> {
    Located::find(&shown.reading.speaker, quote)
}

/// A label needs more than a model's word: the history's, an older issue's, or the issue's own.
fn labels(shown: ModelInput, answer: &TriageAnswer) -> Vec<String> {
    let Some(advice) = shown.case.policy.advice else { return Vec::new() };
    let said = topics(&shown.conversation());
    let is_supported = |label: &&String| {
        advice.labels.iter().chain(&advice.unproven).any(|it| it.name == **label)
            || shown.precedents.iter().any(|it| it.labels.contains(label))
            || !topics(label).is_disjoint(&said)
    };
    let is_chosen =
        |label: &&String| answer.labels.iter().any(|it| it.trim().eq_ignore_ascii_case(label));
    shown
        .candidate_labels()
        .iter()
        .filter(is_chosen)
        .filter(is_supported)
        .take(MAX_LABELS)
        .cloned()
        .collect()
}

fn category(shown: ModelInput, answer: &TriageAnswer, checked: &mut CheckedAnswer) {
    let (Some(category), rules) = (answer.category, &shown.reading.kind) else { return };
    let agrees = category.kind() == rules.category.kind();
    if !agrees && rules.is_settled {
        return;
    }
    let is_backed = agrees || find(shown, &answer.category_quote).is_some();
    let unbacked = (!is_backed).then(|| format!("No quote shows {category}."));
    checked.note(Agent::Triage, "category_is_backed", unbacked.as_slice(), false);
    if is_backed {
        let weight = if agrees { Weight::Adds } else { Weight::Decides };
        checked.claim(
            Part::Category(category),
            weight,
            "category_fits",
            format!("it is a {category}"),
        );
    }
}

fn severity(shown: ModelInput, answer: &TriageAnswer, checked: &mut CheckedAnswer) {
    let (case, before) = (shown.case, shown.reading.severity(shown.case).0);
    let is_fault = answer.category.is_some_and(|category| category.kind() == Kind::Bug);
    let is_news = |severity: &Severity| {
        is_fault && *severity != before && case.state.ruling.severity.is_none()
    };
    let Some(severity) = answer.severity.filter(is_news) else { return };
    let found = find(shown, &answer.severity_quote);
    let unbacked = found.is_none().then(|| severity.name().to_owned());
    checked.note(Agent::Triage, "severity_is_backed", unbacked.as_slice(), false);
    if let Some(found) = found {
        // Only a critical fault calls anyone.
        let weight =
            if severity.max(before) == Severity::Critical { Weight::Decides } else { Weight::Adds };
        let text = format!("its severity is {}, by \"{}\"", severity.name(), found.words());
        checked.claim(Part::Severity(severity, found.quote()), weight, "severity_fits", text);
    }
}

fn fields(shown: ModelInput, answer: &TriageAnswer, checked: &mut CheckedAnswer) {
    let (mut taken, mut invented, mut misplaced) = (Vec::new(), Vec::new(), Vec::new());
    let is_from_file = |quote: &str| shown.files.iter().any(|file| locate(file, quote).is_some());
    let extractions = answer.fields.iter().filter(|one| !one.quote.trim().is_empty());
    for Extraction { field: name, quote, unknown } in extractions.take(MAX_EXTRACTIONS) {
        let offence = shorten(&one_line(&format!("{name}: {quote}")), 100).into_owned();
        let Some(found) = find(shown, quote) else {
            invented.extend((!is_from_file(quote)).then_some(offence));
            continue;
        };
        let field = shown.fields().into_iter().chain(Field::ALL).find(|field| field.name() == name);
        let Some(field) = field.filter(|field| fits(shown, *field, *unknown, &found, &taken))
        else {
            misplaced.push(offence);
            continue;
        };
        let quote = Quote { is_unknown: *unknown, ..found.quote() };
        taken.push((field, quote.clone()));
        let is_known = shown.reading.speaker.values.get(&field).is_some_and(|entry| {
            let is_plain = entry.standing == Standing::Given && entry.comment >= quote.comment;
            is_plain
                && !answer.wrong_fields.contains(name)
                && (!entry.is_guess || entry.value.contains(found.words()))
        });
        if !is_known {
            let verb = if *unknown { "is not known to them" } else { "is" };
            let text = format!("{name} {verb} \"{}\"", shorten(found.words(), 200));
            checked.claim(
                Part::Field(field, quote),
                Weight::Adds,
                &format!("field_{}_fits", taken.len()),
                text,
            );
        }
    }
    checked.note(Agent::Triage, "quotes_are_in_the_text", &invented, taken.len() < invented.len());
    checked.note(
        Agent::Triage,
        "quotes_can_be_their_fields",
        &misplaced,
        taken.len() + 1 < misplaced.len(),
    );
}

/// A real quote can still be filed under the wrong field, which would make a thin report look
/// complete. These are the mistakes that code can see in any language.
fn fits(
    shown: ModelInput,
    field: Field,
    is_unknown: bool,
    found: &Located,
    taken: &[(Field, Quote)],
) -> bool {
    let (words, was_asked) = (found.words(), shown.case.conversation.asked_fields.contains(&field));
    let is_name = words.len() <= MAX_NAME_BYTES && !words.contains('\n');
    let uses = taken.iter().filter(|(_, quote)| *quote == found.quote()).count();
    let has_shape = match field {
        _ if is_unknown => was_asked,
        Field::Version | Field::RuntimeVersion => {
            is_name && (was_asked || words.contains(char::is_numeric))
        }
        Field::OperatingSystem => is_name,
        // One sentence may well be both the error and what happens.
        Field::ErrorMessage | Field::ActualBehavior => uses <= 1,
        _ => uses == 0,
    };
    has_shape && taken.iter().all(|(other, _)| *other != field)
}

fn wrong_fields(shown: ModelInput, answer: &TriageAnswer, checked: &mut CheckedAnswer) {
    let named = shown
        .fields()
        .into_iter()
        .filter(|field| answer.wrong_fields.iter().any(|name| name == field.name()));
    let wrong = named.filter_map(|field| Some((field, shown.given(field)?)));
    for (number, (field, entry)) in (1..).zip(wrong) {
        let text = format!("\"{}\" is not their {}", shorten(&entry.value, 200), field.name());
        let weight = if entry.is_guess { Weight::Adds } else { Weight::Helps };
        let part = Part::WrongField(field, digest::of_words(&entry.value));
        checked.claim(part, weight, &format!("misreading_{number}_is_one"), text);
    }
}

fn reply(
    shown: ModelInput,
    comment: &Statement,
    answer: &TriageAnswer,
    checked: &mut CheckedAnswer,
) {
    let (case, speaker) = (shown.case, &shown.reading.speaker);
    checked.unclaimed.disputes_match = answer.disputes_match;
    let intent = answer.message.filter(|intent| *intent != comment.intent);
    if let Some((intent, found)) = intent.zip(Located::within(comment, &answer.message_quote)) {
        let text = format!("their last comment is {intent:?}, by \"{}\"", found.words());
        checked.claim(Part::Intent(intent, found.quote()), Weight::Decides, "message_fits", text);
    }
    for (number, question) in (1..).zip(case.thread.own_questions_to(&case.who)) {
        let quoted = answer.answers.iter().find(|quoted| quoted.number == number);
        let found = quoted.and_then(|quoted| find(shown, &quoted.quote));
        let is_news = |it: &Located| {
            it.statement.comment.is_some() && speaker.answer(question) != Some(it.words())
        };
        if let Some(found) = found.filter(is_news) {
            let text = format!("\"{}\" answers our own question {number}", found.words());
            let part = Part::Answer(question.to_owned(), found.quote());
            checked.claim(part, Weight::Adds, &format!("answer_{number}_fits"), text);
        }
    }
}
