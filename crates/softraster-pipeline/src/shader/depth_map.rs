//! Depth buffers as attachments and as textures.

use std::fmt;

use super::float::Float;
use super::lanes::{Lanes, per_packet};
use super::vector::{Vec2, Vec4};
use crate::paint::TexelView;
use crate::simd::*;
use crate::{Error, allocate_zeroed};

/// One depth per pixel: a depth attachment of a [`Framebuffer`](crate::Framebuffer), or the result
/// of [`Pipeline::depth_map`](crate::Pipeline::depth_map).
///
/// Depth is 1 at the near plane and 0 at the far plane; `Camera::distance` converts it to a
/// distance. Shaders sample the map as a clamp-to-edge texture, for example as a shadow map.
#[derive(Clone, Default, PartialEq)]
pub struct DepthMap {
    pub(crate) size: [u32; 2],
    pub(crate) values: Vec<f32>,
}

impl DepthMap {
    /// A map with every pixel at 0, the far plane, for
    /// [`Framebuffer::with_depth`](crate::Framebuffer::with_depth).
    ///
    /// # Errors
    /// If `width` or `height` exceeds [`Image::MAX_SIDE`](crate::Image::MAX_SIDE), or allocation
    /// fails.
    pub fn new(width: u32, height: u32) -> Result<Self, Error> {
        Ok(Self { size: [width, height], values: allocate_zeroed(width, height)? })
    }

    /// The width in pixels.
    pub fn width(&self) -> u32 {
        self.size[0]
    }

    /// The height in pixels.
    pub fn height(&self) -> u32 {
        self.size[1]
    }

    /// The depths in row-major order, from the top left.
    pub fn values(&self) -> &[f32] {
        &self.values
    }

    /// The depth of the pixel that contains `uv`, where (0, 0) is the top left and (1, 1) is the
    /// bottom right. An empty map returns 0.
    #[inline(always)]
    pub fn sample<L: Lanes>(&self, uv: Vec2<L>) -> Float<L> {
        let view = self.texel_view(uv.lanes().simd());
        Float(
            per_packet!(L, i => view.fetch_nearest(view.uv_to_texel_space([uv.x.packet(i), uv.y.packet(i)])).bitcast()),
        )
    }

    /// Percentage-closer filtering (PCF): tests `depth >= stored` at the four pixels nearest to
    /// `uv`, and filters the results bilinearly. For a shadow map, this is the lit fraction, from 0
    /// to 1.
    #[inline(always)]
    pub fn visibility<L: Lanes>(&self, uv: Vec2<L>, depth: Float<L>) -> Float<L> {
        let (simd, view) = (uv.lanes().simd(), self.texel_view(uv.lanes().simd()));
        let footprint = per_packet!(L, i => {
            inline_if_wide!(simd, view.fetch_footprint(view.uv_to_texel_space([uv.x.packet(i), uv.y.packet(i)])))
        });
        let stored = Vec4::<L>::from_packets(
            per_packet!(L, i => Vec4::from_bits(L::packet(footprint, i).texels)),
        );
        let Vec4 { x: a, y: b, z: c, w: d } = stored.map(
            #[inline(always)]
            |stored| depth.cmpge(stored).select(1.0, 0.0),
        );
        let weight_x = Float::<L>(per_packet!(L, i => L::packet(footprint, i).weights[0]));
        let weight_y = Float::<L>(per_packet!(L, i => L::packet(footprint, i).weights[1]));
        a.lerp(b, weight_x).lerp(c.lerp(d, weight_x), weight_y)
    }

    #[inline(always)]
    fn texel_view<S: Simd>(&self, simd: S) -> TexelView<'_, S> {
        let size = [self.size[0].max(1), self.size[1].max(1)];
        TexelView::new_uniform(simd, bytemuck::cast_slice(&self.values), size[0], size)
    }
}

impl fmt::Debug for DepthMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "DepthMap({}x{})", self.width(), self.height())
    }
}
