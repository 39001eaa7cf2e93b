//! glTF 2.0, as JSON or GLB.

mod accessor;
mod animation;
mod asset;
mod budget;
mod container;
mod draco;
mod hierarchy;
mod indices;
mod json;
mod material;
mod mesh;
mod meshopt;
mod node;
mod scene;
mod texture;
mod uri;

use std::io::Read;

use super::{Contents, Error, Model, ReadContext, Result};
use asset::Asset;
use budget::Budget;
use hierarchy::Hierarchy;

/// The extensions that a file may list in `extensionsRequired`.
const SUPPORTED_EXTENSIONS: [&str; 11] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_texture_transform",
];

/// Resolves the external buffers and images.
pub(super) fn record_references(contents: &Contents, context: &ReadContext<'_>) -> Result<()> {
    let budget = Budget::new(contents.file_len);
    let (document, _) = container::parse_container(&contents.bytes, &budget)?;
    uri::resolve_external_files(&document, context);
    Ok(())
}

/// `len` is the byte length of `stream`, or 0 if unknown.
pub(super) fn read_model(
    stream: &mut (dyn Read + Send),
    len: u64,
    context: &ReadContext<'_>,
) -> Result<Model> {
    let contents = Contents::read_model_file(stream, len)?;
    let mut budget = Budget::new(contents.file_len);
    let (document, bin_chunk) = container::parse_container(&contents.bytes, &budget)?;
    let mut required = document.extensions_required.iter();
    if let Some(name) = required.find(|name| !SUPPORTED_EXTENSIONS.contains(&name.as_str())) {
        return Err(Error::Extension(name.clone()));
    }
    for resource in uri::resolve_external_files(&document, context) {
        budget.input_len = budget.input_len.saturating_add(resource.len);
    }
    let model = build_model(&Asset::new(&document, bin_chunk, context, &budget));
    // Which allocation exceeds the budget depends on thread scheduling, and some callers turn the
    // error into a warning. Checking again makes the result deterministic.
    budget.check().and(model)
}

fn build_model(asset: &Asset<'_>) -> Result<Model> {
    let hierarchy = Hierarchy::new(asset.document)?;
    let mesh_indices = hierarchy.list_used_meshes()?;
    let (materials, meshes) = rayon::join(
        || material::read_materials(asset, &mesh_indices),
        || mesh::read_meshes(asset, &mesh_indices),
    );
    let (model, node_ids) = scene::build_scene(asset, &hierarchy, &meshes?, &materials?)?;
    let animations = animation::read_animations(asset, &node_ids);
    Ok(Model { animations, meters_per_unit: Some(1.0), ..model })
}
