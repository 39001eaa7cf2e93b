//! What to render, and how.

use softraster_core::non_exhaustive::NonExhaustive;

use super::exposure::Exposure;
use super::point_size::choose_point_size;
use crate::{Color, CullMode, FillMode, PreparedWorld, Shading, Theme, World};

/// The settings of a [`WorldRenderer`](crate::WorldRenderer). The defaults are the command's.
#[derive(Clone, Debug)]
#[must_use]
pub struct RenderOptions {
    /// The width and height in pixels. The default is 1024 by 768.
    pub size: (u32, u32),
    /// The background, the title and the font, and whether to use 4x MSAA.
    pub theme: Theme,
    /// The buffers to render. The default is color alone.
    pub outputs: Outputs,
    /// Overrides the shading model and fill mode of every material.
    pub mode: Option<RenderMode>,
    /// Overrides the cull mode of every material.
    pub cull: Option<CullMode>,
    /// Replaces all materials, textures and vertex colors by plastic of this color.
    pub color: Option<Color>,
    /// The diameter of points in pixels, for materials that leave theirs at 1. `None` derives it
    /// from the spacing of the vertices.
    pub point_size: Option<f64>,
    /// The exposure of the world's own lights. `None` measures it.
    pub exposure: Option<Exposure>,
    #[doc(hidden)]
    pub more: NonExhaustive,
}

impl Default for RenderOptions {
    fn default() -> Self {
        Self {
            size: (1024, 768),
            theme: Theme::default(),
            outputs: Outputs::COLOR,
            mode: None,
            cull: None,
            color: None,
            point_size: None,
            exposure: None,
            more: NonExhaustive,
        }
    }
}

impl RenderOptions {
    /// Returns the options with the automatic point size and exposure fixed at their values for
    /// `world`. Resolve them once for an animation, so that they do not vary between frames.
    pub fn resolve(&self, world: &World) -> Self {
        self.resolve_prepared(&PreparedWorld::new(world))
    }

    pub(super) fn resolve_prepared(&self, world: &PreparedWorld<'_>) -> Self {
        let draws_vertices = self.mode == Some(RenderMode::Points);
        let point_size = || choose_point_size(world, self.size, draws_vertices);
        Self {
            point_size: Some(self.point_size.unwrap_or_else(point_size)),
            exposure: Some(self.exposure.unwrap_or_else(|| Exposure::measure(world))),
            ..self.clone()
        }
    }
}

/// A set of buffers in a [`RenderOutput`](crate::RenderOutput). Combine sets with `|`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Outputs(u8);

impl Outputs {
    /// The shaded image.
    pub const COLOR: Self = Self(1);
    /// The distance to the nearest surface.
    pub const DEPTH: Self = Self(2);

    /// Whether this set includes all of `other`.
    pub fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }
}

impl std::ops::BitOr for Outputs {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// A shading model and fill mode that replace those of the materials.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RenderMode {
    /// Faces with this shading model.
    Shaded(Shading),
    /// Unlit edges.
    Wireframe,
    /// Unlit vertices.
    Points,
}

impl RenderMode {
    pub(super) fn to_shading_and_fill(self) -> (Shading, FillMode) {
        match self {
            Self::Shaded(shading) => (shading, FillMode::Faces),
            Self::Wireframe => (Shading::Unlit, FillMode::Wireframe),
            Self::Points => (Shading::Unlit, FillMode::Points),
        }
    }
}
