//! Parsing of numbers, dates and categories.

use crate::*;

#[test]
fn parses_dates_to_unix_seconds() {
    // 19,782 days: 54 years with 13 leap days, then 31 + 28.
    let leap_day = 19_782.0 * 86_400.0;
    for (date, seconds) in [
        ("2024-02-29", 0.0),
        ("2024/2/29 1:02", 3720.0),
        ("2024-02-29T01:02:03.5Z", 3723.5),
        ("2024-02-29 01:00:00+01:30", -1800.0),
        ("29.02.2024", 0.0),
        ("2/29/24 12:30 AM", 1800.0),
        ("29-Feb-24 1:00 PM", 46_800.0),
        ("February 29th, 2024", 0.0),
        ("Thu, 29 Feb 2024 00:00:09 GMT", 9.0),
        ("2024年2月29日", 0.0),
        ("Thu Feb 29 00:01:00 2024", 60.0),
        ("Thu Feb 29 00:01:00 CET 2024", 60.0),
        ("Thu Feb 29 2024 01:00:00 GMT+0100 (Central European Standard Time)", 0.0),
        ("29/Feb/2024:00:00:07 -0100", 3607.0),
        ("2024:02:29 00:00:07", 7.0),
        ("02/29/2024 12:00:01,25 p.m.", 43_201.25),
        ("28.02.2024 24:00", 0.0),
        ("Mar-24", 86_400.0),
        ("03/2024", 86_400.0),
        ("2024-Q2", 32.0 * 86_400.0),
        ("Q2 2024", 32.0 * 86_400.0),
    ] {
        assert_eq!(
            collect_vertices(&read_table(&format!("x,y\n\"{date}\",1"), "")),
            [[leap_day + seconds, 1.0]],
            "{date}"
        );
    }
    assert_eq!(
        collect_vertices(&read_table("x,y\n02/01/1970,0\n13/01/1970,0", ""))[0][0],
        86_400.0
    );
    assert_eq!(
        collect_vertices(&read_table("x,y\n02/01/1970,0\n01/13/1970,0", ""))[0][0],
        31.0 * 86_400.0
    );
}

#[test]
fn options_resolve_ambiguous_formats() {
    let mut options = options_with_columns("");
    (options.decimal_mark, options.date_order) = (Some(DecimalMark::Comma), Some(DateOrder::Dmy));
    let table = Table::read("x;y\n1,234;02/01/1970".as_bytes(), &options).unwrap();
    assert_eq!(collect_vertices(&table), [[1.234, 86_400.0]]);
    // 1971, 2001 and 2003 start on days 365, 11,323 and 12,053.
    for (order, date, days) in [
        (DateOrder::Ymd, "71/02/03", 365 + 31 + 2),
        (DateOrder::Ymd, "1971-02-03", 365 + 31 + 2),
        (DateOrder::Ymd, "01/02/03", 11_323 + 31 + 2),
        (DateOrder::Dmy, "01/02/03", 12_053 + 31),
        (DateOrder::Mdy, "01/02/03", 12_053 + 1),
    ] {
        options.date_order = Some(order);
        let table = Table::read(format!("x;y\n{date};1").as_bytes(), &options).unwrap();
        assert_eq!(
            collect_vertices(&table),
            [[86_400.0 * f64::from(days), 1.0]],
            "{order:?} {date}"
        );
    }
}

#[test]
fn number_parsing_matches_std_rounding() {
    let mut rng = fastrand::Rng::with_seed(2);
    let mut random_number = || {
        let value = (rng.f64() - 0.5) * 10_f64.powi(rng.i32(-3..12));
        if rng.u8(..9) == 0 { format!("{value:e}") } else { format!("{value:.*}", rng.usize(..18)) }
    };
    let rows: Vec<_> = (0..20_000).map(|_| [random_number(), random_number()]).collect();
    let text = String::from_iter(rows.iter().map(|[x, y]| format!("{x};{y}\n")));
    let expected: Vec<[f64; 2]> =
        rows.into_iter().map(|row| row.map(|cell| cell.parse().unwrap())).collect();
    for text in [text.replace('.', ","), text] {
        assert!(collect_vertices(&read_table(&format!("x;y\n{text}"), "")) == expected);
    }
}

#[test]
fn infers_numeric_date_or_categorical_attribute() {
    let text = "x,y,n,day,kind\n1,1,5,1970-01-02,b\n1,1,NA,,\" a \"\n1,1,-2,1970-01-03,b\n1,,9,,c";
    let read_with_attribute = |name: &str, is_categorical: bool| {
        let mut options = options_with_columns("");
        (options.attribute.name, options.attribute.is_categorical) =
            (Some(name.to_owned()), is_categorical);
        Table::read(text.as_bytes(), &options).unwrap()
    };
    let table = read_with_attribute("N", false);
    assert_eq!(collect_values(&table), [Some(5.0), None, Some(-2.0), None]);
    assert_eq!(table.attribute, Some(Attribute::Numbers { range: [-2.0, 5.0], has_dates: false }));
    let days = Attribute::Numbers { range: [86_400.0, 172_800.0], has_dates: true };
    assert_eq!(read_with_attribute("day", false).attribute, Some(days));

    for (name, expected) in
        [("kind", [("b", 2), ("a", 1), ("b", 2)]), ("n", [("5", 1), ("NA", 1), ("-2", 1)])]
    {
        let table = read_with_attribute(name, name == "n");
        let Some(Attribute::Categories(categories)) = &table.attribute else { panic!("{name}") };
        let actual =
            collect_values(&table).into_iter().flatten().map(|index| &categories[index as usize]);
        assert!(actual.map(|category| (&*category.name, category.count)).eq(expected), "{name}");
    }
}

#[test]
fn column_name_enables_compact_dates_and_hemisphere_letters() {
    assert_eq!(
        collect_vertices(&read_table("Date,n\n19700102,19700102", "1,2")),
        [[86_400.0, 19_700_102.0]]
    );
    assert_eq!(collect_vertices(&read_table("time,n\n1700000000,1", "1,2")), [[1.7e9, 1.0]]);
    for row in ["2.5W,48.7525N", "W 2 30,N48°45.15'", r#"-2°30',"48°45'9""N""#] {
        let table = read_table(&format!("lon,lat\n{row}"), "");
        assert!(
            matches!(collect_vertices(&table)[..], [[-2.5, y]] if (y - 48.7525).abs() < 1e-12),
            "{row}"
        );
    }
    assert!(read_error_message("x,y\n2.5W,48N", "").starts_with("no row has a number"));
}

#[test]
fn infers_decimal_separator_and_hemisphere_per_column() {
    for (text, expected) in [
        ("a;b\n1;990\n2;1.010", [2.0, 1010.0]),
        ("a,b\n1,950\n2,\"1,050\"", [2.0, 1050.0]),
        ("lat;lon\n48,856;2,352", [2.352, 48.856]),
        ("lat,ns,lon,ew\n33.9,S,151.2,E\n40.7,N,74.0,W", [-74.0, 40.7]),
        ("f,GPSLatitude,GPSLongitude\na,\"48 deg 30' 0.00\"\" S\",2 deg 15' E", [2.25, -48.5]),
    ] {
        assert_eq!(collect_vertices(&read_table(text, "")).last(), Some(&expected), "{text}");
    }
    assert!(read_error_message("x;y\n1.200;1\n1.350;2", "").contains("could have a decimal"));
}

#[test]
fn uncommon_date_formats_match_iso_8601() {
    let parse_timestamps = |dates: &str| {
        let rows = String::from_iter(dates.split('|').map(|date| format!("\"{date}\",1\n")));
        Vec::from_iter(
            collect_vertices(&read_table(&format!("x,y\n{rows}"), ""))
                .iter()
                .map(|vertex| vertex[0]),
        )
    };
    for (formatted, iso) in [
        ("13Jan2023|13-janv.-23|05. Mär 2024", "2023-01-13|2023-01-13|2024-03-05"),
        ("2020M02|2020-W01", "2020-02-01|2019-12-30"),
        (
            "23-01-01|23-01-12|23-01-23|23-02-03|23-02-14",
            "2023-01-01|2023-01-12|2023-01-23|2023-02-03|2023-02-14",
        ),
        ("99/12/31|01/02/03", "1999-12-31|2001-02-03"),
        ("13/01/23|14/01/23", "2023-01-13|2023-01-14"),
        ("34:30", "1970-01-02T10:30"),
    ] {
        assert_eq!(parse_timestamps(formatted), parse_timestamps(iso), "{formatted}");
    }
    for formatted in [
        "13-Jan-23 01.05.00.000000 PM",
        "20230113T130500Z",
        "20230113 13:05",
        "13.01.2023 13.05",
        "January 13, 2023 at 1:05 PM",
        "2023-01-13 13:05:00:000",
        "2023-01-13 13:05:00 Europe/London",
        "2023/01/13 下午1:05:00",
    ] {
        assert_eq!(
            parse_timestamps(formatted),
            parse_timestamps("2023-01-13T13:05"),
            "{formatted}"
        );
    }
    let single_day_sample = format!("x,y\n{}23/01/14,1", "23/01/13,1\n".repeat(300));
    for text in ["x,y\n23/01/13,1\n23/01/14,1", &single_day_sample] {
        assert!(read_error_message(text, "").contains("year first or last"));
    }
}
