//! Mouse and keyboard camera controllers.

use std::f64::consts::PI;

use glam::{DQuat, DVec2, DVec3, dvec2};

use super::frame::Frame;
use super::input::{Input, Key};
use crate::{Camera, Projection};

/// The angular speed of arrow-key rotation, in radians per second.
const KEY_ROTATION_SPEED: f64 = 1.6;

/// A camera controller that orbits a target point.
///
/// Dragging or the arrow keys orbit. Dragging with Shift or another button pans. The wheel, or
/// `+` and `-`, zoom.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Orbit {
    /// The orbit center.
    pub target: DVec3,
    /// The world-space up axis.
    pub up: DVec3,
}

impl Orbit {
    /// Creates a controller that orbits `target`, with +Y up.
    pub fn new(target: impl Into<DVec3>) -> Self {
        Self { target: target.into(), up: DVec3::Y }
    }

    /// Applies the input of `frame` to `camera`, and returns whether the user is moving the camera.
    pub fn update(&mut self, camera: &mut Camera, frame: &Frame) -> bool {
        let (input, drag) = (frame.input(), normalized_drag(frame));
        let is_orbiting = input.is_down(Key::MouseLeft) && !input.is_down(Key::Shift);
        let is_panning = !is_orbiting && input.is_any_button_down();
        let (arrows, zoom_keys) = (
            read_arrow_keys(input),
            read_key_axis(input, '-', '+') + read_key_axis(input, '_', '='),
        );
        let angles = KEY_ROTATION_SPEED * frame.delta() * arrows
            + if is_orbiting { PI * drag } else { DVec2::ZERO };
        let notches = input.wheel()[1] + 8.0 * frame.delta() * zoom_keys;
        if angles == DVec2::ZERO && notches == 0.0 && !(is_panning && drag != DVec2::ZERO) {
            return arrows != DVec2::ZERO || zoom_keys != 0.0;
        }

        let (rotation, mut offset) =
            (yaw_pitch_rotation(camera, self.up, angles), camera.position - self.target);
        if is_panning {
            let view_height = camera.height_at(offset.length());
            self.target += camera.rotation * (view_height * dvec2(-drag.x, drag.y)).extend(0.0);
        }
        let zoom = libm::exp2(-0.2 * notches.clamp(-20.0, 20.0));
        match &mut camera.projection {
            Projection::Orthographic { height } => *height *= zoom,
            Projection::Perspective { .. } => {
                offset *= zoom;
                if offset.length() > 1e-30 {
                    camera.near = camera.near.min(offset.length() / 100.0);
                }
            }
        }
        camera.position = self.target + rotation * offset;
        camera.rotation = (rotation * camera.rotation).normalize();
        true
    }
}

/// A first-person camera controller with free vertical movement.
///
/// W, A, S and D move horizontally, Q and E move down and up, and Shift quadruples the speed.
/// Dragging or the arrow keys rotate the view.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FirstPerson {
    /// The movement speed, in world units per second.
    pub speed: f64,
    /// The world-space up axis.
    pub up: DVec3,
}

impl FirstPerson {
    /// Creates a controller that moves at `speed` world units per second, with +Y up.
    pub fn new(speed: f64) -> Self {
        Self { speed, up: DVec3::Y }
    }

    /// Applies the input of `frame` to `camera`, and returns whether the user is moving the camera.
    pub fn update(&self, camera: &mut Camera, frame: &Frame) -> bool {
        let input = frame.input();
        let drag = if input.is_down(Key::MouseLeft) { normalized_drag(frame) } else { DVec2::ZERO };
        let angles = KEY_ROTATION_SPEED * frame.delta() * read_arrow_keys(input) + 0.5 * PI * drag;
        if angles != DVec2::ZERO {
            camera.rotation =
                (yaw_pitch_rotation(camera, self.up, angles) * camera.rotation).normalize();
        }
        let (right, up) = (camera.rotation * DVec3::X, self.up.normalize_or(DVec3::Y));
        let direction = read_key_axis(input, 'a', 'd') * right
            + read_key_axis(input, 's', 'w') * up.cross(right)
            + read_key_axis(input, 'q', 'e') * up;
        let speed = self.speed * if input.is_down(Key::Shift) { 4.0 } else { 1.0 };
        camera.position += direction.normalize_or_zero() * speed * frame.delta();
        direction != DVec3::ZERO || drag != DVec2::ZERO || read_arrow_keys(input) != DVec2::ZERO
    }
}

/// Returns the rotation that yaws `camera` right by `angles.x` and pitches `camera` down by
/// `angles.y`. The pitch is clamped at the zenith and nadir.
fn yaw_pitch_rotation(camera: &Camera, up: DVec3, angles: DVec2) -> DQuat {
    let up = up.normalize_or(DVec3::Y);
    let zenith_angle = libm::acos(camera.forward().dot(up).clamp(-1.0, 1.0));
    let pitch = angles.y.max(-zenith_angle).min(PI - zenith_angle);
    DQuat::from_axis_angle(up, -angles.x)
        * DQuat::from_axis_angle(camera.rotation * DVec3::X, -pitch)
}

/// Returns the pointer's displacement (x right, y down) as a fraction of the image height.
fn normalized_drag(frame: &Frame) -> DVec2 {
    DVec2::from(frame.input().pointer_motion()) / f64::from(frame.height().max(1))
}

fn read_arrow_keys(input: &Input) -> DVec2 {
    dvec2(read_key_axis(input, Key::Left, Key::Right), read_key_axis(input, Key::Up, Key::Down))
}

/// Returns -1 if only `negative` is held, 1 if only `positive` is held, and 0 otherwise.
fn read_key_axis(input: &Input, negative: impl Into<Key>, positive: impl Into<Key>) -> f64 {
    f64::from(input.is_down(positive)) - f64::from(input.is_down(negative))
}
