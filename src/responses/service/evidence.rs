//! The first phase: looks up the commits, files and beads that a file names.

use serde::{Deserialize, Serialize};

use super::run::{Phase, Run};
use super::store::Paper;
use crate::error::Result;
use crate::github::claims::{MAX_LISTED_FILES, commits_path, files_path};
use crate::github::pulls::within_reach;
use crate::responses::check::Checked;
use crate::responses::claims::{BEADS_FILE, BeadStatus, Evidence, NeededEvidence, find_beads};
use crate::runtime::Step;

#[derive(Default, Serialize, Deserialize)]
pub struct Gathering {
    pub evidence: Evidence,
    /// Worked off from the end.
    left: Vec<Lookup>,
}

#[derive(Serialize, Deserialize)]
enum Lookup {
    Commits(String),
    Files(String),
    FilesOfCommit(String),
    Beads { head: String, beads: Vec<String> },
    Issue { bead: String, number: u32 },
}

pub async fn step(run: &mut Run<'_>) -> Result<Step> {
    if !run.state.options.verify {
        return Ok(run.enter(Phase::Planning));
    }
    let mut gathering: Gathering = run.store.read(&run.state.id, Paper::Evidence)?;
    if gathering.left.is_empty() {
        gathering = begin(run).await?;
    }
    let worked = work(run, &mut gathering).await;
    run.store.write(&run.state.id, Paper::Evidence, &gathering)?;
    worked?;
    Ok(if gathering.left.is_empty() { run.enter(Phase::Planning) } else { Step::Continue })
}

async fn begin(run: &Run<'_>) -> Result<Gathering> {
    let NeededEvidence { commits, issues, beads } =
        NeededEvidence::of(&run.store.read::<Checked>(&run.state.id, Paper::File)?.entries);
    let has_fixes = !commits.is_empty();
    let mut gathering = Gathering::default();
    gathering.left.extend(commits.into_iter().map(Lookup::FilesOfCommit));
    gathering.left.extend(issues.into_iter().map(|(bead, number)| Lookup::Issue { bead, number }));
    if !has_fixes && beads.is_empty() {
        return Ok(gathering);
    }
    let pull = run.github.pull(run.thread).await?;
    if !beads.is_empty() {
        gathering.left.push(Lookup::Beads { head: pull.head.sha.clone(), beads });
    }
    if has_fixes {
        gathering.left.push(Lookup::Commits(commits_path(run.thread, &pull)));
        gathering.evidence.has_more_files = pull.changed_files > Some(MAX_LISTED_FILES);
        if !gathering.evidence.has_more_files {
            gathering.left.push(Lookup::Files(files_path(run.thread)));
        }
    }
    Ok(gathering)
}

async fn work(run: &Run<'_>, Gathering { evidence, left }: &mut Gathering) -> Result<()> {
    while let Some(lookup) = left.last()
        && run.may_call()
    {
        let next = look_up(run, lookup, evidence).await?;
        left.pop();
        left.extend(next);
    }
    Ok(())
}

/// Gives the lookup of the next page, if there is one.
async fn look_up(
    run: &Run<'_>,
    lookup: &Lookup,
    evidence: &mut Evidence,
) -> Result<Option<Lookup>> {
    let (github, repo) = (&run.github, &run.thread.repo);
    match lookup {
        Lookup::Commits(path) => {
            let page = github.commits_page(path).await?;
            evidence.commits.extend(page.items);
            return Ok(page.next.map(Lookup::Commits));
        }
        Lookup::Files(path) => {
            let page = github.files_page(path).await?;
            evidence.files.extend(page.items);
            return Ok(page.next.map(Lookup::Files));
        }
        Lookup::FilesOfCommit(commit) => {
            let hash = evidence.commits.iter().find(|hash| hash.starts_with(commit));
            let files = github.commit_details(repo, hash.unwrap_or(commit)).await?.files;
            if !files.is_empty() {
                let names =
                    files.into_iter().flat_map(|it| [Some(it.filename), it.previous_filename]);
                evidence.commit_files.insert(commit.clone(), names.flatten().collect());
            }
        }
        // What we cannot see leaves a bead unverifiable, and does not stop the post.
        Lookup::Beads { head, beads } => {
            if let Some(file) =
                within_reach(github.text_at(repo, BEADS_FILE, head).await)?.flatten()
            {
                evidence.beads.extend(find_beads(&file, beads));
            }
        }
        Lookup::Issue { bead, number } => {
            if let Some(exists) = within_reach(github.has_issue(repo, *number).await)? {
                evidence.beads.insert(
                    bead.clone(),
                    if exists { BeadStatus::Verified } else { BeadStatus::NotFound },
                );
            }
        }
    }
    Ok(None)
}
