//! Scenes, handles and the headless frame loop, tested through the public API.

use std::cell::RefCell;
use std::rc::Rc;
use std::thread::{self, ThreadId};

use softraster::*;

#[test]
fn scene_matches_vec_model_under_random_edits() {
    let mut rng = fastrand::Rng::with_seed(1);
    let (mut scene, mut model, mut removed_handles) =
        (Scene::new(), Vec::<(Handle<Point2D>, Point2D)>::new(), Vec::new());
    let mut renderer = Renderer::new(8, 1).unwrap();
    for step in 0..20_000 {
        match rng.u32(..100) {
            0..45 => {
                let point =
                    Point2D::new(rng.i32(0..8), 0).with_color(Color::from_u32(rng.u32(..) | 255));
                model.push((scene.add(point), point));
            }
            45..85 if !model.is_empty() => {
                let (handle, _) = model.remove(rng.usize(..model.len()));
                assert!(scene.remove(handle));
                removed_handles.push(handle);
            }
            85..95 if !model.is_empty() => {
                let index = rng.usize(..model.len());
                model[index].1.x = rng.i32(0..8);
                scene[model[index].0].x = model[index].1.x;
            }
            95 => {
                scene.retain(|point: &mut Point2D| point.color.r > 9);
                removed_handles.extend(
                    model.extract_if(.., |(_, point)| point.color.r <= 9).map(|(handle, _)| handle),
                );
            }
            _ => {
                let mut expected = [Color::WHITE; 8];
                model.iter().for_each(|(_, point)| expected[point.x as usize] = point.color);
                assert!(
                    scene.iter().map(|(handle, &point)| (handle, point)).eq(model.iter().copied())
                );
                assert_eq!(renderer.render(&mut scene).pixels(), expected, "step {step}");
            }
        }
        assert_eq!(scene.len(), model.len());
    }
    assert!(
        removed_handles.len() > 5000
            && removed_handles
                .iter()
                .all(|&handle| scene.get(handle).is_none() && !scene.remove(handle))
    );
}

#[test]
fn item_added_after_removal_is_drawn_on_top() {
    let (mut scene, mut renderer) = (Scene::new(), Renderer::new(1, 1).unwrap());
    let point = scene.add(Point2D::new(0, 0).with_color(Color::BLUE));
    scene.add(Line2D::new((0, 0), (1, 0)).with_color(Color::GREEN));
    assert_eq!(renderer.render(&mut scene).pixels(), [Color::GREEN]);
    scene.remove(point);
    scene.add(Point2D::new(0, 0).with_color(Color::BLUE));
    assert_eq!(renderer.render(&mut scene).pixels(), [Color::BLUE]);
}

#[test]
fn handle_is_invalid_in_other_scene_and_after_clear() {
    let (mut first, mut second) = (Scene::new(), Scene::new());
    let handle = first.add(Line2D::default());
    second.add(Line2D::default());
    assert_eq!((first[handle].color, second.get(handle)), (Color::RED, None));
    first.clear();
    first.add(Line2D::default());
    assert_eq!(first.get(handle), None);
}

#[test]
fn custom_drawable_is_drawn_once_on_calling_thread() {
    struct ThreadRecorder(Rc<RefCell<Vec<ThreadId>>>);

    impl Drawable for ThreadRecorder {
        fn draw(&self, _: &mut Canvas<'_>) {
            self.0.borrow_mut().push(thread::current().id());
        }
    }

    let (mut scene, thread_ids) = (Scene::new(), Rc::default());
    for i in 0..1000 {
        scene.add(ThreadRecorder(Rc::clone(&thread_ids)));
        scene.extend((0..100).map(|y| Line2D::new((i, y), (999 - i, 999))));
    }
    Renderer::new(1000, 1000).unwrap().draw(&mut scene);
    assert_eq!(*thread_ids.borrow(), [thread::current().id(); 1000]);
}

#[derive(Default)]
struct CallbackRecorder(Vec<String>);

impl Application for CallbackRecorder {
    fn initialize(&mut self, frame: &mut Frame) {
        self.0.push(format!("initialize {}x{}", frame.width(), frame.height()));
    }

    fn update(&mut self, frame: &mut Frame, delta: f64) {
        let input = frame.input();
        let keys =
            [input.was_pressed('a'), input.is_down('A'), input.was_released('a')].map(u8::from);
        self.0.push(format!(
            "{} {delta} {} {keys:?} {:?}",
            frame.number(),
            frame.time(),
            input.wheel()[1]
        ));
        frame.scene.clear();
        frame.scene.add(Point2D::new(frame.number() as i32, 0));
        if frame.number() == 4 {
            frame.stop();
        }
    }
}

#[test]
fn headless_app_runs_fixed_timestep_until_stopped() {
    let mut headless = App::new().frame_rate(4).headless(CallbackRecorder::default()).unwrap();
    headless.input_mut().press('a');
    headless.input_mut().scroll([0.0, 2.0]);
    headless.run(2);
    headless.input_mut().release('a');
    let image = headless.run(100);
    assert_eq!([image[(3, 0)], image[(4, 0)]], [Color::BLACK, Color::RED]);
    assert!(headless.is_stopped());
    let expected = [
        "initialize 800x600",
        "1 0.25 0.25 [1, 1, 0] 2.0",
        "2 0.25 0.5 [0, 1, 0] 0.0",
        "3 0.25 0.75 [0, 0, 1] 0.0",
        "4 0.25 1 [0, 0, 0] 0.0",
    ];
    assert_eq!(headless.application().0, expected);
}
