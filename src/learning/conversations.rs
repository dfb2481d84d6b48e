//! What came of our own conversations: which questions were answered, and which matches stood.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::repository::taxonomy::Field;
use crate::time::Timestamp;

/// The newest, so that the counts follow a change of forms or of wording.
const CAPACITY: usize = 300;
/// A question that was asked less often may have been answered by luck.
const MIN_ASKED: u32 = 10;

/// One issue's conversation, without anybody's words.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ConversationFacts {
    /// The time of its first record.
    pub began_at: Timestamp,
    /// What the issue lacked when it was opened.
    pub missing: Vec<Field>,
    /// What we asked for on GitHub, and which of that we were then told.
    pub asked: Vec<Field>,
    pub answered: Vec<Field>,
    pub is_briefed: bool,
    /// The older issues to which we pointed on GitHub.
    pub matches: Vec<u32>,
    pub is_disputed: bool,
}

/// By the issue's number.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Conversations(BTreeMap<u32, ConversationFacts>);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct QuestionFate {
    pub field: Field,
    /// On how many issues we asked it.
    pub asked: u32,
    pub answered: u32,
    /// On how many it was answered and a brief followed.
    pub briefed: u32,
}

impl Conversations {
    /// False if nothing has changed. Records expire, so facts that begin later than the known
    /// ones are only a part of them.
    pub fn note(&mut self, issue: u32, facts: ConversationFacts) -> bool {
        if self.0.get(&issue).is_some_and(|it| *it == facts || it.began_at < facts.began_at) {
            return false;
        }
        self.0.insert(issue, facts);
        if self.0.len() > CAPACITY {
            self.0.pop_first();
        }
        true
    }

    /// False if it was not known.
    pub fn forget(&mut self, issue: u32) -> bool {
        self.0.remove(&issue).is_some()
    }

    pub fn iter(&self) -> impl Iterator<Item = &ConversationFacts> {
        self.0.values()
    }

    /// Those that lead to a brief most often come first.
    pub fn questions(&self) -> Vec<QuestionFate> {
        let mut fates = BTreeMap::new();
        for facts in self.iter() {
            for &field in &facts.asked {
                let unasked = QuestionFate { field, asked: 0, answered: 0, briefed: 0 };
                let (fate, is_answered) =
                    (fates.entry(field).or_insert(unasked), facts.answered.contains(&field));
                fate.asked += 1;
                fate.answered += u32::from(is_answered);
                fate.briefed += u32::from(is_answered && facts.is_briefed);
            }
        }
        let mut fates: Vec<_> = fates.into_values().collect();
        fates.sort_by_key(|it| Reverse((it.briefed * 1000 / it.asked, it.asked)));
        fates
    }

    /// The questions that have led to a brief more often than our questions do on the whole.
    pub fn fruitful(&self) -> Vec<Field> {
        let fates = self.questions();
        let asked: u32 = fates.iter().map(|it| it.asked).sum();
        let briefed: u32 = fates.iter().map(|it| it.briefed).sum();
        let is_fruitful =
            |it: &&QuestionFate| it.asked >= MIN_ASKED && it.briefed * asked > briefed * it.asked;
        fates.iter().filter(is_fruitful).map(|it| it.field).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::Field::{OperatingSystem, StepsToReproduce, Version};
    use super::*;

    fn briefed_after(answered: &[Field]) -> ConversationFacts {
        ConversationFacts {
            asked: vec![StepsToReproduce, Version, OperatingSystem],
            answered: answered.to_vec(),
            is_briefed: true,
            ..ConversationFacts::default()
        }
    }

    #[test]
    fn a_question_is_fruitful_once_it_has_beaten_the_others_often_enough() {
        let mut conversations = Conversations::default();
        for issue in 1..=MIN_ASKED {
            assert_eq!(conversations.fruitful(), []);
            let answered = [OperatingSystem, Version, StepsToReproduce];
            let count = [3, 1, 2, 2, 2][issue as usize % 5];
            conversations.note(issue, briefed_after(&answered[..count]));
        }
        assert_eq!(conversations.fruitful(), [OperatingSystem, Version]);
    }

    #[test]
    fn expired_records_take_nothing_away() {
        let mut conversations = Conversations::default();
        assert!(conversations.note(1, briefed_after(&[Version])));
        let rest = ConversationFacts { began_at: Timestamp::from_seconds(9), ..Default::default() };
        assert!(!conversations.note(1, rest));
        assert_eq!(conversations.questions()[0].briefed, 1);
    }
}
