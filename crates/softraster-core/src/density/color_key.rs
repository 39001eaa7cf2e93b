//! Maps density counts to colors.

use super::grid::Density;
use crate::{Color, Image};

/// Counts below this limit use a histogram and a color lookup table. The few larger counts use
/// sorting and binary search.
const TABLE_LEN: usize = 1 << 12;

/// The mapping from the counts of a [`Density`] to a color ramp.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DensityScale {
    /// Histogram equalization: each color covers about the same number of pixels, so structure is
    /// visible in both sparse and dense regions.
    #[default]
    Equalized,
    /// Proportional to the logarithm of the count.
    Log,
    /// Proportional to the count.
    Linear,
}

impl Density {
    /// Returns a color key: each color of `ramp`, paired with the minimum count that maps to that
    /// color.
    ///
    /// The first threshold is the minimum nonzero count, and the last is the maximum count. The key
    /// is empty if all counts are zero.
    pub fn key(&self, scale: DensityScale, ramp: &[Color]) -> Vec<(u64, Color)> {
        let cdf = self.cumulative_histogram();
        let (Some(&(min_count, pixels_at_min)), Some(&(max_count, pixel_count))) =
            (cdf.first(), cdf.last())
        else {
            return Vec::new();
        };
        let last_step = ramp.len().saturating_sub(1) as u128;
        let scale_by_step =
            |total: u64, step: u128| (u128::from(total) * step).div_ceil(last_step.max(1)) as u64;
        let threshold = |step: u128| match scale {
            _ if step == 0 => min_count,
            _ if step == last_step => max_count,
            DensityScale::Equalized => {
                // Exclude the pixels at `min_count`. They are often the majority, and would consume
                // most of the ramp.
                let rank = pixels_at_min + scale_by_step(pixel_count - pixels_at_min, step);
                cdf[cdf.partition_point(|&(_, cumulative)| cumulative < rank)].0
            }
            DensityScale::Log => {
                let factor =
                    libm::pow(max_count as f64 / min_count as f64, step as f64 / last_step as f64);
                // The 1e-14 bias prevents rounding error from making `ceil` return 11 for 10.
                ((min_count as f64 * factor * (1.0 - 1e-14)).ceil() as u64)
                    .clamp(min_count, max_count)
            }
            DensityScale::Linear => min_count + scale_by_step(max_count - min_count, step),
        };
        (0..).zip(ramp).map(|(step, &color)| (threshold(step), color)).collect()
    }

    /// Returns an image in which each pixel has the last color of `key` whose threshold is at most
    /// the pixel's count, or is transparent if no entry qualifies. The thresholds of `key` must be
    /// nondecreasing.
    pub fn to_image(&self, key: &[(u64, Color)]) -> Image {
        let color_for_count = |count: u64| {
            let candidates = &key[..key.partition_point(|&(threshold, _)| threshold <= count)];
            candidates.last().map_or(Color::TRANSPARENT, |&(_, color)| color)
        };
        let color_table: Vec<_> = (0..TABLE_LEN as u64).map(color_for_count).collect();
        let pixels = self.counts.iter().map(|&count| {
            <[u8; 4]>::from(if count < TABLE_LEN as u64 {
                color_table[count as usize]
            } else {
                color_for_count(count)
            })
        });
        Image::from_bytes(self.width, self.height, Vec::from_iter(pixels).into_flattened())
            .expect("`Density::new` enforces the size limit of `Image`")
    }

    /// Returns each distinct nonzero count in ascending order, paired with the number of pixels
    /// whose count is in `1..=count`.
    fn cumulative_histogram(&self) -> Vec<(u64, u64)> {
        let (mut histogram, mut large) = (vec![0; TABLE_LEN], Vec::new());
        for &count in self.counts.iter().filter(|&&count| count > 0) {
            if count < TABLE_LEN as u64 {
                histogram[count as usize] += 1
            } else {
                large.push(count)
            }
        }
        large.sort_unstable();
        let small = (0..).zip(histogram).filter(|&(_, pixel_count)| pixel_count > 0);
        let large = large.chunk_by(u64::eq).map(|run| (run[0], run.len() as u64));
        let mut cumulative = 0;
        let accumulate = |(count, pixel_count)| {
            cumulative += pixel_count;
            (count, cumulative)
        };
        small.chain(large).map(accumulate).collect()
    }
}
