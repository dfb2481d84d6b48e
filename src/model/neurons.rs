//! What Workers AI counts, and how a day's allowance is shared out.

use async_trait::async_trait;
use serde::{Deserialize, Serialize};

use super::usage::Usage;
use crate::error::Result;

pub const CHAT_MODEL: &str = "@cf/google/gemma-4-26b-a4b-it";
pub const EMBEDDING_MODEL: &str = "@cf/qwen/qwen3-embedding-0.6b";

/// For a million input and output tokens, at the list prices of January 2027.
const CHAT_PRICES: (f64, f64) = (9_091.0, 27_273.0);
const EMBEDDING_PRICES: (f64, f64) = (1_075.0, 0.0);
/// For a model whose prices we do not know. Too high is the safe side.
const OTHER_PRICES: (f64, f64) = (100_000.0, 500_000.0);

/// Filling an index could take a whole day's allowance, and leave triage none.
const EMBEDDINGS_SHARE: f64 = 0.2;
/// A call that decides leaves room for its critic's ceiling, or its answer would be of no use:
/// 8,000 tokens in and 5,000 out are 209 neurons.
const KEPT_FOR_CRITIC: f64 = 250.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum CallPurpose {
    Agent,
    Critic,
    Embedding,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Charge {
    /// Cloudflare's days are UTC, as ours are.
    pub day: i64,
    pub purpose: CallPurpose,
    pub neurons: f64,
}

/// One count for the whole Worker, because the free neurons are the account's.
#[async_trait(?Send)]
pub trait Allowance {
    /// Counts `charge` if it fits, and says whether it did.
    async fn reserve(&self, charge: Charge) -> Result<bool>;
    /// Counts the difference between a reservation and its use. If that fails, the reservation
    /// stands.
    async fn correct(&self, charge: Charge);
}

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct NeuronsSpent {
    pub total: f64,
    pub on_embeddings: f64,
}

impl NeuronsSpent {
    pub fn after(self, charge: Charge) -> Self {
        let on_embeddings =
            if charge.purpose == CallPurpose::Embedding { charge.neurons } else { 0.0 };
        Self {
            total: self.total + charge.neurons,
            on_embeddings: self.on_embeddings + on_embeddings,
        }
    }

    pub fn has_room_for(self, charge: Charge, allowance: f64) -> bool {
        let Self { total, on_embeddings } = self.after(charge);
        let leaves_room = total + KEPT_FOR_CRITIC <= allowance;
        match charge.purpose {
            CallPurpose::Critic => total <= allowance,
            CallPurpose::Agent => leaves_room,
            CallPurpose::Embedding => leaves_room && on_embeddings <= allowance * EMBEDDINGS_SHARE,
        }
    }
}

pub fn neurons(model: &str, usage: Usage) -> f64 {
    let (input, output) = match model {
        CHAT_MODEL => CHAT_PRICES,
        EMBEDDING_MODEL => EMBEDDING_PRICES,
        _ => OTHER_PRICES,
    };
    (f64::from(usage.input_tokens) * input + f64::from(usage.output_tokens) * output) / 1e6
}
