//! Images, borrowed memory, PNG files and window buffers.

use softraster::*;

fn generate_noise_image(width: u32, height: u32) -> Image {
    let mut image = Image::new(width, height).unwrap();
    fastrand::Rng::with_seed(1).fill(image.bytes_mut());
    image
}

#[test]
fn image_supports_dimensions_from_zero_to_max() {
    for (width, height) in [(0, 0), (0, 5), (5, 0), (Image::MAX_SIDE, 2), (2, Image::MAX_SIDE)] {
        let mut image = Image::new(width, height).unwrap();
        assert!(image.bytes().iter().all(|&byte| byte == 0));
        image.canvas().fill(Color::BLUE);
        image.canvas().draw_line((0, 0), (width as i32 - 1, height as i32 - 1), Color::RED);
        let red_count = image.rows().flatten().filter(|&&pixel| pixel == Color::RED).count();
        assert_eq!(red_count as u32, if width * height == 0 { 0 } else { Image::MAX_SIDE });
    }
    let error = Image::new(45_000, 45_000).unwrap_err();
    assert_eq!(
        error.to_string(),
        "45000x45000 is too large: the maximum width and height is 32768 pixels"
    );
}

#[test]
fn from_bytes_validates_buffer_length_and_stride() {
    let is_accepted = |len, stride| {
        Canvas::from_bytes(&mut vec![0; len], 3, 2, stride, ChannelOrder::Rgba).is_ok()
    };
    assert_eq!(
        [
            is_accepted(25, 13),
            is_accepted(24, 13),
            is_accepted(99, 11),
            is_accepted(99, usize::MAX)
        ],
        [true, false, false, false]
    );
    assert!(Image::from_bytes(3, 2, vec![0; 25]).is_err());
}

#[test]
fn nested_clips_intersect() {
    let mut image = Image::new(9, 9).unwrap();
    let mut canvas = image.canvas();
    assert_eq!(
        canvas.clipped(Rect::new(2, -5, 20, 6)).clipped(Rect::new(0, 0, 4, 99)).clip(),
        Rect::new(2, 0, 4, 6)
    );
    assert_eq!(canvas.clip(), Rect::new(0, 0, 9, 9));
}

#[test]
fn present_to_scales_and_centers_image_over_black() {
    let image = generate_noise_image(37, 20);
    // Each case is the window size and the image's expected rectangle in the window.
    for ((width, height), (left, top, scaled_width, scaled_height)) in [
        ((37, 20), (0, 0, 37, 20)),
        ((73, 100), (18, 40, 37, 20)),
        ((1200, 641), (8, 0, 1184, 640)),
        ((100, 10), (40, 0, 19, 10)),
    ] {
        let mut buffer = vec![u32::MAX; (width * height) as usize];
        image.present_to(&mut buffer, width as u32);
        for (i, &packed) in (0..).zip(&buffer) {
            let (x, y): (i32, i32) = (i % width - left, i / width - top);
            let source =
                image.get((x * 37).div_euclid(scaled_width), (y * 20).div_euclid(scaled_height));
            let expected = source.map_or(Color::TRANSPARENT, |color| {
                color * Color::rgba(color.a, color.a, color.a, 0)
            });
            assert_eq!(packed, expected.to_u32() >> 8, "({x}, {y}) in {width}x{height}");
        }
    }
    image.present_to(&mut [], 0);
}

#[cfg(feature = "image")]
#[test]
fn rgba_image_conversion_round_trips_without_copy() {
    let original = generate_noise_image(5, 3);
    let (address, pixel) = (original.bytes().as_ptr(), original[(4, 1)]);
    let converted = image::RgbaImage::from(original);
    assert_eq!(Color::from(converted[(4, 1)].0), pixel);
    assert_eq!(Image::try_from(converted).unwrap().bytes().as_ptr(), address);
}

#[cfg(feature = "png")]
mod png_io {
    use png::{BitDepth, ColorType};
    use std::assert_matches;

    use super::*;

    #[test]
    fn save_png_round_trips_and_failure_preserves_existing_file() {
        let directory = tempfile::tempdir().unwrap();
        let (image, path) = (generate_noise_image(33, 7), directory.path().join("noise.png"));
        image.save_png(&path).unwrap();
        assert!(Image::new(0, 0).unwrap().save_png(&path).is_err());
        assert_eq!(Image::load_png(&path).unwrap(), image);
        assert_eq!(directory.path().read_dir().unwrap().count(), 1);
    }

    #[test]
    fn decode_png_converts_every_color_type_to_rgba() {
        for (color_type, bit_depth, data, expected) in [
            (ColorType::Grayscale, BitDepth::One, &[0b0100_0000][..], [0x0000_00FF, 0xFFFF_FFFF]),
            (ColorType::Grayscale, BitDepth::Sixteen, &[1, 2, 3, 4], [0x0101_01FF, 0x0303_03FF]),
            (ColorType::GrayscaleAlpha, BitDepth::Eight, &[1, 2, 3, 4], [0x0101_0102, 0x0303_0304]),
            (ColorType::Rgb, BitDepth::Eight, &[1, 2, 3, 4, 5, 6], [0x0102_03FF, 0x0405_06FF]),
            (ColorType::Indexed, BitDepth::Four, &[0x10], [0x0405_06FF, 0x0102_03FF]),
        ] {
            let mut encoded = Vec::new();
            let mut encoder = png::Encoder::new(&mut encoded, 2, 1);
            encoder.set_color(color_type);
            encoder.set_depth(bit_depth);
            if color_type == ColorType::Indexed {
                encoder.set_palette(&[1, 2, 3, 4, 5, 6][..]);
            }
            encoder.write_header().unwrap().write_image_data(data).unwrap();
            assert_eq!(
                Image::decode_png(&encoded).unwrap().pixels(),
                expected.map(Color::from_u32),
                "{color_type:?}"
            );
            assert!(Image::decode_png(&encoded[..encoded.len() - 20]).is_err());
        }
    }

    #[test]
    fn write_png_reports_io_error_on_last_byte() {
        let (image, mut encoded) = (generate_noise_image(4, 4), Vec::new());
        image.write_png(&mut encoded).unwrap();
        let truncated_len = encoded.len() - 1;
        assert_matches!(image.write_png(&mut encoded[..truncated_len]), Err(Error::Io(_)));
    }
}
