//! Renders the 3D scenes with Mesa's llvmpipe through surfaceless EGL. Without arguments, prints
//! the backend's name.
//!
//! Geometry and textures are uploaded before timing, and shaders compile in the untimed first
//! frame.

mod glsl;

use glow::HasContext;
use khronos_egl as egl;
use workloads::Rgba;
use workloads::backend::{SceneRenderer, serve_3d};
use workloads::scenes::{Scene, TEXTURE_SIZE};

fn main() {
    // Do not set `LP_NATIVE_VECTOR_WIDTH=512`: Mesa 26.2 then crashes during shader compilation.
    let is_backend_process = serve_3d(|_, scene| {
        // SAFETY: no other thread exists yet, and `GlRenderer::new` receives a current context.
        unsafe {
            std::env::set_var("GALLIUM_DRIVER", "llvmpipe");
            std::env::set_var("EGL_PLATFORM", "surfaceless");
            Box::new(GlRenderer::new(create_current_context(), scene))
        }
    });
    if !is_backend_process {
        println!("llvmpipe");
    }
}

fn create_current_context() -> glow::Context {
    // SAFETY: the library is the system's EGL, and is leaked so that it is never unloaded.
    let egl = Box::leak(Box::new(
        unsafe { egl::DynamicInstance::<egl::EGL1_5>::load_required() }
            .expect("libEGL should load"),
    ));
    // SAFETY: `DEFAULT_DISPLAY` is always a valid argument.
    let display =
        unsafe { egl.get_display(egl::DEFAULT_DISPLAY) }.expect("eglGetDisplay should succeed");
    egl.initialize(display)
        .and_then(|_| egl.bind_api(egl::OPENGL_API))
        .expect("EGL should support OpenGL");
    let config_attributes =
        [egl::SURFACE_TYPE, egl::PBUFFER_BIT, egl::RENDERABLE_TYPE, egl::OPENGL_BIT, egl::NONE];
    let config = egl
        .choose_first_config(display, &config_attributes)
        .ok()
        .flatten()
        .expect("eglChooseConfig should find a config");
    let version = [egl::CONTEXT_MAJOR_VERSION, 3, egl::CONTEXT_MINOR_VERSION, 3, egl::NONE];
    let context = egl
        .create_context(display, config, None, &version)
        .expect("eglCreateContext should succeed");
    egl.make_current(display, None, None, Some(context)).expect("eglMakeCurrent should succeed");
    let load_function = |name: &str| {
        egl.get_proc_address(name).map_or(std::ptr::null(), |function| function as *const _)
    };
    // SAFETY: the context is current, and `load_function` returns that context's functions.
    unsafe { glow::Context::from_loader_function(load_function) }
}

struct GlRenderer<'a> {
    gl: glow::Context,
    scene: &'a Scene,
    offset_location: Option<glow::UniformLocation>,
    /// Equal to `resolve_framebuffer` unless the scene is multisampled.
    draw_framebuffer: glow::Framebuffer,
    resolve_framebuffer: glow::Framebuffer,
}

impl<'a> GlRenderer<'a> {
    /// # Safety
    /// `gl` must be current on this thread, and remain current.
    unsafe fn new(gl: glow::Context, scene: &'a Scene) -> Self {
        // SAFETY: the context is current, and every slice has the size passed to GL.
        unsafe {
            assert!(gl.get_parameter_string(glow::RENDERER).contains("llvmpipe"));
            let program = link_program(&gl, glsl::generate_sources(scene.shading));
            let get_uniform = |name: &str| gl.get_uniform_location(program, name);
            gl.uniform_matrix_4_f32_slice(
                get_uniform("view_projection").as_ref(),
                false,
                scene.view_projection().as_ref(),
            );
            gl.uniform_3_f32_slice(
                get_uniform("eye").as_ref(),
                scene.view.unwrap_or_default()[0].as_ref(),
            );
            for (unit, texels) in (0..).zip(&scene.textures) {
                gl.uniform_1_i32(get_uniform(&format!("map{unit}")).as_ref(), unit);
                upload_texture(&gl, unit as u32, texels, scene.is_blended);
            }
            upload_geometry(&gl, scene);

            let [width, height] = scene.size.map(|dimension| dimension as i32);
            let create_framebuffer = |samples: i32, formats: &[(u32, u32)]| {
                let framebuffer =
                    gl.create_framebuffer().expect("glGenFramebuffers should succeed");
                gl.bind_framebuffer(glow::FRAMEBUFFER, Some(framebuffer));
                for &(attachment, format) in formats {
                    let buffer = gl.create_renderbuffer().ok();
                    gl.bind_renderbuffer(glow::RENDERBUFFER, buffer);
                    gl.renderbuffer_storage_multisample(
                        glow::RENDERBUFFER,
                        samples,
                        format,
                        width,
                        height,
                    );
                    gl.framebuffer_renderbuffer(
                        glow::FRAMEBUFFER,
                        attachment,
                        glow::RENDERBUFFER,
                        buffer,
                    );
                }
                framebuffer
            };
            let formats = [
                (glow::COLOR_ATTACHMENT0, glow::RGBA8),
                (glow::DEPTH_ATTACHMENT, glow::DEPTH_COMPONENT24),
            ];
            let draw_framebuffer =
                create_framebuffer(if scene.is_multisampled { 4 } else { 0 }, &formats);
            let resolve_framebuffer = if scene.is_multisampled {
                create_framebuffer(0, &formats[..1])
            } else {
                draw_framebuffer
            };

            gl.viewport(0, 0, width, height);
            gl.clear_color(0.0, 0.0, 0.0, 1.0);
            gl.enable(glow::DEPTH_TEST);
            gl.enable(glow::CULL_FACE);
            if scene.is_blended {
                gl.enable(glow::BLEND);
                gl.blend_func(glow::SRC_ALPHA, glow::ONE_MINUS_SRC_ALPHA);
            }
            Self {
                offset_location: get_uniform("offset"),
                gl,
                scene,
                draw_framebuffer,
                resolve_framebuffer,
            }
        }
    }
}

unsafe fn link_program(gl: &glow::Context, sources: [String; 2]) -> glow::Program {
    // SAFETY: the context is current, and every slice has the size passed to GL.
    unsafe {
        let program = gl.create_program().expect("glCreateProgram should succeed");
        for (kind, source) in [glow::VERTEX_SHADER, glow::FRAGMENT_SHADER].into_iter().zip(sources)
        {
            let shader = gl.create_shader(kind).expect("glCreateShader should succeed");
            gl.shader_source(shader, &source);
            gl.compile_shader(shader);
            assert!(gl.get_shader_compile_status(shader), "{}", gl.get_shader_info_log(shader));
            gl.attach_shader(program, shader);
        }
        gl.link_program(program);
        gl.use_program(Some(program));
        program
    }
}

unsafe fn upload_texture(gl: &glow::Context, unit: u32, texels: &[Rgba], is_blended: bool) {
    let (size, target) = (TEXTURE_SIZE as i32, glow::TEXTURE_2D);
    let data = glow::PixelUnpackData::Slice(Some(texels.as_flattened()));
    // SAFETY: the context is current, and every slice has the size passed to GL.
    unsafe {
        gl.active_texture(glow::TEXTURE0 + unit);
        gl.bind_texture(target, gl.create_texture().ok());
        gl.tex_image_2d(
            target,
            0,
            glow::RGBA8 as i32,
            size,
            size,
            0,
            glow::RGBA,
            glow::UNSIGNED_BYTE,
            data,
        );
        let set_parameter =
            |name: u32, value: u32| gl.tex_parameter_i32(target, name, value as i32);
        if is_blended {
            set_parameter(glow::TEXTURE_MIN_FILTER, glow::LINEAR);
            set_parameter(glow::TEXTURE_WRAP_S, glow::CLAMP_TO_EDGE);
            set_parameter(glow::TEXTURE_WRAP_T, glow::CLAMP_TO_EDGE);
        } else {
            gl.generate_mipmap(target);
            set_parameter(glow::TEXTURE_MIN_FILTER, glow::LINEAR_MIPMAP_LINEAR);
        }
    }
}

unsafe fn upload_geometry(gl: &glow::Context, Scene { geometry, .. }: &Scene) {
    use bytemuck::cast_slice;
    let attributes: [(&[u8], u32); 5] = [
        (cast_slice(&geometry.positions), glow::FLOAT),
        (cast_slice(&geometry.normals), glow::FLOAT),
        (cast_slice(&geometry.tangents), glow::FLOAT),
        (cast_slice(&geometry.uvs), glow::FLOAT),
        (cast_slice(&geometry.colors), glow::UNSIGNED_BYTE),
    ];
    // SAFETY: the context is current, and every slice has the size passed to GL.
    unsafe {
        gl.bind_vertex_array(gl.create_vertex_array().ok());
        let upload = |target: u32, bytes: &[u8]| {
            gl.bind_buffer(target, gl.create_buffer().ok());
            gl.buffer_data_u8_slice(target, bytes, glow::STATIC_DRAW);
        };
        upload(glow::ELEMENT_ARRAY_BUFFER, cast_slice(&geometry.indices));
        for ((location, (bytes, kind)), (_, size)) in (0..).zip(attributes).zip(glsl::ATTRIBUTES) {
            if !bytes.is_empty() {
                upload(glow::ARRAY_BUFFER, bytes);
                gl.vertex_attrib_pointer_f32(location, size, kind, kind != glow::FLOAT, 0, 0);
                gl.enable_vertex_attrib_array(location);
            }
        }
    }
}

impl SceneRenderer for GlRenderer<'_> {
    fn draw(&mut self) {
        let (Self { gl, scene, .. }, geometry) = (&*self, &self.scene.geometry);
        let mode =
            [glow::POINTS, glow::LINES, glow::TRIANGLES][geometry.vertices_per_primitive - 1];
        // SAFETY: the context is current, and the counts match the uploaded buffers.
        unsafe {
            gl.bind_framebuffer(glow::FRAMEBUFFER, Some(self.draw_framebuffer));
            gl.depth_mask(true);
            gl.clear(glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT);
            gl.depth_mask(!scene.is_blended);
            for offset in &scene.offsets {
                gl.uniform_3_f32_slice(self.offset_location.as_ref(), offset.as_ref());
                match geometry.indices.len() as i32 {
                    0 => gl.draw_arrays(mode, 0, geometry.positions.len() as i32),
                    count => gl.draw_elements(mode, count, glow::UNSIGNED_INT, 0),
                }
            }
            if scene.is_multisampled {
                let [width, height] = scene.size.map(|dimension| dimension as i32);
                gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, Some(self.resolve_framebuffer));
                gl.blit_framebuffer(
                    0,
                    0,
                    width,
                    height,
                    0,
                    0,
                    width,
                    height,
                    glow::COLOR_BUFFER_BIT,
                    glow::NEAREST,
                );
            }
            gl.finish();
        }
    }

    fn read_pixels(&self) -> Vec<u8> {
        let ([width, height], gl) = (self.scene.size, &self.gl);
        let mut bytes = vec![0; 4 * width * height];
        let data = glow::PixelPackData::Slice(Some(&mut bytes));
        // SAFETY: the context is current, and `bytes` has length `4 * width * height`.
        unsafe {
            gl.bind_framebuffer(glow::FRAMEBUFFER, Some(self.resolve_framebuffer));
            gl.read_pixels(
                0,
                0,
                width as i32,
                height as i32,
                glow::RGBA,
                glow::UNSIGNED_BYTE,
                data,
            );
            assert_eq!(gl.get_error(), glow::NO_ERROR);
        }
        Vec::from_iter(bytes.rchunks(4 * width)).concat()
    }
}
