//! Texel addressing and fetch for nearest and bilinear sampling, shared by 2D and 3D.

use super::Wrap;
use crate::simd::*;

/// A rectangle of texels per lane, such as a mip level. `start` and `stride` are in texels.
#[derive(Clone, Copy)]
pub struct TexelView<'a, S: Simd> {
    pub bytes: &'a [u8],
    pub start: u32x16<S>,
    pub stride: u32x16<S>,
    /// Width and height in texels, each at least 1.
    pub size: [f32x16<S>; 2],
    pub wrap: [Wrap; 2],
    pub flips: [bool; 2],
}

/// The 2x2 texels whose centers surround a sample point.
#[derive(Clone, Copy)]
pub struct BilinearFootprint<S: Simd> {
    /// Top left, top right, bottom left, bottom right.
    pub texels: [u32x16<S>; 4],
    /// The interpolation weights along x and y, from 0 to 1.
    pub weights: [f32x16<S>; 2],
}

impl<'a, S: Simd> TexelView<'a, S> {
    /// Returns a view in which all lanes share one rectangle at the start of `bytes`, with
    /// [`Wrap::Clamp`].
    #[inline(always)]
    pub fn new_uniform(simd: S, bytes: &'a [u8], stride: u32, size: [u32; 2]) -> Self {
        Self {
            bytes,
            start: u32x16::splat(simd, 0),
            stride: u32x16::splat(simd, stride),
            size: [f32x16::splat(simd, size[0] as f32), f32x16::splat(simd, size[1] as f32)],
            wrap: [Wrap::Clamp; 2],
            flips: [false; 2],
        }
    }

    /// Converts normalized UV coordinates to texel coordinates.
    #[inline(always)]
    pub fn uv_to_texel_space(&self, [u, v]: [f32x16<S>; 2]) -> [f32x16<S>; 2] {
        [u * self.size[0], v * self.size[1]]
    }

    /// Fetches the texel that contains each point. `x` and `y` are in texels.
    #[inline(always)]
    pub fn fetch_nearest(&self, [x, y]: [f32x16<S>; 2]) -> u32x16<S> {
        self.fetch_texels(self.row_offsets(y) + self.texel_indices(0, x))
    }

    /// Fetches the bilinear footprint of each point. `x` and `y` are in texels.
    #[inline(always)]
    pub fn fetch_footprint(&self, [x, y]: [f32x16<S>; 2]) -> BilinearFootprint<S> {
        let (x, y) = (x - 0.5, y - 0.5);
        let (left, top) = (x.floor(), y.floor());
        let is_inside = (left.simd_ge(0.0) & left.simd_lt(self.size[0] - 1.0))
            & (top.simd_ge(0.0) & top.simd_lt(self.size[1] - 1.0));
        let weights = [x - left, y - top];
        if !is_inside.all_true() || self.flips != [false; 2] {
            let view = *self;
            std::hint::cold_path();
            let [a, b, c, d] = call_outlined(
                x.simd,
                #[inline(always)]
                move || view.fetch_footprint_wrapped(left, top),
            );
            // Copy the result field by field. Otherwise the fast path shares the outlined call's
            // stack return slot and is spilled too.
            let weights = [clamp_lanes(weights[0], 0.0, 1.0), clamp_lanes(weights[1], 0.0, 1.0)];
            return BilinearFootprint { texels: [a, b, c, d], weights };
        }
        let (left, top) = (left.to_int::<i32x16<S>>(), top.to_int::<i32x16<S>>());
        let positions = [left.cast_unsigned(), top.cast_unsigned()];
        BilinearFootprint {
            texels: gather_2x2(self.bytes, [self.start, self.stride], positions),
            weights,
        }
    }

    /// Slow path for footprints that cross the edge of the rectangle, or are flipped.
    #[inline(always)]
    fn fetch_footprint_wrapped(&self, left: f32x16<S>, top: f32x16<S>) -> [u32x16<S>; 4] {
        let (left, right) = (self.texel_indices(0, left), self.texel_indices(0, left + 1.0));
        let (top, bottom) = (self.row_offsets(top), self.row_offsets(top + 1.0));
        let mut texels = [top + left, top + right, bottom + left, bottom + right];
        for texels in &mut texels {
            *texels = self.fetch_texels(*texels);
        }
        texels
    }

    #[inline(always)]
    fn fetch_texels(&self, offsets: u32x16<S>) -> u32x16<S> {
        inline_if_wide!(offsets.simd, gather_coherent(self.bytes, offsets))
    }

    #[inline(always)]
    fn row_offsets(&self, coordinates: f32x16<S>) -> u32x16<S> {
        self.start + self.texel_indices(1, coordinates) * self.stride
    }

    /// Returns the wrapped and flipped texel index of each of `coordinates` along `axis`.
    #[inline(always)]
    fn texel_indices(&self, axis: usize, coordinates: f32x16<S>) -> u32x16<S> {
        let size = self.size[axis];
        let indices =
            inline_if_wide!(coordinates.simd, self.wrap[axis].wrap_to_index(coordinates, size));
        let max_index = (size - 1.0).to_int::<i32x16<S>>().cast_unsigned();
        if self.flips[axis] { max_index - indices } else { indices }
    }
}
