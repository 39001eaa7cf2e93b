//! A failed or interrupted write leaves the output directory unchanged.

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use tempfile::TempDir;

use crate::model::make_obj_cuboid;
use crate::run::{PROGRAM, create_temp_dir, run_with_shell_setup};

/// Output files that exist before each test.
const EXISTING_OUTPUTS: [&str; 3] = ["a.gif", "a.npy", "a0.png"];

fn create_fixture() -> TempDir {
    let cube = make_obj_cuboid([1.0; 3], [0.0; 3]);
    create_temp_dir(
        &[&[("a.obj", &*cube)], &EXISTING_OUTPUTS.map(|name| (name, "old"))[..]].concat(),
    )
}

fn has_temp_files(directory: &Path) -> bool {
    directory.read_dir().unwrap().count() > 1 + EXISTING_OUTPUTS.len()
}

#[track_caller]
fn assert_unchanged(directory: &Path) {
    assert!(EXISTING_OUTPUTS.iter().all(|name| fs::read(directory.join(name)).unwrap() == b"old"));
    assert!(!has_temp_files(directory));
}

#[test]
fn write_failure_preserves_existing_output() {
    // `ulimit -f` limits each file, in 512-byte blocks. With 1,000 blocks the color image fits and
    // the depth map does not.
    for (block_count, output_arguments, failing_file) in [
        (1, "a0.png", "a0.png"),
        (1, "a.gif --turntable 3", "a.gif"),
        (1000, "a0.png --depth a.npy", "a.npy"),
    ] {
        let (directory, setup) =
            (create_fixture(), format!("trap '' XFSZ; ulimit -f {block_count}"));
        let output = run_with_shell_setup(
            &setup,
            directory.path(),
            &format!("render a.obj -o {output_arguments}"),
        );
        let expected = format!("error: {failing_file}: cannot write: ");
        assert!(output.code == 1 && output.stderr.starts_with(&expected), "{}", output.stderr);
        assert_unchanged(directory.path());
    }
}

#[test]
fn broken_pipe_preserves_existing_output() {
    let (directory, (reader, writer)) = (create_fixture(), std::io::pipe().unwrap());
    drop(reader);
    let mut command = Command::new(PROGRAM);
    // The PNG exceeds the pipe's capacity, so the write fails even if a child process of another
    // test briefly inherits the read end.
    command.args("render a.obj --size 3000x3000 --no-aa -o - --depth a.npy".split(' '));
    let output = command.current_dir(&directory).stdout(writer).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(output.stderr.starts_with(b"error: cannot write to standard output: "));
    assert_unchanged(directory.path());
}

#[test]
fn sigint_and_sigterm_remove_temp_files() {
    for (signal, output) in [(2, "a.gif"), (2, "a%d.png"), (15, "a.gif")] {
        let (directory, mut command) = (create_fixture(), Command::new(PROGRAM));
        command.args(["render", "a.obj", "--turntable", "10000", "-o", output]);
        let mut child = command.current_dir(&directory).stderr(Stdio::null()).spawn().unwrap();
        while !has_temp_files(directory.path()) {
            assert!(child.try_wait().unwrap().is_none());
            std::thread::sleep(Duration::from_millis(5));
        }
        let kill = format!("kill -{signal} {}", child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        assert_eq!(child.wait().unwrap().signal(), Some(signal));
        assert_unchanged(directory.path());
    }
}
