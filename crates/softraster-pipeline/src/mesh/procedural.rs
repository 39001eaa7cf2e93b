//! Procedural meshes, centered at the origin, with normals, tangents and texture coordinates.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Vec2, Vec3, vec2, vec3};

use super::attributes::{Topology, UvSet};
use super::geometry::Mesh;

/// The position, normal and tangent (direction of increasing u) at a point of a parametric surface.
type SurfaceSample = [Vec3; 3];

impl Mesh {
    /// Creates a `width` x `height` rectangle in the xy plane, facing +Z, with the top of the
    /// texture toward +Y.
    pub fn quad(width: f32, height: f32) -> Self {
        tessellate_patches(1, [1, 1], |_, uv| {
            [vec3((uv.x - 0.5) * width, (0.5 - uv.y) * height, 0.0), Vec3::Z, Vec3::X]
        })
    }

    /// Creates a box with the dimensions `size`. Each face maps the whole texture.
    pub fn cuboid(size: impl Into<Vec3>) -> Self {
        let (size, [x, y, z]) = (size.into(), Vec3::AXES);
        let faces = [(z, x), (x, -z), (-z, -x), (-x, z), (y, x), (-y, x)];
        tessellate_patches(6, [1, 1], |face, uv| {
            let (normal, right) = faces[face];
            let unit_position =
                0.5 * normal + (uv.x - 0.5) * right + (0.5 - uv.y) * normal.cross(right);
            [unit_position * size, normal, right]
        })
    }

    /// Creates a UV sphere with its poles on the y axis. `segments`, the number of subdivisions
    /// around the equator, is clamped to 3..=4096.
    pub fn sphere(radius: f32, segments: u32) -> Self {
        let segments = segments.clamp(3, 4096);
        tessellate_patches(1, [segments, segments.div_ceil(2)], |_, uv| {
            let (radial, tangent) = radial_and_tangent(uv.x);
            let latitude = Vec2::from_angle(FRAC_PI_2 - PI * uv.y);
            // cos(π/2) is not exactly 0 in `f32`, which would leave a hole at each pole.
            let ring_radius = if uv.y % 1.0 == 0.0 { 0.0 } else { latitude.x };
            let normal = radial * ring_radius + Vec3::Y * latitude.y;
            [normal * radius, normal, tangent]
        })
    }

    /// Creates a torus around the y axis. `segments`, the number of subdivisions along the ring, is
    /// clamped to 6..=4096.
    pub fn torus(radius: f32, tube_radius: f32, segments: u32) -> Self {
        let segments = segments.clamp(6, 4096);
        tessellate_patches(1, [segments, segments / 2], |_, uv| {
            let (radial, tangent) = radial_and_tangent(uv.x);
            let tube_direction = Vec2::from_angle(PI - TAU * (uv.y % 1.0));
            let normal = radial * tube_direction.x + Vec3::Y * tube_direction.y;
            [radial * radius + normal * tube_radius, normal, tangent]
        })
    }
}

/// Returns the radial and tangent unit vectors at `u` revolutions around the y axis, starting from
/// -Z. `u = 1` gives exactly the result of `u = 0`, so the seam is closed.
fn radial_and_tangent(u: f32) -> (Vec3, Vec3) {
    let [cos, sin] = Vec2::from_angle(TAU * (u % 1.0)).to_array();
    (vec3(-sin, 0.0, -cos), vec3(-cos, 0.0, sin))
}

/// Tessellates `patch_count` parametric patches into `columns` x `rows` quads each. `evaluate` maps
/// a patch index and texture coordinates to a surface sample.
fn tessellate_patches(
    patch_count: usize,
    [columns, rows]: [u32; 2],
    evaluate: impl Fn(usize, Vec2) -> SurfaceSample,
) -> Mesh {
    let (mut samples, mut uvs, mut indices) = (Vec::new(), Vec::new(), Vec::new());
    for patch in 0..patch_count {
        for (row, column) in (0..=rows).flat_map(|row| (0..=columns).map(move |i| (row, i))) {
            let (top_left, bottom_left) = (uvs.len() as u32, uvs.len() as u32 + columns + 1);
            if row < rows && column < columns {
                indices.extend([
                    top_left,
                    bottom_left,
                    top_left + 1,
                    top_left + 1,
                    bottom_left,
                    bottom_left + 1,
                ]);
            }
            let uv = vec2(column as f32 / columns as f32, row as f32 / rows as f32);
            samples.push(evaluate(patch, uv));
            uvs.push(uv);
        }
    }
    let attribute = |index: usize| samples.iter().map(move |sample| sample[index]);
    Mesh::indexed(Topology::Triangles, attribute(0).collect(), indices)
        .and_then(|mesh| mesh.with_normals(attribute(1).collect()))
        .and_then(|mesh| {
            mesh.with_tangents(attribute(2).map(|tangent| tangent.extend(1.0)).collect())
        })
        .and_then(|mesh| mesh.with_uvs(UvSet::First, uvs))
        .expect("tessellation produces valid indices and attribute lengths")
}
