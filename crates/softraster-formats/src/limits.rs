//! Resource limits. Keep them in sync with `docs/formats-and-limits.md`.

/// Maximum decompressed size of a model file, or of a file that a model references.
pub(crate) const MAX_MODEL_BYTES: u64 = 8 << 30;
/// Maximum decompressed size of a GeoJSON file.
pub(crate) const MAX_MAP_BYTES: u64 = 4 << 30;
/// Maximum length of a table row.
pub(crate) const MAX_ROW_BYTES: usize = 64 << 20;
/// Maximum number of distinct categories in an attribute.
pub(crate) const MAX_CATEGORIES: usize = 250_000;

/// Decoded bytes allowed for a file of any size. The expansion ratios apply beyond this allowance.
pub(crate) const EXPANSION_ALLOWANCE_BYTES: u64 = 128 << 20;
/// Maximum gzip expansion ratio. Real files stay under 50; one repeated byte gives 1,000.
pub(crate) const MAX_GZIP_RATIO: u64 = 250;
/// Maximum glTF expansion ratio. glTF data may be compressed, sparse, or referenced many times.
pub(crate) const MAX_GLTF_RATIO: u64 = 1000;
/// Maximum decoded size of glTF data, regardless of the file size.
pub(crate) const MAX_GLTF_BYTES: u64 = 16 << 30;

/// Maximum number of triangles, lines and points in a glTF scene, summed over all instances.
pub(crate) const MAX_PRIMITIVES: u64 = 2_000_000_000;
/// Maximum number of mesh parts in a glTF scene, summed over all instances.
pub(crate) const MAX_PARTS: u64 = 5_000_000;
/// Maximum number of lights in a glTF scene. Every light is evaluated at every pixel.
pub(crate) const MAX_LIGHTS: u64 = 10_000;
/// Maximum depth of the glTF node hierarchy.
pub(crate) const MAX_NODE_DEPTH: u64 = 2000;
/// Maximum vertex count of a face. Triangulating a self-intersecting polygon takes quadratic time.
pub(crate) const MAX_FACE_VERTICES: u64 = 200_000;
/// Maximum number of properties in a PLY element.
pub(crate) const MAX_PROPERTIES: u64 = 4096;

/// Maximum texture width and height in pixels, which is also the limit of most GPUs.
pub(crate) const MAX_TEXTURE_DIMENSION: u32 = 16_384;
/// Maximum total pixel count of a model's textures: 32 textures of 8192x8192.
pub(crate) const MAX_TEXTURE_PIXELS: u64 = 1 << 31;

/// Maximum number of directory entries visited under each root in a search by file name.
pub(crate) const MAX_SEARCH_ENTRIES: usize = 50_000;
