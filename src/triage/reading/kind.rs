//! Whose word counts on an issue's kind and severity.

use super::{KindReading, OtherComment, Reading};
use crate::repository::taxonomy::{Category, Kind, Severity};
use crate::rules::{self, KindEvidence};
use crate::triage::case::Case;
use crate::triage::commands;
use crate::triage::event::TurnEvent;
use crate::triage::labels::LabelNames;

/// A learned kind is proved where this share of such guesses was right in the repository's test.
const PROVED: f64 = 0.8;

impl<'a> Reading<'a> {
    /// People's words come first, then what the repository declares, then what is inferred.
    pub(super) fn weigh_kind(&self, case: &Case) -> KindReading {
        let rules = &self.issue.classification;
        let by_model = self.by_model.as_ref().and_then(|reading| reading.category);
        let is_stale = case.is_edit() && case.thread.is_issue_edited();
        let earlier = if is_stale { None } else { case.state.category };
        // "This is a bug" agrees with "runtime error".
        let narrowest = |kind: Kind| {
            let mut known = by_model.into_iter().chain(earlier).chain([rules.category]);
            known.find(|it| it.kind() == kind).unwrap_or(kind.category())
        };
        let sure = |category, reason: &str| KindReading {
            category,
            is_sure: true,
            is_settled: true,
            reason: reason.into(),
        };
        let inferred = |category, is_sure, reason| KindReading {
            is_sure,
            is_settled: false,
            ..sure(category, reason)
        };
        let ruled = self.maintainers_category(case).or(case.state.ruling.category);
        let told = self.author(case).statements.iter().rev().find_map(|one| one.kind);
        let learned = case.policy.advice.and_then(|advice| advice.kind.as_ref());
        if let Some(ruled) = ruled {
            let is_general = ruled == ruled.kind().category();
            sure(if is_general { narrowest(ruled.kind()) } else { ruled }, "a maintainer says so")
        } else if let Some(kind) = told {
            sure(narrowest(kind), "the author says so")
        } else if rules.evidence.is_declared() {
            sure(narrowest(rules.category.kind()), &rules.reason)
        } else if let Some(category) = by_model {
            inferred(category, true, "the model reads it so")
        } else if let Some(category) = earlier {
            let is_plain = rules.evidence == KindEvidence::PlainText && rules.category == category;
            inferred(category, is_plain, "an earlier turn read it so")
        } else if let Some(learned) = learned {
            let is_plain = rules.evidence == KindEvidence::PlainText;
            let agrees = learned.kind == rules.category.kind();
            let is_sure = if is_plain { agrees } else { learned.confidence >= PROVED };
            let examples: Vec<_> = learned.because.iter().map(|it| format!(" #{it}")).collect();
            let reason =
                format!("it is learned from this repository's issues{}", examples.concat());
            KindReading { category: narrowest(learned.kind), is_sure, is_settled: false, reason }
        } else {
            inferred(rules.category, rules.evidence != KindEvidence::Guess, &rules.reason)
        }
    }

    /// The category that a maintainer has just given, by a label, a command or a stock phrase.
    pub fn maintainers_category(&self, case: &Case) -> Option<Category> {
        if let TurnEvent::Labeled(label) = &case.event
            && let Some(kind) = LabelNames(case.policy).kind_of(label)
        {
            return Some(kind.category());
        }
        self.by_maintainers().rev().find_map(|other| {
            let commanded = other.comment.commands.iter().find_map(commands::category);
            commanded.or(other.statement.kind.map(Kind::category))
        })
    }

    /// The severity that a maintainer has just given, by a label or a command.
    pub fn maintainers_severity(&self, case: &Case) -> Option<Severity> {
        if let TurnEvent::Labeled(label) = &case.event
            && let Some(severity) = LabelNames(case.policy).severity_of(label)
        {
            return Some(severity);
        }
        self.by_maintainers().rev().flat_map(|it| &it.comment.commands).find_map(commands::severity)
    }

    pub fn by_maintainers(&self) -> impl DoubleEndedIterator<Item = &OtherComment<'a>> {
        self.unheard.iter().filter(|other| other.is_by_maintainer)
    }

    /// The severity and its grounds: a maintainer's word, the author's words if a model judged it,
    /// or the rules' reason.
    pub fn severity(&self, case: &Case) -> (Severity, String) {
        if let Some(severity) = self.maintainers_severity(case).or(case.state.ruling.severity) {
            return (severity, "a maintainer says so".to_owned());
        }
        let author = self.author(case);
        if let Some((severity, quote)) = &author.notes.severity
            && let Some(words) = author.resolve(quote)
        {
            return (*severity, format!("\"{words}\""));
        }
        let harms = author.statements.iter().filter_map(|statement| statement.harm);
        let (severity, reason) = rules::severity(self.kind.category, harms);
        (severity, reason.to_owned())
    }
}
