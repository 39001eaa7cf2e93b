//! Anti-aliased lines with a width of one pixel (hairlines).

use std::f64::consts::TAU;

use glam::{DVec2, dvec2};

use super::invariants::{assert_invariants, make_interleaved_draw_fns};
use super::random::Random;
use super::reference::compute_area_in_pixel;
use super::{
    assert_coverage, iter_pixel_positions, render_image, render_on_transparent, sum_coverage,
};
use softraster::*;

#[test]
fn draw_smooth_lines_satisfies_invariants() {
    assert_invariants(200, |random| {
        let items = random.generate_vec(40, |random| {
            let [from, to] = if random.0.bool() {
                [random.point(), random.point()]
            } else {
                random.line().map(Position::xy)
            };
            SmoothLine2D { from, to, color: random.color() }
        });
        let (lines, colors): (Vec<_>, Vec<_>) =
            items.iter().map(|line| ([line.to, line.from], line.color)).unzip();
        let mut draw_fns = make_interleaved_draw_fns(items);
        draw_fns.push(Box::new(move |canvas| canvas.draw_smooth_lines(&lines, &colors)));
        draw_fns
    });
}

#[test]
fn polylines_satisfy_invariants() {
    assert_invariants(150, |random| {
        let (mut position, max_step) = (random.finite_point(), random.choose(&[0.3, 2.0, 9.0]));
        let points = random.generate_vec(200, |random| {
            position = position.map(|value| value + random.f64_in_range(-max_step, max_step));
            if random.0.u32(..50) == 0 { random.point() } else { position }
        });
        make_interleaved_draw_fns(vec![Polyline2D {
            points,
            color: random.color(),
            smooth: random.0.u32(..4) > 0,
        }])
    });
}

#[test]
fn aa_line_coverage_sums_to_length() {
    let random = &mut Random::new(1);
    for _ in 0..500 {
        let direction = DVec2::from_angle(random.f64_in_range(0.0, TAU));
        let (from, length) = (
            dvec2(random.f64_in_range(35.0, 36.0), random.f64_in_range(26.0, 27.0)),
            random.f64_in_range(0.4, 22.0),
        );
        let (to, half_normal) = (from + direction * length, direction.perp() / 2.0);
        let image = render_on_transparent(|canvas| canvas.draw_smooth_line(from, to, Color::WHITE));
        assert!((sum_coverage(&image) / length - 1.0).abs() < 0.01, "{from} to {to}");
        let exact_quad =
            [from + half_normal, to + half_normal, to - half_normal, from - half_normal]
                .map(Position::xy);
        assert_coverage(&image, 70.0, (from, to), |pixel| {
            compute_area_in_pixel(&exact_quad, pixel)
        });
    }
}

#[test]
fn aa_line_is_symmetric_under_transposition() {
    let [steep, shallow] = [[(4, 1), (5, 8)], [(1, 4), (8, 5)]].map(|[from, to]| {
        render_image(10, 10, Color::TRANSPARENT, |canvas| {
            canvas.draw_smooth_line(from, to, Color::WHITE)
        })
    });
    assert!(
        sum_coverage(&steep) > 7.0
            && iter_pixel_positions(&steep).all(|(x, y)| steep[(x, y)] == shallow[(y, x)])
    );
}

#[test]
fn aa_line_preserves_coverage_with_extreme_endpoints() {
    let render_diagonal = |magnitude: f64| {
        render_on_transparent(|canvas| {
            canvas.draw_smooth_line((-magnitude, -magnitude), (magnitude, magnitude), Color::WHITE)
        })
    };
    for magnitude in [1e9, 1e30] {
        assert_coverage(&render_diagonal(magnitude), 0.0, magnitude, {
            let expected = render_diagonal(100.0);
            move |pixel| f64::from(expected[pixel].a) / 255.0
        });
    }
}

#[test]
fn aa_line_coverage_is_exact_at_max_image_width() {
    let image = render_image(32_768, 3, Color::TRANSPARENT, |canvas| {
        canvas.draw_smooth_line((32_767.75, 0.0), (32_767.75, 3.0), Color::WHITE)
    });
    assert_eq!((image[(32_767, 1)].a, (255.0 * sum_coverage(&image)).round()), (191, 3.0 * 191.0));
}

#[test]
fn aa_polyline_coverage_is_independent_of_vertex_count() {
    let random = &mut Random::new(2);
    for vertex_count in [2, 7, 50, 400, 100_000] {
        let horizontal: Vec<_> = (0..vertex_count)
            .map(|i| (5.0 + 60.0 * f64::from(i) / f64::from(vertex_count - 1), 9.5))
            .collect();
        let image = render_on_transparent(|canvas| {
            canvas.draw_smooth_polyline(&horizontal, Color::rgba(0, 0, 255, 100))
        });
        assert_coverage(&image, 0.0, vertex_count, |(x, y)| {
            if y == 9 && (5..65).contains(&x) { 100.0 / 255.0 } else { 0.0 }
        });

        let noisy: Vec<_> =
            horizontal.iter().map(|&(x, _)| (x, 10.0 + random.f64_in_range(-0.05, 0.05))).collect();
        assert!(
            (sum_coverage(&render_on_transparent(
                |canvas| canvas.draw_smooth_polyline(&noisy, Color::WHITE)
            )) / 60.0
                - 1.0)
                .abs()
                < 0.05,
            "{vertex_count}"
        );

        let circle = (0..=10 * vertex_count).map(|i| {
            dvec2(37.0, 26.0)
                + 22.0 * DVec2::from_angle(TAU * f64::from(i) / f64::from(10 * vertex_count))
        });
        let image = render_on_transparent(|canvas| {
            canvas.draw_smooth_polyline(&Vec::from_iter(circle), Color::WHITE)
        });
        assert!((sum_coverage(&image) / (22.0 * TAU) - 1.0).abs() < 0.05, "{vertex_count}");
    }
}

#[test]
fn clipped_aa_polyline_is_not_clamped_to_image_border() {
    // Plots y = x^2 with 0..10 mapped to 100 pixels on both axes. The segment from x = 3 to x = 4
    // exits the top of the image at x = 3 + 1/7.
    let points: Vec<_> = (0..10).map(|x| (10 * x, 100 - 10 * x * x)).collect();
    let image = render_image(100, 100, Color::TRANSPARENT, |canvas| {
        canvas.draw_smooth_polyline(&points, Color::WHITE)
    });
    assert!(
        image[(31, 0)].a > 200
            && iter_pixel_positions(&image).all(|(x, y)| x <= 32 || image[(x, y)].a == 0)
    );
}

#[test]
fn aa_lines_in_narrow_image_match_crop_of_wide_image() {
    let random = &mut Random::new(3);
    for width in 1..24 {
        let mut generate_endpoint =
            || [random.f64_in_range(-4.0, 28.0), random.f64_in_range(-4.0, 28.0)];
        let lines = Vec::from_iter((0..30).map(|_| [generate_endpoint(), generate_endpoint()]));
        let [narrow, wide] = [width, 64].map(|width| {
            render_image(width, 24, Color::BLACK, |canvas| {
                canvas.draw_smooth_lines(&lines, Color::rgba(255, 200, 0, 150))
            })
        });
        assert!(
            iter_pixel_positions(&narrow).any(|pixel| narrow[pixel] != Color::BLACK),
            "{width}"
        );
        assert!(iter_pixel_positions(&narrow).all(|pixel| narrow[pixel] == wide[pixel]), "{width}");
    }
}
