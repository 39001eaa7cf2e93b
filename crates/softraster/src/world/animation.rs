//! Keyframe animation, as in glTF.

use std::sync::Arc;

use glam::{DQuat, DVec3, DVec4};

use super::graph::World;
use super::node::{Node, NodeId};
use crate::Error;

/// The field of a [`Node`] that a [`Channel`] sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Property {
    /// Three components per key.
    Translation,
    /// A quaternion per key, as x, y, z, w.
    Rotation,
    /// Three components per key.
    Scale,
    /// One weight per morph target per key.
    Weights,
}

/// The interpolation between keyframes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Interpolation {
    /// Each value holds until the next key.
    Step,
    /// Linear interpolation; for rotations, slerp along the shorter arc.
    #[default]
    Linear,
    /// A cubic Hermite spline. Each key has an in-tangent, a value and an out-tangent; tangents are
    /// per second.
    Cubic,
}

/// The keyframes of one property of one node. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Channel {
    node: NodeId,
    property: Property,
    interpolation: Interpolation,
    /// Non-empty and non-decreasing.
    times: Arc<[f32]>,
    values: Arc<[f32]>,
    /// The components in one value.
    component_count: usize,
}

impl Channel {
    /// Keys at `times`, in seconds, whose components are consecutive in `values`.
    ///
    /// # Errors
    /// If `times` is empty, non-finite or decreasing, or the length of `values` does not match it.
    pub fn new(
        node: NodeId,
        property: Property,
        interpolation: Interpolation,
        times: impl Into<Arc<[f32]>>,
        values: impl Into<Arc<[f32]>>,
    ) -> Result<Self, Error> {
        let (times, values) = (times.into(), values.into());
        if times.is_empty() || !times.is_sorted() || !times.iter().all(|time| time.is_finite()) {
            return Err(Error::Animation(
                "keyframe times must be non-empty, finite and non-decreasing".to_owned(),
            ));
        }
        let value_count = times.len() * if interpolation == Interpolation::Cubic { 3 } else { 1 };
        let component_count = match property {
            Property::Translation | Property::Scale => 3,
            Property::Rotation => 4,
            Property::Weights => values.len() / value_count,
        };
        if values.len() != value_count * component_count {
            let (key_count, len) = (times.len(), values.len());
            return Err(Error::Animation(format!(
                "values has length {len}, which does not match {key_count} {property:?} keyframes"
            )));
        }
        Ok(Self { node, property, interpolation, times, values, component_count })
    }

    fn apply(&self, node: &mut Node, time: f64) {
        let next = self.times.partition_point(|&key| f64::from(key) <= time);
        let (before, after) = (next.saturating_sub(1), next.min(self.times.len() - 1));
        let [start, end] = [before, after].map(|key| f64::from(self.times[key]));
        let t = if before == after { 0.0 } else { (time - start) / (end - start) };

        let stored =
            |value: usize, i: usize| f64::from(self.values[value * self.component_count + i]);
        let component = |i: usize| match self.interpolation {
            Interpolation::Step => stored(before, i),
            Interpolation::Linear => stored(before, i) * (1.0 - t) + stored(after, i) * t,
            Interpolation::Cubic => {
                let (s, ease) = (1.0 - t, t * t * (3.0 - 2.0 * t));
                let tangents = s * stored(3 * before + 2, i) - t * stored(3 * after, i);
                let values =
                    (1.0 - ease) * stored(3 * before + 1, i) + ease * stored(3 * after + 1, i);
                values + (end - start) * s * t * tangents
            }
        };
        let rotation = |component: &dyn Fn(usize) -> f64| {
            DQuat::from_vec4(DVec4::from(std::array::from_fn(component)).normalize_or(DVec4::W))
        };
        match self.property {
            Property::Translation => node.translation = DVec3::from(std::array::from_fn(component)),
            Property::Scale => node.scale = DVec3::from(std::array::from_fn(component)),
            Property::Weights => {
                node.weights = (0..self.component_count).map(|i| component(i) as f32).collect()
            }
            Property::Rotation if self.interpolation == Interpolation::Linear => {
                let [from, to] = [before, after].map(|key| rotation(&|i| stored(key, i)));
                node.rotation = from.slerp(to, t);
            }
            Property::Rotation => node.rotation = rotation(&component),
        }
    }
}

/// A set of channels that play together.
#[derive(Clone, Debug, Default)]
pub struct Animation {
    /// The name, which may be empty.
    pub name: String,
    /// One channel for each animated property.
    pub channels: Vec<Channel>,
}

impl Animation {
    /// The time of the last key, in seconds.
    pub fn duration(&self) -> f64 {
        let ends = self.channels.iter().filter_map(|channel| channel.times.last());
        ends.copied().fold(0.0, f32::max).into()
    }

    /// Replaces each channel's node by `new_id` of it, as after [`World::append`].
    pub fn retarget(&mut self, new_id: impl Fn(NodeId) -> NodeId) {
        self.channels.iter_mut().for_each(|channel| channel.node = new_id(channel.node));
    }

    /// Poses the nodes of `world` at `time`, in seconds. Outside a channel's time range, its first
    /// or last key applies.
    pub fn apply(&self, world: &mut World, time: f64) {
        for channel in &self.channels {
            if let Some(node) = world.nodes.get_mut(channel.node.0) {
                channel.apply(node, time);
            }
        }
    }
}
