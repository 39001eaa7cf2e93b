//! GeoJSON reader tests.

use softraster_formats::map::{Error, Map, Options};
use softraster_formats::{Attribute, Faults};

/// Reads `text` as GeoJSON after replacing its single quotes with double quotes.
fn read_with_attribute(text: &str, attribute: Option<&str>) -> Result<Map, Error> {
    let mut options = Options::default();
    options.attribute.name = attribute.map(str::to_owned);
    Map::read(text.replace('\'', "\"").as_bytes(), &options)
}

#[track_caller]
fn read_map(text: &str) -> Map {
    read_with_attribute(text, None).unwrap_or_else(|error| panic!("{text}: {error}"))
}

fn collect_points(map: &Map) -> Vec<[f64; 2]> {
    map.points.iter().map(|point| point.shape).collect()
}

#[test]
fn equivalent_document_structures_give_same_points() {
    let [p, q] = ["[1,2]", "[3.5,-4,99]"]
        .map(|position| format!("{{'coordinates':{position},'type':'Point'}}"));
    let [f, g] = [&p, &q].map(|point| format!("{{'type':'Feature','geometry':{point}}}"));
    let empty = "{'type':'Feature','bbox':null,'properties':null,'geometry':null}";
    for text in [
        format!(
            "{{'bbox':[0,0,9,9],'features':[{f},{empty},null,{g}],'type':'FeatureCollection'}}"
        ),
        format!("\u{FEFF}{f}\r\n\r\n{g}\r\n"),
        format!("\u{1E}{f}\n\u{1E}{g}\n"),
        format!("[{f}, {q}]"),
        format!("{{'features':[{{'type':'FeatureCollection','features':[{f},{g}]}}]}}"),
        format!("{{'type':'Feature','coordinates':[9,9],'geometry':{p}}} {g}"),
        format!("{{'type':'GeometryCollection','geometries':[{p},{{'geometries':[{q}]}}]}}"),
        format!("{{'properties':{{'a':NaN,'b\\'NaN':-Infinity}},'geometry':{p}}} {g}"),
        format!("{{'properties':[],'geometry':{{'type':'Polygon','coordinates':[]}}}} {f} {g}"),
        "{'type':'multipoint','coordinates':[['1','2'],[3.5,-4e0,null,0]]}".to_owned(),
    ] {
        let map = read_map(&text);
        assert_eq!(collect_points(&map), [[1.0, 2.0], [3.5, -4.0]], "{text}");
        assert_eq!((map.ranges, map.bad_features), ([[1.0, 3.5], [-4.0, 2.0]], None), "{text}");
        assert!(map.is_geographic && map.lines.is_empty() && map.polygons.is_empty());
    }
    assert!(!read_map("{'type':'Point','coordinates':[500000,4649776]}").is_geographic);
}

#[test]
fn rings_are_closed_and_winding_is_normalized() {
    let expected = [[[0, 0], [9, 0], [0, 9], [0, 0]], [[1, 1], [1, 2], [2, 1], [1, 1]]];
    let expected = expected.map(|ring| ring.map(|position| position.map(f64::from)));
    for rings in [
        "[[0,0],[9,0],[0,9],[0,0]],[[1,1],[1,2],[2,1],[1,1]]",
        "[[0,0],[0,9],[9,0]],[[1,1],[2,1],[1,2]]",
    ] {
        let map =
            read_map(&format!("{{'type':'MultiPolygon','coordinates':[[{rings}],[{rings}]]}}"));
        assert!(
            map.polygons.len() == 2 && map.polygons.iter().all(|polygon| polygon.shape == expected)
        );
    }
}

#[test]
fn invalid_line_position_becomes_nan_and_is_counted() {
    let map =
        read_map("\n{'type':'MultiLineString','coordinates':[[[0,0],[1],[2,2]],[[null,1],[4,4]]]}");
    let gaps = map
        .lines
        .iter()
        .map(|line| Vec::from_iter(line.shape.iter().map(|position| position[1].is_nan())));
    assert_eq!(Vec::from_iter(gaps), [&[false, true, false][..], &[true, false]]);
    assert_eq!(map.bad_features, Some(Faults { count: 1, first_line: 2 }));
}

#[test]
fn infers_numeric_or_categorical_property() {
    let text = ["'n':2,'k':'a','K':1", "'n':'-1.5','k':true", "'n':null,'k':'\\u0061'"]
        .map(|members| {
            format!(
                "{{'properties':{{{members}}},'geometry':{{'type':'Point','coordinates':[0,0]}}}}"
            )
        })
        .concat();
    let map = read_with_attribute(&text, Some("N")).unwrap();
    assert_eq!(map.attribute, Some(Attribute::Numbers { range: [-1.5, 2.0], has_dates: false }));
    assert!(map.points[1].value == -1.5 && map.points[2].value.is_nan());

    let map = read_with_attribute(&text, Some("k")).unwrap();
    let Some(Attribute::Categories(categories)) = &map.attribute else {
        panic!("{:?}", map.attribute)
    };
    assert!(
        map.points
            .iter()
            .map(|point| &categories[point.value as usize].name)
            .eq(["a", "true", "a"])
    );
    assert_eq!(
        read_with_attribute(&text, Some("z")).unwrap_err().to_string(),
        r#"no feature has a property "z"; the first features have "K", "k", "n""#
    );
}

#[test]
fn error_messages_include_location_and_cause() {
    let deeply_nested =
        format!("{{'type':'Point','coordinates':{}{}}}", "[".repeat(9999), "]".repeat(9999));
    for (text, expected) in [
        ("", "contains no GeoJSON geometry"),
        ("{'type':'FeatureCollection','features':[]}", "contains no GeoJSON geometry"),
        ("{'features':[\n{'a':1", "line 2, column 6: invalid GeoJSON: unexpected end of file"),
        ("{}\n{'features':[{},\n  {'coordinates':true}]}", "line 3, column 21: invalid GeoJSON"),
        ("\n{'type':'Circle','coordinates':[1,2]}", "line 2: unknown GeoJSON type \"Circle\""),
        ("{'type':'Topology','arcs':[]}", "found TopoJSON"),
        (&deeply_nested, "nesting exceeds the limit of 127 levels"),
    ] {
        let message = read_with_attribute(text, None).unwrap_err().to_string();
        assert!(message.contains(expected), "{text}: {message}");
    }
}

#[test]
fn skips_empty_geometry_and_parses_strings_as_table_cells() {
    let point = "{'type':'Point','coordinates':[1,2]}";
    for empty in ["{'type':null,'coordinates':[]}", "[]", "''"] {
        assert_eq!(
            collect_points(&read_map(&format!("{{'geometry':{empty}}} {point}"))),
            [[1.0, 2.0]]
        );
    }
    for (values, range, has_dates) in [
        (["1,200", "950"], [950.0, 1200.0], false),
        (["1970/01/01 00:00:00+00", "1970/01/01 00:01:00+00"], [0.0, 60.0], true),
    ] {
        let text =
            values.map(|value| format!("{{'properties':{{'v':'{value}'}},'geometry':{point}}}"));
        let map = read_with_attribute(&text.concat(), Some("v")).unwrap();
        assert_eq!(map.attribute, Some(Attribute::Numbers { range, has_dates }));
    }
}

#[test]
fn decodes_legacy_strings_without_changing_utf8_strings() {
    let format_feature = |label: &[u8]| {
        let suffix = br#""},"geometry":{"type":"Point","coordinates":[0,0]}}"#;
        [b"{\"properties\":{\"St\xE4dte\":\"", label, suffix].concat()
    };
    let bytes = [&b"Z\xFCrich"[..], "Łódź".as_bytes()].map(format_feature).concat();
    let mut options = Options::default();
    options.attribute.name = Some("Städte".to_owned());
    let map = Map::read(&bytes[..], &options).unwrap();
    let Some(Attribute::Categories(categories)) = &map.attribute else { panic!("{map:?}") };
    let labels = map.points.iter().map(|point| &categories[point.value as usize].name);
    assert_eq!(Vec::from_iter(labels), ["Zürich", "Łódź"]);
}
