//! The interactive model viewer.

#[cfg(test)]
mod tests;

use std::borrow::Cow;

use anyhow::{Context, Result};
use clap::ValueEnum;
use softraster::{
    Align, Animation, Application, Camera, CameraRig, Canvas, Frame, Key, Orbit, RenderOptions,
    Timeline, World, WorldRenderer,
};

use super::args::{ModelArgs, ShadingArg};
use super::loaded_scene::LoadedScene;
use crate::common_args::CommonOptions;
use crate::input::Input;
use crate::window::{draw_note, save_screenshot};

const HELP: &str = "drag, arrows: orbit
right or Shift drag: pan
wheel, + -: zoom   R: reset
M, 0 to 8: shading
Space: play   N: next animation
S: screenshot
H: these keys   Esc: close";

/// The camera is fitted to this many poses of an animation, which keeps resizing responsive.
const FIT_POSE_COUNT: f64 = 25.0;

pub(crate) struct Viewer {
    scene: LoadedScene,
    renderer: WorldRenderer,
    /// The scene's options, resolved for `shading`, at the window's size.
    options: RenderOptions,
    rig: CameraRig,
    orbit: Orbit,
    /// Replaces the rig's camera once the user has moved it.
    user_camera: Option<Camera>,
    shading: Option<ShadingArg>,
    /// The time in the scene's animation, or `None` for the rest pose.
    time: Option<f64>,
    is_playing: bool,
    shows_help: bool,
    /// A status message, shown until the camera moves.
    note: Option<String>,
}

impl Viewer {
    pub(crate) fn new(inputs: &[Input], common: &CommonOptions, args: &ModelArgs) -> Result<Self> {
        let scene = LoadedScene::load(inputs, common, args)?;
        let options = scene.render_options.resolve(&scene.model.world);
        let is_playing = args.time.is_none() && get_duration(&scene) > 0.0;
        let rig = fit_rig(&scene, &options, is_playing)?;
        let is_posed = is_playing || args.animation.is_some();
        Ok(Self {
            renderer: WorldRenderer::new(),
            orbit: Orbit { target: rig.pivot(), up: scene.camera_options.up },
            user_camera: None,
            shading: args.shading,
            time: args.time.or(is_posed.then_some(0.0)),
            shows_help: true,
            note: None,
            scene,
            options,
            rig,
            is_playing,
        })
    }

    fn select_camera(&self, pose: &World) -> Camera {
        self.user_camera.unwrap_or_else(|| self.rig.camera(pose, 0))
    }

    fn refit_rig(&mut self) {
        match fit_rig(&self.scene, &self.options, self.scene.time.is_none() || self.is_playing) {
            Ok(rig) => self.rig = rig,
            Err(error) => self.note = Some(format!("{error:#}")),
        }
    }

    fn handle_shading_keys(&mut self, input: &softraster::Input) {
        let choices = Vec::from_iter(
            [None].into_iter().chain(ShadingArg::value_variants().iter().copied().map(Some)),
        );
        let next = choices.iter().cycle().skip_while(|&&shading| shading != self.shading).nth(1);
        let by_digit = ('0'..)
            .zip(&choices)
            .find_map(|(key, shading)| input.was_pressed(key).then_some(shading));
        if let Some(&shading) = by_digit.or(next.filter(|_| input.was_pressed('m'))) {
            let options = RenderOptions {
                mode: shading.map(Into::into),
                ..self.scene.render_options.clone()
            };
            self.options = RenderOptions {
                size: self.options.size,
                ..options.resolve(&self.scene.model.world)
            };
            let name = shading.map_or("the file's own".to_owned(), |shading| {
                format!("{shading:?}").to_lowercase()
            });
            (self.shading, self.note) = (shading, Some(format!("shading: {name}")));
        }
    }

    fn advance_animation(&mut self, input: &softraster::Input, delta: f64) {
        let (count, duration) = (self.scene.model.animations.len(), get_duration(&self.scene));
        if self.is_playing && duration > 0.0 {
            self.time = Some((self.time.unwrap_or(0.0) + delta).rem_euclid(duration));
        }
        let (toggles, skips) = (input.was_pressed(Key::Space), input.was_pressed('n'));
        if count == 0 && (toggles || skips) {
            self.note = Some("the model has no animation".to_owned());
        } else if toggles {
            self.is_playing = !self.is_playing && duration > 0.0;
        } else if skips {
            let index = (self.scene.animation_index.unwrap_or(0) + 1) % count;
            (self.scene.animation_index, self.time) = (Some(index), Some(0.0));
            self.is_playing = get_duration(&self.scene) > 0.0;
            self.note =
                Some(format!("animation {index} {}", self.scene.model.animations[index].name));
            self.refit_rig();
        }
    }

    /// Returns the status message.
    fn take_screenshot(&mut self) -> Result<String> {
        let pose = pose_scene(&self.scene, self.time);
        let camera = self.select_camera(&pose);
        let image = self.renderer.render(&pose, &camera, &self.options)?.color;
        Ok(save_screenshot(&image.context("no color was rendered")?))
    }
}

fn get_duration(scene: &LoadedScene) -> f64 {
    scene.animation().map_or(0.0, Animation::duration)
}

fn pose_scene(scene: &LoadedScene, time: Option<f64>) -> Cow<'_, World> {
    let timeline = scene
        .animation()
        .zip(time)
        .map_or_default(|(animation, time)| Timeline::holding(animation, time));
    timeline.pose(&scene.model.world, 0)
}

/// Fits the camera to the whole animation if `is_animated`, and otherwise to the still pose.
fn fit_rig(scene: &LoadedScene, options: &RenderOptions, is_animated: bool) -> Result<CameraRig> {
    let timeline = match scene.animation() {
        Some(animation) if is_animated && animation.duration() > 0.0 => {
            Timeline::playing(animation, Some(FIT_POSE_COUNT / animation.duration()))
        }
        _ => scene.still_timeline(),
    };
    scene.fit_rig(&timeline, options)
}

impl Application for Viewer {
    fn update(&mut self, frame: &mut Frame, delta: f64) {
        let size = (frame.width(), frame.height());
        if self.options.size != size && size.0.min(size.1) > 0 {
            self.options.size = size;
            self.refit_rig();
        }
        let input = frame.input();
        let mut camera = self
            .user_camera
            .unwrap_or_else(|| self.rig.camera(&pose_scene(&self.scene, self.time), 0));
        let is_moving = self.orbit.update(&mut camera, frame);
        if is_moving {
            (self.user_camera, self.note) = (Some(camera), None);
        }
        if input.was_pressed('r') || input.was_pressed(Key::Home) {
            (self.user_camera, self.note, self.orbit.target) = (None, None, self.rig.pivot());
        }
        self.handle_shading_keys(input);
        self.advance_animation(input, delta);
        if input.was_pressed('s') {
            self.note = Some(self.take_screenshot().unwrap_or_else(|error| format!("{error:#}")));
        }
        self.shows_help ^= input.was_pressed('h') || input.was_pressed(Key::F(1));
        if input.was_pressed(Key::Escape) || input.was_pressed('q') {
            frame.stop();
        }
        if !is_moving && !self.is_playing {
            frame.wait_for_input();
        }
    }

    fn draw(&mut self, canvas: &mut Canvas<'_>, _: &mut Frame) {
        let (pose, theme) = (pose_scene(&self.scene, self.time), &self.options.theme);
        let camera = self.select_camera(&pose);
        self.renderer.draw(&pose, &camera, &self.options, canvas);
        theme.draw_title(canvas);
        if self.shows_help {
            draw_note(canvas, theme, HELP, Align::Left);
        }
        if let Some(note) = &self.note {
            draw_note(canvas, theme, note, Align::Right);
        }
    }
}
