//! Continuous colormaps and the categorical palette.

use std::str::FromStr;

use colorous::Gradient;
use softraster::{Color, Theme};

/// The number of colors in a ramp, which is a colormap's lookup table.
const RAMP_LEN: usize = 256;
/// A ramp's ends must differ from the background by at least this much in some 8-bit channel.
const MIN_BACKGROUND_CONTRAST: u8 = 56;

/// Categorical colors that contrast with both black and white.
const PALETTE: [u32; 10] = [
    0x1F6F_C4FF,
    0xE069_1AFF,
    0x2A9D_5CFF,
    0xC837_5AFF,
    0x8B5C_D0FF,
    0x8C7A_2EFF,
    0x17A8_BDFF,
    0xE377_C2FF,
    0x8C56_4BFF,
    0xB5B8_1CFF,
];

const GRADIENTS: [(&str, Gradient); 15] = [
    ("viridis", colorous::VIRIDIS),
    ("magma", colorous::MAGMA),
    ("inferno", colorous::INFERNO),
    ("plasma", colorous::PLASMA),
    ("cividis", colorous::CIVIDIS),
    ("turbo", colorous::TURBO),
    ("blues", colorous::BLUES),
    ("greens", colorous::GREENS),
    ("greys", colorous::GREYS),
    ("oranges", colorous::ORANGES),
    ("purples", colorous::PURPLES),
    ("reds", colorous::REDS),
    ("spectral", colorous::SPECTRAL),
    ("rdbu", colorous::RED_BLUE),
    ("rdylgn", colorous::RED_YELLOW_GREEN),
];

/// A mapping from values to colors, parsed from its case-insensitive name.
///
/// The continuous colormaps are `viridis`, `magma`, `inferno`, `plasma`, `cividis`, `turbo`,
/// `blues`, `greens`, `greys`, `oranges`, `purples`, `reds`, `spectral`, `rdbu` and `rdylgn`. The
/// suffix `_r` reverses one. An end that has too little contrast with the background is trimmed.
/// `categorical` assigns a palette color to each distinct value, even if the values are numbers.
///
/// ```
/// use softraster_plot::{Colormap, PlotOptions};
///
/// let options = PlotOptions { colormap: Some("magma_r".parse()?), ..PlotOptions::default() };
/// assert!("jet".parse::<Colormap>().is_err());
/// # Ok::<(), softraster_plot::ParseColormapError>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Colormap(ColormapKind);

#[derive(Clone, Copy, Debug)]
enum ColormapKind {
    /// The part of `gradient` between two parameters in `0.0..=1.0`, which may be descending.
    Continuous {
        gradient: Gradient,
        t_range: [f64; 2],
    },
    Categorical,
}

/// The error from parsing an unknown [`Colormap`] name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "expected one of {}, with the suffix _r to reverse it; or categorical",
    GRADIENTS.map(|(name, _)| name).join(", ")
)]
#[non_exhaustive]
pub struct ParseColormapError;

impl FromStr for Colormap {
    type Err = ParseColormapError;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let name = name.to_lowercase().replace("gray", "grey");
        let (base_name, t_range) = match name.strip_suffix("_r") {
            Some(base_name) => (base_name, [1.0, 0.0]),
            None => (&*name, [0.0, 1.0]),
        };
        match GRADIENTS.iter().find(|(known_name, _)| *known_name == base_name) {
            Some(&(_, gradient)) => Ok(Self::from_gradient(gradient, t_range)),
            None if name == "categorical" => Ok(Self(ColormapKind::Categorical)),
            None => Err(ParseColormapError),
        }
    }
}

impl Colormap {
    fn from_gradient(gradient: Gradient, t_range: [f64; 2]) -> Self {
        Self(ColormapKind::Continuous { gradient, t_range })
    }

    pub(crate) fn default_for_numbers(theme: &Theme) -> Self {
        Self::from_gradient(colorous::VIRIDIS, [if theme.is_dark() { 0.25 } else { 0.0 }, 1.0])
    }

    /// Contrast with the background increases with the count, and the lowest count remains visible.
    pub(crate) fn default_for_density(theme: &Theme) -> Self {
        let t_range = if theme.is_dark() { [0.3, 1.0] } else { [0.78, 0.0] };
        Self::from_gradient(colorous::INFERNO, t_range)
    }

    pub(crate) fn is_categorical(self) -> bool {
        matches!(self.0, ColormapKind::Categorical)
    }

    /// Samples the colormap into a lookup table, after trimming each end that has too little
    /// contrast with `background`. Returns `None` for the categorical colormap.
    pub(crate) fn build_ramp(self, background: Color) -> Option<Vec<Color>> {
        let ColormapKind::Continuous { gradient, t_range } = self.0 else { return None };
        let sample_parameters = |[start, end]: [f64; 2]| {
            (0..RAMP_LEN).map(move |i| start + (end - start) * i as f64 / (RAMP_LEN - 1) as f64)
        };
        let evaluate = |t: f64| {
            let colorous::Color { r, g, b } = gradient.eval_continuous(t);
            Color::rgb(r, g, b)
        };
        let has_contrast = |&t: &f64| {
            let (Color { r, g, b, .. }, other) = (evaluate(t), background);
            let difference = r.abs_diff(other.r).max(g.abs_diff(other.g)).max(b.abs_diff(other.b));
            background.a < 128 || difference >= MIN_BACKGROUND_CONTRAST
        };
        let trimmed_range = [
            sample_parameters(t_range).find(has_contrast).unwrap_or(t_range[0]),
            sample_parameters(t_range).rfind(has_contrast).unwrap_or(t_range[1]),
        ];
        Some(sample_parameters(trimmed_range).map(evaluate).collect())
    }
}

/// Builds a ramp of `color` whose alpha rises from a quarter of `color.a` to `color.a`.
pub(crate) fn build_opacity_ramp(color: Color) -> Vec<Color> {
    let start = color.with_alpha(color.a / 4);
    (0..RAMP_LEN).map(|i| start.lerp(color, i as f64 / (RAMP_LEN - 1) as f64)).collect()
}

/// Returns the color of the layer or category with `index`. The first ten are the most distinct.
pub(crate) fn get_palette_color(index: usize) -> Color {
    if let Some(&color) = PALETTE.get(index) {
        return color.into();
    }
    // Golden-angle steps put each new hue into the widest gap between the previous hues.
    let hue = (137.508 * index as f64) % 360.0;
    let (saturation, lightness) = [(75, 36), (70, 62), (50, 48)][index % 3];
    format!("hsl({hue:.1} {saturation}% {lightness}%)").parse().expect("hsl() is valid CSS")
}
