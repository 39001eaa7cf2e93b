//! `softraster view` with a table, in a real window.

use softraster::{Color, Image};

use crate::desktop::{Desktop, PROGRAM, Process, wait_until};

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn plot_viewer_pans_zooms_saves_resets_and_idles() {
    let (desktop, directory) = (Desktop::start(), tempfile::tempdir().unwrap());
    let path = |name: &str| directory.path().join(name);
    std::fs::write(path("a.csv"), "x,y\n100,200\n140,200").unwrap();
    std::fs::write(path("softraster-1.png"), "existing").unwrap();
    let arguments = "view a.csv --size 400x300 --bounds 0,0,400,300 --no-axes --color red";
    let mut command = desktop.command(PROGRAM, arguments, "1");
    let mut process = Process(command.current_dir(&directory).spawn().unwrap());
    let window = desktop.wait_for_window();
    let has_points_at = |xs: [i32; 2], y| {
        move |screenshot: &Image| xs.iter().all(|&x| screenshot[(x, y)] == Color::RED)
    };
    desktop.wait_for_contents(
        window,
        "points are at their initial positions",
        has_points_at([100, 140], 100),
    );

    let move_pointer = |x: i32, y: i32| format!("mousemove --window {window} {x} {y} sleep 0.3");
    desktop.run_xdotool(&format!(
        "{} mousedown 1 sleep 0.3 {} mouseup 1",
        move_pointer(100, 100),
        move_pointer(200, 150)
    ));
    desktop.wait_for_contents(window, "points are panned", has_points_at([200, 240], 150));
    // winit may report both the press and the release of a synthetic click as a wheel notch.
    desktop.run_xdotool("click 4");
    desktop.wait_for_contents(window, "view is zoomed about the first point", |screenshot| {
        has_points_at([200, 250], 150)(screenshot) || has_points_at([200, 262], 150)(screenshot)
    });

    desktop.run_xdotool("key s");
    let saved =
        wait_until("screenshot is saved", || Image::load_png(path("softraster-2.png")).ok());
    assert_eq!([saved[(200, 150)], saved[(240, 150)]], [Color::RED, Color::WHITE]);
    assert_eq!(std::fs::read(path("softraster-1.png")).unwrap(), b"existing");
    desktop.run_xdotool("key r");
    desktop.wait_for_contents(window, "view is reset", has_points_at([100, 140], 100));
    process.wait_until_idle();
    desktop.run_xdotool("key Escape");
    process.assert_exits_successfully();
}
