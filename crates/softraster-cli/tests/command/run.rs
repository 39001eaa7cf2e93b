//! Helpers that run the binary and inspect its output.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use softraster::{Color, Image};
use tempfile::TempDir;

pub(crate) const PROGRAM: &str = env!("CARGO_BIN_EXE_softraster");

pub(crate) struct CommandOutput {
    /// The exit code, or -1 if a signal terminated the process.
    pub(crate) code: i32,
    pub(crate) stdout: Vec<u8>,
    pub(crate) stderr: String,
}

/// Runs the binary in `directory` with space-separated `arguments` and `stdin` as standard input.
pub(crate) fn run_command_in(directory: &Path, arguments: &str, stdin: &str) -> CommandOutput {
    capture_output(Command::new(PROGRAM).args(arguments.split(' ')).current_dir(directory), stdin)
}

/// Runs the binary in a shell that first executes `setup`, such as `ulimit`, with a timeout.
#[cfg(target_os = "linux")]
pub(crate) fn run_with_shell_setup(
    setup: &str,
    directory: &Path,
    arguments: &str,
) -> CommandOutput {
    let (script, mut shell) = (format!("{setup}; exec timeout 600 \"$@\""), Command::new("sh"));
    shell.args(["-c", &script, "sh", PROGRAM]).args(arguments.split(' '));
    capture_output(shell.current_dir(directory), "")
}

/// Runs `command` to completion with no display server.
fn capture_output(command: &mut Command, stdin: &str) -> CommandOutput {
    for name in ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"] {
        command.env_remove(name);
    }
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // A command that fails early does not read its input.
    _ = child.stdin.take().unwrap().write_all(stdin.as_bytes());
    let output = child.wait_with_output().unwrap();
    CommandOutput {
        code: output.status.code().unwrap_or(-1),
        stdout: output.stdout,
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

/// Runs the binary in an empty temporary directory.
pub(crate) fn run_command(arguments: &str, stdin: &str) -> CommandOutput {
    run_command_in(tempfile::tempdir().unwrap().path(), arguments, stdin)
}

/// Runs the binary with `-o -`, asserts success, and decodes the PNG on standard output.
#[track_caller]
pub(crate) fn render_image(arguments: &str, stdin: &str) -> Image {
    let output = run_command(&format!("{arguments} -o -"), stdin);
    assert_eq!(output.code, 0, "{}", output.stderr);
    Image::decode_png(&output.stdout).unwrap()
}

/// Returns the positions of the pixels that differ from `background`, in row-major order.
pub(crate) fn find_foreground_pixels(image: &Image, background: Color) -> Vec<(i32, i32)> {
    let positions =
        (0..image.height() as i32).flat_map(|y| (0..image.width() as i32).map(move |x| (x, y)));
    positions.filter(|&position| image[position] != background).collect()
}

/// Returns the inclusive bounding box `[left, top, right, bottom]` of the non-white pixels.
pub(crate) fn find_foreground_bounds(image: &Image) -> [i32; 4] {
    let (xs, ys): (Vec<_>, Vec<_>) =
        find_foreground_pixels(image, Color::WHITE).into_iter().unzip();
    [xs.iter().min(), ys.iter().min(), xs.iter().max(), ys.iter().max()]
        .map(|value| *value.unwrap())
}

/// Creates a temporary directory from (relative path, contents) pairs.
pub(crate) fn create_temp_dir(files: &[(&str, &str)]) -> TempDir {
    crate::temp_dir::create_temp_dir(&Vec::from_iter(
        files.iter().map(|&(name, text)| (name, text.as_bytes())),
    ))
}

/// Asserts that the binary exits with `code`, prints `expected`, and creates no file.
#[track_caller]
pub(crate) fn assert_fails(arguments: &str, stdin: &str, code: i32, expected: &str) {
    let directory = create_temp_dir(&[]);
    let CommandOutput { code: actual_code, stderr, .. } =
        run_command_in(directory.path(), arguments, stdin);
    assert!(
        actual_code == code && stderr.contains(expected),
        "{arguments}: {actual_code} {stderr}"
    );
    assert_eq!(directory.path().read_dir().unwrap().count(), 0, "{arguments} left a file");
}
