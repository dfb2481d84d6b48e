//! WebCrypto.

use async_trait::async_trait;
use js_sys::{Array, JSON, Uint8Array};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use super::{Runtime, internal};
use crate::error::Result;
use crate::ports::Crypto;

const RS256: &str = r#"{"name":"RSASSA-PKCS1-v1_5","hash":"SHA-256"}"#;

#[wasm_bindgen(wasm_bindgen_futures = worker::wasm_bindgen_futures)]
extern "C" {
    #[wasm_bindgen(catch, js_namespace = ["crypto", "subtle"], js_name = importKey)]
    async fn import_key(
        format: &str,
        key: &JsValue,
        algorithm: &JsValue,
        extractable: bool,
        uses: &Array,
    ) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(catch, js_namespace = ["crypto", "subtle"])]
    async fn sign(
        algorithm: &JsValue,
        key: &JsValue,
        message: &Uint8Array,
    ) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(catch, js_namespace = ["crypto", "subtle"])]
    async fn verify(
        algorithm: &JsValue,
        key: &JsValue,
        signature: &Uint8Array,
        message: &Uint8Array,
    ) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(catch, js_namespace = crypto, js_name = getRandomValues)]
    fn fill_randomly(bytes: &mut [u8]) -> Result<(), JsValue>;
}

#[async_trait(?Send)]
impl Crypto for Runtime {
    async fn sign_rs256(&self, pkcs8_key: &[u8], message: &[u8]) -> Result<Vec<u8>> {
        let (algorithm, key) = import(RS256, "pkcs8", &Uint8Array::from(pkcs8_key), "sign").await?;
        let signature = sign(&algorithm, &key, &message.into()).await.map_err(internal)?;
        Ok(Uint8Array::new(&signature).to_vec())
    }

    async fn verify_rs256(&self, jwk: &Value, message: &[u8], signature: &[u8]) -> Result<bool> {
        let jwk = json!({ "kty": "RSA", "n": jwk["n"], "e": jwk["e"] });
        let (algorithm, key) =
            import(RS256, "jwk", &JSON::parse(&jwk.to_string()).map_err(internal)?, "verify")
                .await?;
        Ok(verify(&algorithm, &key, &signature.into(), &message.into())
            .await
            .is_ok_and(|valid| valid.is_truthy()))
    }

    fn random(&self) -> Result<[u8; 16]> {
        let mut bytes = [0; 16];
        fill_randomly(&mut bytes).map_err(internal)?;
        Ok(bytes)
    }
}

/// The algorithm's description, and the key.
async fn import(
    algorithm: &str,
    format: &str,
    key: &JsValue,
    usage: &str,
) -> Result<(JsValue, JsValue)> {
    let algorithm = JSON::parse(algorithm).map_err(internal)?;
    let key = import_key(format, key, &algorithm, false, &Array::of1(&usage.into()))
        .await
        .map_err(internal)?;
    Ok((algorithm, key))
}
