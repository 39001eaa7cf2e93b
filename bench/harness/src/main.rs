//! Times softraster against its peers, and prints a row for each workload and interface.

mod backend_2d;
mod backend_3d;
mod chart;
mod image_diff;
mod measure;
mod sweep;

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use chart::Bar;
use clap::Parser;
use common_args::CommonArgs;
use measure::{Backend, Timing};
use workloads::backend::{serve_2d, serve_3d};
use workloads::scenes::SCENE_WORKLOADS;
use workloads::{DrawKind, WORKLOADS, Workload};

/// The maximum time of a `Scene` of points or lines, relative to the batch call.
const MAX_SCENE_SLOWDOWN: f64 = 1.3;
/// The target speedup for individual `draw_line` calls.
const SINGLE_LINE_TARGET_RATIO: f64 = 1.5;
/// The time budget for converting an image to a window's pixel format.
const PRESENT_BUDGET_MS: f64 = 0.5;

#[derive(Parser)]
#[command(bin_name = "bench/run", about = "Times softraster against its peers")]
struct Options {
    #[command(flatten)]
    common: CommonArgs,
    /// Time softraster without the peers
    #[arg(long, conflicts_with = "check")]
    alone: bool,
    /// Time softraster without the peers, over a range of framebuffers and inputs
    #[arg(long, conflicts_with = "check")]
    wide: bool,
    /// The directory that contains the peer executables
    #[arg(long, hide = true)]
    peers: PathBuf,
}

fn main() -> ExitCode {
    if serve_2d(backend_2d::create_backend) || serve_3d(backend_3d::create_backend) {
        return ExitCode::SUCCESS;
    }
    let options = Options::parse();
    if options.wide {
        sweep::run_sweep(&options.common);
        return ExitCode::SUCCESS;
    }
    let names = WORKLOADS
        .iter()
        .map(|workload| workload.name)
        .chain(SCENE_WORKLOADS.iter().map(|workload| workload.name));
    if !names.clone().any(|name| options.common.matches_filter(name)) {
        eprintln!("no row of the library matches {:?}", options.common.filter);
        return ExitCode::from(2);
    }
    match run_benchmarks(&options) {
        Ok(all_targets_met) => ExitCode::from(u8::from(options.common.check && !all_targets_met)),
        Err(message) => {
            eprintln!("{message}");
            ExitCode::FAILURE
        }
    }
}

/// Prints the table and saves the chart. Returns `true` if all rows met their targets.
fn run_benchmarks(options: &Options) -> Result<bool, String> {
    let workloads = Vec::from_iter(
        WORKLOADS.iter().filter(|workload| options.common.matches_filter(workload.name)),
    );
    let scenes = Vec::from_iter(
        SCENE_WORKLOADS.iter().filter(|workload| options.common.matches_filter(workload.name)),
    );
    let harness_path = std::env::current_exe().expect("executable path should be available");
    let [peers_2d, peers_3d] =
        ["peers", "llvmpipe"].map(|name| PeerProgram::new(options.peers.join(name), options));

    println!("| workload | ours, ms | against | ms | ratio | target | |");
    println!("| --- | --: | --- | --: | --: | --: | --- |");
    let (mut all_targets_met, mut bars) = (true, Vec::new());
    for workload in workloads {
        let timings = measure::measure_workload(
            &peers_2d.list_backends(&harness_path, &backend_2d::INTERFACES),
            workload,
            options.common.seed,
        );
        let timings = timings.map_err(|message| format!("{}: {message}", workload.name))?;
        all_targets_met &= print_workload_rows(workload, &timings);
        bars.extend(create_bar(workload.name, &timings, Some(workload.target_ratio)));
    }
    let image_directory = options.peers.with_file_name("images");
    std::fs::create_dir_all(&image_directory).expect("image directory should be creatable");
    for workload in scenes {
        let backends =
            peers_3d.list_backends(&harness_path, &[backend_3d::DRAWS, backend_3d::WORLD]);
        let (timings, difference) =
            measure::measure_scene(&backends, workload, options.common.seed, &image_directory)?;
        let note = format!("images differ by {difference:.2}");
        all_targets_met &= print_row(
            workload.name,
            timings[0].ms,
            find_fastest_peer(&timings),
            workload.target_ratio,
            &note,
        );
        bars.extend(create_bar(workload.name, &timings, workload.target_ratio));
        for Timing { ms, .. } in
            timings.iter().filter(|timing| timing.backend.name == backend_3d::WORLD)
        {
            print_row(&format!("{}, world", workload.name), *ms, None, None, "");
        }
    }
    let chart = chart::draw_chart(&bars)
        .and_then(|chart| chart.save_png(image_directory.join("chart.png")));
    chart.map(|()| all_targets_met).map_err(|error| error.to_string())
}

/// Returns the chart bar for softraster's first interface, or `None` if no peer was timed.
fn create_bar(name: &str, timings: &[Timing<'_>], target_ratio: Option<f64>) -> Option<Bar> {
    Some(Bar {
        name: name.to_owned(),
        ratio: find_fastest_peer(timings)?.1 / timings[0].ms,
        target_ratio,
    })
}

/// A peer executable and the names of the backends that it provides, one per line.
struct PeerProgram {
    program: PathBuf,
    names: String,
}

impl PeerProgram {
    fn new(program: PathBuf, options: &Options) -> Self {
        let list_names =
            || Command::new(&program).output().expect("peer executable should be built").stdout;
        let names = if options.alone { Vec::new() } else { list_names() };
        Self { names: String::from_utf8(names).expect("backend names should be UTF-8"), program }
    }

    /// Returns a backend for each of softraster's `interfaces`, run by `program`, followed by the
    /// peer backends.
    fn list_backends<'a>(&'a self, program: &'a Path, interfaces: &[&'a str]) -> Vec<Backend<'a>> {
        let softraster_backends =
            interfaces.iter().map(|name| Backend { program, name, is_peer: false });
        softraster_backends
            .chain(self.names.lines().map(|name| Backend {
                program: &self.program,
                name,
                is_peer: true,
            }))
            .collect()
    }
}

fn find_fastest_peer<'a>(timings: &[Timing<'a>]) -> Option<(&'a str, f64)> {
    let peers = timings.iter().filter(|timing| timing.backend.is_peer);
    peers.min_by(|a, b| a.ms.total_cmp(&b.ms)).map(|peer| (peer.backend.name, peer.ms))
}

/// Prints one row per softraster interface. Returns `true` if all rows met their targets.
fn print_workload_rows(workload: &Workload, timings: &[Timing<'_>]) -> bool {
    let fastest = find_fastest_peer(timings);
    let batch = timings
        .iter()
        .find(|timing| timing.backend.name == backend_2d::BATCH)
        .map(|timing| ("our batch", timing.ms));
    let aliased_lines =
        !workload.anti_aliased && matches!(workload.kind, DrawKind::Lines | DrawKind::Polyline);

    let mut all_targets_met = true;
    for Timing { backend, ms } in timings.iter().filter(|timing| !timing.backend.is_peer) {
        let (baseline, target_ratio) = match backend.name {
            backend_2d::BATCH => (fastest, Some(workload.target_ratio)),
            backend_2d::SCENE if aliased_lines || workload.kind == DrawKind::Points => {
                (batch, Some(1.0 / MAX_SCENE_SLOWDOWN))
            }
            backend_2d::SCENE => (fastest, None),
            backend_2d::PRESENT => (Some(("budget", PRESENT_BUDGET_MS)), Some(1.0)),
            _ => (fastest, aliased_lines.then_some(SINGLE_LINE_TARGET_RATIO)),
        };
        let name = match backend.name {
            backend_2d::BATCH => workload.name.to_owned(),
            backend_2d::PRESENT => backend.name.to_owned(),
            interface => format!("{}, {interface}", workload.name),
        };
        all_targets_met &= print_row(&name, *ms, baseline, target_ratio, "");
    }
    all_targets_met
}

/// Prints a table row. Returns `false` if the speedup over `baseline` is below `target_ratio`.
fn print_row(
    name: &str,
    ms: f64,
    baseline: Option<(&str, f64)>,
    target_ratio: Option<f64>,
    note: &str,
) -> bool {
    let Some((baseline, baseline_ms)) = baseline else {
        println!("| {name:23} | {ms:7.2} | | | | | |");
        return true;
    };
    let ratio = baseline_ms / ms;
    let is_target_met = target_ratio.is_none_or(|target_ratio| ratio >= target_ratio);
    let target_ratio = target_ratio.map_or_default(|target_ratio| format!("{target_ratio:.2}"));
    let status = if is_target_met { "" } else { "under" };
    println!(
        "| {name:23} | {ms:7.2} | {baseline:19} | {baseline_ms:7.2} | {ratio:5.2} | {target_ratio:4} | {status:5} {note} |"
    );
    is_target_met
}
