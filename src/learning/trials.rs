//! How a classifier did on issues that it had not learned from, and what follows from that.

use serde::{Deserialize, Serialize};

/// A classifier's score in hundredths.
pub type Points = i16;

/// A lower score is never acted on, so it is not recorded.
pub const MIN_POINTS: Points = -45;
/// Fewer right answers prove nothing.
const MIN_RIGHT: f32 = 5.0;
/// Added to the wrong answers, so that a short lucky run is not certainty.
const DOUBT: f32 = 0.5;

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
    pub fn precision(self) -> f32 {
        self.right / (self.right + self.wrong + DOUBT)
    }

    pub fn are_enough(self) -> bool {
        self.right >= MIN_RIGHT
    }
}

impl Trials {
    pub fn new(answers: impl Iterator<Item = (Points, Grade)>, unlabelled_weight: f32) -> Self {
        let mut trials = Self { unlabelled_weight, ..Self::default() };
        for (points, grade) in answers {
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
        let count = |list: &[Points]| (list.len() - list.partition_point(|it| *it < bar)) as f32;
        let wrong = count(&self.wrong) + self.unlabelled_weight * count(&self.unlabelled);
        GradedCount { right: count(&self.right), wrong }
    }

    /// The lowest score, not under `floor`, from which the answers reached the `wanted` precision.
    pub fn bar(&self, wanted: f32, floor: Points) -> Option<Points> {
        let passing = self.bars(floor).filter(|(_, precision)| *precision >= wanted);
        passing.map(|(bar, _)| bar).min()
    }

    /// The best precision at any bar that `points` clears.
    pub fn confidence(&self, points: Points) -> f32 {
        let cleared = self.bars(MIN_POINTS).filter(|(bar, _)| *bar <= points);
        cleared.map(|(_, precision)| precision).fold(0.0, f32::max)
    }

    /// A bar stands at a right answer, or at zero, where the classifier itself says yes.
    fn bars(&self, floor: Points) -> impl Iterator<Item = (Points, f32)> {
        let bars = self.right.iter().copied().chain([0]).filter(move |bar| *bar >= floor);
        let answers = bars.map(|bar| (bar, self.at_or_above(bar)));
        answers.filter(|(_, it)| it.are_enough()).map(|(bar, it)| (bar, it.precision()))
    }
}

/// The lowest score from which all these classifiers together reached the `wanted` precision.
pub fn common_bar(all: &[&Trials], wanted: f32) -> Option<Points> {
    let highest = all.iter().filter_map(|trials| trials.right.last()).max()?;
    (MIN_POINTS..=*highest).find(|bar| {
        let each = all.iter().map(|trials| trials.at_or_above(*bar));
        let sum = each.fold(GradedCount::default(), |sum, it| GradedCount {
            right: sum.right + it.right,
            wrong: sum.wrong + it.wrong,
        });
        sum.are_enough() && sum.precision() >= wanted
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn trials(groups: &[(usize, Points, Grade)], unlabelled_weight: f32) -> Trials {
        let answers =
            groups.iter().flat_map(|&(count, points, grade)| vec![(points, grade); count]);
        Trials::new(answers, unlabelled_weight)
    }

    #[test]
    fn the_bar_rises_with_the_wanted_precision() {
        let trials =
            trials(&[(20, 60, Grade::Right), (20, 10, Grade::Right), (8, 20, Grade::Wrong)], 1.0);
        let bars = [0.8, 0.9, 0.99].map(|wanted| trials.bar(wanted, MIN_POINTS));
        assert_eq!(bars, [Some(0), Some(60), None]);
        assert_eq!([-1, 0, 60].map(|it| (trials.confidence(it) * 100.0) as u8), [0, 82, 97]);
    }

    #[test]
    fn four_right_answers_prove_nothing() {
        assert_eq!(trials(&[(4, 90, Grade::Right)], 1.0).bar(0.5, MIN_POINTS), None);
    }

    #[test]
    fn unlabelled_issues_count_by_their_weight() {
        let groups = [(10, 50, Grade::Right), (10, 50, Grade::Unlabelled)];
        assert_eq!([0.1, 1.0].map(|it| trials(&groups, it).bar(0.8, 0)), [Some(0), None]);
    }
}
