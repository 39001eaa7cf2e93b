//! Cameras and their projections.

use glam::{DMat3, DMat4, DQuat, DVec2, DVec3, Mat4, dvec2, dvec4};

use super::frustum_fit::FitFrustum;
use crate::{Bounds, Rect};
use softraster_core::non_exhaustive::NonExhaustive;

/// The projection of a [`Camera`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Projection {
    /// Perspective projection: projected size is inversely proportional to depth.
    Perspective {
        /// The vertical field of view, in radians.
        fov: f64,
    },
    /// Orthographic projection: projected size is independent of depth.
    Orthographic {
        /// The height of the view volume, in world units.
        height: f64,
    },
}

/// A camera. With the identity rotation it looks along -Z with +Y up.
///
/// ```
/// use softraster::{Camera, Mesh};
///
/// let bounds = Mesh::cuboid([2000.0; 3]).bounds();
/// let camera = Camera::looking_at([1.0, 1.0, 1.0], [0.0; 3]).framing(bounds, 4.0 / 3.0);
/// for corner in bounds.corners() {
///     let ndc = camera.view_projection(4.0 / 3.0).project_point3(corner.as_vec3());
///     assert!(ndc.abs().max_element() < 1.0);
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Camera {
    /// The position in world space.
    pub position: DVec3,
    /// The rotation from view space to world space.
    pub rotation: DQuat,
    /// Perspective or orthographic.
    pub projection: Projection,
    /// The distance of the near plane. For perspective it must be positive, and may be tiny:
    /// reversed-Z float depth loses no precision.
    pub near: f64,
    /// The distance of the far plane. May be infinite; an orthographic camera then uses 1,000 times
    /// the view height.
    pub far: f64,
    /// The viewport in which a [`World`](crate::World) is drawn, or `None` for the whole image.
    pub viewport: Option<Rect>,
    #[doc(hidden)]
    pub more: NonExhaustive,
}

/// At the origin, with a 45° field of view, a near plane at 0.01 and no far plane.
impl Default for Camera {
    fn default() -> Self {
        Self {
            position: DVec3::ZERO,
            rotation: DQuat::IDENTITY,
            projection: Projection::Perspective { fov: 45_f64.to_radians() },
            near: 0.01,
            far: f64::INFINITY,
            viewport: None,
            more: NonExhaustive,
        }
    }
}

impl Camera {
    /// The default camera at `eye`, facing `target`, with +Y up.
    pub fn looking_at(eye: impl Into<DVec3>, target: impl Into<DVec3>) -> Self {
        Self { position: eye.into(), ..Self::default() }.facing(target, DVec3::Y)
    }

    /// Returns the camera rotated to look at `target`, with `up` pointing up in the image. If the
    /// view direction is parallel to `up`, +X points right.
    pub fn facing(self, target: impl Into<DVec3>, up: DVec3) -> Self {
        let back = (self.position - target.into()).normalize_or(DVec3::Z);
        let fallback_right = DVec3::X.reject_from_normalized(back).normalize_or(DVec3::Y);
        let right = up.cross(back).normalize_or(fallback_right);
        let rotation = DQuat::from_mat3(&DMat3::from_cols(right, back.cross(right), back));
        Self { rotation: rotation.normalize(), ..self }
    }

    /// Returns the camera translated to look at the center of `bounds` and to contain it with a
    /// margin, for an image of aspect ratio `aspect`. The near and far planes are fitted too.
    pub fn framing(self, bounds: Bounds, aspect: f64) -> Self {
        const MARGIN: f64 = 1.08;
        let (center, size) = (bounds.center(), bounds.size());
        // A single point or an empty box is framed like a unit cube.
        let half_size = if size == DVec3::ZERO { DVec3::splat(0.5) } else { size / 2.0 };
        let diameter = 2.0 * half_size.length();
        let fov = match self.projection {
            Projection::Perspective { fov } => Some(fov),
            Projection::Orthographic { .. } => None,
        };
        let frustum = FitFrustum {
            rotation: self.rotation,
            fov,
            extents: [aspect, aspect, 1.0, 1.0].map(|extent| extent / MARGIN),
        };
        let fit = frustum.fit_centered(
            frustum.compute_plane_normals().map(|normal| normal.abs().dot(half_size)),
        );
        let (distance, projection, far) = match fov {
            Some(_) => (frustum.eye_distance(&fit, diameter), self.projection, f64::INFINITY),
            None => {
                let height = 2.0 * fit.half_height.max(diameter / 100.0);
                (diameter, Projection::Orthographic { height }, 2.0 * diameter)
            }
        };
        let (position, near) = (center - distance * self.forward(), diameter / 1000.0);
        Self { position, projection, near, far, ..self }
    }

    /// The view direction, as a unit vector.
    pub fn forward(&self) -> DVec3 {
        self.rotation * DVec3::NEG_Z
    }

    /// The matrix from world space to clip space, for an image of aspect ratio `aspect`.
    pub fn view_projection(&self, aspect: f64) -> Mat4 {
        (self.relative_view_projection(aspect) * DMat4::from_translation(-self.position)).as_mat4()
    }

    /// Projects `point` to pixel coordinates in an image of `width` by `height`. Returns `None` for
    /// a point closer than the near plane.
    pub fn project(&self, point: impl Into<DVec3>, width: u32, height: u32) -> Option<DVec2> {
        let view_position = self.rotation.inverse() * (point.into() - self.position);
        let [origin, size] = self.viewport_in(width, height);
        (-view_position.z >= self.near).then(|| {
            origin
                + size / 2.0
                + dvec2(view_position.x, -view_position.y) * size.y
                    / self.height_at(-view_position.z)
        })
    }

    /// Converts a [depth buffer](crate::shader::DepthMap) value to the distance along the view axis.
    pub fn distance(&self, depth: f32) -> f64 {
        let ([near, far], depth) = (self.clip_distances(), f64::from(depth));
        match self.projection {
            Projection::Perspective { .. } => (depth / near + (1.0 - depth) / far).recip(),
            Projection::Orthographic { .. } => far - depth * (far - near),
        }
    }

    /// The height of the view volume at `distance`, in world units.
    pub fn height_at(&self, distance: f64) -> f64 {
        match self.projection {
            Projection::Perspective { fov } => 2.0 * distance * libm::tan(fov / 2.0),
            Projection::Orthographic { height } => height,
        }
    }

    fn clip_distances(&self) -> [f64; 2] {
        match (self.projection, self.far) {
            (Projection::Orthographic { height }, f64::INFINITY) => {
                [self.near, self.near + 1000.0 * height]
            }
            _ => [self.near, self.far],
        }
    }

    /// The origin and size of the viewport in an image of `width` by `height`.
    pub(super) fn viewport_in(&self, width: u32, height: u32) -> [DVec2; 2] {
        let view = self.viewport.unwrap_or(Rect::from_size(0, 0, width, height));
        [dvec2(view.left.into(), view.top.into()), dvec2(view.width().into(), view.height().into())]
    }

    /// The matrix from camera-relative world space to clip space.
    pub(super) fn relative_view_projection(&self, aspect: f64) -> DMat4 {
        let [near, far] = self.clip_distances();
        let DVec2 { x, y } = dvec2(2.0 / aspect, 2.0) / self.height_at(1.0);
        let (z_axis, w_axis) = match self.projection {
            Projection::Perspective { .. } => {
                let depth_scale = near / (far - near);
                (
                    dvec4(0.0, 0.0, depth_scale, -1.0),
                    dvec4(0.0, 0.0, near + near * depth_scale, 0.0),
                )
            }
            Projection::Orthographic { .. } => {
                let scale = (far - near).recip();
                (dvec4(0.0, 0.0, scale, 0.0), dvec4(0.0, 0.0, far * scale, 1.0))
            }
        };
        let (x_axis, y_axis) = (dvec4(x, 0.0, 0.0, 0.0), dvec4(0.0, y, 0.0, 0.0));
        DMat4::from_cols(x_axis, y_axis, z_axis, w_axis) * DMat4::from_quat(self.rotation.inverse())
    }
}
