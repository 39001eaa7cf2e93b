//! Helpers common to the fuzz targets.

use std::fmt::Display;

use softraster_formats::model::{Format, Model, Options};

/// Makes the fuzzer's thread the only rayon worker, so that coverage is deterministic.
pub fn init_single_thread() {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
}

/// Asserts that an error or warning has no control characters and is under 20,000 bytes.
pub fn assert_valid_message(message: impl Display) {
    let message = message.to_string();
    assert!(!message.contains(char::is_control) && message.len() < 20_000, "{message:?}");
}

/// Reads a model, applies its first animation and computes its bounds, as a viewer does.
pub fn read_model(bytes: &[u8], format: Format, options: &Options) {
    match Model::read(bytes, format, options) {
        Ok(Model { mut world, animations, warnings, .. }) => {
            warnings.iter().for_each(assert_valid_message);
            if let Some(animation) = animations.first() {
                animation.apply(&mut world, animation.duration() / 3.0);
            }
            std::hint::black_box(world.bounds());
        }
        Err(error) => assert_valid_message(error),
    }
}

/// Splits `bytes` at the first NUL byte, so that one fuzz input can encode two files.
pub fn split_at_nul(bytes: &[u8]) -> (&[u8], &[u8]) {
    let mut parts = bytes.splitn(2, |&byte| byte == 0);
    (parts.next().unwrap_or_default(), parts.next().unwrap_or_default())
}
