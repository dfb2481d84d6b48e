//! A linear support vector machine, which says yes or no to one label or kind.
//!
//! It is trained by dual coordinate descent on the squared hinge loss (Hsieh et al., 2008). That
//! goes on from where it stopped when more issues are added, so testing on one slice of the past
//! after another costs little more than training once.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::packed;

/// Passes over the lessons that still matter, after one over all of them.
const SHORT_PASSES: usize = 4;
/// Lighter weights are dropped, which leaves a small part of them.
const MIN_WEIGHT: f32 = 0.05;
/// A stored weight is a 16-bit count of this.
const WEIGHT_STEP: f32 = 1.0 / 2048.0;

/// Evidence beside the words, such as the rules' verdict.
pub type Hints = [f32; 4];

/// An issue, as one classifier sees it.
#[derive(Debug, Clone, Copy)]
pub struct ClassifierInput<'a> {
    pub terms: &'a [(u16, f32)],
    pub hints: Hints,
}

/// An issue with the right answer.
#[derive(Debug, Clone, Copy)]
pub struct Lesson<'a> {
    pub evidence: ClassifierInput<'a>,
    pub is_yes: bool,
    /// What a mistake on it costs: one for a maintainer's word, and zero to leave it out.
    pub cost: f32,
}

impl Lesson<'_> {
    fn sign(&self) -> f32 {
        if self.is_yes { 1.0 } else { -1.0 }
    }

    /// The best new pull of this lesson on the weights, given its `score` and its `pull` so far.
    /// `other_squares` sums the squares of the features, beside its terms, whose weights move too.
    fn next_pull(&self, score: f32, pull: f32, other_squares: f32) -> f32 {
        let slack = 0.5 / self.cost;
        let gradient = self.sign() * score - 1.0 + slack * pull;
        if pull == 0.0 && gradient >= 0.0 {
            return 0.0;
        }
        let squares: f32 = self.evidence.terms.iter().map(|(_, value)| value * value).sum();
        (pull - gradient / (squares + other_squares + slack)).max(0.0)
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Classifier {
    /// Ascending: a term's number in the upper half, and its weight in the lower.
    #[serde(with = "packed")]
    terms: Vec<u32>,
    hints: Hints,
    /// The score of an issue that gives no evidence.
    pub bias: f32,
}

impl Classifier {
    /// What the evidence adds to the bias. A sum of 1 is a sure yes, and -1 a sure no.
    pub fn support(&self, evidence: ClassifierInput) -> f32 {
        let weight_of = |term: u16| {
            let place = self.terms.binary_search_by_key(&term, |entry| unpack(*entry).0);
            place.map_or(0.0, |place| unpack(self.terms[place]).1)
        };
        support(evidence, weight_of, &self.hints)
    }

    /// Learns from one more issue at once, by one step of training on its terms alone, so
    /// that unlike issues keep their scores.
    pub fn correct(&mut self, evidence: ClassifierInput, is_yes: bool) {
        let lesson = Lesson { evidence, is_yes, cost: 1.0 };
        let step = lesson.sign() * lesson.next_pull(self.bias + self.support(evidence), 0.0, 0.0);
        let mut weights: BTreeMap<u16, f32> = self.terms.iter().copied().map(unpack).collect();
        for (term, value) in evidence.terms {
            *weights.entry(*term).or_default() += step * value;
        }
        self.terms = weights.into_iter().map(|(term, weight)| pack(term, weight)).collect();
    }
}

/// A classifier in training.
pub struct Trainer {
    terms: Vec<f32>,
    hints: Hints,
    pub bias: f32,
    /// How hard each lesson pulls on the weights: its dual variable.
    pulls: Vec<f32>,
}

impl Trainer {
    pub fn new(terms: usize, lessons: usize) -> Self {
        Self { terms: vec![0.0; terms], hints: [0.0; 4], bias: 0.0, pulls: vec![0.0; lessons] }
    }

    /// `lessons` are the first so many of all.
    pub fn train(&mut self, lessons: &[Lesson]) {
        let mut order: Vec<usize> = (0..lessons.len()).collect();
        // Descent is slow in the order of time, in which like issues come together.
        order.sort_unstable_by_key(|at| (*at as u32).wrapping_mul(0x9E37_79B9));
        for _ in 0..=SHORT_PASSES {
            order.retain(|at| self.step(&lessons[*at], *at));
        }
    }

    /// As the finished classifier would give it.
    pub fn support(&self, evidence: ClassifierInput) -> f32 {
        let kept = |weight: f32| if weight.abs() < MIN_WEIGHT { 0.0 } else { weight };
        support(evidence, |term| kept(self.terms[usize::from(term)]), &self.hints)
    }

    /// Trains on `lessons` twice over, since short passes can miss one that has come to matter.
    pub fn finish(mut self, lessons: &[Lesson]) -> Classifier {
        self.train(lessons);
        self.train(lessons);
        let kept = self.terms.iter().enumerate().filter(|(_, weight)| weight.abs() >= MIN_WEIGHT);
        let terms = kept.map(|(term, weight)| pack(term as u16, *weight)).collect();
        Classifier { terms, hints: self.hints, bias: self.bias }
    }

    /// Learns from the lesson that has the place `at`, and says whether it still matters.
    pub fn step(&mut self, lesson: &Lesson, at: usize) -> bool {
        if lesson.cost == 0.0 {
            return false;
        }
        let evidence = lesson.evidence;
        let score =
            self.bias + support(evidence, |term| self.terms[usize::from(term)], &self.hints);
        // The bias is a feature that is always one.
        let other_squares = dot(&evidence.hints, &evidence.hints) + 1.0;
        let pull = lesson.next_pull(score, self.pulls[at], other_squares);
        let step = lesson.sign() * (pull - std::mem::replace(&mut self.pulls[at], pull));
        if step != 0.0 {
            for &(term, value) in evidence.terms {
                self.terms[usize::from(term)] += step * value;
            }
            for (weight, value) in self.hints.iter_mut().zip(evidence.hints) {
                *weight += step * value;
            }
            self.bias += step;
        }
        pull > 0.0
    }
}

fn support(evidence: ClassifierInput, weight_of: impl Fn(u16) -> f32, hints: &Hints) -> f32 {
    let mut sum = dot(&evidence.hints, hints);
    for &(term, value) in evidence.terms {
        sum += weight_of(term) * value;
    }
    sum
}

fn dot(a: &Hints, b: &Hints) -> f32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3]
}

fn pack(term: u16, weight: f32) -> u32 {
    u32::from(term) << 16 | u32::from(((weight / WEIGHT_STEP).round() as i16).cast_unsigned())
}

fn unpack(entry: u32) -> (u16, f32) {
    ((entry >> 16) as u16, f32::from((entry as u16).cast_signed()) * WEIGHT_STEP)
}

#[cfg(test)]
mod tests {
    use super::*;

    const YES: ClassifierInput = ClassifierInput { terms: &[(0, 0.8), (2, 0.6)], hints: [0.0; 4] };
    const NO: ClassifierInput = ClassifierInput { terms: &[(1, 0.8), (2, 0.6)], hints: [0.0; 4] };

    fn trained() -> Classifier {
        let lesson = |evidence, is_yes, cost| Lesson { evidence, is_yes, cost };
        let lessons = [lesson(YES, true, 1.0), lesson(NO, false, 1.0), lesson(NO, true, 0.0)];
        Trainer::new(3, 3).finish(&lessons)
    }

    #[test]
    fn training_reaches_the_optimum() {
        // By symmetry both pulls are 1 / (0.8² + 0.5), and a score is 0.8² of that.
        let (classifier, best) = (trained(), 0.64 / 1.14);
        assert!((classifier.bias + classifier.support(YES) - best).abs() < 0.01);
        assert!((classifier.bias + classifier.support(NO) + best).abs() < 0.01);
    }

    #[test]
    fn corrections_turn_the_answer() {
        let mut classifier = trained();
        (0..2).for_each(|_| classifier.correct(YES, false));
        assert!(classifier.bias + classifier.support(YES) < 0.0);
    }
}
