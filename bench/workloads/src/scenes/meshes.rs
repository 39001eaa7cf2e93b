//! The geometry of the 3D workloads.

use std::f32::consts::{PI, TAU};

use fastrand::Rng;
use glam::{Quat, Vec2, Vec3, Vec4, vec2, vec3};

use super::textures::to_rgba8;
use super::{FOV_DEGREES, Geometry};
use crate::{HEIGHT, WIDTH};

/// The Stanford bunny, from Debian's `glmark2-data` package.
const BUNNY_PATH: &str = "/usr/share/glmark2/models/bunny.obj";
const QUAD_VERTICES: [Vec2; 4] = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];
const QUAD_INDICES: [u32; 6] = [0, 1, 2, 0, 2, 3];

fn build_triangle_mesh(positions: Vec<Vec3>, indices: Vec<u32>) -> Geometry {
    Geometry { vertices_per_primitive: 3, positions, indices, ..Geometry::default() }
}

/// Triangulates each four consecutive `positions` as a quad.
fn build_quad_mesh(positions: Vec<Vec3>) -> Geometry {
    let base_indices = (0..positions.len() as u32).step_by(4);
    build_triangle_mesh(
        positions,
        base_indices.flat_map(|base_index| QUAD_INDICES.map(|i| base_index + i)).collect(),
    )
}

pub(super) fn load_bunny() -> Geometry {
    let text = std::fs::read_to_string(BUNNY_PATH).expect("glmark2-data should be installed");
    let tokenize = |keyword| {
        text.lines()
            .filter_map(move |line| line.strip_prefix(keyword))
            .flat_map(str::split_whitespace)
    };
    let coordinates: Vec<f32> = tokenize("v ")
        .map(|token| token.parse().expect("OBJ coordinate should be a number"))
        .collect();
    let indices = tokenize("f ")
        .map(|token| token.parse::<u32>().expect("OBJ index should be an integer") - 1);
    build_triangle_mesh(coordinates.chunks(3).map(Vec3::from_slice).collect(), indices.collect())
}

/// Adds area-weighted vertex normals.
pub(super) fn with_smooth_normals(geometry: Geometry) -> Geometry {
    let mut normals = vec![Vec3::ZERO; geometry.positions.len()];
    for triangle in geometry.indices.chunks(3) {
        let [a, b, c] = [0, 1, 2].map(|i| geometry.positions[triangle[i] as usize]);
        triangle.iter().for_each(|&i| normals[i as usize] += (b - a).cross(c - a));
    }
    Geometry { normals: normals.into_iter().map(Vec3::normalize_or_zero).collect(), ..geometry }
}

/// Converts a triangle mesh to a line list of its unique edges.
pub(super) fn extract_edges(geometry: Geometry) -> Geometry {
    let half_edges =
        geometry.indices.chunks(3).flat_map(|t| [(t[0], t[1]), (t[1], t[2]), (t[2], t[0])]);
    let mut edges: Vec<_> = half_edges.map(|(a, b)| [a.min(b), a.max(b)]).collect();
    edges.sort_unstable();
    edges.dedup();
    Geometry { vertices_per_primitive: 2, indices: edges.concat(), ..geometry }
}

fn sample_sphere(longitude: f32, polar_angle: f32, bump_amplitude: f32) -> Vec3 {
    let radius = 1.0 + bump_amplitude * (24.0 * longitude).sin() * (24.0 * polar_angle).sin();
    radius
        * vec3(
            polar_angle.sin() * longitude.sin(),
            polar_angle.cos(),
            polar_angle.sin() * longitude.cos(),
        )
}

fn generate_sphere_uvs(columns: u32) -> impl Iterator<Item = Vec2> {
    let rows = columns / 2;
    (0..=rows).flat_map(move |y| {
        (0..=columns).map(move |x| vec2(x as f32 / columns as f32, y as f32 / rows as f32))
    })
}

/// Builds a UV sphere of `columns * columns` triangles with sinusoidal radial displacement.
pub(super) fn build_sphere(columns: u32, bump_amplitude: f32) -> Geometry {
    let cells = (0..columns / 2).flat_map(|y| (0..columns).map(move |x| y * (columns + 1) + x));
    let indices =
        cells.flat_map(|i| [i, i + columns + 1, i + 1, i + 1, i + columns + 1, i + columns + 2]);
    build_triangle_mesh(
        generate_sphere_uvs(columns)
            .map(|uv| sample_sphere(TAU * uv.x, PI * uv.y, bump_amplitude))
            .collect(),
        indices.collect(),
    )
}

pub(super) fn build_textured_sphere() -> Geometry {
    let (sphere, uvs) = (build_sphere(128, 0.0), || generate_sphere_uvs(128));
    Geometry {
        normals: sphere.positions.clone(),
        tangents: uvs()
            .map(|uv| Vec4::new((TAU * uv.x).cos(), 0.0, -(TAU * uv.x).sin(), 1.0))
            .collect(),
        uvs: uvs().map(|uv| uv * vec2(2.0, 1.0)).collect(),
        ..sphere
    }
}

pub(super) fn build_point_cloud(seed: u64) -> Geometry {
    let mut rng = Rng::with_seed(seed);
    let point = |_| sample_sphere(TAU * rng.f32(), (2.0 * rng.f32() - 1.0).acos(), 0.03);
    let positions: Vec<Vec3> = (0..5_000_000).map(point).collect();
    let colors =
        positions.iter().map(|position| to_rgba8((0.5 + position / 2.0).extend(1.0))).collect();
    Geometry { vertices_per_primitive: 1, positions, colors, ..Geometry::default() }
}

pub(super) fn build_ground() -> Geometry {
    let vertices = QUAD_VERTICES.map(|vertex| vec2(100.0 * vertex.x - 50.0, -50.0 * vertex.y));
    let positions = vertices.map(|vertex| vec3(vertex.x, 0.0, vertex.y));
    Geometry {
        uvs: vertices.map(|vertex| vertex / 4.0).to_vec(),
        ..build_quad_mesh(positions.to_vec())
    }
}

/// Builds 8 full-screen quads, ordered back to front.
pub(super) fn build_layers() -> Geometry {
    let vertices =
        || (0..8_u8).map(f32::from).flat_map(|layer| QUAD_VERTICES.map(|vertex| (layer, vertex)));
    Geometry {
        uvs: vertices().map(|(layer, vertex)| 0.02 + 0.02 * layer + 0.8 * vertex).collect(),
        ..build_quad_mesh(
            vertices()
                .map(|(layer, vertex)| (2.0 * vertex - 1.0).extend(0.8 - 0.1 * layer))
                .collect(),
        )
    }
}

/// Returns `count` random positions in the view frustum of a camera at the origin that looks along
/// -z, at depths from 8 to 16.
pub(super) fn scatter_in_frustum(rng: &mut Rng, count: usize) -> Vec<Vec3> {
    let half_extent =
        (FOV_DEGREES / 2.0).to_radians().tan() * vec2(WIDTH as f32 / HEIGHT as f32, 1.0);
    let random_position = |_| {
        (half_extent * (2.0 * vec2(rng.f32(), rng.f32()) - 1.0)).extend(-1.0)
            * (8.0 + 8.0 * rng.f32())
    };
    (0..count).map(random_position).collect()
}

pub(super) fn build_cube(half_size: f32, rotate: impl Fn(Vec3) -> Vec3, center: Vec3) -> Geometry {
    let (mut positions, mut normals) = (Vec::new(), Vec::new());
    for (axis, sign) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
        let [normal, right, up] = [0, 1, 2].map(|step| Vec3::AXES[(axis + step) % 3]);
        for vertex in QUAD_VERTICES.map(|vertex| 2.0 * vertex - 1.0) {
            positions.push(
                center + half_size * rotate(sign * (normal + vertex.x * right) + vertex.y * up),
            );
            normals.push(rotate(sign * normal));
        }
    }
    Geometry { normals, ..build_quad_mesh(positions) }
}

/// Builds one mesh of 2,000 cubes, with a depth complexity of about 8.
pub(super) fn build_cubes(seed: u64) -> Geometry {
    let mut rng = Rng::with_seed(seed);
    let cubes = scatter_in_frustum(&mut rng, 2000).into_iter().map(|center| {
        let rotation = Quat::from_array([(); 4].map(|()| 2.0 * rng.f32() - 1.0)).normalize();
        build_cube(0.313, |vector| rotation * vector, center)
    });
    let (positions, normals): (Vec<_>, Vec<_>) =
        cubes.flat_map(|cube| cube.positions.into_iter().zip(cube.normals)).unzip();
    Geometry { uvs: QUAD_VERTICES.repeat(normals.len() / 4), normals, ..build_quad_mesh(positions) }
}
