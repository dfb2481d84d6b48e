//! Gathers the findings of every reviewer from threads, review bodies and the conversation.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::answers::Answers;
use super::bots::{BodyReading, ReadFinding};
use super::comments::{self, Origin, PullComment, ReviewThread};
use super::finding::{Finding, FindingSeverity, FindingStatus, ReviewSection, Trace};
use super::lines::{Lines, meet};
use super::marker::Us;
use super::reviewer::{Reviewer, name_of};
use super::{repeats, revision, rounds, sources, twins};
use crate::github::pulls::PullData;
use crate::ids::CommentId;
use crate::text;

#[derive(Debug, Clone, Default)]
pub struct Findings {
    /// Open or not, in the order of the prompt.
    pub all: Vec<Finding>,
    pub warnings: Vec<Warning>,
    /// The comments that could not be read in full, and that nobody has answered.
    pub unread: BTreeSet<CommentId>,
    /// How many inline comments each bot's reviews say that they have.
    pub(super) announced: BTreeMap<Reviewer, usize>,
    /// The reviews announce inline comments, and the saved JSON has none.
    pub is_partial: bool,
    pub rounds: usize,
}

/// A sign that findings are missing.
#[derive(Debug, Clone)]
pub struct Warning {
    pub reviewer: Reviewer,
    pub message: String,
    /// The comment that could not be read, and the part of it in question.
    pub unparsed: Option<(CommentId, String)>,
}

/// More than 25 MB of real reviews hold, and few enough for half of a Worker's memory.
const MAX_FINDINGS: usize = 20_000;

pub fn findings(data: &PullData, us: &Us) -> Findings {
    let mut found = read_and_settle(data, us);
    found.check_inline_counts(data);
    repeats::merge(&mut found.all);
    found.rounds = rounds::count(&found.all);
    for finding in found.all.iter_mut().filter(|it| it.status.is_open()) {
        let is_minor = !finding.is_weighty() && !finding.trace.has_persons_reply;
        finding.is_optional = found.rounds > rounds::MAX_ROUNDS && is_minor;
    }
    rounds::mark_fallout(&mut found.all, &us.fixes, data.commits.as_deref().unwrap_or_default());
    twins::link(&mut found.all);
    found.all.sort_unstable_by(|a, b| prompt_order(a).cmp(&prompt_order(b)));
    twins::list_together(&mut found.all);
    found
}

/// A finding that nobody has rated may be anything, so it stands between the major and the minor.
fn prompt_order(finding: &Finding) -> impl Ord {
    let rank = (finding.severity.unwrap_or(FindingSeverity::Minor), finding.severity.is_none());
    (finding.kind, Reverse(rank), &finding.file, finding.lines, finding.trace.turn, &finding.key)
}

fn read_and_settle(data: &PullData, us: &Us) -> Findings {
    let (answers, threads) = (Answers::gather(data, us), comments::threads(data));
    let sources = sources(data, &threads, us);
    let thread_of = |source: &PullComment<'_>| threads.get(source.thread?);
    let (mut found, mut labels) = (Findings::default(), HashMap::new());
    found.all.reserve_exact(sources.len().min(MAX_FINDINGS));
    for (turn, source) in sources.iter().enumerate() {
        let mut reading = sources::read(source, Reviewer::of(source.author), data);
        labels.extend(reading.labels.drain(..).map(|it| (it.comment_id, it)));
        if !reading.gaps.is_empty() && !answers.has_answered(source) {
            found.unread.insert(source.id);
        }
        found.add(reading, source, thread_of(source), turn);
    }
    for siblings in found.all.chunk_by_mut(|a, b| a.trace.turn == b.trace.turn) {
        let source = &sources[siblings[0].trace.turn];
        let thread = thread_of(source);
        tell_apart(siblings);
        for whole in siblings.iter_mut().filter(|it| it.is_whole_comment()) {
            let replies = thread.map(|it| it.replies_of_others(us)).unwrap_or_default();
            whole.trace.stamp = revision::stamp(source.body, &replies);
            whole.trace.is_authors = thread.is_none() && data.is_author(source.author);
            if let Some(label) = labels.remove(&source.id)
                && whole.reviewer == Reviewer::Copilot
            {
                (whole.title, whole.severity) = (label.title, label.severity);
            }
        }
        match thread {
            Some(thread) => siblings.iter_mut().for_each(|it| answers.settle_thread(it, thread)),
            None => answers.settle_body(source, siblings),
        }
    }
    found
}

/// The comments that may hold findings, oldest first: not replies, drafts or our own.
fn sources<'a>(data: &'a PullData, threads: &[ReviewThread<'a>], us: &Us) -> Vec<PullComment<'a>> {
    let pending: HashSet<_> =
        data.reviews.iter().filter(|it| it.is_pending()).map(|it| Some(it.id)).collect();
    let mut sources = comments::all(data, threads);
    sources.retain(|it| !it.is_reply && (it.thread.is_some() || it.has_text()));
    sources.retain(|it| !pending.contains(&it.review) && !us.wrote(it.author, it.body));
    sources.sort_unstable_by_key(|it| (it.written_at, it.review, it.origin, it.id));
    sources
}

impl Findings {
    pub fn open(&self) -> impl Iterator<Item = &Finding> {
        self.all.iter().filter(|finding| finding.status.is_open())
    }

    fn add(
        &mut self,
        mut reading: BodyReading,
        source: &PullComment<'_>,
        thread: Option<&ReviewThread<'_>>,
        turn: usize,
    ) {
        let (reviewer, room) = (Reviewer::of(source.author), MAX_FINDINGS - self.all.len());
        if reading.drafts.len() > room {
            reading.drafts.truncate(room);
            self.unread.insert(source.id);
            let message =
                format!("There are over {MAX_FINDINGS} findings. The newest are not listed.");
            if !self
                .warnings
                .iter()
                .rev()
                .any(|it| it.reviewer == reviewer && it.message == message)
            {
                self.warnings.push(Warning { reviewer, message, unparsed: None });
            }
        }
        if let Some(count) = reading.announced {
            let total = self.announced.entry(reviewer).or_default();
            *total = total.saturating_add(count);
        }
        let noun = if source.origin == Origin::ReviewBody { "Review" } else { "Comment" };
        self.warnings.extend(reading.gaps.into_iter().map(|gap| Warning {
            reviewer,
            message: format!("{noun} {} {}.", source.id, gap.problem),
            unparsed: Some((source.id, gap.text)),
        }));
        self.all.extend(reading.drafts.into_iter().map(|it| finding(it, source, thread, turn)));
    }

    /// In total, since a long review goes on in another that carries no count of its own.
    fn check_inline_counts(&mut self, data: &PullData) {
        for (&reviewer, &announced) in &self.announced {
            let is_counted = |it: &&Finding| {
                it.reviewer == reviewer
                    && matches!(it.section, ReviewSection::Inline | ReviewSection::FailedToPost)
            };
            let found = self.all.iter().filter(is_counted).count();
            self.is_partial |= found < announced && data.lacks_comments;
            // CodeRabbit's summary has a line of its own for saved JSON without inline comments.
            if found < announced && !(data.lacks_comments && reviewer == Reviewer::CodeRabbit) {
                let message = format!(
                    "The reviews by {} declare {announced} inline comments, but only {found} are \
                     there. The rest were deleted, never posted or not saved.",
                    <&str>::from(reviewer)
                );
                self.warnings.push(Warning { reviewer, message, unparsed: None });
            }
        }
    }
}

pub(super) fn finding(
    draft: ReadFinding,
    source: &PullComment<'_>,
    thread: Option<&ReviewThread<'_>>,
    turn: usize,
) -> Finding {
    let reviewer = Reviewer::of(source.author);
    let (mut file, mut lines, mut first_lines) = (draft.file, draft.lines, draft.lines);
    let (mut outdated, mut is_on_deleted_line, mut hunk) = (false, false, None);
    if let Some(ReviewThread { root, state, .. }) = thread {
        // GitHub puts a comment on a whole file at line 1, and forgets `line` once it has changed.
        let span = |start: Option<u32>, end: Option<u32>| {
            let end = end?;
            (root.subject_type != "file").then(|| Lines::new(start.unwrap_or(end), end))
        };
        let now = span(root.start_line, root.line);
        let then = span(root.original_start_line, root.original_line);
        if !root.path.is_empty() {
            file.clone_from(&root.path);
        }
        (lines, first_lines) = (now.or(then).or(lines), then.or(now).or(lines));
        outdated = now.is_none() && then.is_some() || state.is_some_and(|it| it.is_outdated);
        is_on_deleted_line = root.side.eq_ignore_ascii_case("left");
        let needs_hunk = (outdated || is_on_deleted_line) && !root.diff_hunk.is_empty();
        hunk = needs_hunk.then(|| root.diff_hunk.clone());
    }
    let place = first_lines.map(|lines| lines.to_string()).unwrap_or_default();
    let key_title = draft.key_title.as_ref().unwrap_or(&draft.title);
    let identity = [name_of(source.author), &file, &place, key_title].join("\n");
    let instructions =
        if draft.instructions.is_empty() { draft.title.clone() } else { draft.instructions };
    let own_bytes = instructions.len();
    Finding {
        comment_id: source.id,
        origin: source.origin,
        key: format!("f-{}", text::digest(identity, 8)),
        reviewer,
        author: source.author.login.clone(),
        kind: draft.kind,
        section: draft.section,
        file,
        lines,
        outdated,
        severity: draft.severity,
        instructions,
        title: draft.title,
        proposed_diff: draft.proposed_diff,
        is_on_deleted_line,
        hunk,
        url: source.url.to_owned(),
        status: draft.status,
        reopened: None,
        twins: Vec::new(),
        is_on_last_fix: false,
        is_optional: false,
        trace: Trace {
            commit: source.reviewed_commit.to_owned(),
            own_bytes,
            is_nitpick: draft.is_nitpick,
            fingerprint: draft.fingerprint,
            first_lines,
            is_duplicate: draft.is_duplicate,
            is_request: reviewer == Reviewer::Human && draft.status != FindingStatus::Unsorted
                || source.is("changes_requested") && draft.section == ReviewSection::ReviewBody,
            is_unsorted: draft.status == FindingStatus::Unsorted,
            turn,
            ..Trace::default()
        },
    }
}

/// Makes the keys of one comment's findings differ, and notes those that a line cannot tell apart.
fn tell_apart(siblings: &mut [Finding]) {
    let mut uses: HashMap<String, usize> = HashMap::with_capacity(siblings.len());
    for finding in siblings.iter_mut() {
        let nth = uses.entry(finding.key.clone()).and_modify(|count| *count += 1).or_insert(1);
        if *nth > 1 {
            finding.key = format!("{}-{nth}", finding.key);
        }
    }

    let mut by_place: Vec<&mut Finding> =
        siblings.iter_mut().filter(|it| it.lines.is_some() && it.status.is_open()).collect();
    by_place.sort_by(|a, b| (&a.file, a.lines).cmp(&(&b.file, b.lines)));
    let mut by_place = by_place.into_iter();
    // Of the findings so far, the one that reaches furthest down its file.
    let Some(mut longest) = by_place.next() else { return };
    for finding in by_place {
        let is_shared = longest.file == finding.file && meet(longest.lines, finding.lines);
        longest.trace.shares_lines |= is_shared;
        finding.trace.shares_lines |= is_shared;
        if !is_shared || finding.lines.map(|it| it.end) > longest.lines.map(|it| it.end) {
            longest = finding;
        }
    }
}
