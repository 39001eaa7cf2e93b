//! Lane math functions, against `f64` references.

use crate::random::Random;
use softraster::shader::*;
use softraster_core::simd::{self, *};

/// Asserts that `$actual` is identical at every SIMD level and within `$tolerance` of `$expected`,
/// for random inputs in `$range`.
macro_rules! assert_matches_f64 {
    ($range:expr, |$x:ident| $actual:expr, $expected:expr, $tolerance:expr) => {
        let random = &mut Random::new(1);
        for _ in 0..300 {
            let inputs = [(); LANES].map(|()| random.f64_in_range($range.start, $range.end) as f32);
            let results = Vec::from_iter(simd::levels().map(|(_, level)| {
                dispatch!(level, simd => {
                    let $x = load_lanes(simd, inputs);
                    $actual.0.to_array()
                })
            }));
            let name = stringify!($actual);
            let is_identical = results.iter().all(|result| *result == results[0]);
            assert!(is_identical, "{name} differs between SIMD levels");
            for (input, actual) in inputs.into_iter().zip(results[0]) {
                let $x = f64::from(input);
                let error = (f64::from(actual) - $expected).abs();
                assert!(error <= $tolerance, "{name} returned {actual} for x = {input}");
            }
        }
    };
}

fn load_lanes<S: Simd>(simd: S, values: [f32; LANES]) -> Float<S> {
    Float(values.simd_into(simd))
}

pub(super) fn to_linear(value: f64) -> f64 {
    if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}

pub(super) fn to_srgb(linear: f64) -> f64 {
    if linear <= 0.0031308 { linear * 12.92 } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}

#[test]
fn exp2_log2_and_powf_meet_documented_accuracy() {
    assert_matches_f64!(-120.0..120.0, |x| x.exp2(), x.exp2(), 1e-6 * x.exp2());
    assert_matches_f64!(0.0..4.0, |x| x.log2(), x.log2(), 1e-5);
    assert_matches_f64!(0.0..1e30, |x| x.log2(), x.log2(), 1e-5);
    assert_matches_f64!(-1.0..1.0, |x| x.powf(32.0), x.max(0.0).powf(32.0), 2e-5);
}

#[test]
fn trigonometry_meets_documented_accuracy() {
    assert_matches_f64!(-20.0..20.0, |x| x.sin(), x.sin(), 1e-5);
    assert_matches_f64!(-20.0..20.0, |x| x.cos(), x.cos(), 1e-5);
    assert_matches_f64!(-9.0..9.0, |x| x.atan2(x * x - 4.0), x.atan2(x * x - 4.0), 1e-5);
}

#[test]
fn srgb_conversion_meets_documented_accuracy() {
    let step = 1.0 / 255.0 / 50.0;
    assert_matches_f64!(
        0.0..1.0,
        |x| x.to_linear(),
        to_linear(x),
        to_linear(x + step) - to_linear(x)
    );
    assert_matches_f64!(0.0..1.5, |x| x.to_srgb(), to_srgb(x.min(1.0)), step);
    assert_matches_f64!(0.0..0.01, |x| x.to_srgb(), to_srgb(x), step);
}

#[test]
fn vector_operations_match_glam() {
    let (other, matrix) = (glam::vec3(0.6, -0.48, 0.64), glam::Mat3::from_rotation_x(0.7));
    let vector = |x: f64| glam::dvec3(x, 1.0 - x, 2.0);
    let (other_f64, matrix_f64) = (other.as_dvec3(), matrix.as_dmat3());
    assert_matches_f64!(
        -3.0..3.0,
        |x| {
            let vector = matrix * Vec3::new(x, 1.0 - x, 2.0);
            (vector.cross(other).normalize().lerp(vector, 0.25) / other - 1.0)
                .dot(vector.reflect(other.widen(x.lanes())))
        },
        {
            let vector = matrix_f64 * vector(x);
            (vector.cross(other_f64).normalize().lerp(vector, 0.25) / other_f64 - 1.0)
                .dot(vector.reflect(other_f64))
        },
        1e-4
    );
}
