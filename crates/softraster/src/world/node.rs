//! Scene graph nodes.

use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec3};

use super::camera::Camera;
use super::light::Light;
use super::material::Material;
use crate::Mesh;
use softraster_core::non_exhaustive::NonExhaustive;

/// Identifies a [`Node`] in the [`World`](crate::World) that returned it, or in a clone of that world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub(super) usize);

/// A mesh with its material. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Part {
    /// The geometry.
    pub mesh: Mesh,
    /// The material, which other parts may share.
    pub material: Arc<Material>,
}

/// The joints of a skinned node, each with its inverse bind matrix (mesh space to joint space in
/// the bind pose). The joints' transforms replace the node's for skinned meshes.
#[derive(Clone, Debug, Default)]
pub struct Skin(pub Vec<(NodeId, DAffine3)>);

/// A transform in a [`World`](crate::World), with the meshes, light and camera attached to it.
///
/// The contents are transformed by `matrix`, `scale`, `rotation` and `translation` in that order,
/// and then by the parent's transform.
#[derive(Clone, Debug)]
pub struct Node {
    /// The name, which may be empty.
    pub name: String,
    /// The translation relative to the parent.
    pub translation: DVec3,
    /// The rotation relative to the parent.
    pub rotation: DQuat,
    /// The scale. A negative determinant flips the winding, so front faces stay outside.
    pub scale: DVec3,
    /// An additional affine transform, which animations do not change.
    pub matrix: DAffine3,
    /// The meshes to draw.
    pub parts: Vec<Part>,
    /// Per-instance transforms, applied before the node's. If empty, the parts are drawn once.
    pub instances: Vec<DAffine3>,
    /// The weight of each morph target of the meshes.
    pub weights: Vec<f32>,
    /// The joints for the meshes that have joint influences.
    pub skin: Option<Arc<Skin>>,
    /// The attached light.
    pub light: Option<Light>,
    /// The attached camera.
    pub camera: Option<Camera>,
    #[doc(hidden)]
    pub more: NonExhaustive,
}

impl Default for Node {
    fn default() -> Self {
        Self {
            name: String::new(),
            translation: DVec3::ZERO,
            rotation: DQuat::IDENTITY,
            scale: DVec3::ONE,
            matrix: DAffine3::IDENTITY,
            parts: Vec::new(),
            instances: Vec::new(),
            weights: Vec::new(),
            skin: None,
            light: None,
            camera: None,
            more: NonExhaustive,
        }
    }
}

impl Node {
    /// A node with one part.
    pub fn new(mesh: Mesh, material: impl Into<Material>) -> Self {
        Self { parts: vec![Part { mesh, material: Arc::new(material.into()) }], ..Self::default() }
    }

    /// Returns the node with `translation` set.
    #[must_use]
    pub fn at(self, translation: impl Into<DVec3>) -> Self {
        Self { translation: translation.into(), ..self }
    }

    /// Returns the node rotated so that its -Z axis, along which lights emit, points at `target`.
    #[must_use]
    pub fn facing(self, target: impl Into<DVec3>) -> Self {
        Self { rotation: Camera::looking_at(self.translation, target).rotation, ..self }
    }

    /// The transform from local space to the parent's space.
    pub fn transform(&self) -> DAffine3 {
        let rotation = glam::DVec4::from(self.rotation).normalize_or(glam::DVec4::W);
        DAffine3::from_scale_rotation_translation(
            self.scale,
            DQuat::from_vec4(rotation),
            self.translation,
        ) * self.matrix
    }
}

impl From<Light> for Node {
    fn from(light: Light) -> Self {
        Self { light: Some(light), ..Self::default() }
    }
}
