//! How much an issue gives a maintainer to start on, whichever fields that falls under.

use super::classify::Classification;
use super::facts::Facts;
use super::infer;
use super::precision::{has_link, is_about_a_page, names_code, orders_a_change, refers_to_work};
use super::report::Report;
use crate::repository::taxonomy::{Field, Kind, Standing};
use crate::repository::templates::Topic;
use crate::text::attachments::{AttachmentKind, urls};
use crate::text::lines::{Line, Style};
use crate::text::phrases::kind::{
    BREAKAGE, CRASHES, ENGLISH, PERSONAL, PROPOSALS, SYMPTOMS, TROUBLE, WISHES,
};
use crate::text::words::{fold, substance};

/// Different telling words, in the title and the prose. With this many, a text that points at
/// something has said what for.
const POINTED: usize = 2;
/// With this many, it has named what it asks for, or what its code or its output is about.
const NAMED: usize = 4;
/// With this many, a remark can be weighed, and a link is worth following.
const STATED: usize = 6;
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

/// Of an issue that is read as one of `kind`, with the `facts` that it holds for that.
pub fn depth(report: &Report, facts: &Facts, kind: Kind, issue: &Classification) -> Depth {
    let words = telling_words(report);
    let is_fault = match kind {
        Kind::Bug => issue.evidence.is_declared() || tells_of_fault(report, facts),
        Kind::Question => issue.tells_of_trouble,
        Kind::Feature | Kind::Docs => false,
    };
    let is_task = !complains(report) && (orders_a_change(report) || is_about_a_page(report));
    if is_fault && !is_task {
        return depth_of_fault(report, facts, words);
    }
    let is_precise = report.prose.words.text().ends_with("?\n")
        || names_code(report)
        || refers_to_work(report)
        || has_link(report)
        || report.code_blocks().next().is_some();
    let least = match kind {
        _ if is_precise => POINTED,
        // It may yet be a fault, told in words that we do not know.
        Kind::Bug if !is_task => STATED,
        Kind::Docs if !orders_a_change(report) => STATED,
        _ => NAMED,
    };
    // We do not ask what a feature is for, unless it is plainly a request for one.
    let is_guess = kind == Kind::Feature && issue.category.kind() == kind && !issue.confident;
    if is_guess || words >= least { Depth::Enough } else { Depth::Thin }
}

fn depth_of_fault(report: &Report, facts: &Facts, words: usize) -> Depth {
    let has = |field| facts.get(field).is_some_and(|fact| fact.standing > Standing::Unknown);
    let is_headed = report.outline.under(Topic::Field(Field::StepsToReproduce)).next().is_some();
    let lists_steps =
        infer::numbered_steps(report).is_some() || (is_headed && has(Field::StepsToReproduce));
    let has_output =
        facts.is_given(Field::StackTrace) || report.code_blocks().any(|it| it.len() >= 3);
    let points = names_code(report) || refers_to_work(report);
    let has_link = has_link(report);
    let shows = lists_steps || facts.is_given(Field::ErrorMessage) || report.has_material();
    let least = if reproduces(report) && has(Field::ErrorMessage) {
        0
    } else if reproduces(report) {
        POINTED
    } else if has_output || ((points || has_link) && !complains(report)) {
        NAMED
    } else if has_link {
        STATED
    } else if points && report.prose.substance() >= POINTED
        || (lists_steps && has(Field::Version) && has(Field::ActualBehavior))
    {
        THIN
    } else if shows || points {
        EXPLAINED
    } else {
        SUBSTANTIAL
    };
    if words >= least {
        Depth::Enough
    } else if words >= THIN || shows || points || has_link {
        Depth::Partial
    } else {
        Depth::Thin
    }
}

/// Whether the body tells of the writer's own trouble, as a user does, and a developer who notes a
/// flaw does not.
fn complains(report: &Report) -> bool {
    let body = &report.prose.words;
    let is_bare = substance(body.text()) < POINTED && report.code_blocks().next().is_none();
    body.has(TROUBLE) || body.has(PERSONAL) || (body.has(BREAKAGE) && is_bare)
}

/// Whether it holds, or links to, a program that a maintainer can run.
fn reproduces(report: &Report) -> bool {
    // Under "Reproduction", a link to any host is one, unless it is a picture or a log.
    let steps = report.outline.under(Topic::Field(Field::StepsToReproduce));
    let mut headed = steps.flat_map(|it| &it.lines).flat_map(|line| urls(line.text));
    infer::has_program(report)
        || report.unread(&[AttachmentKind::Reproduction]).is_some()
        || headed.any(|url| report.attachments.iter().all(|it| it.url != url))
}

/// Our phrases say little of another language, so there we take the category's word for it.
fn tells_of_fault(report: &Report, facts: &Facts) -> bool {
    let words = &report.clauses.words;
    // "It cannot do this. Should we add it?" tells of nothing that has happened.
    let proposes = [PROPOSALS, WISHES].into_iter().any(|it| report.prose.words.has(it));
    facts.has(Field::ErrorMessage)
        || words.has(TROUBLE)
        || (words.has(BREAKAGE) && !proposes)
        || [SYMPTOMS, CRASHES].into_iter().any(|it| words.affirms(it))
        || !(words.has(ENGLISH) || names_code(report))
}

fn telling_words(report: &Report) -> usize {
    // What it quotes, or lays out as a table, is there to be read too.
    let is_set_off = |line: &Line| line.style == Style::Quoted || line.text.starts_with('|');
    let set_off: Vec<String> = report.lines().filter(is_set_off).map(|it| fold(it.text)).collect();
    substance(&[report.title_words.text(), report.prose.words.text(), &set_off.join(" ")].join(" "))
}
