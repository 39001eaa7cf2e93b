//! Framebuffer invariants, for random draws in every state.

use softraster::*;
use softraster_core::simd;
use softraster_core::threads::ExecutionContext;

use super::attachments::{Attachments, COLOR_FORMATS};
use super::invariants::{RandomScene, SMALL_LIMITS};
use crate::iter_pixel_positions;
use crate::random::{IMAGE_SIZE, Random};

#[test]
fn attachments_are_independent_of_clip_level_threads_and_limits() {
    let mut id_count = 0;
    for seed in 0..240 {
        let random = &mut Random::new(seed);
        let (format, mut pipeline) = (COLOR_FORMATS[seed as usize % 3], random.pipeline());
        let (backdrop_scene, scene) = (RandomScene::new(random), RandomScene::new(random));
        let backdrop =
            Attachments::from_draws(&mut pipeline, IMAGE_SIZE, format, &backdrop_scene.to_draws());
        let (draws, clear_depth) = (scene.to_draws(), random.0.bool().then_some(0.01));
        let mut render = |context, limits, clip| {
            let mut attachments = backdrop.clone();
            pipeline.limits = limits;
            attachments.bind(format, clear_depth, |mut framebuffer| {
                framebuffer.context = context;
                pipeline.render(framebuffer.with_clip(clip), &draws);
            });
            attachments
        };
        let serial =
            ExecutionContext { level: simd::levels().next().unwrap().1, min_task_ns: u64::MAX };
        let unclipped = render(serial, Default::default(), Rect::EVERYTHING);
        id_count += unclipped.ids.iter().flatten().count();

        for (level_name, level) in simd::levels() {
            let context = ExecutionContext { level, min_task_ns: random.choose(&[1, u64::MAX]) };
            let clip = if random.0.bool() { random.rect() } else { Rect::EVERYTHING };
            let actual = render(context, random.choose(&[Default::default(), SMALL_LIMITS]), clip);
            for pixel in iter_pixel_positions(&actual.image) {
                let expected = if clip.contains(pixel.0, pixel.1) { &unclipped } else { &backdrop };
                assert_eq!(
                    actual.get_pixel(pixel),
                    expected.get_pixel(pixel),
                    "seed {seed}, {format:?}, {level_name}, clip {clip:?}, pixel {pixel:?}"
                );
            }
        }
    }
    assert!(id_count > 50_000, "only {id_count} pixels have an id");
}

#[test]
fn attachments_are_independent_of_each_other() {
    for seed in 0..200 {
        let random = &mut Random::new(seed);
        let (pipeline, scene) = (&mut random.pipeline(), RandomScene::new(random));
        let draws = scene.to_draws();
        let [rgba8, float, colorless] = COLOR_FORMATS
            .map(|format| Attachments::from_draws(pipeline, IMAGE_SIZE, format, &draws));
        assert!(pipeline.depth_map() == colorless.depth_map, "seed {seed}");

        let mut separate = Attachments::new(IMAGE_SIZE.0, IMAGE_SIZE.1);
        let load_op = LoadOp::Clear(Attachments::CLEAR_FLOATS);
        pipeline.render(
            Framebuffer::from_floats(&mut separate.floats, IMAGE_SIZE.0, IMAGE_SIZE.1, load_op),
            &draws,
        );
        let framebuffer = Framebuffer::new(IMAGE_SIZE.0, IMAGE_SIZE.1);
        pipeline.render(framebuffer.with_ids(&mut separate.ids, LoadOp::Load), &draws);
        let framebuffer = Framebuffer::new(IMAGE_SIZE.0, IMAGE_SIZE.1);
        pipeline.render(framebuffer.with_depth(&mut separate.depth_map, LoadOp::Load), &draws);
        separate.image.pixels_mut().fill(Attachments::CLEAR_COLOR);
        pipeline.draw(&mut separate.image.canvas(), &draws);
        assert!(pipeline.depth_map() == separate.depth_map, "seed {seed}");

        for pixel in iter_pixel_positions(&separate.image) {
            let (color, floats, depth, id) = separate.get_pixel(pixel);
            assert_eq!(
                [&rgba8, &float, &colorless].map(|attachments| attachments.get_pixel(pixel)),
                [
                    (color, [0; 4], depth, id),
                    (Color::TRANSPARENT, floats, depth, id),
                    (Color::TRANSPARENT, [0; 4], depth, id)
                ],
                "seed {seed}, pixel {pixel:?}"
            );
        }
    }
}

#[test]
fn load_matches_drawing_both_lists_at_once() {
    let mut retained_id_count = 0;
    for seed in 0..150 {
        let (random, pipeline) = (&mut Random::new(seed), &mut Pipeline::new());
        let format = COLOR_FORMATS[seed as usize % 3];
        let scenes = [RandomScene::new(random), RandomScene::new(random)];
        let [mut all_draws, second_draws] = scenes.each_ref().map(RandomScene::to_draws);
        let first_len = all_draws.len();
        all_draws.extend(second_draws);
        let expected = Attachments::from_draws(pipeline, IMAGE_SIZE, format, &all_draws);

        let mut actual =
            Attachments::from_draws(pipeline, IMAGE_SIZE, format, &all_draws[..first_len]);
        // Zero instances draw nothing, but keep the draw indices of the second list.
        let second_draws = all_draws.into_iter().enumerate();
        let second_draws =
            second_draws.map(|(i, draw)| if i < first_len { draw.instanced(0) } else { draw });
        let second_draws = Vec::from_iter(second_draws);
        actual.bind(format, None, |framebuffer| pipeline.render(framebuffer, &second_draws));

        assert!(pipeline.depth_map() == expected.depth_map, "seed {seed}");
        for pixel in iter_pixel_positions(&actual.image) {
            assert_eq!(
                actual.get_pixel(pixel),
                expected.get_pixel(pixel),
                "seed {seed}, {pixel:?}"
            );
        }
        retained_id_count +=
            actual.ids.iter().flatten().filter(|id| id.draw < first_len as u32).count();
    }
    assert!(retained_id_count > 10_000, "only {retained_id_count} loaded ids remain");
}
