//! Fuzzes the OBJ reader. The input is an OBJ file, a NUL byte and the contents of `a.mtl`. The
//! asset directory also contains the textures `a.tga` and `b.tga`.
#![no_main]

use std::fs;
use std::sync::LazyLock;

use softraster_formats::model::{Format, Options};
use softraster_fuzz::{init_single_thread, read_model, split_at_nul};
use tempfile::TempDir;

static ASSET_DIRECTORY: LazyLock<TempDir> = LazyLock::new(|| {
    let directory = tempfile::tempdir().unwrap();
    for (name, pixel) in [("a.tga", [255, 128, 128, 255]), ("b.tga", [9, 9, 200, 100])] {
        let header = [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 32, 8];
        fs::write(directory.path().join(name), [&header[..], &pixel].concat()).unwrap();
    }
    directory
});

libfuzzer_sys::fuzz_target!(init: init_single_thread(), |bytes: &[u8]| {
    let (obj, mtl) = split_at_nul(bytes);
    // Remove the file first: some file systems flush to disk when a file is overwritten.
    let path = ASSET_DIRECTORY.path().join("a.mtl");
    _ = fs::remove_file(&path);
    fs::write(path, mtl).unwrap();
    let mut options = Options::default();
    options.assets.push(ASSET_DIRECTORY.path().to_owned());
    read_model(obj, Format::Obj, &options);
});
