//! GIF and APNG animations.

use std::assert_matches;
use std::io::Cursor;

use image::codecs::gif::GifDecoder;
use image::codecs::png::PngDecoder;
use image::{AnimationDecoder, Frames};
use softraster::{Color, Image};
use softraster_formats::encode::{
    AnimationInfo, ApngEncoder, Error, GifEncoder, GifPaletteBuilder,
};

use crate::create_split_image;

fn create_frames() -> [Image; 3] {
    [Color::RED, Color::GREEN, Color::BLUE].map(|color| create_split_image(Color::WHITE, color))
}

fn encode_apng(info: AnimationInfo, frames: &[Image]) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    let mut encoder = ApngEncoder::new(&mut bytes, info)?;
    frames.iter().try_for_each(|frame| encoder.push_frame(frame))?;
    encoder.finish()?;
    Ok(bytes)
}

fn encode_gif(info: AnimationInfo, frames: &[Image]) -> Result<Vec<u8>, Error> {
    let mut builder = GifPaletteBuilder::new(Color::WHITE);
    frames.iter().for_each(|frame| builder.add_frame(frame));
    let (palette, mut bytes) = (builder.build()?, Vec::new());
    let mut encoder = GifEncoder::new(&mut bytes, info, &palette)?;
    frames.iter().try_for_each(|frame| encoder.push_frame(frame))?;
    encoder.finish()?;
    Ok(bytes)
}

/// Asserts that `decoded` equals `expected`, and returns each frame's delay in milliseconds.
fn compare_frames(decoded: Frames<'_>, expected: &[Image]) -> Vec<u32> {
    let decoded = decoded.collect_frames().unwrap();
    assert!(decoded.iter().map(|frame| &**frame.buffer()).eq(expected.iter().map(Image::bytes)));
    let delays = decoded.iter().map(|frame| frame.delay().numer_denom_ms());
    delays.map(|(numerator, denominator)| numerator / denominator).collect()
}

#[test]
fn apng_round_trips_frames_and_rate() {
    let frames = create_frames();
    let bytes = encode_apng(AnimationInfo::new((32, 16), 3, 12.5), &frames).unwrap();
    let decoder = PngDecoder::new(Cursor::new(bytes)).unwrap().apng().unwrap();
    assert_eq!(compare_frames(decoder.into_frames(), &frames), [80; 3]);
}

#[test]
fn gif_delays_do_not_drift_and_are_clamped() {
    let frames = create_frames();
    for (frame_rate, expected) in [(30.0, [30, 40, 30]), (1000.0, [20; 3]), (f64::NAN, [20; 3])] {
        let bytes = encode_gif(AnimationInfo::new((32, 16), 3, frame_rate), &frames).unwrap();
        let decoder = GifDecoder::new(Cursor::new(bytes)).unwrap();
        assert_eq!(compare_frames(decoder.into_frames(), &frames), expected);
    }
}

#[test]
fn encoders_reject_mismatched_frames() {
    for encode in [encode_apng, encode_gif] {
        let encode = |size, count| encode(AnimationInfo::new(size, count, 25.0), &create_frames());
        assert_matches!(encode((32, 16), 2), Err(Error::FrameCount { actual: 3, expected: 2 }));
        assert_matches!(encode((32, 16), 4), Err(Error::FrameCount { actual: 3, expected: 4 }));
        assert_matches!(encode((32, 16), 0), Err(Error::InvalidFrameCount(0)));
        assert_matches!(encode((16, 32), 3), Err(Error::FrameSize { actual: (32, 16), .. }));
        assert_matches!(encode((32, 0), 3), Err(Error::EmptyImage { .. }));
        assert_matches!(encode((u32::MAX, 1), 3), Err(Error::ImageTooLarge { .. }));
    }
}

#[test]
fn gif_palette_samples_evenly_spaced_frames() {
    assert_eq!(GifPaletteBuilder::select_sample_frames(0), [0_usize; 0]);
    assert_eq!(GifPaletteBuilder::select_sample_frames(3), [0, 1, 2]);
    assert_eq!(GifPaletteBuilder::select_sample_frames(60), [0, 10, 20, 30, 40, 50]);
}
