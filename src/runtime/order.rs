//! A job on its way to an object's queue.

use std::fmt::Display;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Address;
use crate::time::Timestamp;

/// Made by [`Order::new`], from a job.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Order {
    pub(super) to: Address,
    pub(super) kind: String,
    pub(super) lane: String,
    pub(super) job: Value,
    pub(super) key: Option<Key>,
    pub(super) not_before: Option<Timestamp>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) enum Key {
    Once(String),
    Replacing(String),
}

impl Order {
    /// Until then it holds back nothing.
    pub fn not_before(self, at: Timestamp) -> Self {
        Self { not_before: Some(at), ..self }
    }

    /// Divides the job's lane by `part`, so that a job which waits holds back only its like.
    pub fn in_lane_of(self, part: impl Display) -> Self {
        Self { lane: format!("{} {part}", self.lane), ..self }
    }

    /// Dropped if a job of this kind was ordered with the same key in the last eight days.
    pub fn once(self, key: &str) -> Self {
        Self { key: Some(Key::Once(format!("{} {key}", self.kind))), ..self }
    }

    /// Takes the place of a job of this kind and key that has not started.
    pub fn replacing(self, key: &str) -> Self {
        Self { key: Some(Key::Replacing(format!("{} ={key}", self.kind))), ..self }
    }
}

/// What a feature makes of an event.
pub enum Disposition {
    /// Stored before we acknowledge. An order without a key of its own is taken once per delivery.
    Work(Vec<Order>),
    /// Ours to judge, and not worth any work; the reason is shown in GitHub's list of deliveries.
    Ignore(&'static str),
    /// Not ours.
    Pass,
}
