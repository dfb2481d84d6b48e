//! The ways in which a marker can be unreadable.

/// Why a marker cannot be read.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Damage {
    #[error("it is cut off")]
    Unclosed,
    #[error("it is not base64 of gzip")]
    NotGzip,
    #[error("it holds more than 1 MiB")]
    TooLarge,
    #[error("it is not the JSON of a state")]
    NotState,
}
