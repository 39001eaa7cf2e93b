//! Formatting untrusted text for error messages: truncated, single-line, no control characters.

const MAX_TEXT_BYTES: usize = 200;
const MAX_LIST_ITEM_BYTES: usize = 40;
const MAX_LIST_ITEMS: usize = 40;

/// Truncates, escapes and quotes `text`.
pub(crate) fn quote_text(text: impl AsRef<[u8]>) -> String {
    let text = String::from_utf8_lossy(text.as_ref());
    // Windows paths are common, and easier to read with single backslashes.
    format!("{:?}", truncate(&text, MAX_TEXT_BYTES)).replace(r"\\", r"\")
}

/// Quotes the first [`MAX_LIST_ITEMS`] items, separated by commas, and counts the remainder.
pub(crate) fn format_list(items: &[String]) -> String {
    let (included, omitted) = items.split_at(items.len().min(MAX_LIST_ITEMS));
    let included = included.iter().map(|item| quote_text(truncate(item, MAX_LIST_ITEM_BYTES)));
    let remainder = (!omitted.is_empty()).then(|| format!("and {} more", omitted.len()));
    Vec::from_iter(included.chain(remainder)).join(", ")
}

/// Sanitizes a dependency's error message, which may contain unescaped text from the file.
pub(crate) fn sanitize_message(message: impl ToString) -> String {
    truncate(message.to_string().trim(), MAX_TEXT_BYTES).replace(char::is_control, " ")
}

/// Describes a JSON error without its line and column.
#[cfg(feature = "_json")]
pub(crate) fn describe_json_error(error: &serde_json::Error) -> String {
    let message = error.to_string();
    match message.rsplit_once(" at line ").map_or(&message[..], |parts| parts.0) {
        _ if error.is_eof() => "unexpected end of file".to_owned(),
        "recursion limit exceeded" => "JSON nesting exceeds the limit of 127 levels".to_owned(),
        cause => sanitize_message(cause),
    }
}

fn truncate(text: &str, max_bytes: usize) -> &str {
    &text[..text.floor_char_boundary(max_bytes)]
}
