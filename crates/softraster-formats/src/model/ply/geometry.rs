//! Conversion of the `vertex`, `face`, `tristrips` and `edge` elements to a [`PolygonMesh`].

use std::iter::{repeat, repeat_n};

use softraster::Topology;
use softraster::glam::{DVec3, Vec2};

use super::color::ColorLayout;
use super::header::{Encoding, Header, LineLayout};
use super::rows::{ElementRows, Row, skip_to_token};
use crate::model::attributes::flip_v;
use crate::model::error::bail;
use crate::model::origin::{SAMPLE_COUNT, estimate_origin};
use crate::model::polygon::triangulate_strip;
use crate::model::polygon_mesh::{IndexedAttribute, NO_INDEX, PolygonMesh, PrimitiveList};
use crate::model::{Error, Result};

/// The names in use for the list of vertex indices.
const INDEX_LIST_NAMES: [&str; 3] = ["vertex_indices", "vertex_index", "vertex_ids"];

/// Reads the body with `encoding`, which overrides the header's.
pub(super) fn read_geometry(header: &Header<'_>, encoding: Encoding) -> Result<PolygonMesh> {
    let (elements, mut body) = (&header.elements, header.body);
    // Free-form text has no row delimiters, so a missing or extra value is detectable only at the
    // end of the file, and every element must be scanned.
    let is_free_form = encoding == Encoding::Ascii(LineLayout::FreeForm);
    let last_required = elements.iter().rposition(|element| {
        is_free_form || matches!(&element.name[..], "vertex" | "face" | "tristrips" | "edge")
    });
    let required = elements[..last_required.map_or(0, |index| index + 1)].iter();
    let scanned = required.map(|element| ElementRows::scan(element, encoding, &mut body));
    let scanned = scanned.collect::<Result<Vec<_>>>()?;
    if is_free_form && skip_to_token(&mut body) {
        return Err(body.error_expected("end of file"));
    }
    let find_rows = |name: &str| {
        scanned.iter().find(|rows| rows.element.name == name && rows.element.count > 0)
    };

    let mut mesh = read_vertices(find_rows("vertex").ok_or(Error::Empty)?)?;
    if let Some(rows) = find_rows("face") {
        add_faces(&mut mesh, rows, header.texture_names.len())?;
    } else if let Some(rows) = find_rows("tristrips") {
        add_strips(&mut mesh, rows)?;
    }
    // In a file with faces, the edges are those of the faces, so they are redundant.
    if let Some(rows) = find_rows("edge").filter(|_| mesh.position_indices.is_empty()) {
        add_edges(&mut mesh, rows)?;
    }
    check_indices(&mesh)?;
    Ok(mesh)
}

/// Fails at the first position index that is out of range, and names its edge, triangle or face.
fn check_indices(mesh: &PolygonMesh) -> Result<()> {
    let (edges, vertex_count) = (mesh.lines_and_points.first(), mesh.positions.len());
    let indices = edges.map_or(&mesh.position_indices, |edges| &edges.position_indices);
    let is_valid = |index: u32| (index as usize) < vertex_count;
    // The maximum is tested first because it vectorizes, unlike a search with an early exit.
    if indices.iter().copied().max().is_none_or(is_valid) {
        return Ok(());
    }
    let offset = indices.iter().take_while(|&&index| is_valid(index)).count();
    let face_ends = mesh.face_sizes.iter().scan(0, |end, &size| {
        *end += size as usize;
        Some(*end)
    });
    let location = match (edges, &mesh.face_sizes[..]) {
        (Some(_), _) => format!("edge {}", offset / 2 + 1),
        (_, []) => format!("strip triangle {}", offset / 3 + 1),
        _ => format!("face {}", face_ends.take_while(|&end| end <= offset).count() + 1),
    };
    match indices[offset] {
        NO_INDEX => bail!("{location}: vertex index is negative"),
        index => bail!("{location}: index {index} is out of range for {vertex_count} vertices"),
    }
}

fn read_vertices(rows: &ElementRows<'_>) -> Result<PolygonMesh> {
    let element = rows.element;
    let Some([x, y]) = element.find_scalars(&[["x", "y"]]) else {
        bail!("element \"vertex\" lacks the property x or y");
    };
    let z = element.find_scalars(&[["z"]]);
    let read_position = |Row { scalars, .. }: &Row| {
        DVec3::new(scalars[x], scalars[y], z.map_or(0.0, |[z]| scalars[z]))
    };
    let normal = element.find_scalars(&[["nx", "ny", "nz"], ["normal_x", "normal_y", "normal_z"]]);
    let uv_names = [["s", "t"], ["u", "v"], ["texture_u", "texture_v"], ["texture_s", "texture_t"]];
    let (uv, color_layout) = (element.find_scalars(&uv_names), ColorLayout::detect(rows)?);
    let mut sample = Vec::new();
    rows.visit_sample(SAMPLE_COUNT, |row| sample.push(read_position(row)))?;
    let origin = estimate_origin(sample);

    let batches = rows.fold_batches(|batch: &mut PolygonMesh, row| {
        batch.positions.push((read_position(row) - origin).as_vec3());
        let normal = normal.map(|columns| DVec3::from(columns.map(|i| row.scalars[i])).as_vec3());
        batch.normals.values.extend(normal);
        batch.uvs.values.extend(uv.map(|columns| flip_v(columns.map(|i| row.scalars[i]))));
        batch.colors.values.extend(color_layout.map(|layout| layout.read_color(row)));
    })?;
    Ok(PolygonMesh { origin, ..merge_batches(batches) })
}

fn add_faces(mesh: &mut PolygonMesh, rows: &ElementRows<'_>, texture_count: usize) -> Result<()> {
    let element = rows.element;
    let find_any_list = || element.properties.iter().position(|property| property.is_list());
    let Some(index_list) = element.find_list(&INDEX_LIST_NAMES).or_else(find_any_list) else {
        bail!("element \"face\" has no list of vertex indices");
    };
    let uv_list = element.find_list(&["texcoord"]).filter(|_| texture_count > 0);
    let texture_column = element.find_scalars(&[["texnumber"]]).filter(|_| texture_count > 1);
    // MeshLab writes both vertex and face colors, and displays the vertex colors unless all are
    // equal.
    let color_layout = ColorLayout::detect(rows)?
        .filter(|_| mesh.colors.values.windows(2).all(|pair| pair[0] == pair[1]));
    let faces = merge_batches(rows.fold_batches(|batch: &mut PolygonMesh, row| {
        let indices = &row.lists[index_list];
        batch.position_indices.extend(indices.iter().map(to_index));
        batch.face_sizes.push(indices.len() as u32);
        let texture = texture_column.map(|[i]| row.scalars[i] as u32);
        batch.material_indices.extend(texture.map(|index| index.min(texture_count as u32 - 1)));
        batch.colors.values.extend(color_layout.map(|layout| layout.read_color(row)));
        if let Some(uv_list) = uv_list {
            let uvs = row.lists[uv_list].as_chunks().0.iter().map(|&uv| flip_v(uv));
            batch.uvs.values.extend(uvs.chain(repeat(Vec2::ZERO)).take(indices.len()));
        }
    })?);
    if uv_list.is_some() {
        let indices = (0..faces.position_indices.len() as u32).collect();
        mesh.uvs = IndexedAttribute { indices, ..faces.uvs };
    }
    if color_layout.is_some() {
        let sizes = (0..).zip(&faces.face_sizes);
        let indices = sizes.flat_map(|(face, &size)| repeat_n(face, size as usize)).collect();
        mesh.colors = IndexedAttribute { indices, ..faces.colors };
    }
    mesh.position_indices = faces.position_indices;
    mesh.face_sizes = faces.face_sizes;
    mesh.material_indices = faces.material_indices;
    Ok(())
}

/// Reads Stanford triangle strips, whose primitive restart index is -1.
fn add_strips(mesh: &mut PolygonMesh, rows: &ElementRows<'_>) -> Result<()> {
    let Some(index_list) = rows.element.find_list(&INDEX_LIST_NAMES) else {
        bail!("element \"tristrips\" has no list of vertex indices");
    };
    let batches = rows.fold_batches(|indices: &mut Vec<u32>, row| {
        for strip in row.lists[index_list].split(|&index| index < 0.0) {
            indices.extend(triangulate_strip(&Vec::from_iter(strip.iter().map(to_index))));
        }
    });
    mesh.position_indices = batches?.concat();
    Ok(())
}

fn add_edges(mesh: &mut PolygonMesh, rows: &ElementRows<'_>) -> Result<()> {
    if let Some(columns) = rows.element.find_scalars(&[["vertex1", "vertex2"], ["v1", "v2"]]) {
        let batches = rows.fold_batches(|indices: &mut Vec<u32>, row| {
            indices.extend(columns.map(|i| to_index(&row.scalars[i])));
        });
        let (topology, position_indices) = (Topology::Lines, batches?.concat());
        mesh.lines_and_points.push(PrimitiveList { topology, material: 0, position_indices });
    }
    Ok(())
}

/// Maps a negative value or NaN to [`NO_INDEX`].
fn to_index(&value: &f64) -> u32 {
    if value >= 0.0 { value as u32 } else { NO_INDEX }
}

fn merge_batches(batches: Vec<PolygonMesh>) -> PolygonMesh {
    let mut merged = PolygonMesh::default();
    for batch in batches {
        merged.positions.extend(batch.positions);
        merged.normals.values.extend(batch.normals.values);
        merged.uvs.values.extend(batch.uvs.values);
        merged.colors.values.extend(batch.colors.values);
        merged.position_indices.extend(batch.position_indices);
        merged.face_sizes.extend(batch.face_sizes);
        merged.material_indices.extend(batch.material_indices);
    }
    merged
}
