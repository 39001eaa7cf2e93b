//! The default material and normals, for meshes whose file specifies none.

use softraster::glam::Vec4;
use softraster::{Color, CullMode, Material, Mesh};

use super::Result;

/// Just under 45 degrees, so that a chamfer or an octagonal prism stays faceted and a nine-sided
/// cylinder is smooth.
pub(super) const CREASE_ANGLE: f32 = 41_f32.to_radians();
/// Above this count, triangles are smaller than pixels, so smooth normals would not be visible. For
/// a mesh with many creases, computing them could take five times the memory of the mesh.
const MAX_SMOOTHED_TRIANGLES: usize = 4_000_000;

/// Returns the material for geometry that has none. It is double-sided, because OBJ, STL and PLY
/// files often have inconsistent winding.
pub(super) fn default_material(has_vertex_colors: bool) -> Material {
    let color = if has_vertex_colors { Vec4::ONE } else { Color::rgb(168, 178, 192).to_linear() };
    Material { color, roughness: 0.45, cull: CullMode::None, ..Material::default() }
}

/// Adds computed vertex normals to `mesh`, unless it is so dense that face normals suffice.
pub(super) fn with_default_normals(mesh: Mesh) -> Result<Mesh> {
    match mesh.primitive_count() <= MAX_SMOOTHED_TRIANGLES {
        true => Ok(mesh.with_computed_normals(CREASE_ANGLE)?),
        false => Ok(mesh),
    }
}
