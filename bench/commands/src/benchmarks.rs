//! Benchmark definitions. A new benchmark needs an entry here, and a new peer needs installation
//! steps in `bench/commands/run`.

use std::io::{self, Write};
use std::path::Path;
use std::process::Command;

use fastrand::Rng;

use crate::image_diff::{Pixel, is_colored};
use crate::{ToolPaths, tables};

pub struct Benchmark {
    pub name: &'static str,
    pub input: Input,
    /// Extra arguments for `softraster render INPUT -o OUT`.
    pub options: &'static [&'static str],
    pub baseline: Baseline,
    /// Returns `true` for a pixel of the data, and `false` for the background or a label.
    pub is_foreground: fn(Pixel) -> bool,
    /// The minimum ratio of the baseline's time to softraster's time.
    pub target_ratio: Option<f64>,
    pub max_memory_mib: Option<f64>,
}

pub struct Input {
    pub file_name: &'static str,
    pub write: fn(&mut dyn Write, &mut Rng) -> io::Result<()>,
}

pub struct Baseline {
    pub name: &'static str,
    /// Builds the command that renders `input` to a PNG of the same size as softraster's.
    pub command: fn(&ToolPaths, input: &Path, output: &Path) -> Command,
    /// A separate input for the baseline, and the factor that the baseline's time is multiplied by.
    pub scaled_input: Option<(Input, f64)>,
}

const DENSITY_OPTIONS: &[&str] = &["--density"];
const DATASHADER: Baseline = Baseline {
    name: "datashader, pyarrow",
    command: |paths, input, output| build_python_command(paths, "density.py", input, output),
    scaled_input: None,
};
const TABLE_10M: Input = Input {
    file_name: "10M.csv",
    write: |writer, rng| tables::write_clusters(writer, rng, 10_000_000, Some(6)),
};

pub const BENCHMARKS: &[Benchmark] = &[
    Benchmark {
        name: "table-42k",
        input: Input {
            file_name: "zip_codes.csv",
            write: |writer, rng| tables::write_zip_codes(writer, rng, 42_049),
        },
        options: &[],
        baseline: Baseline {
            name: "matplotlib",
            command: |paths, input, output| {
                build_python_command(paths, "scatter.py", input, output)
            },
            scaled_input: None,
        },
        is_foreground: is_colored,
        target_ratio: Some(30.0),
        max_memory_mib: Some(200.0),
    },
    Benchmark {
        name: "density-10M",
        input: TABLE_10M,
        options: DENSITY_OPTIONS,
        baseline: DATASHADER,
        is_foreground: is_colored,
        target_ratio: Some(5.0),
        max_memory_mib: Some(200.0),
    },
    // Full-precision `f64` values, as pandas writes them.
    Benchmark {
        name: "density-digits",
        input: Input {
            file_name: "digits.csv",
            write: |writer, rng| tables::write_clusters(writer, rng, 10_000_000, None),
        },
        options: DENSITY_OPTIONS,
        baseline: DATASHADER,
        is_foreground: is_colored,
        target_ratio: Some(5.0),
        max_memory_mib: Some(200.0),
    },
    // Time must be linear in the row count, and memory constant.
    Benchmark {
        name: "density-100M",
        input: Input {
            file_name: "100M.csv",
            write: |writer, rng| tables::write_clusters(writer, rng, 100_000_000, Some(6)),
        },
        options: DENSITY_OPTIONS,
        baseline: Baseline {
            name: "ours on 10M, x 10",
            command: |paths, input, output| {
                build_softraster_command(paths, input, output, DENSITY_OPTIONS)
            },
            scaled_input: Some((TABLE_10M, 10.0)),
        },
        is_foreground: is_colored,
        target_ratio: Some(0.8),
        max_memory_mib: Some(200.0),
    },
];

pub fn build_softraster_command(
    paths: &ToolPaths,
    input: &Path,
    output: &Path,
    options: &[&str],
) -> Command {
    let mut command = Command::new(&paths.softraster);
    command.arg("render").arg(input).arg("-o").arg(output).args(options);
    command
}

fn build_python_command(paths: &ToolPaths, script: &str, input: &Path, output: &Path) -> Command {
    let mut command = Command::new(paths.deps.join("plotting/bin/python"));
    command.arg(paths.scripts.join(script)).args([input, output]);
    command
}
