//! Decodes 3D draw calls.

use std::array::from_fn;
use std::sync::Arc;

use softraster::glam::{Affine2, DAffine3, DQuat, DVec3, Vec2, Vec3};
use softraster::shader::{self, Fragment, Lanes, Shader, Sloped, Vertex};
use softraster::*;

use crate::{BLEND_MODES, CANVAS_SIZE, CallDecoder};

/// Treats positions as clip-space coordinates, with w from the tangent's w, and multiplies a
/// texture by the vertex color.
struct PassthroughShader(TextureMap);

impl Shader for PassthroughShader {
    type Varyings<L: Lanes> = (Sloped<shader::Vec2<L>>, shader::Vec4<L>);

    fn vertex<L: Lanes>(&self, vertex: &Vertex<'_, L>) -> (shader::Vec4<L>, Self::Varyings<L>) {
        let position = vertex.position() + vertex.instance() as f32 / 8.0;
        let uv = Sloped::new(vertex.uv(UvSet::First));
        (position.extend(vertex.tangent().w), (uv, vertex.color()))
    }

    fn fragment<L: Lanes>(
        &self,
        (uv, color): Self::Varyings<L>,
        _: &Fragment<L>,
    ) -> shader::Vec4<L> {
        self.0.sample(uv) * color
    }
}

impl CallDecoder<'_> {
    pub(crate) fn draw_meshes(&mut self, canvas: &mut Canvas<'_>) {
        let mut pipeline = self.read_pipeline();
        let meshes = [self.read_mesh(), self.read_mesh()];
        let draws = meshes.each_ref().map(|mesh| {
            let draw = Draw::new(mesh, PassthroughShader(self.read_texture_map()))
                .with_state(self.read_draw_state());
            draw.instanced(self.choose(&[1, 1, 0, 3]))
        });
        pipeline.draw(canvas, &draws);
    }

    pub(crate) fn draw_world(&mut self, canvas: &mut Canvas<'_>) {
        let (mut pipeline, mut world) = (self.read_pipeline(), World::new());
        let mut camera = self.read_camera();
        let root = world.add(self.read_node());
        let child = world.add_child(root, self.read_node());
        world[child].skin =
            self.read_optional(|decoder| Arc::new(Skin(vec![(root, decoder.read_affine())])));
        self.read_up_to(2, |decoder| {
            world.add(Node::from(decoder.read_light()).at(decoder.read_dvec3()).facing(DVec3::ZERO))
        });
        world.environment = match self.read_byte() % 3 {
            0 => Environment::Studio,
            1 => Environment::None,
            _ => Environment::Panorama(self.read_texture_map()),
        };
        if let Some(Ok(channel)) = self.read_optional(|decoder| decoder.read_channel(root)) {
            let animation = Animation { channels: vec![channel], ..Animation::default() };
            animation.apply(&mut world, self.read_f64(-1.0, 2.0));
        }
        if self.read_bool() {
            camera = camera.framing(world.bounds(), self.read_f64(0.5, 2.0));
        }
        world.draw(&mut pipeline, canvas, &camera);
    }

    fn read_pipeline(&mut self) -> Pipeline {
        let pipeline = if self.read_bool() { Pipeline::multisampled() } else { Pipeline::new() };
        pipeline.with_clear_depth(self.read_optional(Self::read_fraction).unwrap_or(0.0))
    }

    /// Never returns `None`: the default viewport would depend on the canvas size.
    fn read_viewport(&mut self) -> Option<Rect> {
        self.read_optional(Self::read_rect).or(Some(Rect::from_size(
            0,
            0,
            CANVAS_SIZE.0,
            CANVAS_SIZE.1,
        )))
    }

    fn read_draw_state(&mut self) -> DrawState {
        use DepthCompare::*;
        let compare_functions = [Never, Less, Equal, LessOrEqual, Greater, NotEqual, Always];
        let read_depth_bias = |decoder: &mut Self| DepthBias {
            constant: decoder.read_fraction(),
            slope: decoder.read_fraction(),
        };
        DrawState {
            cull: self.read_cull_mode(),
            clockwise: self.read_bool(),
            fill: self.read_fill_mode(),
            point_size: self.read_length() as f32,
            line_width: self.read_length() as f32,
            depth_test: self
                .read_optional(|decoder| decoder.choose(&compare_functions))
                .unwrap_or_default(),
            depth_write: !self.read_bool(),
            depth_bias: self.read_optional(read_depth_bias).unwrap_or_default(),
            alpha_cutoff: self.read_optional(Self::read_fraction).unwrap_or(0.0),
            blend: self.choose(&BLEND_MODES),
            color_write: self.read_byte() < 240,
            viewport: self.read_viewport(),
            scissor: self.read_optional(Self::read_rect).unwrap_or(Rect::EVERYTHING),
            ..DrawState::default()
        }
    }

    fn read_cull_mode(&mut self) -> CullMode {
        self.choose(&[CullMode::None, CullMode::Back, CullMode::Front])
    }

    fn read_fill_mode(&mut self) -> FillMode {
        self.choose(&[FillMode::Faces, FillMode::Faces, FillMode::Wireframe, FillMode::Points])
    }

    fn read_dvec3(&mut self) -> DVec3 {
        from_fn(|_| self.read_f64(-1.5, 1.5)).into()
    }

    fn read_vec3(&mut self) -> Vec3 {
        self.read_dvec3().as_vec3()
    }

    fn read_affine(&mut self) -> DAffine3 {
        DAffine3::from_cols(
            self.read_dvec3(),
            self.read_dvec3(),
            self.read_dvec3(),
            self.read_dvec3(),
        )
    }

    fn read_mesh(&mut self) -> Mesh {
        let segments = u32::from(self.read_byte() % 12);
        let topology = match self.read_byte() % 8 {
            0 => return Mesh::sphere(self.read_fraction(), segments),
            1 => return Mesh::torus(self.read_fraction(), self.read_fraction(), segments),
            2 => return Mesh::cuboid(self.read_vec3()),
            3 => Topology::Points,
            4 => Topology::Lines,
            _ => Topology::Triangles,
        };
        self.read_explicit_mesh(topology).expect("attribute lengths should equal VERTEX_COUNT")
    }

    fn read_explicit_mesh(&mut self, topology: Topology) -> Result<Mesh, Error> {
        const VERTEX_COUNT: usize = 6;
        let positions = self.read_exact(VERTEX_COUNT, Self::read_vec3);
        let indices =
            self.read_exact(12, |decoder| u32::from(decoder.read_byte()) % VERTEX_COUNT as u32);
        let mut mesh = if self.read_bool() {
            Mesh::indexed(topology, positions, indices)?
        } else {
            Mesh::new(topology, positions)
        };
        for attribute in self.read_up_to(4, Self::read_byte) {
            mesh = match attribute % 7 {
                0 => mesh.with_colors(self.read_exact(VERTEX_COUNT, Self::read_color)),
                1 => mesh.with_normals(self.read_exact(VERTEX_COUNT, Self::read_vec3)),
                2 => mesh.with_tangents(self.read_exact(VERTEX_COUNT, |decoder| {
                    Vec3::X.extend(decoder.read_f64(-0.3, 2.0) as f32)
                })),
                3 => mesh.with_uvs(
                    UvSet::First,
                    self.read_exact(VERTEX_COUNT, |decoder| decoder.read_vec3().truncate()),
                ),
                4 => mesh.with_influences(self.read_exact(VERTEX_COUNT, |decoder| Influence {
                    joints: [0, 1, 0, 0],
                    weights: [decoder.read_fraction(), 0.5, 0.0, 0.0],
                })),
                5 => mesh.with_morph_target(MorphTarget {
                    positions: self.read_exact(VERTEX_COUNT, Self::read_vec3),
                    ..MorphTarget::default()
                }),
                // Computing normals changes the vertex count, so no attribute can follow.
                _ => return mesh.with_computed_normals(self.read_f64(0.0, 3.2) as f32),
            }?;
        }
        Ok(mesh)
    }

    fn read_texture_map(&mut self) -> TextureMap {
        let color_space = self.choose(&[ColorSpace::Srgb, ColorSpace::Linear]);
        let constructor = if self.read_bool() { TextureMap::single_level } else { TextureMap::new };
        constructor(self.read_image(), color_space)
            .with_filter(self.read_filter())
            .with_wrap(self.read_wrap(), self.read_wrap())
    }

    fn read_material_map(&mut self) -> Option<MaterialMap> {
        self.read_optional(|decoder| {
            let transform = Affine2::from_scale(Vec2::splat(decoder.read_length() as f32));
            MaterialMap { transform, ..decoder.read_texture_map().into() }
        })
    }

    fn read_material(&mut self) -> Material {
        use Shading::*;
        let cutoff = self.read_fraction();
        Material {
            shading: self.choose(&[Pbr, Unlit, Flat, Gouraud, Phong, Normals]),
            color_map: self.read_material_map(),
            emissive: self.read_optional(Self::read_vec3).unwrap_or_default(),
            emissive_map: self.read_material_map(),
            metallic: self.read_fraction(),
            roughness: self.read_fraction(),
            metallic_roughness_map: self.read_material_map(),
            shininess: self.read_length() as f32,
            normal_map: self.read_material_map(),
            normal_scale: self.read_fraction(),
            occlusion_map: self.read_material_map(),
            occlusion_strength: self.read_fraction(),
            alpha: self.choose(&[AlphaMode::Opaque, AlphaMode::Blend, AlphaMode::Mask(cutoff)]),
            cull: self.read_cull_mode(),
            fill: self.read_fill_mode(),
            point_size: self.read_length() as f32,
            line_width: self.read_length() as f32,
            ..self.read_color().into()
        }
    }

    fn read_node(&mut self) -> Node {
        let rotation =
            self.read_optional(|decoder| DQuat::from_vec4(decoder.read_dvec3().extend(1.0)));
        Node {
            translation: self.read_optional(Self::read_dvec3).unwrap_or_default(),
            rotation: rotation.unwrap_or_default(),
            scale: self.read_optional(Self::read_dvec3).unwrap_or(DVec3::ONE),
            instances: self
                .read_optional(|decoder| decoder.read_up_to(3, Self::read_affine))
                .unwrap_or_default(),
            weights: self.read_up_to(1, Self::read_fraction),
            ..Node::new(self.read_mesh(), self.read_material())
        }
    }

    fn read_light(&mut self) -> Light {
        let spot = LightKind::Spot { inner: self.read_fraction(), outer: self.read_fraction() };
        let kind =
            self.choose(&[LightKind::Ambient, LightKind::Directional, LightKind::Point, spot]);
        Light { range: self.read_length() as f32, ..Light::new(kind, self.read_length() as f32) }
    }

    fn read_camera(&mut self) -> Camera {
        let fov_or_height = self.read_f64(0.2, 3.0);
        Camera {
            projection: self.choose(&[
                Projection::Perspective { fov: fov_or_height },
                Projection::Orthographic { height: fov_or_height },
            ]),
            near: self.read_f64(0.0, 1.0),
            far: self.read_optional(Self::read_length).unwrap_or(f64::INFINITY),
            viewport: self.read_viewport(),
            ..Camera::looking_at(2.0 * self.read_dvec3(), DVec3::ZERO)
        }
    }

    fn read_channel(&mut self, node: NodeId) -> Result<Channel, Error> {
        let (property, component_count) = self.choose(&[
            (Property::Translation, 3),
            (Property::Rotation, 4),
            (Property::Scale, 3),
            (Property::Weights, 1),
        ]);
        let (interpolation, count) = self.choose(&[
            (Interpolation::Step, 2),
            (Interpolation::Linear, 2),
            (Interpolation::Cubic, 6),
        ]);
        let values = self.read_exact(component_count * count, Self::read_fraction);
        Channel::new(node, property, interpolation, [0.0, self.read_fraction()], values)
    }
}
