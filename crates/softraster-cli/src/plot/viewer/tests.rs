//! Headless tests of the viewer.

use clap::Parser;
use softraster::{Color, Headless, Image, Key};

use super::Viewer;
use crate::args::{Cli, Command};
use crate::input::Input;

/// Returns a viewer of `table` with the help text hidden, and the output of `render` for `table`.
fn start_viewer(table: &str, options: &str) -> (Headless<Viewer>, Image) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, table).unwrap();
    let arguments = ["softraster", "view", file.path().to_str().unwrap()];
    let Command::View(args) =
        Cli::parse_from(arguments.into_iter().chain(options.split(' '))).command
    else {
        unreachable!()
    };
    let (inputs, common) =
        (Input::from_paths(&args.files, None).unwrap(), args.common.load().unwrap());
    let viewer = Viewer { status_text: None, ..Viewer::new(&inputs, &common, &args.plot).unwrap() };
    let rendered = crate::plot::render(&inputs, &common, &args.plot).unwrap();
    (crate::window::create_app(common.size, &common.theme).headless(viewer).unwrap(), rendered)
}

/// Runs frames until the worker has drawn the current view.
fn run_until_idle(app: &mut Headless<Viewer>) -> &Image {
    app.run(1);
    while app.application().is_request_pending {
        app.run(1);
    }
    app.image()
}

fn find_red_pixels(image: &Image) -> Vec<(usize, usize)> {
    let red = image.pixels().iter().enumerate().filter(|&(_, &pixel)| pixel == Color::RED);
    red.map(|(i, _)| (i % image.width() as usize, i / image.width() as usize)).collect()
}

#[test]
fn viewer_pans_zooms_about_pointer_and_resets() {
    let options =
        "--size 100x100 --no-axes --bounds 0,0,100,100 --color red --point-size 1 --no-aa";
    let (mut app, rendered) = start_viewer("x,y\n20.5,79.5\n30.5,69.5", options);
    assert_eq!(find_red_pixels(run_until_idle(&mut app)), [(20, 20), (30, 30)]);

    app.input_mut().move_pointer([20.5, 20.5]);
    app.input_mut().scroll([0.0, 2.0]);
    // Two notches scale the 10-pixel distance by 1.25², to 15.6 pixels.
    assert_eq!(find_red_pixels(run_until_idle(&mut app)), [(20, 20), (36, 36)]);
    let viewer = app.application();
    assert_eq!(
        viewer.format_pointer_coordinates(viewer.current_layout().viewport(), [20.5, 20.5]),
        "20.5,  79.5"
    );

    app.input_mut().press(Key::MouseLeft);
    app.run(1);
    app.input_mut().move_pointer([25.5, 10.5]);
    assert_eq!(find_red_pixels(run_until_idle(&mut app)), [(25, 10), (41, 26)]);

    app.resize(120, 100).unwrap();
    assert_eq!(find_red_pixels(run_until_idle(&mut app)), [(35, 10), (51, 26)]);
    app.resize(100, 100).unwrap();
    app.input_mut().move_pointer(None);
    app.input_mut().press('r');
    assert_eq!(*run_until_idle(&mut app), rendered);
    app.input_mut().press(Key::Escape);
    app.run(1);
    assert!(app.is_stopped());
}

#[test]
fn viewer_matches_render_and_handles_extreme_zoom_and_size() {
    for options in ["--density --title T", "--connect --color-by n", "--projection mercator"] {
        let (mut app, rendered) = start_viewer(
            "lon,lat,n\n2,48,1\n13,52,2\n12,41,3",
            &format!("--size 400x300 {options}"),
        );
        assert_eq!(*run_until_idle(&mut app), rendered, "{options}");
        app.input_mut().move_pointer([200.0, 100.0]);
        for notches in [60.0, 60.0, 60.0, -900.0, -2000.0, 1e9] {
            app.input_mut().scroll([0.0, notches]);
            assert_ne!(*run_until_idle(&mut app), rendered);
        }
        for (width, height) in [(1, 1), (90, 2000)] {
            app.resize(width, height).unwrap();
            assert_eq!(run_until_idle(&mut app).width(), width);
        }
    }
}
