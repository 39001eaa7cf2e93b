//! PLY, as text and binary.
#![no_main]

use softraster_formats::model::{Format, Options};
use softraster_fuzz::{read_model, use_one_thread};

libfuzzer_sys::fuzz_target!(init: use_one_thread(), |bytes: &[u8]| {
    read_model(bytes, Format::Ply, &Options::default());
});
