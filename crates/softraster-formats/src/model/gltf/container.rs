//! Parsing of the GLB container and the JSON document.

use serde_json::Value;

use super::budget::Budget;
use super::json::Document;
use crate::message::describe_json_error;
use crate::model::error::bail;
use crate::model::{Error, Result};

/// The approximate memory use of one deserialized JSON object or array, in bytes.
const BYTES_PER_JSON_NODE: usize = 256;

/// Returns the document of a `.gltf` or GLB file, and the `BIN` chunk of a GLB file.
pub(super) fn parse_container<'a>(
    bytes: &'a [u8],
    budget: &Budget,
) -> Result<(Document, Option<&'a [u8]>)> {
    let (json, bin_chunk) =
        if bytes.starts_with(b"glTF") { split_glb(bytes)? } else { (bytes, None) };
    let [object_count, array_count] = b"{[".map(|byte| memchr::memchr_iter(byte, json).count());
    budget.charge(object_count + array_count, BYTES_PER_JSON_NODE)?;
    Ok((parse_document(json)?, bin_chunk))
}

/// Parses `json` strictly or, if that fails, after [`normalize_json`].
fn parse_document(json: &[u8]) -> Result<Document> {
    let error = match serde_json::from_slice(json) {
        Ok(document) => return Ok(document),
        Err(error) => error,
    };
    let value = serde_json::from_slice(String::from_utf8_lossy(json).as_bytes());
    let value = value.map(normalize_json).unwrap_or_default();
    // Deserializing from `value` would compile the whole schema for a second deserializer.
    if let Ok(document) = serde_json::from_slice(value.to_string().as_bytes()) {
        return Ok(document);
    }
    if value["asset"]["version"].to_string().trim_matches('"').starts_with(['0', '1']) {
        bail!("glTF 1 is not supported; convert the file to glTF 2");
    }
    Err(Error::Syntax {
        line: error.line(),
        column: error.column(),
        cause: describe_json_error(&error),
    })
}

/// Converts integral floats such as `3.0`, which the specification allows for integers, and removes
/// `null` members, which some exporters write for absent ones.
fn normalize_json(value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(normalize_json).collect(),
        Value::Object(members) => {
            let non_null = members.into_iter().filter(|(_, value)| !value.is_null());
            non_null.map(|(name, value)| (name, normalize_json(value))).collect()
        }
        _ => match value.as_f64() {
            Some(number) if number == f64::from(number as u32) => (number as u32).into(),
            _ => value,
        },
    }
}

/// Returns the `JSON` and `BIN` chunks of a GLB file. Each chunk starts with its length and type.
fn split_glb(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    let truncated_in = |section: &str| Error::CutShort(format!("the GLB {section}"));
    let (header, mut remaining) =
        bytes.split_first_chunk::<12>().ok_or_else(|| truncated_in("header"))?;
    if header[4..8] != 2_u32.to_le_bytes() {
        bail!("GLB version {} is not supported; convert the file to glTF 2", header[4]);
    }
    let (mut json, mut bin_chunk) = (None, None);
    while let Some((&[a, b, c, d, ref chunk_type @ ..], body)) = remaining.split_first_chunk::<8>()
        && bin_chunk.is_none()
    {
        let split = body.split_at_checked(u32::from_le_bytes([a, b, c, d]) as usize);
        match (chunk_type, split) {
            (b"JSON", Some((chunk, _))) => json = json.or(Some(chunk)),
            (b"BIN\0", Some((chunk, _))) => bin_chunk = Some(chunk),
            (b"BIN\0", None) => return Err(truncated_in("BIN chunk")),
            _ => {}
        }
        remaining = split.map_or(&[], |(_, rest)| rest);
    }
    // The specification pads the JSON chunk with spaces, but some exporters pad with NUL.
    let json = json.ok_or_else(|| truncated_in("JSON chunk"))?;
    let unpadded_len = json.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
    Ok((&json[..unpadded_len], bin_chunk))
}
