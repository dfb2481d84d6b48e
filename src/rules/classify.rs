//! Weighs what an issue calls itself and how it is worded, and names its category.

use super::facts::Facts;
use super::infer::tells_of_trouble;
use super::report::Report;
use super::severity::{Harm, harm, severity};
use super::signals::{FAULTS, PLEAS, SIGNALS, Signal};
use crate::repository::taxonomy::{Category, Field, Kind, Severity};
use crate::repository::templates::Templates;
use crate::repository::templates::Topic;
use crate::text::phrases::kind::{
    ASKS, ASKS_FOR_HELP, BUG_HEADINGS, BUG_WORDS, CRASHED, CRASHES, ENGLISH, FAILS_EARLY, FAILURES,
    FEATURE, MISGIVINGS, MISSES, NO_REQUEST, PAGE_MARKS, PERSONAL, QUESTION_OPENINGS, REGRESSIONS,
    REQUEST, SILENT, SYMPTOMS, THROWS, TROUBLE, UNDECIDED, VAGUE_TROUBLE,
};
use crate::text::phrases::output::BUILD_MARKS;
use crate::text::words::{Words, plain, substance};

/// Most issues are about faults, and asking a fault's questions is the cheapest mistake.
const BUG_PRIOR: u8 = 1;
const MAX_TONE_VOTES: usize = 3;
/// With fewer telling words than this, "it fails, please help" is a bug report that needs
/// questions.
const THIN: usize = 12;
/// The lead over the runner-up at which we are confident.
const CLEAR_LEAD: u32 = 5;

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
    /// The repository's form or template that it was written in.
    Form,
    /// A tag such as `[Feature]`.
    Title,
    Wording,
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
    pub confident: bool,
    /// Whether something has failed for the reporter, even if they only ask about it.
    pub tells_of_trouble: bool,
    /// The worst that the issue says has happened, whatever its category.
    pub harm: Option<Harm>,
    pub severity: Severity,
    pub severity_reason: &'static str,
}

struct Vote {
    kind: Kind,
    weight: u8,
    reason: String,
}

#[derive(Default)]
struct Ballot(Vec<Vote>);

impl Ballot {
    fn cast(&mut self, kind: Kind, weight: u8, reason: impl Into<String>) {
        self.0.push(Vote { kind, weight, reason: reason.into() });
    }

    /// Calling something a bug says less than the other names do: it is every form's default.
    fn declare(&mut self, kind: Option<Kind>, reason: &str) {
        if let Some(kind) = kind {
            self.cast(kind, if kind == Kind::Bug { 3 } else { 12 }, reason);
        }
    }

    fn weigh(&mut self, signal: &Signal, title: &Words, body: &Words) {
        if let Some(phrase) = title.found(signal.phrases).next() {
            self.cast(
                signal.kind,
                signal.in_title,
                format!("its title says \"{}\"", plain(phrase)),
            );
        }
        // A second phrase of one family adds to the first; a long text shouldn't win by length.
        for (phrase, weight) in body.found(signal.phrases).zip([signal.in_body, signal.in_body / 2])
        {
            self.cast(signal.kind, weight, format!("its text says \"{}\"", plain(phrase)));
        }
    }

    fn total(&self, kind: Kind) -> u32 {
        self.0.iter().filter(|vote| vote.kind == kind).map(|vote| u32::from(vote.weight)).sum()
    }
}

pub fn classify(
    report: &Report,
    stated: &Facts,
    declared: Declared,
    templates: &Templates,
    is_vulnerability: bool,
) -> Classification {
    let harm = harm(report);
    let (kind, evidence, reason, confident) = match declaration(report, declared, templates) {
        Some((kind, evidence, reason)) => (kind, evidence, reason.to_owned(), true),
        None => {
            let (vote, confident) = vote(report, stated, harm, is_vulnerability);
            let is_tagged = Kind::named(split_tag(report.title.text).0) == Some(vote.kind);
            let evidence = if is_tagged { KindEvidence::Title } else { KindEvidence::Wording };
            (vote.kind, evidence, vote.reason, confident)
        }
    };
    let category = if kind == Kind::Bug { fault(report, stated) } else { kind.category() };
    let (severity, severity_reason) = severity(category, harm);
    Classification {
        category,
        evidence,
        reason,
        confident,
        tells_of_trouble: tells_of_trouble(report, stated),
        harm,
        severity,
        severity_reason,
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
    let typed = typed.filter(|kind| labelled.is_empty() || labelled.contains(kind));
    let formed = || {
        let template = templates.used(&report.outline)?;
        chosen_kind(report).or(template.kind)
    };
    (typed.map(|kind| (kind, KindEvidence::IssueType, "its issue type says so")))
        .or_else(|| Some((*labelled.first()?, KindEvidence::Label, "its label says so")))
        .or_else(|| {
            Some((formed()?, KindEvidence::Form, "it uses the repository's template for this"))
        })
}

/// The strongest vote for the kind that wins, and whether its lead is clear.
fn vote(
    report: &Report,
    stated: &Facts,
    harm: Option<Harm>,
    is_vulnerability: bool,
) -> (Vote, bool) {
    let mut ballot = Ballot::default();
    ballot.cast(Kind::Bug, BUG_PRIOR, "nothing marks it as a request or a question");
    let (tag, subject) = split_tag(report.title.text);
    ballot.declare(Kind::named(tag), "its title says so");
    ballot.declare(chosen_kind(report), "the reporter chose this type");
    if let Some(kind) = instructed_kind(report.body) {
        ballot.cast(kind, 4, "its template's hidden instructions are for this");
    }
    if is_vulnerability {
        ballot.cast(Kind::Bug, 12, "it seems to report a vulnerability");
    }
    match harm {
        Some((Severity::Critical, reason)) => ballot.cast(Kind::Bug, 8, reason),
        Some((Severity::High, reason)) => ballot.cast(Kind::Bug, 2, reason),
        _ => {}
    }
    vote_on_wording(&mut ballot, &Words::of(subject), &report.prose.words);
    // A sentence that names both kinds is a template's.
    if report.title_words.has(REQUEST)
        || report.prose.with(REQUEST).any(|(_, it)| !it.contains("bug"))
    {
        ballot.cast(Kind::Feature, 5, "it calls itself a feature request");
    }
    vote_on_contents(&mut ballot, stated);
    vote_on_headings(&mut ballot, report);
    vote_on_pages(&mut ballot, report);
    vote_on_silence(&mut ballot, report, stated);
    vote_on_tone(&mut ballot, report, stated);

    let mut ranking = Kind::ALL;
    ranking.sort_by_key(|kind| std::cmp::Reverse(ballot.total(*kind)));
    let [kind, runner_up, ..] = ranking;
    let confident = ballot.total(kind) >= ballot.total(runner_up) + CLEAR_LEAD;
    let votes = ballot.0.into_iter().filter(|vote| vote.kind == kind);
    let strongest = votes.max_by_key(|vote| vote.weight);
    (strongest.unwrap_or(Vote { kind, weight: 0, reason: String::new() }), confident)
}

/// `[Bug] text`, `feat(cli): text` and `parser: text`, as the tag and the text.
pub fn split_tag(title: &str) -> (&str, &str) {
    let bracketed = title.strip_prefix(['[', '【']).and_then(|rest| rest.split_once([']', '】']));
    let prefixed =
        || title.split_once([':', '：']).filter(|(tag, _)| tag.split_whitespace().count() <= 2);
    bracketed
        .or_else(prefixed)
        .filter(|(tag, _)| !tag.contains("Error") && !tag.contains("error"))
        .unwrap_or(("", title))
}

/// The answer to "what type of issue is this?", unless it names several.
fn chosen_kind(report: &Report) -> Option<Kind> {
    let answers = report
        .outline
        .under(Topic::Kind)
        .filter_map(|section| section.lines.first())
        .map(|line| line.text);
    let boxes = report.outline.ticked.iter().copied().filter(|text| text.split(' ').count() <= 3);
    let answer = answers.chain(boxes).find(|text| Kind::named(text).is_some())?;
    let words = Words::of(answer);
    Kind::named(answer).filter(|_| !words.has(UNDECIDED))
}

/// A template leaves its instructions behind as HTML comments. If they speak of features and
/// never of bugs, it was the one for requests.
fn instructed_kind(body: &str) -> Option<Kind> {
    let hidden: Vec<&str> =
        body.split("<!--").skip(1).filter_map(|rest| Some(rest.split_once("-->")?.0)).collect();
    let words = Words::of(&hidden.join(" "));
    (words.has(FEATURE) && !words.has(BUG_WORDS)).then_some(Kind::Feature)
}

fn vote_on_wording(ballot: &mut Ballot, title: &Words, body: &Words) {
    let (no_title, is_no_request) = (Words::default(), title.has(NO_REQUEST));
    for signal in SIGNALS {
        ballot.weigh(
            signal,
            if signal.kind == Kind::Feature && is_no_request { &no_title } else { title },
            body,
        );
    }
}

fn vote_on_contents(ballot: &mut Ballot, stated: &Facts) {
    for (field, kind, weight, reason) in [
        (Field::StepsToReproduce, Kind::Bug, 1, "it gives steps to reproduce"),
        (Field::ExpectedBehavior, Kind::Bug, 1, "it says what was expected"),
        (Field::ErrorMessage, Kind::Bug, 1, "it quotes an error"),
        (Field::ErrorMessage, Kind::Question, 1, "it quotes an error"),
        (Field::UseCase, Kind::Feature, 4, "it describes a use case"),
        (Field::ProposedSolution, Kind::Feature, 4, "it proposes a solution"),
        (Field::Goal, Kind::Question, 5, "it is headed as a question"),
        (Field::DocLocation, Kind::Docs, 3, "it names a page of the documentation"),
    ] {
        if stated.is_given(field) {
            ballot.cast(kind, weight, reason);
        }
    }
}

/// "Describe the bug" is the heading of a form for faults, whichever repository's it is.
fn vote_on_headings(ballot: &mut Ballot, report: &Report) {
    let mut labels = report.outline.sections.iter().map(|section| Words::of(section.label));
    if labels.any(|label| label.has(BUG_HEADINGS) && !label.has(FEATURE)) {
        ballot.cast(Kind::Bug, 3, "its headings are those of a bug report");
    }
}

/// A short text that points to a page of the manual, and shows no code, is about that page.
fn vote_on_pages(ballot: &mut Ballot, report: &Report) {
    let points = report.lines().any(|line| PAGE_MARKS.any_in(line.text));
    if points && report.code_blocks().next().is_none() && report.prose.substance() < 2 * THIN {
        ballot.cast(Kind::Docs, 3, "it points to a page of the documentation");
    }
}

/// A text that never says that anything is wrong is rarely a bug report.
fn vote_on_silence(ballot: &mut Ballot, report: &Report, stated: &Facts) {
    let (title, body) = (&report.title_words, &report.prose.words);

    let complains = [CRASHES, SYMPTOMS, FAILURES, REGRESSIONS, MISGIVINGS]
        .into_iter()
        .any(|it| title.has(it) || body.has(it));
    let is_english =
        title.text().is_ascii() && (body.count() < 4 || title.has(ENGLISH) || body.has(ENGLISH));
    if is_english && !complains && !stated.has(Field::ErrorMessage) && substance(title.text()) >= 2
    {
        ballot.cast(Kind::Feature, 2, "it describes no fault");
        ballot.cast(Kind::Question, 1, "it describes no fault");
    }
}

/// Someone who asks, and tells of their own attempts, wants help more than a fix. Telling alone
/// counts for less: many bugs are reported that way.
fn vote_on_tone(ballot: &mut Ballot, report: &Report, stated: &Facts) {
    let body = &report.prose.words;
    let says = |phrases| report.title_words.has(phrases) || body.has(phrases);
    let is_thin_prose = report.prose.substance() < THIN;
    let is_thin = is_thin_prose && report.code_blocks().next().is_none();
    let is_thin_report = is_thin && [FAILURES, SYMPTOMS, VAGUE_TROUBLE].into_iter().any(says);
    if is_thin && says(TROUBLE) {
        // The less else the body says, the more its complaint outweighs the words of the title.
        let weight = match report.prose.substance() {
            _ if !body.has(TROUBLE) || says(ASKS) => 2,
            0..=1 => 11,
            _ => 6,
        };
        ballot.cast(Kind::Bug, weight, "it tells of a failure, and little else");
    }
    // However politely it is told, a crash is a fault.
    let is_build_log = is_thin_prose && has_failed_build(report);
    if is_build_log {
        ballot.cast(Kind::Bug, 4, "it shows a build that fails, and little else");
    }
    if is_thin_report || is_build_log || says(CRASHED) {
        return;
    }
    // Manners are no question: "thanks in advance" closes reports too.
    let asks = says(ASKS) || says(ASKS_FOR_HELP);
    let is_just_an_error = stated.is_given(Field::ErrorMessage) && is_thin_prose;
    if !asks && (is_just_an_error || report.clauses.words.has(MISSES)) {
        return ballot.cast(Kind::Bug, 2, "it tells of a failure, and asks nothing");
    }
    ballot.weigh(&PLEAS, &report.title_words, body);
    if report.prose.with(QUESTION_OPENINGS).any(|(_, folded)| folded.ends_with('?')) {
        ballot.cast(Kind::Question, 2, "it asks a question outright");
    }
    let weight = if says(ASKS) { 2 } else { u8::from(report.prose.substance() >= THIN) };
    for _ in body.found(PERSONAL).take(MAX_TONE_VOTES) {
        ballot.cast(Kind::Question, weight, "it asks for help with the reporter's own work");
    }
}

fn has_failed_build(report: &Report) -> bool {
    report.lines().any(|line| BUILD_MARKS.any_in(line.text))
}

/// Goes by the title, the error and the opening: further down, people mention everything they did.
fn fault(report: &Report, stated: &Facts) -> Category {
    let error = Words::of(stated.get(Field::ErrorMessage).map_or("", |fact| &fact.value));
    let opening = Words::of(report.prose.lead().unwrap_or_default());
    let sources =
        [Some(&report.title_words), Some(&error), Some(&opening).filter(|it| it.has(FAILS_EARLY))];
    let narrower = FAULTS
        .iter()
        .find(|(_, phrases)| sources.iter().flatten().any(|words| words.has(*phrases)));
    let stops = report.title_words.has(CRASHES)
        || report.title_words.has(THROWS)
        || opening.has(CRASHES)
        || (stated.is_given(Field::ErrorMessage) && !error.has(SILENT));
    match narrower {
        Some((category, _)) => *category,
        None if has_failed_build(report) => Category::BuildIssue,
        None if stops => Category::RuntimeError,
        None => Category::BugReport,
    }
}
