//! Filled shapes and markers.

use std::f64::consts::TAU;

use kurbo::{Affine, Arc, BezPath, Circle, CircleSegment, Ellipse, PathEl, RoundedRect};

use super::invariants::{DrawFn, assert_invariants, make_interleaved_draw_fns};
use super::random::{BLEND_MODES, IMAGE_SIZE, Random};
use super::reference::compute_area_in_pixel;
use super::{
    assert_coverage, assert_images_equal, find_painted_pixels, iter_pixel_positions, render_image,
    render_on_transparent,
};
use softraster::*;

/// Asserts the drawing invariants on random fills and strokes of shapes from `generate_shape`.
fn assert_shape_invariants<S: Shape + Clone + 'static>(
    case_count: u64,
    generate_shape: impl Fn(&mut Random) -> S,
) {
    assert_invariants(case_count, |random| {
        make_interleaved_draw_fns(random.generate_vec(8, |random| Shape2D {
            shape: generate_shape(random),
            stroke: random.0.bool().then(|| random.stroke()),
            paint: random.paint(),
        }))
    });
}

fn generate_point(random: &mut Random) -> (f64, f64) {
    random.choose_point_generator()(random).into()
}

fn make_white_paint(even_odd: bool) -> Paint<'static> {
    let paint = Paint::from(Color::WHITE);
    if even_odd { paint.even_odd() } else { paint }
}

#[test]
fn paths_and_polylines_satisfy_invariants() {
    assert_shape_invariants(250, Random::path);
    assert_shape_invariants(60, |random| Polyline(random.generate_vec(9, Random::point)));
}

#[test]
fn rects_circles_ellipses_and_arcs_satisfy_invariants() {
    assert_shape_invariants(40, Random::rect);
    assert_shape_invariants(40, |random| {
        kurbo::Rect::from_points(generate_point(random), generate_point(random))
    });
    assert_shape_invariants(40, |random| {
        RoundedRect::from_points(generate_point(random), generate_point(random), random.size())
    });
    assert_shape_invariants(60, |random| Circle::new(generate_point(random), random.size()));
    assert_shape_invariants(40, |random| {
        Ellipse::new(
            generate_point(random),
            (random.size(), random.size()),
            random.choose(&[0.0, 0.4]),
        )
    });
    assert_shape_invariants(30, |random| {
        Arc::new(
            generate_point(random),
            (random.size(), random.size()),
            random.float_coordinate(),
            random.float_coordinate(),
            random.float_coordinate(),
        )
    });
    assert_shape_invariants(30, |random| {
        CircleSegment::new(
            generate_point(random),
            random.size(),
            random.size(),
            random.float_coordinate(),
            random.float_coordinate(),
        )
    });
}

#[test]
fn rect_and_shape_batches_satisfy_invariants() {
    assert_invariants(80, |random| {
        let (rects, stroke) =
            (random.generate_vec(30, Random::rect), random.0.bool().then(|| random.stroke()));
        let alpha = Color::rgba(0, 0, 0, random.choose(&[0, 255]));
        let colors: Vec<_> = rects.iter().map(|_| random.color() + alpha).collect();
        let items = rects.iter().zip(&colors).map(|(&shape, &color)| Shape2D {
            shape,
            stroke: stroke.clone(),
            paint: color.into(),
        });
        let mut draw_fns: Vec<DrawFn> = make_interleaved_draw_fns(items.collect());
        if stroke.is_none() {
            draw_fns.extend(make_interleaved_draw_fns(
                rects.iter().zip(&colors).map(|(&rect, &color)| Rect2D { rect, color }).collect(),
            ));
        }
        for variant in 0..3 {
            let (rects, colors, stroke) = (rects.clone(), colors.clone(), stroke.clone());
            draw_fns.push(Box::new(move |canvas| match (&stroke, variant) {
                (Some(stroke), _) => canvas.stroke_shapes(&rects, stroke, &colors),
                (None, 0) => canvas.fill_shapes(&rects, &colors),
                (None, 1) => canvas.fill_rects(&rects, &colors),
                (None, _) => rects
                    .iter()
                    .zip(&colors)
                    .for_each(|(&rect, &color)| canvas.fill_rect(rect, color)),
            }));
        }
        draw_fns
    });
}

#[test]
fn fill_rects_occlusion_culling_matches_single_calls() {
    for (seed, mode) in (0..12).zip(BLEND_MODES.into_iter().cycle()) {
        let (mut random, clip) = (Random::new(seed), Rect::new(3, 5, 990, 133));
        // Rectangle edges lie on or within 1 pixel of the boundaries of the occlusion-culling
        // cells.
        let mut generate_edge =
            |base: i32, step: i32| base + step * random.0.i32(-1..3) + random.0.i32(-1..=1);
        let rects = [(); 150].map(|()| {
            Rect::new(
                generate_edge(3, 64),
                generate_edge(5, 16),
                generate_edge(899, 64),
                generate_edge(101, 16),
            )
        });
        let colors = [(); 150].map(|()| random.color());
        let batch = render_image(1000, 140, Color::BLUE, |canvas| {
            canvas.clipped(clip).blended(mode).fill_rects(&rects, &colors)
        });
        let expected = render_image(1000, 140, Color::BLUE, |canvas| {
            for (rect, color) in rects.into_iter().zip(colors) {
                canvas.clipped(clip).blended(mode).fill_rect(rect, color);
            }
        });
        assert_images_equal(&batch, &expected, seed);
    }
}

#[test]
fn draw_markers_satisfies_invariants() {
    assert_invariants(150, |random| {
        let size = random.size();
        let size = random.choose(&[1.0, 150.0, size, size, size]);
        let marker = random.choose(&[Marker::round(size), Marker::square(size)]);
        let marker = random.choose(&[marker, marker.aliased()]);
        let (mut centers, color) = (random.generate_vec(40, Random::point), random.color());
        centers.push([-1e-17, 5.0]);
        let mut draw_fns = make_interleaved_draw_fns(
            centers.iter().map(|&center| Marker2D { center, marker, color }).collect(),
        );
        draw_fns.push(Box::new(move |canvas| canvas.draw_markers(&centers, marker, color)));
        draw_fns
    });
}

/// Returns a random star-shaped polygon, which may be concave but never self-intersects.
fn generate_star_polygon(random: &mut Random) -> Vec<[f64; 2]> {
    let (center, vertex_count) = (glam::DVec2::from(random.finite_point()), random.0.u32(3..14));
    let mut generate_vertex = |i: u32| {
        center
            + glam::DVec2::from_angle(TAU * f64::from(i) / f64::from(vertex_count))
                * random.f64_in_range(1.0, 60.0)
    };
    (0..vertex_count).map(|i| generate_vertex(i).into()).collect()
}

#[test]
fn polygon_coverage_matches_exact_area() {
    let random = &mut Random::new(1);
    for _ in 0..100 {
        let polygon = generate_star_polygon(random);
        // Tolerance in 8-bit levels: 0.5 for rounding, plus up to 1.4 for snapping two edges to
        // 1/256 pixel.
        assert_coverage(
            &render_on_transparent(|canvas| canvas.fill_shape(&polygon, Color::WHITE)),
            2.0,
            &polygon,
            |pixel| compute_area_in_pixel(&polygon, pixel),
        );
    }
}

#[test]
fn multi_tile_polygon_coverage_matches_exact_area() {
    let polygon = [[3.3, 70.1], [2490.7, 2.5], [1500.2, 80.9], [2300.0, 147.6]];
    let image = render_image(2500, 150, Color::TRANSPARENT, |canvas| {
        canvas.fill_shape(polygon, Color::WHITE)
    });
    assert_coverage(&image, 1.5, polygon, |pixel| compute_area_in_pixel(&polygon, pixel));
}

/// Flattens `shape` to a polygon with a tolerance of 0.0002 pixels.
fn flatten_shape(shape: &impl kurbo::Shape) -> Vec<[f64; 2]> {
    let mut polygon = Vec::new();
    kurbo::flatten(shape.path_elements(1e-5), 2e-4, |element| {
        polygon.extend(element.end_point().map(Position::xy))
    });
    polygon
}

#[test]
fn circle_ellipse_and_rect_coverage_matches_exact_area() {
    fn assert_exact_coverage(shape: impl Shape + kurbo::Shape + std::fmt::Debug, tolerance: f64) {
        let polygon = flatten_shape(&shape);
        assert_coverage(
            &render_on_transparent(|canvas| canvas.fill_shape(&shape, Color::WHITE)),
            tolerance,
            &shape,
            |pixel| compute_area_in_pixel(&polygon, pixel),
        );
    }
    let random = &mut Random::new(2);
    for radius in [0.1, 0.5, 0.9, 2.0, 7.7, 30.0, 64.0] {
        let (x, y) = (random.f64_in_range(5.0, 20.0), random.f64_in_range(5.0, 20.0));
        assert_exact_coverage(Circle::new((x + radius, y), radius), 0.9);
        assert_exact_coverage(Ellipse::new((x, y), (0.4 * radius, radius), 0.0), 0.9);
        assert_exact_coverage(RoundedRect::new(x, y, x + 90.0, y + 2.5 * radius, radius), 0.9);
        assert_exact_coverage(kurbo::Rect::new(x, y, x + radius, y + 0.7 * radius), 0.51);
        // Rotated ellipses and very large circles are flattened with a tolerance of 0.015 pixels.
        assert_exact_coverage(Ellipse::new((x, y), (0.4 * radius, radius), 1.0), 5.0);
    }
    assert_exact_coverage(Circle::new((-1e5, 20.0), 1e5 + 30.5), 5.0);
}

#[test]
fn aliased_fill_covers_pixels_with_center_inside() {
    let random = &mut Random::new(3);
    for case in 0..300 {
        let (path, circle) =
            (random.path(), Circle::new(generate_point(random), random.f64_in_range(0.0, 40.0)));
        let mut closed = BezPath::new();
        for element in &path {
            closed.extend(
                (matches!(element, PathEl::MoveTo(_)) && !closed.is_empty())
                    .then_some(PathEl::ClosePath),
            );
            closed.push(element);
        }
        closed.close_path();
        if !closed.is_finite()
            || closed.control_box().size().max_side() > 1e4
            || !circle.is_finite()
        {
            continue;
        }
        let even_odd = case % 2 == 0;
        let paint = make_white_paint(even_odd).aliased();
        let (path_image, circle_image) = (
            render_on_transparent(|canvas| canvas.fill_shape(&path, &paint)),
            render_on_transparent(|canvas| canvas.fill_shape(circle, &paint)),
        );
        for (x, y) in iter_pixel_positions(&path_image).step_by(7) {
            let offsets =
                [(-0.03, -0.029), (0.03, -0.031), (-0.03, 0.029), (0.03, 0.031), (0.0, 1e-4)];
            let samples = offsets.map(|(dx, dy)| {
                kurbo::Point::new(f64::from(x) + 0.5 + dx, f64::from(y) + 0.5 + dy)
            });
            let in_path = samples
                .map(|point| kurbo::Shape::winding(&closed, point))
                .map(|winding| if even_odd { winding % 2 != 0 } else { winding != 0 });
            let in_circle = samples.map(|point| point.distance(circle.center) < circle.radius);
            for (image, inside) in [(&path_image, in_path), (&circle_image, in_circle)] {
                assert!(
                    inside.iter().any(|&inside| image[(x, y)].a == 255 * u8::from(inside)),
                    "({x}, {y}) in case {case}"
                );
            }
        }
    }
}

#[test]
fn fill_shape_matches_tiny_skia() {
    let random = &mut Random::new(4);
    for case in 0..200 {
        let [a, b, c, d, e, f, g] = [0; 7].map(|_| random.finite_point().map(|value| value as f32));
        let point = |xy: [f32; 2]| kurbo::Point::new(xy[0].into(), xy[1].into());
        let (mut path, mut skia_path) = (BezPath::new(), tiny_skia::PathBuilder::new());
        path.extend([
            PathEl::MoveTo(point(a)),
            PathEl::LineTo(point(b)),
            PathEl::QuadTo(point(c), point(d)),
            PathEl::CurveTo(point(e), point(f), point(g)),
        ]);
        skia_path.move_to(a[0], a[1]);
        skia_path.line_to(b[0], b[1]);
        skia_path.quad_to(c[0], c[1], d[0], d[1]);
        skia_path.cubic_to(e[0], e[1], f[0], f[1], g[0], g[1]);

        let even_odd = case % 2 == 0;
        let rule =
            if even_odd { tiny_skia::FillRule::EvenOdd } else { tiny_skia::FillRule::Winding };
        let mut mask = tiny_skia::Mask::new(IMAGE_SIZE.0, IMAGE_SIZE.1).unwrap();
        mask.fill_path(&skia_path.finish().unwrap(), rule, true, tiny_skia::Transform::identity());
        let image =
            render_on_transparent(|canvas| canvas.fill_shape(&path, make_white_paint(even_odd)));
        // The tolerance allows for tiny-skia's 4x4 supersampling and coarse flattening, and for
        // softraster's approximate coverage where a path self-intersects.
        let differences: Vec<_> = image
            .pixels()
            .iter()
            .zip(mask.data())
            .map(|(pixel, &skia_alpha)| u32::from(pixel.a.abs_diff(skia_alpha)))
            .collect();
        let (total_error, outlier_count) = (
            differences.iter().sum::<u32>(),
            differences.iter().filter(|&&difference| difference > 100).count(),
        );
        assert!(
            total_error < 2 * IMAGE_SIZE.0 * IMAGE_SIZE.1 && outlier_count <= 12,
            "case {case}: total alpha error {total_error}, {outlier_count} pixels differ by over 100"
        );
    }
}

#[test]
fn fill_shape_preserves_edges_with_extreme_vertices() {
    let image = render_image(32, 32, Color::TRANSPARENT, |canvas| {
        canvas.fill_shape([(3, 6), (11, 6), (11, -150_000_000)], Color::WHITE)
    });
    assert_coverage(&image, 0.0, "", |(x, y)| f64::from((3..=10).contains(&x) && y <= 5));
    for magnitude in [1e9, 1e30, 1e308] {
        let image = render_on_transparent(|canvas| {
            canvas.fill_shape(
                [(-magnitude, -magnitude), (magnitude, magnitude), (magnitude, -magnitude)],
                Color::WHITE,
            )
        });
        assert_coverage(&image, 0.5, magnitude, |(x, y)| 0.5 + 0.5 * f64::from((x - y).signum()));
        assert_coverage(
            &render_on_transparent(|canvas| {
                canvas.fill_circle((0, 0), magnitude / 4.0, Color::WHITE)
            }),
            0.0,
            magnitude,
            |_| 1.0,
        );
    }
}

#[test]
fn non_finite_shape_draws_nothing() {
    for non_finite in [f64::NAN, f64::INFINITY] {
        let image = render_on_transparent(|canvas| {
            canvas.fill_shape(
                [(0.0, 0.0), (50.0, 0.0), (50.0, 50.0), (non_finite, 50.0)],
                Color::WHITE,
            );
            canvas.fill_shape(kurbo::Rect::new(0.0, 0.0, non_finite, 9.0), Color::WHITE);
            canvas.fill_circle((9, 9), non_finite, Color::WHITE);
            canvas.draw_marker((9, 9), Marker::square(non_finite).aliased(), Color::WHITE);
            canvas.fill_triangle([(0.0, 0.0), (0.0, 50.0), (non_finite, 0.0)], Color::WHITE);
            canvas.fill_shape(
                Rect::EVERYTHING,
                Paint::from(Color::WHITE).with_transform(Affine::scale(non_finite)),
            );
        });
        assert_eq!(find_painted_pixels(&image), []);
    }
}

#[test]
fn trace_bounds_element_count_at_zero_tolerance() {
    // A tolerance of 0 occurs when the norm of the transform overflows.
    let mut element_count = 0;
    RoundedRect::new(0.0, 0.0, 9.0, 9.0, 1e-320).trace(0.0, &mut |_| {
        element_count += 1;
        assert!(element_count < 20);
    });
    assert!(element_count >= 8, "{element_count}");
}

#[test]
fn single_shape_has_no_overdraw_or_color_fringe() {
    let (paint, circle) =
        (Paint::from(Color::rgba(0, 0, 255, 100)).aliased(), Circle::new((20.3, 20.0), 15.0));
    let stroke = kurbo::Stroke::new(3.0);
    let draw_fns: [&dyn Fn(&mut Canvas<'_>); 3] = [
        &|canvas| canvas.fill_shape(circle, &paint),
        &|canvas| canvas.stroke_shape(circle, &stroke, &paint),
        &|canvas| {
            canvas.stroke_shape(Polyline([(2, 2), (30, 30), (30, 2), (2, 30)]), &stroke, &paint)
        },
    ];
    for draw in draw_fns {
        let image = render_image(40, 40, Color::WHITE, draw);
        let count_pixels = |color| image.pixels().iter().filter(|&&pixel| pixel == color).count();
        assert!(
            count_pixels(Color::WHITE) < 1400
                && count_pixels(Color::WHITE) + count_pixels(Color::rgb(155, 155, 255)) == 1600
        );
    }
    let image = render_on_transparent(|canvas| canvas.fill_shape(circle, Color::WHITE));
    assert!(
        find_painted_pixels(&image)
            .into_iter()
            .all(|position| image[position].with_alpha(255) == Color::WHITE)
    );
}

#[test]
fn repeated_first_vertex_is_ignored_and_adjacent_polygons_have_no_seam() {
    let open = vec![(5.5, 5.0), (60.0, 9.3), (30.2, 48.0)];
    let closed = [&open[..], &open[..1]].concat();
    let render_polygon = |polygon: &Vec<(f64, f64)>| {
        render_on_transparent(|canvas| {
            canvas.fill_shape(polygon, Color::RED.with_alpha(99));
            canvas.stroke_shape(
                polygon,
                &kurbo::Stroke::new(5.0).with_join(kurbo::Join::Miter),
                Color::BLUE.with_alpha(99),
            );
        })
    };
    assert_eq!(render_polygon(&open), render_polygon(&closed));

    let halves = vec![
        vec![(0.0, 0.0), (20.3, 0.0), (51.7, 53.0), (0.0, 53.0)],
        vec![(20.3, 0.0), (75.0, 0.0), (75.0, 53.0), (51.7, 53.0)],
    ];
    assert_coverage(
        &render_on_transparent(|canvas| canvas.fill_shape(halves, Color::WHITE)),
        0.0,
        "",
        |_| 1.0,
    );
}
