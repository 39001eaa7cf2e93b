//! Converting one property of all features into an attribute.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::value::RawValue;

use super::Error;
use super::object::Object;
use crate::Attribute;
use crate::attribute::{CategoryInterner, compute_range, is_missing, is_numeric};
use crate::table::{ParsedValue, parse_column, parse_unambiguous};

/// Returns an empty map if `properties` is not an object, since some writers use `[]` for none.
fn parse_properties<'a>(object: &Object<'a>) -> BTreeMap<String, &'a RawValue> {
    object.properties.and_then(|raw| serde_json::from_str(raw.get()).ok()).unwrap_or_default()
}

/// Looks up the property `name` exactly, else ignoring case, else as the feature's `id` member.
/// Returns the contents of a string, an empty string for `null`, and the JSON of any other value.
pub(super) fn find_value(object: &Object<'_>, name: &str) -> Option<Box<str>> {
    let (properties, lowercase_name) = (parse_properties(object), name.to_lowercase());
    let find_ignoring_case = || {
        properties.iter().find(|(key, _)| key.to_lowercase() == lowercase_name).map(|(_, raw)| raw)
    };
    let id = object.id.filter(|_| lowercase_name == "id");
    let json = properties.get(name).or_else(find_ignoring_case).copied().or(id)?.get();
    let text = serde_json::from_str::<Option<String>>(json).map(Option::unwrap_or_default);
    Some(text.as_deref().unwrap_or(json).trim().into())
}

/// Lists the property names of the first 100 `features`, sorted and deduplicated.
pub(super) fn list_names(features: &[&str]) -> Vec<String> {
    let objects = features.iter().take(100).filter_map(|json| serde_json::from_str(json).ok());
    let names = objects.flat_map(|object| parse_properties(&object).into_keys());
    BTreeSet::from_iter(names).into_iter().collect()
}

/// Converts the property `texts` of all features to an attribute and one value per feature. The
/// attribute is `None` if no feature has the property.
pub(super) fn parse_attribute(
    texts: &[Option<&str>],
    is_categorical: bool,
) -> Result<(Option<Attribute>, Vec<f64>), Error> {
    if texts.iter().all(Option::is_none) {
        return Ok((None, vec![f64::NAN; texts.len()]));
    }
    let texts = texts.iter().map(|text| text.unwrap_or_default());
    let mut parsed: Vec<_> = texts.clone().map(parse_unambiguous).collect();
    let count_valid = |parsed: &[Option<_>]| parsed.iter().flatten().count();
    let present_count = texts.clone().filter(|text| !is_missing(text)).count();
    // Strings may have the number or date format of the spreadsheet that they were exported from.
    if count_valid(&parsed) < present_count
        && !is_categorical
        && let Some(column) = parse_column(&Vec::from_iter(texts.clone()))
        && count_valid(&column) > count_valid(&parsed)
    {
        parsed = column;
    }
    let valid_count = count_valid(&parsed);

    if is_numeric(valid_count, present_count - valid_count) && !is_categorical {
        let date_count = parsed.iter().flatten().filter(|parsed| parsed.is_date).count();
        let has_dates = 2 * date_count > valid_count;
        let to_value = |parsed| match parsed {
            Some(ParsedValue { value, is_date }) if is_date == has_dates => value,
            _ => f64::NAN,
        };
        let values: Vec<_> = parsed.into_iter().map(to_value).collect();
        return Ok((Some(Attribute::Numbers { range: compute_range(&values), has_dates }), values));
    }
    let mut interner = CategoryInterner::default();
    let values: Result<_, _> = texts.map(|text| interner.intern(text, 1)).collect();
    Ok((Some(interner.finish()), values.map_err(|_| Error::TooManyCategories)?))
}
