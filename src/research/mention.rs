//! Decides which issues of a ranking are likely enough duplicates to be mentioned.
//!
//! This goes by words alone. Embeddings tell well what two issues are about, and badly whether
//! they report the same fault.

use std::collections::BTreeSet;

use super::bar::Bar;
use super::document::{distinct, overlap};
use super::similar::{ComparedIssue, Comparison, RANKED};
use crate::repository::taxonomy::Kind;

/// How many issues one comment may mention.
const MAX_MENTIONS: usize = 3;

const ERROR_BONUS: f64 = 0.2;
const DOUBT_PENALTY: f64 = 0.1;
/// From this on, shared errors leave no doubt.
const SAME_ERROR: f64 = 0.5;
/// How much of the likeness of the rest of the ranking is taken off.
const BACKGROUND_SHARE: f64 = 0.5;
/// What any issue shares with some others, in a repository that is large enough to show it.
const MIN_BACKGROUND: f64 = 0.15;
const AGE_PENALTY: f64 = 0.15;
/// The most that being closed takes. An issue closed for a month pays half.
const CLOSED_PENALTY: f64 = 0.14;
const CLOSED_SCALE_DAYS: f64 = 30.0;

/// Two issues that say no more than "it crashes" are alike without being related.
const MIN_DISTINCT_TERMS: usize = 3;
/// The share of their terms that copies have in common.
const COPY_OVERLAP: f64 = 0.75;
/// With this many copies before it, an issue is one of a crowd.
const CROWD: usize = 2;

/// The issues of `ranking` to mention without a model, the likeliest first.
pub fn worth_mentioning(issue: &ComparedIssue, ranking: &[Comparison], bar: Bar) -> Vec<u32> {
    let eligible = eligible(issue, ranking);
    let oldest = oldest_of_crowd(issue, &eligible);
    if !oldest.is_empty() {
        return oldest;
    }
    let background = background(ranking);
    let mut strong: Vec<(f64, u32)> = (eligible.iter())
        .map(|found| (strength(issue, found, background), found.other.number))
        .filter(|(strength, _)| bar.is_cleared_by(*strength))
        .collect();
    strong.sort_by(|a, b| b.0.total_cmp(&a.0));
    strong.into_iter().take(MAX_MENTIONS).map(|(_, number)| number).collect()
}

/// The strength of the best match that has to clear the bar, or zero.
pub fn best_strength(issue: &ComparedIssue, ranking: &[Comparison]) -> f64 {
    let (eligible, background) = (eligible(issue, ranking), background(ranking));
    let matches = eligible.iter().filter(|found| !is_copy(issue, &found.other));
    matches.map(|found| strength(issue, found, background)).fold(0.0, f64::max)
}

/// The first ten of `ranking`, less as many of the last as make room for the `strong` ones: the
/// oldest of a crowd may have the lowest score of all.
pub fn nearest<'a>(ranking: &'a [Comparison], strong: &[u32]) -> Vec<&'a Comparison> {
    let (mut nearest, mut room) = (Vec::new(), RANKED - strong.len());
    for found in ranking.iter().filter(|found| !found.other.facts.is_sensitive) {
        if strong.contains(&found.other.number) {
            nearest.push(found);
        } else if room > 0 {
            nearest.push(found);
            room -= 1;
        }
    }
    nearest
}

/// Leaves out what a mention would not tell the author: issues that the report names, the
/// author's own, and the other parts of a series.
fn eligible<'a>(issue: &ComparedIssue, ranking: &'a [Comparison]) -> Vec<&'a Comparison> {
    if issue.document.terms().collect::<BTreeSet<_>>().len() < MIN_DISTINCT_TERMS {
        return Vec::new();
    }
    // Where one account files nearly everything, as an importer does, sharing it says nothing.
    let by_others = ranking.iter().filter(|found| !issue.has_author_of(&found.other)).count();
    let is_own = |other: &ComparedIssue| {
        let is_sent_twice = is_copy(issue, other) && issue.days_closed(other).is_none();
        2 * by_others > RANKED.max(ranking.len()) && issue.has_author_of(other) && !is_sent_twice
    };
    let siblings = ranking.iter().filter(|found| is_sibling(issue, &found.other)).count();
    let is_in_series = |found: &Comparison| {
        is_sibling(issue, &found.other) && (siblings > 1 || found.cosine >= COPY_OVERLAP)
    };
    let is_eligible = |found: &&Comparison| {
        let other = &found.other;
        !(other.facts.is_sensitive
            || issue.facts.named.contains(&other.number)
            || is_own(other)
            || is_in_series(found))
    };
    ranking.iter().filter(is_eligible).collect()
}

/// The first of many copies and, if that is closed, also the first that is open.
fn oldest_of_crowd(issue: &ComparedIssue, eligible: &[&Comparison]) -> Vec<u32> {
    let mut copies: Vec<&ComparedIssue> = eligible.iter().map(|found| &found.other).collect();
    // One account's closed copies are a recurring task.
    copies.retain(|other| {
        is_copy(issue, other) && !(issue.has_author_of(other) && issue.days_closed(other).is_some())
    });
    if copies.len() < CROWD {
        return Vec::new();
    }
    copies.sort_by_key(|copy| copy.number);
    let open = copies.iter().find(|copy| issue.days_closed(copy).is_none());
    let mut oldest: Vec<u32> = copies.first().into_iter().chain(open).map(|it| it.number).collect();
    oldest.dedup();
    oldest
}

/// Where many issues are equally alike, what they share is a template or a habit of the project.
fn background(ranking: &[Comparison]) -> f64 {
    let mut by_words: Vec<f64> = ranking.iter().map(|found| found.by_words).collect();
    by_words.sort_by(|a, b| b.total_cmp(a));
    let rest: f64 = by_words.iter().take(RANKED).skip(MAX_MENTIONS).sum();
    (rest / (RANKED - MAX_MENTIONS) as f64).max(MIN_BACKGROUND)
}

fn strength(issue: &ComparedIssue, found: &Comparison, background: f64) -> f64 {
    let days_closed = issue.days_closed(&found.other).unwrap_or(0.0);
    found.by_words + ERROR_BONUS * found.by_errors
        - DOUBT_PENALTY * found.doubt * (1.0 - found.by_errors / SAME_ERROR).max(0.0)
        - BACKGROUND_SHARE * background
        - AGE_PENALTY * issue.age_of(&found.other)
        - CLOSED_PENALTY * days_closed / (days_closed + CLOSED_SCALE_DAYS)
}

/// Rarity plays no part here, because a crowd makes its own words common.
fn is_copy(issue: &ComparedIssue, other: &ComparedIssue) -> bool {
    let (own, theirs) = (&issue.document, &other.document);
    overlap(&own.title, &theirs.title) >= COPY_OVERLAP
        && (overlap(&own.body, &theirs.body) >= COPY_OVERLAP || has_errors_of(issue, other))
}

fn has_errors_of(issue: &ComparedIssue, other: &ComparedIssue) -> bool {
    let errors = &issue.document.errors;
    distinct(errors).len() >= MIN_DISTINCT_TERMS
        && overlap(errors, &other.document.errors) >= COPY_OVERLAP
}

/// Whether the two are one task for different things, as "Port the parser to v2" and "Port the
/// cache to v2" are. People who meet one fault on different machines are not that.
fn is_sibling(issue: &ComparedIssue, other: &ComparedIssue) -> bool {
    let body = &issue.document.body;
    let is_one_story = || {
        issue.facts.kind == Some(Kind::Bug)
            && !issue.has_author_of(other)
            && distinct(body).len() >= 2 * MIN_DISTINCT_TERMS
            && overlap(body, &other.document.body) >= COPY_OVERLAP
    };
    differ_in_one_place(&issue.title, &other.title)
        && !has_errors_of(issue, other)
        && !is_one_story()
}

/// Whether each title has words of its own between a start and an end that they share, and that
/// make up half of it. This reads the titles as written, because terms leave out single digits.
fn differ_in_one_place(one: &str, other: &str) -> bool {
    let words = |title: &str| -> Vec<String> {
        let words = title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        words.map(str::to_lowercase).collect()
    };
    let (one, other) = (words(one), words(other));
    let start = one.iter().zip(&other).take_while(|(a, b)| a == b).count();
    let end = one.iter().rev().zip(other.iter().rev()).take_while(|(a, b)| a == b).count();
    let shared = start + end;
    shared < one.len().min(other.len()) && 2 * shared >= one.len().max(other.len())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::research::document::Document;
    use crate::research::issue_facts::{AuthorId, IssueFacts, IssueState};
    use crate::research::references::named_issues;
    use crate::research::similar::rank;
    use crate::text::terms::Frequencies;
    use crate::time::{DAY, Timestamp};

    const OLD: (&str, &str) =
        ("CSV export drops the last row", "Exporting a table to CSV loses its last row.");
    const NEW: (&str, &str) =
        ("Last row missing from CSV export", "The exported CSV lacks the last row.");
    const NOW: Timestamp = Timestamp::from_seconds(100_000_000);

    /// An author, a title and a body.
    struct Report(String, String, String, IssueState);

    fn by(author: impl ToString, (title, body): (&str, &str)) -> Report {
        Report(author.to_string(), title.into(), body.into(), IssueState::Open)
    }

    fn closed(report: Report) -> Report {
        Report(report.0, report.1, report.2, IssueState::Closed(NOW - 10 * DAY))
    }

    /// The reports are numbered from 1, and the last is the new one.
    fn compare(reports: impl IntoIterator<Item = Report>) -> (ComparedIssue, Vec<Comparison>) {
        let mut frequencies = Frequencies::default();
        let (mut candidates, mut last_body) = (Vec::new(), String::new());
        for (number, Report(author, title, body, state)) in (1..).zip(reports) {
            let author = AuthorId::of(&author.as_str().into());
            let facts = IssueFacts { author, state, created_at: NOW, ..IssueFacts::default() };
            let document = Document::new(&title, &body);
            candidates.push(ComparedIssue { number, title, document, facts });
            last_body = body;
        }
        let mut issue = candidates.pop().unwrap();
        for candidate in &candidates {
            frequencies.documents += 1;
            for term in candidate.document.terms().collect::<BTreeSet<_>>() {
                *frequencies.of_term.entry(term.into()).or_default() += 1;
            }
        }
        issue.facts.named = named_issues("", &last_body, &"acme/widgets".parse().unwrap());
        issue.facts.kind = Some(Kind::Bug);
        let ranking = rank(&issue, candidates, &frequencies, &Default::default());
        (issue, ranking)
    }

    fn mentioned(reports: impl IntoIterator<Item = Report>) -> Vec<u32> {
        let (issue, ranking) = compare(reports);
        worth_mentioning(&issue, &ranking, Bar::default())
    }

    #[test]
    fn a_reworded_report_is_mentioned_and_a_neighbour_is_not() {
        let neighbour = ("PDF export ignores the page size", "The export is always A4.");
        assert_eq!(mentioned([by("a", OLD), by("b", neighbour), by("c", NEW)]), [1]);
        assert_eq!(mentioned([closed(by("a", OLD)), by("c", NEW)]), [1]);
    }

    #[test]
    fn doubt_weakens_a_match_unless_it_shares_the_error() {
        let (issue, mut ranking) = compare([by("a", OLD), by("c", NEW)]);
        let mut with = |doubt, by_errors| {
            (ranking[0].doubt, ranking[0].by_errors) = (doubt, by_errors);
            best_strength(&issue, &ranking)
        };
        assert!(with(1.0, 0.0) < with(0.0, 0.0));
        assert_eq!(with(1.0, SAME_ERROR), with(0.0, SAME_ERROR));
    }

    #[test]
    fn a_crowd_points_to_its_oldest() {
        for size in [3, 8, 60] {
            assert_eq!(mentioned((0..size).map(|person| by(person, OLD))), [1], "{size}");
            assert_eq!(mentioned((0..size).map(|_| by("a", OLD))), [1], "{size}");
        }
        let on_machine = |n: u32| {
            let body = format!("On host{n}x with user{n}x.\nError: journal is locked by a writer");
            by(n, (&format!("Sync stops at once on build {n}"), &body))
        };
        assert_eq!(mentioned((10..30).map(on_machine)), [1]);
    }

    #[test]
    fn a_crowd_whose_oldest_is_closed_also_points_to_one_that_is_open() {
        let crowd = [closed(by(1, OLD)), closed(by(2, OLD)), by(3, OLD), by(4, OLD), by(5, OLD)];
        assert_eq!(mentioned(crowd), [1, 3]);
    }

    #[test]
    fn a_series_points_nowhere() {
        let body = "Replace the old client with the new one, and delete the adapter.";
        for size in [2, 3, 9] {
            let step = |n: u32| by("a", (&format!("Move to the new client, step {n}"), body));
            assert_eq!(mentioned((0..size).map(step)), [0; 0], "{size}");
        }
        let part = |name| by(name, (&format!("Translate the guide into {name}"), ""));
        assert_eq!(mentioned(["French", "Czech", "Dutch"].map(part)), [0; 0]);
        let weekly = || closed(by("a", ("Rotate the signing keys", "It is due this week.")));
        assert_eq!(mentioned([(); 12].map(|()| weekly())), [0; 0]);
    }

    #[test]
    fn an_author_is_told_of_their_own_issue_only_if_they_sent_it_twice() {
        let after_own = |new| {
            let others = (0..8).map(|n| by(n, (&format!("Topic{n} theme{n} font{n}"), "A table.")));
            mentioned([by("ada", OLD)].into_iter().chain(others).chain([new]))
        };
        let new = (NEW.0, "The exported CSV lacks the last row of my table, every time.");
        assert_eq!(after_own(by("bob", new)), [1]);
        assert_eq!(after_own(by("ada", new)), [0; 0]);
        assert_eq!(after_own(by("ada", OLD)), [1]);
    }

    #[test]
    fn an_issue_that_the_report_names_is_not_news() {
        assert_eq!(mentioned([by("a", OLD), by("b", (OLD.0, "Like #1, but in v2."))]), [0; 0]);
    }

    #[test]
    fn issues_that_say_nothing_are_not_related() {
        assert_eq!(mentioned((0..4).map(|person| by(person, ("Bug", "It crashes")))), [0; 0]);
    }
}
