//! What is left of a model's answer after code has checked it, and again after the critic has.

use std::collections::BTreeMap;

use super::critic::{self, Claim, Critique, code_check};
use crate::repository::config::ReplyStep;
use crate::repository::taxonomy::{Category, Field, Severity};
use crate::rules::Intent;
use crate::triage::quote::Quote;
use crate::triage::reading::{ModelReading, Proposal};
use crate::triage::record::{Agent, Check};

#[derive(Debug, Default)]
pub struct CheckedAnswer {
    /// What needs no critic, with a proposal that still lacks its questions.
    pub(super) unclaimed: ModelReading,
    parts: Vec<(Part, Claim, Weight)>,
    /// Code's, each with the agent whose part it is about.
    pub checks: Vec<(Agent, Check)>,
    /// The sources that the step cites, as the critic is shown them.
    pub cited: String,
}

/// One thing that a model said, which stands or falls alone.
#[derive(Debug, Clone)]
pub(super) enum Part {
    Category(Category),
    Severity(Severity, Quote),
    Vulnerability(Quote),
    Intent(Intent, Quote),
    Field(Field, Quote),
    /// With the digest of the value that the rules took for the field.
    WrongField(Field, String),
    Answer(String, Quote),
    Summary(String, bool),
    Translations(BTreeMap<String, String>),
    Question(Option<Field>, String),
    /// The step, its sources and its text.
    Step,
}

/// How much of the critic's approval a part needs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Weight {
    /// It stands unless the critic objects, and is no reason to ask the critic.
    Adds,
    /// It needs the critic's yes, and is no reason to ask.
    Helps,
    /// It would be posted or would overrule the rules, so the critic is asked for a yes.
    Decides,
}

impl CheckedAnswer {
    pub(super) fn claim(&mut self, part: Part, weight: Weight, name: &str, text: String) {
        let is_wording = matches!(
            part,
            Part::Summary(..) | Part::Translations(_) | Part::Question(..) | Part::Step
        );
        let subject = if is_wording { Agent::Response } else { Agent::Triage };
        let essential = is_wording || matches!(part, Part::Category(_));
        self.parts.push((part, Claim { subject, name: name.to_owned(), text, essential }, weight));
    }

    pub(super) fn note(
        &mut self,
        subject: Agent,
        name: &str,
        offenders: &[String],
        essential: bool,
    ) {
        self.checks.push((subject, code_check(name, offenders, essential)));
    }

    pub fn checks_of(&self, subject: Agent) -> Vec<Check> {
        self.checks
            .iter()
            .filter(|(of, _)| *of == subject)
            .map(|(_, check)| check.clone())
            .collect()
    }

    /// A model that misquotes the issue has not read it, so nothing that it says is used.
    pub fn is_sound(&self) -> bool {
        !critic::score(&self.checks_of(Agent::Triage)).is_failing()
    }

    pub fn needs_critic(&self) -> bool {
        self.is_sound() && self.parts.iter().any(|(.., weight)| *weight == Weight::Decides)
    }

    pub fn claims(&self) -> Vec<Claim> {
        self.parts.iter().map(|(_, claim, _)| claim.clone()).collect()
    }

    /// `critique` is empty if the critic was not asked or is not to be believed, and `None` if it
    /// failed. A step that it refuses becomes a draft, and one that it should have judged is left to
    /// the rules.
    pub fn approved(self, critique: Option<&Critique>) -> Option<ModelReading> {
        let is_sound = self.is_sound();
        let mut reading = self.unclaimed;
        let (mut refused, mut is_judged) = (Vec::new(), true);
        for (part, claim, weight) in self.parts {
            let verdict = critique.and_then(|critique| critique.verdict(&claim));
            // An outage must not be what makes a vulnerability public.
            let is_suspicion = critique.is_none() && matches!(part, Part::Vulnerability(_));
            reading.is_vulnerability_unjudged |= is_suspicion;
            let is_step = matches!(part, Part::Question(..) | Part::Step);
            is_judged &= !is_step || weight != Weight::Decides || verdict.is_some();
            if verdict.unwrap_or(weight == Weight::Adds || is_suspicion) {
                adopt(&mut reading, part);
            } else if is_step {
                refused.push(part);
            }
        }
        let asks = |it: &Proposal| it.step == ReplyStep::Ask && it.has_questions();
        if !refused.is_empty() && !reading.proposal.as_ref().is_some_and(asks) {
            refused.into_iter().for_each(|part| adopt(&mut reading, part));
            reading.proposal.iter_mut().for_each(|proposal| proposal.is_sure = false);
        }
        reading.proposal.take_if(|_| !is_judged);
        is_sound.then_some(reading)
    }
}

fn adopt(reading: &mut ModelReading, part: Part) {
    let notes = &mut reading.notes;
    match part {
        Part::Category(category) => reading.category = Some(category),
        Part::Severity(severity, quote) => notes.severity = Some((severity, quote)),
        Part::Vulnerability(quote) => notes.vulnerability = Some(quote),
        Part::Intent(intent, quote) => notes.replies.intents.push((intent, quote)),
        Part::Field(field, quote) => notes.quotes.extend([(field, quote)]),
        Part::WrongField(field, digest) => notes.rejected.extend([(field, digest)]),
        Part::Answer(question, quote) => notes.replies.set_answer(&question, quote),
        Part::Summary(text, is_translation) => reading.summary = Some((text, is_translation)),
        Part::Translations(translations) => reading.translations = translations,
        Part::Question(field, text) => {
            reading.proposal.iter_mut().for_each(|it| it.add_question(field, &text))
        }
        Part::Step => {}
    }
}
