//! Fitting a view frustum to geometry.
//!
//! Each side plane of the frustum is translated until it touches the geometry. That needs only the
//! geometry's support function: its maximum dot product with the plane's normal.

use glam::{DQuat, DVec3};

/// The orientation and shape of a frustum whose position is to be found.
pub(crate) struct FitFrustum {
    pub(crate) rotation: DQuat,
    /// The vertical field of view, or `None` if orthographic.
    pub(crate) fov: Option<f64>,
    /// The usable distance from the image center to the right, left, top and bottom, in units of
    /// half the image height.
    pub(crate) extents: [f64; 4],
}

/// A fitted frustum, relative to the pivot from which the supports were measured.
pub(crate) struct FrustumFit {
    /// Half the height of the view volume at the pivot's depth.
    pub(crate) half_height: f64,
    /// How far the geometry extends from the pivot toward the camera.
    pub(crate) nearest: f64,
}

impl FitFrustum {
    fn compute_slope(&self) -> f64 {
        self.fov.map_or(0.0, |fov| libm::tan(fov / 2.0))
    }

    /// The unnormalized outward normals of the right, left, top, bottom and near planes.
    pub(crate) fn compute_plane_normals(&self) -> [DVec3; 5] {
        let axes = [DVec3::X, DVec3::NEG_X, DVec3::Y, DVec3::NEG_Y, DVec3::Z];
        std::array::from_fn(|i| {
            self.rotation
                * (axes[i] + DVec3::Z * self.compute_slope() * self.extents.get(i).unwrap_or(&0.0))
        })
    }

    /// The tightest fit with the pivot at the image center. `supports` follows [`Self::compute_plane_normals`].
    pub(crate) fn fit_centered(&self, supports: [f64; 5]) -> FrustumFit {
        let ratios = supports.iter().zip(self.extents).map(|(support, extent)| support / extent);
        FrustumFit { half_height: ratios.fold(0.0, f64::max), nearest: supports[4] }
    }

    /// The tightest fit if the camera may shift sideways by [`Self::centering_shift`].
    ///
    /// With shift s and half height h, the geometry is inside if `right - s.x <= h * extents[0]`
    /// and `left + s.x <= h * extents[1]`, and likewise in y. Adding each pair eliminates s.
    #[cfg(feature = "text")]
    pub(crate) fn fit_shifted(&self, [right, left, top, bottom, nearest]: [f64; 5]) -> FrustumFit {
        let horizontal = (right + left) / (self.extents[0] + self.extents[1]);
        let vertical = (top + bottom) / (self.extents[2] + self.extents[3]);
        FrustumFit { half_height: horizontal.max(vertical), nearest }
    }

    /// The view-space shift that centers the geometry in the usable part of the image.
    #[cfg(feature = "text")]
    pub(crate) fn centering_shift(&self, fit: &FrustumFit, supports: [f64; 5]) -> glam::DVec2 {
        let [right, left, top, bottom, _] = supports;
        let margin = fit.half_height * (self.extents[3] - self.extents[2]);
        glam::dvec2(right - left, top - bottom + margin) / 2.0
    }

    /// The distance from the pivot to a perspective camera, which stays at least 1% of `diameter`
    /// in front of the geometry.
    pub(crate) fn eye_distance(&self, fit: &FrustumFit, diameter: f64) -> f64 {
        (fit.half_height / self.compute_slope()).max(fit.nearest + diameter / 100.0)
    }
}
