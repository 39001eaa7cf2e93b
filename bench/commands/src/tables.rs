//! Generates test CSV tables.

use std::f64::consts::TAU;
use std::io::{self, Write};

use fastrand::Rng;

/// Isotropic Gaussian components as (mean, standard deviation). All but the tails lie in -1..1.
struct GaussianMixture(Vec<([f64; 2], f64)>);

impl GaussianMixture {
    fn new(rng: &mut Rng, count: usize) -> Self {
        let mut component = |_| ([0; 2].map(|_| 1.6 * rng.f64() - 0.8), 0.01 + 0.08 * rng.f64());
        Self((0..count).map(&mut component).collect())
    }

    /// Box-Muller sampling, truncated at 4 standard deviations so that the bounds do not depend on
    /// the row count.
    fn sample_point(&self, rng: &mut Rng) -> [f64; 2] {
        let ([x, y], sigma) = self.0[rng.usize(..self.0.len())];
        let radius = sigma * (-2.0 * (1.0 - 0.99966 * rng.f64()).ln()).sqrt();
        let (sine, cosine) = (TAU * rng.f64()).sin_cos();
        [x + radius * cosine, y + radius * sine]
    }
}

/// Writes locations with zip code, city, state and county, about 48 bytes per row.
pub fn write_zip_codes(writer: &mut dyn Write, rng: &mut Rng, row_count: usize) -> io::Result<()> {
    let mixture = GaussianMixture::new(rng, 12);
    writeln!(writer, "zip_code,latitude,longitude,city,state,county")?;
    for zip_code in 0..row_count {
        let [x, y] = mixture.sample_point(rng);
        let (latitude, longitude) = (38.0 + 14.0 * y, 28.0 * x - 96.0);
        let [city, state, county] = [4..=14, 2..=2, 4..=11].map(|length_range| {
            String::from_iter((0..rng.usize(length_range)).map(|_| rng.alphabetic()))
        });
        writeln!(writer, "{zip_code:05},{latitude:.6},{longitude:.6},{city},{state},{county}")?;
    }
    Ok(())
}

/// Writes unsorted x and y columns with `decimals` decimal digits, or full `f64` precision if
/// `None`.
pub fn write_clusters(
    writer: &mut dyn Write,
    rng: &mut Rng,
    row_count: usize,
    decimals: Option<usize>,
) -> io::Result<()> {
    let mixture = GaussianMixture::new(rng, 12);
    writeln!(writer, "x,y")?;
    (0..row_count).try_for_each(|_| {
        match (mixture.sample_point(rng).map(|value| 40.0 * value), decimals) {
            ([x, y], Some(decimals)) => writeln!(writer, "{x:.decimals$},{y:.decimals$}"),
            ([x, y], None) => writeln!(writer, "{x},{y}"),
        }
    })
}
