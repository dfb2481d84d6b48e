//! Tells which release has a fix, and whether a reporter's version has it. Where that is not
//! certain, there is no answer.
//!
//! Dates cannot show that a release has a fix, since the release may be cut from another branch.
//! But fixes reach the default branch one after another, so a release that has one has all before
//! it, and a few comparisons of commits settle them all.

use serde::{Deserialize, Serialize};

use crate::github::releases::{NewestReleases, Release};
use crate::github::timeline::Landing;
use crate::text::pattern::Pattern;
use crate::time::Timestamp;

/// The numbers of a version, and the start of what a build between releases adds to them.
static VERSION: Pattern = Pattern::new(r"(\d+(?:\.\d+)+)([-+~_]?\w|\.[A-Za-z]|\+)?");

/// The newest releases, the oldest first. A stored format.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Releases {
    known: Vec<KnownRelease>,
    has_older: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct KnownRelease {
    pub release: Release,
    /// It has each fix that landed up to this time.
    has_until: Option<Timestamp>,
    /// It has no commit that landed from this time on.
    lacks_from: Option<Timestamp>,
}

impl Releases {
    /// Keeps what is known of those that are still there.
    pub fn renewed(&self, NewestReleases { mut releases, has_older }: NewestReleases) -> Self {
        releases.retain(|release| numbers_of(&release.tag).is_some());
        // Tags with different names before the version are those of different packages.
        if releases.windows(2).any(|pair| package_of(&pair[0].tag) != package_of(&pair[1].tag)) {
            releases.retain(|release| package_of(&release.tag).is_empty());
        }
        releases.sort_by_key(|release| release.published_at);
        let known = releases.into_iter().map(|release| {
            let before = self.known.iter().find(|known| known.release == release).cloned();
            before.unwrap_or(KnownRelease { release, has_until: None, lacks_from: None })
        });
        Self { known: known.collect(), has_older }
    }

    /// The comparison that tells most, until none is needed. `fixes` are in the order of time.
    pub fn next_comparison<'a>(
        &mut self,
        fixes: &'a [Landing],
    ) -> Option<(&mut KnownRelease, &'a Landing)> {
        self.known.iter_mut().rev().find_map(|known| {
            let open: Vec<_> = fixes.iter().filter(|fix| known.holds(fix.at).is_none()).collect();
            // Most releases are cut from the default branch, and have the last fix before them.
            let is_first_try = known.lacks_from.is_none();
            let fix = if is_first_try { open.last() } else { open.get(open.len() / 2) };
            Some((known, *fix?))
        })
    }

    /// The tag of the first release with the fix that `landed` then.
    pub fn first_with(&self, landed: Timestamp) -> Option<&str> {
        if self.has_older && self.known.first()?.holds(landed) != Some(false) {
            return None;
        }
        let first = self.known.iter().find(|known| known.holds(landed) != Some(false))?;
        first.holds(landed).map(|_| first.release.tag.as_str())
    }

    /// Whether the release that a reporter's `version` names has the fix that `landed` then.
    pub fn version_has(&self, version: &str, landed: Timestamp) -> Option<bool> {
        let mut versions = VERSION.regex().find_iter(version).map(|it| self.named_by(it.as_str()));
        let named = versions.next()?;
        if versions.any(|other| !other.is_empty() && other != named) {
            return None;
        }
        if named.is_empty() {
            None
        } else if named.iter().all(|known| known.holds(landed) == Some(true)) {
            Some(true)
        } else {
            // A later release from another branch may have a copy of the fix.
            named.iter().all(|known| known.release.published_at < landed).then_some(false)
        }
    }

    /// "2.1" may mean 2.1.0 or any patch of it.
    fn named_by(&self, version: &str) -> Vec<&KnownRelease> {
        let Some(named) = numbers_of(version) else { return Vec::new() };
        let rest = |known: &KnownRelease| {
            Some(numbers_of(&known.release.tag)?.strip_prefix(&*named)?.to_vec())
        };
        if !self.known.iter().filter_map(rest).any(|rest| rest.iter().all(|it| *it == 0)) {
            return Vec::new();
        }
        self.known.iter().filter(|known| rest(known).is_some()).collect()
    }
}

impl KnownRelease {
    pub fn note(&mut self, fix: &Landing, is_held: bool) {
        *(if is_held { &mut self.has_until } else { &mut self.lacks_from }) = Some(fix.at);
    }

    /// Whether it holds the commit that `landed` then, if that is known.
    fn holds(&self, landed: Timestamp) -> Option<bool> {
        if self.release.published_at < landed || self.lacks_from.is_some_and(|from| from <= landed)
        {
            return Some(false);
        }
        (Some(landed) <= self.has_until).then_some(true)
    }
}

/// `None` for a build between releases, such as `2.1.0-dev`.
fn numbers_of(version: &str) -> Option<Vec<u32>> {
    let parts = VERSION.regex().captures(version).filter(|parts| parts.get(2).is_none())?;
    parts[1].split('.').map(|number| number.parse().ok()).collect()
}

fn package_of(tag: &str) -> &str {
    let name = VERSION.regex().split(tag).next().unwrap_or_default();
    name.trim_end_matches(['v', 'V'])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(day: i64) -> Timestamp {
        Timestamp::from_seconds(day * 86_400)
    }

    /// Each release is a tag, the day of its publication, and the last day whose fix it has. A fix
    /// lands each day. Also gives the number of comparisons.
    fn settled(list: &[(&str, i64, i64)], has_older: bool) -> (Releases, usize) {
        let release = |&(tag, day, cut): &(&str, i64, i64)| Release {
            tag: tag.into(),
            commit: cut.to_string(),
            published_at: at(day),
        };
        let newest = NewestReleases { releases: list.iter().map(release).collect(), has_older };
        let (mut releases, mut comparisons) = (Releases::default().renewed(newest), 0);
        let fixes: Vec<_> =
            (1..100).map(|day| Landing { at: at(day), commit: "".into() }).collect();
        while let Some((known, fix)) = releases.next_comparison(&fixes) {
            known.note(fix, fix.at <= at(known.release.commit.parse().unwrap()));
            comparisons += 1;
        }
        (releases, comparisons)
    }

    #[test]
    fn a_patch_from_another_branch_is_not_taken_to_have_a_fix() {
        let list = [("v2.0.0", 10, 10), ("v2.1.0", 30, 30), ("v2.1.1", 50, 30), ("v2.4.0", 70, 65)];
        let (releases, comparisons) = settled(&list, false);
        assert!(comparisons <= 18, "{comparisons}");
        let first = [5, 30, 40, 66].map(|day| releases.first_with(at(day)));
        assert_eq!(first, [Some("v2.0.0"), Some("v2.1.0"), Some("v2.4.0"), None]);
        for (version, has_fix) in [
            ("2.1.0", Some(false)),
            ("Widgets v2.0, on Linux 6.8", Some(false)),
            ("2.4", Some(true)),
            ("2.1.1", None),
            ("2.1", None),
            ("2.4.0-dev+g1a2b", None),
            ("2.1.0 and 2.4.0", None),
            ("3.0", None),
            ("the latest", None),
        ] {
            assert_eq!(releases.version_has(version, at(40)), has_fix, "{version}");
        }
    }

    #[test]
    fn an_unread_release_or_another_package_may_be_the_first() {
        assert_eq!(settled(&[("v2.0", 10, 10)], true).0.first_with(at(5)), None);
        let packages = [("cli@1.0", 10, 10), ("core@3.0", 20, 20)];
        assert_eq!(settled(&packages, false).0.first_with(at(5)), None);
        assert_eq!(settled(&packages[..1], false).0.first_with(at(5)), Some("cli@1.0"));
    }
}
