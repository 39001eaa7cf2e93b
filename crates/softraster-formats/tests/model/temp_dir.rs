//! Temporary input files. The CLI tests include this module too.

use std::fs;

use tempfile::TempDir;

/// Creates a temporary directory that contains `files`, each a relative path and its contents.
pub(crate) fn create_temp_dir(files: &[(&str, &[u8])]) -> TempDir {
    let directory = tempfile::tempdir().unwrap();
    for (name, contents) in files {
        let path = directory.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }
    directory
}
