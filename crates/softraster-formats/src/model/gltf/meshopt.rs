//! `EXT_meshopt_compression` and `KHR_meshopt_compression`: compressed buffer views.

use bytemuck::cast_slice_mut;
use optimesh::indexcodec::{decode_index_buffer, decode_index_sequence};
use optimesh::vertexcodec::decode_vertex_buffer;
use optimesh::vertexfilter as filters;

use super::budget::Budget;
use super::json::MeshoptCompression;
use crate::message::quote_text;
use crate::model::Result;
use crate::model::error::bail;

/// Decompresses `source` and applies the filter of `view`. The match arms are the combinations of
/// mode, filter, count and stride that the extension allows; the decoders do not check them.
pub(super) fn decode_view(
    view: &MeshoptCompression,
    source: &[u8],
    budget: &Budget,
) -> Result<Vec<u8>> {
    let (mode, filter, count, stride) = (&*view.mode, &*view.filter, view.count, view.byte_stride);
    budget.charge(count, stride)?;
    // Allocating words aligns the bytes for the casts to `u16` and `u32`.
    let mut words = vec![0_u32; (count * stride).div_ceil(4)];
    let bytes = &mut cast_slice_mut::<u32, u8>(&mut words)[..count * stride];
    let is_valid = match (mode, stride) {
        ("ATTRIBUTES", 4..=256) if stride.is_multiple_of(4) => {
            decode_vertex_buffer(bytes, count, stride, source).is_ok()
        }
        ("TRIANGLES", 2) if count.is_multiple_of(3) => {
            decode_index_buffer::<u16>(cast_slice_mut(bytes), source).is_ok()
        }
        ("TRIANGLES", 4) if count.is_multiple_of(3) => {
            decode_index_buffer::<u32>(cast_slice_mut(bytes), source).is_ok()
        }
        ("INDICES", 2) => decode_index_sequence::<u16>(cast_slice_mut(bytes), source).is_ok(),
        ("INDICES", 4) => decode_index_sequence::<u32>(cast_slice_mut(bytes), source).is_ok(),
        _ => {
            bail!("invalid meshopt mode {} for count {count} and stride {stride}", quote_text(mode))
        }
    };
    if !is_valid {
        bail!("invalid meshopt data: the stream does not decode to {count} elements");
    }
    match (filter, stride) {
        ("" | "NONE", _) => {}
        ("OCTAHEDRAL", 4) => filters::decode_filter_oct8(cast_slice_mut(bytes)),
        ("OCTAHEDRAL", 8) => filters::decode_filter_oct16(cast_slice_mut(bytes)),
        ("QUATERNION", 8) => filters::decode_filter_quat(cast_slice_mut(bytes)),
        ("EXPONENTIAL", 4..) => filters::decode_filter_exp(cast_slice_mut(bytes)),
        ("COLOR", 4) => filters::decode_filter_color8(bytes),
        ("COLOR", 8) => filters::decode_filter_color16(cast_slice_mut(bytes)),
        _ => bail!("invalid meshopt filter {} for stride {stride}", quote_text(filter)),
    }
    Ok(bytes.to_vec())
}
