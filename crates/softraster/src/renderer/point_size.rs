//! The automatic diameter of points.

use crate::{Bounds, MeshInstance, PreparedWorld, Topology};

/// The expected number of vertices in the random sample.
const SAMPLE_COUNT: usize = 20_000;
/// The approximate number of sampled vertices whose nearest neighbors are searched.
const PROBE_COUNT: usize = 48;

/// Returns a diameter in pixels that suits the vertex spacing of `world` in an image of `size`.
/// `draws_vertices` tells that meshes are drawn as points too.
pub(super) fn choose_point_size(
    world: &PreparedWorld<'_>,
    size: (u32, u32),
    draws_vertices: bool,
) -> f64 {
    let is_cloud = |instance: &MeshInstance<'_>| instance.mesh().topology() == Topology::Points;
    if !draws_vertices && !world.instances().any(is_cloud) {
        return 1.0;
    }
    // A scan's points should overlap into a closed surface. A mesh's vertices should stay distinct.
    let overlap = if world.instances().all(is_cloud) { 1.5 } else { 0.25 };
    let min_dimension = f64::from(size.0.min(size.1));
    (overlap * min_dimension * estimate_spacing(world)).min((min_dimension / 128.0).max(3.0))
}

/// The median distance between neighboring vertices, divided by the longest edge of their box.
fn estimate_spacing(world: &PreparedWorld<'_>) -> f64 {
    // Bernoulli sampling, because a fixed stride would alias with a scanner's rows.
    let probability = (SAMPLE_COUNT as f64 / world.vertex_count() as f64).min(1.0);
    let mut rng = fastrand::Rng::with_seed(1);
    let sample = Vec::from_iter(
        world.positions().filter(|point| rng.f64() < probability && point.is_finite()),
    );
    // On a surface the fourth nearest neighbor is about one spacing away, on a grid or not.
    let squared_gaps = sample.iter().step_by(sample.len() / PROBE_COUNT + 1).filter_map(|probe| {
        let squared_distances = sample.iter().map(|point| point.distance_squared(*probe));
        select_nth(squared_distances.filter(|&squared| squared > 0.0).collect(), 3)
    });
    let squared_gaps = Vec::from_iter(squared_gaps);
    let (median_index, extent) =
        (squared_gaps.len() / 2, Bounds::from_iter(sample).size().max_element());
    // Sampling a surface with `probability` scales squared spacing by its reciprocal.
    select_nth(squared_gaps, median_index)
        .map_or(1.0, |squared| (squared * probability).sqrt() / extent)
}

fn select_nth(mut values: Vec<f64>, n: usize) -> Option<f64> {
    (n < values.len()).then(|| *values.select_nth_unstable_by(n, f64::total_cmp).1)
}
