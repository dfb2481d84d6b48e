//! Scenarios: reading.
