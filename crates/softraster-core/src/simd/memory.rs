//! Vector loads, stores, gathers, scatters and prefetches on unaligned pixel memory. Offsets are in
//! bytes, and a word is 32 bits.

use std::ops::Range;

use super::{LANES, lane_indices, mask32x16, u8x64, u32x16};
use fearless_simd::prelude::*;

/// Loads 16 words at `offset`. Bytes past the end of `bytes` read as `0xFF`.
#[inline(always)]
pub fn load<S: Simd>(simd: S, bytes: &[u8], offset: usize) -> u32x16<S> {
    #[cold]
    fn pad_tail(tail: &[u8]) -> [u8; 64] {
        let mut block = [0xFF; 64];
        block[..tail.len()].copy_from_slice(tail);
        block
    }

    match bytes.get(offset..offset + 64) {
        Some(block) => u8x64::from_slice(simd, block).bitcast(),
        None => u8x64::simd_from(simd, pad_tail(&bytes[offset..])).bitcast(),
    }
}

/// Like [`load`], but without a call for the tail. `bytes` must hold at least 16 words, and
/// `bytes.len() - offset` must be a multiple of 4. Lanes past the end are unspecified.
#[inline(always)]
pub fn load_inline<S: Simd>(simd: S, bytes: &[u8], offset: usize) -> u32x16<S> {
    let max_offset = bytes.len().checked_sub(64).expect("`bytes` must hold at least 64 bytes");
    if offset <= max_offset {
        return u8x64::from_slice(simd, &bytes[offset..][..64]).bitcast();
    }
    let lanes = (lane_indices(simd).cast_unsigned() + ((offset - max_offset) / 4) as u32) & 15;
    permute(u8x64::from_slice(simd, &bytes[max_offset..][..64]).bitcast(), lanes)
}

/// Stores 16 words at `offset`, discarding any that lie past the end of `bytes`.
#[inline(always)]
pub fn store<S: Simd>(bytes: &mut [u8], offset: usize, words: u32x16<S>) {
    #[cold]
    fn store_tail(tail: &mut [u8], block: [u8; 64]) {
        tail.copy_from_slice(&block[..tail.len()]);
    }

    match bytes.get_mut(offset..offset + 64) {
        Some(block) => words.to_bytes().store_slice(block),
        None => store_tail(&mut bytes[offset..], words.to_bytes().into()),
    }
}

/// Like [`store`], but modifies only the words that `mask` selects.
#[inline(always)]
pub fn store_masked<S: Simd>(
    bytes: &mut [u8],
    offset: usize,
    words: u32x16<S>,
    mask: mask32x16<S>,
) {
    let simd = words.simd;
    #[cfg(target_arch = "x86_64")]
    if let Some(block) = bytes.get_mut(offset..offset + 64)
        && super::x86::masked_store(
            block.try_into().expect("`block` is 64 bytes long"),
            words,
            mask,
        )
    {
        return;
    }
    store(bytes, offset, mask.select(words, load(simd, bytes, offset)));
}

/// Gathers the words at the first `count` of `offsets`; the other lanes repeat lane 0. `count` must
/// be at least 1.
#[inline(always)]
pub fn gather<S: Simd>(bytes: &[u8], offsets: u32x16<S>, count: usize) -> u32x16<S> {
    let simd = offsets.simd;
    let offsets = sanitize_offsets(offsets, count, bytes.len());
    // SAFETY: `sanitize_offsets` clamps every offset to `bytes.len() - 4`, so all four bytes lie in
    // `bytes`.
    let read = |lane: usize| unsafe {
        bytes.as_ptr().add(read_volatile(&offsets[lane]) as usize).cast::<u32>().read_unaligned()
    };
    u32x16::from_fn(simd, read)
}

/// Gathers the words of `table` at `indices`. Takes one load and a permute when the indices lie in
/// a window of 16 words, as along a gradient.
#[inline(always)]
pub fn gather_coherent<S: Simd>(table: &[u8], indices: u32x16<S>) -> u32x16<S> {
    let window_start =
        indices[0].min(indices[LANES - 1]).min((table.len() / 4).saturating_sub(LANES) as u32);
    let window_indices = indices - window_start;
    if let Some(window) = table.get(4 * window_start as usize..).and_then(<[u8]>::first_chunk::<64>)
        && window_indices.simd_lt(LANES as u32).all_true()
    {
        return permute(u8x64::simd_from(indices.simd, *window).bitcast(), window_indices);
    }
    super::gather_quads(table, indices)[0]
}

/// Returns `words[indices[i]]` in lane `i`. All indices must be below 16.
#[inline(always)]
pub fn permute<S: Simd>(words: u32x16<S>, indices: u32x16<S>) -> u32x16<S> {
    #[cfg(target_arch = "x86_64")]
    if let Some(permuted) = super::x86::permute(words, indices) {
        return permuted;
    }
    words.swizzle_dyn((indices * 0x0404_0404 + 0x0302_0100).to_bytes())
}

/// Distributes the leading lanes of `words` to the lanes that `mask` selects: the inverse of
/// `compress`. The other lanes are unspecified.
#[inline(always)]
pub fn expand<S: Simd>(words: u32x16<S>, mask: mask32x16<S>) -> u32x16<S> {
    // On AMD Zen, zero-masking `vpexpandd` has a false dependency on its destination register, so
    // AVX-512 uses merge masking.
    if const { super::register_lanes::<S>() == LANES } {
        words.expand_merge(mask, words)
    } else {
        words.expand(mask)
    }
}

/// Scatters the first `count` lanes of `words` to `offsets`. `count` must be at least 1.
///
/// Uses scalar stores: the AVX-512 scatter instruction was no faster on the `line-short` benchmark,
/// and other instruction sets have none.
#[inline(always)]
pub fn scatter<S: Simd>(bytes: &mut [u8], offsets: u32x16<S>, words: u32x16<S>, count: usize) {
    let offsets = sanitize_offsets(offsets, count, bytes.len());
    // SAFETY: `sanitize_offsets` clamps every offset to `bytes.len() - 4`, so all four bytes lie in
    // `bytes`.
    let mut write = |lane: usize| unsafe {
        let offset = read_volatile(&offsets[lane]) as usize;
        bytes.as_mut_ptr().add(offset).cast::<u32>().write_unaligned(words[lane]);
    };
    // Inactive lanes have the offset of lane 0, so lane 0 must be written last.
    for lane in (0..LANES).rev() {
        write(lane);
    }
}

/// Replaces the offsets of lanes `count..` with that of lane 0, and clamps every offset to
/// `len - 4`.
#[inline(always)]
fn sanitize_offsets<S: Simd>(offsets: u32x16<S>, count: usize, len: usize) -> [u32; LANES] {
    let simd = offsets.simd;
    let max_offset =
        len.checked_sub(4).expect("`len` must be at least 4 bytes").min(u32::MAX as usize) as u32;
    let is_active = lane_indices(simd).simd_lt(count as i32);
    let offsets = is_active.select(offsets, u32x16::splat(simd, offsets[0]));
    debug_assert!(offsets.reduce_max() <= max_offset, "gather or scatter offset exceeds `len - 4`");
    offsets.min(max_offset).into()
}

/// Forces a scalar load of `lane` from memory. Otherwise the compiler extracts the value from a
/// vector register, which costs two to three times as much.
#[inline(always)]
pub(super) fn read_volatile<T: Copy>(lane: &T) -> T {
    // SAFETY: a reference is valid for reads.
    unsafe { std::ptr::read_volatile(lane) }
}

/// Rewrites `byte` with its current value, which acquires exclusive ownership of its cache line.
#[inline(always)]
pub fn touch_cache_line(byte: &mut u8) {
    // SAFETY: a mutable reference is valid for writes.
    unsafe { std::ptr::write_volatile(byte, *byte) }
}

/// Zero-extends 16 bytes to one 32-bit lane each.
#[inline(always)]
pub fn widen_bytes<S: Simd>(simd: S, bytes: [u8; LANES]) -> u32x16<S> {
    let (low, high) = fearless_simd::u8x16::simd_from(simd, bytes).widen();
    let (low, high) = low.combine(high).widen();
    low.combine(high)
}

/// Prefetches the first cache line of `items[index]`. `index` may be out of bounds.
#[inline(always)]
pub fn prefetch<T>(items: &[T], index: usize) {
    prefetch_at(items.as_ptr().wrapping_add(index));
}

/// Prefetches up to 256 bytes of `items[index]`. `index` may be out of bounds.
#[inline(always)]
pub fn prefetch_item<T>(items: &[T], index: usize) {
    let size = size_of::<T>().min(256);
    for byte in (0..size).step_by(64).chain(size.checked_sub(1)) {
        prefetch_at(items.as_ptr().wrapping_add(index).wrapping_byte_add(byte));
    }
}

#[inline(always)]
fn prefetch_at<T>(address: *const T) {
    cfg_select! {
        target_arch = "x86_64" => super::x86::prefetch(address),
        _ => _ = address,
    }
}

/// Returns `&items[range]`, and prefetches the range of equal length two ranges ahead. The hardware
/// prefetcher does not stay ahead of a sequential reader that pauses for other work.
#[inline(always)]
pub fn slice_with_prefetch<T>(items: &[T], range: Range<usize>) -> &[T] {
    let items = &items[range];
    for byte in (0..size_of_val(items)).step_by(64) {
        prefetch_at(items.as_ptr().wrapping_byte_add(2 * size_of_val(items) + byte));
    }
    items
}

/// Pushes `item` onto `list`, one of many lists being filled, and prefetches for writing 128 bytes
/// past its end, since another core may have been the last to read that cache line.
#[inline(always)]
pub fn push_with_prefetch<S: Simd, T>(simd: S, list: &mut Vec<T>, item: T) {
    let prefetch_address = list.as_ptr_range().end.wrapping_byte_add(128);
    cfg_select! {
        target_arch = "x86_64" => super::x86::prefetch_to_write(simd, prefetch_address),
        _ => _ = (simd, prefetch_address),
    }
    list.push(item);
}

/// Sets every word of `bytes` to `word`. Intended for long slices.
#[inline]
pub fn fill(bytes: &mut [u8], word: u32) {
    #[cfg(target_arch = "x86_64")]
    if bytes.as_ptr().addr().is_multiple_of(4) {
        return super::x86::fill(bytes.as_chunks_mut().0, word);
    }
    bytes.as_chunks_mut().0.fill(word.to_le_bytes());
}
