//! The description from which a camera is fitted.

use glam::{DQuat, DVec3};
use softraster_core::non_exhaustive::NonExhaustive;

use crate::NodeId;

/// The field of view of a fitted camera. A long lens has little perspective distortion.
const FITTED_FOV: f64 = 30_f64.to_radians();
/// The field of view for an explicit eye position, which may be close to the geometry.
const EXPLICIT_EYE_FOV: f64 = 45_f64.to_radians();

/// How to position a camera. What is left unset is fitted to the geometry.
///
/// [`fit`](Self::fit) gives the camera of a still image, and a [`CameraRig`](crate::CameraRig)
/// those of an animation. The defaults are the command's, for a model with +Y up.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct CameraOptions {
    /// The world's up axis, as a unit vector.
    pub up: DVec3,
    /// The side to look from, unless `eye` or `node` is set.
    pub view: ViewPreset,
    /// The camera position.
    pub eye: Option<DVec3>,
    /// The point at the image center. By default the geometry is centered.
    pub target: Option<DVec3>,
    /// The vertical field of view in radians. The default is 30°, or 45° with an `eye`.
    pub fov: Option<f64>,
    /// Whether the projection is orthographic. With `eye` and `fov`, the view is as high as the
    /// perspective one at the target.
    pub orthographic: bool,
    /// A node whose attached camera is used, with `fov` if that is set.
    pub node: Option<NodeId>,
    #[doc(hidden)]
    pub more: NonExhaustive,
}

impl Default for CameraOptions {
    fn default() -> Self {
        Self {
            up: DVec3::Y,
            view: ViewPreset::Iso,
            eye: None,
            target: None,
            fov: None,
            orthographic: false,
            node: None,
            more: NonExhaustive,
        }
    }
}

impl CameraOptions {
    /// The camera rotation in world space for `view`.
    pub(super) fn preset_rotation(&self, view: ViewPreset) -> DQuat {
        let (azimuth, elevation): (f64, f64) = match view {
            ViewPreset::Front => (0.0, 0.0),
            ViewPreset::Back => (180.0, 0.0),
            ViewPreset::Left => (-90.0, 0.0),
            ViewPreset::Right => (90.0, 0.0),
            ViewPreset::Top => (0.0, 90.0),
            ViewPreset::Bottom => (0.0, -90.0),
            // The diagonal of a cube: the elevation is atan(1 / sqrt(2)).
            ViewPreset::Iso if self.orthographic => (45.0, 35.264_389_682_754_654),
            ViewPreset::Iso => (35.0, 22.0),
        };
        let y_up = DQuat::from_rotation_y(azimuth.to_radians())
            * DQuat::from_rotation_x(-elevation.to_radians());
        DQuat::from_rotation_arc(DVec3::Y, self.up) * y_up
    }

    /// The vertical field of view, whether or not the projection is orthographic.
    pub(super) fn fov_or_default(&self) -> f64 {
        self.fov.unwrap_or(if self.eye.is_some() { EXPLICIT_EYE_FOV } else { FITTED_FOV })
    }
}

/// A standard view direction. The front faces +Z if +Y is up and -Y if +Z is up; the right is +X.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ViewPreset {
    /// From the front.
    Front,
    /// From behind.
    Back,
    /// From the left.
    Left,
    /// From the right.
    Right,
    /// From above.
    Top,
    /// From below.
    Bottom,
    /// A three-quarter view at 35° azimuth and 22° elevation, or true isometric if orthographic.
    #[default]
    Iso,
}
