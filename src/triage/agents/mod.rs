//! What we ask a model, and how we check what it says. One call reads the issue and proposes a step.
//! Code keeps a reading only with a quote and prose only past the guard, and the critic judges what
//! is left before any of it is posted.

mod answer;
mod checked;
pub mod critic;
mod grounding;
pub mod guard;
mod input;
mod lexicon;
mod reading;
mod step;
mod transcript;

pub use self::answer::{Extraction, TriageAnswer, WrittenQuestion};
pub use self::checked::CheckedAnswer;
pub use self::input::{ModelInput, ending};

/// Holds a model's `answer` to what it was `shown`.
pub fn check(shown: ModelInput, answer: &TriageAnswer) -> CheckedAnswer {
    let mut checked = CheckedAnswer::default();
    reading::check(shown, answer, &mut checked);
    step::check(shown, answer, &mut checked);
    checked
}
