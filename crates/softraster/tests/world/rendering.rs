//! Node transforms, culling, alpha modes and draw order.

use softraster::glam::{DAffine3, DQuat, DVec3, dvec3, vec3};
use softraster::*;

use super::*;

fn make_oblique_camera() -> Camera {
    Camera::looking_at([3.0, 2.0, 4.0], [0.0; 3])
}

fn make_cube() -> Node {
    Node::new(Mesh::cuboid([2.0; 3]), Color::rgb(200, 120, 60))
}

#[test]
fn negative_scale_preserves_front_faces_and_lighting() {
    let expected = render_world(&build_world([make_cube()]), &make_oblique_camera());
    for scale in [dvec3(-1.0, 1.0, 1.0), dvec3(-1.0, -1.0, 1.0), DVec3::NEG_ONE] {
        let image =
            render_world(&build_world([Node { scale, ..make_cube() }]), &make_oblique_camera());
        assert!(compute_max_difference(&image, &expected) <= 1, "{scale}");
    }
}

#[test]
fn face_normals_match_vertex_normals_on_cuboid() {
    let mesh = Mesh::cuboid([2.0; 3]);
    let positions_only = Mesh::indexed(
        Topology::Triangles,
        mesh.positions().to_vec(),
        mesh.indices().unwrap().to_vec(),
    );
    let [with_normals, without_normals] = [mesh, positions_only.unwrap()].map(|mesh| {
        let node = Node {
            scale: dvec3(1.0, 0.4, 0.7),
            matrix: DAffine3::from_rotation_z(0.5),
            ..Node::new(mesh, Color::WHITE)
        };
        render_world(&build_world([node]), &make_oblique_camera())
    });
    assert!(
        count_covered_pixels(&with_normals) > 1000
            && compute_max_difference(&with_normals, &without_normals) <= 1
    );
}

#[test]
fn children_and_instances_inherit_node_transform() {
    let mut hierarchy = World::new();
    let rotated = Node {
        rotation: DQuat::from_rotation_z(90_f64.to_radians()),
        scale: DVec3::splat(0.5),
        ..Node::default()
    };
    let parent = hierarchy.add(rotated.clone());
    let children = [2.0, -1.0].map(|x| hierarchy.add_child(parent, make_cube().at([x, 0.0, 0.0])));
    assert!(hierarchy.transform(children[0]).translation.abs_diff_eq(DVec3::Y, 1e-12));
    assert!(
        hierarchy.bounds().min.abs_diff_eq(dvec3(-0.5, -1.0, -0.5), 1e-12)
            && hierarchy.bounds().max.abs_diff_eq(dvec3(0.5, 1.5, 0.5), 1e-12)
    );

    let instances = [2.0, -1.0].map(|x| DAffine3::from_translation(x * DVec3::X)).to_vec();
    let instanced = build_world([Node { instances, parts: make_cube().parts, ..rotated }]);
    assert_eq!(
        render_world(&instanced, &make_oblique_camera()),
        render_world(&hierarchy, &make_oblique_camera())
    );
}

#[test]
fn translucent_parts_are_drawn_back_to_front() {
    let make_quad = |z: f64, color: Color| {
        Node::new(Mesh::quad(2.0, 2.0), make_unlit_material(color)).at([0.0, 0.0, z])
    };
    let (red, green) = (Color::RED.with_alpha(128), Color::GREEN.with_alpha(128));
    let quads = [
        make_quad(1.0, red),
        make_quad(0.0, green),
        make_quad(-1.0, Color::BLUE),
        make_quad(-2.0, red),
    ];
    for order in [[0, 1, 2, 3], [3, 2, 1, 0], [1, 3, 0, 2]] {
        assert_eq!(
            render_world(&build_world(order.map(|i| quads[i].clone())), &make_front_camera())
                [CENTER_PIXEL],
            Color::rgb(128, 64, 63)
        );
    }
}

#[test]
fn alpha_mask_is_opaque_or_discarded_at_cutoff() {
    for (alpha, expected) in [(76, Color::TRANSPARENT), (77, Color::RED)] {
        let material = Material {
            alpha: AlphaMode::Mask(0.3),
            ..make_unlit_material(Color::RED.with_alpha(alpha))
        };
        assert_eq!(
            render_world(
                &build_world([Node::new(Mesh::quad(2.0, 2.0), material)]),
                &make_front_camera()
            )[CENTER_PIXEL],
            expected
        );
    }
}

#[test]
fn white_model_on_transparent_background_has_no_dark_fringe() {
    let image = render_world(
        &build_world([Node::new(Mesh::torus(1.0, 0.4, 32), make_unlit_material(Color::WHITE))]),
        &make_oblique_camera(),
    );
    assert!(image.pixels().iter().any(|pixel| pixel.a == 128));
    assert!(
        image.pixels().iter().all(|pixel| pixel.a == 0 || pixel.with_alpha(255) == Color::WHITE)
    );
}

#[test]
fn floor_crossing_near_plane_covers_bottom_row() {
    let floor = Mesh::new(
        Topology::Triangles,
        vec![vec3(-5.0, -1.0, 5.0), vec3(5.0, -1.0, 5.0), vec3(0.0, -1.0, -20.0)],
    );
    let image = render_world(
        &build_world([Node::new(floor, make_unlit_material(Color::RED))]),
        &Camera::default(),
    );
    assert_eq!(image.rows().next_back().unwrap(), [Color::RED; 101]);
}

/// The reference is a single mesh of all the points, whose bounds are never frustum-culled.
#[test]
fn frustum_culling_does_not_change_image() {
    let rng = &mut fastrand::Rng::with_seed(1);
    let mut generate_position = || glam::Vec3::from([(); 3].map(|()| 8.0 * rng.f32() - 4.0));
    let points = Vec::from_iter((0..900).map(|_| generate_position()));
    let material = Material { point_size: 15.0, ..make_unlit_material(Color::RED) };
    let make_point_node = |points: &[glam::Vec3]| {
        Node::new(Mesh::new(Topology::Points, points.to_vec()), material.clone())
    };
    for _ in 0..10 {
        let camera =
            Camera { near: 1.0, far: 4.0, ..Camera::looking_at(generate_position(), [0.0; 3]) };
        let expected = render_world(&build_world([make_point_node(&points)]), &camera);
        assert!(count_covered_pixels(&expected) > 500);
        assert_eq!(
            render_world(&build_world(points.chunks(1).map(make_point_node)), &camera),
            expected
        );
    }
}

#[test]
fn large_translation_of_world_and_camera_does_not_change_image() {
    let offset = dvec3(6.4e6, -3e9, 1e5);
    let camera =
        Camera { position: make_oblique_camera().position + offset, ..make_oblique_camera() };
    assert_eq!(
        render_world(&build_world([make_cube().at(offset)]), &camera),
        render_world(&build_world([make_cube()]), &make_oblique_camera())
    );
}

#[test]
fn draw_terminates_without_artifacts_for_extreme_values() {
    for extreme in [f64::NAN, f64::INFINITY, 1e300, -1e30, 0.0] {
        let vector = DVec3::splat(extreme);
        let light = Light {
            range: extreme as f32,
            ..Light::new(LightKind::Spot { inner: extreme as f32, outer: 0.0 }, extreme as f32)
        };
        let world = build_world([
            Node { scale: vector, ..make_cube() },
            Node::from(light).at(vector),
            make_cube().at(vector + 99.0),
        ]);
        for camera in [
            make_front_camera(),
            Camera { near: extreme, far: extreme, ..make_front_camera() },
            make_front_camera().facing(vector, vector).framing(world.bounds(), extreme),
        ] {
            render_world(&world, &camera);
        }
        assert_eq!(
            count_covered_pixels(&render_world(
                &build_world([make_cube().at(vector + 99.0)]),
                &make_front_camera()
            )),
            0
        );
    }
}

#[test]
fn floor_is_front_facing_at_grazing_angles() {
    for cull in [CullMode::None, CullMode::Back] {
        let material = Material { shading: Shading::Normals, cull, ..Material::default() };
        let world = build_world([Node::new(Mesh::quad(1e5, 1e5), material).facing(DVec3::NEG_Y)]);
        for pitch_step in 0..20 {
            let camera = Camera::looking_at(
                [0.0, 1.7, 0.0],
                [0.0, 1.7 - 0.0005 * f64::from(pitch_step), -1.0],
            );
            assert!(
                render_world(&world, &camera)
                    .pixels()
                    .iter()
                    .all(|pixel| pixel.a == 0 || pixel.g == 255)
            );
        }
    }
}

#[test]
fn line_color_interpolation_is_scale_invariant() {
    let [baseline, large, small] = [1.0, 1e15, 1e-15].map(|scale: f32| {
        let line = Mesh::new(
            Topology::Lines,
            vec![scale * vec3(-1.0, 0.0, -3.0), scale * vec3(2.0, 0.0, -6.0)],
        );
        let node =
            Node::new(line.with_colors(vec![Color::RED, Color::BLUE]).unwrap(), Color::WHITE);
        render_world(&build_world([node]), &Camera { near: scale.into(), ..Camera::default() })
    });
    assert!(
        baseline[CENTER_PIXEL].b > 100
            && compute_max_difference(&baseline, &large) <= 1
            && compute_max_difference(&baseline, &small) <= 1
    );
}

#[test]
fn closed_mesh_matches_with_and_without_backface_culling() {
    for shading in [Shading::Gouraud, Shading::Phong] {
        let [single_sided, double_sided] = [CullMode::Back, CullMode::None].map(|cull| {
            let material = Material { shading, cull, ..Material::default() };
            render_world(
                &build_world([Node::new(Mesh::sphere(1.5, 12), material)]),
                &make_oblique_camera(),
            )
        });
        assert_eq!(single_sided, double_sided);
    }
}

#[test]
fn light_with_non_finite_position_is_ignored() {
    let light = Node::from(Light::new(LightKind::Point, 1.0)).at([f64::NAN; 3]);
    assert_eq!(
        render_world(&build_world([make_cube(), light]), &make_front_camera()),
        render_world(&build_world([make_cube()]), &make_front_camera())
    );
}
