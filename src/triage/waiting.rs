//! What falls due while an issue waits for its author, and when.

use super::state::State;
use crate::repository::config::{Config, Mode};
use crate::time::{DAY, Timestamp};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Deadline {
    Remind,
    /// Our questions end, and the issue goes to the maintainers.
    Lapse,
    /// The issue is closed as not planned.
    Close,
}

/// The next deadline. Nobody is reminded and nothing is closed unless the issue `is_labeled` as
/// waiting, so a maintainer calls both off by removing the label.
pub fn next_deadline(
    state: &State,
    config: &Config,
    is_labeled: bool,
) -> Option<(Timestamp, Deadline)> {
    let author = state.conversation(&state.issue_author);
    // Without a digest it is still the .NET bot's conversation, and its silence is not ours to end.
    let ours = author.filter(|one| one.is_awaited() && one.digest.is_some());
    let since = ours.map(|one| one.last_interaction).max(state.wait.requested_at)?;
    let after = |days: u16| since + DAY * u32::from(days);

    let may_press = is_labeled
        && config.mode == Mode::Comment
        && !state.wait.is_asked_back
        && !author.is_some_and(|one| one.is_stopped());
    let unanswered = Some(&config.unanswered).filter(|_| may_press);
    let is_reminded = state.wait.reminded_at >= Some(since);
    let remind = unanswered.and_then(|it| it.remind_after_days).filter(|_| !is_reminded);
    let end = match unanswered.and_then(|it| it.close_after_days) {
        Some(days) => Some((after(days), Deadline::Close)),
        None => ours.map(|_| (after(config.limits.needs_info_days), Deadline::Lapse)),
    };
    let deadlines = end.into_iter().chain(remind.map(|days| (after(days), Deadline::Remind)));
    deadlines.min_by_key(|(at, _)| *at)
}
