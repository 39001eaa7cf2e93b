//! Camera framing, projection and controllers.

use softraster::glam::{DQuat, DVec3, dvec2, dvec3};
use softraster::*;

use super::*;

#[test]
fn framing_is_scale_invariant() {
    for projection in [make_front_camera().projection, Projection::Orthographic { height: 1.0 }] {
        let [baseline, large, small] = [2.0, 2000.0, 0.002].map(|edge_length| {
            let world = build_world([Node::new(Mesh::cuboid([edge_length; 3]), Color::WHITE)]);
            let camera = Camera { projection, ..Camera::looking_at([3.0, 2.0, 4.0], [0.0; 3]) };
            render_world(&world, &camera.framing(world.bounds(), 1.0))
        });
        assert!(
            (4000..8000).contains(&count_covered_pixels(&baseline)),
            "{}",
            count_covered_pixels(&baseline)
        );
        assert!(
            compute_max_difference(&baseline, &large) <= 1
                && compute_max_difference(&baseline, &small) <= 1
        );
        let mut border = (0..=100).flat_map(|i| [(i, 0), (i, 100), (0, i), (100, i)]);
        assert!(border.all(|pixel| baseline[pixel].a == 0));
    }
}

#[test]
fn project_matches_rendered_point_position() {
    let (point, camera) = (dvec3(0.7, -0.4, 1.0), Camera::looking_at([1.0, 2.0, 5.0], [0.0; 3]));
    let world =
        build_world([Node::new(Mesh::new(Topology::Points, vec![point.as_vec3()]), Color::RED)]);
    let pixel = camera.project(point, 101, 101).unwrap().as_ivec2();
    assert_eq!(render_world(&world, &camera)[pixel.into()], Color::RED);
    assert_eq!(camera.project([1.0, 2.0, 6.0], 101, 101), None);
    assert_eq!(make_front_camera().project(DVec3::ZERO, 640, 480), Some(dvec2(320.0, 240.0)));
}

#[test]
fn node_camera_inherits_world_transform() {
    let mut world = World::new();
    let rotation = DQuat::from_rotation_y(90_f64.to_radians());
    let parent = world.add(Node { rotation, scale: DVec3::splat(2.0), ..Node::default() });
    let camera_node = world.add_child(
        parent,
        Node { camera: Some(Camera::default()), ..Node::default() }.at([0.0, 0.0, 3.0]),
    );
    let camera = world.camera(camera_node).unwrap();
    assert!(
        camera.position.abs_diff_eq(6.0 * DVec3::X, 1e-12)
            && camera.forward().abs_diff_eq(DVec3::NEG_X, 1e-12)
    );
    assert_eq!(world.camera(parent), None);
}

/// An application that moves its camera with the `Orbit` controller, or with `FirstPerson` if the
/// controller is `None`.
struct CameraControllerApp(Camera, Option<Orbit>);

impl Application for CameraControllerApp {
    fn update(&mut self, frame: &mut Frame, _: f64) {
        match &mut self.1 {
            Some(orbit) => orbit.update(&mut self.0, frame),
            None => FirstPerson::new(3.0).update(&mut self.0, frame),
        };
    }
}

/// Applies `send_input`, runs the controller on the front camera for one second, and returns the
/// camera's position and forward direction.
fn run_controller(orbit: Option<Orbit>, send_input: impl Fn(&mut Input)) -> [DVec3; 2] {
    let mut headless = App::new()
        .size(100, 100)
        .frame_rate(10)
        .headless(CameraControllerApp(make_front_camera(), orbit))
        .unwrap();
    send_input(headless.input_mut());
    headless.run(10);
    let camera = headless.application().0;
    [camera.position, camera.forward()]
}

fn make_drag_input(button: Key, delta: [f64; 2]) -> impl Fn(&mut Input) {
    move |input| {
        input.move_pointer([0.0; 2]);
        input.press(button);
        input.move_pointer(delta);
    }
}

#[track_caller]
fn assert_pose_near(actual: [DVec3; 2], expected: [DVec3; 2]) {
    assert!((0..2).all(|i| actual[i].abs_diff_eq(expected[i], 1e-6)), "{actual:?}");
}

#[test]
fn orbit_rotates_zooms_and_pans_with_pointer() {
    let orbit = Some(Orbit::new(DVec3::ZERO));
    assert_pose_near(run_controller(orbit, |_| {}), [5.0 * DVec3::Z, DVec3::NEG_Z]);
    assert_pose_near(
        run_controller(orbit, make_drag_input(Key::MouseLeft, [50.0, 0.0])),
        [-5.0 * DVec3::X, DVec3::X],
    );
    // The pitch is clamped when the camera is directly above the target.
    assert_pose_near(
        run_controller(orbit, make_drag_input(Key::MouseLeft, [0.0, 90.0])),
        [5.0 * DVec3::Y, DVec3::NEG_Y],
    );
    assert_pose_near(
        run_controller(orbit, |input| input.scroll([0.0, 5.0])),
        [2.5 * DVec3::Z, DVec3::NEG_Z],
    );
    let pan_distance = 0.1 * make_front_camera().height_at(5.0);
    assert_pose_near(
        run_controller(orbit, make_drag_input(Key::MouseRight, [10.0, 10.0])),
        [dvec3(-pan_distance, pan_distance, 5.0), DVec3::NEG_Z],
    );
}

#[test]
fn first_person_movement_stays_horizontal() {
    assert_pose_near(
        run_controller(None, |input| input.press('d')),
        [dvec3(3.0, 0.0, 5.0), DVec3::NEG_Z],
    );
    let look_and_walk = |input: &mut Input| {
        make_drag_input(Key::MouseLeft, [100.0, 50.0])(input);
        input.press('w');
    };
    assert_pose_near(
        run_controller(None, look_and_walk),
        [dvec3(3.0, 0.0, 5.0), dvec3(1.0, -1.0, 0.0).normalize()],
    );
}

#[test]
fn orthographic_projection_maps_to_viewport() {
    let (projection, viewport) =
        (Projection::Orthographic { height: 4.0 }, Rect::new(20, 50, 100, 90));
    let camera = Camera { projection, viewport: Some(viewport), ..make_front_camera() };
    let image = render_world(
        &build_world([Node::new(Mesh::quad(2.0, 2.0), make_unlit_material(Color::RED))]),
        &camera,
    );
    assert_eq!(
        (count_covered_pixels(&image), image[(50, 60)], image[(69, 79)]),
        (400, Color::RED, Color::RED)
    );
    assert_eq!(camera.project([-1.0, 1.0, 0.0], 101, 101), Some(dvec2(50.0, 60.0)));
}
