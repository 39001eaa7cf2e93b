//! The SIMD width of a shader invocation.
//!
//! A *packet* is 16 lanes. A shader is usually one long dependency chain, so where a packet fits in
//! a single register, two packets are interleaved to hide instruction latency.

use crate::simd::{Simd, call_outlined};

/// A token that selects the SIMD instruction set of the lane types. A shader only passes it along.
pub trait Lanes: Packets {
    /// Calls `body` in a separate, non-inlined function that is compiled for this instruction set.
    /// This reduces compile time for large code with several call sites. Mark the closure
    /// `#[inline(always)]`.
    #[inline(always)]
    fn apart<R>(self, body: impl FnOnce() -> R) -> R {
        call_outlined(self.simd(), body)
    }
}

impl<L: Packets> Lanes for L {}

/// One or two packets that are processed together. This trait is sealed.
pub trait Packets: Copy {
    type Simd: Simd;
    /// A `T` for each packet.
    type PerPacket<T: Copy>: Copy;
    const PACKET_COUNT: usize;

    fn new(simd: Self::Simd) -> Self;

    fn simd(self) -> Self::Simd;

    /// Calls `make_value` with each packet index. Every lane operation goes through this function.
    /// In an unoptimized build each inlined call keeps its own stack slots, and a shader would need
    /// megabytes of stack, so the function is then not inlined.
    fn from_fn<T: Copy>(make_value: impl FnMut(usize) -> T) -> Self::PerPacket<T>;

    fn packet<T: Copy>(values: Self::PerPacket<T>, packet: usize) -> T;
}

/// Evaluates `$value` once per packet, with `$i` bound to the packet index.
macro_rules! per_packet {
    ($lanes:ty, $i:pat => $value:expr) => {
        <$lanes as $crate::shader::Packets>::from_fn(
            #[inline(always)]
            |$i| $value,
        )
    };
}
pub(crate) use per_packet;

/// A SIMD token alone processes one packet.
impl<S: Simd> Packets for S {
    type Simd = S;
    type PerPacket<T: Copy> = T;
    const PACKET_COUNT: usize = 1;

    #[inline(always)]
    fn new(simd: S) -> S {
        simd
    }

    #[inline(always)]
    fn simd(self) -> S {
        self
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn from_fn<T: Copy>(mut make_value: impl FnMut(usize) -> T) -> T {
        make_value(0)
    }

    #[inline(always)]
    fn packet<T: Copy>(values: T, _: usize) -> T {
        values
    }
}

/// Processes two interleaved packets.
#[derive(Clone, Copy)]
pub(crate) struct PacketPair<S>(pub(crate) S);

impl<S: Simd> Packets for PacketPair<S> {
    type Simd = S;
    type PerPacket<T: Copy> = (T, T);
    const PACKET_COUNT: usize = 2;

    #[inline(always)]
    fn new(simd: S) -> Self {
        Self(simd)
    }

    #[inline(always)]
    fn simd(self) -> S {
        self.0
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn from_fn<T: Copy>(mut make_value: impl FnMut(usize) -> T) -> (T, T) {
        (make_value(0), make_value(1))
    }

    #[inline(always)]
    fn packet<T: Copy>((first, second): (T, T), packet: usize) -> T {
        if packet == 0 { first } else { second }
    }
}
