//! Portable SIMD helpers and run-time dispatch on the instruction set.
//!
//! This is the only module with `unsafe` code or instruction-set-specific code. A kernel is one
//! function, generic over [`Simd`] and entered through [`dispatch!`]. Kernels operate on 16 lanes
//! at every register width, so no result depends on the SIMD level. Every function and closure that
//! a kernel calls must be `#[inline(always)]`; otherwise the callee is compiled for the baseline
//! instruction set, which is correct but slow.

#![allow(unsafe_code)]

mod aligned;
mod floats;
mod levels;
mod memory;
mod packed_pixels;
mod quads;
mod scalar;
mod soa;
mod strided;
#[cfg(target_arch = "x86_64")]
mod x86;

pub use aligned::*;
pub use fearless_simd::prelude::*;
pub use fearless_simd::{Level, f32x16, f64x8, i32x16, mask32x16, u8x64, u16x32, u32x16, u64x8};
pub use floats::*;
pub use levels::*;
pub use memory::*;
pub use packed_pixels::*;
pub use quads::*;
pub use scalar::*;
pub use soa::{SOA_CHUNK_LEN, Soa, soa_struct};
pub use strided::{StridedVectors, VectorExtent};

#[cfg(target_endian = "big")]
compile_error!("softraster reads pixels as little-endian words");

/// The number of lanes in a vector of 32-bit values.
pub const LANES: usize = 16;

/// Calls `body` in a non-inlined function with the target features of `simd` enabled, to keep cold
/// or large code out of a hot loop.
#[inline(always)]
pub fn call_outlined<S: Simd, R>(simd: S, body: impl FnOnce() -> R) -> R {
    /// A trait method is placed in the codegen unit of its `Self` type, here the closure's. A free
    /// function would put all kernels in this module's codegen unit, which compiles on one thread.
    trait OutlinedCall<R>: FnOnce() -> R + Sized {
        /// This function is compiled for the baseline, so `body` is passed by reference. Passing it
        /// by value would copy the closure with narrow stores, and the kernel's wide loads would
        /// stall on store-to-load forwarding.
        #[inline(never)]
        fn call_never_inlined<S: Simd>(simd: S, body: &mut Option<Self>) -> R {
            simd.vectorize(
                #[inline(always)]
                || body.take().expect("the outlined closure must be called once")(),
            )
        }
    }
    impl<R, F: FnOnce() -> R> OutlinedCall<R> for F {}
    OutlinedCall::call_never_inlined(simd, &mut Some(body))
}

/// Evaluates an expression inline in builds without debug assertions when registers are wider than
/// 128 bits, and through [`call_outlined`] otherwise.
///
/// With 128-bit registers each 16-lane operation is at least four instructions, and debug
/// assertions add checks to each. Inlining that code everywhere takes many minutes to compile.
#[doc(hidden)]
#[macro_export]
macro_rules! inline_if_wide {
    ($simd:expr, $body:expr) => {
        $crate::simd::call_inline_if_wide(
            $simd,
            #[inline(always)]
            || $body,
        )
    };
}
pub use inline_if_wide;

/// The body of [`inline_if_wide!`]. The condition is `const`, so that rustc does not instantiate
/// the other branch, which LLVM would inline and optimize before deleting it.
#[inline(always)]
pub fn call_inline_if_wide<S: Simd, R>(simd: S, body: impl FnOnce() -> R) -> R {
    if const { cfg!(debug_assertions) || register_lanes::<S>() <= 4 } {
        call_outlined(simd, body)
    } else {
        body()
    }
}

/// Returns the number of 32-bit lanes in one native register.
pub const fn register_lanes<S: Simd>() -> usize {
    S::f32s::LEN
}

/// Returns whether a native register has at most four 32-bit lanes.
#[inline(always)]
pub fn has_narrow_registers<S: Simd>(_: S) -> bool {
    const { register_lanes::<S>() <= 4 }
}

/// Identity function that lets any closure take `#[inline(always)]`. Stable Rust allows an
/// attribute on a closure only in argument position.
#[inline(always)]
pub fn annotate_closure<F>(closure: F) -> F {
    closure
}

/// Returns indices for a byte shuffle within 128-bit blocks: all four bytes of a lane hold the
/// offset of that lane's first byte in its block.
#[inline(always)]
pub fn lane_byte_offsets<S: Simd>(simd: S) -> u32x16<S> {
    (lane_indices(simd).cast_unsigned() & 3) * 0x0404_0404
}

/// Returns the vector `[0, 1, ..., 15]`.
#[inline(always)]
pub fn lane_indices<S: Simd>(simd: S) -> i32x16<S> {
    [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15].simd_into(simd)
}
