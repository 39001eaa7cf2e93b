//! Concurrent drawing from the caller's threads, and recovery from panics in user code.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Barrier;

use rayon::ThreadPoolBuilder;
use rayon::prelude::*;
use softraster::kurbo::{Circle, Stroke};
use softraster::*;

const IMAGE_SIZE: u32 = 400;

/// Renders an image that uses every kind of scratch buffer, with calls large enough to be split
/// across threads.
fn render_test_image(seed: u64) -> Image {
    let mut rng = fastrand::Rng::with_seed(seed);
    let points =
        Vec::from_iter((0..3000).map(|_| [0; 2].map(|_| rng.f64() * f64::from(IMAGE_SIZE))));
    let color = Color::from_u32(rng.u32(..)).with_alpha(100);
    let mut image = Image::new(IMAGE_SIZE, IMAGE_SIZE).unwrap();
    let canvas = &mut image.canvas();

    canvas.draw_lines(points.as_chunks().0, color);
    canvas.draw_smooth_polyline(&points, Color::BLUE.with_alpha(20));
    canvas.fill_shape(&points[..40], color);
    canvas.fill_shapes(points[..300].as_chunks::<5>().0, Color::RED.with_alpha(9));
    let dashed = Stroke::new(30.0).with_dashes(0.0, [20.0, 40.0]);
    canvas.stroke_shape(Circle::new((200.0, 200.0), 150.0), &dashed, color);
    let vertices = points[..30].iter().map(|&point| Vertex2D::new(point).with_color(color));
    let mesh = Mesh2D::new(Vec::from_iter(vertices), Vec::from_iter(0..30));
    canvas.draw_mesh(&mesh.unwrap().smooth());
    #[cfg(feature = "text")]
    canvas.draw_texts(
        &Vec::from_iter(points[..200].iter().map(|&point| ("Wave", point))),
        &TextStyle::new(10.0 + seed as f64, color),
    );
    #[cfg(feature = "3d")]
    {
        let mut world = World::new();
        world.add(Node::new(Mesh::torus(1.0, 0.3, 64), color));
        let camera = Camera::looking_at([0.0, 1.0 + rng.f64(), 3.0], [0.0; 3]);
        world.draw(&mut Pipeline::multisampled(), canvas, &camera);
    }
    image
}

fn run_in_pool<R: Send>(thread_count: usize, operation: impl FnOnce() -> R + Send) -> R {
    ThreadPoolBuilder::new().num_threads(thread_count).build().unwrap().install(operation)
}

#[test]
fn concurrent_drawing_matches_single_threaded() {
    let expected = run_in_pool(1, || Vec::from_iter((0..6).map(render_test_image)));
    assert_ne!(expected[0], expected[1]);
    let start_barrier = &Barrier::new(expected.len());
    std::thread::scope(|scope| {
        for (seed, expected) in (0..).zip(&expected) {
            scope.spawn(move || {
                start_barrier.wait();
                assert_eq!(&render_test_image(seed), expected);
            });
        }
    });

    // Tests reentrancy: a pool thread that blocks while rendering one image may steal a job that
    // renders another.
    run_in_pool(5, || {
        (0..24_usize).into_par_iter().with_max_len(1).for_each(|job| {
            assert_eq!(render_test_image(job as u64 % 6), expected[job % 6]);
        });
    });
}

/// A triangle at row `y` that enables multithreaded drawing if `PARALLEL`. Tracing its outline
/// panics if `should_panic`.
struct PanickingTriangle<const PARALLEL: bool> {
    y: i32,
    should_panic: bool,
}

impl<const PARALLEL: bool> Shape for PanickingTriangle<PARALLEL> {
    fn trace(&self, tolerance: f64, pen: &mut dyn FnMut(kurbo::PathEl)) {
        [(0, self.y), (399, self.y), (200, self.y + 9)].trace(tolerance, pen);
        assert!(!self.should_panic, "injected panic");
    }

    fn bounds(&self) -> kurbo::Rect {
        Rect::from_size(0, self.y, IMAGE_SIZE, 9).into()
    }
}

impl<const PARALLEL: bool> Drawable for PanickingTriangle<PARALLEL> {
    fn draw(&self, canvas: &mut Canvas<'_>) {
        canvas.fill_shape(self, Color::RED.with_alpha(50));
    }

    fn parallel() -> Option<Parallel<Self>> {
        PARALLEL.then(|| {
            Parallel::within(|triangle: &Self| Rect::from_size(0, triangle.y, IMAGE_SIZE, 9))
        })
    }
}

#[track_caller]
fn assert_panics(operation: impl FnOnce()) {
    let payload = catch_unwind(AssertUnwindSafe(operation)).unwrap_err();
    assert_eq!(payload.downcast_ref(), Some(&"injected panic"));
}

/// Asserts that rendering recovers from a panic during outline tracing, injected at four rows from
/// the top to the bottom of the image. `is_mixed` interleaves items of a second type.
fn assert_recovers_from_item_panic<const PARALLEL: bool>(is_mixed: bool) {
    let (mut scene, mut renderer) = (Scene::new(), Renderer::new(IMAGE_SIZE, IMAGE_SIZE).unwrap());
    for y in 0..390 {
        scene.add(PanickingTriangle::<PARALLEL> { y, should_panic: false });
        scene.extend(is_mixed.then(|| Point2D::new(y, y)));
    }
    let expected = renderer.render(&mut scene).clone();
    for item_index in [0, 130, 260, 389] {
        scene.all_mut::<PanickingTriangle<PARALLEL>>()[item_index].should_panic = true;
        assert_panics(|| _ = renderer.render(&mut scene));
        scene.all_mut::<PanickingTriangle<PARALLEL>>()[item_index].should_panic = false;
        assert_eq!(renderer.render(&mut scene), &expected);
    }
}

#[test]
fn drawable_panic_propagates_and_leaves_renderer_usable() {
    let expected = render_test_image(0);
    run_in_pool(4, || {
        assert_recovers_from_item_panic::<false>(false);
        assert_recovers_from_item_panic::<true>(false);
        assert_recovers_from_item_panic::<true>(true);
        assert_eq!(render_test_image(0), expected);
    });
}

#[cfg(feature = "3d")]
#[test]
fn shader_panic_propagates_and_leaves_pipeline_usable() {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use softraster::shader::*;

    /// A shader that counts its `vertex` and `fragment` calls in field 0, and panics on the call
    /// whose index is field 1.
    struct PanickingShader<'a>(&'a AtomicUsize, usize);

    impl PanickingShader<'_> {
        fn count_call_or_panic(&self) {
            assert!(self.0.fetch_add(1, Ordering::Relaxed) != self.1, "injected panic");
        }
    }

    impl Shader for PanickingShader<'_> {
        type Varyings<L: Lanes> = Vec3<L>;

        fn vertex<L: Lanes>(&self, vertex: &Vertex<'_, L>) -> (Vec4<L>, Vec3<L>) {
            self.count_call_or_panic();
            (vertex.position().extend(1.0), vertex.normal())
        }

        fn fragment<L: Lanes>(&self, normal: Vec3<L>, _: &Fragment<L>) -> Vec4<L> {
            self.count_call_or_panic();
            normal.extend(0.5)
        }
    }

    let (mesh, mut pipeline) = (Mesh::sphere(0.9, 200), Pipeline::multisampled());
    run_in_pool(4, || {
        for state in [DrawState::default(), DrawState::translucent()] {
            let mut draw = |panic_call_index| {
                let (mut image, call_count) =
                    (Image::new(IMAGE_SIZE, IMAGE_SIZE).unwrap(), AtomicUsize::new(0));
                let draws = [Draw::new(&mesh, PanickingShader(&call_count, panic_call_index))
                    .with_state(state)];
                pipeline.draw(&mut image.canvas(), &draws);
                (image, call_count.load(Ordering::Relaxed))
            };
            let (expected, call_count) = draw(usize::MAX);
            assert_ne!(expected[(200, 200)], Color::TRANSPARENT);
            for eighth in 0..8 {
                assert_panics(|| _ = draw(call_count * eighth / 8));
                assert_eq!(draw(usize::MAX).0, expected);
            }
        }
    });
}
