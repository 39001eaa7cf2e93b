//! The arguments of `softraster demo`.

use clap::builder::PossibleValuesParser;
use clap::{Args, value_parser};
use softraster::Color;

use super::DEMOS;
use crate::common_args::{output_parser, parse_size};
use crate::output::Output;

#[derive(Args)]
pub(crate) struct DemoArgs {
    /// The demo to run
    #[arg(value_parser = PossibleValuesParser::new(DEMOS.map(|demo| demo.name)))]
    pub(super) name: Option<String>,
    /// Stop after this many frames
    #[arg(long, value_name = "N", requires = "name", value_parser = value_parser!(u64).range(1..))]
    pub(super) frames: Option<u64>,
    /// Open no window, and save the last frame [default: the first]; - is PNG on standard output
    #[arg(short, long, value_name = "OUT", requires = "name", value_parser = output_parser())]
    pub(super) output: Option<Output>,
    /// Override the demo's size, in pixels
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    pub(super) size: Option<(u32, u32)>,
    /// Override the demo's background with a CSS color
    #[arg(long, value_name = "COLOR")]
    pub(super) background: Option<Color>,
    /// Override the window title
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub(super) title: Option<String>,
}
