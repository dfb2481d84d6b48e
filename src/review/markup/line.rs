//! Lines and their quote marks.

use memchr::memchr;

/// `str::lines`, at a fraction of its cost in a build for size.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let (line, next) = (at < text.len()).then(|| line_at(text, at))?;
        at = next;
        Some(line)
    })
}

/// The line that starts at `at`, without its ending, and the start of the next.
pub fn line_at(body: &str, at: usize) -> (&str, usize) {
    let rest = body.get(at..).unwrap_or_default();
    let (line, next) = match memchr(b'\n', rest.as_bytes()) {
        Some(end) => (&rest[..end], at + end + 1),
        None => (rest, body.len()),
    };
    (without_return(line), next)
}

// This and the next run on every line, and look at bytes: built for size, `str`'s searches for a
// `char` encode it anew at each call.
fn without_return(line: &str) -> &str {
    match line.as_bytes() {
        [rest @ .., b'\r'] => &line[..rest.len()],
        _ => line,
    }
}

/// Takes up to `most` levels of quote off a line, and says how many it took.
pub fn unquote(mut line: &str, most: usize) -> (&str, usize) {
    let mut depth = 0;
    while depth < most {
        line = match line.as_bytes() {
            [b'>', b' ', ..] => &line[2..],
            [b'>', ..] => &line[1..],
            _ => break,
        };
        depth += 1;
    }
    (line, depth)
}
