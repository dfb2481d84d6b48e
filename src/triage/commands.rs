//! What a maintainer's `/bot` command asks for, once its arguments are read.

use super::event::MaintainerCommand;
use super::thread::{ThreadComment, ThreadIssue};
use crate::repository::taxonomy::{Category, Kind, Severity};
use crate::text::commands::{Command, Invocation};

/// The command in `comment` that calls for a turn of its own, if it can be followed.
pub fn of_comment(comment: &ThreadComment, issue: &ThreadIssue) -> Option<MaintainerCommand> {
    comment.commands.iter().find_map(|invocation| match invocation.command {
        Command::Finalize => Some(MaintainerCommand::Finalize),
        Command::LoopAgain => Some(MaintainerCommand::LoopAgain),
        Command::Diagnose => Some(MaintainerCommand::Diagnose),
        Command::Duplicate => original(invocation, issue).map(MaintainerCommand::Duplicate),
        Command::Reply => Some(MaintainerCommand::Reply(saved_name(invocation))),
        _ => None,
    })
}

/// The category in `/bot kind feature` or `/bot category build_issue`.
pub fn category(invocation: &Invocation) -> Option<Category> {
    let name = argument(invocation, Command::Kind)?;
    Category::parse(name).or_else(|| Kind::named(name).map(Kind::category))
}

pub fn severity(invocation: &Invocation) -> Option<Severity> {
    Severity::parse(argument(invocation, Command::Severity)?)
}

/// The name in `/bot reply needs logs`.
pub fn saved_name(invocation: &Invocation) -> Option<String> {
    (!invocation.arguments.is_empty()).then(|| invocation.arguments.join(" "))
}

/// Whether the command has the arguments that it needs.
pub fn is_whole(invocation: &Invocation, issue: &ThreadIssue) -> bool {
    match invocation.command {
        Command::Duplicate => original(invocation, issue).is_some(),
        Command::Kind => category(invocation).is_some(),
        Command::Severity => severity(invocation).is_some(),
        _ => true,
    }
}

/// Another issue of this repository: `#12`, `12`, `of #12` or its address.
fn original(invocation: &Invocation, issue: &ThreadIssue) -> Option<u32> {
    let mut words = invocation.arguments.iter().skip_while(|word| word.eq_ignore_ascii_case("of"));
    let word = words.next()?.trim_end_matches(['.', ',', '!', ';', ')']).to_lowercase();
    let issues = issue.url.trim_end_matches(|c: char| c.is_ascii_digit()).to_lowercase();
    let reference = word.strip_prefix(&issues).unwrap_or(&word).trim_start_matches('#');
    let number = reference.split(['#', '?', '/']).next()?.parse().ok()?;
    Some(number).filter(|number| *number > 0 && *number != issue.number)
}

fn argument(invocation: &Invocation, command: Command) -> Option<&str> {
    if invocation.command == command {
        invocation.arguments.first().map(String::as_str)
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::commands::invocations;

    #[test]
    fn the_original_is_another_issue_of_this_repository() {
        let url = "https://github.test/acme/widgets/issues/7".to_owned();
        let issue = ThreadIssue { number: 7, url, ..ThreadIssue::default() };
        for (arguments, number) in [
            ("#12", Some(12)),
            ("of #12.", Some(12)),
            ("12", Some(12)),
            ("https://github.test/Acme/widgets/issues/12#issuecomment-3", Some(12)),
            ("https://github.test/acme/other/issues/12", None),
            ("acme/other#12", None),
            ("#7", None),
            ("", None),
        ] {
            let found = invocations(&format!("/bot duplicate {arguments}"));
            assert_eq!(original(&found[0], &issue), number, "{arguments}");
        }
    }
}
