//! Checks on single values. They run while the file is read, so that a refusal has a line.

use std::collections::BTreeMap;

use serde::de::{Deserialize, Deserializer, Error};

const MAX_MENTIONS: usize = 3;
/// GitHub's own limit.
const MAX_LABEL_CHARS: usize = 50;
const MAX_LANGUAGE_CHARS: usize = 40;
const MAX_GREETING_CHARS: usize = 500;
const MAX_QUESTION_CHARS: usize = 300;

/// A key whose entries are all commented out is null in YAML, and no mistake.
pub fn or_empty<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(
    input: D,
) -> Result<T, D::Error> {
    Option::deserialize(input).map(Option::unwrap_or_default)
}

pub fn between<'de, D, T, const MIN: u16, const MAX: u16>(input: D) -> Result<T, D::Error>
where
    D: Deserializer<'de>,
    T: TryFrom<i64>,
{
    in_range::<_, _, MIN, MAX>(i64::deserialize(input)?)
}

pub fn optional_between<'de, D, T, const MIN: u16, const MAX: u16>(
    input: D,
) -> Result<Option<T>, D::Error>
where
    D: Deserializer<'de>,
    T: TryFrom<i64>,
{
    Option::deserialize(input)?.map(in_range::<_, _, MIN, MAX>).transpose()
}

fn in_range<E: Error, T: TryFrom<i64>, const MIN: u16, const MAX: u16>(
    number: i64,
) -> Result<T, E> {
    match T::try_from(number) {
        Ok(value) if (i64::from(MIN)..=i64::from(MAX)).contains(&number) => Ok(value),
        _ => Err(Error::custom(format!("{number} is not between {MIN} and {MAX}"))),
    }
}

pub fn language<'de, D: Deserializer<'de>>(input: D) -> Result<String, D::Error> {
    short_line(&String::deserialize(input)?, "a language", MAX_LANGUAGE_CHARS)
}

pub fn label<'de, D: Deserializer<'de>>(input: D) -> Result<String, D::Error> {
    short_line(&String::deserialize(input)?, "a label", MAX_LABEL_CHARS)
}

pub fn optional_label<'de, D: Deserializer<'de>>(input: D) -> Result<Option<String>, D::Error> {
    let label = Option::<String>::deserialize(input)?;
    label.map(|it| short_line(&it, "a label", MAX_LABEL_CHARS)).transpose()
}

pub fn question<'de, D: Deserializer<'de>>(input: D) -> Result<Option<String>, D::Error> {
    let question = Option::<String>::deserialize(input)?;
    question.map(|it| short_line(&it, "a question", MAX_QUESTION_CHARS)).transpose()
}

pub fn labels_by<'de, D: Deserializer<'de>, K: Deserialize<'de> + Ord>(
    input: D,
) -> Result<BTreeMap<K, String>, D::Error> {
    let labels = or_empty::<_, BTreeMap<K, String>>(input)?.into_iter();
    labels.map(|(key, it)| Ok((key, short_line(&it, "a label", MAX_LABEL_CHARS)?))).collect()
}

pub fn greeting<'de, D: Deserializer<'de>>(input: D) -> Result<Option<String>, D::Error> {
    match Option::<String>::deserialize(input)? {
        Some(text) if text.contains("<!--") => {
            Err(Error::custom("a greeting holds no HTML comment"))
        }
        text => text.map(|it| short_line(&it, "a greeting", MAX_GREETING_CHARS)).transpose(),
    }
}

pub fn assignees<'de, D: Deserializer<'de>>(
    input: D,
) -> Result<BTreeMap<String, Vec<String>>, D::Error> {
    let login = |name: &String| match mention(name)? {
        team if team.contains('/') => {
            Err(Error::custom(format!("`{team}` is a team, which cannot be assigned")))
        }
        login => Ok(login),
    };
    let lists = or_empty::<_, BTreeMap<String, Vec<String>>>(input)?.into_iter();
    lists
        .map(|(key, names)| Ok((key, names.iter().map(login).collect::<Result<_, _>>()?)))
        .collect()
}

/// Logins and `org/team` names, without their `@`.
pub fn mentions<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<String>, D::Error> {
    let names = or_empty::<_, Vec<String>>(input)?;
    if names.len() > MAX_MENTIONS {
        let count = names.len();
        return Err(Error::custom(format!(
            "an escalation mentions {MAX_MENTIONS} names at most, not {count}"
        )));
    }
    names.iter().map(|name| mention(name)).collect()
}

fn mention<E: Error>(written: &str) -> Result<String, E> {
    let name = written.trim().trim_start_matches('@');
    let is_slug = |part: &str| {
        (1..=100).contains(&part.len())
            && part.bytes().all(|b| b.is_ascii_alphanumeric() || b"-_".contains(&b))
    };
    if name.splitn(2, '/').all(is_slug) {
        Ok(name.to_owned())
    } else {
        Err(E::custom(format!("`{written}` is neither a login nor an org/team name")))
    }
}

pub fn short_line<E: Error>(text: &str, what: &str, most: usize) -> Result<String, E> {
    let line = crate::text::one_line(text);
    if (1..=most).contains(&line.chars().count()) {
        Ok(line)
    } else {
        Err(E::custom(format!("{what} has between 1 and {most} characters")))
    }
}
