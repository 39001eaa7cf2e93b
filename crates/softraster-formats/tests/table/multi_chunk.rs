//! Tables that span multiple chunks.

use crate::*;

/// Generates 40,000 rows with quoted line breaks. Every 1,000th row has a missing coordinate.
fn generate_large_table(line_break: &str) -> String {
    let format_row = |i: usize| match i % 1000 {
        999 => format!("?,1,a{line_break}"),
        _ => format!("{i},-{i}.5,\"{}{line_break}5,6,\"\"\"{line_break}", "note ".repeat(i % 30)),
    };
    format!("x,y,note{line_break}{}", String::from_iter((0..40_000).map(format_row)))
}

#[test]
fn result_is_independent_of_gzip_memory_budget_and_thread_count() {
    let expected =
        (0..40_000).filter(|i| i % 1000 < 999).map(|i| [f64::from(i), -0.5 - f64::from(i)]);
    for (line_break, thread_count, memory) in
        [("\n", 1, usize::MAX), ("\r\n", 3, 200_000), ("\r", 2, 0)]
    {
        let mut bytes = generate_large_table(line_break).into_bytes();
        if thread_count == 3 {
            let mut encoder =
                flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
            std::io::Write::write_all(&mut encoder, &bytes).unwrap();
            bytes = encoder.finish().unwrap();
            assert!(Table::read(&bytes[..bytes.len() - 99], &options_with_columns("")).is_err());
        }
        let mut options = options_with_columns("");
        options.memory = memory;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(thread_count).build().unwrap();
        let table = pool.install(|| Table::read(&bytes[..], &options)).unwrap();
        assert!(table.blocks().len() > 2 && table.rows == 40_000);
        assert!(
            collect_vertices(&table).into_iter().filter(|[x, _]| !x.is_nan()).eq(expected.clone())
        );
        assert_eq!(table.bad_rows, Some(Faults { count: 40, first_line: 2000 }));
        assert_eq!(table.axes.map(|axis| axis.range), [[0.0, 39_998.0], [-39_998.5, -0.5]]);

        let unclosed_quote =
            format!("{}1,2,\"a{line_break}3,4,b", generate_large_table(line_break));
        assert!(read_error_message(&unclosed_quote, "").starts_with("line 79962: a quote"));
    }
}

#[test]
fn rows_after_sample_resolve_or_contradict_format() {
    let text = format!("x,y\n{}", "02/01/1970,1\n".repeat(100_000));
    assert!(read_error_message(&text, "").starts_with("line 2: \"02/01/1970\" could have"));
    let mut options = options_with_columns("");
    options.memory = 0;
    let table = Table::read(format!("{text}13/01/1970,1").as_bytes(), &options).unwrap();
    assert!(table.axes[0].has_dates && table.axes[0].range == [86_400.0, 12.0 * 86_400.0]);
    assert_eq!(collect_vertices(&table)[..100_000], vec![[86_400.0, 1.0]; 100_000]);

    let conflicting = format!("x|y\n{}1.234,5|1", "1.234|1\n".repeat(300));
    assert!(
        read_error_message(&conflicting, "").starts_with("line 2: \"1.234\" could have a decimal")
    );
}

#[test]
fn rejects_row_exceeding_length_limit() {
    let infinite_stream = std::io::Read::chain(&b"x,y\n1,2\n3,"[..], std::io::repeat(b'a'));
    let message = Table::read(infinite_stream, &options_with_columns("")).unwrap_err().to_string();
    assert_eq!(message, "line 3: a row is longer than the limit of 64 MiB");
}
