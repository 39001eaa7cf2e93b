//! File name patterns with a frame index placeholder.

use std::path::{Path, PathBuf};

/// Substitutes `index` for the last `%d` or `%0Nd` in the file name of `pattern`, as FFmpeg does.
/// Returns `None` if the file name has no placeholder.
///
/// The width `N` is 1 to 9, and the index is padded with zeros even if the `0` is omitted. A `d`
/// that is followed by a letter is part of a word, not a placeholder.
///
/// ```
/// use softraster_formats::encode::format_frame_path;
///
/// assert_eq!(format_frame_path("out/a%03d.png", 7), Some("out/a007.png".into()));
/// assert_eq!(format_frame_path("100%done.png", 7), None);
/// ```
pub fn format_frame_path(pattern: impl AsRef<Path>, index: usize) -> Option<PathBuf> {
    let pattern = pattern.as_ref();
    let (prefix, placeholder) = pattern.file_name()?.to_str()?.rsplit_once('%')?;
    let (width, suffix) = placeholder.split_once('d')?;
    let width = match width.as_bytes() {
        _ if suffix.starts_with(char::is_alphabetic) => return None,
        [] => 0,
        [b'0', digit @ b'1'..=b'9'] | [digit @ b'1'..=b'9'] => usize::from(digit - b'0'),
        _ => return None,
    };
    Some(pattern.with_file_name(format!("{prefix}{index:0width$}{suffix}")))
}
