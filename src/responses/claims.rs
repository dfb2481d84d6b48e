//! Holds what entries claim against what the pull request has.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound;

use serde::{Deserialize, Serialize};

use super::conversation::PullConversation;
use super::entry::{ResponseClaim, ResponseEntry};
use super::paths;
use super::record::Records;
use super::report::{Problems, entry_pointer, quoted};
use crate::review::PullComment;
use crate::review::ResponseType;
use crate::text::pattern::Pattern;

pub const BEADS_FILE: &str = ".beads/issues.jsonl";

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Evidence {
    /// Oldest first.
    pub commits: Vec<String>,
    /// Renamed files under both names.
    pub files: BTreeSet<String>,
    /// GitHub stops listing files at 3,000, so a missing one proves nothing.
    pub has_more_files: bool,
    pub beads: BTreeMap<String, BeadStatus>,
    /// The files of each commit that a fix names, where GitHub lists them all.
    #[serde(default)]
    pub commit_files: BTreeMap<String, BTreeSet<String>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BeadStatus {
    Verified,
    NotFound,
    Unverifiable,
}

impl Evidence {
    pub fn beads_of(&self, entry: &ResponseEntry) -> BTreeMap<String, BeadStatus> {
        let beads = entry.beads().map(|(_, bead)| bead);
        let status = |bead| self.beads.get(bead).copied().unwrap_or(BeadStatus::Unverifiable);
        beads.map(|bead| (bead.clone(), status(bead))).collect()
    }

    fn touches(&self, written: &str) -> bool {
        self.has_more_files || is_among(&self.files, written)
    }
}

/// Whether a path as an agent wrote it is one of `files`, or a folder of one.
fn is_among(files: &BTreeSet<String>, written: &str) -> bool {
    let path = paths::without_lines(written);
    let folder = format!("{}/", path.trim_end_matches('/'));
    let next_in_folder = files.range(folder.clone()..).next();
    files.contains(path)
        || files.contains(written)
        || next_in_folder.is_some_and(|file| file.starts_with(&folder))
}

/// What has to be looked up for a file's entries.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct NeededEvidence {
    /// Those of the FIXED claims.
    pub commits: BTreeSet<String>,
    /// Beads that read `#123`, with that number.
    pub issues: Vec<(String, u32)>,
    pub beads: Vec<String>,
}

impl NeededEvidence {
    pub fn of(entries: &[ResponseEntry]) -> Self {
        let claims = entries.iter().flat_map(ResponseEntry::claims);
        let fixes = claims.filter(|claim| claim.response == ResponseType::Fixed);
        let mut questions = Self {
            commits: fixes.filter_map(|claim| claim.details.commit.clone()).collect(),
            ..Self::default()
        };
        let beads: BTreeSet<_> =
            entries.iter().flat_map(ResponseEntry::beads).map(|(_, bead)| bead.clone()).collect();
        for bead in beads {
            match bead.strip_prefix('#').and_then(|number| number.parse().ok()) {
                Some(number) => questions.issues.push((bead, number)),
                None => questions.beads.push(bead),
            }
        }
        questions
    }
}

/// Looks `beads` up in the beads file, which has one JSON object on each line.
pub fn find_beads(file: &str, beads: &[String]) -> Vec<(String, BeadStatus)> {
    #[derive(Deserialize)]
    struct Bead {
        id: String,
    }
    let lines = || file.lines().filter(|line| !line.trim().is_empty());
    let known: BTreeSet<_> = lines()
        .filter_map(|line| serde_json::from_str::<Bead>(line).ok())
        .map(|bead| bead.id.to_lowercase())
        .collect();
    let is_unreadable = known.is_empty() && lines().next().is_some();
    let status = |bead: &String| match known.contains(&bead.to_lowercase()) {
        true => BeadStatus::Verified,
        false if is_unreadable => BeadStatus::Unverifiable,
        false => BeadStatus::NotFound,
    };
    beads.iter().map(|bead| (bead.clone(), status(bead))).collect()
}

/// Without `evidence`, only the ids are checked.
pub fn check(
    entries: &[ResponseEntry],
    conversation: &PullConversation<'_>,
    records: &Records,
    evidence: Option<&Evidence>,
    report: &mut Problems,
) {
    let history = History::new(evidence.map_or(&[], |evidence| &evidence.commits));
    for (index, entry) in entries.iter().enumerate() {
        let pointer = entry_pointer(index);
        let comment = conversation.comment(entry.comment_id);
        if comment.is_none() && entry.reference.is_none() {
            let message = format!(
                "{} is not a comment or review that awaits an answer on this pull request. \
                 The prompt has the ids that do.",
                entry.comment_id
            );
            report.error(format!("{pointer}/comment_id"), message);
        }
        let Some(evidence) = evidence else { continue };
        let earlier =
            records.get(&entry.comment_id).and_then(|record| record.find(&entry.digest()));
        let was_verified = earlier.is_some_and(|earlier| !earlier.unchecked);
        check_commits_in_text(entry, &history, &pointer, report);
        let at = |issue: Option<usize>| match issue {
            Some(issue) if entry.reference.is_none() => format!("{pointer}/issues/{issue}"),
            _ => pointer.clone(),
        };
        for claim in entry.claims().filter(|claim| claim.response == ResponseType::Fixed) {
            check_commit(claim, comment, &history, was_verified, &at(claim.issue), report);
            check_commit_touches_files(claim, evidence, &at(claim.issue), report);
            check_files(claim, evidence, &at(claim.issue), report);
        }
        for (issue, bead) in entry.beads() {
            check_bead(bead, evidence, &at(issue), report);
        }
    }
}

/// The place of each commit in the pull request.
struct History<'a>(BTreeMap<&'a str, usize>);

impl<'a> History<'a> {
    fn new(commits: &'a [String]) -> Self {
        Self(commits.iter().map(String::as_str).zip(0..).collect())
    }

    fn position(&self, prefix: &str) -> Option<usize> {
        let (sha, position) =
            self.0.range::<str, _>((Bound::Included(prefix), Bound::Unbounded)).next()?;
        (!prefix.is_empty() && sha.starts_with(prefix)).then_some(*position)
    }
}

fn check_commit(
    claim: ResponseClaim<'_>,
    comment: Option<&PullComment<'_>>,
    history: &History<'_>,
    was_verified: bool,
    pointer: &str,
    report: &mut Problems,
) {
    let Some(commit) = &claim.details.commit else { return };
    let pointer = format!("{pointer}/commit");
    let reviewed = comment.and_then(|comment| history.position(comment.reviewed_commit));
    match history.position(commit) {
        None if was_verified => {
            let message = format!(
                "Commit {commit} was in this pull request when we accepted this entry, and is \
                 gone: was it rebased?"
            );
            report.warn(pointer, message);
        }
        None => {
            let message = format!(
                "Commit {commit} is not in this pull request. Push it first; after a rebase, give \
                 its new hash."
            );
            report.error(pointer, message);
        }
        Some(position) if reviewed.is_some_and(|reviewed| position <= reviewed) => {
            let message = format!(
                "The reviewer had already seen commit {commit}. Name the commit with the fix, or \
                 answer ALREADY_IMPLEMENTED."
            );
            report.warn(pointer, message);
        }
        Some(_) => {}
    }
}

fn check_commit_touches_files(
    claim: ResponseClaim<'_>,
    evidence: &Evidence,
    pointer: &str,
    report: &mut Problems,
) {
    let Some(commit) = &claim.details.commit else { return };
    let Some(changed) = evidence.commit_files.get(commit) else { return };
    // A file that the whole pull request does not touch has a warning of its own.
    let named: Vec<_> =
        claim.details.files_modified.iter().filter(|it| evidence.touches(it)).collect();
    if !named.is_empty() && !named.iter().any(|path| is_among(changed, path)) {
        let message = format!(
            "Commit {commit} touches none of `files_modified`. Name the commit with the fix."
        );
        report.warn(format!("{pointer}/commit"), message);
    }
}

/// The reader sees the words, so a fix's "in abc1234" has to be true as well as its `commit`.
fn check_commits_in_text(
    entry: &ResponseEntry,
    history: &History<'_>,
    pointer: &str,
    report: &mut Problems,
) {
    let fixes = entry.claims().filter(|claim| claim.response == ResponseType::Fixed);
    let checked: BTreeSet<_> =
        fixes.filter_map(|claim| claim.details.commit.as_deref()?.get(..6)).collect();
    if checked.is_empty() {
        return;
    }
    let texts = [
        ("tracking_reason", Some(&entry.tracking_reason)),
        ("reply_text", entry.reply_text.as_ref()),
    ];
    for (name, text) in texts {
        let text = text.map(|text| text.to_ascii_lowercase()).unwrap_or_default();
        let mut named = commits_named_in(&text).filter(|commit| !checked.contains(&commit[..6]));
        if let Some(commit) = named.find(|commit| history.position(commit).is_none()) {
            let message =
                format!("`{name}` names commit {commit}, which is not in this pull request.");
            report.warn(format!("{pointer}/{name}"), message);
        }
    }
}

/// Words after "in" or "commit" that can only be hashes: a word or a number alone could be anything.
fn commits_named_in(text: &str) -> impl Iterator<Item = &str> {
    static NAMED: Pattern = Pattern::new(r"\b(?:in|commit)\W+([0-9a-f]{7,40})\b");
    let is_mixed =
        |word: &&str| word.contains(char::is_numeric) && word.contains(char::is_alphabetic);
    NAMED.regex().captures_iter(text).filter_map(|it| Some(it.get(1)?.as_str())).filter(is_mixed)
}

fn check_files(
    claim: ResponseClaim<'_>,
    evidence: &Evidence,
    pointer: &str,
    report: &mut Problems,
) {
    let lists = [
        ("files_modified", &claim.details.files_modified),
        ("tests_added", &claim.details.tests_added),
    ];
    for (name, paths) in lists {
        for (index, path) in paths.iter().enumerate().filter(|(_, path)| !evidence.touches(path)) {
            let message =
                format!("This pull request does not touch {}.", quoted(paths::without_lines(path)));
            report.warn(format!("{pointer}/{name}/{index}"), message);
        }
    }
}

fn check_bead(bead: &str, evidence: &Evidence, pointer: &str, report: &mut Problems) {
    if evidence.beads.get(bead) == Some(&BeadStatus::NotFound) {
        let home = if bead.starts_with('#') { "this repository's issues" } else { BEADS_FILE };
        let message = format!(
            "{} was not found in {home}. Create it first, and push it if it is a bead.",
            quoted(bead)
        );
        report.warn(format!("{pointer}/bead_id"), message);
    }
}
