//! The public API. The tests of the `softraster` command cover the pixel rules in detail.

use std::sync::{Arc, Mutex};

use softraster::kurbo::{Affine, Point};
use softraster::{Color, DensityScale, Image, Theme};
use softraster_formats::Faults;
use softraster_plot::{
    DataBounds, Error, MapProjection, Plot, PlotOptions, Source, SourceFormat, Warning,
};

const SQUARE: &str = r#"{"type":"Polygon","coordinates":[[[2,2],[12,2],[12,12],[2,12]]]}"#;

fn create_table(csv: &str) -> Source<'_> {
    Source::from_reader("table", SourceFormat::Table, csv.as_bytes())
}

/// Options that map one unit to one pixel of a 20x20 image, with y up.
fn create_grid_options() -> PlotOptions {
    PlotOptions {
        theme: Theme { anti_alias: false, ..Theme::default() },
        color: Some(Color::RED),
        point_size: Some(1.0),
        line_width: Some(0.0),
        show_axes: false,
        bounds: Some(DataBounds::new([0.0, 20.0], [0.0, 20.0]).unwrap()),
        ..PlotOptions::default()
    }
}

#[test]
fn render_draws_table_over_map_from_memory() {
    let map = Source::from_reader("map", SourceFormat::GeoJson, SQUARE.as_bytes());
    let table = create_table("lon,lat\n5.5,5.5\n15.5,18.5");
    let plot = Plot::load([map, table], &create_grid_options()).unwrap();
    assert_eq!(plot.warnings(), []);

    let mut expected = Image::new(20, 20).unwrap();
    expected.canvas().shade(|x, y| match (x, y) {
        (5, 14) | (15, 1) => Color::RED,
        (2..12, 8..18) => Color::WHITE.lerp(Color::rgb(150, 150, 150), 0.3),
        _ => Color::WHITE,
    });
    assert_eq!(plot.render((20, 20)).unwrap(), expected);
}

#[test]
fn path_source_matches_reader_with_file_name_as_label() {
    let directory = tempfile::tempdir().unwrap();
    let files = [
        ("a.txt", SourceFormat::Table, "lon,lat\n5,5"),
        ("b.GeoJSON", SourceFormat::GeoJson, r#"{"type":"Point","coordinates":[7,9]}"#),
        ("c.ndjson", SourceFormat::GeoJson, SQUARE),
    ];
    let paths = files.map(|(name, _, text)| {
        let path = directory.path().join(name);
        std::fs::write(&path, text).unwrap();
        path
    });
    let readers =
        files.map(|(name, format, text)| Source::from_reader(name, format, text.as_bytes()));
    let options = PlotOptions::default();
    let [from_paths, from_readers] = [Plot::load(paths, &options), Plot::load(readers, &options)]
        .map(|plot| plot.unwrap().render((400, 300)).unwrap());
    assert_eq!(from_paths, from_readers);
}

#[test]
fn load_returns_warnings_with_their_data() {
    let table = create_table("x,y\n30,1\nbad,1\n40,2.5");
    let plot = Plot::load([table], &create_grid_options()).unwrap();
    let expected = [
        Warning::SkippedRows {
            source_name: "table".into(),
            rows: Faults { count: 1, first_line: 3 },
        },
        Warning::DataOutsideBounds { extent: ["30.0", "1.0", "40.0", "2.5"].map(String::from) },
    ];
    assert_eq!(plot.warnings(), expected);

    let plot = Plot::load([create_table("经度,纬度\n116,40")], &PlotOptions::default()).unwrap();
    assert_eq!(plot.warnings(), [Warning::MissingGlyph('经')]);
}

#[test]
fn load_rejects_invalid_options_and_inapplicable_data() {
    let load = |csv: &str, edit: fn(&mut PlotOptions)| {
        let mut options = PlotOptions::default();
        edit(&mut options);
        Plot::load([create_table(csv)], &options).unwrap_err()
    };
    let point = "x,y\n1,200";
    let error = load(point, |options| options.point_size = Some(f64::NAN));
    assert!(matches!(error, Error::InvalidPointSize(_)), "{error}");
    let error = load(point, |options| options.line_width = Some(-1.0));
    assert!(matches!(error, Error::InvalidLineWidth(-1.0)), "{error}");
    let error = load(point, |options| {
        (options.color_by, options.density) = (Some("y".into()), Some(DensityScale::Log));
    });
    assert_eq!(error.to_string(), "the options color_by and density cannot be combined");
    let error = load(point, |options| options.projection = MapProjection::Mercator);
    assert!(matches!(error, Error::NotGeographic { source_name } if source_name == "table"));
    let error = load("x0,y0,x1,y1\n1,2,3,4", |options| options.connect = true);
    assert!(matches!(error, Error::CannotConnect { vertices_per_row: 2, .. }), "{error}");

    let options = PlotOptions::default();
    assert!(matches!(Plot::load(Vec::<Source>::new(), &options), Err(Error::NoSources)));
    assert!(matches!(Plot::load(["missing.geojson"], &options), Err(Error::Map { .. })));
}

#[test]
fn data_bounds_require_finite_nonempty_ranges() {
    assert!(DataBounds::new([170.0, -170.0], [0.0, 1.0]).is_ok());
    for [x_range, y_range] in [
        [[0.0, 0.0], [0.0, 1.0]],
        [[0.0, 1.0], [1.0, 0.0]],
        [[360.0, 0.0], [0.0, 1.0]],
        [[0.0, f64::INFINITY], [0.0, 1.0]],
        [[0.0, 1.0], [f64::NAN, 1.0]],
    ] {
        assert!(DataBounds::new(x_range, y_range).is_err(), "{x_range:?} {y_range:?}");
    }
}

#[test]
fn viewport_zooms_about_pivot_and_pans() {
    let plot =
        Plot::load([create_table("x,y\n5.5,14.5\n7.5,11.5")], &create_grid_options()).unwrap();
    let initial = *plot.layout((20, 20)).viewport();
    let moved = initial.zoomed([2.0, 3.0], [5.5, 5.5]).panned([1.0, -2.0]);
    assert_eq!(moved.data_to_pixel([7.5, 11.5]), [10.5, 12.5]);
    assert_eq!(moved.pixel_to_data([6.5, 3.5]), [5.5, 14.5]);
    assert_eq!(plot.format_coordinates(&moved, [6.5, 3.5]), ["5.5", "14.5"]);
    let reprojected = initial.transform_to(&moved) * Point::new(7.5, 8.5);
    assert!(reprojected.distance(Point::new(10.5, 12.5)) < 1e-6, "{reprojected}");
    assert_eq!(moved.transform_to(&moved), Affine::IDENTITY);
    for factor in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        assert_eq!(moved.zoomed([factor; 2], [5.0, 5.0]), moved, "{factor}");
    }

    let [mut image, mut expected] = [(); 2].map(|()| Image::new(20, 20).unwrap());
    plot.draw_data(&mut image.canvas(), &moved).unwrap();
    expected.canvas().draw_pixel(6, 3, Color::RED);
    expected.canvas().draw_pixel(10, 12, Color::RED);
    assert_eq!(image, expected);
}

#[test]
fn progress_counts_every_row_and_spilling_preserves_pixels() {
    const ROW_COUNT: usize = 50_000;
    let rows = String::from_iter((0..ROW_COUNT).map(|i| format!("{},{}\n", i % 251, i % 97)));
    let csv = format!("x,y\n{rows}");
    let expected = Plot::load([create_table(&csv)], &PlotOptions::default()).unwrap();

    let remaining_rows = Arc::new(Mutex::new(None));
    let counter = Arc::clone(&remaining_rows);
    let options = PlotOptions { memory_budget: 0, ..PlotOptions::default() };
    let plot =
        Plot::load([create_table(&csv)], &options).unwrap().with_progress(move |row_count| {
            assert_eq!(row_count, ROW_COUNT);
            let (counter, mut remaining) = (Arc::clone(&counter), row_count);
            move |drawn_rows| {
                remaining -= drawn_rows;
                *counter.lock().unwrap() = Some(remaining);
            }
        });
    assert_eq!(plot.render((400, 300)).unwrap(), expected.render((400, 300)).unwrap());
    assert_eq!(*remaining_rows.lock().unwrap(), Some(0));
}

#[test]
fn render_accepts_empty_sizes_and_rejects_oversized_images() {
    for density in [None, Some(DensityScale::Equalized)] {
        let theme = Theme { title: Some("Title".into()), ..Theme::default() };
        let options = PlotOptions { theme, density, ..PlotOptions::default() };
        let plot = Plot::load([create_table("lon,lat\n1,2\n3,4")], &options).unwrap();
        for size in [(0, 0), (0, 100), (100, 0), (1, 1)] {
            let image = plot.render(size).unwrap();
            assert_eq!((image.width(), image.height()), size);
        }
        assert!(matches!(plot.render((u32::MAX, 1)), Err(Error::Image(_))));
        let max_layout = plot.layout((Image::MAX_SIDE, Image::MAX_SIDE));
        assert_eq!(plot.layout((u32::MAX, u32::MAX)).viewport(), max_layout.viewport());
    }
}

#[test]
fn guessed_encoding_is_reported_only_if_a_label_depends_on_it() {
    let is_reported = |bytes: &[u8], encoding| {
        let source = Source::from_reader("table", SourceFormat::Table, bytes);
        let plot =
            Plot::load([source], &PlotOptions { encoding, ..PlotOptions::default() }).unwrap();
        plot.warnings().iter().any(|warning| matches!(warning, Warning::GuessedEncoding { .. }))
    };
    let windows_1252 = b"x [\xB5m],y [\xB5m]\n1,2\n3,4";
    assert!(is_reported(windows_1252, None));
    assert!(!is_reported(windows_1252, softraster_plot::Encoding::for_label(b"windows-1252")));
    assert!(!is_reported("x [µm],y [µm]\n1,2\n3,4".as_bytes(), None));
    assert!(!is_reported(b"x,y,note\n1,2,caf\xE9\n3,4,", None));
}
