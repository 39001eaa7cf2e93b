//! The fixed-function state of a draw.

use crate::non_exhaustive::NonExhaustive;
use crate::{BlendMode, Rect};

/// Face culling: which triangles are discarded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum CullMode {
    /// No culling: front and back faces are drawn.
    None,
    /// Culls triangles that face away from the camera.
    #[default]
    Back,
    /// Culls triangles that face the camera.
    Front,
}

/// The polygon mode: whether a mesh is drawn as faces, edges or vertices.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FillMode {
    /// Draws each primitive whole.
    #[default]
    Faces,
    /// Draws the three edges of each triangle that is not culled.
    Wireframe,
    /// Draws each vertex of the mesh once, as a point.
    Points,
}

/// The depth compare function: a sample is drawn if its new depth compares like this with the
/// stored depth.
///
/// Depth is reversed-Z: 1 is the near plane and 0 is the far plane, so greater is nearer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the variants are the standard compare functions")]
pub enum DepthCompare {
    Never,
    Less,
    Equal,
    LessOrEqual,
    Greater,
    NotEqual,
    /// Nearer samples occlude farther ones. At equal depth, the later primitive wins.
    #[default]
    GreaterOrEqual,
    Always,
}

/// The polygon offset that is added to a draw's depth, as for a decal. Positive values are nearer.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DepthBias {
    /// A constant offset, in depth units.
    pub constant: f32,
    /// A factor for the triangle's maximum depth slope: the larger of its depth changes per pixel
    /// in x and in y.
    pub slope: f32,
}

/// The fixed-function state of a [`Draw`](crate::Draw). The default draws opaque front faces, with
/// depth test and depth writes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DrawState {
    /// The faces to cull.
    pub cull: CullMode,
    /// Whether front faces have clockwise winding, as under a mirroring transform.
    pub clockwise: bool,
    /// Whether faces, edges or vertices are drawn.
    pub fill: FillMode,
    /// The diameter of a point in pixels, rounded to an integer from 1 to 255. Points are never
    /// multisampled.
    pub point_size: f32,
    /// The width of a line in pixels, up to 255; 0 counts as 1. Without multisampling, a line no
    /// wider than 1 covers the same pixels as [`Canvas::draw_line`](crate::Canvas::draw_line).
    pub line_width: f32,
    /// The depth compare function.
    pub depth_test: DepthCompare,
    /// Whether samples that pass write their depth, and their primitive id if one is attached.
    pub depth_write: bool,
    /// The offset that is added to depth before the depth test.
    pub depth_bias: DepthBias,
    /// The alpha test: fragments with a lower alpha are discarded, and write neither color nor
    /// depth. 0 disables the test.
    pub alpha_cutoff: f32,
    /// The blend mode. The default, `Replace`, is the fastest, because occluded fragments are never
    /// shaded.
    pub blend: BlendMode,
    /// Whether samples that pass write their color. A shadow map needs only depth.
    pub color_write: bool,
    /// The rectangle that normalized device coordinates map to. `None` is the whole framebuffer.
    pub viewport: Option<Rect>,
    /// The scissor rectangle: pixels outside it are not modified.
    pub scissor: Rect,
    #[doc(hidden)]
    pub more: NonExhaustive,
}

impl DrawState {
    /// The default state with source-over blending and no depth writes. Submit such draws back to
    /// front.
    pub fn translucent() -> Self {
        Self { blend: BlendMode::SourceOver, depth_write: false, ..Self::default() }
    }
}

impl Default for DrawState {
    fn default() -> Self {
        Self {
            cull: CullMode::Back,
            clockwise: false,
            fill: FillMode::Faces,
            point_size: 1.0,
            line_width: 1.0,
            depth_test: DepthCompare::default(),
            depth_write: true,
            depth_bias: DepthBias::default(),
            alpha_cutoff: 0.0,
            blend: BlendMode::Replace,
            color_write: true,
            viewport: None,
            scissor: Rect::EVERYTHING,
            more: NonExhaustive,
        }
    }
}
