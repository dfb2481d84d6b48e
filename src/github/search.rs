//! GitHub’s own search.
