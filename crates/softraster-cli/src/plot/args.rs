//! The command-line options for tables and maps, and their conversion to [`PlotOptions`].

use clap::builder::BoolishValueParser;
use clap::{Args, ValueEnum};
use softraster::{DensityScale, Rect};
use softraster_formats::FileKind;
use softraster_formats::table::parse_value;
use softraster_plot::{
    Colormap, DataBounds, DateOrder, DecimalMark, Encoding, MapProjection, PlotOptions,
};

use crate::common_args::{CommonOptions, parse_length};
use crate::input::{ExplicitArgs, Input, InputKind};

#[derive(Args, Clone)]
#[command(next_help_heading = "Tables and maps")]
pub(crate) struct PlotArgs {
    #[command(flatten)]
    explicit: ExplicitArgs<Self>,
    /// The region of the data to draw [default: all data]
    #[arg(long, value_name = "XMIN,YMIN,XMAX,YMAX", value_parser = parse_bounds, allow_hyphen_values = true)]
    bounds: Option<DataBounds>,
    /// Draw no axes and no legend; --bounds then map exactly to the edges of the image
    #[arg(long)]
    no_axes: bool,
    /// Color by a column or property that contains numbers, dates or categories
    #[arg(long, value_name = "COL", conflicts_with_all = ["color", "density"])]
    color_by: Option<String>,
    /// A colormap such as viridis, magma, turbo or blues, with the suffix _r to reverse it; or
    /// categorical
    #[arg(long, value_name = "NAME")]
    colormap: Option<Colormap>,
    /// Color each pixel by the number of points or lines on it
    #[arg(long)]
    density: bool,
    /// The normalization of counts before the colormap; implies --density [default: equalized]
    #[arg(long, value_name = "SCALE", conflicts_with = "color_by", ignore_case = true)]
    density_scale: Option<DensityScaleArg>,
    /// The map projection; plain is equirectangular
    #[arg(long, default_value = "plain", ignore_case = true)]
    projection: ProjectionArg,
    /// The width of lines and outlines; 0 disables outlines [default: 1, and 0 for triangles]
    #[arg(long, value_name = "PIXELS", value_parser = parse_length, allow_negative_numbers = true)]
    line_width: Option<f64>,
    /// Interpret values as pixel coordinates, with y down, instead of fitting them to the image
    #[arg(long, conflicts_with_all = ["bounds", "projection"])]
    pixels: bool,
    /// Clip the data to this inclusive pixel rectangle
    #[arg(long, value_name = "XMIN,YMIN,XMAX,YMAX", value_parser = parse_clip, allow_hyphen_values = true)]
    clip: Option<Rect>,
    /// The text encoding, such as gbk or windows-1252 [default: detected]
    #[arg(long, value_name = "NAME", value_parser = parse_encoding)]
    encoding: Option<&'static Encoding>,
    #[command(flatten)]
    table: TableArgs,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Tables")]
struct TableArgs {
    #[command(flatten)]
    explicit: ExplicitArgs<Self>,
    /// The x and y columns of points, segments or triangles, by name or number [default: inferred]
    #[arg(long, value_name = "A,B[,C,D[,E,F]]", value_parser = parse_columns)]
    columns: Option<ColumnNames>,
    /// Connect the points into a polyline, in row order
    #[arg(long)]
    connect: bool,
    /// Draw one polyline for each distinct value of this column
    #[arg(long, value_name = "COL")]
    group: Option<String>,
    /// The decimal mark, if the file is ambiguous
    #[arg(long, value_name = "MARK")]
    decimal: Option<DecimalMarkArg>,
    /// The order of day, month and year, if the file is ambiguous
    #[arg(long, value_name = "ORDER")]
    date_order: Option<DateOrderArg>,
    /// Whether a numeric first row, such as 0,1, is a header, if the file is ambiguous
    #[arg(long, value_name = "yes|no", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    header: Option<bool>,
}

impl PlotArgs {
    /// Fails if an option was given explicitly and applies to none of `inputs`.
    pub(crate) fn check_applicable(&self, inputs: &[Input]) -> anyhow::Result<()> {
        let is_table = |input: &Input| input.format.kind() == FileKind::Table;
        self.table.explicit.check(inputs, "tables", is_table)?;
        self.explicit.check(inputs, "tables and maps", |input| input.kind() == InputKind::Plot)
    }

    pub(super) fn to_options(&self, common: &CommonOptions) -> PlotOptions {
        let density_scale =
            self.density_scale.or(self.density.then_some(DensityScaleArg::Equalized));
        PlotOptions {
            theme: common.theme.clone(),
            color: common.color,
            color_by: self.color_by.clone(),
            colormap: self.colormap,
            density: density_scale.map(|scale| match scale {
                DensityScaleArg::Equalized => DensityScale::Equalized,
                DensityScaleArg::Log => DensityScale::Log,
                DensityScaleArg::Linear => DensityScale::Linear,
            }),
            point_size: common.point_size,
            line_width: self.line_width,
            show_axes: !self.no_axes,
            bounds: self.bounds,
            projection: match self.projection {
                ProjectionArg::Equirectangular => MapProjection::Equirectangular,
                ProjectionArg::Mercator => MapProjection::Mercator,
            },
            pixel_coordinates: self.pixels,
            clip: self.clip,
            encoding: self.encoding,
            columns: self.table.columns.clone().map(|names| names.0).unwrap_or_default(),
            connect: self.table.connect,
            group: self.table.group.clone(),
            decimal_mark: self.table.decimal.map(|mark| match mark {
                DecimalMarkArg::Point => DecimalMark::Point,
                DecimalMarkArg::Comma => DecimalMark::Comma,
            }),
            date_order: self.table.date_order.map(|order| match order {
                DateOrderArg::Dmy => DateOrder::Dmy,
                DateOrderArg::Mdy => DateOrder::Mdy,
                DateOrderArg::Ymd => DateOrder::Ymd,
            }),
            has_header: self.table.header,
            ..PlotOptions::default()
        }
    }
}

/// A newtype, because clap treats a `Vec` field as a repeatable option.
#[derive(Clone)]
struct ColumnNames(Vec<String>);

#[derive(Clone, Copy, ValueEnum)]
enum DensityScaleArg {
    #[value(aliases = ["equalised", "equalize", "equalise", "eq-hist", "eq_hist", "histogram"])]
    Equalized,
    Log,
    Linear,
}

#[derive(Clone, Copy, ValueEnum)]
enum ProjectionArg {
    #[value(name = "plain", alias = "equirectangular")]
    Equirectangular,
    #[value(alias = "web-mercator")]
    Mercator,
}

#[derive(Clone, Copy, ValueEnum)]
enum DecimalMarkArg {
    Point,
    Comma,
}

#[derive(Clone, Copy, ValueEnum)]
enum DateOrderArg {
    Dmy,
    Mdy,
    Ymd,
}

fn parse_bounds(text: &str) -> Result<DataBounds, &'static str> {
    let values: Option<Vec<_>> = text.split(',').map(|field| parse_value(field.trim())).collect();
    if let Some(&[left, bottom, right, top]) = values.as_deref()
        && let Ok(bounds) = DataBounds::new([left, right], [bottom, top])
    {
        return Ok(bounds);
    }
    Err("give four numbers, ISO dates or times, the minima first, such as -125,24,-66,50")
}

fn parse_clip(text: &str) -> Result<Rect, &'static str> {
    let values: Result<Vec<i32>, _> = text.split(',').map(|field| field.trim().parse()).collect();
    match values.as_deref() {
        Ok(&[left, top, right, bottom]) if left <= right && top <= bottom => {
            Ok(Rect::inclusive(left, top, right, bottom))
        }
        _ => Err("give four integers, the minima first, such as 100,100,979,619"),
    }
}

fn parse_columns(text: &str) -> Result<ColumnNames, &'static str> {
    let names: Vec<_> = text.split(',').map(|name| name.trim().to_owned()).collect();
    let is_valid = matches!(names.len(), 2 | 4 | 6) && !names.iter().any(String::is_empty);
    is_valid
        .then_some(ColumnNames(names))
        .ok_or("give 2 columns for points, 4 for segments or 6 for triangles")
}

fn parse_encoding(name: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label_no_replacement(name.as_bytes())
        .ok_or("give an encoding such as utf-16le, gbk or windows-1252")
}
