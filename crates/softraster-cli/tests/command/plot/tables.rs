//! Points, segments, triangles and polylines.

use softraster::{Color, Image};

use crate::run::{
    assert_fails, find_foreground_bounds, find_foreground_pixels, render_image, run_command,
};

#[test]
fn pixel_coordinates_apply_clip_and_color_column() {
    let image =
        render_image("render - --pixels --size 8x4", "x,y,color\n1,2,red\n6.9,0,#00f\n-1,0,red");
    assert_eq!(find_foreground_pixels(&image, Color::WHITE), [(6, 0), (1, 2)]);
    assert_eq!([image[(6, 0)], image[(1, 2)]], [Color::BLUE, Color::RED]);

    let long_segment = "x0,y0,x1,y1\n1e9,1e9,-1e9,-1e9";
    let image = render_image(
        "render - --pixels --no-aa --clip -5,2,4,99 --background transparent --color lime",
        long_segment,
    );
    assert_eq!(find_foreground_pixels(&image, Color::TRANSPARENT), [(2, 2), (3, 3), (4, 4)]);
    assert_eq!((image.width(), image.height(), image[(3, 3)]), (1024, 768, Color::GREEN));
}

#[test]
fn fit_uses_y_up_and_preserves_f64_precision() {
    // The margin is 4 pixels plus the point radius, and the data is centered on pixel (100, 50).
    let options = "render - --no-axes --size 200x100 --no-aa --point-size 1";
    for table in
        ["x,y\n0,0\n1,1", "x,y\n1e15,5e-9\n1000000000000001,6e-9", "x,y\n-1.7e308,-1\n1.7e308,1"]
    {
        assert_eq!(
            find_foreground_pixels(&render_image(options, table), Color::WHITE),
            [(195, 5), (5, 95)],
            "{table}"
        );
    }
    assert_eq!(
        find_foreground_pixels(&render_image(options, "x,y\n7,9"), Color::WHITE),
        [(100, 50)]
    );
    assert_eq!(
        find_foreground_pixels(&render_image(options, "x,y\n7,1\n7,2"), Color::WHITE),
        [(100, 5), (100, 95)]
    );
    // At 60 degrees north, two degrees of longitude are as long as one degree of latitude.
    assert_eq!(
        find_foreground_bounds(&render_image(options, "lon,lat\n0,59.5\n2,60.5")),
        [55, 5, 145, 95]
    );
    assert_eq!(
        find_foreground_bounds(&render_image("render - --connect --no-axes", "x,y\n7,9")),
        [509, 381, 515, 387]
    );
}

#[test]
fn missing_values_split_polyline_with_one_warning() {
    let output = run_command(
        "render - --pixels --connect --no-aa --size 9x1 -o -",
        "x,y\n0,0\n2,0\n3,\nn/a,0\n6,0\n7,0",
    );
    assert_eq!(
        find_foreground_pixels(&Image::decode_png(&output.stdout).unwrap(), Color::WHITE),
        [0, 1, 2, 6, 7].map(|x| (x, 0))
    );
    assert_eq!(
        output.stderr,
        "warning: standard input: skipped a missing or unreadable value in 2 rows, the first on line 4\n"
    );
}

#[test]
fn marks_match_line_width_point_size_and_coverage() {
    let options = "render - --pixels --size 40x40 --color black";
    assert_eq!(
        find_foreground_bounds(&render_image(
            &format!("{options} --line-width 4"),
            "x0,y0,x1,y1\n10,20,30,20"
        )),
        [8, 18, 31, 21]
    );
    assert_eq!(
        find_foreground_bounds(&render_image(
            &format!("{options} --line-width 2 --connect"),
            "x,y\n5,5\n9,5\n9,30"
        )),
        [4, 4, 9, 30]
    );
    assert_eq!(
        find_foreground_bounds(&render_image(&format!("{options} --point-size 6"), "x,y\n20,10")),
        [17, 7, 22, 12]
    );
    assert_eq!(
        render_image(options, "x0,y0,x1,y1\n0,5.1,9,5.1")[(3, 5)],
        Color::rgb(102, 102, 102)
    );
    assert_eq!(
        find_foreground_pixels(
            &render_image(options, "x0,y0,x1,y1,x2,y2\n0,0,10,0,0,10"),
            Color::WHITE
        )
        .len(),
        45
    );

    assert_eq!(
        find_foreground_bounds(&render_image(options, "x0,y0,x1,y1\n5.5,5.5,5.5,5.5")),
        [5; 4]
    );
    assert_eq!(
        find_foreground_bounds(&render_image(
            &format!("{options} --connect"),
            "x,y\n1,1\n1.5,1\n1,1"
        )),
        [1; 4]
    );
}

#[test]
fn options_resolve_ambiguous_tables() {
    for (options, ambiguous, unambiguous) in [
        ("--date-order ymd", "x,y\n23/01/13,1\n23/01/14,2", "x,y\n2023-01-13,1\n2023-01-14,2"),
        ("--header yes", "0,1\n-5.5,2.5", "-5.5,2.5"),
        ("--header no", "0,1\n-5.5,2.5", "0.0,1\n-5.5,2.5"),
        ("--decimal comma", "x;y\n1,234;1", "x,y\n1.234,1"),
    ] {
        assert!(
            render_image(&format!("render - {options}"), ambiguous)
                == render_image("render -", unambiguous),
            "{options}"
        );
    }
}

#[test]
fn errors_include_hint_with_option() {
    let columns_hint = r#"of "n", "my a", "b"; choose them, as in --columns 'my a,b'"#;
    for (options, input, code, expected) in [
        ("", "n,my a,b\nx,1,2", 1, columns_hint),
        ("", "x,y\n", 1, "standard input: the table has no rows"),
        ("", "x,y\n1/2/2024,1", 1, "--date-order"),
        ("", "0,1\n-5.5,2.5", 1, "--header no or --header yes"),
        ("", "x\0,\0y\0\n\u{0}1\0,\u{0}2\0", 1, "--encoding utf-16le"),
        ("", "Wert\n1,5", 1, "give --columns 1,2"),
        ("", "x,y\n23/01/13,1\n23/01/14,1", 1, "--date-order ymd"),
        ("", r#"{"type":"Point"}"#, 1, "--format geojson"),
        (" --connect", "x0,y0,x1,y1\n1,2,3,4", 1, "--connect joins points"),
        (" --color-by z", "x,y\n1,2", 1, r#"there is no column "z", only "x", "y""#),
        (" --density", "x0,y0,x1,y1,x2,y2\n1,2,3,4,5,6", 1, "leave out --density"),
        (" --projection mercator", "x,y\n1,200", 1, "leave out --projection"),
        (" --projection mercator --bounds 0,86,9,89", "x,y\n1,87", 1, "ends at 85.05"),
        (" --columns a,b,c", "", 2, "2 columns"),
        (" --clip 9,0,1,5", "", 2, "minima first"),
        (" --bounds 0,0,0,5", "", 2, "minima first"),
        (" --colormap jet", "", 2, "turbo"),
    ] {
        assert_fails(&format!("render - -o a.png{options}"), input, code, expected);
    }
}

#[test]
fn interleaved_groups_match_sorted_groups() {
    let options = "render - --pixels --no-aa --size 6x4 --group id";
    let expected = [(0, 0), (1, 0), (2, 0), (5, 0), (0, 2), (1, 2), (2, 2), (3, 2), (4, 3)];
    for rows in
        ["a,0,0 a,2,0 a,,0 a,5,0 b,0,2 b,3,2 c,4,3", "a,0,0 b,0,2 c,4,3 a,2,0 a,,0 b,3,2 a,5,0"]
    {
        let table = format!("ID,x,y\n{}", rows.replace(' ', "\n"));
        assert_eq!(
            find_foreground_pixels(&render_image(options, &table), Color::WHITE),
            expected,
            "{rows}"
        );
    }
}

#[test]
fn long_polyline_matches_draw_polyline_in_any_dialect() {
    let mut rng = fastrand::Rng::with_seed(3);
    // A series with many points per pixel column, which is decimated, and then random points.
    let series = (0..200_000).map(|i| [i / 10, 1000 + i % 7001 + rng.i32(0..900)]);
    let mut points = Vec::from_iter(series);
    points.extend((0..100_000).map(|_| [rng.i32(0..20_000), rng.i32(9000..20_000)]));
    let points =
        Vec::from_iter(points.iter().map(|point| point.map(|value| f64::from(value) / 100.0)));
    let table =
        format!("x,y\n{}", String::from_iter(points.iter().map(|[x, y]| format!("{x},{y}\n"))));

    let mut expected = Image::new(200, 200).unwrap();
    expected.canvas().draw_polyline(&points, Color::RED);
    let options = "render - --pixels --size 200x200 --connect --color red --background transparent";
    assert!(render_image(&format!("{options} --no-aa"), &table) == expected);

    let semicolon_table = table.replace(',', ";").replace('.', ",").replace('\n', "\r\n");
    assert!(
        render_image(&format!("{options} --threads 1"), &table)
            == render_image(options, &semicolon_table)
    );
}

#[test]
fn geographic_lines_take_shorter_path_across_antimeridian() {
    for (options, table) in [
        (" --connect", "lon,lat\n175.5,0.5\n-175.5,0.5"),
        ("", "lon0,lat0,lon1,lat1\n175.5,0.5,-175.5,0.5"),
    ] {
        let find_covered_columns = |size: &str, bounds: &str| {
            let options =
                format!("render - --no-axes --no-aa --size {size} --bounds {bounds}{options}");
            Vec::from_iter(
                find_foreground_pixels(&render_image(&options, table), Color::WHITE)
                    .iter()
                    .map(|&(x, _)| x),
            )
        };
        assert_eq!(
            find_covered_columns("360x1", "-180,0,180,1"),
            Vec::from_iter((0..5).chain(355..360))
        );
        for bounds in ["170,0,190,1", "170,0,-170,1"] {
            assert_eq!(find_covered_columns("20x1", bounds), Vec::from_iter(5..15), "{bounds}");
        }
    }
    assert_fails("render - -o a.png --bounds 9,0,1,5", "x,y\n1,2", 1, "minima first");
}

#[test]
fn projected_columns_have_equal_units_and_bounds_accept_times() {
    let options = "render - --no-axes --size 200x100 --no-aa --point-size 1";
    assert_eq!(
        find_foreground_bounds(&render_image(options, "easting,northing\n0,0\n500,500")),
        [55, 5, 145, 95]
    );
    let image = render_image(&format!("{options} --bounds 03:00,0,05:00,2"), "t,v\n04:00,1");
    assert_eq!(find_foreground_bounds(&image), [100, 50, 100, 50]);
}
