//! Triangle setup and line setup for one tile, on top of the 2D edge functions and line stepper.
//!
//! This is branchless scalar code. `primitive_assembly` runs it in loops over SoA columns, which
//! the compiler auto-vectorizes.

use super::depth::DepthPlane;
use super::multisample::MAX_SAMPLE_OFFSET;
use super::prepared_draw::{PreparedDraw, RasterPrimitive};
use super::state::DepthBias;
use crate::Rect;
use crate::raster::line::LineSteps;
use crate::raster::triangle::{Triangle, TriangleEdges, snap_to_subpixel};
use crate::simd::*;

soa_struct! {
    /// A screen-space triangle, or a line with its second vertex repeated.
    pub(super) struct ScreenPrimitive {
        /// The x, y and depth of each vertex.
        pub(super) vertices: [[f32; 3]; 3],
        /// The index of the primitive in the tile's bin.
        pub(super) entry_index: u32,
    }
}

impl ScreenPrimitive {
    #[inline(always)]
    fn to_f64(self) -> [[f64; 3]; 3] {
        let [p, q, r] = self.vertices;
        let widen = |[x, y, z]: [f32; 3]| [f64::from(x), f64::from(y), f64::from(z)];
        [widen(p), widen(q), widen(r)]
    }
}

/// The setup inputs that are constant for one draw in one tile.
#[derive(Clone, Copy)]
pub(super) struct SetupParams {
    pub(super) tile_rect: Rect,
    /// The intersection of the tile and the draw's clip rectangle.
    pub(super) clip: Rect,
    bias: DepthBias,
    cull_sign: f64,
    /// The largest offset of a sample from its pixel center, in pixels.
    sample_margin: f64,
}

impl SetupParams {
    pub(super) fn new(draw: &PreparedDraw<'_>, tile_rect: Rect, sample_count: usize) -> Self {
        let is_triangle = draw.primitive == RasterPrimitive::Triangle;
        Self {
            tile_rect,
            clip: tile_rect.intersect(draw.clip),
            bias: draw.state.depth_bias,
            cull_sign: if is_triangle { draw.cull_sign.into() } else { 0.0 },
            sample_margin: if sample_count == 1 { 0.0 } else { MAX_SAMPLE_OFFSET },
        }
    }
}

/// A primitive that is ready for rasterization in one tile.
pub(super) trait PrimitiveSetup: Soa {
    fn new(primitive: ScreenPrimitive, params: SetupParams) -> Self;
}

soa_struct! {
    /// The result of triangle setup: edge equations, bounds and the depth plane.
    pub(super) struct TriangleSetup {
        pub(super) edges: TriangleEdges,
        /// The half-open range of pixel columns that may be covered. Empty if culled.
        pub(super) x_range: [i32; 2],
        /// The half-open range of sample y, in eighths of a pixel from the center of row 0.
        pub(super) y_range_eighths: [i32; 2],
        pub(super) depth: DepthPlane,
    }
}

impl PrimitiveSetup for TriangleSetup {
    #[inline(always)]
    fn new(primitive: ScreenPrimitive, params: SetupParams) -> Self {
        let SetupParams { tile_rect, clip, bias, cull_sign, sample_margin } = params;
        let [p, q, r] = primitive.to_f64();
        let (a, b, c) = (
            snap_to_subpixel([p[0], p[1]]),
            snap_to_subpixel([q[0], q[1]]),
            snap_to_subpixel([r[0], r[1]]),
        );
        let (edges, [top, bottom]) = Triangle::new([a, b, c]).near_edges();

        // Snapped differences have 25 bits, so the signed area is exact in `f64`.
        let ab = [b[0] - a[0], b[1] - a[1], q[2] - p[2]];
        let ac = [c[0] - a[0], c[1] - a[1], r[2] - p[2]];
        let area = ab[0] * ac[1] - ab[1] * ac[0];
        let is_visible = (area != 0.0) & (area * cull_sign <= 0.0);
        let inverse_area = area.recip();
        let gradient = [
            (ab[2] * ac[1] - ab[1] * ac[2]) * inverse_area,
            (ab[0] * ac[2] - ab[2] * ac[0]) * inverse_area,
        ];

        let min_x = min_select(min_select(a[0], b[0]), c[0]);
        let max_x = max_select(max_select(a[0], b[0]), c[0]);
        let left = ceil(min_x - (0.5 + sample_margin)).max(clip.left);
        let right = ceil(max_x - (0.5 - sample_margin)).min(clip.right);
        Self {
            edges,
            x_range: [left, if is_visible { right } else { left }],
            y_range_eighths: [
                ceil(8.0 * top).max(8 * clip.top - 4),
                ceil(8.0 * bottom).min(8 * clip.bottom - 4),
            ],
            depth: DepthPlane::new([[a[0], a[1], p[2]], q, r], gradient, bias, tile_rect),
        }
    }
}

soa_struct! {
    /// The result of line setup for a one-pixel line.
    pub(super) struct HairlineSetup {
        pub(super) steps: LineSteps,
        pub(super) depth: DepthPlane,
    }
}

impl PrimitiveSetup for HairlineSetup {
    #[inline(always)]
    fn new(
        primitive: ScreenPrimitive,
        SetupParams { tile_rect, clip, bias, .. }: SetupParams,
    ) -> Self {
        let vertices @ [p, q, _] = primitive.to_f64();
        let endpoints = [[floor(p[0]), floor(p[1])], [floor(q[0]), floor(q[1])]];
        let (dx, dy) = (q[0] - p[0], q[1] - p[1]);
        // The lower bound prevents division by 0 for a line that projects to a point.
        let depth_scale = (q[2] - p[2]) / max_select(dx * dx + dy * dy, 1e-12);
        Self {
            steps: LineSteps::from_aliased_line(endpoints, false, clip).clip_minor(clip, 0.0),
            depth: DepthPlane::new(vertices, [dx * depth_scale, dy * depth_scale], bias, tile_rect),
        }
    }
}

/// The two triangles of a line that is `width` pixels wide, with butt caps.
#[inline(always)]
pub(super) fn expand_wide_line([p, q]: [[f32; 3]; 2], width: f32) -> [[[f32; 3]; 3]; 2] {
    let (dx, dy) = (q[0] - p[0], q[1] - p[1]);
    let scale = 0.5 * width / max_select((dx * dx + dy * dy).sqrt(), 1e-9);
    let offset = |[x, y, z]: [f32; 3], scale: f32| [x - dy * scale, y + dx * scale, z];
    let (a, b, c, d) = (offset(p, scale), offset(p, -scale), offset(q, -scale), offset(q, scale));
    [[a, b, c], [a, c, d]]
}
