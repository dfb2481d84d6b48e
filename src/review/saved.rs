//! Reads a pull request from JSON that somebody saved from GitHub's API.

use std::fmt;

use memchr::{memchr_iter, memchr3_iter};
use serde::de::{self, Deserialize, Deserializer, IgnoredAny, MapAccess, Visitor};

use super::pages::{Pages, Single};
use crate::error::{Error, Result};
use crate::github::pulls::PullData;
use crate::text;

pub const MAX_SAVED_BYTES: usize = 25 * 1024 * 1024;

const MAX_BODY_BYTES: usize = 4 * 1024 * 1024;
const MAX_BODY_LINES: usize = 100_000;
const MAX_ESCAPES: usize = 2_000_000;

const FIELDS: &str = "`pull`, `reviews`, `comments`, `issue_comments` and `threads`";

pub fn read_saved(json: &[u8]) -> Result<PullData> {
    if json.len() > MAX_SAVED_BYTES {
        return Err(Error::TooLarge(
            "The JSON is above 25 MB. Drop the fields that are not read, such as `diff_hunk`."
                .into(),
        ));
    }
    let Saved(data) = text::parse_json(&text::decode(json)?)?;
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
        deserializer.deserialize_map(SavedVisitor)
    }
}

struct SavedVisitor;

impl<'de> Visitor<'de> for SavedVisitor {
    type Value = Saved;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "an object with any of {FIELDS}")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Saved, A::Error> {
        let mut data = PullData::default();
        let mut unknown = Vec::new();
        let mut keys = 0;
        while let Some(key) = map.next_key::<String>()? {
            keys += 1;
            match key.as_str() {
                "pull" => data.pull = map.next_value::<Option<Single<_>>>()?.and_then(|it| it.0),
                "reviews" => data.reviews.extend(map.next_value::<Pages<_>>()?.0),
                "comments" => data.comments.extend(map.next_value::<Pages<_>>()?.0),
                "issue_comments" => data.issue_comments.extend(map.next_value::<Pages<_>>()?.0),
                "threads" => data.threads.extend(map.next_value::<Pages<_>>()?.0),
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
        data.lacks_comments = data.comments.is_empty();
        Ok(Saved(data))
    }
}

fn names_a_list(key: &str) -> bool {
    let key = key.to_ascii_lowercase();
    ["review", "comment", "thread"].iter().any(|noun| key.trim_end_matches('s').ends_with(noun))
}
