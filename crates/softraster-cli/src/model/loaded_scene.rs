//! The models of one image, merged, with the arguments converted to library options.

use anyhow::{Context, Result, anyhow, bail, ensure};
use softraster::{Animation, CameraOptions, CameraRig, RenderOptions, Timeline};
use softraster_formats::model::{Model, References};

use super::args::ModelArgs;
use super::read::load_model;
use crate::common_args::CommonOptions;
use crate::input::Input;
use crate::terminal::print_warning;

/// An error lists at most this many cameras or animations, and this many bytes of each name.
const MAX_LISTED_COUNT: usize = 40;
const MAX_LISTED_NAME_LEN: usize = 60;

pub(crate) struct LoadedScene {
    /// The names of the inputs, for messages.
    pub(super) name: String,
    pub(super) model: Model,
    pub(super) references: Vec<References>,
    pub(super) camera_options: CameraOptions,
    /// The automatic values are not resolved yet.
    pub(super) render_options: RenderOptions,
    /// The index of the `--animation`.
    pub(super) animation_index: Option<usize>,
    pub(super) time: Option<f64>,
}

impl LoadedScene {
    pub(crate) fn load(inputs: &[Input], common: &CommonOptions, args: &ModelArgs) -> Result<Self> {
        if let Some(directory) = args.assets.iter().find(|directory| !directory.is_dir()) {
            bail!("{}: there is no such directory for --assets", directory.display());
        }
        let name = Vec::from_iter(inputs.iter().map(|input| &*input.name)).join(", ");
        let load =
            |input: &Input| load_model(input, common, args).with_context(|| input.name.clone());
        let mut model = load(&inputs[0])?;
        let mut references = vec![model.references.clone()];
        for input in &inputs[1..] {
            let other = load(input)?;
            references.push(other.references.clone());
            model.append(other);
        }

        let find = |kind: &str, query: &Option<String>, names: Vec<[&str; 2]>| {
            let index = query.as_deref().map(|query| find_by_name(kind, query, &names));
            index.transpose().with_context(|| name.clone())
        };
        let animation_names = model.animations.iter().map(|animation| [&*animation.name; 2]);
        let animation_index = find("animation", &args.animation, animation_names.collect())?;
        let camera_names =
            model.cameras.iter().map(|(name, id)| [&**name, &*model.world[*id].name]);
        let camera_index = find("camera", &args.camera, camera_names.collect())?;
        if args.time.is_some() && model.animations.is_empty() {
            print_warning(format_args!("{name}: there is no animation for --time"));
        }
        let node = camera_index.map(|index| model.cameras[index].1);
        Ok(Self {
            camera_options: CameraOptions { node, ..args.to_camera_options(model.up) },
            render_options: args.to_render_options(common),
            time: args.time,
            name,
            model,
            references,
            animation_index,
        })
    }

    /// The `--animation`, or else the first.
    pub(super) fn animation(&self) -> Option<&Animation> {
        self.model.animations.get(self.animation_index.unwrap_or(0))
    }

    /// The pose of a still image: the rest pose, unless `--animation` or `--time` is given.
    pub(super) fn still_timeline(&self) -> Timeline<'_> {
        let is_posed = self.animation_index.is_some() || self.time.is_some();
        let animation = self.animation().filter(|_| is_posed);
        animation.map_or_default(|animation| Timeline::holding(animation, self.time.unwrap_or(0.0)))
    }

    pub(super) fn fit_rig(
        &self,
        timeline: &Timeline<'_>,
        options: &RenderOptions,
    ) -> Result<CameraRig> {
        let rig = CameraRig::new(&self.model.world, timeline, &self.camera_options, options);
        ensure!(
            self.camera_options.eye != Some(rig.pivot()),
            "{}: the eye is at the target; give another --eye or --target",
            self.name
        );
        Ok(rig)
    }
}

/// Returns the index of the item that `query` selects: by exact name, else by case-insensitive
/// name, else as an index. Each item has two names.
fn find_by_name(kind: &str, query: &str, items: &[[&str; 2]]) -> Result<usize> {
    ensure!(!items.is_empty(), "there is no {kind}; leave out --{kind}");
    let position =
        |matches: &dyn Fn(&&str) -> bool| items.iter().position(|names| names.iter().any(matches));
    let index = position(&|name| *name == query)
        .or_else(|| position(&|name| name.to_lowercase() == query.to_lowercase()))
        .or_else(|| query.parse().ok().filter(|&index| index < items.len()));
    index.ok_or_else(|| {
        let choices = items.iter().enumerate().take(MAX_LISTED_COUNT).map(|(index, names)| {
            match names.iter().find(|name| !name.is_empty()) {
                Some(name) => {
                    format!("{index} {:?}", &name[..name.floor_char_boundary(MAX_LISTED_NAME_LEN)])
                }
                None => index.to_string(),
            }
        });
        anyhow!("there is no {kind} {query:?}, only {}", Vec::from_iter(choices).join(", "))
    })
}
