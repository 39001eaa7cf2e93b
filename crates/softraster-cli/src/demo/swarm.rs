//! A `Scene` of 1,000,000 points and 100,000 lines, all updated every frame.

use std::f32::consts::TAU;

use rayon::prelude::*;
use softraster::glam::{IVec2, Vec2};
use softraster::{App, Application, Color, Frame, Line2D, Point2D};

const POINT_COUNT: usize = 1_000_000;
const LINE_COUNT: usize = 100_000;
const RING_COUNT: usize = 1000;

pub(super) fn create_demo() -> super::DemoSetup {
    (App::new().size(1280, 720), Box::<Swarm>::default())
}

/// The initial position of each item in the unit disk. Each ring of items has a different angular
/// velocity.
#[derive(Default)]
struct Swarm {
    points: Vec<Vec2>,
    lines: Vec<Vec2>,
}

fn get_ring_radius(ring: usize) -> f32 {
    (ring + 1) as f32 / RING_COUNT as f32
}

impl Application for Swarm {
    fn initialize(&mut self, frame: &mut Frame) {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut generate_spiral = |count: usize, angle_spread: f32| {
            let generate_position = |i: usize| {
                let (radius, arm_angle) =
                    (get_ring_radius(i * RING_COUNT / count), rng.u8(..3) as f32 * TAU / 3.0);
                let angle_noise = (rng.f32() - 0.5) * (rng.f32() + 0.1) * angle_spread;
                Vec2::from_angle(arm_angle + angle_noise - 6.0 * radius)
                    * (radius + rng.f32() * 0.01)
            };
            (0..count).map(generate_position).collect::<Vec<_>>()
        };
        (self.points, self.lines) =
            (generate_spiral(POINT_COUNT, 4.0), generate_spiral(LINE_COUNT, 0.9));
        let get_color = |position: &Vec2| {
            Color::rgb(255, 190, 90).lerp(Color::rgb(50, 110, 255), position.length().into())
        };
        frame.scene.extend(
            self.points.iter().map(|position| Point2D::default().with_color(get_color(position))),
        );
        frame.scene.extend(self.lines.iter().map(|position| {
            Line2D::default().with_color(get_color(position).lerp(Color::WHITE, 0.7).with_alpha(28))
        }));
    }

    fn update(&mut self, frame: &mut Frame, _: f64) {
        let (half_size, time) =
            (Vec2::new(frame.width() as f32, frame.height() as f32) / 2.0, frame.time());
        let get_rotation = |ring: usize, time_offset: f64| {
            Vec2::from_angle(
                ((time + time_offset) * f64::from(0.5 - 0.2 * get_ring_radius(ring))) as f32,
            )
        };
        let to_pixel = |position: Vec2| -> IVec2 { (half_size + half_size * position).as_ivec2() };

        let points = frame.scene.all_mut::<Point2D>().par_chunks_mut(POINT_COUNT / RING_COUNT);
        points.zip(self.points.par_chunks(POINT_COUNT / RING_COUNT)).enumerate().for_each(
            |(ring, (points, initial_positions))| {
                let rotation = get_rotation(ring, 0.0);
                for (point, &initial_position) in points.iter_mut().zip(initial_positions) {
                    [point.x, point.y] = to_pixel(rotation.rotate(initial_position)).into();
                }
            },
        );
        let lines = frame.scene.all_mut::<Line2D>().par_chunks_mut(LINE_COUNT / RING_COUNT);
        lines.zip(self.lines.par_chunks(LINE_COUNT / RING_COUNT)).enumerate().for_each(
            |(ring, (lines, initial_positions))| {
                let rotations = [get_rotation(ring, 0.0), get_rotation(ring, 0.12)];
                for (line, &initial_position) in lines.iter_mut().zip(initial_positions) {
                    [line.from, line.to] = rotations
                        .map(|rotation| to_pixel(rotation.rotate(initial_position)).into());
                }
            },
        );
    }
}
