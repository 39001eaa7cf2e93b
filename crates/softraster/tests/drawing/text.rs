//! Text shaping, layout and glyph rasterization.

use super::invariants::{assert_invariants, make_interleaved_draw_fns};
use super::{assert_coverage, find_painted_pixels, render_image, sum_coverage};
use softraster::*;
use softraster_core::text;

fn render_text(text: &str, position: (f64, f64), style: &TextStyle) -> Image {
    render_image(400, 300, Color::TRANSPARENT, |canvas| canvas.draw_text(text, position, style))
}

/// Returns the inclusive `[left, top, right, bottom]` bounds of the non-transparent pixels.
fn find_painted_bounds(image: &Image) -> [i32; 4] {
    let (xs, ys): (Vec<_>, Vec<_>) = find_painted_pixels(image).into_iter().unzip();
    [xs.iter().min(), ys.iter().min(), xs.iter().max(), ys.iter().max()]
        .map(|value| *value.unwrap())
}

#[test]
fn draw_text_satisfies_invariants() {
    assert_invariants(120, |random| {
        let size = random.size();
        let mut style = TextStyle::new(random.choose(&[size, size, 140.0]), random.color());
        style.align = random.choose(&[Align::Left, Align::Center, Align::Right]);
        style.anchor =
            random.choose(&[Anchor::Top, Anchor::Middle, Anchor::Baseline, Anchor::Bottom]);
        (style.smooth, style.line_spacing) = (random.0.u32(..4) > 0, random.size() / 10.0);
        let texts = random.generate_vec(8, |random| {
            let characters = random.generate_vec(50, |random| {
                random.choose(&[
                    '\n', '\n', '\n', ' ', '\t', 'A', 'V', 'f', 'i', 'j', '\u{301}', 'Ж', '中',
                    '\0',
                ])
            });
            (String::from_iter(characters), random.choose_point_generator()(random))
        });
        let mut draw_fns = make_interleaved_draw_fns(
            texts
                .iter()
                .map(|(text, position)| Text2D::new(text, *position, style.clone()))
                .collect(),
        );
        draw_fns.push(Box::new(move |canvas| canvas.draw_texts(&texts, &style)));
        draw_fns
    });
}

#[test]
fn cached_glyph_matches_filled_outline() {
    for (character, size, x) in
        [('g', 13.0, 50.25), ('&', 40.0, 7.5), ('W', 128.0, 20.0), ('Q', 200.0, 9.3)]
    {
        let style = TextStyle::new(size, Color::WHITE).with_anchor(Anchor::Baseline);
        let mut path = kurbo::BezPath::new();
        text::layout_text(
            &character.to_string(),
            [x, 200.0],
            &style,
            Rect::EVERYTHING,
            |_, glyphs| {
                style
                    .font
                    .trace_glyph(glyphs[0].id, [x, 200.0], size, &mut |element| path.push(element));
            },
        );
        let filled = render_image(400, 300, Color::TRANSPARENT, |canvas| {
            canvas.fill_shape(&path, Color::WHITE)
        });
        assert!((sum_coverage(&filled) / kurbo::Shape::area(&path).abs() - 1.0).abs() < 0.01);
        assert_coverage(
            &render_text(&character.to_string(), (x, 200.0), &style),
            1.0,
            character,
            |position| f64::from(filled[position].a) / 255.0,
        );
    }
}

#[test]
fn shaping_applies_kerning_whitespace_and_combining_marks() {
    let measure_width = |text| TextStyle::default().measure(text).width;
    assert!(measure_width("AV") < measure_width("A") + measure_width("V") - 0.3);
    assert_eq!(measure_width("HH\r\nH"), 2.0 * measure_width("H"));
    assert_eq!([measure_width("\t"), measure_width("")], [16.0, 0.0]);
    let style = TextStyle::new(40.0, Color::WHITE);
    assert_eq!(render_text("e\u{301}", (9.0, 9.0), &style), render_text("é", (9.0, 9.0), &style));
}

#[test]
fn measure_align_and_anchor_match_painted_bounds() {
    let style = TextStyle::new(50.0, Color::WHITE);
    let (text, size) = ("HIH\nH", style.measure("HIH\nH"));
    let [left, top, right, bottom] =
        find_painted_bounds(&render_text(text, (200.0, 150.0), &style));
    // The default font's cap height is 0.714 em, and both side bearings of H are 0.1 em.
    assert!((f64::from(top) - (150.0 + size.ascent - 35.7)).abs() <= 1.0);
    assert!((f64::from(bottom) - (150.0 + size.ascent + size.height / 2.0 - 1.0)).abs() <= 1.0);
    assert!((f64::from(left + right + 1) / 2.0 - (200.0 + size.width / 2.0)).abs() <= 1.0);

    for (align, anchor, expected_offset) in [
        (Align::Center, Anchor::Middle, [size.width / 2.0, size.height / 2.0]),
        (Align::Right, Anchor::Bottom, [size.width, size.height]),
        (Align::Left, Anchor::Baseline, [0.0, size.ascent]),
    ] {
        let shifted_bounds = find_painted_bounds(&render_text(
            text,
            (200.0, 150.0),
            &style.clone().with_align(align).with_anchor(anchor),
        ));
        assert!(
            (f64::from(left - shifted_bounds[0]) - expected_offset[0]).abs() <= 1.0
                && (f64::from(top - shifted_bounds[1]) - expected_offset[1]).abs() <= 1.0
        );
    }
}

#[test]
fn missing_glyph_renders_as_hollow_box() {
    let style = TextStyle::new(100.0, Color::WHITE).with_anchor(Anchor::Baseline);
    assert!(style.font.has_glyph('Ж') && !style.font.has_glyph('中'));
    let image = render_text("中", (0.0, 100.0), &style);
    assert_eq!(
        (find_painted_bounds(&image), sum_coverage(&image).round()),
        ([10, 30, 54, 99], 45.0 * 70.0 - 33.0 * 58.0)
    );
}

#[test]
fn font_from_bytes_loads_valid_font_and_rejects_invalid_data() {
    let style = TextStyle::new(40.0, Color::WHITE);
    let bold = style.clone().with_font(Font::from_bytes(notosans::BOLD_TTF).unwrap());
    assert!(
        sum_coverage(&render_text("Ink", (9.0, 9.0), &bold))
            > 1.3 * sum_coverage(&render_text("Ink", (9.0, 9.0), &style))
    );
    assert!(
        Font::from_bytes(*b"not a font").is_err()
            && Font::from_bytes(&notosans::BOLD_TTF[..300]).is_err()
    );
}
