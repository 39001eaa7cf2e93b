//! Fuzzes the table reader. The first input byte is a bit field that selects the options.
#![no_main]

use softraster_formats::table::{DateOrder, DecimalMark, Options, Table};
use softraster_fuzz::{assert_valid_message, init_single_thread};

libfuzzer_sys::fuzz_target!(init: init_single_thread(), |bytes: &[u8]| {
    let Some((&option_bits, text)) = bytes.split_first() else { return };
    let is_bit_set = |bit: u8| option_bits >> bit & 1 == 1;
    let mut options = Options::default();
    options.columns = (1..=2 * (option_bits & 3)).map(|number| number.to_string()).collect();
    options.attribute.name = is_bit_set(2).then(|| "3".to_owned());
    options.group = is_bit_set(3).then(|| "4".to_owned());
    options.decimal_mark = is_bit_set(4).then_some(DecimalMark::Comma);
    options.date_order = is_bit_set(5).then_some(DateOrder::Ymd);
    options.attribute.is_categorical = !is_bit_set(6);
    options.has_header = is_bit_set(7).then_some(true);
    match Table::read(text, &options) {
        Ok(table) => {
            let vertex_count: usize =
                table.blocks().map(|block| block.unwrap().vertices.len()).sum();
            assert_eq!(vertex_count, table.rows * table.vertices_per_row);
        }
        Err(error) => assert_valid_message(error),
    }
});
