//! The PLY header parser.

use crate::limits::MAX_PROPERTIES;
use crate::model::error::bail;
use crate::model::tokenizer::{Tokenizer, trim_quotes};
use crate::model::{Error, Result};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Encoding {
    Ascii(LineLayout),
    LittleEndian,
    BigEndian,
}

impl Encoding {
    fn parse(mut tokens: Tokenizer<'_>) -> Result<Self> {
        let start = tokens;
        match &tokens.next_token().to_ascii_lowercase()[..] {
            b"ascii" => Ok(Self::Ascii(LineLayout::RowPerLine)),
            b"binary_little_endian" => Ok(Self::LittleEndian),
            b"binary_big_endian" => Ok(Self::BigEndian),
            _ => Err(start.error_expected("ascii, binary_little_endian or binary_big_endian")),
        }
    }
}

/// The relation between the lines and the rows of an ASCII body.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum LineLayout {
    /// One row per line, as nearly all exporters write.
    RowPerLine,
    /// Line breaks may occur between any two values, as the format allows.
    FreeForm,
    /// One row per line, but a row may omit its trailing list properties.
    OptionalLists,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ScalarType {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    F32,
    F64,
}

impl ScalarType {
    fn parse(tokens: &mut Tokenizer<'_>) -> Result<Self> {
        let start = *tokens;
        Ok(match &tokens.next_token().to_ascii_lowercase()[..] {
            b"char" | b"int8" => Self::I8,
            b"uchar" | b"uint8" => Self::U8,
            b"short" | b"int16" => Self::I16,
            b"ushort" | b"uint16" => Self::U16,
            b"int" | b"int32" => Self::I32,
            b"uint" | b"uint32" => Self::U32,
            b"int64" | b"uint64" => Self::I64,
            b"float" | b"float32" => Self::F32,
            b"double" | b"float64" => Self::F64,
            _ => return Err(start.error_expected("a type such as float or uchar")),
        })
    }

    /// Returns the size in bytes.
    pub(super) fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::F64 => 8,
        }
    }
}

pub(super) struct Property {
    /// The name, in lowercase.
    name: String,
    pub(super) value_type: ScalarType,
    /// The type of the length prefix of a list property, or `None` for a scalar property.
    pub(super) length_type: Option<ScalarType>,
}

impl Property {
    /// Parses `TYPE NAME` or `list LENGTH_TYPE TYPE NAME`.
    fn parse(tokens: &mut Tokenizer<'_>) -> Result<Self> {
        let (mut lookahead, mut length_type) = (*tokens, None);
        if lookahead.next_token().eq_ignore_ascii_case(b"list") {
            *tokens = lookahead;
            length_type = Some(ScalarType::parse(tokens)?);
        }
        let value_type = ScalarType::parse(tokens)?;
        Ok(Self { name: to_lowercase(tokens.next_token()), value_type, length_type })
    }

    #[inline]
    pub(super) fn is_list(&self) -> bool {
        self.length_type.is_some()
    }
}

pub(super) struct Element {
    /// The name, in lowercase.
    pub(super) name: String,
    /// The declared number of rows.
    pub(super) count: usize,
    pub(super) properties: Vec<Property>,
}

impl Element {
    /// Returns the property indices for the first of `name_sets` whose names are all scalars.
    pub(super) fn find_scalars<const N: usize>(
        &self,
        name_sets: &[[&str; N]],
    ) -> Option<[usize; N]> {
        name_sets.iter().find_map(|names| {
            let indices = names.map(|name| self.find_property(name, false));
            indices.iter().all(Option::is_some).then(|| indices.map(Option::unwrap_or_default))
        })
    }

    /// Returns the property index for the first of `names` that is a list.
    pub(super) fn find_list(&self, names: &[&str]) -> Option<usize> {
        names.iter().find_map(|name| self.find_property(name, true))
    }

    fn find_property(&self, name: &str, is_list: bool) -> Option<usize> {
        let mut properties = self.properties.iter();
        properties.position(|property| property.name == name && property.is_list() == is_list)
    }
}

pub(super) struct Header<'a> {
    pub(super) encoding: Encoding,
    pub(super) elements: Vec<Element>,
    /// The file names in MeshLab's `comment TextureFile` lines.
    pub(super) texture_names: Vec<&'a [u8]>,
    /// A cursor at the first byte after the header.
    pub(super) body: Tokenizer<'a>,
}

impl<'a> Header<'a> {
    pub(super) fn parse(bytes: &'a [u8]) -> Result<Self> {
        let mut tokens = Tokenizer::new(bytes.trim_ascii_start());
        if !tokens.next_token().eq_ignore_ascii_case(b"ply") {
            bail!("not a PLY file: expected the signature \"ply\"");
        }
        let has_cr_line_ends = matches!(tokens.remaining, [b'\r', next, ..] if *next != b'\n');
        let (mut encoding, mut elements) = (None, Vec::<Element>::new());
        let mut texture_names = Vec::new();
        loop {
            tokens.next_line();
            let line_start = tokens;
            match &to_lowercase(tokens.next_token())[..] {
                "format" => encoding = Some(Encoding::parse(tokens)?),
                "element" => {
                    let name = to_lowercase(tokens.next_token());
                    let count = { tokens }.next_number().filter(|&n| n >= 0.0 && n.fract() == 0.0);
                    let count = count.ok_or_else(|| tokens.error_expected("a row count"))? as usize;
                    elements.push(Element { name, count, properties: Vec::new() });
                }
                "property" => {
                    let property = Property::parse(&mut tokens)?;
                    if let Some(element) = elements.last_mut() {
                        element.properties.push(property);
                        let count = element.properties.len() as u64;
                        Error::check_count(count, MAX_PROPERTIES, "properties per element")?;
                    }
                }
                "comment" if tokens.next_token().eq_ignore_ascii_case(b"TextureFile") => {
                    texture_names.push(trim_quotes({ tokens }.next_line()));
                }
                "end_header" => break,
                _ if tokens.remaining.is_empty() => {
                    return Err(Error::CutShort("the header".to_owned()));
                }
                "" | "comment" | "obj_info" => {}
                // Some exporters write their name on a line without a keyword. After the first
                // element, an unknown line may be a corrupt property, and skipping it would
                // misalign all later values.
                _ if elements.is_empty() => {}
                _ => return Err(line_start.error_expected("element, property or end_header")),
            }
        }
        match tokens.remaining {
            // With CR line ends, a following LF is the first byte of the binary body.
            [b'\r', rest @ ..] if has_cr_line_ends => tokens.remaining = rest,
            _ => _ = tokens.next_line(),
        }
        let Some(encoding) = encoding else { bail!("header has no \"format\" line") };
        Ok(Self { encoding, elements, texture_names, body: tokens })
    }
}

fn to_lowercase(token: &[u8]) -> String {
    String::from_utf8_lossy(token).to_lowercase()
}
