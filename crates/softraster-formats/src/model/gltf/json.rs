//! The supported subset of the glTF JSON schema, with the specification's names and defaults.
//!
//! Indices are validated where they are used, so an error in an unused object is harmless.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::model::Result;
use crate::model::error::bail;

/// Defines deserializable structs in which every field is optional. `= value` sets a default.
macro_rules! define_objects {
    ($($name:ident { $($(#[$meta:meta])* $field:ident: $type:ty $(= $default:expr)?,)* })*) => {$(
        #[derive(Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        pub(super) struct $name {
            $($(#[$meta])* pub(super) $field: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: define_objects!(@value $($default)?),)* }
            }
        }
    )*};
    (@value) => { Default::default() };
    (@value $default:expr) => { $default };
}

/// Maps an attribute semantic, such as `POSITION`, to an accessor index.
pub(super) type Attributes = BTreeMap<String, usize>;

define_objects! {
    Document {
        extensions_required: Vec<String>,
        scene: Option<usize>,
        scenes: Vec<Scene>,
        nodes: Vec<Node>,
        meshes: Vec<Mesh>,
        skins: Vec<Skin>,
        cameras: Vec<Camera>,
        animations: Vec<Animation>,
        materials: Vec<Material>,
        textures: Vec<Texture>,
        samplers: Vec<Sampler>,
        images: Vec<Image>,
        accessors: Vec<Accessor>,
        buffer_views: Vec<BufferView>,
        buffers: Vec<Buffer>,
        extensions: DocumentExtensions,
    }
    DocumentExtensions { #[serde(rename = "KHR_lights_punctual")] lights: PunctualLights, }

    Scene { nodes: Vec<usize>, }
    Node {
        name: Option<String>,
        children: Vec<usize>,
        matrix: Option<[f64; 16]>,
        translation: [f64; 3],
        rotation: [f64; 4] = [0.0, 0.0, 0.0, 1.0],
        scale: [f64; 3] = [1.0; 3],
        mesh: Option<usize>,
        skin: Option<usize>,
        camera: Option<usize>,
        weights: Option<Vec<f32>>,
        extensions: NodeExtensions,
    }
    NodeExtensions {
        #[serde(rename = "KHR_lights_punctual")] light: Option<NodeLight>,
        #[serde(rename = "EXT_mesh_gpu_instancing")] instancing: Option<Instancing>,
    }
    NodeLight { light: usize, }
    Instancing { attributes: Attributes, }
    Skin { joints: Vec<usize>, inverse_bind_matrices: Option<usize>, }

    Camera {
        name: Option<String>,
        perspective: Option<CameraProjection>,
        orthographic: Option<CameraProjection>,
    }
    CameraProjection { yfov: f64, ymag: f64, znear: f64, zfar: Option<f64>, }
    PunctualLights { lights: Vec<Light>, }
    Light {
        r#type: String,
        color: [f32; 3] = [1.0; 3],
        intensity: f32 = 1.0,
        range: Option<f32>,
        spot: Spot,
    }
    Spot { inner_cone_angle: f32, outer_cone_angle: f32 = std::f32::consts::FRAC_PI_4, }

    Animation { name: Option<String>, channels: Vec<Channel>, samplers: Vec<AnimationSampler>, }
    Channel { sampler: usize, target: ChannelTarget, }
    ChannelTarget { node: Option<usize>, path: String, }
    AnimationSampler { input: usize, output: usize, interpolation: String, }

    Mesh { primitives: Vec<Primitive>, weights: Vec<f32>, }
    Primitive {
        attributes: Attributes,
        indices: Option<usize>,
        material: Option<usize>,
        mode: u32 = 4,
        targets: Vec<Attributes>,
        extensions: PrimitiveExtensions,
    }
    PrimitiveExtensions {
        #[serde(rename = "KHR_draco_mesh_compression")] draco: Option<DracoCompression>,
    }
    DracoCompression { buffer_view: usize, attributes: BTreeMap<String, u32>, }

    Material {
        pbr_metallic_roughness: MetallicRoughness,
        normal_texture: Option<TextureInfo>,
        occlusion_texture: Option<TextureInfo>,
        emissive_texture: Option<TextureInfo>,
        emissive_factor: [f32; 3],
        alpha_mode: String,
        alpha_cutoff: f32 = 0.5,
        double_sided: bool,
        extensions: MaterialExtensions,
    }
    MetallicRoughness {
        base_color_factor: [f32; 4] = [1.0; 4],
        base_color_texture: Option<TextureInfo>,
        metallic_factor: f32 = 1.0,
        roughness_factor: f32 = 1.0,
        metallic_roughness_texture: Option<TextureInfo>,
    }
    MaterialExtensions {
        #[serde(rename = "KHR_materials_unlit")] unlit: Option<serde::de::IgnoredAny>,
        #[serde(rename = "KHR_materials_emissive_strength")] emissive_strength: EmissiveStrength,
        #[serde(rename = "KHR_materials_pbrSpecularGlossiness")]
        specular_glossiness: Option<SpecularGlossiness>,
        #[serde(rename = "KHR_materials_transmission")] transmission: Transmission,
    }
    Transmission { transmission_factor: f32, transmission_texture: Option<serde::de::IgnoredAny>, }
    EmissiveStrength { emissive_strength: f32 = 1.0, }
    SpecularGlossiness {
        diffuse_factor: [f32; 4] = [1.0; 4],
        diffuse_texture: Option<TextureInfo>,
        specular_factor: [f32; 3] = [1.0; 3],
        glossiness_factor: f32 = 1.0,
        specular_glossiness_texture: Option<TextureInfo>,
    }
    TextureInfo {
        index: usize,
        tex_coord: u32,
        scale: f32 = 1.0,
        strength: f32 = 1.0,
        extensions: TextureInfoExtensions,
    }
    TextureInfoExtensions {
        #[serde(rename = "KHR_texture_transform")] transform: TextureTransform,
    }
    TextureTransform {
        offset: [f32; 2],
        rotation: f32,
        scale: [f32; 2] = [1.0; 2],
        tex_coord: Option<u32>,
    }
    Texture { source: Option<usize>, sampler: Option<usize>, extensions: TextureExtensions, }
    TextureExtensions { #[serde(rename = "EXT_texture_webp")] webp: TextureWebp, }
    TextureWebp { source: Option<usize>, }
    Sampler { mag_filter: u32, min_filter: u32, wrap_s: u32, wrap_t: u32, }
    Image { uri: Option<String>, buffer_view: Option<usize>, }

    Accessor {
        buffer_view: Option<usize>,
        byte_offset: usize,
        component_type: u32,
        normalized: bool,
        count: usize,
        r#type: String,
        sparse: Option<Sparse>,
    }
    Sparse { count: usize, indices: SparseArray, values: SparseArray, }
    SparseArray { buffer_view: usize, byte_offset: usize, component_type: u32, }
    BufferView {
        buffer: usize,
        byte_offset: usize,
        byte_length: usize,
        byte_stride: usize,
        extensions: BufferViewExtensions,
    }
    BufferViewExtensions {
        #[serde(rename = "EXT_meshopt_compression", alias = "KHR_meshopt_compression")]
        meshopt: Option<MeshoptCompression>,
    }
    MeshoptCompression {
        buffer: usize,
        byte_offset: usize,
        byte_length: usize,
        byte_stride: usize,
        count: usize,
        mode: String,
        filter: String,
    }
    Buffer { uri: Option<String>, }
}

/// Returns `items[index]`, or an error that calls the item `type_name`.
pub(super) fn get_item<'a, T>(items: &'a [T], index: usize, type_name: &str) -> Result<&'a T> {
    match items.get(index) {
        Some(item) => Ok(item),
        None => bail!("{type_name} {index} is out of range: the count is {}", items.len()),
    }
}
