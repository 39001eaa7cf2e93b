//! End-to-end tests of the `softraster` binary. This file covers behavior common to all inputs.

mod corrupt_input;
mod demo;
#[cfg(target_os = "linux")]
mod limits;
mod model;
#[cfg(target_os = "linux")]
mod output_failures;
mod plot;
mod run;
#[path = "../../../softraster-formats/tests/model/temp_dir.rs"]
mod temp_dir;

use std::fs;

use run::{
    assert_fails, create_temp_dir, find_foreground_bounds, render_image, run_command,
    run_command_in,
};
use softraster::Image;

#[test]
fn errors_set_exit_code_and_print_hint() {
    for (arguments, code, expected) in [
        ("render \u{1B}[2J.csv -o a.png", 1, "\\u{1b}[2J.csv: "),
        ("render - -o no/such/a.png", 1, "no/such/a.png: cannot write"),
        ("render - - -o a.png", 1, "only once"),
        ("render - --out-dir out", 1, "use -o"),
        ("render -", 2, "--output"),
        ("render - -o a.png --out-dir out", 2, "--out-dir"),
        ("render - -o a.txt", 2, ".png"),
        ("render - -o a.png --size 45000x45000", 2, "32768"),
        ("render - -o a.webp --size 16385x1", 1, "limit of 16384"),
        ("render - -o a.png --color reddish", 2, "not a CSS color"),
        ("demo nothing", 2, "clipping"),
        #[cfg(target_os = "linux")]
        ("demo square", 1, "is set); run headless to render without a window, with -o"),
        #[cfg(target_os = "linux")]
        ("view -", 1, "without a window, with softraster render"),
    ] {
        assert_fails(arguments, "x,y\n1,2", code, expected);
    }
}

#[test]
fn option_for_other_input_kind_is_rejected() {
    for (arguments, expected) in [
        ("render a.obj --columns x,y -o a.png", "a.obj: --columns is for tables;"),
        ("render a.obj --projection plain -o a.png", "--projection is for tables and maps"),
        ("render a.geojson --connect -o a.png", "--connect is for tables;"),
        ("render a.csv --view top -o a.png", "a.csv: --view is for models"),
        ("render a.csv --fps 9 --out-dir out", "--fps is for models"),
        ("view a.stl --density", "--density is for tables and maps"),
    ] {
        assert_fails(arguments, "", 1, expected);
    }
    let directory = create_temp_dir(&[("a.csv", "x,y\n1,2"), ("a.obj", "v 0 0 0")]);
    assert_eq!(
        run_command_in(directory.path(), "render . --connect --view top --out-dir o", "").code,
        0
    );
}

#[test]
fn title_is_centered_at_top() {
    let [left, top, right, bottom] =
        find_foreground_bounds(&render_image("render - --pixels --title HOH", "x,y\n-1,-1"));
    assert!((left + right - 1023).abs() <= 2 && top > 0 && (bottom - top - 17).abs() <= 2);
    assert!(run_command("render - --title 中 -o -", "x,y\n1,1").stderr.contains("--font"));
}

#[test]
fn output_does_not_overwrite_input() {
    let directory = create_temp_dir(&[("a", "x,y\n1,2"), ("a.png", "x,y\n1,2")]);
    for arguments in ["render a.png -o ./a.png", "render a a.png --out-dir ."] {
        let output = run_command_in(directory.path(), arguments, "");
        assert!(output.code == 1 && output.stderr.contains("also an input"), "{arguments}");
        assert_eq!(fs::read_to_string(directory.path().join("a.png")).unwrap(), "x,y\n1,2");
    }
}

#[test]
fn out_dir_continues_after_invalid_file_and_prints_summary() {
    let (table, map) = ("x,y\n1,2\n3,5", r#"{"type":"Point","coordinates":[1,2]}"#);
    let directory = create_temp_dir(&[("a.csv", table), ("bad.csv", ""), ("sub/a.JSON", map)]);
    let output =
        run_command_in(directory.path(), "render a.csv bad.csv sub/a.JSON --out-dir out/new", "");
    assert_eq!(
        (output.code, &*output.stderr),
        (
            1,
            "error: bad.csv: the table has no rows\nerror: drew 2 of 3 files into out/new; 1 failed\n"
        )
    );
    let output_directory = directory.path().join("out/new");
    assert_eq!(output_directory.read_dir().unwrap().count(), 2);
    assert_eq!(
        Image::load_png(output_directory.join("a.csv.png")).unwrap(),
        render_image("render -", table)
    );
    assert_eq!(
        Image::load_png(output_directory.join("a.JSON.png")).unwrap(),
        render_image("render - --format geojson", map)
    );

    let output = run_command_in(directory.path(), "render a.csv --out-dir out", "");
    assert_eq!((output.code, &*output.stderr), (0, "drew 1 of 1 file into out\n"));
}

#[test]
fn out_dir_rejects_name_collision_before_writing() {
    let directory =
        create_temp_dir(&["b.csv", "a.csv", "sub/A.csv"].map(|name| (name, "x,y\n1,2")));
    let output = run_command_in(directory.path(), "render b.csv a.csv sub/A.csv --out-dir out", "");
    assert!(output.code == 1 && output.stderr.contains("a.csv and sub/A.csv would both"));
    assert!(!directory.path().join("out").exists());
}
