//! Which findings a caller wants, and in which format.

use std::borrow::Cow;

use regex_lite::Regex;
use strum::IntoEnumIterator;

use super::finding::{FindingSeverity, FindingType};
use super::reviewer::Reviewer;
use crate::error::{Error, Result};
use crate::text;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct PromptQuery {
    /// Empty for the default, which is CodeRabbit alone.
    pub reviewers: Vec<Reviewer>,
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

    /// The `reviewers` of a query, whatever else it has.
    pub fn reviewers_in(pairs: form_urlencoded::Parse<'_>) -> Result<Vec<Reviewer>> {
        let named = pairs.filter(|(name, _)| name.trim().eq_ignore_ascii_case("reviewers"));
        Self::from_pairs(named).map(|query| query.reviewers)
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
                let takes = |name: &&str| Self::default().set(name, value).is_ok();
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

    pub fn wants(&self, reviewer: Reviewer) -> bool {
        self.reviewers.contains(&reviewer)
            || self.reviewers.is_empty() && reviewer == Reviewer::CodeRabbit
    }

    fn set(&mut self, name: &str, value: &str) -> Result<()> {
        let invalid = |choices: &str| {
            let value = text::shorten(value, 50);
            Error::Invalid(format!("`{name}` cannot be `{value}`. It takes {choices}."))
        };
        let word = plain(value);
        let is = |known: &str| plain(known) == word;
        match name {
            "reviewers" => {
                self.reviewers.extend(Self::reviewers_named(value).ok_or_else(|| {
                    invalid("coderabbit, copilot, gemini, cursor, greptile, codex, claude, humans, other_bots or all")
                })?);
            }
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
                     include and format.",
                    text::shorten(name, 50)
                )));
            }
        }
        Ok(())
    }

    /// Tells whether a file is among those asked for.
    pub(super) fn path_filter(&self) -> impl Fn(&str) -> bool + use<> {
        let globs: Vec<_> = self.paths.iter().map(|pattern| glob(pattern)).collect();
        let source = (!globs.is_empty()).then(|| format!("^(?:{})", globs.join("|")));
        let regex = source.and_then(|source| Regex::new(&source).ok());
        move |file| regex.as_ref().is_none_or(|regex| regex.is_match(&format!("{file}/")))
    }
}

fn plain(word: &str) -> String {
    word.to_ascii_lowercase().replace(['_', '-', ' '], "")
}

/// Matches the files that are, or are inside, what `pattern` names. `*` stands for any text within
/// a name, `**` for any folders; a glob with no slash is tried on the file's name.
fn glob(pattern: &str) -> String {
    if matches!(pattern, "" | ".") {
        return String::new();
    }
    let anywhere = (pattern.contains('*') && !pattern.contains('/')).then_some("**");
    let name = |name| match name {
        "**" => "(?:[^/]*/)*".to_owned(),
        _ => regex_lite::escape(name).replace(r"\*", "[^/]*") + "/",
    };
    anywhere.into_iter().chain(pattern.split('/')).map(name).collect()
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
        assert!(message("reviewers=rabbit").contains("`rabbit`. It takes coderabbit,"));
        assert!(message("severity=major").contains("no parameter `severity`"));
    }

    #[test]
    fn a_path_is_a_file_a_folder_or_a_glob() {
        let file = "src/net/retry.rs";
        let matches =
            |path, file| PromptQuery::parse(&format!("path={path}")).unwrap().path_filter()(file);
        for pattern in [file, "src", "src/net", "*.rs", "src/**/*.rs", "src/*/re*", "**/net"] {
            assert!(matches(pattern, file), "{pattern}");
        }
        for pattern in ["sr", "net", "src/*.rs", "*.ts", "src/net/retry"] {
            assert!(!matches(pattern, file), "{pattern}");
        }
    }
}
