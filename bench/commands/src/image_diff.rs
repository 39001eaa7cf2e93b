//! Compares images that differ in margins, colors and labels, by the correlation of 2D histograms
//! of their foreground pixels.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use png::{Decoder, Transformations};

/// The number of histogram bins along each axis.
const BINS_PER_AXIS: usize = 16;

/// Red, green and blue.
pub type Pixel = [u8; 3];

/// Returns `true` if the pixel's chroma exceeds 24, which excludes the gray axes and labels.
pub fn is_colored([r, g, b]: Pixel) -> bool {
    r.max(g).max(b) - r.min(g).min(b) > 24
}

pub struct Histogram {
    pub image_size: (u32, u32),
    /// The foreground pixel count per bin, on a grid over the foreground's bounding box.
    bins: Vec<f64>,
}

impl Histogram {
    pub fn from_png(path: &Path, is_foreground: fn(Pixel) -> bool) -> Result<Self> {
        let mut decoder = Decoder::new(BufReader::new(File::open(path)?));
        decoder.set_transformations(Transformations::normalize_to_color8());
        let mut reader = decoder.read_info()?;
        let (image_size, channel_count) =
            (reader.info().size(), reader.output_color_type().0.samples());
        let mut mask_rows: Vec<Vec<bool>> = Vec::new();
        while let Some(row) = reader.next_row()? {
            let pixels = row.data().chunks(channel_count);
            mask_rows.push(
                pixels
                    .map(|pixel| is_foreground(*pixel.first_chunk().unwrap_or(&[pixel[0]; 3])))
                    .collect(),
            );
        }
        let iter_foreground = || {
            let mask_rows = mask_rows.iter().enumerate();
            mask_rows.flat_map(|(y, row)| (0..row.len()).filter(|&x| row[x]).map(move |x| [x, y]))
        };
        let find_range = |axis: usize| {
            iter_foreground()
                .map(|position| position[axis])
                .min()
                .zip(iter_foreground().map(|position| position[axis]).max())
        };
        let ((left, right), (top, bottom)) =
            find_range(0).zip(find_range(1)).context("image has no foreground pixels")?;
        ensure!(
            8 * (right - left) > image_size.0 as usize,
            "foreground spans at most 1/8 of the image width"
        );

        let mut bins = vec![0.0; BINS_PER_AXIS * BINS_PER_AXIS];
        for [x, y] in iter_foreground() {
            let (column, row) = (
                BINS_PER_AXIS * (x - left) / (right - left + 1),
                BINS_PER_AXIS * (y - top) / (bottom - top + 1),
            );
            bins[BINS_PER_AXIS * row + column] += 1.0;
        }
        Ok(Self { image_size, bins })
    }

    /// Returns the Pearson correlation of the two histograms, from -1 to 1, or NaN if either is
    /// constant.
    pub fn correlate(&self, other: &Self) -> f64 {
        let [self_deviations, other_deviations] = [self, other].map(|Self { bins, .. }| {
            let mean = bins.iter().sum::<f64>() / bins.len() as f64;
            Vec::from_iter(bins.iter().map(|count| count - mean))
        });
        let dot = |p: &[f64], q: &[f64]| p.iter().zip(q).map(|(p, q)| p * q).sum::<f64>();
        dot(&self_deviations, &other_deviations)
            / (dot(&self_deviations, &self_deviations) * dot(&other_deviations, &other_deviations))
                .sqrt()
    }
}
