//! How a repository's people have received our latest comments of one step.

use serde::{Deserialize, Serialize};

use crate::ids::CommentId;

const WINDOW: usize = 20;
/// This many in the window, and a quarter of it, send a step back to drafts.
const MIN_TAKEN_BACK: usize = 3;

/// The newest comments, each with whether it was deleted, hidden or disputed. A draft that a
/// maintainer sends counts too, so a step earns its way back. A stored format.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Reception(Vec<(CommentId, bool)>);

impl Reception {
    pub fn add(&mut self, comment: CommentId) {
        if self.0.iter().all(|(id, _)| *id != comment) {
            self.0.push((comment, false));
            self.0.drain(..self.0.len().saturating_sub(WINDOW));
        }
    }

    pub fn take_back(&mut self, comments: &[CommentId]) {
        self.0.iter_mut().for_each(|(id, is_taken_back)| *is_taken_back |= comments.contains(id));
    }

    pub fn posted(&self) -> usize {
        self.0.len()
    }

    pub fn taken_back(&self) -> usize {
        self.0.iter().filter(|(_, is_taken_back)| *is_taken_back).count()
    }

    pub fn is_distrusted(&self) -> bool {
        self.taken_back() >= MIN_TAKEN_BACK && 4 * self.taken_back() >= self.posted()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn three_taken_back_lose_the_trust_and_comments_that_stand_win_it_back() {
        let mut reception = Reception::default();
        (1..=4).for_each(|id| reception.add(CommentId(id)));
        reception.take_back(&[CommentId(1), CommentId(2), CommentId(99)]);
        assert!(!reception.is_distrusted());
        reception.take_back(&[CommentId(3)]);
        assert!(reception.is_distrusted());
        (5..=13).for_each(|id| reception.add(CommentId(id)));
        assert!(!reception.is_distrusted());
    }
}
