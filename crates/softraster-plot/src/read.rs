//! Parsing sources into datasets.

use rayon::prelude::*;
use softraster_formats::map::{self, Map};
use softraster_formats::table::{self, Table};
use softraster_formats::{Attribute, AttributeOptions};

use crate::dataset::{Contents, Dataset};
use crate::{Colormap, Error, PlotOptions, Source, SourceFormat, Warning};

/// Reads all `sources` in parallel. If several fail, returns the error of the first in order.
pub(crate) fn read_datasets(
    sources: Vec<Source<'_>>,
    options: &PlotOptions,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<Dataset>, Error> {
    let memory_budget = options.memory_budget.checked_div(sources.len()).ok_or(Error::NoSources)?;
    let mut attribute = AttributeOptions::default();
    attribute.name = options.color_by.clone();
    attribute.is_optional = sources.len() > 1;
    attribute.is_categorical = options.colormap.is_some_and(Colormap::is_categorical);

    let read_dataset = |source: Source<'_>| {
        let (name, label) = (source.name.clone(), source.label.clone());
        let contents = match source.format {
            SourceFormat::GeoJson => Contents::Map(read_map(source, options, attribute.clone())?),
            SourceFormat::Table => {
                Contents::Table(read_table(source, options, attribute.clone(), memory_budget)?)
            }
        };
        Ok(Dataset { name, label, contents })
    };
    let results: Vec<_> = sources.into_par_iter().map(read_dataset).collect();
    let datasets: Vec<Dataset> = results.into_iter().collect::<Result<_, Error>>()?;
    datasets.iter().for_each(|dataset| collect_parse_warnings(dataset, options, warnings));
    Ok(datasets)
}

fn read_table(
    Source { name: source_name, open, .. }: Source<'_>,
    options: &PlotOptions,
    attribute: AttributeOptions,
    memory_budget: usize,
) -> Result<Table, Error> {
    let mut table_options = table::Options::default();
    table_options.columns = options.columns.clone();
    table_options.attribute = attribute;
    table_options.group = options.group.clone();
    table_options.encoding = options.encoding;
    table_options.has_header = options.has_header;
    table_options.decimal_mark = options.decimal_mark;
    table_options.date_order = options.date_order;
    table_options.memory = memory_budget;

    let reader = open().map_err(table::Error::from);
    match reader.and_then(|reader| Table::read(reader, &table_options)) {
        Ok(Table { vertices_per_row: vertices_per_row @ 2.., .. }) if options.connects_points() => {
            Err(Error::CannotConnect { source_name, vertices_per_row })
        }
        result => result.map_err(|cause| Error::Table { source_name, cause }),
    }
}

fn read_map(
    Source { name: source_name, byte_len, open, .. }: Source<'_>,
    options: &PlotOptions,
    attribute: AttributeOptions,
) -> Result<Map, Error> {
    let mut map_options = map::Options::default();
    map_options.attribute = attribute;
    map_options.encoding = options.encoding;
    map_options.len = byte_len.unwrap_or_default();

    let reader = open().map_err(map::Error::from);
    let result = reader.and_then(|reader| Map::read(reader, &map_options));
    result.map_err(|cause| Error::Map { source_name, cause })
}

/// Appends a warning for each kind of row or feature of `dataset` that could not be parsed.
fn collect_parse_warnings(dataset: &Dataset, options: &PlotOptions, warnings: &mut Vec<Warning>) {
    let source_name = dataset.name.clone();
    match &dataset.contents {
        Contents::Map(map) => warnings.extend(
            map.bad_features.map(|features| Warning::SkippedPositions { source_name, features }),
        ),
        Contents::Table(table) => {
            if let Some(rows) = table.bad_rows {
                warnings.push(Warning::SkippedRows { source_name: source_name.clone(), rows });
            }
            warnings.extend(table.bad_values.and_then(|rows| match table.attribute {
                // `options.color` overrides the color column, so the column is unused.
                Some(Attribute::Colors) if options.color.is_some() => None,
                Some(Attribute::Colors) => Some(Warning::InvalidColors { source_name, rows }),
                _ => Some(Warning::NonNumericValues { source_name, rows }),
            }));
        }
    }
}
