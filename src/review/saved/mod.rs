//! Reads a pull request from JSON that somebody saved from GitHub's API, or with `gh pr view`.

mod item;
mod pages;

use std::fmt;

use memchr::{memchr_iter, memchr3_iter};
use serde::de::value::SeqAccessDeserializer;
use serde::de::{
    self, Deserialize, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor,
};
use serde_json::value::RawValue;

pub use self::item::id_in_link;
use self::item::{SavedCommit, SavedItem, SavedList, SavedUser, check_lengths};
use self::pages::{Each, Pages};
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
    let decoded = text::decode(json)?;
    let mended = text::mend_surrogates(&decoded);
    // Most files are one document, and are read in one pass.
    let mut data = match serde_json::from_str(&mended) {
        Ok(Saved(data)) if data.users().next().is_some() => data,
        _ => read_values(&mended)?,
    };
    data.comments.shrink_to_fit();
    data.lacks_comments = data.comments.is_empty();
    check_bodies(&data, json.len())?;
    Ok(data)
}

/// What `gh api` prints with `--paginate` or `--jq`: pages or items, one after another.
fn read_values(json: &str) -> Result<PullData> {
    let mut data = PullData::default();
    let invalid = |error| Error::Invalid(format!("This is not valid JSON: {error}"));
    let mut values = serde_json::Deserializer::from_str(json).into_iter::<&RawValue>().peekable();
    values.peek().ok_or_else(|| Error::Invalid("There is no JSON: the file is empty.".into()))?;
    for (index, value) in values.enumerate() {
        read_value(value.map_err(invalid)?.get(), &mut data).map_err(|error| match index {
            0 => error,
            _ => Error::Invalid(format!("In JSON value {}: {error}", index + 1)),
        })?;
    }
    Ok(data)
}

fn read_value(json: &str, data: &mut PullData) -> Result<()> {
    #[derive(Default, serde::Deserialize)]
    struct Signs {
        head: Option<IgnoredAny>,
        #[serde(rename = "isResolved")]
        is_resolved: Option<IgnoredAny>,
        #[serde(alias = "author")]
        user: Option<IgnoredAny>,
        title: Option<IgnoredAny>,
        reviews: Option<IgnoredAny>,
        comments: Option<IgnoredAny>,
    }
    let signs: Signs =
        if json.starts_with('{') { text::parse_json(json)? } else { Signs::default() };
    let is_pull = signs.title.or(signs.reviews).or(signs.comments).is_some();
    if signs.head.is_some() {
        data.pull = Some(text::parse_json(json)?);
        Ok(())
    } else if signs.is_resolved.is_some() || signs.user.is_some() && !is_pull {
        text::parse_json::<SavedItem>(json)?
            .add_to(data, SavedList::Unnamed)
            .map_err(Error::Invalid)
    } else if json.starts_with('[')
        && json.trim_start_matches(['[', '{', ' ', '\t', '\r', '\n']).starts_with("\"data\"")
    {
        let Pages::<Saved>(pages) = text::parse_json(json)?;
        pages.into_iter().try_for_each(|Saved(page)| merge(data, page)).map_err(Error::Invalid)
    } else {
        merge(data, text::parse_json::<Saved>(json)?.0).map_err(Error::Invalid)
    }
}

fn merge(data: &mut PullData, part: PullData) -> Result<(), String> {
    data.pull = data.pull.take().or(part.pull);
    data.commits = data.commits.take().or(part.commits);
    data.reviews.extend(part.reviews);
    data.comments.extend(part.comments);
    data.issue_comments.extend(part.issue_comments);
    data.threads.extend(part.threads);
    data.hidden.extend(part.hidden);
    data.checks.known.extend(part.checks.known);
    data.checks.is_whole |= part.checks.is_whole;
    check_lengths(data)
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
        let mut add = |item: SavedItem| item.add_to(&mut data, SavedList::Unnamed);
        Each::in_list(&mut add).deserialize(SeqAccessDeserializer::new(items))?;
        Ok(Saved(data))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Saved, A::Error> {
        let (mut data, mut latest, mut viewed) = (PullData::default(), PullData::default(), None);
        let (mut unknown, mut keys) = (Vec::new(), 0);
        while let Some(key) = map.next_key::<String>()? {
            keys += 1;
            let mut add = |data: &mut PullData, list| {
                map.next_value_seed(Each::in_list(&mut |item: SavedItem| item.add_to(data, list)))
            };
            match key.as_str() {
                "reviews" => add(&mut data, SavedList::Reviews)?,
                "comments" => add(&mut data, SavedList::Comments)?,
                "issue_comments" => add(&mut data, SavedList::IssueComments)?,
                "threads" | "reviewThreads" | "nodes" => add(&mut data, SavedList::Unnamed)?,
                // The newest of each reviewer. `reviews`, if it is there, has them too.
                "latestReviews" => add(&mut latest, SavedList::Reviews)?,
                "pull" => map.next_value_seed(Each::alone(&mut |pull| {
                    data.pull.replace(pull).map_or(Ok(()), |_| Err("expected one object".into()))
                }))?,
                "data" | "repository" | "pullRequest" | "node" => {
                    merge(&mut data, map.next_value::<Saved>()?.0).map_err(de::Error::custom)?;
                }
                "errors" => {
                    return Err(de::Error::custom("it holds the `errors` of a GraphQL query"));
                }
                "commits" => {
                    let commits = map.next_value::<Pages<SavedCommit>>()?.0;
                    data.commits = Some(commits.into_iter().map(|commit| commit.oid).collect());
                }
                "statusCheckRollup" => {
                    data.checks = HeadChecks::new(map.next_value::<Pages<_>>()?.0, true)
                }
                _ if read_field(&key, &mut map, &mut viewed)? => {}
                _ => {
                    map.next_value::<IgnoredAny>()?;
                    unknown.push(key);
                }
            }
        }
        // A misnamed list would give a prompt that looks whole and is not.
        let is_wrong =
            |key: &&String| unknown.len() == keys || names_a_list(key) || *key == "isResolved";
        if let Some(key) = unknown.iter().find(is_wrong) {
            let key = text::shorten(key, 50);
            return Err(de::Error::custom(format!("`{key}` is not one of {FIELDS}")));
        }
        if data.reviews.is_empty() {
            data.reviews = latest.reviews;
        }
        data.pull = data.pull.or(viewed);
        Ok(Saved(data))
    }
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
        "mergeable" => {
            pull.get_or_insert_default().mergeable = (text()? == "CONFLICTING").then_some(false)
        }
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
