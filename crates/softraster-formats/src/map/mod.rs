//! Reads GeoJSON maps (RFC 7946): a single collection or newline-delimited features, with members
//! in any order and rings in either winding order.
//!
//! ```
//! use softraster_formats::map::{Map, Options};
//!
//! let text = r#"{"coordinates": [[2.35, 48.86], [13.4, 52.52]], "type": "LineString"}"#;
//! let map = Map::read(text.as_bytes(), &Options::default())?;
//! assert_eq!(map.lines[0].shape, [[2.35, 48.86], [13.4, 52.52]]);
//! assert!(map.is_geographic);
//! # Ok::<(), softraster_formats::map::Error>(())
//! ```

mod coordinates;
mod document;
mod error;
mod feature;
mod object;
mod property;

use std::io::Read;

use rayon::prelude::*;

use crate::attribute::compute_axis_ranges;
use crate::limits::MAX_MAP_BYTES;
use crate::{Attribute, AttributeOptions, Encoding, Faults, stream};
use document::Document;
pub use error::Error;
use feature::Feature;

/// Options of [`Map::read`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The property that supplies each feature's attribute value.
    pub attribute: AttributeOptions,
    /// The encoding of a file without a byte-order mark. With `None`, each string is read as UTF-8
    /// if it is valid, and otherwise in a legacy encoding detected from the file.
    pub encoding: Option<&'static Encoding>,
    /// The length of the stream in bytes, or 0 if unknown. A stream whose length exceeds the size
    /// limit is rejected without being read.
    pub len: u64,
}

/// The geometry of all features, grouped by type and in file order. Elevations are ignored.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Map {
    /// All points, including each point of a `MultiPoint`.
    pub points: Vec<Piece<[f64; 2]>>,
    /// All line strings. An invalid position is NaN.
    pub lines: Vec<Piece<Vec<[f64; 2]>>>,
    /// All polygons, with closed rings. With y up, the exterior ring is counterclockwise and holes
    /// are clockwise, so the nonzero fill rule can fill any number of polygons as one path.
    pub polygons: Vec<Piece<Vec<Vec<[f64; 2]>>>>,
    /// The `[min, max]` ranges of x and of y.
    pub ranges: [[f64; 2]; 2],
    /// Whether positions are longitude and latitude rather than projected coordinates.
    pub is_geographic: bool,
    /// How to interpret [`Piece::value`], or `None` if the features have no attribute.
    pub attribute: Option<Attribute>,
    /// The features with a position that is not two numbers.
    pub bad_features: Option<Faults>,
    /// The detected encoding, if the text is not UTF-8 and [`Options::encoding`] is `None`.
    /// Detection is statistical, and can be wrong for text with few non-ASCII characters.
    pub guessed_encoding: Option<&'static crate::Encoding>,
}

/// One point, line string or polygon of a feature.
#[derive(Clone, Debug, PartialEq)]
pub struct Piece<T> {
    /// The coordinates.
    pub shape: T,
    /// The feature's attribute value, or NaN if it has none.
    pub value: f64,
}

impl Map {
    /// Reads a map, which may be gzipped. Features are parsed on the current rayon thread pool.
    ///
    /// # Errors
    /// If reading `stream` fails, if the input exceeds a limit, is not GeoJSON or contains no
    /// geometry, or if no feature has the requested property.
    pub fn read(stream: impl Read + Send, options: &Options) -> Result<Self, Error> {
        let bytes =
            stream::read_all(stream::open(stream, options.encoding)?, options.len, MAX_MAP_BYTES)?;
        let (text, guessed_encoding) = document::decode_json(bytes);
        let map = match Self::parse(&text, options) {
            Err(error @ Error::Syntax { .. }) => match document::replace_non_finite_literals(&text)
            {
                Some(text) => Self::parse(&text, options),
                None => Err(error),
            },
            result => result,
        };
        Ok(Self { guessed_encoding, ..map? })
    }

    fn parse(text: &str, options: &Options) -> Result<Self, Error> {
        let document = Document::split(text)?;
        let parse = |&json| Feature::parse(json, &document, options.attribute.name.as_deref());
        let features: Option<Vec<_>> =
            document.features.par_iter().with_min_len(16).map(|json| parse(json).ok()).collect();
        // On failure, parse again sequentially to report the first error in file order.
        let features = match features {
            Some(features) => features,
            None => document.features.iter().map(parse).collect::<Result<_, _>>()?,
        };
        let texts =
            Vec::from_iter(features.iter().map(|feature| feature.property_value.as_deref()));
        let (attribute, values) =
            property::parse_attribute(&texts, options.attribute.is_categorical)?;

        let mut map = Self { attribute, ..Self::default() };
        for ((feature, value), json) in features.into_iter().zip(values).zip(&document.features) {
            map.points.extend(feature.points.into_iter().map(|shape| Piece { shape, value }));
            map.lines.extend(feature.lines.into_iter().map(|shape| Piece { shape, value }));
            map.polygons.extend(feature.polygons.into_iter().map(|shape| Piece { shape, value }));
            if feature.has_invalid_position {
                Faults::record(&mut map.bad_features, || document.locate(json).0);
            }
        }

        let rings = map.polygons.iter().flat_map(|polygon| &polygon.shape);
        let paths = map.lines.iter().map(|line| &line.shape).chain(rings).flatten();
        let positions = map.points.iter().map(|point| &point.shape).chain(paths);
        map.ranges = compute_axis_ranges(positions);
        let [[west, east], [south, north]] = map.ranges;
        if west > east {
            return Err(match text {
                _ if text.contains("\"esriGeometry") => Error::EsriJson,
                _ if text.contains("\"elements\"") && text.contains("\"lat\"") => {
                    Error::OverpassJson
                }
                _ => Error::NoGeometry,
            });
        }
        if let (Some(name), None, false) =
            (&options.attribute.name, &map.attribute, options.attribute.is_optional)
        {
            let available = property::list_names(&document.features);
            return Err(Error::NoSuchProperty { name: name.clone(), available });
        }
        // Allow a 1-degree margin, since rounding can put the poles slightly beyond 90 degrees.
        map.is_geographic = west.abs().max(east) <= 361.0 && south.abs().max(north) <= 91.0;
        Ok(map)
    }
}
