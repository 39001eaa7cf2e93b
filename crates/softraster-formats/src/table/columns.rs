//! Selecting the coordinate, attribute and group columns.

use super::dialect::Dialect;
use super::format_inference::is_value;
use super::header::Header;
use super::names::{
    AxisKeywords, GEOGRAPHIC_AXES, GEOGRAPHIC_OR_SIZE_AXES, PROJECTED_AXES, find_matching_columns,
    has_axis_keyword, has_length_unit, infer_coordinate_columns, is_index_name, normalize_name,
};
use super::sample::{is_comment, is_data, trimmed_width};
use super::{DecimalMark, Error, Options, number};

/// The hemisphere names for x and for y, each as `[negative, positive]`.
pub(super) const HEMISPHERES: [[&str; 2]; 2] = [["west", "east"], ["south", "north"]];

/// The role of each column that is read. Columns are identified by 0-based index.
pub(super) struct ColumnLayout {
    /// The index of the first sample row below the header and any preamble.
    pub(super) body_start: usize,
    /// The name of each column; empty if there is no header.
    pub(super) header: Vec<String>,
    /// The coordinate columns, in the order x, y, x, y, ...
    pub(super) coordinates: Vec<usize>,
    /// The column with N, S, E or W for each coordinate; empty unless every coordinate has one.
    pub(super) hemispheres: Vec<usize>,
    pub(super) attribute: Option<usize>,
    pub(super) color: Option<usize>,
    pub(super) group: Option<usize>,
    pub(super) is_geographic: bool,
    pub(super) is_projected: bool,
}

impl ColumnLayout {
    /// The name of `column`; empty if the column is unnamed.
    pub(super) fn name(&self, column: usize) -> &str {
        self.header.get(column).map_or("", String::as_str)
    }

    pub(super) fn infer(dialect: &Dialect<'_>, options: &Options) -> Result<Self, Error> {
        let requested = &options.columns[..];
        if !matches!(requested.len(), 0 | 2 | 4 | 6) {
            return Err(Error::ColumnCount { count: requested.len() });
        }
        let Header { body_start, names } = Header::find(dialect, options)?;
        let (header, body) = (&names[..], &dialect.sample[body_start..]);
        let first_data_row = body.iter().find(|row| is_data(row));
        let cells = first_data_row.or(body.first()).map_or(&[][..], Vec::as_slice);
        let width = header.len().max(trimmed_width(cells));
        let label = |i: usize| {
            let name = header.get(i).filter(|name| !name.is_empty());
            name.cloned().unwrap_or_else(|| (i + 1).to_string())
        };
        let list_available = || {
            if header.is_empty() && first_data_row.is_none() {
                cells.to_vec()
            } else {
                (0..width).map(label).collect()
            }
        };
        let resolve = |name: &String| resolve_column(header, width, name, list_available);
        let mut numeric: Vec<_> = (0..cells.len()).filter(|&i| is_value(&cells[i])).collect();
        let named = (0..header.len()).filter(|&i| !header[i].is_empty());

        let coordinates = match infer_coordinate_columns(header) {
            _ if !requested.is_empty() => {
                requested.iter().map(resolve).collect::<Result<_, _>>()?
            }
            // Resolving by name rejects duplicate names.
            Some(inferred) => {
                inferred.into_iter().map(|i| resolve(&header[i])).collect::<Result<_, _>>()?
            }
            None if header.is_empty() && is_decimal_comma_column(dialect, body_start, options) => {
                let (line, row) = (dialect.line_number(body_start), dialect.row_text(body_start));
                return Err(Error::OneColumn { line, row: row.into() });
            }
            None if header.is_empty() && numeric.len() == 2 => numeric,
            None if numeric.len() == 2 && numeric.iter().copied().eq(named) => numeric,
            None if cells.iter().any(|cell| is_wkt(cell)) => return Err(Error::Wkt),
            None => {
                numeric.sort_by_key(|&i| header.get(i).is_some_and(|name| is_index_name(name)));
                // A comma-separated list of columns cannot contain a name with a comma.
                let suggest =
                    |i| if label(i).contains(',') { (i + 1).to_string() } else { label(i) };
                let likely = numeric.first_chunk().map(|&[i, j]| [i.min(j), i.max(j)].map(suggest));
                return Err(Error::CannotGuess { available: list_available(), likely });
            }
        };
        let has_axis_names = |axes: AxisKeywords| {
            (0..2).all(|axis| {
                header.get(coordinates[axis]).is_some_and(|name| has_axis_keyword(name, axes[axis]))
            })
        };
        let is_geographic = has_axis_names(GEOGRAPHIC_AXES)
            || (has_axis_names(GEOGRAPHIC_OR_SIZE_AXES) && has_degrees(header, body, &coordinates));
        let hemispheres =
            is_geographic.then(|| find_hemisphere_columns(header, body, &coordinates)).flatten();
        let color =
            header.iter().position(|name| matches!(&*normalize_name(name), "color" | "colour"));
        let attribute = match options.attribute.name.as_ref().map(resolve).transpose() {
            Err(Error::NoSuchColumn { .. }) if options.attribute.is_optional => None,
            result => result?,
        };
        Ok(Self {
            body_start,
            header: header.to_vec(),
            is_geographic,
            is_projected: has_axis_names(PROJECTED_AXES),
            hemispheres: hemispheres.unwrap_or_default(),
            coordinates,
            attribute,
            color,
            group: options.group.as_ref().map(resolve).transpose()?,
        })
    }
}

/// Whether headerless rows such as `1,5` may be a single column with decimal commas. Every data row
/// must parse as one number, and there must be further evidence: `options.decimal_mark`, a single
/// name above the rows, or a cell that is implausible by itself, as in `1,05` or `-0,5`.
fn is_decimal_comma_column(dialect: &Dialect<'_>, body_start: usize, options: &Options) -> bool {
    let sample = &dialect.sample;
    let (preamble, body) = sample.split_at(body_start);
    let data_rows = Vec::from_iter((body_start..sample.len()).filter(|&row| is_data(&sample[row])));
    let is_single_number = |&row: &usize| {
        let text = dialect.row_text(row);
        !text.contains(' ') && number::parse(&text)[1].is_some()
    };
    let has_single_name =
        matches!(preamble.last().map(Vec::as_slice), Some([name]) if !is_comment(name));
    let is_split_number = |row: &Vec<String>| match &row[..] {
        [integer, fraction] => integer == "-0" || (fraction.len() > 1 && fraction.starts_with('0')),
        _ => false,
    };
    let has_evidence = match options.decimal_mark {
        Some(mark) => mark == DecimalMark::Comma,
        None => has_single_name || body.iter().any(is_split_number),
    };
    dialect.separator == b','
        && has_evidence
        && !data_rows.is_empty()
        && data_rows.iter().all(is_single_number)
}

/// Whether the first two `coordinates` are degrees rather than lengths: their names have no length
/// unit, their values are valid longitudes and latitudes, and some value has a degree sign or at
/// least two decimals.
fn has_degrees(header: &[String], body: &[Vec<String>], coordinates: &[usize]) -> bool {
    let cells = |axis: usize| body.iter().filter_map(move |row| row.get(coordinates[axis]));
    let is_in_range = |axis: usize, limit: f64| {
        cells(axis)
            .filter(|cell| is_value(cell))
            .all(|cell| number::parse_degrees(cell).is_some_and(|angle| angle.abs() <= limit))
    };
    let is_precise = |cell: &String| {
        cell.contains('°')
            || cell.split_once(['.', ',']).is_some_and(|(_, fraction)| fraction.len() >= 2)
    };
    !coordinates[..2].iter().any(|&column| has_length_unit(&header[column]))
        && is_in_range(0, 180.0)
        && is_in_range(1, 90.0)
        && cells(0).chain(cells(1)).any(is_precise)
}

/// For each coordinate, finds a column that contains only the hemispheres of its axis: the next
/// column, or a column whose name has a keyword of the axis.
fn find_hemisphere_columns(
    header: &[String],
    body: &[Vec<String>],
    coordinates: &[usize],
) -> Option<Vec<usize>> {
    let find_column = |(field, &column): (usize, &usize)| {
        let (keywords, hemispheres) = (GEOGRAPHIC_AXES[field % 2], HEMISPHERES[field % 2]);
        let named = (0..header.len()).filter(|&i| has_axis_keyword(&header[i], keywords));
        [column + 1].into_iter().chain(named).find(|&i| {
            let cells = body.iter().filter(|row| is_data(row)).filter_map(|row| row.get(i));
            let mut cells = cells.filter(|cell| !cell.is_empty()).peekable();
            cells.peek().is_some()
                && cells.all(|cell| hemispheres.iter().any(|name| is_hemisphere(cell, name)))
        })
    };
    coordinates.iter().enumerate().map(find_column).collect()
}

/// Whether `cell` is the hemisphere `name` or its initial, ignoring case.
pub(super) fn is_hemisphere(cell: &str, name: &str) -> bool {
    cell.eq_ignore_ascii_case(name) || cell.eq_ignore_ascii_case(&name[..1])
}

fn is_wkt(cell: &str) -> bool {
    let keyword = cell.split_once('(').map_or("", |(keyword, _)| keyword).to_ascii_uppercase();
    let keyword = keyword.trim_end_matches([' ', 'Z']);
    ["POINT", "LINESTRING", "POLYGON"].iter().any(|geometry_type| keyword.ends_with(geometry_type))
}

/// Returns the index of the column named `name`, or else interprets `name` as a 1-based number.
fn resolve_column(
    header: &[String],
    width: usize,
    name: &str,
    list_available: impl Fn() -> Vec<String>,
) -> Result<usize, Error> {
    match (&find_matching_columns(header, name)[..], name.trim().parse::<usize>()) {
        (&[column], _) => Ok(column),
        (&[first, second, ..], _) => {
            Err(Error::SameName { name: name.to_owned(), first: first + 1, second: second + 1 })
        }
        (_, Ok(number)) if (1..=width).contains(&number) => Ok(number - 1),
        _ => Err(Error::NoSuchColumn { name: name.to_owned(), available: list_available() }),
    }
}
