//! Writes a report out: as the prompt, as JSON, or as a comment on the pull request.

mod comment;
mod hints;
mod json;
mod prompt;
mod xml;
