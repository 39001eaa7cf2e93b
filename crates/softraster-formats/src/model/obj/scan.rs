//! The first pass over a chunk of an OBJ file.

use softraster::glam::DVec3;

use crate::model::tokenizer::Tokenizer;

/// The number of positions per chunk that are sampled to estimate the model's origin.
const POSITION_SAMPLE_LEN: usize = 16;

/// The facts about one chunk that are required before any chunk can be parsed.
#[derive(Default)]
pub(super) struct ChunkSummary<'a> {
    /// The numbers of `v`, `vt` and `vn` statements.
    pub(super) attribute_counts: [usize; 3],
    /// The chunk's first positions.
    pub(super) position_sample: Vec<DVec3>,
    /// The argument of the last `usemtl` statement.
    pub(super) last_material: Option<&'a [u8]>,
    /// The argument of each `mtllib` statement.
    pub(super) mtllib_statements: Vec<&'a [u8]>,
    /// Whether the chunk has free-form curves or surfaces, which are not supported.
    pub(super) has_free_form: bool,
}

impl<'a> ChunkSummary<'a> {
    pub(super) fn scan(mut tokens: Tokenizer<'a>) -> Self {
        let mut summary = Self::default();
        while !tokens.remaining.is_empty() {
            let keyword = tokens.next_token();
            if matches!(keyword, b"v" | b"V") && summary.position_sample.len() < POSITION_SAMPLE_LEN
            {
                let position = [(); 3].map(|()| tokens.next_number().unwrap_or(f64::NAN));
                summary.position_sample.push(position.into());
            }
            let argument = tokens.next_line();
            match keyword {
                b"f" | b"F" => {}
                b"v" | b"V" => summary.attribute_counts[0] += 1,
                b"vt" | b"VT" => summary.attribute_counts[1] += 1,
                b"vn" | b"VN" => summary.attribute_counts[2] += 1,
                b"usemtl" | b"USEMTL" => summary.last_material = Some(argument),
                b"mtllib" | b"MTLLIB" => summary.mtllib_statements.push(argument),
                b"curv" | b"surf" => summary.has_free_form = true,
                _ => {}
            }
        }
        summary
    }
}
