//! What a repository has told us about itself, and what its history has taught us.

use crate::learning::Advice;
use crate::repository::config::Config;
use crate::repository::taxonomy::{Category, Checklist, Need};
use crate::repository::templates::Templates;
use crate::rules::IssueReading;

#[derive(Clone, Copy)]
pub struct Policy<'a> {
    pub config: &'a Config,
    pub templates: &'a Templates,
    pub labels: &'a [String],
    /// On this issue. It is asked for only when there is a turn to take.
    pub advice: Option<&'a Advice>,
}

impl Policy<'_> {
    /// What a maintainer needs of the author, given what the issue says already, or else of someone
    /// who joins with a case of their own.
    pub fn checklist(self, issue: &IssueReading, category: Category, is_author: bool) -> Checklist {
        let read =
            if is_author { IssueReading::checklist } else { IssueReading::joiners_checklist };
        self.with_habits(read(issue, category, self.config, self.templates), category)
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
