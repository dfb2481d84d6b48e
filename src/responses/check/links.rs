//! Holds the links in a file to one pull request.

use std::fmt;

use super::fields::{Fields, text_of};
use crate::ids::{CommentId, RepoName};
use crate::responses::report::{Report, quoted};

/// The pull request that a file is about: the one it is posted to, or else the first it names.
#[derive(Debug, Default)]
pub struct Subject {
    /// Several when the repository was renamed.
    names: Vec<RepoName>,
    number: Option<u32>,
}

impl Subject {
    pub fn new(names: impl IntoIterator<Item = RepoName>, number: u32) -> Self {
        Self { names: names.into_iter().collect(), number: Some(number) }
    }

    /// Checks `pr`: a number, an address, or an object with either.
    pub(super) fn check_pr(&mut self, file: &Fields<'_>, report: &mut Report) {
        let Some(pr) = file.get("pr", report) else { return };
        let Some(pr) = Fields::of(pr, file.at("pr")) else {
            return self.check_name(file.at("pr"), &text_of(pr).unwrap_or_default(), report);
        };
        for name in ["number", "url", "html_url"] {
            if let Some(text) = pr.text(name, report) {
                self.check_name(pr.at(name), &text, report);
            }
        }
    }

    /// Checks an entry's `html_url`, and returns the comment that it points at.
    pub(super) fn check_url(
        &mut self,
        entry: &Fields<'_>,
        report: &mut Report,
    ) -> Option<CommentId> {
        let url = entry.text("html_url", report)?;
        self.check_name(entry.at("html_url"), &url, report);
        let (_, anchor) = url.split_once('#')?;
        anchor.trim_start_matches(|c: char| !c.is_ascii_digit()).parse().ok()
    }

    fn check_name(&mut self, pointer: String, text: &str, report: &mut Report) {
        let Some((repo, number)) = read_name(text) else {
            let message = format!("{} names no pull request, and is ignored.", quoted(text));
            return report.warn(pointer, message);
        };
        if self.names.is_empty() {
            self.names.extend(repo.clone());
        }
        let same_number = *self.number.get_or_insert(number) == number;
        if !same_number || repo.is_some_and(|repo| !self.names.contains(&repo)) {
            let message = format!(
                "{} is another pull request than {self}. A file answers one pull request: \
                 correct this, or post it there.",
                quoted(text)
            );
            report.error(pointer, message);
        }
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(name) = self.names.first() {
            name.fmt(f)?;
        }
        write!(f, "#{}", self.number.unwrap_or_default())
    }
}

/// Reads `12`, `#12`, `owner/repo#12` and `https://host/owner/repo/pull/12/files#r34`.
fn read_name(text: &str) -> Option<(Option<RepoName>, u32)> {
    let (path, anchor) = text.split_once('#').unwrap_or((text, ""));
    let segments: Vec<&str> = path.split(['/', '?']).take(16).collect();
    let in_address = segments.windows(4).find_map(|window| {
        let &[owner, repo, kind, number] = window else { return None };
        ["pull", "pulls", "issues"].iter().find(|known| kind.eq_ignore_ascii_case(known))?;
        Some((Some(format!("{owner}/{repo}").parse().ok()?), number.parse().ok()?))
    });
    in_address.or_else(|| match (path, anchor) {
        (number, "") | ("", number) => Some((None, number.parse().ok()?)),
        (repo, number) => Some((Some(repo.parse().ok()?), number.parse().ok()?)),
    })
}
