//! x86-64 instructions that `fearless_simd` does not expose. Each caller has a portable fallback.
//!
//! The level is tested in `const` blocks, so that rustc skips the code of the other levels.

use std::arch::x86_64::*;

use fearless_simd::prelude::*;
use fearless_simd::{kernel, mask32x16, u8x64, u16x32, u32x8, u32x16};

use super::register_lanes;

/// Defines a binary vector operation that is one instruction with AVX-512 and two with AVX2. The
/// function returns `None` at lower SIMD levels.
macro_rules! binary_instruction {
    ($(#[$meta:meta])* $name:ident, $avx512:ident, $avx2:ident) => {
        $(#[$meta])*
        #[inline(always)]
        pub(super) fn $name<S: Simd>(p: u32x16<S>, q: u32x16<S>) -> Option<u32x16<S>> {
            kernel!(
                #[inline(always)]
                fn avx512(token: Avx512, p: [u32; 16], q: [u32; 16]) -> [u32; 16] {
                    let (p, q) = (u32x16::simd_from(token, p), u32x16::simd_from(token, q));
                    *u32x16::simd_from(token, $avx512(p.into(), q.into()))
                }
            );
            kernel!(
                #[inline(always)]
                fn avx2(token: Avx2, p: [u32; 16], q: [u32; 16]) -> [u32; 16] {
                    let (p, q) = (u32x16::simd_from(token, p), u32x16::simd_from(token, q));
                    let (p, q) = (p.split(), q.split());
                    let low = u32x8::simd_from(token, $avx2(p.0.into(), q.0.into()));
                    *low.combine(u32x8::simd_from(token, $avx2(p.1.into(), q.1.into())))
                }
            );
            let level = p.simd.level();
            let result = match const { register_lanes::<S>() } { 16 => avx512(level.as_avx512()?, *p, *q), 8 => avx2(level.as_avx2()?, *p, *q), _ => return None };
            Some(result.simd_into(p.simd))
        }
    };
}

binary_instruction! {
    /// `pmulhuw`: the high 16 bits of the unsigned product in each 16-bit lane.
    mul_high_u16, _mm512_mulhi_epu16, _mm256_mulhi_epu16
}

binary_instruction! {
    /// `pmulhrsw`: the signed product in each 16-bit lane, divided by 2^15 and rounded.
    mul_round_q15, _mm512_mulhrs_epi16, _mm256_mulhrs_epi16
}

binary_instruction! {
    /// `pmaddubsw`: in each 16-bit lane, the sum of the two products of an unsigned byte of `p` and
    /// a signed byte of `q`.
    mul_add_bytes, _mm512_maddubs_epi16, _mm256_maddubs_epi16
}

binary_instruction! {
    /// `punpckldq`: interleaves the low two lanes of `p` and `q` in each 128-bit block.
    zip_low_in_blocks, _mm512_unpacklo_epi32, _mm256_unpacklo_epi32
}

binary_instruction! {
    /// `punpckhdq`: interleaves the high two lanes of `p` and `q` in each 128-bit block.
    zip_high_in_blocks, _mm512_unpackhi_epi32, _mm256_unpackhi_epi32
}

/// Packs each 16-bit lane from the low byte of that lane of `low` and, above it, the low byte of
/// that lane of `high`. Returns `None` without AVX-512.
#[inline(always)]
pub(super) fn zip_low_bytes<S: Simd>(low: u32x16<S>, high: u32x16<S>) -> Option<u32x16<S>> {
    if const { register_lanes::<S>() < 16 } {
        return None;
    }
    let token = low.simd.level().as_avx512()?;
    let shuffle_indices = u8x64::simd_from(
        token,
        const {
            let (mut shuffle_indices, mut byte) = ([0; 64], 0);
            while byte < 64 {
                shuffle_indices[byte] = (byte / 2 * 2 + byte % 2 * 64) as u8;
                byte += 1;
            }
            shuffle_indices
        },
    );
    let (first, second) = (u32x16::simd_from(token, *low), u32x16::simd_from(token, *high));
    Some((*first.concat_swizzle_dyn(second, shuffle_indices)).simd_into(low.simd))
}

/// Returns `words[indices[i]]` in lane `i`, or `None` below AVX2.
#[inline(always)]
pub(super) fn permute<S: Simd>(words: u32x16<S>, indices: u32x16<S>) -> Option<u32x16<S>> {
    kernel!(
        #[inline(always)]
        fn avx512(token: Avx512, words: [u32; 16], indices: [u32; 16]) -> [u32; 16] {
            let (words, indices) =
                (u32x16::simd_from(token, words), u32x16::simd_from(token, indices));
            *u32x16::simd_from(token, _mm512_permutexvar_epi32(indices.into(), words.into()))
        }
    );
    kernel!(
        #[inline(always)]
        fn avx2(token: Avx2, words: [u32; 16], indices: [u32; 16]) -> [u32; 16] {
            let (low, high) = u32x16::simd_from(token, words).split();
            let permute_half = |indices: u32x8<_>| {
                let low = _mm256_permutevar8x32_epi32(low.into(), indices.into());
                let high = _mm256_permutevar8x32_epi32(high.into(), indices.into());
                indices.simd_lt(8).select(u32x8::simd_from(token, low), high.simd_into(token))
            };
            let (first, second) = u32x16::simd_from(token, indices).split();
            *permute_half(first).combine(permute_half(second))
        }
    );
    let level = words.simd.level();
    let permuted = match const { register_lanes::<S>() } {
        16 => avx512(level.as_avx512()?, *words, *indices),
        8 => avx2(level.as_avx2()?, *words, *indices),
        _ => return None,
    };
    Some(permuted.simd_into(words.simd))
}

/// AVX-512 fast path of [`gather_2x2`](super::gather_2x2) that takes a third of the instructions.
/// Returns `None` unless all footprints lie in one 8x8 window of words, as the footprints of
/// adjacent pixels usually do. Each lane of `positions` is `row << 16 | column`.
#[inline(always)]
pub(super) fn gather_2x2_from_window<S: Simd>(
    bytes: &[u8],
    [starts, strides]: [u32x16<S>; 2],
    positions: u32x16<S>,
) -> Option<[u32x16<S>; 4]> {
    kernel!(
        #[inline(always)]
        fn lookup_window(token: Avx512, words: [[u32; 16]; 4], indices: [u32; 16]) -> [u32; 16] {
            let load = |words: [u32; 16]| __m512i::from(u32x16::simd_from(token, words));
            let upper = _mm512_permutex2var_epi32(load(words[0]), load(indices), load(words[1]));
            let lower = _mm512_permutex2var_epi32(load(words[2]), load(indices), load(words[3]));
            let is_lower = _mm512_test_epi32_mask(load(indices), _mm512_set1_epi32(32));
            *u32x16::simd_from(token, _mm512_mask_blend_epi32(is_lower, upper, lower))
        }
    );
    if const { register_lanes::<S>() < 16 } {
        return None;
    }
    let (simd, token) = (positions.simd, positions.simd.level().as_avx512()?);
    // The first and last lanes are opposite corners of the pixel block, so the window is centered
    // on their midpoint.
    let midpoints = (positions + positions.reverse()).bitcast::<u16x32<S>>() >> 1;
    let origin = midpoints.saturating_sub(3).bitcast::<u32x16<S>>()[0];
    let window_positions =
        positions.bitcast::<u16x32<S>>() - u32x16::splat(simd, origin).bitcast::<u16x32<S>>();
    let excess = window_positions.saturating_sub(6).bitcast::<u32x16<S>>() | (starts ^ starts[0]);
    let stride = 4 * strides[0] as usize;
    let window_offset =
        4 * (starts[0] as usize + (origin & 0xFFFF) as usize) + (origin >> 16) as usize * stride;
    let window = bytes
        .get(window_offset..window_offset + 7 * stride + 32)
        .filter(|_| excess.simd_eq(0).all_true())?;

    // SAFETY: `row` is below 8 and `window` is `7 * stride + 32` bytes long, so all 32 bytes lie in
    // `window`.
    let load_row = |row: usize| unsafe {
        window.as_ptr().add(row * stride).cast::<[u32; 8]>().read_unaligned()
    };
    let mut words = [[0; 16]; 4];
    for (words, upper) in words.iter_mut().zip([0, 2, 4, 6]) {
        *words = *u32x8::simd_from(simd, load_row(upper))
            .combine(u32x8::simd_from(simd, load_row(upper + 1)));
    }
    let window_positions = window_positions.bitcast::<u32x16<S>>();
    let mut footprints = [window_positions | (window_positions >> 13); 4];
    for (texels, texel_offset) in footprints.iter_mut().zip([0, 1, 8, 9]) {
        *texels = lookup_window(token, words, *(*texels + texel_offset)).simd_into(simd);
    }
    Some(footprints)
}

/// Stores the lanes of `words` that `mask` selects. Without AVX-512, stores nothing and returns
/// `false`.
#[inline(always)]
pub(super) fn masked_store<S: Simd>(
    block: &mut [u8; 64],
    words: u32x16<S>,
    mask: mask32x16<S>,
) -> bool {
    if const { register_lanes::<S>() < 16 } {
        return false;
    }
    let Some(token) = words.simd.level().as_avx512() else { return false };
    let words = u32x16::simd_from(token, *words).into();
    // SAFETY: `token` proves AVX-512 support, and `block` is exactly the 64 bytes that the store
    // may write.
    unsafe { _mm512_mask_storeu_epi32(block.as_mut_ptr().cast(), mask.to_bitmask() as u16, words) };
    true
}

/// Prefetches a cache line for writing (`prefetchw`). Does nothing below AVX2, where the CPU may
/// not support the instruction.
#[inline(always)]
pub(super) fn prefetch_to_write<S: Simd, T>(simd: S, address: *const T) {
    if simd.level().as_avx2().is_some() {
        // SAFETY: `prefetchw` is only a hint and accepts any address. Every CPU with AVX2 either
        // executes it or treats it as a no-op.
        unsafe {
            std::arch::asm!("prefetchw [{}]", in(reg) address, options(nostack, preserves_flags, readonly))
        }
    }
}

/// Prefetches the cache line at `address` for reading.
#[inline(always)]
pub(super) fn prefetch<T>(address: *const T) {
    // SAFETY: SSE is part of x86-64, and a prefetch of any address is only a hint.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(address.cast()) }
}

/// Sets every element of `words` to `word` with `rep stosd`, which writes cache lines without
/// reading them first.
#[inline]
pub(super) fn fill(words: &mut [[u8; 4]], word: u32) {
    // SAFETY: `rep stosd` writes `rcx` words at ascending addresses from `rdi`, because the ABI
    // keeps the direction flag clear. That range is exactly `words`.
    unsafe {
        std::arch::asm!(
            "rep stosd",
            inout("rdi") words.as_mut_ptr() => _,
            inout("rcx") words.len() => _,
            in("eax") word,
            options(nostack, preserves_flags),
        );
    }
}
