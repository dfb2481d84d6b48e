//! Looks up the commits, files and beads that a file names.

use std::collections::BTreeSet;

use super::run::Run;
use crate::error::{Error, Result};
use crate::github::pulls::{ChangedFile, Pull, within_reach};
use crate::responses::claims::{BEADS_FILE, BeadStatus, Evidence, find_beads};
use crate::responses::entry::ResponseEntry;

/// Of commits, and of issues. Past it a commit's files are not compared, and an issue is
/// unverifiable. An invocation may relay a thousand requests in all.
const MAX_LOOKUPS: usize = 200;

pub async fn look_up(run: &Run<'_>, pull: &Pull, entries: &[ResponseEntry]) -> Result<Evidence> {
    let (github, repo) =
        (run.task.ctx().relayed().github_bulk(&run.thread.repo)?, &run.thread.repo);
    let mut evidence = Evidence::default();
    let number = |bead: &str| bead.strip_prefix('#')?.parse::<u32>().ok();
    let named = entries.iter().flat_map(ResponseEntry::beads).map(|(_, bead)| bead.clone());
    let (issues, beads): (BTreeSet<_>, BTreeSet<_>) = named.partition(|it| number(it).is_some());
    // What we cannot see leaves a bead unverifiable, and does not stop the post.
    if !beads.is_empty() {
        // The file may be too large to relay.
        let file =
            within_reach(run.github.text_at(repo, BEADS_FILE, &pull.head.sha).await)?.flatten();
        evidence.beads.extend(file.iter().flat_map(|file| find_beads(file, &beads)));
    }
    for (number, bead) in
        issues.into_iter().filter_map(|it| Some((number(&it)?, it))).take(MAX_LOOKUPS)
    {
        if let Some(exists) = within_reach(github.has_issue(repo, number).await)? {
            evidence
                .beads
                .insert(bead, if exists { BeadStatus::Verified } else { BeadStatus::NotFound });
        }
    }

    let fixes = entries.iter().flat_map(ResponseEntry::fixes);
    let commits: BTreeSet<_> = fixes.filter_map(|fix| fix.details.commit.clone()).collect();
    if commits.is_empty() {
        return Ok(evidence);
    }
    let is_lagging = || Error::Unavailable("GitHub has not listed the newest commit yet.".into());
    evidence.commits = github.pull_commits(run.thread, pull).await?.ok_or_else(is_lagging)?;
    evidence.files = github.pull_files(run.thread).await?.map(names);
    for commit in commits.into_iter().take(MAX_LOOKUPS) {
        let hash = evidence.commits.iter().find(|hash| hash.starts_with(&commit));
        let files = github.commit_details(repo, hash.unwrap_or(&commit)).await?.files;
        if !files.is_empty() {
            evidence.commit_files.insert(commit, names(files));
        }
    }
    Ok(evidence)
}

/// A renamed file under both of its names.
fn names(files: Vec<ChangedFile>) -> BTreeSet<String> {
    files.into_iter().flat_map(|it| [Some(it.filename), it.previous_filename]).flatten().collect()
}
