//! Alpha-blended objects sorted back to front, and an alpha-tested sphere.

use std::f64::consts::TAU;

use softraster::glam::{Affine2, DQuat, DVec3, vec2};
use softraster::shader::{ColorSpace, TextureMap};
use softraster::*;

pub(super) fn create_demo() -> super::DemoSetup {
    let mut world = World::new();
    let root = world.add(Node::default());
    let colors = [[255, 70, 60], [255, 190, 40], [60, 210, 110], [50, 150, 255], [190, 90, 255]];
    for (i, [r, g, b]) in (0_u8..).zip(colors) {
        let mesh = if i % 2 == 0 { Mesh::sphere(0.75, 64) } else { Mesh::cuboid([1.15; 3]) };
        let glass =
            Material { cull: CullMode::None, roughness: 0.15, ..Color::rgba(r, g, b, 110).into() };
        let position = DQuat::from_rotation_y(TAU * f64::from(i) / 5.0) * DVec3::new(0.0, 0.0, 2.1);
        world.add_child(root, Node::new(mesh, glass).at(position));
    }

    let mut alpha_mask = Image::new(64, 64).expect("image dimensions should be valid");
    alpha_mask.canvas().fill(Color::WHITE);
    alpha_mask.canvas().blended(BlendMode::Replace).fill_circle(
        (32, 32),
        25.0,
        Color::WHITE.with_alpha(0),
    );
    let alpha_mask = TextureMap::new(alpha_mask, ColorSpace::Srgb);
    let color_map =
        Some(MaterialMap { transform: Affine2::from_scale(vec2(16.0, 8.0)), ..alpha_mask.into() });
    let cage = Material {
        color_map,
        alpha: AlphaMode::Mask(0.5),
        cull: CullMode::None,
        ..Material::default()
    };
    world.add(Node::new(Mesh::sphere(1.0, 96), cage));

    let camera = Camera::looking_at([0.0, 2.0, 6.3], [0.0; 3]);
    super::orbit_viewer::create_demo(
        world,
        camera,
        "Blended glass round an alpha-tested cage.",
        |world, time| {
            for (_, node) in world.nodes_mut() {
                node.rotation = DQuat::from_rotation_y(0.35 + 0.3 * time);
            }
        },
    )
}
