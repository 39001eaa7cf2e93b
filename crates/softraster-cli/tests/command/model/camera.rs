//! Framing, views and cameras.

use serde_json::json;
use softraster::{Color, Image};

use super::{make_gltf_cube, make_obj_cuboid};
use crate::run::{
    assert_fails, create_temp_dir, find_foreground_bounds, find_foreground_pixels, render_image,
    run_command, run_command_in,
};

/// Renders a black 200x100 silhouette of `model`. `options` starts with the value of `--format`.
fn render_silhouette(options: &str, model: &str) -> Image {
    let silhouette_options = "--size 200x100 --no-aa --shading unlit --color black";
    render_image(&format!("render - --format {options} {silhouette_options}"), model)
}

/// Returns the width and height of the bounding box of the non-white pixels.
fn measure_silhouette(image: &Image) -> [i32; 2] {
    let [left, top, right, bottom] = find_foreground_bounds(image);
    [right + 1 - left, bottom + 1 - top]
}

#[test]
fn auto_framing_is_scale_and_translation_invariant() {
    let baseline = render_silhouette("obj", &make_obj_cuboid([1.0; 3], [0.0; 3]));
    let [left, top, right, bottom] = find_foreground_bounds(&baseline);
    assert!((left + right - 199).abs() <= 6 && (top - 5).abs() <= 1 && (bottom - 94).abs() <= 1);
    for (edge_length, center) in
        [(2000.0, 0.0), (0.002, 0.0), (0.002, 6e6), (1e-12, 0.0), (1e12, 0.0)]
    {
        let image = render_silhouette("obj", &make_obj_cuboid([edge_length; 3], [center; 3]));
        let mismatch_count =
            baseline.pixels().iter().zip(image.pixels()).filter(|(a, b)| a != b).count();
        assert!(
            mismatch_count <= 2,
            "edge length {edge_length}, center {center}: {mismatch_count} pixels differ"
        );
    }
}

#[test]
fn named_views_have_expected_axis_orientation() {
    // Lines of length 1, 2 and 3 along +X, +Y and +Z. A line's length identifies its axis, and the
    // position of the shared origin in the image gives each axis's sign.
    let axes = "v 0 0 0\nv 1 0 0\nv 0 2 0\nv 0 0 3\nl 1 2\nl 1 3\nl 1 4";
    for (options, horizontal_axis, vertical_axis) in [
        ("front", 1, 2),
        ("back", -1, 2),
        ("right", -3, 2),
        ("left", 3, 2),
        ("top", 1, -3),
        ("bottom", 1, 3),
        ("front --up z", 1, 3),
        ("right --up z", 2, 3),
        ("top --up z", 1, 2),
    ] {
        let image = render_silhouette(&format!("obj --ortho --view {options}"), axes);
        let ([left, top, right, bottom], [width, height]) =
            (find_foreground_bounds(&image), measure_silhouette(&image));
        assert!(
            (width - 90 * i32::abs(horizontal_axis) / i32::abs(vertical_axis)).abs() <= 2
                && (height - 90).abs() <= 2,
            "{options}"
        );
        let (x, y) = (
            if horizontal_axis > 0 { left } else { right },
            if vertical_axis > 0 { bottom } else { top },
        );
        // The lines lie on pixel boundaries, so the rasterized position may be off by one pixel.
        let has_pixel_near = |x: i32, y: i32| {
            find_foreground_pixels(&image, Color::WHITE)
                .iter()
                .any(|pixel| (pixel.0 - x).abs() + (pixel.1 - y).abs() <= 1)
        };
        assert!(has_pixel_near(x, 50) && has_pixel_near(100, y), "{options}");
    }
    let stl =
        "solid\nfacet\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 0 2\nendloop\nendfacet";
    assert!(measure_silhouette(&render_silhouette("stl --ortho --view front", stl))[1] > 85);
}

#[test]
fn explicit_eye_projects_to_expected_bounds() {
    // The 4x2 front face is at distance 5, where the view frustum is 10 units high.
    let (model, options) =
        (make_obj_cuboid([4.0, 2.0, 2.0], [-7.0, 0.0, 0.0]), "obj --eye -7,0,6 --fov 90");
    assert_eq!(find_foreground_bounds(&render_silhouette(options, &model)), [80, 40, 119, 59]);
    assert_eq!(
        measure_silhouette(&render_silhouette(
            "obj --eye -7,0,5 --target -7,0,0 --fov 90 --ortho",
            &model
        )),
        [40, 20]
    );

    let floor = "v -5 -1 5\nv 5 -1 5\nv 0 -1 -20\nf 1 2 3";
    let [_, top, _, bottom] =
        find_foreground_bounds(&render_silhouette("obj --eye 0,0,0 --target 0,0,-1", floor));
    assert!(top > 50 && bottom == 99);
}

#[test]
fn camera_option_selects_by_name_or_index() {
    let model = make_gltf_cube(json!({
        "nodes": [{"mesh": 0}, {"name": "Rig", "camera": 0, "translation": [0, 0, 3]}],
        "cameras": [{"name": "Near",
            "perspective": {"yfov": std::f64::consts::FRAC_PI_2, "znear": 0.1}}],
    }));
    for name in ["Near", "rig", "0"] {
        assert_eq!(
            find_foreground_bounds(&render_silhouette(&format!("gltf --camera {name}"), &model)),
            [90, 40, 109, 59]
        );
    }
    assert_fails("render - --format gltf --camera Far -o a.png", &model, 1, "only 0 \"Near\"");
}

#[test]
fn invisible_model_warns_and_invalid_eye_fails() {
    let cube = make_obj_cuboid([1.0; 3], [0.0; 3]);
    let output = run_command("render - --format obj --eye 0,0,5 --target 0,0,9 -o -", &cube);
    assert!(
        output.code == 0
            && output.stderr.contains("sees nothing of the model, which lies between -0.5,")
    );
    let white_output =
        run_command("render - --format obj --shading unlit --color white -o -", &cube);
    assert!(white_output.stderr.contains("has the color of the background"));
    assert_fails(
        "render - --format obj --eye 0,0,0 -o a.png",
        &cube,
        1,
        "the eye is at the target",
    );
    assert_fails("render - --format obj --eye 1,2 -o a.png", &cube, 2, "three numbers");
}

#[test]
fn depth_output_is_distance_along_view_axis() {
    // The front face of the box covers the top-right quadrant of the image, at depth 4.
    let directory =
        create_temp_dir(&[("a.obj", &make_obj_cuboid([20.0, 20.0, 2.0], [10.0, 10.0, 0.0]))]);
    let render_depth = |name: &str| {
        let options =
            "--size 2x2 --eye 0,0,5 --target 0,0,0 --color rgb(0,0,0,0.5) -o a.png --depth";
        let output =
            run_command_in(directory.path(), &format!("render a.obj {options} {name}"), "");
        (std::fs::read(directory.path().join(name)).unwrap(), output.stderr)
    };
    let decode_scaled_floats = |bytes: &[u8]| {
        Vec::from_iter(
            bytes.as_chunks().0.iter().map(|&chunk| (1e4 * f32::from_le_bytes(chunk)).round()),
        )
    };
    let (npy, pfm, (png, stderr)) =
        (render_depth("d.npy").0, render_depth("d.pfm").0, render_depth("d.png"));
    assert!(
        npy[..128].ends_with(b" \n") && decode_scaled_floats(&npy[128..]) == [0.0, 4e4, 0.0, 0.0]
    );
    assert_eq!(
        decode_scaled_floats(pfm.strip_prefix(b"Pf\n2 2\n-1.0\n").unwrap()),
        [0.0, 0.0, 0.0, 4e4]
    );
    let mut samples = [0; 8];
    png::Decoder::new(std::io::Cursor::new(png))
        .read_info()
        .unwrap()
        .next_frame(&mut samples)
        .unwrap();
    assert!(
        samples == [[0; 2], 40_000_u16.to_be_bytes(), [0; 2], [0; 2]].as_flattened()
            && stderr.contains("value * 0.0001")
    );
    assert_fails(
        "render - --format obj -o a.png --depth ./a.png",
        "v 0 0 0",
        1,
        "are the same file",
    );
}

#[test]
fn sheet_draws_three_orthographic_views_at_same_scale() {
    let options =
        "render - --format obj --sheet --size 800x600 --no-aa --shading unlit --color red";
    let sheet = render_image(options, &make_obj_cuboid([4.0, 2.0, 1.0], [9.0; 3]));
    let [top, front, side] = [(0, 0), (0, 300), (400, 300)].map(|(left, top)| {
        let count_red_pixels = |position_at: &dyn Fn(i32) -> (i32, i32), len| {
            (0..len).filter(|&i| sheet[position_at(i)] == Color::RED).count() as i32
        };
        [
            count_red_pixels(&|x| (left + x, top + 150), 400),
            count_red_pixels(&|y| (left + 200, top + y), 300),
        ]
    });
    let pixels_per_unit = side[0];
    let expected = [4, 1, 4, 2, 1, 2].map(|length| length * pixels_per_unit);
    assert!(
        pixels_per_unit > 50
            && [top, front, side]
                .as_flattened()
                .iter()
                .zip(expected)
                .all(|(a, b)| (a - b).abs() <= 4)
    );
    let text_pixels = find_foreground_pixels(&sheet, Color::WHITE)
        .into_iter()
        .filter(|&pixel| sheet[pixel] == Color::rgb(30, 30, 30));
    assert!(text_pixels.count() > 300 && sheet[(600, 150)] == Color::RED);
}
