//! The update and draw sequence shared by the windowed and headless loops.

use super::application::Application;
use super::frame::Frame;
use super::settings::App;
use crate::{Error, Renderer};

#[derive(Debug)]
pub(super) struct Runner<A: ?Sized> {
    pub(super) frame: Frame,
    pub(super) renderer: Renderer,
    pub(super) application: A,
}

impl<A: Application> Runner<A> {
    pub(super) fn start(settings: App, mut application: A) -> Result<Self, Error> {
        let renderer = Renderer::new(settings.size.0, settings.size.1)?;
        let mut frame = Frame::new(settings);
        application.initialize(&mut frame);
        Ok(Self { frame, renderer, application })
    }
}

impl<A: Application + ?Sized> Runner<A> {
    /// Updates and draws one frame, `delta` seconds after the previous frame.
    pub(super) fn advance(&mut self, delta: f64) {
        let Self { frame, renderer, application } = self;
        frame.number += 1;
        frame.time += delta;
        (frame.delta, frame.idle) = (delta, false);
        application.update(frame, delta);
        renderer.set_background(frame.settings.background);
        renderer.render(&mut frame.scene);
        application.draw(&mut renderer.canvas(), frame);
        frame.input.end_frame();
    }

    pub(super) fn resize(&mut self, size: (u32, u32)) -> Result<(), Error> {
        if size != self.frame.settings.size {
            self.renderer = Renderer::new(size.0, size.1)?;
            self.frame.settings.size = size;
        }
        Ok(())
    }
}
