//! How much of people's text a turn reads, which bounds its CPU time, and how that text is cleaned.

use crate::text::redact::Redactor;
use crate::text::{prefix, without_colours};

const MAX_ISSUE_BYTES: usize = 256 << 10;
const MAX_COMMENT_BYTES: usize = 64 << 10;
/// Shared by the comments that are read whole: the author's first, and the newest first.
const BYTES_FOR_WHOLE_COMMENTS: usize = 192 << 10;
/// Of the others we read the start, which is enough for a command or a short answer.
const START_BYTES: usize = 1 << 10;
const BYTES_FOR_STARTS: usize = 256 << 10;

pub fn of_issue(body: &str) -> &str {
    head(body, MAX_ISSUE_BYTES)
}

/// How many bytes to read of each comment, given its size and whether it is the author's, oldest
/// first.
pub fn allowances(comments: &[(usize, bool)]) -> Vec<usize> {
    let mut order: Vec<_> = comments.iter().enumerate().rev().collect();
    order.sort_by_key(|(_, (_, is_authors))| !is_authors);
    let (mut whole, mut starts) = (BYTES_FOR_WHOLE_COMMENTS, BYTES_FOR_STARTS);
    let mut allowances = vec![0; comments.len()];
    for (index, &(size, _)) in order {
        let size = size.min(MAX_COMMENT_BYTES);
        let (pool, share) = match size {
            ..=START_BYTES => (&mut starts, size),
            _ if size <= whole => (&mut whole, size),
            _ => (&mut starts, START_BYTES),
        };
        allowances[index] = share.min(*pool);
        *pool -= allowances[index];
    }
    allowances
}

/// The start of `text`. It ends at white space, so that no secret is cut beyond recognition.
pub fn head(text: &str, max_bytes: usize) -> &str {
    if text.len() <= max_bytes {
        return text;
    }
    let head = prefix(text, max_bytes);
    head.trim_end_matches(|c: char| c.is_ascii_graphic())
}

pub fn clean(text: &str, redactor: &mut Redactor) -> String {
    let text = text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n").replace('\r', "\n");
    redactor.redact(&without_colours(&text)).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_authors_newest_comments_are_read_whole_and_the_total_is_bounded() {
        let mut comments = vec![(30_000, true)];
        comments.extend([(262_000, false); 4_000]);
        comments.push((40, false));
        let read = allowances(&comments);
        assert_eq!((read[0], read[4_000], read[4_001]), (30_000, MAX_COMMENT_BYTES, 40));
        assert_eq!((read[3_900], read[1]), (START_BYTES, 0));
        assert!(read.iter().sum::<usize>() <= BYTES_FOR_WHOLE_COMMENTS + BYTES_FOR_STARTS);
    }

    #[test]
    fn a_word_is_never_cut_in_two() {
        assert_eq!(head("token ghp_abcdef", 12), "token ");
        assert_eq!(head("token ghp_abcdef", 16), "token ghp_abcdef");
    }
}
