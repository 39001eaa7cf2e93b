//! Parallel decoding of the rows of a PLY element, in any encoding.

use rayon::prelude::*;

use super::header::{Element, Encoding, LineLayout, Property, ScalarType};
use crate::message::quote_text;
use crate::model::error::try_collect_ordered;
use crate::model::tokenizer::Tokenizer;
use crate::model::{Error, Result};

/// The number of rows in one parallel task.
const BATCH_LEN: usize = 4096;

/// The values of one row. `f64` represents every scalar type exactly, except large 64-bit integers.
pub(super) struct Row {
    /// One per property: the value of a scalar, or the length of a list.
    pub(super) scalars: Vec<f64>,
    /// One per property: the items of a list, or empty for a scalar.
    pub(super) lists: Vec<Vec<f64>>,
}

/// The undecoded rows of one element, split into batches.
pub(super) struct ElementRows<'a> {
    pub(super) element: &'a Element,
    encoding: Encoding,
    batch_starts: Vec<Tokenizer<'a>>,
}

impl<'a> ElementRows<'a> {
    /// Advances `body` past the rows of `element`, and records where each batch starts. Memory use
    /// follows the rows that are present, not the declared count.
    pub(super) fn scan(
        element: &'a Element,
        encoding: Encoding,
        body: &mut Tokenizer<'a>,
    ) -> Result<Self> {
        let mut rows = Self { element, encoding, batch_starts: Vec::new() };
        let count = if element.properties.is_empty() { 0 } else { element.count };
        let truncated_at = |row: usize| {
            Error::CutShort(format!("{} {} of {count}", quote_text(&element.name), row + 1))
        };
        // Binary rows without list properties have a fixed stride.
        let fixed_size =
            |property: &Property| (!property.is_list()).then(|| property.value_type.size());
        let stride = element.properties.iter().map(fixed_size).sum::<Option<usize>>();
        let stride = stride.filter(|_| !matches!(encoding, Encoding::Ascii(_)));
        for first_row in (0..count).step_by(BATCH_LEN) {
            rows.batch_starts.push(*body);
            let mut batch = first_row..count.min(first_row + BATCH_LEN);
            match stride {
                Some(stride) => {
                    let available_rows = body.remaining.len() / stride;
                    let rest = body.remaining.get(stride * batch.len()..);
                    body.remaining =
                        rest.ok_or_else(|| truncated_at(first_row + available_rows))?;
                }
                None => {
                    batch
                        .try_for_each(|row| rows.skip_row(body).ok_or_else(|| truncated_at(row)))?;
                }
            }
        }
        Ok(rows)
    }

    /// Advances `body` past one row. Returns `None` if the row is truncated.
    #[inline]
    fn skip_row(&self, body: &mut Tokenizer<'_>) -> Option<()> {
        match self.encoding {
            Encoding::Ascii(LineLayout::FreeForm) => return self.skip_free_form_row(body),
            Encoding::Ascii(_) => return skip_to_token(body).then(|| _ = body.next_line()),
            _ => {}
        }
        let mut skip_len = 0_usize;
        for property in &self.element.properties {
            let mut value_count = 1;
            if let Some(length_type) = property.length_type {
                body.remaining = body.remaining.get(std::mem::take(&mut skip_len)..)?;
                value_count = self.read_binary(length_type, &mut body.remaining)? as usize;
            }
            skip_len =
                skip_len.checked_add(value_count.checked_mul(property.value_type.size())?)?;
        }
        body.remaining = body.remaining.get(skip_len..)?;
        Some(())
    }

    fn skip_free_form_row(&self, body: &mut Tokenizer<'_>) -> Option<()> {
        for property in &self.element.properties {
            let value = read_free_form_number(body)?;
            let item_count = if property.is_list() { value as usize } else { 0 };
            (0..item_count).try_for_each(|_| read_free_form_number(body).map(drop))?;
        }
        Some(())
    }

    /// Folds each batch of rows into a `T` in parallel, and returns the results in file order.
    pub(super) fn fold_batches<T: Default + Send>(
        &self,
        accumulate: impl Fn(&mut T, &Row) + Sync,
    ) -> Result<Vec<T>> {
        try_collect_ordered((0..self.batch_starts.len()).into_par_iter().map(|batch| {
            let mut accumulator = T::default();
            self.visit_batch(batch, BATCH_LEN, |row| accumulate(&mut accumulator, row))?;
            Ok(accumulator)
        }))
    }

    /// Visits about `count` rows, taken from evenly spaced batches.
    pub(super) fn visit_sample(&self, count: usize, mut visit: impl FnMut(&Row)) -> Result<()> {
        let batch_count = self.batch_starts.len();
        let mut batches = (0..batch_count).step_by(batch_count / count + 1);
        let rows_per_batch = count / batches.len().max(1);
        batches.try_for_each(|batch| self.visit_batch(batch, rows_per_batch, &mut visit))
    }

    /// Decodes and visits at most the first `max_rows` rows of `batch`.
    fn visit_batch(
        &self,
        batch: usize,
        max_rows: usize,
        mut visit: impl FnMut(&Row),
    ) -> Result<()> {
        let (property_count, mut tokens) =
            (self.element.properties.len(), self.batch_starts[batch]);
        let mut row =
            Row { scalars: vec![0.0; property_count], lists: vec![Vec::new(); property_count] };
        for _ in 0..max_rows.min(self.element.count - batch * BATCH_LEN) {
            // Only a line-based row can lack values: `scan` has validated the other encodings.
            match self.encoding {
                Encoding::Ascii(LineLayout::FreeForm) => {
                    self.fill_row(&mut row, |_, _| read_free_form_number(&mut tokens));
                }
                Encoding::Ascii(layout) => {
                    skip_to_token(&mut tokens);
                    self.fill_row(&mut row, |_, is_length| {
                        let is_optional = is_length && layout == LineLayout::OptionalLists;
                        let number = tokens.next_number();
                        number.or_else(|| (is_optional && !tokens.has_token()).then_some(0.0))
                    })
                    .ok_or_else(|| tokens.error_expected("a number"))?;
                    tokens.next_line();
                }
                Encoding::LittleEndian | Encoding::BigEndian => {
                    self.fill_row(&mut row, |scalar_type, _| {
                        self.read_binary(scalar_type, &mut tokens.remaining)
                    });
                }
            }
            visit(&row);
        }
        Ok(())
    }

    /// Fills `row` from `read_value`, whose arguments are the value's type and whether the value is
    /// the length of a list.
    #[inline(always)]
    fn fill_row(
        &self,
        row: &mut Row,
        mut read_value: impl FnMut(ScalarType, bool) -> Option<f64>,
    ) -> Option<()> {
        let slots = row.scalars.iter_mut().zip(&mut row.lists);
        for (property, (scalar, list)) in self.element.properties.iter().zip(slots) {
            let first_type = property.length_type.unwrap_or(property.value_type);
            *scalar = read_value(first_type, property.is_list())?;
            if property.is_list() {
                list.clear();
                for _ in 0..*scalar as usize {
                    list.push(read_value(property.value_type, false)?);
                }
            }
        }
        Some(())
    }

    /// Consumes one value from the start of `bytes`, in the file's byte order.
    #[inline(always)]
    fn read_binary(&self, scalar_type: ScalarType, bytes: &mut &[u8]) -> Option<f64> {
        macro_rules! read_as {
            ($type:ty) => {{
                let (&value, rest) = bytes.split_first_chunk()?;
                *bytes = rest;
                match self.encoding {
                    Encoding::BigEndian => <$type>::from_be_bytes(value) as f64,
                    _ => <$type>::from_le_bytes(value) as f64,
                }
            }};
        }
        Some(match scalar_type {
            ScalarType::I8 => read_as!(i8),
            ScalarType::U8 => read_as!(u8),
            ScalarType::I16 => read_as!(i16),
            ScalarType::U16 => read_as!(u16),
            ScalarType::I32 => read_as!(i32),
            ScalarType::U32 => read_as!(u32),
            ScalarType::I64 => read_as!(i64),
            ScalarType::F32 => read_as!(f32),
            ScalarType::F64 => read_as!(f64),
        })
    }
}

/// Consumes the next number, which may be on a later line.
fn read_free_form_number(tokens: &mut Tokenizer<'_>) -> Option<f64> {
    skip_to_token(tokens).then(|| tokens.next_number())?
}

/// Skips blank lines and comments. Returns `false` at the end of the file.
pub(super) fn skip_to_token(tokens: &mut Tokenizer<'_>) -> bool {
    while !tokens.has_token() || tokens.remaining.starts_with(b"comment") {
        if tokens.remaining.is_empty() {
            return false;
        }
        tokens.next_line();
    }
    true
}
