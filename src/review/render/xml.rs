//! Keeps other people's text as text, both to an XML parser and to a model that reads the prompt.

/// The prompt's own headings. Text that could pass for one gets its `#` escaped.
const HEADINGS: [&str; 3] = ["Analysis ", "CodeRabbit ", "Pull Request Context"];
/// Names of tags that end a block of the prompt, to a reader that does not know CDATA.
const TAGS: [&str; 4] = ["review_comment", "proposed_diff", "diff_hunk", "unsorted"];

/// Appends the content of an element.
pub fn text(out: &mut String, text: &str) {
    escape(out, text, |byte, at| match byte {
        b'&' => Some("&amp;"),
        b'<' => Some("&lt;"),
        b'>' if text[..at].ends_with("]]") => Some("&gt;"),
        b'#' if poses_as_heading(text, at) => Some("&#35;"),
        _ => None,
    });
}

/// Appends ` name="value"`.
pub fn attribute(out: &mut String, name: &str, value: &str) {
    out.extend([" ", name, "=\""]);
    escape(out, value, |byte, _| match byte {
        b'&' => Some("&amp;"),
        b'<' => Some("&lt;"),
        b'>' => Some("&gt;"),
        b'"' => Some("&quot;"),
        b'\n' => Some("&#10;"),
        b'\r' => Some("&#13;"),
        b'\t' => Some("&#9;"),
        _ => None,
    });
    out.push('"');
}

/// Appends code that a parser gives back byte for byte, save for characters that XML forbids.
/// Where it must, one CDATA section ends and the next begins.
pub fn cdata(out: &mut String, code: &str) {
    out.push_str("<![CDATA[\n");
    escape(out, code, |byte, at| match byte {
        b'>' if code[..at].ends_with("]]") => Some("]]><![CDATA[>"),
        b'<' if names_our_tag(&code[at + 1..]) => Some("<]]><![CDATA["),
        b'#' if poses_as_heading(code, at) => Some("]]><![CDATA[#"),
        b'\r' => Some("]]>&#13;<![CDATA["),
        _ => None,
    });
    out.push_str("\n]]>");
}

/// Appends text as one line of Markdown that can open neither a tag nor a section.
pub fn line(out: &mut String, text: &str) {
    for (index, word) in text.split_whitespace().enumerate() {
        out.push_str(if index > 0 { " " } else { "" });
        escape(out, word, |byte, _| (byte == b'<').then_some("&lt;"));
    }
}

fn names_our_tag(after_bracket: &str) -> bool {
    let name = after_bracket.strip_prefix('/').unwrap_or(after_bracket);
    TAGS.iter().any(|tag| name.starts_with(tag))
}

fn poses_as_heading(text: &str, at: usize) -> bool {
    let starts_line = at == 0 || text[..at].ends_with('\n');
    let words = || text[at..].trim_start_matches(['#', ' ']);
    starts_line && HEADINGS.iter().any(|heading| words().starts_with(heading))
}

/// The bytes at which [`escape`] has to look twice. 0xEF leads U+FFFE and U+FFFF.
const NOTABLE: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0;
    while byte < table.len() {
        table[byte] = matches!(byte as u8, 0..0x20 | b'&' | b'<' | b'>' | b'"' | b'#' | 0xEF);
        byte += 1;
    }
    table
};

/// Copies `text`, with the ASCII bytes that `replace` names replaced. A control character, which
/// XML cannot hold in any form, becomes its picture, such as ␛.
fn escape(out: &mut String, text: &str, replace: impl Fn(u8, usize) -> Option<&'static str>) {
    let bytes = text.as_bytes();
    let mut copied = 0;
    let mut from = 0;
    while let Some(skipped) = bytes[from..].iter().position(|&byte| NOTABLE[usize::from(byte)]) {
        let at = from + skipped;
        let byte = bytes[at];
        from = at + 1;
        let mut picture = [0; 4];
        let (replacement, length) = match (replace(byte, at), byte) {
            (Some(replacement), _) => (replacement, 1),
            (None, b'\t' | b'\n' | b'\r') => continue,
            (None, 0..0x20) => {
                let symbol = char::from_u32(0x2400 + u32::from(byte)).unwrap_or('\u{FFFD}');
                (&*symbol.encode_utf8(&mut picture), 1)
            }
            (None, _) if matches!(bytes[at..], [0xEF, 0xBF, 0xBE | 0xBF, ..]) => ("\u{FFFD}", 3),
            (None, _) => continue,
        };
        out.push_str(&text[copied..at]);
        out.push_str(replacement);
        copied = at + length;
    }
    out.push_str(&text[copied..]);
}
