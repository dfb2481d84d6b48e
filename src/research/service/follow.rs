//! Turns strong matches into findings, which are shown with no model.
//!
//! Nobody checks such a finding, so its issue is read from GitHub first: the index may be behind.

use std::collections::BTreeSet;

use futures::future::try_join_all;
use serde::{Deserialize, Serialize};

use super::issue_index::IssueIndex;
use super::precedents::{self, MAX_HOPS};
use super::{issue_sync, timelines};
use crate::error::Result;
use crate::repository::taxonomy::Kind;
use crate::research::ResearchFinding;
use crate::research::clues::Clues;
use crate::runtime::{Call, Object};

#[derive(Serialize, Deserialize)]
pub struct FollowMatches {
    pub matches: Vec<u32>,
    pub clues: Clues,
}

impl Call for FollowMatches {
    const NAME: &str = "research.follow";
    type Reply = Vec<ResearchFinding>;

    async fn run(self, object: &Object) -> Result<Vec<ResearchFinding>> {
        let index = IssueIndex::open(object)?;
        let mut chain = self.matches.clone();
        for _ in 0..=MAX_HOPS {
            try_join_all(chain.iter().map(|number| issue_sync::reread(object, *number))).await?;
            // An issue is still worth a mention without its timeline.
            timelines::read(object, &chain).await.ok();
            chain = index.threads.get_many(chain)?.values().filter_map(|it| it.original).collect();
        }

        let (mut seen, mut findings) = (BTreeSet::new(), Vec::new());
        for precedent in precedents::load(object, Some(&self.clues), &self.matches)? {
            let cited = precedent.original.as_deref().unwrap_or(&precedent);
            if cited.is_named || !seen.insert(cited.number) {
                continue;
            }
            let mut answer = None;
            if self.clues.kind == Kind::Question && !findings.iter().any(ResearchFinding::is_answer)
            {
                answer = settled_answer(&index, cited.number)?;
            }
            findings.push(answer.unwrap_or_else(|| precedent.finding()));
        }
        Ok(findings)
    }
}

/// The maintainer's comment that settled the issue `number`, if that was a question.
fn settled_answer(index: &IssueIndex, number: u32) -> Result<Option<ResearchFinding>> {
    let kind = index.facts.get(number)?.and_then(|facts| facts.kind);
    let thread = index.threads.get(number)?.unwrap_or_default();
    if kind != Some(Kind::Question) || !thread.is_settled {
        return Ok(None);
    }
    let first = thread.comments.into_iter().next();
    Ok(first.map(|first| ResearchFinding::Answer { number, text: first.text, url: first.url }))
}
