//! The node hierarchy.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use glam::{DAffine3, DVec3};

use super::camera::Camera;
use super::light::Environment;
use super::node::{Node, NodeId};

/// A scene graph: a tree of [`Node`]s in an [`Environment`].
///
/// Transforms are `f64`, and are made relative to the camera before conversion to `f32`, so a
/// world keeps its precision far from the origin. A [`NodeId`] of another world selects the wrong
/// node, or panics.
///
/// ```
/// use softraster::{Camera, Color, Image, Mesh, Node, Pipeline, World};
///
/// let mut world = World::new();
/// let planet = world.add(Node::new(Mesh::sphere(1.0, 64), Color::BLUE));
/// world.add_child(planet, Node::new(Mesh::torus(1.6, 0.1, 96), Color::WHITE));
///
/// let camera = Camera::looking_at([0.0, 1.0, 3.0], [0.0; 3]).framing(world.bounds(), 4.0 / 3.0);
/// let mut image = Image::new(640, 480)?;
/// world.draw(&mut Pipeline::multisampled(), &mut image.canvas(), &camera);
/// assert!(image[(320, 240)].b > 200 && image[(0, 0)] == Color::TRANSPARENT);
/// # Ok::<(), softraster::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct World {
    pub(super) nodes: Vec<Node>,
    /// A parent precedes its children, which rules out cycles and makes recursion unnecessary.
    parents: Vec<Option<NodeId>>,
    /// The image-based light.
    pub environment: Environment,
}

impl World {
    /// An empty world with the studio environment.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a root node, or a light.
    pub fn add(&mut self, node: impl Into<Node>) -> NodeId {
        self.push(None, node.into())
    }

    /// Adds a child of `parent`.
    ///
    /// # Panics
    /// If this world has no node with the id `parent`.
    pub fn add_child(&mut self, parent: NodeId, node: impl Into<Node>) -> NodeId {
        assert!(parent.0 < self.nodes.len(), "parent {parent:?} is not a node of this world");
        self.push(Some(parent), node.into())
    }

    fn push(&mut self, parent: Option<NodeId>, node: Node) -> NodeId {
        self.parents.push(parent);
        self.nodes.push(node);
        NodeId(self.nodes.len() - 1)
    }

    /// Moves the nodes of `other` into this world, whose environment is kept. Returns the mapping
    /// from a node's id in `other` to its new id.
    ///
    /// ```
    /// use softraster::{Color, Mesh, Node, World};
    ///
    /// let (mut world, mut other) = (World::new(), World::new());
    /// world.add(Node::new(Mesh::sphere(1.0, 16), Color::RED));
    /// let moon = other.add(Node::new(Mesh::sphere(0.3, 16), Color::WHITE).at([4.0, 0.0, 0.0]));
    /// let new_id = world.append(other);
    /// assert_eq!(world[new_id(moon)].translation.x, 4.0);
    /// ```
    pub fn append(&mut self, other: Self) -> impl Fn(NodeId) -> NodeId + Copy + use<> {
        let offset = self.nodes.len();
        let new_id = move |id: NodeId| NodeId(id.0 + offset);
        for (mut node, parent) in other.nodes.into_iter().zip(other.parents) {
            let joints = node.skin.iter_mut().flat_map(|skin| &mut Arc::make_mut(skin).0);
            joints.for_each(|(joint, _)| *joint = new_id(*joint));
            self.push(parent.map(new_id), node);
        }
        new_id
    }

    /// Iterates over the nodes in insertion order.
    pub fn nodes(&self) -> impl Iterator<Item = (NodeId, &Node)> {
        (0..).map(NodeId).zip(&self.nodes)
    }

    /// Iterates mutably over the nodes in insertion order.
    pub fn nodes_mut(&mut self) -> impl Iterator<Item = (NodeId, &mut Node)> {
        (0..).map(NodeId).zip(&mut self.nodes)
    }

    /// The parent of `node`, or `None` for a root.
    pub fn parent(&self, node: NodeId) -> Option<NodeId> {
        self.parents[node.0]
    }

    /// The transform from the local space of `node` to world space.
    pub fn transform(&self, node: NodeId) -> DAffine3 {
        let ancestors = std::iter::successors(Some(node), |&node| self.parent(node));
        ancestors.fold(DAffine3::IDENTITY, |product, node| self[node].transform() * product)
    }

    /// The camera attached to `node`, in world space. Scale does not affect its projection.
    pub fn camera(&self, node: NodeId) -> Option<Camera> {
        let (camera, transform) = (self[node].camera?, self.transform(node));
        let position = transform.transform_point3(camera.position);
        let [forward, up] = [DVec3::NEG_Z, DVec3::Y]
            .map(|axis| transform.transform_vector3(camera.rotation * axis).normalize_or(axis));
        let rotated = Camera { position: DVec3::ZERO, ..camera }.facing(forward, up);
        Some(Camera { position, ..rotated })
    }

    /// The local-to-world transform of every node.
    pub(super) fn compute_transforms(&self) -> Vec<DAffine3> {
        let mut transforms: Vec<DAffine3> = Vec::with_capacity(self.nodes.len());
        for (node, parent) in self.nodes.iter().zip(&self.parents) {
            let local = node.transform();
            transforms.push(parent.map_or(local, |parent| transforms[parent.0] * local));
        }
        transforms
    }
}

impl Index<NodeId> for World {
    type Output = Node;

    fn index(&self, node: NodeId) -> &Node {
        &self.nodes[node.0]
    }
}

impl IndexMut<NodeId> for World {
    fn index_mut(&mut self, node: NodeId) -> &mut Node {
        &mut self.nodes[node.0]
    }
}
