//! Bounds, axes and projections.

use softraster::{Color, Image};

use super::UNIT_GRID;
use crate::run::{find_foreground_bounds, find_foreground_pixels, render_image, run_command};

const RED_POINTS: &str = "--no-aa --point-size 1 --color red";

fn find_red_pixels(image: &Image) -> Vec<(i32, i32)> {
    find_foreground_pixels(image, Color::WHITE)
        .into_iter()
        .filter(|&pixel| image[pixel] == Color::RED)
        .collect()
}

/// Returns the left, top, right and bottom border of the plot area in a 1024x768 image. Only the
/// border has 198 consecutive non-white pixels around the center of a row or column.
fn find_border(image: &Image) -> [i32; 4] {
    let find_solid_lines = |to_position: fn(i32, i32) -> (i32, i32), center: i32, count: u32| {
        let is_line = |&line: &i32| {
            (center - 99..center + 99)
                .all(|offset| image[to_position(line, offset)] != Color::WHITE)
        };
        Vec::from_iter((0..count as i32).filter(is_line))
    };
    let columns = find_solid_lines(|x, y| (x, y), 384, image.width());
    match (&columns[..], &find_solid_lines(|y, x| (x, y), 512, image.height())[..]) {
        (&[left, right], &[top, bottom]) => [left, top, right, bottom],
        lines => panic!("expected two border columns and two border rows, found {lines:?}"),
    }
}

#[test]
fn bounds_without_axes_fill_image_and_include_edges() {
    let image = render_image(
        &format!("{UNIT_GRID} {RED_POINTS}"),
        "lon,lat\n0,0\n20,20\n7,13\n20.01,5\n3,-0.01",
    );
    assert_eq!(find_red_pixels(&image), [(19, 0), (7, 7), (0, 19)]);

    let options = "render - --no-axes --size 10x1 --bounds 2024-01-01,0,2024-01-11,1";
    assert_eq!(
        find_red_pixels(&render_image(&format!("{options} {RED_POINTS}"), "x,y\n4 Jan 2024,1")),
        [(3, 0)]
    );
    let stderr = run_command(&format!("{UNIT_GRID} -o -"), "x,y\n30,1\n40,2.5").stderr;
    assert_eq!(stderr, "warning: all data is outside --bounds, in 30.0,1.0,40.0,2.5\n");
}

#[test]
fn polyline_is_clipped_at_bounds() {
    let rows = String::from_iter((0..10).map(|x| format!("{x},{}\n", x * x)));
    let options = "render - --no-axes --size 1000x1000 --bounds 0,0,10,10 --connect --no-aa";
    let image = render_image(options, &format!("x,y\n{rows}"));
    assert_eq!(find_foreground_bounds(&image), [0, 0, 314, 999]);
    assert_eq!(
        find_foreground_pixels(&image, Color::WHITE).iter().filter(|&&(_, y)| y == 0).count(),
        1
    );
}

#[test]
fn line_slope_is_preserved_at_millionfold_zoom() {
    let options = "render - --no-axes --size 60x60 --no-aa --bounds 5,2,5.00001,2.00001";
    let line = r#"{"type":"LineString","coordinates":[[0,-0.5],[10,4.5]]}"#;
    for (format, text) in [("csv", "x0,y0,x1,y1\n0,-0.5,10,4.5"), ("geojson", line)] {
        let pixels = find_foreground_pixels(
            &render_image(&format!("{options} --format {format}"), text),
            Color::WHITE,
        );
        assert!(pixels.len() >= 58 && pixels.iter().all(|(x, y)| (60 - x / 2 - y).abs() <= 1));
    }
}

#[test]
fn ticks_align_with_values_and_labels_are_outside_plot_area() {
    let image =
        render_image(&format!("render - --bounds 0,0,1,1 {RED_POINTS}"), "x,y\n0,0\n1,1\n0.3,0.6");
    let [left, top, right, bottom] = find_border(&image);
    let &[last, (x, y), first] = &find_red_pixels(&image)[..] else {
        panic!("{:?}", find_red_pixels(&image))
    };
    assert_eq!([first, last], [(left + 1, bottom - 1), (right - 1, top + 1)]);
    let is_tick = |pixel| image[pixel] != Color::WHITE;
    assert!(is_tick((x, bottom + 2)) && !is_tick((x + 1, bottom + 2)));
    assert!(is_tick((left - 2, y)) && !is_tick((left - 2, y + 1)));

    let is_inside = |&&(x, y): &&(i32, i32)| left < x && x < right && top < y && y < bottom;
    assert_eq!(find_foreground_pixels(&image, Color::WHITE).iter().filter(is_inside).count(), 3);
    // A table without a header has no axis titles, so its plot area is larger.
    let [untitled_left, .., untitled_bottom] =
        find_border(&render_image("render - --bounds 0,0,1,1", "0,0"));
    assert!(untitled_left < left && untitled_bottom > bottom);
}

#[test]
fn single_point_is_centered_and_small_image_omits_axes() {
    for table in ["x,y\n7,9", "lon,lat\n7,90", "x,y\n2024-01-01,0", "x,y\n1e308,-1e-308"] {
        let image = render_image(&format!("render - {RED_POINTS}"), table);
        let ([left, top, right, bottom], (x, y)) =
            (find_border(&image), find_red_pixels(&image)[0]);
        assert!((left + right - 2 * x).abs() <= 1 && (top + bottom - 2 * y).abs() <= 1, "{table}");
    }
    assert_eq!(
        find_foreground_pixels(
            &render_image(&format!("render - --size 60x60 {RED_POINTS}"), "7,9"),
            Color::WHITE
        ),
        [(30, 30)]
    );
}

#[test]
fn geographic_aspect_ratio_matches_each_projection() {
    let measure_aspect_ratio = |options: &str| {
        let [left, top, right, bottom] = find_border(&render_image(options, "lon,lat\n1,60"));
        f64::from(right - left - 1) / f64::from(bottom - top - 1)
    };
    assert!((measure_aspect_ratio("render - --bounds 0,50,40,70") - 1.0).abs() < 0.005);
    assert!(
        (measure_aspect_ratio("render - --bounds -180,-90,180,90 --projection mercator") - 1.0)
            .abs()
            < 0.005
    );

    // The Mercator y of 60 degrees is ln(tan(75°)) = 0.4192π.
    let world =
        "render - --no-axes --size 1000x1000 --bounds -180,-90,180,90 --projection mercator";
    let image = render_image(&format!("{world} {RED_POINTS}"), "x,y\n90,60\n0,-90");
    assert_eq!(find_red_pixels(&image), [(750, 290), (500, 999)]);
}

#[test]
fn data_near_antimeridian_is_centered_on_180_degrees() {
    let options = format!("render - --no-axes --size 200x100 {RED_POINTS}");
    let wrapped = render_image(&options, "lon,lat\n170,1\n-175,0\n-170,-1");
    assert_eq!(wrapped, render_image(&options, "lon,lat\n-10,1\n5,0\n10,-1"));

    // A polygon that spans the globe has vertices only near ±180 degrees, and must not be wrapped.
    let band = r#"{"type":"Polygon","coordinates":[[[-179,-9],[179,-9],[179,9],[-179,9]]]}"#;
    assert_eq!(
        find_foreground_bounds(&render_image(&format!("{options} --format geojson"), band)),
        [5, 45, 195, 55]
    );
}
