//! Reads a new or edited issue.

use super::classify::{self, Classification, Declared};
use super::depth::depth;
use super::facts::Facts;
use super::nature::{Nature, nature};
use super::report::Report;
use super::{custom, extract, needs, story, vulnerability};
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
    pub facts: Facts,
    pub attachments: Vec<Attachment>,
    /// The body without template text, hidden comments and unanswered headings.
    pub own_text: String,
    /// Whether the issue seems to report a vulnerability that is not public yet.
    pub is_vulnerability: bool,
    report: Report<'a>,
}

pub fn read_declared_issue<'a>(
    title: &'a str,
    body: &'a str,
    declared: Declared,
    templates: &Templates,
) -> IssueReading<'a> {
    let report = Report::read(title, body, templates);
    let mut facts = extract::stated(&report);
    let is_vulnerability = vulnerability::is_reported(&report);
    let classification = classify::classify(&report, &facts, declared, templates, is_vulnerability);
    let nature = nature(&report, &facts, declared.issue_type);
    custom::find(&report, templates.custom_fields().into_iter(), &mut facts);
    extract::add_mentioned(&report, &mut facts);
    story::complete(&report, &mut facts);
    IssueReading {
        nature,
        facts,
        classification,
        own_text: report.outline.text(),
        attachments: report.attachments.clone(),
        is_vulnerability,
        report,
    }
}

/// What an index keeps of an issue.
pub struct IssueGist {
    pub classification: Classification,
    pub own_text: String,
    pub is_vulnerability: bool,
}

/// Reads an issue by its text alone, and skips the search for fields, which is slow.
pub fn skim_issue(title: &str, body: &str, templates: &Templates) -> IssueGist {
    let report = Report::read(title, body, templates);
    let (stated, is_vulnerability) =
        (extract::stated(&report), vulnerability::is_reported(&report));
    let classification =
        classify::classify(&report, &stated, Declared::default(), templates, is_vulnerability);
    IssueGist { classification, own_text: report.outline.text(), is_vulnerability }
}

impl IssueReading<'_> {
    /// The sentences of the body that tell something.
    pub fn remarks(&self) -> Vec<String> {
        story::remarks(&self.report, &self.facts)
    }

    /// The checklist of this issue. What it requires, a maintainer cannot start without.
    pub fn checklist(
        &self,
        category: Category,
        config: &Config,
        templates: &Templates,
    ) -> Checklist {
        let depth = depth(&self.report, &self.facts, category.kind(), &self.classification);
        let mut checklist = needs::built_in(category, self.classification.tells_of_trouble);
        needs::adjust(&mut checklist, category, &self.report, depth, templates);
        needs::follow_config(&mut checklist, category, config);
        checklist
    }

    /// The checklist for someone else's case, however good the issue is.
    pub fn joiners_checklist(
        &self,
        category: Category,
        config: &Config,
        templates: &Templates,
    ) -> Checklist {
        let mut checklist = needs::built_in(category, self.classification.tells_of_trouble);
        needs::follow_templates(&mut checklist, category, templates);
        needs::follow_config(&mut checklist, category, config);
        checklist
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
