//! PLY meshes and point clouds: ASCII, binary little-endian and binary big-endian.

mod color;
mod geometry;
mod header;
mod rows;

use std::io::Read;

use rayon::prelude::*;
use softraster::glam::Vec4;
use softraster::shader::{ColorSpace, TextureMap};
use softraster::{Image, Material};

use super::defaults::default_material;
use super::polygon_mesh::{IndexedAttribute, PolygonMesh};
use super::texture::{EncodedImage, check_total_pixels};
use super::{Contents, Model, ReadContext, Result};
use geometry::read_geometry;
use header::{Encoding, Header, LineLayout};

/// Resolves the textures that the header names.
pub(super) fn record_references(contents: &Contents, context: &ReadContext<'_>) -> Result<()> {
    read_header(&contents.bytes, context).map(drop)
}

/// `len` is the byte length of `stream`, or 0 if unknown.
pub(super) fn read_model(
    stream: &mut (dyn Read + Send),
    len: u64,
    context: &ReadContext<'_>,
) -> Result<Model> {
    let bytes = Contents::read_model_file(stream, len)?.bytes;
    let header = read_header(&bytes, context)?;
    let mut mesh = match read_geometry(&header, header.encoding) {
        Err(_) if matches!(header.encoding, Encoding::Ascii(_)) => {
            read_geometry(&header, Encoding::Ascii(LineLayout::FreeForm))
                .or_else(|_| read_geometry(&header, Encoding::Ascii(LineLayout::OptionalLists)))
        }
        result => result,
    }?;
    let names = if mesh.uvs.values.is_empty() { &[][..] } else { &header.texture_names };
    let images = names.iter().map(|name| EncodedImage::from_name(name, None, context));
    let images = Vec::from_iter(images);
    check_total_pixels(images.iter().flatten())?;
    drop(bytes);
    let images = images.into_par_iter().map(|image| image?.decode(context)).collect();
    let materials = build_materials(images, &mut mesh);
    mesh.into_node(&materials).map(Model::from_node)
}

/// Parses the header, and resolves all its textures, including unused ones.
fn read_header<'a>(bytes: &'a [u8], context: &ReadContext<'_>) -> Result<Header<'a>> {
    let header = Header::parse(bytes)?;
    context.record_references(&header.texture_names, None);
    Ok(header)
}

/// Returns one material per image, or only the default material if `images` is empty.
fn build_materials(images: Vec<Option<Image>>, mesh: &mut PolygonMesh) -> Vec<Material> {
    // 3D scanners store the same colors per vertex and in a texture; the product would be too dark.
    if !images.is_empty() && images.iter().all(Option::is_some) {
        mesh.colors = IndexedAttribute::default();
    }
    let default = default_material(!mesh.colors.values.is_empty());
    if images.is_empty() {
        mesh.material_indices.clear();
        return vec![default];
    }
    let build_material = |image: Option<Image>| match image {
        Some(image) => Material {
            color: Vec4::ONE,
            color_map: Some(TextureMap::new(image, ColorSpace::Srgb).into()),
            roughness: 1.0,
            ..default.clone()
        },
        None => default.clone(),
    };
    images.into_iter().map(build_material).collect()
}
