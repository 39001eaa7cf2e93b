//! Run-time selection of the instruction set.
//!
//! The baseline is the level that every processor of the target has: SSE2 on x86-64, NEON on
//! AArch64. On x86 the other levels are AVX2 and AVX-512. Each level is one more instantiation of
//! every kernel, so SSE4.2 has none and runs the baseline.
//!
//! Scalar kernels take six times as long to compile as all SIMD levels together, so they are built
//! only for targets without SIMD, or with `--cfg softraster_scalar`.

#![allow(unexpected_cfgs, reason = "`softraster_scalar` is set by the user")]

use std::sync::LazyLock;

use fearless_simd::Level;

macro_rules! baseline {
    ($($target:meta => $token:ident $from_level:ident,)+) => {
        $(
            #[cfg(all($target, not(softraster_scalar)))]
            baseline!(@define $token, Level::baseline().$from_level().expect("the target has it"));
        )+
        #[cfg(any(not(any($($target),+)), softraster_scalar))]
        baseline!(@define Fallback, Baseline::new());
    };
    (@define $token:ident, $value:expr) => {
        pub type Baseline = fearless_simd::$token;

        /// The token of the baseline level.
        #[inline(always)]
        pub fn baseline() -> Baseline {
            $value
        }
    };
}

baseline! {
    all(target_arch = "x86_64", target_feature = "sse2") => Sse2 as_sse2,
    all(target_arch = "aarch64", target_feature = "neon") => Neon as_neon,
    all(target_arch = "wasm32", target_feature = "simd128") => WasmSimd128 as_wasm_simd128,
}

/// Evaluates `$kernel` with `$simd` bound to the token of `$level` and its instructions enabled.
///
/// Unlike the macro of `fearless_simd`, this never raises a level to what the build allows.
#[doc(hidden)]
#[macro_export]
macro_rules! dispatch {
    ($level:expr, $simd:ident => $kernel:expr) => {{
        match $level {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            $crate::simd::Level::Avx512($simd) => $crate::simd::dispatch!(@enter $simd, $kernel),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            $crate::simd::Level::Avx2($simd) => $crate::simd::dispatch!(@enter $simd, $kernel),
            _ => {
                let $simd = $crate::simd::baseline();
                $crate::simd::call_outlined($simd, #[inline(always)] || $kernel)
            }
        }
    }};
    (@enter $simd:ident, $kernel:expr) => {
        $crate::simd::Simd::vectorize($simd, #[inline(always)] || $kernel)
    };
}
pub use dispatch;

/// The best level of this processor, capped by `SOFTRASTER_SIMD` if that names one.
#[inline]
pub fn best_level() -> Level {
    static BEST: LazyLock<Level> = LazyLock::new(|| {
        let cap = std::env::var("SOFTRASTER_SIMD").unwrap_or_default();
        let cap = cap.trim().to_ascii_lowercase();
        // The best level that does not exceed SSE4.2 is the baseline.
        let cap = if cap == "sse4.2" { "scalar" } else { &cap };
        let capped = levels().find(|&(name, _)| name == cap).or(levels().last());
        capped.expect("the baseline is always available").1
    });
    *BEST
}

/// The levels that this processor can run, with their names, in ascending order.
pub fn levels() -> impl Iterator<Item = (&'static str, Level)> {
    [
        ("scalar", Some(fearless_simd::Simd::level(baseline()))),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        ("avx2", Level::new().as_avx2().map(Level::Avx2)),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        ("avx512", Level::new().as_avx512().map(Level::Avx512)),
    ]
    .into_iter()
    .filter_map(|(name, level)| Some((name, level?)))
}
