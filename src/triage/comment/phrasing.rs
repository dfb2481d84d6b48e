//! The small pieces that several comments share: mentions, names and small print.

use std::collections::BTreeSet;

use super::writer::Writer;
use crate::ids::Login;
use crate::repository::taxonomy::Field;
use crate::text::inert;

/// Names come from GitHub and the repository's files. Characters that no login has are dropped.
pub fn mention(name: &str) -> String {
    format!("@{}", name.replace(|c: char| !c.is_ascii_alphanumeric() && !"-_./".contains(c), ""))
}

/// "3 people are helping · ", or nothing while there is only the author.
pub fn helpers(Writer { reading, state, .. }: Writer) -> String {
    let talking = state.user_conversations.iter().filter(|(_, one)| !one.is_stopped());
    let bystanders =
        reading.others.iter().map(|one| &one.who).filter(|who| state.conversation(who).is_none());
    match talking.map(|(who, _)| who).chain(bystanders).collect::<BTreeSet<_>>().len() {
        ..=1 => String::new(),
        count => format!("{count} people are helping · "),
    }
}

pub fn small(text: &str) -> String {
    format!("<sub>{text}</sub>")
}

/// "steps to reproduce, version and operating system".
pub fn names(fields: impl IntoIterator<Item = Field>) -> String {
    let mut names: Vec<_> = fields.into_iter().map(noun).collect();
    match (names.pop(), names.is_empty()) {
        (Some(last), false) => format!("{} and {last}", names.join(", ")),
        (last, _) => last.unwrap_or_default(),
    }
}

/// A field's name as it reads within a sentence.
fn noun(field: Field) -> String {
    match field {
        Field::ActualBehavior => "what happens".into(),
        Field::ExpectedBehavior => "expected behaviour".into(),
        Field::ErrorMessage => "error message".into(),
        Field::StackTrace => "stack trace".into(),
        Field::InstallationMethod => "installation method".into(),
        Field::DocLocation => "the page concerned".into(),
        Field::DocProblem => "what is wrong there".into(),
        Field::Goal => "the goal".into(),
        Field::BuildCommand => "the command".into(),
        Field::Dependencies => "the packages that conflict".into(),
        Field::Attempts => "what has been tried".into(),
        _ => field.title().to_lowercase(),
    }
}

/// A participant's name, without notifying them.
pub fn name(who: &Login) -> String {
    inert::inline(who.as_str())
}
