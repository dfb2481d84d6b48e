//! Keeps our block in a pull request's description. Every other byte there is somebody else's.

use std::ops::Range;

use super::fences::{self, CodeSpans};

pub const START: &str = "<!-- COPILOT_TRACKING_START -->";
pub const END: &str = "<!-- COPILOT_TRACKING_END -->";

/// A description, cut where our block is or will be.
#[derive(Debug)]
pub struct Description<'a> {
    before: &'a str,
    /// What parts a first block from the text above it.
    gap: String,
    block: &'a str,
    after: &'a str,
}

impl<'a> Description<'a> {
    pub fn read(text: &'a str) -> Self {
        let block = find_block(text).unwrap_or(text.len()..text.len());
        let is_first = block.is_empty() && !text.is_empty();
        let gap = if is_first { fences::closer(text) + "\n\n" } else { String::new() };
        Self { before: &text[..block.start], gap, after: &text[block.end..], block: &text[block] }
    }

    /// The block that is there now, with its markers; empty if there is none.
    pub fn block(&self) -> &'a str {
        self.block
    }

    /// How many characters a block may have.
    pub fn room(&self) -> usize {
        let taken: usize =
            [self.before, &self.gap, self.after].into_iter().map(super::length).sum();
        crate::text::BODY_LIMIT.saturating_sub(taken)
    }

    pub fn with_block(&self, block: &str) -> String {
        [self.before, &self.gap, block, self.after].concat()
    }
}

/// The last start marker that an end marker follows with no marker between them. Pairing the
/// nearest two is what keeps a lone marker from swallowing the text around it.
fn find_block(text: &str) -> Option<Range<usize>> {
    let quoted = CodeSpans::of_code_and_quotes(text);
    let mut start = None;
    let mut block = None;
    for (at, _) in text.match_indices("<!-- COPILOT_TRACKING_") {
        let Some(marker) = [START, END].into_iter().find(|marker| text[at..].starts_with(marker))
        else {
            continue;
        };
        let end = at + marker.len();
        if quoted.contain(at) || is_inside_sentence(&text[..at], &text[end..]) {
            continue;
        }
        if marker == START {
            start = Some(at);
        } else if let Some(start) = start.take() {
            block = Some(start..end);
        }
    }
    block
}

fn is_inside_sentence(before: &str, after: &str) -> bool {
    let is_text = |c: char| !matches!(c, '\n' | '\r');
    before.trim_end_matches([' ', '\t']).ends_with(is_text)
        && after.trim_start_matches([' ', '\t']).starts_with(is_text)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn block(content: &str) -> String {
        format!("{START}\n---\n## {content}\n{END}")
    }

    fn put(description: &str, content: &str) -> String {
        Description::read(description).with_block(&block(content))
    }

    #[test]
    fn a_block_is_replaced_where_it_stands() {
        let description = format!("Intro\r\n\r\n{}\r\nAnother bot's notes  ", block("old"));
        assert_eq!(put(&description, "new"), description.replace("old", "new"));
    }

    #[test]
    fn what_only_looks_like_a_block_is_kept() {
        for description in [
            format!("{START}\nKeep this."),
            format!("Keep this.\n{END}"),
            format!("{END}\nKeep this.\n{START}"),
            format!("```\n{}\n```", block("example")),
            format!("{START}\nKeep this.\n~~~\n{END}\n~~~"),
            format!("`{START}`\nKeep this.\n`{END}`"),
            format!("> {START}\n> Keep this.\n> {END}"),
            format!("We write {START} and {END} around it."),
        ] {
            let twice = put(&put(&description, "first"), "second");
            assert_eq!(twice, format!("{description}\n\n{}", block("second")));
        }
    }

    #[test]
    fn an_open_fence_is_closed_so_that_the_block_is_found_again() {
        let twice = put(&put("````sh\nmake", "first"), "second");
        assert_eq!(twice, format!("````sh\nmake\n````\n\n{}", block("second")));
    }

    fn text(markers: &[&'static str]) -> impl Strategy<Value = String> + use<> {
        let mut pieces = vec![
            "\n",
            "\n",
            "\r\n",
            "\n\n",
            " ",
            "    ",
            "```",
            "````",
            "~~~",
            "`",
            "> ",
            "- ",
            "é",
            "text",
            "<!--",
            "-->",
            "<details>",
            "<pre>",
            "|",
            "---",
        ];
        pieces.extend(markers);
        prop::collection::vec(prop::sample::select(pieces), 0..14)
            .prop_map(|pieces| pieces.concat())
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(4), ..Default::default() })]

        #[test]
        fn with_markers_of_one_kind_every_byte_stays(
            description in prop_oneof![text(&[START, START]), text(&[END, END])],
        ) {
            let once = put(&description, "first");
            prop_assert!(once.starts_with(&description) && once.ends_with(&block("first")));
            prop_assert_eq!(put(&once, "second"), once.replace("first", "second"));
        }

        #[test]
        fn what_others_add_around_the_block_stays(before in text(&[START, END]), after in text(&[START])) {
            let above = put(&format!("{before}\n"), "first");
            prop_assume!(above.ends_with(&block("first")));
            let edited = format!("{above}\n{after}");
            prop_assert_eq!(put(&edited, "second"), edited.replace("first", "second"));
        }

        #[test]
        fn only_a_span_between_two_markers_is_ever_replaced(description in text(&[START, END, START, END])) {
            let read = Description::read(&description);
            prop_assert_eq!([read.before, read.block, read.after].concat(), description.as_str());
            prop_assert!(read.block.is_empty() || (read.block.starts_with(START) && read.block.ends_with(END)));
        }
    }
}
