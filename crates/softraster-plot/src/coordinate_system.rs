//! The coordinate system that all layers have in common: projection, ranges and axis notation.

use crate::antimeridian::find_antimeridian_range;
use crate::dataset::Dataset;
use crate::map_projection::Projector;
use crate::ticks::Notation;
use crate::{DataBounds, Error, PlotOptions, Warning};

pub(crate) struct CoordinateSystem {
    pub(crate) projector: Projector,
    /// The visible `[min, max]` of x and of y, in projected coordinates.
    pub(crate) ranges: [[f64; 2]; 2],
    /// The x offset of each copy of the data. Bounds that cross the antimeridian need a second
    /// copy, at ±360 degrees.
    pub(crate) x_offsets: Vec<f64>,
    /// The length of one x unit divided by the length of one y unit, if both are distances.
    pub(crate) unit_aspect: Option<f64>,
    pub(crate) notations: [Notation; 2],
    pub(crate) axis_titles: [String; 2],
}

impl CoordinateSystem {
    /// `datasets` must not be empty.
    pub(crate) fn new(
        datasets: &[Dataset],
        options: &PlotOptions,
        warnings: &mut Vec<Warning>,
    ) -> Result<Self, Error> {
        let (is_mercator, has_bounds) = (options.is_mercator(), options.bounds.is_some());
        let is_geographic = detect_geographic(datasets, options, warnings)?;

        let extent = compute_extent(datasets);
        let mut ranges = options.bounds.map_or(extent, DataBounds::ranges);
        if ranges[0][0] > ranges[0][1] {
            if !is_geographic {
                return Err(Error::DescendingBounds);
            }
            ranges[0][1] += 360.0;
        }
        let mut x_offsets = vec![0.0];
        if is_geographic && has_bounds {
            let ([left, right], [west, east]) = (ranges[0], extent[0]);
            let is_visible = |offset: &f64| west + offset < right && east + offset > left;
            x_offsets.extend([-360.0, 360.0].into_iter().filter(is_visible));
        }
        let wrapped_range = if is_geographic && !has_bounds && ranges[0][1] - ranges[0][0] > 180.0 {
            find_antimeridian_range(datasets, ranges[0], options.connects_points())?
        } else {
            None
        };
        let wraps_longitude = wrapped_range.is_some();
        let cut_longitude = if wraps_longitude || extent[0][1] > 181.0 { 0.0 } else { -180.0 };
        let cut_longitude = is_geographic.then_some(cut_longitude);
        let projector = Projector { is_mercator, wraps_longitude, cut_longitude };

        let notations = [0, 1].map(|axis| match axis {
            0 if is_geographic => Notation::Longitude { wraps: wraps_longitude || has_bounds },
            _ if is_geographic => Notation::Latitude,
            _ => select_cartesian_notation(datasets, axis, extent[axis], warnings),
        });
        let is_disjoint =
            |axis: usize| extent[axis][1] < ranges[axis][0] || extent[axis][0] > ranges[axis][1];
        if (is_disjoint(0) && x_offsets.len() == 1) || is_disjoint(1) {
            warnings.push(Warning::DataOutsideBounds { extent: format_extent(extent, notations) });
        }

        let unit_aspect = if is_geographic && !is_mercator {
            // A degree of longitude is cos(latitude) times as long as a degree of latitude.
            Some(libm::cos(ranges[1][0].midpoint(ranges[1][1]).to_radians()).max(0.01))
        } else {
            let is_projected =
                |dataset: &Dataset| dataset.as_table().is_none_or(|table| table.is_projected);
            (is_mercator || datasets.iter().any(is_projected)).then_some(1.0)
        };
        let y_range = ranges[1].map(|y| projector.project([0.0, y])[1]);
        if has_bounds && y_range[0] >= y_range[1] {
            return Err(Error::BoundsOutsideMercator);
        }
        let ranges = [wrapped_range.unwrap_or(ranges[0]), y_range];
        let axis_titles = [0, 1].map(|axis| join_column_names(datasets, axis));
        Ok(Self { projector, ranges, x_offsets, unit_aspect, notations, axis_titles })
    }
}

/// Returns whether x and y are longitude and latitude.
fn detect_geographic(
    datasets: &[Dataset],
    options: &PlotOptions,
    warnings: &mut Vec<Warning>,
) -> Result<bool, Error> {
    let is_any_geographic = datasets.iter().any(Dataset::is_geographic);
    let Some(outlier) = datasets.iter().find(|dataset| !is_in_geographic_range(dataset)) else {
        return Ok(options.is_mercator() || is_any_geographic);
    };
    let source_name = outlier.name.clone();
    if options.is_mercator() {
        return Err(Error::NotGeographic { source_name });
    }
    if is_any_geographic && !options.pixel_coordinates {
        warnings.push(Warning::NotGeographic { source_name });
    }
    Ok(false)
}

/// Allows 1 degree of tolerance, because rounding can move a pole slightly beyond 90 degrees.
fn is_in_geographic_range(dataset: &Dataset) -> bool {
    let [x_range, y_range] = dataset.ranges();
    x_range.iter().all(|x| x.abs() <= 361.0) && y_range.iter().all(|y| y.abs() <= 91.0)
}

/// Returns the `[min, max]` of x and of y over all `datasets`.
fn compute_extent(datasets: &[Dataset]) -> [[f64; 2]; 2] {
    let union = |a: [f64; 2], b: [f64; 2]| [a[0].min(b[0]), a[1].max(b[1])];
    let ranges = datasets.iter().map(Dataset::ranges);
    ranges.reduce(|a, b| [union(a[0], b[0]), union(a[1], b[1])]).expect("datasets is not empty")
}

/// Formats `extent` in the order min x, min y, max x, max y, as numbers or ISO 8601 dates.
fn format_extent(extent: [[f64; 2]; 2], notations: [Notation; 2]) -> [String; 4] {
    let [[left, right], [bottom, top]] = [0, 1].map(|axis| {
        extent[axis].map(|value| match notations[axis] {
            Notation::Date => Notation::Date.format_value(value, 1.0).replace(' ', "T"),
            _ => format!("{value:?}"),
        })
    });
    [left, bottom, right, top]
}

/// Selects the notation of a non-geographic `axis` whose data spans `range`.
fn select_cartesian_notation(
    datasets: &[Dataset],
    axis: usize,
    range: [f64; 2],
    warnings: &mut Vec<Warning>,
) -> Notation {
    let has_dates =
        |dataset: &Dataset| dataset.as_table().is_some_and(|table| table.axes[axis].has_dates);
    if !datasets.iter().any(has_dates) {
        let is_year = |value: &f64| value.fract() == 0.0 && (1000.0..3000.0).contains(value);
        return if range.iter().all(is_year) { Notation::Year } else { Notation::Number };
    }
    for dataset in datasets.iter().filter(|dataset| !has_dates(dataset)) {
        let source_name = dataset.name.clone();
        warnings.push(Warning::NumbersOnDateAxis { source_name, axis: ['x', 'y'][axis] });
    }
    Notation::Date
}

/// Joins the column names of `axis` in all tables, without case-insensitive duplicates.
fn join_column_names(datasets: &[Dataset], axis: usize) -> String {
    let mut names: Vec<&str> = Vec::new();
    let tables = datasets.iter().filter_map(Dataset::as_table);
    for name in tables.flat_map(|table| &table.axes[axis].names) {
        if !name.is_empty() && !names.iter().any(|other| other.eq_ignore_ascii_case(name)) {
            names.push(name);
        }
    }
    names.join(", ")
}
