//! Assignment of colors to layers, and construction of the matching legend.

use std::cmp::Reverse;
use std::collections::HashMap;

use softraster::{Color, Colors};
use softraster_formats::Attribute;

use crate::colormap::get_palette_color;
use crate::dataset::{Contents, Dataset};
use crate::legend::{LegendKey, compare_labels, normalize_value};
use crate::ticks::Notation;
use crate::{Colormap, Error, Legend, PlotOptions};

/// The color of missing values and of basemaps.
const GRAY: Color = Color::rgb(150, 150, 150);

/// The mapping from the attribute values of one layer to colors.
pub(crate) struct Coloring {
    /// The color of marks whose value is missing, or of all marks if `mapping` is `Uniform`.
    base_color: Color,
    mapping: ColorMapping,
    /// Whether neither `color` nor `color_by` applies to the layer. Polygons are then filled with a
    /// tint of their outline color.
    is_default: bool,
}

enum ColorMapping {
    Uniform,
    /// Each value is a packed RGBA color.
    Direct,
    /// The colors of `ramp` divide `range` evenly.
    Continuous {
        ramp: Vec<Color>,
        range: [f64; 2],
    },
    /// Each value is an index into the list.
    Indexed(Vec<Color>),
}

impl Coloring {
    pub(crate) fn is_default(&self) -> bool {
        self.is_default
    }

    pub(crate) fn map_value(&self, value: f64) -> Color {
        match &self.mapping {
            _ if value.is_nan() => self.base_color,
            ColorMapping::Uniform => self.base_color,
            ColorMapping::Direct => Color::from_u32(value as u32),
            ColorMapping::Continuous { ramp, range } => {
                let index = (normalize_value(value, *range) * ramp.len() as f64) as usize;
                ramp[index.min(ramp.len() - 1)]
            }
            ColorMapping::Indexed(colors) => colors[value as usize],
        }
    }

    /// Maps `values` to colors and applies `adjust` to each. Per-item colors are stored in `buffer`.
    pub(crate) fn map_values<'a>(
        &self,
        values: &[f64],
        adjust: impl Fn(Color) -> Color,
        buffer: &'a mut Vec<Color>,
    ) -> Colors<'a> {
        if let ColorMapping::Uniform = self.mapping {
            return Colors::All(adjust(self.base_color));
        }
        buffer.clear();
        buffer.extend(values.iter().map(|&value| adjust(self.map_value(value))));
        Colors::Each(buffer)
    }
}

/// Returns the coloring of each dataset, and the legend of the plot.
pub(crate) fn assign_colorings(
    datasets: &[Dataset],
    options: &PlotOptions,
) -> Result<(Vec<Coloring>, Option<Legend>), Error> {
    let color_by = options.color_by.as_deref();
    let scale = color_by.map(|name| ColorScale::new(name, datasets, options)).transpose()?;
    let (mut colorings, mut swatches) = (Vec::new(), Vec::new());
    let mut palette = (0..).map(get_palette_color);
    for (index, dataset) in datasets.iter().enumerate() {
        let scale_mapping =
            scale.as_ref().and_then(|scale| scale.build_mapping(dataset.attribute()?));
        let (base_color, mapping, is_default) = match (scale_mapping, options.color) {
            (Some(mapping), _) => (GRAY, mapping, false),
            _ if is_basemap(dataset, &datasets[index + 1..], options) => {
                (GRAY, ColorMapping::Uniform, true)
            }
            (None, Some(color)) => (color, ColorMapping::Uniform, false),
            (None, None) => {
                // Next to a color scale, any hue would appear to encode a value.
                let color = match scale {
                    Some(_) if options.theme.is_dark() => Color::WHITE,
                    Some(_) => Color::BLACK,
                    None => palette.next().expect("the palette is infinite"),
                };
                if dataset.attribute() == Some(&Attribute::Colors) {
                    (color, ColorMapping::Direct, true)
                } else {
                    swatches.push((dataset.label.clone(), color));
                    (color, ColorMapping::Uniform, true)
                }
            }
        };
        colorings.push(Coloring { base_color, mapping, is_default });
    }

    let legend = match scale {
        Some(scale) => Some(scale.legend),
        None if options.density.is_some() => {
            Some(Legend { title: "count per pixel".to_owned(), key: LegendKey::Counts(Vec::new()) })
        }
        None => (swatches.len() > 1)
            .then(|| Legend { title: String::new(), key: LegendKey::Swatches(swatches) }),
    };
    Ok((colorings, legend))
}

/// Whether `dataset` is a map that only provides context for the `overlays` drawn on top of it.
fn is_basemap(dataset: &Dataset, overlays: &[Dataset], options: &PlotOptions) -> bool {
    let Contents::Map(map) = &dataset.contents else { return false };
    let has_only_polygons = map.points.is_empty() && map.lines.is_empty();
    let is_below_table = overlays.iter().any(|overlay| overlay.as_table().is_some());
    (has_only_polygons && !overlays.is_empty())
        || (is_below_table && (map.points.is_empty() || options.density.is_some()))
}

/// The common color scale of all layers that have the `color_by` attribute.
struct ColorScale {
    legend: Legend,
    category_colors: HashMap<String, Color>,
}

impl ColorScale {
    fn new(name: &str, datasets: &[Dataset], options: &PlotOptions) -> Result<Self, Error> {
        let mut numbers: Option<([f64; 2], bool)> = None;
        let mut category_counts: Option<HashMap<&str, usize>> = None;
        for attribute in datasets.iter().filter_map(Dataset::attribute) {
            match *attribute {
                Attribute::Numbers { range, has_dates } => {
                    let ([min, max], _) = numbers.unwrap_or((range, has_dates));
                    numbers = Some(([min.min(range[0]), max.max(range[1])], has_dates));
                }
                Attribute::Categories(ref categories) => {
                    let counts = category_counts.get_or_insert_default();
                    for category in categories {
                        *counts.entry(&category.name).or_default() += category.count;
                    }
                }
                Attribute::Colors => {}
            }
        }
        let build_ramp = |colormap: Colormap| colormap.build_ramp(options.theme.background);
        let attribute = name.to_owned();
        let (key, category_colors) = match (numbers, category_counts) {
            (None, None) => return Err(Error::NoSuchAttribute { attribute }),
            (Some(_), Some(_)) => return Err(Error::MixedAttributeTypes { attribute }),
            (Some(([min, max], _)), None) if min > max => {
                return Err(Error::NoNumericValues { attribute });
            }
            (Some((range, has_dates)), None) => {
                let colormap =
                    options.colormap.unwrap_or(Colormap::default_for_numbers(&options.theme));
                let ramp = build_ramp(colormap).unwrap_or_default();
                let notation = if has_dates { Notation::Date } else { Notation::Number };
                (LegendKey::Continuous { ramp, range, notation }, HashMap::new())
            }
            (None, Some(counts)) => {
                let swatches =
                    assign_category_colors(counts, options.colormap.and_then(build_ramp));
                (LegendKey::Swatches(swatches.clone()), swatches.into_iter().collect())
            }
        };
        Ok(Self { legend: Legend { title: attribute, key }, category_colors })
    }

    /// Returns the mapping for a layer with `attribute`, or `None` if the scale does not apply.
    fn build_mapping(&self, attribute: &Attribute) -> Option<ColorMapping> {
        match (attribute, &self.legend.key) {
            (Attribute::Numbers { .. }, LegendKey::Continuous { ramp, range, .. }) => {
                Some(ColorMapping::Continuous { ramp: ramp.clone(), range: *range })
            }
            (Attribute::Categories(categories), _) => {
                let colors = categories.iter().map(|category| self.category_colors[&category.name]);
                Some(ColorMapping::Indexed(colors.collect()))
            }
            _ => None,
        }
    }
}

/// Returns each category with its color, in order of descending frequency. A `ramp` is sampled
/// evenly in label order; without one, palette colors are assigned in frequency order.
fn assign_category_colors(
    counts: HashMap<&str, usize>,
    ramp: Option<Vec<Color>>,
) -> Vec<(String, Color)> {
    let mut by_label = Vec::from_iter(counts);
    by_label.sort_by(|(a, _), (b, _)| compare_labels(a, b));
    let mut by_frequency = Vec::from_iter(by_label.into_iter().enumerate());
    by_frequency.sort_by_key(|&(_, (_, count))| Reverse(count));
    let last_rank = by_frequency.len().saturating_sub(1).max(1);
    let ranked = by_frequency.into_iter().enumerate();
    Vec::from_iter(ranked.map(|(frequency_rank, (label_rank, (label, _)))| {
        let color = match &ramp {
            Some(ramp) => ramp[label_rank * (ramp.len() - 1) / last_rank],
            None => get_palette_color(frequency_rank),
        };
        (label.to_owned(), color)
    }))
}
