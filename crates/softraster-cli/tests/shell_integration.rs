//! Shell and desktop integration: help, completions and the thumbnailer.

use std::assert_matches;
use std::process::Command;

const PROGRAM: &str = env!("CARGO_BIN_EXE_softraster");

fn capture_stdout(arguments: &[&str]) -> String {
    let output = Command::new(PROGRAM).args(arguments).output().unwrap();
    assert!(output.status.success(), "{arguments:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[cfg(target_os = "linux")]
#[test]
fn help_examples_parse() {
    let directory = tempfile::tempdir().unwrap();
    for subcommand in [&[][..], &["render"], &["view"], &["demo"], &["completions"]] {
        let help = capture_stdout(&[subcommand, &["--help"]].concat());
        for example in help.split_once("Examples:\n").unwrap().1.lines() {
            let mut command = Command::new(PROGRAM);
            command.args(example.split_whitespace().skip(1).take_while(|&word| word != ">"));
            // Missing files or a missing display give exit code 1. A usage error would give 2.
            let output = command.current_dir(&directory).env_clear().output().unwrap();
            assert_matches!(output.status.code(), Some(0 | 1), "{example}: {output:?}");
        }
    }
}

#[test]
fn completions_include_options() {
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        assert!(capture_stdout(&["completions", shell]).contains("turntable"), "{shell}");
    }
}

#[cfg(unix)]
#[test]
fn thumbnailer_entry_renders_model() {
    let directory = tempfile::tempdir().unwrap();
    let model = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
    std::fs::write(directory.path().join("-a $model.obj"), model).unwrap();
    let entry = include_str!("../share/softraster.thumbnailer");
    let exec = entry.lines().find_map(|line| line.strip_prefix("Exec=")).unwrap();
    let exec = exec.replace("%s", "64").replace("%i", "'-a $model.obj'").replace("%o", ".thumb");

    let binary_directory = std::path::Path::new(PROGRAM).parent().unwrap();
    let path = format!("{}:{}", binary_directory.display(), std::env::var("PATH").unwrap());
    let status =
        Command::new("sh").args(["-c", &exec]).env("PATH", path).current_dir(&directory).status();
    assert!(status.unwrap().success());
    let thumbnail = softraster::Image::load_png(directory.path().join(".thumb")).unwrap();
    assert_eq!((thumbnail.width(), thumbnail.height(), thumbnail[(0, 0)].a), (64, 64, 0));
    assert!(thumbnail.pixels().iter().filter(|pixel| pixel.a == 255).count() > 500);
}
