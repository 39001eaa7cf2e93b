//! The arguments of the MTL texture statements, such as `map_Kd`.

use std::path::{Path, PathBuf};

use softraster::glam::{Affine2, DVec2, vec2};
use softraster::shader::TextureMap;
use softraster::{MaterialMap, Wrap};

use crate::model::tokenizer::{Tokenizer, trim_quotes};

/// An image file that an MTL file refers to.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct ImageReference {
    pub(super) name: Vec<u8>,
    /// The directory of the MTL file.
    pub(super) directory: PathBuf,
}

pub(super) struct TextureStatement {
    pub(super) image: ImageReference,
    /// The `-o` option.
    offset: DVec2,
    /// The `-s` option.
    scale: DVec2,
    /// The `-clamp` option.
    is_clamped: bool,
    /// The `-bm` option.
    pub(super) bump_multiplier: f64,
}

impl TextureStatement {
    /// Parses a file name, which may contain spaces, with options before or after it. Returns
    /// `None` if `line` names no file.
    pub(super) fn parse(line: &[u8], directory: &Path) -> Option<Self> {
        let (mut offset, mut scale) = (DVec2::ZERO, DVec2::ONE);
        let (mut is_clamped, mut bump_multiplier) = (false, 1.0);
        let mut tokens = Tokenizer::new(line);
        let parse_uv = |tokens: &mut Tokenizer<'_>, default: f64| {
            let [u, v, _w] = [(); 3].map(|()| tokens.next_number().unwrap_or(default));
            DVec2::new(u, v)
        };
        // The name extends from the first token that is not an option to the last such token.
        let (mut name_start, mut name_end) = (None, 0);
        while tokens.has_token() {
            let token_start = line.len() - tokens.remaining.len();
            match tokens.next_token() {
                b"-o" => offset = parse_uv(&mut tokens, 0.0),
                b"-s" => scale = parse_uv(&mut tokens, 1.0),
                b"-t" | b"-mm" => _ = parse_uv(&mut tokens, 0.0),
                b"-clamp" => is_clamped = tokens.next_token() == b"on",
                b"-bm" => bump_multiplier = tokens.next_number().unwrap_or(1.0),
                b"-blendu" | b"-blendv" | b"-boost" | b"-cc" | b"-imfchan" | b"-texres"
                | b"-type" | b"-colorspace" => _ = tokens.next_token(),
                token => {
                    name_start.get_or_insert(token_start);
                    name_end = token_start + token.len();
                }
            }
        }
        let name = parse_file_name(&line[name_start?..name_end]);
        // Blender writes "." for an image that has no file.
        if matches!(name, b"" | b".") {
            return None;
        }
        let image = ImageReference { name: name.to_owned(), directory: directory.to_owned() };
        Some(Self { image, offset, scale, is_clamped, bump_multiplier })
    }

    /// Combines `texture` with this statement's wrap mode and texture coordinate transform.
    pub(super) fn bind_texture(&self, texture: &TextureMap) -> MaterialMap {
        let wrap = if self.is_clamped { Wrap::Clamp } else { Wrap::Repeat };
        let (scale, offset) = (self.scale.as_vec2(), self.offset.as_vec2());
        // The options assume a bottom-left origin, and the mesh's coordinates have a top-left one.
        let translation = vec2(offset.x, 1.0 - scale.y - offset.y);
        let transform = Affine2::from_translation(translation) * Affine2::from_scale(scale);
        MaterialMap { transform, ..texture.clone().with_wrap(wrap, wrap).into() }
    }
}

/// Returns `text` without a trailing comment or enclosing quotes.
pub(super) fn parse_file_name(text: &[u8]) -> &[u8] {
    trim_quotes(&text[..memchr::memmem::find(text, b" # ").unwrap_or(text.len())])
}
