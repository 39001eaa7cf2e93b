//! The cameras of a still image, an animation or a turntable.

use glam::{DQuat, DVec3};

use super::camera_options::CameraOptions;
use super::fit_geometry::{FitGeometry, FitOptions};
use super::options::RenderOptions;
use super::timeline::Timeline;
use crate::{Bounds, Camera, Projection, World};

impl CameraOptions {
    /// Returns the camera for a still image of `world`, with space for the title of `options`.
    pub fn fit(&self, world: &World, options: &RenderOptions) -> Camera {
        CameraRig::new(world, &Timeline::default(), self, options).camera(world, 0)
    }
}

/// One camera fit for all frames of a [`Timeline`], so that the scale is constant. The timeline's
/// documentation has an example.
#[derive(Clone, Debug)]
pub struct CameraRig {
    fitted: Camera,
    options: CameraOptions,
    /// The turntable's rotation per frame, in radians.
    angle_step: f64,
    bounds: Bounds,
}

impl CameraRig {
    /// Fits a camera to the poses that `world` takes in `timeline`, and for a turntable to all
    /// sides of them.
    pub fn new(
        world: &World,
        timeline: &Timeline<'_>,
        options: &CameraOptions,
        render_options: &RenderOptions,
    ) -> Self {
        let poses = timeline.sample_poses(world);
        let poses = Vec::from_iter(poses.iter().map(|pose| &**pose));
        let (geometry, size) = (FitGeometry::new(poses[0], &poses[1..]), render_options.size);
        let angle_step = timeline.angle_step();
        let fit_options = FitOptions {
            rotation: options.preset_rotation(options.view),
            fov: (!options.orthographic).then(|| options.fov_or_default()),
            aspect: f64::from(size.0) / f64::from(size.1),
            top_margin: render_options.theme.title_height(size) / f64::from(size.1),
            target: options.target,
            turntable_axis: (angle_step != 0.0).then_some(options.up),
        };
        let fitted = match options.eye {
            None => geometry.fit_camera(fit_options),
            Some(eye) => fit_from_eye(&geometry, eye, options, fit_options),
        };
        Self { fitted, options: *options, angle_step, bounds: geometry.bounds }
    }

    /// The camera of `frame`. `pose` is the world at that frame, in which an attached camera may
    /// have moved.
    pub fn camera(&self, pose: &World, frame: usize) -> Camera {
        let CameraOptions { node, fov, up, .. } = self.options;
        let camera = match (node.and_then(|node| pose.camera(node)), fov) {
            (None, _) => self.fitted,
            (Some(attached), None) => attached,
            (Some(attached), Some(fov)) => {
                // An orthographic camera may have a near plane of 0, which perspective forbids.
                let near = if attached.near <= 0.0 { self.fitted.near } else { attached.near };
                Camera { projection: Projection::Perspective { fov }, near, ..attached }
            }
        };
        let angle = self.angle_step * frame as f64;
        if angle == 0.0 {
            return camera;
        }
        // The camera orbits clockwise, so the world appears to rotate counterclockwise.
        let (orbit, pivot) = (DQuat::from_axis_angle(up, -angle), self.pivot());
        let position = pivot + orbit * (camera.position - pivot);
        Camera { position, rotation: orbit * camera.rotation, ..camera }
    }

    /// The point that a turntable orbits: the target, or else the center of the bounds.
    pub fn pivot(&self) -> DVec3 {
        self.options.target.unwrap_or(self.bounds.center())
    }

    /// The tight bounding box of all sampled poses.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }
}

/// Returns a camera at `eye`, for which only the clip planes and an orthographic height are fitted.
fn fit_from_eye(
    geometry: &FitGeometry<'_>,
    eye: DVec3,
    options: &CameraOptions,
    fit_options: FitOptions,
) -> Camera {
    let center = geometry.bounds.center();
    let target = options.target.unwrap_or(center);
    let (distance, diameter) = (eye.distance(target), geometry.compute_diameter());
    let camera = Camera {
        position: eye,
        projection: Projection::Perspective { fov: options.fov_or_default() },
        near: (diameter / 10_000.0).min(distance / 10.0),
        ..Camera::default()
    };
    let camera = camera.facing(target, options.up);
    if !options.orthographic {
        return camera;
    }
    let projection = match options.fov {
        Some(_) => Projection::Orthographic { height: camera.height_at(distance) },
        None => {
            let (rotation, target) = (camera.rotation, Some(target));
            geometry.fit_camera(FitOptions { rotation, target, ..fit_options }).projection
        }
    };
    Camera { projection, far: 2.0 * (distance + target.distance(center) + diameter), ..camera }
}
