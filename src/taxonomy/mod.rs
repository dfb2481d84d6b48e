//! Categories of issue, and what each needs to be actionable.
