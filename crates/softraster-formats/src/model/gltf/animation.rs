//! Conversion of glTF animations.

use rayon::prelude::*;
use softraster::{Animation, Channel, Interpolation, NodeId, Property};

use super::asset::Asset;
use super::json::{self, get_item};
use crate::model::{Result, Warning};

/// Reads all animations in parallel. An invalid channel is skipped with a warning.
pub(super) fn read_animations(asset: &Asset<'_>, node_ids: &[NodeId]) -> Vec<Animation> {
    let read_animation = |(index, animation): (usize, &json::Animation)| {
        let warn = |error| {
            let description = format!("a channel of animation {index}: {error}");
            asset.context.warn(Warning::LeftOut(description));
        };
        let channels = animation.channels.iter().filter_map(|channel| {
            read_channel(asset, node_ids, animation, channel).map_err(warn).ok().flatten()
        });
        Animation { name: animation.name.clone().unwrap_or_default(), channels: channels.collect() }
    };
    asset.document.animations.par_iter().enumerate().map(read_animation).collect()
}

/// Returns `None` if the channel's target is defined by an extension.
fn read_channel(
    asset: &Asset<'_>,
    node_ids: &[NodeId],
    animation: &json::Animation,
    channel: &json::Channel,
) -> Result<Option<Channel>> {
    let (node_index, property) = match (channel.target.node, &channel.target.path[..]) {
        (Some(index), "translation") => (index, Property::Translation),
        (Some(index), "rotation") => (index, Property::Rotation),
        (Some(index), "scale") => (index, Property::Scale),
        (Some(index), "weights") => (index, Property::Weights),
        _ => return Ok(None),
    };
    let sampler = get_item(&animation.samplers, channel.sampler, "sampler")?;
    let interpolation = match &sampler.interpolation[..] {
        "STEP" => Interpolation::Step,
        "CUBICSPLINE" => Interpolation::Cubic,
        _ => Interpolation::Linear,
    };
    let times = asset.load_accessor(sampler.input)?.read_components()?;
    let values = asset.load_accessor(sampler.output)?.read_components()?;
    let node = *get_item(node_ids, node_index, "node")?;
    Ok(Some(Channel::new(node, property, interpolation, times, values)?))
}
