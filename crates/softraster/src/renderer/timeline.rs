//! The animation time and the turntable angle of each frame.

use std::borrow::Cow;
use std::f64::consts::TAU;

use crate::{Animation, World};

const DEFAULT_FRAME_RATE: f64 = 25.0;
/// The default duration of one revolution of a turntable, in seconds.
const TURNTABLE_PERIOD: f64 = 4.0;
/// Browsers play a GIF no faster than this.
const MAX_TURNTABLE_FRAME_RATE: f64 = 50.0;
/// The camera is fitted to at most this many poses.
const MAX_POSE_COUNT: usize = 100;
/// Fewer poses are sampled if they would total more mesh instances than this.
const MAX_SAMPLED_INSTANCES: usize = 2_000_000;

/// A looping sequence of frames. The default is one frame of the world as it is.
///
/// ```
/// use softraster::*;
///
/// let mut world = World::new();
/// world.add(Node::new(Mesh::cuboid([3.0, 1.0, 1.0]), Color::RED));
/// let options = RenderOptions { size: (96, 96), ..RenderOptions::default() }.resolve(&world);
/// let timeline = Timeline::default().with_turntable(8, None);
/// let rig = CameraRig::new(&world, &timeline, &CameraOptions::default(), &options);
///
/// let (mut renderer, mut frames) = (WorldRenderer::new(), Vec::new());
/// for frame in 0..timeline.frame_count() {
///     let pose = timeline.pose(&world, frame);
///     frames.extend(renderer.render(&pose, &rig.camera(&pose, frame), &options)?.color);
/// }
/// assert!(frames.len() == 8 && frames[0] != frames[1]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Timeline<'a> {
    animation: Option<&'a Animation>,
    /// The animation time of every frame, or `None` if the animation plays.
    held_time: Option<f64>,
    frame_count: usize,
    frame_rate: f64,
    is_turntable: bool,
}

impl Default for Timeline<'_> {
    fn default() -> Self {
        let frame_rate = DEFAULT_FRAME_RATE;
        Self { animation: None, held_time: None, frame_count: 1, frame_rate, is_turntable: false }
    }
}

impl<'a> Timeline<'a> {
    /// One frame, with `animation` held at `time` in seconds.
    pub fn holding(animation: &'a Animation, time: f64) -> Self {
        Self { animation: Some(animation), held_time: Some(time), ..Self::default() }
    }

    /// One loop of `animation` at `frame_rate` frames per second, by default 25.
    pub fn playing(animation: &'a Animation, frame_rate: Option<f64>) -> Self {
        let frame_rate = frame_rate.unwrap_or(DEFAULT_FRAME_RATE);
        let frame_count = (animation.duration() * frame_rate).round().max(1.0) as usize;
        Self { animation: Some(animation), frame_count, frame_rate, ..Self::default() }
    }

    /// Returns a timeline of one revolution in `frame_count` frames. By default it takes 4 seconds,
    /// at up to 50 frames per second. A playing animation is stretched to a whole number of loops.
    pub fn with_turntable(self, frame_count: usize, frame_rate: Option<f64>) -> Self {
        let frame_count = frame_count.max(1);
        let default_rate = (frame_count as f64 / TURNTABLE_PERIOD).min(MAX_TURNTABLE_FRAME_RATE);
        Self {
            frame_count,
            frame_rate: frame_rate.unwrap_or(default_rate),
            is_turntable: true,
            ..self
        }
    }

    /// The number of frames: at least 1.
    pub fn frame_count(&self) -> usize {
        self.frame_count
    }

    /// Frames per second.
    pub fn frame_rate(&self) -> f64 {
        self.frame_rate
    }

    /// Returns `world` as it is posed at `frame`.
    pub fn pose<'w>(&self, world: &'w World, frame: usize) -> Cow<'w, World> {
        let Some(animation) = self.animation else { return Cow::Borrowed(world) };
        let time = match self.time_step() {
            0.0 => self.held_time.unwrap_or(0.0),
            step => (step * frame as f64) % animation.duration(),
        };
        let mut pose = world.clone();
        animation.apply(&mut pose, time);
        Cow::Owned(pose)
    }

    /// The rotation per frame, in radians.
    pub(super) fn angle_step(&self) -> f64 {
        if self.is_turntable { TAU / self.frame_count as f64 } else { 0.0 }
    }

    /// Evenly spaced poses to fit a camera to.
    pub(super) fn sample_poses<'w>(&self, world: &'w World) -> Vec<Cow<'w, World>> {
        let count =
            if self.time_step() == 0.0 { 1 } else { self.frame_count.min(max_pose_count(world)) };
        let frame =
            |index: usize| (index as u128 * self.frame_count as u128 / count as u128) as usize;
        (0..count).map(|index| self.pose(world, frame(index))).collect()
    }

    /// The animation time per frame, in seconds.
    fn time_step(&self) -> f64 {
        let playing = self.animation.filter(|_| self.held_time.is_none());
        let (duration, frame_count) =
            (playing.map_or(0.0, Animation::duration), self.frame_count as f64);
        let loop_count = match self.is_turntable && duration > 0.0 {
            true => (frame_count / self.frame_rate / duration).round().max(1.0),
            false => 1.0,
        };
        loop_count * duration / frame_count
    }
}

fn max_pose_count(world: &World) -> usize {
    let instance_counts =
        world.nodes().map(|(_, node)| node.instances.len().max(1) * node.parts.len().max(1));
    (MAX_SAMPLED_INSTANCES / instance_counts.sum::<usize>().max(1)).clamp(4, MAX_POSE_COUNT)
}
