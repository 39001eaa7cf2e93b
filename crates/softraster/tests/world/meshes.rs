//! Mesh validation and the built-in mesh generators.

use std::f32::consts::PI;

use softraster::glam::{Vec2, Vec3};
use softraster::*;

#[test]
fn mesh_construction_rejects_invalid_indices_and_attribute_lengths() {
    let (vertices, make_quad) = (vec![Vec3::ZERO; 3], || Mesh::quad(1.0, 1.0));
    let morph = MorphTarget { normals: vec![Vec3::ZERO], ..MorphTarget::default() };
    for (result, expected_message) in [
        (
            Mesh::indexed(Topology::Triangles, vertices.clone(), vec![0, 1, 3]),
            "index 3 is out of range for 3 vertices",
        ),
        (Mesh::indexed(Topology::Lines, vertices.clone(), vec![0, 1, 2]), "not a multiple of 2"),
        (make_quad().with_normals(vertices), "attribute normals has 3 elements, expected 4"),
        (make_quad().with_uvs(UvSet::Second, vec![Vec2::ZERO; 5]), "attribute uvs has 5 elements"),
        (make_quad().with_morph_target(morph), "attribute morph target has 1 elements"),
    ] {
        assert!(
            result.as_ref().is_err_and(|error| error.to_string().contains(expected_message)),
            "{result:?}"
        );
    }
}

#[test]
fn built_in_meshes_have_expected_volume_normals_and_tangents() {
    for (mesh, expected_volume) in [
        (Mesh::quad(2.0, 3.0), 0.0),
        (Mesh::cuboid([1.0, 2.0, 3.0]), 6.0),
        (Mesh::sphere(2.0, 120), 32.0 / 3.0 * PI),
        (Mesh::torus(2.0, 0.5, 160), PI * PI),
    ] {
        let (uvs, mut signed_volume) = (mesh.uvs(UvSet::First).unwrap(), 0.0);
        for triangle in mesh.indices().unwrap().chunks(3) {
            let [i, j, k] = [0, 1, 2].map(|vertex| triangle[vertex] as usize);
            let [a, b, c] = [i, j, k].map(|i| mesh.positions()[i]);
            signed_volume += a.dot(b.cross(c)) / 6.0;
            let Some(face_normal) = (b - a).cross(c - a).try_normalize() else { continue };
            let (normal, tangent) = (mesh.normals().unwrap()[i], mesh.tangents().unwrap()[i]);
            let (duv1, duv2) = (uvs[j] - uvs[i], uvs[k] - uvs[i]);
            let dp_du = ((b - a) * duv2.y - (c - a) * duv1.y) / duv1.perp_dot(duv2);
            let dp_dv = ((c - a) * duv1.x - (b - a) * duv2.x) / duv1.perp_dot(duv2);
            let bitangent = normal.cross(tangent.truncate()) * tangent.w;
            let cosines = [
                face_normal.dot(normal),
                dp_du.normalize().dot(tangent.truncate()),
                -dp_dv.normalize().dot(bitangent),
            ];
            assert!(cosines.iter().all(|&cosine| cosine > 0.99), "{mesh:?}: {cosines:?}");
        }
        assert!(
            (signed_volume - expected_volume).abs() <= 0.003 * expected_volume,
            "{mesh:?}: {signed_volume}"
        );
    }
}
