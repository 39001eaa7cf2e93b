//! Renders third-party models, which are not in the repository. Run with
//! `SOFTRASTER_MODELS=DIRECTORY cargo test --test command samples -- --ignored`.

use std::path::{Path, PathBuf};

use softraster::{Color, Image};
use softraster_formats::model::Format;

use crate::run::{find_foreground_bounds, find_foreground_pixels, run_command_in};

/// Pairs of files that encode the same model. A pair is skipped if either file is missing.
const EQUIVALENT_MODELS: [[&str; 2]; 4] = [
    ["Duck.glb", "DuckDraco/Duck.gltf"],
    ["Duck.glb", "DuckMeshopt.glb"],
    ["Spider_binary.stl", "Spider_ascii.stl"],
    ["test_pos_color.ply", "test_pos_color_ascii.ply"],
];

fn find_models_recursively(path: &Path) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => {
            entries.flat_map(|entry| find_models_recursively(&entry.unwrap().path())).collect()
        }
        Err(_) => Vec::from_iter(Format::of(path).map(|_| path.to_owned())),
    }
}

fn render_model(path: &Path) -> Image {
    let name = path.file_name().unwrap().display();
    let output = run_command_in(
        path.parent().unwrap(),
        &format!("render {name} --size 400x400 --background magenta -o -"),
        "",
    );
    assert_eq!((output.code, &*output.stderr), (0, ""), "{name}");
    Image::decode_png(&output.stdout).unwrap()
}

#[test]
#[ignore = "requires a directory of models in SOFTRASTER_MODELS"]
fn models_are_framed_and_equivalent_encodings_match() {
    let directory = PathBuf::from(
        std::env::var_os("SOFTRASTER_MODELS").expect("SOFTRASTER_MODELS must be set"),
    );
    let models = find_models_recursively(&directory);
    assert!(!models.is_empty());
    for path in models {
        let mut mask = Image::new(400, 400).unwrap();
        mask.canvas().fill(Color::WHITE);
        find_foreground_pixels(&render_model(&path), Color::rgb(255, 0, 255))
            .into_iter()
            .for_each(|pixel| mask[pixel] = Color::BLACK);
        let [left, top, right, bottom] = find_foreground_bounds(&mask);
        let is_framed = left.min(top) >= 15
            && right.max(bottom) < 385
            && (right - left).max(bottom - top) > 340;
        assert!(is_framed, "{}: {:?}", path.display(), find_foreground_bounds(&mask));
    }
    for pair in EQUIVALENT_MODELS.map(|names| names.map(|name| directory.join(name))) {
        if pair.iter().all(|path| path.exists()) {
            let [first, second] = pair.each_ref().map(|path| render_model(path));
            let total_error: u32 = first
                .bytes()
                .iter()
                .zip(second.bytes())
                .map(|(a, b)| u32::from(a.abs_diff(*b)))
                .sum();
            assert!(
                total_error < 400 * 400,
                "{pair:?} have a total absolute difference of {total_error}"
            );
        }
    }
}
