//! Typical scenes, large enough to use multiple threads on targets that have them.

use fastrand::Rng;
use softraster::kurbo::{Affine, Circle, CubicBez, Stroke};
use softraster::*;

const IMAGE_SIZE: u32 = 400;

type DrawFn = fn(&mut Canvas<'_>);

pub(crate) const SCENES: [(&str, DrawFn); 9] = [
    ("lines", draw_test_lines),
    ("triangles", draw_test_triangles),
    ("shapes", draw_test_shapes),
    ("unlit", |canvas| draw_test_world(canvas, Shading::Unlit, Pipeline::new())),
    ("flat", |canvas| draw_test_world(canvas, Shading::Flat, Pipeline::new())),
    ("gouraud", |canvas| draw_test_world(canvas, Shading::Gouraud, Pipeline::new())),
    ("phong", |canvas| draw_test_world(canvas, Shading::Phong, Pipeline::multisampled())),
    ("pbr", |canvas| draw_test_world(canvas, Shading::Pbr, Pipeline::multisampled())),
    ("normals", |canvas| draw_test_world(canvas, Shading::Normals, Pipeline::multisampled())),
];

pub(crate) fn render_image(draw: DrawFn) -> Image {
    let mut image = Image::new(IMAGE_SIZE, IMAGE_SIZE).unwrap();
    image.canvas().fill(Color::BLACK);
    draw(&mut image.canvas());
    image
}

fn generate_points(count: usize) -> (Vec<[f64; 2]>, Vec<Color>) {
    let mut rng = Rng::with_seed(1);
    let mut item =
        |_| ([0; 2].map(|_| rng.f64() * f64::from(IMAGE_SIZE)), Color::from_u32(rng.u32(..)));
    (0..count).map(&mut item).unzip()
}

fn draw_test_lines(canvas: &mut Canvas<'_>) {
    let (points, colors) = generate_points(20_000);
    canvas.draw_lines(&points.as_chunks().0[..500], &colors[..500]);
    canvas.draw_smooth_polyline(&points[..500], &colors[..500]);
    canvas.draw_pixels(&points, &colors);
}

fn draw_test_triangles(canvas: &mut Canvas<'_>) {
    let (points, colors) = generate_points(900);
    canvas.fill_triangles(points.as_chunks().0, &colors);
    canvas.draw_markers(&points, Marker::round(7.5), &colors);
}

fn draw_test_shapes(canvas: &mut Canvas<'_>) {
    let stops = [(0.0, "oklch(70% 0.2 40)".parse().unwrap()), (1.0, Color::BLUE)];
    let gradient = Gradient::radial((150, 150), 240.0, &stops);
    canvas.fill_shape(Circle::new((200.0, 200.0), 190.0), &gradient);
    canvas.draw_image_transformed(
        render_image(draw_test_triangles),
        Affine::rotate(0.4) * Affine::scale(0.45),
    );
    let curve = CubicBez::new((20.0, 380.0), (500.0, -90.0), (-100.0, 10.0), (380.0, 370.0));
    canvas.stroke_shape(curve, &Stroke::new(9.0).with_dashes(3.0, [25.0, 14.0]), Color::GREEN);
    canvas.draw_text("Waffle, Ωμέγα,\nЖизнь", (30.3, 250.0), &TextStyle::new(37.0, Color::WHITE));
}

fn draw_test_world(canvas: &mut Canvas<'_>, shading: Shading, mut pipeline: Pipeline) {
    let render_texture =
        |draw, color_space| Some(TextureMap::new(render_image(draw), color_space).into());
    let textured = Material {
        shading,
        color_map: render_texture(draw_test_shapes, ColorSpace::Srgb),
        ..Material::default()
    };
    let normal_map = render_texture(draw_test_triangles, ColorSpace::Linear);
    let metal =
        Material { shading, metallic: 1.0, normal_map, normal_scale: 0.2, ..Material::default() };
    let glass = Material { shading, ..Color::rgba(90, 200, 255, 120).into() };

    let mut world = World::new();
    world.add(
        Node::new(Mesh::quad(40.0, 40.0), textured).at([0.0, -1.0, 0.0]).facing([0.0, -2.0, 0.0]),
    );
    world.add(Node::new(Mesh::torus(1.2, 0.35, 160), metal).facing([1.0, 1.0, 2.0]));
    world.add(Node::new(Mesh::sphere(0.8, 48).with_computed_normals(1.0).unwrap(), glass));
    let spot = Light::new(LightKind::Spot { inner: 0.2, outer: 0.5 }, 40.0);
    world.add(Node::from(spot).at([2.0, 4.0, 2.0]).facing([0.0; 3]));
    world.draw(&mut pipeline, canvas, &Camera::looking_at([1.0, 1.5, 4.0], [0.0; 3]));
}
