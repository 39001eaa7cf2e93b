//! Benchmarks of features that have no peer comparison.

use std::sync::Arc;

use softraster::glam::{DAffine3, DQuat, Vec3};
use softraster::kurbo::{Affine, BezPath, Point, Stroke};
use softraster::*;
use workloads::Input;

use crate::backend_2d::{CanvasFn, to_line};

/// The row name, the name of the workload that supplies the input, and the draw function's factory.
type Extra2D = (&'static str, &'static str, for<'a> fn(&'a Input) -> CanvasFn<'a>);

pub const EXTRAS_2D: [Extra2D; 9] = [
    ("dashes", "wide-4", create_dashes_fn),
    ("joins", "poly-256", |input| {
        create_strokes_fn(input.points.as_chunks::<10>().0.iter().copied())
    }),
    ("curves", "poly-256", |input| {
        create_strokes_fn(input.items().map(|(points, _)| build_cubic_path(points)))
    }),
    ("scaled-image", "sprite-64", |input| create_images_fn(input, Affine::scale(1.5))),
    ("turned-image", "sprite-64", |input| create_images_fn(input, Affine::rotate(0.5))),
    ("mesh", "tri-32", |input| create_mesh_fn(input, |mesh| mesh)),
    ("mesh-textured", "tri-32", |input| {
        create_mesh_fn(input, |mesh| mesh.with_texture(generate_noise_image()))
    }),
    ("mesh-smooth", "tri-32", |input| create_mesh_fn(input, Mesh2D::smooth)),
    ("mixed-scene", "tri-32", create_mixed_scene_fn),
];

/// The row name and the draw function's factory.
type Extra3D = (&'static str, fn() -> CanvasFn<'static>);

pub const EXTRAS_3D: [Extra3D; 2] = [
    ("3d-skinned", || create_skinning_fn(1, 500)),
    ("3d-skinned-crowd", || create_skinning_fn(256, 40)),
];

fn create_dashes_fn(input: &Input) -> CanvasFn<'_> {
    let lines = Vec::from_iter(input.items().map(|(endpoints, _)| to_line(endpoints)));
    let stroke = Stroke::new(2.0).with_dashes(0.0, [8.0, 5.0]);
    Box::new(move |canvas| canvas.stroke_shapes(&lines, &stroke, Color::WHITE))
}

fn create_strokes_fn<'a>(shapes: impl Iterator<Item = impl Shape + 'a>) -> CanvasFn<'a> {
    let shapes = Vec::from_iter(shapes);
    Box::new(move |canvas| canvas.stroke_shapes(&shapes, &Stroke::new(2.0), Color::WHITE))
}

fn build_cubic_path(points: [[f32; 2]; 10]) -> BezPath {
    let [first, rest @ ..] = points.map(|[x, y]| Point::new(x.into(), y.into()));
    let mut path = BezPath::new();
    path.move_to(first);
    rest.as_chunks().0.iter().for_each(|&[p, q, r]| path.curve_to(p, q, r));
    path
}

fn create_images_fn(input: &Input, transform: Affine) -> CanvasFn<'_> {
    let size = input.workload.size;
    let sprite = Image::from_bytes(size, size, input.sprite.concat())
        .expect("image dimensions should be valid");
    Box::new(move |canvas| {
        for &[x, y] in &input.points {
            let translation = Affine::translate((x.into(), y.into()));
            canvas.draw_image_transformed(&sprite, translation * transform);
        }
    })
}

fn generate_noise_image() -> Image {
    let mut image = Image::new(256, 256).expect("image dimensions should be valid");
    image.canvas().shade(|x, y| Color::rgb((x * y) as u8, (x ^ y) as u8, (3 * x) as u8));
    image
}

fn create_mesh_fn(
    input: &Input,
    configure: fn(Mesh2D<'static>) -> Mesh2D<'static>,
) -> CanvasFn<'_> {
    let vertex = |&[x, y]: &[f32; 2]| Vertex2D::new((x, y)).with_uv((x / 2000.0, y / 2000.0));
    let vertices = Vec::from_iter(input.points.iter().map(vertex));
    let indices = Vec::from_iter(0..vertices.len() as u32);
    let mesh =
        configure(Mesh2D::new(vertices, indices).expect("index count should be a multiple of 3"));
    Box::new(move |canvas| canvas.draw_mesh(&mesh))
}

/// Draws a `Scene` in which consecutive items always differ in type.
fn create_mixed_scene_fn(input: &Input) -> CanvasFn<'_> {
    let (mut scene, pixel) = (Scene::new(), |point: [f32; 2]| point.map(|value| value as i32));
    for (i, (vertices @ [p, q, _], color)) in input.items::<3>().enumerate() {
        let color = Color::from(color);
        match i % 5 {
            0 => _ = scene.add(Triangle2D::new(vertices, color)),
            1 => _ = scene.add(Line2D { from: pixel(p), to: pixel(q), color }),
            2 => _ = scene.add(SmoothLine2D::new(p, q, color)),
            3 => _ = scene.add(Marker2D::new(p, Marker::round(6.0), color)),
            _ => _ = scene.add(Shape2D::filled(vertices, color)),
        }
    }
    Box::new(move |canvas| scene.draw(canvas))
}

/// Draws a square grid of `count` skinned spheres, each twisted by a chain of joints.
fn create_skinning_fn(count: u32, segments: u32) -> CanvasFn<'static> {
    const JOINTS: u16 = 16;
    let sphere = Mesh::sphere(1.0, segments);
    let influence = |position: &Vec3| {
        let joint_position = (position.y + 1.0) / 2.0 * f32::from(JOINTS - 4);
        let (first, t) = (joint_position as u16, joint_position.fract());
        let weights = [1.0 - t, 2.0 - t, 1.0 + t, t];
        Influence { joints: [0, 1, 2, 3].map(|i| first + i), weights }
    };
    let influences = Vec::from_iter(sphere.positions().iter().map(influence));
    let sphere =
        sphere.with_influences(influences).expect("influence count should equal vertex count");

    let (mut world, column_count) = (World::new(), count.isqrt());
    for i in 0..count {
        let translation =
            [2.2 * f64::from(i % column_count), 2.2 * f64::from(i / column_count), 0.0];
        let mut joint = world.add(Node::default().at(translation));
        let joints = (0..JOINTS).map(|_| {
            let twist = Node { rotation: DQuat::from_rotation_y(0.05), ..Node::default() };
            joint = world.add_child(joint, twist);
            (joint, DAffine3::IDENTITY)
        });
        let skin = Some(Arc::new(Skin(joints.collect())));
        world.add(Node { skin, ..Node::new(sphere.clone(), Color::RED) });
    }
    let camera = Camera::looking_at([0.0, 0.0, 1.0], [0.0; 3]).framing(world.bounds(), 1.0);
    let mut pipeline = Pipeline::new();
    Box::new(move |canvas| world.draw(&mut pipeline, canvas, &camera))
}
