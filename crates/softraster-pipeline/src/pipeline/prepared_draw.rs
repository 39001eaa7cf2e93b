//! A draw with its state resolved against one framebuffer.

use super::depth::DepthTest;
use super::draw::Draw;
use super::framebuffer::{AttachmentMask, TargetInfo};
use super::multisample::MAX_SAMPLE_OFFSET;
use super::program::{ShaderProgram, VaryingLayout};
use super::state::{CullMode, DrawState, FillMode};
use crate::shader::{Lanes, Vec2, Vec4};
use crate::simd::clamp_nan_to_low;
use crate::{BlendMode, Mesh, Rect, Topology};

/// The kind of primitive that tiles rasterize, after the fill mode is applied.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum RasterPrimitive {
    /// A disc, `size` pixels in diameter, that was shaded during binning.
    Point {
        size: i32,
    },
    /// A one-pixel line, rasterized by the 2D line stepper.
    Hairline,
    /// A line rasterized as two triangles.
    WideLine {
        width: f32,
    },
    Triangle,
}

impl RasterPrimitive {
    /// The maximum distance, in pixels, from the convex hull of the vertices to the center of a
    /// pixel that the primitive touches.
    fn margin(self, is_multisampled: bool) -> f32 {
        let sample_margin = if is_multisampled { MAX_SAMPLE_OFFSET as f32 } else { 0.0 };
        // Lines are binned by their snapped endpoints but drawn from the exact ones: hence 0.01.
        match self {
            Self::Point { .. } | Self::Triangle => sample_margin,
            Self::Hairline => 0.51,
            Self::WideLine { width } => sample_margin + width / 2.0 + 0.01,
        }
    }
}

pub(super) struct PreparedDraw<'a> {
    /// The index in the caller's list, which also counts draws that were dropped as empty.
    pub(super) source_index: u32,
    pub(super) mesh: &'a Mesh,
    pub(super) program: &'a dyn ShaderProgram,
    pub(super) state: &'a DrawState,
    pub(super) instance_count: u32,
    pub(super) layout: VaryingLayout,
    /// The mesh's topology and indices, or non-indexed points for `FillMode::Points`.
    pub(super) topology: Topology,
    pub(super) indices: Option<&'a [u32]>,
    pub(super) primitive: RasterPrimitive,
    /// The value of [`RasterPrimitive::margin`].
    pub(super) margin: f32,
    /// The intersection of the framebuffer's clip, the viewport and the scissor. Never empty.
    pub(super) clip: Rect,
    /// The sign of a front face's screen-space area, with y pointing down.
    pub(super) front_sign: f32,
    /// The sign of the screen-space area of triangles to cull, or 0.0 for `CullMode::None`.
    pub(super) cull_sign: f32,
    pub(super) depth_test: DepthTest,
    /// The attachments that this draw writes.
    pub(super) writes: AttachmentMask,
    /// Whether the fragment shader runs, for color or for the alpha test.
    pub(super) is_shaded: bool,
    /// Half the viewport's size, with y negated.
    viewport_scale: glam::Vec2,
    viewport_center: glam::Vec2,
}

impl<'a> PreparedDraw<'a> {
    /// Returns `None` if the draw cannot change any pixel.
    pub(super) fn new(draw: &'a Draw<'_>, source_index: u32, target: TargetInfo) -> Option<Self> {
        let TargetInfo { is_multisampled, attachments, .. } = target;
        let Draw { mesh, ref state, instance_count, .. } = *draw;
        let (topology, indices) = match state.fill {
            FillMode::Points => (Topology::Points, None),
            _ => (mesh.topology(), mesh.indices()),
        };
        let width = if state.line_width > 0.0 { state.line_width.min(255.0) } else { 1.0 };
        let primitive = match (topology, state.fill) {
            (Topology::Points, _) => RasterPrimitive::Point {
                size: (clamp_nan_to_low(state.point_size, 1.0, 255.0) + 0.5) as i32,
            },
            (Topology::Triangles, FillMode::Faces) => RasterPrimitive::Triangle,
            _ if width <= 1.0 && !is_multisampled => RasterPrimitive::Hairline,
            _ => RasterPrimitive::WideLine { width },
        };
        let front_sign = if state.clockwise { 1.0 } else { -1.0 };
        let cull_sign = match state.cull {
            CullMode::None => 0.0,
            CullMode::Back => -front_sign,
            CullMode::Front => front_sign,
        };
        let viewport = state.viewport.unwrap_or(target.bounds);
        let half_size = glam::dvec2(viewport.width().into(), viewport.height().into()) / 2.0;
        let center = glam::dvec2(viewport.left.into(), viewport.top.into()) + half_size;
        let writes = AttachmentMask {
            rgba8: attachments.rgba8 && state.color_write,
            floats: attachments.floats && state.color_write,
            id: attachments.id && state.depth_write,
        };
        let prepared = Self {
            source_index,
            mesh,
            program: &*draw.program,
            state,
            instance_count,
            layout: draw.program.layout(),
            topology,
            indices,
            primitive,
            margin: primitive.margin(is_multisampled),
            clip: target.clip.intersect(viewport).intersect(state.scissor),
            front_sign,
            cull_sign,
            depth_test: DepthTest::new(state.depth_test)?,
            writes,
            is_shaded: writes.rgba8 || writes.floats || state.alpha_cutoff > 0.0,
            viewport_scale: half_size.with_y(-half_size.y).as_vec2(),
            viewport_center: center.as_vec2(),
        };
        let has_primitives = instance_count > 0 && prepared.primitive_count() > 0;
        (has_primitives && !prepared.clip.is_empty()).then_some(prepared)
    }

    /// The number of primitives per instance.
    pub(super) fn primitive_count(&self) -> usize {
        self.indices.map_or(self.mesh.positions().len(), <[u32]>::len) / self.topology.corners()
    }

    /// Whether fragments need barycentrics, for their varyings or for the facing of a triangle.
    #[inline(always)]
    pub(super) fn needs_barycentrics(&self) -> bool {
        let is_triangle = self.primitive == RasterPrimitive::Triangle;
        self.is_shaded && (is_triangle || self.layout.component_count > 0)
    }

    /// The attribute slots stored per vertex: only the position, unless the fragment shader runs.
    #[inline(always)]
    pub(super) fn stored_slot_count(&self) -> usize {
        if self.is_shaded { self.layout.slot_count() } else { 1 }
    }

    /// Whether the draw can go through the visibility buffer, which defers shading until occlusion
    /// is known. Blending and the alpha test need every fragment shaded in order.
    pub(super) fn is_deferred(&self) -> bool {
        let is_alpha_tested = self.state.alpha_cutoff > 0.0;
        !is_alpha_tested && (self.state.blend == BlendMode::Replace || !self.is_shaded)
    }

    /// Applies the viewport transform to a clip-space position, before the perspective divide:
    /// dividing the result's x and y by w gives pixels.
    #[inline(always)]
    pub(super) fn apply_viewport<L: Lanes>(&self, Vec4 { x, y, z, w }: Vec4<L>) -> Vec4<L> {
        (Vec2 { x, y } * self.viewport_scale + w * self.viewport_center).extend(z).extend(w)
    }
}
