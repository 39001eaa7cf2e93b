//! Fuzzes the GeoJSON reader, with attribute values from the property `a`.
#![no_main]

use softraster_formats::map::{Map, Options};
use softraster_fuzz::{assert_valid_message, init_single_thread};

libfuzzer_sys::fuzz_target!(init: init_single_thread(), |bytes: &[u8]| {
    let mut options = Options::default();
    options.attribute.name = Some("a".to_owned());
    options.attribute.is_optional = bytes.len().is_multiple_of(2);
    match Map::read(bytes, &options) {
        Ok(map) => {
            let mut rings = map.polygons.iter().flat_map(|polygon| &polygon.shape);
            assert!(rings.all(|ring| ring.first() == ring.last()));
        }
        Err(error) => assert_valid_message(error),
    }
});
