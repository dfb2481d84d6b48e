//! Finds the lines of issue templates in the issues themselves, so that a template which was
//! changed or deleted years ago is known too.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::text::diagnostics::is_error_line;
use crate::text::lines::{Style, lines};
use crate::text::words::fold;

/// Several people may well give the same short answer, such as "Windows 11".
const MIN_WORDS: usize = 6;
/// A choice in a form's list can be longer, but it is no sentence.
const MIN_WORDS_WITHOUT_END: usize = 9;
const MAX_LINE_BYTES: usize = 400;
const MIN_AUTHORS: usize = 5;
const MAX_LINES: usize = 500;

/// Folded lines that a template wrote.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct TemplateLines(BTreeSet<String>);

impl TemplateLines {
    /// Adds the sentences that several people left word for word beside words of their own. The
    /// issues, given as author and body, should be from one period, as a template is.
    pub fn learn<'a>(&mut self, issues: impl Iterator<Item = (&'a str, &'a str)>) {
        let issues: Vec<_> = issues.map(|(author, body)| (author, sentences(body))).collect();
        let repeated = shared_lines(issues.iter());
        // Copies of one report have nothing of their own, and are no template.
        let own = issues
            .iter()
            .filter(|(_, lines)| lines.iter().any(|it| !repeated.contains(&it.folded)));
        let lines = issues.iter().flat_map(|(_, lines)| lines);
        let instructions: BTreeSet<_> =
            lines.filter(|it| it.may_instruct).map(|it| &it.folded).collect();
        let (shared, room) = (shared_lines(own), MAX_LINES.saturating_sub(self.0.len()));
        self.0.extend(shared.intersection(&instructions).take(room).map(|line| (*line).clone()));
    }

    pub fn has(&self, folded: &str) -> bool {
        self.0.contains(folded)
    }

    pub fn to_vec(&self) -> Vec<String> {
        self.0.iter().cloned().collect()
    }
}

struct ProseLine {
    folded: String,
    /// False if it may be an answer that many give. Taking that for the template's would make us
    /// ask for what the issue already says.
    may_instruct: bool,
}

impl ProseLine {
    fn of(text: &str) -> Self {
        let folded = fold(text);
        let is_sentence = text.ends_with(['.', '?', '!', ':', '>', '。']);
        let least = if is_sentence { MIN_WORDS } else { MIN_WORDS_WITHOUT_END };
        let has_value = |(_, value): (&str, &str)| value.contains(char::is_alphanumeric);
        let is_pair = !is_sentence && text.split_once(": ").is_some_and(has_value);
        Self { may_instruct: folded.split(' ').count() >= least && !is_pair, folded }
    }
}

fn shared_lines<'a>(
    issues: impl Iterator<Item = &'a (&'a str, Vec<ProseLine>)>,
) -> BTreeSet<&'a String> {
    let mut authors: BTreeMap<&String, BTreeSet<&str>> = BTreeMap::new();
    for (author, lines) in issues {
        for line in lines {
            authors.entry(&line.folded).or_default().insert(author);
        }
    }
    authors.into_iter().filter(|(_, all)| all.len() >= MIN_AUTHORS).map(|(line, _)| line).collect()
}

/// The lines of prose, hidden instructions included. A heading says what its answer is,
/// and many people paste the same error, so neither is ever boilerplate.
fn sentences(body: &str) -> Vec<ProseLine> {
    let body = body.replace("<!--", "");
    let prose = lines(&body).into_iter().filter(|line| line.style != Style::Code);
    prose
        .map(|line| line.text)
        .filter(|text| text.len() <= MAX_LINE_BYTES && !is_heading(text) && !is_error_line(text))
        .map(ProseLine::of)
        .collect()
}

fn is_heading(line: &str) -> bool {
    line.starts_with('#') || (line.starts_with("**") && line.trim_end_matches(':').ends_with("**"))
}

#[cfg(test)]
mod tests {
    use super::*;

    const ADVICE: &str = "Tell us as much as you can about your setup.";

    fn learned(author: impl Fn(usize) -> String, body: impl Fn(usize) -> String) -> Vec<String> {
        let issues: Vec<_> = (0..8).map(|index| (author(index), body(index))).collect();
        let mut lines = TemplateLines::default();
        lines.learn(issues.iter().map(|(author, body)| (author.as_str(), body.as_str())));
        lines.to_vec()
    }

    fn someone(index: usize) -> String {
        format!("user{index}")
    }

    #[test]
    fn only_the_templates_sentences_are_boilerplate() {
        let body = |index| {
            format!(
                "### What did you do before it went wrong?\r\n{ADVICE}\r\nWindows 11\r\n\
                 Error: the file could not be opened for writing\r\n\
                 ```\r\nrun the tool with all of its defaults\r\n```\r\nWidget {index} is gone."
            )
        };
        assert_eq!(learned(someone, body), [fold(ADVICE)]);
    }

    #[test]
    fn an_answer_that_many_give_is_no_template() {
        let body = |index| {
            format!(
                "- The version of the tool (run `tool -v`): v0.12.2 from the main branch\n\
                 ### Installation\nFrom the package manager of my system\nWidget {index} is gone."
            )
        };
        assert!(learned(someone, body).is_empty());
    }

    #[test]
    fn one_persons_habit_is_no_template() {
        assert!(learned(|_| "ada".into(), |index| format!("{ADVICE}\nWidget {index}")).is_empty());
    }

    #[test]
    fn copies_of_one_report_are_no_template() {
        let report = "Since the update the window stays black when I start it.";
        assert!(learned(someone, |_| report.into()).is_empty());
    }
}
