//! Turns matches into findings: follows each to its original, and reads what became of that.
//!
//! This is the only part of a search for issues that asks GitHub, and it runs only for a mention.

use std::collections::BTreeSet;

use futures::future::try_join_all;
use serde::{Deserialize, Serialize};

use super::issue_sync;
use crate::error::Result;
use crate::github::issues::Issue;
use crate::github::timeline::Timeline;
use crate::ids::ThreadRef;
use crate::repository::service as profile;
use crate::repository::taxonomy::Kind;
use crate::research::answers::maintainers_answer;
use crate::research::docs::MAX_PASSAGE_BYTES;
use crate::research::indexed_issue::RedactedIssue;
use crate::research::similar::ComparedIssue;
use crate::research::{IssueHistory, ResearchFinding, history};
use crate::runtime::{Call, Object};
use crate::text::redact::redact;
use crate::text::shorten;

/// With three matches, this stays within an invocation's subrequests.
const MAX_HOPS: usize = 2;

#[derive(Serialize, Deserialize)]
pub struct FollowMatches {
    pub matches: Vec<u32>,
    pub is_question: bool,
    /// The issue itself and those that it names, to which no finding may lead.
    pub known: BTreeSet<u32>,
}

/// An original, with its title.
#[derive(Serialize, Deserialize)]
pub struct Followed {
    pub number: u32,
    pub title: String,
    pub finding: ResearchFinding,
}

impl Call for FollowMatches {
    const NAME: &str = "research.follow";
    type Reply = Vec<Followed>;

    async fn run(self, object: &Object) -> Result<Vec<Followed>> {
        let repo = &object.address.as_repo()?.name;
        let originals = try_join_all(self.matches.iter().map(|it| original(object, *it))).await?;
        let templates = profile::templates(object).await?;
        let (mut seen, mut wants_answer, mut followed) = (self.known, self.is_question, Vec::new());
        for (matched, original) in self.matches.into_iter().zip(originals) {
            let Some((issue, timeline)) = original else { continue };
            let ComparedIssue { number, title, facts, .. } =
                RedactedIssue::of(&issue).read(&templates, repo).issue;
            if facts.is_sensitive || !seen.insert(number) {
                continue;
            }
            let answer = (wants_answer && facts.kind == Some(Kind::Question))
                .then(|| maintainers_answer(&issue, &timeline, repo));
            let finding = if let Some(answer) = answer.flatten() {
                wants_answer = false;
                let text = shorten(&redact(&answer.text), MAX_PASSAGE_BYTES).into_owned();
                ResearchFinding::Answer { number, text, url: answer.url }
            } else {
                let through = Some(matched).filter(|matched| *matched != number);
                let history = IssueHistory { through, ..history::read(&issue, &timeline, repo) };
                ResearchFinding::Issue {
                    number,
                    title: None,
                    closed: issue.is_closed(),
                    url: issue.html_url,
                    history,
                }
            };
            followed.push(Followed { number, title, finding });
        }
        Ok(followed)
    }
}

/// The end of the chain of duplicates that starts at `number`. `None` if that issue is gone.
async fn original(object: &Object, number: u32) -> Result<Option<(Issue, Timeline)>> {
    let Some(mut last) = read(object, number).await? else { return Ok(None) };
    let mut visited = vec![number];
    for _ in 0..MAX_HOPS {
        let next = duplicate_of(object, &last).await?.filter(|next| !visited.contains(next));
        let Some(next) = next else { break };
        let Some(original) = read(object, next).await? else { break };
        visited.push(next);
        last = original;
    }
    Ok(Some(last))
}

/// The index may be behind, so GitHub is asked. An issue is still worth a mention without its
/// timeline.
async fn read(object: &Object, number: u32) -> Result<Option<(Issue, Timeline)>> {
    let issue = issue_sync::reread(object, number).await?;
    let Some(issue) = issue.filter(|issue| !issue.is_pull_request()) else { return Ok(None) };
    let thread = ThreadRef { repo: object.address.as_repo()?.clone(), number };
    let timeline = object.ctx.github(&thread.repo)?.timeline(&thread).await;
    Ok(Some((issue, timeline.unwrap_or_default())))
}

async fn duplicate_of(
    object: &Object,
    (issue, timeline): &(Issue, Timeline),
) -> Result<Option<u32>> {
    let thread = ThreadRef { repo: object.address.as_repo()?.clone(), number: issue.number };
    let stated = history::stated_original(issue, timeline, &thread.repo.name);
    if stated.is_some() || !history::is_closed_as(issue, "duplicate") {
        return Ok(stated);
    }
    // An older Enterprise Server does not have the field.
    Ok(object.ctx.github(&thread.repo)?.duplicate_of(&thread).await.unwrap_or_default())
}
