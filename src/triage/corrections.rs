//! Nothing that we infer is final. Here people undo it: the kind, the severity, a vulnerability
//! notice, a likely duplicate.

use super::cause::{Cause, MaintainerCommand};
use super::contribution::Statement;
use super::labels::LabelNames;
use super::overheard::{self, MaintainersWord};
use super::policy::Policy;
use super::stage::{Stage, Transition};
use super::state::{Message, State};
use super::thread::Thread;
use crate::ids::Login;
use crate::repository::taxonomy::{Category, Kind, Severity};
use crate::research::ResearchFinding;
use crate::rules::{Intent, SeverityClaim};

/// An edit that has one of these has followed our notice, and does not contradict it.
const DETAILS_WITHDRAWN: &[&str] = &["privat", "advisory", "removed", "redacted"];

/// What has been undone in this turn.
#[derive(Debug, Clone, Default)]
pub struct Corrections {
    pub is_kind_ruled: bool,
    pub is_severity_ruled: bool,
    pub is_notice_lifted: bool,
    /// Our replies that showed a match which is now disputed.
    pub disputed_replies: Vec<u64>,
}

impl Corrections {
    /// Whether a maintainer has set the kind or the severity.
    pub fn is_ruled(&self) -> bool {
        self.is_kind_ruled || self.is_severity_ruled
    }

    pub fn any(&self) -> bool {
        self.is_ruled() || self.is_notice_lifted || !self.disputed_replies.is_empty()
    }
}

/// What a turn has heard that may correct us.
pub struct Heard<'a> {
    pub thread: &'a Thread,
    pub policy: Policy<'a>,
    pub cause: &'a Cause,
    pub who: &'a Login,
    /// The comments of `who` that no turn has read before.
    pub fresh: &'a [&'a Statement],
    pub maintainers: &'a MaintainersWord,
    /// Whether the texts, as they are now, seem to report a vulnerability.
    pub is_flagged: bool,
}

impl Heard<'_> {
    /// Enters the corrections in `state`. `category` and `severity` are what we think so far.
    pub fn apply(
        &self,
        state: &mut State,
        category: Category,
        severity: impl FnOnce() -> Severity,
    ) -> Corrections {
        let before = state.ruling.clone();
        state.ruling.category = self.category(category).or(before.category);
        state.ruling.severity = self.severity(severity).or(before.severity);
        Corrections {
            is_kind_ruled: state.ruling.category != before.category,
            is_severity_ruled: state.ruling.severity != before.severity,
            is_notice_lifted: self.lift_notice(state),
            disputed_replies: self.dispute(state),
        }
    }

    fn label(&self) -> Option<&str> {
        if let Cause::Labeled(label) = self.cause { Some(label) } else { None }
    }

    fn category(&self, ours: Category) -> Option<Category> {
        let labeled = self.label().and_then(|label| LabelNames(self.policy).kind_of(label));
        let said = labeled.map(Kind::category).or(self.maintainers.category)?;
        // "This is a bug" agrees with "runtime error".
        Some(if said == ours.kind().category() { ours } else { said })
    }

    fn severity(&self, ours: impl FnOnce() -> Severity) -> Option<Severity> {
        let labeled = self.label().and_then(|label| LabelNames(self.policy).severity_of(label));
        let above = |level| Severity::ALL.into_iter().find(|other| *other > level);
        let below = |level| Severity::ALL.into_iter().rfind(|other| *other < level);
        match labeled.map(SeverityClaim::Is).or(self.maintainers.severity)? {
            SeverityClaim::Is(severity) => Some(severity),
            SeverityClaim::Higher => above(ours()),
            SeverityClaim::Lower => below(ours()),
            SeverityClaim::Above(refused) => above(refused).filter(|_| ours() <= refused),
            SeverityClaim::Below(refused) => below(refused).filter(|_| ours() >= refused),
            SeverityClaim::Other => None,
        }
    }

    fn lift_notice(&self, state: &mut State) -> bool {
        let author = &self.thread.issue.author;
        let is_confidential =
            |who| state.conversation(who).is_some_and(|one| one.stage() == Stage::Confidential);
        let has_notice = is_confidential(self.who) || is_confidential(author);
        // Whoever joins cannot speak for the author's report.
        let is_theirs =
            self.who == author || (is_confidential(self.who) && !is_confidential(author));
        let is_denied = self.maintainers.denies_vulnerability
            || (is_theirs && self.fresh.iter().any(|one| one.denies_vulnerability));
        let is_overruled = has_notice
            && match self.cause {
                Cause::Comment { diagnose, .. } => is_theirs && diagnose.is_some(),
                Cause::Command { order, .. } => !matches!(order, MaintainerCommand::Duplicate(_)),
                Cause::Reopened => true,
                _ => false,
            };
        if is_denied || is_overruled {
            state.ruling.cleared_through = Some(self.thread.newest_comment);
        }
        let is_reworded = matches!(self.cause, Cause::Edit { is_open: true, .. })
            && is_theirs
            && !self.is_flagged
            && !self.has_withdrawn_details();
        if !has_notice || !(is_denied || is_overruled || is_reworded) {
            return false;
        }
        let now = state.last_updated;
        for one in state.user_conversations.values_mut() {
            if one.stage() == Stage::Confidential {
                one.apply(Transition::Reach(Stage::Listening), now);
            }
        }
        true
    }

    fn has_withdrawn_details(&self) -> bool {
        let issue = &self.thread.issue;
        let text = format!("{} {}", issue.title, issue.body).to_lowercase();
        issue.body.trim().is_empty() || DETAILS_WITHDRAWN.iter().any(|word| text.contains(word))
    }

    /// Takes disputed matches out of the findings, and gives the replies that showed them.
    fn dispute(&self, state: &mut State) -> Vec<u64> {
        let last = self.thread.replies_to(self.who).next();
        let is_about_match = last.is_some_and(|posted| posted.reply.message == Message::Notice);
        let denies = |one: &&Statement| {
            one.denies_duplicate
                || (is_about_match
                    && one.correction.is_none()
                    && one.severity.is_none()
                    && matches!(one.intent, Intent::Disagreement | Intent::DidNotHelp))
        };
        let is_reporter = *self.who == self.thread.issue.author;
        let is_denied =
            self.maintainers.denies_duplicate || (is_reporter && self.fresh.iter().any(denies));
        if !is_denied {
            return Vec::new();
        }
        let matches: Vec<_> = state.duplicates().collect();
        let is_named = |number: &u32| {
            overheard::unheard(self.thread, state).any(|one| names_issue(&one.body, *number))
        };
        let named: Vec<_> = matches.iter().copied().filter(is_named).collect();
        let disputed = if named.is_empty() { matches } else { named };
        let gone = state.shared_findings.extract_if(.., |shared| {
            matches!(shared.finding, ResearchFinding::Issue { number, .. } if disputed.contains(&number))
        });
        let replies = gone.map(|shared| shared.reply).collect();
        state.disputed.extend(disputed);
        replies
    }
}

/// Whether `#12` stands in the writer's own lines of `text`.
fn names_issue(text: &str, number: u32) -> bool {
    let own = text.lines().filter(|line| !line.starts_with('>'));
    let mut references = own.flat_map(|line| line.split('#').skip(1));
    references.any(|rest| {
        rest.split(|c: char| !c.is_ascii_digit()).next().and_then(|it| it.parse().ok())
            == Some(number)
    })
}
