//! The table of file formats.

use softraster_formats::FileFormat;

#[test]
fn each_extension_maps_to_exactly_one_format() {
    for &format in FileFormat::ALL {
        for extension in format.extensions() {
            assert_eq!(FileFormat::from_extension(extension), Some(format));
            assert_eq!(FileFormat::from_extension(extension.to_uppercase()), Some(format));
        }
    }
}

#[test]
fn from_path_ignores_case_and_gzip_suffix() {
    for (path, expected) in [
        ("a.b/c.d.GLB", Some(FileFormat::Gltf)),
        ("a.ndjson.GZ", Some(FileFormat::GeoJson)),
        ("a.stp", Some(FileFormat::Step)),
        ("a.obj/b", None),
        ("obj", None),
        ("a.gz", None),
        ("", None),
    ] {
        assert_eq!(FileFormat::from_path(path), expected, "{path}");
    }
}
