//! Private keys in PEM, whole or cut short.

use super::scan::Secret;
use super::values::is_random;

pub fn find(text: &str, found: &mut Vec<Secret>) {
    const BEGIN: &str = "-----BEGIN ";
    let mut starts = text.match_indices(BEGIN).map(|(at, _)| at).peekable();
    while let Some(start) = starts.next() {
        let block =
            text.get(start..starts.peek().copied().unwrap_or(text.len())).unwrap_or_default();
        let Some((label, body)) = block.trim_start_matches(BEGIN).split_once("-----") else {
            continue;
        };
        if label.contains("PRIVATE KEY") {
            let material = crate::text::prefix(body, key_len(body));
            let is_credential = material.split(['\n', '\\', ' ']).any(is_random);
            let span = start..start + block.len() - body.len() + material.len();
            found.push(Secret { span, is_credential });
        }
    }
}

/// Up to the end of the footer or, if the paste was cut short, of the last line of key material.
fn key_len(body: &str) -> usize {
    let after_footer = body.split_once("-----END ").and_then(|(_, rest)| rest.split_once("-----"));
    if let Some((_, rest)) = after_footer {
        return body.len() - rest.len();
    }
    let is_material =
        |line: &&str| !line.trim().contains([' ', '`']) || line.contains(": ") || line.len() > 200;
    let len = body.split_inclusive('\n').take_while(is_material).map(str::len).sum();
    body.get(..len).unwrap_or_default().trim_end().len()
}
