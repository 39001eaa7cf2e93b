//! Fitting a camera to the vertices of one or several poses.

use glam::{DAffine3, DMat3, DQuat, DVec2, DVec3, Vec3, dvec2, dvec3};
use rayon::prelude::*;

use crate::world::FitFrustum;
use crate::{Bounds, Camera, PreparedWorld, Projection, World};

/// The fraction of the image's width or height that the geometry fills.
const FILL_FRACTION: f64 = 0.9;
/// The vertices in one parallel task.
const CHUNK_LEN: usize = 8192;

/// Six running maxima: enough for a bounding box, or for the five planes of a fit.
type Maxima = [f64; 6];
const EMPTY_MAXIMA: Maxima = [f64::NEG_INFINITY; 6];

/// The geometry that must be inside the image.
pub(super) struct FitGeometry<'a> {
    /// The first pose, which is the only one of a still image.
    pub(super) first_pose: PreparedWorld<'a>,
    /// Each query prepares these again, so that their deformed meshes are never all held at once.
    other_poses: &'a [&'a World],
    /// The tight bounding box of all poses.
    pub(super) bounds: Bounds,
}

#[derive(Clone, Copy)]
pub(super) struct FitOptions {
    pub(super) rotation: DQuat,
    /// The vertical field of view, or `None` if orthographic.
    pub(super) fov: Option<f64>,
    pub(super) aspect: f64,
    /// The fraction of the image height that is reserved at the top.
    pub(super) top_margin: f64,
    /// A point that must project to the image center.
    pub(super) target: Option<DVec3>,
    /// The axis of a turntable, which passes through the target or else the center of the bounds.
    pub(super) turntable_axis: Option<DVec3>,
}

impl<'a> FitGeometry<'a> {
    pub(super) fn new(first_pose: &'a World, other_poses: &'a [&'a World]) -> Self {
        let first_pose = PreparedWorld::new(first_pose);
        let geometry = Self { first_pose, other_poses, bounds: Bounds::EMPTY };
        let [x0, y0, z0, x1, y1, z1] =
            geometry.compute_maxima(|DVec3 { x, y, z }| [-x, -y, -z, x, y, z]);
        Self { bounds: Bounds { min: -dvec3(x0, y0, z0), max: dvec3(x1, y1, z1) }, ..geometry }
    }

    /// The diagonal of the bounds, or 1 for a single point.
    pub(super) fn compute_diameter(&self) -> f64 {
        Some(self.bounds.size().length()).filter(|&length| length > 0.0).unwrap_or(1.0)
    }

    /// Returns the camera that shows all of the geometry as large as possible.
    pub(super) fn fit_camera(&self, options: FitOptions) -> Camera {
        let FitOptions { rotation, fov, aspect, top_margin, target, turntable_axis } = options;
        let (pivot, diameter) = (target.unwrap_or(self.bounds.center()), self.compute_diameter());
        let extents = [aspect, aspect, 1.0 - 2.0 * top_margin, 1.0]
            .map(|extent| FILL_FRACTION * extent.max(0.01));
        let frustum = FitFrustum { rotation, fov, extents };
        let supports =
            self.compute_supports(pivot, turntable_axis, frustum.compute_plane_normals());

        let mut fit = match target {
            Some(_) => frustum.fit_centered(supports),
            None => frustum.fit_shifted(supports),
        };
        let min_half_height =
            if self.bounds.size() == DVec3::ZERO { 0.5 } else { diameter / 1000.0 };
        fit.half_height = fit.half_height.max(min_half_height);
        let shift =
            if target.is_some() { DVec2::ZERO } else { frustum.centering_shift(&fit, supports) };
        let radius = diameter + pivot.distance(self.bounds.center());
        let (distance, projection, far) = match fov {
            Some(fov) => (
                frustum.eye_distance(&fit, diameter),
                Projection::Perspective { fov },
                f64::INFINITY,
            ),
            None => (
                2.0 * radius,
                Projection::Orthographic { height: 2.0 * fit.half_height },
                4.0 * radius,
            ),
        };
        let (position, near) = (pivot + rotation * shift.extend(distance), diameter / 2000.0);
        Camera { position, rotation, projection, near, far, ..Camera::default() }
    }

    /// The support function about `pivot` for each of `normals`. With a `turntable_axis`, it is
    /// that of the solid of revolution.
    fn compute_supports(
        &self,
        pivot: DVec3,
        turntable_axis: Option<DVec3>,
        normals: [DVec3; 5],
    ) -> [f64; 5] {
        let to_axial_radial = |vector: DVec3, axis: DVec3| {
            dvec2(vector.dot(axis), vector.reject_from_normalized(axis).length())
        };
        let [supports @ .., _] = match turntable_axis {
            None => self.compute_maxima(|point| normals.map(|normal| normal.dot(point - pivot))),
            Some(axis) => {
                let normals = normals.map(|normal| to_axial_radial(normal, axis));
                self.compute_maxima(|point| {
                    let point = to_axial_radial(point - pivot, axis);
                    normals.map(|normal| normal.dot(point))
                })
            }
        };
        supports
    }

    /// The componentwise maximum of `measure` over the finite vertices, or 0 if there are none.
    fn compute_maxima<const N: usize>(&self, measure: impl Fn(DVec3) -> [f64; N] + Sync) -> Maxima {
        let maxima = reduce_chunks(self, &|transform, chunk| {
            let points = chunk.iter().map(|&point| transform.transform_point3(point.into()));
            let finite = points.filter(|point| point.element_sum().is_finite());
            finite.map(&measure).fold(EMPTY_MAXIMA, merge_maxima)
        });
        maxima.map(|max| if max.is_finite() { max } else { 0.0 })
    }
}

fn merge_maxima<const N: usize>(mut maxima: Maxima, values: [f64; N]) -> Maxima {
    for (max, value) in maxima.iter_mut().zip(values) {
        *max = if value > *max { value } else { *max };
    }
    maxima
}

/// Merges the results of `measure` for all chunks of vertices, each given with its transform.
fn reduce_chunks(
    geometry: &FitGeometry<'_>,
    measure: &(dyn Fn(&DAffine3, &[Vec3]) -> Maxima + Sync),
) -> Maxima {
    let reduce_pose = |world: &PreparedWorld<'_>| {
        // glTF hides a node by a scale of 0.
        let visible =
            world.instances().filter(|instance| instance.transform.matrix3 != DMat3::ZERO);
        let chunks = Vec::from_iter(visible.flat_map(|instance| {
            instance.mesh().positions().chunks(CHUNK_LEN).map(|chunk| (&instance.transform, chunk))
        }));
        let maxima = chunks.par_iter().map(|&(transform, chunk)| measure(transform, chunk));
        maxima.reduce(|| EMPTY_MAXIMA, merge_maxima)
    };
    let others =
        geometry.other_poses.par_iter().map(|world| reduce_pose(&PreparedWorld::new(world)));
    merge_maxima(reduce_pose(&geometry.first_pose), others.reduce(|| EMPTY_MAXIMA, merge_maxima))
}
