//! The JSON Web Token with which a GitHub App proves who it is.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use serde_json::{Value, json};

use crate::error::{Error, Result};
use crate::ports::Crypto;
use crate::time::{MINUTE, Timestamp};

pub async fn for_app(
    crypto: &dyn Crypto,
    app_id: &str,
    pem: &str,
    now: Timestamp,
) -> Result<String> {
    let unusable = || {
        let problem = "is not an RSA private key. Give the whole .pem file that GitHub made.";
        Error::setting("GITHUB_APP_PRIVATE_KEY", problem)
    };
    // A minute's slack at both ends, for clocks that differ.
    let (issued, expires) = (now - MINUTE, now + 9 * MINUTE);
    let claims = json!({ "iat": issued.seconds(), "exp": expires.seconds(), "iss": app_id });
    let encode = |part: Value| URL_SAFE_NO_PAD.encode(part.to_string());
    let message = format!("{}.{}", encode(json!({ "alg": "RS256", "typ": "JWT" })), encode(claims));
    let key = pkcs8(pem).ok_or_else(unusable)?;
    let signature = crypto.sign_rs256(&key, message.as_bytes()).await.map_err(|_| unusable())?;
    Ok(format!("{message}.{}", URL_SAFE_NO_PAD.encode(signature)))
}

/// GitHub hands out PKCS#1 and WebCrypto takes PKCS#8. On its way into a setting a key's line
/// breaks may have become spaces or `\n`.
fn pkcs8(pem: &str) -> Option<Vec<u8>> {
    let mut parts = pem.split("-----").skip(1);
    let (label, body) = (parts.next()?, parts.next()?);
    let body: String = body.replace("\\r", "").replace("\\n", "").split_whitespace().collect();
    let key = STANDARD.decode(body).ok()?;
    match label {
        "BEGIN PRIVATE KEY" => Some(key),
        "BEGIN RSA PRIVATE KEY" => wrap_pkcs1(&key),
        _ => None,
    }
}

fn wrap_pkcs1(key: &[u8]) -> Option<Vec<u8>> {
    const SEQUENCE: u8 = 0x30;
    const OCTET_STRING: u8 = 0x04;
    /// DER for version 0 and the algorithm `rsaEncryption` (RFC 5208).
    const PREAMBLE: &[u8] =
        b"\x02\x01\x00\x30\x0d\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x01\x01\x05\x00";
    // Every RSA key in use is long enough to need two bytes of length.
    let element = |tag: u8, content: &[u8]| {
        let length = u16::try_from(content.len()).ok()?.to_be_bytes();
        Some([&[tag, 0x82][..], &length, content].concat())
    };
    element(SEQUENCE, &[PREAMBLE, &element(OCTET_STRING, key)?].concat())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_survives_what_settings_do_to_line_breaks() {
        let lines = STANDARD.encode([7; 300]).replace("cHBw", "cHBw\n");
        let pem =
            format!("-----BEGIN RSA PRIVATE KEY-----\n{lines}\n-----END RSA PRIVATE KEY-----\n");
        let key = pkcs8(&pem).unwrap();
        assert_eq!((&key[..4], &key[22..27]), (&[0x30, 0x82, 1, 66][..], &[4, 0x82, 1, 44, 7][..]));
        for line_break in ["\r\n", "\\n", " "] {
            assert_eq!(pkcs8(&pem.replace('\n', line_break)).unwrap(), key);
        }
        assert_eq!(pkcs8(&pem.replace("RSA PRIVATE", "PUBLIC")), None);
    }
}
