//! Samples the backends of one workload in round-robin order, and validates their output.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use softraster::Image;
use workloads::Workload;
use workloads::backend::compute_median;
use workloads::scenes::{Geometry, Scene, SceneWorkload, Shading};

use crate::backend_3d::WORLD;
use crate::image_diff;

const SAMPLE_COUNT: usize = 7;
/// A peer is dropped if its first sample takes this many times as long as the fastest peer's.
const MAX_PEER_SLOWDOWN: f64 = 2.0;
/// A peer is dropped if one sample exceeds this timeout.
const PEER_TIMEOUT: Duration = Duration::from_millis(2500);
/// Full workloads have high overdraw, which can hide missing items, so RGB sums are also compared
/// with the item count divided by this value.
const SPARSE_COUNT_DIVISOR: usize = 500;
/// The maximum ratio between two backends' RGB sums. Rasterizers differ this much in the coverage
/// of thin lines.
const RGB_SUM_TOLERANCE: f64 = 1.3;

#[derive(Clone, Copy)]
pub struct Backend<'a> {
    pub program: &'a Path,
    pub name: &'a str,
    pub is_peer: bool,
}

pub struct Timing<'a> {
    pub backend: Backend<'a>,
    pub ms: f64,
}

struct Sample {
    ms: f64,
    /// The sum of the red, green and blue values of all pixels.
    rgb_sum: f64,
}

struct BackendProcess<'a> {
    backend: Backend<'a>,
    child: Child,
    responses: Receiver<String>,
    timeout: Duration,
}

impl<'a> BackendProcess<'a> {
    fn spawn_2d(
        backend: Backend<'a>,
        workload: &Workload,
        seed: u64,
        count_divisor: usize,
    ) -> Self {
        let (seed, count_divisor) = (seed.to_string(), count_divisor.to_string());
        let timeout = if backend.is_peer { PEER_TIMEOUT } else { Duration::MAX };
        Self::spawn(backend, ["serve", backend.name, workload.name, &seed, &count_divisor], timeout)
    }

    fn spawn(backend: Backend<'a>, arguments: [&str; 5], timeout: Duration) -> Self {
        let mut child = Command::new(backend.program)
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .expect("backend process should start");
        let output = BufReader::new(child.stdout.take().expect("stdout should be piped"));
        let (sender, responses) = mpsc::channel();
        std::thread::spawn(move || {
            output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Self { backend, child, responses, timeout }
    }

    /// Measures one sample. Returns `None` if the backend does not support the workload or times
    /// out.
    fn request_sample(&mut self) -> Result<Option<Sample>, String> {
        // Ignore write errors: if the process has exited, `recv_timeout` reports the disconnection.
        _ = self.child.stdin.as_mut().expect("stdin should be piped").write_all(b"\n");
        match self.responses.recv_timeout(self.timeout) {
            Ok(response) => {
                let mut numbers = response
                    .split(' ')
                    .map(|number| number.parse().expect("response should be numeric"));
                Ok(numbers.next().zip(numbers.next()).map(|(ms, rgb_sum)| Sample { ms, rgb_sum }))
            }
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => match self.child.wait() {
                Ok(status) if status.success() => Ok(None),
                _ => Err(format!("{} crashed", self.backend.name)),
            },
        }
    }
}

impl Drop for BackendProcess<'_> {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// Returns the median time of each backend that supports `workload`, except peers that exceed
/// `MAX_PEER_SLOWDOWN` or `PEER_TIMEOUT`.
pub fn measure_workload<'a>(
    backends: &[Backend<'a>],
    workload: &Workload,
    seed: u64,
) -> Result<Vec<Timing<'a>>, String> {
    let mut processes = Vec::new();
    for &backend in backends {
        let mut process = BackendProcess::spawn_2d(backend, workload, seed, 1);
        if let Some(first_sample) = process.request_sample()? {
            processes.push((process, first_sample));
        }
    }
    let peers = processes.iter().filter(|(process, _)| process.backend.is_peer);
    let fastest_peer_ms =
        peers.map(|(_, first_sample)| first_sample.ms).fold(f64::INFINITY, f64::min);
    processes.retain(|(process, first_sample)| {
        !process.backend.is_peer || first_sample.ms < MAX_PEER_SLOWDOWN * fastest_peer_ms
    });

    let mut reference = None;
    for (BackendProcess { backend, .. }, first_sample) in &processes {
        let sparse_sample =
            BackendProcess::spawn_2d(*backend, workload, seed, SPARSE_COUNT_DIVISOR)
                .request_sample()?;
        let rgb_sums = [first_sample.rgb_sum, sparse_sample.map_or(0.0, |sample| sample.rgb_sum)];
        let (reference_name, expected) = *reference.get_or_insert((backend.name, rgb_sums));
        let is_within_tolerance = |i: usize| {
            (1.0 / RGB_SUM_TOLERANCE..RGB_SUM_TOLERANCE).contains(&(rgb_sums[i] / expected[i]))
        };
        if !(is_within_tolerance(0) && is_within_tolerance(1)) {
            return Err(format!(
                "{}: RGB sums are {rgb_sums:?}, but {reference_name} has {expected:?}",
                backend.name
            ));
        }
    }

    measure_medians(processes)
}

/// Returns the median time of each backend on a 3D scene, and the maximum difference between the
/// first backend's image and any other. Saves the images in `image_directory`.
pub fn measure_scene<'a>(
    backends: &[Backend<'a>],
    workload: &SceneWorkload,
    seed: u64,
    image_directory: &Path,
) -> Result<(Vec<Timing<'a>>, f64), String> {
    let Scene {
        size: [width, height],
        geometry: Geometry { vertices_per_primitive, .. },
        view,
        shading,
        ..
    } = (workload.build_scene)(seed);
    let is_coarse = vertices_per_primitive < 3 || shading == Shading::Cutout;
    let (mut processes, mut reference, mut max_difference) = (Vec::new(), None, 0.0_f64);
    for &backend in backends.iter().filter(|backend| backend.name != WORLD || view.is_some()) {
        let path = image_directory.join(format!("{} {}.png", workload.name, backend.name));
        let arguments = [
            "frames",
            backend.name,
            workload.name,
            &seed.to_string(),
            path.to_str().expect("image path should be UTF-8"),
        ];
        let mut process = BackendProcess::spawn(backend, arguments, Duration::MAX);
        let first_sample =
            process.request_sample()?.ok_or(format!("{} returned no sample", backend.name))?;
        processes.push((process, first_sample));

        let bytes = std::fs::read(&path).expect("backend should have written its image");
        let mut image = Image::from_bytes(width as u32, height as u32, bytes)
            .expect("image should have the scene's size");
        image.pixels_mut().iter_mut().for_each(|pixel| pixel.a = 255);
        image.save_png(&path).expect("image path should be writable");
        if backend.name == WORLD {
            continue;
        }
        let reference = reference.get_or_insert_with(|| image.clone());
        max_difference = max_difference
            .max(image_diff::compare_images(reference, &image, is_coarse).map_err(
            |[mean, tolerance]| {
                format!(
                    "{} has a mean difference of {mean:.2} levels; the tolerance is {tolerance}",
                    path.display()
                )
            },
        )?);
    }
    Ok((measure_medians(processes)?, max_difference))
}

fn measure_medians(
    mut processes: Vec<(BackendProcess<'_>, Sample)>,
) -> Result<Vec<Timing<'_>>, String> {
    let mut samples = vec![Vec::new(); processes.len()];
    for _ in 0..SAMPLE_COUNT {
        for ((process, first_sample), samples) in processes.iter_mut().zip(&mut samples) {
            samples.push(
                process
                    .request_sample()?
                    .ok_or(format!(
                        "{} stopped responding; its first sample took {} ms",
                        process.backend.name, first_sample.ms
                    ))?
                    .ms,
            );
        }
    }
    let times = processes.iter().zip(&mut samples);
    Ok(times
        .map(|((process, _), samples)| Timing {
            backend: process.backend,
            ms: compute_median(samples),
        })
        .collect())
}
