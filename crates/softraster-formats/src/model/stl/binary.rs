//! Binary STL.

use std::io::Read;

use softraster::Color;
use softraster::glam::Vec3;

use super::Facets;
use crate::model::defaults::default_material;
use crate::model::error::bail;
use crate::model::origin::recenter_positions;
use crate::model::{Error, Result};

/// The byte length of the header: an 80-byte title and a `u32` facet count.
pub(super) const HEADER_LEN: usize = 84;
/// The byte length of a facet: a normal and three vertices as `f32`, and a `u16` attribute word.
const FACET_LEN: usize = 50;
/// The number of facets read per I/O call.
const BLOCK_LEN: usize = 2048;

#[derive(Clone, Copy)]
pub(super) struct Header<'a>(pub(super) &'a [u8; HEADER_LEN]);

impl Header<'_> {
    pub(super) fn facet_count(self) -> u32 {
        let &[.., a, b, c, d] = self.0;
        u32::from_le_bytes([a, b, c, d])
    }

    pub(super) fn expected_file_len(self) -> u64 {
        HEADER_LEN as u64 + FACET_LEN as u64 * u64::from(self.facet_count())
    }

    /// Returns the color that follows `COLOR=` in the title of a Materialise file.
    fn default_color(self) -> Option<Color> {
        let offset = memchr::memmem::find(self.0, b"COLOR=")?;
        self.0[offset + 6..].first_chunk().map(|&[r, g, b]| Color::rgb(r, g, b))
    }
}

/// Returns the number of facets to read from `body`, whose length may disagree with the header. A
/// streaming writer may leave a placeholder count, and other writers pad the end of the file.
pub(super) fn infer_facet_count(header: Header<'_>, body: &[u8]) -> Result<usize> {
    let (declared, actual) = (header.facet_count() as usize, body.len() / FACET_LEN);
    if actual < declared && !body.len().is_multiple_of(FACET_LEN) {
        return Err(Error::CutShort(format!("facet {} of {declared}", actual + 1)));
    } else if actual < declared && declared != u32::MAX as usize {
        bail!("expected {declared} facets, found {actual}; copy or export the file again");
    }
    let trailing = body.get(declared.saturating_mul(FACET_LEN)..).unwrap_or_default();
    let has_trailing_facets = trailing.len().is_multiple_of(FACET_LEN)
        && trailing.iter().any(|&byte| byte != trailing[0]);
    Ok(if declared == 0 || has_trailing_facets { actual } else { declared.min(actual) })
}

pub(super) fn read_facets(header: Header<'_>, body: &mut dyn Read, count: usize) -> Result<Facets> {
    let mut positions = Vec::with_capacity(3 * count);
    let mut attribute_words = Vec::with_capacity(count);
    let mut block = vec![[0; FACET_LEN]; BLOCK_LEN.min(count)];
    while attribute_words.len() < count {
        block.truncate(count - attribute_words.len());
        body.read_exact(block.as_flattened_mut())?;
        for facet in &block {
            let floats = facet.as_chunks().0;
            let read_vec3 =
                |i: usize| Vec3::from([0, 1, 2].map(|j| f32::from_le_bytes(floats[i + j])));
            positions.extend([read_vec3(3), read_vec3(6), read_vec3(9)]);
            attribute_words.push(u16::from_le_bytes([facet[48], facet[49]]));
        }
    }
    let origin = recenter_positions(&mut positions);
    Ok(Facets { origin, positions, colors: decode_colors(header, &attribute_words) })
}

/// Decodes facet colors with five bits per channel from the attribute `words`.
///
/// | Layout | Title | Low bits | Bit 15 |
/// | --- | --- | --- | --- |
/// | Materialise | has `COLOR=` and a default color | red | set for the default color |
/// | MeshLab | as Materialise | red | always set |
/// | VisCAM | no `COLOR=` | blue | clear for no color |
fn decode_colors(header: Header<'_>, words: &[u16]) -> Vec<Color> {
    let default = header.default_color();
    let is_meshlab = words.iter().all(|&word| word >> 15 == 1)
        && words.windows(2).any(|pair| pair[0] != pair[1]);
    let decode = |word: u16| {
        let [low, g, high] = [0, 5, 10].map(|shift| (((word >> shift & 31) * 255 + 15) / 31) as u8);
        match (default, word >> 15) {
            (Some(_), flag) if flag == 0 || is_meshlab => Some(Color::rgb(low, g, high)),
            (None, 1) => Some(Color::rgb(high, g, low)),
            _ => None,
        }
    };
    let Some(&first) = words.first() else { return Vec::new() };
    if words.iter().all(|&word| word == first) {
        // A constant 0x0000 or 0xFFFF means that the writer did not use the field.
        let color = decode(first).filter(|_| first != 0 && first != u16::MAX).or(default);
        return Vec::from_iter(color);
    } else if words.iter().all(|&word| decode(word).is_none()) {
        return Vec::from_iter(default);
    }
    let default = default.unwrap_or(Color::from_linear(default_material(false).color));
    words.iter().map(|&word| decode(word).unwrap_or(default)).collect()
}
