//! GeoJSON maps, and plots with multiple layers.

use softraster::{Color, Image};

use super::{UNIT_GRID, list_distinct_colors};
use crate::run::{
    assert_fails, create_temp_dir, find_foreground_bounds, find_foreground_pixels, render_image,
    run_command_in,
};

fn format_feature(geometry_type: &str, coordinates: &str, name: &str) -> String {
    let geometry = format!(r#"{{"type":"{geometry_type}","coordinates":{coordinates}}}"#);
    format!(r#"{{"type":"Feature","properties":{{"name":"{name}"}},"geometry":{geometry}}}"#)
}

fn render_map(options: &str, text: &str) -> Image {
    render_image(&format!("{UNIT_GRID} --format geojson {options}"), text)
}

#[test]
fn adjacent_polygons_have_no_conflation_artifacts() {
    // A rectangle from x = 2.5 to 18, split diagonally into two polygons with opposite winding.
    let parts = format_feature("Polygon", "[[[2.5,2],[7.3,2],[13.1,18],[2.5,18]]]", "a")
        + &format_feature("Polygon", "[[[7.3,2],[13.1,18],[18,18],[18,2],[7.3,2]]]", "b");
    for options in ["--color red", "--color-by name", "--color-by name --no-aa"] {
        let image =
            render_map(&format!("{options} --line-width 0 --background transparent"), &parts);
        assert!((2..18).all(|y| (3..18).all(|x| image[(x, y)].a == 255)), "{options}");
        assert!(options.ends_with("aa") || image[(2, 9)].a == 128, "{options}");
        assert_eq!([image[(1, 9)], image[(18, 9)]], [Color::TRANSPARENT; 2]);
    }
    let translucent = render_map("--color #00000080 --line-width 0", &parts);
    assert_eq!(list_distinct_colors(&translucent).len(), 3);
    let colored_by_name = render_map("--color-by name --line-width 0", &parts);
    assert_ne!(colored_by_name[(4, 9)], colored_by_name[(16, 9)]);
}

#[test]
fn polygon_holes_are_empty_in_either_winding_and_islands_are_filled() {
    for hole in ["[5,5],[15,5],[15,15],[5,15]", "[5,5],[5,15],[15,15],[15,5]"] {
        let rings =
            format!("[[[[0,0],[20,0],[20,20],[0,20]],[{hole}]],[[[8,8],[8,12],[12,12],[12,8]]]]");
        let image =
            render_map("--color red --line-width 0", &format_feature("MultiPolygon", &rings, ""));
        assert_eq!(
            (list_distinct_colors(&image), find_foreground_pixels(&image, Color::RED).len()),
            (vec![Color::RED, Color::WHITE], 84)
        );
    }
}

#[test]
fn outlines_lines_and_points_are_visible_on_polygons_of_same_color() {
    let features = [
        format_feature("Point", "[5.5,14.5]", ""),
        format_feature("LineString", "[[10.5,4],[10.5,16]]", ""),
        format_feature("Polygon", "[[[1.5,1.5],[18.5,1.5],[18.5,18.5],[1.5,18.5]]]", ""),
    ];
    for options in ["--point-size 2", "--point-size 2 --color red", "--point-size 2 --color black"]
    {
        let image = render_map(options, &features.concat());
        let differs_from_fill =
            |xs: std::ops::Range<i32>| xs.into_iter().any(|x| image[(x, 5)] != image[(15, 5)]);
        assert!(
            differs_from_fill(4..7) && differs_from_fill(9..12) && differs_from_fill(18..19),
            "{options}"
        );
    }
    let subpixel_polygon = format_feature("Polygon", "[[[5.5,5.5],[5.501,5.5],[5.5,5.501]]]", "");
    assert_eq!(
        find_foreground_pixels(&render_map("--color red", &subpixel_polygon), Color::WHITE),
        [(5, 14)]
    );
}

#[test]
fn bbox_members_and_null_geometry_are_ignored() {
    let collection = r#"{"bbox":[0,0,9,9],"type":"FeatureCollection","features":[
        {"type":"Feature","bbox":null,"geometry":{"type":"Point","coordinates":[3,4]}},
        {"type":"Feature","properties":{},"geometry":null}]}"#;
    assert_eq!(
        render_map("--color red", collection),
        render_image(&format!("{UNIT_GRID} --color red"), "x,y\n3,4")
    );
    assert_fails(
        "render - --format geojson -o a.png",
        &collection[..99],
        1,
        "standard input: line 2, column",
    );
}

#[test]
fn projected_coordinates_have_equal_units() {
    let square = "[[[500000,4649000],[500100,4649000],[500100,4649100],[500000,4649100]]]";
    let options = "render - --format geojson --no-axes --size 200x100 --no-aa";
    assert_eq!(
        find_foreground_bounds(&render_image(options, &format_feature("Polygon", square, ""))),
        [54, 4, 146, 96]
    );
}

#[test]
fn layers_are_drawn_in_argument_order() {
    let land = format_feature("Polygon", "[[[-1,-1],[21,-1],[21,21],[-1,21]]]", "");
    let directory =
        create_temp_dir(&[("land.geojson", &land), ("towns.tsv", "lon\tlat\n5.5\t14.5")]);
    let render = |files: &str| {
        let arguments =
            format!("{} --no-aa --point-size 1 -o -", UNIT_GRID.replacen('-', files, 1));
        Image::decode_png(&run_command_in(directory.path(), &arguments, "").stdout).unwrap()
    };
    assert_eq!(list_distinct_colors(&render("towns.tsv land.geojson")).len(), 1);
    for options in ["", " --density", " --color red"] {
        let image = render(&format!("land.geojson towns.tsv{options}"));
        let Color { r, g, b, .. } = image[(0, 0)];
        assert!(
            r == g
                && g == b
                && r < 255
                && find_foreground_pixels(&image, image[(0, 0)]) == [(5, 5)],
            "{options}"
        );
    }
}

#[test]
fn mismatched_layer_is_drawn_black_or_produces_warning() {
    let files =
        [("a.csv", "x,y,k\n1.5,1.5,p"), ("b.csv", "x,y\n5.5,14.5"), ("c.csv", "x,y\n3:00,1")];
    let directory = create_temp_dir(&files);
    let options =
        format!("{} --color-by k --no-aa -o -", UNIT_GRID.replacen('-', "a.csv b.csv", 1));
    let image = Image::decode_png(&run_command_in(directory.path(), &options, "").stdout).unwrap();
    assert!(image[(5, 5)] == Color::BLACK && image[(1, 18)] != Color::BLACK);
    let stderr = run_command_in(directory.path(), "render b.csv c.csv -o -", "").stderr;
    assert!(stderr.contains("b.csv: its x values are numbers on an axis of dates"), "{stderr}");
}
