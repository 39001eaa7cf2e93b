//! Table reader tests. This file has the shared helpers and the tests of dialects and errors.

mod columns;
mod encodings;
mod multi_chunk;
mod values;

use softraster::Color;
use softraster_formats::table::{DateOrder, DecimalMark, Options, Table};
use softraster_formats::{Attribute, Faults};

fn collect_vertices(table: &Table) -> Vec<[f64; 2]> {
    table.blocks().flat_map(|block| block.unwrap().into_owned().vertices).collect()
}

fn collect_values(table: &Table) -> Vec<Option<f64>> {
    let values = table.blocks().flat_map(|block| block.unwrap().into_owned().values);
    values.map(|value| Some(value).filter(|value| !value.is_nan())).collect()
}

fn options_with_columns(columns: &str) -> Options {
    let mut options = Options::default();
    options.columns = columns.split_terminator(',').map(str::to_owned).collect();
    options
}

#[track_caller]
fn read_table(text: &str, columns: &str) -> Table {
    Table::read(text.as_bytes(), &options_with_columns(columns))
        .unwrap_or_else(|error| panic!("{text:?}: {error}"))
}

#[track_caller]
fn read_error_message(text: &str, columns: &str) -> String {
    Table::read(text.as_bytes(), &options_with_columns(columns)).unwrap_err().to_string()
}

#[test]
fn equivalent_dialects_give_same_points() {
    for text in [
        "x,y\n1.5,-2\n1234,4\n",
        "\u{FEFF} X , \"Y\" \r\n 1.5 , -2\r\n\r\n,\r\n1234,4",
        "y\tx\r-2\t1.5\r4\t1.234e3\r",
        "sep=;\nx;y\n1,5;−2\n1.234;4\n",
        "Survey, north, final\nExported, 2024-01-05\n\nx;y;note\n1,5;-2\n1 234;4;a, b\n",
        "name,x,y\n\"a; 1; 2; b\",1.5,(2)\n\"two\nlines; 3; 4; c\",\"$1,234\",4%\n",
        "x,y\n\"1,5\",-2\n1234,4\n",
        "x|y|\n1.5|-2|\n# a comment\n1'234|+4|\n",
        "  x      y\n  1.5   -2\n1234     4\n",
        "# x (m),y [m]\n1.5,-2\n1234,4\n\u{1A}",
        "1.5,-2\n1234,4\n",
        "# Plot of x and y\n# x y z\n1.5 -2 7\n1234 4 8\n",
        "# lon, lat\nid,lon,lat\n1,1.5,-2\n2,1234,4\n",
        "\"x\" \"y\"\n\"1\" 1.5 -2\n\"2\" 1234 4\n",
        "x y\n1,5 -2,0\n1234,0 4,0\n",
        "x,y,ids\n1.500,-2,\"3,4\"\n1234,4.000,7\n",
        "id, name, x, y\n1, \"Main St, 12\", 1.5, -2\n2, b, 1234, 4\n",
        "name,x,y\na\0b,1.5,2-\nc,１２３４,4\n",
        "name,x,y\na,1.5,-2\nb,1234,4\nTotal,1235.5,2\n",
        "name,x,y\nShell,1.5,-2\nTotal,1234,4\n",
        "Title\n1,5;-2,0\n1234,0;4,0\n",
        "Longitude,Latitude\n1.5°E,2° S\n1234,4\n",
    ] {
        let table = read_table(text, "");
        assert_eq!(
            (collect_vertices(&table), table.bad_rows),
            (vec![[1.5, -2.0], [1234.0, 4.0]], None),
            "{text:?}"
        );
    }
    assert_eq!(collect_vertices(&read_table("lon;lat\n2,35;44,567", "")), [[2.35, 44.567]]);
    assert_eq!(collect_vertices(&read_table("x,y,name\n1,2,\"a; b\"", "")), [[1.0, 2.0]]);
}

#[test]
fn bad_rows_and_values_report_count_and_first_line() {
    let table = read_table("x,y,Color\r\n1,2,red\r\n\r\n3,n/a,\r\n5\r\n7,8,100\r\ninf,1,#00f", "");
    assert_eq!(table.bad_rows, Some(Faults { count: 3, first_line: 4 }));
    assert_eq!(table.bad_values, Some(Faults { count: 1, first_line: 6 }));
    assert_eq!(collect_values(&table), [Some(Color::RED.to_u32().into()), None, None, None, None]);
    assert!(collect_vertices(&table)[1][1].is_nan() && collect_vertices(&table)[3] == [7.0, 8.0]);
}

#[test]
fn row_without_coordinates_does_not_change_separator() {
    for text in ["x,y,tags\n1,2,a|20|30\n,,c|22|32", "x;y;ids\n1;2;7,8,9\n#N/A;;7,8,9"] {
        let table = read_table(text, "");
        assert_eq!(
            (collect_vertices(&table)[0], table.bad_rows),
            ([1.0, 2.0], Some(Faults { count: 1, first_line: 3 }))
        );
    }
}

#[test]
fn error_messages_include_cause() {
    for (text, columns, expected) in [
        ("", "", "the table has no rows"),
        ("x,y\n\n", "", "the table has no rows"),
        ("PK\0\0a", "", "expected a text table"),
        (
            "a,b\u{1B},c\n1,2,3",
            "",
            r#"cannot infer the x and y columns from a table of "a", "b\u{1b}""#,
        ),
        ("1,2,3", "", r#"cannot infer the x and y columns from a table of "1", "2", "3""#),
        ("a,b\n1,2", "a,c", r#"there is no column "c", only "a", "b""#),
        ("x,y,x\n1,2,3", "", r#"columns 1 and 3 are both named "x""#),
        (
            "x,y\none,2",
            "",
            r#"no row has a number or date in every coordinate column; line 2 has "one", "2""#,
        ),
        (
            "x;y\n5;6\n1,234;2",
            "",
            r#"line 3: "1,234" could have a decimal or a thousands separator"#,
        ),
        ("x,y\n01/02/2024,2", "", r#"line 2: "01/02/2024" could have the day or the month first"#),
        ("x,y,n\n1,1,\"Al\n2,2,\"b\"\n3,3,c", "", "line 2: a quote is opened"),
        ("n,x,y,m\n\"a\",1,1,\"Al\n\"b\",2,2,c", "", "line 2: a quote is opened"),
        ("x,y,n\n1,2,a\n3,4,\"b\n5,6,c\n", "", "line 3: a quote is opened and never closed"),
    ] {
        let message = read_error_message(text, columns);
        assert!(message.starts_with(expected), "{text:?}: {message}");
    }
}

#[test]
fn read_does_not_panic_on_random_text() {
    const TOKENS: [&str; 24] = [
        "1", "20", "2024", ".", ",", ";", "\t", " ", "\"", "\n", "\r", "-", ":", "/", "q", "Feb",
        "pm", "+", "e", "°", "W", "#", "年", "total",
    ];
    let mut rng = fastrand::Rng::with_seed(4);
    let mut accepted_count = 0;
    for _ in 0..5000 {
        let prefix = ["", "x,y\n", "lon;lat\n1;2\n"][rng.usize(..3)];
        let body =
            String::from_iter((0..rng.usize(..30)).map(|_| TOKENS[rng.usize(..TOKENS.len())]));
        if let Ok(table) =
            Table::read(format!("{prefix}{body}").as_bytes(), &options_with_columns(""))
        {
            assert_eq!(collect_vertices(&table).len(), table.rows, "{body:?}");
            accepted_count += 1;
        }
    }
    assert!(accepted_count > 1000);
}

#[test]
fn shifted_rows_and_hash_labeled_rows_count_as_bad() {
    for text in ["name,pop,lon,lat\nA,5,10,50\nB, the,6,11,51", "name,x,y\n#1,1,2\n#2,,3"] {
        assert_eq!(
            read_table(text, "").bad_rows,
            Some(Faults { count: 1, first_line: 3 }),
            "{text}"
        );
    }
    assert!(read_error_message("x,y\n1,5,10\n2,5,30", "").contains("more cells than the header"));
}

#[test]
fn error_identifies_unsupported_file_type() {
    for (text, expected) in [
        ("x\0,\0y\0\n\x001\0,\x002\0", "UTF-16"),
        ("<?xml version=\"1.0\"?>\n<gpx>", "XML"),
        ("WKT,name\n\"POINT (1 2)\",a", "WKT"),
    ] {
        assert!(read_error_message(text, "").contains(expected), "{text}");
    }
}
