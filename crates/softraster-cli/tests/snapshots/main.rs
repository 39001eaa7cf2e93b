//! Small reference images of the command's output, so that any change of appearance is noticed.
//!
//! After an intended change, run the test with `UPDATE_SNAPSHOTS=1`, and look at every changed
//! image before committing it.

use std::path::Path;
use std::process::Command;

use softraster::Image;

/// The name of each image in `expected/`, and the arguments that render it from `inputs/`.
const CASES: [(&str, &str); 12] = [
    ("model-default", "render bracket.obj"),
    ("model-sheet", "render bracket.obj --sheet --size 360x280"),
    ("model-wireframe", "render bracket.obj --shading wireframe --background black"),
    ("model-phong", "render torus.obj --shading phong --color tomato --title Torus"),
    ("model-normals", "render torus.obj --shading normals --view top --ortho --no-aa"),
    ("model-point-cloud", "render cloud.obj"),
    ("model-materials", "render materials.gltf"),
    ("table-scatter", "render spiral.csv --color-by arm --size 280x180"),
    ("table-lines", "render spiral.csv --group arm --color-by radius --size 280x180"),
    (
        "table-density",
        "render spiral.csv --density --bounds -30,-22,30,22 --point-size 3 --no-axes",
    ),
    ("map-choropleth", "render regions.geojson --color-by value --size 280x180"),
    ("map-dark", "render regions.geojson --projection mercator --background #202428 --no-axes"),
];

#[test]
fn command_output_matches_snapshots() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/snapshots");
    let mut mismatches = Vec::new();
    for (name, arguments) in CASES {
        let mut command = Command::new(env!("CARGO_BIN_EXE_softraster"));
        command.current_dir(root.join("inputs")).args(arguments.split(' ')).args(["-o", "-"]);
        if !arguments.contains("--size") {
            command.args(["--size", "160x120"]);
        }
        let output = command.output().unwrap();
        assert!(output.status.success(), "{name}: {}", String::from_utf8_lossy(&output.stderr));
        let actual = Image::decode_png(&output.stdout).unwrap();

        let expected_path = root.join(format!("expected/{name}.png"));
        if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
            actual.save_png(&expected_path).unwrap();
        } else if actual != Image::load_png(&expected_path).unwrap() {
            let actual_path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.png"));
            actual.save_png(&actual_path).unwrap();
            mismatches.push(actual_path);
        }
    }
    assert!(mismatches.is_empty(), "these images differ from their snapshots: {mismatches:#?}");
}

#[test]
fn library_defaults_render_the_commands_image() {
    use softraster::{CameraOptions, RenderOptions, WorldRenderer};
    use softraster_formats::model::{Model, Options};

    let inputs = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/snapshots/inputs");
    for path in ["materials.gltf", "cloud.obj"].map(|name| inputs.join(name)) {
        let Model { world, up, .. } = Model::load(&path, &Options::default()).unwrap();
        let options = RenderOptions::default();
        let camera = CameraOptions { up, ..CameraOptions::default() }.fit(&world, &options);
        let output = WorldRenderer::new().render(&world, &camera, &options).unwrap();
        let mut png = Vec::new();
        output.color.unwrap().write_png(&mut png).unwrap();

        let mut command = Command::new(env!("CARGO_BIN_EXE_softraster"));
        let expected = command.arg("render").arg(&path).args(["-o", "-"]).output().unwrap().stdout;
        assert!(png == expected, "{}", path.display());
    }
}
