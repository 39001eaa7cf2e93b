//! The members of a GeoJSON object.

use std::borrow::Cow;
use std::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{self, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::coordinates::Coordinates;

/// A feature, geometry or collection. Every member is optional.
#[derive(Deserialize)]
#[serde(expecting = "a GeoJSON object")]
pub(super) struct Object<'a> {
    #[serde(borrow, default, rename = "type")]
    pub(super) type_name: Option<Cow<'a, str>>,
    pub(super) coordinates: Option<Coordinates>,
    #[serde(borrow, default, deserialize_with = "deserialize_geometry")]
    pub(super) geometry: Option<Box<Object<'a>>>,
    pub(super) geometries: Option<Vec<Option<Object<'a>>>>,
    /// The features of a `FeatureCollection` that is nested in another.
    pub(super) features: Option<Vec<Option<Object<'a>>>>,
    pub(super) properties: Option<&'a RawValue>,
    pub(super) id: Option<&'a RawValue>,
}

/// Deserializes the `geometry` member, accepting `[]` and `""`, which some writers use for `null`.
fn deserialize_geometry<'de: 'a, 'a, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<Box<Object<'a>>>, D::Error> {
    struct GeometryVisitor;

    impl<'de> Visitor<'de> for GeometryVisitor {
        type Value = Option<Box<Object<'de>>>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a GeoJSON object")
        }

        fn visit_map<A: MapAccess<'de>>(self, members: A) -> Result<Self::Value, A::Error> {
            Box::deserialize(MapAccessDeserializer::new(members)).map(Some)
        }

        fn visit_unit<E: de::Error>(self) -> Result<Self::Value, E> {
            Ok(None)
        }

        fn visit_str<E: de::Error>(self, text: &str) -> Result<Self::Value, E> {
            let error = || E::invalid_type(de::Unexpected::Other("string"), &self);
            text.is_empty().then_some(None).ok_or_else(error)
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self::Value, A::Error> {
            match items.next_element::<IgnoredAny>()? {
                Some(_) => Err(de::Error::invalid_type(de::Unexpected::Seq, &self)),
                None => Ok(None),
            }
        }
    }

    deserializer.deserialize_any(GeometryVisitor)
}
