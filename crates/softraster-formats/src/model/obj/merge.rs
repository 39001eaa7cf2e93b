//! Concatenation of the parsed chunks of an OBJ file.

use std::collections::HashMap;
use std::iter::repeat_n;

use softraster::Color;

use super::parse::ParsedChunk;
use crate::model::polygon_mesh::{IndexedAttribute, NO_INDEX, PolygonMesh, PrimitiveList};

/// Returns the merged mesh, and the name of each of its material indices. There is at least one
/// name; it is empty for geometry that precedes any `usemtl`.
pub(super) fn merge_chunks(chunks: Vec<ParsedChunk<'_>>) -> (PolygonMesh, Vec<&[u8]>) {
    let (mut names, mut indices_by_name) = (Vec::new(), HashMap::new());
    let mut intern_name = |name| {
        *indices_by_name.entry(name).or_insert_with(|| {
            names.push(name);
            names.len() as u32 - 1
        })
    };
    let (mut material_indices, mut lists) = (Vec::new(), HashMap::<_, Vec<u32>>::new());
    for chunk in &chunks {
        for &(name, face_count) in chunk.material_runs.iter().filter(|&&(_, count)| count > 0) {
            material_indices.extend(repeat_n(intern_name(name), face_count));
        }
        for list in &chunk.lines_and_points {
            let key = (list.topology, intern_name(list.material));
            lists.entry(key).or_default().extend(&list.position_indices);
        }
    }
    let mut lines_and_points =
        Vec::from_iter(lists.into_iter().map(|((topology, material), position_indices)| {
            PrimitiveList { topology, material, position_indices }
        }));
    lines_and_points.sort_by_key(|list| (list.material, list.topology.corners()));
    if names.is_empty() {
        names.push(&[]);
    }

    let mut mesh = PolygonMesh {
        positions: concat(&chunks, |chunk| &chunk.positions),
        position_indices: concat(&chunks, |chunk| &chunk.indices[0]),
        face_sizes: concat(&chunks, |chunk| &chunk.face_sizes),
        material_indices,
        lines_and_points,
        ..PolygonMesh::default()
    };
    let concat_indices = |i: usize| {
        concat_padded(&chunks, |chunk| (&chunk.indices[i], chunk.indices[0].len()), NO_INDEX)
    };
    mesh.uvs = build_attribute(concat(&chunks, |chunk| &chunk.uvs), concat_indices(1), &mesh);
    mesh.normals =
        build_attribute(concat(&chunks, |chunk| &chunk.normals), concat_indices(2), &mesh);
    mesh.colors.values =
        concat_padded(&chunks, |chunk| (&chunk.colors, chunk.positions.len()), Color::WHITE);
    (mesh, names)
}

fn concat<'a, T: Copy>(
    chunks: &[ParsedChunk<'a>],
    get_values: impl for<'c> Fn(&'c ParsedChunk<'a>) -> &'c [T],
) -> Vec<T> {
    Vec::from_iter(chunks.iter().map(get_values)).concat()
}

/// Concatenates the slices from `get_values`, each extended with `padding` to the length that is
/// returned with it. If every slice is empty, the result is empty.
fn concat_padded<'a, T: Copy>(
    chunks: &[ParsedChunk<'a>],
    get_values: impl for<'c> Fn(&'c ParsedChunk<'a>) -> (&'c [T], usize),
    padding: T,
) -> Vec<T> {
    let mut merged = Vec::new();
    if chunks.iter().any(|chunk| !get_values(chunk).0.is_empty()) {
        for (values, padded_len) in chunks.iter().map(get_values) {
            merged.extend(values);
            merged.extend(repeat_n(padding, padded_len - values.len()));
        }
    }
    merged
}

/// Drops `indices` if they equal the position indices of `mesh`, and drops an attribute that has no
/// values or that no corner uses.
fn build_attribute<T>(
    values: Vec<T>,
    indices: Vec<u32>,
    mesh: &PolygonMesh,
) -> IndexedAttribute<T> {
    if indices == mesh.position_indices && values.len() == mesh.positions.len() {
        IndexedAttribute { values, indices: Vec::new() }
    } else if indices.is_empty() || values.is_empty() {
        IndexedAttribute { values: Vec::new(), indices: Vec::new() }
    } else {
        IndexedAttribute { values, indices }
    }
}
