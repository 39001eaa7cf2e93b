//! Formatting of lengths for labels and messages.

/// Formats `value` with `digits` significant digits, or with all its integer digits if it has more.
/// Magnitudes outside 1e-5 to 1e12 use scientific notation.
pub fn format_significant(value: f64, digits: usize) -> String {
    let rounded: f64 = format!("{value:.0$e}", digits - 1).parse().unwrap_or(value);
    match value.abs() {
        0.0 => "0".to_owned(),
        ..1e-5 | 1e12.. => format!("{rounded:e}"),
        magnitude if magnitude >= libm::pow(10.0, digits as f64) => format!("{value:.0}"),
        _ => rounded.to_string(),
    }
}
