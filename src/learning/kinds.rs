//! Learns which kind this repository's maintainers give an issue, and how they record it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::classifier::{Classifier, ClassifierInput, Lesson, Trainer};
use super::example::Example;
use super::labels::LabelModel;
use super::roles::LabelMeaning;
use super::trials::{Grade, Points, Trials, points};
use super::vocabulary::TermVector;
use crate::repository::taxonomy::Kind;

const MIN_ISSUES: usize = 40;
const MIN_EXAMPLES: usize = 8;
/// The worth of the rules' verdict, beside words of length one.
const VERDICT_HINT: f32 = 0.2;
/// Every fourth issue is tested on the other three. Slices of time would tell little more, since
/// the wording of a question or a request does not age as subjects do.
const FOLDS: usize = 4;
/// How the kind is recorded is read from this many of the newest issues that have one.
const RECENT_ISSUES: usize = 300;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct KindModel {
    /// The labels that tell an issue's kind.
    meanings: BTreeMap<String, LabelMeaning>,
    /// The issues of each kind, ascending.
    pub examples: BTreeMap<Kind, Vec<u32>>,
    /// For the kinds with enough examples, if there are two.
    classifiers: BTreeMap<Kind, Classifier>,
    /// Verdicts of the rules that stand, because the maintainers have no name for that kind.
    left_to_rules: Vec<Kind>,
    /// By the lead of the best kind over the next.
    trials: Trials,
    /// On how many of the tested issues the rules were right.
    rules_right: u32,
    /// The label, and the native type, with which the maintainers record each kind.
    pub labels: BTreeMap<Kind, String>,
    pub types: BTreeMap<Kind, String>,
}

impl KindModel {
    /// `issues` are in the order of their age, the oldest first.
    pub fn train(
        issues: &[(&Example, TermVector)],
        labels: &[LabelModel],
        vocabulary_size: usize,
    ) -> Self {
        let telling = labels.iter().filter(|label| label.meaning.kind.is_some());
        let meanings = telling.map(|label| (label.name.clone(), label.meaning)).collect();
        let mut model = Self { meanings, ..Self::default() };
        let known =
            issues.iter().filter_map(|(it, vector)| Some((*it, vector, model.kind_of(it)?)));
        let known: Vec<Known> = known.collect();
        for (example, _, kind) in &known {
            model.examples.entry(*kind).or_default().push(example.number);
        }
        let recent = &known[known.len().saturating_sub(RECENT_ISSUES)..];
        model.types = usual_names(recent, |example, kind| {
            example.maintainers_type().filter(|name| Kind::of_label(name) == Some(kind))
        });
        model.labels = usual_names(recent, |example, kind| {
            let names_it = |it: &LabelMeaning| it.names_kind && it.kind == Some(kind);
            example.maintainers_labels().find(|it| model.meanings.get(*it).is_some_and(names_it))
        });

        let (learnable, rare): (Vec<Kind>, Vec<Kind>) = Kind::ALL
            .into_iter()
            .partition(|kind| model.examples.get(kind).is_some_and(|it| it.len() >= MIN_EXAMPLES));
        if known.len() < MIN_ISSUES || learnable.len() < 2 {
            return model;
        }
        model.left_to_rules = rare;
        model.left_to_rules.retain(|kind| {
            let is_so = |example: &Example| example.verdict == Some(*kind);
            let overruled =
                known.iter().filter(|(it, _, given)| is_so(it) && given != kind).count();
            overruled * 2 <= issues.iter().filter(|(example, _)| is_so(example)).count()
        });
        let mut answers = Vec::new();
        for fold in 0..FOLDS {
            model.classifiers = fit(&known, &learnable, vocabulary_size, Some(fold));
            for (example, vector, kind) in known.iter().skip(fold).step_by(FOLDS) {
                let best = model.best(vector, example.verdict);
                let (answer, lead) =
                    best.map_or((example.verdict, 0), |(it, lead)| (Some(it), lead));
                answers
                    .push((lead, if answer == Some(*kind) { Grade::Right } else { Grade::Wrong }));
                model.rules_right += u32::from(example.verdict == Some(*kind));
            }
        }
        Self {
            classifiers: fit(&known, &learnable, vocabulary_size, None),
            trials: Trials::new(answers.into_iter(), 0.0),
            ..model
        }
    }

    /// The kind that the maintainers gave an issue: its type, or else the one that its labels name.
    pub fn kind_of(&self, example: &Example) -> Option<Kind> {
        let labelled = example.maintainers_labels().filter_map(|it| self.meanings.get(it)?.kind);
        let labelled: Vec<Kind> = labelled.collect();
        // Beside another kind, "documentation" says where the fault or the wish is.
        let first = labelled.iter().find(|kind| **kind != Kind::Docs).or(labelled.first());
        let agree = |first: &&Kind| labelled.iter().all(|it| it == *first || *it == Kind::Docs);
        example.maintainers_type().and_then(Kind::of_label).or(first.filter(agree).copied())
    }

    /// The share of the tested issues that it got right, and that the rules did.
    pub fn accuracy(&self) -> Option<(f32, f32)> {
        let tested = self.trials.tested as f32;
        (tested > 0.0).then(|| (self.trials.base_rate(), self.rules_right as f32 / tested))
    }

    pub fn beats_the_rules(&self) -> bool {
        self.accuracy().is_some_and(|(learned, rules)| learned > rules)
    }

    /// The kind and the confidence in it. `None` leaves the issue to the rules.
    pub fn predict(&self, vector: &TermVector, verdict: Kind) -> Option<(Kind, f32)> {
        if !self.beats_the_rules() {
            return None;
        }
        let (kind, lead) = self.best(vector, Some(verdict))?;
        Some((kind, self.trials.confidence(lead, self.trials.base_rate())))
    }

    /// Learns at once from an issue whose labels or type have changed. False if its kind has not.
    pub fn correct(&mut self, example: &Example, vector: &TermVector) -> bool {
        let (number, kind) = (example.number, self.kind_of(example));
        let before = self.examples.iter().find(|(_, numbers)| numbers.contains(&number));
        if before.map(|(kind, _)| *kind) == kind {
            return false;
        }
        self.examples.values_mut().for_each(|numbers| numbers.retain(|other| *other != number));
        if let Some(kind) = kind {
            let numbers = self.examples.entry(kind).or_default();
            numbers.insert(numbers.partition_point(|other| *other < number), number);
            for (one, classifier) in &mut self.classifiers {
                classifier.correct(evidence(vector, example.verdict), *one == kind);
            }
        }
        true
    }

    /// The best kind, and its lead over the next.
    fn best(&self, vector: &TermVector, verdict: Option<Kind>) -> Option<(Kind, Points)> {
        if verdict.is_some_and(|verdict| self.left_to_rules.contains(&verdict)) {
            return None;
        }
        let evidence = evidence(vector, verdict);
        let scores =
            self.classifiers.iter().map(|(kind, it)| (*kind, it.bias + it.support(evidence)));
        let scores: Vec<_> = scores.collect();
        let (kind, best) = *scores.iter().max_by(|a, b| a.1.total_cmp(&b.1))?;
        let next = scores.iter().filter(|it| it.0 != kind).map(|it| it.1).reduce(f32::max)?;
        Some((kind, points(best - next)))
    }
}

/// An issue with the kind that its maintainers gave it.
type Known<'a> = (&'a Example, &'a TermVector, Kind);

fn fit(
    known: &[Known],
    kinds: &[Kind],
    vocabulary_size: usize,
    held_out: Option<usize>,
) -> BTreeMap<Kind, Classifier> {
    let fit_one = |kind: Kind| {
        let lessons = known.iter().enumerate().map(|(at, (example, vector, given))| Lesson {
            evidence: evidence(vector, example.verdict),
            is_yes: *given == kind,
            cost: if held_out == Some(at % FOLDS) { 0.0 } else { 1.0 },
        });
        (kind, Trainer::new(vocabulary_size, known.len()).finish(&lessons.collect::<Vec<_>>()))
    };
    kinds.iter().copied().map(fit_one).collect()
}

fn evidence(vector: &TermVector, verdict: Option<Kind>) -> ClassifierInput<'_> {
    let hints = Kind::ALL.map(|kind| if verdict == Some(kind) { VERDICT_HINT } else { 0.0 });
    ClassifierInput { terms: vector, hints }
}

/// The commonest name for each kind, unless under a tenth of the issues have any such name.
fn usual_names<'a>(
    issues: &[Known<'a>],
    name_of: impl Fn(&'a Example, Kind) -> Option<&'a str>,
) -> BTreeMap<Kind, String> {
    let named =
        issues.iter().filter_map(|&(example, _, kind)| Some((kind, name_of(example, kind)?)));
    let named: Vec<_> = named.collect();
    let commonest = |kind: Kind| {
        let of_kind = named.iter().filter(|it| it.0 == kind);
        let (_, name) =
            of_kind.max_by_key(|it| named.iter().filter(|other| other == it).count())?;
        Some((kind, (*name).to_owned()))
    };
    if named.len() * 10 < issues.len() {
        return BTreeMap::new();
    }
    Kind::ALL.into_iter().filter_map(commonest).collect()
}
