//! Matching column names: fuzzy lookup, and inference of the coordinate columns.
//!
//! A coordinate's name consists of an *axis keyword* and a *vertex tag*: `Start Lon` has the
//! keyword `lon` and the tag `start`. An x column and a y column with the same tag form a vertex.

use super::format_inference::is_value;

/// The keywords of the x axis and of the y axis.
pub(super) type AxisKeywords = [&'static [&'static str]; 2];

const CARTESIAN_AXES: AxisKeywords = [&["x"], &["y"]];
/// Includes misdecoded forms of "ä": DOS code pages turn it into a symbol, which normalization
/// drops, and Mac Roman into "Š". Encoding detection supports neither.
pub(super) const GEOGRAPHIC_AXES: AxisKeywords = [
    &[
        "längengrad",
        "laengengrad",
        "lngengrad",
        "lšngengrad",
        "longitude",
        "long",
        "lon",
        "lng",
        "经度",
    ],
    &["breitengrad", "latitude", "lat", "纬度"],
];
pub(super) const PROJECTED_AXES: AxisKeywords =
    [&["easting", "rechtswert"], &["northing", "hochwert"]];
/// German for longitude and latitude, but also for length and width.
pub(super) const GEOGRAPHIC_OR_SIZE_AXES: AxisKeywords =
    [&["länge", "laenge", "lnge", "lšnge"], &["breite"]];

/// Affixes of an axis keyword that are not vertex tags. The letter `º` is often typed for `°`.
const IGNORED_AFFIXES: [&str; 9] =
    ["", "º", "deg", "degrees", "dd", "decimal", "coord", "coordinate", "pos"];
/// Terms that are not vertex tags when they occur as separate words.
const IGNORED_WORDS: [&str; 5] = ["dec", "n", "e", "north", "east"];
const LENGTH_UNITS: [&str; 8] = ["m", "km", "cm", "mm", "um", "µm", "ft", "px"];
const START_TAGS: [&str; 9] =
    ["start", "begin", "from", "source", "src", "origin", "orig", "pickup", "a"];
const END_TAGS: [&str; 9] =
    ["end", "stop", "to", "target", "dst", "destination", "dest", "dropoff", "b"];

/// Returns the vertex tag of a column name, if the name contains one of the axis keywords.
type TagExtractor = fn(&str, &[&str]) -> Option<String>;

/// In order of decreasing reliability.
const TAG_EXTRACTORS: [TagExtractor; 2] = [extract_affix_tag, extract_word_tag];

/// Returns the indices of the cells in `row` that match `name` best: exactly, else ignoring case,
/// else ignoring punctuation, else with a unit on one of the two. Different units never match.
pub(super) fn find_matching_columns(row: &[String], name: &str) -> Vec<usize> {
    let (with_unit, without_unit) = (to_lowercase_alphanumeric(name), normalize_name(name));
    let rank_match = |cell: &String| match cell {
        _ if cell == name.trim() => Some(0),
        _ if without_unit.is_empty() || is_value(cell) => None,
        _ if cell.to_lowercase() == name.trim().to_lowercase() => Some(1),
        _ if to_lowercase_alphanumeric(cell) == with_unit => Some(2),
        _ if normalize_name(cell) == with_unit => Some(3),
        _ => (to_lowercase_alphanumeric(cell) == without_unit).then_some(3),
    };
    let ranks = Vec::from_iter(row.iter().map(rank_match));
    let best_rank = ranks.iter().flatten().min().copied();
    (0..row.len()).filter(|&i| best_rank.is_some() && ranks[i] == best_rank).collect()
}

/// Keeps only the letters and digits of `text`, in lowercase.
fn to_lowercase_alphanumeric(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn strip_unit(name: &str) -> &str {
    name.split(['(', '[']).find(|part| !part.is_empty()).unwrap_or_default()
}

/// Removes a bracketed unit from `name`, and keeps only the letters and digits, in lowercase.
pub(super) fn normalize_name(name: &str) -> String {
    to_lowercase_alphanumeric(strip_unit(name))
}

fn split_words(name: &str) -> impl Iterator<Item = &str> {
    name.split(|c: char| !c.is_alphanumeric())
}

pub(super) fn has_axis_keyword(name: &str, keywords: &[&str]) -> bool {
    TAG_EXTRACTORS.iter().any(|extract_tag| extract_tag(name, keywords).is_some())
}

/// Whether `name` contains a unit of length, as in `Breite [mm]`.
pub(super) fn has_length_unit(name: &str) -> bool {
    split_words(&name.to_lowercase()).any(|word| LENGTH_UNITS.contains(&word))
}

/// Whether `name` is typical of a row index or identifier column.
pub(super) fn is_index_name(name: &str) -> bool {
    let name = name.to_lowercase();
    let last_word = name.rsplit(['_', ' ', '.']).next().unwrap_or_default();
    ["", "#", "id", "fid", "objectid", "index", "idx", "no", "nr", "row"].contains(&last_word)
        || name.starts_with("unnamed:")
}

/// Matches a keyword as the suffix or prefix of `name`, as in `StartLat`.
fn extract_affix_tag(name: &str, keywords: &[&str]) -> Option<String> {
    let name = normalize_name(name);
    let tag = keywords
        .iter()
        .find_map(|keyword| name.strip_suffix(keyword).or_else(|| name.strip_prefix(keyword)))?;
    Some(if IGNORED_AFFIXES.contains(&tag) { "" } else { tag }.to_owned())
}

/// Matches a keyword as a separate word of `name`, as in `gps_lat_deg`.
fn extract_word_tag(name: &str, keywords: &[&str]) -> Option<String> {
    let name = strip_unit(name).to_lowercase();
    let mut words = Vec::from_iter(split_words(&name));
    words.remove(words.iter().position(|word| keywords.contains(word))?);
    let ignored = [&IGNORED_AFFIXES[..], &IGNORED_WORDS, &LENGTH_UNITS];
    words.retain(|word| !ignored.iter().any(|list| list.contains(word)));
    Some(words.concat())
}

/// Returns the column indices x, y, x, y, ... of the point, segment or triangle that `header` names
/// unambiguously.
pub(super) fn infer_coordinate_columns(header: &[String]) -> Option<Vec<usize>> {
    let reliable_axes = [CARTESIAN_AXES, GEOGRAPHIC_AXES, PROJECTED_AXES];
    let reliable = TAG_EXTRACTORS.map(|extract_tag| reliable_axes.map(|axes| (extract_tag, axes)));
    let fallback = TAG_EXTRACTORS.map(|extract_tag| (extract_tag, GEOGRAPHIC_OR_SIZE_AXES));
    reliable.into_iter().flatten().chain(fallback).find_map(|(extract_tag, axes)| {
        let [x_tags, y_tags] = axes
            .map(|keywords| Vec::from_iter(header.iter().map(|name| extract_tag(name, keywords))));
        pair_columns_by_tag(&x_tags, &y_tags)
    })
}

/// Pairs x and y columns into vertices. Each slice has one item per column, which is `None` if the
/// column's name has no keyword of that axis.
fn pair_columns_by_tag(x_tags: &[Option<String>], y_tags: &[Option<String>]) -> Option<Vec<usize>> {
    let find_vertex = |tag: &str| {
        let find_column = |tags: &[Option<String>]| {
            tags.iter().position(|candidate| candidate.as_deref() == Some(tag))
        };
        Some([find_column(x_tags)?, find_column(y_tags)?])
    };
    let find_all = |tags: &[&str]| {
        Some(tags.iter().map(|tag| find_vertex(tag)).collect::<Option<Vec<_>>>()?.concat())
    };
    let find_any = |tags: &[&str]| tags.iter().find_map(|tag| find_vertex(tag));
    let find_unique = || {
        // A tag of up to two bytes is likely part of an unrelated word, as in "max" and "may".
        let tags = x_tags.iter().flatten().take(100).filter(|tag| tag.len() > 2);
        let mut vertices = tags.filter_map(|tag| find_vertex(tag));
        vertices.next().filter(|_| vertices.next().is_none())
    };
    [&[""][..], &["0", "1", "2"], &["1", "2", "3"], &["0", "1"], &["1", "2"]]
        .into_iter()
        .find_map(find_all)
        .or_else(|| Some([find_any(&START_TAGS)?, find_any(&END_TAGS)?].concat()))
        .or_else(|| find_unique().map(Vec::from))
}
