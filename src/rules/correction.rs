//! Whether a comment objects to what we wrote, and what it would have instead.

use super::context::Context;
use super::report::Report;
use crate::repository::taxonomy::{Category, Severity};
use crate::text::phrases::Phrases;
use crate::text::phrases::correction::{
    A_BUG, ADVERBS, ARTICLE, CALLS_BUG, CALLS_BUILD, CALLS_CONFIGURATION, CALLS_CRASH,
    CALLS_CRITICAL, CALLS_DEPENDENCY, CALLS_DOCS, CALLS_FEATURE, CALLS_HIGH, CALLS_LOW,
    CALLS_MEDIUM, CALLS_QUESTION, CALLS_SETUP, CATEGORY_NOUNS, CONTENT, CONTRADICTS, CONTRAST,
    DIFFERS, DISAGREES, DUPLICATE, FAULTED, HEDGES, HIGHER, ISSUE_NOUNS, LOWER, NAMING,
    NO_SECURITY, OPINIONS, OTHER_ISSUE, OUR_SEVERITY, RATING, SECURITY, WANTS_FEATURE, WRONG_MATCH,
};
use crate::text::phrases::general::QUESTION_MARK;
use crate::text::phrases::intent::OUR_WORK;
use crate::text::prose::Prose;
use crate::text::words::Words;

const MAX_CLAUSES: usize = 40;

#[derive(Debug, Clone, Copy, Default)]
pub struct Correction {
    pub objects: bool,
    pub category: Option<Category>,
    pub severity: Option<SeverityClaim>,
    pub denies_vulnerability: bool,
    pub denies_duplicate: bool,
}

/// What someone who disputes the severity would have instead.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SeverityClaim {
    Is(Severity),
    Higher,
    Lower,
    /// "It is not minor", which is no news if we never said that it was.
    Above(Severity),
    Below(Severity),
    /// They do not say.
    Other,
}

const CATEGORY_NAMES: &[(Category, Phrases)] = &[
    (Category::DocumentationIssue, CALLS_DOCS),
    (Category::FeatureRequest, CALLS_FEATURE),
    (Category::Question, CALLS_QUESTION),
    (Category::BuildIssue, CALLS_BUILD),
    (Category::ConfigurationError, CALLS_CONFIGURATION),
    (Category::DependencyConflict, CALLS_DEPENDENCY),
    (Category::EnvironmentSetup, CALLS_SETUP),
    (Category::RuntimeError, CALLS_CRASH),
    (Category::BugReport, CALLS_BUG),
];

const SEVERITY_NAMES: &[(Severity, Phrases)] = &[
    (Severity::Critical, CALLS_CRITICAL),
    (Severity::High, CALLS_HIGH),
    (Severity::Medium, CALLS_MEDIUM),
    (Severity::Low, CALLS_LOW),
];

pub fn read(report: &Report, context: &Context) -> Correction {
    let clauses = &report.clauses;
    let opening = report.prose.sentences().next().map(|(_, it)| Words::index(it.to_owned()));
    let disagrees = clauses.words.has(DISAGREES)
        || (context.asked.is_empty()
            && opening.is_some_and(|it| it.has(CONTRADICTS) && !it.affirms(CONTENT)))
        || clauses.affirming(OUR_WORK).any(|it| it.affirms(FAULTED));
    let category = category(report, disagrees);
    let severity = severity(report, disagrees);
    let denies_vulnerability = clauses.words.denies(SECURITY) || clauses.words.affirms(NO_SECURITY);
    Correction {
        objects: disagrees || category.is_some() || severity.is_some(),
        category,
        severity,
        denies_vulnerability,
        denies_duplicate: denies_duplicate(report),
    }
}

/// "Not a duplicate", or "#12 is a different problem".
fn denies_duplicate(report: &Report) -> bool {
    let clauses = &report.clauses;
    let is_doubted = clauses.affirming(DUPLICATE).any(|clause| clause.denies(OPINIONS));
    let points =
        clauses.words.has(OTHER_ISSUE) || clauses.sentences().any(|(it, _)| it.contains('#'));
    clauses.words.denies(DUPLICATE)
        || is_doubted
        || clauses.words.affirms(WRONG_MATCH)
        || (points && clauses.words.affirms(DIFFERS) && !clauses.words.affirms(DUPLICATE))
}

/// The category in "this is a docs issue, not a crash". "I think it's a bug" corrects nobody.
fn category(report: &Report, disagrees: bool) -> Option<Category> {
    let words = &report.clauses.words;
    if words.denies(A_BUG) && words.affirms(WANTS_FEATURE) {
        return Some(Category::FeatureRequest);
    }
    if !disagrees && !report.prose.words.has(CONTRAST) {
        return None;
    }
    let mut clauses = report.clauses.with(NAMING).take(MAX_CLAUSES);
    clauses.find_map(|(clause, folded)| {
        let words = Words::index(folded.to_owned());
        let is_hedged = words.denies(OPINIONS)
            || report.prose.with(HEDGES).any(|(sentence, _)| sentence.contains(clause));
        words.after(NAMING).find_map(named_category).filter(|_| !is_hedged)
    })
}

/// The category that the words after "this is" name, as in "really a docs problem".
fn named_category(rest: &str) -> Option<Category> {
    let mut words = rest.split_whitespace().skip_while(|word| ADVERBS.lists(word));
    let article = words.next().filter(|word| ARTICLE.lists(word))?;
    let words: Vec<&str> = words.take(4).collect();
    words.iter().take(2).enumerate().find_map(|(index, word)| {
        let (category, _) = CATEGORY_NAMES.iter().find(|(_, names)| names.lists(word))?;
        let names_the_issue = CATEGORY_NOUNS.lists(word)
            || article == "about"
            || words.iter().skip(index + 1).take(2).any(|it| ISSUE_NOUNS.lists(it));
        names_the_issue.then_some(*category)
    })
}

/// "This is critical" alone is a plea. It is a dispute where it speaks of the severity, or denies
/// one.
fn severity(report: &Report, disagrees: bool) -> Option<SeverityClaim> {
    report.prose.with(RATING).take(MAX_CLAUSES).find_map(|(sentence, _)| {
        let rated = Prose::of_clauses([sentence].into_iter()).words;
        let named = |is_said: fn(&Words, Phrases) -> bool| {
            SEVERITY_NAMES.iter().find(|(_, it)| is_said(&rated, *it)).map(|(it, _)| *it)
        };
        let (wanted, refused) = (named(Words::affirms), named(Words::denies));
        let is_ours = rated.has(OUR_SEVERITY);
        let claim = if is_ours && rated.has(HIGHER) {
            SeverityClaim::Higher
        } else if is_ours && rated.has(LOWER) {
            SeverityClaim::Lower
        } else if let Some(refused) = refused {
            let other =
                if refused < Severity::High { SeverityClaim::Above } else { SeverityClaim::Below };
            wanted.map_or(other(refused), SeverityClaim::Is)
        } else if !is_ours {
            return None;
        } else if let Some(wanted) =
            wanted.filter(|_| rated.has(NAMING) && !rated.has(QUESTION_MARK))
        {
            SeverityClaim::Is(wanted)
        } else if disagrees || wanted.is_some() && rated.has(QUESTION_MARK) {
            SeverityClaim::Other
        } else {
            return None;
        };
        Some(claim)
    })
}
