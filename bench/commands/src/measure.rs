//! Times two commands alternately, and validates their output images.

use std::fs::{self, File};
use std::io::{BufWriter, Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use fastrand::Rng;
use wait4::Wait4;

use crate::ToolPaths;
use crate::benchmarks::{self, Benchmark, Input};
use crate::image_diff::Histogram;

const SAMPLE_COUNT: usize = 5;
/// The minimum correlation between the foreground histograms of the two images.
const MIN_CORRELATION: f64 = 0.8;

#[derive(Clone, Copy)]
pub struct Measurement {
    /// Wall-clock time from spawn to exit.
    pub ms: f64,
    /// Peak resident set size (RSS).
    pub memory_mib: f64,
}

/// Returns the median time and peak memory of softraster and of the baseline, in that order.
pub fn measure_benchmark(
    benchmark: &Benchmark,
    paths: &ToolPaths,
    seed: u64,
) -> Result<[Measurement; 2]> {
    let directory = tempfile::tempdir()?;
    let input = write_input(&benchmark.input, directory.path(), seed)?;
    let (baseline_input, time_scale) = match &benchmark.baseline.scaled_input {
        Some((scaled, time_scale)) => (write_input(scaled, directory.path(), seed)?, *time_scale),
        None => (input.clone(), 1.0),
    };
    let outputs = ["softraster.png", "baseline.png"].map(|name| directory.path().join(name));
    let mut commands = [
        benchmarks::build_softraster_command(paths, &input, &outputs[0], benchmark.options),
        (benchmark.baseline.command)(paths, &baseline_input, &outputs[1]),
    ];

    // The first iteration is a discarded warm-up that fills the file, font and bytecode caches.
    let mut measurements = [const { Vec::new() }; 2];
    for _ in 0..=SAMPLE_COUNT {
        for (command, measurements) in commands.iter_mut().zip(&mut measurements) {
            measurements.push(measure_command(command)?);
        }
        let [actual, expected] =
            outputs.each_ref().map(|output| Histogram::from_png(output, benchmark.is_foreground));
        let (actual, expected) =
            (actual.context("softraster's image")?, expected.context("the baseline's image")?);
        ensure!(
            actual.image_size == expected.image_size,
            "image size is {:?}, expected {:?}",
            actual.image_size,
            expected.image_size
        );
        let correlation = actual.correlate(&expected);
        ensure!(
            correlation >= MIN_CORRELATION,
            "image correlation is {correlation:.2}, expected at least {MIN_CORRELATION}"
        );
        outputs.iter().try_for_each(fs::remove_file)?;
    }
    let [softraster, baseline] = measurements.map(|mut measurements| {
        let samples = &mut measurements[1..];
        samples.sort_by(|a, b| a.ms.total_cmp(&b.ms));
        Measurement {
            ms: samples[SAMPLE_COUNT / 2].ms,
            memory_mib: samples
                .iter()
                .map(|measurement| measurement.memory_mib)
                .fold(0.0, f64::max),
        }
    });
    Ok([softraster, Measurement { ms: time_scale * baseline.ms, ..baseline }])
}

fn write_input(input: &Input, directory: &Path, seed: u64) -> Result<PathBuf> {
    let path = directory.join(input.file_name);
    let mut file = BufWriter::with_capacity(1 << 18, File::create(&path)?);
    (input.write)(&mut file, &mut Rng::with_seed(seed))?;
    // Sync now, so that the kernel does not write back dirty pages during the measurement.
    file.into_inner()?.sync_all()?;
    Ok(path)
}

/// Runs `command` once. On Linux a child's peak RSS starts from its parent's, so this process must
/// use little memory.
fn measure_command(command: &mut Command) -> Result<Measurement> {
    let mut stderr_file = tempfile::tempfile()?;
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(stderr_file.try_clone()?);
    let start = Instant::now();
    let usage = command.spawn().with_context(|| format!("cannot start {command:?}"))?.wait4()?;
    let ms = 1e3 * start.elapsed().as_secs_f64();
    if !usage.status.success() {
        let mut stderr = String::new();
        stderr_file.rewind().and_then(|()| stderr_file.read_to_string(&mut stderr))?;
        bail!("{command:?} failed with {}:\n{stderr}", usage.status);
    }
    Ok(Measurement { ms, memory_mib: usage.rusage.maxrss as f64 / f64::from(1 << 20) })
}
