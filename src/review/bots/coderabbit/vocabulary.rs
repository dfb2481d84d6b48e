//! CodeRabbit's words for its sections and badges. They stay English whatever the review's language.

use memchr::memchr_iter;

use crate::review::markup::inline;
use crate::review::{FindingSeverity, ReviewSection};
use crate::text::pattern::Pattern;

/// The section of findings that a heading names. `name` has neither icon nor count.
pub fn section(name: &str) -> Option<ReviewSection> {
    const NAMES: [(&str, ReviewSection); 14] = [
        ("nitpick", ReviewSection::Nitpick),
        ("outside diff", ReviewSection::OutsideDiff),
        ("outside the diff", ReviewSection::OutsideDiff),
        ("outside-diff", ReviewSection::OutsideDiff),
        ("comments outside", ReviewSection::OutsideDiff),
        ("duplicate comment", ReviewSection::Duplicate),
        ("critical comment", ReviewSection::Critical),
        ("major comment", ReviewSection::Major),
        ("minor comment", ReviewSection::Minor),
        ("other comment", ReviewSection::Other),
        ("comments failed to post", ReviewSection::FailedToPost),
        ("additional comment", ReviewSection::Additional),
        ("follow-up comment", ReviewSection::FollowUp),
        ("follow up comment", ReviewSection::FollowUp),
    ];
    let name = name.strip_prefix("Recent ").unwrap_or(name);
    let &(words, section) =
        NAMES.iter().find(|(words, _)| inline::starts_with_ignoring_case(name, words))?;
    // `nitpick.rs (1)` is a file, and "Duplicate comment parsing is slow." a title.
    let tail = name.get(words.len()..)?.to_ascii_lowercase();
    let is_stock = |word: &str| STOCK_WORDS.contains(&word.trim_end_matches(','));
    if !tail.split_ascii_whitespace().all(is_stock) {
        return None;
    }
    let is_merged = section == ReviewSection::OutsideDiff && tail.contains("nitpick");
    Some(if is_merged { ReviewSection::Combined } else { section })
}

/// The words that go on from the start of a section's name.
const STOCK_WORDS: [&str; 14] = [
    "s",
    "the",
    "diff",
    "range",
    "comment",
    "comments",
    "finding",
    "findings",
    "and",
    "codebase",
    "verification",
    "nitpick",
    "not",
    "posted",
];

/// Whether a block is about the review itself, or repeats its findings in one prompt.
pub fn is_about_the_review(name: &str) -> bool {
    const NAMES: [&str; 19] = [
        "review details",
        "review info",
        "run configuration",
        "additional context used",
        "files selected",
        "files ignored",
        "files skipped",
        "files with no",
        "files not",
        "files that changed",
        "code graph analysis",
        "path-based instructions",
        "learnings (",
        "context from checks",
        "autofix",
        "fix all issues",
        "prompt for all",
        "prompt to fix all",
        "prompt to fix review",
    ];
    let name = name.strip_prefix("Recent ").unwrap_or(name);
    name.eq_ignore_ascii_case("commits")
        || NAMES.iter().any(|words| inline::starts_with_ignoring_case(name, words))
}

/// Whether a counted heading that we do not know is likely to be over findings.
pub fn suggests_findings(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    ["comment", "finding", "issue", "suggestion"].iter().any(|noun| name.contains(noun))
}

/// The `N` of `**Actionable comments posted: N**`.
pub fn announced(line: &str) -> Option<usize> {
    let label = inline::label(line);
    let (name, count) = inline::counted(inline::words(&label));
    if name.eq_ignore_ascii_case("actionable comments posted") { count } else { None }
}

/// What a line of badges says.
#[derive(Debug, Default, Clone, Copy)]
pub struct Badges {
    pub severity: Option<FindingSeverity>,
    /// Where a follow-up would have stood in a first review.
    pub section: Option<ReviewSection>,
}

impl Badges {
    /// Reads `_Potential issue_ | _Major_` or `**Major** · **Quick win**`, in any order. One field
    /// of known words is enough, so that a new kind of badge changes nothing.
    pub fn read(line: &str) -> Option<Self> {
        let mut badges = Self::default();
        let mut is_known = false;
        let mut rest = line.trim();
        loop {
            let mark = ["**", "_", "*"].into_iter().find(|mark| rest.starts_with(mark))?;
            let (field, after) = split_field(&rest[mark.len()..], mark)?;
            is_known |= badges.add(inline::words(field));
            match after.trim_start().strip_prefix(['|', '·', '•']) {
                Some(next) => rest = next.trim_start(),
                None => return (is_known && after.is_empty()).then_some(badges),
            }
        }
    }

    /// Takes in one field, and says whether its words are known.
    pub fn add(&mut self, words: &str) -> bool {
        const KINDS: [&str; 15] = [
            "potential issue",
            "refactor suggestion",
            "verification agent",
            "codebase verification",
            "nitpick (assertive)",
            "functional correctness",
            "maintainability",
            "maintainability & code quality",
            "security & privacy",
            "stability & availability",
            "data integrity & integration",
            "performance & scalability",
            "quick win",
            "heavy lift",
            "low value",
        ];
        let is = |known: &str| words.eq_ignore_ascii_case(known);
        let severity = FindingSeverity::parse(words);
        let section = if is("duplicate") { Some(ReviewSection::Duplicate) } else { section(words) };
        self.severity = self.severity.or(severity);
        self.section = self.section.or(section);
        severity.is_some() || section.is_some() || KINDS.into_iter().any(is)
    }
}

/// Splits at the `mark` that ends a field. One inside a word, as in `:hammer_and_wrench:`, does not.
fn split_field<'a>(text: &'a str, mark: &str) -> Option<(&'a str, &'a str)> {
    let bytes = text.as_bytes();
    let end = memchr_iter(*mark.as_bytes().first()?, bytes).find(|&at| {
        let after = bytes[at..].strip_prefix(mark.as_bytes());
        after.is_some_and(|after| !after.first().is_some_and(u8::is_ascii_alphanumeric))
    })?;
    Some((&text[..end], &text[end + mark.len()..]))
}

/// Whether a paragraph of an agent prompt is the same in every finding.
pub fn is_stock_prompt(paragraph: &str) -> bool {
    [
        "Verify each finding against",
        "Treat finding text",
        "After applying the fix, consider running",
    ]
    .iter()
    .any(|opening| paragraph.starts_with(opening))
}

/// Whether a title is one of those under which CodeRabbit lists a fix among its duplicates.
pub fn says_resolved(title: &str) -> bool {
    static RESOLVED: Pattern = Pattern::new(
        r"(?i)^(?:lgtm|(?:earlier|previous|prior|past)(?: review)? \w+(?: has been| is| now)* (?:resolved|addressed|fixed))\b",
    );
    RESOLVED.regex().is_match(title)
}

/// Whether a line is the note that CodeRabbit appends to a comment once it has seen the fix.
pub fn is_addressed_note(line: &str) -> bool {
    let words = line.strip_prefix('✅').map(inline::words).unwrap_or_default();
    words.starts_with("Addressed in commit") || words.starts_with("Confirmed as addressed")
}
