//! Rasterization is watertight (no cracks, no double hits) and matches 2D coverage.

use glam::{Mat4, vec3};

use super::{TARGET_DIMENSION, VertexColorShader, render_meshes, with_solid_color};
use crate::random::Random;
use crate::{assert_images_equal, iter_pixel_positions, render_image};
use softraster::*;

/// Counts depth complexity: each front face adds 8 to a sample's red, and each back face adds 8 to
/// its green.
fn count_layers(pipeline: &mut Pipeline, mesh: &Mesh, matrix: Mat4) -> Image {
    let faces = [(Color::rgb(8, 0, 0), CullMode::Back), (Color::rgb(0, 8, 0), CullMode::Front)];
    let faces = faces.map(|(color, cull)| (with_solid_color(mesh.clone(), color), cull));
    let draws = faces.each_ref().map(|&(ref mesh, cull)| {
        let state = DrawState {
            cull,
            blend: BlendMode::Add,
            depth_test: DepthCompare::Always,
            ..DrawState::default()
        };
        Draw::new(mesh, VertexColorShader(matrix)).with_state(state)
    });
    render_image(140, 100, Color::BLACK, |canvas| pipeline.draw(canvas, &draws))
}

fn make_solids() -> [Mesh; 4] {
    [
        Mesh::sphere(1.0, 7),
        Mesh::sphere(1.0, 90),
        Mesh::cuboid([1.5, 2.0, 1.7]),
        Mesh::torus(1.0, 0.5, 40),
    ]
}

#[test]
fn closed_mesh_rasterizes_watertight() {
    let solids = make_solids();
    for seed in 0..200 {
        let random = &mut Random::new(seed);
        let mut camera = random.camera(1.0);
        camera.position = camera.position.normalize() * random.f64_in_range(1.7, 6.0);
        let matrix = camera.facing(random.point_in_cube(0.6), glam::DVec3::X).view_projection(1.4);
        let image = count_layers(&mut random.pipeline(), &solids[seed as usize % 4], matrix);
        assert!(image.pixels().iter().any(|pixel| pixel.r >= 8), "seed {seed}");
        assert_eq!(
            iter_pixel_positions(&image).find(|&pixel| image[pixel].r != image[pixel].g),
            None,
            "seed {seed}"
        );
    }
}

#[test]
fn closed_mesh_rasterizes_watertight_from_inside() {
    let solids = make_solids();
    for seed in 0..200 {
        let random = &mut Random::new(seed);
        let mut camera = Camera { near: random.choose(&[1e-6, 0.001, 0.02]), ..random.camera(0.2) };
        camera.position.x += if seed % 4 == 3 { 1.0 } else { 0.4 };
        let image = count_layers(
            &mut random.pipeline(),
            &solids[seed as usize % 4],
            camera.view_projection(1.4),
        );
        assert_eq!(
            iter_pixel_positions(&image).find(|&pixel| image[pixel].r + 8 != image[pixel].g),
            None,
            "seed {seed}"
        );
    }
}

#[test]
fn fan_clipped_by_every_plane_has_no_cracks() {
    for seed in 0..100 {
        let random = &mut Random::new(seed);
        // A triangle fan around a point below the camera, with outer vertices at very different
        // distances.
        let mut vertices = vec![(0.3 * random.point_in_cube(1.0)).with_y(0.0)];
        vertices.extend((0..24_u8).map(|i| {
            let (heading, distance) =
                (f32::from(i) * std::f32::consts::TAU / 24.0, random.choose(&[300.0, 1e4, 1e7]));
            distance * vec3(heading.sin(), 0.0, heading.cos())
        }));
        let indices = (1..=24).flat_map(|i| [0, i, i % 24 + 1]).collect();
        let mesh = Mesh::indexed(Topology::Triangles, vertices, indices).unwrap();
        let camera = Camera::looking_at([0.0, 1.0, 0.0], random.point_in_cube(0.5).with_y(0.0));
        let image = count_layers(
            &mut random.pipeline(),
            &mesh,
            Camera { far: 5.0, ..camera }.view_projection(1.4),
        );
        assert_eq!(
            iter_pixel_positions(&image).find(|&pixel| image[pixel] != Color::rgb(8, 0, 0)),
            None,
            "seed {seed}"
        );
    }
}

/// A point whose coordinates are exact in `f32`, often on a pixel edge or center.
fn make_grid_point(random: &mut Random) -> [f64; 2] {
    let (subdivisions, extent) =
        (random.choose(&[1.0, 2.0, 256.0]), random.choose(&[20.0, 90.0, 9000.0]));
    [(); 2].map(|()| {
        64.0 + (random.f64_in_range(-extent, extent) * subdivisions).round() / subdivisions
    })
}

fn make_mesh(topology: Topology, points: &[[f64; 2]]) -> Mesh {
    Mesh::new(topology, points.iter().map(|&[x, y]| vec3(x as f32, y as f32, 0.5)).collect())
}

#[test]
fn primitive_coverage_matches_2d_canvas() {
    let (pipeline, state) =
        (&mut Pipeline::new(), DrawState { cull: CullMode::None, ..DrawState::default() });
    let draw_2d = |draw: &dyn Fn(&mut Canvas<'_>)| {
        render_image(TARGET_DIMENSION, TARGET_DIMENSION, Color::TRANSPARENT, draw)
    };
    for seed in 0..400 {
        let random = &mut Random::new(seed);
        let vertices = [(); 3].map(|()| make_grid_point(random));
        let [a, b, c] = vertices.map(|vertex| vertex.map(|value| value.floor() as i32));
        let triangle = make_mesh(Topology::Triangles, &vertices);

        let expected = draw_2d(&|canvas| canvas.fill_triangle(vertices, Color::WHITE));
        assert_images_equal(&render_meshes(pipeline, &[(&triangle, state)]), &expected, vertices);
        let expected = draw_2d(&|canvas| canvas.draw_line(a, b, Color::WHITE));
        assert_images_equal(
            &render_meshes(pipeline, &[(&make_mesh(Topology::Lines, &vertices), state)]),
            &expected,
            vertices,
        );
        let expected = draw_2d(&|canvas| {
            [(a, b), (b, c), (c, a)]
                .into_iter()
                .for_each(|(p, q)| canvas.draw_line(p, q, Color::WHITE))
        });
        assert_images_equal(
            &render_meshes(
                pipeline,
                &[(&triangle, DrawState { fill: FillMode::Wireframe, ..state })],
            ),
            &expected,
            vertices,
        );
        let expected = draw_2d(&|canvas| {
            [a, b, c].into_iter().for_each(|[x, y]| canvas.draw_pixel(x, y, Color::WHITE))
        });
        assert_images_equal(
            &render_meshes(pipeline, &[(&triangle, DrawState { fill: FillMode::Points, ..state })]),
            &expected,
            vertices,
        );
    }
}

#[test]
fn clip_line_preserves_position_with_extreme_endpoints() {
    let mesh = Mesh::new(Topology::Lines, vec![vec3(-1e30, 40.5, 0.5), vec3(1e30, 40.5, 0.5)]);
    let expected = render_image(TARGET_DIMENSION, TARGET_DIMENSION, Color::TRANSPARENT, |canvas| {
        canvas.draw_line((0, 40), (127, 40), Color::WHITE)
    });
    assert_images_equal(
        &render_meshes(&mut Pipeline::new(), &[(&mesh, DrawState::default())]),
        &expected,
        (),
    );
}

#[test]
fn wireframe_discards_triangle_with_non_finite_vertex() {
    let mesh = make_mesh(Topology::Triangles, &[[9.0, 9.0], [20.0, 90.0], [f64::NAN, 5.0]]);
    let state =
        DrawState { fill: FillMode::Wireframe, cull: CullMode::None, ..DrawState::default() };
    assert_eq!(crate::sum_coverage(&render_meshes(&mut Pipeline::new(), &[(&mesh, state)])), 0.0);
}

#[test]
fn interpolation_is_continuous_across_sliver_fan() {
    let outer_vertices = (0..=300_u16).map(|i| [126.0, 2.0 + 124.0 * f64::from(i) / 300.0]);
    let points = Vec::from_iter([[2.0, 64.3]].into_iter().chain(outer_vertices));
    let colors = points.iter().map(|point| Color::rgb(2 * point[0] as u8, 0, 0)).collect();
    let positions = make_mesh(Topology::Points, &points).positions().to_vec();
    let fan = Mesh::indexed(
        Topology::Triangles,
        positions,
        (1..=300).flat_map(|i| [0, i + 1, i]).collect(),
    );
    let fan = fan.unwrap().with_colors(colors).unwrap();
    for mut pipeline in [Pipeline::new(), Pipeline::multisampled()] {
        let image = render_meshes(&mut pipeline, &[(&fan, DrawState::default())]);
        assert!(crate::sum_coverage(&image) > 7000.0);
        for pixel in crate::find_painted_pixels(&image) {
            assert!(
                image[pixel].r.abs_diff(2 * pixel.0 as u8 + 1) <= 1,
                "{:?} at {pixel:?}",
                image[pixel]
            );
        }
    }
}
