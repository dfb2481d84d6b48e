//! What to look up for an issue, and which results are worth a mention.
