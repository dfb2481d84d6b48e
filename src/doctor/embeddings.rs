//! Tries the embedding model, if one is set.

use std::time::Duration;

use super::check::Check;
use crate::model::{EmbeddingModel, ModelFailure};
use crate::runtime::Ctx;

const NAME: &str = "embeddings";
const TIMEOUT: Duration = Duration::from_secs(10);

pub async fn checks(ctx: &Ctx) -> Vec<Check> {
    match ctx.embedding_model() {
        Ok(Some(model)) => vec![try_model(&model).await],
        Ok(None) => Vec::new(),
        Err(error) => vec![Check::failed(NAME, &error, "")],
    }
}

/// Sends two texts, because a fill sends many at once and not every server takes a list.
async fn try_model(model: &EmbeddingModel) -> Check {
    let failure = match model.embed(&["The window is blank.", "Login is slow."], TIMEOUT).await {
        Ok(vectors) => {
            let dimensions = vectors.first().map_or(0, Vec::len);
            return Check::ok(NAME, format!("{} gave {dimensions} dimensions.", model.name()));
        }
        Err(failure) => failure,
    };
    let fix = match failure {
        ModelFailure::Billing(_) => "Add credit or raise the limit.",
        ModelFailure::Rejected { status: 401 | 403, .. } => "Check EMBEDDINGS_API_KEY.",
        ModelFailure::Malformed => "Choose a model that embeds: this gives no vectors, or zeros.",
        _ => "Check EMBEDDINGS_MODEL and EMBEDDINGS_ENDPOINT.",
    };
    let detail =
        format!("{}: {failure}. Until that is mended, searches go by words.", model.name());
    Check::error(NAME, detail, fix)
}
