//! What one sentence of a review does: agree, ask, object, name a fault or tell of work done.
//!
//! The phrases are the `review` group in `phrases/`.

use super::markup::{FindingText, inline};
use crate::text::pattern::Pattern;
use crate::text::phrases::{Phrases, review as phrases};
use crate::text::sentences::sentences;
use crate::text::words::{Words, fold, is_unspaced, plain};

/// Stands for a code span, which is a word of its sentence but none of ours.
const CODE: &str = " codespan ";
const MARKS: [(&[&str], &str); 2] = [
    (&["👍", "✅", "🎉", "🚀", "❤", "🙏", "💯", ":+1:", ":shipit:", ":tada:"], ", ok, "),
    (&["👎", "❌", ":-1:"], ", disagree, "),
];
/// How many words away a negation or a cure still bears on a fault.
const REACH: usize = 4;

#[derive(Debug)]
pub struct Remark {
    pub text: String,
    /// One clause to a line.
    words: Words,
}

/// The writer's own sentences: no quotes and no blocks of code.
pub fn remarks(prose: &FindingText<'_>) -> impl Iterator<Item = Remark> {
    prose.lines().filter(|line| !line.starts_with('>')).flat_map(remarks_in)
}

pub fn remarks_in(line: &str) -> Vec<Remark> {
    let remarks = sentences(&inline::label(line)).map(Remark::new).collect::<Vec<_>>();
    remarks.into_iter().filter(|it| it.words.count() > 0).collect()
}

impl Remark {
    pub fn new(sentence: &str) -> Self {
        // CodeRabbit opens a reply with a mention in a code span.
        let mention = sentence.strip_prefix("`@").and_then(|rest| rest.split_once('`'));
        let own = mention.map_or(sentence, |(_, rest)| rest);
        let own = own.split('`').step_by(2).collect::<Vec<_>>().join(CODE);
        let words = own.split_whitespace().filter(|word| !word.starts_with('@'));
        let words = words.map(|word| match word.trim_end_matches(['.', ',', '!']) {
            "+1" => "ok,",
            "-" | "--" => ",",
            _ => word,
        });
        let mut own = words.collect::<Vec<_>>().join(" ").replace(": ", ", ");
        for (marks, meaning) in MARKS {
            own = marks.iter().fold(own, |own, mark| own.replace(mark, meaning));
        }
        let clauses = own.split([',', ';', '、', '，', '—', '–', '(', ')']).map(fold);
        let clauses: Vec<_> = clauses.filter(|clause| !clause.is_empty()).collect();
        Self { text: sentence.to_owned(), words: Words::index(clauses.join("\n")) }
    }

    pub fn has(&self, phrases: Phrases) -> bool {
        self.words.has(phrases)
    }

    /// Whether it is nothing but assent, thanks and praise.
    pub fn is_courtesy(&self) -> bool {
        self.clauses().all(|clause| is_courtesy(&clause))
    }

    /// Whether it accepts something, as thanks alone do not.
    pub fn concedes(&self) -> bool {
        self.has(phrases::SETTLED) || self.affirms(phrases::ASSENT)
    }

    pub fn is_thankful(&self) -> bool {
        self.has(phrases::THANKS) || self.has(phrases::COMPLIMENTS)
    }

    /// Whether it asks in words such as "please" or "should", or by a question.
    pub fn requests(&self) -> bool {
        self.open_clauses().any(|clause| clause.has(phrases::ASKS))
    }

    pub fn asks(&self) -> bool {
        self.requests() || self.open_clauses().any(|clause| clause.has(phrases::IMPERATIVES))
    }

    pub fn names_a_fault(&self) -> bool {
        self.open_clauses().any(|clause| has_live_fault(&clause))
    }

    /// Whether it says that something stands in the way of the merge.
    pub fn blocks(&self) -> bool {
        self.affirms(phrases::BLOCKERS) && !self.has(phrases::SETTLED)
    }

    /// Whether it names a grave fault, and no cure.
    pub fn is_grave(&self) -> bool {
        self.affirms(phrases::GRAVE) && !self.has(phrases::CURES)
    }

    /// Whether it asks for something or names a fault.
    pub fn raises(&self) -> bool {
        self.asks() || self.names_a_fault()
    }

    pub fn dissents(&self) -> bool {
        let mut clauses = self.clauses().filter(|clause| !is_courtesy(clause));
        clauses.any(|clause| clause.has(phrases::DISSENT))
    }

    /// Whether it denies anything but a fault: "does not touch", and not "no race".
    pub fn denies(&self) -> bool {
        self.open_clauses().any(|it| it.has(phrases::NEGATIONS) && !it.has(phrases::FAULTS))
    }

    /// Whether one of the phrases occurs with no negation shortly before it in its clause.
    pub fn affirms(&self, phrases: Phrases) -> bool {
        let mut places = phrases.iter().flat_map(|phrase| self.words.places(phrase));
        let is_negation = |word| phrases::NEGATIONS.lists(word);
        places.any(|at| !before(&self.words, at).take(2 * REACH).any(is_negation))
    }

    /// Whether a bot speaks here of itself or of the pull request's machinery, and not of the code.
    pub fn is_service_talk(&self) -> bool {
        let is_pointed = || self.names_a_fault() || self.blocks();
        let is_notice = self.has(phrases::NOTICES) && !self.dissents() || self.counts_findings();
        let is_service = self.has(phrases::SERVICE) && !self.asks_about_code();
        (is_notice || is_service) && !is_pointed()
    }

    /// Such as "Found 2 potential issues", which leaves the findings to other comments.
    fn counts_findings(&self) -> bool {
        static COUNT: Pattern = Pattern::new(
            r"(?:found [0-9]+ (?:[a-z]+ )?issues?|[0-9]+ issues? found)(?: [a-z0-9]+){0,3}$",
        );
        COUNT.regex().is_match(self.words.text())
    }

    /// Whether it says that all is well, or why.
    pub fn reassures(&self) -> bool {
        let is_fault_gone = self.has(phrases::FAULTS) && !self.names_a_fault();
        is_fault_gone
            || [phrases::SETTLED, phrases::CURES, phrases::REASSURANCES]
                .into_iter()
                .any(|it| self.has(it))
    }

    fn asks_about_code(&self) -> bool {
        self.code_spans().any(|code| !code.starts_with(['@', '/'])) && self.asks()
    }

    pub fn code_spans(&self) -> impl Iterator<Item = &str> {
        self.text.split('`').skip(1).step_by(2)
    }

    fn clauses(&self) -> impl Iterator<Item = Words> {
        self.words.text().lines().map(|clause| Words::index(clause.to_owned()))
    }

    /// Those that are neither courtesy nor say that nothing is left to do.
    fn open_clauses(&self) -> impl Iterator<Item = Words> {
        let is_closing = |it: &Words| it.has(phrases::SETTLED) && !it.has(phrases::DISSENT);
        self.clauses().filter(move |clause| !is_closing(clause) && !is_formula(clause))
    }
}

fn is_courtesy(clause: &Words) -> bool {
    let has_more = || {
        [phrases::DISSENT, phrases::ASKS, phrases::NEGATIONS].iter().any(|it| clause.has(*it))
            || has_live_fault(clause)
    };
    is_formula(clause) || clause.has(phrases::COMPLIMENTS) && !has_more()
}

/// Whether every word of a clause belongs to a phrase of assent, or only joins such phrases.
fn is_formula(clause: &Words) -> bool {
    use phrases::{ASSENT, GLUE, INTERJECTIONS, SETTLED, SETTLED_GLUE, THANKS};
    let text = clause.text();
    let assents = || (clause.has(ASSENT) || clause.has(THANKS)) && !text.starts_with("is ");
    consists_of(text, &[INTERJECTIONS])
        || consists_of(text, &[ASSENT, THANKS, GLUE, INTERJECTIONS]) && assents()
        || consists_of(text, &[SETTLED_GLUE]) && clause.has(SETTLED)
}

fn consists_of(mut text: &str, lists: &[Phrases]) -> bool {
    while !text.is_empty() {
        let rests = lists.iter().flat_map(|list| list.iter()).filter_map(|phrase| {
            let rest = text.strip_prefix(plain(phrase))?;
            let ends_word = rest.chars().next().is_none_or(|c| c == ' ' || is_unspaced(c));
            ends_word.then_some(rest)
        });
        let Some(rest) = rests.min_by_key(|rest| rest.len()) else { return false };
        text = rest.trim_start();
    }
    true
}

/// Whether a clause names a fault that it neither denies nor says is cured.
fn has_live_fault(clause: &Words) -> bool {
    let is_negation = |word: &str| phrases::NEGATIONS.lists(word);
    let is_cure = |word: &str| phrases::CURES.lists(word);
    let mut places = phrases::FAULTS.iter().flat_map(|phrase| clause.places(phrase));
    places.any(|at| {
        let earlier: Vec<&str> = before(clause, at).take(REACH).collect();
        let later: Vec<&str> = clause.text()[at..].split(' ').skip(1).take(REACH).collect();
        // "The fix breaks it" has a fix, and no cure.
        let is_cured_before = earlier.iter().any(|&word| word != "fix" && is_cure(word));
        let is_cured_after = later.windows(2).any(|pair| {
            matches!(pair[0], "is" | "are" | "was" | "now" | "has") && is_cure(pair[1])
        });
        // "No leak" and "fixes the leak" are gone; "does not fix the leak" is not.
        let is_denied = earlier.iter().any(|word| is_negation(word));
        let is_cured = is_cured_before || is_denied && earlier.contains(&"fix");
        is_denied == is_cured && !is_cured_after
    })
}

/// The words of its clause before the offset, nearest first.
fn before(words: &Words, at: usize) -> impl Iterator<Item = &str> {
    words.text()[..at].rsplit('\n').next().unwrap_or_default().split_whitespace().rev()
}
