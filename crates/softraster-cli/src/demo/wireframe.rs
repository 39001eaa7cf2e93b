//! The five Platonic solids as wireframes.

use std::f32::consts::GOLDEN_RATIO;

use softraster::glam::{DQuat, DVec3, Vec3, vec3};
use softraster::*;

pub(super) fn create_demo() -> super::DemoSetup {
    let tetrahedron = permute_signs(Vec3::ONE).filter(|vertex| vertex.element_product() > 0.0);
    let solids: [(Vec<Vec3>, Color); 5] = [
        (tetrahedron.collect(), Color::rgb(255, 110, 90)),
        (permute_signs(Vec3::ONE).collect(), Color::rgb(255, 200, 70)),
        (permute_cyclically(Vec3::X).collect(), Color::rgb(110, 220, 130)),
        (
            permute_signs(Vec3::ONE)
                .chain(permute_cyclically(vec3(0.0, GOLDEN_RATIO - 1.0, GOLDEN_RATIO)))
                .collect(),
            Color::rgb(90, 180, 255),
        ),
        (permute_cyclically(vec3(0.0, 1.0, GOLDEN_RATIO)).collect(), Color::rgb(210, 140, 255)),
    ];
    let mut world = World::new();
    let positions = [[-2.6, 1.15], [0.0, 1.15], [2.6, 1.15], [-1.3, -1.15], [1.3, -1.15]];
    for ((vertices, color), [x, y]) in solids.into_iter().zip(positions) {
        let material = Material { line_width: 2.0, ..color.into() };
        world.add(Node::new(build_edge_mesh(vertices), material).at([x, y, 0.0]));
    }
    let camera = Camera::looking_at([0.0, 0.0, 7.0], [0.0; 3]);
    super::orbit_viewer::create_demo(world, camera, "The regular solids.", |world, time| {
        for (_, node) in world.nodes_mut() {
            node.rotation = DQuat::from_scaled_axis(DVec3::new(0.3, 0.5, 0.1) * (1.0 + time));
        }
    })
}

/// Returns `point` with each distinct combination of coordinate signs.
fn permute_signs(point: Vec3) -> impl Iterator<Item = Vec3> {
    let sign_vectors =
        Bounds { min: DVec3::NEG_ONE, max: DVec3::ONE }.corners().map(DVec3::as_vec3);
    let is_distinct = move |signs: &Vec3| (signs.cmpgt(Vec3::ZERO) | point.cmpne(Vec3::ZERO)).all();
    sign_vectors.into_iter().filter(is_distinct).map(move |signs| signs * point)
}

/// Returns each cyclic permutation of the coordinates of `point`, with each distinct combination of
/// signs.
fn permute_cyclically(point @ Vec3 { x, y, z }: Vec3) -> impl Iterator<Item = Vec3> {
    [point, vec3(y, z, x), vec3(z, x, y)].into_iter().flat_map(permute_signs)
}

/// Projects `vertices` onto the unit sphere and connects each to its nearest neighbors.
fn build_edge_mesh(vertices: Vec<Vec3>) -> Mesh {
    let vertices = Vec::from_iter(vertices.into_iter().map(Vec3::normalize));
    let length = |[a, b]: [u32; 2]| vertices[a as usize].distance(vertices[b as usize]);
    let pairs = (0..vertices.len() as u32).flat_map(|a| (0..a).map(move |b| [a, b]));
    let min_length = pairs.clone().map(length).fold(f32::INFINITY, f32::min);
    let indices = pairs.filter(|&pair| length(pair) < 1.01 * min_length).flatten().collect();
    Mesh::indexed(Topology::Lines, vertices, indices).expect("indices should be in-range pairs")
}
