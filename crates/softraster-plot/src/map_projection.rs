//! Map projections.

use crate::batch::Point;

/// The latitude limit of Web Mercator in degrees, at which the projected world is square.
const MERCATOR_MAX_LATITUDE: f64 = 85.051_128_779_806_6;

/// The projection of longitude and latitude.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum MapProjection {
    /// Equirectangular, with the standard parallel at the central latitude of the plot. Data that
    /// is not geographic is not projected.
    #[default]
    Equirectangular,
    /// Web Mercator. Latitudes are clamped to ±85.05 degrees.
    Mercator,
}

/// Transforms data coordinates to projected coordinates, with y up. The default is the identity.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Projector {
    pub(crate) is_mercator: bool,
    /// Whether 360 is added to negative longitudes, which centers the map on 180 degrees.
    pub(crate) wraps_longitude: bool,
    /// The longitude of the map's western edge, at which lines are cut. `None` if the data is not
    /// geographic.
    pub(crate) cut_longitude: Option<f64>,
}

impl Projector {
    /// Whether [`project`](Self::project) calls transcendental functions.
    pub(crate) fn is_expensive(self) -> bool {
        self.is_mercator
    }

    #[inline(always)]
    pub(crate) fn project(self, [x, y]: Point) -> Point {
        [
            if self.wraps_longitude && x < 0.0 { x + 360.0 } else { x },
            if self.is_mercator { project_mercator(y) } else { y },
        ]
    }

    /// The inverse of [`project`](Self::project), except that longitudes above 180 are not wrapped.
    pub(crate) fn unproject(self, [x, y]: Point) -> Point {
        [x, if self.is_mercator { libm::atan(libm::sinh(y.to_radians())).to_degrees() } else { y }]
    }
}

/// Returns the Mercator y of `latitude`, in degrees of longitude. Clamping moves polar points to
/// the edge of the map, where they remain visible.
fn project_mercator(latitude: f64) -> f64 {
    let clamped = latitude.clamp(-MERCATOR_MAX_LATITUDE, MERCATOR_MAX_LATITUDE);
    libm::atanh(libm::sin(clamped.to_radians())).to_degrees()
}
