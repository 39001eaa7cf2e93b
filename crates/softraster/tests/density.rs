//! `Density`, compared with reference per-pixel counts.

use fastrand::Rng;
use softraster::{Color, Density, DensityScale, LinePixels, Rect};

const GRID_BOUNDS: Rect = Rect::new(0, 0, 61, 47);

fn create_density() -> Density {
    Density::new(GRID_BOUNDS.width(), GRID_BOUNDS.height()).unwrap()
}

fn count_per_pixel(pixels: impl Iterator<Item = (i32, i32)>) -> Vec<u64> {
    let mut counts = vec![0; 61 * 47];
    pixels.for_each(|(x, y)| counts[(61 * y + x) as usize] += 1);
    counts
}

/// Returns `count` points, most in or near the grid, and some distant or non-finite.
fn generate_points(count: usize) -> Vec<[f64; 2]> {
    let mut rng = Rng::with_seed(6);
    let mut generate_coordinate = || match rng.u8(..40) {
        0 => [f64::NAN, f64::INFINITY, 1e30, -3e9, 1e6][rng.usize(..5)],
        _ => 90.0 * rng.f64() - 15.0,
    };
    (0..count).map(|_| [generate_coordinate(), generate_coordinate()]).collect()
}

#[test]
fn counts_match_line_pixels_at_any_thread_count() {
    let points = generate_points(100_001);
    let lines = points.as_chunks::<2>().0;
    let rasterize_line =
        |&[from, to]: &[[f64; 2]; 2]| LinePixels::new(from, to).clipped(GRID_BOUNDS);
    for thread_count in [1, 3] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(thread_count).build().unwrap();
        let (mut point_density, mut line_density) = (create_density(), create_density());
        pool.install(|| (point_density.add_points(&points), line_density.add_lines(lines)));
        assert_eq!(
            point_density.counts(),
            count_per_pixel(points.iter().flat_map(|&point| rasterize_line(&[point; 2])))
        );
        assert_eq!(line_density.counts(), count_per_pixel(lines.iter().flat_map(rasterize_line)));
    }
    Density::new(0, 9).unwrap().add_lines(lines);
}

#[test]
fn polyline_counts_shared_vertices_once_across_calls() {
    let mut row = Density::new(8, 1).unwrap();
    row.add_polyline(&[0.0, 3.0, 3.5, 1.0, f64::NAN, 5.0, f64::NAN, 6.0, 7.0].map(|x| (x, 0.0)));
    assert_eq!(row.counts(), [1, 2, 2, 1, 0, 1, 1, 1]);

    let polyline: Vec<_> =
        generate_points(500).into_iter().filter(|[x, y]| (x + y).is_finite()).collect();
    let (mut single_call, mut split_calls) = (create_density(), create_density());
    single_call.add_polyline(&polyline);
    split_calls.add_polyline(&polyline[..=100]);
    split_calls.continue_polyline(&polyline[100..]);
    assert_eq!(single_call, split_calls);
}

#[test]
fn key_thresholds_and_colors_follow_each_scale() {
    let mut density = Density::new(9, 1).unwrap();
    let ramp = [0, 1, 2, 3, 4].map(|step| Color::rgb(step, 0, 0));
    assert_eq!(density.key(DensityScale::Log, &ramp), []);
    density.counts_mut().copy_from_slice(&[0, 1, 1, 1, 1, 2, 10, 5001, 10_000]);
    for (scale, thresholds, steps) in [
        (DensityScale::Equalized, [1, 2, 10, 5001, 10_000], [0, 1, 2, 3, 4]),
        (DensityScale::Log, [1, 10, 100, 1000, 10_000], [0, 0, 1, 3, 4]),
        (DensityScale::Linear, [1, 2501, 5001, 7501, 10_000], [0, 0, 0, 2, 4]),
    ] {
        let key = density.key(scale, &ramp);
        assert_eq!(key, Vec::from_iter(thresholds.into_iter().zip(ramp)), "{scale:?}");
        let image = density.to_image(&key);
        assert_eq!(image.pixels()[4..], steps.map(|step| ramp[step]), "{scale:?}");
        assert_eq!(image[(0, 0)], Color::TRANSPARENT);
    }

    density.counts_mut()[8] = u64::MAX;
    assert_eq!(density.key(DensityScale::Linear, &ramp)[2].0, 1 << 63);
}
