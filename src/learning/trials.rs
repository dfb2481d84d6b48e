//! How a classifier did on issues that it had not learned from, and what follows from that.

use std::iter::Sum;
use std::ops::Range;

use serde::{Deserialize, Serialize};

/// A classifier's score in hundredths.
pub type Points = i16;

/// A lower score is never acted on, so it is not recorded.
pub const MIN_POINTS: Points = -60;
/// The chance that blind guesses would have been right as often, above which nothing is proven.
const MAX_LUCK: f32 = 0.005;
/// Fewer right answers prove nothing of one label, however rare it is, or of all together.
const MIN_RIGHT: f32 = 2.0;
const MIN_RIGHT_IN_ALL: f32 = 10.0;
/// A confidence starts from what is expected, which weighs as much as this many answers.
const EXPECTED_ANSWERS: f32 = 3.0;

pub fn points(score: f32) -> Points {
    (score * 100.0).floor() as Points
}

/// What the maintainers made of an answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Grade {
    Right,
    Wrong,
    /// They gave the issue no label of this sort, so either none fits or nobody looked.
    Unlabelled,
}

/// The scores of the answers, ascending, by grade.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Trials {
    right: Vec<Points>,
    wrong: Vec<Points>,
    unlabelled: Vec<Points>,
    /// How much of a wrong answer an unlabelled issue counts as.
    unlabelled_weight: f32,
    pub tested: u32,
    /// The tested issues for which yes was right, at any score.
    pub possible: u32,
}

/// How many of the answers at or above some score were right, and how many wrong.
#[derive(Debug, Clone, Copy, Default)]
pub struct GradedCount {
    pub right: f32,
    pub wrong: f32,
}

impl GradedCount {
    /// `None` if there were no answers.
    pub fn precision(self) -> Option<f32> {
        let all = self.right + self.wrong;
        (all > 0.0).then(|| self.right / all)
    }
}

impl Sum for GradedCount {
    fn sum<I: Iterator<Item = Self>>(counts: I) -> Self {
        let add = |a: Self, b: Self| Self { right: a.right + b.right, wrong: a.wrong + b.wrong };
        counts.fold(Self::default(), add)
    }
}

impl Trials {
    pub fn new(answers: impl Iterator<Item = (Points, Grade)>, unlabelled_weight: f32) -> Self {
        let mut trials = Self { unlabelled_weight, ..Self::default() };
        for (points, grade) in answers {
            trials.tested += 1;
            trials.possible += u32::from(grade == Grade::Right);
            let list = match grade {
                Grade::Right => &mut trials.right,
                Grade::Wrong => &mut trials.wrong,
                Grade::Unlabelled => &mut trials.unlabelled,
            };
            if points >= MIN_POINTS {
                list.insert(list.partition_point(|other| *other <= points), points);
            }
        }
        trials
    }

    pub fn at_or_above(&self, bar: Points) -> GradedCount {
        self.within(bar..Points::MAX)
    }

    pub fn within(&self, scores: Range<Points>) -> GradedCount {
        let count = |list: &[Points]| {
            let under = |bar| list.partition_point(|it| *it < bar);
            under(scores.end).saturating_sub(under(scores.start)) as f32
        };
        let wrong = count(&self.wrong) + self.unlabelled_weight * count(&self.unlabelled);
        GradedCount { right: count(&self.right), wrong }
    }

    /// The share of the tested issues for which yes was right.
    pub fn base_rate(&self) -> f32 {
        self.possible as f32 / self.tested.max(1) as f32
    }

    /// The lowest score, not under `floor`, from which the answers reached the `wanted` precision.
    /// The commoner a label is, the more right answers it takes to rule out luck.
    pub fn bar(&self, wanted: f32, floor: Points) -> Option<Points> {
        let enough = MAX_LUCK.log(self.base_rate()).max(MIN_RIGHT);
        (floor.max(MIN_POINTS)..=*self.right.last()?).find(|bar| {
            let answers = self.at_or_above(*bar);
            answers.right >= enough && answers.precision() >= Some(wanted)
        })
    }

    /// The best precision at any bar that `points` clears, drawn towards the `expected` one so
    /// that a short lucky run is not certainty.
    pub fn confidence(&self, points: Points, expected: f32) -> f32 {
        let cleared = (MIN_POINTS..=points).map(|bar| self.at_or_above(bar));
        let estimate = |GradedCount { right, wrong }| {
            (right + expected * EXPECTED_ANSWERS) / (right + wrong + EXPECTED_ANSWERS)
        };
        cleared.map(estimate).fold(0.0, f32::max)
    }
}

/// The lowest score from which all these classifiers together reached the `wanted` precision.
/// Under zero, where a classifier says no, it goes only as far as a right answer has been seen.
pub fn common_bar(all: &[&Trials], wanted: f32) -> Option<Points> {
    let lowest = all.iter().filter_map(|trials| trials.right.first()).min()?;
    let highest = all.iter().filter_map(|trials| trials.right.last()).max()?;
    (*lowest.min(&0)..=*highest).find(|bar| {
        let answers: GradedCount = all.iter().map(|trials| trials.at_or_above(*bar)).sum();
        answers.right >= MIN_RIGHT_IN_ALL && answers.precision() >= Some(wanted)
    })
}

#[cfg(test)]
mod tests {
    use super::Grade::{Right, Unlabelled, Wrong};
    use super::*;

    /// Beside these groups of answers, it rightly said no to `others`.
    fn trials(groups: &[(usize, Points, Grade)], others: usize, unlabelled_weight: f32) -> Trials {
        let groups = groups.iter().copied().chain([(others, -100, Wrong)]);
        let answers = groups.flat_map(|(count, points, grade)| vec![(points, grade); count]);
        Trials::new(answers, unlabelled_weight)
    }

    #[test]
    fn the_bar_rises_with_the_wanted_precision() {
        let groups = [(20, 60, Right), (1, 60, Wrong), (20, 10, Right), (8, 20, Wrong)];
        let trials = trials(&groups, 200, 1.0);
        let bars = [0.8, 0.9, 0.99].map(|wanted| trials.bar(wanted, 0));
        assert_eq!(bars, [Some(0), Some(21), None]);
        assert_eq!([0, 60].map(|it| (trials.confidence(it, 0.8) * 100.0) as u8), [81, 93]);
    }

    #[test]
    fn three_right_answers_prove_a_rare_label_and_not_a_common_one() {
        let bar = |others| trials(&[(3, 90, Right), (7, -100, Right)], others, 1.0).bar(0.8, 0);
        assert_eq!([bar(200), bar(20)], [Some(0), None]);
        assert_eq!(trials(&[(1, 90, Right)], 5_000, 1.0).bar(0.8, 0), None);
    }

    #[test]
    fn unlabelled_issues_count_by_their_weight() {
        let groups = [(10, 50, Right), (10, 50, Unlabelled)];
        assert_eq!([0.1, 1.0].map(|it| trials(&groups, 100, it).bar(0.8, 0)), [Some(0), None]);
    }

    #[test]
    fn the_common_bar_goes_under_zero_only_for_a_right_answer() {
        let bar = |points| common_bar(&[&trials(&[(10, points, Right)], 100, 1.0)], 0.8);
        assert_eq!([bar(70), bar(-20)], [Some(0), Some(-20)]);
    }
}
