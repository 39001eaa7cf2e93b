//! The `coordinates` member of a geometry. It is parsed untyped, since `type` may come after it.

use std::fmt;

use serde::de::{Deserialize, Deserializer, Error, SeqAccess, Visitor};

pub(super) enum Coordinates {
    /// NaN for `null` or a non-numeric string.
    Number(f64),
    /// Both coordinates are NaN unless the array starts with two finite numbers.
    Position([f64; 2]),
    /// An array whose first item is a position.
    Path(Vec<[f64; 2]>),
    List(Vec<Coordinates>),
}

impl Coordinates {
    fn into_position(self) -> [f64; 2] {
        if let Self::Position(position) = self { position } else { [f64::NAN; 2] }
    }

    /// Calls `visit` with each innermost list of paths. A bare path or position counts as a list
    /// of one path, since some writers use too few or too many levels of nesting.
    pub(super) fn for_each_path_list(self, visit: &mut impl FnMut(Vec<Vec<[f64; 2]>>)) {
        match self {
            Self::Number(_) => {}
            Self::Position(position) => visit(vec![vec![position]]),
            Self::Path(path) => visit(vec![path]),
            Self::List(items) => {
                let mut paths = Vec::new();
                for item in items {
                    match item {
                        Self::Path(path) => paths.push(path),
                        other => other.for_each_path_list(visit),
                    }
                }
                visit(paths);
            }
        }
    }
}

impl<'de> Deserialize<'de> for Coordinates {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(CoordinatesVisitor)
    }
}

struct CoordinatesVisitor;

impl<'de> Visitor<'de> for CoordinatesVisitor {
    type Value = Coordinates;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of coordinates")
    }

    fn visit_f64<E: Error>(self, value: f64) -> Result<Coordinates, E> {
        Ok(Coordinates::Number(value))
    }

    fn visit_i64<E: Error>(self, value: i64) -> Result<Coordinates, E> {
        self.visit_f64(value as f64)
    }

    fn visit_u64<E: Error>(self, value: u64) -> Result<Coordinates, E> {
        self.visit_f64(value as f64)
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Coordinates, E> {
        self.visit_f64(text.trim().parse().unwrap_or(f64::NAN))
    }

    fn visit_unit<E: Error>(self) -> Result<Coordinates, E> {
        self.visit_f64(f64::NAN)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Coordinates, A::Error> {
        Ok(match items.next_element()? {
            Some(Coordinates::Number(x)) => {
                let mut position = [f64::NAN; 2];
                if let Some(second) = items.next_element()? {
                    match second {
                        Coordinates::Number(y) if x.is_finite() && y.is_finite() => {
                            position = [x, y]
                        }
                        _ => {}
                    }
                    while items.next_element::<Coordinates>()?.is_some() {}
                }
                Coordinates::Position(position)
            }
            Some(Coordinates::Position(first)) => {
                let mut path = vec![first];
                while let Some(item) = items.next_element::<Coordinates>()? {
                    path.push(item.into_position());
                }
                Coordinates::Path(path)
            }
            Some(first) => {
                let mut list = vec![first];
                while let Some(item) = items.next_element()? {
                    list.push(item);
                }
                Coordinates::List(list)
            }
            None => Coordinates::List(Vec::new()),
        })
    }
}
