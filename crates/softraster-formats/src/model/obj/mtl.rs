//! The MTL parser.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::Path;

use memchr::memmem;
use softraster::glam::DVec3;

use super::texture_statement::{TextureStatement, parse_file_name};
use crate::model::tokenizer::Tokenizer;
use crate::model::{ReadContext, Resource};

/// The materials of all MTL files of one model.
#[derive(Default)]
pub(super) struct MaterialLibrary {
    pub(super) materials: BTreeMap<Vec<u8>, MtlMaterial>,
    /// Whether an MTL file is missing or unreadable. A warning has then been recorded.
    pub(super) is_incomplete: bool,
}

/// The statements of one `newmtl` block. Colors are sRGB.
#[derive(Default)]
pub(super) struct MtlMaterial {
    pub(super) diffuse: Option<DVec3>,
    pub(super) specular: Option<DVec3>,
    pub(super) emissive: Option<DVec3>,
    pub(super) shininess: Option<f64>,
    pub(super) dissolve: Option<f64>,
    pub(super) transparency: Option<f64>,
    pub(super) roughness: Option<f64>,
    pub(super) metallic: Option<f64>,
    pub(super) diffuse_map: Option<TextureStatement>,
    pub(super) dissolve_map: Option<TextureStatement>,
    pub(super) emissive_map: Option<TextureStatement>,
    pub(super) bump_map: Option<TextureStatement>,
}

impl MaterialLibrary {
    /// Loads the files that the `mtllib` `statements` name, each file once.
    pub(super) fn from_statements(statements: &[&[u8]], context: &ReadContext<'_>) -> Self {
        let arguments = Vec::from_iter(statements.iter().map(|line| parse_file_name(line)));
        let (mut library, mut loaded_paths) = (Self::default(), BTreeSet::new());
        for argument in arguments {
            // In the specification, spaces separate file names. Most exporters write one name that
            // may contain spaces.
            let is_list = memmem::find(&argument.to_ascii_lowercase(), b".mtl ").is_some()
                && context.resolve(argument, None).is_err();
            let names = argument.split(|byte| is_list && byte.is_ascii_whitespace());
            for name in names.filter(|name| !name.is_empty()) {
                match context.resolve_or_warn(name, None) {
                    Some(file) if !loaded_paths.insert(file.path.clone()) => {}
                    Some(file) => library.load_file(&file, context).unwrap_or_else(|error| {
                        context.warn_unreadable(name, error);
                        library.is_incomplete = true;
                    }),
                    None => library.is_incomplete = true,
                }
            }
        }
        library
    }

    /// Adds the materials of one MTL file, and resolves all its textures, including unused ones.
    pub(super) fn load_file(
        &mut self,
        file: &Resource,
        context: &ReadContext<'_>,
    ) -> io::Result<()> {
        let (text, directory) =
            (context.read_text(file)?, file.path.parent().unwrap_or(&file.path));
        let texture_names = self.parse(&text, directory);
        let texture_names = Vec::from_iter(texture_names.iter().map(Vec::as_slice));
        context.record_references(&texture_names, Some(directory));
        Ok(())
    }

    /// Adds the materials in `text`, and returns the file name of every texture statement.
    fn parse(&mut self, text: &[u8], directory: &Path) -> Vec<Vec<u8>> {
        let (mut tokens, mut material) = (Tokenizer::new(text), &mut MtlMaterial::default());
        let mut texture_names = Vec::new();
        while !tokens.remaining.is_empty() {
            let keyword = tokens.next_token().to_ascii_lowercase();
            let (mut arguments, line) = (tokens, tokens.next_line());
            let mut parse_map = || {
                let map = TextureStatement::parse(line, directory)?;
                texture_names.push(map.image.name.clone());
                Some(map)
            };
            match &keyword[..] {
                b"newmtl" => material = self.materials.entry(line.to_owned()).or_default(),
                b"kd" => material.diffuse = parse_color(arguments),
                b"ks" => material.specular = parse_color(arguments),
                b"ke" => material.emissive = parse_color(arguments),
                b"ns" => material.shininess = arguments.next_number(),
                b"d" => material.dissolve = arguments.next_number(),
                b"tr" => material.transparency = arguments.next_number(),
                b"pr" => material.roughness = arguments.next_number(),
                b"pm" => material.metallic = arguments.next_number(),
                b"map_kd" => material.diffuse_map = parse_map(),
                b"map_d" => material.dissolve_map = parse_map(),
                b"map_ke" => material.emissive_map = parse_map(),
                b"norm" | b"map_kn" | b"bump" | b"map_bump" => material.bump_map = parse_map(),
                // An unsupported map is still one of the model's references.
                b"disp" | b"decal" | b"refl" | [b'm', b'a', b'p', b'_', ..] => drop(parse_map()),
                _ => {}
            }
        }
        texture_names
    }
}

/// Parses three channels, or one for gray. The range is 0 to 1, or in some files 0 to 255.
fn parse_color(mut tokens: Tokenizer<'_>) -> Option<DVec3> {
    let red = tokens.next_number()?;
    let [green, blue] = [(); 2].map(|()| tokens.next_number().unwrap_or(red));
    let color = DVec3::new(red, green, blue);
    let is_8_bit = (16.0..=255.0).contains(&color.max_element()) && color == color.floor();
    Some(if is_8_bit { color / 255.0 } else { color })
}
