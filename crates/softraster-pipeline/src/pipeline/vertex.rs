//! The vertex stage: runs vertex shaders and stores their outputs.

use std::ops::Range;

use super::batch::Batch;
use super::prepared_draw::PreparedDraw;
use super::program::VertexFetch;
use crate::shader::{AttributeSlot, MAX_PACKETS, Vec4};
use crate::simd::*;
use crate::threads::{ExecutionContext, parallel_for_each_with};

const PACKETS_PER_JOB: usize = 128;

/// The post-transform vertex buffer of a batch: one array per vec4 attribute slot, with the
/// position in array 0. One 16-byte load fetches one slot of one vertex.
#[derive(Default)]
pub(super) struct VertexStore(Vec<Vec<u32>>);

/// The slot arrays of a filled [`VertexStore`]. A vertex's index in them is its *address*.
#[derive(Clone, Copy)]
pub(super) struct ShadedVertices<'a>(pub(super) &'a [&'a [[f32; 4]]]);

impl ShadedVertices<'_> {
    /// The homogeneous screen-space positions of 16 vertices. `addresses` must be below 2^30.
    #[inline(always)]
    pub(super) fn gather_positions<S: Simd>(self, addresses: u32x16<S>) -> Vec4<S> {
        Vec4::gather(self.0[0], addresses)
    }
}

impl VertexStore {
    /// Runs the vertex shaders of `batch`, and returns the slot arrays.
    pub(super) fn shade_batch(
        &mut self,
        context: ExecutionContext,
        draws: &[PreparedDraw<'_>],
        batch: &Batch,
    ) -> Vec<&[[f32; 4]]> {
        let packet_count = batch.totals.packets;
        self.0.resize_with(self.0.len().max(batch.max_slot_count), Vec::new);
        let mut arrays = Vec::from_iter(self.0[..batch.max_slot_count].iter_mut().map(|words| {
            // Allocate `u32`s and align by hand: the allocator zeroes plain words lazily, but
            // writes every page of an over-aligned allocation.
            let required_len = (4 * packet_count + 1) * LANES;
            if words.len() < required_len {
                *words = vec![0; required_len + required_len / 8];
            }
            &mut bytemuck::pod_align_to_mut::<u32, [AlignedU32x16; 4]>(words).1[..packet_count]
        }));

        let chunks = arrays.iter_mut().map(|array| array.chunks_mut(PACKETS_PER_JOB));
        let mut chunks = Vec::from_iter(chunks);
        let jobs = (0..packet_count)
            .step_by(PACKETS_PER_JOB)
            .map(|first| (first, chunks.iter_mut().flat_map(Iterator::next).collect()));
        let jobs: Vec<(usize, Vec<_>)> = jobs.collect();
        let mut scratches = vec![Vec::new(); context.thread_count_for(40 * packet_count as u64)];
        parallel_for_each_with(&mut scratches, jobs.into_iter(), |scratch, (first, mut arrays)| {
            let job_packets = first..packet_count.min(first + PACKETS_PER_JOB);
            for (range, packets) in batch.iter_overlaps(|counts| counts.packets, job_packets) {
                let draw = &draws[range.draw_index];
                let slots = draw.layout.scratch_slots(scratch);
                for packet in packets.clone().step_by(MAX_PACKETS) {
                    let [start, end] =
                        [packet, packets.end.min(packet + MAX_PACKETS)].map(|packet| {
                            range.vertices.end.min(range.vertices.start + LANES * packet)
                        });
                    shade_consecutive(context.level, draw, range.instance, start..end, slots);
                    let offset = range.offsets.packets + packet - first;
                    let destination = offset..offset + (end - start).div_ceil(LANES);
                    dispatch!(context.level, simd => {
                        store_vertices(simd, draw, slots, &mut arrays, destination);
                    });
                }
            }
        });
        arrays.into_iter().map(|array| bytemuck::cast_slice(array)).collect()
    }
}

/// Runs the vertex shader on up to `MAX_PACKETS` packets of consecutive `vertices`. Inactive lanes
/// repeat the last vertex.
pub(super) fn shade_consecutive(
    level: Level,
    draw: &PreparedDraw<'_>,
    instance: u32,
    vertices: Range<usize>,
    slots: &mut [AttributeSlot],
) {
    let mut indices = [AlignedU32x16::ZERO; MAX_PACKETS];
    dispatch!(level, simd => for (packet, first) in indices.iter_mut().zip((0..).step_by(LANES)) {
        let last = vertices.len() as i32 - 1;
        *packet = (lane_indices(simd) + first).min(last).cast_unsigned().into();
    });
    let indices = &indices[..vertices.len().div_ceil(LANES)];
    let fetch = VertexFetch { mesh: draw.mesh, instance, base_vertex: vertices.start, indices };
    draw.program.shade_vertices(level, &fetch, slots);
}

/// Applies the viewport transform, and transposes `slots` from SoA to one vec4 per vertex in the
/// packets `destination` of `arrays`.
#[inline(always)]
fn store_vertices<S: Simd>(
    simd: S,
    draw: &PreparedDraw<'_>,
    slots: &[AttributeSlot],
    arrays: &mut [&mut [[AlignedU32x16; 4]]],
    destination: Range<usize>,
) {
    for (i, (slot, array)) in slots[..draw.stored_slot_count()].iter().zip(arrays).enumerate() {
        for (packet, stored) in (0..MAX_PACKETS).zip(&mut array[destination.clone()]) {
            let values = Vec4::from_slot(simd, slot, packet);
            let values = if i == 0 { draw.apply_viewport(values) } else { values };
            let [a, b, c, d] = interleave_quads(values.to_bits());
            *stored = [a.into(), b.into(), c.into(), d.into()];
        }
    }
}
