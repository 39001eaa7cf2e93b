//! Blend modes, compared with floating-point reference formulas.

use super::random::{BLEND_MODES, Random};
use super::{reference, render_image};
use softraster::{BlendMode, Color, Rect};
use softraster_core::simd::{self, SimdBase, SimdFrom, u32x16};

#[test]
fn source_over_opaque_backdrop_is_exact_for_all_values() {
    for alpha in 0..=255 {
        let image = render_image(256, 256, Color::BLACK, |canvas| {
            canvas.shade(|dst, _| Color::rgb(dst as u8, 0, 0));
            canvas.shade(|_, src| Color::rgba(src as u8, 0, 0, alpha));
        });
        let rect_image = render_image(256, 256, Color::BLACK, |canvas| {
            canvas.shade(|dst, _| Color::rgb(dst as u8, 0, 0));
            for src in 0..=255 {
                canvas.fill_rect(
                    Rect::from_size(0, src.into(), 256, 1),
                    Color::rgba(src, 0, 0, alpha),
                );
            }
        });
        super::assert_images_equal(&rect_image, &image, alpha);
        for (i, pixel) in (0..).zip(image.pixels()) {
            let (src, dst, alpha) = (f64::from(i / 256), f64::from(i % 256), f64::from(alpha));
            assert_eq!(
                *pixel,
                Color::rgb(((src * alpha + dst * (255.0 - alpha)) / 255.0).round() as u8, 0, 0)
            );
        }
    }
}

#[test]
fn blend_rounds_to_nearest_in_simd_and_scalar() {
    let random = &mut Random::new(1);
    for _ in 0..20_000 {
        let mode = random.choose(&BLEND_MODES);
        let inputs: [(Color, Color, u8); 16] =
            std::array::from_fn(|_| (random.color(), random.color(), random.color().a));
        let scalar_results = inputs.map(|(dst, src, coverage)| {
            mode.blend(dst.to_packed_rgba(), src.to_packed_rgba(), Some(coverage.into()))
        });
        for (level_name, level) in simd::levels() {
            let soa_inputs = [
                inputs.map(|input| input.0.to_packed_rgba()),
                inputs.map(|input| input.1.to_packed_rgba()),
                inputs.map(|input| input.2.into()),
            ];
            let simd_results = simd::dispatch!(level, simd => {
                let [dst, src, coverage] = soa_inputs.map(|lanes| u32x16::simd_from(simd, lanes));
                mode.blend(dst, src, Some(coverage)).to_array()
            });
            assert_eq!(simd_results, scalar_results, "{level_name}, {mode:?}");
        }
        for ((backdrop, source, coverage), packed) in inputs.into_iter().zip(scalar_results) {
            // `Multiply` rounds twice before compositing: the product, and its interpolation with
            // the source color.
            let tolerance = if mode == BlendMode::Multiply { 1.5 } else { 0.500_001 };
            let (actual, expected) =
                (packed.to_le_bytes(), reference::blend(mode, backdrop, source, coverage));
            let is_within_tolerance = |i: usize| {
                expected[i].is_nan() || (f64::from(actual[i]) - expected[i]).abs() <= tolerance
            };
            assert!(
                (0..4).all(is_within_tolerance),
                "{mode:?}: {source:?} with coverage {coverage} on {backdrop:?} gave {actual:?}"
            );
            assert!(coverage > 0 || packed == backdrop.to_packed_rgba());
        }
    }
}

#[test]
fn source_over_replace_and_add_match_known_values() {
    let blend_pixel = |mode, backdrop, source| {
        render_image(1, 1, backdrop, |canvas| canvas.blended(mode).draw_pixel(0, 0, source))[(0, 0)]
    };
    let (backdrop, source) = (Color::rgba(255, 255, 255, 119), Color::rgba(204, 204, 204, 144));
    assert_eq!(
        blend_pixel(BlendMode::SourceOver, backdrop, source),
        Color::rgba(217, 217, 217, 196)
    );
    assert_eq!(
        blend_pixel(BlendMode::Replace, backdrop, Color::rgba(1, 2, 3, 0)),
        Color::rgba(1, 2, 3, 0)
    );
    assert_eq!(
        blend_pixel(BlendMode::Add, Color::rgb(200, 10, 0), Color::rgba(255, 100, 0, 102)),
        Color::rgb(255, 50, 0)
    );
}

/// Covers the path in which a long row starts left of its rectangle so that vector accesses are
/// cache-line aligned.
#[test]
fn fill_rects_matches_draw_pixel_for_wide_rects() {
    for (seed, (level_name, level)) in
        (0..120).zip(Vec::from_iter(simd::levels()).into_iter().cycle())
    {
        let random = &mut Random::new(seed);
        let width = random.0.u32(66..150);
        let mut expected = random.image((width, 11));
        let rects = Vec::from_iter((0..30).map(|_| {
            Rect::new(
                random.0.i32(-2..20),
                random.0.i32(-2..6),
                random.0.i32(60..150),
                random.0.i32(5..13),
            )
        }));
        let colors = Vec::from_iter(rects.iter().map(|_| random.color()));
        let mut actual = expected.clone();
        let mut canvas = actual.canvas();
        canvas.context = softraster_core::threads::ExecutionContext {
            level,
            min_task_ns: random.choose(&[1, u64::MAX]),
        };
        canvas.fill_rects(&rects, &colors);

        let pixels = Vec::from_iter(super::iter_pixel_positions(&expected));
        for (&rect, &color) in rects.iter().zip(&colors) {
            let mut canvas = expected.canvas();
            let mut canvas = canvas.clipped(rect);
            pixels.iter().for_each(|&(x, y)| canvas.draw_pixel(x, y, color));
        }
        super::assert_images_equal(&actual, &expected, (seed, level_name));
    }
}
