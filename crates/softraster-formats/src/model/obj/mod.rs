//! Wavefront OBJ and its MTL material libraries.
//!
//! The text is split into chunks and read in two parallel passes. `scan` counts each chunk's
//! vertices, so that `parse` can convert relative indices to absolute ones. `merge` then
//! concatenates the chunks.

mod material;
mod merge;
mod mtl;
mod parse;
mod scan;
mod texture;
mod texture_statement;

use std::io::Read;

use rayon::prelude::*;

use super::error::try_collect_ordered;
use super::origin::estimate_origin;
use super::polygon_mesh::{IndexedAttribute, PolygonMesh};
use super::tokenizer::Tokenizer;
use super::{Contents, Model, ReadContext, Resource, Result, Warning};
use mtl::MaterialLibrary;
use parse::{ParseSettings, ParsedChunk};
use scan::ChunkSummary;

/// Resolves the material libraries of an OBJ file, and their textures.
pub(super) fn record_references(contents: &Contents, context: &ReadContext<'_>) -> Result<()> {
    let summary = ChunkSummary::scan(Tokenizer::new(&contents.bytes));
    MaterialLibrary::from_statements(&summary.mtllib_statements, context);
    Ok(())
}

/// Resolves the textures of one MTL file. An unreadable file has none.
pub(super) fn record_texture_references(library: &Resource, context: &ReadContext<'_>) {
    _ = MaterialLibrary::default().load_file(library, context);
}

/// `len` is the byte length of `stream`, or 0 if unknown.
pub(super) fn read_model(
    stream: &mut (dyn Read + Send),
    len: u64,
    context: &ReadContext<'_>,
) -> Result<Model> {
    let text = Contents::read_model_file(stream, len)?.bytes;
    let chunks = Tokenizer::new(&text).split_chunks();
    let summaries: Vec<_> = chunks.par_iter().map(|&chunk| ChunkSummary::scan(chunk)).collect();
    let statements = summaries.iter().flat_map(|summary| &summary.mtllib_statements).copied();
    let library = MaterialLibrary::from_statements(&Vec::from_iter(statements), context);
    if summaries.iter().any(|summary| summary.has_free_form) {
        context.warn(Warning::LeftOut("free-form geometry".to_owned()));
    }

    let sample = summaries.iter().flat_map(|summary| &summary.position_sample).copied();
    let mut settings = ParseSettings {
        origin: estimate_origin(sample),
        position_count: summaries.iter().map(|summary| summary.attribute_counts[0]).sum(),
        channel_max: 1.0,
    };
    let mut parsed = parse_chunks(&chunks, &summaries, &settings)?;
    // Vertex colors range from 0 to 1, or in some files from 0 to 255.
    if parsed.iter().any(|chunk| chunk.max_channel_value >= 2.0) {
        settings.channel_max = 255.0;
        parsed = parse_chunks(&chunks, &summaries, &settings)?;
    }

    let (mut mesh, material_names) = merge::merge_chunks(parsed);
    let has_vertex_colors = !mesh.colors.values.is_empty();
    let materials = library.build_materials(&material_names, has_vertex_colors, context)?;
    // 3D scanners store the same colors per vertex and in a texture; the product would be too dark.
    if !mesh.uvs.values.is_empty() && materials.iter().all(|material| material.color_map.is_some())
    {
        mesh.colors = IndexedAttribute::default();
    }
    drop(text);
    PolygonMesh { origin: settings.origin, ..mesh }.into_node(&materials).map(Model::from_node)
}

/// Parses `chunks` in parallel. A prefix sum over `summaries` gives each chunk its initial state.
fn parse_chunks<'a>(
    chunks: &[Tokenizer<'a>],
    summaries: &[ChunkSummary<'a>],
    settings: &ParseSettings,
) -> Result<Vec<ParsedChunk<'a>>> {
    let (mut initial_states, mut counts, mut material) = (Vec::new(), [0; 3], &[][..]);
    for summary in summaries {
        initial_states.push((counts, material));
        counts = std::array::from_fn(|i| counts[i] + summary.attribute_counts[i]);
        material = summary.last_material.unwrap_or(material);
    }
    try_collect_ordered(chunks.par_iter().zip(initial_states).map(
        |(&chunk, (base_indices, material))| {
            ParsedChunk::parse(chunk, base_indices, material, settings)
        },
    ))
}
