//! Turntables, animations and output image formats.

use std::fs::File;
use std::io::BufReader;

use softraster::{Color, Image};

use super::{make_animated_cube, make_obj_cuboid};
use crate::run::{
    assert_fails, create_temp_dir, find_foreground_bounds, render_image, run_command_in,
};

const SILHOUETTE_OPTIONS: &str =
    "--size 120x60 --view front --ortho --no-aa --shading unlit --color red";

#[test]
fn turntable_has_constant_scale_in_every_format() {
    let directory = create_temp_dir(&[("a.obj", &make_obj_cuboid([4.0, 1.0, 2.0], [7.0; 3]))]);
    let path = |name: &str| directory.path().join(name);
    for name in ["a%02d.png", "a.png", "a.gif"] {
        assert_eq!(
            run_command_in(
                directory.path(),
                &format!("render a.obj --turntable 8 {SILHOUETTE_OPTIONS} -o {name}"),
                ""
            )
            .stderr,
            ""
        );
    }
    let frames =
        Vec::from_iter((0..8).map(|i| Image::load_png(path(&format!("a{i:02}.png"))).unwrap()));
    assert_eq!(directory.path().read_dir().unwrap().count(), 11);
    // The box's horizontal diagonal, of length √20, spans 108 pixels.
    for (frame, projected_width) in
        frames.iter().zip([4.0, 18_f64.sqrt(), 2.0, 18_f64.sqrt()].repeat(2))
    {
        let [left, top, right, bottom] = find_foreground_bounds(frame);
        assert!(
            (f64::from(right + 1 - left) - projected_width * 108.0 / 20_f64.sqrt()).abs() < 1.5
                && [top, bottom] == [18, 41]
        );
    }

    let mut apng =
        png::Decoder::new(BufReader::new(File::open(path("a.png")).unwrap())).read_info().unwrap();
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut gif = options.read_info(File::open(path("a.gif")).unwrap()).unwrap();
    assert_eq!(apng.info().animation_control.unwrap().num_frames, 8);
    for frame in &frames {
        let (mut bytes, gif_frame) =
            (vec![0; frame.bytes().len()], gif.read_next_frame().unwrap().unwrap());
        apng.next_frame(&mut bytes).unwrap();
        assert!(bytes == frame.bytes() && gif_frame.buffer == bytes && gif_frame.delay == 50);
    }
    assert!(gif.read_next_frame().unwrap().is_none());
}

#[test]
fn animation_uses_fixed_camera_and_time_selects_pose() {
    let directory = create_temp_dir(&[("a.gltf", &make_animated_cube())]);
    run_command_in(
        directory.path(),
        &format!(
            "render a.gltf --animation slide --fps 4 {SILHOUETTE_OPTIONS} -o %d.png --depth %d.npy"
        ),
        "",
    );
    assert_eq!(directory.path().read_dir().unwrap().count(), 9);
    // The unit cube moves 1.5 units over the four frames, so its swept width of 2.5 spans 108
    // pixels.
    for i in 0..4 {
        let [left, top, _, bottom] = find_foreground_bounds(
            &Image::load_png(directory.path().join(format!("{i}.png"))).unwrap(),
        );
        assert!(
            (f64::from(left) - 6.0 - 21.6 * f64::from(i)).abs() <= 0.5
                && (bottom - top - 42).abs() <= 1
        );
    }
    let find_left_edge_at_time = |time: &str| {
        let options = "--size 100x100 --eye 0,0,5 --target 0,0,0 --ortho --fov 90 --no-aa";
        find_foreground_bounds(&render_image(
            &format!("render - --format glb {options} --time {time}"),
            &make_animated_cube(),
        ))[0]
    };
    assert_eq!(["-1", "0.5", "9"].map(find_left_edge_at_time), [45, 55, 65]);
}

#[test]
fn invalid_animation_or_output_options_leave_no_file() {
    let model = make_animated_cube();
    assert_fails("render - --format gltf --animation run -o a.gif", &model, 1, "only 0 \"Slide\"");
    assert_fails("render - --format gltf --turntable 4 -o a.jpg", &model, 1, "holds one frame");
    assert_fails(
        "render - --format gltf --turntable 4 -o a.gif --depth a.npy",
        &model,
        1,
        "number the files",
    );
    assert_fails(
        "render - --format gltf -o a.png --depth no/a.npy",
        &model,
        1,
        "no such directory",
    );
    assert_fails("render - --format gltf --turntable 0 -o a.gif", &model, 2, "--turntable");
    assert_fails("render - --turntable 4 -o a.gif", "x,y\n1,2", 1, "--turntable is for models");
}

#[test]
fn jpeg_webp_and_gif_outputs_match_png() {
    let directory = create_temp_dir(&[("a.obj", &make_obj_cuboid([1.0; 3], [0.0; 3]))]);
    let options = "render a.obj --size 160x120 --color teal";
    let compute_mean_error = |name: &str, extra_options: &str| {
        run_command_in(directory.path(), &format!("{options} -o a.png"), "");
        run_command_in(directory.path(), &format!("{options}{extra_options} -o {name}"), "");
        let [expected, actual] = ["a.png", name]
            .map(|name| image::open(directory.path().join(name)).unwrap().into_rgba8());
        expected.iter().zip(actual.iter()).map(|(a, b)| f64::from(a.abs_diff(*b))).sum::<f64>()
            / expected.len() as f64
    };
    assert_eq!(compute_mean_error("a.webp", ""), 0.0);
    assert!(
        compute_mean_error("a.gif", "") < 0.5
            && compute_mean_error("a.JPG", "") < 1.5
            && compute_mean_error("a.jpeg", " --background transparent") < 1.5
    );
    run_command_in(directory.path(), &format!("{options} --background transparent -o a.gif"), "");
    let transparent_gif = image::open(directory.path().join("a.gif")).unwrap().into_rgba8();
    assert_eq!(
        [transparent_gif[(0, 0)][3], transparent_gif[(80, 60)][3]],
        [Color::TRANSPARENT.a, 255]
    );
}
