//! What we tell a service of an issue.

use std::collections::BTreeSet;

use super::error_history::ErrorHistory;
use super::markup::{plain, plain_line};
use super::rich_text::RichSpan::{Bold, Link, Text};
use super::rich_text::{RichBlock, RichSpan, RichText, words};
use crate::github::issues::Issue;
use crate::ids::{RepoName, ThreadRef};
use crate::inbox::need::newest_turns;
use crate::repository::config::{NotifyRule, Occasion};
use crate::repository::taxonomy::{Kind, Severity};
use crate::text::digest;
use crate::triage::record::RunRecord;
use crate::triage::stage::Stage;

/// Jira takes 255 UTF-16 units, and this leaves room for the joiners that break mentions.
const MAX_TITLE_CHARS: usize = 120;
const MAX_FACT_CHARS: usize = 200;

/// Where triage has left an issue.
#[derive(Debug, Clone)]
pub struct TriageResult<'a> {
    /// The newest turn, whose brief holds what everyone has said.
    latest: &'a RunRecord,
    /// The newest turn of the first participant, who speaks for the issue.
    authors: &'a RunRecord,
    pub occasions: BTreeSet<Occasion>,
}

impl<'a> TriageResult<'a> {
    /// `None` if no turn has read the issue.
    pub fn of(records: &'a [RunRecord]) -> Option<Self> {
        let newest = newest_turns(records);
        let authors = *newest.first()?;
        let latest = records.iter().rfind(|record| record.stage.is_some() || record.is_security)?;
        // Only those who asked for security reports hear of one, whatever else it is.
        if newest.iter().any(|turn| turn.is_security) {
            return Some(Self { latest, authors, occasions: [Occasion::Security].into() });
        }
        let is_live = authors.stage != Some(Stage::Solved);
        // A report that we filed from a chat has had all its questions.
        let is_escalated = |turn: &&RunRecord| {
            turn.stage == Some(Stage::Escalated)
                || (turn.stage == Some(Stage::Filed) && !turn.actionable)
        };
        // The rules may have taken a vulnerability for a request, so a guess goes nowhere.
        let is_understood = authors.is_kind_applied || authors.stage == Some(Stage::Filed);
        let occasions = [
            (Occasion::Critical, is_live && latest.severity == Some(Severity::Critical)),
            (Occasion::Escalated, newest.iter().any(is_escalated)),
            (Occasion::Actionable, is_live && is_understood && authors.actionable),
        ];
        let occasions = occasions.into_iter().filter_map(|(it, holds)| holds.then_some(it));
        Some(Self { latest, authors, occasions: occasions.collect() })
    }

    /// The occasions that `rules` ask to hear of. Without `issue`, labels are not considered.
    pub fn wanted(&self, rules: &[NotifyRule], issue: Option<&Issue>) -> BTreeSet<Occasion> {
        let asks = |rule: &NotifyRule, occasion: Occasion| {
            // Triage gives a security report no labels.
            let admits =
                |it: &Issue| occasion == Occasion::Security || rule.admits(&it.label_names());
            rule.is_for(occasion) && issue.is_none_or(|issue| !issue.is_closed() && admits(issue))
        };
        let occasions = self.occasions.iter().copied();
        occasions.filter(|occasion| rules.iter().any(|rule| asks(rule, *occasion))).collect()
    }

    pub fn is_security(&self) -> bool {
        self.occasions.contains(&Occasion::Security)
    }

    /// The message for a chat.
    pub(super) fn message(
        &self,
        repo: &RepoName,
        issue: &Issue,
        occasion: Occasion,
        history: &ErrorHistory,
    ) -> RichText {
        let mut text = RichText::default();
        if self.is_security() {
            text.push_line([
                Bold(heading(Occasion::Security).into()),
                Text(": ".into()),
                link(issue),
            ]);
            return text;
        }
        let opening = [Bold(format!("{} in {repo}", heading(occasion))), Text(": ".into())];
        text.push_line(opening.into_iter().chain(words(&issue.title, MAX_TITLE_CHARS)));
        text.push_line([link(issue)]);
        text.0.extend([self.facts(issue).0, history.text().0].concat());
        text
    }

    /// The ticket for a tracker. Its first line is the link.
    pub fn ticket(&self, thread: &ThreadRef, issue: &Issue) -> TicketContent {
        let mut body = RichText::default();
        body.push_line([link(issue)]);
        if self.is_security() {
            return TicketContent::new(format!("Security report {thread}"), body);
        }
        let brief = self.latest.brief.as_deref().map(RichText::from_markdown);
        let title = plain_line(&words(&issue.title, MAX_TITLE_CHARS));
        let mut blocks = brief.unwrap_or_else(|| self.facts(issue)).0;
        // Without a model, a brief's summary is the title.
        blocks.retain(|block| !matches!(block, RichBlock::Line(line) if plain_line(line) == format!("Summary: {title}")));
        body.0.extend(blocks);
        TicketContent::new(if title.is_empty() { thread.to_string() } else { title }, body)
    }

    fn facts(&self, issue: &Issue) -> RichText {
        let latest = self.latest;
        let is_fault = latest.category.is_some_and(|category| category.kind() == Kind::Bug);
        let severity = match (latest.severity, &latest.severity_reason) {
            (Some(it), Some(reason)) if is_fault => format!("{it} ({reason})"),
            (Some(it), None) if is_fault => it.to_string(),
            _ => String::new(),
        };
        let duplicate = latest.duplicates.first().zip(issue.html_url.rsplit_once('/'));
        let duplicate = duplicate.map(|(number, (issues, _))| Link(format!("{issues}/{number}")));
        let missing: Vec<_> = self.authors.missing.iter().map(|field| field.title()).collect();
        let facts = [
            ("Severity:", words(&severity, MAX_FACT_CHARS)),
            ("Labels:", words(&issue.label_names().join(", "), MAX_FACT_CHARS)),
            ("Likely duplicate of", Vec::from_iter(duplicate)),
            ("Missing:", words(&missing.join(", "), MAX_FACT_CHARS)),
        ];
        let mut text = RichText::default();
        for (name, value) in facts.into_iter().filter(|(_, value)| !value.is_empty()) {
            text.push_line([Text(format!("{name} "))].into_iter().chain(value));
        }
        text
    }
}

#[derive(Debug, Clone)]
pub struct TicketContent {
    pub title: String,
    pub body: RichText,
    /// Changes when the ticket should.
    pub fingerprint: String,
}

impl TicketContent {
    fn new(title: String, body: RichText) -> Self {
        Self { fingerprint: digest(format!("{title}\n{}", plain(&body)), 16), title, body }
    }

    /// Below the link. The fingerprint stays, since a growing count is no reason to edit a ticket.
    pub(super) fn with(mut self, history: &ErrorHistory) -> Self {
        self.body.0.splice(1..1, history.text().0);
        self
    }
}

pub fn heading(occasion: Occasion) -> &'static str {
    match occasion {
        Occasion::Security => "Security report",
        Occasion::Critical => "Critical",
        Occasion::Escalated => "Escalated",
        Occasion::Actionable => "Ready",
        Occasion::Digest => "Weekly digest",
    }
}

fn link(issue: &Issue) -> RichSpan {
    Link(issue.html_url.clone())
}
