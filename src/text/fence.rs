//! Recognises the line that opens or closes a block of code.

/// A run of three or more backticks or tildes, first on its line.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Fence<'a> {
    pub run: &'a str,
    /// The rest of the line, which usually names a language.
    pub info: &'a str,
    pub indent: usize,
}

impl<'a> Fence<'a> {
    pub fn read(line: &'a str) -> Option<Self> {
        let text = line.trim_ascii_start();
        let mark = *text.as_bytes().first().filter(|mark| matches!(mark, b'`' | b'~'))?;
        let (run, info) = text.split_at(text.bytes().take_while(|&byte| byte == mark).count());
        let indent = line.len() - text.len();
        (run.len() >= 3).then(|| Self { run, info: info.trim_ascii(), indent })
    }

    /// With more backticks after the first run, the line is a code span.
    pub fn can_open(&self) -> bool {
        self.run.starts_with('~') || !self.info.contains('`')
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fence_is_told_from_a_code_span() {
        assert_eq!(Fence::read("  ```` sh\r"), Some(Fence { run: "````", info: "sh", indent: 2 }));
        assert_eq!(Fence::read("``a``"), None);
        assert!(!Fence::read("```a```").unwrap().can_open());
        assert!(Fence::read("~~~ `a`").unwrap().can_open());
    }
}
