//! Shows a comment or a report roughly as GitHub will. Only the elements that are named here get
//! through, so nothing in a comment can link, load or run.

use maud::{Markup, PreEscaped, Render, html};
use pulldown_cmark::{Event, Options, Parser, Tag};

pub fn figure(caption: impl Render, markdown: &str) -> Markup {
    html! { figure.comment { figcaption { (caption) } div { (render(markdown)) } } }
}

/// A brief's first paragraph sums it up. The rest mostly repeats the report, and can be folded.
pub fn summary(brief: &str, is_open: bool) -> Markup {
    let (first, rest) = brief.split_once("\n\n").unwrap_or((brief, ""));
    html! {
        figure.comment {
            figcaption { "The summary" }
            div {
                (render(first))
                @if !rest.is_empty() { details open[is_open] { summary.muted { "The facts" } (render(rest)) } }
            }
        }
    }
}

fn render(markdown: &str) -> Markup {
    let mut html = String::new();
    let mut open = Vec::new();
    for event in Parser::new_ext(markdown, Options::ENABLE_TABLES) {
        match event {
            Event::Start(Tag::List(Some(start))) => {
                html.push_str(&format!("<ol start=\"{start}\">"));
                open.push("ol");
            }
            Event::Start(tag) => {
                let name = element(&tag);
                html.extend(["<", name, ">"]);
                open.push(name);
            }
            Event::End(_) => html.extend(["</", open.pop().unwrap_or("span"), ">"]),
            Event::Text(text) => text.render_to(&mut html),
            Event::Code(text) => html! { code { (text) } }.render_to(&mut html),
            Event::Html(markup) | Event::InlineHtml(markup) => {
                without_tags(&markup).render_to(&mut html)
            }
            Event::SoftBreak | Event::HardBreak => html.push_str("<br>"),
            _ => {}
        }
    }
    PreEscaped(html)
}

fn element(tag: &Tag<'_>) -> &'static str {
    match tag {
        Tag::Paragraph | Tag::HtmlBlock => "p",
        Tag::Heading { .. } => "h3",
        Tag::BlockQuote(_) => "blockquote",
        Tag::CodeBlock(_) => "pre",
        Tag::List(_) => "ul",
        Tag::Item => "li",
        Tag::Table(_) => "table",
        Tag::TableHead | Tag::TableRow => "tr",
        Tag::TableCell => "td",
        Tag::Emphasis => "em",
        Tag::Strong => "strong",
        Tag::Link { .. } => "u",
        _ => "span",
    }
}

fn without_tags(markup: &str) -> String {
    markup.split('<').map(|piece| piece.split_once('>').map_or(piece, |(_, text)| text)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn structure_is_kept_and_nothing_is_live() {
        let markdown = "2. **a** `<b>` [c](javascript:x) ![d](https://example.com/e) <img src=x onerror=y>&lt;i";
        assert_eq!(
            render(markdown).into_string(),
            "<ol start=\"2\"><li><strong>a</strong> <code>&lt;b&gt;</code> <u>c</u> <span>d</span> &lt;i</li></ol>"
        );
    }
}
