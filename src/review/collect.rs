//! Gathers the findings of every reviewer from threads, review bodies and the conversation.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use strum::IntoEnumIterator;

use super::bots::{self, BodyReading, ReadFinding};
use super::comments::{self, Origin, PullComment, ReviewThread};
use super::finding::{Finding, FindingStatus, ReviewSection, Trace};
use super::lines::Lines;
use super::marker::Us;
use super::reviewer::Reviewer;
use super::status::Answers;
use super::{agreement, notice, repeats};
use crate::github::pulls::PullData;
use crate::ids::CommentId;
use crate::text;

#[derive(Debug, Clone, Default)]
pub struct Findings {
    /// Open or not, in the order of the prompt.
    pub all: Vec<Finding>,
    pub warnings: Vec<Warning>,
    /// How many inline comments CodeRabbit's reviews say that they have.
    pub(super) announced: usize,
}

/// A sign that findings are missing.
#[derive(Debug, Clone)]
pub struct Warning {
    pub reviewer: Reviewer,
    pub message: String,
    /// The comment that could not be read, and the part of it in question.
    pub unparsed: Option<(CommentId, String)>,
}

/// As many as a Worker has memory for; 25 MB of real reviews hold a third of this.
const MAX_FINDINGS: usize = 50_000;

pub fn findings(data: &PullData, us: &Us) -> Findings {
    let answers = Answers::gather(data, us);
    let threads = comments::threads(data);
    let mut found = Findings::default();
    for (turn, source) in sources(data, &threads, us).iter().enumerate() {
        found.read(source, source.thread.and_then(|it| threads.get(it)), turn, &answers);
    }
    found.check_inline_count(data);
    repeats::merge(&mut found.all);
    found.all.sort_by(|a, b| prompt_order(a).cmp(&prompt_order(b)));
    found
}

fn prompt_order(finding: &Finding) -> impl Ord {
    (finding.kind, Reverse(finding.severity), &finding.file, finding.lines)
}

/// The comments that may hold findings, oldest first: not replies, drafts or our own.
fn sources<'a>(data: &'a PullData, threads: &[ReviewThread<'a>], us: &Us) -> Vec<PullComment<'a>> {
    let pending: HashSet<_> =
        data.reviews.iter().filter(|it| it.is_pending()).map(|it| Some(it.id)).collect();
    let mut sources = comments::all(data, threads);
    sources.retain(|it| !it.is_reply && (it.thread.is_some() || it.has_text()));
    sources.retain(|it| !pending.contains(&it.review) && !us.wrote(it.author, it.body));
    sources.sort_by_key(|it| (it.written_at, it.review));
    sources
}

impl Findings {
    fn read(
        &mut self,
        source: &PullComment<'_>,
        thread: Option<&ReviewThread<'_>>,
        turn: usize,
        answers: &Answers<'_>,
    ) {
        let reviewer = Reviewer::of(source.author);
        let mut reading = reading(source, reviewer);
        let room = MAX_FINDINGS - self.all.len();
        if reading.drafts.len() > room {
            reading.drafts.truncate(room);
            self.warn_of_overflow(reviewer);
        }
        self.announced = self.announced.saturating_add(reading.announced.unwrap_or(0));
        let noun = if source.origin == Origin::ReviewBody { "Review" } else { "Comment" };
        self.warnings.extend(reading.gaps.into_iter().map(|gap| Warning {
            reviewer,
            message: format!("{noun} {} {}.", source.id, gap.problem),
            unparsed: Some((source.id, gap.text)),
        }));

        let start = self.all.len();
        self.all.extend(
            reading.drafts.into_iter().map(|it| finding(it, source, thread, reviewer, turn)),
        );
        let siblings = &mut self.all[start..];
        tell_apart(siblings);
        match thread {
            Some(thread) => siblings.iter_mut().for_each(|it| answers.settle_thread(it, thread)),
            None => answers.settle_body(source.id, siblings),
        }
    }

    fn warn_of_overflow(&mut self, reviewer: Reviewer) {
        let message = format!("There are over {MAX_FINDINGS} findings. The newest are not listed.");
        let mut latest = self.warnings.iter().rev().take(Reviewer::iter().count());
        if !latest.any(|it| it.reviewer == reviewer && it.message == message) {
            self.warnings.push(Warning { reviewer, message, unparsed: None });
        }
    }

    /// In total, since a long review goes on in another that carries no count of its own.
    fn check_inline_count(&mut self, data: &PullData) {
        let is_counted = |it: &&Finding| {
            it.reviewer == Reviewer::CodeRabbit
                && matches!(it.section, ReviewSection::Inline | ReviewSection::FailedToPost)
        };
        let found = self.all.iter().filter(is_counted).count();
        if found < self.announced && !data.lacks_comments {
            let message = format!(
                "CodeRabbit's reviews declare {} actionable comments, but only {found} are there. \
                 The rest were deleted, never posted or not saved.",
                self.announced
            );
            self.warnings.push(Warning { reviewer: Reviewer::CodeRabbit, message, unparsed: None });
        }
    }
}

fn reading(source: &PullComment<'_>, reviewer: Reviewer) -> BodyReading {
    let bot = bots::reader(reviewer);
    let section = match source.origin {
        Origin::Thread => ReviewSection::Inline,
        Origin::ReviewBody if reviewer.is_known_bot() => return bot.review(source.body),
        Origin::IssueComment if reviewer.is_known_bot() => return bot.issue_comment(source.body),
        _ if notice::is_status_notice(source.author, source.body) => return BodyReading::default(),
        Origin::ReviewBody => ReviewSection::ReviewBody,
        Origin::IssueComment => ReviewSection::IssueComment,
    };
    let mut draft = bot.inline(source.body).under(section);
    if section != ReviewSection::Inline && agreement::asks_for_nothing(source.body) {
        draft.status = FindingStatus::Informational;
    }
    BodyReading { drafts: vec![draft], ..BodyReading::default() }
}

fn finding(
    draft: ReadFinding,
    source: &PullComment<'_>,
    thread: Option<&ReviewThread<'_>>,
    reviewer: Reviewer,
    turn: usize,
) -> Finding {
    let (mut file, mut lines, mut first_lines) = (draft.file, draft.lines, draft.lines);
    let mut outdated = false;
    if let Some(ReviewThread { root, state, .. }) = thread {
        // GitHub puts a comment on a whole file at line 1, and forgets `line` once it has changed.
        let span = |start: Option<u32>, end: Option<u32>| {
            end.filter(|_| root.subject_type != "file")
                .map(|end| Lines::new(start.unwrap_or(end), end))
        };
        let now = span(root.start_line, root.line);
        let then = span(root.original_start_line, root.original_line);
        if !root.path.is_empty() {
            file.clone_from(&root.path);
        }
        (lines, first_lines) = (now.or(then).or(lines), then.or(now).or(lines));
        outdated = now.is_none() && then.is_some() || state.is_some_and(|it| it.is_outdated);
    }
    let place = first_lines.map(|lines| lines.to_string()).unwrap_or_default();
    let name = if reviewer.is_known_bot() { reviewer.into() } else { source.author.login.as_str() };
    let identity = [name, &file, &place, &draft.title].join("\n");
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
        instructions: if draft.instructions.is_empty() {
            draft.title.clone()
        } else {
            draft.instructions
        },
        title: draft.title,
        proposed_diff: draft.proposed_diff,
        url: source.url.to_owned(),
        status: draft.status,
        trace: Trace {
            fingerprint: draft.fingerprint,
            first_lines,
            is_duplicate: draft.is_duplicate,
            turn,
            ..Trace::default()
        },
    }
}

/// Makes the keys of one comment's findings differ, and notes those that a line cannot tell apart.
fn tell_apart(siblings: &mut [Finding]) {
    if siblings.len() < 2 {
        return;
    }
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
        let (Some(above), Some(lines)) = (longest.lines, finding.lines) else { continue };
        let is_shared = longest.file == finding.file && above.overlaps(lines);
        longest.trace.shares_lines |= is_shared;
        finding.trace.shares_lines |= is_shared;
        if !is_shared || lines.end > above.end {
            longest = finding;
        }
    }
}
