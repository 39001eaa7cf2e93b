//! Animations, skins and morph targets.

use std::f64::consts::FRAC_PI_2;

use softraster::glam::{DAffine3, DQuat, DVec3, Vec3, dvec3};
use softraster::*;

use super::*;

/// Returns a default node animated to `time` by a channel with keyframes at 1 and 3 seconds.
fn sample_channel(
    time: f64,
    property: Property,
    interpolation: Interpolation,
    values: &[f32],
) -> Node {
    let mut world = World::new();
    let node = world.add(Node::default());
    let channel = Channel::new(node, property, interpolation, [1.0, 3.0], values).unwrap();
    let animation = Animation { name: String::new(), channels: vec![channel] };
    assert_eq!(animation.duration(), 3.0);
    animation.apply(&mut world, time);
    world[node].clone()
}

#[test]
fn channel_interpolates_step_linear_and_cubic() {
    let keyframe_values = [0.0, 2.0, 4.0, 8.0, 2.0, 0.0];
    for (time, expected_step, expected_linear) in
        [(-9.0, 0.0, 0.0), (1.5, 0.0, 2.0), (3.0, 8.0, 8.0), (99.0, 8.0, 8.0), (f64::NAN, 0.0, 0.0)]
    {
        assert_eq!(
            sample_channel(time, Property::Scale, Interpolation::Step, &keyframe_values).scale.x,
            expected_step
        );
        assert_eq!(
            sample_channel(time, Property::Translation, Interpolation::Linear, &keyframe_values)
                .translation
                .x,
            expected_linear
        );
    }
    assert_eq!(
        sample_channel(2.0, Property::Weights, Interpolation::Linear, &keyframe_values).weights,
        [4.0, 2.0, 2.0]
    );
    // Hermite keyframes (in-tangent, value, out-tangent) of f(t) = t^3 at t = 1 and t = 3.
    let cubic_values = [99.0, 1.0, 3.0, 27.0, 27.0, 99.0];
    assert_eq!(
        sample_channel(1.5, Property::Weights, Interpolation::Cubic, &cubic_values).weights,
        [3.375]
    );
}

#[test]
fn rotation_channel_slerps_along_shortest_arc() {
    let end = -DQuat::from_rotation_y(2.0);
    let values = [DQuat::IDENTITY, end].map(|rotation| rotation.as_quat().to_array()).concat();
    let rotation = sample_channel(1.5, Property::Rotation, Interpolation::Linear, &values).rotation;
    assert!(rotation.angle_between(DQuat::from_rotation_y(0.5)) < 1e-6);
}

#[test]
fn channel_rejects_invalid_keyframes() {
    let node = World::new().add(Node::default());
    for (times, value_count) in [(&[][..], 0), (&[2.0, 1.0], 6), (&[f32::NAN], 3), (&[1.0, 2.0], 5)]
    {
        assert!(
            Channel::new(
                node,
                Property::Scale,
                Interpolation::Linear,
                times,
                vec![0.0; value_count]
            )
            .is_err()
        );
    }
}

#[test]
fn morph_targets_apply_before_skinning() {
    let influence = |weights| Influence { joints: [0, 1, 9, 0], weights };
    let influences =
        [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 5.0, 0.0], [2.0, 2.0, 0.0, 0.0]].map(influence);
    let morph = MorphTarget { positions: vec![Vec3::Z; 3], ..MorphTarget::default() };
    let mesh =
        Mesh::new(Topology::Points, vec![2.0 * Vec3::X; 3]).with_influences(influences.to_vec());

    let (mut world, offset) = (World::new(), DVec3::splat(1e9));
    let shoulder = world.add(Node::default().at(offset));
    let elbow = world.add_child(
        shoulder,
        Node { rotation: DQuat::from_rotation_z(FRAC_PI_2), ..Node::default() }.at(DVec3::X),
    );
    let skin = Skin(vec![
        (shoulder, DAffine3::IDENTITY),
        (elbow, DAffine3::from_translation(DVec3::NEG_X)),
    ]);
    let node = Node::new(mesh.unwrap().with_morph_target(morph).unwrap(), Color::RED).at([7.0; 3]);
    world.add(Node { skin: Some(skin.into()), weights: vec![0.5], ..node });

    let positions = Vec::from_iter(world.positions().map(|position| position - offset));
    let expected = [dvec3(2.0, 0.0, 0.5), dvec3(1.0, 1.0, 0.5), dvec3(1.5, 0.5, 0.5)];
    assert!((0..3).all(|i| positions[i].abs_diff_eq(expected[i], 1e-6)), "{positions:?}");
}

#[test]
fn single_joint_skin_matches_node_transform() {
    let mesh = Mesh::torus(1.0, 0.4, 96);
    let rigid = Influence { joints: [0; 4], weights: [1.0, 0.0, 0.0, 0.0] };
    let skinned = mesh.clone().with_influences(vec![rigid; mesh.positions().len()]).unwrap();
    let joint = Node {
        rotation: DQuat::from_rotation_x(0.9),
        scale: dvec3(-1.2, 2.0, 0.7),
        ..Node::default()
    };
    let expected = render_world(
        &build_world([Node { parts: Node::new(mesh, Color::RED).parts, ..joint.clone() }]),
        &make_front_camera(),
    );

    let mut world = World::new();
    let skin = Skin(vec![(world.add(joint), DAffine3::IDENTITY)]);
    world.add(Node { skin: Some(skin.into()), ..Node::new(skinned, Color::RED) });
    let (actual, mut mismatch_count) = (render_world(&world, &make_front_camera()), 0);
    // Rounding differences may change the coverage of a few samples on the silhouette.
    for (p, q) in actual.pixels().iter().zip(expected.pixels()) {
        mismatch_count += usize::from(p.r.abs_diff(q.r) > 2 || p.a != q.a);
    }
    assert!(count_covered_pixels(&expected) > 2000 && mismatch_count < 5, "{mismatch_count}");
}
