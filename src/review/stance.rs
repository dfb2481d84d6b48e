//! What one reply in a thread does to its finding.

use super::finding::{Finding, FindingStatus};
use super::markup::FindingText;
use super::reviewer::Reviewer;
use super::wording::remarks;
use super::{agreement, bots, chatter, fixes};
use crate::github::pulls::{InlineComment, PullData};
use crate::text::phrases::review::{FIXED, INVITATIONS};

pub enum Stance {
    /// Another bot's remark, a command or the author's news, which changes nothing.
    Bystander,
    Objects,
    Agrees,
    /// The finding's own bot says what has become of it.
    Closes(FindingStatus),
    /// It names the commit of this pull request that has the fix.
    ShowsFix,
}

impl Stance {
    pub fn of(
        reply: &InlineComment,
        prose: &FindingText<'_>,
        finding: &Finding,
        data: &PullData,
    ) -> Self {
        let reviewer = Reviewer::of(&reply.user);
        let is_its_reviewer = reviewer == finding.reviewer
            && (reviewer.is_known_bot() || reply.user.login == finding.author);
        let is_author = data.is_author(&reply.user) && !is_its_reviewer;
        if (is_author || reviewer == Reviewer::Human) && shows_fix(reply, prose, data) {
            return Self::ShowsFix;
        }
        let agrees = match reviewer {
            Reviewer::Human if chatter::is_only_commands(prose) => return Self::Bystander,
            Reviewer::Human if is_author && chatter::is_report(prose) => return Self::Bystander,
            Reviewer::Human => agreement::person_agrees(prose),
            _ if !is_its_reviewer => return Self::Bystander,
            _ => match bots::reader(reviewer).verdict(prose) {
                Some(verdict) => return Self::Closes(verdict),
                None => agreement::bot_agrees(prose),
            },
        };
        if agrees { Self::Agrees } else { Self::Objects }
    }
}

/// Such as "Fixed in 61b59131", with no reservation.
fn shows_fix(reply: &InlineComment, prose: &FindingText<'_>, data: &PullData) -> bool {
    let own_lines = reply.body.lines().filter(|line| !line.starts_with('>'));
    let names_commit = own_lines.flat_map(fixes::hashes_in).any(|hash| {
        let head = data.pull.as_ref().map(|pull| std::slice::from_ref(&pull.head.sha));
        data.commits.as_deref().or(head).is_some_and(|commits| fixes::is_among(commits, hash))
    });
    let is_someone_else = data.author().is_some() && !data.is_author(&reply.user);
    names_commit
        && remarks(prose).next().is_some_and(|first| first.affirms(FIXED))
        && !remarks(prose).any(|it| {
            it.dissents()
                || it.requests() && !it.has(INVITATIONS)
                || is_someone_else && (it.names_a_fault() || it.denies())
        })
}
