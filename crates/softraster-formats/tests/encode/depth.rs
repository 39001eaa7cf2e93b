//! Depth maps.

use std::assert_matches;

use softraster_formats::FileFormat;
use softraster_formats::encode::{Error, write_depth};

/// Three columns and two rows.
const DISTANCES: [f32; 6] = [0.0, 0.001, 1.5, 2.25, 100.0, 1e9];

/// Encodes [`DISTANCES`], and asserts that `f32` and `f64` input give the same bytes.
fn encode_depth(format: FileFormat) -> Vec<u8> {
    let (mut from_f32, mut from_f64) = (Vec::new(), Vec::new());
    write_depth(&mut from_f32, format, &DISTANCES, (3, 2), 0.01).unwrap();
    write_depth(&mut from_f64, format, &DISTANCES.map(f64::from), (3, 2), 0.01).unwrap();
    assert_eq!(from_f32, from_f64);
    from_f32
}

fn parse_floats(bytes: &[u8]) -> Vec<f32> {
    bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect()
}

#[test]
fn npy_has_aligned_header_and_top_row_first() {
    let bytes = encode_depth(FileFormat::Npy);
    let header_end = 10 + usize::from(u16::from_le_bytes([bytes[8], bytes[9]]));
    assert!(bytes.starts_with(b"\x93NUMPY\x01\x00") && header_end % 64 == 0);
    let header = str::from_utf8(&bytes[10..header_end]).unwrap().strip_suffix('\n').unwrap();
    assert_eq!(header.trim_end(), "{'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }");
    assert_eq!(parse_floats(&bytes[header_end..]), DISTANCES);
}

#[test]
fn pfm_has_bottom_row_first() {
    let bytes = encode_depth(FileFormat::Pfm);
    let values = parse_floats(bytes.strip_prefix(b"Pf\n3 2\n-1.0\n").unwrap());
    assert_eq!(values, [&DISTANCES[3..], &DISTANCES[..3]].concat());
}

#[test]
fn png_reserves_zero_for_no_surface_and_saturates() {
    let decoded = image::load_from_memory(&encode_depth(FileFormat::Png)).unwrap();
    assert_eq!(**decoded.as_luma16().unwrap(), [0, 1, 150, 225, 10_000, 65_535]);
}

#[test]
fn write_depth_rejects_invalid_size_and_format() {
    let write = |format, size| write_depth(Vec::new(), format, &DISTANCES, size, 1.0);
    assert_matches!(write(FileFormat::Npy, (2, 2)), Err(Error::DepthLength { len: 6, .. }));
    assert_matches!(write(FileFormat::Pfm, (0, 6)), Err(Error::EmptyImage { .. }));
    assert_matches!(write(FileFormat::Gif, (3, 2)), Err(Error::UnsupportedFormat(_)));
}
