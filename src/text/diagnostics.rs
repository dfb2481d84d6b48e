//! Recognises what programs print: error lines and stack frames.

use super::phrases::output::{ERROR_MARKS, SOURCE_MARKS};
use crate::text::prefix;

const MAX_ERROR_LINES: usize = 10;
const MAX_FRAMES: usize = 50;
/// What makes a line an error or a frame comes early in it.
const MAX_LINE_BYTES: usize = 500;

/// One line of a stack trace, or a compiler's pointer into a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Frame<'a> {
    pub text: &'a str,
    pub path: Option<&'a str>,
    pub line: Option<u32>,
}

/// The first ten different lines that read like a program's error.
pub fn error_lines(text: &str) -> Vec<&str> {
    let mut found = Vec::new();
    for line in text.lines().map(str::trim).filter(|line| is_error_line(line)) {
        if found.len() < MAX_ERROR_LINES && !found.contains(&line) {
            found.push(line);
        }
    }
    found
}

/// The first fifty stack frames and `path:line` pointers.
pub fn stack_frames(text: &str) -> Vec<Frame<'_>> {
    let frames = text.lines().map(str::trim).filter_map(|text| {
        let place = location(prefix(text, MAX_LINE_BYTES));
        let frame =
            Frame { text, path: place.map(|(path, _)| path), line: place.map(|(_, line)| line) };
        (place.is_some() || is_frame(text)).then_some(frame)
    });
    frames.take(MAX_FRAMES).collect()
}

pub fn is_error_line(line: &str) -> bool {
    let line = prefix(line.trim(), MAX_LINE_BYTES);
    // The words of a link or an image describe it.
    let before_link = line.split_once("](http").and_then(|(text, _)| text.rsplit_once('['));
    let line = before_link
        .map(|(before, _)| before)
        .or_else(|| line.split("<img ").next())
        .unwrap_or(line);
    if line.len() < 8 || line.ends_with(':') && !line.contains("Error") || is_frame(line) {
        return false;
    }
    let lower = line.to_ascii_lowercase();
    let names_a_type = || {
        line.split(|c: char| !c.is_ascii_alphanumeric()).any(|word| {
            let stem = word.strip_suffix("Error").or_else(|| word.strip_suffix("Exception"));
            stem.is_some_and(|stem| stem.starts_with(|c: char| c.is_ascii_uppercase()))
                && !line.contains(&format!("{word}("))
        })
    };
    let is_shouted = || {
        line.split([' ', ':']).take(4).any(|word| matches!(word, "ERROR" | "FATAL" | "FAILED"))
            && line != line.to_uppercase()
    };
    (ERROR_MARKS.any_in(&lower) || names_a_type() || is_shouted())
        && !SOURCE_MARKS.any_starts(lower.trim_start_matches(['}', ' ']))
}

pub fn is_frame(line: &str) -> bool {
    let line = prefix(line.trim(), MAX_LINE_BYTES);
    let after_number =
        line.trim_start_matches('#').trim_start_matches(|c: char| c.is_ascii_digit());
    let is_numbered = after_number.len() < line.trim_start_matches('#').len();
    if let Some(call) = line.strip_prefix("at ").or_else(|| line.strip_prefix("from ")) {
        let is_call = call.ends_with(')')
            && call.split('(').next().is_some_and(|it| it.split_whitespace().count() <= 2);
        (is_call && call.contains(['.', '/']))
            || (call.split(' ').count() <= 6 && location(call).is_some())
    } else if is_numbered {
        after_number.contains(" 0x")
            || (after_number.starts_with(": ")
                && after_number.contains("::")
                && line.split(' ').count() <= 4)
    } else {
        (line.starts_with("File \"") && line.contains("\", line "))
            || (line.contains(".go:") && line.contains(" +0x"))
    }
}

/// The path and line in `src/main.rs:10:5`, `File "app.py", line 10` or `App.cs:line 10`.
fn location(line: &str) -> Option<(&str, u32)> {
    let number = |text: &str| text.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok();
    if let Some((path, rest)) =
        line.strip_prefix("File \"").and_then(|it| it.split_once("\", line "))
    {
        return Some((path, number(rest)?));
    }
    line.match_indices(':').find_map(|(at, _)| {
        let (before, after) = line.split_at(at);
        let path = before.rsplit([' ', '(', '[', '"', '\'', '`', '\t']).next()?;
        let (_, extension) = path.rsplit_once('.')?;
        let is_source = (1..=5).contains(&extension.len())
            && extension.bytes().all(|b| b.is_ascii_lowercase())
            && !["com", "org", "net", "io", "dev", "local"].contains(&extension);
        let line = number(after.trim_start_matches(':').trim_start_matches("line "))?;
        is_source.then_some((path, line))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames_of_the_common_languages_give_their_place() {
        for (text, path, line) in [
            ("    at render (/app/src/view.js:12:5)", "/app/src/view.js", 12),
            ("  File \"app/main.py\", line 7, in <module>", "app/main.py", 7),
            ("\tat com.acme.Widget.run(Widget.java:88)", "Widget.java", 88),
            ("   at Acme.Run() in C:\\src\\Run.cs:line 3", "C:\\src\\Run.cs", 3),
            ("\t/go/src/acme/main.go:21 +0x1d", "/go/src/acme/main.go", 21),
            ("#1 0x55d in parse src/parse.c:40", "src/parse.c", 40),
        ] {
            assert!(is_frame(text), "{text}");
            assert_eq!(
                stack_frames(text),
                [Frame { text: text.trim(), path: Some(path), line: Some(line) }]
            );
        }
        assert_eq!(stack_frames("at first it worked (mostly)\nsee example.com:8080 at 10:30"), []);
    }

    #[test]
    fn output_is_an_error_line_and_talk_or_source_is_not() {
        let errors = [
            "TypeError: x is undefined",
            "error[E0382]: moved",
            "npm ERR! code 1",
            "java.lang.NullPointerException",
        ];
        let others = "I get this error:\nThere is an error in the docs\nexcept ValueError:\nthrow new TypeError('x')";
        assert_eq!(error_lines(&format!("{others}\n{0}\n{0}", errors.join("\r\n"))), errors);
    }
}
