//! `softraster demo`.

use softraster::{Color, Rect};

use crate::run::{find_foreground_pixels, render_image, run_command};

#[test]
fn basic_demos_draw_expected_pixels() {
    let square = render_image("demo square", "");
    let expected_pixels: Vec<_> =
        (100..200).flat_map(|y| (100..200).map(move |x| (x, y))).collect();
    assert_eq!(
        (square.width(), square.height(), square[(150, 150)]),
        (720, 405, Color::from_u32(0xFF00FFFF))
    );
    assert_eq!(find_foreground_pixels(&square, Color::BLACK), expected_pixels);
    assert!(
        (990..=1000).contains(
            &find_foreground_pixels(&render_image("demo points", ""), Color::BLACK).len()
        )
    );

    let (mut lines, clipped) = (render_image("demo lines", ""), render_image("demo clipping", ""));
    assert_ne!(lines, clipped);
    let clipped_pixels = find_foreground_pixels(&lines, Color::BLACK)
        .into_iter()
        .filter(|&(x, y)| !Rect::inclusive(100, 100, 979, 619).contains(x, y));
    clipped_pixels.for_each(|position| lines[position] = Color::BLACK);
    assert_eq!(lines, clipped);
}

#[test]
fn demos_are_deterministic_across_thread_counts() {
    let list = String::from_utf8(run_command("demo", "").stdout).unwrap();
    assert!(list.lines().count() >= 9, "{list}");
    for name in list.lines().filter_map(|line| line.split(' ').next()) {
        let [serial, parallel] = [1, 3].map(|threads| {
            render_image(&format!("demo {name} --frames 2 --threads {threads}"), "")
        });
        assert!(
            serial == parallel && find_foreground_pixels(&serial, serial[(0, 0)]).len() > 900,
            "{name}"
        );
    }
    assert_ne!(render_image("demo swarm", ""), render_image("demo swarm --frames 2", ""));
}
