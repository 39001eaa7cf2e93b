//! Building and drawing a `World` through the public API.

#![cfg(feature = "3d")]

mod animation;
mod cameras;
mod lighting;
mod meshes;
mod rendering;

use softraster::glam::DVec3;
use softraster::*;

/// The pixel of a 101x101 image whose center lies on the camera's view axis.
const CENTER_PIXEL: (i32, i32) = (50, 50);

fn render_world(world: &World, camera: &Camera) -> Image {
    let mut image = Image::new(101, 101).unwrap();
    world.draw(&mut Pipeline::multisampled(), &mut image.canvas(), camera);
    image
}

/// Returns a camera at (0, 0, 5) that looks at the origin.
fn make_front_camera() -> Camera {
    Camera::looking_at(5.0 * DVec3::Z, DVec3::ZERO)
}

fn build_world(nodes: impl IntoIterator<Item = Node>) -> World {
    let mut world = World::new();
    nodes.into_iter().for_each(|node| _ = world.add(node));
    world
}

fn make_unlit_material(color: Color) -> Material {
    Material { shading: Shading::Unlit, ..color.into() }
}

/// Returns the maximum absolute difference over all channels of all pixels.
fn compute_max_difference(first: &Image, second: &Image) -> u8 {
    first.bytes().iter().zip(second.bytes()).map(|(p, q)| p.abs_diff(*q)).max().unwrap()
}

fn count_covered_pixels(image: &Image) -> usize {
    image.pixels().iter().filter(|pixel| pixel.a > 0).count()
}
