//! The Research agent: runs the tools side by side, and follows each similar issue to its original.
//!
//! Each tool runs in the repository's object, which holds the indexes, so a turn spends none of
//! its own subrequests on them.

mod agent;
mod allowance;
mod attachments;
mod backlog;
mod calibration;
mod docs_index;
mod embedding;
mod fixes;
mod follow;
mod fts;
mod issue_index;
mod issue_sync;
mod lookups;
mod maintainers;
mod precedents;
mod quotes;
mod recent_pulls;
mod releases;
mod shelf;
mod snapshot;
mod stored;
mod timelines;
mod tool;
mod tools;

pub use self::agent::{Investigation, investigate};
pub use self::attachments::read_attachments;
pub use self::backlog::{BacklogLead, backlog_leads};
pub use self::issue_sync::{readmit, withhold};
pub use self::lookups::{ReadPrecedents, ReadRepeatedAnswers, locate};
pub use self::quotes::note_quote;
use crate::runtime::{CallKind, Feature, Handler, JobKind, ListenerKind, Route};

pub const FEATURE: Feature = Feature {
    routes: &[
        Route::get(
            "/repos/{owner}/{repo}/issues/{number}/similar",
            Handler::Repository(|object, incoming| {
                Box::pin(tools::issues::serve(object, incoming))
            }),
        ),
        Route::post(
            "/repos/{owner}/{repo}/refresh",
            Handler::Repository(|object, _| Box::pin(issue_sync::serve_refresh(object))),
        ),
    ],
    calls: &[
        CallKind::of::<tools::RunTool>(),
        CallKind::of::<follow::FollowMatches>(),
        CallKind::of::<ReadPrecedents>(),
        CallKind::of::<ReadRepeatedAnswers>(),
        CallKind::of::<issue_sync::IssueOpened>(),
        CallKind::of::<issue_sync::Reread>(),
        CallKind::of::<timelines::CommentChanged>(),
        CallKind::of::<quotes::NoteQuote>(),
        CallKind::of::<allowance::Draw>(),
    ],
    jobs: &[
        JobKind::of::<issue_sync::FillIssues>(),
        JobKind::of::<issue_sync::ShareHistory>(),
        JobKind::of::<issue_sync::IssueOpened>(),
        JobKind::of::<issue_sync::IssueChanged>(),
        JobKind::of::<issue_sync::IssueCleared>(),
        JobKind::of::<issue_sync::IssueGone>(),
        JobKind::of::<timelines::ReadTimelines>(),
        JobKind::of::<timelines::CommentChanged>(),
        JobKind::of::<releases::ReadReleases>(),
        JobKind::of::<tools::docs::FillDocs>(),
        JobKind::of::<embedding::FillEmbeddings>(),
    ],
    listeners: &[ListenerKind::of::<issue_sync::ShareHistory>()],
    events: &["issues", "issue_comment"],
    on_event: issue_sync::on_event,
    ..Feature::NONE
};
