//! Validation and traversal of the node hierarchy, and selection of the scene to draw.

use std::collections::BTreeSet;

use super::json::{self, Document, get_item};
use crate::limits::MAX_NODE_DEPTH;
use crate::model::error::bail;
use crate::model::{Error, Result};

/// A node index, and the index of the node's parent.
type NodeAndParent = (usize, Option<usize>);

/// The forest of all nodes. It includes nodes outside the selected scene, which may be skin joints.
pub(super) struct Hierarchy<'a> {
    document: &'a Document,
    /// All nodes in depth-first preorder, so that each parent precedes its children.
    pub(super) preorder: Vec<NodeAndParent>,
    /// For each node, whether it is in the selected scene.
    is_visible: Vec<bool>,
}

impl<'a> Hierarchy<'a> {
    pub(super) fn new(document: &'a Document) -> Result<Self> {
        let (nodes, preorder) = (&document.nodes, traverse_preorder(&document.nodes)?);
        let roots = select_scene_roots(document, &preorder)?;
        let mut is_visible = vec![roots.is_none(); nodes.len()];
        for &root in roots.unwrap_or_default() {
            get_item(nodes, root, "node")?;
            is_visible[root] = true;
        }
        for &(index, parent) in &preorder {
            is_visible[index] |= parent.is_some_and(|parent| is_visible[parent]);
        }
        Ok(Self { document, preorder, is_visible })
    }

    pub(super) fn visible_nodes(&self) -> impl Iterator<Item = (usize, &'a json::Node)> {
        self.document.nodes.iter().enumerate().filter(|&(index, _)| self.is_visible[index])
    }

    /// Returns whether no visible node has a mesh. Every mesh is then drawn once, untransformed.
    pub(super) fn is_mesh_library(&self) -> bool {
        self.visible_nodes().all(|(_, node)| node.mesh.is_none())
    }

    /// Returns the validated indices of the meshes to draw.
    pub(super) fn list_used_meshes(&self) -> Result<BTreeSet<usize>> {
        let meshes = &self.document.meshes;
        if self.is_mesh_library() {
            return Ok((0..meshes.len()).collect());
        }
        let indices = self.visible_nodes().filter_map(|(_, node)| node.mesh);
        indices.map(|index| get_item(meshes, index, "mesh").map(|_| index)).collect()
    }
}

/// Lists `nodes` in depth-first preorder. Rejects a cycle, and a node with two parents, because the
/// number of instances could then grow exponentially with the depth.
fn traverse_preorder(nodes: &[json::Node]) -> Result<Vec<NodeAndParent>> {
    let mut parents = vec![None; nodes.len()];
    for (index, node) in nodes.iter().enumerate() {
        for &child in &node.children {
            if let Some(other) = get_item(&parents, child, "node")?.filter(|&other| other != index)
            {
                bail!("node {child} is a child of both node {other} and node {index}");
            }
            parents[child] = Some(index);
        }
    }
    // A root has depth 1, and an unvisited node has depth 0.
    let (mut preorder, mut depths) = (Vec::new(), vec![0; nodes.len()]);
    let mut stack = Vec::from_iter((0..nodes.len()).rev().filter(|&i| parents[i].is_none()));
    while let Some(index) = stack.pop() {
        if depths[index] == 0 {
            depths[index] = 1 + parents[index].map_or(0, |parent| depths[parent]);
            Error::check_count(depths[index], MAX_NODE_DEPTH, "levels of node nesting")?;
            preorder.push((index, parents[index]));
            stack.extend(nodes[index].children.iter().rev());
        }
    }
    if let Some(index) = depths.iter().position(|&depth| depth == 0) {
        bail!("the ancestors of node {index} form a cycle");
    }
    Ok(preorder)
}

/// Returns the root nodes of the default scene or, if it has no mesh, of the first scene that has
/// one. Returns `None` if no scene has a mesh.
fn select_scene_roots<'a>(
    Document { nodes, scenes, scene, .. }: &'a Document,
    preorder: &[NodeAndParent],
) -> Result<Option<&'a [usize]>> {
    let mut subtree_has_mesh = Vec::from_iter(nodes.iter().map(|node| node.mesh.is_some()));
    for &(index, parent) in preorder.iter().rev() {
        if let Some(parent) = parent {
            subtree_has_mesh[parent] |= subtree_has_mesh[index];
        }
    }
    let default = scene.filter(|_| !scenes.is_empty()).map(|i| get_item(scenes, i, "scene"));
    let candidates = default.transpose()?.into_iter().chain(scenes);
    // An out-of-range root also selects its scene, so that the caller reports the error.
    let is_selectable = |&root: &usize| subtree_has_mesh.get(root) != Some(&false);
    Ok(candidates.map(|scene| &scene.nodes[..]).find(|roots| roots.iter().any(is_selectable)))
}
