//! Reads people's text with no model.
//!
//! Everything here is a pure function, linear in its input. Pass redacted text: each quote that
//! comes back is a slice of it. When in doubt a field counts as given, because a question that
//! the issue has already answered is the fault that people forgive least.

mod actions;
mod answers;
mod classify;
mod comment;
mod context;
mod environment;
mod errors;
mod extract;
mod facts;
mod free_text;
mod infer;
mod injection;
mod intent;
mod placed;
mod report;
mod screen;
mod severity;
mod shell;
mod signals;
mod story;

pub use classify::Classification;
pub use comment::{CommentReading, read_comment};
pub use context::Context;
pub use errors::denies_an_error;
pub use facts::{Fact, Facts};
pub use injection::suspected_injection;
pub use intent::Intent;
pub use screen::{Noise, repeats};
pub use severity::{Harm, severity};

pub use crate::repository::templates::Templates;
pub use crate::text::attachments::{Attachment, AttachmentKind};
pub use crate::text::diagnostics::{error_lines, stack_frames};

use crate::repository::config::Config;
use crate::repository::taxonomy::{Category, Checklist, Item, Need};
use report::Report;

/// The weight of a field that a repository adds to a checklist without giving one.
const ADDED_WEIGHT: u8 = 20;

/// What the rules make of a new or edited issue.
#[derive(Debug, Clone)]
pub struct IssueReading<'a> {
    pub classification: Classification,
    /// The facts that suit the category.
    pub facts: Facts,
    pub attachments: Vec<Attachment>,
    /// The body without template text, hidden comments and unanswered headings.
    pub own_text: String,
    /// Whether it seems to report a vulnerability that is not public yet.
    pub is_vulnerability: bool,
    report: Report<'a>,
    stated: Facts,
}

impl IssueReading<'_> {
    /// The facts for a category that a model, a person or the config has settled.
    pub fn facts_as(&self, category: Category) -> Facts {
        if category == self.classification.category {
            return self.facts.clone();
        }
        infer::complete(&self.report, self.stated.clone(), category)
    }
}

pub fn read_issue<'a>(title: &'a str, body: &'a str, templates: &Templates) -> IssueReading<'a> {
    read_labelled_issue(title, body, &[], templates)
}

/// [`read_issue`], taking labels such as `bug` or `enhancement` as a strong hint.
pub fn read_labelled_issue<'a>(
    title: &'a str,
    body: &'a str,
    labels: &[String],
    templates: &Templates,
) -> IssueReading<'a> {
    let report = Report::read(title, body, templates);
    let stated = extract::stated(&report);
    let classification = classify::classify(&report, &stated, labels, templates);
    IssueReading {
        facts: infer::complete(&report, stated.clone(), classification.category),
        classification,
        own_text: report.outline.text(),
        attachments: report.attachments.clone(),
        is_vulnerability: screen::is_vulnerability(&report),
        report,
        stated,
    }
}

pub fn facts_as(category: Category, title: &str, body: &str, templates: &Templates) -> Facts {
    read_issue(title, body, templates).facts_as(category)
}

pub fn looks_like_vulnerability(title: &str, body: &str) -> bool {
    screen::is_vulnerability(&Report::read(title, body, &Templates::default()))
}

pub fn noise(comment: &str, earlier: &[&str]) -> Option<Noise> {
    let repeated = repeats(comment, earlier).then_some(Noise::Repeated);
    repeated.or_else(|| read_comment(comment, &Context::after(&[])).noise)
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
