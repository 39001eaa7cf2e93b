//! Rendering a scene's frames into files.

use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, ensure};
use softraster::{
    CameraRig, Outputs, RenderOptions, RenderOutput, Timeline, Visibility, WorldRenderer,
    format_significant,
};

use super::args::{MAX_FRAMES, ModelOutputArgs};
use super::loaded_scene::LoadedScene;
use crate::output::{DepthOutput, FrameSequence, Output, PendingFile, ProtectedPaths};
use crate::terminal::{print_line, print_warning};

/// Writes all requested files, or none of them.
pub(crate) fn render_scene(
    scene: &LoadedScene,
    args: &ModelOutputArgs,
    output: &Output,
    protected_paths: &ProtectedPaths,
) -> Result<()> {
    let timeline = select_timeline(scene, args, output)?;
    let frame_count = timeline.frame_count();
    let color_outputs = Vec::from_iter(
        (0..frame_count).map(|frame| output.resolve_frame(frame).unwrap_or_else(|| output.clone())),
    );
    let depth_outputs = match &args.depth {
        Some(depth) => depth.resolve_frames(frame_count, &color_outputs)?,
        None => Vec::new(),
    };
    let paths = color_outputs.iter().filter_map(Output::path);
    let paths = paths.chain(depth_outputs.iter().map(DepthOutput::path));
    protected_paths.check_outputs(paths, || scene.references.clone())?;

    let options = scene.render_options.resolve(&scene.model.world);
    if args.sheet {
        let pose = timeline.pose(&scene.model.world, 0);
        let unit = (scene.model.meters_per_unit == Some(1.0)).then_some("m");
        let sheet =
            WorldRenderer::new().render_sheet(&pose, &scene.camera_options, &options, unit)?;
        return color_outputs[0].write(&sheet);
    }
    let rig = scene.fit_rig(&timeline, &options)?;
    let frames = FrameRenderer { scene, timeline, rig, options, idle_renderers: Mutex::default() };
    let mut pending = frames.write_color(output)?;
    pending.extend(frames.write_depth(&depth_outputs)?);
    PendingFile::commit_all(pending)
}

fn select_timeline<'a>(
    scene: &'a LoadedScene,
    args: &ModelOutputArgs,
    output: &Output,
) -> Result<Timeline<'a>> {
    let is_named = scene.animation_index.is_some();
    let is_requested = match args.turntable {
        Some(_) => is_named,
        None => output.is_animation_format() || is_named && output.supports_animation(),
    };
    let plays = is_requested && scene.time.is_none() && !args.sheet;
    let timeline = match scene.animation() {
        Some(animation) if plays && animation.duration() > 0.0 => {
            Timeline::playing(animation, args.fps)
        }
        _ => scene.still_timeline(),
    };
    let timeline =
        args.turntable.map_or(timeline, |count| timeline.with_turntable(count.into(), args.fps));
    ensure!(
        timeline.frame_count() <= MAX_FRAMES.into(),
        "{}: the animation would take {} frames, and the limit is {MAX_FRAMES}; \
         lower --fps, or give a --time",
        scene.name,
        timeline.frame_count()
    );
    Ok(timeline)
}

/// Renders any frame of a timeline, from any thread.
struct FrameRenderer<'a> {
    scene: &'a LoadedScene,
    timeline: Timeline<'a>,
    rig: CameraRig,
    options: RenderOptions,
    /// A pool, so that concurrent frames each reuse a renderer's working memory.
    idle_renderers: Mutex<Vec<WorldRenderer>>,
}

impl FrameRenderer<'_> {
    fn render(&self, frame: usize, outputs: Outputs) -> Result<RenderOutput> {
        let pool = || self.idle_renderers.lock().unwrap_or_else(PoisonError::into_inner);
        let mut renderer = pool().pop().unwrap_or_default();
        let pose = self.timeline.pose(&self.scene.model.world, frame);
        let options = RenderOptions { outputs, ..self.options.clone() };
        let output = renderer.render(&pose, &self.rig.camera(&pose, frame), &options)?;
        pool().push(renderer);
        Ok(output)
    }

    fn write_color(&self, output: &Output) -> Result<Vec<PendingFile>> {
        let visibility = Mutex::new(Visibility::OutOfView);
        let lock_visibility = || visibility.lock().unwrap_or_else(PoisonError::into_inner);
        let pending = output.write_sequence_pending(&FrameSequence {
            frame_count: self.timeline.frame_count(),
            frame_rate: self.timeline.frame_rate(),
            size: self.options.size,
            background: self.options.theme.background,
            render_frame: Box::new(|frame| {
                let rendered = self.render(frame, Outputs::COLOR)?;
                let mut visibility = lock_visibility();
                *visibility = rendered.visibility.max(*visibility);
                rendered.color.context("no color was rendered")
            }),
        })?;
        self.warn_if_invisible(*lock_visibility());
        Ok(pending)
    }

    fn warn_if_invisible(&self, visibility: Visibility) {
        let (name, bounds) = (&self.scene.name, self.rig.bounds());
        let [min, max] = [bounds.min, bounds.max]
            .map(|point| point.to_array().map(|value| format_significant(value, 6)).join(","));
        match visibility {
            Visibility::Visible => {}
            Visibility::SameAsBackground => print_warning(format_args!(
                "{name}: the model has the color of the background; choose another --background"
            )),
            Visibility::OutOfView => print_warning(format_args!(
                "{name}: the camera sees nothing of the model, which lies between {min} and {max}; \
                 try another --view, --eye or --target, or --cull none"
            )),
        }
    }

    fn write_depth(&self, outputs: &[DepthOutput]) -> Result<Vec<PendingFile>> {
        let Some(first) = outputs.first() else { return Ok(Vec::new()) };
        let step = self.choose_depth_step();
        let pending = outputs.iter().enumerate().map(|(frame, output)| {
            let depth =
                self.render(frame, Outputs::DEPTH)?.depth.context("no depth was rendered")?;
            output.write_pending(&Vec::from_iter(depth.values()), self.options.size, step)
        });
        let pending = pending.collect::<Result<_>>()?;
        if let Some(note) = first.describe_step(step) {
            print_line(note);
        }
        Ok(pending)
    }

    /// The quantization step of a 16-bit depth map: the smallest power of ten that reaches the
    /// back of the bounding box in every frame.
    fn choose_depth_step(&self) -> f64 {
        let cameras = (0..self.timeline.frame_count()).map(|frame| {
            self.rig.camera(&self.timeline.pose(&self.scene.model.world, frame), frame)
        });
        let distances = cameras.flat_map(|camera| {
            self.rig
                .bounds()
                .corners()
                .map(|corner| (corner - camera.position).dot(camera.forward()))
        });
        let max_distance = distances.fold(f64::MIN_POSITIVE, f64::max);
        // Parsing gives the correctly rounded power, which `pow` does not guarantee.
        format!("1e{}", libm::log10(max_distance / 65_535.0).ceil()).parse().unwrap_or(1.0)
    }
}
