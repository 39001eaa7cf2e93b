//! Atomic file output. The command's signal tests cover `discard_all`, which is process-wide.

use std::path::Path;
use std::{fs, io};

use softraster_formats::encode::PendingFile;

fn write_pending(path: &Path, contents: &str) -> PendingFile {
    PendingFile::write(path, |stream| stream.write_all(contents.as_bytes())).unwrap()
}

fn count_entries(directory: &Path) -> usize {
    directory.read_dir().unwrap().count()
}

#[test]
fn destinations_change_only_on_commit() {
    let directory = tempfile::tempdir().unwrap();
    let [existing, new] = ["existing", "new"].map(|name| directory.path().join(name));
    fs::write(&existing, "old").unwrap();
    let files = vec![write_pending(&existing, "a"), write_pending(&new, "b")];
    assert!(fs::read(&existing).unwrap() == b"old" && !new.exists());
    PendingFile::commit_all(files).unwrap();
    assert_eq!([existing, new].map(|path| fs::read_to_string(path).unwrap()), ["a", "b"]);
    assert_eq!(count_entries(directory.path()), 2);
}

#[test]
fn drop_and_write_error_remove_temp_file() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("a");
    drop(write_pending(&path, "a"));
    PendingFile::write(&path, |_| Err(io::Error::other("encoder failed"))).unwrap_err();
    assert_eq!(count_entries(directory.path()), 0);
}

#[test]
fn failed_commit_names_destination_and_removes_remaining_files() {
    let directory = tempfile::tempdir().unwrap();
    let paths = ["a", "b", "c"].map(|name| directory.path().join(name));
    let files = paths.iter().map(|path| write_pending(path, "new")).collect();
    // A file cannot be renamed over a directory.
    fs::create_dir(&paths[1]).unwrap();
    assert_eq!(PendingFile::commit_all(files).unwrap_err().path, paths[1]);
    assert!(paths[0].is_file());
    assert_eq!(count_entries(directory.path()), 2);
}

#[cfg(unix)]
#[test]
fn commit_preserves_symlink_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let directory = tempfile::tempdir().unwrap();
    let [target, link] = ["target", "link"].map(|name| directory.path().join(name));
    fs::write(&target, "old").unwrap();
    fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&target, &link).unwrap();
    write_pending(&link, "new").commit().unwrap();
    assert!(link.is_symlink() && fs::read(&target).unwrap() == b"new");
    assert_eq!(target.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}
