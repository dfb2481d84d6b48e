//! Embeddings at one byte a dimension, and likeness by meaning.

use std::collections::BTreeMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// Models with more are trained so that the first dimensions can stand for the whole.
const MAX_DIMENSIONS: usize = 512;
/// The share of meaning in a likeness; the rest is words.
const MEANING_SHARE: f64 = 0.35;
/// A few texts say little about what is usual, so the mean is taken as if there were more.
const UNSEEN_TEXTS: f64 = 2.0;

/// Stored as Base64. An empty one stands for a text that the model refused.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Embedding(Vec<u8>);

impl Embedding {
    pub fn quantise(vector: &[f32]) -> Self {
        let vector = vector.get(..MAX_DIMENSIONS).unwrap_or(vector);
        let largest = vector.iter().fold(0.0, |largest, value| value.abs().max(largest));
        let byte = |value: &f32| ((value / largest * 127.0).round() as i8).cast_unsigned();
        Self(vector.iter().map(byte).collect())
    }

    /// Whether a model that gives this many `dimensions` could have made it.
    pub fn may_be_of(&self, dimensions: usize) -> bool {
        self.0.is_empty() || self.0.len() == dimensions.min(MAX_DIMENSIONS)
    }

    /// `None` where either is empty or zero, or they are of different models.
    fn cosine(&self, other: &Self) -> Option<f64> {
        let lengths = (self.dot(self) * other.dot(other)).sqrt();
        (self.0.len() == other.0.len() && lengths > 0.0).then(|| self.dot(other) / lengths)
    }

    fn dot(&self, other: &Self) -> f64 {
        let product = |(a, b): (&u8, &u8)| i32::from(a.cast_signed()) * i32::from(b.cast_signed());
        self.0.iter().zip(&other.0).map(product).sum::<i32>().into()
    }
}

/// The likeness by meaning of each of a set of texts to one query, from 0 to 1.
///
/// Unrelated texts have a cosine of 0.1 with one model and 0.8 with another. So a likeness is
/// how far a cosine lies from the set's mean towards 1.
#[derive(Debug, Default)]
pub struct Nearness(BTreeMap<u32, f64>);

impl Nearness {
    pub fn to(query: &Embedding, texts: &BTreeMap<u32, Embedding>) -> Self {
        let mut cosines: BTreeMap<u32, f64> =
            texts.iter().filter_map(|(id, text)| Some((*id, query.cosine(text)?))).collect();
        let mean = cosines.values().sum::<f64>() / (cosines.len() as f64 + UNSEEN_TEXTS);
        cosines.values_mut().for_each(|it| *it = ((*it - mean) / (1.0 - mean)).max(0.0));
        Self(cosines)
    }

    pub fn of(&self, id: u32) -> Option<f64> {
        self.0.get(&id).copied()
    }

    /// The `count` nearest, the nearest first.
    pub fn nearest(&self, count: usize) -> Vec<u32> {
        let mut ids: Vec<_> = self.0.iter().filter(|(_, likeness)| **likeness > 0.0).collect();
        ids.sort_by(|a, b| b.1.total_cmp(a.1));
        ids.into_iter().take(count).map(|(id, _)| *id).collect()
    }
}

pub fn blend(by_words: f64, by_meaning: Option<f64>) -> f64 {
    by_meaning.map_or(by_words, |by_meaning| by_words + MEANING_SHARE * (by_meaning - by_words))
}

impl Serialize for Embedding {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&BASE64_STANDARD.encode(&self.0))
    }
}

impl<'de> Deserialize<'de> for Embedding {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        BASE64_STANDARD.decode(text).map(Self).map_err(de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantising_keeps_the_cosine() {
        let mut random = fastrand::Rng::with_seed(1);
        let one: Vec<f32> = (0..384).map(|_| random.f32() - 0.5).collect();
        let other: Vec<f32> = one.iter().map(|value| value + random.f32() - 0.5).collect();
        let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
        let exact = dot(&one, &other) / (dot(&one, &one) * dot(&other, &other)).sqrt();
        let quantised = Embedding::quantise(&one).cosine(&Embedding::quantise(&other)).unwrap();
        assert!((quantised - f64::from(exact)).abs() < 0.005, "{quantised} {exact}");
    }

    #[test]
    fn the_stored_form_is_fixed() {
        let embedding = Embedding::quantise(&[0.5, -0.5, 0.0]);
        assert_eq!(serde_json::to_string(&embedding).unwrap(), r#""f4EA""#);
        assert_eq!(serde_json::from_str::<Embedding>(r#""f4EA""#).unwrap(), embedding);
        assert_eq!(Embedding::quantise(&[1.0; 3_072]).0.len(), MAX_DIMENSIONS);
    }

    #[test]
    fn what_cannot_be_compared_has_no_likeness() {
        let vectors: [&[f32]; 5] = [&[1.0, 0.1], &[0.0, 1.0], &[], &[0.0, 0.0], &[1.0, 0.0, 0.0]];
        let texts = (1..).zip(vectors.map(Embedding::quantise)).collect();
        let nearness = Nearness::to(&Embedding::quantise(&[1.0, 0.0]), &texts);
        assert_eq!(nearness.nearest(5), [1]);
        assert_eq!([2, 3, 4, 5].map(|id| nearness.of(id)), [Some(0.0), None, None, None]);
    }
}
