//! The parameters and frame validation that the animation encoders have in common.

use super::error::{Error, Result, check_size};
use crate::FileFormat;

/// The size, length and speed of an animation that loops forever.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct AnimationInfo {
    /// The width and height of every frame, in pixels.
    pub size: (u32, u32),
    /// The exact number of frames that will be pushed.
    pub frame_count: usize,
    /// Frames per second. Each encoder clamps it to the range of its format.
    pub frame_rate: f64,
}

impl AnimationInfo {
    /// Describes `frame_count` frames of `size` pixels, played at `frame_rate` frames per second.
    pub const fn new(size: (u32, u32), frame_count: usize, frame_rate: f64) -> Self {
        Self { size, frame_count, frame_rate }
    }
}

/// Checks the frames pushed to an encoder against an [`AnimationInfo`].
pub(super) struct FrameValidator {
    info: AnimationInfo,
    pushed_count: usize,
}

impl FrameValidator {
    /// Fails unless `format` can store `info.size` and `info.frame_count` is a nonzero `u32`.
    pub(super) fn new(format: FileFormat, info: AnimationInfo) -> Result<Self> {
        check_size(format, info.size)?;
        match u32::try_from(info.frame_count) {
            Ok(1..) => Ok(Self { info, pushed_count: 0 }),
            _ => Err(Error::InvalidFrameCount(info.frame_count)),
        }
    }

    /// Counts a frame of `size`, and returns its index.
    pub(super) fn register_frame(&mut self, size: (u32, u32)) -> Result<usize> {
        let index = self.pushed_count;
        if size != self.info.size {
            return Err(Error::FrameSize { actual: size, expected: self.info.size });
        }
        if index == self.info.frame_count {
            return Err(Error::FrameCount { actual: index + 1, expected: self.info.frame_count });
        }
        self.pushed_count += 1;
        Ok(index)
    }

    pub(super) fn check_complete(&self) -> Result<()> {
        let (actual, expected) = (self.pushed_count, self.info.frame_count);
        if actual == expected { Ok(()) } else { Err(Error::FrameCount { actual, expected }) }
    }
}
