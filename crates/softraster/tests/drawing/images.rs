//! Images and gradients.

use glam::dvec2;
use kurbo::Affine;

use super::invariants::{assert_invariants, make_interleaved_draw_fns};
use super::random::Random;
use super::{find_painted_pixels, iter_pixel_positions, render_on_transparent};
use softraster::*;

#[test]
fn draw_image_satisfies_invariants() {
    assert_invariants(150, |random| {
        make_interleaved_draw_fns(random.generate_vec(9, |random| Sprite2D {
            texture: random.texture(),
            transform: random.transform(),
        }))
    });
}

#[test]
fn unscaled_blit_matches_draw_pixel() {
    assert_invariants(100, |random| {
        let (source, origins) = (random.image((37, 20)), random.generate_vec(14, Random::pixel));
        let (flips, tint) = (
            [random.0.bool(), random.0.bool()],
            random.color() + Color::from_u32(random.choose(&[0, u32::MAX])),
        );
        let texture = Texture::from(source.clone())
            .part(Rect::new(2, 3, 37, 18))
            .flipped(flips[0], flips[1])
            .tinted(tint);
        let mut draw_fns = make_interleaved_draw_fns(
            origins.iter().map(|&origin| Sprite2D::new(texture.clone(), origin)).collect(),
        );
        let reference_origins = origins.clone();
        draw_fns.push(Box::new(move |canvas| canvas.draw_images(&texture, &origins)));
        draw_fns.push(Box::new(move |canvas| {
            for (&[left, top], i) in reference_origins
                .iter()
                .flat_map(|origin| std::iter::repeat(origin).zip(0..35 * 15))
            {
                let (x, y) = (i % 35, i / 35);
                let color = source[(
                    if flips[0] { 36 - x } else { 2 + x },
                    if flips[1] { 17 - y } else { 3 + y },
                )];
                canvas.draw_pixel(left.saturating_add(x), top.saturating_add(y), color * tint);
            }
        }));
        draw_fns
    });
}

#[test]
fn nearest_and_bilinear_sampling_match_reference() {
    let random = &mut Random::new(1);
    for case in 0..60 {
        let (source, wrap) =
            (random.image((7, 5)), [Wrap::Clamp, Wrap::Repeat, Wrap::Mirror][case % 3]);
        let transform = Affine::translate((30.0, 20.0))
            * Affine::rotate(random.f64_in_range(0.0, 7.0))
            * Affine::scale(random.f64_in_range(0.5, 6.0));
        let wrap_index = |i: i32, len: i32| match wrap {
            Wrap::Clamp => i.clamp(0, len - 1),
            Wrap::Repeat => i.rem_euclid(len),
            Wrap::Mirror => i.rem_euclid(2 * len).min((-1 - i).rem_euclid(2 * len)),
            other => unreachable!("no reference for {other:?}"),
        };
        let fetch_texel = |x: f64, y: f64| {
            source[(wrap_index(x.floor() as i32, 7), wrap_index(y.floor() as i32, 5))]
        };
        let [nearest, bilinear] = [Filter::Nearest, Filter::Bilinear].map(|filter| {
            let paint =
                Paint::image(Texture::from(&source).with_wrap(wrap).with_filter(filter), transform);
            render_on_transparent(|canvas| {
                canvas.blended(BlendMode::Replace).fill_shape(Rect::EVERYTHING, paint)
            })
        });
        for pixel in iter_pixel_positions(&nearest) {
            let kurbo::Point { x, y } = transform.inverse()
                * kurbo::Point::new(f64::from(pixel.0) + 0.5, f64::from(pixel.1) + 0.5);
            assert!(
                [(-1e-4, -1e-4), (1e-4, 1e-4), (0.0, 0.0)]
                    .iter()
                    .any(|(dx, dy)| nearest[pixel] == fetch_texel(x + dx, y + dy))
            );

            let tap_weight =
                |value: f64, offset: f64| 1.0 - ((value + offset).floor() + 0.5 - value).abs();
            let tap_offsets = [(-0.5, -0.5), (0.5, -0.5), (-0.5, 0.5), (0.5, 0.5)];
            let taps = tap_offsets.map(|(dx, dy)| {
                (fetch_texel(x + dx, y + dy), tap_weight(x, dx) * tap_weight(y, dy))
            });
            let weighted_sum = |channel: fn(Color) -> f64| {
                taps.iter().map(|&(color, weight)| weight * channel(color)).sum::<f64>()
            };
            let premultiplied_red = |color: Color| f64::from(color.r) * f64::from(color.a) / 255.0;
            assert!(
                (f64::from(bilinear[pixel].a) - weighted_sum(|color| color.a.into())).abs() < 2.0,
                "case {case}"
            );
            assert!(
                (premultiplied_red(bilinear[pixel]) - weighted_sum(premultiplied_red)).abs() < 3.0,
                "case {case}"
            );
        }
    }
}

#[test]
fn scaled_atlas_region_has_no_dark_fringe_or_bleeding() {
    let mut atlas = Image::new(12, 6).unwrap();
    atlas.canvas().fill_rect(Rect::new(0, 0, 6, 6), Color::RED);
    atlas.canvas().fill_rect(Rect::new(6, 1, 10, 4), Color::WHITE);
    let image = render_on_transparent(|canvas| {
        canvas.draw_image_in(
            Texture::from(&atlas).part(Rect::new(6, 0, 12, 6)),
            kurbo::Rect::new(3.5, 2.2, 70.0, 50.0),
        )
    });
    assert!(
        find_painted_pixels(&image).len() > 1500
            && find_painted_pixels(&image)
                .into_iter()
                .all(|pixel| image[pixel].with_alpha(255) == Color::WHITE)
    );
}

#[test]
fn linear_and_radial_gradients_match_reference() {
    let (from, to) = (dvec2(20.0, 10.0), dvec2(50.0, 35.0));
    let stops = [(1.0, Color::rgba(0, 0, 0, 0)), (0.0, Color::BLACK), (0.5, Color::rgb(200, 0, 0))];
    for (wrap, is_radial) in
        [(Wrap::Clamp, false), (Wrap::Mirror, false), (Wrap::Clamp, true), (Wrap::Repeat, true)]
    {
        let gradient = if is_radial {
            Gradient::radial(from, 30.0, &stops)
        } else {
            Gradient::linear(from, to, &stops)
        };
        let image = render_on_transparent(|canvas| {
            canvas.fill_shape(Rect::EVERYTHING, gradient.with_wrap(wrap))
        });
        for pixel in iter_pixel_positions(&image) {
            let offset = dvec2(pixel.0.into(), pixel.1.into()) + 0.5 - from;
            let t = if is_radial {
                offset.length() / 30.0
            } else {
                offset.dot(to - from) / (to - from).length_squared()
            };
            let t = match wrap {
                Wrap::Clamp => t.clamp(0.0, 1.0),
                Wrap::Repeat => t.rem_euclid(1.0),
                Wrap::Mirror => 1.0 - (t.rem_euclid(2.0) - 1.0).abs(),
                other => unreachable!("no reference for {other:?}"),
            };
            let (red, alpha) = ((400.0 * t).min(200.0), (510.0 * (1.0 - t)).min(255.0));
            assert!((f64::from(image[pixel].a) - alpha).abs() <= 1.0, "{wrap:?} at {pixel:?}");
            assert!(
                image[pixel].a == 0 || (f64::from(image[pixel].r) - red).abs() <= 1.0,
                "{wrap:?} at {pixel:?}"
            );
        }
    }
}

#[cfg(feature = "embedded-graphics")]
#[test]
fn embedded_graphics_fills_match_draw_iter() {
    use embedded_graphics::pixelcolor::Rgb888;
    use embedded_graphics::prelude::*;
    use embedded_graphics::primitives::Rectangle;

    assert_invariants(60, |random| {
        let area = Rectangle::new(
            Point::new(random.0.i32(-300..60), random.0.i32(-9..40)),
            Size::new(random.0.u32(..500), random.0.u32(..30)),
        );
        let color_count = random.0.u32(..12_000);
        let colors = move || (0..color_count).map(|i| Rgb888::new(i as u8, (i / 256) as u8, 7));
        let solid_area = area.translate(Point::new(5, 20));
        let draw_per_pixel = move |canvas: &mut Canvas<'_>| {
            let Ok(()) = canvas
                .draw_iter(area.points().zip(colors()).map(|(point, color)| Pixel(point, color)));
            let Ok(()) =
                canvas.draw_iter(solid_area.points().map(|point| Pixel(point, Rgb888::CYAN)));
        };
        let draw_areas = move |canvas: &mut Canvas<'_>| {
            let Ok(()) = canvas
                .fill_contiguous(&area, colors())
                .and(canvas.fill_solid(&solid_area, Rgb888::CYAN));
        };
        vec![Box::new(draw_per_pixel), Box::new(draw_areas)]
    });
}
