//! `KHR_draco_mesh_compression`: Draco-compressed primitives.

use draco_core::{DataType, DecodeLimits, DecoderBuffer, MeshDecoder};

use super::accessor::Accessor;
use super::budget::Budget;
use super::json;
use crate::message::sanitize_message;
use crate::model::error::bail;
use crate::model::{Error, Result};

/// The approximate memory use of the decoder per face, in bytes.
const BYTES_PER_FACE: u64 = 48;

/// The decompressed geometry of one primitive.
pub(super) struct DracoMesh<'a> {
    mesh: draco_core::Mesh,
    budget: &'a Budget,
}

impl<'a> DracoMesh<'a> {
    pub(super) fn decode(bytes: &[u8], budget: &'a Budget) -> Result<Self> {
        let (max_bytes, mut mesh) = (budget.remaining_bytes()?, draco_core::Mesh::new());
        let limits = DecodeLimits::default()
            .with_max_faces(max_bytes / BYTES_PER_FACE)
            .with_max_decoded_bytes(max_bytes);
        MeshDecoder::new()
            .decode(&mut DecoderBuffer::new(bytes).with_limits(limits), &mut mesh)
            .map_err(|error| {
                Error::Invalid(format!("invalid Draco data: {}", sanitize_message(error)))
            })?;
        budget.charge(mesh.faces().len(), size_of::<[u32; 3]>())?;
        Ok(Self { mesh, budget })
    }

    /// Returns the indices as a triangle list.
    pub(super) fn read_indices(&self) -> Vec<u32> {
        self.mesh.faces().iter().flatten().map(|point| point.0).collect()
    }

    /// Returns the attribute with the unique id `id`. `accessor` specifies its normalization.
    pub(super) fn read_attribute(
        &self,
        id: u32,
        accessor: &json::Accessor,
    ) -> Result<Accessor<'a>> {
        let Self { mesh, budget } = self;
        let Some(attribute) = mesh.attribute_by_unique_id(id) else {
            bail!("Draco data has no attribute {id}");
        };
        let component_count = usize::from(attribute.num_components());
        budget.charge(mesh.num_points(), component_count * size_of::<f32>())?;
        let values = attribute.read_f32s(mesh.num_points(), component_count);
        let is_integer = attribute.data_type() != DataType::Float32;
        Accessor::from_decoded(values, component_count, is_integer, accessor, budget)
    }
}
