//! Hashes a fixed set of rendered images, for comparison across targets.

mod scenes;

use drawing_calls::{CANVAS_SIZE, CallDecoder};
use softraster::{Color, Image};

/// The number of random draw call streams.
const RANDOM_STREAM_COUNT: u64 = 3000;

/// Returns one line per image, with the image's name and hash.
pub fn build_report() -> String {
    let scene_images =
        scenes::SCENES.map(|(name, draw)| (name.to_owned(), scenes::render_image(draw)));
    let random_images = Vec::from_iter(
        (0..RANDOM_STREAM_COUNT).map(|seed| (format!("stream {seed}"), render_random_stream(seed))),
    );
    let is_blank = |image: &Image| image.pixels().iter().all(|&pixel| pixel == image[(0, 0)]);
    let blank_count = random_images.iter().filter(|(_, image)| is_blank(image)).count();
    assert!(
        !scene_images.iter().any(|(_, image)| is_blank(image))
            && blank_count < random_images.len() / 10
    );

    let format_line = |(name, image): (String, Image)| {
        format!("{name} {:016x}\n", xxhash_rust::xxh3::xxh3_64(image.bytes()))
    };
    scene_images.into_iter().chain(random_images).map(format_line).collect()
}

fn render_random_stream(seed: u64) -> Image {
    let (mut bytes, mut image) = ([0; 2000], Image::new(CANVAS_SIZE.0, CANVAS_SIZE.1).unwrap());
    fastrand::Rng::with_seed(seed).fill(&mut bytes);
    image.canvas().fill(Color::DARK_GRAY.with_alpha([255, 255, 100, 0][seed as usize % 4]));
    CallDecoder(&bytes).draw(&mut image.canvas());
    image
}

/// Returns the report as a NUL-terminated string, because WebAssembly has no standard output.
#[cfg(target_family = "wasm")]
#[unsafe(no_mangle)]
extern "C" fn build_report_c_string() -> *const std::ffi::c_char {
    std::ffi::CString::new(build_report()).unwrap().into_raw()
}
