//! Byte-order marks, explicit encodings and detected legacy encodings.

use encoding_rs::{GBK, SHIFT_JIS, UTF_16BE, UTF_16LE, WINDOWS_1251, WINDOWS_1252};
use softraster_formats::Encoding;
use softraster_formats::table::Error;

use crate::*;

/// Reads the categorical column `name`, and returns the sorted labels with their row counts.
fn read_categories(bytes: &[u8], name: &str) -> Vec<(String, usize)> {
    let mut options = Options::default();
    options.attribute.name = Some(name.to_owned());
    let attribute = Table::read(bytes, &options).unwrap().attribute;
    let Some(Attribute::Categories(categories)) = attribute else { panic!("{attribute:?}") };
    let mut labels =
        Vec::from_iter(categories.into_iter().map(|category| (category.name, category.count)));
    labels.sort();
    labels
}

#[test]
fn decodes_byte_order_mark_legacy_bytes_and_explicit_encoding() {
    let utf16: Vec<u8> = "\u{FEFF}x\ty\n1\t2".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [&utf16[..], b"name,x,y\nZ\xFCrich,1,2"] {
        let table = Table::read(bytes, &Options::default()).unwrap();
        assert_eq!(collect_vertices(&table), [[1.0, 2.0]]);
    }
    let mut options = options_with_columns("经度,纬度");
    options.encoding = Encoding::for_label(b"gbk");
    let bytes = b"\xCE\xB3\xB6\xC8,\xBE\xAD\xB6\xC8\n2,1";
    assert_eq!(collect_vertices(&Table::read(&bytes[..], &options).unwrap()), [[1.0, 2.0]]);
}

#[test]
fn utf16_without_byte_order_mark_requires_explicit_encoding() {
    let code_units = "x,y\n1,2".encode_utf16();
    for (encoding, bytes) in [
        (UTF_16LE, Vec::from_iter(code_units.clone().flat_map(u16::to_le_bytes))),
        (UTF_16BE, Vec::from_iter(code_units.flat_map(u16::to_be_bytes))),
    ] {
        let mut options = Options::default();
        let error = Table::read(&bytes[..], &options).unwrap_err();
        assert!(matches!(error, Error::NotText), "{error}");
        assert!(error.to_string().contains("encoding of UTF-16"), "{error}");
        options.encoding = Some(encoding);
        assert_eq!(collect_vertices(&Table::read(&bytes[..], &options).unwrap()), [[1.0, 2.0]]);
    }
}

#[test]
fn selects_column_by_name_in_legacy_encoded_header() {
    for (encoding, names) in [
        (WINDOWS_1252, ["Straße", "Höhe", "Température (°C)"]),
        (WINDOWS_1252, ["Größe", "µm", "Fläche m²"]),
        (WINDOWS_1251, ["Город", "Год", "Температура"]),
        (GBK, ["城市名称", "温度", "时间"]),
        (SHIFT_JIS, ["名前", "緯度", "気温"]),
    ] {
        let text = format!("{}\n7;1;2\n", names.join(";"));
        let options = options_with_columns(&format!("{},{}", names[2], names[1]));
        let table = Table::read(&*encoding.encode(&text).0, &options).unwrap();
        assert_eq!(collect_vertices(&table), [[2.0, 1.0]], "{text}");
        assert_eq!(table.axes.map(|axis| axis.names), [[names[2]], [names[1]]]);
    }
}

#[test]
fn infers_geographic_columns_from_legacy_encoded_header() {
    for (encoding, header) in [
        ("Windows-1252", &b"Ort;Breite;L\xE4nge"[..]),
        ("Windows-1252 degree sign", b"Name;Lat \xB0;Lon \xB0"),
        ("Windows-1252 ordinal indicator", b"Nombre;Lat \xBA;Lon \xBA"),
        ("code page 850", b"Ort;Breite;L\x84nge"),
        ("Mac Roman", b"Ort;Breitengrad;L\x8Angengrad"),
    ] {
        let bytes = [header, b"\nA;52,52;13,405"].concat();
        let table = Table::read(&bytes[..], &Options::default()).expect(encoding);
        assert_eq!(collect_vertices(&table), [[13.405, 52.52]], "{encoding}");
        assert!(table.is_geographic, "{encoding}");
    }
}

#[test]
fn decodes_category_labels_consistently_across_chunks() {
    let text = format!("x,y,Город\n{}", "1,2,Москва\n3,4,Уфа\n".repeat(50_000));
    let expected = [("Москва".to_owned(), 50_000), ("Уфа".to_owned(), 50_000)];
    assert_eq!(read_categories(&WINDOWS_1251.encode(&text).0, "Город"), expected);
}

#[test]
fn legacy_label_after_utf8_rows_decodes_as_windows_1252() {
    let text = format!("x,y,Städte\n{}", "1,2,Zürich\n".repeat(50_000));
    let bytes = [text.as_bytes(), b"3,4,Z\xFCrich\n5,6,Troms\xF8"].concat();
    let expected = [("Tromsø".to_owned(), 1), ("Zürich".to_owned(), 50_001)];
    assert_eq!(read_categories(&bytes, "Städte"), expected);
}

#[test]
fn parses_numbers_and_dates_with_legacy_encoded_symbols() {
    let text = "Größe;Länge\n1\u{A0}234 €;2. März 1970\n5°;3. März 1970";
    let table = Table::read(&*WINDOWS_1252.encode(text).0, &options_with_columns("1,2")).unwrap();
    assert_eq!(collect_vertices(&table), [[1234.0, 60.0 * 86_400.0], [5.0, 61.0 * 86_400.0]]);
}
