//! Header detection and column selection.

use crate::*;

#[test]
fn infers_coordinate_columns_from_conventional_names() {
    for (header, expected, is_geographic) in [
        ("max,may,LNG,Lat,e,f", &[3, 4][..], true),
        ("a,stop_lat,stop_lon,d,e,f", &[3, 2], true),
        ("decimalLatitude,decimalLongitude,c,d,e,f", &[2, 1], true),
        ("x0,y0,x1,y1,e,f", &[1, 2, 3, 4], false),
        ("X1,X2,Y1,Y2,e,f", &[1, 3, 2, 4], false),
        ("end_lat,end_lon,StartLat,StartLon,e,f", &[4, 3, 2, 1], true),
        ("x0,y0,x1,y1,x2,y2", &[1, 2, 3, 4, 5, 6], false),
    ] {
        let table = read_table(&format!("{header}\n1,2,3,4,5,6"), "");
        assert!(
            collect_vertices(&table)
                .concat()
                .into_iter()
                .eq(expected.iter().map(|&i| f64::from(i))),
            "{header}"
        );
        assert_eq!(
            (table.vertices_per_row, table.is_geographic),
            (expected.len() / 2, is_geographic),
            "{header}"
        );
    }
}

#[test]
fn selects_columns_by_name_or_number() {
    assert_eq!(collect_vertices(&read_table("Wind Speed,t\n1,2", "T,wind_speed")), [[2.0, 1.0]]);
    assert_eq!(collect_vertices(&read_table(",0,1\n0,10,20", "2,3")), [[10.0, 20.0]]);
    assert_eq!(collect_vertices(&read_table("a,b,c\n1,2,3", "3,1")), [[3.0, 1.0]]);
    assert_eq!(collect_vertices(&read_table("2,1,3\n4,5,6", "1,2")), [[2.0, 1.0], [4.0, 5.0]]);
    assert_eq!(collect_vertices(&read_table("place,2019,2020\nA,5,6", "2020,2019")), [[6.0, 5.0]]);
    assert_eq!(
        collect_vertices(&read_table("A title\nplace,2019,2020\nA,5,6", "2020,2019")),
        [[6.0, 5.0]]
    );
    assert_eq!(collect_vertices(&read_table("A,2,1\nB,5,6", "2,3")), [[2.0, 1.0], [5.0, 6.0]]);
}

#[test]
fn finds_header_with_many_comments_or_long_rows() {
    let comments = "# a note, 1 of 500\n".repeat(500);
    assert_eq!(collect_vertices(&read_table(&format!("{comments}y;x\n1;2"), "")), [[2.0, 1.0]]);
    let note = "n".repeat(700_000);
    let table = read_table(&format!("{note};y;x\n{}", format!("{note};1;2\n").repeat(9)), "");
    assert_eq!(collect_vertices(&table), [[2.0, 1.0]; 9]);
}

#[test]
fn aligns_header_names_with_data_columns() {
    for (text, columns) in [
        ("\"n\" \"a\" \"b\"\n\"Mazda RX4\" 9 1.5 2\n\"Merc\" 9 3 4", "a,b"),
        ("\"n\",\"x\",\"y\"\n\"5\",9,1.5,2\n\"2\",9,3,4", ""),
        ("    lon  lat\n10  1.5  2\n20  3  4", ""),
        ("z [mm] x [mm] y (sq m)\n9 1.5 2\n9 3 4", ""),
        ("% x y z\n1.5 2 9\n3 4 9", ""),
        ("x\ty\n1.5\t\t2\n3\t\t\t4", ""),
        ("x,y,note\n1.5,2,a, b\n=\"3\",=\"4\",c", ""),
        ("Source,WDI\nName,1960,2020\nA,1.5,2\nB,3,4", "2,3"),
        ("Station,Foo\nLatitude,Longitude\n52.1,4.3\n\nt,lon,lat\n1,1.5,2\n2,3,4", ""),
        ("id,gps_lng_deg,gps_lat_deg\n1,1.5,2\n2,3,4", ""),
        ("id,x/mm,y_m\n1,1.5,2\n2,3,4", ""),
        ("time,value\n1.5,2\n3,4", ""),
        ("t,Temp (C),Temp (F)\n1.5,9,2\n3,9,4", "t,temp (f)"),
        ("n,x,y\na,1.5,2\nb,3,4\nSumme,2.25,6\nSource: ONS", ""),
    ] {
        let table = read_table(text, columns);
        let expected = (vec![[1.5, 2.0], [3.0, 4.0]], None);
        assert_eq!((collect_vertices(&table), table.bad_rows), expected, "{text:?}");
    }
    assert_eq!(read_table("n,a,b\nfoo,NA,NA\nbar,1,2", "2,3").axes[0].names, ["a"]);
    assert!(read_error_message("t,Temp (C)\n1,2", "t,Temp (F)").starts_with("there is no column"));
}

#[test]
fn skips_pandas_default_header_only_if_unambiguous() {
    for (text, row_count) in
        [("0,1\n0.1,0.99\n0.2,0.98", 3), ("0,1\n-5.1,7", 2), ("0,1\n-5.1,7.0", 1)]
    {
        assert_eq!(read_table(text, "").rows, row_count, "{text}");
    }
    let ambiguous = "\n0,1\n-5.1,56.9\n13.1,45.1";
    assert!(read_error_message(ambiguous, "").starts_with("line 2: \"0,1\" could be data"));
    for (has_header, first_point) in [(false, [0.0, 1.0]), (true, [-5.1, 56.9])] {
        let mut options = options_with_columns("");
        options.has_header = Some(has_header);
        assert_eq!(
            collect_vertices(&Table::read(ambiguous.as_bytes(), &options).unwrap())[0],
            first_point
        );
    }
}

#[test]
fn rejects_single_column_with_decimal_commas() {
    for text in ["Wert\n1,5\n-2,25\n3", "1,5\n2,05", "1,5\n-0,5", "Höhe in m\r\n1.234,5"] {
        assert!(read_error_message(text, "").contains("one number with a decimal comma"), "{text}");
    }
    assert_eq!(collect_vertices(&read_table("Wert\n1,5", "1,2")), [[1.0, 5.0]]);
    for text in
        ["1,5\n2,25", "# Points\n1,5", "Points\n1,5\n2,-3", "Points\n1, 5", "Points\n1,5\n2,0.5"]
    {
        assert_eq!(collect_vertices(&read_table(text, ""))[0], [1.0, 5.0], "{text}");
    }
}

#[test]
fn distinguishes_german_geographic_names_from_dimensions() {
    for (bytes, point, is_geographic) in [
        ("Ort;Breite;Länge\nA;52,52;13,405".as_bytes(), [13.405, 52.52], true),
        (b"Breite;L\xE4nge\n52,52;13,405", [13.405, 52.52], true),
        (b"Breitengrad;L\xE4ngengrad\n52;13", [13.0, 52.0], true),
        ("geogr. Breite;geogr. Laenge\n52,52;13,4".as_bytes(), [13.4, 52.52], true),
        ("Länge;lat;lon\n7;52;13".as_bytes(), [13.0, 52.0], true),
        ("Teil;Breite [m];Länge [m]\nA;2,52;3,45".as_bytes(), [3.45, 2.52], false),
        ("Teil;Breite;Länge\nA;40;60".as_bytes(), [60.0, 40.0], false),
        ("Teil;Breite;Länge\nA;140,25;60".as_bytes(), [60.0, 140.25], false),
    ] {
        let table = Table::read(bytes, &options_with_columns("")).unwrap();
        assert_eq!((collect_vertices(&table), table.is_geographic), (vec![point], is_geographic));
    }
}
