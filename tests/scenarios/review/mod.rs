//! Scenarios: review.
