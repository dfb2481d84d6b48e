//! Reads people's text with no model.
//!
//! Everything here is a pure function, linear in its input. Pass redacted text: each quote that
//! comes back is a slice of it. When in doubt a field counts as given, because a question that
//! the issue has already answered is the fault that people forgive least.

mod actions;
mod answers;
mod attachments;
mod classify;
mod commands;
mod comment;
mod cues;
mod environment;
mod evidence;
mod extract;
mod facts;
mod free_text;
mod infer;
mod intent;
mod lines;
mod outline;
mod placed;
mod prose;
mod screen;
mod severity;
mod shell;
mod story;
mod templates;
mod topic;
mod words;

pub use attachments::{Attachment, AttachmentKind};
pub use classify::Classification;
pub use commands::{Command, command, commands};
pub use comment::{CommentReading, Context, read_comment};
pub use evidence::{Frame, error_lines, stack_frames};
pub use extract::denies_an_error;
pub use facts::{Fact, Facts};
pub use intent::Intent;
pub use screen::{Noise, looks_like_vulnerability, noise, suspected_injection};
pub use severity::{Harm, severity};
pub use templates::Templates;

use crate::repository::config::Config;
use crate::repository::taxonomy::{Category, Checklist, Item, Need};
use extract::Report;

/// The weight of a field that a repository adds to a checklist without giving one.
const ADDED_WEIGHT: u8 = 20;

/// What the rules make of a new or edited issue.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct IssueReading {
    pub classification: Classification,
    /// The facts that suit the category; [`facts_as`] gives those for another.
    pub facts: Facts,
    pub attachments: Vec<Attachment>,
    /// The body without template text, hidden comments and unanswered headings.
    pub own_text: String,
}

pub fn read_issue(title: &str, body: &str, templates: &Templates) -> IssueReading {
    read_labelled_issue(title, body, &[], templates)
}

/// [`read_issue`], taking labels such as `bug` or `enhancement` as a strong hint.
pub fn read_labelled_issue(
    title: &str,
    body: &str,
    labels: &[String],
    templates: &Templates,
) -> IssueReading {
    let report = Report::read(title, body, templates);
    let stated = extract::stated(&report);
    let classification = classify::classify(&report, &stated, labels, templates);
    let facts = infer::complete(&report, stated, classification.category);
    IssueReading {
        classification,
        facts,
        own_text: report.outline.text(),
        attachments: report.attachments,
    }
}

/// The facts of an issue whose category was settled by a model, a person or the config.
pub fn facts_as(category: Category, title: &str, body: &str, templates: &Templates) -> Facts {
    let report = Report::read(title, body, templates);
    infer::complete(&report, extract::stated(&report), category)
}

/// The built-in checklist, adjusted by the repository's templates and then by its config.
pub fn checklist(
    category: Category,
    tells_of_trouble: bool,
    config: &Config,
    templates: &Templates,
) -> Checklist {
    let mut checklist = match category {
        Category::Question if tells_of_trouble => Checklist::of_troubleshooting(),
        _ => Checklist::of(category),
    };
    templates.adjust(category.kind(), &mut checklist);
    for (&field, change) in config.categories.get(&category).iter().flat_map(|it| &it.checklist) {
        if checklist.item(field).is_none() {
            checklist.items.push(Item::new(field, ADDED_WEIGHT, Need::Required));
        }
        for item in checklist.items.iter_mut().filter(|item| item.field == field) {
            item.need = change.need.unwrap_or(item.need);
            item.weight = change.weight.unwrap_or(item.weight);
            if let Some(question) = &change.question {
                item.question = question.clone().into();
            }
        }
    }
    checklist
}

#[cfg(test)]
mod tests;
