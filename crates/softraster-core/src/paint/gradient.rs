//! Linear and radial gradients.

use std::fmt;
use std::sync::Arc;

use kurbo::Affine;

use super::plane_equations::PlaneEquations;
use super::{PaintSource, Wrap};
use crate::simd::*;
use crate::{Color, Position};

/// The number of entries in a gradient's color lookup table (LUT).
const LUT_LEN: usize = 1024;

/// A linear or radial color gradient. Cheap to clone.
///
/// A stop is an offset from 0 to 1 and a color. Between stops, sRGB values are interpolated with
/// premultiplied alpha, as in CSS, so a fade to transparent does not darken. Beyond the ends the
/// outermost colors extend, unless [`with_wrap`](Self::with_wrap) sets another mode. A gradient
/// with no stops is transparent.
///
/// ```
/// use softraster::{Color, Gradient, Image};
///
/// let mut image = Image::new(100, 10)?;
/// let gradient = Gradient::linear((0, 0), (100, 0), &[(0.0, Color::BLACK), (1.0, Color::RED)]);
/// let bounds = image.bounds();
/// image.canvas().fill_shape(bounds, &gradient);
/// assert_eq!(image[(20, 5)], Color::rgb(52, 0, 0));
/// # Ok::<(), softraster::Error>(())
/// ```
#[derive(Clone)]
pub struct Gradient {
    /// Maps the unit gradient, which runs along x or radially from the origin, to shape
    /// coordinates.
    unit_transform: Affine,
    is_radial: bool,
    wrap: Wrap,
    is_opaque: bool,
    lut: Arc<[Color; LUT_LEN]>,
}

impl Gradient {
    /// Creates a linear gradient from offset 0 at `from` to offset 1 at `to`.
    pub fn linear(from: impl Position, to: impl Position, stops: &[(f64, Color)]) -> Self {
        let ([x0, y0], [x1, y1]) = (from.xy(), to.xy());
        Self::new(Affine::new([x1 - x0, y1 - y0, y0 - y1, x1 - x0, x0, y0]), false, stops)
    }

    /// Creates a radial gradient from offset 0 at `center` to offset 1 at distance `radius`.
    pub fn radial(center: impl Position, radius: f64, stops: &[(f64, Color)]) -> Self {
        let [x, y] = center.xy();
        Self::new(Affine::new([radius, 0.0, 0.0, radius, x, y]), true, stops)
    }

    /// Sets the wrap mode for offsets outside 0 to 1.
    #[must_use]
    pub fn with_wrap(self, wrap: Wrap) -> Self {
        Self { wrap, ..self }
    }

    fn new(unit_transform: Affine, is_radial: bool, stops: &[(f64, Color)]) -> Self {
        let mut stops: Vec<_> = stops.iter().copied().filter(|stop| stop.0.is_finite()).collect();
        stops.sort_by(|p, q| p.0.total_cmp(&q.0));
        let lut = Arc::new(std::array::from_fn(|index| {
            // Clamping extends the first and last entries, so they hold the exact end colors.
            let offset = match index {
                0 => -f64::MIN_POSITIVE,
                _ if index == LUT_LEN - 1 => 1.0,
                _ => (index as f64 + 0.5) / LUT_LEN as f64,
            };
            let (before, after) = stops.split_at(stops.partition_point(|stop| stop.0 <= offset));
            match (before.last(), after.first()) {
                (Some(&(start, from)), Some(&(end, to))) => {
                    lerp_alpha_weighted(from, to, (offset - start) / (end - start))
                }
                (last, first) => last.or(first).map_or(Color::TRANSPARENT, |stop| stop.1),
            }
        }));
        Self {
            unit_transform,
            is_radial,
            wrap: Wrap::Clamp,
            is_opaque: lut.iter().all(|color| color.a == 255),
            lut,
        }
    }

    /// Returns the paint source for this gradient under the shape transform `transform`.
    pub(crate) fn to_paint_source(&self, transform: Affine) -> impl PaintSource {
        let planes = PlaneEquations::from_inverse_transform(
            transform * self.unit_transform * Affine::scale(1.0 / LUT_LEN as f64),
        );
        let Self { is_radial, wrap, is_opaque, .. } = *self;
        GradientSource { planes, is_radial, wrap, is_opaque, lut: &self.lut }
    }
}

/// Interpolates from `from` at `t = 0` to `to` at `t = 1`, weighting each color by its alpha.
fn lerp_alpha_weighted(from: Color, to: Color, t: f64) -> Color {
    let (from_weight, to_weight) = (f64::from(from.a) * (1.0 - t), f64::from(to.a) * t);
    from.lerp(to, to_weight / (from_weight + to_weight)).with_alpha(from.lerp(to, t).a)
}

impl fmt::Debug for Gradient {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Gradient");
        fields
            .field("is_radial", &self.is_radial)
            .field("unit_transform", &self.unit_transform)
            .finish_non_exhaustive()
    }
}

#[derive(Clone, Copy)]
struct GradientSource<'a> {
    /// Gradient coordinates, in LUT entries.
    planes: PlaneEquations,
    is_radial: bool,
    wrap: Wrap,
    is_opaque: bool,
    lut: &'a [Color; LUT_LEN],
}

impl PaintSource for GradientSource<'_> {
    #[inline(always)]
    fn shade_span<S: Simd>(&self, simd: S, x: i32, y: i32) -> u32x16<S> {
        let [u, v] = self.planes.evaluate(simd, x, y);
        let lut_position = if self.is_radial { (u * u + v * v).sqrt() } else { u };
        gather_coherent(
            bytemuck::cast_slice(self.lut),
            self.wrap.wrap_to_index(lut_position, f32x16::splat(simd, LUT_LEN as f32)),
        )
    }

    #[inline(always)]
    fn is_opaque(&self) -> bool {
        self.is_opaque
    }
}
