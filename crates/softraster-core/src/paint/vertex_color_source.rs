//! Paint sources that interpolate vertex attributes across a triangle: Gouraud shading and affine
//! texture mapping.

use kurbo::Affine;

use super::blend::{OPAQUE, modulate};
use super::plane_equations::PlaneEquations;
use super::sampler::Sampler;
use super::{PaintSource, Texture};
use crate::simd::*;

/// Returns the affine transform that maps (0, 0), (1, 0) and (0, 1) to `p`, `q` and `r`.
#[inline(always)]
fn triangle_basis([p, q, r]: [[f64; 2]; 3]) -> Affine {
    Affine::new([q[0] - p[0], q[1] - p[1], r[0] - p[0], r[1] - p[1], p[0], p[1]])
}

/// Gouraud shading. Vertex colors are weighted by alpha, so a transparent vertex contributes no
/// color.
#[derive(Clone, Copy)]
pub(crate) struct VertexColorSource {
    /// The barycentric weights of the second and third vertices.
    barycentrics: PlaneEquations,
    /// For each channel: the value at the first vertex, and the deltas to the second and third.
    channels: [[f32; 3]; 4],
    /// The alpha in the top byte, if it is equal at all three vertices.
    alpha: Option<u32>,
}

impl VertexColorSource {
    #[inline(always)]
    pub(crate) fn new(vertices: [[f64; 2]; 3], [p, q, r]: [u32; 3]) -> Self {
        let mut channels = [[0.0; 3]; 4];
        for (channel, shift) in channels.iter_mut().zip([0, 8, 16, 24]) {
            let channel_value = |color: u32| f32::from((color >> shift) as u8);
            *channel = [
                channel_value(p),
                channel_value(q) - channel_value(p),
                channel_value(r) - channel_value(p),
            ];
        }
        let alpha = ((p ^ q | p ^ r) & OPAQUE == 0).then_some(p & OPAQUE);
        Self {
            barycentrics: PlaneEquations::new(triangle_basis(vertices).inverse(), vertices[0]),
            channels,
            alpha,
        }
    }
}

impl PaintSource for VertexColorSource {
    #[inline(always)]
    fn shade_span<S: Simd>(&self, simd: S, x: i32, y: i32) -> u32x16<S> {
        let [mut weight1, mut weight2] = self.barycentrics.evaluate(simd, x, y);
        let mut color = u32x16::splat(simd, self.alpha.unwrap_or_default());
        if self.alpha.is_none() {
            let [base, delta1, delta2] = self.channels[3];
            let alpha = weight1 * delta1 + weight2 * delta2 + base;
            color = round_lanes_to_u8(alpha) << 24;
            let inverse_alpha = 1.0 / alpha;
            (weight1, weight2) = (
                weight1 * (base + delta1) * inverse_alpha,
                weight2 * (base + delta2) * inverse_alpha,
            );
        }
        for (&[base, delta1, delta2], shift) in self.channels.iter().zip([0, 8, 16]) {
            color |= round_lanes_to_u8(weight1 * delta1 + weight2 * delta2 + base) << shift;
        }
        color
    }

    #[inline(always)]
    fn is_opaque(&self) -> bool {
        self.alpha == Some(OPAQUE)
    }
}

/// A texture mapped by per-vertex UVs and modulated by the vertex colors.
#[derive(Clone, Copy)]
pub(crate) struct TexturedTriangleSource<'a> {
    sampler: Sampler<'a>,
    texel_coordinates: PlaneEquations,
    colors: Option<VertexColorSource>,
}

impl<'a> TexturedTriangleSource<'a> {
    /// `uvs` are normalized: 0 to 1 spans the texture.
    pub(crate) fn new(
        vertices: [[f64; 2]; 3],
        colors: [u32; 3],
        uvs: [[f64; 2]; 3],
        texture: &'a Texture<'_>,
    ) -> Self {
        let size = Affine::scale_non_uniform(texture.width().into(), texture.height().into());
        Self {
            sampler: Sampler::new(texture),
            texel_coordinates: PlaneEquations::new(
                size * triangle_basis(uvs) * triangle_basis(vertices).inverse(),
                vertices[0],
            ),
            colors: (colors != [u32::MAX; 3]).then(|| VertexColorSource::new(vertices, colors)),
        }
    }
}

impl PaintSource for TexturedTriangleSource<'_> {
    #[inline(always)]
    fn shade_span<S: Simd>(&self, simd: S, x: i32, y: i32) -> u32x16<S> {
        let texels = self.sampler.sample(self.texel_coordinates.evaluate(simd, x, y));
        match &self.colors {
            Some(colors) => modulate(texels, colors.shade_span(simd, x, y)),
            None => texels,
        }
    }

    #[inline(always)]
    fn is_opaque(&self) -> bool {
        false
    }
}
