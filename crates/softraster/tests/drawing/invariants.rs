//! A property-test harness for the invariants that every drawing operation must satisfy.

use std::sync::LazyLock;

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::random::{BLEND_MODES, IMAGE_SIZE, Random};
use super::{assert_images_equal, iter_pixel_positions};
use softraster::*;
use softraster_core::simd;
use softraster_core::threads::ExecutionContext;

/// A closure that draws a test case through one API.
pub(super) type DrawFn = Box<dyn Fn(&mut Canvas<'_>) + Sync>;

/// Asserts the drawing invariants on `case_count` random cases. For each case, `generate_case`
/// returns draw functions that must all produce the same pixels.
///
/// The first function renders the reference image: at the lowest SIMD level, on one thread and
/// unclipped. Every function must then reproduce the reference at each SIMD level and at a random
/// thread count, under a clip, in a smaller image and in padded BGRA memory. The inputs include
/// extreme values, so the harness also detects panics and hangs.
pub(super) fn assert_invariants(
    case_count: u64,
    generate_case: impl Fn(&mut Random) -> Vec<DrawFn>,
) {
    static POOLS: LazyLock<[ThreadPool; 4]> = LazyLock::new(|| {
        [1, 2, 3, 7]
            .map(|thread_count| ThreadPoolBuilder::new().num_threads(thread_count).build().unwrap())
    });
    let mut changed_count = 0;
    for seed in 0..case_count {
        let random = &mut Random::new(seed);
        let (draw_fns, backdrop) = (generate_case(random), random.image(IMAGE_SIZE));
        let mode =
            if random.0.bool() { BlendMode::SourceOver } else { random.choose(&BLEND_MODES) };
        let mut expected = backdrop.clone();
        let mut canvas = expected.canvas();
        canvas.context =
            ExecutionContext { level: simd::levels().next().unwrap().1, min_task_ns: u64::MAX };
        draw_fns[0](&mut canvas.blended(mode));
        changed_count += u64::from(expected != backdrop);

        for (fn_index, draw) in draw_fns.iter().enumerate() {
            for (level_name, level) in simd::levels() {
                let pool_index = random.0.usize(..POOLS.len());
                let context =
                    ExecutionContext { level, min_task_ns: random.choose(&[1, 1, 1, u64::MAX]) };
                let target = TargetConfig::random(random);
                let actual = POOLS[pool_index].install(|| {
                    target.draw(&backdrop, |canvas| {
                        canvas.context = context;
                        draw(&mut canvas.blended(mode));
                    })
                });
                let mut cropped = backdrop.clone();
                iter_pixel_positions(&backdrop)
                    .filter(|&position| target.is_visible(position))
                    .for_each(|position| cropped[position] = expected[position]);
                let thread_count = POOLS[pool_index].current_num_threads();
                assert_images_equal(
                    &actual,
                    &cropped,
                    format_args!(
                        "seed {seed}, draw function {fn_index}, {mode:?}, {level_name}, {thread_count} threads, {target:?}"
                    ),
                );
            }
        }
    }
    assert!(
        changed_count > case_count / 3,
        "only {changed_count} of {case_count} cases changed a pixel"
    );
}

/// The layout and clip of a borrowed pixel buffer that holds the top-left `size` pixels of an
/// image. `padding` is in bytes per row.
#[derive(Debug)]
struct TargetConfig {
    size: (u32, u32),
    padding: usize,
    order: ChannelOrder,
    clip: Rect,
}

impl TargetConfig {
    const GUARD_BYTE: u8 = 0xA5;

    fn random(random: &mut Random) -> Self {
        let (smaller_size, clip) =
            ((random.0.u32(..=IMAGE_SIZE.0), random.0.u32(..=IMAGE_SIZE.1)), random.rect());
        Self {
            size: random.choose(&[IMAGE_SIZE, IMAGE_SIZE, smaller_size]),
            padding: random.choose(&[0, 0, 1, 44]),
            order: random.choose(&[ChannelOrder::Rgba, ChannelOrder::Bgra]),
            clip: random.choose(&[Rect::EVERYTHING, clip]),
        }
    }

    fn contains(&self, (x, y): (i32, i32)) -> bool {
        Rect::from_size(0, 0, self.size.0, self.size.1).contains(x, y)
    }

    fn is_visible(&self, position: (i32, i32)) -> bool {
        self.contains(position) && self.clip.contains(position.0, position.1)
    }

    /// Copies `backdrop` into a buffer with this layout, calls `draw` on the buffer and returns the
    /// resulting image. Asserts that the guard bytes around the pixels are unchanged.
    fn draw(&self, backdrop: &Image, draw: impl FnOnce(&mut Canvas<'_>)) -> Image {
        let (stride, start_offset) = (4 * self.size.0 as usize + self.padding, 64 + self.padding);
        let mut bytes = vec![Self::GUARD_BYTE; start_offset + stride * self.size.1 as usize + 64];
        let swap_pixels = |image: &mut Image, bytes: &mut [u8]| {
            for (x, y) in iter_pixel_positions(backdrop).filter(|&position| self.contains(position))
            {
                let stored = &mut bytes[start_offset + y as usize * stride + 4 * x as usize..][..4];
                let Color { r, g, b, a } = &mut image[(x, y)];
                let channels =
                    if self.order == ChannelOrder::Rgba { [r, g, b, a] } else { [b, g, r, a] };
                channels
                    .into_iter()
                    .zip(stored)
                    .for_each(|(channel, byte)| std::mem::swap(channel, byte));
            }
        };
        let mut image = backdrop.clone();
        swap_pixels(&mut image, &mut bytes);
        let canvas = Canvas::from_bytes(
            &mut bytes[start_offset..],
            self.size.0,
            self.size.1,
            stride,
            self.order,
        );
        draw(&mut canvas.unwrap().clipped(self.clip));
        swap_pixels(&mut image, &mut bytes);
        assert!(
            bytes.iter().all(|&byte| byte == Self::GUARD_BYTE),
            "guard bytes were overwritten: {self:?}"
        );
        image
    }
}

/// Returns three draw functions that draw `items` individually, as a batch and in a `Scene`.
pub(super) fn make_draw_fns<T: Drawable + Clone + Sync + 'static>(items: Vec<T>) -> Vec<DrawFn> {
    let (single_items, batch_items) = (items.clone(), items.clone());
    vec![
        Box::new(move |canvas| single_items.iter().for_each(|item| item.draw(canvas))),
        Box::new(move |canvas| T::draw_all(&batch_items, canvas)),
        Box::new(move |canvas| {
            let mut scene = Scene::new();
            scene.extend(items.iter().cloned());
            scene.draw(canvas);
        }),
    ]
}

/// Returns the draw functions of [`make_draw_fns`], except that the scene interleaves `items` with
/// items of another type. The scene then cannot batch by type and relies on per-item bounds.
pub(super) fn make_interleaved_draw_fns<T: Drawable + Clone + Sync + 'static>(
    items: Vec<T>,
) -> Vec<DrawFn> {
    let mut draw_fns = make_draw_fns(items.clone());
    draw_fns[2] = Box::new(move |canvas| {
        let mut scene = Scene::new();
        for item in &items {
            scene.add(item.clone());
            scene.add(Point2D::new(-1, -1));
        }
        scene.draw(canvas);
    });
    draw_fns
}

#[test]
fn fill_and_shade_satisfy_invariants() {
    assert_invariants(100, |random| {
        let (rect, color) = (random.rect(), random.color());
        let pattern =
            |x: i32, y: i32| Color::from_u32(((x * 977 + y) as u32).wrapping_mul(0x9E37_79B9));
        let draw_per_pixel = move |canvas: &mut Canvas<'_>| {
            for (x, y) in iter_pixel_positions(&Image::new(IMAGE_SIZE.0, IMAGE_SIZE.1).unwrap()) {
                canvas.blended(BlendMode::Replace).clipped(rect).draw_pixel(x, y, color);
                canvas.draw_pixel(x, y, pattern(x, y));
            }
        };
        let draw_whole_area = move |canvas: &mut Canvas<'_>| {
            canvas.clipped(rect).fill(color);
            canvas.shade(pattern);
        };
        vec![Box::new(draw_per_pixel), Box::new(draw_whole_area)]
    });
}

#[test]
fn draw_pixels_satisfies_invariants() {
    assert_invariants(150, |random| {
        let alpha = random.choose(&[0, 255]);
        let points = random.generate_vec(700, Random::point);
        let colors: Vec<_> =
            points.iter().map(|_| random.color() + Color::rgba(0, 0, 0, alpha)).collect();
        let floor_to_pixel = |value: f64| if value.is_nan() { -1 } else { value.floor() as i32 };
        let items = points.iter().zip(&colors).map(|(&[x, y], &color)| Point2D {
            x: floor_to_pixel(x),
            y: floor_to_pixel(y),
            color,
        });
        let mut draw_fns = make_draw_fns(items.collect());
        draw_fns.push(Box::new(move |canvas| canvas.draw_pixels(&points, &colors)));
        draw_fns
    });
}

#[test]
fn mixed_type_scene_satisfies_invariants() {
    /// A user-defined drawable that enables multithreaded drawing if `PARALLEL`.
    #[derive(Clone, Copy)]
    struct ShadedRect<const PARALLEL: bool>(Rect, Color);

    impl<const PARALLEL: bool> Drawable for ShadedRect<PARALLEL> {
        fn draw(&self, canvas: &mut Canvas<'_>) {
            // `Replace` writes translucent pixels into an opaque image, so later items must not
            // assume an opaque backdrop.
            let mode =
                if self.1.r.is_multiple_of(2) { BlendMode::Replace } else { canvas.blend_mode() };
            canvas.blended(mode).clipped(self.0).shade(|_, _| self.1);
        }

        fn parallel() -> Option<Parallel<Self>> {
            PARALLEL.then(|| Parallel::within(|rect: &Self| rect.0))
        }
    }

    fn add_or_draw(
        item: impl Drawable + 'static,
        scene: Option<&mut Scene>,
        canvas: &mut Canvas<'_>,
    ) {
        match scene {
            Some(scene) => _ = scene.add(item),
            None => item.draw(canvas),
        }
    }

    fn draw_random_items(seed: u64, mut scene: Option<&mut Scene>, canvas: &mut Canvas<'_>) {
        let random = &mut Random::new(seed);
        for _ in 0..20 {
            let kind = random.0.u32(..7);
            for _ in 0..random.choose(&[1, 1, 2, 5, 70]) {
                let ([from, to], color, scene) =
                    (random.line(), random.color(), scene.as_deref_mut());
                let rect = Rect::from_size(from[0], from[1], 9, 9);
                match kind {
                    0 => add_or_draw(ShadedRect::<false>(rect, color), scene, canvas),
                    1 | 2 => add_or_draw(ShadedRect::<true>(rect, color), scene, canvas),
                    3 => add_or_draw(
                        Rect2D::new(Rect::from_size(from[0], from[1], 40, 9), color),
                        scene,
                        canvas,
                    ),
                    4 => add_or_draw(Point2D { x: from[0], y: from[1], color }, scene, canvas),
                    5 => add_or_draw(Line2D { from, to, color }, scene, canvas),
                    _ => add_or_draw(
                        Blended { item: Line2D { from, to, color }, mode: BlendMode::Add },
                        scene,
                        canvas,
                    ),
                }
            }
        }
        if let Some(scene) = scene {
            scene.draw(canvas);
        }
    }

    assert_invariants(60, |random| {
        let seed = random.0.u64(..);
        vec![
            Box::new(move |canvas| draw_random_items(seed, None, canvas)),
            Box::new(move |canvas| draw_random_items(seed, Some(&mut Scene::new()), canvas)),
        ]
    });
}

/// Uses the default execution context, with enough lines for several binning passes and an image of
/// several cache-sized bands.
#[test]
fn large_batch_matches_single_calls() {
    let random = &mut Random::new(1);
    let generate_line = |_| {
        let from = [random.0.i32(-20..1300), random.0.i32(-20..1000)];
        Line2D { from, to: from.map(|value| value + random.0.i32(-9..9)), color: random.color() }
    };
    let draw_fns = make_draw_fns((0..300_000).map(generate_line).collect());
    let [expected, batch] = [0, 1].map(|fn_index| {
        super::render_image(1280, 977, Color::BLACK, |canvas| draw_fns[fn_index](canvas))
    });
    assert_images_equal(&batch, &expected, "");
}
