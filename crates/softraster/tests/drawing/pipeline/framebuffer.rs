//! Each framebuffer attachment, against direct computation.

use std::panic::catch_unwind;
use std::sync::atomic::{AtomicBool, Ordering};

use glam::vec3;
use softraster::shader::*;
use softraster::*;

use super::attachments::{Attachments, COLOR_FORMATS, ColorFormat};
use super::invariants::SMALL_LIMITS;
use super::{TARGET_DIMENSION, VertexColorShader, make_pixel_projection, make_quad};
use crate::iter_pixel_positions;
use crate::random::{BLEND_MODES, Random};

const TARGET_SIZE: (u32, u32) = (TARGET_DIMENSION, TARGET_DIMENSION);
const AREA: Rect = Rect::new(10, 20, 100, 90);

/// Outputs `color`, and records that the fragment shader ran.
struct ConstantShader<'a> {
    color: [f32; 4],
    has_run: &'a AtomicBool,
}

impl Shader for ConstantShader<'_> {
    type Varyings<L: Lanes> = ();

    fn vertex<L: Lanes>(&self, vertex: &Vertex<'_, L>) -> (Vec4<L>, ()) {
        (make_pixel_projection() * vertex.position().extend(1.0), ())
    }

    fn fragment<L: Lanes>(&self, (): (), fragment: &Fragment<L>) -> Vec4<L> {
        self.has_run.store(true, Ordering::Relaxed);
        fragment.splat(glam::Vec4::from(self.color))
    }
}

fn make_draw(mesh: &Mesh, color: [f32; 4], state: DrawState) -> Draw<'_> {
    static UNUSED_FLAG: AtomicBool = AtomicBool::new(false);
    Draw::new(mesh, ConstantShader { color, has_run: &UNUSED_FLAG }).with_state(state)
}

/// A quad, a line and a point that each cover all samples of pixel (70, 66).
fn make_primitives(depth: f32) -> [Mesh; 3] {
    [
        make_quad(AREA, depth, Color::WHITE),
        Mesh::new(Topology::Lines, vec![vec3(60.5, 66.5, depth), vec3(120.5, 66.5, depth)]),
        Mesh::new(Topology::Points, vec![vec3(70.5, 66.5, depth)]),
    ]
}

const COVERED: usize = 66 * TARGET_DIMENSION as usize + 70;

#[test]
fn float_color_is_unclamped() {
    let color = [1e6, -0.25, 1e-9, 3.0];
    for mut pipeline in [Pipeline::new(), Pipeline::multisampled()] {
        for mesh in make_primitives(0.5) {
            let draws = [make_draw(&mesh, color, DrawState::default())];
            let output =
                Attachments::from_draws(&mut pipeline, TARGET_SIZE, ColorFormat::Float, &draws);
            assert_eq!(output.floats[COVERED], color, "{mesh:?}");
            assert_eq!(output.floats[0], Attachments::CLEAR_FLOATS, "{mesh:?}");
        }
    }
}

#[test]
fn float_blending_keeps_values_above_one() {
    // The backdrop is opaque and the source has alpha 0.25.
    let (backdrop, source) = ([4.0, 0.5, -2.0, 1.0], [8.0, 16.0, 2.0, 0.25]);
    for (blend, expected) in [
        (BlendMode::Replace, source),
        (BlendMode::SourceOver, [5.0, 4.375, -1.0, 1.0]),
        (BlendMode::Add, [6.0, 4.5, -1.5, 1.0]),
        (BlendMode::Multiply, [11.0, 2.375, -2.5, 1.0]),
    ] {
        for mesh in make_primitives(0.5) {
            let mut floats = vec![backdrop; (TARGET_DIMENSION * TARGET_DIMENSION) as usize];
            let draws = [make_draw(&mesh, source, DrawState { blend, ..DrawState::default() })];
            Pipeline::new().render(
                Framebuffer::from_floats(
                    &mut floats,
                    TARGET_DIMENSION,
                    TARGET_DIMENSION,
                    LoadOp::Load,
                ),
                &draws,
            );
            assert_eq!([floats[COVERED], floats[0]], [expected, backdrop], "{blend:?}, {mesh:?}");
        }
    }
}

#[test]
fn float_blending_and_resolve_match_canvas() {
    for seed in 0..24 {
        let random = &mut Random::new(seed);
        // Dark, mostly opaque colors do not saturate the canvas or amplify its rounding.
        let mut make_color =
            || Color::from_u32(random.0.u32(..) & 0x3F3F_3FFF).with_alpha(random.0.u8(160..));
        let (backdrop, colors) = (make_color(), [(); 3].map(|()| make_color()));
        let vertices = vec![vec3(3.0, 5.0, 0.5), vec3(40.0, 120.0, 0.5), vec3(125.0, 30.0, 0.5)];
        let mesh = Mesh::new(Topology::Triangles, vertices).with_colors(colors.to_vec()).unwrap();
        let state = DrawState { blend: BLEND_MODES[seed as usize % 4], ..DrawState::default() };
        let draws =
            [Draw::new(&mesh, VertexColorShader(make_pixel_projection())).with_state(state)];
        let to_floats =
            |color: Color| glam::Vec4::from(<[u8; 4]>::from(color).map(f32::from)) / 255.0;

        let (mut pipeline, mut output) =
            (random.pipeline(), Attachments::new(TARGET_DIMENSION, TARGET_DIMENSION));
        let mut canvas = output.image.canvas();
        pipeline
            .render(Framebuffer::from_canvas_with(&mut canvas, LoadOp::Clear(backdrop)), &draws);
        let load_op = LoadOp::Clear(to_floats(backdrop).into());
        pipeline.render(
            Framebuffer::from_floats(
                &mut output.floats,
                TARGET_DIMENSION,
                TARGET_DIMENSION,
                load_op,
            ),
            &draws,
        );
        for (&actual, &expected) in output.floats.iter().zip(output.image.pixels()) {
            let is_close = to_floats(expected).abs_diff_eq(actual.into(), 2.0 / 255.0);
            assert!(is_close, "seed {seed}: got {actual:?}, expected {expected:?}");
        }
    }
}

#[test]
fn colorless_render_shades_only_alpha_tested_draws() {
    let alpha_tested = DrawState { alpha_cutoff: 0.5, ..DrawState::default() };
    let blended = DrawState { blend: BlendMode::Add, ..DrawState::default() };
    for (state, alpha, expects_shading, expected_depth) in [
        (DrawState::default(), 0.0, false, 0.5),
        (blended, 0.0, false, 0.5),
        (alpha_tested, 0.4, true, 0.0),
        (alpha_tested, 0.6, true, 0.5),
    ] {
        for mesh in make_primitives(0.5) {
            let has_run = &AtomicBool::new(false);
            let draws =
                [Draw::new(&mesh, ConstantShader { color: [alpha; 4], has_run }).with_state(state)];
            let output = Attachments::from_draws(
                &mut Pipeline::new(),
                TARGET_SIZE,
                ColorFormat::None,
                &draws,
            );
            assert_eq!(has_run.load(Ordering::Relaxed), expects_shading, "{state:?}, {mesh:?}");
            assert_eq!(output.depth_map.values()[COVERED], expected_depth, "{state:?}, {mesh:?}");
            assert_eq!(output.ids[COVERED].is_some(), expected_depth > 0.0, "{state:?}, {mesh:?}");
        }
    }
}

#[test]
fn id_is_written_where_depth_is_written() {
    let backdrop = make_quad(AREA, 0.25, Color::WHITE);
    let default = DrawState::default();
    for (state, expected_draw) in [
        (default, 2),
        (DrawState { color_write: false, ..default }, 2),
        (DrawState { blend: BlendMode::SourceOver, ..default }, 2),
        (DrawState { alpha_cutoff: 0.4, ..default }, 2),
        (DrawState { alpha_cutoff: 0.6, ..default }, 1),
        (DrawState { depth_write: false, ..default }, 1),
        (DrawState { depth_test: DepthCompare::Less, ..default }, 1),
        (DrawState::translucent(), 1),
    ] {
        for (mesh, format) in
            make_primitives(0.5).iter().flat_map(|mesh| COLOR_FORMATS.map(|format| (mesh, format)))
        {
            // The first draw is empty, and still has an index.
            let draws = [
                make_draw(&backdrop, [1.0; 4], default).instanced(0),
                make_draw(&backdrop, [1.0; 4], default),
                make_draw(mesh, [0.5; 4], state),
            ];
            for mut pipeline in [Pipeline::new(), Pipeline::multisampled()] {
                let output = Attachments::from_draws(&mut pipeline, TARGET_SIZE, format, &draws);
                let actual_draw = output.ids[COVERED].map(|id| id.draw);
                assert_eq!(actual_draw, Some(expected_draw), "{state:?}, {mesh:?}, {format:?}");
            }
        }
    }
}

#[test]
fn id_names_instance_and_primitive_for_every_topology() {
    // Primitive `i` lies in rows `3 * i` and `3 * i + 1`. Instances are 0.25 pixels apart in x,
    // which the matrix stretches to 32.
    const PRIMITIVE_COUNT: u32 = 40;
    let matrix = make_pixel_projection() * glam::Mat4::from_scale(vec3(128.0, 1.0, 1.0));
    for (topology, fill) in [
        (Topology::Triangles, FillMode::Faces),
        (Topology::Triangles, FillMode::Wireframe),
        (Topology::Lines, FillMode::Faces),
        (Topology::Points, FillMode::Faces),
        (Topology::Lines, FillMode::Points),
    ] {
        let vertex_offsets = &[(2.5, 0.25), (2.5, 1.75), (28.5, 0.25)][..topology.corners()];
        let vertices = Vec::from_iter((0..PRIMITIVE_COUNT).flat_map(|i| {
            vertex_offsets.iter().map(move |&(x, y)| vec3(x / 128.0, 3.0 * i as f32 + y, 0.5))
        }));
        let vertex_count = vertices.len() as u32;
        let indexed =
            Mesh::indexed(topology, vertices.clone(), (0..vertex_count).collect()).unwrap();
        for mesh in [indexed, Mesh::new(topology, vertices)] {
            let state = DrawState { fill, ..DrawState::default() };
            let draws =
                [Draw::new(&mesh, VertexColorShader(matrix)).with_state(state).instanced(3)];
            for limits in [Default::default(), SMALL_LIMITS] {
                let mut pipeline = Pipeline::new();
                pipeline.limits = limits;
                let output =
                    Attachments::from_draws(&mut pipeline, TARGET_SIZE, ColorFormat::Rgba8, &draws);
                for pixel @ (x, y) in iter_pixel_positions(&output.image) {
                    let (x, y) = (x as u32, y as u32);
                    let primitive =
                        if fill == FillMode::Points { y / 3 * 2 + y % 3 } else { y / 3 };
                    let id = PrimitiveId { draw: 0, instance: x / 32, primitive };
                    let expected = (output.image[pixel] == Color::WHITE).then_some(id);
                    assert_eq!(
                        output.ids[output.pixel_index(pixel)],
                        expected,
                        "{mesh:?}, {fill:?}, {pixel:?}"
                    );
                }
                let distinct_ids =
                    std::collections::BTreeSet::from_iter(output.ids.iter().flatten());
                let expected_count =
                    if fill == FillMode::Points { vertex_count } else { PRIMITIVE_COUNT };
                assert_eq!(distinct_ids.len() as u32, 3 * expected_count, "{mesh:?}, {fill:?}");
            }
        }
    }
}

#[test]
fn multisampled_load_initializes_all_samples() {
    let (near, far) = (
        make_quad(AREA, 0.5, Color::WHITE),
        make_quad(Rect::new(0, 0, 128, 128), 0.25, Color::WHITE),
    );
    let pipeline = &mut Pipeline::multisampled();
    let draws = [make_draw(&near, [2.0; 4], DrawState::default())];
    let mut output = Attachments::from_draws(pipeline, TARGET_SIZE, ColorFormat::Float, &draws);
    let draws = [
        make_draw(&near, [0.0; 4], DrawState::default()).instanced(0),
        make_draw(&far, [7.0; 4], DrawState::default()),
    ];
    output.bind(ColorFormat::Float, None, |framebuffer| pipeline.render(framebuffer, &draws));
    for pixel in iter_pixel_positions(&output.image) {
        let i = output.pixel_index(pixel);
        let actual = (output.floats[i], output.depth_map.values()[i], output.ids[i].unwrap().draw);
        let is_near = AREA.contains(pixel.0, pixel.1);
        assert_eq!(
            actual,
            if is_near { ([2.0; 4], 0.5, 0) } else { ([7.0; 4], 0.25, 1) },
            "{pixel:?}"
        );
    }
}

#[test]
fn clear_depth_of_attachment_is_clamped_and_lasts_one_frame() {
    let mut pipeline = Pipeline::new().with_clear_depth(0.75);
    let mut depth_map = DepthMap::new(3, 2).unwrap();
    for (clear_depth, expected) in [(0.25, 0.25), (9.0, 1.0), (f32::NAN, 0.0)] {
        pipeline.render(
            Framebuffer::new(3, 2).with_depth(&mut depth_map, LoadOp::Clear(clear_depth)),
            &[],
        );
        assert_eq!(depth_map.values(), [expected; 6]);
        assert_eq!(pipeline.depth_at(2, 1), Some(expected));
    }
    pipeline.render(Framebuffer::new(3, 2), &[]);
    assert_eq!(pipeline.depth_map().values(), [0.75; 6]);
}

#[test]
fn canvas_clip_applies_to_all_attachments() {
    let (mut output, clip) =
        (Attachments::new(TARGET_DIMENSION, TARGET_DIMENSION), Rect::new(33, 21, 70, 67));
    let mesh = make_quad(AREA, 0.5, Color::WHITE);
    let mut canvas = output.image.canvas();
    let mut canvas = canvas.clipped(clip);
    let framebuffer = Framebuffer::from_canvas(&mut canvas)
        .with_depth(&mut output.depth_map, LoadOp::Clear(0.25))
        .with_ids(&mut output.ids, LoadOp::Load);
    Pipeline::new().render(framebuffer, &[make_draw(&mesh, [1.0; 4], DrawState::default())]);
    for pixel in iter_pixel_positions(&output.image) {
        let (color, _, depth_bits, id) = output.get_pixel(pixel);
        let expected = match clip.contains(pixel.0, pixel.1) {
            true => (Color::WHITE, 0.5, true),
            false => (Color::TRANSPARENT, 0.0, false),
        };
        assert_eq!((color, f32::from_bits(depth_bits), id.is_some()), expected, "{pixel:?}");
    }
}

#[test]
fn render_accepts_empty_framebuffers() {
    let mesh = make_quad(AREA, 0.5, Color::WHITE);
    let (draws, pipeline) =
        ([make_draw(&mesh, [1.0; 4], DrawState::default())], &mut Pipeline::new());
    for (size, format) in [(0, 0), (0, 70), (70, 0)].into_iter().zip(COLOR_FORMATS) {
        let mut output = Attachments::from_draws(pipeline, size, format, &draws);
        output.bind(format, None, |framebuffer| pipeline.render(framebuffer, &draws));
        assert!(pipeline.depth_map() == output.depth_map, "{size:?}");
    }
}

#[test]
fn invalid_attachment_sizes_are_rejected() {
    let get_panic_message =
        |build: fn()| *catch_unwind(build).unwrap_err().downcast::<String>().unwrap();
    assert_eq!(
        get_panic_message(|| _ =
            Framebuffer::new(4, 3).with_depth(&mut DepthMap::new(3, 4).unwrap(), LoadOp::Load)),
        "depth attachment is 3x4, expected 4x3"
    );
    assert_eq!(
        get_panic_message(|| _ = Framebuffer::new(4, 3).with_ids(&mut [None; 13], LoadOp::Load)),
        "id attachment has 13 pixels, expected 4x3"
    );
    assert_eq!(
        get_panic_message(|| _ = Framebuffer::from_floats(&mut [[0.0; 4]; 11], 4, 3, LoadOp::Load)),
        "color attachment has 11 pixels, expected 4x3"
    );
    assert_eq!(
        get_panic_message(|| _ = Framebuffer::new(1, u32::MAX)),
        "framebuffer size 1x4294967295 exceeds the limit of 32768x32768"
    );
    assert!(matches!(DepthMap::new(32_769, 1), Err(Error::TooLarge { .. })));
}
