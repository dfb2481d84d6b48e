//! Reads a new or edited issue.

use super::classify::{self, Classification, Declared};
use super::depth::depth;
use super::facts::Facts;
use super::nature::{Nature, nature};
use super::report::Report;
use super::{custom, extract, infer, needs, vulnerability};
use crate::repository::config::Config;
use crate::repository::taxonomy::{Category, Checklist, same_label};
use crate::repository::templates::Templates;
use crate::text::attachments::Attachment;
use crate::text::phrases::heading::AREA;
use crate::text::words::fold;

/// A dropdown gives a few short answers on one line.
const MAX_CHOICES: usize = 5;

/// What the rules make of an issue.
#[derive(Debug, Clone)]
pub struct IssueReading<'a> {
    pub nature: Nature,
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

pub fn read_declared_issue<'a>(
    title: &'a str,
    body: &'a str,
    declared: Declared,
    templates: &Templates,
) -> IssueReading<'a> {
    let report = Report::read(title, body, templates);
    let mut stated = extract::stated(&report);
    custom::find(&report, templates.custom_fields().into_iter(), &mut stated);
    let is_vulnerability = vulnerability::is_reported(&report);
    let classification =
        classify::classify(&report, &stated, declared, templates, is_vulnerability);
    IssueReading {
        nature: nature(&report, &stated, declared.issue_type),
        facts: infer::complete(&report, stated.clone(), classification.category),
        classification,
        own_text: report.outline.text(),
        attachments: report.attachments.clone(),
        is_vulnerability,
        report,
        stated,
    }
}

impl IssueReading<'_> {
    /// The facts for a category that a model, a person or the config has settled.
    pub fn facts_as(&self, category: Category) -> Facts {
        if category == self.classification.category {
            return self.facts.clone();
        }
        infer::complete(&self.report, self.stated.clone(), category)
    }

    /// The checklist of this issue. What it requires, a maintainer cannot start without.
    pub fn checklist(
        &self,
        category: Category,
        config: &Config,
        templates: &Templates,
    ) -> Checklist {
        let depth =
            depth(&self.report, &self.facts_as(category), category.kind(), &self.classification);
        let tells_of_trouble = self.classification.tells_of_trouble;
        needs::checklist(
            category,
            Some((&self.report, depth)),
            tells_of_trouble,
            (config, templates),
        )
    }

    /// Those of the `existing` labels that a form's answers name: `area: gpu` for "Area" and "GPU".
    /// Failing that, a plain `gpu` will do.
    pub fn form_labels(&self, existing: &[String]) -> Vec<String> {
        let outline = &self.report.outline;
        let pairs = outline.lines().filter_map(|(_, line)| line.text.split_once(": "));
        let headed = outline.sections.iter().filter_map(|section| match section.lines[..] {
            [line] if !section.label.is_empty() => Some((section.label, line.text)),
            _ => None,
        });
        let mut labels = Vec::new();
        for (heading, answer) in headed.chain(pairs).filter(|(it, _)| it.len() < 80) {
            let heading = fold(heading);
            // Reporters choose these, so they may name a subject, and never a priority or a status.
            let Some(area) = heading.split(' ').find(|word| AREA.lists(word)) else { continue };
            for choice in answer.split(',').take(MAX_CHOICES) {
                let names = [heading.as_str(), area, ""].map(|prefix| format!("{prefix} {choice}"));
                let named = |name: &String| existing.iter().find(|label| same_label(label, name));
                let label = names.iter().find_map(named).filter(|it| !labels.contains(*it));
                labels.extend(label.cloned());
            }
        }
        labels
    }
}
