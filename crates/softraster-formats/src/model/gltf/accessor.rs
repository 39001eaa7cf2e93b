//! Accessors: typed arrays in buffer views, which may be strided, quantized or sparse.

use std::borrow::Cow;

use super::asset::Asset;
use super::budget::Budget;
use super::json::{self, get_item};
use crate::message::quote_text;
use crate::model::Result;
use crate::model::error::bail;

/// The data of an accessor without a buffer view, read with a stride of 0. Fits one `MAT4`.
const ZERO_ELEMENT: [u8; 64] = [0; 64];

#[derive(Clone, Copy, PartialEq)]
enum ComponentType {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl ComponentType {
    fn from_gl_enum(value: u32) -> Result<Self> {
        Ok(match value {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            // The specification forbids `GL_INT` (5124), but exporters use it for indices.
            5124 | 5125 => Self::U32,
            5126 => Self::F32,
            _ => bail!("unknown componentType {value}"),
        })
    }

    /// Returns the size in bytes.
    fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    /// Returns the stored value that represents 1.0 in a normalized accessor.
    fn normalization_divisor(self) -> f32 {
        match self {
            Self::I8 => 127.0,
            Self::U8 => 255.0,
            Self::I16 => 32_767.0,
            Self::U16 => 65_535.0,
            Self::U32 | Self::F32 => 1.0,
        }
    }
}

/// The layout of one element of an accessor.
#[derive(Clone, Copy)]
struct ElementFormat {
    component_type: ComponentType,
    component_count: usize,
}

impl ElementFormat {
    /// Returns the size in bytes.
    fn size(self) -> usize {
        self.component_count * self.component_type.size()
    }
}

/// A bounds-checked array: `bytes` holds `count` elements, `stride` bytes apart.
pub(super) struct Accessor<'a> {
    bytes: Cow<'a, [u8]>,
    stride: usize,
    format: ElementFormat,
    is_normalized: bool,
    /// The divisor that applies to each component if `is_normalized` is set.
    normalization_divisor: f32,
    pub(super) count: usize,
    budget: &'a Budget,
}

impl Asset<'_> {
    pub(super) fn load_accessor(&self, index: usize) -> Result<Accessor<'_>> {
        let json = get_item(&self.document.accessors, index, "accessor")?;
        Accessor::from_json(self, json)
            .map_err(|error| error.with_location(format_args!("accessor {index}")))
    }

    /// Returns the bytes of buffer view `index` from `offset`, or none if `offset` is past its end.
    fn load_view_from(&self, index: usize, offset: usize) -> Result<Cow<'_, [u8]>> {
        Ok(self.load_view(index)?.get(offset..).unwrap_or_default().into())
    }
}

impl<'a> Accessor<'a> {
    /// Creates an unnormalized accessor. Fails if `bytes` is too short for `count` elements.
    fn new(
        bytes: Cow<'a, [u8]>,
        stride: usize,
        format: ElementFormat,
        count: usize,
        budget: &'a Budget,
    ) -> Result<Self> {
        let end_offset = |index: usize| index.saturating_mul(stride).saturating_add(format.size());
        if count.checked_sub(1).map_or(0, end_offset) > bytes.len() {
            bail!("{count} elements do not fit in the buffer view");
        }
        let normalization_divisor = format.component_type.normalization_divisor();
        Ok(Self {
            bytes,
            stride,
            format,
            is_normalized: false,
            normalization_divisor,
            count,
            budget,
        })
    }

    fn from_json(asset: &'a Asset<'_>, json: &json::Accessor) -> Result<Self> {
        let component_type = ComponentType::from_gl_enum(json.component_type)?;
        let component_count = match &json.r#type[..] {
            "SCALAR" => 1,
            "VEC2" => 2,
            "VEC3" => 3,
            "VEC4" => 4,
            "MAT4" => 16,
            other => {
                bail!("expected type SCALAR, VEC2, VEC3, VEC4 or MAT4, found {}", quote_text(other))
            }
        };
        let format = ElementFormat { component_type, component_count };
        let (bytes, stride) = match json.buffer_view {
            Some(view) => {
                let bytes = asset.load_view_from(view, json.byte_offset)?;
                (bytes, asset.document.buffer_views[view].byte_stride.max(format.size()))
            }
            None => (ZERO_ELEMENT[..].into(), 0),
        };
        let mut accessor = Self::new(bytes, stride, format, json.count, asset.budget)?;
        accessor.is_normalized = json.normalized;
        if let Some(sparse) = &json.sparse {
            accessor.apply_sparse(asset, sparse)?;
        }
        Ok(accessor)
    }

    /// Wraps decompressed `values` that replace the data of `json`. If the source data
    /// `is_integer`, the values are normalized as `json` specifies.
    pub(super) fn from_decoded(
        values: Vec<f32>,
        component_count: usize,
        is_integer: bool,
        json: &json::Accessor,
        budget: &'a Budget,
    ) -> Result<Self> {
        let source_type = match is_integer {
            true => ComponentType::from_gl_enum(json.component_type)?,
            false => ComponentType::F32,
        };
        let count = values.len() / component_count.max(1);
        let bytes = Cow::Owned(values.into_iter().flat_map(f32::to_le_bytes).collect());
        let format = ElementFormat { component_type: ComponentType::F32, component_count };
        Ok(Self {
            is_normalized: json.normalized,
            normalization_divisor: source_type.normalization_divisor(),
            ..Self::new(bytes, format.size(), format, count, budget)?
        })
    }

    /// Copies the elements into a tightly packed array, and substitutes the `sparse` values.
    fn apply_sparse(&mut self, asset: &'a Asset<'_>, sparse: &json::Sparse) -> Result<()> {
        let load_array = |array: &json::SparseArray, format: ElementFormat| {
            let bytes = asset.load_view_from(array.buffer_view, array.byte_offset)?;
            Self::new(bytes, format.size(), format, sparse.count, asset.budget)
        };
        let component_type = ComponentType::from_gl_enum(sparse.indices.component_type)?;
        let indices =
            load_array(&sparse.indices, ElementFormat { component_type, component_count: 1 })?;
        let (values, size) = (load_array(&sparse.values, self.format)?, self.format.size());
        self.budget.charge(self.count, size)?;
        let mut bytes = vec![0; self.count * size];
        if self.stride > 0 {
            for (index, element) in bytes.chunks_exact_mut(size).enumerate() {
                element.copy_from_slice(&self.bytes[index * self.stride..][..size]);
            }
        }
        for (index, value) in indices.read_indices()?.into_iter().zip(values.bytes.chunks(size)) {
            if index as usize >= self.count {
                bail!("sparse index {index} is out of range for {} elements", self.count);
            }
            bytes[index as usize * size..][..size].copy_from_slice(value);
        }
        (self.bytes, self.stride) = (bytes.into(), size);
        Ok(())
    }

    /// Forces normalization. Integer colors and weights are normalized even if the file omits the
    /// flag.
    pub(super) fn into_normalized(self) -> Self {
        Self { is_normalized: true, ..self }
    }

    /// Reads each element as an unsigned integer.
    pub(super) fn read_indices(&self) -> Result<Vec<u32>> {
        self.budget.charge(self.count, size_of::<u32>())?;
        let elements = (0..self.count).map(|index| &self.bytes[index * self.stride..]);
        Ok(match self.format.component_type {
            ComponentType::U8 | ComponentType::I8 => {
                elements.map(|bytes| bytes[0].into()).collect()
            }
            ComponentType::U16 | ComponentType::I16 => {
                elements.map(|bytes| u16::from_le_bytes(bytes.as_chunks().0[0]).into()).collect()
            }
            ComponentType::U32 => {
                elements.map(|bytes| u32::from_le_bytes(bytes.as_chunks().0[0])).collect()
            }
            ComponentType::F32 => bail!("indices must have an integer componentType"),
        })
    }

    /// Reads the components of all elements into one flat array.
    pub(super) fn read_components(&self) -> Result<Vec<f32>> {
        let component_count = self.format.component_count;
        self.budget.charge(self.count, component_count * size_of::<f32>())?;
        let read_element = |index: usize| {
            let element = &self.bytes[index * self.stride..];
            (0..component_count).map(move |i| self.read_component(element, i))
        };
        Ok((0..self.count).flat_map(read_element).collect())
    }

    /// Reads all elements. See [`Accessor::gather_elements`].
    pub(super) fn read_elements<const N: usize, T: From<[f32; N]>>(&self) -> Result<Vec<T>> {
        self.gather_elements(0..self.count)
    }

    /// Reads the elements at `indices`, which must be in range, as `N` components each. Absent
    /// components are 1, the default for alpha and for tangent handedness.
    pub(super) fn gather_elements<const N: usize, T: From<[f32; N]>>(
        &self,
        indices: impl ExactSizeIterator<Item = usize>,
    ) -> Result<Vec<T>> {
        self.budget.charge(indices.len(), size_of::<T>())?;
        let read_element = |index: usize| {
            let (element, count) =
                (&self.bytes[index * self.stride..], self.format.component_count);
            std::array::from_fn(|i| if i < count { self.read_component(element, i) } else { 1.0 })
                .into()
        };
        Ok(indices.map(read_element).collect())
    }

    #[inline(always)]
    fn read_component(&self, element: &[u8], i: usize) -> f32 {
        let value = match self.format.component_type {
            ComponentType::F32 => f32::from_le_bytes(element.as_chunks().0[i]),
            ComponentType::I8 => element[i].cast_signed().into(),
            ComponentType::U8 => element[i].into(),
            ComponentType::I16 => i16::from_le_bytes(element.as_chunks().0[i]).into(),
            ComponentType::U16 => u16::from_le_bytes(element.as_chunks().0[i]).into(),
            ComponentType::U32 => u32::from_le_bytes(element.as_chunks().0[i]) as f32,
        };
        match self.is_normalized && self.normalization_divisor > 1.0 {
            true => (value / self.normalization_divisor).max(-1.0),
            false => value,
        }
    }
}
