//! Times the softraster command against its peers, each as a whole process from a file to a PNG.

mod benchmarks;
mod f3d;
mod image_diff;
mod measure;
mod models;
mod tables;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use benchmarks::{BENCHMARKS, Benchmark};
use clap::Parser;
use common_args::CommonArgs;
use measure::Measurement;

#[derive(Parser)]
#[command(
    bin_name = "bench/commands/run",
    about = "Times the softraster command against its peers"
)]
struct Options {
    #[command(flatten)]
    common: CommonArgs,
    #[command(flatten)]
    paths: ToolPaths,
}

/// Paths of the softraster executable, the installed peers and the peer scripts.
#[derive(clap::Args)]
struct ToolPaths {
    #[arg(long = "ours", hide = true)]
    softraster: PathBuf,
    #[arg(long, hide = true)]
    deps: PathBuf,
    #[arg(long, hide = true)]
    scripts: PathBuf,
}

fn main() -> Result<ExitCode> {
    let Options { common, paths } = Options::parse();
    let is_selected = |benchmark: &&Benchmark| common.matches_filter(benchmark.name);
    let benchmarks = || BENCHMARKS.iter().chain(f3d::list_benchmarks());
    if !benchmarks().any(|benchmark| is_selected(&benchmark)) {
        eprintln!("no row matches {:?}", common.filter);
        return Ok(ExitCode::from(2));
    }

    println!("| workload | ours, ms | against | ms | ratio | target | |");
    println!("| --- | --: | --- | --: | --: | --: | --- |");
    let mut all_targets_met = true;
    for benchmark in benchmarks().filter(is_selected) {
        let measurements =
            measure::measure_benchmark(benchmark, &paths, common.seed).context(benchmark.name)?;
        all_targets_met &= print_rows(benchmark, measurements);
    }
    Ok(ExitCode::from(u8::from(common.check && !all_targets_met)))
}

/// Prints a time row and a memory row. Returns `true` if both met their targets.
fn print_rows(benchmark: &Benchmark, [softraster, baseline]: [Measurement; 2]) -> bool {
    let print_row = |name: &str,
                     value: f64,
                     baseline_value: f64,
                     threshold: String,
                     status: &str| {
        let (baseline_name, ratio) = (benchmark.baseline.name, baseline_value / value);
        println!(
            "| {name:23} | {value:7.2} | {baseline_name:19} | {baseline_value:7.2} | {ratio:5.2} | {threshold:4} | {status:5} |"
        );
    };
    let meets_time_target = benchmark
        .target_ratio
        .is_none_or(|target_ratio| baseline.ms / softraster.ms >= target_ratio);
    let threshold =
        benchmark.target_ratio.map_or_default(|target_ratio| format!("{target_ratio:.2}"));
    print_row(
        benchmark.name,
        softraster.ms,
        baseline.ms,
        threshold,
        if meets_time_target { "" } else { "under" },
    );

    let meets_memory_limit =
        benchmark.max_memory_mib.is_none_or(|limit| softraster.memory_mib < limit);
    let threshold = benchmark.max_memory_mib.map_or_default(|limit| format!("<{limit}"));
    let status = if meets_memory_limit { "" } else { "over" };
    print_row(
        &format!("{}, MiB", benchmark.name),
        softraster.memory_mib,
        baseline.memory_mib,
        threshold,
        status,
    );
    meets_time_target && meets_memory_limit
}
