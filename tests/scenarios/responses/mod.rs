//! Scenarios: responses.
