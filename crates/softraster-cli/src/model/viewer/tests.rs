//! The viewer, run headless.

use clap::Parser;
use softraster::{Color, Headless, Image, Key};

use super::Viewer;
use crate::args::{Cli, Command};
use crate::input::Input;

/// A red unit square that slides by 1 along x in one second.
const SQUARE: &str = r#"{
    "nodes": [{"mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 5, "material": 0}]}],
    "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1]},
        "extensions": {"KHR_materials_unlit": {}}}],
    "animations": [{"samplers": [{"input": 1, "output": 2}],
        "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}],
    "accessors": [
        {"bufferView": 0, "componentType": 5121, "type": "VEC3", "count": 4},
        {"bufferView": 0, "componentType": 5121, "type": "SCALAR", "count": 2, "byteOffset": 2},
        {"bufferView": 0, "componentType": 5121, "type": "VEC3", "count": 2}
    ],
    "bufferViews": [{"buffer": 0, "byteLength": 12}],
    "buffers": [{"uri": "data:,%00%00%00%01%00%00%00%01%00%01%01%00"}]
}"#;

fn start_viewer(options: &str) -> Headless<Viewer> {
    let file = tempfile::NamedTempFile::with_suffix(".gltf").unwrap();
    std::fs::write(&file, SQUARE).unwrap();
    let arguments =
        ["softraster", "view", file.path().to_str().unwrap(), "--size=200x200", "--no-aa"];
    let Command::View(args) =
        Cli::parse_from(arguments.into_iter().chain(options.split(' '))).command
    else {
        unreachable!()
    };
    let (inputs, common) =
        (Input::from_paths(&args.files, None).unwrap(), args.common.load().unwrap());
    let viewer =
        Viewer { shows_help: false, ..Viewer::new(&inputs, &common, &args.model).unwrap() };
    crate::window::create_app(common.size, &common.theme).headless(viewer).unwrap()
}

/// The first red column in the center row, and the number of red columns.
fn find_red_span(image: &Image) -> (i32, i32) {
    let columns = || (0..image.width() as i32).filter(|&x| image[(x, 100)] == Color::RED);
    (columns().next().unwrap_or(-1), columns().count() as i32)
}

fn press_key(test: &mut Headless<Viewer>, key: impl Into<Key> + Copy) -> (i32, i32) {
    test.input_mut().press(key);
    test.input_mut().release(key);
    find_red_span(test.run(1))
}

fn drag_pointer(test: &mut Headless<Viewer>, button: Key, distance: f64) -> (i32, i32) {
    test.input_mut().move_pointer([50.0, 50.0]);
    test.run(1);
    test.input_mut().press(button);
    test.input_mut().move_pointer([50.0 + distance, 50.0]);
    test.run(1);
    test.input_mut().release(button);
    find_red_span(test.run(1))
}

#[test]
fn viewer_orbits_pans_zooms_and_resets() {
    let test = &mut start_viewer("--view front --ortho --time 0");
    assert_eq!(find_red_span(test.run(1)), (10, 180));
    // A drag of a third of the height orbits by 60 degrees.
    assert_eq!(drag_pointer(test, Key::MouseLeft, 200.0 / 3.0), (55, 90));
    assert_eq!(drag_pointer(test, Key::MouseRight, 20.0), (75, 90));
    assert_eq!(press_key(test, 'r'), (10, 180));
    test.input_mut().scroll([0.0, -5.0]);
    assert_eq!(find_red_span(test.run(1)), (55, 90));
    press_key(test, 'r');
    test.resize(100, 200).unwrap();
    assert_eq!(find_red_span(test.run(1)), (5, 90));
}

#[test]
fn viewer_switches_shading_and_toggles_help() {
    let test = &mut start_viewer("--view front --ortho --time 0");
    let first = test.run(1).clone();
    press_key(test, '6');
    assert!(
        test.image()[(100, 100)].b == 255
            && press_key(test, 'm').1 == 0
            && test.image()[(50, 100)] == Color::WHITE
    );
    press_key(test, '0');
    press_key(test, 'r');
    assert_eq!(*test.image(), first);
    press_key(test, 'h');
    assert_ne!(*test.image(), first);
}

#[test]
fn viewer_plays_and_pauses_animation() {
    let test = &mut start_viewer("--view front --ortho");
    let ((start, width), (halfway, _)) = (find_red_span(test.run(1)), find_red_span(test.run(30)));
    assert!((halfway - start - width / 2).abs() <= 1);
    let paused = press_key(test, Key::Space);
    assert_eq!(find_red_span(test.run(10)), paused);
    assert!(press_key(test, 'n').0 <= start && find_red_span(test.run(10)).0 > start);
}
