//! The format in which binning passes primitives to tiles.

use crate::simd::*;

/// A primitive in a tile's bin.
///
/// | Primitive | Words 0 to 2 |
/// | --- | --- |
/// | Triangle | The addresses of its three vertices |
/// | Line | The addresses of its two vertices, with the second repeated |
/// | Point | Its packed origin, its depth bits and its RGBA8 color |
///
/// Word 3 is the index of the prepared draw. With auxiliary attachments, binning instead stores the
/// primitive's offset from its job's first primitive, and `Bins::decode_entries` converts that to a
/// primitive id and restores the draw index.
pub(super) type BinEntry = [u32; 4];

/// Added to each coordinate of a point's origin. A point is at most 255 pixels wide, so the biased
/// origin of a visible point fits `u16`.
const ORIGIN_BIAS: i32 = 256;

/// Packs the top-left pixels of 16 points, with y in the high half of each word.
#[inline(always)]
pub(super) fn pack_point_origins<S: Simd>(left: i32x16<S>, top: i32x16<S>) -> u32x16<S> {
    ((left + ORIGIN_BIAS) | ((top + ORIGIN_BIAS) << 16)).cast_unsigned()
}

/// The top-left pixel of a point, from word 0 of its entry.
#[inline(always)]
pub(super) fn unpack_point_origin(word: u32) -> [i32; 2] {
    [(word & 0xFFFF) as i32 - ORIGIN_BIAS, (word >> 16) as i32 - ORIGIN_BIAS]
}
