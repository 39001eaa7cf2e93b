//! Vector shapes, stroke expansion and dashing.

mod dash;
mod geometry;
mod stroke;
mod subpath;

pub use geometry::{Polyline, Shape};
pub(crate) use stroke::{Stroker, stroke_inflation_radius};
