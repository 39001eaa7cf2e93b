//! Gathers and AoS/SoA transposes for quads: records of four 32-bit words, such as a vertex or four
//! adjacent texels.

use super::{read_volatile, u32x16};
use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u32x8};

/// Gathers the quad at each of `offsets`, which are in words, and transposes to SoA: vector `i` of
/// the result holds word `i` of every quad. Words past the end of `bytes` are unspecified.
///
/// Each quad is one load, so this costs about as much as a gather of single words.
#[inline(always)]
pub fn gather_quads<S: Simd>(bytes: &[u8], offsets: u32x16<S>) -> [u32x16<S>; 4] {
    #[cold]
    fn zero_pad<'a>(bytes: &[u8], buffer: &'a mut Option<[u8; 16]>) -> &'a [u8] {
        let buffer = buffer.insert([0; 16]);
        buffer[..bytes.len()].copy_from_slice(bytes);
        buffer
    }

    let (simd, mut buffer) = (offsets.simd, None);
    let bytes = if bytes.len() < 16 { zero_pad(bytes, &mut buffer) } else { bytes };
    let max_start = (bytes.len() / 4 - 4).min(u32::MAX as usize) as u32;
    let starts = offsets.min(max_start).to_array();
    // SAFETY: `starts` is clamped to `max_start`, so every start is at least four words before the
    // end of `bytes`.
    let read_quad = |lane: usize| unsafe {
        bytes.as_ptr().add(4 * read_volatile(&starts[lane]) as usize).cast::<[u8; 16]>().read()
    };
    let mut records = [offsets; 4];
    // With this load order, the transpose needs no shuffle across 128-bit blocks.
    for (first, records) in records.iter_mut().enumerate() {
        *records = join_quads(
            simd,
            [read_quad(first), read_quad(first + 4), read_quad(first + 8), read_quad(first + 12)],
        );
    }
    let ((low_even, high_even), (low_odd, high_odd)) =
        (zip_in_blocks(records[0], records[2]), zip_in_blocks(records[1], records[3]));
    let ((a, b), (c, d)) = (zip_in_blocks(low_even, low_odd), zip_in_blocks(high_even, high_odd));
    let mut quads = [a, b, c, d];
    if offsets.simd_gt(max_start).any_true() {
        // Quads whose offset was clamped were read up to three words early. Shift their words down.
        std::hint::cold_path();
        for excess in 0..3 {
            let (needs_shift, [a, b, c, d]) =
                (offsets.simd_gt(max_start.saturating_add(excess)), quads);
            quads =
                [needs_shift.select(b, a), needs_shift.select(c, b), needs_shift.select(d, c), d];
        }
    }
    quads
}

/// Applies `interleave` to each 128-bit block independently.
#[inline(always)]
fn zip_in_blocks<S: Simd>(p: u32x16<S>, q: u32x16<S>) -> (u32x16<S>, u32x16<S>) {
    #[cfg(target_arch = "x86_64")]
    if let (Some(low), Some(high)) =
        (super::x86::zip_low_in_blocks(p, q), super::x86::zip_high_in_blocks(p, q))
    {
        return (low, high);
    }
    #[inline(always)]
    fn zip_half<S: Simd>(p: u32x8<S>, q: u32x8<S>) -> (u32x8<S>, u32x8<S>) {
        let (first, second) =
            (p.split().0.interleave(q.split().0), p.split().1.interleave(q.split().1));
        (first.0.combine(second.0), first.1.combine(second.1))
    }
    let (first, second) = (zip_half(p.split().0, q.split().0), zip_half(p.split().1, q.split().1));
    (first.0.combine(second.0), first.1.combine(second.1))
}

/// Concatenates four quads into one vector.
#[inline(always)]
pub fn join_quads<S: Simd>(simd: S, [a, b, c, d]: [[u8; 16]; 4]) -> u32x16<S> {
    let low = u8x16::simd_from(simd, a).combine(u8x16::simd_from(simd, b));
    low.combine(u8x16::simd_from(simd, c).combine(u8x16::simd_from(simd, d))).bitcast()
}

/// Transposes 16 consecutive quads from AoS to SoA: vector `i` of the result holds word `i` of
/// every quad.
#[inline(always)]
pub fn deinterleave_quads<S: Simd>([a, b, c, d]: [u32x16<S>; 4]) -> [u32x16<S>; 4] {
    let ((low_even, low_odd), (high_even, high_odd)) = (a.deinterleave(b), c.deinterleave(d));
    let ((first, third), (second, fourth)) =
        (low_even.deinterleave(high_even), low_odd.deinterleave(high_odd));
    [first, second, third, fourth]
}

/// Transposes 16 quads from SoA to AoS. The inverse of [`deinterleave_quads`].
#[inline(always)]
pub fn interleave_quads<S: Simd>([first, second, third, fourth]: [u32x16<S>; 4]) -> [u32x16<S>; 4] {
    let ((low_even, high_even), (low_odd, high_odd)) =
        (first.interleave(third), second.interleave(fourth));
    let ((a, b), (c, d)) = (low_even.interleave(low_odd), high_even.interleave(high_odd));
    [a, b, c, d]
}

/// Gathers for each lane the 2x2 words whose top-left word is at `columns` and `rows`, both below
/// 2^15, in a 2D array that begins at word `starts`. Lanes with equal `starts` must have equal
/// `strides`.
#[inline(always)]
pub fn gather_2x2<S: Simd>(
    bytes: &[u8],
    [starts, strides]: [u32x16<S>; 2],
    [columns, rows]: [u32x16<S>; 2],
) -> [u32x16<S>; 4] {
    #[cfg(target_arch = "x86_64")]
    if let Some(footprints) =
        super::x86::gather_2x2_from_window(bytes, [starts, strides], columns | (rows << 16))
    {
        return footprints;
    }
    let offsets = starts + rows * strides + columns;
    let ([a, b, ..], [c, d, ..]) =
        (gather_quads(bytes, offsets), gather_quads(bytes, offsets + strides));
    [a, b, c, d]
}
