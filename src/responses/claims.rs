//! Holds what entries claim against what the pull request has.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::conversation::PullConversation;
use super::entry::{Details, ResponseEntry};
use super::paths;
use super::record::Records;
use super::report::{Problems, entry_pointer, quoted};
use crate::review::position;
use crate::text::pattern::Pattern;

pub const BEADS_FILE: &str = ".beads/issues.jsonl";

#[derive(Debug, Default)]
pub struct Evidence {
    /// Oldest first.
    pub commits: Vec<String>,
    /// `None` if there are too many to list.
    pub files: Option<BTreeSet<String>>,
    pub beads: BTreeMap<String, BeadStatus>,
    /// The files of each commit that a fix names, where GitHub lists them all.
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
        self.files.as_ref().is_none_or(|files| is_among(files, written))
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

/// Looks `beads` up in the beads file, which has one JSON object on each line.
pub fn find_beads(file: &str, beads: &BTreeSet<String>) -> Vec<(String, BeadStatus)> {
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
        check_commits_in_text(entry, &evidence.commits, &pointer, report);
        let at = |issue: Option<usize>| match issue {
            Some(issue) if entry.reference.is_none() => format!("{pointer}/issues/{issue}"),
            _ => pointer.clone(),
        };
        let reviewed = comment.and_then(|it| position(&evidence.commits, it.reviewed_commit));
        for claim in entry.fixes() {
            let Some(commit) = &claim.details.commit else { continue };
            let pointer = at(claim.issue) + "/commit";
            match position(&evidence.commits, commit) {
                None if was_verified => report.warn(pointer, format!(
                    "Commit {commit} was in this pull request when we accepted this entry, and is \
                     gone: was it rebased?"
                )),
                None => report.error(pointer, format!(
                    "Commit {commit} is not in this pull request. Push it first; after a rebase, give \
                     its new hash."
                )),
                at if at <= reviewed => report.warn(pointer, format!(
                    "The reviewer had already seen commit {commit}. Name the commit with the fix, or \
                     answer ALREADY_IMPLEMENTED."
                )),
                _ => {}
            }
            check_files(claim.details, commit, evidence, &at(claim.issue), report);
        }
        for (issue, bead) in entry.beads() {
            check_bead(bead, evidence, &at(issue), report);
        }
    }
}

/// The reader sees the words, so a fix's "in abc1234" has to be true as well as its `commit`.
fn check_commits_in_text(
    entry: &ResponseEntry,
    commits: &[String],
    pointer: &str,
    report: &mut Problems,
) {
    let checked: BTreeSet<_> =
        entry.fixes().filter_map(|claim| claim.details.commit.as_deref()?.get(..6)).collect();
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
        if let Some(commit) = named.find(|commit| position(commits, commit).is_none()) {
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
    fix: &Details,
    commit: &str,
    evidence: &Evidence,
    pointer: &str,
    report: &mut Problems,
) {
    // A file that the whole pull request does not touch has a warning of its own.
    let named: Vec<_> = fix.files_modified.iter().filter(|it| evidence.touches(it)).collect();
    let misses_all = |changed| !named.iter().any(|path| is_among(changed, path));
    if !named.is_empty() && evidence.commit_files.get(commit).is_some_and(misses_all) {
        let message = format!(
            "Commit {commit} touches none of `files_modified`. Name the commit with the fix."
        );
        report.warn(format!("{pointer}/commit"), message);
    }
    let lists = [("files_modified", &fix.files_modified), ("tests_added", &fix.tests_added)];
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
