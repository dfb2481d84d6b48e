//! Decides whether a passage of the documentation is the remedy for a fault.
//!
//! The page on a feature shares its words with every fault of that feature, so only a passage
//! about problems can fit.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use crate::text::query::SearchQuery;
use crate::text::terms::{Frequencies, terms};

/// Runs of words in the name of a page or a heading that is about problems.
const NAMES: [&str; 12] = [
    "troubleshoot",
    "trouble shoot",
    "faq",
    "frequently ask",
    "known issue",
    "known problem",
    "common issue",
    "common problem",
    "common error",
    "pitfall",
    "gotcha",
    "fehlerbehebung",
];
/// The share of the heading, and of the title, that the other must speak of.
const MIN_COVERAGE: f64 = 0.6;
/// A heading of this many terms that the title holds whole needs nothing else.
const TELLING_HEADING_TERMS: usize = 3;

/// Whether a path or a heading says that what is under it is about problems.
pub fn is_about_problems(name: &str) -> bool {
    static RUNS: LazyLock<[String; 12]> = LazyLock::new(|| NAMES.map(run_of));
    let name = run_of(&name.to_lowercase());
    RUNS.iter().any(|run| name.contains(run))
}

fn run_of(words: &str) -> String {
    format!(" {} ", terms(words).join(" "))
}

/// Whether the passage under `heading` quotes the fault's `error`, or describes its `title`.
pub fn fits(
    heading: &str,
    text: &str,
    title: &BTreeSet<String>,
    error: Option<&SearchQuery>,
    frequencies: &Frequencies,
) -> bool {
    let passage = format!("{heading}\n{text}");
    if error.is_some_and(|error| error.line_in(&passage).is_some()) {
        return true;
    }
    let heading: BTreeSet<String> = terms(heading).into_iter().collect();
    let passage: BTreeSet<String> = terms(&passage).into_iter().collect();
    let shared = heading.intersection(title).count();
    let covers = |part, whole| coverage(part, whole, frequencies) >= MIN_COVERAGE;
    (shared == heading.len() && shared >= TELLING_HEADING_TERMS)
        || (shared >= 2 && covers(&heading, title) && covers(title, &passage))
}

/// The share of `asked`, by the rarity of its terms, that is in `held`.
pub fn coverage(
    asked: &BTreeSet<String>,
    held: &BTreeSet<String>,
    frequencies: &Frequencies,
) -> f64 {
    let rarity = |term: &String| frequencies.rarity(term);
    let covered: f64 = asked.intersection(held).map(rarity).sum();
    if covered > 0.0 { covered / asked.iter().map(rarity).sum::<f64>() } else { 0.0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(title: &str, error: &str, expected: bool) {
        let text =
            "Turn off hardware acceleration. The log says:\n\n    GPU process `a1` is not usable";
        let title = terms(title).into_iter().collect();
        let error = Some(SearchQuery::of_error(error)).filter(SearchQuery::is_specific);
        let heading = "The window is blank at start";
        let fits = fits(heading, text, &title, error.as_ref(), &Frequencies::default());
        assert_eq!(fits, expected, "{title:?}");
    }

    #[test]
    fn a_passage_fits_its_own_symptom_or_error() {
        check("The window is blank at start", "", true);
        check("Blank window", "", true);
        check("Blank window at start since the update to 2.1 on Fedora", "", true);
        check("Nothing works", "GPU process 4711 is not usable", true);
    }

    #[test]
    fn it_fits_no_other_fault_of_the_same_thing() {
        check("The window is too small at start on a second monitor", "", false);
        check("Hardware acceleration", "", false);
        check("Export fails", "GPU memory is exhausted", false);
    }

    #[test]
    fn pages_about_problems_are_known_by_name() {
        for name in ["docs/TROUBLESHOOTING.md", "docs/known-issues.rst", "FAQs", "Common errors"] {
            assert!(is_about_problems(name), "{name}");
        }
        for name in ["docs/issues.md", "Error handling", "README.md"] {
            assert!(!is_about_problems(name), "{name}");
        }
    }
}
