//! Tells what a person writes outside a thread and that asks for nothing: praise, an order to a
//! bot, or the author's news of their own work. Whatever is in doubt is a finding.

use super::agreement::person_agrees;
use super::markup::{FindingText, inline, read_prose};
use super::reviewer::is_bot_name;
use super::wording::{Remark, remarks};
use crate::text::phrases::review as phrases;

/// Whose comment it is, and what its review decides.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Voice {
    Author,
    /// The data does not say who opened the pull request.
    MaybeAuthor,
    Commenter,
    Approver,
    RequesterOfChanges,
}

/// What coding agents put before the comments that they post under a person's login.
const AGENT_TAGS: [&str; 2] = ["[ai responder", "[ai automation"];
/// The most words that follow a bot's name in a command, as in "please review this again".
const COMMAND_WORDS: usize = 5;
const COMMAND_VERBS: [&str; 8] =
    ["review", "resume", "pause", "resolve", "summary", "help", "rebase", "recheck"];

pub fn asks_for_nothing(body: &str, voice: Voice) -> bool {
    if voice == Voice::RequesterOfChanges {
        return false;
    }
    let mut prose = read_prose(body);
    prose.drop_lines(is_command);
    let Some(first) = prose.lines().find(|line| !line.starts_with('>')) else {
        return !prose.has_code();
    };
    let is_tagged = AGENT_TAGS.iter().any(|tag| inline::starts_with_ignoring_case(first, tag));
    if is_tagged || addressed_bot(first).is_some() || person_agrees(&prose) {
        return true;
    }
    let accepts = |it: Remark| {
        let approves = it.concedes() || it.is_thankful() || it.has(phrases::REPORTS);
        it.is_courtesy() || approves && is_calm(&it) && !it.has(phrases::CONDITIONS)
    };
    match voice {
        Voice::Author => is_authors_news(&prose),
        Voice::MaybeAuthor => is_report(&prose),
        Voice::Approver => !prose.has_code() && remarks(&prose).all(accepts),
        Voice::Commenter | Voice::RequesterOfChanges => false,
    }
}

fn is_calm(remark: &Remark) -> bool {
    !(remark.raises() || remark.dissents() || remark.denies())
}

/// An author reports, explains and invites review. Only a request or an open fault is a finding.
fn is_authors_news(prose: &FindingText<'_>) -> bool {
    // A report lists the faults that it fixed, and may do so in the imperative, as commits do.
    let is_report = opens_with_report(prose);
    !remarks(prose).any(|it| {
        let asks = if is_report { it.requests() } else { it.asks() };
        asks && !it.has(phrases::INVITATIONS) || it.names_a_fault() && (!is_report || it.dissents())
    })
}

/// Whether it tells of work done, and of nothing left to do.
pub fn is_report(prose: &FindingText<'_>) -> bool {
    opens_with_report(prose) && is_authors_news(prose)
}

fn opens_with_report(prose: &FindingText<'_>) -> bool {
    let first = remarks(prose).find(|it| !it.is_courtesy() || it.has(phrases::REPORTS));
    first.is_some_and(|it| it.has(phrases::REPORTS) && !it.requests() && !it.dissents())
}

/// Whether a reply has nothing but commands to bots.
pub fn is_only_commands(prose: &FindingText<'_>) -> bool {
    !prose.has_code() && prose.lines().next().is_some() && prose.lines().all(is_command)
}

/// The name of the bot that a line asks for a review: `@name review` or `/name review`.
pub fn asks_for_review(line: &str) -> Option<&str> {
    let (name, rest) = line.trim().strip_prefix(['@', '/'])?.split_once(' ')?;
    let mut words = rest.split(|c: char| !c.is_alphanumeric());
    (is_command(line.trim()) && words.any(|it| it.eq_ignore_ascii_case("review"))).then_some(name)
}

fn is_command(line: &str) -> bool {
    let (first, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let words: Vec<String> = rest.split_whitespace().map(str::to_ascii_lowercase).collect();
    let is_verb = |word: &String| COMMAND_VERBS.contains(&word.trim_end_matches(['.', '!', '?']));
    match first.strip_prefix('/') {
        Some("bot") => true,
        Some(name) => {
            let is_name =
                name.bytes().all(|byte| byte.is_ascii_alphabetic() || b"-_".contains(&byte));
            is_name && (words.len() <= 2 || words.iter().all(|it| it.starts_with(['-', '@'])))
        }
        None if first.trim_end_matches(':').eq_ignore_ascii_case("cc") => {
            words.iter().all(|it| it.starts_with('@'))
        }
        None if line.eq_ignore_ascii_case("bugbot run") => true,
        None if addressed_bot(line).is_some() => {
            words.len() <= COMMAND_WORDS && words.iter().any(is_verb)
        }
        None => first.starts_with('@') && words.len() <= 2 && words.first().is_some_and(is_verb),
    }
}

/// The bot that a line opens by speaking to.
fn addressed_bot(line: &str) -> Option<&str> {
    let mut words = line.strip_prefix('@')?.split_whitespace();
    let name = words.next()?.trim_end_matches([',', ':']);
    let is_spoken_of = words.next().is_some_and(|it| phrases::ABOUT_A_BOT.lists(it));
    (is_bot_name(name) && !is_spoken_of).then_some(name)
}

#[cfg(test)]
mod tests {
    use super::Voice::*;
    use super::*;

    #[track_caller]
    fn check(voice: Voice, chatter: &[&str], findings: &[&str]) {
        for text in chatter {
            assert!(asks_for_nothing(text, voice), "{text}");
        }
        for text in findings {
            assert!(!asks_for_nothing(text, voice), "{text}");
        }
    }

    #[test]
    fn commands_and_praise_ask_for_nothing() {
        check(
            Commenter,
            &[
                "/gemini review\n@coderabbitai full review",
                "/bot prompt all min_severity=major",
                "@coderabbitai please review again",
                "@copilot fix the lint",
                "@claude why does the build fail?\n\nLook at the logs.",
                "Looks good!",
                "/lgtm\nNice work on the cache.",
                "Tested locally, works great. Merging.",
                "cc @alice @bob",
            ],
            &[
                "/usr/bin is wrong",
                "/health returns 500 for me",
                "@author review the retry loop again",
                "@coderabbitai is right, this leaks.",
                "@coderabbitai review\n\nThe lock is dropped early.",
                "Add a test.",
                "Fixed size buffers will be too small here.",
                "I love how this ignores the lock",
                "Added tests don't cover the empty case.",
                "Nice\nHave you tested?",
            ],
        );
    }

    #[test]
    fn an_approval_is_a_finding_only_if_it_has_more_than_praise() {
        check(
            Approver,
            &[
                "Much cleaner now, I like how the cache turned out.",
                "Tested locally and it works as described. Thanks for the quick turnaround!",
            ],
            &[
                "LGTM, one nit: rename `ttl`.",
                "Looks good once you add a changelog entry.",
                "Good to go after the name is changed.",
                "Nice. The timeout is 5 here and 10 there.",
                "Good, though the cache is never cleared.",
            ],
        );
        check(RequesterOfChanges, &[], &["Nice work."]);
    }

    #[test]
    fn an_author_raises_only_requests_and_open_faults() {
        check(
            Author,
            &[
                "Rebased on main, CI is green.",
                "I went with a map here because the keys are sparse.",
                "Pushed a new version:\n- Fix the leak\n- Add a test\n\nCould you take another look?",
            ],
            &["We still need a migration for this.", "Rebased, but the Windows build fails."],
        );
        check(MaybeAuthor, &["Fixed: the backup is made later."], &["The keys are sparse."]);
    }
}
