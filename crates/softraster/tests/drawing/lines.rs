//! Aliased lines compared with the reference rasterization rule, and line clipping.

use super::invariants::{DrawFn, assert_invariants, make_draw_fns};
use super::random::{IMAGE_SIZE, Random};
use super::reference::line_covers_pixel;
use super::{find_painted_pixels, iter_pixel_positions, render_image};
use softraster::*;
use softraster_core::{raster, simd};

/// Draws the pixels that the reference rule assigns to the line, except `excluded_pixel`.
fn draw_reference_line(
    canvas: &mut Canvas<'_>,
    [from, to]: [[i32; 2]; 2],
    excluded_pixel: Option<[i32; 2]>,
    color: Color,
) {
    let line_bounds = Rect::from_corner_pixels(from, to).intersect(canvas.clip());
    for y in line_bounds.rows() {
        for x in (line_bounds.left..line_bounds.right)
            .filter(|&x| line_covers_pixel(from, to, (x, y)) && excluded_pixel != Some([x, y]))
        {
            canvas.draw_pixel(x, y, color);
        }
    }
}

#[test]
fn lines_match_reference_through_every_api() {
    assert_invariants(250, |random| {
        let alpha = Color::rgba(0, 0, 0, random.choose(&[0, 255]));
        let lines = random.generate_vec(100, Random::line);
        let colors: Vec<_> = lines.iter().map(|_| random.color() + alpha).collect();
        let items: Vec<_> = lines
            .iter()
            .zip(&colors)
            .map(|(&[from, to], &color)| Line2D { from, to, color })
            .collect();
        let mut draw_fns = make_draw_fns(items.clone());
        draw_fns.insert(
            0,
            Box::new(move |canvas| {
                items.iter().for_each(|line| {
                    draw_reference_line(canvas, [line.from, line.to], None, line.color)
                })
            }),
        );
        draw_fns.push(Box::new(move |canvas| canvas.draw_lines(&lines, &colors)));
        draw_fns
    });
}

#[test]
fn draw_polyline_draws_shared_vertices_once() {
    assert_invariants(250, |random| {
        let (color, step_scale) = (random.color(), random.choose(&[0.02, 0.3, 3.0, 30.0]));
        let mut x = 1.0;
        let points = random.generate_vec(150, |random| {
            x += random.f64_in_range(-0.3, 1.0) * step_scale;
            match random.0.u32(..60) {
                0 => [x, f64::NAN],
                1 => random.pixel().map(f64::from),
                _ => [x, random.f64_in_range(-5.0, 60.0)],
            }
        });
        let pixels: Vec<_> = points.iter().map(|point| point.pixel()).collect();
        let draw_reference = move |canvas: &mut Canvas<'_>| {
            for subpath in pixels.split(Option::is_none) {
                let subpath: Vec<_> = subpath.iter().flatten().copied().collect();
                subpath.first().iter().for_each(|&&[x, y]| canvas.draw_pixel(x, y, color));
                subpath.array_windows().for_each(|&[from, to]| {
                    draw_reference_line(canvas, [from, to], Some(from), color)
                });
            }
        };
        vec![
            Box::new(draw_reference) as DrawFn,
            Box::new(move |canvas| canvas.draw_polyline(&points, color)),
        ]
    });
}

#[test]
fn draw_lines_satisfies_invariants_with_extreme_float_endpoints() {
    assert_invariants(100, |random| {
        let (lines, color) =
            (random.generate_vec(40, |random| [random.point(), random.point()]), random.color());
        let single_lines = lines.clone();
        vec![
            Box::new(move |canvas| {
                single_lines.iter().for_each(|&[from, to]| canvas.draw_line(from, to, color))
            }),
            Box::new(move |canvas| canvas.draw_lines(&lines, color)),
        ]
    });
}

/// Tests the worst case for rounding error: maximum-length lines, far from the origin, near a tie.
#[test]
fn max_length_lines_are_exact_at_max_image_coordinates() {
    let random = &mut Random::new(7);
    let mut pixel_count = 0;
    for _ in 0..30_000 {
        // The line passes through a pixel corner, or within 1 / (2 * major-axis length) of one.
        let midpoint = [random.0.i32(32_700..32_768), random.0.i32(32_700..32_768)];
        let distant_point = [
            random.0.i32(-2_147_000_000..-2_000_000_000),
            random.0.i32(-2_147_000_000..2_147_000_000),
        ];
        let jitter = random.0.i32(-1..=1);
        let mut endpoints = [
            distant_point,
            [2 * midpoint[0] - distant_point[0] + jitter, 2 * midpoint[1] - distant_point[1] + 1],
        ];
        if random.0.bool() {
            endpoints.iter_mut().for_each(|endpoint| endpoint.reverse());
        }
        let clip = Rect::new(32_690, 32_690, 32_768, 32_768).intersect(Rect::new(
            0,
            0,
            random.0.i32(32_700..33_000),
            random.0.i32(32_700..33_000),
        ));
        let steps = raster::line::LineSteps::from_aliased_line(endpoints, false, clip)
            .clip_minor(clip, 0.0);
        let mut recorder = PixelRecorder(Vec::new());
        if steps.count() > 0 {
            steps.rasterize(simd::baseline(), &mut recorder);
        }
        let pixels = recorder.0;
        assert!(
            pixels.iter().all(|&(x, y)| clip.contains(x, y)
                && line_covers_pixel(endpoints[0], endpoints[1], (x, y))),
            "{endpoints:?}"
        );
        assert_eq!(
            pixels.len(),
            LinePixels::new(endpoints[0], endpoints[1]).clipped(clip).count(),
            "{endpoints:?}"
        );
        pixel_count += pixels.len();
    }
    assert!(pixel_count > 500_000);
}

struct PixelRecorder(Vec<(i32, i32)>);

impl<S: simd::Simd> raster::LineSink<S> for PixelRecorder {
    fn write_pixels(&mut self, x: simd::i32x16<S>, y: simd::i32x16<S>, count: usize) {
        self.0.extend((0..count).map(|lane| (x[lane], y[lane])));
    }
}

#[test]
fn line_pixels_yields_reference_pixels_from_first_endpoint() {
    let (random, image) = (&mut Random::new(3), Image::new(IMAGE_SIZE.0, IMAGE_SIZE.1).unwrap());
    for _ in 0..2000 {
        let ([from, to], clip) = (random.line(), random.rect().intersect(image.bounds()));
        let line_pixels = LinePixels::new(from, to);
        assert_eq!(
            [line_pixels.clone().next(), line_pixels.clone().next_back()],
            [Some(from.into()), Some(to.into())]
        );
        let mut expected: Vec<_> = iter_pixel_positions(&image)
            .filter(|&(x, y)| clip.contains(x, y) && line_covers_pixel(from, to, (x, y)))
            .collect();
        expected.sort_by_key(|&(x, y)| x.abs_diff(from[0]).max(y.abs_diff(from[1])));
        assert_eq!(
            line_pixels.clipped(clip).collect::<Vec<_>>(),
            expected,
            "{from:?} to {to:?} in {clip:?}"
        );
    }
}

#[test]
fn draw_line_preserves_diagonal_with_extreme_endpoints() {
    let diagonal: Vec<_> = (0..600).map(|i| (i, i)).collect();
    for magnitude in [1e9, 3e9, 1e30, f64::MAX] {
        let image = render_image(800, 600, Color::TRANSPARENT, |canvas| {
            canvas.draw_line((magnitude, magnitude), (-magnitude, -magnitude), Color::RED)
        });
        assert_eq!(find_painted_pixels(&image), diagonal, "{magnitude}");
    }
}

#[test]
fn draw_line_is_direction_independent() {
    for [from, to] in [[(0, 0), (4, 2)], [(4, 2), (0, 0)]] {
        let image =
            render_image(5, 3, Color::TRANSPARENT, |canvas| canvas.draw_line(from, to, Color::RED));
        assert_eq!(find_painted_pixels(&image), [(0, 0), (1, 1), (2, 1), (3, 2), (4, 2)]);
    }
}

#[test]
fn closed_translucent_polyline_has_no_overdraw() {
    let closed_polyline = [(0, 0), (100, 0), (100, 0), (100, 100), (0, 100), (0, 0)];
    let render_at_size = |size| {
        render_image(size, size, Color::WHITE, |canvas| {
            canvas.draw_polyline(&closed_polyline, Color::rgba(0, 0, 255, 100))
        })
    };
    let (large, small) = (render_at_size(200), render_at_size(100));
    let count_pixels = |color| large.pixels().iter().filter(|&&pixel| pixel == color).count();
    assert_eq!(
        [count_pixels(Color::rgb(155, 155, 255)), count_pixels(Color::WHITE)],
        [400, 200 * 200 - 400]
    );
    assert!(iter_pixel_positions(&small).all(|position| small[position] == large[position]));

    let single_pixel = render_image(2, 2, Color::TRANSPARENT, |canvas| {
        canvas.draw_polyline(&[(1, 1); 3], Color::rgba(9, 9, 9, 9))
    });
    assert_eq!(single_pixel[(1, 1)], Color::rgba(9, 9, 9, 9));
}

#[test]
fn clip_line_matches_liang_barsky() {
    let (random, mut endpoint_count) = (&mut Random::new(5), 0);
    for _ in 0..20_000 {
        let [from, to] = [0; 2]
            .map(|_| [random.f64_in_range(-100.0, 200.0), random.f64_in_range(-100.0, 200.0)]);
        let (mut t_enter, mut t_exit) = (0.0_f64, 1.0_f64);
        for axis in 0..2 {
            let [p, q] =
                [10.0, 90.0].map(|boundary| (boundary - from[axis]) / (to[axis] - from[axis]));
            (t_enter, t_exit) = (t_enter.max(p.min(q)), t_exit.min(p.max(q)));
        }
        let clipped = clip_line(from, to, (10, 10), (90, 90));
        assert_eq!(clipped.is_some(), t_enter <= t_exit);
        for (endpoint, t) in clipped.iter().flatten().zip([t_enter, t_exit]) {
            assert!((0..2).all(|i| (endpoint[i] - from[i] - t * (to[i] - from[i])).abs() < 1e-8));
            endpoint_count += 1;
        }
    }
    assert!(endpoint_count > 5000);
}

#[test]
fn clip_line_returns_endpoints_in_bounds_for_extreme_input() {
    let random = &mut Random::new(6);
    for _ in 0..100_000 {
        let [from, to, min, max] = [0; 4].map(|_| random.point());
        for endpoint in clip_line(from, to, min, max).into_iter().flatten() {
            assert!((0..2).all(|i| min[i] <= endpoint[i]
                && endpoint[i] <= max[i]
                && endpoint[i].is_finite()));
        }
    }
}

#[test]
fn outcode_bits_match_cohen_sutherland() {
    let clip = Rect::inclusive(10, 20, 30, 40);
    let codes =
        [19, 20, 40, 41].map(|y| [9, 10, 30, 31].map(|x| OutCode::new((x, y), clip).bits()));
    assert_eq!(codes, [[5, 4, 4, 6], [1, 0, 0, 2], [1, 0, 0, 2], [9, 8, 8, 10]]);
}

#[test]
fn vertical_line_covers_expected_pixels_under_clip() {
    let clip = Rect::new(1, 2, 4, 21);
    let y_coordinates = [i32::MIN, 0, 2, 3, 9, 10, 11, 20, 21, i32::MAX];
    for (x, from, to) in (0..5)
        .flat_map(|x| y_coordinates.map(|from| y_coordinates.map(|to| (x, from, to))))
        .flatten()
    {
        let image = render_image(5, 23, Color::BLACK, |canvas| {
            canvas.clipped(clip).draw_line((x, from), (x, to), Color::RED)
        });
        for position @ (column, row) in iter_pixel_positions(&image) {
            let is_on_line = column == x && (from.min(to)..=from.max(to)).contains(&row);
            assert_eq!(image[position] == Color::RED, is_on_line && clip.contains(column, row));
        }
    }
}
