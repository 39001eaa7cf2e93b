//! Encoders and atomic output. Files are checked with independent decoders.

mod animation;
mod atomic_file;
mod depth;

use std::assert_matches;

use softraster::{Color, Image};
use softraster_formats::FileFormat;
use softraster_formats::encode::{Error, format_frame_path, write_image};

const IMAGE_FORMATS: [FileFormat; 5] =
    [FileFormat::Png, FileFormat::Apng, FileFormat::Jpeg, FileFormat::WebP, FileFormat::Gif];

/// Returns a 32x16 image: `background` in the left half and `foreground` in the right half.
fn create_split_image(background: Color, foreground: Color) -> Image {
    let pixels = (0..32 * 16).map(|i| if i % 32 < 16 { background } else { foreground });
    Image::from_bytes(32, 16, pixels.flat_map(|Color { r, g, b, a }| [r, g, b, a]).collect())
        .unwrap()
}

fn encode_image(format: FileFormat, image: &Image) -> Vec<u8> {
    let mut bytes = Vec::new();
    write_image(&mut bytes, format, image).unwrap();
    bytes
}

fn decode_image(bytes: &[u8]) -> image::RgbaImage {
    image::load_from_memory(bytes).unwrap().into_rgba8()
}

#[test]
fn write_image_round_trips_lossless_formats() {
    let image = create_split_image(Color::rgba(9, 8, 7, 6), Color::rgb(0, 128, 129));
    for format in [FileFormat::Png, FileFormat::Apng, FileFormat::WebP] {
        assert_eq!(*decode_image(&encode_image(format, &image)), *image.bytes(), "{format}");
    }
}

#[test]
fn write_image_composites_jpeg_over_white() {
    let image = create_split_image(Color::TRANSPARENT, Color::rgba(0, 0, 0, 128));
    let decoded = decode_image(&encode_image(FileFormat::Jpeg, &image));
    assert_eq!([decoded[(4, 4)].0, decoded[(28, 4)].0], [[255; 4], [127, 127, 127, 255]]);
}

#[test]
fn write_image_thresholds_gif_alpha() {
    let image = create_split_image(Color::rgba(0, 0, 255, 127), Color::rgba(255, 0, 0, 128));
    let decoded = decode_image(&encode_image(FileFormat::Gif, &image));
    assert_eq!((decoded[(4, 4)][3], decoded[(28, 4)].0), (0, [255, 0, 0, 255]));
}

#[test]
fn write_image_reports_truncated_stream_as_io_error() {
    let image = create_split_image(Color::WHITE, Color::RED);
    for format in IMAGE_FORMATS {
        let len = encode_image(format, &image).len();
        for capacity in [0, len / 2, len - 1] {
            let result = write_image(&mut vec![0; capacity][..], format, &image);
            assert_matches!(result, Err(Error::Io(_)), "{format} in {capacity} bytes");
        }
    }
}

#[test]
fn write_image_rejects_invalid_size_and_format() {
    let write = |format, width| write_image(Vec::new(), format, &Image::new(width, 1).unwrap());
    for format in IMAGE_FORMATS {
        assert_matches!(write(format, 0), Err(Error::EmptyImage { size: (0, 1) }));
    }
    assert_matches!(write(FileFormat::WebP, 16_384), Ok(()));
    assert_matches!(write(FileFormat::WebP, 16_385), Err(Error::ImageTooLarge { .. }));
    assert_matches!(write(FileFormat::Npy, 1), Err(Error::UnsupportedFormat(FileFormat::Npy)));
}

#[test]
fn format_frame_path_substitutes_only_placeholders() {
    for (pattern, expected) in [
        ("a%d.png", Some("a12.png")),
        ("a%04d.png", Some("a0012.png")),
        ("a%3d.png", Some("a012.png")),
        ("%d/%d_%d.png", Some("%d/%d_12.png")),
        ("%d/a.png", None),
        ("a%010d.png", None),
        ("my%20dog.png", None),
        ("100%done.png", None),
    ] {
        assert_eq!(format_frame_path(pattern, 12), expected.map(Into::into), "{pattern}");
    }
}
