//! Reads a pull request from JSON that somebody saved from GitHub's API, or with `gh pr view`.

mod item;
mod pages;

use std::fmt;

use memchr::{memchr_iter, memchr3_iter};
use serde::de::value::SeqAccessDeserializer;
use serde::de::{self, Deserialize, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use self::item::{SavedCommit, SavedItem, SavedList, SavedUser};
use self::pages::{Pages, Single};
use crate::error::{Error, Result};
use crate::github::issues::User;
use crate::github::pulls::{HeadChecks, Pull, PullData, Team};
use crate::text;

pub const MAX_SAVED_BYTES: usize = 25 * 1024 * 1024;

const MAX_BODY_BYTES: usize = 4 * 1024 * 1024;
const MAX_BODY_LINES: usize = 100_000;
const MAX_ESCAPES: usize = 2_000_000;

const FIELDS: &str = "`pull`, `reviews`, `comments`, `issue_comments` and `threads`";

pub fn read_saved(json: &[u8]) -> Result<PullData> {
    if json.len() > MAX_SAVED_BYTES {
        return Err(Error::TooLarge(
            "The JSON is above 25 MB. Drop the fields that are not read, such as `reactions` and `_links`."
                .into(),
        ));
    }
    let Saved(data) = text::parse_json(&text::mend_surrogates(&text::decode(json)?))?;
    check_bodies(&data, json.len())?;
    Ok(data)
}

/// Refuses what is far beyond any body on GitHub, and would not fit in a Worker's memory.
fn check_bodies(data: &PullData, json_bytes: usize) -> Result<()> {
    let bodies = (data.pull.iter().map(|it| &it.body))
        .chain(data.reviews.iter().map(|it| &it.body))
        .chain(data.comments.iter().map(|it| &it.body))
        .chain(data.issue_comments.iter().map(|it| &it.body));
    let mut escapes = 0;
    for body in bodies.map(String::as_bytes) {
        let has_many_lines =
            body.len() > MAX_BODY_LINES && memchr_iter(b'\n', body).count() > MAX_BODY_LINES;
        if body.len() > MAX_BODY_BYTES || has_many_lines {
            return Err(Error::TooLarge(
                "A `body` may have 4 MB and 100,000 lines at most.".into(),
            ));
        }
        if json_bytes > MAX_ESCAPES {
            escapes += memchr3_iter(b'&', b'<', b'>', body).count();
        }
    }
    if escapes > MAX_ESCAPES {
        return Err(Error::TooLarge(
            "The bodies hold over two million of `&`, `<` and `>`, each of which grows in XML."
                .into(),
        ));
    }
    Ok(())
}

struct Saved(PullData);

impl<'de> Deserialize<'de> for Saved {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(SavedVisitor)
    }
}

struct SavedVisitor;

impl<'de> Visitor<'de> for SavedVisitor {
    type Value = Saved;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "an array of comments or reviews, or an object with any of {FIELDS}")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Saved, A::Error> {
        let mut data = PullData::default();
        add(&mut data, Pages::deserialize(SeqAccessDeserializer::new(items))?, SavedList::Unnamed);
        data.lacks_comments = data.comments.is_empty();
        Ok(Saved(data))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Saved, A::Error> {
        let mut data = PullData::default();
        let mut unknown = Vec::new();
        let (mut keys, mut viewed, mut latest_reviews) = (0, None, None);
        while let Some(key) = map.next_key::<String>()? {
            keys += 1;
            match key.as_str() {
                "pull" => data.pull = map.next_value::<Option<Single<_>>>()?.and_then(|it| it.0),
                "reviews" => add(&mut data, map.next_value()?, SavedList::Reviews),
                "comments" => add(&mut data, map.next_value()?, SavedList::Comments),
                "issue_comments" => add(&mut data, map.next_value()?, SavedList::IssueComments),
                // The newest of each reviewer. `reviews`, if it is there, has them too.
                "latestReviews" => latest_reviews = Some(map.next_value()?),
                "commits" => {
                    let commits = map.next_value::<Pages<SavedCommit>>()?.0;
                    data.commits = Some(commits.into_iter().map(|commit| commit.oid).collect());
                }
                "statusCheckRollup" => {
                    data.checks =
                        HeadChecks { known: map.next_value::<Pages<_>>()?.0, is_whole: true };
                }
                "threads" => data.threads.extend(map.next_value::<Pages<_>>()?.0),
                _ if read_field(&key, &mut map, &mut viewed)? => {}
                _ => {
                    map.next_value::<IgnoredAny>()?;
                    unknown.push(key);
                }
            }
        }
        // A misnamed list would give a prompt that looks whole and is not.
        let misnamed = unknown.iter().find(|key| unknown.len() == keys || names_a_list(key));
        if let Some(key) = misnamed {
            let key = text::shorten(key, 50);
            return Err(de::Error::custom(format!("`{key}` is not one of {FIELDS}")));
        }
        if let Some(reviews) = latest_reviews.filter(|_| data.reviews.is_empty()) {
            add(&mut data, reviews, SavedList::Reviews);
        }
        data.pull = data.pull.or(viewed);
        data.lacks_comments = data.comments.is_empty();
        Ok(Saved(data))
    }
}

fn add(data: &mut PullData, Pages(items): Pages<SavedItem>, list: SavedList) {
    items.into_iter().for_each(|item| item.add_to(data, list));
}

/// Reads the value into `pull` if `key` is one of the fields that `gh pr view --json` gives it.
fn read_field<'de, A: MapAccess<'de>>(
    key: &str,
    map: &mut A,
    pull: &mut Option<Pull>,
) -> Result<bool, A::Error> {
    #[derive(serde::Deserialize)]
    struct Requested {
        login: Option<String>,
        #[serde(default)]
        name: String,
    }
    let mut text = || map.next_value::<Option<String>>().map(Option::unwrap_or_default);
    match key {
        "url" => pull.get_or_insert_default().html_url = text()?,
        "title" => pull.get_or_insert_default().title = text()?,
        "body" => pull.get_or_insert_default().body = text()?,
        "updatedAt" => pull.get_or_insert_default().updated_at = text()?,
        "headRefName" => pull.get_or_insert_default().head.name = text()?,
        "headRefOid" => pull.get_or_insert_default().head.sha = text()?,
        "changedFiles" => pull.get_or_insert_default().changed_files = map.next_value()?,
        "additions" => pull.get_or_insert_default().additions = map.next_value()?,
        "deletions" => pull.get_or_insert_default().deletions = map.next_value()?,
        "author" => {
            let author = map.next_value::<Option<SavedUser>>()?;
            pull.get_or_insert_default().user = author.map(User::from).unwrap_or_default();
        }
        "reviewRequests" => {
            let pull = pull.get_or_insert_default();
            for Requested { login, name } in map.next_value::<Pages<_>>()?.0 {
                match login {
                    Some(login) => pull.requested_reviewers.push(SavedUser::Login(login).into()),
                    None => pull.requested_teams.push(Team { name }),
                }
            }
        }
        _ => return Ok(false),
    }
    Ok(true)
}

fn names_a_list(key: &str) -> bool {
    let key = key.to_ascii_lowercase();
    ["review", "comment", "thread"].iter().any(|noun| key.trim_end_matches('s').ends_with(noun))
}
