//! Atomic file output: write a temporary file beside the destination, then rename it.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The paths of all uncommitted temporary files. The lock is held while one is created, renamed or
/// removed, so [`PendingFile::discard_all`] misses no file and never sees a partial commit.
static TEMP_PATHS: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

/// A fully written temporary file that replaces its destination when it is committed.
///
/// Dropping a `PendingFile` removes the temporary file and leaves the destination unchanged. It
/// holds no open file descriptor, so any number can be written before the first is committed.
#[derive(Debug)]
#[must_use = "the destination is unchanged until the file is committed"]
pub struct PendingFile {
    /// `None` if the destination is a pipe or a device, which is written directly.
    temp_file: Option<TempFile>,
    destination: PathBuf,
}

/// A failure to rename a temporary file to its destination.
#[derive(Debug, thiserror::Error)]
#[error("{}: cannot write", path.display())]
#[non_exhaustive]
pub struct CommitError {
    /// The destination, with symbolic links resolved.
    pub path: PathBuf,
    /// The error of the rename.
    pub source: io::Error,
}

impl PendingFile {
    /// Creates a temporary file in the directory of `path`, and calls `write_contents` with a
    /// buffered stream to it.
    ///
    /// An existing destination keeps its permissions. If `path` is a symbolic link, its target is
    /// replaced. A pipe or a device cannot be replaced, so it is written immediately.
    ///
    /// # Errors
    /// If the file cannot be created or flushed, or `write_contents` fails.
    pub fn write<E: From<io::Error>>(
        path: impl AsRef<Path>,
        write_contents: impl FnOnce(&mut dyn Write) -> Result<(), E>,
    ) -> Result<Self, E> {
        let (pending_file, file) = Self::create(path.as_ref())?;
        let mut stream = BufWriter::new(file);
        write_contents(&mut stream)?;
        stream.flush()?;
        Ok(pending_file)
    }

    fn create(path: &Path) -> io::Result<(Self, File)> {
        let destination = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let existing = fs::metadata(&destination).ok();
        if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
            let file = File::create(&destination)?;
            return Ok((Self { temp_file: None, destination }, file));
        }
        let (temp_file, file) = TempFile::create(destination.parent().unwrap_or(Path::new("")))?;
        if let Some(metadata) = existing {
            file.set_permissions(metadata.permissions())?;
        }
        Ok((Self { temp_file: Some(temp_file), destination }, file))
    }

    /// Renames the temporary file to its destination.
    ///
    /// # Errors
    /// If the rename fails. The temporary file is then removed.
    pub fn commit(self) -> Result<(), CommitError> {
        Self::commit_all(vec![self])
    }

    /// Commits `files` in order. [`PendingFile::discard_all`] cannot run between two renames.
    ///
    /// # Errors
    /// If a rename fails. Earlier files stay committed, and the remaining ones are removed.
    pub fn commit_all(files: Vec<Self>) -> Result<(), CommitError> {
        // Dropping `files` takes the lock. Locals drop before parameters, so it is free by then.
        let mut temp_paths = lock_temp_paths();
        for Self { temp_file, destination } in &files {
            let Some(TempFile(temp_path)) = temp_file else { continue };
            fs::rename(temp_path, destination)
                .map_err(|source| CommitError { path: destination.clone(), source })?;
            temp_paths.remove(temp_path);
        }
        Ok(())
    }

    /// Removes the temporary file of every `PendingFile` in the process, then calls `terminate`.
    /// Call it from a thread that waits for signals; it is not async-signal-safe.
    ///
    /// Until `terminate` returns, any thread that creates, commits or drops a `PendingFile` blocks,
    /// so `terminate` itself must do none of these. Committing a discarded file fails.
    pub fn discard_all<T>(terminate: impl FnOnce() -> T) -> T {
        let mut temp_paths = lock_temp_paths();
        for path in std::mem::take(&mut *temp_paths) {
            _ = fs::remove_file(path);
        }
        terminate()
    }
}

/// A file that is removed on drop if it is still listed in [`TEMP_PATHS`].
#[derive(Debug)]
struct TempFile(PathBuf);

impl TempFile {
    fn create(directory: &Path) -> io::Result<(Self, File)> {
        let mut temp_paths = lock_temp_paths();
        // `File::create_new` gives the default permissions; `tempfile_in` would give mode 0600.
        let file = tempfile::Builder::new().make_in(directory, |path| File::create_new(path))?;
        let (file, path) = file.keep()?;
        temp_paths.insert(path.clone());
        Ok((Self(path), file))
    }
}

impl Drop for TempFile {
    fn drop(&mut self) {
        let mut temp_paths = lock_temp_paths();
        if temp_paths.remove(&self.0) {
            _ = fs::remove_file(&self.0);
        }
    }
}

fn lock_temp_paths() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    TEMP_PATHS.lock().unwrap_or_else(PoisonError::into_inner)
}
