//! Checks that two backends render equivalent images of a 3D scene.

use softraster::Image;

/// The maximum mean absolute difference, in 8-bit levels, over the pixels that are not black in
/// both images. Rounding and mip level selection account for up to 0.5.
const TOLERANCE: f64 = 0.75;
/// The maximum mean absolute difference for lines, points and alpha-tested scenes, where slightly
/// different rasterization rules change whole pixels. These images are first box-filtered in blocks
/// of `COARSE_BLOCK_SIZE` x `COARSE_BLOCK_SIZE` pixels.
const COARSE_TOLERANCE: f64 = 8.0;
const COARSE_BLOCK_SIZE: usize = 24;

/// Returns the mean absolute difference, or `Err([difference, tolerance])` if the difference
/// exceeds the tolerance.
pub fn compare_images(expected: &Image, actual: &Image, is_coarse: bool) -> Result<f64, [f64; 2]> {
    let (block_size, tolerance) =
        if is_coarse { (COARSE_BLOCK_SIZE, COARSE_TOLERANCE) } else { (1, TOLERANCE) };
    let (mut sum, mut count) = (0.0, 0.0);
    for (expected_rgb, actual_rgb) in
        downsample(expected, block_size).into_iter().zip(downsample(actual, block_size))
    {
        if expected_rgb != [0.0; 3] || actual_rgb != [0.0; 3] {
            sum += (0..3).map(|i| f64::from((expected_rgb[i] - actual_rgb[i]).abs())).sum::<f64>();
            count += 3.0;
        }
    }
    // Two black images give NaN, which fails the comparison.
    Some(sum / count).filter(|&mean| mean <= tolerance).ok_or([sum / count, tolerance])
}

/// Box filter: returns the mean color of each block of `block_size` x `block_size` pixels.
fn downsample(image: &Image, block_size: usize) -> Vec<[f32; 3]> {
    let column_count = (image.width() as usize).div_ceil(block_size);
    let mut means = vec![[0.0; 3]; column_count * (image.height() as usize).div_ceil(block_size)];
    for (y, row) in image.rows().enumerate() {
        for (x, pixel) in row.iter().enumerate() {
            for (mean, value) in means[y / block_size * column_count + x / block_size]
                .iter_mut()
                .zip([pixel.r, pixel.g, pixel.b])
            {
                *mean += f32::from(value) / (block_size * block_size) as f32;
            }
        }
    }
    means
}
