//! `WorldRenderer`, camera fitting and timelines.

#![cfg(all(feature = "3d", feature = "text"))]

use std::sync::Arc;

use softraster::glam::{DAffine3, DVec3, dvec3};
use softraster::*;

fn create_world(nodes: impl IntoIterator<Item = Node>) -> World {
    let mut world = World::new();
    nodes.into_iter().for_each(|node| _ = world.add(node));
    world
}

fn create_options(size: (u32, u32), anti_alias: bool) -> RenderOptions {
    RenderOptions {
        size,
        theme: Theme { anti_alias, ..Theme::default() },
        ..RenderOptions::default()
    }
}

fn render_color(world: &World, camera: &Camera, options: &RenderOptions) -> Image {
    WorldRenderer::new().render(world, camera, options).unwrap().color.unwrap()
}

fn create_slide(node: NodeId) -> Animation {
    let (times, values) = ([0.0, 2.0], [0.0, 0.0, 0.0, 6.0, 0.0, 0.0]);
    let channel = Channel::new(node, Property::Translation, Interpolation::Linear, times, values);
    Animation { channels: vec![channel.unwrap()], ..Animation::default() }
}

#[test]
fn default_options_match_world_draw_on_white() {
    let wire = Material { fill: FillMode::Wireframe, line_width: 3.0, ..Color::RED.into() };
    let dots = Material { fill: FillMode::Points, point_size: 5.0, ..Color::GREEN.into() };
    let world = create_world([
        Node::new(Mesh::torus(1.0, 0.3, 24), Color::BLUE),
        Node::new(Mesh::sphere(0.6, 8), wire).at([0.0, 1.0, 0.0]),
        Node::new(Mesh::cuboid([1.0; 3]), dots).at([1.0, -1.0, 0.0]),
    ]);
    let options = create_options((90, 70), true);
    let camera = CameraOptions::default().fit(&world, &options);
    let mut expected = Image::new(90, 70).unwrap();
    expected.canvas().fill(Color::WHITE);
    world.draw(&mut Pipeline::multisampled(), &mut expected.canvas(), &camera);
    assert!(render_color(&world, &camera, &options) == expected);
}

#[test]
fn depth_is_analytic_distance_for_every_pass_combination() {
    let camera = Camera::looking_at([0.0, 0.0, 5.0], [0.0; 3]);
    for color in [Color::RED, Color::RED.with_alpha(100)] {
        // The front face is at distance 4 and covers the right half of the image.
        let world =
            create_world([Node::new(Mesh::cuboid([20.0, 20.0, 2.0]), color).at([10.0, 0.0, 0.0])]);
        for (outputs, anti_alias) in [Outputs::DEPTH, Outputs::DEPTH | Outputs::COLOR]
            .into_iter()
            .flat_map(|outputs| [(outputs, false), (outputs, true)])
        {
            let options = RenderOptions { outputs, ..create_options((8, 6), anti_alias) };
            let output = WorldRenderer::new().render(&world, &camera, &options).unwrap();
            assert_eq!(output.color.is_some(), outputs.contains(Outputs::COLOR));
            assert_eq!(output.visibility, Visibility::Visible);
            let depth = output.depth.unwrap();
            for (index, distance) in depth.values().enumerate() {
                let expected = if index % 8 < 4 { 0.0 } else { 4.0 };
                assert!((distance - expected).abs() < 1e-5, "{distance} at {index}");
            }
            assert_eq!(
                (depth.get(3, 5), depth.get(8, 0), depth.get(0, 6)),
                (Some(0.0), None, None)
            );
        }
    }
}

#[test]
fn visibility_distinguishes_background_color_from_out_of_view() {
    let world = create_world([Node::new(Mesh::cuboid([1.0; 3]), Color::WHITE)]);
    let mode = Some(RenderMode::Shaded(Shading::Unlit));
    let options = RenderOptions { mode, ..create_options((16, 16), true) };
    let visibility_toward = |target_z: f64| {
        let camera = Camera::looking_at([0.0, 0.0, 5.0], [0.0, 0.0, target_z]);
        WorldRenderer::new().render(&world, &camera, &options).unwrap().visibility
    };
    assert_eq!(
        [0.0, 9.0].map(visibility_toward),
        [Visibility::SameAsBackground, Visibility::OutOfView]
    );
}

#[test]
fn fitted_camera_contains_every_vertex_and_fills_nine_tenths() {
    let instances =
        [dvec3(-3.0, 0.5, 1.0), dvec3(2.0, -1.0, -4.0)].map(DAffine3::from_translation).to_vec();
    let world =
        create_world([Node { instances, ..Node::new(Mesh::torus(1.0, 0.3, 24), Color::RED) }]);
    let options = create_options((300, 200), true);
    for view in [ViewPreset::Iso, ViewPreset::Top, ViewPreset::Left] {
        for (orthographic, up) in [(false, DVec3::Y), (true, DVec3::Z)] {
            let camera = CameraOptions { view, orthographic, up, ..CameraOptions::default() }
                .fit(&world, &options);
            let offsets = world.positions().map(|position| {
                let pixel = camera.project(position, 300, 200).unwrap();
                (pixel.x / 150.0 - 1.0).abs().max((pixel.y / 100.0 - 1.0).abs())
            });
            assert!((offsets.fold(0.0, f64::max) - 0.9).abs() < 1e-6, "{view:?} {orthographic}");
        }
    }
}

#[test]
fn rig_contains_every_frame_of_an_animated_turntable() {
    let mut world = World::new();
    let slide = create_slide(world.add(Node::new(Mesh::cuboid([1.0, 2.0, 3.0]), Color::RED)));
    let timeline = Timeline::playing(&slide, None).with_turntable(16, None);
    let rig = CameraRig::new(
        &world,
        &timeline,
        &CameraOptions::default(),
        &create_options((100, 100), true),
    );
    for frame in 0..16 {
        let pose = timeline.pose(&world, frame);
        // One revolution takes 4 seconds, so the 2-second slide loops twice.
        assert!((pose.bounds().center().x - 0.75 * (frame % 8) as f64).abs() < 1e-9);
        for position in pose.positions() {
            let pixel = rig.camera(&pose, frame).project(position, 100, 100).unwrap();
            assert!(pixel.min_element() > 4.99 && pixel.max_element() < 95.01, "frame {frame}");
        }
    }
}

#[test]
fn exposure_scales_an_overbright_sun_to_the_reference_illuminance() {
    let create_lit = |intensity: f32| {
        create_world([
            Node::new(Mesh::sphere(1.0, 24), Color::rgb(200, 90, 60)),
            Light::new(LightKind::Directional, intensity).into(),
        ])
    };
    let (options, camera) =
        (create_options((40, 40), true), Camera::looking_at([0.0, 0.0, 4.0], [0.0; 3]));
    let exposure = options.resolve(&create_lit(1024.0)).exposure.unwrap();
    assert!(
        exposure.replaces_studio
            && (exposure.light_scale * 1024.0 - std::f32::consts::PI).abs() < 1e-5
    );
    let [bright, brighter] =
        [16.0, 1024.0].map(|intensity| render_color(&create_lit(intensity), &camera, &options));
    assert!(bright == brighter);
    let mut ambient = create_lit(0.0);
    ambient.add(Light::new(LightKind::Ambient, 4.0));
    assert_eq!(options.resolve(&ambient).exposure.unwrap().light_scale, 0.25);
    let identity = RenderOptions { exposure: Some(Exposure::IDENTITY), ..options };
    assert!(
        render_color(&create_lit(1024.0), &camera, &identity)[(20, 20)].b > 240
            && bright[(20, 20)].b < 160
    );
}

#[test]
fn append_remaps_parents_joints_and_animations() {
    let mut other = World::new();
    let root = other.add(Node::default().at([0.0, 1.0, 0.0]));
    let skin = Some(Arc::new(Skin(vec![(root, DAffine3::IDENTITY)])));
    let child = other.add_child(root, Node { skin, ..Node::default() });
    let mut slide = create_slide(root);

    let mut world = create_world([Node::default(), Node::default(), Node::default()]);
    let new_id = world.append(other);
    slide.retarget(new_id);
    slide.apply(&mut world, 1.0);
    assert!(new_id(root) != root && world[root].translation == DVec3::ZERO);
    assert_eq!(world[new_id(child)].skin.as_ref().unwrap().0[0].0, new_id(root));
    assert_eq!(world.transform(new_id(child)).translation, dvec3(3.0, 0.0, 0.0));
}

#[test]
fn empty_worlds_and_extreme_options_do_not_panic() {
    let cube = create_world([Node::new(Mesh::cuboid([1.0; 3]), Color::RED)]);
    for (world, value) in [World::new(), cube]
        .iter()
        .flat_map(|world| [0.0, f64::NAN, 1e300].map(|value| (world, value)))
    {
        let outputs = Outputs::COLOR | Outputs::DEPTH;
        for size in [(0, 0), (1, 0), (3, 2)] {
            let options =
                RenderOptions { point_size: Some(value), outputs, ..create_options(size, true) };
            let (up, fov) = (DVec3::splat(value), Some(value));
            for eye in [None, Some(up)] {
                let camera_options = CameraOptions { up, eye, fov, ..CameraOptions::default() };
                let image = render_color(world, &camera_options.fit(world, &options), &options);
                let sheet = WorldRenderer::new()
                    .render_sheet(world, &camera_options, &options, None)
                    .unwrap();
                assert_eq!(
                    [(image.width(), image.height()), (sheet.width(), sheet.height())],
                    [size; 2]
                );
            }
        }
    }
    assert!(
        WorldRenderer::new()
            .render(&World::new(), &Camera::default(), &create_options((1 << 20, 1), true))
            .is_err()
    );
}
