//! Errors of the GeoJSON reader.

use crate::attribute::TooManyCategories;
use crate::message::{format_list, quote_text};

/// An error from reading a map. Messages quote and escape any text from the file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages explain the fields")]
pub enum Error {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("line {line}, column {column}: invalid GeoJSON: {cause}")]
    Syntax { line: usize, column: usize, cause: String },
    #[error("line {line}: unknown GeoJSON type {}", quote_text(.name))]
    UnknownType { line: usize, name: String },
    #[error("expected GeoJSON, found TopoJSON; convert it to GeoJSON first")]
    TopoJson,
    #[error("expected GeoJSON, found Esri JSON; request f=geojson from the service, or convert it")]
    EsriJson,
    #[error("expected GeoJSON, found Overpass JSON; export it as GeoJSON")]
    OverpassJson,
    #[error("the file contains no GeoJSON geometry")]
    NoGeometry,
    #[error("no feature has a property {name:?}; the first features have {}", match &.available[..] {
        [] => "none".to_owned(),
        names => format_list(names),
    })]
    NoSuchProperty { name: String, available: Vec<String> },
    #[error("{TooManyCategories}")]
    TooManyCategories,
}
