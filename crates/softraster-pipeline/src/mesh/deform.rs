//! Mesh deformation: morph targets and linear blend skinning.

use std::sync::Arc;

use glam::{Affine3A, Mat3A, Vec3, Vec3A, Vec4};

use super::attributes::{Influence, MorphTarget};
use super::bounds::Bounds;
use super::geometry::Mesh;
use crate::Error;
use crate::threads::{ExecutionContext, parallel_for_each};

/// The number of vertices per parallel task.
const VERTICES_PER_TASK: usize = 2048;

impl Mesh {
    /// Returns the mesh with an additional set of four joint influences per vertex, for use by a
    /// node with a `Skin`.
    pub fn with_influences(mut self, influences: Vec<Influence>) -> Result<Self, Error> {
        self.influences.push(self.validate_attribute("influences", influences)?);
        Ok(self)
    }

    /// Returns the mesh with `target` appended to its morph targets, which `Node::weights`
    /// controls.
    pub fn with_morph_target(mut self, target: MorphTarget) -> Result<Self, Error> {
        for offsets in [&target.positions, &target.normals, &target.tangents] {
            if !offsets.is_empty() {
                self.check_attribute_len("morph target", offsets.len())?;
            }
        }
        self.morph_targets.push(target.into());
        Ok(self)
    }

    #[doc(hidden)]
    pub fn is_skinned(&self) -> bool {
        !self.influences.is_empty()
    }

    /// Applies the morph targets with `weights`, then skins the mesh with the matrices `joints`.
    /// Returns `None` if neither step applies.
    #[doc(hidden)]
    pub fn apply_pose(&self, weights: &[f32], joints: &[Affine3A]) -> Option<Self> {
        let targets = weights.iter().copied().zip(self.morph_targets.iter().map(Arc::as_ref));
        let targets: Vec<_> = targets.filter(|&(weight, _)| weight != 0.0).collect();
        if targets.is_empty() && (joints.is_empty() || !self.is_skinned()) {
            return None;
        }
        let (base_normals, base_tangents) =
            (self.normals().unwrap_or_default(), self.tangents().unwrap_or_default());
        let mut positions = bytemuck::zeroed_vec::<Vec3>(self.positions.len());
        let mut normals = bytemuck::zeroed_vec::<Vec3>(base_normals.len());
        let mut tangents = bytemuck::zeroed_vec::<Vec4>(base_tangents.len());
        let mut bounds = vec![Bounds::EMPTY; positions.len().div_ceil(VERTICES_PER_TASK)];

        let cost_ns = positions.len() * (4 * targets.len() + 20 * self.influences.len());
        let (mut normal_batches, mut tangent_batches) =
            (normals.chunks_mut(VERTICES_PER_TASK), tangents.chunks_mut(VERTICES_PER_TASK));
        let batches = positions.chunks_mut(VERTICES_PER_TASK).map(|positions| {
            let normals = normal_batches.next().unwrap_or_default();
            (positions, normals, tangent_batches.next().unwrap_or_default())
        });
        let batches = Vec::from_iter(batches.zip(&mut bounds).enumerate()).into_iter();
        let thread_count = ExecutionContext::detect().thread_count_for(cost_ns as u64);
        parallel_for_each(
            thread_count,
            batches,
            |(batch_index, ((positions, normals, tangents), bounds))| {
                for (i, vertex) in (0..positions.len()).zip(batch_index * VERTICES_PER_TASK..) {
                    let morph_offset = |offsets: fn(&MorphTarget) -> &[Vec3]| -> Vec3 {
                        let weighted_offsets = targets
                            .iter()
                            .map(|&(weight, target)| Some(weight * offsets(target).get(vertex)?));
                        weighted_offsets.flatten().sum()
                    };
                    let skin_matrix = self.blend_joint_matrices(vertex, joints);
                    positions[i] = skin_matrix.transform_point3(
                        self.positions[vertex] + morph_offset(|target| &target.positions),
                    );
                    if let Some(normal) = normals.get_mut(i) {
                        *normal = normal_matrix(skin_matrix.matrix3)
                            * (base_normals[vertex] + morph_offset(|target| &target.normals));
                    }
                    if let Some(tangent) = tangents.get_mut(i) {
                        let direction = skin_matrix.matrix3
                            * (base_tangents[vertex].truncate()
                                + morph_offset(|target| &target.tangents));
                        *tangent = direction.extend(base_tangents[vertex].w);
                    }
                }
                *bounds = Bounds::from_positions(positions);
            },
        );
        Some(Self {
            bounds: bounds.into_iter().fold(Bounds::EMPTY, Bounds::union),
            positions: positions.into(),
            normals: self.normals.as_ref().map(|_| normals.into()),
            tangents: self.tangents.as_ref().map(|_| tangents.into()),
            ..self.clone()
        })
    }

    /// Returns the weighted average of the joint matrices of `vertex`, or the identity if no valid
    /// joint has a positive weight.
    fn blend_joint_matrices(&self, vertex: usize, joints: &[Affine3A]) -> Affine3A {
        let (mut matrix3, mut translation, mut total_weight) = (Mat3A::ZERO, Vec3A::ZERO, 0.0);
        for influence in self.influences.iter().map(|set| set[vertex]) {
            for (joint, weight) in influence.joints.into_iter().zip(influence.weights) {
                if let Some(joint) = joints.get(usize::from(joint)).filter(|_| weight > 0.0) {
                    matrix3 += joint.matrix3 * weight;
                    translation += joint.translation * weight;
                    total_weight += weight;
                }
            }
        }
        if total_weight > 0.0 {
            Affine3A {
                matrix3: matrix3 * total_weight.recip(),
                translation: translation * total_weight.recip(),
            }
        } else {
            Affine3A::IDENTITY
        }
    }
}

/// Returns the normal matrix of `matrix`: the inverse transpose, up to a positive scale. Uses the
/// cofactor matrix to avoid dividing by a determinant that may be 0.
#[doc(hidden)]
pub fn normal_matrix(matrix: Mat3A) -> Mat3A {
    // Scale the largest element to 1, so that the products neither overflow nor underflow.
    let max_element = matrix.abs().to_cols_array().into_iter().fold(f32::MIN_POSITIVE, f32::max);
    let Mat3A { x_axis: x, y_axis: y, z_axis: z } = matrix * max_element.recip();
    Mat3A::from_cols(y.cross(z), z.cross(x), x.cross(y)) * x.dot(y.cross(z)).signum()
}
