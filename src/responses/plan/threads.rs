//! Decides, for each inline thread, between a new reply, an edit and silence.

use std::collections::{BTreeMap, BTreeSet};

use super::delivery::{Deliveries, Delivery, DeliveryStatus, PlannedWrite, ReplyPlace, push};
use crate::ids::CommentId;
use crate::responses::conversation::{OurComment, PullConversation, participants};
use crate::responses::entry::ResponseEntry;
use crate::responses::record::{Accepted, Records, digest_in};
use crate::responses::report::Problems;
use crate::responses::{length, reply};
use crate::review::marker::{self, MarkedAnswer, Marker};
use crate::review::{ResponseType, ReviewThread, Reviewer};
use crate::text::BODY_LIMIT;

/// Past this many replies in a thread, a bot's comment earns no new one: two bots would never stop.
const REPLIES_TO_BOTS: usize = 2;

/// Which threads are resolved once they are answered.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Resolve {
    #[default]
    Nobodys,
    BotsFixed,
    /// Whatever the answer. A bot never resolves what we decline.
    BotsAnswered,
    /// And people's that are FIXED. Otherwise they decide for themselves whether they are satisfied.
    Everyones,
}

pub fn plan(
    entries: &[&ResponseEntry],
    conversation: &PullConversation<'_>,
    records: &Records,
    writes: &mut Vec<PlannedWrite>,
) -> Deliveries {
    let mut by_thread: BTreeMap<usize, Vec<&Accepted>> = BTreeMap::new();
    for entry in entries.iter().filter(|entry| !entry.is_quiet()) {
        if let Some(thread) =
            conversation.comment(entry.comment_id).and_then(|comment| comment.thread)
        {
            by_thread.entry(thread).or_default().extend(latest(records, entry.comment_id));
        }
    }
    let mut deliveries = Deliveries::new();
    for (index, answers) in by_thread {
        let Some(thread) = conversation.threads.get(index) else { continue };
        let ours = conversation.our_replies(thread);
        let is_open = conversation.findings_in(thread.root.id).iter().any(|it| it.status.is_open());
        answer(thread, is_open, &ours, &answers, records, writes, &mut deliveries);
    }
    deliveries
}

fn latest(records: &Records, id: CommentId) -> Option<&Accepted> {
    records.get(&id)?.answers.last().filter(|answer| !answer.entry.is_quiet())
}

/// Plans one write at most.
fn answer(
    thread: &ReviewThread<'_>,
    is_open: bool,
    ours: &[OurComment<'_>],
    answers: &[&Accepted],
    records: &Records,
    writes: &mut Vec<PlannedWrite>,
    deliveries: &mut Deliveries,
) {
    let said: BTreeMap<_, _> = (ours.iter())
        .flat_map(|reply| {
            reply.marker.answers.iter().map(move |said| (said.comment_id, (said, reply.url)))
        })
        .collect();
    let mut changed = BTreeSet::new();
    let mut has_news = false;
    for answer in answers {
        let id = answer.entry.comment_id;
        let is_renewed = |said: &MarkedAnswer| is_open && said.revision != answer.revision;
        match said.get(&id) {
            Some(&(said, url)) if said.digest == answer.stamp() && !is_renewed(said) => {
                let url = Some(url.to_owned());
                deliveries.insert(
                    id,
                    Delivery {
                        place: ReplyPlace::Thread,
                        change: DeliveryStatus::Unchanged,
                        writes: Vec::new(),
                        url,
                    },
                );
            }
            earlier => {
                changed.insert(id);
                has_news |= earlier.is_none_or(|(said, _)| {
                    digest_in(&said.digest) != answer.digest || is_renewed(said)
                });
            }
        }
    }
    if changed.is_empty() {
        return;
    }

    let edited = ours.last().filter(|last| {
        last.is_editable && !(has_news && earns_new_reply(thread, last, ours.len()))
    });
    let kept = edited.iter().flat_map(|last| &last.marker.answers).map(|said| said.comment_id);
    let ids: BTreeSet<_> = kept.chain(changed.iter().copied()).collect();
    let body =
        body(thread, &ids.into_iter().filter_map(|id| latest(records, id)).collect::<Vec<_>>());
    let (write, change) = match edited {
        Some(last) => {
            (PlannedWrite::EditReply { comment_id: last.id, body }, DeliveryStatus::Updated)
        }
        None => (PlannedWrite::Reply { comment_id: thread.root.id, body }, DeliveryStatus::Posted),
    };
    let index = push(writes, write);
    let url = edited.map(|last| last.url.to_owned());
    let delivery = Delivery { place: ReplyPlace::Thread, change, writes: vec![index], url };
    deliveries.extend(changed.into_iter().map(|id| (id, delivery.clone())));
}

fn earns_new_reply(thread: &ReviewThread<'_>, last: &OurComment<'_>, our_count: usize) -> bool {
    let mut since =
        thread.replies.iter().filter(|reply| reply.id > last.id && reply.body != last.body);
    since.any(|reply| our_count < REPLIES_TO_BOTS || !reply.user.is_bot())
}

fn body(thread: &ReviewThread<'_>, answers: &[&Accepted]) -> String {
    // A thread is one finding, so its marker needs no issues.
    let marked = answers.iter().map(|answer| answer.to_marker(&[])).collect();
    let marker = format!("\n\n{}", marker::write(&Marker { part: 0, answers: marked }));
    let texts: Vec<_> =
        answers.iter().map(|answer| reply::paragraphs(answer).join("\n\n")).collect();
    let text = reply::prefixed(&texts.join("\n\n---\n\n"));
    reply::publishable(&text, &participants(thread), BODY_LIMIT.saturating_sub(length(&marker)))
        + &marker
}

/// `answered` is the conversation as it will be after the post: what stays open is not resolved.
pub fn resolutions(
    entries: &[&ResponseEntry],
    answered: &PullConversation<'_>,
    deliveries: &Deliveries,
    resolve: Resolve,
    report: &mut Problems,
) -> Vec<PlannedWrite> {
    let threads = entries
        .iter()
        .filter_map(|entry| Some((answered.comment(entry.comment_id)?.thread?, entry.comment_id)));
    let mut writes = Vec::new();
    for (index, id) in threads.collect::<BTreeMap<_, _>>() {
        let ReviewThread { root, state: Some(state), .. } = answered.threads[index] else {
            continue;
        };
        let Some(finding) = answered.findings_in(root.id).first() else { continue };
        let Some(response) = finding.response() else { continue };
        if state.is_resolved || finding.status.is_open() {
            continue;
        }
        let (is_fixed, is_bots) =
            (response == ResponseType::Fixed, finding.reviewer != Reviewer::Human);
        match resolve {
            Resolve::Nobodys => continue,
            Resolve::BotsFixed if !is_fixed => continue,
            _ if is_bots => {}
            _ if !is_fixed => continue,
            Resolve::Everyones => {}
            Resolve::BotsFixed | Resolve::BotsAnswered => {
                let login = &root.user.login;
                report.warn("", format!("The thread of {} is left for {login} to resolve. `resolve=all` resolves it.", root.id));
                continue;
            }
        }
        let after = deliveries.get(&id).and_then(|it| it.writes.first().copied());
        writes.push(PlannedWrite::Resolve {
            comment_id: root.id,
            thread_id: state.id.clone(),
            after,
        });
    }
    writes
}
