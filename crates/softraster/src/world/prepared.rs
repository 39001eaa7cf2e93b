//! A world flattened for one frame.

use std::collections::HashMap;
use std::sync::OnceLock;

use glam::{DAffine3, DVec3};
use softraster_core::threads::{ExecutionContext, parallel_map_chunks};

use super::graph::World;
use super::light::{Environment, Light};
use super::material::Material;
use super::mesh_instance::MeshInstance;
use crate::Bounds;

/// A [`World`] in its current pose, flattened to mesh instances and lights in world space.
///
/// Transforms, skinning and morph targets are evaluated once, in parallel. Every render pass
/// of the frame then reads the result, as does each query of a camera fit.
///
/// ```
/// use softraster::glam::{DAffine3, DVec3};
/// use softraster::{Color, Mesh, Node, PreparedWorld, World};
///
/// let mut world = World::new();
/// let instances = vec![DAffine3::IDENTITY, DAffine3::from_translation(DVec3::X)];
/// let pair = world.add(Node { instances, ..Node::new(Mesh::sphere(0.5, 16), Color::RED) });
///
/// let prepared = PreparedWorld::new(&world);
/// assert_eq!(Vec::from_iter(prepared.instances().map(|instance| instance.node)), [pair, pair]);
/// assert_eq!((prepared.materials().len(), prepared.material_indices()), (1, &[0, 0][..]));
/// ```
#[derive(Debug)]
pub struct PreparedWorld<'a> {
    /// One list per parallel task, in node order. Concatenating them would be a serial copy.
    instance_lists: Vec<Vec<MeshInstance<'a>>>,
    lights: Vec<(Light, DAffine3)>,
    environment: &'a Environment,
    /// Built on first use, because deduplication is serial and [`World::draw`] does not need it.
    material_table: OnceLock<MaterialTable>,
}

/// Holds no references, which inside a `OnceLock` would make the lifetime invariant.
#[derive(Debug, Default)]
struct MaterialTable {
    /// For each material, the list and the position of the first instance that has it.
    first_uses: Vec<(usize, usize)>,
    indices: Vec<usize>,
}

impl<'a> PreparedWorld<'a> {
    /// Evaluates the current pose of `world`.
    pub fn new(world: &'a World) -> Self {
        Self::with_context(world, ExecutionContext::detect())
    }

    pub(super) fn with_context(world: &'a World, context: ExecutionContext) -> Self {
        let transforms = world.compute_transforms();
        let lights = world.nodes.iter().zip(&transforms);
        let lights = lights.filter_map(|(node, &transform)| Some((node.light?, transform)));
        let cost = world.estimate_expansion_ns();
        let instance_lists = parallel_map_chunks(context, cost, &world.nodes, |first, nodes| {
            Vec::from_iter(world.expand_instances(first..first + nodes.len(), &transforms[..]))
        });
        Self {
            instance_lists,
            lights: lights.collect(),
            environment: &world.environment,
            material_table: OnceLock::new(),
        }
    }

    /// The mesh instances, ordered by node, then part, then instance.
    pub fn instances(&self) -> impl Iterator<Item = &MeshInstance<'a>> + Clone {
        self.instance_lists.iter().flatten()
    }

    /// Each light with its light-to-world transform.
    pub fn lights(&self) -> &[(Light, DAffine3)] {
        &self.lights
    }

    /// The world's environment.
    pub fn environment(&self) -> &'a Environment {
        self.environment
    }

    /// The distinct materials, in order of first use. Parts that share an `Arc` share an entry.
    pub fn materials(&self) -> impl ExactSizeIterator<Item = &'a Material> {
        let first_uses = self.material_table().first_uses.iter();
        first_uses.map(|&(list, position)| self.instance_lists[list][position].material())
    }

    /// For each of the [`instances`](Self::instances), its index in [`materials`](Self::materials).
    pub fn material_indices(&self) -> &[usize] {
        &self.material_table().indices
    }

    /// The same box as [`World::bounds`].
    pub fn bounds(&self) -> Bounds {
        self.instances().map(MeshInstance::bounds).fold(Bounds::EMPTY, Bounds::union)
    }

    /// The same positions as [`World::positions`].
    pub fn positions(&self) -> impl Iterator<Item = DVec3> {
        self.instances().flat_map(|instance| {
            (0..instance.mesh().positions().len()).map(|index| instance.world_position(index))
        })
    }

    /// The number of [`positions`](Self::positions).
    pub fn vertex_count(&self) -> usize {
        self.instances().map(|instance| instance.mesh().positions().len()).sum()
    }

    fn material_table(&self) -> &MaterialTable {
        self.material_table.get_or_init(|| {
            let (mut table, mut by_address) = (MaterialTable::default(), HashMap::new());
            for (list, instances) in self.instance_lists.iter().enumerate() {
                for (position, instance) in instances.iter().enumerate() {
                    let address = std::ptr::from_ref(instance.material());
                    let index = by_address.entry(address).or_insert_with(|| {
                        table.first_uses.push((list, position));
                        table.first_uses.len() - 1
                    });
                    table.indices.push(*index);
                }
            }
            table
        })
    }
}
