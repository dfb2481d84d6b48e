//! What became of the commits that our answers name as fixes.
//!
//! A fix is undone only when its lines are gone and the old ones are back. Hashes play no part,
//! so a fix outlasts a rebase, a squash and later edits, and not a revert or a reset.

use std::collections::BTreeMap;

use super::lines::{Lines, meet};
use crate::github::pulls::ChangedFile;

/// Stands for the line before a file's first, and after its last.
const EDGE: &str = "\0";

/// The changes of each commit, by its hash as an answer wrote it.
#[derive(Debug, Clone, Default)]
pub struct Fixes(BTreeMap<String, Vec<FixedLines>>);

#[derive(Debug, Clone, Default)]
struct FixedLines {
    file: String,
    old: Option<Lines>,
    new: Option<Lines>,
    is_undone: bool,
}

/// A file of a fix, as it is at the head.
pub enum AtHead<'a> {
    Unchanged,
    /// Empty if the file is gone.
    Text(&'a str),
    Unknown,
}

impl Fixes {
    /// What cannot be compared counts as there while its commit `is_in_pull`.
    pub fn add<'a>(
        &mut self,
        commit: &str,
        is_in_pull: bool,
        files: &[ChangedFile],
        at_head: impl Fn(&ChangedFile) -> AtHead<'a>,
    ) {
        let whole = |file: &str, is_undone| {
            vec![FixedLines { file: file.into(), is_undone, ..FixedLines::default() }]
        };
        let changes = files.iter().flat_map(|file| match at_head(file) {
            AtHead::Unchanged if file.patch.is_empty() => whole(&file.filename, false),
            AtHead::Unchanged => changes(file, None),
            AtHead::Text(text) if !file.patch.is_empty() => changes(file, Some(text)),
            AtHead::Text(_) | AtHead::Unknown => whole(&file.filename, !is_in_pull),
        });
        let changes = if files.is_empty() { whole("", !is_in_pull) } else { changes.collect() };
        self.0.insert(commit.to_owned(), changes);
    }

    /// One commit can fix many findings, so only its changes nearest to this one are asked: those
    /// of its lines, else those of its file, else all.
    pub fn is_undone(&self, commit: &str, file: &str, lines: Option<Lines>) -> bool {
        let all = self.0.get(commit).map_or(&[][..], Vec::as_slice);
        let nearness = |it: &FixedLines| (it.file == file, it.file == file && meet(it.old, lines));
        let Some(nearest) = all.iter().map(nearness).max() else { return false };
        all.iter().filter(|it| nearness(it) == nearest).all(|it| it.is_undone)
    }

    /// The commits that wrote any of these lines.
    pub fn writers_of(&self, file: &str, lines: Option<Lines>) -> impl Iterator<Item = &str> {
        let wrote = move |it: &FixedLines| it.file == file && meet(it.new, lines);
        self.0.iter().filter(move |(_, all)| all.iter().any(wrote)).map(|(hash, _)| hash.as_str())
    }
}

/// The place of a commit among `commits`, from the start of its hash.
pub fn position(commits: &[String], hash: &str) -> Option<usize> {
    let is_it = |it: &String| it.get(..hash.len()).is_some_and(|it| it.eq_ignore_ascii_case(hash));
    commits.iter().position(|it| !hash.is_empty() && is_it(it))
}

/// A line of a patch, with its number on each side.
struct PatchLine<'a> {
    sign: char,
    text: &'a str,
    old: u32,
    new: u32,
}

fn changes<'a>(file: &'a ChangedFile, head: Option<&str>) -> Vec<FixedLines> {
    let lines = head.unwrap_or_default().lines().map(str::trim_end);
    let head_lines: Vec<_> = [EDGE].into_iter().chain(lines).chain([EDGE]).collect();
    let has = |run: &[&str]| head_lines.windows(run.len()).any(|it| it == run);
    let patch = read_patch(&file.patch);
    let runs: Vec<_> =
        patch.chunk_by(|a, b| a.sign == b.sign || (a.sign, b.sign) == ('-', '+')).collect();
    let mut changes = Vec::new();
    for (index, run) in runs.iter().enumerate().filter(|(_, run)| run[0].sign != ' ') {
        let above = runs[..index].last().and_then(|it| it.last()).map_or(EDGE, |it| it.text);
        let below = runs.get(index + 1).map_or(EDGE, |it| it[0].text);
        let (removed, added) = run.split_at(run.partition_point(|it| it.sign == '-'));
        let texts = |side: &[PatchLine<'a>]| side.iter().map(|it| it.text).collect::<Vec<_>>();
        // Lines that were only added or removed, or that the file has twice, go by their neighbours.
        let is_in_place = |side| has(&[&[above], &texts(side)[..], &[below]].concat());
        let is_reverted = is_in_place(removed) && !is_in_place(added);
        let mut add = |removed: &[PatchLine<'a>], added: &[PatchLine<'a>]| {
            let is_replacement = !removed.is_empty() && !added.is_empty();
            let is_back = is_replacement && has(&texts(removed)) && !has(&texts(added));
            let span = |side: &[PatchLine<'_>], number: fn(&PatchLine<'_>) -> u32| {
                Lines::new(
                    number(side.first().unwrap_or(&run[0])),
                    number(side.last().unwrap_or(&run[0])),
                )
            };
            changes.push(FixedLines {
                file: file.filename.clone(),
                old: Some(span(removed, |it| it.old)),
                new: Some(span(added, |it| it.new)),
                is_undone: head.is_some() && (is_reverted || is_back),
            });
        };
        if removed.len() == added.len() {
            removed.chunks(1).zip(added.chunks(1)).for_each(|(removed, added)| add(removed, added));
        } else {
            add(removed, added);
        }
    }
    changes
}

fn read_patch(patch: &str) -> Vec<PatchLine<'_>> {
    let (mut old, mut new, mut lines) = (0_u32, 0_u32, Vec::new());
    for line in patch.lines() {
        let mut characters = line.chars();
        let (sign, text) = (characters.next().unwrap_or(' '), characters.as_str().trim_end());
        if sign == '@' {
            let start = |sign| line.split_once(sign)?.1.split([',', ' ']).next()?.parse().ok();
            (old, new) = (start('-').unwrap_or(0), start('+').unwrap_or(0));
        } else if sign != '\\' {
            lines.push(PatchLine { sign, text, old, new });
            old = old.saturating_add(u32::from(sign != '+'));
            new = new.saturating_add(u32::from(sign != '-'));
        }
    }
    lines
}
