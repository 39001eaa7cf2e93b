//! Regression tests for extreme values that caused drawing failures or excessive run times.

use softraster::kurbo::{Affine, BezPath, Cap, CubicBez, Line, Point, Stroke};
use softraster::{Color, Image, Paint, Shape};

/// Returns whether stroking `shape` under `transform` covers any pixel of an 8x8 image.
fn is_stroke_visible(shape: impl Shape, stroke: &Stroke, transform: Affine) -> bool {
    let mut image = Image::new(8, 8).unwrap();
    image.canvas().stroke_shape(shape, stroke, Paint::from(Color::RED).with_transform(transform));
    image.pixels().iter().any(|pixel| pixel.a > 0)
}

#[test]
fn curve_subdivision_terminates_at_f64_precision_limit() {
    let curve = CubicBez::new((-1.1, -1.3), (9.0, 2.0), (3.0, 7.0), (0.0, 0.0));
    assert!(!is_stroke_visible(curve, &Stroke::new(5e-324), Affine::scale(1e160)));
}

/// Each path has 50,000 curves, so a million arc-length steps per curve would take hours.
#[test]
fn dash_arc_length_computation_terminates_for_extreme_curves() {
    let dashed = Stroke::new(1.0).with_dashes(0.0, [2.0]);
    let repeat_curve = |[start, p, q]: [Point; 3]| {
        let mut path = BezPath::new();
        path.move_to(start);
        (0..50_000).for_each(|_| path.curve_to(p, q, start));
        path
    };
    let path_at_f64_max = repeat_curve([0.0, 900.0, -70.0].map(|y| Point::new(f64::MAX, y)));
    assert!(!is_stroke_visible(path_at_f64_max, &dashed, Affine::IDENTITY));
    let zero_length_path = repeat_curve([Point::new(70.0, 60.0); 3]);
    assert!(!is_stroke_visible(zero_length_path, &dashed, Affine::scale_non_uniform(1e160, 1.0)));
}

#[test]
fn dash_is_drawn_when_length_far_exceeds_offset() {
    let dashed = Stroke::new(1.0).with_caps(Cap::Butt).with_dashes(2.0, [1e160, 0.0, 0.0]);
    assert!(is_stroke_visible(Line::new((1.0, 4.0), (7.0, 4.0)), &dashed, Affine::IDENTITY));
}
