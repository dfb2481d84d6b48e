//! Names an issue's category, and says what that rests on.

use super::errors::denies_an_error;
use super::facts::Facts;
use super::report::Report;
use super::severity::{Harm, harm, severity};
use super::wording::{self, Vote, has_failed_build};
use crate::repository::taxonomy::{Category, Field, Kind, Severity};
use crate::repository::templates::{Templates, Topic};
use crate::text::phrases::Phrases;
use crate::text::phrases::kind::{
    BUILD_FAULTS, CONFIGURATION_FAULTS, CRASHES, DEPENDENCY_FAULTS, FAILURES, SETUP_FAULTS,
};
use crate::text::phrases::security::{ACCESS, ANYONE, OTHERS, PRIVATE};
use crate::text::phrases::severity::{BELONGINGS, DESTROYS};
use crate::text::words::Words;

/// The narrower sorts of fault, the most specific first.
const FAULTS: [(Category, Phrases); 4] = [
    (Category::DependencyConflict, DEPENDENCY_FAULTS),
    (Category::BuildIssue, BUILD_FAULTS),
    (Category::EnvironmentSetup, SETUP_FAULTS),
    (Category::ConfigurationError, CONFIGURATION_FAULTS),
];

/// What people have put on an issue to say what it is.
#[derive(Debug, Clone, Copy, Default)]
pub struct Declared<'a> {
    pub labels: &'a [String],
    pub issue_type: Option<&'a str>,
}

/// What an issue's kind rests on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum KindEvidence {
    IssueType,
    Label,
    /// The repository's form or template that the issue was written in.
    Form,
    /// Text that leaves no doubt, such as the tag `[Feature]`, or a crash and no wish.
    PlainText,
    /// The likeliest kind, which is too weak for a label.
    Guess,
}

impl KindEvidence {
    /// Whether the repository itself says so. Nothing that is inferred may overrule that.
    pub fn is_declared(self) -> bool {
        matches!(self, Self::IssueType | Self::Label | Self::Form)
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Classification {
    pub category: Category,
    pub evidence: KindEvidence,
    /// The strongest sign, for the run's record. It holds none of the reporter's own text.
    pub reason: String,
    /// Whether something has failed for the reporter, even if they only ask about it.
    pub tells_of_trouble: bool,
    /// The worst that the issue says has happened, whatever its category.
    pub harm: Option<Harm>,
    pub severity: Severity,
}

pub fn classify(
    report: &Report,
    stated: &Facts,
    declared: Declared,
    templates: &Templates,
    is_vulnerability: bool,
) -> Classification {
    let harm = harm(report);
    let (kind, evidence, reason) = match declaration(report, declared, templates) {
        Some((kind, evidence, reason)) => (kind, evidence, reason.to_owned()),
        None if is_vulnerability => {
            (Kind::Bug, KindEvidence::PlainText, "it seems to report a vulnerability".to_owned())
        }
        None => inference(report, stated, harm),
    };
    let category = if kind == Kind::Bug { fault(report, stated) } else { kind.category() };
    Classification {
        category,
        evidence,
        reason,
        tells_of_trouble: wording::tells_of_trouble(report, stated),
        harm,
        severity: severity(category, harm).0,
    }
}

/// A form sets the type, so a label that differs from it is a person's later word.
fn declaration(
    report: &Report,
    declared: Declared,
    templates: &Templates,
) -> Option<(Kind, KindEvidence, &'static str)> {
    let labelled: Vec<Kind> = declared.labels.iter().filter_map(|it| Kind::of_label(it)).collect();
    let typed = declared.issue_type.and_then(Kind::named);
    if let Some(kind) = typed.filter(|kind| labelled.is_empty() || labelled.contains(kind)) {
        return Some((kind, KindEvidence::IssueType, "its issue type says so"));
    }
    if let Some(kind) = labelled.first() {
        return Some((*kind, KindEvidence::Label, "its label says so"));
    }
    let template = templates.used(&report.outline)?;
    let kind = chosen_kind(report).or(template.kind)?;
    Some((kind, KindEvidence::Form, "it uses the repository's template for this"))
}

/// A breach or a loss can be told in any words, and even as a wish: "Login should not accept an
/// empty password". So talk of access is never plain, and talk of loss only as a fault.
fn inference(report: &Report, stated: &Facts, harm: Option<Harm>) -> (Kind, KindEvidence, String) {
    let tag = report.tag.split('(').next().unwrap_or_default();
    let named = Kind::of_label(tag).or_else(|| chosen_kind(report));
    let Vote { kind, reason, is_plain } = wording::vote(report, stated, named, harm);
    let speaks_of = |lists: &[Phrases]| lists.iter().any(|it| report.clauses.words.has(*it));
    let is_critical = matches!(harm, Some((Severity::Critical, _)));
    let may_be_grave = speaks_of(&[ANYONE, OTHERS])
        || (!is_critical && speaks_of(&[ACCESS, PRIVATE]))
        || (kind != Kind::Bug && speaks_of(&[DESTROYS, BELONGINGS]));
    let is_sure = is_plain && !may_be_grave;
    (kind, if is_sure { KindEvidence::PlainText } else { KindEvidence::Guess }, reason)
}

/// The answer to "what type of issue is this?", unless it names several.
fn chosen_kind(report: &Report) -> Option<Kind> {
    let sections = report.outline.under(Topic::Kind);
    let answers = sections.filter_map(|section| section.lines.first()).map(|line| line.text);
    let boxes = report.outline.ticked.iter().copied().filter(|text| text.split(' ').count() <= 3);
    answers.chain(boxes).filter(|text| !text.contains(" or ")).find_map(Kind::named)
}

/// Goes by the title, the error and the opening: further down, people mention everything they did.
fn fault(report: &Report, stated: &Facts) -> Category {
    let error = stated.get(Field::ErrorMessage).map(|fact| fact.value.as_str());
    let error = error.filter(|error| !denies_an_error(error)).map(Words::of);
    let opening = Words::of(report.prose.sentences().next().unwrap_or_default().0);
    let title = &report.title_words;
    let sources = [Some(title), error.as_ref(), opening.has(FAILURES).then_some(&opening)];
    let is_named = |phrases| sources.iter().flatten().any(|words| words.has(phrases));
    match FAULTS.into_iter().find(|(_, phrases)| is_named(*phrases)) {
        Some((category, _)) => category,
        None if has_failed_build(report) => Category::BuildIssue,
        None if title.has(CRASHES) || opening.has(CRASHES) || error.is_some() => {
            Category::RuntimeError
        }
        None => Category::BugReport,
    }
}
