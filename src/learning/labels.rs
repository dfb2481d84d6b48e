//! Trains a classifier for each label, and tests each on later slices of the past.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::classifier::{Classifier, ClassifierInput, Lesson, Trainer};
use super::example::{Example, Provenance};
use super::features::{Features, Occurrence, term_hashes};
use super::roles::{LabelMeaning, LabelRole, meanings};
use super::trials::{Grade, Points, Trials, points};
use super::vocabulary::TermVector;

/// With fewer labelled issues the slices are too short to prove anything.
const MIN_LABELLED_ISSUES: usize = 80;
const MIN_EXAMPLES: usize = 6;
/// The most used ones.
const MAX_LABELS: usize = 300;
/// Where the tested slices begin, in percent of the labelled issues. As in use, each begins with
/// a training on all before it, and each of its issues is scored first and learned from then.
const SLICES: [usize; 4] = [20, 40, 60, 80];
/// An issue's heaviest terms say what it is about as well as all of them do, in half the time.
const MAX_TERMS: usize = 80;
/// An issue without any label of the same role may only have been overlooked.
const UNLABELLED_COST: f32 = 0.3;
/// However many issues lack a subject label, together they weigh at most this share of the others.
const UNLABELLED_SHARE: f32 = 0.2;
/// The scores from which answers show how thoroughly a repository labels, and the part of those
/// answers that counts as sure.
const PLAUSIBLE: Points = -40;
const SURE_ONE_IN: usize = 4;
/// The worth of the label's own name in a title. In a body it is half of that.
const NAME_HINT: f32 = 0.3;
/// Under the lowest bar, so that even the commonest label needs evidence.
const MAX_BIAS: f32 = -0.7;

/// What is known of one label.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct LabelModel {
    pub name: String,
    pub meaning: LabelMeaning,
    /// The issues on which it is the maintainers', ascending.
    pub examples: Vec<u32>,
    /// Absent while there are too few examples.
    classifier: Option<Classifier>,
    pub trials: Trials,
}

impl LabelModel {
    pub fn new(name: &str, meaning: LabelMeaning, examples: Vec<u32>) -> Self {
        Self { name: name.into(), meaning, examples, classifier: None, trials: Trials::default() }
    }

    pub fn is_subject(&self) -> bool {
        self.meaning.role == LabelRole::Subject
    }

    /// A maintainer put this label on an issue, or took it off.
    pub fn correct(&mut self, example: &Example, vector: &TermVector, is_on: bool) {
        self.examples.retain(|number| *number != example.number);
        if is_on {
            let place = self.examples.partition_point(|number| *number < example.number);
            self.examples.insert(place, example.number);
        }
        if let Some(classifier) = &mut self.classifier {
            classifier
                .correct(evidence(&term_hashes(&self.name), &example.features, vector), is_on);
        }
    }
}

/// Each label's score for one issue, in the order of `models`.
pub fn scores(models: &[LabelModel], features: &Features, vector: &TermVector) -> Vec<Points> {
    let score = |model: &LabelModel| {
        model.classifier.as_ref().map_or(f32::NEG_INFINITY, |classifier| {
            let evidence = evidence(&term_hashes(&model.name), features, vector);
            classifier.bias.min(MAX_BIAS) + classifier.support(evidence)
        })
    };
    among_rivals(models, &models.iter().map(score).collect::<Vec<_>>())
}

/// `issues` are in the order of their age, the oldest first.
pub fn train(issues: &[(&Example, TermVector)], vocabulary_size: usize) -> Vec<LabelModel> {
    let mut models = untrained(issues);
    let labelled: Vec<usize> = (0..issues.len()).filter(|at| issues[*at].0.is_labelled()).collect();
    if labelled.len() < MIN_LABELLED_ISSUES {
        return models;
    }
    // Nobody has looked at the issues after the last labelled one yet.
    let issues = &issues[..=labelled[labelled.len() - 1]];
    let starts = SLICES.map(|percent| labelled[labelled.len() * percent / 100]);
    let roles = roles_by_issue(issues, &models);

    // One row for each tested issue, and in it one score for each label.
    let mut scores = vec![vec![f32::NEG_INFINITY; models.len()]; issues.len() - starts[0]];
    let learnable = models.iter_mut().take_while(|model| model.examples.len() >= MIN_EXAMPLES);
    for (column, model) in learnable.enumerate() {
        let lessons = lessons(model, issues, &roles);
        let mut trainer = Trainer::new(vocabulary_size, lessons.len());
        let ends = starts.into_iter().skip(1).chain([issues.len()]);
        for (start, end) in starts.into_iter().zip(ends) {
            trainer.train(&lessons[..start]);
            for (at, lesson) in lessons.iter().enumerate().take(end).skip(start) {
                let score = trainer.bias.min(MAX_BIAS) + trainer.support(lesson.evidence);
                scores[at - starts[0]][column] = score;
                trainer.step(lesson, at);
            }
        }
        model.classifier = Some(trainer.finish(&lessons));
    }

    let scores: Vec<_> = scores.iter().map(|row| among_rivals(&models, row)).collect();
    let tested = || issues.iter().zip(&roles).skip(starts[0]).map(|((it, _), roles)| (*it, roles));
    let answers_of = |(column, model): (usize, &LabelModel)| -> Vec<(Points, Grade)> {
        let graded = scores.iter().zip(tested());
        graded
            .filter_map(|(row, (it, roles))| Some((row[column], grade(model, it, roles)?)))
            .collect()
    };
    let answers: Vec<_> = models.iter().enumerate().map(answers_of).collect();
    let on_subjects = models.iter().zip(&answers).filter(|(model, _)| model.is_subject());
    let unexplained = unexplained_share(on_subjects.flat_map(|(_, answers)| answers));
    for (model, answers) in models.iter_mut().zip(answers) {
        let most = if model.is_subject() { unexplained } else { 1.0 };
        let weight = unlabelled_weight(&answers).min(most);
        model.trials = Trials::new(answers.into_iter(), weight);
    }
    models
}

/// The labels in use, the most used first.
fn untrained(issues: &[(&Example, TermVector)]) -> Vec<LabelModel> {
    let mut examples: BTreeMap<&str, Vec<u32>> = BTreeMap::new();
    for (example, _) in issues {
        for label in example.maintainers_labels() {
            examples.entry(label).or_default().push(example.number);
        }
    }
    let mut used: Vec<_> = examples.into_iter().collect();
    used.sort_by_key(|(_, examples)| Reverse(examples.len()));
    used.truncate(MAX_LABELS);
    let meanings = meanings(used.iter().map(|(label, _)| *label));
    let model = |(label, examples): (&str, Vec<u32>)| {
        // Whatever its name, a label on nearly every issue marks a step, such as "seen".
        let is_everywhere =
            issues.len() >= MIN_LABELLED_ISSUES && examples.len() * 4 > issues.len() * 3;
        let meaning =
            meanings.get(label).filter(|it| it.role != LabelRole::Subject || !is_everywhere);
        LabelModel::new(label, meaning.copied().unwrap_or(LabelMeaning::PROCESS), examples)
    };
    used.into_iter().map(model).collect()
}

/// For each issue, the roles of the labels that its maintainers gave it.
fn roles_by_issue(issues: &[(&Example, TermVector)], models: &[LabelModel]) -> Vec<Vec<LabelRole>> {
    let role_of = |label| models.iter().find(|it| it.name == label).map(|it| it.meaning.role);
    issues.iter().map(|(it, _)| it.maintainers_labels().filter_map(role_of).collect()).collect()
}

fn lessons<'a>(
    model: &LabelModel,
    issues: &'a [(&Example, TermVector)],
    roles: &[Vec<LabelRole>],
) -> Vec<Lesson<'a>> {
    let name = term_hashes(&model.name);
    let labelled = roles.iter().filter(|roles| roles.contains(&model.meaning.role)).count() as f32;
    let bare_cost =
        UNLABELLED_COST.min(UNLABELLED_SHARE * labelled / (roles.len() as f32 - labelled));
    let lessons = issues.iter().zip(roles).map(|((example, vector), roles)| {
        let provenance = example.labels.get(&model.name).copied();
        let cost = match provenance {
            Some(Provenance::Ours | Provenance::Kept | Provenance::Bot) => 0.0,
            Some(_) => 1.0,
            None if roles.contains(&model.meaning.role) => 1.0,
            None if !model.is_subject() => UNLABELLED_COST,
            // It is the backlog, for which we are to suggest labels.
            None if example.is_open => 0.0,
            None => bare_cost,
        };
        let is_yes = provenance == Some(Provenance::Maintainer);
        Lesson { evidence: evidence(&name, &example.features, vector), is_yes, cost }
    });
    lessons.collect()
}

/// How saying yes would have been graded, unless only a bot has spoken. A label of ours that a
/// maintainer kept is right here though it is never a lesson: with our mistakes alone on record,
/// every label would fail its test in the end.
fn grade(model: &LabelModel, example: &Example, roles: &[LabelRole]) -> Option<Grade> {
    match example.labels.get(&model.name) {
        Some(Provenance::Maintainer | Provenance::Kept) => Some(Grade::Right),
        Some(Provenance::Ours | Provenance::Bot) => None,
        None if !roles.contains(&model.meaning.role) => Some(Grade::Unlabelled),
        _ => Some(Grade::Wrong),
    }
}

/// Where most other issues get some label of this role, a bare one was probably overlooked. Where
/// few do, it may be bare because no label fits.
fn unlabelled_weight(answers: &[(Points, Grade)]) -> f32 {
    let count = |grade| answers.iter().filter(|it| it.1 == grade).count() as f32;
    let bare = count(Grade::Unlabelled);
    (bare / (bare + count(Grade::Wrong)).max(1.0)).powi(2)
}

/// The share of the answers on bare issues that overlooking does not explain.
///
/// A label nearly always fits where a classifier is surest, so the share of those issues that have
/// any label is the share at which the maintainers look (Elkan and Noto, 2008). If weaker answers
/// fall on bare issues no more often, the repository only labels some of its issues.
fn unexplained_share<'a>(answers: impl Iterator<Item = &'a (Points, Grade)>) -> f32 {
    let mut answers: Vec<_> = answers.filter(|(points, _)| *points >= PLAUSIBLE).collect();
    answers.sort_by_key(|(points, _)| Reverse(*points));
    let labelled_share = |count: usize| {
        let labelled = answers[..count].iter().filter(|it| it.1 != Grade::Unlabelled).count();
        (labelled + 1) as f32 / (count + 1) as f32
    };
    let (sure, all) = (labelled_share(answers.len() / SURE_ONE_IN), labelled_share(answers.len()));
    ((sure - all) / (1.0 - all).max(f32::EPSILON)).max(0.0)
}

fn evidence<'a>(name: &[u32], features: &Features, vector: &'a TermVector) -> ClassifierInput<'a> {
    let share = |holds: fn(Occurrence) -> bool| {
        let found = name.iter().filter(|hash| features.find(**hash).is_some_and(holds));
        found.count() as f32 / name.len().max(1) as f32
    };
    let (in_title, in_body) = (share(|it| it.is_in_title), share(|it| it.times_in_body > 0));
    let hints = [NAME_HINT * in_title, NAME_HINT / 2.0 * in_body, 0.0, 0.0];
    ClassifierInput { terms: &vector[..vector.len().min(MAX_TERMS)], hints }
}

/// An issue's second-best subject is right less often than its score alone suggests, so it also
/// loses its distance to the best.
fn among_rivals(models: &[LabelModel], scores: &[f32]) -> Vec<Points> {
    let scored = || models.iter().zip(scores.iter().copied());
    let subjects = scored().filter(|(model, _)| model.is_subject());
    let best = subjects.map(|(_, score)| score).fold(f32::MIN, f32::max);
    let behind = |model: &LabelModel, score| if model.is_subject() { best - score } else { 0.0 };
    scored().map(|(model, score)| points(score - behind(model, score))).collect()
}
