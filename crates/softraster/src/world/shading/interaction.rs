//! The input of the reflection models.

use crate::shader::*;

/// The geometry and base color at a shading point. Directions are unit vectors.
#[derive(Clone, Copy)]
pub(super) struct SurfaceInteraction<L: Lanes> {
    pub(super) position: Vec3<L>,
    pub(super) normal: Vec3<L>,
    /// The direction from the point to the camera.
    pub(super) view: Vec3<L>,
    pub(super) base_color: Vec3<L>,
    /// The fraction of ambient and environment light that reaches the point.
    pub(super) occlusion: Float<L>,
}
