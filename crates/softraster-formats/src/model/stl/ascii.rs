//! ASCII STL.

use rayon::prelude::*;
use softraster::glam::DVec3;

use super::Facets;
use crate::model::attributes::subsample;
use crate::model::error::try_collect_ordered;
use crate::model::origin::{SAMPLE_COUNT, estimate_origin};
use crate::model::polygon::{Triangulator, check_polygon_size};
use crate::model::tokenizer::Tokenizer;
use crate::model::{Error, Result};

/// Returns whether no `endsolid` follows the last vertex, within the final 4 KiB of `text`.
pub(super) fn lacks_endsolid(text: &[u8]) -> bool {
    let suffix = text[text.len().saturating_sub(4096)..].to_ascii_lowercase();
    let find_last = |keyword: &[u8]| memchr::memmem::rfind(&suffix, keyword);
    find_last(b"endsolid").max(find_last(b"end solid")) < find_last(b"vertex ")
}

/// Parses chunks of `text` in parallel, then triangulates each loop, which may have any size.
pub(super) fn parse_facets(text: &[u8]) -> Result<Facets> {
    let chunks = Tokenizer::new(text).split_chunks().into_par_iter().map(parse_vertices);
    let chunks = try_collect_ordered(chunks)?;
    let origin =
        estimate_origin(chunks.iter().flat_map(|chunk| subsample(chunk, SAMPLE_COUNT).flatten()));
    let (mut positions, mut polygon) = (Vec::new(), Vec::new());
    let mut triangulator = Triangulator::default();
    for vertex in chunks.into_iter().flatten() {
        match vertex {
            Some(vertex) => polygon.push(vertex - origin),
            None => {
                check_polygon_size(polygon.len())?;
                let indices = triangulator.triangulate(polygon.iter().copied());
                positions.extend(indices.iter().map(|&index| polygon[index as usize].as_vec3()));
                polygon.clear();
            }
        }
    }
    if !polygon.is_empty() {
        return Err(Error::CutShort(format!("facet {}", positions.len() / 3 + 1)));
    }
    Ok(Facets { origin, positions, colors: Vec::new() })
}

/// Returns the vertices in one chunk, with `None` as the terminator of each loop.
fn parse_vertices(mut tokens: Tokenizer<'_>) -> Result<Vec<Option<DVec3>>> {
    let mut vertices = Vec::new();
    while !tokens.remaining.is_empty() {
        let token = tokens.next_token();
        let is_keyword = |keyword: &[u8]| token.eq_ignore_ascii_case(keyword);
        if is_keyword(b"vertex") {
            vertices.push(Some(tokens.expect_numbers()?.into()));
        } else if is_keyword(b"endloop") || is_keyword(b"endfacet") || is_keyword(b"end") {
            vertices.extend(matches!(vertices.last(), None | Some(Some(_))).then_some(None));
        } else if is_keyword(b"solid") || is_keyword(b"endsolid") {
            // The solid's name may contain keywords, and the first facet may be on the same line.
            while tokens.has_token() && !tokens.next_token().eq_ignore_ascii_case(b"loop") {}
        } else if token.is_empty() {
            tokens.next_line();
        }
    }
    Ok(vertices)
}
