//! Scenarios: research.
