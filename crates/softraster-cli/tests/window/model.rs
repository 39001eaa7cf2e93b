//! `view` of models.

use softraster::{Color, Image};

use crate::desktop::{Desktop, PROGRAM, Process, wait_until};

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn model_viewer_orbits_saves_screenshot_and_idles() {
    let (desktop, directory) = (Desktop::start(), tempfile::tempdir().unwrap());
    std::fs::write(directory.path().join("a.obj"), "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4")
        .unwrap();
    let arguments = "view a.obj --size 400x300 --view front --ortho --shading unlit --color red";
    let mut command = desktop.command(PROGRAM, arguments, "1");
    let mut process = Process(command.current_dir(&directory).spawn().unwrap());
    let window = desktop.wait_for_window();
    desktop.wait_for_contents(window, "the square is visible", |screenshot| {
        screenshot[(80, 100)] == Color::RED
    });

    let move_to = |x: i32| format!("mousemove --window {window} {x} 100 sleep 0.3");
    desktop.run_xdotool(&format!(
        "{} mousedown 1 sleep 0.3 {} mouseup 1",
        move_to(100),
        move_to(200)
    ));
    let is_rotated = |screenshot: &Image| {
        [screenshot[(120, 100)], screenshot[(145, 100)]] == [Color::WHITE, Color::RED]
    };
    desktop.wait_for_contents(window, "the model is rotated by 60 degrees", is_rotated);
    desktop.run_xdotool("key s");
    let load_screenshot = || Image::load_png(directory.path().join("softraster-1.png")).ok();
    assert!(is_rotated(&wait_until("the screenshot is saved", load_screenshot)));
    process.wait_until_idle();
    desktop.run_xdotool("key Escape");
    process.assert_exits_successfully();
}
