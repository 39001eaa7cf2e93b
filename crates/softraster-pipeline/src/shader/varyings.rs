//! Varyings, and their SoA storage between the shader stages.

use std::ops::{Add, Mul};

use super::float::Float;
use super::lanes::{Lanes, per_packet};
use super::vector::{Vec2, Vec3, Vec4};
use crate::simd::AlignedU32x16;

/// Values that get perspective-correct interpolation between vertices: `()`, a lane type, a
/// [`Sloped`] lane type, or a tuple of two to six of these. Tuples can be nested.
pub trait Varyings<L: Lanes>: Packed<L> {}

impl<L: Lanes, T: Packed<L>> Varyings<L> for T {}

/// Serializes varyings to and from attribute slots. This trait is sealed.
pub trait Packed<L: Lanes>: Sized {
    /// The number of `f32` components.
    const COMPONENT_COUNT: usize;
    /// One bit per component that needs screen-space derivatives.
    const DERIVATIVE_MASK: u64 = 0;

    fn write(self, writer: &mut SlotWriter<'_>);

    /// Reads the value whose first component has index `first`.
    fn read(reader: &SlotReader<'_, L>, first: usize) -> Self;
}

/// The maximum number of 16-lane packets per shader call: few enough for their slots to stay in the
/// L1 cache.
pub(crate) const MAX_PACKETS: usize = 8;

/// A vec4 varying slot in SoA form, indexed by component and packet.
#[derive(Clone, Copy, bytemuck::Zeroable)]
pub(crate) struct AttributeSlot {
    pub(crate) values: [[AlignedU32x16; MAX_PACKETS]; 4],
    /// Indexed by component, axis and packet. Valid only for components in `DERIVATIVE_MASK`.
    pub(crate) derivatives: [[[AlignedU32x16; MAX_PACKETS]; 2]; 4],
}

/// A cursor that writes the components of one packet.
pub struct SlotWriter<'a> {
    pub(crate) slots: &'a mut [AttributeSlot],
    pub(crate) packet: usize,
    /// The index of the next component.
    pub(crate) component: usize,
}

/// Reads the values of `packets`, or their derivatives along `derivative_axis` (0 is x, 1 is y).
#[derive(Clone, Copy)]
pub struct SlotReader<'a, L: Lanes> {
    pub(crate) lanes: L,
    pub(crate) slots: &'a [AttributeSlot],
    pub(crate) packets: L::PerPacket<usize>,
    pub(crate) derivative_axis: Option<usize>,
}

impl<L: Lanes> Packed<L> for Float<L> {
    const COMPONENT_COUNT: usize = 1;

    #[inline(always)]
    fn write(self, SlotWriter { slots, packet, component }: &mut SlotWriter<'_>) {
        slots[*component / 4].values[*component % 4][*packet] = self.packet(0).into();
        *component += 1;
    }

    #[inline(always)]
    fn read(
        &SlotReader { lanes, slots, packets, derivative_axis }: &SlotReader<'_, L>,
        first: usize,
    ) -> Self {
        let AttributeSlot { values, derivatives } = &slots[first / 4];
        let vectors = match derivative_axis {
            Some(derivative_axis) => &derivatives[first % 4][derivative_axis],
            None => &values[first % 4],
        };
        Self(
            per_packet!(L, i => vectors[L::packet(packets, i) % MAX_PACKETS].to_f32x16(lanes.simd())),
        )
    }
}

/// Implements `Packed` for a composite type. `$pattern` binds the fields in storage order.
macro_rules! impl_packed {
    ([$($generic:ident),*] $type:ty = $pattern:tt: $($field:ident $field_type:ty),*) => {
        #[allow(unused, reason = "`first` is dead after the last field, and `()` has no fields")]
        impl<L: Lanes, $($generic: Packed<L>),*> Packed<L> for $type {
            const COMPONENT_COUNT: usize = 0 $(+ <$field_type as Packed<L>>::COMPONENT_COUNT)*;
            const DERIVATIVE_MASK: u64 = {
                let (mut bits, mut first) = (0, 0);
                $(
                    bits |= <$field_type as Packed<L>>::DERIVATIVE_MASK << first;
                    first += <$field_type as Packed<L>>::COMPONENT_COUNT;
                )*
                bits
            };

            #[inline(always)]
            fn write(self, writer: &mut SlotWriter<'_>) {
                #[allow(unused_parens)]
                let $pattern = self;
                $($field.write(writer);)*
            }

            #[inline(always)]
            fn read(reader: &SlotReader<'_, L>, mut first: usize) -> Self {
                $(
                    let $field = <$field_type>::read(reader, first);
                    first += <$field_type as Packed<L>>::COMPONENT_COUNT;
                )*
                $pattern
            }
        }
    };
}

impl_packed!([] Vec2<L> = (Vec2 { x, y }): x Float<L>, y Float<L>);
impl_packed!([] Vec3<L> = (Vec3 { x, y, z }): x Float<L>, y Float<L>, z Float<L>);
impl_packed!([] Vec4<L> = (Vec4 { x, y, z, w }): x Float<L>, y Float<L>, z Float<L>, w Float<L>);
impl_packed!([] () = ():);
impl_packed!([A, B] (A, B) = (a, b): a A, b B);
impl_packed!([A, B, C] (A, B, C) = (a, b, c): a A, b B, c C);
impl_packed!([A, B, C, D] (A, B, C, D) = (a, b, c, d): a A, b B, c C, d D);
impl_packed!([A, B, C, D, E] (A, B, C, D, E) = (a, b, c, d, e): a A, b B, c C, d D, e E);
impl_packed!([A, B, C, D, E, F] (A, B, C, D, E, F) = (a, b, c, d, e, f): a A, b B, c C, d D, e E, f F);

/// A varying with its screen-space derivatives, which textures need for LOD selection.
///
/// The derivatives are analytic, not finite differences between adjacent pixels, and are 0 on
/// points. Adding or multiplying by a uniform updates them correctly.
#[derive(Clone, Copy, Debug)]
pub struct Sloped<T> {
    /// The value at the pixel.
    pub value: T,
    /// The derivative per pixel to the right.
    pub dx: T,
    /// The derivative per pixel downward.
    pub dy: T,
}

impl<T: Copy + Mul<f32, Output = T>> Sloped<T> {
    /// A value with zero derivatives, for the output of a vertex shader.
    #[inline(always)]
    pub fn new(value: T) -> Self {
        Self { value, dx: value * 0.0, dy: value * 0.0 }
    }
}

impl<L: Lanes, T: Packed<L>> Packed<L> for Sloped<T> {
    const COMPONENT_COUNT: usize = T::COMPONENT_COUNT;
    const DERIVATIVE_MASK: u64 = {
        assert!(
            T::DERIVATIVE_MASK == 0,
            "Sloped cannot be nested: second derivatives are not available"
        );
        (1 << T::COMPONENT_COUNT) - 1
    };

    #[inline(always)]
    fn write(self, writer: &mut SlotWriter<'_>) {
        self.value.write(writer);
    }

    #[inline(always)]
    fn read(reader: &SlotReader<'_, L>, first: usize) -> Self {
        Self {
            value: T::read(reader, first),
            dx: T::read(&SlotReader { derivative_axis: Some(0), ..*reader }, first),
            dy: T::read(&SlotReader { derivative_axis: Some(1), ..*reader }, first),
        }
    }
}

macro_rules! impl_uniform_operators {
    ($($uniform:ty),+) => {$(
        impl<T: Add<$uniform, Output = T>> Add<$uniform> for Sloped<T> {
            type Output = Self;

            #[inline(always)]
            fn add(self, offset: $uniform) -> Self {
                Self { value: self.value + offset, ..self }
            }
        }

        impl<T: Mul<$uniform, Output = T>> Mul<$uniform> for Sloped<T> {
            type Output = Self;

            #[inline(always)]
            fn mul(self, scale: $uniform) -> Self {
                Self { value: self.value * scale, dx: self.dx * scale, dy: self.dy * scale }
            }
        }
    )+};
}

impl_uniform_operators!(f32, glam::Vec2, glam::Vec3, glam::Vec4);

impl<L: Lanes> Mul<Sloped<Vec2<L>>> for glam::Mat2 {
    type Output = Sloped<Vec2<L>>;

    #[inline(always)]
    fn mul(self, Sloped { value, dx, dy }: Self::Output) -> Self::Output {
        Sloped { value: self * value, dx: self * dx, dy: self * dy }
    }
}
