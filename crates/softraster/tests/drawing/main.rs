//! Drawing tests. They use `softraster_core` directly to select the SIMD level and to force
//! multithreading.

mod blending;
mod images;
mod invariants;
mod lines;
#[cfg(feature = "3d")]
mod pipeline;
mod random;
mod reference;
mod shapes;
mod smooth_lines;
mod strokes;
#[cfg(feature = "text")]
mod text;
mod triangles;

use softraster::{Canvas, Color, Image};

/// Returns a `width` x `height` image that is filled with `background` and then passed to `draw`.
fn render_image(
    width: u32,
    height: u32,
    background: Color,
    draw: impl FnOnce(&mut Canvas<'_>),
) -> Image {
    let mut image = Image::new(width, height).unwrap();
    image.pixels_mut().fill(background);
    draw(&mut image.canvas());
    image
}

/// Returns a transparent image of the default test size after passing it to `draw`.
fn render_on_transparent(draw: impl FnOnce(&mut Canvas<'_>)) -> Image {
    render_image(random::IMAGE_SIZE.0, random::IMAGE_SIZE.1, Color::TRANSPARENT, draw)
}

/// Returns the total coverage in pixels: the sum of `alpha / 255` over `image`.
fn sum_coverage(image: &Image) -> f64 {
    image.pixels().iter().map(|pixel| f64::from(pixel.a) / 255.0).sum()
}

/// Asserts that each pixel's alpha is within `tolerance` 8-bit levels of the coverage (0 to 1) that
/// `expected` returns for its position.
#[track_caller]
fn assert_coverage(
    image: &Image,
    tolerance: f64,
    context: impl std::fmt::Debug,
    expected: impl Fn((i32, i32)) -> f64,
) {
    for position in iter_pixel_positions(image) {
        let (actual, expected) = (f64::from(image[position].a), 255.0 * expected(position));
        assert!(
            (actual - expected).abs() <= tolerance,
            "alpha at {position:?} is {actual}, expected {expected}: {context:?}"
        );
    }
}

/// Returns the positions of the pixels that differ from `Color::TRANSPARENT`, in row-major order.
fn find_painted_pixels(image: &Image) -> Vec<(i32, i32)> {
    iter_pixel_positions(image).filter(|&position| image[position] != Color::TRANSPARENT).collect()
}

fn iter_pixel_positions(image: &Image) -> impl Iterator<Item = (i32, i32)> + use<> {
    let (width, height) = (image.width() as i32, image.height() as i32);
    (0..height).flat_map(move |y| (0..width).map(move |x| (x, y)))
}

#[track_caller]
fn assert_images_equal(actual: &Image, expected: &Image, context: impl std::fmt::Debug) {
    if actual != expected {
        let position = iter_pixel_positions(expected)
            .find(|&position| actual[position] != expected[position])
            .unwrap();
        panic!(
            "pixel {position:?} is {:?}, expected {:?}: {context:?}",
            actual[position], expected[position]
        );
    }
}
