//! Light sources.

use glam::Vec3;

use crate::shader::TextureMap;
use softraster_core::non_exhaustive::NonExhaustive;

/// The emission pattern of a [`Light`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum LightKind {
    /// Uniform radiance from all directions. At intensity 1, a diffuse surface has its base color.
    Ambient,
    /// Parallel rays along the node's -Z. At intensity π and normal incidence, a diffuse surface has
    /// its base color.
    Directional,
    /// Omnidirectional, with inverse-square falloff. At distance 1 it equals a directional light of
    /// the same intensity.
    Point,
    /// A point light restricted to a cone around the node's -Z.
    Spot {
        /// The angle from the axis at which the falloff begins, in radians.
        inner: f32,
        /// The angle from the axis at which the intensity reaches zero, in radians.
        outer: f32,
    },
}

/// A light, in the units of glTF's punctual lights. The [`Node`](crate::Node) that holds it gives its
/// position and direction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    /// The emission pattern.
    pub kind: LightKind,
    /// Linear color times intensity.
    pub color: Vec3,
    /// The distance at which a point or spot light reaches zero. May be infinite.
    pub range: f32,
    #[doc(hidden)]
    pub more: NonExhaustive,
}

impl Light {
    /// A white light with infinite range.
    pub fn new(kind: LightKind, intensity: f32) -> Self {
        Self { kind, color: Vec3::splat(intensity), range: f32::INFINITY, more: NonExhaustive }
    }
}

/// The image-based light of a [`World`](crate::World). It illuminates surfaces and appears in
/// reflections, but is not drawn as a background.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum Environment {
    /// No environment light.
    None,
    /// A gray studio with soft key, fill and rim lights, fixed relative to the camera.
    #[default]
    Studio,
    /// An equirectangular panorama, as [`TextureMap::sample_direction`] reads it. Its mip levels
    /// approximate the prefiltering for rough surfaces.
    Panorama(TextureMap),
}
