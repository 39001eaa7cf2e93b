//! Parsing one feature and flattening its geometry into points, lines and polygons.

use super::Error;
use super::coordinates::Coordinates;
use super::document::Document;
use super::object::Object;
use super::property;

type Path = Vec<[f64; 2]>;

#[derive(Default)]
pub(super) struct Feature {
    pub(super) points: Path,
    pub(super) lines: Vec<Path>,
    pub(super) polygons: Vec<Vec<Path>>,
    /// The value of the requested property, if the feature has that property.
    pub(super) property_value: Option<Box<str>>,
    pub(super) has_invalid_position: bool,
}

impl Feature {
    pub(super) fn parse(
        json: &str,
        document: &Document<'_>,
        property_name: Option<&str>,
    ) -> Result<Self, Error> {
        let object: Option<Object<'_>> =
            serde_json::from_str(json).map_err(|error| document.to_syntax_error(json, &error))?;
        let mut feature = Self::default();
        if let Some(object) = object {
            feature.property_value =
                property_name.and_then(|name| property::find_value(&object, name));
            feature.add_object(object).map_err(|name| match &*name {
                "Topology" => Error::TopoJson,
                _ => Error::UnknownType { line: document.locate(json).0, name },
            })?;
        }
        Ok(feature)
    }

    /// Adds all geometry in an object, recursively. The error is the name of an unknown type.
    fn add_object(
        &mut self,
        Object { type_name, coordinates, geometry, geometries, features, .. }: Object<'_>,
    ) -> Result<(), String> {
        let type_name = type_name.unwrap_or_default();
        let coordinates = coordinates
            .filter(|value| !matches!(value, Coordinates::List(list) if list.is_empty()));
        let is_any_of =
            |names: [&str; 2]| names.iter().any(|name| type_name.eq_ignore_ascii_case(name));
        let add_paths = if is_any_of(["Point", "MultiPoint"]) {
            Self::add_points
        } else if is_any_of(["LineString", "MultiLineString"]) {
            Self::add_lines
        } else if is_any_of(["Polygon", "MultiPolygon"]) {
            Self::add_polygon
        } else if type_name == "Topology" || (coordinates.is_some() && type_name != "Feature") {
            return Err(type_name.into_owned());
        } else {
            let members = geometries.into_iter().chain(features).flatten().flatten();
            let mut members = geometry.map(|boxed| *boxed).into_iter().chain(members);
            return members.try_for_each(|member| self.add_object(member));
        };
        if let Some(coordinates) = coordinates {
            coordinates.for_each_path_list(&mut |paths| {
                self.has_invalid_position |= paths.iter().flatten().any(is_invalid);
                add_paths(self, paths);
            });
        }
        Ok(())
    }

    fn add_points(&mut self, paths: Vec<Path>) {
        self.points.extend(paths.into_iter().flatten().filter(|position| !is_invalid(position)));
    }

    fn add_lines(&mut self, paths: Vec<Path>) {
        self.lines.extend(paths);
    }

    /// Drops invalid positions, closes each ring, and applies the winding order of RFC 7946.
    fn add_polygon(&mut self, mut rings: Vec<Path>) {
        rings.retain_mut(|ring| {
            ring.retain(|position| !is_invalid(position));
            !ring.is_empty()
        });
        for (index, ring) in rings.iter_mut().enumerate() {
            if ring.first() != ring.last() {
                ring.push(ring[0]);
            }
            if is_counterclockwise(ring) != (index == 0) {
                ring.reverse();
            }
        }
        self.polygons.extend((!rings.is_empty()).then_some(rings));
    }
}

fn is_invalid(position: &[f64; 2]) -> bool {
    position[0].is_nan()
}

/// Tests the sign of the shoelace area. Coordinates are relative to the first vertex, which avoids
/// cancellation in small rings.
fn is_counterclockwise(ring: &[[f64; 2]]) -> bool {
    let [x, y] = ring[0];
    let cross = |&[[x0, y0], [x1, y1]]: &[[f64; 2]; 2]| (x0 - x) * (y1 - y) - (x1 - x) * (y0 - y);
    ring.array_windows().map(cross).sum::<f64>() > 0.0
}
