//! Index buffers: conversion to list topologies, and removal of unreferenced vertices.

use softraster::Topology;

use super::budget::Budget;
use crate::model::Result;
use crate::model::attributes::references_all_vertices;
use crate::model::error::bail;
use crate::model::polygon::triangulate_strip;

// The values of a primitive's `mode`.
const POINTS: u32 = 0;
const LINES: u32 = 1;
const LINE_LOOP: u32 = 2;
const LINE_STRIP: u32 = 3;
pub(super) const TRIANGLES: u32 = 4;
const TRIANGLE_STRIP: u32 = 5;
const TRIANGLE_FAN: u32 = 6;

/// Converts loops, strips and fans to line or triangle lists. A non-indexed list stays non-indexed.
pub(super) fn convert_to_list(
    mode: u32,
    indices: Option<Vec<u32>>,
    vertex_count: usize,
    budget: &Budget,
) -> Result<(Topology, Option<Vec<u32>>)> {
    let topology = match mode {
        POINTS => Topology::Points,
        LINES | LINE_LOOP | LINE_STRIP => Topology::Lines,
        TRIANGLES | TRIANGLE_STRIP | TRIANGLE_FAN => Topology::Triangles,
        _ => bail!("unknown primitive mode {mode}"),
    };
    let mut indices = match indices {
        Some(indices) => indices,
        None if matches!(mode, POINTS | LINES | TRIANGLES) => return Ok((topology, None)),
        None => {
            budget.charge(vertex_count, size_of::<[u32; 3]>())?;
            (0..vertex_count as u32).collect()
        }
    };
    if mode == LINE_LOOP {
        indices.extend(indices.first().copied());
    }
    match mode {
        LINE_LOOP | LINE_STRIP => indices = indices.windows(2).flatten().copied().collect(),
        TRIANGLE_STRIP => indices = triangulate_strip(&indices).collect(),
        TRIANGLE_FAN => {
            let edges = indices.windows(2).skip(1);
            indices = edges.flat_map(|edge| [edge[0], edge[1], indices[0]]).collect();
        }
        _ => indices.truncate(indices.len() - indices.len() % topology.corners()),
    }
    Ok((topology, Some(indices)))
}

/// Validates `indices`. If some vertices are unreferenced, remaps `indices` to count only the
/// referenced vertices, and returns the original index of each of those.
pub(super) fn compact_indices(
    indices: &mut [u32],
    vertex_count: usize,
) -> Result<Option<Vec<u32>>> {
    if let Some(index) = indices.iter().max().filter(|&&index| index as usize >= vertex_count) {
        bail!("index {index} is out of range for {vertex_count} vertices");
    }
    if references_all_vertices(indices, vertex_count) {
        return Ok(None);
    }
    let mut referenced = indices.to_vec();
    referenced.sort_unstable();
    referenced.dedup();
    for index in indices {
        *index = referenced.partition_point(|other| other < index) as u32;
    }
    Ok(Some(referenced))
}
