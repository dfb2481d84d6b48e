//! A repository’s `.github/concierge.yml`.
