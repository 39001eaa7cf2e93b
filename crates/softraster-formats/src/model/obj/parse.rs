//! The second pass over a chunk of an OBJ file, which parses its statements.

use softraster::glam::{DVec3, Vec2, Vec3};
use softraster::{Color, Topology};

use crate::model::Result;
use crate::model::attributes::{flip_v, quantize_color};
use crate::model::polygon_mesh::{NO_INDEX, PrimitiveList};
use crate::model::tokenizer::Tokenizer;

/// The parameters that apply to all chunks of a file.
pub(super) struct ParseSettings {
    /// The offset that is subtracted from each position.
    pub(super) origin: DVec3,
    /// The number of positions in the whole file.
    pub(super) position_count: usize,
    /// The vertex color value that represents full intensity: 1 or 255.
    pub(super) channel_max: f64,
}

/// The geometry of one chunk. Indices are zero-based and refer to the whole file.
#[derive(Default)]
pub(super) struct ParsedChunk<'a> {
    pub(super) positions: Vec<Vec3>,
    /// One per position, up to the last position that has a color.
    pub(super) colors: Vec<Color>,
    /// The largest vertex color channel, before scaling.
    pub(super) max_channel_value: f64,
    pub(super) uvs: Vec<Vec2>,
    pub(super) normals: Vec<Vec3>,
    /// The `v`, `vt` and `vn` index of each face corner, up to the last corner that has one.
    pub(super) indices: [Vec<u32>; 3],
    pub(super) face_sizes: Vec<u32>,
    /// The run-length-encoded material of each face: a name and a face count.
    pub(super) material_runs: Vec<(&'a [u8], usize)>,
    /// Each list's material is a name.
    pub(super) lines_and_points: Vec<PrimitiveList<&'a [u8]>>,
    /// The numbers of `v`, `vt` and `vn` statements before this chunk.
    base_indices: [usize; 3],
}

impl<'a> ParsedChunk<'a> {
    /// `material` is the name of the material that is active at the start of the chunk.
    pub(super) fn parse(
        mut tokens: Tokenizer<'a>,
        base_indices: [usize; 3],
        mut material: &'a [u8],
        settings: &ParseSettings,
    ) -> Result<Self> {
        let (mut chunk, mut run_start) = (Self { base_indices, ..Self::default() }, 0);
        let tokens = &mut tokens;
        while !tokens.remaining.is_empty() {
            match tokens.next_token() {
                b"v" | b"V" => chunk.parse_vertex(tokens, settings)?,
                b"f" | b"F" | b"fo" => chunk.parse_face(tokens, settings)?,
                b"vt" | b"VT" => {
                    let [u] = tokens.expect_numbers()?;
                    let [v] = parse_optional_numbers(tokens).unwrap_or([0.0]);
                    chunk.uvs.push(flip_v([u, v]));
                }
                b"vn" | b"VN" => {
                    chunk.normals.push(DVec3::from(tokens.expect_numbers()?).as_vec3())
                }
                b"l" | b"L" => chunk.parse_list(Topology::Lines, material, tokens, settings)?,
                b"p" | b"P" => chunk.parse_list(Topology::Points, material, tokens, settings)?,
                b"usemtl" | b"USEMTL" => {
                    chunk.material_runs.push((material, chunk.face_sizes.len() - run_start));
                    (material, run_start) = (tokens.next_line(), chunk.face_sizes.len());
                    continue;
                }
                _ => {}
            }
            tokens.next_line();
        }
        chunk.material_runs.push((material, chunk.face_sizes.len() - run_start));
        Ok(chunk)
    }

    /// Parses `x y z`, optionally followed by a weight, which only curves use, or by an RGB or RGBA
    /// color.
    fn parse_vertex(&mut self, tokens: &mut Tokenizer<'_>, settings: &ParseSettings) -> Result<()> {
        let &ParseSettings { origin, channel_max, .. } = settings;
        let position = DVec3::from(tokens.expect_numbers()?) - origin;
        if let Some([r, g, b]) = parse_optional_numbers(tokens) {
            self.max_channel_value = self.max_channel_value.max(r).max(g).max(b);
            self.colors.resize(self.positions.len(), Color::WHITE);
            self.colors.push(quantize_color([r, g, b, channel_max], channel_max));
        }
        self.positions.push(position.as_vec3());
        Ok(())
    }

    fn parse_face(&mut self, tokens: &mut Tokenizer<'_>, settings: &ParseSettings) -> Result<()> {
        let first_corner = self.indices[0].len();
        while tokens.has_token() {
            let corner = self.indices[0].len();
            let [position_index, attribute_indices @ ..] = self.parse_corner(tokens, settings)?;
            self.indices[0].push(position_index);
            let attributes = self.indices[1..].iter_mut().zip(attribute_indices);
            for (indices, index) in attributes.filter(|&(_, index)| index != NO_INDEX) {
                indices.resize(corner, NO_INDEX);
                indices.push(index);
            }
        }
        self.face_sizes.push((self.indices[0].len() - first_corner) as u32);
        Ok(())
    }

    /// Parses the points of a `p` statement or the polyline of an `l` statement.
    fn parse_list(
        &mut self,
        topology: Topology,
        material: &'a [u8],
        tokens: &mut Tokenizer<'_>,
        settings: &ParseSettings,
    ) -> Result<()> {
        let mut vertices = Vec::new();
        while tokens.has_token() {
            vertices.push(self.parse_corner(tokens, settings)?[0]);
        }
        let indices = vertices.windows(topology.corners()).flatten().copied();
        match self.lines_and_points.last_mut() {
            Some(list) if (list.topology, list.material) == (topology, material) => {
                list.position_indices.extend(indices);
            }
            _ => {
                let position_indices = indices.collect();
                self.lines_and_points.push(PrimitiveList { topology, material, position_indices });
            }
        }
        Ok(())
    }

    /// Parses `v`, `v/vt`, `v//vn` or `v/vt/vn`. Only `v` must be in range: some exporters write
    /// `vt` and `vn` indices even when they omit those attributes.
    #[inline(always)]
    fn parse_corner(
        &self,
        tokens: &mut Tokenizer<'_>,
        &ParseSettings { position_count, .. }: &ParseSettings,
    ) -> Result<[u32; 3]> {
        let (start, mut indices) = (*tokens, [NO_INDEX; 3]);
        let local_counts = [self.positions.len(), self.uvs.len(), self.normals.len()];
        for (attribute, index) in indices.iter_mut().enumerate() {
            let absolute = match parse_integer(&mut tokens.remaining) {
                relative @ ..0 => {
                    (self.base_indices[attribute] + local_counts[attribute]) as i64 + relative
                }
                one_based => one_based - 1,
            };
            *index = u32::try_from(absolute).unwrap_or(NO_INDEX);
            let [b'/', rest @ ..] = tokens.remaining else { break };
            tokens.remaining = rest;
        }
        let is_token_end = matches!(tokens.remaining.first(), None | Some(..=b' ' | b'#' | b'\\'));
        if !is_token_end || indices[0] as usize >= position_count {
            return Err(start.error_expected(&format!("a vertex index from 1 to {position_count}")));
        }
        Ok(indices)
    }
}

/// Consumes `N` numbers, or nothing. A failed lookahead must not consume a stray backslash: that
/// would skip the next statement, which the scan pass has counted.
#[inline(always)]
fn parse_optional_numbers<const N: usize>(tokens: &mut Tokenizer<'_>) -> Option<[f64; N]> {
    let (mut lookahead, mut numbers) = (*tokens, [0.0; N]);
    for number in &mut numbers {
        *number = lookahead.next_number()?;
    }
    *tokens = lookahead;
    Some(numbers)
}

/// Consumes a signed decimal integer from the start of `text`. Returns 0 if there are no digits.
/// Parsing stops at 2^40, which is beyond any valid index and rules out overflow.
#[inline(always)]
fn parse_integer(text: &mut &[u8]) -> i64 {
    let (sign, mut remaining) = match *text {
        [b'-', rest @ ..] => (-1, rest),
        [b'+', rest @ ..] => (1, rest),
        rest => (1, rest),
    };
    let mut magnitude = 0;
    while let [digit @ b'0'..=b'9', rest @ ..] = remaining
        && magnitude < 1 << 40
    {
        (magnitude, remaining) = (10 * magnitude + i64::from(digit - b'0'), rest);
    }
    *text = remaining;
    sign * magnitude
}
