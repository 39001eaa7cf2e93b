//! Vertex attribute conversions that several readers share.

use softraster::glam::{Vec2, dvec2};
use softraster::{Color, Mesh};

use super::Result;

/// Adds `values` to `mesh` with `add_attribute`, or returns `mesh` unchanged if `values` is `None`.
pub(super) fn with_attribute<T>(
    mesh: Mesh,
    values: Option<T>,
    add_attribute: impl FnOnce(Mesh, T) -> Result<Mesh, softraster::Error>,
) -> Result<Mesh> {
    match values {
        Some(values) => Ok(add_attribute(mesh, values)?),
        None => Ok(mesh),
    }
}

/// Returns whether `indices` reference every vertex. Each index must be less than `vertex_count`.
pub(super) fn references_all_vertices(indices: &[u32], vertex_count: usize) -> bool {
    // `vertex_count` may be huge and false, so it is checked before it sizes an allocation.
    if indices.len() < vertex_count {
        return false;
    }
    let mut is_referenced = vec![false; vertex_count];
    indices.iter().for_each(|&index| is_referenced[index as usize] = true);
    !is_referenced.contains(&false)
}

/// Quantizes RGBA `channels` in the range `0..=channel_max` to 8 bits.
#[inline]
pub(super) fn quantize_color(channels: [f64; 4], channel_max: f64) -> Color {
    channels.map(|channel| (channel * (255.0 / channel_max) + 0.5) as u8).into()
}

/// Converts texture coordinates from a bottom-left origin (OBJ, PLY) to a top-left origin.
#[inline]
pub(super) fn flip_v([u, v]: [f64; 2]) -> Vec2 {
    dvec2(u, 1.0 - v).as_vec2()
}

/// Returns about `count` evenly spaced elements of `values`. The stride is odd, so that it does not
/// alias with a power-of-two period such as an image's width.
pub(super) fn subsample<T: Copy>(
    values: &[T],
    count: usize,
) -> impl ExactSizeIterator<Item = T> + Clone {
    values.iter().copied().step_by((values.len() / count) | 1)
}
