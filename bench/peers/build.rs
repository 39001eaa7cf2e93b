//! Adds the libraries that `bench/run` installs to the linker's search path.

fn main() {
    println!("cargo::rerun-if-env-changed=PEER_LIBRARIES");
    let Ok(library_directory) = std::env::var("PEER_LIBRARIES") else { return };
    println!("cargo::rustc-link-search={library_directory}/blend2d/blend2d");
    println!("cargo::rustc-link-lib=static=blend2d");
    println!("cargo::rustc-link-lib=stdc++");
    println!("cargo::rustc-link-lib=dylib:+verbatim=libOSMesa.so.8");
    println!("cargo::rustc-link-search={library_directory}/sdl3/lib");
    println!("cargo::rustc-link-arg=-Wl,-rpath,{library_directory}/sdl3/lib");
}
