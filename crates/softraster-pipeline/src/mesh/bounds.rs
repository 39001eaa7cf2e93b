//! Axis-aligned bounding boxes.

use glam::{BVec3, DAffine3, DVec3, Vec3};

/// An axis-aligned bounding box (AABB). The default is [`Bounds::EMPTY`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The minimum coordinates.
    pub min: DVec3,
    /// The maximum coordinates.
    pub max: DVec3,
}

impl Default for Bounds {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl Bounds {
    /// The empty box, which is the identity of [`union`](Self::union).
    pub const EMPTY: Self = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };

    /// Returns the bounding box of the finite elements of `positions`.
    pub(super) fn from_positions(positions: &[Vec3]) -> Self {
        let (mut min, mut max) = (Vec3::INFINITY, Vec3::NEG_INFINITY);
        for &position in positions.iter().filter(|position| position.is_finite()) {
            (min, max) = (min.min(position), max.max(position));
        }
        Self { min: min.into(), max: max.into() }
    }

    /// Returns whether the box contains no points.
    pub fn is_empty(self) -> bool {
        !self.min.cmple(self.max).all()
    }

    /// Returns the center, or the origin if the box is empty.
    pub fn center(self) -> DVec3 {
        if self.is_empty() { DVec3::ZERO } else { self.min.midpoint(self.max) }
    }

    /// Returns the extent along each axis.
    pub fn size(self) -> DVec3 {
        (self.max - self.min).max(DVec3::ZERO)
    }

    /// Returns the eight corners.
    pub fn corners(self) -> [DVec3; 8] {
        let selects_max = |i: usize| BVec3::new(i & 1 != 0, i & 2 != 0, i & 4 != 0);
        std::array::from_fn(|i| DVec3::select(selects_max(i), self.max, self.min))
    }

    /// Returns the bounding box of `self` and `other`.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Returns the bounding box of this box after applying `transform`, or [`Bounds::EMPTY`] if the
    /// result is not finite.
    #[must_use]
    pub fn transformed(self, transform: DAffine3) -> Self {
        let center = transform.transform_point3(self.center());
        let half_extent = transform.matrix3.abs() * self.size() / 2.0;
        if self.is_empty() || !(center + half_extent).is_finite() {
            return Self::EMPTY;
        }
        Self { min: center - half_extent, max: center + half_extent }
    }
}

/// Computes the bounding box of the finite points.
impl FromIterator<DVec3> for Bounds {
    fn from_iter<I: IntoIterator<Item = DVec3>>(points: I) -> Self {
        let points = points.into_iter().filter(|point| point.is_finite());
        points.fold(Self::EMPTY, |bounds, point| bounds.union(Self { min: point, max: point }))
    }
}
