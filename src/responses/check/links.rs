//! Holds the links in a file to one pull request.

use std::fmt;

use url::Url;

use super::fields::{Fields, text_of};
use crate::ids::{CommentId, RepoName};
use crate::responses::report::quoted;
use crate::review::id_in_link;

/// The pull request that a file is about: the one it is posted to, or else the first it names.
#[derive(Debug, Default)]
pub struct TargetPull {
    /// Several when the repository was renamed.
    names: Vec<RepoName>,
    number: Option<u32>,
}

impl TargetPull {
    pub fn new(names: impl IntoIterator<Item = RepoName>, number: u32) -> Self {
        Self { names: names.into_iter().collect(), number: Some(number) }
    }

    /// Checks `pr`: a number, an address, or an object with either.
    pub(super) fn check_pr(&mut self, file: &Fields<'_>) {
        let Some(pr) = file.get("pr") else { return };
        let Some(pr) = file.nested("pr", pr) else {
            return self.check_name(file, "pr", &text_of(pr).unwrap_or_default());
        };
        for name in ["number", "url", "html_url"] {
            if let Some(text) = pr.text(name) {
                self.check_name(&pr, name, &text);
            }
        }
    }

    /// Checks an entry's `html_url`, and returns the comment that it points at.
    pub(super) fn check_url(&mut self, entry: &Fields<'_>) -> Option<CommentId> {
        let url = entry.text("html_url")?;
        self.check_name(entry, "html_url", &url);
        id_in_link(&url)
    }

    fn check_name(&mut self, fields: &Fields<'_>, name: &str, text: &str) {
        let Some((repo, number)) = read_name(text) else {
            let message = format!("{} names no pull request, and is ignored.", quoted(text));
            return fields.warn(name, message);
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
            fields.error(name, message);
        }
    }
}

impl fmt::Display for TargetPull {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(name) = self.names.first() {
            name.fmt(f)?;
        }
        write!(f, "#{}", self.number.unwrap_or_default())
    }
}

/// Reads `12`, `#12`, `owner/repo#12` and `https://host/owner/repo/pull/12/files#r34`.
fn read_name(text: &str) -> Option<(Option<RepoName>, u32)> {
    if text.matches('/').count() < 2 {
        let (repo, number) = text.rsplit_once('#').unwrap_or(("", text));
        let repo = if repo.is_empty() { None } else { Some(repo.parse().ok()?) };
        return Some((repo, number.parse().ok()?));
    }
    let url = Url::parse("https://host/").ok()?.join(text).ok()?;
    let segments: Vec<_> = url.path_segments()?.collect();
    segments.windows(4).find_map(|it| match *it {
        [owner, name, "pull" | "pulls" | "issues", number] => {
            Some((Some(format!("{owner}/{name}").parse().ok()?), number.parse().ok()?))
        }
        _ => None,
    })
}
