//! Finds where a text refers to the repository's issues, and what it says of them.

use std::collections::BTreeSet;

use crate::ids::RepoName;
use crate::text::lines::{Style, lines};
use crate::text::pattern::Pattern;

/// The words before a reference that say what it is for are among its last bytes.
const LEAD_IN_BYTES: usize = 60;

/// They are stored with each issue.
const MAX_NAMED: usize = 100;

/// `#12`, `GH-12`, `owner/name#12`, or the address of an issue or a pull request.
static REFERENCE: Pattern = Pattern::new(
    r"(?:https?://[^/\s]+/([\w.-]+/[\w.-]+)/(?:issues|pull)/|([\w.-]+/[\w.-]+)#|\B#|\b(?i:gh)-)(\d{1,9})\b",
);
/// GitHub's keywords.
static CLOSES: Pattern = Pattern::new(r"(?i)\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? *$");
static DUPLICATES: Pattern = Pattern::new(
    r"(?i)\b(?:dup(?:e|licates?|licated)?(?: (?:of|by|with))?|in favou?r of|superseded by|tracked (?:in|by|at))(?: issue)?[:.]? *\[?$",
);
static FIXED_BY: Pattern = Pattern::new(
    r"(?i)\b(?:fixed|resolved|addressed|closed|done) (?:by|in|with|via)(?: pr)?:? *\[?$",
);
static DOUBTS: Pattern =
    Pattern::new(r"(?i)\b(?:not|isn.?t|don.?t|if|maybe|might|possibl[ey]|perhaps)\b");

/// The issues of `repo` that an issue's title and prose refer to.
pub fn named_issues(title: &str, text: &str, repo: &RepoName) -> BTreeSet<u32> {
    let found = references(title, repo).into_iter().chain(references(text, repo));
    found.take(MAX_NAMED).map(|reference| reference.number).collect()
}

/// The issues that a pull request's description says it closes.
pub fn closed_issues(description: &str, repo: &RepoName) -> BTreeSet<u32> {
    stated(description, repo, &CLOSES).collect()
}

/// The issue of which a comment says that this one is a duplicate.
pub fn named_original(comment: &str, repo: &RepoName) -> Option<u32> {
    stated(comment, repo, &DUPLICATES).next()
}

/// The pull request of which a comment says that it fixed this issue.
pub fn named_fix(comment: &str, repo: &RepoName) -> Option<u32> {
    stated(comment, repo, &FIXED_BY).next()
}

struct Reference<'a> {
    number: u32,
    /// The end of what its line says before it.
    lead_in: &'a str,
    is_asked: bool,
}

fn stated(text: &str, repo: &RepoName, words: &Pattern) -> impl Iterator<Item = u32> {
    let is_stated = move |reference: &Reference| {
        let Some(words) = words.regex().find(reference.lead_in) else { return false };
        let clause = reference.lead_in[..words.start()].rsplit(['.', ',', ';']).next();
        !reference.is_asked && !DOUBTS.regex().is_match(clause.unwrap_or_default())
    };
    references(text, repo).into_iter().filter(is_stated).map(|reference| reference.number)
}

fn references<'a>(text: &'a str, repo: &RepoName) -> Vec<Reference<'a>> {
    let home = repo.to_string();
    let mut found = Vec::new();
    for line in lines(text).into_iter().filter(|line| line.style == Style::Prose) {
        let mut end = 0;
        for word in line.text.split_inclusive(' ') {
            let start = end;
            end += word.len();
            let may_refer =
                ["#", "/issues/", "/pull/", "H-", "h-"].iter().any(|it| word.contains(it));
            let Some(parts) = may_refer.then(|| REFERENCE.regex().captures(word)).flatten() else {
                continue;
            };
            let is_ours = parts
                .get(1)
                .or(parts.get(2))
                .is_none_or(|it| it.as_str().eq_ignore_ascii_case(&home));
            let (Some(whole), Ok(number), true) = (parts.get(0), parts[3].parse(), is_ours) else {
                continue;
            };
            let at = start + whole.start();
            let from = line.text.ceil_char_boundary(at.saturating_sub(LEAD_IN_BYTES));
            let is_asked = word.trim_end().ends_with('?');
            found.push(Reference { number, lead_in: &line.text[from..at], is_asked });
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    fn repo() -> RepoName {
        "acme/widgets".parse().unwrap()
    }

    #[test]
    fn only_this_repositorys_issues_in_prose_are_named() {
        let text = "See #1, GH-11, high-12, (Acme/Widgets#2) and https://github.com/acme/widgets/issues/3#top.\r\n\
            Not other/tool#4, https://github.com/other/tool/issues/5, page#6 or #7a7a7a.\n\
            ```\n#8 0x55 in main\n```\n> quoted #9";
        assert_eq!(named_issues("After #10", text, &repo()), [1, 2, 3, 10, 11].into());
    }

    #[test]
    fn a_pull_request_closes_what_follows_a_keyword() {
        let text =
            "Fixes #1, see #2. CLOSES: #3\nThis does not fix #4. A prefix #5\n<!-- Fixes #6 -->";
        assert_eq!(closed_issues(text, &repo()), [1, 3].into());
    }

    #[test]
    fn only_a_statement_names_an_original() {
        for (comment, original) in [
            ("Duplicate of #12", Some(12)),
            ("/bot duplicate #12", Some(12)),
            ("Thanks! Not new, so closing in favour of [#12](x).", Some(12)),
            ("dupe https://github.com/acme/widgets/issues/12", Some(12)),
            ("Duplicate of #12?", None),
            ("This is not a duplicate of #12.", None),
            ("Possible duplicate of #12", None),
            ("Duplicate of other/tool#12", None),
            ("Fixed by #12", None),
            ("Don't run /bot duplicate #12 yet.", None),
        ] {
            assert_eq!(named_original(comment, &repo()), original, "{comment}");
        }
    }
}
