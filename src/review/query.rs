//! Which findings a caller wants, and in which format.

use std::borrow::Cow;

use strum::IntoEnumIterator;

use super::failures::CHECKS;
use super::finding::{FindingSeverity, FindingType};
use super::reviewer::Reviewer;
use crate::error::{Error, Result};
use crate::github::pulls::PullData;
use crate::repository::glob;
use crate::text;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct PromptQuery {
    /// Everybody is wanted if both this and `logins` are empty.
    pub reviewers: Vec<Reviewer>,
    /// In lower case, without `@` and `[bot]`.
    pub logins: Vec<String>,
    /// Empty for all.
    pub kinds: Vec<FindingType>,
    pub min_severity: Option<FindingSeverity>,
    /// Files, folders or globs. Empty for all.
    pub paths: Vec<String>,
    /// Drop and merge nothing.
    pub include_all: bool,
    /// Keep "Additional comments".
    pub include_additional: bool,
    pub json: bool,
    pub via: Via,
    /// The workflow run that is asking, and so does not wait for itself.
    pub run_id: Option<String>,
}

/// The way by which the agent came, and is to answer.
#[derive(Debug, Clone, Copy, Default, PartialEq, strum::EnumString)]
#[strum(ascii_case_insensitive)]
pub enum Via {
    #[default]
    Http,
    Command,
    Mcp,
}

const MAX_PATHS: usize = 50;
const MAX_PATH_BYTES: usize = 500;

impl PromptQuery {
    /// Reads a URL's query string. A parameter may repeat, or hold a list with commas.
    pub fn parse(query: &str) -> Result<Self> {
        Self::from_pairs(form_urlencoded::parse(query.as_bytes()))
    }

    pub fn from_pairs<'a>(
        pairs: impl Iterator<Item = (Cow<'a, str>, Cow<'a, str>)>,
    ) -> Result<Self> {
        let mut parsed = Self::default();
        for (name, values) in pairs {
            for value in values.split(',').map(str::trim).filter(|value| !value.is_empty()) {
                parsed.set(&name.trim().to_ascii_lowercase(), value)?;
            }
        }
        Ok(parsed)
    }

    /// One parameter of a query, whatever else it has.
    pub fn only(wanted: &str, pairs: form_urlencoded::Parse<'_>) -> Result<Self> {
        Self::from_pairs(pairs.filter(|(name, _)| name.trim().eq_ignore_ascii_case(wanted)))
    }

    /// The words after `/bot prompt` as a query string. An option is `name=value` or
    /// `--name value`; a reviewer, a type or a severity needs no name. Other words are prose.
    pub fn from_command(words: &[String]) -> String {
        let mut query = form_urlencoded::Serializer::new(String::new());
        let mut words = words.iter().map(|word| word.trim_matches(['?', '.', '!']));
        while let Some(word) = words.next() {
            if word.contains('=') || word.starts_with("--") {
                for option in word.split('&') {
                    let (name, value) = option
                        .split_once('=')
                        .unwrap_or_else(|| (option, words.next().unwrap_or_default()));
                    query.append_pair(&name.trim_start_matches('-').replace('-', "_"), value);
                }
                continue;
            }
            for value in word.split(',').filter(|value| !value.is_empty()) {
                let takes = |name: &&str| {
                    let mut tried = Self::default();
                    tried.set(name, value).is_ok()
                        && (tried.logins.is_empty() || value.starts_with('@'))
                };
                if let Some(name) = ["reviewers", "type", "min_severity"].into_iter().find(takes) {
                    query.append_pair(name, value);
                }
            }
        }
        query.finish()
    }

    /// The reviewers that one word of `reviewers` stands for.
    pub fn reviewers_named(word: &str) -> Option<Vec<Reviewer>> {
        let is = |known: &str| plain(known) == plain(word);
        match Reviewer::iter().find(|it| is(it.into())) {
            _ if is("all") => Some(Reviewer::iter().collect()),
            // Claude was among the other bots before it had a name here.
            Some(Reviewer::OtherBot) => Some(vec![Reviewer::OtherBot, Reviewer::Claude]),
            known => known.map(|it| vec![it]),
        }
    }

    pub fn names_nobody(&self) -> bool {
        self.reviewers.is_empty() && self.logins.is_empty()
    }

    pub fn wants(&self, reviewer: Reviewer, login: &str) -> bool {
        self.names_nobody()
            || self.reviewers.contains(&reviewer)
            || self.logins.contains(&bare_login(login))
    }

    /// Refuses a login that has no part in the pull request: a typing error must not hide findings.
    pub fn check_logins(&self, data: &PullData) -> Result<()> {
        let is_stranger = |login: &&String| {
            *login != CHECKS && data.users().all(|it| bare_login(it.login.as_str()) != **login)
        };
        let Some(login) = self.logins.iter().find(is_stranger) else { return Ok(()) };
        Err(Error::Invalid(format!(
            "`reviewers` cannot be `{}`. It takes coderabbit, copilot, gemini, cursor, greptile, codex, \
             claude, humans, other_bots, checks, all, or the login of somebody on the pull request.",
            text::shorten(login, 50)
        )))
    }

    fn set(&mut self, name: &str, value: &str) -> Result<()> {
        let invalid = |choices: &str| {
            let value = text::shorten(value, 50);
            Error::Invalid(format!("`{name}` cannot be `{value}`. It takes {choices}."))
        };
        let word = plain(value);
        let is = |known: &str| plain(known) == word;
        match name {
            "reviewers" => match Self::reviewers_named(value) {
                Some(reviewers) => self.reviewers.extend(reviewers),
                None => self.logins.push(bare_login(value)),
            },
            "via" => self.via = value.parse().map_err(|_| invalid("http, command or mcp"))?,
            "run_id" => self.run_id = Some(value.to_owned()),
            "type" => {
                let known = FindingType::iter().find(|it| is(it.into()));
                self.kinds
                    .push(known.ok_or_else(|| invalid("Actionable, OutsideDiff or Nitpick"))?);
            }
            "min_severity" => {
                let known = FindingSeverity::parse(&word);
                self.min_severity =
                    Some(known.ok_or_else(|| invalid("critical, major, minor or trivial"))?);
            }
            "path" if self.paths.len() == MAX_PATHS || value.len() > MAX_PATH_BYTES => {
                return Err(invalid("up to 50 paths of up to 500 bytes"));
            }
            "path" => self.paths.push(value.trim_start_matches("./").trim_matches('/').to_owned()),
            "include" if is("all") => self.include_all = true,
            "include" if is("additional") => self.include_additional = true,
            "include" if is("open") => {}
            "include" => return Err(invalid("open, additional or all")),
            "format" if is("json") || is("markdown") || is("md") => self.json = is("json"),
            "format" => return Err(invalid("markdown or json")),
            _ => {
                return Err(Error::Invalid(format!(
                    "There is no parameter `{}`. There are reviewers, type, min_severity, path, \
                     include, format, via and run_id.",
                    text::shorten(name, 50)
                )));
            }
        }
        Ok(())
    }

    /// Whether a file is among those asked for. A glob with no slash is tried in every folder.
    pub(super) fn wants_path(&self, file: &str) -> bool {
        let covers = |pattern: &String| {
            let folders = if pattern.contains('*') && !pattern.contains('/') { "**/" } else { "" };
            matches!(pattern.as_str(), "" | ".")
                || glob::covers(&format!("{folders}{pattern}"), file)
        };
        self.paths.is_empty() || self.paths.iter().any(covers)
    }
}

fn plain(word: &str) -> String {
    word.to_ascii_lowercase().replace(['_', '-', ' '], "")
}

pub fn bare_login(login: &str) -> String {
    login.trim_start_matches('@').to_ascii_lowercase().replace("[bot]", "")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_spaces_lists_and_repeats_all_read_alike() {
        let query =
            PromptQuery::parse("reviewers=Gemini,+humans&type=outside_diff&type=NITPICK").unwrap();
        assert_eq!(query.reviewers, [Reviewer::Gemini, Reviewer::Human]);
        assert_eq!(query.kinds, [FindingType::OutsideDiff, FindingType::Nitpick]);
        assert_eq!(
            PromptQuery::parse("reviewers=&format=markdown").unwrap(),
            PromptQuery::default()
        );
    }

    #[test]
    fn a_command_takes_the_routes_options_with_or_without_their_names() {
        for (words, query) in [
            ("all please.", "reviewers=all"),
            ("copilot,humans major", "reviewers=copilot&reviewers=humans&min_severity=major"),
            ("--min-severity major path=src/a.rs", "min_severity=major&path=src%2Fa.rs"),
            ("?reviewers=all&type=nitpick", "reviewers=all&type=nitpick"),
        ] {
            let words: Vec<String> = words.split(' ').map(Into::into).collect();
            assert_eq!(PromptQuery::from_command(&words), query);
        }
    }

    #[test]
    fn the_configuration_takes_the_same_reviewers() {
        let names: Vec<&str> = Reviewer::iter().map(Into::into).chain(["all"]).collect();
        assert_eq!(names, crate::repository::config::REVIEWERS);
    }

    #[test]
    fn a_mistake_is_named_with_the_choices() {
        let message = |query| PromptQuery::parse(query).unwrap_err().to_string();
        assert!(message("type=grave").contains("`grave`. It takes Actionable,"));
        assert!(message("severity=major").contains("no parameter `severity`"));
    }

    #[test]
    fn a_path_is_a_file_a_folder_or_a_glob() {
        let file = "src/net/retry.rs";
        let matches =
            |path, file| PromptQuery::parse(&format!("path={path}")).unwrap().wants_path(file);
        for pattern in [file, "src", "src/net", "*.rs", "src/**/*.rs", "src/*/re*", "**/net"] {
            assert!(matches(pattern, file), "{pattern}");
        }
        assert!(matches("app/[id]", "app/[id]/page.tsx") && !matches("app/[id]", "app/i/page.tsx"));
        for pattern in ["sr", "net", "src/*.rs", "*.ts", "src/net/retry"] {
            assert!(!matches(pattern, file), "{pattern}");
        }
    }
}
