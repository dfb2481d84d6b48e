//! Writes to a pull request.
