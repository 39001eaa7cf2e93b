//! Sampling of a material's textures, and normal mapping.

use crate::shader::*;
use crate::{MaterialMap, UvSet};

/// Both sets of texture coordinates, with their screen-space derivatives.
pub(super) type UvSets<L> = (Sloped<Vec2<L>>, Sloped<Vec2<L>>);

impl MaterialMap {
    #[inline(always)]
    pub(super) fn transform_uv<L: Lanes>(&self, (first, second): UvSets<L>) -> Sloped<Vec2<L>> {
        // Selecting a set before the transform would spill both sets to the stack.
        match self.uv_set {
            UvSet::First => self.transform.matrix2 * first + self.transform.translation,
            _ => self.transform.matrix2 * second + self.transform.translation,
        }
    }

    /// Perturbs the front-face `normal` by this tangent-space normal map. Without a vertex
    /// `tangent`, the tangent frame comes from the screen-space derivatives of position and uv.
    #[inline(always)]
    pub(super) fn apply_normal_map<L: Lanes>(
        &self,
        uv @ Sloped { dx, dy, .. }: Sloped<Vec2<L>>,
        scale: f32,
        (position, normal): (Sloped<Vec3<L>>, Vec3<L>),
        tangent: Option<Vec4<L>>,
    ) -> Vec3<L> {
        let (dp_du, handedness) = match tangent {
            Some(tangent) => (tangent.truncate(), tangent.w),
            None => {
                let jacobian_sign = (dx.x * dy.y - dy.x * dx.y).cmplt(0.0).select(-1.0, 1.0);
                let dp_du = (position.dx * dy.y - position.dy * dx.y).normalize() * jacobian_sign;
                let dp_dv = (position.dy * dx.x - position.dx * dy.x) * jacobian_sign;
                (dp_du, -normal.cross(dp_du).dot(dp_dv))
            }
        };
        let tangent = (dp_du - normal * normal.dot(dp_du)).normalize();
        let bitangent = normal.cross(tangent) * handedness.cmplt(0.0).select(-1.0, 1.0);
        let texel = self.texture.sample(uv).truncate() * 2.0 - 1.0;
        let mapped =
            ((tangent * texel.x + bitangent * texel.y) * scale + normal * texel.z).normalize();
        // A degenerate uv mapping makes `mapped` NaN, which fails the comparison.
        mapped.dot(mapped).cmpgt(0.5).select(mapped, normal)
    }
}

/// Samples `map`, or returns ones if there is no map or no texture coordinates.
#[inline(always)]
pub(super) fn sample_or_one<L: Lanes>(
    lanes: L,
    map: &Option<MaterialMap>,
    uv_sets: Option<UvSets<L>>,
) -> Vec4<L> {
    match (map, uv_sets) {
        (Some(map), Some(uv_sets)) => {
            let uv = map.transform_uv(uv_sets);
            lanes.apart(
                #[inline(always)]
                move || map.texture.sample(uv),
            )
        }
        _ => glam::Vec4::ONE.widen(lanes),
    }
}
