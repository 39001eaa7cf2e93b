//! Blend modes and 8-bit color arithmetic with straight alpha.
//!
//! Pixels are little-endian `u32` values with alpha in the top byte. The three color bytes are
//! treated identically, so RGBA and BGRA share all code. Alpha, coverage and weights range from 0
//! to 255.

use crate::simd::PackedPixels;

/// How a source color `s` with alpha `a` combines with the destination pixel `d`. Blending operates
/// on sRGB-encoded values, as in browsers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BlendMode {
    /// Composites the source over the destination. Over an opaque pixel, each channel becomes
    /// exactly `round((s * a + d * (255 - a)) / 255)`.
    #[default]
    SourceOver,
    /// Stores the source's four bytes unchanged. A partially covered pixel is interpolated by its
    /// coverage.
    Replace,
    /// Additive blending: `d + round(s * a / 255)` over an opaque pixel, saturating at 255. Alphas
    /// are added too.
    Add,
    /// Darkens the destination: source-over with the color `round(s * d / 255)`.
    Multiply,
}

/// The alpha bits of an opaque packed pixel.
pub const OPAQUE: u32 = 0xFF00_0000;

impl BlendMode {
    /// Returns whether a fully covered pixel is replaced by `source`, regardless of the backdrop.
    #[inline(always)]
    #[doc(hidden)]
    pub fn overwrites(self, source: u32) -> bool {
        (self == Self::Replace) | ((self == Self::SourceOver) & (source >= OPAQUE))
    }

    /// Like `overwrites`, for a source of which only `is_opaque` is known.
    #[inline(always)]
    #[doc(hidden)]
    pub fn overwrites_if_opaque(self, is_opaque: bool) -> bool {
        self.overwrites(if is_opaque { OPAQUE } else { 0 })
    }

    /// Blends `source` into `backdrop`. A `coverage` of `None` means full coverage; coverage 0
    /// leaves `backdrop` unchanged.
    #[inline(always)]
    #[doc(hidden)]
    pub fn blend<W: PackedPixels>(self, backdrop: W, source: W, coverage: Option<W>) -> W {
        if self == Self::SourceOver && backdrop.all_lanes_ge(OPAQUE) {
            return source_over_opaque(backdrop, source, coverage);
        }
        backdrop.call_outlined(
            source,
            coverage.unwrap_or(source.splat_like(255)),
            #[inline(always)]
            move |backdrop, source, coverage| self.blend_inline(backdrop, source, coverage),
        )
    }

    /// Like `blend`, but with every mode inlined, which generates several times as much code.
    #[inline(always)]
    #[doc(hidden)]
    pub fn blend_inline<W: PackedPixels>(self, backdrop: W, source: W, coverage: W) -> W {
        let alpha = mul_div_255(source >> 24, coverage);
        // Source-over equals `Replace` with an opaque source and `alpha` as the coverage.
        let (source, weight) = match self {
            Self::Add => return blend_additive(backdrop, source, alpha),
            Self::Replace => (source, coverage),
            Self::SourceOver => (source | OPAQUE, alpha),
            Self::Multiply => {
                (lerp(source, modulate(source, backdrop), backdrop >> 24) | OPAQUE, alpha)
            }
        };
        lerp_alpha_weighted(backdrop, source, weight)
    }
}

/// Source-over for an opaque `backdrop`.
#[inline(always)]
pub fn source_over_opaque<W: PackedPixels>(backdrop: W, source: W, coverage: Option<W>) -> W {
    let alpha = match coverage {
        Some(coverage) => mul_div_255(source >> 24, coverage),
        None => source >> 24,
    };
    lerp(backdrop, source | OPAQUE, alpha)
}

/// Source-over with full coverage, for a `backdrop` of any alpha.
#[inline(always)]
pub fn source_over_translucent<W: PackedPixels>(backdrop: W, source: W) -> W {
    lerp_translucent(backdrop, source | OPAQUE, source >> 24)
}

/// Like [`source_over_opaque`] with full coverage, for a loop with a constant `source`: the
/// compiler hoists half of the arithmetic out of the loop.
#[inline(always)]
pub fn source_over_opaque_solid<W: PackedPixels>(backdrop: W, source: W) -> W {
    lerp_by_halves(backdrop, source | OPAQUE, source >> 24)
}

/// Interpolates from `from` to `to` by `weight / 255`. Colors are weighted by alpha, so a
/// transparent pixel contributes no color.
#[inline(always)]
pub fn lerp_alpha_weighted<W: PackedPixels>(from: W, to: W, weight: W) -> W {
    if (from & to).all_lanes_ge(OPAQUE) {
        return lerp(from, to, weight);
    }
    lerp_translucent(from, to, weight)
}

/// Interpolates `a` to `b` and `c` to `d` by `weight_x`, then the two results by `weight_y`. Colors
/// are weighted by alpha.
#[inline(always)]
pub fn bilinear_interpolate<W: PackedPixels>(
    [a, b, c, d]: [W; 4],
    [weight_x, weight_y]: [W; 2],
) -> W {
    if (a & b & c & d).all_lanes_ge(OPAQUE) {
        return lerp(lerp(a, b, weight_x), lerp(c, d, weight_x), weight_y);
    }
    lerp_translucent(lerp_translucent(a, b, weight_x), lerp_translucent(c, d, weight_x), weight_y)
}

#[inline(always)]
fn lerp_translucent<W: PackedPixels>(from: W, to: W, weight: W) -> W {
    let (from_weight, to_weight) = ((from >> 24) * (weight ^ 255), (to >> 24) * weight);
    let total = from_weight + to_weight;
    let color = weighted_average(from, from_weight, to, to_weight, total);
    weight.select_if_equal(
        255,
        to,
        total.select_if_equal(0, from & !OPAQUE, color | (div_255_rounded(total) << 24)),
    )
}

#[inline(always)]
fn blend_additive<W: PackedPixels>(backdrop: W, source: W, alpha: W) -> W {
    let total = (alpha + (backdrop >> 24)).clamp_to_max(255);
    total.select_if_equal(
        0,
        backdrop,
        weighted_average(source, alpha, backdrop, backdrop >> 24, total) | (total << 24),
    )
}

/// Returns `round((p * p_weight + q * q_weight) / total)` in each color channel, saturating at 255.
/// `total` is at most 255^2, so the dividend stays below 2^24.
#[inline(always)]
fn weighted_average<W: PackedPixels>(p: W, p_weight: W, q: W, q_weight: W, total: W) -> W {
    let mut color = p.splat_like(0);
    for shift in [0, 8, 16] {
        let sum = ((p >> shift) & 255) * p_weight + ((q >> shift) & 255) * q_weight;
        color = color | ((sum + (total >> 1)).divide_by(total).clamp_to_max(255) << shift);
    }
    color
}

/// Returns `round(half / 255)` for both 16-bit halves, each at most 255^2.
#[inline(always)]
fn div_255_rounded<W: PackedPixels>(halves: W) -> W {
    (halves + 0x0080_0080).div_halves_by_255()
}

/// Returns `round(p * q / 255)` for two byte values.
#[inline(always)]
fn mul_div_255<W: PackedPixels>(p: W, q: W) -> W {
    // The high halves of `p` are 0, so `q` need not be replicated into both halves.
    div_255_rounded(p.scale_halves(q))
}

/// Returns `round((to * weight + from * (255 - weight)) / 255)` in all four bytes.
#[inline(always)]
pub fn lerp<W: PackedPixels>(from: W, to: W, weight: W) -> W {
    match W::try_weighted_sums(from, to, weight) {
        Some([even, odd]) => even.div_halves_by_255().with_high_bytes(odd.div_halves_by_255()),
        None => lerp_by_halves(from, to, weight),
    }
}

#[inline(always)]
fn lerp_by_halves<W: PackedPixels>(from: W, to: W, weight: W) -> W {
    let rounding_terms = [from.splat_like(0x0080_0080); 2];
    let [even, odd] = from.scale_bytes(weight ^ 255, to.scale_bytes(weight, rounding_terms));
    even.div_halves_by_255().with_high_bytes(odd.div_halves_by_255())
}

/// Returns `round(p * q / 255)` in all four bytes.
#[inline(always)]
pub fn modulate<W: PackedPixels>(p: W, q: W) -> W {
    let mut result = p.splat_like(0);
    for shift in [0, 8, 16, 24] {
        result = result | (mul_div_255((p >> shift) & 255, (q >> shift) & 255) << shift);
    }
    result
}

/// Returns the rounded mean of four pixels, with colors weighted by alpha.
#[inline(always)]
pub fn average<W: PackedPixels>(pixels @ [a, b, c, d]: [W; 4]) -> W {
    const LOW_BYTES: u32 = 0x00FF_00FF;
    if (a & b & c & d).all_lanes_ge(OPAQUE) {
        let even = (a & LOW_BYTES) + (b & LOW_BYTES) + (c & LOW_BYTES) + (d & LOW_BYTES);
        let odd = a.high_bytes() + b.high_bytes() + c.high_bytes() + d.high_bytes();
        return (((even + 0x0002_0002) >> 2) & LOW_BYTES)
            | (((odd + 0x0002_0002) << 6) & !LOW_BYTES);
    }
    let total = (a >> 24) + (b >> 24) + (c >> 24) + (d >> 24);
    let mut mean = ((total + 2) >> 2) << 24;
    for shift in [0, 8, 16] {
        let mut sum = total >> 1;
        for pixel in pixels {
            sum = sum + ((pixel >> shift) & 255).scale_halves((pixel >> 24).to_scale_factor());
        }
        mean = mean | (sum.divide_by(total) << shift);
    }
    total.select_if_equal(0, a, mean)
}
