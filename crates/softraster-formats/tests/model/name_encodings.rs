//! Resource names in legacy encodings, and in both Unicode normalization forms.

use std::fs;

use encoding_rs::{BIG5, EUC_KR, Encoding, GBK, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};
use softraster_formats::model::{
    Format, MemoryResolver, Model, Options, ResolveError, ResourceName, ResourceResolver,
};

use crate::helpers::*;
use crate::obj::SQUARE;

/// Short texture names, such as "wood", "metal", "floor" and "glass".
const SHORT_NAMES: [(&Encoding, [&str; 8]); 6] = [
    (GBK, ["布", "木纹", "金属", "地板", "玻璃", "草", "贴图1", "大理石"]),
    (SHIFT_JIS, ["木", "木目", "金属", "床", "ガラス", "顔", "表", "髪01"]),
    (EUC_KR, ["돌", "나무", "금속", "바닥", "유리", "벽", "지붕1", "대리석"]),
    (BIG5, ["木", "木紋", "金屬", "地板", "玻璃", "牆", "貼圖1", "大理石"]),
    (WINDOWS_1251, ["дуб", "пол", "металл", "стена", "стекло", "мох", "кора1", "Кирпич"]),
    (WINDOWS_1252, ["Tür", "chêne", "métal", "béton", "grün", "baño", "chão", "trä"]),
];

/// Reads a square whose MTL file is `mtl` in `encoding`, with a PNG image under each of `files`.
fn read_square(encoding: &'static Encoding, mtl: &str, files: &[String]) -> Model {
    let images = files.iter().map(|name| (name, encode_image(TEST_PATTERN, "png")));
    let mut resolver = MemoryResolver::from_iter(images);
    resolver.insert("a.mtl", encoding.encode(mtl).0);
    let obj = format!("mtllib a.mtl\n{SQUARE}");
    Model::read_with(obj.as_bytes(), Format::Obj, &Options::default(), &resolver).unwrap()
}

#[test]
fn name_resolves_across_encodings_and_normalization_forms() {
    let names: [(&[u8], &[u8]); _] = [
        ("Tür.png".as_bytes(), "tu\u{308}r.png".as_bytes()),
        ("Tu\u{308}r.png".as_bytes(), "Tür.png".as_bytes()),
        (b"T\xFCr.png", "maps/Tu\u{308}r.png".as_bytes()),
        (b"C:\\\xCC\xF9\xCD\xBC\\\xC4\xBE.png", "木.png".as_bytes()),
        // In Shift JIS, the trail byte of this character is an ASCII backslash.
        (b"\x95\x5C.png", "表.png".as_bytes()),
        (b"\xE4\xF3\xE1.png", "дуб.png".as_bytes()),
        // An archive may be extracted without transcoding its file names.
        #[cfg(target_os = "linux")]
        (b"\xCC\xF9.png", b"\xCC\xF9.png"),
    ];
    for (name, file_name) in names {
        let (obj, mtl) = (format!("mtllib a.mtl\n{SQUARE}"), [b"newmtl m\nmap_Kd ", name].concat());
        let directory =
            create_temp_dir(&[("a.obj", obj.as_bytes()), ("a.mtl", &mtl), ("maps/other", b"")]);
        #[cfg(unix)]
        let file_name = <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(file_name);
        #[cfg(not(unix))]
        let file_name = str::from_utf8(file_name).unwrap();
        fs::write(directory.path().join(file_name), encode_image(TEST_PATTERN, "png")).unwrap();
        let model = Model::load(directory.path().join("a.obj"), &Options::default()).unwrap();
        let actual = (render_quadrants(&model.world), format_warnings(&model));
        assert_eq!(actual, (TEST_PATTERN, vec![]), "{file_name:?}");
    }
}

#[test]
fn single_short_name_resolves_in_each_encoding() {
    for (encoding, names) in SHORT_NAMES {
        for name in names {
            let files = [format!("{name}.png"), "preview.png".to_owned()];
            let model = read_square(encoding, &format!("newmtl m\nmap_Kd {name}.png"), &files);
            let actual = (render_quadrants(&model.world), format_warnings(&model));
            assert_eq!(actual, (TEST_PATTERN, vec![]), "{name} in {}", encoding.name());
        }
    }
}

#[test]
fn short_names_of_equal_length_resolve_in_each_encoding() {
    for (encoding, names) in SHORT_NAMES {
        let files = names.map(|name| format!("{name}.png"));
        for name in &files {
            let others = files.iter().map(|file| format!("newmtl {file}\nmap_Kd {file}\n"));
            let mtl = format!("newmtl m\nmap_Kd {name}\n{}", String::from_iter(others));
            let model = read_square(encoding, &mtl, &files);
            let actual = (render_quadrants(&model.world), format_warnings(&model));
            assert_eq!(actual, (TEST_PATTERN, vec![]), "{name} in {}", encoding.name());
        }
    }
}

#[test]
fn few_names_of_equal_length_resolve() {
    for (encoding, names) in [
        (SHIFT_JIS, &["服", "顔", "肌"][..]),
        (SHIFT_JIS, &["体", "木", "目"]),
        (SHIFT_JIS, &["服", "表"]),
        (GBK, &["布料", "金属"]),
        (WINDOWS_1251, &["бук", "мох", "окно"]),
        // The bytes of the first name are also valid UTF-8.
        (GBK, &["木", "木纹", "金属"]),
    ] {
        let files = Vec::from_iter(names.iter().map(|name| format!("{name}.png")));
        for name in &files {
            let maps = String::from_iter(files.iter().map(|file| format!("map_Ka {file}\n")));
            let model = read_square(encoding, &format!("newmtl m\n{maps}map_Kd {name}"), &files);
            assert_eq!(render_quadrants(&model.world), TEST_PATTERN, "{name} among {names:?}");
        }
    }
}

#[test]
fn legacy_name_does_not_match_another_file() {
    let resolver = MemoryResolver::from_iter([("木_1.png", b"")]);
    for name in [b"\xFE\xFE_1.png", "石_1.png".as_bytes()] {
        assert_eq!(resolver.resolve(&ResourceName::new(name), None), Err(ResolveError::NotFound));
    }
}
