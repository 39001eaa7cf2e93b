//! The command-line front end of `softraster-plot`: arguments, progress, hints and the viewer.

mod args;
mod diagnostics;
mod viewer;

use std::path::Path;

use anyhow::Result;
use softraster::{Color, Image};
use softraster_formats::FileKind;
use softraster_plot::{Plot, PlotOptions, Source, SourceFormat};

pub(crate) use args::PlotArgs;
use diagnostics::{add_hint, report_warning};
pub(crate) use viewer::Viewer;

use crate::common_args::CommonOptions;
use crate::input::Input;
use crate::terminal::Progress;

pub(crate) fn render(inputs: &[Input], common: &CommonOptions, args: &PlotArgs) -> Result<Image> {
    let (options, size) = (args.to_options(common), common.size);
    // Page faults make the first write to a large image slow, so overlap the clear with parsing.
    let (plot, image) = rayon::join(
        || load_plot(inputs, &options),
        || create_cleared_image(size, options.theme.background),
    );
    let (plot, mut image) = (plot?, image?);
    plot.draw(&mut image.canvas())?;
    Ok(image)
}

/// Loads `inputs` and prints the warnings. Slow reads and slow draws display a progress bar.
fn load_plot(inputs: &[Input], options: &PlotOptions) -> Result<Plot> {
    let plot = Plot::load(inputs.iter().map(create_source), options).map_err(add_hint)?;
    plot.warnings().iter().for_each(report_warning);
    Ok(plot.with_progress(|row_count| {
        let progress = Progress::for_items("rows drawn", row_count);
        move |drawn_rows| progress.advance(drawn_rows)
    }))
}

fn create_source(input: &Input) -> Source<'_> {
    let format = match input.format.kind() {
        FileKind::Map => SourceFormat::GeoJson,
        _ => SourceFormat::Table,
    };
    let mut source = Source::from_opener(&input.name, format, || input.open());
    if let Some(file_name) = input.path.as_deref().and_then(Path::file_name) {
        source = source.with_label(file_name.to_string_lossy());
    }
    if let Some(byte_len) = input.file_len() {
        source = source.with_byte_len(byte_len);
    }
    source
}

fn create_cleared_image((width, height): (u32, u32), background: Color) -> Result<Image> {
    let mut image = Image::new(width, height)?;
    image.pixels_mut().fill(background);
    Ok(image)
}
