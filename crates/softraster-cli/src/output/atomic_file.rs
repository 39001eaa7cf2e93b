//! Atomic file output, with error context and cleanup on a signal or a panic.

use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::sync::Once;

use anyhow::{Context, Result};
use softraster_formats::encode;

/// An output that is written but not yet committed. Dropping it removes its temporary file.
/// `None` stands for standard output, which has nothing to commit.
#[must_use]
pub(crate) struct PendingFile(Option<encode::PendingFile>);

impl PendingFile {
    /// Writes to a temporary file beside `path`.
    pub(super) fn write_file(
        path: &Path,
        write_contents: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<Self> {
        static CLEANUP_HOOKS: Once = Once::new();
        CLEANUP_HOOKS.call_once(|| {
            install_panic_hook();
            #[cfg(unix)]
            install_signal_handler();
        });
        let file = encode::PendingFile::write(path, write_contents);
        Ok(Self(Some(file.with_context(|| format!("{}: cannot write", path.display()))?)))
    }

    /// Writes to standard output immediately.
    pub(super) fn write_stdout(
        write_contents: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<Self> {
        let mut stream = BufWriter::new(io::stdout().lock());
        let result = write_contents(&mut stream).and_then(|()| Ok(stream.flush()?));
        result.context("cannot write to standard output")?;
        Ok(Self(None))
    }

    /// Renames each temporary file to its destination. A signal is deferred until all are renamed.
    pub(crate) fn commit_all(files: Vec<Self>) -> Result<()> {
        let files = files.into_iter().filter_map(|file| file.0).collect();
        Ok(encode::PendingFile::commit_all(files)?)
    }
}

/// Removes all temporary files on a panic, because a release build aborts without unwinding.
fn install_panic_hook() {
    let report_panic = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |info| {
        encode::PendingFile::discard_all(|| report_panic(info))
    }));
}

/// On SIGINT or SIGTERM, removes all temporary files and then terminates with that signal.
#[cfg(unix)]
fn install_signal_handler() {
    use signal_hook::consts::{SIGINT, SIGTERM};
    use signal_hook::iterator::Signals;
    use signal_hook::low_level::emulate_default_handler;

    let Ok(mut signals) = Signals::new([SIGINT, SIGTERM]) else { return };
    std::thread::spawn(move || {
        for signal in &mut signals {
            _ = encode::PendingFile::discard_all(|| emulate_default_handler(signal));
        }
    });
}
