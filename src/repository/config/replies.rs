//! The sections on which replies are posted, and on the maintainers' stock answers.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};
use strum::IntoStaticStr;

use super::check;

const MAX_SAVED_REPLIES: usize = 30;
const MAX_NAME_CHARS: usize = 50;
const MAX_WHEN_CHARS: usize = 200;
const MAX_TEXT_CHARS: usize = 4_000;

/// What a first reply does.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    IntoStaticStr,
    Serialize,
    Deserialize,
    JsonSchema,
)]
#[strum(serialize_all = "snake_case")]
#[serde(rename_all = "snake_case")]
pub enum ReplyStep {
    Ask,
    Answer,
    Duplicate,
    Fixed,
    /// The matter belongs to another project or channel.
    Elsewhere,
    /// Nothing is worth saying.
    #[default]
    Ready,
}

impl ReplyStep {
    pub const ALL: [Self; 6] =
        [Self::Ask, Self::Answer, Self::Duplicate, Self::Fixed, Self::Elsewhere, Self::Ready];
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ReplyDelivery {
    /// The bot posts it.
    Post,
    /// Only maintainers see it, until one of them sends it.
    Draft,
    /// It is dropped.
    Off,
}

/// What becomes of each sort of reply. One that is unsure is never more than a draft.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Replies {
    /// Questions. Unset, they are posted.
    pub ask: Option<ReplyDelivery>,
    /// Answers. Unset, quotes and saved replies are posted, and a model's own words are a draft.
    pub answer: Option<ReplyDelivery>,
    /// Pointers to an original. Unset, they are posted.
    pub duplicate: Option<ReplyDelivery>,
    /// Pointers to a fix. Unset, they are posted.
    pub fixed: Option<ReplyDelivery>,
    /// Pointers to another project or channel. Unset, they are drafts.
    pub elsewhere: Option<ReplyDelivery>,
}

impl Replies {
    pub fn of(&self, step: ReplyStep) -> Option<ReplyDelivery> {
        match step {
            ReplyStep::Ask => self.ask,
            ReplyStep::Answer => self.answer,
            ReplyStep::Duplicate => self.duplicate,
            ReplyStep::Fixed => self.fixed,
            ReplyStep::Elsewhere => self.elsewhere,
            ReplyStep::Ready => None,
        }
    }
}

/// One stock answer.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SavedReply {
    /// The issues that it is for, in up to 200 characters.
    pub when: String,
    /// The answer, in up to 4,000 characters of Markdown.
    pub text: String,
}

pub fn saved<'de, D: Deserializer<'de>>(
    input: D,
) -> Result<BTreeMap<String, SavedReply>, D::Error> {
    let replies: BTreeMap<String, SavedReply> = check::or_empty(input)?;
    if replies.len() > MAX_SAVED_REPLIES {
        return Err(Error::custom(format!(
            "there can be {MAX_SAVED_REPLIES} saved replies at most"
        )));
    }
    let checked = |(name, SavedReply { when, text }): (String, SavedReply)| {
        let text = text.trim().to_owned();
        if !(1..=MAX_TEXT_CHARS).contains(&text.chars().count()) || text.contains("<!--") {
            return Err(Error::custom(format!(
                "the text of `{name}` needs from 1 to {MAX_TEXT_CHARS} characters, and no HTML comment"
            )));
        }
        let when = check::short_line(&when, "`when`", MAX_WHEN_CHARS)?;
        Ok((
            check::short_line(&name, "a saved reply's name", MAX_NAME_CHARS)?,
            SavedReply { when, text },
        ))
    };
    replies.into_iter().map(checked).collect()
}
