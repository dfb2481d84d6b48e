//! Which findings a caller wants, and in which format.

use regex_lite::Regex;
use strum::IntoEnumIterator;

use super::finding::{FindingSeverity, FindingType};
use super::reviewer::Reviewer;
use crate::error::{Error, Result};
use crate::text;

#[derive(Debug, Clone, PartialEq)]
pub struct PromptQuery {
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

impl Default for PromptQuery {
    fn default() -> Self {
        Self {
            reviewers: vec![Reviewer::CodeRabbit],
            kinds: Vec::new(),
            min_severity: None,
            paths: Vec::new(),
            include_all: false,
            include_additional: false,
            json: false,
        }
    }
}

impl PromptQuery {
    /// Reads a URL's query string. A parameter may repeat, or hold a list with commas.
    pub fn parse(query: &str) -> Result<Self> {
        Self::from_pairs(form_urlencoded::parse(query.as_bytes()))
    }

    pub fn from_pairs(pairs: form_urlencoded::Parse<'_>) -> Result<Self> {
        let mut parsed = Self { reviewers: Vec::new(), ..Self::default() };
        for (name, values) in pairs {
            for value in values.split(',').map(str::trim).filter(|value| !value.is_empty()) {
                parsed.set(&name.trim().to_ascii_lowercase(), value)?;
            }
        }
        if parsed.reviewers.is_empty() {
            parsed.reviewers = Self::default().reviewers;
        }
        Ok(parsed)
    }

    fn set(&mut self, name: &str, value: &str) -> Result<()> {
        let invalid = |choices: &str| {
            let value = text::shorten(value, 50);
            Error::Invalid(format!("`{name}` cannot be `{value}`. It takes {choices}."))
        };
        let word = value.to_ascii_lowercase().replace(['_', '-', ' '], "");
        let is = |known: &str| known.replace('_', "").eq_ignore_ascii_case(&word);
        match name {
            "reviewers" if is("all") => self.reviewers = Reviewer::iter().collect(),
            "reviewers" => {
                let known = Reviewer::iter().find(|it| is(it.into()));
                self.reviewers.push(known.ok_or_else(|| {
                    invalid("coderabbit, copilot, gemini, cursor, greptile, codex, humans, other_bots or all")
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
