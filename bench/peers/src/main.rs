//! 2D backends for the peer rasterizers, each using the fastest known sequence of calls. Without
//! arguments, prints the backend names.

mod blend2d;
mod embedded;
mod imageproc;
mod llvmpipe;
mod naive;
mod sdl;
mod vello;

use workloads::Input;
use workloads::backend::{DrawFn, serve_2d};

type Peer = (&'static str, for<'a> fn(&'a Input) -> Option<DrawFn<'a>>);

fn get_core_count() -> u16 {
    std::thread::available_parallelism().map_or(1, |count| count.get() as u16)
}

const PEERS: &[Peer] = &[
    ("plain loop", naive::create_backend),
    ("embedded-graphics", embedded::create_backend),
    ("imageproc", imageproc::create_backend),
    ("SDL", sdl::create_backend),
    ("Blend2D, 1 thread", |input| blend2d::create_backend(input, 0)),
    ("Blend2D", |input| blend2d::create_backend(input, get_core_count())),
    ("vello_cpu, 1 thread", |input| vello::create_backend(input, 0)),
    ("vello_cpu", |input| vello::create_backend(input, get_core_count())),
    ("llvmpipe", llvmpipe::create_backend),
];

fn main() {
    if !serve_2d(|name, input| PEERS.iter().find(|peer| peer.0 == name)?.1(input)) {
        PEERS.iter().for_each(|(name, _)| println!("{name}"));
    }
}
