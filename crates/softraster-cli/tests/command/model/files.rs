//! Resolution of model inputs and their assets, and protection of those files from overwriting.

use std::fs;

use serde_json::json;
use softraster::{Color, Image};

use super::{make_animated_cube, make_gltf_cube, make_obj_cuboid};
use crate::run::{assert_fails, create_temp_dir, find_foreground_bounds, run_command_in};

const TRIANGLE_OBJ: &str =
    "mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1";

#[test]
fn external_texture_warning_suggests_working_assets_option() {
    let directory = create_temp_dir(&[
        ("model/a.obj", TRIANGLE_OBJ),
        ("model/a.mtl", "newmtl m\nKd 1 1 0\nmap_Kd ../maps/a.png"),
        ("maps/a.png", ""),
    ]);
    Image::from_bytes(1, 1, vec![0, 255, 0, 255])
        .unwrap()
        .save_png(directory.path().join("maps/a.png"))
        .unwrap();
    let render_pixel = |extra_options: &str| {
        let output = run_command_in(
            directory.path(),
            &format!(
                "render model/a.obj --size 9x9 --view front --shading unlit -o -{extra_options}"
            ),
            "",
        );
        (Image::decode_png(&output.stdout).unwrap()[(2, 6)], output.stderr)
    };
    let (color, warning) = render_pixel("");
    assert!(
        color == Color::rgb(255, 255, 0)
            && warning.starts_with("warning: model/a.obj: \"../maps/a.png\" is outside")
    );
    let suggested_option = warning.trim_end().split_once(", add").unwrap().1;
    assert_eq!(render_pixel(suggested_option), (Color::GREEN, String::new()));
    assert_eq!(render_pixel(" --color blue"), (Color::BLUE, String::new()));
}

#[test]
fn output_does_not_overwrite_referenced_files() {
    let mtl = "newmtl m\nmap_Kd t0.png\nnewmtl unused\nmap_Ks b.obj.png";
    let directory = create_temp_dir(&[
        ("a.obj", TRIANGLE_OBJ),
        ("b.obj", "v 0 0 0"),
        ("a.mtl", mtl),
        ("t0.png", "original"),
        ("b.obj.png", "original"),
    ]);
    for arguments in [
        "a.obj -o t0.png",
        "a.obj --color red -o b.obj.png",
        "a.obj -o a.png --depth t0.png",
        "a.obj --turntable 2 -o t%d.png",
        "b.obj a.obj --out-dir .",
    ] {
        let output = run_command_in(directory.path(), &format!("render {arguments}"), "");
        assert!(output.code == 1 && output.stderr.contains("refers to"), "{arguments}");
        assert!(
            ["t0.png", "b.obj.png"]
                .iter()
                .all(|name| fs::read(directory.path().join(name)).unwrap() == b"original")
        );
        assert_eq!(directory.path().read_dir().unwrap().count(), 5);
    }
}

#[test]
fn output_does_not_overwrite_textures_of_external_mtl() {
    let textures = ["lib/near.png", "maps/far.png", "maps/b.obj.png"];
    let directory = create_temp_dir(&[
        ("model/a.obj", &TRIANGLE_OBJ.replace("a.mtl", "../lib/a.mtl")),
        ("model/b.obj", "v 0 0 0"),
        ("lib/a.mtl", "newmtl m\nmap_Kd near.png\nmap_Ke ../maps/far.png\nbump ../maps/b.obj.png"),
        ("lib/other.png", ""),
    ]);
    fs::create_dir(directory.path().join("maps")).unwrap();
    textures.iter().for_each(|name| fs::write(directory.path().join(name), "original").unwrap());
    let stdin_model = TRIANGLE_OBJ.replace("a.mtl", "lib/a.mtl");
    for (arguments, expected_code) in [
        ("model/a.obj -o lib/near.png", 1),
        ("model/a.obj -o maps/far.png", 1),
        ("- --format obj -o maps/far.png", 1),
        ("model --out-dir maps", 1),
        ("model/a.obj -o lib/other.png", 0),
    ] {
        let output = run_command_in(directory.path(), &format!("render {arguments}"), &stdin_model);
        assert_eq!(
            (output.code, output.stderr.contains("refers to")),
            (expected_code, expected_code == 1),
            "{arguments}"
        );
        assert!(
            textures
                .iter()
                .all(|name| fs::read(directory.path().join(name)).unwrap() == b"original")
        );
    }
}

#[test]
fn output_does_not_overwrite_textures_of_stdin_model() {
    let (directory, gltf) = (
        create_temp_dir(&[("t.png", "original")]),
        make_gltf_cube(json!({"images": [{"uri": "t.png"}]})),
    );
    let output = run_command_in(directory.path(), "render - --format gltf -o t.png", &gltf);
    assert!(output.code == 1 && output.stderr.contains("refers to"));
}

#[test]
fn directory_render_continues_after_invalid_file() {
    let cube = make_obj_cuboid([1.0; 3], [0.0; 3]);
    let directory = create_temp_dir(&[
        ("in/a.OBJ", &cube),
        ("in/bad.ply", "ply\n"),
        ("in/c.gltf", &make_animated_cube()),
        ("in/notes.txt", ""),
        ("in/._a.obj", ""),
    ]);
    let output = run_command_in(directory.path(), "render in --out-dir out --size 32x32", "");
    assert!(
        output.code == 1 && output.stderr.contains("bad.ply: unexpected end of file in the header")
    );
    assert!(output.stderr.ends_with("drew 2 of 3 files into out; 1 failed\n"));
    let [obj_bounds, gltf_bounds] = ["out/a.OBJ.png", "out/c.gltf.png"]
        .map(|name| find_foreground_bounds(&Image::load_png(directory.path().join(name)).unwrap()));
    assert_eq!(obj_bounds, gltf_bounds);
}

#[test]
fn models_combine_in_one_image_and_incompatible_inputs_fail() {
    let directory = create_temp_dir(&[
        ("a.obj", &make_obj_cuboid([1.0; 3], [-2.0, 0.0, 0.0])),
        ("b.gltf", &make_animated_cube()),
    ]);
    let options = "--time 1 --view front --ortho --size 100x100 --no-aa -o -";
    let combined = Image::decode_png(
        &run_command_in(directory.path(), &format!("render a.obj b.gltf {options}"), "").stdout,
    )
    .unwrap();
    assert_eq!(
        (find_foreground_bounds(&combined), combined[(50, 50)]),
        ([5, 41, 94, 58], Color::WHITE)
    );
    assert_fails("render a.obj b.csv -o a.png", "", 1, "cannot combine");
    assert_fails("render a.fbx -o a.png", "", 1, "convert it to glTF");
}

#[test]
fn input_name_is_not_expanded_as_frame_pattern() {
    let cube = make_obj_cuboid([1.0; 3], [0.0; 3]);
    let directory = create_temp_dir(&[("x%d.obj", &cube), ("x0.obj", &cube)]);
    assert_eq!(
        run_command_in(directory.path(), "render x%d.obj x0.obj --size 9x9 --out-dir o", "").code,
        0
    );
    assert!(
        ["o/x%d.obj.png", "o/x0.obj.png"].iter().all(|name| directory.path().join(name).exists())
    );
}
