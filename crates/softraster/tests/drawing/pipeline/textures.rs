//! Texture and depth map sampling, against direct computation.

use glam::{DVec2, DVec4, dvec2};

use super::lane_math::{to_linear, to_srgb};
use super::{make_quad, render_meshes};
use crate::random::{Random, WRAP_MODES};
use crate::render_image;
use softraster::shader::*;
use softraster::*;
use softraster_core::simd::{self, SimdBase};

fn get_first_lane<S: simd::Simd>(vector: Vec4<S>) -> DVec4 {
    [vector.x, vector.y, vector.z, vector.w].map(|float| float.0.to_array()[0].into()).into()
}

fn sample_texture(map: &TextureMap, uv: DVec2, level: f32) -> DVec4 {
    simd::dispatch!(simd::best_level(), lanes => {
        get_first_lane(map.sample_level(uv.as_vec2().widen(lanes), level))
    })
}

/// One mip level, as linear values.
struct ReferenceLevel {
    size: [i64; 2],
    texels: Vec<DVec4>,
    wrap: [Wrap; 2],
}

impl ReferenceLevel {
    fn fetch_texel(&self, position: DVec2) -> DVec4 {
        let [x, y] = [0, 1].map(|axis| {
            let (index, count) = (position[axis].floor() as i64, self.size[axis]);
            match self.wrap[axis] {
                Wrap::Clamp => index.clamp(0, count - 1),
                Wrap::Repeat => index.rem_euclid(count),
                Wrap::Mirror => index.rem_euclid(2 * count).min((-1 - index).rem_euclid(2 * count)),
                other => unreachable!("no reference for {other:?}"),
            }
        });
        self.texels[(y * self.size[0] + x) as usize]
    }

    fn to_texel_space(&self, uv: DVec2) -> DVec2 {
        uv * dvec2(self.size[0] as f64, self.size[1] as f64)
    }

    fn sample_bilinear(&self, uv: DVec2) -> DVec4 {
        let position = self.to_texel_space(uv) - 0.5;
        let row = |position: DVec2| {
            self.fetch_texel(position)
                .lerp(self.fetch_texel(position + DVec2::X), position.x.rem_euclid(1.0))
        };
        row(position).lerp(row(position + DVec2::Y), position.y.rem_euclid(1.0))
    }

    /// The next mip level: the mean of each 2x2 texels.
    fn downsample(&self) -> Self {
        let size = self.size.map(|dimension| dimension / 2);
        let texels = (0..size[0] * size[1]).map(|i| {
            let origin = 2.0 * dvec2((i % size[0]) as f64, (i / size[0]) as f64);
            [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE]
                .iter()
                .map(|step| self.fetch_texel(origin + step) / 4.0)
                .sum()
        });
        Self { size, texels: texels.collect(), wrap: self.wrap }
    }
}

#[test]
fn filters_and_wrap_modes_match_reference() {
    for seed in 0..60 {
        let random = &mut Random::new(seed);
        let scale = random.choose(&[1, 4]);
        let size = (scale * random.0.u32(1..12), scale * random.0.u32(1..12));
        let (image, wrap) =
            (random.image(size), [random.choose(&WRAP_MODES), random.choose(&WRAP_MODES)]);
        let space = random.choose(&[ColorSpace::Srgb, ColorSpace::Linear]);
        let convert = |color: DVec4, transfer: fn(f64) -> f64| match space {
            ColorSpace::Srgb => color.truncate().map(transfer).extend(color.w),
            ColorSpace::Linear => color,
            other => unreachable!("no reference for {other:?}"),
        };
        let texels = image.pixels().iter().map(|&pixel| {
            convert(DVec4::from(<[u8; 4]>::from(pixel).map(f64::from)) / 255.0, to_linear)
        });
        let full =
            ReferenceLevel { size: [size.0.into(), size.1.into()], texels: texels.collect(), wrap };
        let map = TextureMap::new(image, space).with_wrap(wrap[0], wrap[1]);
        for _ in 0..50 {
            let uv = dvec2(random.f64_in_range(-2.5, 2.5), random.f64_in_range(-1.0, 2.0));
            let assert_near = |actual: DVec4, expected: DVec4, tolerance: f64| {
                let [actual, expected] =
                    [actual, expected].map(|color| 255.0 * convert(color, to_srgb));
                assert!(
                    actual.abs_diff_eq(expected, tolerance),
                    "seed {seed}, {uv}: {actual}, {expected}"
                );
            };
            // The tolerance is in 8-bit steps. Unorm texels are filtered in fixed point, with
            // rounding at each step.
            let tolerance = if space == ColorSpace::Srgb { 0.2 } else { 2.0 };
            assert_near(sample_texture(&map, uv, 0.0), full.sample_bilinear(uv), tolerance);
            assert_near(
                sample_texture(&map.clone().without_mipmaps(), uv, 3.0),
                full.sample_bilinear(uv),
                tolerance,
            );
            assert_near(
                sample_texture(&map.clone().with_filter(Filter::Nearest), uv, -1.0),
                full.fetch_texel(full.to_texel_space(uv)),
                0.1,
            );
            if scale == 4 {
                let (half, quarter) = (full.downsample(), full.downsample().downsample());
                assert_near(
                    sample_texture(&map, uv, 1.25),
                    half.sample_bilinear(uv).lerp(quarter.sample_bilinear(uv), 0.25),
                    tolerance + 1.5,
                );
            }
        }
    }
}

#[test]
fn last_mip_level_of_checkerboard_is_linear_mean() {
    for (width, height) in [(64, 64), (2, 1), (100, 6), (255, 255)] {
        let board = render_image(width, height, Color::BLACK, |canvas| {
            canvas.shade(|x, y| [Color::BLACK, Color::WHITE][(x + y) as usize % 2])
        });
        for space in [ColorSpace::Srgb, ColorSpace::Linear] {
            let mean =
                sample_texture(&TextureMap::new(board.clone(), space), dvec2(0.3, 0.8), 99.0);
            assert!(mean.abs_diff_eq(DVec4::new(0.5, 0.5, 0.5, 1.0), 0.004), "{mean}");
        }
    }
}

#[test]
fn mip_generation_weights_texels_equally_for_odd_sizes() {
    for texel in [(0, 0), (1, 1), (2, 0), (3, 2), (4, 1)] {
        let impulse = render_image(5, 3, Color::BLACK, |canvas| {
            canvas.draw_pixel(texel.0, texel.1, Color::WHITE)
        });
        let mean = 255.0
            * sample_texture(&TextureMap::new(impulse, ColorSpace::Linear), DVec2::ZERO, 2.0).x;
        assert!((mean - 17.0).abs() <= 1.0, "{mean} for {texel:?}");
    }
}

#[test]
fn sample_direction_uses_equirectangular_mapping() {
    let image = render_image(256, 256, Color::BLACK, |canvas| {
        canvas.shade(|x, y| Color::rgb(x as u8, y as u8, 0))
    });
    let map = TextureMap::new(image, ColorSpace::Linear);
    for (direction, uv) in [
        ([0., 0., -3.], [0.5, 0.5]),
        ([1., 0., 0.], [0.75, 0.5]),
        ([-1., 1., 0.], [0.25, 0.25]),
        ([1., 0., 1.], [0.875, 0.5]),
        ([0., 1e9, -1.], [0.5, 0.0]),
    ] {
        let actual = simd::dispatch!(simd::best_level(), lanes => {
            get_first_lane(map.sample_direction(glam::Vec3::from(direction).widen(lanes), 0.0))
        });
        assert!(dvec2(actual.x, actual.y).abs_diff_eq(uv.into(), 0.005), "{direction:?}: {actual}");
    }
}

#[test]
fn depth_map_returns_depth_and_pcf_visibility() {
    let pipeline = &mut Pipeline::new();
    render_meshes(
        pipeline,
        &[(&make_quad(Rect::new(0, 0, 64, 32), 0.5, Color::RED), DrawState::default())],
    );
    let map = pipeline.depth_map();
    let sample_at = |x: f32, y: f32, depth: f32| {
        simd::dispatch!(simd::best_level(), lanes => {
            let uv = (glam::vec2(x, y) / 128.0).widen(lanes);
            [map.sample(uv).0[0], map.visibility(uv, depth.widen(lanes)).0[0]]
        })
    };
    assert_eq!(
        [sample_at(9.0, 9.0, 0.4), sample_at(9.0, 9.0, 0.5), sample_at(9.0, 40.0, 0.4)],
        [[0.5, 0.0], [0.5, 1.0], [0.0, 1.0]]
    );
    assert_eq!(
        [sample_at(63.75, 9.0, 0.4), sample_at(-50.0, -50.0, 0.4)],
        [[0.5, 0.25], [0.5, 0.0]]
    );
}
