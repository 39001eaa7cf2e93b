//! Vectors with a [`Float`] for each component.

use std::ops::Mul;

use super::float::{Componentwise, Float, Operand};
use super::lanes::Lanes;

macro_rules! define_vector {
    ($name:ident, $first:ident $(, $rest:ident)+) => {
        #[doc = concat!("A [`glam::", stringify!($name), "`] for op lane.")]
        #[derive(Clone, Copy, Debug)]
        #[allow(missing_docs, reason = "the fields are the standard component names")]
        pub struct $name<L: Lanes> {
            pub $first: Float<L>,
            $(pub $rest: Float<L>,)+
        }

        impl<L: Lanes> Componentwise<L> for $name<L> {
            #[inline(always)]
            fn zip(self, other: Self, op: impl Fn(Float<L>, Float<L>) -> Float<L>) -> Self {
                Self {
                    $first: op(self.$first, other.$first),
                    $($rest: op(self.$rest, other.$rest),)+
                }
            }
        }

        impl<L: Lanes> Operand<L> for $name<L> {
            type Wide = Self;

            #[inline(always)]
            fn widen(self, _: L) -> Self {
                self
            }
        }

        impl<L: Lanes> Operand<L> for glam::$name {
            type Wide = $name<L>;

            #[inline(always)]
            fn widen(self, lanes: L) -> $name<L> {
                $name { $first: self.$first.widen(lanes), $($rest: self.$rest.widen(lanes),)+ }
            }
        }

        impl<L: Lanes> $name<L> {
            /// A vector with the given components.
            #[inline(always)]
            pub fn new($first: Float<L>, $($rest: impl Operand<L, Wide = Float<L>>),+) -> Self {
                Self { $first, $($rest: $rest.widen($first.lanes()),)+ }
            }

            /// The vector with `value` for every component.
            #[inline(always)]
            pub fn splat(value: Float<L>) -> Self {
                Self { $first: value, $($rest: value,)+ }
            }

            /// The [`Lanes`] token, which [`Operand::widen`] takes.
            #[inline(always)]
            pub fn lanes(self) -> L {
                self.$first.lanes()
            }

            /// Applies `op`, such as [`Float::abs`], to each component.
            #[inline(always)]
            #[must_use]
            pub fn map(self, op: impl Fn(Float<L>) -> Float<L>) -> Self {
                Self { $first: op(self.$first), $($rest: op(self.$rest),)+ }
            }

            /// The dot product.
            #[inline(always)]
            pub fn dot(self, other: impl Operand<L, Wide = Self>) -> Float<L> {
                let other = other.widen(self.lanes());
                self.$first * other.$first $(+ self.$rest * other.$rest)+
            }

            /// The length.
            #[inline(always)]
            pub fn length(self) -> Float<L> {
                self.dot(self).sqrt()
            }

            /// The unit vector with the direction of `self`.
            #[inline(always)]
            #[must_use]
            pub fn normalize(self) -> Self {
                self * self.length().recip()
            }

            /// The minimum component.
            #[inline(always)]
            pub fn min_element(self) -> Float<L> {
                self.$first $(.min(self.$rest))+
            }

            /// The maximum component.
            #[inline(always)]
            pub fn max_element(self) -> Float<L> {
                self.$first $(.max(self.$rest))+
            }

            /// Linear interpolation: `self` at `t = 0` and `other` at `t = 1`.
            #[inline(always)]
            #[must_use]
            pub fn lerp(
                self,
                other: impl Operand<L, Wide = Self>,
                t: impl Operand<L, Wide = Float<L>>,
            ) -> Self {
                self + (other.widen(self.lanes()) - self) * t.widen(self.lanes())
            }
        }
    };
}

define_vector!(Vec2, x, y);
define_vector!(Vec3, x, y, z);
define_vector!(Vec4, x, y, z, w);

impl<L: Lanes> Vec2<L> {
    /// Appends `z` as the third component.
    #[inline(always)]
    pub fn extend(self, z: impl Operand<L, Wide = Float<L>>) -> Vec3<L> {
        Vec3::new(self.x, self.y, z)
    }
}

impl<L: Lanes> Vec3<L> {
    /// Appends `w` as the fourth component.
    #[inline(always)]
    pub fn extend(self, w: impl Operand<L, Wide = Float<L>>) -> Vec4<L> {
        Vec4::new(self.x, self.y, self.z, w)
    }

    /// The first two components.
    #[inline(always)]
    pub fn truncate(self) -> Vec2<L> {
        Vec2::new(self.x, self.y)
    }

    /// The cross product.
    #[inline(always)]
    #[must_use]
    pub fn cross(self, other: impl Operand<L, Wide = Self>) -> Self {
        let Self { x, y, z } = other.widen(self.lanes());
        Self::new(self.y * z - self.z * y, self.z * x - self.x * z, self.x * y - self.y * x)
    }

    /// Reflects this incident direction about `normal`, which must have unit length.
    #[inline(always)]
    #[must_use]
    pub fn reflect(self, normal: Self) -> Self {
        self - normal * (2.0 * self.dot(normal))
    }

    /// Decodes an sRGB color to linear.
    #[inline(always)]
    #[must_use]
    pub fn to_linear(self) -> Self {
        Self::new(self.x.to_linear(), self.y.to_linear(), self.z.to_linear())
    }

    /// Encodes a linear color as sRGB.
    #[inline(always)]
    #[must_use]
    pub fn to_srgb(self) -> Self {
        Self::new(self.x.to_srgb(), self.y.to_srgb(), self.z.to_srgb())
    }
}

impl<L: Lanes> Vec4<L> {
    /// The first three components.
    #[inline(always)]
    pub fn truncate(self) -> Vec3<L> {
        Vec3::new(self.x, self.y, self.z)
    }
}

macro_rules! impl_matrix_product {
    ($matrix:ident * $vector:ident: $($component:ident $column:ident),+) => {
        impl<L: Lanes> Mul<$vector<L>> for glam::$matrix {
            type Output = $vector<L>;

            #[inline(always)]
            fn mul(self, vector: $vector<L>) -> $vector<L> {
                impl_matrix_product!(@sum $(vector.$component * self.$column),+)
            }
        }
    };
    (@sum $first:expr $(, $rest:expr)+) => { $first $(+ $rest)+ };
}

impl_matrix_product!(Mat2 * Vec2: x x_axis, y y_axis);
impl_matrix_product!(Mat3 * Vec3: x x_axis, y y_axis, z z_axis);
impl_matrix_product!(Mat4 * Vec4: x x_axis, y y_axis, z z_axis, w w_axis);
