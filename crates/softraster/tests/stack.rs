//! Stack usage of drawing, which is highest in an unoptimized build.

#![cfg(feature = "3d")]

use softraster::*;

/// The default stack size of threads spawned by `std::thread`: 2 MiB.
const STACK_SIZE: usize = 2 << 20;

#[test]
fn largest_shaders_fit_default_thread_stack() {
    let mut image = Image::new(16, 16).unwrap();
    image.canvas().fill(Color::rgb(128, 128, 255));
    let texture = TextureMap::new(image, ColorSpace::Srgb);
    let pool =
        rayon::ThreadPoolBuilder::new().num_threads(1).stack_size(STACK_SIZE).build().unwrap();
    for shading in [Shading::Gouraud, Shading::Phong, Shading::Pbr] {
        for environment in [Environment::Studio, Environment::Panorama(texture.clone())] {
            let [color_map, normal_map] = [(); 2].map(|()| Some(texture.clone().into()));
            let material = Material { shading, color_map, normal_map, ..Material::default() };
            let (mut world, mut image) = (World::new(), Image::new(8, 8).unwrap());
            world.environment = environment;
            world.add(Node::new(Mesh::sphere(1.0, 8), material));
            let camera = Camera::looking_at([0.0, 0.0, 3.0], [0.0; 3]);
            pool.install(|| {
                world.draw(&mut Pipeline::multisampled(), &mut image.canvas(), &camera)
            });
            assert_eq!(image[(4, 4)].a, 255);
        }
    }
}
