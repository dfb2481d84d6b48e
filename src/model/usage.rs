//! Tokens, and what they cost.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Usage {
    /// Those read from the cache or written to it included.
    pub input_tokens: u32,
    pub cached_tokens: u32,
    #[serde(default)]
    pub cache_write_tokens: u32,
    /// Reasoning included.
    pub output_tokens: u32,
}

/// A rough rule for English text.
const BYTES_PER_TOKEN: usize = 4;
/// Logs and Chinese come to about this.
const FEWEST_BYTES_PER_TOKEN: usize = 3;
/// Above what any model that we know takes for one.
const TOKENS_PER_IMAGE: usize = 2_000;
/// Times the price of input.
const CACHE_WRITE_FACTOR: f64 = 1.25;

/// List prices in December 2026, in US dollars per million input, cached and output tokens.
const PRICES: [(&str, [f64; 3]); 3] = [
    ("gpt-6-luna", [0.10, 0.01, 0.50]),
    ("gpt-6.1-terra", [1.0, 0.05, 5.0]),
    ("gpt-6.1-sol", [2.0, 0.10, 10.0]),
];

impl Usage {
    pub fn total(self) -> u32 {
        self.input_tokens.saturating_add(self.output_tokens)
    }

    pub(super) fn at_most(text_bytes: usize, images: usize, output_tokens: u32) -> Self {
        let input = text_bytes.div_ceil(FEWEST_BYTES_PER_TOKEN) + images * TOKENS_PER_IMAGE;
        Self {
            input_tokens: input.try_into().unwrap_or(u32::MAX),
            output_tokens,
            ..Self::default()
        }
    }

    /// Some servers count nothing, and the daily budget must hold for them too.
    pub(super) fn or_estimate(self, bytes_sent: usize, bytes_received: usize) -> Self {
        if self.total() > 0 {
            return self;
        }
        let tokens = |bytes: usize| u32::try_from(bytes / BYTES_PER_TOKEN).unwrap_or(u32::MAX);
        Self { input_tokens: tokens(bytes_sent), output_tokens: tokens(bytes_received), ..self }
    }

    /// `None` for a model whose price we do not know.
    pub fn cost_usd(self, model: &str) -> Option<f64> {
        let (_, prices) = PRICES.iter().find(|(name, _)| family(model).starts_with(name))?;
        let surcharge = f64::from(self.cache_write_tokens) * (CACHE_WRITE_FACTOR - 1.0);
        let fresh = f64::from(self.input_tokens.saturating_sub(self.cached_tokens)) + surcharge;
        let tokens = [fresh, self.cached_tokens.into(), self.output_tokens.into()];
        Some(tokens.iter().zip(prices).map(|(tokens, price)| tokens * price).sum::<f64>() / 1e6)
    }
}

/// A model's name without its maker's, which a router puts before it: `openai/gpt-6-luna`.
pub fn family(model: &str) -> &str {
    model.rsplit('/').next().unwrap_or(model)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_the_cache_reads_or_writes_is_charged_once_at_its_own_price() {
        let usage = Usage {
            input_tokens: 3_000_000,
            cached_tokens: 1_000_000,
            cache_write_tokens: 1_000_000,
            output_tokens: 2_000_000,
        };
        assert!((usage.cost_usd("gpt-6-luna").unwrap() - 1.235).abs() < 1e-9);
        assert!((usage.cost_usd("openai/gpt-6.1-sol").unwrap() - 24.6).abs() < 1e-9);
        assert_eq!(usage.cost_usd("llama"), None);
    }

    #[test]
    fn only_a_missing_count_is_estimated() {
        let estimate = Usage::default().or_estimate(400, 40);
        assert_eq!((estimate.total(), estimate.or_estimate(4, 4)), (110, estimate));
    }
}
