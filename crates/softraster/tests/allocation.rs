//! Heap allocations per frame in the steady state.

use softraster::*;

struct MixedWorkload;

impl Application for MixedWorkload {
    fn initialize(&mut self, frame: &mut Frame) {
        frame.scene.extend((0..200_000).map(|i| Point2D::new(i % 800, i % 601)));
        frame.scene.extend((0..20_000).map(|i| Line2D::new((i % 800, 0), (i % 777, i % 601))));
        for i in 0..500 {
            frame.scene.add(Point2D::new(i, i));
            frame.scene.add(Line2D::new((i, 0), (0, i)));
        }
    }

    fn update(&mut self, frame: &mut Frame, _: f64) {
        let transient_handle = frame.scene.add(Point2D::new(1, 1));
        frame.scene.remove(transient_handle);
    }

    fn draw(&mut self, canvas: &mut Canvas<'_>, _: &mut Frame) {
        canvas.draw_polyline(&[(0.0, 0.0), (700.0, 300.0), (9.0, 500.0)], Color::WHITE);
        canvas.draw_smooth_polyline(&[(0.0, 0.0), (700.0, 300.0), (9.0, 500.0)], Color::WHITE);
        let dashed = kurbo::Stroke::new(5.0).with_dashes(0.0, [30.0, 9.0]);
        canvas.stroke_shape(kurbo::Circle::new((400.0, 300.0), 200.0), &dashed, Color::BLUE);
        let vertices = [(0, 0), (300, 9), (9, 300)].map(Vertex2D::new);
        canvas.draw_mesh(&Mesh2D::new(&vertices, &[0, 1, 2]).unwrap().smooth());
        #[cfg(feature = "text")]
        canvas.draw_text("Score: 120", (9, 9), &TextStyle::default());
        canvas.shade(|x, y| Color::rgba(x as u8, y as u8, 0, 9));
    }
}

/// Runs on one thread, because rayon allocates a boxed job for each additional thread it wakes.
#[test]
fn steady_state_frame_does_not_allocate() {
    rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(|| {
        let (mut headless, mut window_buffer) =
            (App::new().headless(MixedWorkload).unwrap(), vec![0; 1600 * 1200]);
        let mut count_frame_allocations = || {
            allocation_counter::measure(|| headless.run(1).present_to(&mut window_buffer, 1600))
                .count_total
        };
        assert!(
            count_frame_allocations() > 0,
            "expected the first frame to allocate scratch buffers"
        );
        assert_eq!([count_frame_allocations(), count_frame_allocations()], [0, 0]);
    });
}
