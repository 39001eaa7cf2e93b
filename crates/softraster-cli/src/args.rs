//! The command line. An argument that is rejected here is a usage error, with exit code 2.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, value_parser};
use clap_complete::Shell;

use crate::common_args::{CommonArgs, output_parser};
use crate::demo::DemoArgs;
use crate::input::Format;
use crate::model::{ModelArgs, ModelOutputArgs};
use crate::output::Output;
use crate::plot::PlotArgs;

const EXAMPLES: &str = "Examples:
  softraster render part.stl -o part.png
  softraster render places.csv -o places.png
  softraster view countries.geojson
  softraster demo shapes";

const RENDER_EXAMPLES: &str = "Examples:
  softraster render part.stl --view top --ortho -o part.png
  softraster render robot.glb --turntable 60 --size 480x480 -o robot.gif
  softraster render models --size 256x256 --background transparent --out-dir thumbnails
  softraster render weather.csv --columns date,wind --connect -o wind.png
  softraster render countries.geojson trips.csv.gz --density -o trips.png";

const VIEW_EXAMPLES: &str = "Examples:
  softraster view robot.glb
  softraster view countries.geojson places.csv --color-by population";

const DEMO_EXAMPLES: &str = "Examples:
  softraster demo bricks
  softraster demo lighting --frames 10 -o lighting.png";

const COMPLETIONS_EXAMPLES: &str = "Examples:
  softraster completions bash > ~/.local/share/bash-completion/completions/softraster
  softraster completions fish > ~/.config/fish/completions/softraster.fish";

/// Draws models, tables, maps and demos on the CPU
#[derive(Parser)]
#[command(name = "softraster", version, after_help = EXAMPLES)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Command,
    /// The maximum number of threads [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    pub(crate) threads: Option<u16>,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Draw files into one image, or into one image each
    #[command(after_help = RENDER_EXAMPLES)]
    Render(Box<RenderArgs>),
    /// Show files in a window
    #[command(after_help = VIEW_EXAMPLES)]
    View(Box<DrawArgs>),
    /// Run a demo in a window or save one of its frames; without a name, list them
    #[command(after_help = DEMO_EXAMPLES)]
    Demo(DemoArgs),
    /// Print the script that completes these commands in a shell
    #[command(after_help = COMPLETIONS_EXAMPLES)]
    Completions { shell: Shell },
}

#[derive(Args)]
pub(crate) struct RenderArgs {
    /// The PNG, JPEG, WebP or GIF file to write; - is PNG on standard output
    #[arg(short, long, value_name = "OUT", value_parser = output_parser(), required_unless_present = "out_dir")]
    pub(crate) output: Option<Output>,
    /// Write an image of each file into this directory, named like a.csv.png
    #[arg(long, value_name = "DIR", conflicts_with = "output")]
    pub(crate) out_dir: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) draw: DrawArgs,
    #[command(flatten)]
    pub(crate) model_output: ModelOutputArgs,
}

/// The arguments that `render` and `view` share: the files, and one group for each input kind.
#[derive(Args)]
pub(crate) struct DrawArgs {
    /// Models (glTF, GLB, OBJ, STL, PLY), or tables (CSV, TSV) and maps (GeoJSON) as layers in this
    /// order; a directory stands for its files, and - is standard input
    #[arg(required = true, value_name = "FILE")]
    pub(crate) files: Vec<PathBuf>,
    /// The input format [default: by the extension, or else a table]
    #[arg(long, ignore_case = true)]
    pub(crate) format: Option<Format>,
    #[command(flatten)]
    pub(crate) common: CommonArgs,
    #[command(flatten)]
    pub(crate) plot: PlotArgs,
    #[command(flatten)]
    pub(crate) model: ModelArgs,
}
