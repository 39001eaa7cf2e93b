//! The child-process side of the benchmark. Each backend (a peer library or a softraster interface)
//! runs in a separate process, so that it has separate compiler settings and threads and can be
//! killed.
//!
//! For a 2D workload the arguments are `serve NAME WORKLOAD SEED COUNT_DIVISOR`; the workload's
//! item count is divided by `COUNT_DIVISOR`. For each line on stdin the process measures one sample
//! and prints a line with the time in milliseconds and the sum of the image's RGB values. The
//! process exits immediately if the backend does not support the workload.
//!
//! For a 3D scene the arguments are `frames NAME SCENE SEED PATH`. The process first writes its
//! image to `PATH` as raw RGBA bytes, and always prints an RGB sum of 0.

use std::time::Instant;

use crate::scenes::{SCENE_WORKLOADS, Scene};
use crate::{HEIGHT, Input, Rgba, WIDTH, WORKLOADS, Workload};

/// The timed function: converts the input arrays to final pixels. Every call receives the same
/// buffer. Untimed setup may create contexts, fonts and images, but nothing derived from the
/// geometry.
pub type DrawFn<'a> = Box<dyn FnMut(&mut [Rgba]) + 'a>;

/// Creates the backend `name`, or returns `None` if that backend does not support the input.
pub type CreateBackendFn = for<'a> fn(name: &str, &'a Input) -> Option<DrawFn<'a>>;

/// A sample repeats the workload for `MIN_SAMPLE_MS` or `MAX_SAMPLE_ITERATIONS` times, whichever
/// limit comes first.
const MIN_SAMPLE_MS: f64 = 40.0;
const MAX_SAMPLE_ITERATIONS: usize = 1000;

/// Runs the 2D backend protocol until stdin closes. Returns `false` immediately if the first
/// argument is not `serve`.
pub fn serve_2d(create_backend: CreateBackendFn) -> bool {
    let Some([name, workload, seed, count_divisor]) = parse_subcommand_arguments("serve") else {
        return false;
    };
    let workload = *WORKLOADS
        .iter()
        .find(|candidate| candidate.name == workload)
        .expect("WORKLOAD should be a workload name");
    let count =
        workload.count.div_ceil(count_divisor.parse().expect("COUNT_DIVISOR should be an integer"));
    let input = Input::new(
        Workload { count, ..workload },
        seed.parse().expect("SEED should be an integer"),
    );
    let Some(mut draw) = create_backend(&name, &input) else { return true };

    let mut storage = vec![[0; 4]; WIDTH * HEIGHT + 16];
    let alignment_offset = storage.as_ptr().addr().wrapping_neg() % 64 / 4;
    let pixels = &mut storage[alignment_offset..][..WIDTH * HEIGHT];
    for _ in std::io::stdin().lines() {
        let ms = measure_sample(|| {
            pixels.fill([0, 0, 0, 255]);
            time_ms(|| draw(std::hint::black_box(pixels)))
        });
        let rgb_sum: u64 =
            pixels.iter().flat_map(|pixel| &pixel[..3]).map(|&channel| u64::from(channel)).sum();
        println!("{ms} {rgb_sum}");
    }
    true
}

/// A backend for one 3D scene, with its meshes and textures already prepared.
pub trait SceneRenderer {
    /// Renders one frame. This is the timed function.
    fn draw(&mut self);

    /// Returns the RGBA bytes of the last frame, top row first.
    fn read_pixels(&self) -> Vec<u8>;
}

/// Runs the 3D backend protocol until stdin closes. Returns `false` immediately if the first
/// argument is not `frames`.
pub fn serve_3d(
    create_backend: for<'a> fn(name: &str, &'a Scene) -> Box<dyn SceneRenderer + 'a>,
) -> bool {
    let Some([name, scene_name, seed, path]) = parse_subcommand_arguments("frames") else {
        return false;
    };
    let workload = SCENE_WORKLOADS
        .iter()
        .find(|candidate| candidate.name == scene_name)
        .expect("SCENE should be a scene name");
    let scene = (workload.build_scene)(seed.parse().expect("SEED should be an integer"));
    let mut renderer = create_backend(&name, &scene);
    renderer.draw();
    std::fs::write(path, renderer.read_pixels()).expect("PATH should be writable");
    for _ in std::io::stdin().lines() {
        println!("{} 0", measure_sample(|| time_ms(|| renderer.draw())));
    }
    true
}

fn parse_subcommand_arguments(subcommand: &str) -> Option<[String; 4]> {
    let mut arguments = std::env::args().skip(1);
    arguments.next().filter(|first| first == subcommand)?;
    Vec::from_iter(arguments).try_into().ok()
}

/// Repeats `run`, which returns a time in milliseconds, and returns the median.
pub fn measure_sample(mut run: impl FnMut() -> f64) -> f64 {
    // Warm-up iteration: other backends have evicted the CPU caches since the last sample.
    run();
    let (mut times, mut total_ms) = (Vec::new(), 0.0);
    while total_ms < MIN_SAMPLE_MS && times.len() < MAX_SAMPLE_ITERATIONS {
        let ms = run();
        times.push(ms);
        total_ms += ms;
    }
    compute_median(&mut times)
}

pub fn time_ms(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1e3
}

pub fn compute_median(values: &mut [f64]) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
