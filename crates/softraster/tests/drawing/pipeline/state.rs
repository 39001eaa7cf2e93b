//! Each field of `DrawState`, and instancing, against direct computation.

use std::panic::{AssertUnwindSafe, catch_unwind};

use glam::{Mat4, vec3};

use super::invariants::COMPARE_FUNCTIONS;
use super::{
    TARGET_DIMENSION, VertexColorShader, make_pixel_projection, make_quad, render_meshes,
    with_solid_color,
};
use crate::random::{BLEND_MODES, Random};
use crate::{
    assert_images_equal, find_painted_pixels, iter_pixel_positions, render_image, sum_coverage,
};
use softraster::shader::*;
use softraster::*;

const AREA: Rect = Rect::new(10, 20, 100, 90);
const INSIDE: (i32, i32) = (70, 66);

/// A quad, a line and a point that all cover pixel `INSIDE`.
fn make_primitives(depth: f32, color: Color) -> [Mesh; 3] {
    let endpoints = vec![vec3(70.5, 66.5, depth), vec3(120.5, 66.5, depth)];
    [
        make_quad(AREA, depth, color),
        Mesh::new(Topology::Lines, endpoints.clone()),
        Mesh::new(Topology::Points, endpoints),
    ]
    .map(|mesh| with_solid_color(mesh, color))
}

#[test]
fn depth_test_applies_each_compare_function() {
    let (backdrop, pipeline) = (make_quad(AREA, 0.5, Color::BLUE), &mut Pipeline::new());
    for (compare_bits, depth_test) in COMPARE_FUNCTIONS.into_iter().enumerate() {
        // As in OpenGL, bits 0, 1 and 2 of a compare function's index mean less, equal and greater.
        for (depth, bit) in [(0.0, 1), (0.499_999_97, 1), (0.5, 2), (0.500_000_06, 4), (1.0, 4)] {
            let passes = compare_bits & bit != 0;
            for (mesh_on_top, (alpha_cutoff, depth_write)) in
                make_primitives(depth, Color::RED).iter().flat_map(|mesh| {
                    [(0.0, true), (0.0, false), (0.5, true), (0.5, false)].map(|rest| (mesh, rest))
                })
            {
                let state =
                    DrawState { depth_test, depth_write, alpha_cutoff, ..DrawState::default() };
                let image = render_meshes(
                    pipeline,
                    &[(&backdrop, DrawState::default()), (mesh_on_top, state)],
                );
                assert_eq!(
                    image[INSIDE],
                    if passes { Color::RED } else { Color::BLUE },
                    "{state:?} {depth}"
                );
                let stored = if passes && depth_write { depth } else { 0.5 };
                assert_eq!(
                    pipeline.depth_at(INSIDE.0, INSIDE.1),
                    Some(stored),
                    "{state:?} {mesh_on_top:?}"
                );
            }
        }
    }
}

#[test]
fn clear_depth_initializes_depth_buffer() {
    let pipeline = &mut Pipeline::new().with_clear_depth(0.75);
    assert_eq!(
        sum_coverage(&render_meshes(
            pipeline,
            &[(&make_quad(AREA, 0.5, Color::RED), DrawState::default())]
        )),
        0.0
    );
    assert_eq!(pipeline.depth_map().values(), [0.75; 128 * 128]);
    assert_eq!([pipeline.depth_at(127, 127), pipeline.depth_at(128, 0)], [Some(0.75), None]);
}

#[test]
fn uncovered_pixel_keeps_canvas_color_and_clear_depth() {
    let (size, state) = (TARGET_DIMENSION as i32, DrawState::default());
    for mut pipeline in [Pipeline::new(), Pipeline::multisampled()] {
        let full_quad = make_quad(Rect::new(0, 0, size, size), 0.75, Color::RED);
        assert_eq!(
            find_painted_pixels(&render_meshes(&mut pipeline, &[(&full_quad, state)])).len(),
            (size * size) as usize
        );

        let partial_quads = [Rect::new(0, 0, 63, 64), Rect::new(0, 0, 64, 63)]
            .map(|rect| make_quad(rect, 0.25, Color::BLUE));
        let image =
            render_meshes(&mut pipeline, &[(&partial_quads[0], state), (&partial_quads[1], state)]);
        assert_eq!([image[(62, 63)], image[(63, 63)]], [Color::BLUE, Color::TRANSPARENT]);
        let depths = [62, 63, 64].map(|coordinate| pipeline.depth_at(coordinate, coordinate));
        assert_eq!(depths, [0.25, 0.0, 0.0].map(Some));
    }
}

#[test]
fn depth_bias_adds_constant_and_slope_terms() {
    let vertices = vec![vec3(0.0, 0.0, 0.25), vec3(0.0, 128.0, 0.25), vec3(256.0, 0.0, 0.75)];
    let state =
        DrawState { depth_bias: DepthBias { constant: 0.125, slope: 4.0 }, ..DrawState::default() };
    let pipeline = &mut Pipeline::new();
    render_meshes(pipeline, &[(&Mesh::new(Topology::Triangles, vertices), state)]);
    assert_eq!(pipeline.depth_at(70, 30), Some(0.25 + (70.5 + 4.0) / 512.0 + 0.125));
    for mesh in make_primitives(0.5, Color::RED) {
        render_meshes(pipeline, &[(&mesh, state)]);
        assert_eq!(pipeline.depth_at(INSIDE.0, INSIDE.1), Some(0.625));
    }
}

#[test]
fn alpha_test_discards_color_and_depth() {
    let (behind, state) = (
        make_quad(AREA, 0.25, Color::BLUE),
        DrawState { alpha_cutoff: 0.5, ..DrawState::default() },
    );
    for (alpha, expected) in [(127, Color::BLUE), (128, Color::rgba(255, 0, 0, 128))] {
        for mesh in make_primitives(0.5, Color::RED.with_alpha(alpha)) {
            let image = render_meshes(
                &mut Pipeline::new(),
                &[(&mesh, state), (&behind, DrawState::default())],
            );
            assert_eq!(image[INSIDE], expected);
        }
    }
    // Within one draw, discarded fragments occlude nothing, and surviving ones occlude later
    // fragments.
    let layers = [(0.9, Color::TRANSPARENT), (0.5, Color::GREEN), (0.3, Color::RED)];
    let vertices =
        layers.map(|(z, _)| [vec3(0.0, 0.0, z), vec3(0.0, 9.0, z), vec3(9.0, 0.0, z)]).concat();
    let mesh = Mesh::new(Topology::Triangles, vertices)
        .with_colors(layers.map(|layer| [layer.1; 3]).concat());
    assert_eq!(
        render_meshes(&mut Pipeline::multisampled(), &[(&mesh.unwrap(), state)])[(2, 2)],
        Color::GREEN
    );
}

#[test]
fn blending_and_draw_order_match_2d_canvas() {
    for seed in 0..30 {
        let random = &mut Random::new(seed);
        let mut expected = Image::new(TARGET_DIMENSION, TARGET_DIMENSION).unwrap();
        let quads = Vec::from_iter((0..8).map(|_| {
            let [p, q] = [(); 2].map(|()| [random.0.i32(-9..140), random.0.i32(-9..140)]);
            let (rect, color, blend) = (
                Rect::from_corner_pixels(p, q),
                random.color().with_alpha(random.0.u8(1..)),
                random.choose(&BLEND_MODES),
            );
            expected.canvas().blended(blend).fill_rect(rect, color);
            (make_quad(rect, 0.5, color), DrawState { blend, ..DrawState::default() })
        }));
        let quads = Vec::from_iter(quads.iter().map(|(mesh, state)| (mesh, *state)));
        assert_images_equal(&render_meshes(&mut random.pipeline(), &quads), &expected, seed);
    }
}

#[test]
fn draw_without_color_write_only_occludes() {
    let (behind, state) = (
        make_quad(AREA, 0.25, Color::BLUE),
        DrawState { color_write: false, ..DrawState::default() },
    );
    for mesh in make_primitives(0.5, Color::RED) {
        let image =
            render_meshes(&mut Pipeline::new(), &[(&mesh, state), (&behind, DrawState::default())]);
        assert_eq!(image[INSIDE], Color::TRANSPARENT);
        let image =
            render_meshes(&mut Pipeline::new(), &[(&behind, DrawState::default()), (&mesh, state)]);
        assert_eq!(image[INSIDE], Color::BLUE);
    }
}

#[test]
fn culling_uses_winding_for_faces_and_wireframe() {
    let front = make_quad(AREA, 0.5, Color::RED);
    for (cull, clockwise, is_visible) in [
        (CullMode::None, false, true),
        (CullMode::Back, false, true),
        (CullMode::Front, false, false),
        (CullMode::Back, true, false),
        (CullMode::Front, true, true),
    ] {
        for fill in [FillMode::Faces, FillMode::Wireframe] {
            let state = DrawState { cull, clockwise, fill, ..DrawState::default() };
            assert_eq!(
                sum_coverage(&render_meshes(&mut Pipeline::new(), &[(&front, state)])) > 0.0,
                is_visible,
                "{state:?}"
            );
            // Culling also applies to a triangle that needs clipping.
            let huge_quad = make_quad(Rect::new(5, 5, 1 << 20, 1 << 20), 0.5, Color::RED);
            assert_eq!(
                sum_coverage(&render_meshes(&mut Pipeline::new(), &[(&huge_quad, state)])) > 0.0,
                is_visible,
                "{state:?}"
            );
        }
    }
}

#[test]
fn viewport_scales_and_scissor_crops() {
    let (viewport, scissor) = (Rect::new(40, 10, 104, 42), Rect::new(0, 0, 128, 30));
    let mesh = make_quad(Rect::new(-50, 32, 64, 500), 0.5, Color::RED);
    let image = render_meshes(
        &mut Pipeline::new(),
        &[(&mesh, DrawState { viewport: Some(viewport), scissor, ..DrawState::default() })],
    );
    let expected = Rect::new(40, 18, 72, 30);
    assert_eq!(
        find_painted_pixels(&image),
        Vec::from_iter(iter_pixel_positions(&image).filter(|&(x, y)| expected.contains(x, y)))
    );
}

#[test]
fn wide_lines_and_points_cover_expected_area() {
    let endpoints = vec![vec3(20.0, 30.0, 0.5), vec3(100.0, 90.0, 0.5)];
    let (line, points) =
        (Mesh::new(Topology::Lines, endpoints.clone()), Mesh::new(Topology::Points, endpoints));
    for width in [1.0, 2.5, 9.0] {
        let state = DrawState { line_width: width as f32, ..DrawState::default() };
        let area = sum_coverage(&render_meshes(&mut Pipeline::multisampled(), &[(&line, state)]));
        assert!((area / (100.0 * width) - 1.0).abs() < 0.03, "{area} at width {width}");
    }
    for (point_size, area) in [(0.0, 1), (2.0, 4), (3.0, 9), (4.0, 12), (5.0, 21)] {
        let image = render_meshes(
            &mut Pipeline::multisampled(),
            &[(&points, DrawState { point_size, ..DrawState::default() })],
        );
        assert_eq!(sum_coverage(&image), f64::from(2 * area));
    }
}

#[test]
fn instanced_draw_matches_separate_draws() {
    let matrix =
        Mat4::from_translation(vec3(-0.6, 0.0, 0.5)) * Mat4::from_scale(vec3(1.0, 1.0, 0.25));
    let mesh = with_solid_color(Mesh::torus(0.3, 0.125, 8), Color::rgba(200, 90, 0, 100));
    let state = DrawState::translucent();
    let instance_meshes = (0..5_u8).map(|i| {
        let translated =
            mesh.positions().iter().map(|position| position + 0.25 * f32::from(i) * glam::Vec3::X);
        let vertices = Vec::from_iter(translated);
        let unindexed = mesh.indices().unwrap().iter().map(|&index| vertices[index as usize]);
        with_solid_color(
            Mesh::new(Topology::Triangles, unindexed.collect()),
            mesh.colors().unwrap()[0],
        )
    });
    let instance_meshes = Vec::from_iter(instance_meshes);
    let separate = Vec::from_iter(
        instance_meshes
            .iter()
            .map(|mesh| Draw::new(mesh, VertexColorShader(matrix)).with_state(state)),
    );
    let [actual, expected] = [
        &[Draw::new(&mesh, VertexColorShader(matrix)).with_state(state).instanced(5)][..],
        &separate,
    ]
    .map(|draws| {
        render_image(TARGET_DIMENSION, TARGET_DIMENSION, Color::TRANSPARENT, |canvas| {
            Pipeline::new().draw(canvas, draws)
        })
    });
    assert!(sum_coverage(&expected) > 500.0);
    assert_images_equal(&actual, &expected, ());
}

/// Outputs the fragment's position as a color, or panics if the field is true.
struct FragCoordShader(bool);

impl Shader for FragCoordShader {
    type Varyings<L: Lanes> = ();

    fn vertex<L: Lanes>(&self, vertex: &Vertex<'_, L>) -> (Vec4<L>, ()) {
        (make_pixel_projection() * vertex.position().extend(1.0), ())
    }

    fn fragment<L: Lanes>(&self, (): (), fragment: &Fragment<L>) -> Vec4<L> {
        assert!(!self.0, "intentional shader panic");
        (fragment.position() * 2.0 / 255.0).extend(0.0).extend(1.0)
    }
}

#[test]
fn shader_panic_propagates_and_leaves_pipeline_usable() {
    let (mesh, pipeline) = (make_quad(AREA, 0.5, Color::RED), &mut Pipeline::new());
    let mut render = |should_panic| {
        render_image(TARGET_DIMENSION, TARGET_DIMENSION, Color::BLACK, |canvas| {
            canvas.context.min_task_ns = 1;
            pipeline.draw(canvas, &[Draw::new(&mesh, FragCoordShader(should_panic))]);
        })
    };
    assert!(catch_unwind(AssertUnwindSafe(|| render(true))).is_err());
    assert_eq!(render(false)[INSIDE], Color::rgb(141, 133, 0));
}
