//! Mesa's llvmpipe through OSMesa, on aliased triangles.
//!
//! OSMesa copies the framebuffer in `glFinish`, which adds a fraction of a millisecond.

use std::ffi::c_void;
use std::ptr::null_mut;

use workloads::backend::DrawFn;
use workloads::{DrawKind, HEIGHT, Input, Rgba, WIDTH};

const GL_TRIANGLES: u32 = 0x0004;
const GL_UNSIGNED_BYTE: u32 = 0x1401;
const GL_FLOAT: u32 = 0x1406;
const GL_RGBA: u32 = 0x1908;
const GL_FLAT: u32 = 0x1D00;
const GL_COLOR_BUFFER_BIT: u32 = 0x4000;
const GL_VERTEX_ARRAY: u32 = 0x8074;
const GL_COLOR_ARRAY: u32 = 0x8076;

unsafe extern "C" {
    fn OSMesaCreateContextExt(
        format: u32,
        depth: i32,
        stencil: i32,
        accum: i32,
        share_context: *mut c_void,
    ) -> *mut c_void;
    fn OSMesaMakeCurrent(
        context: *mut c_void,
        pixels: *mut Rgba,
        kind: u32,
        width: i32,
        height: i32,
    ) -> u8;
    fn glOrtho(left: f64, right: f64, bottom: f64, top: f64, near: f64, far: f64);
    fn glShadeModel(model: u32);
    fn glEnableClientState(array: u32);
    fn glVertexPointer(size: i32, kind: u32, stride: i32, data: *const [f32; 2]);
    fn glColorPointer(size: i32, kind: u32, stride: i32, data: *const Rgba);
    fn glClear(buffers: u32);
    fn glDrawArrays(mode: u32, first: i32, count: i32);
    fn glFinish();
}

pub fn create_backend(input: &Input) -> Option<DrawFn<'_>> {
    let colors: Vec<Rgba> = match input.workload.kind {
        DrawKind::Triangles => input.colors.iter().flat_map(|&color| [color; 3]).collect(),
        DrawKind::Gouraud => input.colors.clone(),
        _ => return None,
    };
    let mut is_initialized = false;
    // SAFETY: the context stores the address of `pixels`, which is the same on every call, and
    // dereferences it only during a call. Both arrays have one element per vertex drawn.
    Some(Box::new(move |pixels| unsafe {
        if !std::mem::replace(&mut is_initialized, true) {
            let context = OSMesaCreateContextExt(GL_RGBA, 0, 0, 0, null_mut());
            let bound = OSMesaMakeCurrent(
                context,
                pixels.as_mut_ptr(),
                GL_UNSIGNED_BYTE,
                WIDTH as i32,
                HEIGHT as i32,
            );
            assert!(bound != 0, "OSMesaMakeCurrent failed");
            glOrtho(0.0, WIDTH as f64, 0.0, HEIGHT as f64, -1.0, 1.0);
            glEnableClientState(GL_VERTEX_ARRAY);
            glEnableClientState(GL_COLOR_ARRAY);
            if input.workload.kind == DrawKind::Triangles {
                glShadeModel(GL_FLAT);
            }
        }
        glClear(GL_COLOR_BUFFER_BIT);
        glVertexPointer(2, GL_FLOAT, 0, input.points.as_ptr());
        glColorPointer(4, GL_UNSIGNED_BYTE, 0, colors.as_ptr());
        glDrawArrays(GL_TRIANGLES, 0, input.points.len() as i32);
        glFinish();
    }))
}
