//! A repository’s files.
