//! STL, ASCII and binary. Facet normals are often zero or wrong, so they are ignored.

mod ascii;
mod binary;

use std::io::Read;

use softraster::glam::{DVec3, Vec3};
use softraster::{Color, Mesh, Node, Topology};

use super::defaults::{default_material, with_default_normals};
use super::{Contents, Model, ReadContext, Result, Warning};
use binary::{HEADER_LEN, Header};

/// A triangle soup.
struct Facets {
    /// The origin that `positions` are relative to.
    origin: DVec3,
    /// Three per facet.
    positions: Vec<Vec3>,
    /// One per facet, one for the whole mesh, or none.
    colors: Vec<Color>,
}

/// `len` is the byte length of `stream`, or 0 if unknown.
pub(super) fn read_model(
    stream: &mut (dyn Read + Send),
    len: u64,
    context: &ReadContext<'_>,
) -> Result<Model> {
    let mut prefix = Vec::new();
    stream.take(HEADER_LEN as u64).read_to_end(&mut prefix)?;
    let facets = match prefix.first_chunk().map(Header) {
        // A well-formed binary file is streamed, because the file is larger than its mesh.
        Some(header) if header.expected_file_len() == len => {
            binary::read_facets(header, stream, header.facet_count() as usize)?
        }
        _ => {
            let contents = Contents::read_model_file(&mut prefix.as_slice().chain(stream), len)?;
            parse_facets(&contents.bytes, context)?
        }
    };
    facets.into_node().map(Model::from_node)
}

fn parse_facets(bytes: &[u8], context: &ReadContext<'_>) -> Result<Facets> {
    match bytes.split_first_chunk() {
        Some((header, body)) if !is_ascii_stl(bytes) => {
            let facet_count = binary::infer_facet_count(Header(header), body)?;
            binary::read_facets(Header(header), &mut &*body, facet_count)
        }
        _ => {
            if ascii::lacks_endsolid(bytes) {
                context.warn(Warning::Unfinished);
            }
            ascii::parse_facets(bytes)
        }
    }
}

/// A binary file may also start with "solid", but its facet count contains a byte below TAB, which
/// text does not. Because a solid's name may be padded with NUL, keywords are checked too.
fn is_ascii_stl(bytes: &[u8]) -> bool {
    let prefix = bytes[..bytes.len().min(1024)].to_ascii_lowercase();
    let body = &prefix[HEADER_LEN.min(prefix.len())..];
    let has_keyword = |keyword: &[u8]| memchr::memmem::find(body, keyword).is_some();
    !prefix.iter().any(|&byte| byte < b'\t') || has_keyword(b"vertex") && has_keyword(b"loop")
}

impl Facets {
    fn into_node(self) -> Result<Node> {
        let mut mesh = Mesh::new(Topology::Triangles, self.positions);
        let mut material = default_material(!self.colors.is_empty());
        match self.colors[..] {
            [] => {}
            [color] => material.color = color.to_linear(),
            _ => {
                let vertex_colors = self.colors.into_iter().flat_map(|color| [color; 3]);
                mesh = mesh.with_colors(vertex_colors.collect())?;
            }
        }
        Ok(Node::new(with_default_normals(mesh)?, material).at(self.origin))
    }
}
