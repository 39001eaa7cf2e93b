//! Construction of a [`World`](softraster::World) from the document's nodes.

use std::collections::BTreeMap;
use std::sync::Arc;

use softraster::glam::{Affine3A, DAffine3, DMat4, DVec3};
use softraster::{Node, NodeId, Part, Skin};

use super::asset::Asset;
use super::hierarchy::Hierarchy;
use super::json::{self, get_item};
use super::material::Materials;
use super::mesh::Meshes;
use super::node::{convert_camera, convert_light, create_node, read_instances};
use crate::limits::{MAX_LIGHTS, MAX_PARTS, MAX_PRIMITIVES};
use crate::model::{Error, Model, Result};

/// Returns the model, and the [`NodeId`] for each node index of the document.
pub(super) fn build_scene(
    asset: &Asset<'_>,
    hierarchy: &Hierarchy<'_>,
    meshes: &Meshes,
    materials: &Materials,
) -> Result<(Model, Vec<NodeId>)> {
    check_scene_limits(asset, hierarchy, meshes)?;
    let (mut model, mut node_ids) = (Model::default(), BTreeMap::new());
    for &(index, parent) in &hierarchy.preorder {
        let node = create_node(&asset.document.nodes[index]);
        let id = match parent {
            Some(parent) => model.world.add_child(node_ids[&parent], node),
            None => model.world.add(node),
        };
        node_ids.insert(index, id);
    }
    let (node_ids, skins) = (Vec::from_iter(node_ids.into_values()), BTreeMap::new());
    let mut builder = SceneBuilder { asset, meshes, materials, node_ids, skins, model };
    for (index, node) in hierarchy.visible_nodes() {
        let result = builder.populate_node(index, node);
        result.map_err(|error| error.with_location(format_args!("node {index}")))?;
    }
    if hierarchy.is_mesh_library() {
        for &mesh_index in meshes.keys() {
            let id = builder.model.world.add(Node::default());
            builder.add_mesh(id, mesh_index);
        }
    }
    Ok((builder.model, builder.node_ids))
}

/// Checks the numbers of parts, primitives and lights after instancing, before any is allocated.
fn check_scene_limits(asset: &Asset<'_>, hierarchy: &Hierarchy<'_>, meshes: &Meshes) -> Result<()> {
    let (mut part_count, mut primitive_count) = (0_u64, 0_u64);
    for (_, node) in hierarchy.visible_nodes() {
        let Some(parts) = node.mesh.map(|index| &meshes[&index]) else { continue };
        let accessors = node.extensions.instancing.iter().flat_map(|json| json.attributes.values());
        let counts =
            accessors.filter_map(|&index| Some(asset.document.accessors.get(index)?.count));
        let instance_count = counts.fold(1, usize::max) as u64;
        let instanced_parts = instance_count.saturating_mul(parts.len().max(1) as u64);
        part_count = part_count.saturating_add(instanced_parts);
        Error::check_count(part_count, MAX_PARTS, "parts, counting all instances")?;
        // No overflow: there are at most `MAX_PARTS` < 2^23 parts, and the memory budget limits
        // each to fewer than 2^34 primitives.
        let per_instance: u64 = parts.iter().map(|part| part.mesh.primitive_count() as u64).sum();
        primitive_count += instance_count * per_instance;
    }
    let description = "triangles, lines and points, counting all instances";
    Error::check_count(primitive_count, MAX_PRIMITIVES, description)?;
    let lights = hierarchy.visible_nodes().filter(|(_, node)| node.extensions.light.is_some());
    Error::check_count(lights.count() as u64, MAX_LIGHTS, "lights")?;
    asset.budget.charge(part_count as usize, size_of::<Part>())
}

struct SceneBuilder<'a> {
    asset: &'a Asset<'a>,
    meshes: &'a Meshes,
    materials: &'a Materials,
    /// The id for each node index.
    node_ids: Vec<NodeId>,
    /// The skins loaded so far, by skin index.
    skins: BTreeMap<usize, Arc<Skin>>,
    model: Model,
}

impl SceneBuilder<'_> {
    /// Attaches the skin, light, camera, morph weights, instances and mesh of node `index`.
    fn populate_node(&mut self, index: usize, json: &json::Node) -> Result<()> {
        let (&Asset { document, budget, .. }, id) = (self.asset, self.node_ids[index]);
        let skin_index = json.skin.filter(|_| json.mesh.is_some());
        let skin = skin_index.map(|index| self.load_skin(index)).transpose()?;
        // The renderer computes separate joint matrices for each node that uses the skin.
        budget.charge(skin.as_ref().map_or(0, |skin| skin.0.len()), size_of::<Affine3A>())?;
        let node = &mut self.model.world[id];
        node.skin = skin;
        if let Some(json::NodeLight { light: index }) = json.extensions.light {
            node.light =
                convert_light(get_item(&document.extensions.lights.lights, index, "light")?);
        }
        if let Some(index) = json.camera {
            let camera = get_item(&document.cameras, index, "camera")?;
            node.camera = Some(convert_camera(camera));
            let name = camera.name.as_deref().unwrap_or_default();
            budget.charge(name.len(), 1)?;
            self.model.cameras.push((name.to_owned(), id));
        }
        if let Some(mesh_index) = json.mesh {
            let weights = json.weights.as_ref().unwrap_or(&document.meshes[mesh_index].weights);
            budget.charge(weights.len(), size_of::<f32>())?;
            node.weights = weights.clone();
            if let Some(instancing) = &json.extensions.instancing {
                node.instances = read_instances(self.asset, instancing)?;
            }
            self.add_mesh(id, mesh_index);
        }
        Ok(())
    }

    /// Adds each primitive of a mesh to node `id`. A recentered primitive gets a child node, whose
    /// transform or instance transforms restore the offset.
    fn add_mesh(&mut self, id: NodeId, mesh_index: usize) {
        let world = &mut self.model.world;
        for primitive in &self.meshes[&mesh_index] {
            let material = self.materials[&primitive.material_index].clone();
            let part = Part { mesh: primitive.mesh.clone(), material };
            if primitive.origin == DVec3::ZERO {
                world[id].parts.push(part);
                continue;
            }
            let offset = DAffine3::from_translation(primitive.origin);
            let instances = world[id].instances.iter().map(|&instance| instance * offset);
            let instances = Vec::from_iter(instances);
            let matrix = if instances.is_empty() { offset } else { DAffine3::IDENTITY };
            world.add_child(id, Node { parts: vec![part], instances, matrix, ..Node::default() });
        }
    }

    /// Returns skin `index`, cached. A joint without an inverse bind matrix gets the identity.
    fn load_skin(&mut self, index: usize) -> Result<Arc<Skin>> {
        if let Some(skin) = self.skins.get(&index) {
            return Ok(skin.clone());
        }
        let json = get_item(&self.asset.document.skins, index, "skin")?;
        let matrices: Vec<[f32; 16]> = match json.inverse_bind_matrices {
            Some(accessor) => self.asset.load_accessor(accessor)?.read_elements()?,
            None => Vec::new(),
        };
        let joints = json.joints.iter().enumerate().map(|(i, &node_index)| {
            let inverse_bind = matrices.get(i).map_or(DAffine3::IDENTITY, |columns| {
                DAffine3::from_mat4(DMat4::from_cols_array(&columns.map(f64::from)))
            });
            Ok((*get_item(&self.node_ids, node_index, "node")?, inverse_bind))
        });
        let skin = Arc::new(Skin(joints.collect::<Result<_>>()?));
        Ok(self.skins.entry(index).or_insert(skin).clone())
    }
}
