//! Window tests, each on a private X server. They need Xvfb and xdotool:
//! `cargo test --test window -- --ignored`.

#![cfg(target_os = "linux")]

mod desktop;
mod model;
mod plot;

use std::process::{Command, Stdio};

use desktop::{Desktop, PROGRAM, Process, SCREEN_SIZE, wait_until};
use softraster::{Color, Image, Rect};
use x11rb::protocol::xproto::ConnectionExt;

/// A rectangle that contains the FPS overlay.
const FPS_OVERLAY_BOUNDS: Rect = Rect::new(0, 0, 200, 50);

fn render_headless(arguments: &str) -> Image {
    let output = Command::new(PROGRAM)
        .arg("demo")
        .args(arguments.split(' '))
        .args(["-o", "-"])
        .output()
        .unwrap();
    Image::decode_png(&output.stdout).unwrap()
}

/// Returns `image` enlarged by the integer `scale` and centered on a black background.
fn letterbox(image: &Image, scale: i32, (width, height): (i32, i32)) -> Image {
    let (left, top) =
        ((width - scale * image.width() as i32) / 2, (height - scale * image.height() as i32) / 2);
    let mut frame = Image::new(width as u32, height as u32).unwrap();
    frame.canvas().shade(|x, y| {
        image.get((x - left).div_euclid(scale), (y - top).div_euclid(scale)).unwrap_or(Color::BLACK)
    });
    frame
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn window_is_centered_matches_headless_frame_and_handles_key_and_close() {
    let (desktop, expected) = (Desktop::start(), render_headless("clipping"));
    let (mut process, window) = desktop.spawn_demo("clipping", "1");
    let geometry = desktop.x11.get_geometry(window).unwrap().reply().unwrap();
    assert_eq!((geometry.x, geometry.y), ((SCREEN_SIZE.0 - 1080) / 2, (SCREEN_SIZE.1 - 720) / 2));

    desktop.wait_for_contents(window, "only the FPS overlay differs", |screenshot| {
        let mut masked = screenshot.clone();
        masked.canvas().clipped(FPS_OVERLAY_BOUNDS).fill(Color::BLACK);
        masked == expected
            && screenshot.rows().take(50).any(|row| row[..200].contains(&Color::WHITE))
    });
    desktop.run_xdotool("key f");
    desktop
        .wait_for_contents(window, "F hides the FPS overlay", |screenshot| *screenshot == expected);
    desktop.close_window(window);
    process.assert_exits_successfully();
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn hidpi_window_scales_by_integer_and_reports_pointer_in_image_pixels() {
    let (desktop, expected) = (Desktop::start(), render_headless("outcodes --size 700x450"));
    let (mut process, window) = desktop.spawn_demo("outcodes --size 700x450", "2");
    desktop.run_xdotool("key f");
    desktop.wait_for_contents(window, "the image is scaled by 2", |screenshot| {
        *screenshot == letterbox(&expected, 2, (1400, 900))
    });

    // Drag the endpoint at (90, 190) to (60, 60).
    desktop.run_xdotool(&format!(
        "mousemove --window {window} 180 380 sleep 0.3 mousedown 1 sleep 0.3"
    ));
    desktop.run_xdotool(&format!("mousemove --window {window} 120 120 sleep 0.3 mouseup 1"));
    desktop.wait_for_contents(window, "the endpoint has moved", |screenshot| {
        screenshot[(120, 120)] == expected[(90, 190)] && screenshot[(180, 380)] == Color::BLACK
    });
    desktop.run_xdotool("key Escape");
    process.assert_exits_successfully();
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn forced_resize_letterboxes_image() {
    let (desktop, expected) = (Desktop::start(), render_headless("square"));
    let (mut process, window) = desktop.spawn_demo("square", "1");
    desktop.run_xdotool(&format!("key f windowmove {window} 0 0 windowsize {window} 1 1 sleep 0.2 windowsize {window} 1501 900"));
    desktop.wait_for_contents(window, "the image is centered", |screenshot| {
        *screenshot == letterbox(&expected, 2, (1501, 900))
    });
    desktop.close_window(window);
    process.assert_exits_successfully();
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn frame_limit_closes_window() {
    assert!(
        Desktop::start()
            .command(PROGRAM, "demo points --frames 5", "1")
            .status()
            .unwrap()
            .success()
    );
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn show_idles_repaints_and_can_be_called_twice() {
    let draw_stripes = |width| {
        let mut image = Image::new(width, 40).unwrap();
        image.canvas().shade(|x, _| if x % 2 == 0 { Color::RED } else { Color::BLUE });
        image
    };
    // `show` reads `DISPLAY` from the environment, so the test re-executes itself as a child.
    if std::env::var_os("SHOW_STRIPES").is_some() {
        return [50, 70]
            .into_iter()
            .for_each(|width| softraster::show(&draw_stripes(width)).unwrap());
    }
    let desktop = Desktop::start();
    let mut command =
        desktop.command(std::env::current_exe().unwrap(), "--ignored show_idles", "1");
    let mut process =
        Process(command.env("SHOW_STRIPES", "1").stdout(Stdio::null()).spawn().unwrap());
    for width in [50, 70] {
        let window = desktop.wait_for_window();
        desktop.wait_for_contents(window, "the image is visible", |screenshot| {
            *screenshot == draw_stripes(width)
        });
        desktop.run_xdotool(&format!("windowunmap --sync {window} windowmap --sync {window}"));
        desktop.wait_for_contents(window, "the window is repainted", |screenshot| {
            *screenshot == draw_stripes(width)
        });
        process.wait_until_idle();
        desktop.close_window(window);
        wait_until("the window is destroyed", || {
            desktop.capture_window(window).is_none().then_some(())
        });
    }
    process.assert_exits_successfully();
}
