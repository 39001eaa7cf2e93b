//! File search and containment in `DirectoryResolver`.

use std::path::Path;
use std::{fs, io};

use softraster::Color;
use softraster_formats::model::{
    DirectoryResolver, Format, Model, Options, References, ResolveError, Resource, ResourceName,
    ResourceResolver, Warning,
};

use crate::helpers::*;
use crate::obj::SQUARE;

/// Writes and loads `model/a.obj` in `root`, with the texture name `texture`.
fn load_with_texture(root: &Path, texture: &str, assets: &[&str]) -> Model {
    let directory = root.join("model");
    fs::create_dir_all(&directory).unwrap();
    fs::write(directory.join("a.obj"), format!("mtllib my cube.mtl\n{SQUARE}")).unwrap();
    fs::write(directory.join("my cube.mtl"), format!("newmtl m\nKd 1 1 1\nmap_Kd {texture}"))
        .unwrap();
    let mut options = Options::default();
    options.assets = assets.iter().map(|name| root.join(name)).collect();
    let model = Model::load(directory.join("a.obj"), &options).unwrap();
    assert_eq!(
        References::of(directory.join("a.obj"), &options).unwrap().files(),
        model.references.files()
    );
    model
}

#[test]
fn foreign_path_resolves_by_longest_suffix() {
    let [red, blue] = [Color::RED, Color::BLUE].map(|color| encode_image([color; 4], "png"));
    let root = create_temp_dir(&[
        ("model/Maps/Wood.png", &red),
        ("model/old/wood.png", &blue),
        ("lib/x/tin.png", &blue),
    ]);
    for (name, expected) in [
        (r".\Maps\Wood.png", Color::RED),
        (r"C:\Users\me\maps\WOOD.PNG", Color::RED),
        ("/no/such/home/old/wood.png", Color::BLUE),
        ("../../textures/tin.png", Color::BLUE),
    ] {
        let model = load_with_texture(root.path(), name, &["lib"]);
        assert_eq!(
            (render_quadrants(&model.world)[0], format_warnings(&model)),
            (expected, vec![]),
            "{name}"
        );
    }
    // Two files match equally well, so neither is selected.
    assert_eq!(
        format_warnings(&load_with_texture(root.path(), "wood.png", &[])),
        ["\"wood.png\" is not found"]
    );
}

#[test]
fn file_outside_roots_requires_assets_directory() {
    let root = create_temp_dir(&[
        ("model2/a.png", &encode_image([Color::RED; 4], "png")),
        ("model/x", b""),
    ]);
    let canonical_path = root.path().join("model2/a.png").canonicalize().unwrap();
    let mut names = vec!["../model2/a.png", canonical_path.to_str().unwrap()];
    #[cfg(unix)]
    for (link, target, name) in
        [("link.png", "../model2/a.png", "link.png"), ("linked", "../model2", "linked/a.png")]
    {
        std::os::unix::fs::symlink(target, root.path().join("model").join(link)).unwrap();
        names.push(name);
    }
    for name in names {
        let model = load_with_texture(root.path(), name, &[]);
        let [Warning::Missing(missing)] = &model.warnings[..] else {
            panic!("expected a Missing warning for {name}")
        };
        assert_eq!(
            (render_quadrants(&model.world)[0], missing.folder.as_deref()),
            (Color::WHITE, canonical_path.parent())
        );
        assert!(model.references.files().contains(&canonical_path));
        assert_eq!(
            render_quadrants(&load_with_texture(root.path(), name, &["model2"]).world)[0],
            Color::RED
        );
    }
}

#[test]
fn stream_does_not_read_current_directory() {
    // The current directory is the crate's, which contains Cargo.toml.
    let model = read_model(Format::Obj, format!("mtllib Cargo.toml\n{SQUARE}"));
    assert_eq!(format_warnings(&model), ["\"Cargo.toml\" is not found"]);
}

#[test]
fn open_rejects_resource_outside_roots() {
    let root = create_temp_dir(&[("model/a.bin", b"inside"), ("b.bin", b"outside")]);
    let resolver = DirectoryResolver::new([root.path().join("model")]);
    let inside = resolver.resolve(&ResourceName::new("a.bin"), None).unwrap();
    assert_eq!(io::read_to_string(resolver.open(&inside).unwrap()).unwrap(), "inside");
    assert_eq!(
        resolver.resolve(&ResourceName::new("../b.bin"), None),
        Err(ResolveError::OutsideRoots { directory: root.path().canonicalize().unwrap() })
    );
    assert!(resolver.open(&Resource::new(root.path().join("model/../b.bin"), 7)).is_err());
}

#[test]
fn read_with_reports_references_of_resolver() {
    let root = create_temp_dir(&[("a.mtl", b"newmtl m\nmap_Ks unused.png"), ("unused.png", b"")]);
    let (obj, resolver) =
        (format!("mtllib a.mtl\n{SQUARE}"), DirectoryResolver::new([root.path()]));
    let model = Model::read_with(obj.as_bytes(), Format::Obj, &Options::default(), &resolver);
    let expected =
        ["a.mtl", "unused.png"].map(|name| root.path().join(name).canonicalize().unwrap());
    assert_eq!(model.unwrap().references.files(), expected);
}
