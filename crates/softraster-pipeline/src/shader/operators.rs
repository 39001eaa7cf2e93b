//! Arithmetic operators between lane types, `f32` and glam vectors, in either operand order.

use std::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use super::float::Float;
use super::lanes::{Lanes, per_packet};
use super::vector::{Vec2, Vec3, Vec4};

macro_rules! impl_operator {
    ($trait:ident::$method:ident, $assign_trait:ident::$assign:ident) => {
        impl_operator!(@one $trait::$method, |p: Float<L>, q: Float<L>| -> Float { Float(per_packet!(L, i => p.packet(i).$method(q.packet(i)))) });
        impl_operator!(@one $trait::$method, |p: Float<L>, q: f32| -> Float { Float(per_packet!(L, i => p.packet(i).$method(q))) });
        impl_operator!(@one $trait::$method, |p: f32, q: Float<L>| -> Float { Float(per_packet!(L, i => p.$method(q.packet(i)))) });
        impl_operator!(@assign $trait::$method, $assign_trait::$assign, Float, Vec2, Vec3, Vec4);
        impl_operator!(@vector $trait::$method, Vec2 { x, y });
        impl_operator!(@vector $trait::$method, Vec3 { x, y, z });
        impl_operator!(@vector $trait::$method, Vec4 { x, y, z, w });
    };
    (@vector $trait:ident::$method:ident, $name:ident { $($i:ident),+ }) => {
        impl_operator!(@one $trait::$method, |p: $name<L>, q: $name<L>| -> $name { $name { $($i: p.$i.$method(q.$i)),+ } });
        impl_operator!(@one $trait::$method, |p: $name<L>, q: glam::$name| -> $name { $name { $($i: p.$i.$method(q.$i)),+ } });
        impl_operator!(@one $trait::$method, |p: glam::$name, q: $name<L>| -> $name { $name { $($i: p.$i.$method(q.$i)),+ } });
        impl_operator!(@one $trait::$method, |p: $name<L>, q: Float<L>| -> $name { $name { $($i: p.$i.$method(q)),+ } });
        impl_operator!(@one $trait::$method, |p: $name<L>, q: f32| -> $name { $name { $($i: p.$i.$method(q)),+ } });
        impl_operator!(@one $trait::$method, |p: glam::$name, q: Float<L>| -> $name { $name { $($i: p.$i.$method(q)),+ } });
        impl_operator!(@one $trait::$method, |p: Float<L>, q: $name<L>| -> $name { $name { $($i: p.$method(q.$i)),+ } });
        impl_operator!(@one $trait::$method, |p: f32, q: $name<L>| -> $name { $name { $($i: p.$method(q.$i)),+ } });
        impl_operator!(@one $trait::$method, |p: Float<L>, q: glam::$name| -> $name { $name { $($i: p.$method(q.$i)),+ } });
    };
    (@one $trait:ident::$method:ident, |$p:ident: $left:ty, $q:ident: $right:ty| -> $output:ident $body:block) => {
        impl<L: Lanes> $trait<$right> for $left {
            type Output = $output<L>;

            #[inline(always)]
            fn $method(self, $q: $right) -> $output<L> {
                let $p = self;
                $body
            }
        }
    };
    (@assign $trait:ident::$method:ident, $assign_trait:ident::$assign:ident, $($name:ident),+) => {$(
        impl<L: Lanes, R> $assign_trait<R> for $name<L>
        where
            Self: $trait<R, Output = Self>,
        {
            #[inline(always)]
            fn $assign(&mut self, other: R) {
                *self = (*self).$method(other);
            }
        }
    )+};
}

impl_operator!(Add::add, AddAssign::add_assign);
impl_operator!(Sub::sub, SubAssign::sub_assign);
impl_operator!(Mul::mul, MulAssign::mul_assign);
impl_operator!(Div::div, DivAssign::div_assign);

macro_rules! impl_neg {
    ($($name:ident),+) => {$(
        impl<L: Lanes> Neg for $name<L> {
            type Output = Self;

            #[inline(always)]
            fn neg(self) -> Self {
                self * -1.0
            }
        }
    )+};
}

impl_neg!(Float, Vec2, Vec3, Vec4);
