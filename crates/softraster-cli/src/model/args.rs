//! The arguments for models, and their conversion to library options.

use std::path::PathBuf;

use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::{Args, ValueEnum, value_parser};
use softraster::glam::DVec3;
use softraster::{CameraOptions, CullMode, RenderMode, RenderOptions, Shading, ViewPreset};

use crate::common_args::CommonOptions;
use crate::input::{ExplicitArgs, Input, InputKind};
use crate::output::DepthOutput;

/// The maximum frame count of a turntable or an animation.
pub(super) const MAX_FRAMES: u16 = 10_000;

#[derive(Args, Clone)]
#[command(next_help_heading = "Models")]
pub(crate) struct ModelArgs {
    #[command(flatten)]
    explicit: ExplicitArgs<Self>,
    /// The side to look from [default: iso, a three-quarter view]
    #[arg(long, value_name = "SIDE", ignore_case = true, conflicts_with_all = ["eye", "camera"])]
    pub(super) view: Option<ViewArg>,
    /// Look through one of the file's cameras, by name or by number from 0
    #[arg(long, value_name = "NAME", conflicts_with_all = ["eye", "target", "ortho"])]
    pub(super) camera: Option<String>,
    /// Where to look from, in the file's coordinates
    #[arg(long, value_name = "X,Y,Z", value_parser = parse_point, allow_hyphen_values = true)]
    pub(super) eye: Option<DVec3>,
    /// What to look at [default: the model's center]
    #[arg(long, value_name = "X,Y,Z", value_parser = parse_point, allow_hyphen_values = true)]
    pub(super) target: Option<DVec3>,
    /// The vertical field of view [default: 30, or 45 with --eye]
    #[arg(long, value_name = "DEG", value_parser = parse_fov, allow_negative_numbers = true)]
    pub(super) fov: Option<f64>,
    /// Draw without perspective
    #[arg(long)]
    pub(super) ortho: bool,
    /// The axis that is up [default: z for STL, else y]
    #[arg(long, value_name = "AXIS", ignore_case = true)]
    pub(super) up: Option<UpArg>,
    /// How surfaces are drawn [default: as their materials say]
    #[arg(long, value_name = "MODE", ignore_case = true)]
    pub(super) shading: Option<ShadingArg>,
    /// Which faces to cull [default: as glTF materials say, else none]
    #[arg(long, value_name = "SIDE", ignore_case = true)]
    pub(super) cull: Option<CullArg>,
    /// Play an animation, by name or by number from 0
    #[arg(long, value_name = "NAME")]
    pub(super) animation: Option<String>,
    /// Hold that animation, or the first, at this time
    #[arg(long, value_name = "S", value_parser = parse_number, allow_negative_numbers = true)]
    pub(super) time: Option<f64>,
    /// Read the files that a model refers to from this directory and below too; may be repeated
    #[arg(long, value_name = "DIR")]
    pub(super) assets: Vec<PathBuf>,
}

/// The arguments that only `render` takes.
#[derive(Args, Clone)]
#[command(next_help_heading = "Models")]
pub(crate) struct ModelOutputArgs {
    #[command(flatten)]
    explicit: ExplicitArgs<Self>,
    /// Orbit the model in N frames, into a .gif, an animated .png, or files named like a%03d.png
    #[arg(long, value_name = "N")]
    #[arg(value_parser = value_parser!(u16).range(1..=i64::from(MAX_FRAMES)))]
    pub(super) turntable: Option<u16>,
    /// Frames per second [default: 25; for a turntable, one revolution in 4 seconds]
    #[arg(long, value_name = "RATE", value_parser = parse_frame_rate)]
    pub(super) fps: Option<f64>,
    /// Draw labeled front, side, top and three-quarter views, with the dimensions
    #[arg(long, conflicts_with_all = ["turntable", "depth", "view", "camera", "eye", "target"])]
    pub(super) sheet: bool,
    /// Also write each pixel's distance along the view, in the file's units: .npy, .pfm or .png
    #[arg(long, value_name = "OUT", conflicts_with = "out_dir")]
    #[arg(value_parser = PathBufValueParser::new().try_map(DepthOutput::parse_path))]
    pub(super) depth: Option<DepthOutput>,
}

impl ModelArgs {
    /// Fails if one of these arguments is given and no input is a model.
    pub(crate) fn check_applicable(&self, inputs: &[Input]) -> anyhow::Result<()> {
        self.explicit.check(inputs, "models", |input| input.kind() == InputKind::Model)
    }

    /// `default_up` is the up axis of the model's format.
    pub(super) fn to_camera_options(&self, default_up: DVec3) -> CameraOptions {
        let up = match self.up {
            Some(UpArg::Y) => DVec3::Y,
            Some(UpArg::Z) => DVec3::Z,
            None => default_up,
        };
        let view = match self.view {
            Some(ViewArg::Front) => ViewPreset::Front,
            Some(ViewArg::Back) => ViewPreset::Back,
            Some(ViewArg::Left) => ViewPreset::Left,
            Some(ViewArg::Right) => ViewPreset::Right,
            Some(ViewArg::Top) => ViewPreset::Top,
            Some(ViewArg::Bottom) => ViewPreset::Bottom,
            Some(ViewArg::Iso) | None => ViewPreset::Iso,
        };
        let &Self { eye, target, fov, ortho: orthographic, .. } = self;
        CameraOptions { up, view, eye, target, fov, orthographic, ..CameraOptions::default() }
    }

    pub(super) fn to_render_options(&self, common: &CommonOptions) -> RenderOptions {
        let cull = self.cull.map(|cull| match cull {
            CullArg::Back => CullMode::Back,
            CullArg::Front => CullMode::Front,
            CullArg::None => CullMode::None,
        });
        let CommonOptions { size, theme, color, point_size } = common.clone();
        let mode = self.shading.map(RenderMode::from);
        RenderOptions { size, theme, mode, cull, color, point_size, ..RenderOptions::default() }
    }
}

impl ModelOutputArgs {
    /// As [`ModelArgs::check_applicable`].
    pub(crate) fn check_applicable(&self, inputs: &[Input]) -> anyhow::Result<()> {
        self.explicit.check(inputs, "models", |input| input.kind() == InputKind::Model)
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(super) enum ViewArg {
    Front,
    Back,
    Left,
    Right,
    Top,
    Bottom,
    Iso,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(super) enum UpArg {
    Y,
    Z,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub(super) enum ShadingArg {
    Unlit,
    Flat,
    Gouraud,
    Phong,
    Pbr,
    Normals,
    Wireframe,
    Points,
}

impl From<ShadingArg> for RenderMode {
    fn from(shading: ShadingArg) -> Self {
        match shading {
            ShadingArg::Unlit => Self::Shaded(Shading::Unlit),
            ShadingArg::Flat => Self::Shaded(Shading::Flat),
            ShadingArg::Gouraud => Self::Shaded(Shading::Gouraud),
            ShadingArg::Phong => Self::Shaded(Shading::Phong),
            ShadingArg::Pbr => Self::Shaded(Shading::Pbr),
            ShadingArg::Normals => Self::Shaded(Shading::Normals),
            ShadingArg::Wireframe => Self::Wireframe,
            ShadingArg::Points => Self::Points,
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum CullArg {
    Back,
    Front,
    None,
}

fn parse_number(text: &str) -> Result<f64, &'static str> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite()).ok_or("give a number")
}

fn parse_point(text: &str) -> Result<DVec3, &'static str> {
    let numbers =
        text.split(',').map(parse_number).collect::<Result<Vec<_>, _>>().unwrap_or_default();
    <[f64; 3]>::try_from(numbers).map(DVec3::from).map_err(|_| "give three numbers, as in 2,-1,0.5")
}

/// Parses degrees, and returns radians.
fn parse_fov(text: &str) -> Result<f64, &'static str> {
    let degrees = parse_number(text).ok().filter(|degrees| (0.01..180.0).contains(degrees));
    degrees.map(f64::to_radians).ok_or("give a number of degrees, from 0.01 to under 180")
}

fn parse_frame_rate(text: &str) -> Result<f64, &'static str> {
    parse_number(text)
        .ok()
        .filter(|rate| (0.01..=240.0).contains(rate))
        .ok_or("give frames per second, from 0.01 to 240")
}
