//! Model rendering benchmarks, with f3d as the baseline.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::benchmarks::{Baseline, Benchmark, Input};
use crate::image_diff::Pixel;
use crate::{ToolPaths, models};

/// The Stanford bunny, from Debian's glmark2-data.
const BUNNY_PATH: &str = "/usr/share/glmark2/models/bunny.obj";

/// The smallest input comes first: generating an input raises this process's peak RSS, which later
/// child processes inherit.
const BENCHMARKS: &[Benchmark] = &[
    Benchmark {
        target_ratio: Some(10.0),
        max_memory_mib: Some(64.0),
        ..create_benchmark(
            "model-bunny",
            Input { file_name: "bunny.obj", write: |writer, _| copy_file(BUNNY_PATH, writer) },
            build_f3d_command,
        )
    },
    Benchmark {
        target_ratio: Some(5.0),
        ..create_benchmark(
            "model-pbr",
            Input { file_name: "knot.glb", write: models::write_textured_knot },
            build_f3d_command,
        )
    },
    Benchmark {
        max_memory_mib: Some(1024.0),
        ..create_benchmark(
            "model-stl-10M",
            Input {
                file_name: "knot.stl",
                write: |writer, rng| models::write_stl_knot(writer, rng, [10_000, 500]),
            },
            |paths, input, output| {
                let mut command = build_f3d_command(paths, input, output);
                command.arg("--up=+Z");
                command
            },
        )
    },
];

static HELMET: Benchmark = Benchmark {
    target_ratio: Some(5.0),
    ..create_benchmark(
        "model-helmet",
        Input {
            file_name: "helmet.glb",
            write: |writer, _| copy_file(get_helmet_path().unwrap_or_default(), writer),
        },
        build_f3d_command,
    )
};

pub fn list_benchmarks() -> impl Iterator<Item = &'static Benchmark> {
    BENCHMARKS.iter().chain(get_helmet_path().map(|_| &HELMET))
}

/// The license of Khronos's DamagedHelmet restricts redistribution, so its benchmark runs only if
/// `SOFTRASTER_MODELS` names a directory that contains the file.
fn get_helmet_path() -> Option<PathBuf> {
    Some(Path::new(&std::env::var_os("SOFTRASTER_MODELS")?).join("DamagedHelmet.glb"))
}

fn copy_file(path: impl AsRef<Path>, writer: &mut dyn io::Write) -> io::Result<()> {
    io::copy(&mut File::open(path)?, writer).map(drop)
}

const fn create_benchmark(
    name: &'static str,
    input: Input,
    command: fn(&ToolPaths, &Path, &Path) -> Command,
) -> Benchmark {
    let (options, baseline) =
        (&["--size", "1024x1024"], Baseline { name: "f3d", command, scaled_input: None });
    Benchmark {
        name,
        input,
        options,
        baseline,
        is_foreground,
        target_ratio: None,
        max_memory_mib: None,
    }
}

/// Returns `true` if `pixel` is neither softraster's background color nor f3d's.
fn is_foreground(pixel: Pixel) -> bool {
    pixel != [255; 3] && pixel != [51; 3]
}

/// Runs f3d with its default settings (no anti-aliasing), no configuration file, and softraster's
/// default view direction.
fn build_f3d_command(_: &ToolPaths, input: &Path, output: &Path) -> Command {
    let mut command = Command::new("f3d");
    command.arg(input).arg("--output").arg(output).args(["--dry-run", "--resolution=1024,1024"]);
    command.args(["--camera-azimuth-angle=35", "--camera-elevation-angle=22"]);
    command
}
