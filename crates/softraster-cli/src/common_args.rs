//! The arguments that apply to every kind of input.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use clap::Args;
use clap::builder::{PathBufValueParser, TypedValueParser};
use softraster::{Color, Font, Image, Theme};

use crate::output::Output;
use crate::terminal::print_warning;

#[derive(Args)]
pub(crate) struct CommonArgs {
    /// The image size in pixels
    #[arg(long, value_name = "WxH", default_value = "1024x768", value_parser = parse_size)]
    pub(crate) size: (u32, u32),
    /// A CSS color, or transparent
    #[arg(long, value_name = "COLOR", default_value = "white")]
    pub(crate) background: Color,
    /// The CSS color to draw in, in place of a file's own
    #[arg(long)]
    pub(crate) color: Option<Color>,
    /// Turn anti-aliasing off
    #[arg(long)]
    pub(crate) no_aa: bool,
    /// The diameter of points [default: to suit them]
    #[arg(long, value_name = "PIXELS", value_parser = parse_point_size, allow_negative_numbers = true)]
    pub(crate) point_size: Option<f64>,
    /// Text at the top of the image
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub(crate) title: Option<String>,
    /// A TTF or OTF font for all text
    #[arg(long, value_name = "FILE")]
    pub(crate) font: Option<PathBuf>,
}

/// [`CommonArgs`] with the font loaded.
#[derive(Clone)]
pub(crate) struct CommonOptions {
    pub(crate) size: (u32, u32),
    pub(crate) theme: Theme,
    pub(crate) color: Option<Color>,
    pub(crate) point_size: Option<f64>,
}

impl CommonArgs {
    /// Loads `--font`, and warns if it lacks a character of `--title`.
    pub(crate) fn load(&self) -> anyhow::Result<CommonOptions> {
        let load_font = |path: &Path| {
            // Reading a device or a pipe may never end.
            ensure!(path.is_file(), "{}: there is no such file for --font", path.display());
            Font::load(path).with_context(|| path.display().to_string())
        };
        let theme = Theme {
            background: self.background,
            font: self.font.as_deref().map(load_font).transpose()?.unwrap_or_default(),
            title: self.title.clone(),
            anti_alias: !self.no_aa,
            ..Theme::default()
        };
        warn_of_missing_glyph(theme.find_missing_glyph(self.title.as_deref()));
        Ok(CommonOptions { size: self.size, theme, color: self.color, point_size: self.point_size })
    }
}

pub(crate) fn warn_of_missing_glyph(character: Option<char>) {
    if let Some(character) = character {
        print_warning(format_args!(
            "the font has no glyph for {character:?}; give another with --font"
        ));
    }
}

/// Returns the parser for `--output`.
pub(crate) fn output_parser() -> impl TypedValueParser<Value = Output> {
    PathBufValueParser::new().try_map(Output::parse_path)
}

pub(crate) fn parse_size(text: &str) -> Result<(u32, u32), String> {
    let parse_dimension =
        |text: &str| text.trim().parse().ok().filter(|value| (1..=Image::MAX_SIDE).contains(value));
    let size = text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| parse_dimension(width).zip(parse_dimension(height)));
    size.ok_or_else(|| {
        format!(
            "give a size such as 1920x1080, with width and height from 1 to {}",
            Image::MAX_SIDE
        )
    })
}

pub(crate) fn parse_length(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|length: &f64| *length >= 0.0 && length.is_finite())
        .ok_or("give a number of pixels, 0 or more")
}

fn parse_point_size(text: &str) -> Result<f64, &'static str> {
    parse_length(text).ok().filter(|&size| size > 0.0).ok_or("give a number of pixels above 0")
}
