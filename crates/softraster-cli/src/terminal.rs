//! Messages and progress bars, on standard error.

use std::fmt::Display;
use std::io::Write;
use std::sync::{LazyLock, Once};
use std::time::Duration;

use indicatif::{MultiProgress, ProgressBar, ProgressDrawTarget, ProgressStyle};

/// A task that finishes within this time shows no progress bar.
const PROGRESS_BAR_DELAY: Duration = Duration::from_millis(400);

/// All visible progress bars. They are drawn only if standard error is a terminal.
static PROGRESS_BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// Prints `error` and its causes on one line.
pub(crate) fn print_error(error: &anyhow::Error) {
    print_line(format_args!("error: {error:#}"));
}

pub(crate) fn print_warning(message: impl Display) {
    print_line(format_args!("warning: {message}"));
}

/// Prints `message` on one line above the progress bars, with control characters escaped.
pub(crate) fn print_line(message: impl Display) {
    let line = escape_control_chars(&message.to_string()) + "\n";
    // A failure to write to standard error cannot be reported.
    _ = PROGRESS_BARS.suspend(|| std::io::stderr().write_all(line.as_bytes()));
}

/// Escapes control characters and Unicode bidirectional embeddings, overrides and isolates, so that
/// untrusted text such as a file name cannot control the terminal or reorder the line.
fn escape_control_chars(text: &str) -> String {
    let escape = |character: char| {
        if character.is_control()
            || matches!(character, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
        {
            character.escape_default().collect()
        } else {
            character.to_string()
        }
    };
    text.chars().map(escape).collect()
}

/// Quotes `text`, if necessary, so that a shell parses it as one literal argument.
pub(crate) fn shell_quote(text: &str) -> String {
    let is_literal = |character: char| character.is_alphanumeric() || "/._-+:,".contains(character);
    match text.chars().all(is_literal) {
        true => text.to_owned(),
        false if cfg!(windows) => format!("\"{text}\""),
        false => format!("'{}'", text.replace('\'', r"'\''")),
    }
}

/// A progress bar that appears after [`PROGRESS_BAR_DELAY`] and is cleared on drop.
pub(crate) struct Progress {
    bar: ProgressBar,
    /// Completed once `bar` is added to [`PROGRESS_BARS`].
    registration: Once,
}

impl Progress {
    /// Creates a bar that counts bytes. `total` is `None` if the length is unknown.
    pub(crate) fn for_bytes(label: &str, total: Option<u64>) -> Self {
        let template = match total {
            Some(_) => "{bar:24} {bytes} of {total_bytes}, {eta} left: {wide_msg}",
            None => "{bytes}: {wide_msg}",
        };
        Self::new(label, total, template)
    }

    /// Creates a bar that counts `total` items.
    pub(crate) fn for_items(label: &str, total: usize) -> Self {
        let template = "{bar:24} {human_pos} of {human_len}, {eta} left: {wide_msg}";
        Self::new(label, Some(total as u64), template)
    }

    fn new(label: &str, total: Option<u64>, template: &str) -> Self {
        let style = ProgressStyle::with_template(template).expect("the templates are valid");
        let bar = ProgressBar::with_draw_target(total, ProgressDrawTarget::hidden());
        Self {
            bar: bar.with_style(style).with_message(escape_control_chars(label)),
            registration: Once::new(),
        }
    }

    pub(crate) fn advance(&self, amount: usize) {
        if !self.registration.is_completed() && self.bar.elapsed() > PROGRESS_BAR_DELAY {
            self.registration.call_once(|| drop(PROGRESS_BARS.add(self.bar.clone())));
        }
        self.bar.inc(amount as u64);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
