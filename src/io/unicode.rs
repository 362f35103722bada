//! Decoding and normalization. A browser has their tables already, and they would be a quarter of
//! the page's download, so the wasm borrows the browser's.

use std::borrow::Cow;

/// UTF-8, or UTF-16 after a byte-order mark. `None` if the bytes are malformed.
#[cfg(not(target_family = "wasm"))]
pub(super) fn decode(bytes: &[u8]) -> Option<Cow<'_, str>> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    (!malformed).then_some(text)
}

#[cfg(target_family = "wasm")]
pub fn decode(bytes: &[u8]) -> Option<Cow<'_, str>> {
    let encoding = if bytes.starts_with(&[0xff, 0xfe]) {
        "utf-16le"
    } else if bytes.starts_with(&[0xfe, 0xff]) {
        "utf-16be"
    } else {
        "utf-8"
    };
    let options = web_sys::TextDecoderOptions::new();
    options.set_fatal(true);
    let decoder = web_sys::TextDecoder::new_with_label_and_options(encoding, &options).ok()?;
    decoder.decode_with_u8_array(bytes).ok().map(Cow::Owned)
}

/// Unicode's form KD, in which accents and the letters of ligatures stand apart.
#[cfg(not(target_family = "wasm"))]
pub(super) fn decompose(text: &str) -> String {
    unicode_normalization::UnicodeNormalization::nfkd(text).collect()
}

#[cfg(target_family = "wasm")]
pub fn decompose(text: &str) -> String {
    js_sys::JsString::from(text).normalize("NFKD").into()
}
