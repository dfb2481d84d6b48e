//! [`RichText`] in the markups that several services share.

use maud::{Markup, html};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use super::rich_text::{RichBlock, RichSpan, RichText};
use crate::text::inert::WORD_JOINER;

const ENDS_A_LINK: &AsciiSet = &CONTROLS.add(b' ').add(b'<').add(b'>');

pub fn plain(text: &RichText) -> String {
    let blocks = text.0.iter().map(|block| match block {
        RichBlock::Line(line) => plain_line(line),
        RichBlock::List(lines) | RichBlock::Quote(lines) => prefixed("• ", lines, plain_line),
        RichBlock::Code(code) => code.clone(),
    });
    blocks.collect::<Vec<_>>().join("\n")
}

pub fn plain_line(line: &[RichSpan]) -> String {
    line.iter().map(RichSpan::text).collect()
}

/// What both CommonMark and Discord read. `gap` parts the blocks.
pub fn markdown(text: &RichText, gap: &str) -> String {
    let blocks = text.0.iter().map(|block| match block {
        RichBlock::Line(line) => markdown_line(line),
        RichBlock::List(lines) => prefixed("- ", lines, markdown_line),
        // Two spaces keep CommonMark from joining the lines.
        RichBlock::Quote(lines) => prefixed("> ", lines, |line| markdown_line(line) + "  "),
        // Discord has no longer fence, and takes this one as closed anywhere in a line.
        RichBlock::Code(code) => {
            format!("```\n{}\n```", unmention(code).replace('`', &format!("`{WORD_JOINER}")))
        }
    });
    blocks.collect::<Vec<_>>().join(gap)
}

fn markdown_line(line: &[RichSpan]) -> String {
    let spans = line.iter().enumerate().map(|(index, span)| match span {
        RichSpan::Text(text) if index == 0 => escape_start(escape(text)),
        RichSpan::Text(text) => escape(text),
        RichSpan::Bold(text) => format!("**{}**", escape(text)),
        RichSpan::Code(code) => format!("`{}`", unmention(code).replace('`', "'")),
        RichSpan::Link(url) => format!("<{}>", utf8_percent_encode(url, ENDS_A_LINK)),
    });
    spans.collect()
}

fn escape(text: &str) -> String {
    let is_markup = |c: &char| r"\`*_~|[]<>&".contains(*c);
    text.chars()
        .flat_map(|c| Some(c).filter(is_markup).map(|_| '\\').into_iter().chain([c]))
        .collect()
}

/// Keeps a line from opening a heading or a list.
fn escape_start(mut text: String) -> String {
    let mark = text.len() - text.trim_start_matches(|c: char| c.is_ascii_digit()).len();
    let marks: &[&str] = if mark == 0 { &["#", "-", "+", "="] } else { &[". ", ") "] };
    let rest = format!("{} ", &text[mark..]);
    if marks.iter().any(|it| rest.starts_with(it)) {
        text.insert(mark, '\\');
    }
    text
}

/// Discord finds these even in code.
fn unmention(code: &str) -> String {
    ["everyone", "here"].iter().fold(code.to_owned(), |code, name| {
        code.replace(&format!("@{name}"), &format!("@{WORD_JOINER}{name}"))
    })
}

/// The HTML of Telegram and Asana, where a line ends with a line break. Telegram has no lists.
pub fn html(text: &RichText, has_lists: bool) -> String {
    let line = |line: &[RichSpan]| html_line(line).into_string();
    let blocks = text.0.iter().map(|block| match block {
        RichBlock::Line(spans) => line(spans),
        RichBlock::List(lines) if has_lists => {
            html! { ul { @for spans in lines { li { (html_line(spans)) } } } }.into_string()
        }
        RichBlock::List(lines) => prefixed("• ", lines, line),
        RichBlock::Quote(lines) => {
            format!("<blockquote>{}</blockquote>", prefixed("", lines, line))
        }
        RichBlock::Code(code) => html! { pre { (code) } }.into_string(),
    });
    blocks.collect::<Vec<_>>().join("\n")
}

pub fn html_line(line: &[RichSpan]) -> Markup {
    html! {
        @for span in line {
            @match span {
                RichSpan::Text(text) => (text),
                RichSpan::Bold(text) => strong { (text) },
                RichSpan::Code(code) => code { (code) },
                RichSpan::Link(url) => a href=(url) { (url) },
            }
        }
    }
}

fn prefixed(
    prefix: &str,
    lines: &[Vec<RichSpan>],
    render: impl Fn(&[RichSpan]) -> String,
) -> String {
    lines.iter().map(|line| format!("{prefix}{}", render(line))).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use pulldown_cmark::{Event, Options, Parser, Tag};

    use super::*;
    use crate::handoff::rich_text::words;

    const BRIEF: &str = "**Steps**\n> 1. Run `a < b`\n> 2. Wait\n\n```text\nboom\n```\n\n\
                         - [a comment](https://example.test/1)\n\n<sub>Say `/stop`.</sub>";

    #[test]
    fn a_brief_keeps_its_layout_and_shows_where_its_links_lead() {
        let text = RichText::from_markdown(BRIEF);
        assert_eq!(
            html(&text, true),
            "<strong>Steps</strong>\n<blockquote>1. Run <code>a &lt; b</code>\n2. Wait</blockquote>\n\
             <pre>boom</pre>\n<ul><li>a comment \
             <a href=\"https://example.test/1\">https://example.test/1</a></li></ul>"
        );
        assert_eq!(
            markdown(&text, "\n"),
            "**Steps**\n> 1\\. Run `a < b`  \n> 2\\. Wait  \n```\nboom\n```\n\
             - a comment <https://example.test/1>"
        );
    }

    #[test]
    fn a_long_text_loses_whole_blocks_from_its_end() {
        let text = RichText::from_markdown("🎉🎉\n\nsecond\n\nthird");
        let fitted = |limit| plain(&text.within(limit, plain));
        assert_eq!([17, 16, 12].map(fitted), ["🎉🎉\nsecond\nthird", "🎉🎉\nsecond\n…", "🎉🎉\n…"]);
    }

    fn hostile() -> impl Strategy<Value = String> {
        let pieces = "@everyone <!channel> <@1> ` ``` \\ | * _ ~~ [a](b) http://a.b &amp; <b> </a> \
                      1. - # +++ > a é \u{202E} \0 \n \t";
        let pieces: Vec<&str> = pieces.split(' ').chain([" "]).collect();
        prop::collection::vec(prop::sample::select(pieces), 0..10).prop_map(|it| it.concat())
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn what_people_wrote_stays_text_or_code(written in hostile()) {
            let line = RichBlock::Line(words(&written, 200));
            let text = RichText(vec![line, RichBlock::Code(written.replace('\0', ""))]);

            let markdown = markdown(&text, "\n\n");
            prop_assert!(!markdown.contains("@everyone"), "{markdown:?}");
            prop_assert_eq!(markdown.matches("```").count(), 2, "{:?}", markdown);
            for event in Parser::new_ext(&markdown, Options::ENABLE_STRIKETHROUGH) {
                let is_text = matches!(event, Event::Text(_) | Event::Code(_) | Event::End(_)
                    | Event::Start(Tag::Paragraph | Tag::CodeBlock(_)));
                prop_assert!(is_text, "{event:?} in {markdown:?}");
            }

            let xml = format!("<body>{}</body>", html(&text, true));
            for node in roxmltree::Document::parse(&xml).unwrap().descendants() {
                prop_assert!(["", "body", "code", "pre"].contains(&node.tag_name().name()), "{xml}");
            }
        }
    }
}
