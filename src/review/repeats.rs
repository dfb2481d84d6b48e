//! Lets one finding stand for all the times that its reviewer raised it.
//!
//! Only the same fingerprint, or the same title in the same place, makes a repeat. Two findings on
//! the same lines in other words may be two faults, so both stay.

use std::collections::{HashMap, HashSet};

use super::comments::Origin;
use super::finding::{Finding, FindingStatus, OurAnswer, ReviewSection};
use super::lines::{Lines, meet};
use super::marker::{ResponseType, Seen};
use super::reviewer::Reviewer;

/// `findings` come oldest first.
pub fn merge(findings: &mut [Finding]) {
    for group in groups(findings).iter().filter(|group| group.len() > 1) {
        close_covered(findings, group);
        close_declined(findings, group);
        keep_one(findings, group);
    }
    recall_answers(findings);
    let mut texts = HashSet::new();
    for finding in findings.iter_mut().filter(|it| it.trace.is_unsorted) {
        if !texts.insert(&finding.instructions) && finding.status == FindingStatus::Unsorted {
            finding.status = FindingStatus::Repeat;
        }
    }
}

#[derive(PartialEq, Eq, Hash)]
enum Sign<'a> {
    Fingerprint(&'a str),
    TitleAt(&'a str, Option<Lines>),
    Title(&'a str),
}

fn groups(findings: &[Finding]) -> Vec<Vec<usize>> {
    let mut groups: Vec<Vec<usize>> = Vec::new();
    let mut group_of: HashMap<(&str, &str, Sign<'_>), usize> = HashMap::new();
    for (index, finding) in findings.iter().enumerate() {
        if finding.reviewer == Reviewer::Human
            || finding.status == FindingStatus::Informational
            || finding.trace.is_unsorted
        {
            continue;
        }
        // With no place, a heading of free text such as "Type hints" can stand over any fault.
        let is_adrift = finding.section == ReviewSection::Listed && finding.file.is_empty();
        let title = match is_adrift && !finding.instructions.is_empty() {
            true => &finding.instructions,
            false => finding.title.trim_end_matches(['.', '。']),
        };
        let moved_to = finding.lines.filter(|&lines| Some(lines) != finding.trace.first_lines);
        let signs = |with_bare_title: bool| {
            let signs = [
                finding.trace.fingerprint.as_deref().map(Sign::Fingerprint),
                Some(Sign::TitleAt(title, finding.trace.first_lines)),
                moved_to.map(|lines| Sign::TitleAt(title, Some(lines))),
                with_bare_title.then_some(Sign::Title(title)),
            ];
            signs
                .into_iter()
                .flatten()
                .map(|sign| (finding.reviewer_name(), finding.file.as_str(), sign))
        };
        // What one comment lists twice, it means twice.
        let is_earlier = |group: &usize| {
            let last = groups[*group].last().map(|&last| &findings[last]);
            last.is_some_and(|last| last.trace.turn != finding.trace.turn)
        };
        // The lines of a declared duplicate have often moved.
        let mut known =
            signs(finding.trace.is_duplicate).filter_map(|sign| group_of.get(&sign).copied());
        let group = known.find(is_earlier).unwrap_or(groups.len());
        match groups.get_mut(group) {
            Some(members) => members.push(index),
            None => groups.push(vec![index]),
        }
        group_of.extend(signs(true).map(|sign| (sign, group)));
    }
    groups
}

/// Closes the repeats that were already there when one of the group was answered or closed.
fn close_covered(findings: &mut [Finding], group: &[usize]) {
    let members = || group.iter().map(|&index| &findings[index]);
    let seen = || members().filter_map(reach);
    let (review, comment) = (seen().map(|it| it.review).max(), seen().map(|it| it.comment).max());
    let is_closed = |it: &&Finding| {
        !it.status.is_open() && it.status != FindingStatus::Answered(ResponseType::Skipped)
    };
    let last_closed = members().filter(is_closed).map(|it| it.trace.turn).max();
    for &index in group {
        let finding = &mut findings[index];
        let is_superseded = Some(finding.trace.turn) < last_closed && !finding.trace.is_duplicate;
        let is_covered = match finding.origin {
            Origin::Thread => Some(finding.comment_id) <= comment,
            Origin::ReviewBody => Some(finding.comment_id) <= review || is_superseded,
            Origin::IssueComment => is_superseded,
        };
        if is_covered {
            fold(finding);
        }
    }
}

/// Closes the repeats that came after we declined the finding for good: once for a nitpick, and
/// in two rounds for anything else. A reviewer that only says it again would never let go.
fn close_declined(findings: &mut [Finding], group: &[usize]) {
    let members = || group.iter().map(|&index| &findings[index]);
    let answers = || members().filter_map(|it| Some((it, it.trace.answer.as_ref()?)));
    let newest = answers().max_by_key(|(it, answer)| {
        (answer.seen.review, answer.response != ResponseType::Skipped, it.trace.turn)
    });
    let Some((last, answer)) = newest.filter(|(it, _)| is_declined(it)) else { return };
    let (turn, seen) = (last.trace.turn, answer.seen);
    let was_declined_before = answers().any(|(it, earlier)| {
        is_declined(it)
            && (earlier.seen != seen || it.origin == Origin::IssueComment && it.trace.turn < turn)
    });
    if !(was_declined_before || members().next().is_some_and(Finding::is_nitpick)) {
        return;
    }
    for &index in group {
        let finding = &mut findings[index];
        if finding.is_after(seen).unwrap_or(finding.trace.turn > turn) {
            fold(finding);
        }
    }
}

fn is_declined(finding: &Finding) -> bool {
    finding.status != FindingStatus::Disputed
        && finding.trace.answer.as_ref().is_some_and(|answer| !answer.response.is_fix())
}

/// How far the answer to a finding also answers its repeats. What a skeleton fills in by itself,
/// for a repeat or for a closed thread, is nobody's judgement of the claim and reaches nothing.
fn reach(finding: &Finding) -> Option<Seen> {
    let answer = finding.trace.answer.as_ref()?;
    let is_formality = match answer.response {
        ResponseType::Skipped => true,
        ResponseType::AlreadyImplemented => {
            matches!(finding.status, FindingStatus::Resolved | FindingStatus::Addressed)
        }
        _ => false,
    };
    (!is_formality).then_some(answer.seen)
}

fn fold(finding: &mut Finding) {
    if finding.status == FindingStatus::Open
        && !finding.trace.has_replies
        && finding.reopened.is_none()
    {
        finding.status = FindingStatus::Repeat;
    }
}

/// Of those still open, keeps the one that is best answered: a thread, the original, the newest.
fn keep_one(findings: &mut [Finding], group: &[usize]) {
    let open: Vec<usize> =
        group.iter().copied().filter(|&it| findings[it].status.is_open()).collect();
    let rank = |&&index: &&usize| {
        let Finding { origin, trace, .. } = &findings[index];
        (trace.has_replies, *origin == Origin::Thread, !trace.is_duplicate, index)
    };
    let Some(&kept) = open.iter().max_by_key(rank) else { return };
    for index in open.into_iter().filter(|&index| index != kept) {
        fold(&mut findings[index]);
    }
    let answer = group.iter().rev().find_map(|&it| findings[it].trace.answer.clone());
    let original = group.first().map(|&it| (findings[it].kind, findings[it].severity));
    let finding = &mut findings[kept];
    // To be raised again makes a finding no graver.
    if let Some((kind, severity)) = original
        && finding.trace.is_duplicate
    {
        (finding.kind, finding.severity) = (kind, finding.severity.or(severity));
    }
    if let Some(answer) = answer
        && finding.status == FindingStatus::Open
    {
        finding.append(&reminder(&answer));
        finding.trace.is_reminded = true;
    }
}

/// Tells the agent what we said before about the lines of a duplicate that it will see.
fn recall_answers(findings: &mut [Finding]) {
    let (answered, others): (Vec<_>, Vec<_>) =
        findings.iter_mut().partition(|it| it.trace.answer.is_some());
    let is_due = |it: &&mut Finding| {
        it.trace.is_duplicate && it.status == FindingStatus::Open && !it.trace.is_reminded
    };
    for finding in others.into_iter().filter(is_due) {
        let earlier = answered.iter().rfind(|it| {
            it.file == finding.file
                && (meet(it.trace.first_lines, finding.lines) || meet(it.lines, finding.lines))
        });
        if let Some(answer) = earlier.and_then(|it| it.trace.answer.as_ref()) {
            finding.append(&reminder(answer));
        }
    }
}

fn reminder(OurAnswer { response, note, .. }: &OurAnswer) -> String {
    format!("Our earlier answer for these lines: {response}. {note}").trim_end().into()
}
