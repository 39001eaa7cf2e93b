//! Structure-of-arrays (SoA) storage.
//!
//! Primitive setup is branchless scalar code, which a single draw call runs directly. A batch runs
//! the same code in a loop from one SoA chunk to another, and the compiler auto-vectorizes that
//! loop.

/// The number of values in an SoA chunk: one per bit of a `u64` mask.
pub const SOA_CHUNK_LEN: usize = 64;

/// A type for which [`SOA_CHUNK_LEN`] values can be stored as one array (column) per scalar field.
pub trait Soa: Copy {
    /// The SoA storage for [`SOA_CHUNK_LEN`] values.
    type Columns: Copy;
    /// Storage with every scalar set to zero.
    const ZEROS: Self::Columns;

    /// Reads the value at `index` from `columns`.
    fn get(columns: &Self::Columns, index: usize) -> Self;

    /// Writes `self` to `columns` at `index`.
    fn set(self, columns: &mut Self::Columns, index: usize);

    /// Copies `self` with one scalar load per field. A wider load of recently stored scalars fails
    /// store-to-load forwarding and stalls until all earlier stores reach the cache, including the
    /// pixel stores of the previous primitive.
    fn copy_by_scalar_loads(&self) -> Self;
}

macro_rules! impl_soa_for_scalars {
    ($($scalar:ty),+) => {$(
        impl Soa for $scalar {
            type Columns = [Self; SOA_CHUNK_LEN];
            const ZEROS: Self::Columns = [0 as Self; SOA_CHUNK_LEN];

            #[inline(always)]
            fn get(columns: &Self::Columns, index: usize) -> Self {
                columns[index]
            }

            #[inline(always)]
            fn set(self, columns: &mut Self::Columns, index: usize) {
                columns[index] = self;
            }

            #[inline(always)]
            fn copy_by_scalar_loads(&self) -> Self {
                super::read_volatile(self)
            }
        }
    )+};
}

impl_soa_for_scalars!(i32, u32, f32, f64);

impl Soa for () {
    type Columns = ();
    const ZEROS: () = ();

    #[inline(always)]
    fn get((): &(), _: usize) {}

    #[inline(always)]
    fn set(self, (): &mut (), _: usize) {}

    #[inline(always)]
    fn copy_by_scalar_loads(&self) {}
}

impl<T: Soa, const N: usize> Soa for [T; N] {
    type Columns = [T::Columns; N];
    const ZEROS: Self::Columns = [T::ZEROS; N];

    #[inline(always)]
    fn get(columns: &Self::Columns, index: usize) -> Self {
        let mut values = [T::get(&columns[0], index); N];
        for (value, columns) in values.iter_mut().zip(columns) {
            *value = T::get(columns, index);
        }
        values
    }

    #[inline(always)]
    fn set(self, columns: &mut Self::Columns, index: usize) {
        for (value, columns) in self.iter().zip(columns) {
            value.set(columns, index);
        }
    }

    #[inline(always)]
    fn copy_by_scalar_loads(&self) -> Self {
        let mut values = *self;
        for (value, original) in values.iter_mut().zip(self) {
            *value = original.copy_by_scalar_loads();
        }
        values
    }
}

/// Defines a struct and implements [`Soa`] for it.
#[doc(hidden)]
#[macro_export]
macro_rules! soa_struct {
    (
        $(#[$meta:meta])*
        $visibility:vis struct $name:ident {
            $($(#[$field_meta:meta])* $field_visibility:vis $field:ident: $type:ty,)+
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug)]
        $visibility struct $name {
            $($(#[$field_meta])* $field_visibility $field: $type,)+
        }

        const _: () = {
            use $crate::simd::Soa;

            #[derive(Clone, Copy)]
            #[repr(align(64))]
            $visibility struct Columns {
                $($field_visibility $field: <$type as Soa>::Columns,)+
            }

            impl Soa for $name {
                type Columns = Columns;
                const ZEROS: Columns = Columns { $($field: <$type>::ZEROS,)+ };

                #[inline(always)]
                fn get(columns: &Columns, index: usize) -> Self {
                    Self { $($field: Soa::get(&columns.$field, index),)+ }
                }

                #[inline(always)]
                fn set(self, columns: &mut Columns, index: usize) {
                    $(Soa::set(self.$field, &mut columns.$field, index);)+
                }

                #[inline(always)]
                fn copy_by_scalar_loads(&self) -> Self {
                    Self { $($field: Soa::copy_by_scalar_loads(&self.$field),)+ }
                }
            }
        };
    };
}
pub use soa_struct;
