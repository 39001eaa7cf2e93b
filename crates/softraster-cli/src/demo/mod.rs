//! `softraster demo`. Each demo is also an example, and uses only the library's public API.

mod args;
mod bricks;
mod cube;
mod galaxy;
mod lighting;
mod lines;
mod orbit_viewer;
mod outcodes;
mod points;
mod shadows;
mod shapes;
mod square;
mod swarm;
mod terrain;
mod transparency;
mod triangles;
mod wireframe;

use std::io::Write;

use anyhow::{Result, anyhow};
use fastrand::Rng;
use softraster::{App, Application, Canvas, Color, Error, Frame, Key, TextStyle};

pub(crate) use args::DemoArgs;

/// A demo's window settings and application.
type DemoSetup = (App, Box<dyn Application>);

#[derive(Clone, Copy)]
struct Demo {
    name: &'static str,
    description: &'static str,
    create: fn() -> DemoSetup,
}

const DEMOS: [Demo; 16] = [
    Demo { name: "square", description: "a block of 10,000 points", create: square::create_demo },
    Demo {
        name: "points",
        description: "1,000 points of random colors",
        create: points::create_demo,
    },
    Demo { name: "lines", description: "100 random lines", create: lines::create_demo },
    Demo {
        name: "clipping",
        description: "the same lines under a clip rectangle",
        create: lines::create_clipped_demo,
    },
    Demo {
        name: "outcodes",
        description: "Cohen-Sutherland: drag a line and its clip",
        create: outcodes::create_demo,
    },
    Demo {
        name: "swarm",
        description: "a million moving points and 100,000 lines",
        create: swarm::create_demo,
    },
    Demo {
        name: "triangles",
        description: "flat, shaded and textured triangles and meshes",
        create: triangles::create_demo,
    },
    Demo {
        name: "shapes",
        description: "every kind of shape, stroke, paint, image and text",
        create: shapes::create_demo,
    },
    Demo {
        name: "bricks",
        description: "a game: arrows or mouse to move, Space or click to serve",
        create: bricks::create_demo,
    },
    Demo {
        name: "galaxy",
        description: "two million points in 3D, moved by a shader",
        create: galaxy::create_demo,
    },
    Demo {
        name: "wireframe",
        description: "the five Platonic solids",
        create: wireframe::create_demo,
    },
    Demo {
        name: "cube",
        description: "textures in each wrap and filter mode",
        create: cube::create_demo,
    },
    Demo {
        name: "transparency",
        description: "blending and the alpha test",
        create: transparency::create_demo,
    },
    Demo {
        name: "lighting",
        description: "the shading models side by side",
        create: lighting::create_demo,
    },
    Demo {
        name: "terrain",
        description: "an island to walk on: WASD, and drag to look",
        create: terrain::create_demo,
    },
    Demo {
        name: "shadows",
        description: "shadow mapping with custom shaders",
        create: shadows::create_demo,
    },
];

pub(crate) fn run(args: &DemoArgs) -> Result<()> {
    let Some(demo) = DEMOS.iter().find(|demo| Some(demo.name) == args.name.as_deref()) else {
        let list = DEMOS
            .map(|Demo { name, description, .. }| format!("{name:12} {description}\n"))
            .concat();
        return Ok(std::io::stdout().write_all(list.as_bytes())?);
    };
    let (mut app, application) = (demo.create)();
    app = app.title(args.title.clone().unwrap_or_else(|| format!("softraster: {}", demo.name)));
    if let Some((width, height)) = args.size {
        app = app.size(width, height);
    }
    if let Some(background) = args.background {
        app = app.background(background);
    }
    let host = DemoHost { application, last_frame: args.frames, is_fps_visible: true };
    match &args.output {
        Some(output) => output.write(app.headless(host)?.run(args.frames.unwrap_or(1))),
        None => app.run(host).map_err(|error| match error {
            Error::Window(_) => anyhow!("{error}, with -o frame.png"),
            other => other.into(),
        }),
    }
}

/// Wraps a demo with the common controls: Escape closes the window, F toggles the frame rate
/// display, and the demo stops after `last_frame`.
struct DemoHost {
    application: Box<dyn Application>,
    last_frame: Option<u64>,
    is_fps_visible: bool,
}

impl Application for DemoHost {
    fn initialize(&mut self, frame: &mut Frame) {
        self.application.initialize(frame);
    }

    fn update(&mut self, frame: &mut Frame, delta: f64) {
        self.is_fps_visible ^= frame.input().was_pressed('f');
        frame.set_show_fps(self.is_fps_visible);
        if frame.input().was_pressed(Key::Escape) || Some(frame.number()) == self.last_frame {
            frame.stop();
        }
        self.application.update(frame, delta);
    }

    fn draw(&mut self, canvas: &mut Canvas<'_>, frame: &mut Frame) {
        self.application.draw(canvas, frame);
    }
}

fn random_pixel(rng: &mut Rng, frame: &Frame) -> [i32; 2] {
    [rng.u32(..frame.width()) as i32, rng.u32(..frame.height()) as i32]
}

fn random_color(rng: &mut Rng) -> Color {
    Color::from_u32(rng.u32(..)).with_alpha(255)
}

fn get_aspect_ratio(canvas: &Canvas<'_>) -> f64 {
    f64::from(canvas.width()) / f64::from(canvas.height())
}

/// Draws a line of text over the bottom-left corner of `canvas`.
fn draw_hint(canvas: &mut Canvas<'_>, text: &str) {
    let position = (14.0, f64::from(canvas.height()) - 30.0);
    canvas.draw_text(text, position, &TextStyle::new(15.0, Color::rgb(225, 228, 236)));
}
