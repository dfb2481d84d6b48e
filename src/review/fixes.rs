//! Commits that are said to fix a finding, and whether a fix has outlasted a force-push.

use std::collections::HashSet;

use crate::github::pulls::ChangedFile;

/// The words of a text that may be the hashes of commits, also at the end of a link.
pub fn hashes_in(text: &str) -> impl Iterator<Item = &str> {
    let is_hash = |word: &&str| {
        (7..=40).contains(&word.len()) && word.bytes().all(|byte| byte.is_ascii_hexdigit())
    };
    text.split(|c: char| !c.is_ascii_alphanumeric()).filter(is_hash)
}

pub fn is_among(commits: &[String], hash: &str) -> bool {
    commits.iter().any(|it| it.get(..hash.len()).is_some_and(|it| it.eq_ignore_ascii_case(hash)))
}

/// Whether what a commit changed is still in the pull request, as it is after a rebase or a
/// squash: each file is the same, or has the lines that the commit added and lacks those it took.
pub fn has_survived(commit: &[ChangedFile], pull: &[ChangedFile]) -> bool {
    commit.iter().all(|fixed| {
        let Some(now) = pull.iter().find(|it| it.filename == fixed.filename) else {
            return fixed.status == "removed";
        };
        let (added, removed) = (lines(fixed, '+'), lines(fixed, '-'));
        let (has, lost) = (lines(now, '+'), lines(now, '-'));
        let has_patches = !fixed.patch.is_empty() && !now.patch.is_empty();
        let is_applied = match added.is_empty() {
            true => removed.iter().all(|line| !has.contains(line) || lost.contains(line)),
            false => added.difference(&removed).all(|line| has.contains(line)),
        };
        !fixed.sha.is_empty() && fixed.sha == now.sha || has_patches && is_applied
    })
}

fn lines(file: &ChangedFile, sign: char) -> HashSet<&str> {
    let lines = file.patch.lines().filter_map(|line| line.strip_prefix(sign));
    lines.map(str::trim).filter(|line| !line.is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fix_survives_a_rebase_and_not_a_reset() {
        let file = |sha: &str, patch: &str| {
            let (filename, sha, patch) = ("a.rs".into(), sha.into(), patch.into());
            [ChangedFile { filename, sha, patch, ..ChangedFile::default() }]
        };
        let fix = file("1", "@@\n-read(a)\n+read(a)?");
        assert!(has_survived(&fix, &file("1", "")));
        assert!(has_survived(&fix, &file("2", "@@\n+open(a)\n+  read(a)?")));
        assert!(!has_survived(&fix, &file("2", "@@\n+open(a)\n+read(a)")));
        assert!(!has_survived(&fix, &[]));

        let removal = file("1", "@@\n-log(token)");
        assert!(has_survived(&removal, &file("2", "@@\n+open(a)")));
        assert!(!has_survived(&removal, &file("2", "@@\n+open(a)\n+log(token)")));
    }
}
