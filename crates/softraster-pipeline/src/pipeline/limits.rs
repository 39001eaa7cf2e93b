//! Memory limits for batches and tile passes.

/// The granularity at which a frame is split. Limits bound memory and never change a pixel.
#[derive(Clone, Copy)]
pub struct Limits {
    /// The vec4 attribute slots of all vertices in a batch. One indexed mesh may exceed this.
    pub max_batch_slots: usize,
    /// The draw ranges in a batch. Points store no vertices, so only this limits their batches.
    pub max_batch_ranges: usize,
    /// The primitives in one draw range of a non-indexed mesh.
    pub max_range_primitives: usize,
    /// The primitives that are binned before the tiles are drawn. One such cycle is a *tile pass*.
    pub max_pass_primitives: usize,
    /// A tile pass ends early at about this many bin entries, because one primitive can have an
    /// entry in every tile.
    pub max_pass_entries: usize,
}

/// 32 MiB of vertices and 128 MiB of bin entries.
impl Default for Limits {
    fn default() -> Self {
        Self {
            max_batch_slots: 1 << 21,
            max_batch_ranges: 1 << 16,
            max_range_primitives: 1 << 15,
            max_pass_primitives: 1 << 20,
            max_pass_entries: 1 << 23,
        }
    }
}
