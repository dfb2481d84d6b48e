//! A repository's candidates for the inbox, a row for each. Any other issue has none.

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::inbox::need::{InboxNeed, IssueNeeds, Rank};
use crate::inbox::tally::{DraftTally, DraftVerdict, verdicts};
use crate::runtime::relatives::{self, Relation};
use crate::runtime::{Call, Job, Json, Object, Order, Schema, Step, Task};
use crate::time::Timestamp;
use crate::triage::local::OpenDraft;
use crate::triage::record::RunRecord;
use crate::triage::service::{current_draft, records};

const SCHEMA: Schema = Schema {
    name: "inbox",
    migrations: &[
        "CREATE TABLE inbox (
            number INTEGER PRIMARY KEY, at INTEGER NOT NULL, rank TEXT NOT NULL, surveyed TEXT NOT NULL
        )",
        "CREATE TABLE inbox_state (id INTEGER PRIMARY KEY, state TEXT NOT NULL)",
    ],
};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct InboxCandidate {
    pub rank: Option<Rank>,
    /// What a survey of the backlog found.
    pub surveyed: IssueNeeds,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct InboxState {
    pub tally: DraftTally,
    /// When the last survey ended, and how many open issues it read.
    pub survey: Option<(Timestamp, usize)>,
}

/// Writes only if `change` changes something.
pub fn change(
    object: &Object,
    number: u32,
    change: impl FnOnce(&mut InboxCandidate),
) -> Result<()> {
    let before = candidate(object, number)?;
    let mut after = before.clone();
    change(&mut after);
    match after.rank {
        _ if after == before => Ok(()),
        None => forget(object, number),
        Some(rank) => object.db(&SCHEMA)?.execute(
            "REPLACE INTO inbox VALUES (?, ?, ?, ?)",
            &[&number, &object.ctx.now(), &Json(rank), &Json(after.surveyed)],
        ),
    }
}

fn candidate(object: &Object, number: u32) -> Result<InboxCandidate> {
    let sql = "SELECT rank, surveyed FROM inbox WHERE number = ?";
    let row = object.db(&SCHEMA)?.row(sql, &[&number])?;
    Ok(row
        .map(|(Json(rank), Json(surveyed))| InboxCandidate { rank, surveyed })
        .unwrap_or_default())
}

pub fn forget(object: &Object, number: u32) -> Result<()> {
    object.db(&SCHEMA)?.execute("DELETE FROM inbox WHERE number = ?", &[&number])
}

/// When the candidate that has stood longest last changed.
pub fn oldest(object: &Object) -> Result<Option<Timestamp>> {
    object.db(&SCHEMA)?.value("SELECT min(at) FROM inbox", &[])
}

pub fn expire(object: &Object, before: Timestamp) -> Result<()> {
    object.db(&SCHEMA)?.execute("DELETE FROM inbox WHERE at <= ?", &[&before])
}

/// Gives the state as `change` leaves it. Its first use orders the fill.
pub async fn change_state(
    object: &Object,
    change: impl FnOnce(&mut InboxState),
) -> Result<InboxState> {
    let db = object.db(&SCHEMA)?;
    let before = db.value("SELECT state FROM inbox_state", &[])?.map(|Json(state)| state);
    let mut state: InboxState = before.clone().unwrap_or_default();
    change(&mut state);
    if before.as_ref() != Some(&state) {
        db.execute("REPLACE INTO inbox_state VALUES (1, ?)", &[&Json(&state)])?;
    }
    if before.is_none() {
        object.enqueue(Order::new(object.address.clone(), &FillInbox)).await?;
    }
    Ok(state)
}

/// `surveyed`, with what an issue's records and its draft add and settle.
pub fn needs(
    mut surveyed: IssueNeeds,
    records: &[RunRecord],
    draft: Option<&OpenDraft>,
) -> IssueNeeds {
    surveyed.follow(records);
    if let Some(draft) = draft {
        surveyed.add(InboxNeed::Draft, draft.at, &draft.why);
    }
    surveyed
}

/// What an issue's object tells its repository's after each turn.
#[derive(Serialize, Deserialize)]
pub struct InboxNote {
    pub rank: Option<Rank>,
    verdicts: Vec<DraftVerdict>,
}

impl InboxNote {
    pub fn of(issue: &Object, records: &[RunRecord]) -> Result<Self> {
        let draft = current_draft(issue, records)?;
        Ok(Self {
            rank: needs(IssueNeeds::default(), records, draft.as_ref()).rank(),
            verdicts: verdicts(issue.address.as_thread()?.number, records),
        })
    }

    /// Gives whether the issue is a candidate now.
    pub async fn store(self, repository: &Object, number: u32) -> Result<bool> {
        change(repository, number, |it| {
            it.rank = self.rank.into_iter().chain(it.surveyed.rank()).min();
        })?;
        let count = |state: &mut InboxState| {
            self.verdicts.into_iter().for_each(|verdict| state.tally.add(verdict));
        };
        change_state(repository, count).await?;
        Ok(candidate(repository, number)?.rank.is_some())
    }
}

#[derive(Serialize, Deserialize)]
pub struct ReadNote;

impl Call for ReadNote {
    const NAME: &str = "inbox.read_note";
    type Reply = InboxNote;

    async fn run(self, object: &Object) -> Result<InboxNote> {
        InboxNote::of(object, &records(object)?)
    }
}

/// Enters the issues that have records from before there was an inbox. Its progress is the name
/// of the last one's object.
#[derive(Serialize, Deserialize)]
pub struct FillInbox;

impl Job for FillInbox {
    const KIND: &str = "inbox.fill";

    async fn run(self, task: &Task) -> Result<Step> {
        let after: String = task.progress()?.unwrap_or_default();
        let members = relatives::page(&task.object, Relation::Member, &after)?;
        for member in &members {
            let note = task.ctx().call(member, &ReadNote).await?;
            note.store(&task.object, member.as_thread()?.number).await?;
        }
        match members.last() {
            Some(last) => task.save(&last.name().name).map(|()| Step::Continue),
            None => Ok(Step::Done),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct ReadCandidate(pub u32);

impl Call for ReadCandidate {
    const NAME: &str = "inbox.candidate";
    type Reply = InboxCandidate;

    async fn run(self, object: &Object) -> Result<InboxCandidate> {
        candidate(object, self.0)
    }
}

/// Gives a candidate the rank that it has by GitHub's account.
#[derive(Serialize, Deserialize)]
pub struct Rerank(pub u32, pub Option<Rank>);

impl Call for Rerank {
    const NAME: &str = "inbox.rerank";
    type Reply = ();

    async fn run(self, object: &Object) -> Result<()> {
        change(object, self.0, |candidate| candidate.rank = self.1)
    }
}

#[derive(Serialize, Deserialize)]
pub struct ReadInbox;

#[derive(Serialize, Deserialize)]
pub struct RepoInbox {
    pub candidates: Vec<(u32, Rank)>,
    pub state: InboxState,
    /// The fill or a survey is under way, so more may come.
    pub is_gathering: bool,
}

impl Call for ReadInbox {
    const NAME: &str = "inbox.read";
    type Reply = RepoInbox;

    async fn run(self, object: &Object) -> Result<RepoInbox> {
        let state = change_state(object, |_| ()).await?;
        let rows = object.db(&SCHEMA)?.rows("SELECT number, rank FROM inbox", &[])?;
        let tasks = object.tasks()?;
        Ok(RepoInbox {
            candidates: rows.into_iter().map(|(number, Json(rank))| (number, rank)).collect(),
            state,
            is_gathering: tasks
                .iter()
                .any(|it| it.kind.starts_with("inbox.") && it.due_at.is_some()),
        })
    }
}
