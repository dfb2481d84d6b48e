//! Checks a responses.json and plans its replies and tracking table.
