//! What a repository has told us about itself, and what its history has taught us.

use crate::learning::Advice;
use crate::repository::config::Config;
use crate::repository::taxonomy::{Category, Checklist, Kind, Need};
use crate::repository::templates::Templates;
use crate::rules::{self, Classification, IssueReading};

#[derive(Clone, Copy)]
pub struct Policy<'a> {
    pub config: &'a Config,
    pub templates: &'a Templates,
    pub labels: &'a [String],
    /// On this issue. It is asked for only when there is a turn to take.
    pub advice: Option<&'a Advice>,
}

impl Policy<'_> {
    /// The kind that the repository's forms, labels or history give the issue. No model overrules it.
    pub fn settled_kind(self, issue: &Classification) -> Option<Kind> {
        let declared = issue.evidence.is_declared().then(|| issue.category.kind());
        declared.or_else(|| Some(self.advice?.kind.as_ref()?.kind))
    }

    /// What a maintainer needs of this issue, given what it says already.
    pub fn checklist(self, reading: &IssueReading, category: Category) -> Checklist {
        self.with_habits(reading.checklist(category, self.config, self.templates), category)
    }

    /// What a maintainer needs of someone else's case, however good the issue is.
    pub fn joiners_checklist(self, reading: &IssueReading, category: Category) -> Checklist {
        let is_trouble = reading.classification.tells_of_trouble;
        self.with_habits(
            rules::checklist(category, is_trouble, self.config, self.templates),
            category,
        )
    }

    fn with_habits(self, mut checklist: Checklist, category: Category) -> Checklist {
        let Some(advice) = self.advice else { return checklist };
        for item in &mut checklist.items {
            let is_declared = self.config.names_field(category, item.field)
                || self.templates.of_kind(category.kind()).any(|it| it.input(item.field).is_some());
            // What a report is about is needed everywhere, even where nobody has had to ask.
            let is_dispensable = item.field.is_environment() || item.need < Need::Required;
            if advice.never_asked.contains(&item.field) && is_dispensable && !is_declared {
                item.need = Need::Noted;
            }
        }
        let place = |field| advice.ask_first.iter().position(|first| *first == field);
        checklist.items.sort_by_key(|item| place(item.field).unwrap_or(usize::MAX));
        checklist
    }
}
