//! Checks the step that a model proposes: its sources must be real, and its words pass the guard.

use std::collections::BTreeMap;

use strum::IntoEnumIterator;

use super::answer::{Citation, TriageAnswer};
use super::checked::{CheckedAnswer, Part, Weight};
use super::grounding::{ask_the_same, locate, topics};
use super::guard::Guard;
use super::input::{ModelInput, describe, listed};
use super::transcript::own_words;
use crate::repository::config::{ReplyDelivery, ReplyStep};
use crate::repository::taxonomy::{Field, Standing};
use crate::research::{Precedent, ResearchFinding, Speaker};
use crate::text::shorten;
use crate::triage::comment::Sentence;
use crate::triage::reading::{Proposal, Wording};
use crate::triage::record::{Agent, Confidence};

const MAX_SOURCES: usize = 2;
/// A longer text is an answer in the model's own words, which a quote must not carry past the drafts.
const MAX_CHARS_BESIDE_SOURCE: usize = 300;
const MAX_QUESTIONS_READ: usize = 10;

pub fn check(shown: ModelInput, answer: &TriageAnswer, checked: &mut CheckedAnswer) {
    let (case, guard) = (shown.case, guard(shown));
    let mut proposal = Proposal::new(answer.step);
    proposal.is_sure = answer.confidence == Confidence::Sure;
    proposal.is_trusted = !shown.reading.distrusted.contains(&answer.step);
    proposal.wording = Some(Wording::default());
    let outcome = match answer.step {
        ReplyStep::Ask | ReplyStep::Ready => Ok(String::new()),
        _ => complete(shown, &guard, answer, &mut proposal, &mut checked.cited),
    };
    let offence = outcome.as_ref().err().cloned();
    checked.note(Agent::Response, "step_has_its_sources", offence.as_slice(), true);
    // Maintainers judge a draft themselves, and nothing is said to a maintainer unasked.
    let is_posted =
        proposal.delivery(case.policy.config) == ReplyDelivery::Post && case.may_be_asked();
    proposal.is_sure &= case.may_be_asked() || answer.step == ReplyStep::Ready;
    let weight = if is_posted { Weight::Decides } else { Weight::Adds };
    let is_whole = match (answer.step, outcome) {
        (ReplyStep::Ready, _) => true,
        (ReplyStep::Ask, _) => questions(shown, &guard, answer, weight, checked) > 0,
        (_, Ok(claim)) => {
            checked.claim(Part::Step, weight, "step_fits", claim);
            true
        }
        (_, Err(_)) => false,
    };
    checked.unclaimed.proposal = is_whole.then_some(proposal);
    summary(shown, answer, checked);
    translations(answer, checked);
}

/// Names and commands may come from the speaker, from maintainers and from the repository. An older
/// issue's author could plant one, so their words do not count.
fn guard(shown: ModelInput) -> Guard {
    let (case, checklist) = (shown.case, &shown.reading.checklist);
    let comments = shown.precedents.iter().flat_map(|precedent| &precedent.comments);
    let by_maintainers =
        comments.filter(|it| it.by == Speaker::Maintainer).map(|it| it.text.as_str());
    let releases = shown.precedents.iter().filter_map(|it| it.history.release.as_deref());
    let words = own_words(case, &shown.reading.speaker);
    let by_form = checklist
        .items
        .iter()
        .flat_map(|it| [&it.question, it.hint.as_deref().unwrap_or_default()]);
    let mut texts = case.thread.own_questions_to(&case.who);
    texts.extend(by_maintainers.chain(releases).chain(by_form));
    // The issue as it was sent still has the words of its template.
    texts.extend(shown.reading.speaker.statement(None).map(|issue| issue.source.as_str()));
    texts.extend(shown.documentation().map(|(.., text)| text));
    texts.extend(shown.files.iter().chain([&words, &case.thread.issue.url]).map(String::as_str));
    Guard::new(texts, shown.writes_english())
}

/// Gives `proposal` its sources and its text, and returns the claim that the critic judges.
fn complete(
    shown: ModelInput,
    guard: &Guard,
    answer: &TriageAnswer,
    proposal: &mut Proposal,
    cited: &mut String,
) -> Result<String, String> {
    let is_match = matches!(answer.step, ReplyStep::Duplicate | ReplyStep::Fixed);
    if !is_match
        && let Some((name, saved)) = shown.case.policy.config.saved_reply(answer.saved_reply.trim())
    {
        if shown.case.thread.replies.iter().any(|it| it.reply.saved_reply.as_ref() == Some(name)) {
            return Err("They have had that answer.".into());
        }
        proposal.wording = Some(Wording { saved_reply: Some(name.clone()), ..Wording::default() });
        return Ok(format!("this answer applies ({}): {}", saved.when, shorten(&saved.text, 500)));
    }
    let mut sources = Vec::new();
    for citation in answer.sources.iter().take(MAX_SOURCES) {
        let (findings, source) = resolve(shown, citation, is_match)?;
        proposal.findings.extend(findings);
        sources.push(source);
    }
    let earlier =
        || shown.case.thread.replies_to(&shown.case.who).flat_map(|posted| &posted.findings);
    let is_repeat =
        |it: &ResearchFinding| it.is_answer() && earlier().any(|old| old.finding.url() == it.url());
    if !shown.case.is_edit() && proposal.findings.iter().any(is_repeat) {
        return Err("They have had that answer.".into());
    }
    *cited = listed("The sources", sources);
    let text = answer.text.trim();
    let stands_alone = proposal.findings.iter().any(|it| is_match || it.is_answer());
    let is_unused =
        text.is_empty() || (stands_alone && text.chars().count() > MAX_CHARS_BESIDE_SOURCE);
    let breach = if is_unused { None } else { guard.remark(text).err() };
    let remark = (!is_unused && breach.is_none()).then(|| text.to_owned());
    if !stands_alone && (is_match || remark.is_none()) {
        return Err(breach.map_or_else(|| "It has no source.".into(), |breach| breach.to_string()));
    }
    let quotes = proposal.findings.iter().map(|finding| match finding {
        ResearchFinding::Answer { text, .. } | ResearchFinding::Passage { text, .. } => {
            format!("quoting \"{text}\"")
        }
        other => format!("naming {}", other.label()),
    });
    let said = quotes.chain(remark.iter().map(|remark| format!("saying \"{remark}\"")));
    let claim = format!("{}, {}", <&str>::from(answer.step), said.collect::<Vec<_>>().join(", "));
    proposal.wording = Some(Wording { remark, ..Wording::default() });
    Ok(claim)
}

/// What a citation lets us show, and the source as the critic sees it. Only the documentation and
/// maintainers are quoted.
fn resolve(
    shown: ModelInput,
    Citation { id, quote }: &Citation,
    is_match: bool,
) -> Result<(Vec<ResearchFinding>, String), String> {
    let words = |text: &str| Some(text[locate(text, quote.trim_end_matches('…'))?].to_owned());
    if let Some((_, passage, text)) = shown.documentation().find(|(name, ..)| name == id.trim()) {
        let finding = match (passage.clone(), words(text)) {
            (ResearchFinding::Passage { path, heading, url, .. }, Some(text)) => {
                ResearchFinding::Passage { path, heading, text, url }
            }
            (page @ ResearchFinding::Page { .. }, _) => page,
            _ => return Err(format!("{id} does not have the quote.")),
        };
        return Ok((
            Vec::from_iter((!is_match).then_some(finding)),
            format!("{}:\n{text}", passage.label()),
        ));
    }
    let number = id.trim().trim_start_matches('#').parse().ok();
    let is_it = |it: &&Precedent| Some(it.number) == number;
    let through =
        || shown.precedents.iter().find(|it| it.original.as_deref().as_ref().is_some_and(is_it));
    let precedent = shown
        .precedents
        .iter()
        .find(is_it)
        .or_else(through)
        .ok_or_else(|| format!("{id} was not shown."))?;
    let original = precedent.original.as_deref().unwrap_or(precedent);
    if is_match
        && (precedent.is_named
            || original.is_named
            || shown.case.state.disputed.contains(&original.number))
    {
        return Err(format!("They know of {id} already."));
    }
    let mut comments =
        precedent.comments.iter().filter(|comment| comment.by == Speaker::Maintainer);
    let quoted = comments.find_map(|comment| {
        Some(ResearchFinding::Answer {
            number: precedent.number,
            text: words(&comment.text)?,
            url: comment.url.clone(),
        })
    });
    let named = (is_match || quoted.is_none()).then(|| precedent.finding());
    Ok((named.into_iter().chain(quoted).collect(), describe(precedent)))
}

/// Returns how many pass.
fn questions(
    shown: ModelInput,
    guard: &Guard,
    answer: &TriageAnswer,
    weight: Weight,
    checked: &mut CheckedAnswer,
) -> usize {
    let (case, reading) = (shown.case, shown.reading);
    let (mut asked_fields, known) = (case.conversation.asked_fields.clone(), reading.known(case));
    let mut asked =
        Vec::from_iter(case.thread.own_questions_to(&case.who).into_iter().map(str::to_owned));
    // An edit writes our last questions again, so those may recur.
    if case.is_edit()
        && let Some(last) = case.last_reply()
    {
        asked_fields.retain(|field| !last.reply.message.asked().contains(field));
        asked.retain(|question| !last.reply.inquiry.diagnostics.contains(question));
    }
    let is_open = |field: &Field| {
        known.get(field).is_none_or(|it| *it == Standing::InProse)
            || answer.wrong_fields.iter().any(|it| it == field.name())
    };
    let (mut open, answered): (Vec<_>, Vec<_>) = shown.fields().into_iter().partition(is_open);
    asked.extend(answered.into_iter().map(|field| reading.checklist.question(field).into()));
    let mut passed = 0;
    for (number, question) in (1..).zip(answer.questions.iter().take(MAX_QUESTIONS_READ)) {
        let text = question.text.trim();
        let is_repeat = asked_fields.iter().any(|field| field.name() == question.field.trim())
            || asked.iter().any(|it| ask_the_same(it, text));
        let offence = match guard.question(text) {
            Err(breach) => Some(breach.to_string()),
            Ok(()) => is_repeat.then(|| "it has been asked or answered".into()),
        };
        let offence = offence.map(|why| format!("{why}: {}", shorten(text, 80)));
        checked.note(
            Agent::Response,
            &format!("question_{number}_passes_the_guard"),
            offence.as_slice(),
            true,
        );
        if offence.is_none() && passed < case.policy.config.limits.questions_in_all() {
            let field: Option<Field> =
                open.extract_if(.., |field| field.name() == question.field.trim()).next();
            checked.claim(
                Part::Question(field, text.to_owned()),
                weight,
                &format!("question_{number}_is_sound"),
                text.to_owned(),
            );
            asked.push(text.to_owned());
            passed += 1;
        }
    }
    passed
}

fn summary(shown: ModelInput, answer: &TriageAnswer, checked: &mut CheckedAnswer) {
    let (case, text) = (shown.case, answer.summary.trim());
    if text.is_empty() || !shown.may_brief() {
        return;
    }
    let words = own_words(case, &shown.reading.speaker);
    let wants_english = case.policy.config.language.eq_ignore_ascii_case("english");
    let is_translation = if shown.writes_english() || wants_english {
        shown.writes_english() != wants_english
    } else {
        // Of two other languages we can tell only whether they share words.
        4 * topics(text).intersection(&topics(&words)).count() < topics(text).len()
    };
    // A "yes" takes its names from our question.
    let read = [words.as_str(), &case.thread.issue.url]
        .into_iter()
        .chain(case.thread.own_questions_to(&case.who));
    let breach = Guard::new(read, wants_english)
        .summary(text, is_translation)
        .err()
        .map(|it| it.to_string());
    checked.note(Agent::Response, "summary_passes_the_guard", breach.as_slice(), true);
    if breach.is_none() {
        checked.claim(
            Part::Summary(text.to_owned(), is_translation),
            Weight::Decides,
            "summary_is_faithful",
            text.to_owned(),
        );
    }
}

fn translations(answer: &TriageAnswer, checked: &mut CheckedAnswer) {
    let passed = Sentence::iter().filter_map(|sentence| {
        let text = answer.translations.iter().find(|it| it.name == sentence.name())?.text.trim();
        Guard::translation(sentence.english(), text).ok().map(|()| (sentence, text))
    });
    let pairs: Vec<_> =
        passed.clone().map(|(it, text)| format!("\"{}\" is \"{text}\"", it.english())).collect();
    let by_name: BTreeMap<_, _> =
        passed.map(|(it, text)| (it.name().to_owned(), text.to_owned())).collect();
    if !by_name.is_empty() {
        let weight = if answer.step == ReplyStep::Ready { Weight::Helps } else { Weight::Decides };
        checked.claim(
            Part::Translations(by_name),
            weight,
            "translations_are_faithful",
            pairs.join("; "),
        );
    }
}
