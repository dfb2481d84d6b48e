//! Shows a comment or a report roughly as GitHub will. Every tag comes from the table here and
//! all text is escaped, so nothing in a comment can link, load or run.

use maud::{Markup, PreEscaped, Render, html};
use pulldown_cmark::{Event, Options, Parser, Tag};

pub fn figure(caption: impl Render, markdown: &str) -> Markup {
    html! { figure.comment { figcaption { (caption) } div { (render(markdown)) } } }
}

fn render(markdown: &str) -> Markup {
    let mut html = String::new();
    let mut open = Vec::new();
    for event in Parser::new_ext(markdown, Options::ENABLE_TABLES) {
        match event {
            Event::Start(tag) => {
                let name = element(&tag);
                html.extend(["<", name, ">"]);
                open.push(name);
            }
            Event::End(_) => html.extend(["</", open.pop().unwrap_or("span"), ">"]),
            Event::Text(text) => text.render_to(&mut html),
            Event::Code(text) => {
                html.push_str("<code>");
                text.render_to(&mut html);
                html.push_str("</code>");
            }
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
        Tag::List(Some(_)) => "ol",
        Tag::List(None) => "ul",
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
        let markdown = "1. **a** `<b>` [c](javascript:x) ![d](https://example.com/e) <img src=x onerror=y>&lt;i";
        assert_eq!(
            render(markdown).into_string(),
            "<ol><li><strong>a</strong> <code>&lt;b&gt;</code> <u>c</u> <span>d</span> &lt;i</li></ol>"
        );
    }
}
