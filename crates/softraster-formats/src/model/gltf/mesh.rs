//! Conversion of glTF mesh primitives to [`Mesh`]es.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use softraster::glam::{DVec3, Vec3, Vec4};
use softraster::{Color, Influence, Mesh, MorphTarget, UvSet};

use super::accessor::Accessor;
use super::asset::Asset;
use super::draco::DracoMesh;
use super::indices::{TRIANGLES, compact_indices, convert_to_list};
use super::json::{self, get_item};
use super::texture::list_uv_sets;
use crate::model::Result;
use crate::model::attributes::with_attribute;
use crate::model::error::{bail, try_collect_ordered};
use crate::model::origin::recenter_positions;

pub(super) struct Primitive {
    pub(super) mesh: Mesh,
    /// The origin that the mesh's positions are relative to.
    pub(super) origin: DVec3,
    pub(super) material_index: Option<usize>,
}

/// Maps a mesh index to the mesh's primitives.
pub(super) type Meshes = BTreeMap<usize, Vec<Primitive>>;

/// Reads the meshes with `mesh_indices`, and their primitives, in parallel.
pub(super) fn read_meshes(asset: &Asset<'_>, mesh_indices: &BTreeSet<usize>) -> Result<Meshes> {
    let read_mesh = |&index: &usize| {
        let primitives = asset.document.meshes[index].primitives.par_iter();
        let primitives = try_collect_ordered(primitives.map(|json| read_primitive(asset, json)))
            .map_err(|error| error.with_location(format_args!("mesh {index}")))?;
        Ok((index, primitives.into_iter().flatten().collect()))
    };
    Ok(try_collect_ordered(mesh_indices.par_iter().map(read_mesh))?.into_iter().collect())
}

/// Returns `None` for a primitive without positions, which the specification says to skip.
fn read_primitive(asset: &Asset<'_>, primitive: &json::Primitive) -> Result<Option<Primitive>> {
    let draco = primitive.extensions.draco.as_ref();
    let draco =
        draco.map(|json| DracoMesh::decode(asset.load_view(json.buffer_view)?, asset.budget));
    let draco = draco.transpose()?;
    let (mode, indices) = match (&draco, primitive.indices) {
        (Some(draco), _) => (TRIANGLES, Some(draco.read_indices())),
        (None, Some(index)) => (primitive.mode, Some(asset.load_accessor(index)?.read_indices()?)),
        (None, None) => (primitive.mode, None),
    };
    let mut reader = VertexReader { asset, primitive, draco, vertex_count: 0, subset: None };
    let Some(positions) = reader.load_accessor("POSITION")? else { return Ok(None) };
    reader.vertex_count = positions.count;
    let (topology, mut indices) = convert_to_list(mode, indices, positions.count, asset.budget)?;
    if let Some(indices) = &mut indices {
        reader.subset = compact_indices(indices, positions.count)?;
    }

    let mut positions = reader.read_values(&positions, "POSITION")?;
    // Only a rigid mesh is recentered: skinning transforms the original positions, and morph
    // weights apply to the mesh's own node, not to the child node that would restore the offset.
    let is_rigid = primitive.targets.is_empty() && !primitive.attributes.contains_key("JOINTS_0");
    let origin = if is_rigid { recenter_positions(&mut positions) } else { DVec3::ZERO };
    let mesh = match indices {
        Some(indices) => Mesh::indexed(topology, positions, indices)?,
        None => Mesh::new(topology, positions),
    };
    let mesh = reader.read_skin_and_morph_targets(reader.read_shading_attributes(mesh)?)?;
    Ok(Some(Primitive { mesh, origin, material_index: primitive.material }))
}

/// Reads the vertex attributes of one primitive.
struct VertexReader<'a> {
    asset: &'a Asset<'a>,
    primitive: &'a json::Primitive,
    draco: Option<DracoMesh<'a>>,
    /// The element count of the `POSITION` accessor.
    vertex_count: usize,
    /// The vertices to read, or `None` for all. Many primitives may share one large accessor.
    subset: Option<Vec<u32>>,
}

impl<'a> VertexReader<'a> {
    /// Returns the accessor for the attribute `semantic`, or `None` if the primitive lacks it.
    fn load_accessor(&self, semantic: &str) -> Result<Option<Accessor<'a>>> {
        let Some(&index) = self.primitive.attributes.get(semantic) else { return Ok(None) };
        let extension = self.primitive.extensions.draco.as_ref();
        match (&self.draco, extension.and_then(|json| json.attributes.get(semantic))) {
            (Some(draco), Some(&id)) => draco
                .read_attribute(id, get_item(&self.asset.document.accessors, index, "accessor")?),
            _ => self.asset.load_accessor(index),
        }
        .map(Some)
    }

    fn read_values<const N: usize, T: From<[f32; N]>>(
        &self,
        accessor: &Accessor<'_>,
        semantic: &str,
    ) -> Result<Vec<T>> {
        let (count, expected) = (accessor.count, self.vertex_count);
        if count < expected {
            bail!("attribute {semantic} has {count} elements, expected {expected}");
        }
        match &self.subset {
            Some(subset) => accessor.gather_elements(subset.iter().map(|&index| index as usize)),
            None => accessor.gather_elements(0..self.vertex_count),
        }
    }

    fn read_attribute<const N: usize, T: From<[f32; N]>>(
        &self,
        semantic: &str,
    ) -> Result<Option<Vec<T>>> {
        let accessor = self.load_accessor(semantic)?;
        accessor.map(|accessor| self.read_values(&accessor, semantic)).transpose()
    }

    fn read_normalized_attribute(&self, semantic: &str) -> Result<Option<Vec<Vec4>>> {
        let accessor = self.load_accessor(semantic)?.map(Accessor::into_normalized);
        accessor.map(|accessor| self.read_values(&accessor, semantic)).transpose()
    }

    /// Adds normals and colors, and the tangents and texture coordinates that the material uses.
    fn read_shading_attributes(&self, mesh: Mesh) -> Result<Mesh> {
        let mut mesh = with_attribute(mesh, self.read_attribute("NORMAL")?, Mesh::with_normals)?;
        let colors = self.read_normalized_attribute("COLOR_0")?;
        let colors = colors.map(|linear| linear.into_par_iter().map(Color::from_linear).collect());
        mesh = with_attribute(mesh, colors, Mesh::with_colors)?;
        let Some(material_index) = self.primitive.material else { return Ok(mesh) };
        let material = get_item(&self.asset.document.materials, material_index, "material")?;
        if material.normal_texture.is_some() && mesh.normals().is_some() {
            mesh = with_attribute(mesh, self.read_attribute("TANGENT")?, Mesh::with_tangents)?;
        }
        for (set, index) in [UvSet::First, UvSet::Second].into_iter().zip(list_uv_sets(material)) {
            let uvs = self.read_attribute(&format!("TEXCOORD_{index}"))?;
            mesh = with_attribute(mesh, uvs, |mesh, uvs| mesh.with_uvs(set, uvs))?;
        }
        Ok(mesh)
    }

    fn read_skin_and_morph_targets(&self, mut mesh: Mesh) -> Result<Mesh> {
        for set in 0.. {
            let joints = self.read_attribute::<4, [f32; 4]>(&format!("JOINTS_{set}"))?;
            let weights = self.read_normalized_attribute(&format!("WEIGHTS_{set}"))?;
            let Some((joints, weights)) = joints.zip(weights) else { break };
            let influences = joints.into_iter().zip(weights).map(|(joints, weights)| Influence {
                joints: joints.map(|joint| joint as u16),
                weights: weights.into(),
            });
            mesh = mesh.with_influences(influences.collect())?;
        }
        for target in &self.primitive.targets {
            let read_deltas = |semantic: &str| -> Result<Vec<Vec3>> {
                let Some(&index) = target.get(semantic) else { return Ok(Vec::new()) };
                self.read_values(&self.asset.load_accessor(index)?, semantic)
            };
            mesh = mesh.with_morph_target(MorphTarget {
                positions: read_deltas("POSITION")?,
                normals: read_deltas("NORMAL")?,
                tangents: read_deltas("TANGENT")?,
            })?;
        }
        Ok(mesh)
    }
}
