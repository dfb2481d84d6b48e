//! Turns review findings into a prompt for a coding agent.
