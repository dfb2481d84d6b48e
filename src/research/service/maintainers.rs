//! Finds the maintainers whom GitHub shows as outsiders: an organization's private members.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::stored::Stored;
use crate::error::Result;
use crate::github::timeline::Timeline;
use crate::ids::Login;
use crate::research::issue_facts::AuthorId;
use crate::runtime::Object;
use crate::time::{DAY, Timestamp};

/// Each costs a request.
const ASKED_AT_ONCE: usize = 4;
/// Somebody who comments on fewer than one of this many issues is not worth a request.
const ISSUES_PER_COMMENTER: usize = 20;
const KEEP_FOR: Duration = DAY.saturating_mul(30);

/// What GitHub has said of people's rights since `began`.
#[derive(Default, Serialize, Deserialize)]
struct Rights {
    began: Timestamp,
    is_maintainer: BTreeMap<AuthorId, bool>,
}

impl Stored for Rights {
    const NAME: &str = "maintainers";
}

/// Marks the comments of those who have the triage role or more.
pub async fn mark(object: &Object, timelines: &mut BTreeMap<u32, Timeline>) -> Result<()> {
    let (repo, now) = (object.address.as_repo()?, object.ctx.now());
    let mut rights = Rights::load(object)?;
    if now.since(rights.began) > KEEP_FOR {
        rights = Rights { began: now, ..Rights::default() };
    }
    let unknown = frequent_outsiders(timelines).into_iter();
    let unknown = unknown.filter_map(|login| Some((AuthorId::of(&login)?, login)));
    let unknown: Vec<_> = unknown
        .filter(|(id, _)| !rights.is_maintainer.contains_key(id))
        .take(ASKED_AT_ONCE)
        .collect();
    for (id, login) in &unknown {
        let is_maintainer = match object.ctx.github(repo)?.is_maintainer(repo, login).await {
            Err(error) if error.is_transient() => return Err(error),
            answer => answer.unwrap_or(false),
        };
        rights.is_maintainer.insert(id.clone(), is_maintainer);
    }
    if !unknown.is_empty() {
        rights.save(object)?;
    }
    for comment in timelines.values_mut().flat_map(|timeline| &mut timeline.comments) {
        let known = AuthorId::of(&comment.author).and_then(|id| rights.is_maintainer.get(&id));
        comment.is_by_maintainer |= known == Some(&true);
    }
    Ok(())
}

/// Those who comment on other people's issues and show as no member, the most active first.
fn frequent_outsiders(timelines: &BTreeMap<u32, Timeline>) -> Vec<Login> {
    let mut issues: BTreeMap<&Login, Vec<u32>> = BTreeMap::new();
    for (number, timeline) in timelines {
        for comment in &timeline.comments {
            if !comment.is_by_maintainer && timeline.author.as_ref() != Some(&comment.author) {
                issues.entry(&comment.author).or_default().push(*number);
            }
        }
    }
    issues.values_mut().for_each(Vec::dedup);
    let mut frequent = Vec::from_iter(issues);
    frequent.retain(|(_, issues)| issues.len() * ISSUES_PER_COMMENTER >= timelines.len());
    frequent.sort_by_key(|(_, issues)| Reverse(issues.len()));
    frequent.into_iter().map(|(login, _)| login.clone()).collect()
}
