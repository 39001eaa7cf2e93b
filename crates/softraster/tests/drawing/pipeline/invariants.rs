//! The library's invariants, for random draws in every state.

use glam::{Mat4, vec2};

use super::{TexturedShader, VertexColorShader};
use crate::invariants::{DrawFn, assert_invariants};
use crate::random::{BLEND_MODES, IMAGE_SIZE, Random, WRAP_MODES};
use softraster::shader::{ColorSpace, TextureMap};
use softraster::*;
use softraster_core::simd;
use softraster_pipeline::Limits;

pub(super) const COMPARE_FUNCTIONS: [DepthCompare; 8] = {
    use DepthCompare::*;
    [Never, Less, Equal, LessOrEqual, Greater, NotEqual, GreaterOrEqual, Always]
};

impl Random {
    fn mesh(&mut self) -> Mesh {
        let topology = self.choose(&[
            Topology::Points,
            Topology::Lines,
            Topology::Triangles,
            Topology::Triangles,
        ]);
        let (vertex_count, step) = (self.0.usize(1..90), self.choose(&[0.1, 0.5, 3.0]));
        let mut position = glam::Vec3::ZERO;
        let positions = (0..vertex_count).map(|_| {
            position = (position + self.point_in_cube(step)).clamp_length_max(3.0);
            if self.0.u32(..20) == 0 {
                [(); 3].map(|()| self.float_coordinate() as f32).into()
            } else {
                position
            }
        });
        let positions = positions.collect();
        let indices = (0..self.0.usize(..40) * topology.corners())
            .map(|_| self.0.u32(..vertex_count as u32))
            .collect();
        let mesh = match self.0.bool() {
            true => Mesh::indexed(topology, positions, indices).unwrap(),
            false => Mesh::new(topology, positions),
        };
        let uvs = (0..vertex_count)
            .map(|_| vec2(self.float_coordinate() as f32, self.float_coordinate() as f32) / 30.0)
            .collect();
        let mesh = mesh.with_uvs(UvSet::First, uvs).unwrap();
        mesh.with_colors((0..vertex_count).map(|_| self.color()).collect()).unwrap()
    }

    /// Returns `default` with probability 3/4, and otherwise calls `make_other`.
    fn default_or<T>(&mut self, default: T, make_other: impl FnOnce(&mut Self) -> T) -> T {
        if self.0.u32(..4) == 0 { make_other(self) } else { default }
    }

    fn state(&mut self) -> DrawState {
        let random_size = |random: &mut Self| random.size() as f32;
        let full_viewport = Rect::from_size(0, 0, IMAGE_SIZE.0, IMAGE_SIZE.1);
        DrawState {
            cull: self.choose(&[CullMode::None, CullMode::Back, CullMode::Front]),
            clockwise: self.0.bool(),
            fill: self.default_or(FillMode::Faces, |random| {
                random.choose(&[FillMode::Wireframe, FillMode::Points])
            }),
            point_size: self.default_or(1.0, random_size),
            line_width: self.default_or(1.0, random_size),
            depth_test: self
                .default_or(DepthCompare::default(), |random| random.choose(&COMPARE_FUNCTIONS)),
            depth_write: self.default_or(true, |_| false),
            depth_bias: self.default_or(DepthBias::default(), |random| DepthBias {
                constant: random_size(random) / 100.0,
                slope: random_size(random),
            }),
            alpha_cutoff: self.default_or(0.0, |random| random_size(random) / 20.0),
            blend: self.default_or(BlendMode::Replace, |random| random.choose(&BLEND_MODES)),
            color_write: self.0.u32(..12) > 0,
            // The default viewport would change when the harness draws into a smaller image.
            viewport: Some(self.default_or(full_viewport, Self::rect)),
            scissor: self.default_or(Rect::EVERYTHING, Self::rect),
            ..DrawState::default()
        }
    }

    fn texture_map(&mut self) -> TextureMap {
        let (size, space) = (
            (self.0.u32(..40), self.0.u32(..30)),
            self.choose(&[ColorSpace::Srgb, ColorSpace::Linear]),
        );
        let map = TextureMap::new(self.image(size), space)
            .with_wrap(self.choose(&WRAP_MODES), self.choose(&WRAP_MODES));
        map.with_filter(self.choose(&[Filter::Nearest, Filter::Bilinear]))
    }
}

/// Limits that split even a small scene into many batches and tile passes.
pub(super) const SMALL_LIMITS: Limits = Limits {
    max_batch_slots: 160,
    max_batch_ranges: 3,
    max_range_primitives: 17,
    max_pass_primitives: 29,
    max_pass_entries: 20,
};

/// Up to four draws with random meshes, states, instance counts and textures.
#[derive(Clone)]
pub(super) struct RandomScene {
    matrix: Mat4,
    draws: Vec<(Mesh, DrawState, u32, Option<TextureMap>)>,
}

impl RandomScene {
    pub(super) fn new(random: &mut Random) -> Self {
        let make_extreme_matrix = |random: &mut Random| {
            Mat4::from_cols_array(&[(); 16].map(|()| random.float_coordinate() as f32))
        };
        let matrix = random.camera(4.0).view_projection(1.4);
        let matrix = if random.0.u32(..10) == 0 { make_extreme_matrix(random) } else { matrix };
        let draws = Vec::from_iter((0..random.0.u32(1..5)).map(|_| {
            (
                random.mesh(),
                random.state(),
                random.0.u32(1..4),
                random.0.bool().then(|| random.texture_map()),
            )
        }));
        Self { matrix, draws }
    }

    pub(super) fn to_draws(&self) -> Vec<Draw<'_>> {
        Vec::from_iter(self.draws.iter().map(|(mesh, state, instances, map)| {
            let draw = match map {
                Some(map) => Draw::new(mesh, TexturedShader(self.matrix, map)),
                None => Draw::new(mesh, VertexColorShader(self.matrix)),
            };
            draw.with_state(*state).instanced(*instances)
        }))
    }
}

/// The second draw function splits the same scene into many small batches and tile passes.
#[test]
fn draw_satisfies_invariants() {
    assert_invariants(250, |random| {
        let scene = RandomScene::new(random);
        let (is_multisampled, clear_depth) = (
            random.0.bool(),
            random.default_or(0.0, |random| random.float_coordinate() as f32 / 4e3),
        );
        let make_draw_fn = |limits: Limits| -> DrawFn {
            let scene = scene.clone();
            Box::new(move |canvas| {
                let pipeline =
                    if is_multisampled { Pipeline::multisampled() } else { Pipeline::new() };
                let mut pipeline = pipeline.with_clear_depth(clear_depth);
                pipeline.limits = limits;
                pipeline.draw(canvas, &scene.to_draws());
            })
        };
        vec![make_draw_fn(Limits::default()), make_draw_fn(SMALL_LIMITS)]
    });
}

#[test]
fn world_draw_is_independent_of_simd_level_and_threads() {
    use Shading::*;
    for seed in 0..18 {
        let (random, mut world) = (&mut Random::new(seed), World::new());
        for mesh in [Mesh::torus(1.0, 0.4, 12), random.mesh()] {
            let mut map = || (seed % 3 > 0 && random.0.bool()).then(|| random.texture_map().into());
            let material = Material {
                color_map: map(),
                normal_map: map(),
                metallic_roughness_map: map(),
                shading: [Unlit, Flat, Gouraud, Phong, Pbr, Normals][seed as usize / 3],
                cull: CullMode::None,
                ..random.color().with_alpha(200).into()
            };
            world.add(Node::new(mesh, material));
        }
        world.add(
            Node::from(Light::new(LightKind::Spot { inner: 0.1, outer: 0.6 }, 20.0))
                .at([0.0, 0.5, 3.0]),
        );
        world.environment = random
            .default_or(Environment::Studio, |random| Environment::Panorama(random.texture_map()));
        let camera = random.camera(3.0);
        let images = simd::levels().zip([u64::MAX, 1, 1, 1]).map(|((_, level), min_task_ns)| {
            crate::render_on_transparent(|canvas| {
                canvas.context = softraster_core::threads::ExecutionContext { level, min_task_ns };
                world.draw(&mut Pipeline::multisampled(), canvas, &camera);
            })
        });
        let images = Vec::from_iter(images);
        assert!(crate::sum_coverage(&images[0]) > 20.0, "seed {seed}");
        images.iter().for_each(|image| crate::assert_images_equal(image, &images[0], seed));
    }
}

#[test]
fn draw_resets_state_between_frames() {
    let (mut reused, random) = (Pipeline::multisampled(), &mut Random::new(1));
    for _ in 0..40 {
        let (mesh, matrix) = (random.mesh(), random.camera(4.0).view_projection(1.0));
        let draws = [Draw::new(&mesh, VertexColorShader(matrix))
            .with_state(DrawState { viewport: None, ..random.state() })];
        let (width, height, mut fresh) =
            (random.0.u32(..200), random.0.u32(..200), Pipeline::multisampled());
        let [actual, expected] = [&mut reused, &mut fresh].map(|pipeline| {
            (
                crate::render_image(width, height, Color::BLACK, |canvas| {
                    pipeline.draw(canvas, &draws)
                }),
                pipeline.depth_map(),
            )
        });
        assert!(actual == expected);
    }
}
