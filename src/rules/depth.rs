//! How much an issue gives a maintainer to start on, whichever fields that falls under.

use super::classify::{Classification, KindEvidence};
use super::facts::Facts;
use super::precision::{is_about_a_page, links, points};
use super::report::Report;
use super::story;
use crate::repository::taxonomy::{Field, Kind};
use crate::text::phrases::kind::{CRASHES, FAILURES, FIXES, SYMPTOMS, TROUBLE};
use crate::text::phrases::negation::DENIERS;
use crate::text::words::substance;

/// Different telling words, in the title and the prose. With this many, a text that points at
/// something has said what for.
const POINTED: usize = 2;
/// With this many, it has named what it asks for, or what its code or its output is about.
const NAMED: usize = 4;
/// With fewer than this, a report of a fault is thin.
const THIN: usize = 8;
/// With this many, one that also shows something is enough to start on.
const EXPLAINED: usize = 14;
/// With this many, its words alone are.
const SUBSTANTIAL: usize = 24;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    Thin,
    Partial,
    Enough,
}

/// Of an issue that is read as one of `kind`. Where the rules cannot tell what is missing, nothing
/// is: on an issue whose kind is a guess, or behind an attachment that has a caption.
pub fn depth(report: &Report, facts: &Facts, kind: Kind, issue: &Classification) -> Depth {
    let words = substance(report.clauses.words.text());
    let is_guess = issue.evidence == KindEvidence::Guess && issue.category.kind() == kind;
    let is_fault = match kind {
        Kind::Bug => !is_guess || issue.tells_of_trouble || hints_at_fault(report, words),
        Kind::Question => issue.tells_of_trouble,
        Kind::Feature | Kind::Docs => false,
    };
    let is_task = (is_about_a_page(report) || report.orders_a_change())
        && (!complains(report) || links(report).next().is_some());
    if !report.attachments.is_empty() && words >= NAMED {
        return Depth::Enough;
    }
    if is_fault && !is_task {
        return depth_of_fault(report, facts, words);
    }
    let least = if points(report) || report.has_material() { POINTED } else { NAMED };
    let is_doubtful = is_guess && (kind == Kind::Bug || words >= POINTED);
    if is_doubtful || words >= least { Depth::Enough } else { Depth::Thin }
}

fn depth_of_fault(report: &Report, facts: &Facts, words: usize) -> Depth {
    let has_steps = facts.get(Field::StepsToReproduce).is_some_and(|fact| !fact.is_guess);
    let has_output = facts.is_given(Field::StackTrace)
        || story::telling_blocks(report).any(|block| block.len() >= 3);
    let shows = has_steps || facts.is_given(Field::ErrorMessage) || report.has_material();
    let points = points(report);
    let least = if story::telling_blocks(report).any(story::is_program) {
        POINTED
    } else if has_output || (points && (has_steps || !complains(report))) {
        NAMED
    } else if shows || points {
        EXPLAINED
    } else {
        SUBSTANTIAL
    };
    if words >= least {
        Depth::Enough
    } else if words >= THIN || shows || points {
        Depth::Partial
    } else {
        Depth::Thin
    }
}

/// Whether the body tells of the writer's own trouble, as a user does, and a developer who notes a
/// flaw does not.
fn complains(report: &Report) -> bool {
    let body = &report.prose.words;
    body.has(TROUBLE) || (body.has(FAILURES) && report.prose.substance() < POINTED)
}

/// Any long text has a "not" or a "wrong" in it, but a thin one has them for a reason. Only a
/// fault is written under a heading for steps.
fn hints_at_fault(report: &Report, words: usize) -> bool {
    let text = &report.clauses.words;
    let is_negative =
        text.has(FAILURES) || [DENIERS, FIXES].iter().any(|it| report.subject.has(*it));
    let is_thin = words < THIN || report.prose.words.count() == 0;
    [SYMPTOMS, CRASHES].iter().any(|it| text.affirms(*it))
        || (is_thin && (is_negative || report.has_heading(Field::StepsToReproduce)))
}
