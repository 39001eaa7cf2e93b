//! Fuzzes the glTF reader. The input is a complete file, or JSON, a NUL byte and a buffer. The
//! target wraps the second form in a GLB container, so that mutations cannot invalidate the chunk
//! lengths.
#![no_main]

use softraster_formats::model::{Format, Options};
use softraster_fuzz::{init_single_thread, read_model, split_at_nul};

libfuzzer_sys::fuzz_target!(init: init_single_thread(), |bytes: &[u8]| {
    let (json, buffer) = split_at_nul(bytes);
    let len = |chunk: &[u8]| (chunk.len() as u32).to_le_bytes();
    let header = &b"glTF\x02\0\0\0\0\0\0\0"[..];
    let glb = [header, &len(json), b"JSON", json, &len(buffer), b"BIN\0", buffer].concat();
    let is_complete_file = bytes.starts_with(b"glTF") || buffer.is_empty();
    read_model(if is_complete_file { bytes } else { &glb }, Format::Gltf, &Options::default());
});
