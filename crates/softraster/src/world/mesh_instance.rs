//! Instance expansion: from nodes to posed meshes with world transforms.

use std::ops::{Deref, Range};
use std::sync::Arc;

use glam::{Affine3A, DAffine3, DVec3};

use super::graph::World;
use super::material::Material;
use super::node::{Node, NodeId, Part, Skin};
use crate::{Bounds, Mesh};

/// One instance of one [`Part`], with skinning and morph targets applied.
#[derive(Clone, Debug)]
pub struct MeshInstance<'a> {
    part: &'a Part,
    /// The deformed mesh, if morph targets or joints change it. Instances of a part share it.
    deformed: Option<Arc<Mesh>>,
    /// The node that holds the part.
    pub node: NodeId,
    /// The index in [`Node::parts`].
    pub part_index: usize,
    /// The transform from the space of [`mesh`](Self::mesh) to world space.
    pub transform: DAffine3,
    /// Whether the transform mirrors, so that front faces wind clockwise.
    pub is_mirrored: bool,
}

impl<'a> MeshInstance<'a> {
    /// The posed mesh.
    pub fn mesh(&self) -> &Mesh {
        self.deformed.as_deref().unwrap_or(&self.part.mesh)
    }

    /// The part's material.
    pub fn material(&self) -> &'a Material {
        &self.part.material
    }

    /// The world-space box around the mesh's transformed bounding box.
    pub fn bounds(&self) -> Bounds {
        self.mesh().bounds().transformed(self.transform)
    }

    /// The world-space position of the vertex at `index`.
    pub(crate) fn world_position(&self, index: usize) -> DVec3 {
        self.transform.transform_point3(self.mesh().positions()[index].into())
    }
}

impl World {
    /// The bounding box of all posed meshes. It is conservative for rotated meshes; for a tight
    /// box, collect [`World::positions`].
    pub fn bounds(&self) -> Bounds {
        let instances = self.expand_instances(0..self.nodes.len(), self.compute_transforms());
        instances.map(|instance| instance.bounds()).fold(Bounds::EMPTY, Bounds::union)
    }

    /// The world-space position of every vertex of every posed mesh.
    pub fn positions(&self) -> impl Iterator<Item = DVec3> {
        self.expand_instances(0..self.nodes.len(), self.compute_transforms()).flat_map(|instance| {
            (0..instance.mesh().positions().len()).map(move |index| instance.world_position(index))
        })
    }

    /// Every instance of every part of the nodes in `range`. Meshes are deformed lazily.
    pub(super) fn expand_instances(
        &self,
        range: Range<usize>,
        transforms: impl Deref<Target = [DAffine3]>,
    ) -> impl Iterator<Item = MeshInstance<'_>> {
        self.nodes[range.clone()].iter().zip(range).flat_map(move |(node, index)| {
            let palette = node.skin.as_ref().and_then(|skin| JointPalette::new(skin, &transforms));
            let transform = transforms[index];
            (0..node.parts.len()).flat_map(move |part_index| {
                expand_part((NodeId(index), node), part_index, transform, palette.as_ref())
            })
        })
    }

    /// The estimated time to expand all instances, in nanoseconds.
    pub(super) fn estimate_expansion_ns(&self) -> u64 {
        let deformed =
            self.nodes.iter().filter(|node| node.skin.is_some() || !node.weights.is_empty());
        let vertex_count: usize =
            deformed.flat_map(|node| &node.parts).map(|part| part.mesh.positions().len()).sum();
        100 * self.nodes.len() as u64 + 20 * vertex_count as u64
    }
}

fn expand_part<'a>(
    (id, node): (NodeId, &'a Node),
    part_index: usize,
    node_transform: DAffine3,
    palette: Option<&JointPalette>,
) -> impl Iterator<Item = MeshInstance<'a>> + use<'a> {
    let part = &node.parts[part_index];
    let palette = palette.filter(|_| part.mesh.is_skinned());
    let joints = palette.map_or(&[][..], |palette| &palette.matrices);
    let deformed = part.mesh.apply_pose(&node.weights, joints).map(Arc::new);
    let has_mirrored_joints = joints.first().is_some_and(|joint| joint.matrix3.determinant() < 0.0);
    let base = palette.map_or(node_transform, |palette| palette.origin);
    let instances = node.instances.iter().map(move |&instance| base * instance);
    instances.chain(node.instances.is_empty().then_some(base)).map(move |transform| {
        let is_mirrored = (transform.matrix3.determinant() < 0.0) ^ has_mirrored_joints;
        let deformed = deformed.clone();
        MeshInstance { part, deformed, node: id, part_index, transform, is_mirrored }
    })
}

/// The skinning matrices of one pose.
struct JointPalette {
    /// The translation of the first joint. `matrices` are relative to it, so that they keep their
    /// precision as `f32`.
    origin: DAffine3,
    /// Non-empty.
    matrices: Vec<Affine3A>,
}

impl JointPalette {
    fn new(Skin(joints): &Skin, transforms: &[DAffine3]) -> Option<Self> {
        let origin = transforms.get(joints.first()?.0.0)?.translation;
        let matrices = joints.iter().map(|&(joint, inverse_bind)| {
            let to_world = *transforms.get(joint.0)? * inverse_bind;
            Some((DAffine3::from_translation(-origin) * to_world).as_affine3a())
        });
        Some(Self {
            origin: DAffine3::from_translation(origin),
            matrices: matrices.collect::<Option<_>>()?,
        })
    }
}
