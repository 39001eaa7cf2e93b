//! Attributes: the single value that each table row or map feature has in addition to its geometry.

use foldhash::HashMap;

use crate::limits::MAX_CATEGORIES;

/// Selects the table column or map property that supplies the attribute.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct AttributeOptions {
    /// The column or property name, or a 1-based column number. An exact match takes precedence
    /// over a case-insensitive one.
    pub name: Option<String>,
    /// Whether a file without the column or property is accepted.
    pub is_optional: bool,
    /// Whether to treat the values as categories even if they are numeric.
    pub is_categorical: bool,
}

/// How to interpret the attribute values of rows or features. A missing value is NaN.
#[derive(Clone, Debug, PartialEq)]
pub enum Attribute {
    /// Each value is a color, packed by [`Color::to_u32`](softraster::Color::to_u32).
    Colors,
    /// Each value is a number or a date.
    Numbers {
        /// The minimum and maximum value.
        range: [f64; 2],
        /// Whether the values are dates, in seconds since the Unix epoch.
        has_dates: bool,
    },
    /// Each value is an index into this list, whose order is unspecified.
    Categories(Vec<Category>),
}

/// A distinct value of a categorical attribute.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Category {
    /// The category's label.
    pub name: String,
    /// The number of rows or features in the category.
    pub count: usize,
}

#[derive(Debug, thiserror::Error)]
#[error("the attribute exceeds the limit of {MAX_CATEGORIES} different categories")]
pub(crate) struct TooManyCategories;

/// Assigns indices to category names in order of first occurrence.
#[derive(Default)]
pub(crate) struct CategoryInterner {
    indices: HashMap<String, usize>,
    categories: Vec<Category>,
}

impl CategoryInterner {
    /// Adds `count` occurrences of `name`, and returns its index, or NaN if `name` is empty.
    pub(crate) fn intern(&mut self, name: &str, count: usize) -> Result<f64, TooManyCategories> {
        let index = match self.indices.get(name) {
            _ if name.is_empty() => return Ok(f64::NAN),
            Some(&index) => index,
            None if self.categories.len() == MAX_CATEGORIES => return Err(TooManyCategories),
            None => {
                self.indices.insert(name.to_owned(), self.categories.len());
                self.categories.push(Category { name: name.to_owned(), count: 0 });
                self.categories.len() - 1
            }
        };
        self.categories[index].count += count;
        Ok(index as f64)
    }

    pub(crate) fn finish(self) -> Attribute {
        Attribute::Categories(self.categories)
    }
}

/// Whether `text` is a conventional missing-value marker.
pub(crate) fn is_missing(text: &str) -> bool {
    const MARKERS: [&str; 12] =
        ["", "-", "--", ".", "?", "na", "n/a", "#n/a", "nan", "null", "none", r"\n"];
    MARKERS.iter().any(|marker| text.eq_ignore_ascii_case(marker))
}

/// Whether an attribute is numeric: at least 75% of its non-missing values are numbers.
pub(crate) fn is_numeric(number_count: usize, text_count: usize) -> bool {
    number_count > 0 && number_count >= 3 * text_count
}

/// The `[min, max]` range of no values: the identity of [`union_ranges`].
pub(crate) const EMPTY_RANGE: [f64; 2] = [f64::INFINITY, f64::NEG_INFINITY];

/// Extends the first range to include the second. NaN bounds in the second range are ignored.
#[inline(always)]
pub(crate) fn union_ranges([low, high]: [f64; 2], [min, max]: [f64; 2]) -> [f64; 2] {
    [if min < low { min } else { low }, if max > high { max } else { high }]
}

/// Returns the `[min, max]` range of `values`, ignoring NaN.
pub(crate) fn compute_range(values: &[f64]) -> [f64; 2] {
    values.iter().fold(EMPTY_RANGE, |range, &value| union_ranges(range, [value; 2]))
}

/// Returns the `[min, max]` ranges of the x and y coordinates of `points`, ignoring NaN.
pub(crate) fn compute_axis_ranges<'a>(
    points: impl IntoIterator<Item = &'a [f64; 2]>,
) -> [[f64; 2]; 2] {
    points.into_iter().fold([EMPTY_RANGE; 2], |[x_range, y_range], &[x, y]| {
        [union_ranges(x_range, [x; 2]), union_ranges(y_range, [y; 2])]
    })
}
