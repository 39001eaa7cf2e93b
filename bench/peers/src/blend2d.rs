//! Blend2D through its C API. Blend2D always anti-aliases, so this backend skips aliased lines and
//! triangles.

use std::ffi::c_void;
use std::ptr::{from_ref, null};

use workloads::backend::DrawFn;
use workloads::{DrawKind, FONT, GRADIENT_STOPS, HEIGHT, Input, Rgba, WIDTH};

/// Every Blend2D object is 16 opaque bytes.
#[derive(Default)]
#[repr(C, align(16))]
struct Object([u64; 2]);

#[repr(C)]
struct ArrayView(*const [f64; 2], usize);

const PRGB32: u32 = 1;
const READ_WRITE: u32 = 3;
const FLUSH_SYNC: u32 = 1 << 31;
const ISOLATED_JIT: u32 = 1 << 25;
const OVERRIDE_CPU_FEATURES: u32 = 1 << 27;
const CPU_FEATURES_UP_TO_AVX2: u32 = 0x7F;
const CAP_ROUND: u32 = 2;
const JOIN_BEVEL: u32 = 3;
const CIRCLE: u32 = 5;
const LINE: u32 = 11;
const POLYLINE: u32 = 14;
const POLYGON: u32 = 16;

type VoidPtr = *const c_void;

#[rustfmt::skip]
unsafe extern "C" {
    fn blImageInitAsFromData(image: &mut Object, width: i32, height: i32, format: u32, pixels: *mut Rgba, stride: isize, access: u32, destroy_func: VoidPtr, user_data: VoidPtr) -> u32;
    fn blGradientInitAs(gradient: &mut Object, kind: u32, values: &[f64; 6], extend: u32, stops: VoidPtr, count: usize, transform: VoidPtr) -> u32;
    fn blGradientAddStopRgba32(gradient: &mut Object, offset: f64, color: u32) -> u32;
    fn blFontDataInit(data: &mut Object) -> u32;
    fn blFontDataCreateFromData(data: &mut Object, bytes: *const u8, len: usize, destroy_func: VoidPtr, user_data: VoidPtr) -> u32;
    fn blFontFaceInit(face: &mut Object) -> u32;
    fn blFontFaceCreateFromData(face: &mut Object, data: &Object, index: u32) -> u32;
    fn blFontInit(font: &mut Object) -> u32;
    fn blFontCreateFromFace(font: &mut Object, face: &Object, size: f32) -> u32;
    fn blContextInitAs(context: &mut Object, image: &mut Object, options: &[u32; 16]) -> u32;
    fn blContextSetStrokeWidth(context: &mut Object, width: f64) -> u32;
    fn blContextSetStrokeCaps(context: &mut Object, cap: u32) -> u32;
    fn blContextSetStrokeJoin(context: &mut Object, join: u32) -> u32;
    fn blContextSetFillStyle(context: &mut Object, style: &Object) -> u32;
    fn blContextFillAllRgba32(context: &mut Object, color: u32) -> u32;
    fn blContextFillRectI(context: &mut Object, rect: &[i32; 4]) -> u32;
    fn blContextFillRectIRgba32(context: &mut Object, rect: &[i32; 4], color: u32) -> u32;
    fn blContextFillGeometryRgba32(context: &mut Object, kind: u32, shape: VoidPtr, color: u32) -> u32;
    fn blContextStrokeGeometryRgba32(context: &mut Object, kind: u32, shape: VoidPtr, color: u32) -> u32;
    fn blContextFillUtf8TextDRgba32(context: &mut Object, position: &[f64; 2], font: &Object, text: *const u8, len: usize, color: u32) -> u32;
    fn blContextBlitImageI(context: &mut Object, position: &[i32; 2], image: &Object, source_rect: VoidPtr) -> u32;
    fn blContextFlush(context: &mut Object, flags: u32) -> u32;
}

struct Context {
    context: Object,
    /// The workload's sprite, font or gradient.
    asset: Object,
    path: Vec<[f64; 2]>,
}

pub fn create_backend(input: &Input, thread_count: u16) -> Option<DrawFn<'_>> {
    let workload = input.workload;
    if !workload.anti_aliased
        && matches!(
            workload.kind,
            DrawKind::Lines | DrawKind::Polyline | DrawKind::Triangles | DrawKind::Gouraud
        )
    {
        return None;
    }
    let mut context = None;
    // SAFETY: `pixels` is the same buffer on every call, and each call flushes the context.
    Some(Box::new(move |pixels| unsafe {
        context.get_or_insert_with(|| Context::new(input, pixels, thread_count)).draw(input);
    }))
}

/// Packs `color` with red and blue swapped relative to Blend2D's BGRA, so that the output bytes are
/// in RGBA order.
fn pack_color(color: Rgba) -> u32 {
    u32::from_le_bytes(color)
}

fn to_void_ptr<T>(value: &T) -> VoidPtr {
    from_ref(value).cast()
}

impl Context {
    /// # Safety
    /// `pixels` must be valid during every call to `draw`.
    unsafe fn new(input: &Input, pixels: &mut [Rgba], thread_count: u16) -> Self {
        let [mut context, mut asset, mut target, mut data, mut face] = Default::default();
        let (size, width, height) = (input.workload.size, WIDTH as f64, HEIGHT as f64);
        let mut options = [0; 16];
        options[1] = thread_count.into();
        // Limit Blend2D's JIT to the instruction set that this program is compiled for.
        if is_x86_feature_detected!("avx512f") && !cfg!(target_feature = "avx512f") {
            (options[0], options[2]) =
                (ISOLATED_JIT | OVERRIDE_CPU_FEATURES, CPU_FEATURES_UP_TO_AVX2);
        }
        // SAFETY: each object is initialized before use and never freed; the sprite is leaked.
        unsafe {
            let init_image = |image: &mut Object, width: usize, pixels: &mut [Rgba]| {
                let (height, stride) = (pixels.len() / width, 4 * width as isize);
                blImageInitAsFromData(
                    image,
                    width as i32,
                    height as i32,
                    PRGB32,
                    pixels.as_mut_ptr(),
                    stride,
                    READ_WRITE,
                    null(),
                    null(),
                )
            };
            init_image(&mut target, WIDTH, pixels);
            assert_eq!(blContextInitAs(&mut context, &mut target, &options), 0);
            blContextSetStrokeWidth(&mut context, size.into());
            blContextSetStrokeJoin(&mut context, JOIN_BEVEL);
            match input.workload.kind {
                DrawKind::WideLines => _ = blContextSetStrokeCaps(&mut context, CAP_ROUND),
                DrawKind::Sprites => {
                    _ = init_image(&mut asset, size as usize, input.premultiplied_sprite().leak())
                }
                DrawKind::Text => {
                    blFontDataInit(&mut data);
                    blFontDataCreateFromData(&mut data, FONT.as_ptr(), FONT.len(), null(), null());
                    blFontFaceInit(&mut face);
                    blFontFaceCreateFromData(&mut face, &data, 0);
                    blFontInit(&mut asset);
                    blFontCreateFromFace(&mut asset, &face, size as f32);
                }
                kind @ (DrawKind::LinearGradient | DrawKind::RadialGradient) => {
                    let (x, y, is_radial) =
                        (width / 2.0, height / 2.0, kind == DrawKind::RadialGradient);
                    let values = if is_radial {
                        [x, y, x, y, height, 0.0]
                    } else {
                        [0.0, 0.0, width, height, 0.0, 0.0]
                    };
                    blGradientInitAs(&mut asset, is_radial.into(), &values, 0, null(), 0, null());
                    for (offset, color) in [0.0, 0.5, 1.0].into_iter().zip(GRADIENT_STOPS) {
                        blGradientAddStopRgba32(&mut asset, offset, pack_color(color));
                    }
                    blContextSetFillStyle(&mut context, &asset);
                }
                _ => {}
            }
        }
        Self { context, asset, path: Vec::new() }
    }

    /// # Safety
    /// The `pixels` buffer passed to `new` must still be valid.
    unsafe fn draw(&mut self, input: &Input) {
        let Self { context, asset, path } = self;
        let size = input.workload.size as i32;
        let to_f64 = |point: [f32; 2]| point.map(f64::from);
        // SAFETY: each geometry pointer has the layout that its geometry type constant requires.
        unsafe {
            let mut fill_polygon = |points: &[[f64; 2]], color| {
                blContextFillGeometryRgba32(
                    context,
                    POLYGON,
                    to_void_ptr(&ArrayView(points.as_ptr(), points.len())),
                    pack_color(color),
                );
            };
            match input.workload.kind {
                // Filling a thin line's outline is faster than the stroker.
                DrawKind::Lines => input.items().for_each(|(endpoints, color)| {
                    fill_polygon(&crate::vello::compute_line_quad(endpoints), color)
                }),
                DrawKind::Polygons => input
                    .items::<10>()
                    .for_each(|(points, color)| fill_polygon(&points.map(to_f64), color)),
                DrawKind::Clear => _ = blContextFillAllRgba32(context, pack_color(input.colors[0])),
                DrawKind::Points | DrawKind::Rects => {
                    input.pixel_items().for_each(|([[x, y]], color)| {
                        blContextFillRectIRgba32(context, &[x, y, size, size], pack_color(color));
                    })
                }
                DrawKind::LinearGradient | DrawKind::RadialGradient => {
                    input.pixels.iter().for_each(|&[x, y]| {
                        blContextFillRectI(context, &[x, y, size, size]);
                    })
                }
                DrawKind::Circles => input.items().for_each(|([[x, y]], color)| {
                    blContextFillGeometryRgba32(
                        context,
                        CIRCLE,
                        to_void_ptr(&[x.into(), y.into(), f64::from(size)]),
                        pack_color(color),
                    );
                }),
                DrawKind::WideLines => input.items::<2>().for_each(|(endpoints, color)| {
                    blContextStrokeGeometryRgba32(
                        context,
                        LINE,
                        to_void_ptr(&endpoints.map(to_f64)),
                        pack_color(color),
                    );
                }),
                DrawKind::Polyline => {
                    path.clear();
                    path.extend(input.points.iter().copied().map(to_f64));
                    blContextStrokeGeometryRgba32(
                        context,
                        POLYLINE,
                        to_void_ptr(&ArrayView(path.as_ptr(), path.len())),
                        pack_color(input.colors[0]),
                    );
                }
                DrawKind::Sprites => input
                    .pixels
                    .iter()
                    .for_each(|position| _ = blContextBlitImageI(context, position, asset, null())),
                DrawKind::Text => {
                    input.points.iter().zip(&input.labels).for_each(|(&position, label)| {
                        let color = input.colors[0];
                        blContextFillUtf8TextDRgba32(
                            context,
                            &to_f64(position),
                            asset,
                            label.as_ptr(),
                            label.len(),
                            pack_color(color),
                        );
                    })
                }
                DrawKind::Triangles | DrawKind::Gouraud => {
                    unreachable!("rejected by `create_backend`")
                }
            }
            blContextFlush(context, FLUSH_SYNC);
        }
    }
}
