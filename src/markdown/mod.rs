//! GitHub's Markdown, as far as every job needs it.

pub mod inert;

/// GitHub refuses a comment or description of more characters than this. We count bytes, which
/// is never fewer.
pub const BODY_LIMIT: usize = 65_536;
