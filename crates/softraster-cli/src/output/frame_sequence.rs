//! Parallel rendering and encoding of frames into a GIF, an APNG or numbered files.

use std::io::Write;

use anyhow::{Result, bail};
use rayon::prelude::*;
use softraster::{Color, Image};
use softraster_formats::FileFormat;
use softraster_formats::encode::{AnimationInfo, ApngEncoder, GifEncoder, GifPaletteBuilder};

use super::{Output, PendingFile};
use crate::terminal::Progress;

/// A looping animation whose frames are rendered on demand.
pub(crate) struct FrameSequence<'a> {
    pub(crate) frame_count: usize,
    /// Frames per second.
    pub(crate) frame_rate: f64,
    /// The width and height of every frame.
    pub(crate) size: (u32, u32),
    pub(crate) background: Color,
    /// Renders the frame with the given index. It may be called more than once per index.
    pub(crate) render_frame: Box<dyn Fn(usize) -> Result<Image> + Sync + 'a>,
}

impl FrameSequence<'_> {
    fn info(&self) -> AnimationInfo {
        AnimationInfo::new(self.size, self.frame_count, self.frame_rate)
    }

    /// Renders the frames at `indices` and applies `encode` in parallel, then passes the results to
    /// `consume` in order. Batches of one frame per thread bound the memory use.
    fn process_frames<T: Send>(
        &self,
        indices: &[usize],
        encode: impl Fn(usize, Image) -> Result<T> + Sync,
        mut consume: impl FnMut(T) -> Result<()>,
    ) -> Result<()> {
        for batch in indices.chunks(rayon::current_num_threads()) {
            let results = batch.par_iter().map(|&index| encode(index, (self.render_frame)(index)?));
            results.collect::<Result<Vec<T>>>()?.into_iter().try_for_each(&mut consume)?;
        }
        Ok(())
    }

    /// Runs [`Self::process_frames`] on every frame, with a progress bar.
    fn process_all_frames<T: Send>(
        &self,
        encode: impl Fn(usize, Image) -> Result<T> + Sync,
        mut consume: impl FnMut(T) -> Result<()>,
    ) -> Result<()> {
        let progress = Progress::for_items("frames", self.frame_count);
        self.process_frames(&Vec::from_iter(0..self.frame_count), encode, |result| {
            progress.advance(1);
            consume(result)
        })
    }

    fn write_gif(&self, stream: &mut dyn Write) -> Result<()> {
        let mut builder = GifPaletteBuilder::new(self.background);
        self.process_frames(
            &GifPaletteBuilder::select_sample_frames(self.frame_count),
            |_, image| Ok(image),
            |image| {
                builder.add_frame(&image);
                Ok(())
            },
        )?;
        let palette = builder.build()?;
        let mut encoder = GifEncoder::new(stream, self.info(), &palette)?;
        self.process_all_frames(
            |_, image| Ok(palette.compress_frame(&image)),
            |frame| Ok(encoder.push_compressed_frame(frame)?),
        )?;
        Ok(encoder.finish()?)
    }

    fn write_apng(&self, stream: &mut dyn Write) -> Result<()> {
        let mut encoder = ApngEncoder::new(stream, self.info())?;
        self.process_all_frames(|_, image| Ok(image), |image| Ok(encoder.push_frame(&image)?))?;
        Ok(encoder.finish()?)
    }
}

impl Output {
    /// Whether this output can store more than one frame.
    pub(crate) fn supports_animation(&self) -> bool {
        self.format().can_store_animation() || self.is_numbered()
    }

    /// Whether the file name requests an animation: `.gif`, `.apng` or a `%d` pattern.
    pub(crate) fn is_animation_format(&self) -> bool {
        matches!(self.format(), FileFormat::Gif | FileFormat::Apng) || self.is_numbered()
    }

    fn is_numbered(&self) -> bool {
        self.resolve_frame(0).is_some()
    }

    /// Renders and encodes `sequence`, without committing the files.
    pub(crate) fn write_sequence_pending(
        &self,
        sequence: &FrameSequence<'_>,
    ) -> Result<Vec<PendingFile>> {
        if self.is_numbered() {
            let mut files = Vec::new();
            sequence.process_all_frames(
                |index, image| {
                    self.resolve_frame(index).as_ref().unwrap_or(self).write_pending(&image)
                },
                |file| {
                    files.push(file);
                    Ok(())
                },
            )?;
            return Ok(files);
        }
        let file = match self.format() {
            _ if sequence.frame_count == 1 => self.write_pending(&(sequence.render_frame)(0)?),
            FileFormat::Gif => self.write_stream(|stream| sequence.write_gif(stream)),
            FileFormat::Png | FileFormat::Apng => {
                self.write_stream(|stream| sequence.write_apng(stream))
            }
            format => bail!(
                "{}: a {format} file holds one frame; \
                 write a .gif, a .png, or numbered files as in a%03d.jpg",
                self.path().unwrap_or("-".as_ref()).display()
            ),
        };
        Ok(vec![file?])
    }
}
