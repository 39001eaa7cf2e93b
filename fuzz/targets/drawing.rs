//! Draws the same calls on an `Image` and, under a clip, on a borrowed buffer of a different size
//! and layout. The buffer must equal the crop of the image, and no other byte may change.

#![no_main]

use drawing_calls::{CANVAS_SIZE, CallDecoder};
use softraster::{Canvas, ChannelOrder, Color, Image, Rect};

const GUARD_BYTE: u8 = 0xA5;

libfuzzer_sys::fuzz_target!(init: softraster_fuzz::init_single_thread(), |bytes: &[u8]| {
    let mut decoder = CallDecoder(bytes);
    let backdrop = decoder.read_color();
    let [width, height] = [CANVAS_SIZE.0, CANVAS_SIZE.1].map(|dimension| {
        dimension.saturating_sub(decoder.read_optional(CallDecoder::read_byte).unwrap_or(0).into())
    });
    let [prefix_len, padding, suffix_len] = [(); 3].map(|()| decoder.choose(&[0, 1, 4, 67]));
    let order = decoder.choose(&[ChannelOrder::Rgba, ChannelOrder::Bgra]);
    let clip = decoder.read_optional(CallDecoder::read_rect).unwrap_or(Rect::EVERYTHING);

    let row_len = 4 * width as usize;
    // With `suffix_len` 0 the allocation ends at the last pixel, so a sanitizer detects overreads.
    let build_buffer = |pixel: &dyn Fn(i32, i32) -> Color| {
        let mut buffer = vec![GUARD_BYTE; prefix_len];
        for y in 0..height as i32 {
            buffer.resize(prefix_len + y as usize * (row_len + padding), GUARD_BYTE);
            for Color { r, g, b, a } in (0..width as i32).map(|x| pixel(x, y)) {
                let is_rgba = order == ChannelOrder::Rgba;
                buffer.extend(if is_rgba { [r, g, b, a] } else { [b, g, r, a] });
            }
        }
        buffer.resize(buffer.len() + suffix_len, GUARD_BYTE);
        buffer.into_boxed_slice()
    };

    let mut image = Image::new(CANVAS_SIZE.0, CANVAS_SIZE.1).unwrap();
    image.pixels_mut().fill(backdrop);
    decoder.draw(&mut image.canvas());
    let expected = build_buffer(&|x, y| if clip.contains(x, y) { image[(x, y)] } else { backdrop });

    let mut buffer = build_buffer(&|_, _| backdrop);
    let canvas =
        Canvas::from_bytes(&mut buffer[prefix_len..], width, height, row_len + padding, order);
    decoder.draw(&mut canvas.unwrap().clipped(clip));
    let first_mismatch =
        buffer.iter().zip(&expected).position(|(actual, expected)| actual != expected);
    assert_eq!(
        first_mismatch, None,
        "{width}x{height} at offset {prefix_len}, row padding {padding}, clip {clip:?}"
    );
});
