//! Makes the clients of models, and keeps the day's count of Workers AI in an object of its own.

use std::rc::Rc;

use async_trait::async_trait;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Address, Call, CallKind, Ctx, Feature, Object, Schema};
use crate::error::Result;
use crate::model::{Allowance, Charge, EmbeddingModel, Model, ModelPorts, NeuronsSpent};

pub const FEATURE: Feature = Feature { calls: &[CallKind::of::<CountNeurons>()], ..Feature::NONE };

const SCHEMA: Schema = Schema {
    name: "neurons",
    migrations: &[
        "CREATE TABLE neurons (day INTEGER PRIMARY KEY, total REAL NOT NULL, on_embeddings REAL NOT NULL)",
    ],
};

impl Ctx {
    /// `None` when no model is configured.
    pub fn model(&self) -> Result<Option<Model>> {
        Model::new(self.model_ports())
    }

    /// `None` when none is configured.
    pub fn embedding_model(&self) -> Result<Option<EmbeddingModel>> {
        EmbeddingModel::new(self.model_ports())
    }

    fn model_ports(&self) -> ModelPorts {
        ModelPorts {
            settings: self.settings.clone(),
            clock: self.clock.clone(),
            http: self.http.clone(),
            ai: self.ai.clone(),
            allowance: Rc::new(self.clone()),
        }
    }
}

#[async_trait(?Send)]
impl Allowance for Ctx {
    async fn reserve(&self, charge: Charge) -> Result<bool> {
        self.call(&address(), &CountNeurons { charge, must_fit: true }).await
    }

    async fn correct(&self, charge: Charge) {
        if let Err(error) = self.call(&address(), &CountNeurons { charge, must_fit: false }).await {
            self.log("neurons_not_corrected", json!({ "cause": error.to_string() }));
        }
    }
}

fn address() -> Address {
    Address::Service("workers-ai".into())
}

/// The reply is whether the charge was counted.
#[derive(Serialize, Deserialize)]
struct CountNeurons {
    charge: Charge,
    must_fit: bool,
}

impl Call for CountNeurons {
    const NAME: &str = "workers_ai.count";
    type Reply = bool;

    async fn run(self, object: &Object) -> Result<bool> {
        let (Self { charge, must_fit }, db) = (self, object.db(&SCHEMA)?);
        let sql = "SELECT total, on_embeddings FROM neurons WHERE day = ?";
        let spent: NeuronsSpent = db.row(sql, &[&charge.day])?.unwrap_or_default();
        let allowance = object.ctx.settings.workers_ai_neurons_per_day()? as f64;
        if must_fit && !spent.has_room_for(charge, allowance) {
            return Ok(false);
        }
        let NeuronsSpent { total, on_embeddings } = spent.after(charge);
        db.execute("DELETE FROM neurons WHERE day < ?", &[&charge.day])?;
        db.execute(
            "REPLACE INTO neurons VALUES (?, ?, ?)",
            &[&charge.day, &total, &on_embeddings],
        )?;
        Ok(true)
    }
}
