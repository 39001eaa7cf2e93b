//! Counts of invalid rows and features, returned to the caller for use in warnings.

/// Summary of the table rows or map features that have the same kind of error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Faults {
    /// The number of affected rows or features.
    pub count: usize,
    /// The 1-based line number of the first affected row or feature.
    pub first_line: usize,
}

impl Faults {
    /// Adds one error to `summary`. `find_line` scans the text, so it runs for the first error only.
    pub(crate) fn record(summary: &mut Option<Self>, find_line: impl FnOnce() -> usize) {
        summary.get_or_insert_with(|| Self { count: 0, first_line: find_line() }).count += 1;
    }
}
