//! `--color-by` and `--density`.

use softraster::{Color, Image};

use super::{UNIT_GRID, list_distinct_colors};
use crate::run::{
    create_temp_dir, find_foreground_pixels, render_image, run_command, run_command_in,
};

const VIRIDIS: [Color; 2] = [Color::rgb(0x44, 0x01, 0x54), Color::rgb(0xFD, 0xE7, 0x25)];
const GRAY: Color = Color::rgb(150, 150, 150);

fn count_pixels(image: &Image, color: Color) -> usize {
    image.pixels().iter().filter(|&&pixel| pixel == color).count()
}

#[test]
fn color_by_numbers_applies_colormap_and_draws_colorbar() {
    let table = "x,y,v\n1,19,-5\n5,19,95\n9,19,\n13,19,45\n17,19,oops";
    let output =
        run_command(&format!("{UNIT_GRID} --no-aa --point-size 1 --color-by V -o -"), table);
    let image = Image::decode_png(&output.stdout).unwrap();
    assert_eq!([1, 5, 9, 17].map(|x| image[(x, 1)]), [VIRIDIS[0], VIRIDIS[1], GRAY, GRAY]);
    assert!(image[(13, 1)].g.abs_diff(0x91) <= 2 && output.stderr.contains("1 row, on line 6"));
    assert_eq!(
        render_image(&format!("{UNIT_GRID} --color-by v --colormap viridis_r --no-aa"), table)
            [(1, 1)],
        VIRIDIS[1]
    );
    // The light end of the colormap is trimmed, because it lacks contrast with white.
    assert!(
        render_image(&format!("{UNIT_GRID} --color-by v --colormap blues"), table)[(1, 1)].r < 205
    );

    assert!(
        list_distinct_colors(&render_image("render - --color-by v --no-aa", table)).len() > 240
    );
}

#[test]
fn category_colors_match_across_layers_and_legend() {
    let point = r#"{"properties":{"Kind":"b"},"geometry":{"type":"Point","coordinates":[9,1]}}"#;
    let directory =
        create_temp_dir(&[("a.csv", "x,y,kind\n1,1,a\n3,1,b\n5,1,a\n7,1,c"), ("b.json", point)]);
    let render = |options: &str| {
        let arguments =
            format!("render a.csv b.json --color-by kind --no-aa --point-size 1 {options} -o -");
        Image::decode_png(&run_command_in(directory.path(), &arguments, "").stdout).unwrap()
    };
    let without_axes = render("--no-axes --size 10x1 --bounds 0,0,10,2");
    let [a, b, c] = [1, 3, 7].map(|x| without_axes[(x, 0)]);
    assert_eq!(
        (list_distinct_colors(&without_axes), [without_axes[(5, 0)], without_axes[(9, 0)]]),
        (vec![Color::WHITE, a, b, c], [a, b])
    );
    // Each category has a 10x10 swatch in the legend, and one pixel per point.
    assert_eq!(
        [a, b, c].map(|color| count_pixels(&render("--size 1024x768"), color)),
        [102, 102, 101]
    );

    let many_categories =
        String::from_iter((0..400).map(|i| format!("{}.5,{}.5,{i}\n", i % 20, i / 20)));
    let options = format!(
        "{UNIT_GRID} --no-aa --point-size 1 --color-by 3 --colormap categorical --columns 1,2"
    );
    assert!(list_distinct_colors(&render_image(&options, &many_categories)).len() > 390);
}

#[test]
fn density_keeps_minimum_count_visible_for_each_background_and_scale() {
    let table = format!("x,y\n{}15,15", "5,5\n".repeat(1_000_000));
    for (options, background) in [
        ("--density", Color::WHITE),
        ("--density-scale log --background black --colormap magma", Color::BLACK),
        ("--density --density-scale linear --colormap greys", Color::WHITE),
    ] {
        let image = render_image(&format!("{UNIT_GRID} {options}"), &table);
        assert_eq!(find_foreground_pixels(&image, background), [(15, 5), (5, 15)], "{options}");
        for Color { r, g, b, .. } in [image[(15, 5)], image[(5, 15)]] {
            assert!(
                [r, g, b].iter().any(|channel| channel.abs_diff(background.r) >= 50),
                "{options}"
            );
        }
        assert_ne!(image[(15, 5)], image[(5, 15)]);
    }
}

#[test]
fn density_counts_each_line_once_per_pixel() {
    let options =
        "render - --pixels --size 5x1 --density-scale linear --color #000 --background transparent";
    let render_alphas = |extra_options: &str, table: &str| {
        let image = render_image(&format!("{options}{extra_options}"), table);
        Vec::from_iter(image.pixels().iter().map(|pixel| pixel.a))
    };
    // The counts 1, 2 and 3 map linearly to alpha from 25% to 100%.
    assert_eq!(render_alphas("", "x0,y0,x1,y1\n0,0,3,0\n1,0,2,0\n2,0,2,0"), [63, 159, 255, 63, 0]);

    // Two interleaved polylines advance one pixel per 40,000 points, across several batches.
    let rows = (0..160_000).map(|i| format!("{0},0,a\n{0},0,b\n", i / 40_000));
    let table = format!("x,y,id\n{}4,0,c", String::from_iter(rows));
    assert_eq!(render_alphas(" --group id", &table), [255, 255, 255, 255, 63]);
}
