//! The [`Position`] trait, which unifies the supported 2D point types.

use crate::simd::floor;

/// A point in pixels: a pair of `i32`, `f32` or `f64`, as a tuple, an array, a glam vector or
/// a kurbo point.
///
/// x increases rightward and y downward. Pixel (i, j) covers `[i, i + 1) x [j, j + 1)`, so its
/// center is (i + 0.5, j + 0.5).
pub trait Position: Copy + Sync {
    /// Returns the coordinates as `[x, y]`.
    fn xy(self) -> [f64; 2];

    /// Returns the pixel that contains the point, or `None` if a coordinate is non-finite or
    /// outside the range of `i32`.
    #[inline]
    fn pixel(self) -> Option<[i32; 2]> {
        let [x, y] = self.xy();
        (fits_i32(x) & fits_i32(y)).then_some([floor(x), floor(y)])
    }
}

#[inline]
pub(crate) fn is_finite(point: impl Position) -> bool {
    let [x, y] = point.xy();
    x.is_finite() & y.is_finite()
}

#[inline]
fn fits_i32(value: f64) -> bool {
    (value >= f64::from(i32::MIN)) & (value < -f64::from(i32::MIN))
}

macro_rules! impl_float_position {
    ($scalar:ty: $($pair:ty),+) => {$(
        impl Position for $pair {
            #[inline]
            fn xy(self) -> [f64; 2] {
                <[$scalar; 2]>::from(self).map(f64::from)
            }
        }
    )+};
}

macro_rules! impl_integer_position {
    ($($pair:ty),+) => {$(
        impl Position for $pair {
            #[inline]
            fn xy(self) -> [f64; 2] {
                <[i32; 2]>::from(self).map(f64::from)
            }

            #[inline]
            fn pixel(self) -> Option<[i32; 2]> {
                Some(self.into())
            }
        }
    )+};
}

impl_float_position!(f32: (f32, f32), [f32; 2], glam::Vec2);
impl_float_position!(f64: (f64, f64), [f64; 2], glam::DVec2);

impl Position for kurbo::Point {
    #[inline]
    fn xy(self) -> [f64; 2] {
        [self.x, self.y]
    }
}

impl_integer_position!((i32, i32), [i32; 2], glam::IVec2);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pixel_floors_coordinates_and_rejects_out_of_range() {
        for x in [0.0, -0.0, 0.5, 1.5, 2.999, -1e-300, -0.5, -3.0, 2147483647.9, -2147483648.0_f64]
        {
            assert_eq!((x, 7.0).pixel(), Some([x.floor() as i32, 7]), "{x}");
        }
        for y in [2147483648.0, -2147483648.5, 1e30, f64::INFINITY, f64::NAN] {
            assert_eq!((0.0, y).pixel(), None, "{y}");
        }
    }
}
