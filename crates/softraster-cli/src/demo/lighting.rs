//! A comparison of the shading models under environment, spot and point lights.

use softraster::glam::{DQuat, DVec3, vec3};
use softraster::*;

pub(super) fn create_demo() -> super::DemoSetup {
    let plastic =
        |shading| Material { shading, roughness: 0.35, ..Color::rgb(225, 110, 70).into() };
    let gold = Material { metallic: 1.0, roughness: 0.3, ..Color::rgb(255, 215, 140).into() };
    let materials = [
        ("unlit", plastic(Shading::Unlit)),
        ("flat", plastic(Shading::Flat)),
        ("Gouraud", plastic(Shading::Gouraud)),
        ("Blinn-Phong", plastic(Shading::Phong)),
        ("PBR, plastic", plastic(Shading::Pbr)),
        ("PBR, metal", gold),
    ];
    let mut world = World::new();
    for (i, (name, material)) in (0_u8..).zip(materials) {
        // The first row has few triangles, to make per-face and per-vertex shading visible.
        let sphere = Node::new(Mesh::sphere(0.9, if i < 3 { 20 } else { 64 }), material);
        let position = [2.4 * f64::from(i % 3) - 2.4, 1.35 - 2.4 * f64::from(i / 3), 0.0];
        world.add(Node { name: name.to_owned(), ..sphere.at(position) });
    }

    let point_light = Light { color: vec3(1.0, 3.0, 8.0), ..Light::new(LightKind::Point, 1.0) };
    let light_marker = Material { shading: Shading::Unlit, ..Color::rgb(170, 210, 255).into() };
    world.add(Node { light: Some(point_light), ..Node::new(Mesh::sphere(0.05, 16), light_marker) });
    let spot_light = Light::new(LightKind::Spot { inner: 0.2, outer: 0.3 }, 30.0);
    world.add(Node::from(spot_light).at([-4.0, -3.0, 4.0]).facing([-1.0, -1.0, 0.0]));

    let camera = Camera::looking_at([0.0, 0.0, 7.4], [0.0; 3]);
    super::orbit_viewer::create_demo(
        world,
        camera,
        "The studio, a spot light and a moving point light.",
        |world, time| {
            for (_, node) in
                world.nodes_mut().filter(|(_, node)| node.light.is_some() && !node.parts.is_empty())
            {
                node.translation = DQuat::from_rotation_z(0.8 * time) * DVec3::new(1.3, 0.1, 1.6);
            }
        },
    )
}
