//! Textured cubes that show three wrap modes and three texture filters.

use softraster::glam::{Affine2, DQuat, DVec3, Vec2};
use softraster::shader::{ColorSpace, TextureMap};
use softraster::*;

pub(super) fn create_demo() -> super::DemoSetup {
    let [low_resolution, high_resolution] =
        [16, 128].map(|size| TextureMap::new(draw_texture(size), ColorSpace::Srgb));
    let wrapped = |wrap| high_resolution.clone().with_wrap(wrap, wrap);
    let cubes = [
        ("repeat", wrapped(Wrap::Repeat), 2.5),
        ("mirror", wrapped(Wrap::Mirror), 2.5),
        ("clamp", wrapped(Wrap::Clamp), 2.5),
        ("nearest", low_resolution.clone().with_filter(Filter::Nearest), 1.0),
        ("bilinear", low_resolution, 1.0),
        ("far, bilinear", high_resolution.clone().without_mipmaps(), 24.0),
        ("far, trilinear", high_resolution, 24.0),
    ];
    let mut world = World::new();
    for (i, (name, texture, repeat_count)) in (0_u8..).zip(cubes) {
        let transform = Affine2::from_scale_angle_translation(
            Vec2::splat(repeat_count),
            0.0,
            Vec2::splat(0.5 - repeat_count / 2.0),
        );
        let color_map = Some(MaterialMap { transform, ..texture.into() });
        let (column, y) =
            if i < 3 { (f64::from(i) - 1.0, 1.35) } else { (f64::from(i) - 4.5, -1.05) };
        let cube =
            Node::new(Mesh::cuboid([1.15; 3]), Material { color_map, ..Material::default() });
        world.add(Node { name: name.to_owned(), ..cube.at([2.05 * column, y, 0.0]) });
    }
    let camera = Camera::looking_at([0.0, 0.0, 7.6], [0.0; 3]);
    super::orbit_viewer::create_demo(
        world,
        camera,
        "Wrap modes above, filters below.",
        |world, time| {
            for (_, node) in world.nodes_mut() {
                node.rotation = DQuat::from_scaled_axis(DVec3::new(0.35, 0.5 + 0.4 * time, 0.0));
            }
        },
    )
}

/// Draws an asymmetric `size` x `size` texture with the 2D API.
fn draw_texture(size: u32) -> Image {
    let (mut image, scale) =
        (Image::new(size, size).expect("image dimensions should be valid"), f64::from(size));
    let mut canvas = image.canvas();
    canvas.shade(|x, y| {
        Color::rgb(30, (60 + 140 * x / size as i32) as u8, (230 - 110 * y / size as i32) as u8)
    });
    canvas.fill_circle((0.7 * scale, 0.3 * scale), 0.2 * scale, Color::rgb(255, 200, 60));
    canvas.draw_text("R", (0.08 * scale, 0.0), &TextStyle::new(0.85 * scale, Color::WHITE));
    image
}
