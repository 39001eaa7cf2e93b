//! `Mesh::with_computed_normals`, compared with a brute-force reference implementation.

#![cfg(feature = "3d")]

use softraster::glam::{DVec3, Vec2, Vec3, vec3};
use softraster::{Color, Mesh, Topology, UvSet};

/// Returns the vertex index of each triangle corner, whether or not `mesh` is indexed.
fn get_corner_indices(mesh: &Mesh) -> Vec<usize> {
    match mesh.indices() {
        Some(indices) => indices.iter().map(|&index| index as usize).collect(),
        None => (0..mesh.positions().len()).collect(),
    }
}

/// Expands the per-vertex attribute `values` to one element per triangle corner.
fn gather_per_corner<T: Copy>(mesh: &Mesh, values: &[T]) -> Vec<T> {
    get_corner_indices(mesh).into_iter().map(|vertex| values[vertex]).collect()
}

/// Returns the triangles of `mesh` as a non-indexed mesh with positions only.
fn to_triangle_soup(mesh: &Mesh) -> Mesh {
    Mesh::new(Topology::Triangles, gather_per_corner(mesh, mesh.positions()))
}

/// Returns an indexed height field of `cell_count` x `cell_count` quads.
fn generate_terrain(cell_count: u32, mut next_height: impl FnMut() -> f32) -> Mesh {
    let grid = |size: u32| (0..size).flat_map(move |y| (0..size).map(move |x| (x, y)));
    let positions =
        grid(cell_count + 1).map(|(x, y)| vec3(x as f32, y as f32, next_height())).collect();
    let quads = grid(cell_count).map(|(x, y)| y * (cell_count + 1) + x);
    let indices = quads
        .flat_map(|i| [i, i + 1, i + cell_count + 2, i, i + cell_count + 2, i + cell_count + 1]);
    Mesh::indexed(Topology::Triangles, positions, indices.collect()).unwrap()
}

/// Returns the area- and angle-weighted normal of each triangle corner, in O(n^2) time. Only faces
/// within `crease_angle` of the corner's face contribute.
fn compute_reference_normals(points: &[Vec3], crease_angle: f64) -> Vec<DVec3> {
    let face_normal_and_angle = |corner: usize| {
        let [a, b, c] = [0, 1, 2].map(|i| points[corner / 3 * 3 + (corner + i) % 3].as_dvec3());
        ((b - a).cross(c - a), (b - a).angle_between(c - a))
    };
    let corner_normal = |corner: usize| {
        let incident_faces = (0..points.len())
            .filter(|&other| points[other] == points[corner])
            .map(face_normal_and_angle);
        let smoothed_faces = incident_faces.filter(|(cross, _)| {
            cross.angle_between(face_normal_and_angle(corner).0) < crease_angle
        });
        smoothed_faces.map(|(cross, angle)| cross * angle).sum::<DVec3>().normalize()
    };
    (0..points.len()).map(corner_normal).collect()
}

#[test]
fn computed_normals_match_reference_and_preserve_attributes() {
    let mut rng = fastrand::Rng::with_seed(5);
    for (amplitude, crease_angle) in [(0.1, 0.7), (1.0, 0.7), (3.0, 0.2), (3.0, 2.0)] {
        let indexed = generate_terrain(9, || amplitude * rng.f32());
        let points = gather_per_corner(&indexed, indexed.positions());
        let colors = Vec::from_iter(points.iter().map(|_| Color::rgb(rng.u8(..2), 0, 0)));
        let uvs = Vec::from_iter(points.iter().map(|_| Vec2::splat(rng.f32())));
        let colored = to_triangle_soup(&indexed).with_colors(colors.clone()).unwrap();
        let with_uvs = colored.clone().with_uvs(UvSet::Second, uvs.clone()).unwrap();
        let expected = compute_reference_normals(&points, crease_angle);
        for (variant, mesh) in
            [to_triangle_soup(&indexed), indexed, colored, with_uvs].into_iter().enumerate()
        {
            let mesh = mesh.with_computed_normals(crease_angle as f32).unwrap();
            assert_eq!(gather_per_corner(&mesh, mesh.positions()), points);
            assert!(variant < 2 || gather_per_corner(&mesh, mesh.colors().unwrap()) == colors);
            assert!(
                variant < 3 || gather_per_corner(&mesh, mesh.uvs(UvSet::Second).unwrap()) == uvs
            );
            let normals = gather_per_corner(&mesh, mesh.normals().unwrap());
            for (actual, expected) in normals.into_iter().zip(&expected) {
                assert!(
                    actual.as_dvec3().distance(*expected) < 0.02,
                    "normal is {actual}, expected {expected}"
                );
            }
        }
    }
}

#[test]
fn computed_normals_are_flat_on_cubes_and_smooth_on_spheres() {
    for edge_length in [1e-25, 1.0, 1e25] {
        let cube =
            to_triangle_soup(&Mesh::cuboid([edge_length; 3])).with_computed_normals(0.7).unwrap();
        assert_eq!(cube.positions().len(), 24);
        for (normal, position) in cube.normals().unwrap().iter().zip(cube.positions()) {
            assert_eq!(
                (normal.abs().element_sum(), normal.dot(*position)),
                (1.0, edge_length / 2.0)
            );
        }
    }
    let sphere = to_triangle_soup(&Mesh::sphere(1.0, 64)).with_computed_normals(0.7).unwrap();
    let mut pairs = sphere.normals().unwrap().iter().zip(sphere.positions());
    assert!(pairs.all(|(normal, position)| normal.dot(*position) > 0.995));
}

#[test]
fn degenerate_and_non_finite_faces_do_not_affect_other_normals() {
    let [o, x, y] = [Vec3::ZERO, Vec3::X, Vec3::Y];
    let points = vec![o, x, y, o, x, x, o, Vec3::NAN, y, -o, x, Vec3::INFINITY, y];
    let mesh = Mesh::new(Topology::Triangles, points).with_computed_normals(0.7).unwrap();
    assert_eq!(gather_per_corner(&mesh, mesh.normals().unwrap()), [Vec3::Z; 12]);
    assert_eq!(Mesh::default().with_computed_normals(0.7).unwrap().primitive_count(), 0);
}

#[test]
fn computed_normals_handle_high_valence_and_large_meshes() {
    let perimeter_vertex = |i: i32| Vec2::from_angle(i as f32 * 6e-5).extend(0.0);
    let fan = (0..100_000)
        .flat_map(|i| [Vec3::ZERO, perimeter_vertex(i), perimeter_vertex(i + 1)])
        .collect();
    let fan = Mesh::new(Topology::Triangles, fan).with_computed_normals(0.7).unwrap();
    assert!(fan.normals().unwrap().iter().all(|&normal| normal == Vec3::Z));

    // Alternating heights put a crease on every column, so each interior vertex is split in two.
    let mut heights = [0.0, 1.0].into_iter().cycle();
    let corrugated =
        generate_terrain(849, || heights.next().unwrap()).with_computed_normals(0.7).unwrap();
    assert_eq!(corrugated.positions().len(), 850 * 2 * 849);
    for triangle in get_corner_indices(&corrugated).chunks(3) {
        let [a, b, c] = [0, 1, 2].map(|i| corrugated.positions()[triangle[i]]);
        let face_normal = (b - a).cross(c - a).normalize();
        assert!(
            triangle.iter().all(|&i| corrugated.normals().unwrap()[i].dot(face_normal) > 0.9999)
        );
    }
}
