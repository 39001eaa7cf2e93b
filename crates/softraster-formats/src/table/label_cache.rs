//! A per-chunk cache of color and category cells, so that each distinct cell is decoded once.

use std::sync::Mutex;

use encoding_rs::Encoding;
use foldhash::HashMap;
use softraster::Color;

use super::Error;
use super::rows::decode_cell;
use crate::attribute::CategoryInterner;

/// Maps the raw cells of one column to attribute values.
pub(super) struct LabelCache<'a> {
    legacy_encoding: &'static Encoding,
    values: HashMap<&'a [u8], f64>,
    /// The raw cell and row count of each category, by chunk-local index.
    categories: Vec<(&'a [u8], usize)>,
}

impl<'a> LabelCache<'a> {
    pub(super) fn new(legacy_encoding: &'static Encoding) -> Self {
        Self { legacy_encoding, values: HashMap::default(), categories: Vec::new() }
    }

    /// Returns the packed color of `cell`, or NaN if `cell` is not a CSS color.
    pub(super) fn parse_color(&mut self, cell: &'a [u8]) -> f64 {
        *self.values.entry(cell).or_insert_with(|| {
            let cell = decode_cell(cell, self.legacy_encoding);
            // A short integer such as 100 is more likely a code than a hex color without its `#`.
            let is_code = cell.len() < 6 && cell.parse::<u32>().is_ok();
            let color = cell.parse::<Color>().ok().filter(|_| !is_code);
            color.map_or(f64::NAN, |color| color.to_u32().into())
        })
    }

    /// Counts one occurrence of the category `cell`, and returns its chunk-local index.
    pub(super) fn intern_category(&mut self, cell: &'a [u8]) -> f64 {
        let index = *self.values.entry(cell).or_insert_with(|| {
            self.categories.push((cell, 0));
            (self.categories.len() - 1) as f64
        });
        self.categories[index as usize].1 += 1;
        index
    }

    /// Adds the chunk's categories to `interner`, and replaces the chunk-local indices in `values`
    /// with table-wide indices.
    pub(super) fn remap_to_global(
        &self,
        interner: &Mutex<CategoryInterner>,
        values: &mut [f64],
    ) -> Result<(), Error> {
        let global_indices: Vec<f64> = {
            let mut interner = interner.lock().expect("interning does not panic");
            let categories = self.categories.iter();
            let indices = categories.map(|&(cell, count)| {
                interner.intern(&decode_cell(cell, self.legacy_encoding), count)
            });
            indices.collect::<Result<_, _>>().map_err(|_| Error::TooManyCategories)?
        };
        for value in values.iter_mut().filter(|value| !value.is_nan()) {
            *value = global_indices[*value as usize];
        }
        Ok(())
    }
}
