//! How much an issue gives a maintainer to start on, whichever fields that falls under.

use super::classify::Classification;
use super::facts::Facts;
use super::infer;
use super::report::Report;
use crate::repository::taxonomy::{Field, Kind, Standing};
use crate::repository::templates::Topic;
use crate::text::attachments::{AttachmentKind, urls};
use crate::text::lines::{Line, Style};
use crate::text::phrases::attachment::THREADS;
use crate::text::phrases::kind::{
    BREAKAGE, CRASHES, ENGLISH, PROPOSALS, SYMPTOMS, TROUBLE, WISHES,
};
use crate::text::words::{fold, substance};

/// Different telling words, in the title and the prose. With this many, a report has named what
/// its code or its output is about.
const NAMED: usize = 4;
/// With this many, a request or a remark on the docs can be weighed.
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
    if is_fault {
        return depth_of_fault(report, facts, words);
    }
    // What only may be a fault is as often a request or a remark on the design, where a question
    // about versions would be the wrong one.
    let least = if kind == Kind::Bug { THIN } else { STATED };
    let is_precise = report.prose.words.text().ends_with("?\n")
        || names_code(report)
        || links(report).next().is_some()
        || report.has_material();
    // Nor do we ask what a feature is for, unless it is plainly a request for one.
    let is_guess = kind == Kind::Feature && issue.category.kind() == kind && !issue.confident;
    if is_guess || words >= least || (is_precise && words >= NAMED) {
        Depth::Enough
    } else {
        Depth::Thin
    }
}

fn depth_of_fault(report: &Report, facts: &Facts, words: usize) -> Depth {
    let has = |field| facts.get(field).is_some_and(|fact| fact.standing > Standing::Unknown);
    let is_headed = report.outline.under(Topic::Field(Field::StepsToReproduce)).next().is_some();
    let lists_steps =
        infer::numbered_steps(report).is_some() || (is_headed && has(Field::StepsToReproduce));
    let has_output =
        facts.is_given(Field::StackTrace) || report.code_blocks().any(|it| it.len() >= 3);
    // Somebody has told the whole story there.
    let refers = links(report).any(|url| THREADS.any_in(url));
    let shows = lists_steps
        || facts.is_given(Field::ErrorMessage)
        || report.has_material()
        || names_code(report)
        || links(report).next().is_some();
    let least = if reproduces(report) && has(Field::ErrorMessage) {
        0
    } else if reproduces(report) || has_output {
        NAMED
    } else if refers || (lists_steps && has(Field::Version) && has(Field::ActualBehavior)) {
        THIN
    } else if shows {
        EXPLAINED
    } else {
        SUBSTANTIAL
    };
    if words >= least {
        Depth::Enough
    } else if words >= THIN || shows {
        Depth::Partial
    } else {
        Depth::Thin
    }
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
        || !(report.title_words.has(ENGLISH)
            || report.prose.words.has(ENGLISH)
            || names_code(report))
}

fn telling_words(report: &Report) -> usize {
    // What it quotes, or lays out as a table, is there to be read too.
    let is_set_off = |line: &Line| line.style == Style::Quoted || line.text.starts_with('|');
    let set_off: Vec<String> = report.lines().filter(is_set_off).map(|it| fold(it.text)).collect();
    substance(&[report.title_words.text(), report.prose.words.text(), &set_off.join(" ")].join(" "))
}

/// Whether it speaks of a function, an option or the like by its name.
fn names_code(report: &Report) -> bool {
    let is_name = |word: &str| {
        let inner = word.trim_matches('_');
        word.starts_with('`')
            || (!word.contains("://") && ["::", "_", "()"].iter().any(|it| inner.contains(it)))
    };
    let sentences = report.prose.sentences().map(|(sentence, _)| sentence);
    sentences.chain([report.title.text]).flat_map(|it| it.split(' ')).any(is_name)
}

fn links<'a>(report: &Report<'a>) -> impl Iterator<Item = &'a str> {
    report.lines().flat_map(|line| urls(line.text))
}
