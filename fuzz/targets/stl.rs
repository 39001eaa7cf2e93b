//! Fuzzes the ASCII and binary STL readers.
#![no_main]

use softraster_formats::model::{Format, Options};
use softraster_fuzz::{init_single_thread, read_model};

libfuzzer_sys::fuzz_target!(init: init_single_thread(), |bytes: &[u8]| {
    read_model(bytes, Format::Stl, &Options::default());
});
