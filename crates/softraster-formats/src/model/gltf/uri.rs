//! The URIs of buffers and images: data URIs and references to external files.

use std::collections::BTreeSet;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use percent_encoding::percent_decode_str;

use super::json::Document;
use crate::model::{Error, Missing, ReadContext, Resource, Result};

pub(super) fn is_data_uri(uri: &str) -> bool {
    uri.starts_with("data:")
}

/// Returns the payload of a base64 or percent-encoded data URI.
pub(super) fn decode_data_uri(uri: &str) -> Result<Vec<u8>> {
    match uri.split_once(',').unwrap_or_default() {
        (media_type, payload) if media_type.ends_with(";base64") => STANDARD_PAD_INDIFFERENT
            .decode(payload)
            .map_err(|error| Error::Invalid(format!("invalid base64 data: {error}"))),
        (_, payload) => Ok(percent_decode(payload)),
    }
}

pub(super) fn percent_decode(uri: &str) -> Vec<u8> {
    percent_decode_str(uri).collect()
}

/// Resolves the percent-decoded `uri`, or else the literal one, because some exporters do not
/// escape a `%` in a file name.
pub(super) fn resolve_uri(uri: &str, context: &ReadContext<'_>) -> Result<Resource, Missing> {
    let resolve_literal = |missing| context.resolve(uri.as_bytes(), None).map_err(|_| missing);
    context.resolve(&percent_decode(uri), None).or_else(resolve_literal)
}

/// Resolves every external buffer and image, including unused ones, and returns those found.
pub(super) fn resolve_external_files(
    document: &Document,
    context: &ReadContext<'_>,
) -> BTreeSet<Resource> {
    let buffer_uris = document.buffers.iter().map(|buffer| &buffer.uri);
    let uris = buffer_uris.chain(document.images.iter().map(|image| &image.uri)).flatten();
    uris.filter(|uri| !is_data_uri(uri)).filter_map(|uri| resolve_uri(uri, context).ok()).collect()
}
