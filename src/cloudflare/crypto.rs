//! WebCrypto.

use std::cell::RefCell;

use async_trait::async_trait;
use js_sys::{Array, JSON, Uint8Array};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use super::platform::{Platform, internal};
use crate::error::Result;
use crate::ports::Crypto;

const RS256: &str = r#"{"name":"RSASSA-PKCS1-v1_5","hash":"SHA-256"}"#;
const ED25519: &str = r#"{"name":"Ed25519"}"#;
const HS256: &str = r#"{"name":"HMAC","hash":"SHA-256"}"#;

/// An algorithm's description, and a key for it.
type Imported = (JsValue, JsValue);

thread_local! {
    /// With the secret that it was made of. Every webhook needs the same one.
    static HMAC_KEY: RefCell<Option<(String, Imported)>> = const { RefCell::new(None) };
}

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
    async fn sign(algorithm: &JsValue, key: &JsValue, message: &[u8]) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(catch, js_namespace = ["crypto", "subtle"])]
    async fn verify(
        algorithm: &JsValue,
        key: &JsValue,
        signature: &[u8],
        message: &[u8],
    ) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(catch, js_namespace = crypto, js_name = getRandomValues)]
    fn fill_randomly(bytes: &mut [u8]) -> Result<(), JsValue>;
}

#[async_trait(?Send)]
impl Crypto for Platform {
    async fn sign_rs256(&self, pkcs8_key: &[u8], message: &[u8]) -> Result<Vec<u8>> {
        let (algorithm, key) = import(RS256, "pkcs8", &Uint8Array::from(pkcs8_key), "sign").await?;
        let signature = sign(&algorithm, &key, message).await.map_err(internal)?;
        Ok(Uint8Array::new(&signature).to_vec())
    }

    async fn verify_rs256(&self, jwk: &Value, message: &[u8], signature: &[u8]) -> Result<bool> {
        let jwk = json!({ "kty": "RSA", "n": jwk["n"], "e": jwk["e"] });
        let (algorithm, key) =
            import(RS256, "jwk", &JSON::parse(&jwk.to_string()).map_err(internal)?, "verify")
                .await?;
        Ok(verify(&algorithm, &key, signature, message).await.is_ok_and(|valid| valid.is_truthy()))
    }

    async fn verify_ed25519(&self, key: &[u8], message: &[u8], signature: &[u8]) -> Result<bool> {
        let (algorithm, key) = import(ED25519, "raw", &Uint8Array::from(key), "verify").await?;
        Ok(verify(&algorithm, &key, signature, message).await.is_ok_and(|valid| valid.is_truthy()))
    }

    async fn verify_hmac(&self, secret: &str, message: &[u8], mac: &[u8]) -> Result<bool> {
        let kept = HMAC_KEY.with_borrow(|kept| kept.clone().filter(|(source, _)| source == secret));
        let (algorithm, key) = match kept {
            Some((_, imported)) => imported,
            None => {
                let raw = Uint8Array::from(secret.as_bytes());
                let imported = import(HS256, "raw", &raw, "verify").await?;
                HMAC_KEY.set(Some((secret.to_owned(), imported.clone())));
                imported
            }
        };
        Ok(verify(&algorithm, &key, mac, message).await.map_err(internal)?.is_truthy())
    }

    fn random(&self) -> Result<[u8; 16]> {
        let mut bytes = [0; 16];
        fill_randomly(&mut bytes).map_err(internal)?;
        Ok(bytes)
    }
}

async fn import(algorithm: &str, format: &str, key: &JsValue, usage: &str) -> Result<Imported> {
    let algorithm = JSON::parse(algorithm).map_err(internal)?;
    let key = import_key(format, key, &algorithm, false, &Array::of1(&usage.into()))
        .await
        .map_err(internal)?;
    Ok((algorithm, key))
}
