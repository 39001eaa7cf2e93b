//! Strokes and dashes.

use std::f64::consts::PI;

use kurbo::{Affine, Cap, Circle, CubicBez, Join, Line, ParamCurveNearest, RoundedRect, Stroke};

use super::random::Random;
use super::{
    assert_coverage, find_painted_pixels, render_image, render_on_transparent, sum_coverage,
};
use softraster::*;

/// Returns a transparent 110x100 image with `shape` stroked in white.
fn render_stroke(shape: impl Shape, stroke: &Stroke) -> Image {
    render_image(110, 100, Color::TRANSPARENT, |canvas| {
        canvas.stroke_shape(shape, stroke, Color::WHITE)
    })
}

fn make_butt_stroke(width: f64) -> Stroke {
    Stroke::new(width).with_caps(Cap::Butt).with_join(Join::Miter)
}

/// Returns the fraction of 1024 sample points in pixel `(x, y)` whose `distance` is less than
/// `radius`.
fn sample_coverage((x, y): (i32, i32), radius: f64, distance: impl Fn(kurbo::Point) -> f64) -> f64 {
    let distance_at = |dx: f64, dy: f64| distance((f64::from(x) + dx, f64::from(y) + dy).into());
    if (distance_at(0.5, 0.5) - radius).abs() > 0.71 {
        return f64::from(distance_at(0.5, 0.5) < radius);
    }
    // N-rooks pattern: the 32x32 grid is sheared so that no two samples have the same x or y.
    let offset = |i: u32| (f64::from(i) + 0.5) / 1024.0;
    (0..1024).filter(|&i| distance_at(offset(i), offset(i % 32 * 32 + i / 32)) < radius).count()
        as f64
        / 1024.0
}

#[test]
fn round_stroke_coverage_matches_distance_to_path() {
    let random = &mut Random::new(1);
    for width in [0.3, 1.0, 4.0, 17.0] {
        let stroke = Stroke::new(width);
        let line = Line::new(
            <(f64, f64)>::from(random.finite_point()),
            <(f64, f64)>::from(random.finite_point()),
        );
        let line_coverage = |pixel| {
            sample_coverage(pixel, width / 2.0, |point| {
                line.nearest(point, 1e-9).distance_sq.sqrt()
            })
        };
        assert_coverage(&render_stroke(line, &stroke), 8.0, line, line_coverage);
        assert_coverage(
            &render_stroke(Polyline([line.p0, line.p1]), &stroke),
            8.0,
            line,
            line_coverage,
        );

        let circle = Circle::new((40.3, 35.6), 12.0);
        assert_coverage(&render_stroke(circle, &stroke), 5.0, width, |pixel| {
            sample_coverage(pixel, width / 2.0, |point| {
                (point.distance(circle.center) - 12.0).abs()
            })
        });
    }
    let curve = CubicBez::new((10.0, 20.0), (40.0, -5.0), (50.0, 70.0), (90.0, 40.0));
    assert_coverage(&render_stroke(curve, &Stroke::new(6.0)), 8.0, curve, |pixel| {
        sample_coverage(pixel, 3.0, |point| curve.nearest(point, 1e-4).distance_sq.sqrt())
    });
}

#[test]
fn caps_and_joins_cover_expected_area() {
    let right_angle = Polyline([(20, 20), (60, 20), (60, 60)]);
    // The two 40x10 segments overlap in a 5x5 square. The join fills all or part of another 5x5
    // square on the outside of the bend.
    let segments_area = 800.0 - 25.0;
    for (stroke, expected_area) in [
        (make_butt_stroke(10.0), segments_area + 25.0),
        (make_butt_stroke(10.0).with_miter_limit(1.4), segments_area + 12.5),
        (
            make_butt_stroke(10.0).with_join(Join::Bevel).with_caps(Cap::Square),
            segments_area + 12.5 + 100.0,
        ),
        (Stroke::new(10.0), segments_area + 25.0 * PI / 4.0 + 25.0 * PI),
    ] {
        assert!(
            (sum_coverage(&render_stroke(right_angle, &stroke)) - expected_area).abs() < 0.5,
            "{stroke:?}"
        );
    }
    for (cap, expected_area) in
        [(Cap::Butt, 500.0), (Cap::Square, 600.0), (Cap::Round, 500.0 + 25.0 * PI)]
    {
        assert!(
            (sum_coverage(&render_stroke(
                Line::new((20.0, 20.0), (50.0, 60.0)),
                &Stroke::new(10.0).with_caps(cap)
            )) - expected_area)
                .abs()
                < 0.5
        );
    }
}

#[test]
fn rounded_rect_stroke_matches_path_stroke() {
    for (radius, join) in [(0.0, Join::Miter), (0.0, Join::Round), (9.0, Join::Bevel)] {
        let (shape, stroke) =
            (RoundedRect::new(10.0, 12.0, 90.0, 70.0, radius), Stroke::new(6.0).with_join(join));
        let path = if radius > 0.0 {
            kurbo::Shape::to_path(&shape, 1e-4)
        } else {
            kurbo::Shape::to_path(&shape.rect(), 1.0)
        };
        let path_image = render_stroke(path, &stroke);
        assert_coverage(&render_stroke(shape, &stroke), 4.0, join, |pixel| {
            f64::from(path_image[pixel].a) / 255.0
        });
    }
}

#[test]
fn stroke_has_exact_width_and_is_direction_independent() {
    assert_coverage(
        &render_stroke(Line::new((0.0, 5.0), (10.0, 5.0)), &make_butt_stroke(2.0)),
        0.0,
        "",
        |(x, y)| f64::from(x < 10 && (4..6).contains(&y)),
    );
    assert_coverage(
        &render_stroke(Line::new((5.0, 0.0), (5.0, 10.0)), &make_butt_stroke(2.0)),
        0.0,
        "",
        |(x, y)| f64::from(y < 10 && (4..6).contains(&x)),
    );
    assert_coverage(
        &render_stroke(Line::new((0.0, -3.0), (100.0, -3.0)), &make_butt_stroke(10.0)),
        0.0,
        "",
        |(x, y)| f64::from(x < 100 && y < 2),
    );
    assert_coverage(
        &render_stroke(Line::new((-1e30, 7.0), (1e30, 7.0)), &make_butt_stroke(4.0)),
        0.0,
        "",
        |(_, y)| f64::from((5..9).contains(&y)),
    );
    for stroke in [Stroke::new(1.0), Stroke::new(5.0), make_butt_stroke(5.0)] {
        assert_eq!(
            render_stroke(Line::new((0.0, 0.0), (4.0, 2.0)), &stroke),
            render_stroke(Line::new((4.0, 2.0), (0.0, 0.0)), &stroke)
        );
    }
}

#[test]
fn miter_limit_truncates_sharp_join() {
    let image = render_stroke(
        Polyline([(10.0, 10.0), (90.0, 10.0), (10.0, 10.001)]),
        &make_butt_stroke(4.0),
    );
    assert_eq!(find_painted_pixels(&image).iter().map(|pixel| pixel.0).max(), Some(89));
}

#[test]
fn dash_phase_is_exact_with_distant_start() {
    for start in [0.0, -1e3, -1e9] {
        // An odd-length pattern is repeated to form one period: 3 on, 2 off, 5 on, 3 off, 2 on, 5
        // off.
        let image = render_stroke(
            Line::new((start, 5.0), (1e9, 5.0)),
            &make_butt_stroke(2.0).with_dashes(-19.0, [3.0, 2.0, 5.0]),
        );
        assert_coverage(&image, 0.0, start, |(x, y)| {
            f64::from((4..6).contains(&y) && matches!((x + 1) % 20, 0..3 | 5..10 | 13..15))
        });
    }
}

#[test]
fn dashes_continue_across_joins_and_closed_path_start() {
    // Each vertex of the square is at the midpoint of a dash, so each gets a miter join.
    let image = render_stroke(
        kurbo::Rect::new(20.0, 20.0, 60.0, 60.0),
        &make_butt_stroke(4.0).with_dashes(10.0, [20.0, 20.0]),
    );
    assert_eq!(sum_coverage(&image).round(), 4.0 * 20.0 * 4.0);
    assert!(
        [(18, 18), (61, 18), (61, 61), (18, 61)].iter().all(|&pixel| image[pixel] == Color::WHITE)
    );

    let dots = render_stroke(
        Circle::new((50.0, 50.0), 30.0),
        &Stroke::new(6.0).with_dashes(1.0, [0.0, 5.0 * PI]),
    );
    assert!((sum_coverage(&dots) / (9.0 * PI) - 12.0).abs() < 0.1);
}

#[test]
fn subpixel_dashes_preserve_average_coverage() {
    let image = render_stroke(
        Line::new((0.0, 5.0), (1e9, 5.0)),
        &make_butt_stroke(2.0).with_dashes(0.0, [1e-9, 3e-9]),
    );
    assert_coverage(&image, 1.0, "", |(_, y)| 0.25 * f64::from((4..6).contains(&y)));
}

#[test]
fn transform_scales_stroke_width_and_nan_splits_polyline() {
    let paint = Paint::from(Color::WHITE).with_transform(Affine::scale_non_uniform(10.0, 3.0));
    let points = [(1.0, 4.0), (2.0, 4.0), (f64::NAN, 0.0), (4.0, 4.0), (6.0, 4.0)];
    let image = render_on_transparent(|canvas| {
        canvas.stroke_shape(Polyline(points), &make_butt_stroke(2.0), paint)
    });
    assert_coverage(&image, 0.0, "", |(x, y)| {
        f64::from(matches!(x, 10..20 | 40..60) && (9..15).contains(&y))
    });
}
