//! Unoptimized reference implementations of the rasterization and blending rules.

use softraster::{BlendMode, Color};

/// Returns whether the aliased line from `p` to `q` covers `pixel`.
pub(super) fn line_covers_pixel(p: [i32; 2], q: [i32; 2], pixel: (i32, i32)) -> bool {
    let [p, q, pixel] = [p, q, pixel.into()].map(|point| point.map(i128::from));
    let major = usize::from((q[1] - p[1]).abs() > (q[0] - p[0]).abs());
    let (minor, (p, q)) = (1 - major, if p[major] <= q[major] { (p, q) } else { (q, p) });
    let major_delta = q[major] - p[major];
    if major_delta == 0 {
        return pixel == p;
    }
    let doubled_numerator =
        2 * (p[minor] * major_delta + (pixel[major] - p[major]) * (q[minor] - p[minor]));
    (p[major]..=q[major]).contains(&pixel[major])
        && (doubled_numerator + major_delta).div_euclid(2 * major_delta) == pixel[minor]
}

/// Blends `source` onto `backdrop` in `f64` with the W3C compositing formulas. Returns RGBA
/// channels from 0 to 255. The color channels are NaN if the resulting alpha is 0.
pub(super) fn blend(mode: BlendMode, backdrop: Color, source: Color, coverage: u8) -> [f64; 4] {
    let [dst, src] =
        [backdrop, source].map(|color| <[u8; 4]>::from(color).map(|v| f64::from(v) / 255.0));
    let coverage = f64::from(coverage) / 255.0;
    // The product of source alpha and coverage is quantized to 8 bits before blending.
    let alpha = (src[3] * coverage * 255.0).round() / 255.0;
    let (source_weight, backdrop_weight) = match mode {
        BlendMode::SourceOver | BlendMode::Multiply => (alpha, dst[3] * (1.0 - alpha)),
        BlendMode::Replace => (src[3] * coverage, dst[3] * (1.0 - coverage)),
        BlendMode::Add => (alpha, dst[3]),
        other => unreachable!("no reference for {other:?}"),
    };
    let result_alpha = (source_weight + backdrop_weight).min(1.0);
    let channel = |i: usize| {
        let blended = if mode == BlendMode::Multiply {
            src[i] * (1.0 - dst[3] + dst[3] * dst[i])
        } else {
            src[i]
        };
        ((blended * source_weight + dst[i] * backdrop_weight) / result_alpha).clamp(0.0, 1.0)
    };
    [channel(0), channel(1), channel(2), result_alpha].map(|v| 255.0 * v)
}

/// Returns whether the triangle covers pixel `(x, y)`, using `i128` edge functions on vertices
/// snapped to 1/256 pixel, and the top-left rule.
pub(super) fn triangle_covers_pixel(vertices: [[f64; 2]; 3], (x, y): (i32, i32)) -> bool {
    let [p, mut q, mut r] =
        vertices.map(|vertex| vertex.map(|value| (value * 256.0).round_ties_even() as i128));
    let edge_function = |from: [i128; 2], to: [i128; 2], point: [i128; 2]| {
        (to[0] - from[0]) * (point[1] - from[1]) - (to[1] - from[1]) * (point[0] - from[0])
    };
    if edge_function(p, q, r) < 0 {
        (q, r) = (r, q);
    }
    let center = [x, y].map(|value| 256 * i128::from(value) + 128);
    // The winding is now clockwise in screen space: left edges point up and top edges point right.
    [(p, q), (q, r), (r, p)].into_iter().all(|(from, to)| {
        let is_top_left = to[1] < from[1] || (to[1] == from[1] && to[0] > from[0]);
        edge_function(from, to, center) + i128::from(is_top_left) > 0
    })
}

/// Returns the area of `polygon` inside pixel `(x, y)`, using Sutherland-Hodgman clipping and the
/// shoelace formula.
pub(super) fn compute_area_in_pixel(polygon: &[[f64; 2]], (x, y): (i32, i32)) -> f64 {
    let mut polygon: Vec<_> =
        polygon.iter().map(|point| [point[0] - f64::from(x), point[1] - f64::from(y)]).collect();
    for (axis, boundary, sign) in [(0, 0.0, 1.0), (0, 1.0, -1.0), (1, 0.0, 1.0), (1, 1.0, -1.0)] {
        let signed_distance = |point: [f64; 2]| sign * (point[axis] - boundary);
        let mut clipped = Vec::new();
        for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            clipped.extend((signed_distance(from) >= 0.0).then_some(from));
            if (signed_distance(from) >= 0.0) != (signed_distance(to) >= 0.0) {
                let t = signed_distance(from) / (signed_distance(from) - signed_distance(to));
                clipped.push([0, 1].map(|i| from[i] + t * (to[i] - from[i])));
            }
        }
        polygon = clipped;
    }
    let edges = polygon.iter().zip(polygon.iter().cycle().skip(1));
    edges.map(|(from, to)| from[0] * to[1] - from[1] * to[0]).sum::<f64>().abs() / 2.0
}
