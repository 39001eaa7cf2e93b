//! The inputs of vertex and fragment shaders.

use super::float::{Float, Mask, Operand};
use super::lanes::{Lanes, per_packet};
use super::vector::{Vec2, Vec3, Vec4};
use crate::simd::*;
use crate::{Mesh, UvSet};

/// The input of a vertex shader: one mesh vertex per lane. An attribute is fetched only if its
/// method is called.
pub struct Vertex<'a, L: Lanes> {
    pub(crate) lanes: L,
    pub(crate) mesh: &'a Mesh,
    pub(crate) instance: u32,
    /// The vertex that `indices` are relative to.
    pub(crate) base_vertex: usize,
    /// Each is below [`Mesh::MAX_INDEXED`], so four times an index fits `u32`. Inactive lanes may
    /// be out of bounds.
    pub(crate) indices: L::PerPacket<u32x16<L::Simd>>,
}

impl<L: Lanes> Vertex<'_, L> {
    /// The zero-based instance index of an [instanced](crate::Draw::instanced) draw.
    #[inline(always)]
    pub fn instance(&self) -> usize {
        self.instance as usize
    }

    /// The position, in the mesh's coordinates.
    #[inline(always)]
    pub fn position(&self) -> Vec3<L> {
        self.gather_attribute(Some(self.mesh.positions()), glam::Vec4::ZERO).truncate()
    }

    /// The normal, or +Z if the mesh has none.
    #[inline(always)]
    pub fn normal(&self) -> Vec3<L> {
        self.gather_attribute(self.mesh.normals(), glam::Vec4::Z).truncate()
    }

    /// The tangent and its handedness, or (1, 0, 0, 1) if the mesh has none.
    #[inline(always)]
    pub fn tangent(&self) -> Vec4<L> {
        self.gather_attribute(self.mesh.tangents(), glam::vec4(1.0, 0.0, 0.0, 1.0))
    }

    /// The texture coordinates in `set`, or zeros if the mesh lacks that set.
    #[inline(always)]
    pub fn uv(&self, set: UvSet) -> Vec2<L> {
        self.gather_attribute(self.mesh.uvs(set), glam::Vec4::ZERO).truncate().truncate()
    }

    /// The sRGB vertex color in 0..=1, or white if the mesh has none.
    #[inline(always)]
    pub fn color(&self) -> Vec4<L> {
        match self.mesh.colors() {
            Some(colors) => Vec4::from_packets(
                per_packet!(L, i => Vec4::from_rgba8(self.gather_words(colors, i)[0])),
            ),
            None => self.splat(glam::Vec4::ONE),
        }
    }

    /// Broadcasts an `f32` or a glam vector to all lanes.
    #[inline(always)]
    pub fn splat<U: Operand<L>>(&self, uniform: U) -> U::Wide {
        uniform.widen(self.lanes)
    }

    #[inline(always)]
    fn gather_words<T: bytemuck::Pod>(&self, values: &[T], packet: usize) -> [u32x16<L::Simd>; 4] {
        let offsets = L::packet(self.indices, packet) * (size_of::<T>() / 4) as u32;
        let bytes = bytemuck::cast_slice(&values[self.base_vertex..]);
        // Access is mostly sequential, but in bursts too short to train the hardware prefetcher.
        for cache_line in 0..size_of::<T>() / 4 {
            prefetch(bytes, 4 * offsets[0] as usize + 256 * size_of::<T>() + 64 * cache_line);
        }
        inline_if_wide!(offsets.simd, gather_quads(bytes, offsets))
    }

    #[inline(always)]
    fn gather_attribute<T: bytemuck::Pod>(
        &self,
        values: Option<&[T]>,
        default: glam::Vec4,
    ) -> Vec4<L> {
        match values {
            Some(values) => Vec4::from_packets(
                per_packet!(L, i => Vec4::from_bits(self.gather_words(values, i))),
            ),
            None => self.splat(default),
        }
    }
}

/// The built-in inputs of a fragment shader: one fragment per lane. The fragments need not be
/// adjacent.
pub struct Fragment<L: Lanes> {
    pub(crate) position: Vec2<L>,
    /// Positive for a front face, a line or a point.
    pub(crate) facing: Float<L>,
}

impl<L: Lanes> Fragment<L> {
    /// The pixel center, in pixels from the top left of the framebuffer. A point of any size is
    /// shaded once, at its center.
    #[inline(always)]
    pub fn position(&self) -> Vec2<L> {
        self.position
    }

    /// The lanes whose fragment belongs to a point, a line or a front-facing triangle.
    #[inline(always)]
    pub fn is_front(&self) -> Mask<L> {
        self.facing.cmpgt(0.0)
    }

    /// Broadcasts an `f32` or a glam vector to all lanes.
    #[inline(always)]
    pub fn splat<U: Operand<L>>(&self, uniform: U) -> U::Wide {
        uniform.widen(self.facing.lanes())
    }
}
